/* A plan's limits and assumptions. */
#include "planner/plan/fields.h"
#include "tests/support/small_market.h"

/* A month's colocation is $1,000, and half of the server's price comes back. */
START_TEST(each_limit_allows_its_figure_and_no_more)
{
    static const struct {
        const char *field;
        int figure;
        const char *reason;
    } cases[] = {
        {"budget_usd", 336000, "before resale it costs $336k, over limits.budget_usd"},
        {"monthly_cash_usd", 301000, "in 2027-01 it takes $301k, over limits.monthly_cash_usd"},
        {"capex_usd", 300000, "its capex is $300k, over limits.capex_usd"},
        {"power_kw", 10, "over limits.power_kw of 9"}};
    const struct app *app = open_app(HEADER SERVER(0));
    for (int under = 0; under < 2; under++) {
        const struct result *result = rank_with(
            app, plan_of(36, POOL,
                         keep("'assumptions': {'usd_per_kwh': 0, 'colo_usd_per_kw_month': 100, "
                              "'support_share_per_year': 0, 'staff_usd_per_year': 0, "
                              "'resale_share': 0.5}, 'limits': {'%s': %d},",
                              cases[_i].field, cases[_i].figure - under)));
        ck_assert_int_eq((int)result->ranking.options.count, !under);
        if (under)
            assert_contains(find_reason(result, "shop"), cases[_i].reason);
    }
}
END_TEST

START_TEST(a_loan_eases_the_monthly_cap_but_not_the_capex_cap)
{
    open_app(HEADER SERVER(0));
    plan_of(36, POOL, "'assumptions': {'financing': 'loan'},");
    ck_assert_int_eq(gpuplan("rank", "s.json", "--set", "monthly_cash_usd=100000").status, 0);
    ck_assert_int_eq(gpuplan("rank", "s.json", "--set", "capex_usd=100000").status, 3);
}
END_TEST

START_TEST(limits_on_terms_and_spot_leave_those_offers_out)
{
    const struct app *app = open_app(
        HEADER RESERVED("bolt", 10) ON_DEMAND("acme", 20) "acme,h100,8,spot,,,5,,,\n" SERVER(0));
    const struct result *result =
        rank_with(app, plan_of(36, POOL, "'limits': {'longest_term_months': 11, 'spot': false},"));
    ck_assert_uint_eq(result->ranking.options.count, 1);
    assert_contains(find_reason(result, "acme"), "limits.spot is false");
    assert_contains(find_reason(result, "bolt"), "it binds for 12 months");
    assert_contains(find_reason(result, "shop"), "over limits.longest_term_months");
    result = rank_with(app, plan_of(36, POOL, "'limits': {'longest_term_months': 12},"));
    ck_assert_str_eq(ranked(result, 1)->lead->provider, "bolt");
}
END_TEST

START_TEST(every_assumption_is_listed_with_its_source)
{
    const struct grid *rows = table_of("assumptions");
    for (const struct field *field = fields; field < fields + field_count; field++) {
        if (field->section != SECTION_ASSUMPTIONS)
            continue;
        size_t row = csv_find(rows, keep("name=%s", field->name));
        ck_assert_msg(row && csv_cell(rows, row, "value")[0] && csv_cell(rows, row, "source")[0],
                      "%s lacks a value or a source", field->name);
    }
    assert_row(table_of("assumptions", "chat-70b", "--set", "pue=1.2"),
               "name=pue|value=1.2|default=1.35");
}
END_TEST

SUITE(plan_limits)
{
    tcase_add_loop_test(tests, each_limit_allows_its_figure_and_no_more, 0, 4);
    tcase_add_test(tests, a_loan_eases_the_monthly_cap_but_not_the_capex_cap);
    tcase_add_test(tests, limits_on_terms_and_spot_leave_those_offers_out);
    tcase_add_test(tests, every_assumption_is_listed_with_its_source);
}
