/* Planning afresh as an input varies: sensitivity, sweeps and the frontier. */
#include "tests/support/small_market.h"

/* Sensitivity and sweeps */

static const char *winner_with(const char *field, double value)
{
    return csv_cell(table_of("rank", "s.json", "--set", keep("%s=%g", field, value)), 1,
                    "provider");
}

START_TEST(the_winner_changes_where_sensitivity_says)
{
    static const char *const inputs[] = {"staff_usd_per_year", "colo_usd_per_kw_month",
                                         "discount_rate", "usd_per_kwh"};
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 31));
    plan_of(36, POOL, "");
    const struct grid *rows = table_of("sensitivity", "s.json");
    size_t row = csv_find(rows, keep("input=%s", inputs[_i]));
    double turns_at = csv_number(rows, row, "turns_at");
    ck_assert_double_eq(csv_number(rows, row, "high"), 4 * csv_number(rows, row, "low"));
    assert_contains(csv_cell(rows, row, "to"), "acme");
    ck_assert_str_eq(winner_with(inputs[_i], turns_at), "acme");
    ck_assert_str_eq(winner_with(inputs[_i], turns_at * 0.96), "shop");
}
END_TEST

/* Eight months' rent, 5,832 hours at $20, is under a year at $14; nine months' is over. */
START_TEST(sensitivity_lists_what_matters_most_first_and_nothing_idle)
{
    open_app(HEADER ON_DEMAND("acme", 20) RESERVED("bolt", 14));
    plan_of(6, POOL, FLAT_MONEY);
    const struct grid *rows = table_of("sensitivity", "s.json");
    assert_row(rows, "input=horizon_months|low=3|low_present_value_usd=43200.00|high=12|"
                     "high_present_value_usd=122640.00|turns_at=9");
    ck_assert_uint_eq(csv_find(rows, "input=usd_per_kwh"), 0);
    double last = INFINITY;
    for (size_t row = 1; row < rows->count; row++) {
        double width = fabs(csv_number(rows, row, "high_present_value_usd") -
                            csv_number(rows, row, "low_present_value_usd"));
        ck_assert_double_le(width, last);
        last = width;
    }
}
END_TEST

START_TEST(a_plan_that_turns_from_renting_to_owning_is_a_new_winner)
{
    const struct grid *rows = table_of("sweep", THREE_WORKLOADS, "horizon_months=24,36");
    assert_contains(csv_cell(rows, 1, "winner"), "market est.");
    assert_contains(csv_cell(rows, 2, "winner"), "own b200");
}
END_TEST

START_TEST(a_sweep_lists_the_winner_at_each_value)
{
    open_app(HEADER ON_DEMAND("acme", 20) RESERVED("bolt", 14));
    plan_of(6, POOL, FLAT_MONEY);
    const struct grid *rows = table_of("sweep", "s.json", "horizon_months=8..10:3");
    ck_assert_uint_eq(rows->count, 1 + 3);
    assert_row(rows, "value=8|total_usd=116640.00");
    assert_row(rows, "value=9|total_usd=122640.00");
    assert_contains(csv_cell(rows, 1, "winner"), "acme");
    assert_contains(csv_cell(rows, 2, "winner"), "bolt");
    rows = table_of("sweep", "s.json", "budget_usd=80000,90000");
    assert_row(rows, "value=80000|winner=none is feasible|total_usd=");
    assert_row(rows, "value=90000|total_usd=86880.00");
}
END_TEST

START_TEST(a_wide_range_goes_by_equal_ratios_in_round_figures)
{
    open_app(HEADER ON_DEMAND("acme", 20));
    plan_of(6, POOL, "");
    const struct grid *rows = table_of("sweep", "s.json", "budget_usd=1B..100B:4");
    ck_assert_str_eq(csv_cell(rows, 2, "value"), "4.64B");
    ck_assert_str_eq(csv_cell(rows, 3, "value"), "21.5B");
    ck_assert_str_eq(csv_cell(rows, 4, "value"), "100B");
}
END_TEST

START_TEST(a_bad_sweep_is_an_error_with_no_rows)
{
    static const char *const cases[][2] = {{"gpsu=1,2", "unknown field"},
                                           {"pue", "FIELD=A,B,C"},
                                           {"pue=1..2:1", "from 2 to 200 steps"},
                                           {"pue=1..2:3x", "from 2 to 200 steps"},
                                           {"pue=1.2,high", "high"}};
    struct outcome run = gpuplan("sweep", "lora-8b", cases[_i][0]);
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, cases[_i][1]);
}
END_TEST

/* The frontier */

START_TEST(each_step_of_the_frontier_is_faster_and_dearer_up_to_ten_times)
{
    const struct grid *rows = table_of("frontier", "finetune-70b");
    ck_assert_uint_gt(rows->count, 5);
    ck_assert_str_eq(csv_cell(rows, 1, "total_usd"),
                     csv_cell(table_of("rank", "finetune-70b"), 1, "total_usd"));
    for (size_t row = 2; row < rows->count; row++) {
        double usd = csv_number(rows, row, "present_value_usd");
        ck_assert_double_lt(csv_number(rows, row, "days"), csv_number(rows, row - 1, "days"));
        ck_assert_double_gt(usd, csv_number(rows, row - 1, "present_value_usd"));
        ck_assert_double_le(usd, 10 * csv_number(rows, 1, "present_value_usd"));
    }
}
END_TEST

START_TEST(the_last_step_is_the_fastest_within_the_budget)
{
    const char *budget = _i ? "budget_usd=100000000" : "budget_usd=25000";
    const struct grid *rows = table_of("frontier", "finetune-70b", "--set", budget);
    double days = csv_number(rows, rows->count - 1, "days");
    double usd = csv_number(rows, rows->count - 1, "total_usd");
    ck_assert(usd <= (_i ? 1e8 : 25000) && usd > (_i ? 25000 : 20000));
    const struct grid *sooner =
        table_of("sweep", "finetune-70b", "--set", budget, keep("deadline_days=%.4f", 0.95 * days));
    ck_assert(csv_cell(sooner, 1, "needs")[0] || !csv_cell(sooner, 1, "total_usd")[0]);
}
END_TEST

START_TEST(a_frontier_needs_a_run_that_can_be_done)
{
    assert_contains(gpuplan("frontier", "chat-70b").err, "it has no training run");
    assert_contains(gpuplan("frontier", THREE_WORKLOADS, "chat").err, "no training run named chat");
    ck_assert_int_eq(gpuplan("frontier", "finetune-70b", "--set", "budget_usd=100").status, 3);
}
END_TEST

SUITE(sweeps)
{
    tcase_add_loop_test(tests, the_winner_changes_where_sensitivity_says, 0, 4);
    tcase_add_test(tests, sensitivity_lists_what_matters_most_first_and_nothing_idle);
    tcase_add_test(tests, a_plan_that_turns_from_renting_to_owning_is_a_new_winner);
    tcase_add_test(tests, a_sweep_lists_the_winner_at_each_value);
    tcase_add_test(tests, a_wide_range_goes_by_equal_ratios_in_round_figures);
    tcase_add_loop_test(tests, a_bad_sweep_is_an_error_with_no_rows, 0, 5);
    tcase_add_test(tests, each_step_of_the_frontier_is_faster_and_dearer_up_to_ten_times);
    tcase_add_loop_test(tests, the_last_step_is_the_fastest_within_the_budget, 0, 2);
    tcase_add_test(tests, a_frontier_needs_a_run_that_can_be_done);
}
