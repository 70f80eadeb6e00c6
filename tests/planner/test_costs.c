/* The cost rules for rentals. Expected amounts are in cents, from the arithmetic beside them. */
#include "tests/support/support.h"

#define HEADER "provider,chip,chips_per_instance,purchase,term_months,upfront_usd,usd_per_hour"
#define POOL(gpus, more) "{'kind': 'capacity', 'chip': 'h100', 'gpus': " #gpus more "}"
#define PLAN(months, workloads)                                                                    \
    "{'start': '2027-01', 'horizon_months': " #months                                              \
    ", 'only': {'providers': ['acme']}, 'workloads': [" workloads "]}"

static void assert_usd(int64_t cents, const char *expected)
{
    if (expected[0])
        ck_assert_double_eq_tol((double)cents / 100, strtod(expected, NULL), 0.10);
}

START_TEST(the_worked_cases_come_out_right)
{
    const struct app *app = open_app(read_file(project_path("tests/data/costs/offers.csv")));
    const struct grid *expected =
        parse_csv(read_file(project_path("tests/data/costs/expected.csv")));
    int checked = 0;
    for (size_t row = 1; row < expected->count; row++) {
        int purchase = text_choice(purchase_names, csv_cell(expected, row, "purchase"));
        const struct result *result =
            rank_with(app, read_file(project_path(keep("tests/data/costs/%s.json",
                                                       csv_cell(expected, row, "scenario")))));
        const struct option *option = purchase < 0
                                          ? find_strategy(result, STRATEGY_MIX)
                                          : find_option(result, csv_cell(expected, row, "provider"),
                                                        (enum purchase_kind)purchase);
        struct sums sums = sum_ledger(result, option);
        assert_usd(sums.cash_by_month[0], csv_cell(expected, row, "first_month_cash_usd"));
        assert_usd(option->totals.total_cents, csv_cell(expected, row, "total_usd"));
        assert_usd(option->totals.present_value_cents,
                   csv_cell(expected, row, "present_value_usd"));
        ck_assert(sums.cash == option->totals.total_cents && sums.expense == sums.cash);
        checked++;
    }
    ck_assert_int_eq(checked, 11);
}
END_TEST

START_TEST(workloads_share_instances)
{
    const struct result *result =
        rank_offers(HEADER "\nacme,h100,8,on-demand,,,10\n", PLAN(1, POOL(3, "") "," POOL(4, "")));
    struct sums sums = sum_ledger(result, find_option(result, "acme", PURCHASE_ON_DEMAND));
    ck_assert_int_eq(sums.cash, 744 * 1000L);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_COMPUTE],
                     sums.cash); /* rented capacity has no electricity line */
}
END_TEST

START_TEST(orders_keep_to_minimum_step_and_maximum)
{
    const struct app *app = open_app(
        HEADER ",min_instances,step_instances,max_instances\nacme,h100,8,on-demand,,,10,4,2,8\n");
    ck_assert_int_eq(find_option(rank_with(app, PLAN(1, POOL(1, ""))), "acme", PURCHASE_ON_DEMAND)
                         ->totals.total_cents,
                     4L * 744 * 1000L);
    ck_assert_int_eq(find_option(rank_with(app, PLAN(1, POOL(33, ""))), "acme", PURCHASE_ON_DEMAND)
                         ->totals.total_cents,
                     6L * 744 * 1000L);
    assert_contains(find_reason(rank_with(app, PLAN(1, POOL(65, ""))), "acme"),
                    "needs 10 instances; it is sold up to 8");
}
END_TEST

START_TEST(coreweave_rents_gb200_by_the_rack)
{
    const struct result *result =
        rank_offers(NULL, "{'start': '2027-01', 'horizon_months': 1, 'workloads': [{'kind': "
                          "'capacity', 'chip': 'gb200', 'gpus': 8}]}");
    ck_assert_int_eq(find_option(result, "coreweave", PURCHASE_ON_DEMAND)->totals.total_cents,
                     18L * 744 * 4200L);
}
END_TEST

START_TEST(a_short_job_owes_the_whole_term)
{
    const struct result *result =
        rank_offers(HEADER "\nacme,h100,8,reserved,12,,20\n",
                    PLAN(1, "{'kind': 'training', 'model': 'qwen3-4b', 'tokens': '1B', "
                            "'deadline_days': 3, 'storage_gb': 0}"));
    const struct option *option = find_option(result, "acme", PURCHASE_RESERVED);
    ck_assert_int_eq(option->totals.total_cents, 8760 * 2000L);
    ck_assert_int_eq(option->totals.after_horizon_cents, (8760 - 744) * 2000L);
    ck_assert_int_gt(sum_ledger(result, option).cash_by_category[CATEGORY_UNUSED],
                     (8760 - 72) * 2000L);
    assert_contains(warnings_of(result, option), "$160k is for months past the horizon");
}
END_TEST

START_TEST(upfront_prepayment_and_support_are_paid_early_and_expensed_evenly)
{
    const struct result *result = rank_offers(
        HEADER ",prepay_share,support_share\nacme,h100,8,reserved,12,1200,10,0.25,0.1\n",
        PLAN(12, POOL(8, "")));
    struct sums sums = sum_ledger(result, find_option(result, "acme", PURCHASE_RESERVED));
    ck_assert_int_eq(sums.cash_by_month[0],
                     3154800); /* 1.1 x (1,200 + 0.25 x 87,600 + 0.75 x 7,440) */
    ck_assert_int_eq(sums.cash_by_month[1], 554400);    /* 1.1 x 0.75 x 6,720 */
    ck_assert_int_eq(sums.expense_by_month[0], 829400); /* 1.1 x (100 + 7,440) */
    ck_assert(sums.cash == 9768000 && sums.expense == 9768000);
}
END_TEST

START_TEST(credits_come_off_the_earliest_cash_once)
{
    const struct app *app = open_app(HEADER ",credits_usd\nacme,h100,8,reserved,12,,10,10000\n");
    const struct result *result = rank_with(
        app, keep("{'assumptions': {'renewals': 'quoted'}, %s", &PLAN(24, POOL(8, ""))[1]));
    struct sums sums = sum_ledger(result, find_option(result, "acme", PURCHASE_RESERVED));
    ck_assert_int_eq(sums.cash_by_month[0], 0);
    ck_assert_int_eq(sums.cash_by_month[1], (7440 + 6720 - 10000) * 100L);
    ck_assert_int_eq(sums.cash, ((8760 + 8784) * 10 - 10000) * 100L);
    result = rank_offers(HEADER ",credits_usd\nacme,h100,8,on-demand,,,10,10000\n",
                         PLAN(1, POOL(8, "")));
    ck_assert_int_eq(find_option(result, "acme", PURCHASE_ON_DEMAND)->totals.total_cents, 0);
}
END_TEST

START_TEST(a_small_later_need_enlarges_the_first_order)
{
    const struct result *result =
        rank_offers(HEADER ",min_instances\nacme,h100,8,reserved,12,,10,10\n",
                    PLAN(12, POOL(80, "") "," POOL(8, ", 'start_month': 4")));
    ck_assert_int_eq(find_option(result, "acme", PURCHASE_RESERVED)->totals.total_cents,
                     11L * 8760 * 1000L);
}
END_TEST

#define BLOCK HEADER "\nacme,h100,8,capacity-block,,,10\n"

START_TEST(a_block_is_prepaid_in_whole_days_and_not_renewed)
{
    const struct app *app = open_app(BLOCK);
    const struct result *result = rank_with(app, PLAN(2, POOL(16, "")));
    struct sums sums = sum_ledger(result, find_option(result, "acme", PURCHASE_CAPACITY_BLOCK));
    ck_assert_int_eq(sums.cash_by_month[0], 2L * 59 * 24 * 1000L);
    ck_assert(sums.cash == sums.cash_by_month[0] && sums.expense == sums.cash);
    ck_assert_int_eq(sums.expense_by_month[0], 2L * 744 * 1000L);
    assert_contains(find_reason(rank_with(app, PLAN(7, POOL(8, ""))), "acme"),
                    "lasts 212 days; a capacity block lasts at most 182");
    result = rank_with(
        app, "{'horizon_months': 4, 'only': {'purchase': ['capacity-block']}, 'workloads': [" POOL(
                 8, "") "]}");
    assert_contains(find_reason(result, "gcp"), "at most 90");
}
END_TEST

START_TEST(a_short_block_is_whole_days)
{
    const struct result *result =
        rank_offers(BLOCK, PLAN(1, "{'kind': 'training', 'model': 'qwen3-4b', 'tokens': '9B', "
                                   "'deadline_days': 5, 'storage_gb': 0}"));
    const struct option *option = find_option(result, "acme", PURCHASE_CAPACITY_BLOCK);
    const struct purchase *block = option->purchases;
    ck_assert_int_eq(option->totals.total_cents,
                     (int64_t)ceil(block->assignments->hours / 24) * 24 * 1000 * block->instances);
}
END_TEST

START_TEST(storage_and_egress_are_charged_when_there_are_any)
{
    const struct app *app = open_app(HEADER "\nacme,h100,8,on-demand,,,10\n");
    const struct result *result = rank_with(
        app, "{'horizon_months': 2, 'only': {'purchase': ['on-demand']}, 'workloads': [" POOL(
                 8, ", 'storage_gb': 1000, 'egress_gb_per_month': 20000") "]}");
    struct sums aws = sum_ledger(result, find_option(result, "aws", PURCHASE_ON_DEMAND));
    ck_assert_int_eq(aws.cash_by_category[CATEGORY_STORAGE], 2 * 14500L);
    ck_assert_int_eq(aws.cash_by_category[CATEGORY_EGRESS],
                     2 * (92160L + 82960)); /* 10,240 x 0.09 + 9,760 x 0.085 */
    ck_assert_int_eq(sum_ledger(result, find_option(result, "coreweave", PURCHASE_ON_DEMAND))
                         .cash_by_category[CATEGORY_EGRESS],
                     0);
    assert_contains(warnings_of(result, find_option(result, "acme", PURCHASE_ON_DEMAND)),
                    "no egress rate is on file for acme; assumed $0.09");
    result =
        rank_with(app, PLAN(1, "{'kind': 'training', 'model': 'llama-3.1-8b', 'tokens': '10B'}"));
    const struct option *run = find_option(result, "acme", PURCHASE_ON_DEMAND);
    double gb = 3 * 13 * 8.030261248 + 10 * 4; /* three checkpoints and the tokens */
    ck_assert_double_eq_tol((double)sum_ledger(result, run).cash_by_category[CATEGORY_STORAGE],
                            gb * 14.5 * run->purchases->assignments->hours / 744, 1);
}
END_TEST

START_TEST(workloads_that_name_different_chips_each_take_their_best)
{
    const struct result *result = rank_offers(
        HEADER "\nacme,h100,8,on-demand,,,10\nacme,h100,8,reserved,12,,8\nacme,b200,8,on-demand,,,"
               "30\nacme,b200,8,reserved,12,,20\n",
        PLAN(12, POOL(8, "") ", {'kind': 'capacity', 'chip': 'b200', 'gpus': 8, 'months': 1}"));
    const struct option *best = &result->ranking.options.items[0];
    ck_assert_int_eq(best->totals.total_cents, (8760 * 8 + 744 * 30) * 100L);
    ck_assert(best->purchase_count == 2 && best->lead->purchase == PURCHASE_RESERVED);
    ck_assert_int_eq(option_gpus(&result->plan, best), 16);
    ck_assert_uint_eq(result->ranking.options.count, 4); /* each pair is listed once */
}
END_TEST

START_TEST(blocks_follow_demand_that_steps_down)
{
    const struct app *app = open_app(BLOCK);
    const struct result *result =
        rank_with(app, PLAN(5, POOL(64, ", 'months': 1") "," POOL(8, ", 'start_month': 2")));
    ck_assert_int_eq(find_option(result, "acme", PURCHASE_CAPACITY_BLOCK)->totals.total_cents,
                     (151L + 7L * 31) * 24 * 1000);
    result = rank_with(app, PLAN(8, POOL(8, ", 'months': 4") "," POOL(8, ", 'start_month': 5")));
    ck_assert_int_eq(find_option(result, "acme", PURCHASE_CAPACITY_BLOCK)->purchases->order_count,
                     2);
    assert_contains(find_reason(rank_with(app, PLAN(24, POOL(8, ""))), "acme"), "lasts 731 days");
}
END_TEST

SUITE(costs)
{
    tcase_add_test(tests, the_worked_cases_come_out_right);
    tcase_add_test(tests, workloads_share_instances);
    tcase_add_test(tests, orders_keep_to_minimum_step_and_maximum);
    tcase_add_test(tests, coreweave_rents_gb200_by_the_rack);
    tcase_add_test(tests, a_short_job_owes_the_whole_term);
    tcase_add_test(tests, upfront_prepayment_and_support_are_paid_early_and_expensed_evenly);
    tcase_add_test(tests, credits_come_off_the_earliest_cash_once);
    tcase_add_test(tests, a_small_later_need_enlarges_the_first_order);
    tcase_add_test(tests, a_block_is_prepaid_in_whole_days_and_not_renewed);
    tcase_add_test(tests, a_short_block_is_whole_days);
    tcase_add_test(tests, storage_and_egress_are_charged_when_there_are_any);
    tcase_add_test(tests, workloads_that_name_different_chips_each_take_their_best);
    tcase_add_test(tests, blocks_follow_demand_that_steps_down);
}
