/* Owning in full: loans, leases, sites, the all-in rate and energy. */
#include "planner/procure/footprint.h"
#include "tests/support/support.h"

#define HEADER                                                                                     \
    "provider,chip,chips_per_instance,purchase,upfront_usd,usd_per_hour,install_usd,power_kw,"     \
    "lead_time_weeks,payment_days,region\n"
#define SERVER "shop,h100,8,owned,240000,,60000,10,0,,\n"
#define POOL "{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}"
#define FREE_TO_RUN                                                                                \
    "'usd_per_kwh': 0, 'colo_usd_per_kw_month': 0, 'support_share_per_year': 0, "                  \
    "'staff_usd_per_year': 0, 'resale_share': 0.4, "

static const char *plan_of(int months, const char *workloads, const char *assumptions)
{
    return keep("{'start': '2027-01', 'horizon_months': %d, 'only': {'providers': ['shop']}, "
                "'workloads': [%s], 'assumptions': {%s}}",
                months, workloads, assumptions);
}

static const struct option *owned(const struct result *result)
{
    return find_option(result, "shop", PURCHASE_OWNED);
}

static struct sums financed(const char *offers, const char *assumptions)
{
    const struct result *result =
        rank_offers(offers, plan_of(36, POOL, keep(FREE_TO_RUN "%s", assumptions)));
    return sum_ledger(result, owned(result));
}

/* 225,000 x 0.01 / (1 - 1.01^-24) = 10,591.53 */
START_TEST(a_loan_is_repaid_as_an_annuity)
{
    struct sums sums =
        financed(HEADER SERVER, "'financing': 'loan', 'loan_rate': 0.12, 'loan_months': 24");
    ck_assert_int_eq(sums.cash_by_month[0], 7500000);
    for (int m = 1; m < 24; m++)
        ck_assert_int_eq(sums.cash_by_month[m], 1059153);
    ck_assert_double_eq_tol((double)sums.cash_by_month[24], 1059153, 24);
    ck_assert_int_eq(sums.cash_by_month[25], 0);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_LOAN], 0);
    ck_assert_int_eq(sums.expense_by_month[1], 500000 + 225000); /* depreciation and interest */
}
END_TEST

START_TEST(what_is_left_of_a_loan_is_repaid_at_the_horizon)
{
    struct sums sums =
        financed(HEADER SERVER, "'financing': 'loan', 'loan_rate': 0.12, 'loan_months': 60");
    double payment = 22500000 * 0.01 / (1 - pow(1.01, -60));
    double left = payment * (1 - pow(1.01, -25)) / 0.01;
    ck_assert_double_eq_tol((double)sums.cash_by_month[34], payment, 1);
    ck_assert_double_eq_tol((double)sums.cash_by_month[35], payment + left - 9600000, 40);
    ck_assert_int_eq(sums.cash_by_month[36], 0);
}
END_TEST

START_TEST(a_free_loan_is_repaid_in_equal_parts)
{
    struct sums sums = financed(HEADER SERVER, "'financing': 'loan', 'loan_rate': 0, "
                                               "'loan_months': 30, 'down_payment_share': 0");
    ck_assert_int_eq(sums.cash_by_month[0], 0);
    ck_assert_int_eq(sums.cash_by_month[30], 1000000);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_INTEREST], 0);
}
END_TEST

START_TEST(a_loan_starts_when_the_vendor_is_paid)
{
    struct sums sums = financed(HEADER "shop,h100,8,owned,240000,,60000,10,0,60,\n",
                                "'financing': 'loan', 'loan_rate': 0.12, 'loan_months': 24");
    ck_assert(sums.cash_by_month[0] == 0 && sums.cash_by_month[1] == 0);
    ck_assert_int_eq(sums.cash_by_month[2], 7500000);
    ck_assert_int_eq(sums.cash_by_month[3], 1059153);
}
END_TEST

START_TEST(a_lease_pays_for_all_but_what_is_handed_back)
{
    struct sums sums = financed(HEADER SERVER, "'financing': 'lease', 'loan_rate': 0.12");
    double payment = (30000000 - 9600000 / pow(1.01, 35)) * 0.01 / (1 - pow(1.01, -35));
    ck_assert_int_eq(sums.cash_by_month[0], 0);
    ck_assert_double_eq_tol((double)sums.cash_by_month[1], payment, 1);
    ck_assert_double_eq_tol((double)sums.cash_by_month[35], payment, 35);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_RESALE], 0);
}
END_TEST

/* Its 35 payments of $7,897 come to $276k. */
START_TEST(a_lessee_has_no_resale_to_count_on_or_to_lose)
{
    const struct result *result = rank_offers(
        HEADER SERVER, "{'start': '2027-01', 'horizon_months': 36, 'only': {'providers': ['shop']},"
                       "'limits': {'budget_usd': 280000}, 'workloads': [" POOL "], 'assumptions': "
                       "{" FREE_TO_RUN "'financing': 'lease', 'loan_rate': 0.12}}");
    const struct option *option = owned(result);
    assert_lacks(warnings_of(result, option), "with no resale");
    assert_contains(warnings_of(result, option), "values the hardware at 40% of its price");
    ck_assert_int_eq(option->chances->low_cents, option->chances->high_cents);
}
END_TEST

/* 1% a month is 1.01^12 - 1 a year. */
START_TEST(borrowing_at_the_discount_rate_leaves_the_present_value_alone)
{
    static const char *const ways[] = {"cash", "loan", "lease"};
    const struct result *result = rank_offers(
        HEADER SERVER,
        plan_of(36, POOL,
                keep(FREE_TO_RUN "'financing': '%s', 'loan_rate': 0.12, 'discount_rate': %.12f",
                     ways[_i], pow(1.01, 12) - 1)));
    ck_assert_double_eq_tol((double)owned(result)->totals.present_value_cents,
                            30000000 - 9600000 / pow(1.01, 35), 20);
}
END_TEST

START_TEST(cash_equals_expense_however_it_is_financed)
{
    const struct app *app = open_app(HEADER "shop,h100,8,owned,240000.37,,60000.11,10,0,30,\n");
    uint64_t seed = 5;
    for (int i = 0; i < 60; i++) {
        int months = 1 + (int)random_below(&seed, 90);
        int later = 1 + (int)random_below(&seed, (uint32_t)months);
        int loan_months = 1 + (int)random_below(&seed, 84);
        double rate = 0.2 * random_share(&seed);
        double down = random_share(&seed);
        const struct result *result = rank_with(
            app, plan_of(months,
                         keep(POOL ", {'kind': 'capacity', 'chip': 'h100', 'gpus': 24, "
                                   "'start_month': %d}",
                              later),
                         keep("'financing': '%s', 'loan_months': %d, 'loan_rate': %.4f, "
                              "'down_payment_share': %.3f, 'spares_share': 0.03, 'trials': 0",
                              i % 2 ? "loan" : "lease", loan_months, rate, down)));
        struct sums sums = sum_ledger(result, owned(result));
        ck_assert_int_eq(sums.cash, sums.expense);
        ck_assert_int_eq(sums.cash, owned(result)->totals.total_cents);
    }
}
END_TEST

START_TEST(spares_are_bought_with_the_system_and_not_resold)
{
    struct sums sums = financed(HEADER SERVER, "'spares_share': 0.05");
    ck_assert_int_eq(sums.cash_by_month[0], 31200000);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_RESALE], -9600000);
}
END_TEST

#define H200_SERVER HEADER "shop,h200,8,owned,361255,,0,10.93,0,,\n"
#define H200_POOL "{'kind': 'capacity', 'chip': 'h200', 'gpus': 8}"
#define H200_TERMS                                                                                 \
    "'discount_rate': 0.1025, 'life_months': 72, 'colo_usd_per_kw_month': 150, 'pue': 1.35, "      \
    "'usd_per_kwh': 0.087, 'staff_usd_per_year': 2040, 'resale_share': 0, "                        \
    "'support_share_per_year': 0"

/* SemiAnalysis's cost model gives $1.59 a GPU-hour from these inputs. */
START_TEST(the_published_h200_case_is_met)
{
    const struct result *result = rank_offers(H200_SERVER, plan_of(72, H200_POOL, H200_TERMS));
    assert_near(footprint_of(&result->plan, owned(result)).usd_per_gpu_hour, 1.59, 0.02);
}
END_TEST

/* In that case the capital is an annuity of $6,738.18 a month. */
START_TEST(the_published_h200_annuity_is_met)
{
    const struct result *result =
        rank_offers(H200_SERVER, plan_of(84, H200_POOL,
                                         FREE_TO_RUN "'financing': 'loan', 'loan_rate': 0.1025, "
                                                     "'loan_months': 72, 'down_payment_share': 0"));
    ck_assert_int_eq(sum_ledger(result, owned(result)).cash_by_month[1], 673818);
}
END_TEST

/* January at 10 kW x 0.8 x 1.35 is 8,035.2 kWh. */
START_TEST(a_site_fills_only_what_the_scenario_leaves_alone)
{
    static const struct {
        const char *assumptions;
        double usd_per_kwh;
        double colo_usd;
        double g_per_kwh;
    } cases[] = {{"'site': 'texas'", 0.066, 1960, 303},
                 {"'site': 'virginia'", 0.0892, 2125, 323},
                 {"'site': 'california'", 0.1864, 1960, 169},
                 {"'site': 'oregon', 'usd_per_kwh': 0.05", 0.05, 1960, 79}};
    const struct result *result =
        rank_offers(HEADER SERVER, plan_of(1, POOL, cases[_i].assumptions));
    struct sums sums = sum_ledger(result, owned(result));
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_POWER],
                     llround(803520 * cases[_i].usd_per_kwh));
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_COLOCATION], llround(100 * cases[_i].colo_usd));
    assert_near(footprint_of(&result->plan, owned(result)).tonnes_co2,
                8035.2 * cases[_i].g_per_kwh / 1e6, 1e-9);
}
END_TEST

START_TEST(idle_hours_draw_less_and_raise_the_rate_of_those_at_work)
{
    const struct result *result = rank_offers(
        HEADER SERVER, plan_of(2, "{'kind': 'capacity', 'chip': 'h100', 'gpus': 16, 'months': 1}",
                               "'pue': 1.5, 'discount_rate': 0"));
    struct footprint footprint = footprint_of(&result->plan, owned(result));
    double usd = (double)owned(result)->totals.total_cents / 100;
    assert_near(footprint.kw, 20, 1e-9);
    assert_near(footprint.mwh, 0.020 * 1.5 * (744 * 0.8 + 672 * 0.2), 1e-9);
    assert_near(footprint.committed_use_share, 744.0 / 1416, 1e-9);
    assert_near(footprint.usd_per_gpu_hour, usd / (16 * 1416), 1e-9);
    assert_near(footprint.usd_per_used_gpu_hour, usd / (16 * 744), 1e-9);
}
END_TEST

/* An HGX H100 is rated at 10.2 kW, AWS's PUE is 1.135, and Stockholm's grid gives 3 g a kWh. */
START_TEST(a_rental_has_its_clouds_cooling_and_its_regions_carbon)
{
    const struct result *result =
        rank_offers(HEADER "aws,h100,8,on-demand,,8,,,,,eu-north-1\n",
                    "{'start': '2027-01', 'horizon_months': 1, 'only': {'providers': ['aws']}, "
                    "'workloads': [" POOL "]}");
    struct footprint footprint =
        footprint_of(&result->plan, find_option(result, "aws", PURCHASE_ON_DEMAND));
    double mwh = 0.0102 * 0.8 * 1.135 * 744;
    assert_near(footprint.usd_per_gpu_hour, 1, 1e-9);
    assert_near(footprint.kw, 10.2, 1e-9);
    assert_near(footprint.mwh, mwh, 1e-9);
    assert_near(footprint.tonnes_co2, mwh * 3 / 1000, 1e-9);
}
END_TEST

/* A chip with no published power gives a blank, and never a zero. */
START_TEST(every_option_shows_its_energy_where_the_power_is_known)
{
    const struct grid *rows = parse_csv(gpuplan("rank", "finetune-70b", "--format", "csv").out);
    const struct catalog *catalog = &open_app(NULL)->catalog;
    ck_assert_uint_gt(rows->count, 50);
    for (size_t row = 1; row < rows->count; row++) {
        if (catalog_chip(catalog, csv_cell(rows, row, "chip"))->tdp_w > 0)
            ck_assert_double_gt(strtod(csv_cell(rows, row, "mwh"), NULL), 0);
        else
            ck_assert_str_eq(csv_cell(rows, row, "mwh"), "");
    }
}
END_TEST

SUITE(financing)
{
    tcase_add_test(tests, a_loan_is_repaid_as_an_annuity);
    tcase_add_test(tests, what_is_left_of_a_loan_is_repaid_at_the_horizon);
    tcase_add_test(tests, a_free_loan_is_repaid_in_equal_parts);
    tcase_add_test(tests, a_loan_starts_when_the_vendor_is_paid);
    tcase_add_test(tests, a_lease_pays_for_all_but_what_is_handed_back);
    tcase_add_test(tests, a_lessee_has_no_resale_to_count_on_or_to_lose);
    tcase_add_loop_test(tests, borrowing_at_the_discount_rate_leaves_the_present_value_alone, 0, 3);
    tcase_add_test(tests, cash_equals_expense_however_it_is_financed);
    tcase_add_test(tests, spares_are_bought_with_the_system_and_not_resold);
    tcase_add_test(tests, the_published_h200_case_is_met);
    tcase_add_test(tests, the_published_h200_annuity_is_met);
    tcase_add_loop_test(tests, a_site_fills_only_what_the_scenario_leaves_alone, 0, 4);
    tcase_add_test(tests, idle_hours_draw_less_and_raise_the_rate_of_those_at_work);
    tcase_add_test(tests, a_rental_has_its_clouds_cooling_and_its_regions_carbon);
    tcase_add_test(tests, every_option_shows_its_energy_where_the_power_is_known);
}
