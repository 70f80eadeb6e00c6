/* The cost rules for owned hardware, and rentals until delivery. */
#include "tests/support/support.h"

#define HEADER                                                                                     \
    "provider,chip,chips_per_instance,purchase,upfront_usd,usd_per_hour,install_usd,power_kw,"     \
    "lead_time_weeks,available_from\n"
#define SERVER(weeks) "shop,h100,8,owned,240000,,60000,10," #weeks ",\n"
#define RENTAL "cloud,h100,8,on-demand,,50,,,,\n"
#define POOL(gpus, more) "{'kind': 'capacity', 'chip': 'h100', 'gpus': " #gpus more "}"
#define PLAN(months, workloads)                                                                    \
    "{'start': '2027-01', 'horizon_months': " #months                                              \
    ", 'only': {'providers': ['shop', 'cloud']}, 'workloads': [" workloads "],"                    \
    "'assumptions': {'pue': 1.5, 'usd_per_kwh': 0.1, 'colo_usd_per_kw_month': 200, "               \
    "'support_share_per_year': 0.05, 'staff_usd_per_year': 12000}}"

static struct sums owned_sums(const struct result *result)
{
    return sum_ledger(result, find_option(result, "shop", PURCHASE_OWNED));
}

START_TEST(a_month_costs_power_space_support_and_staff_once)
{
    struct sums sums =
        owned_sums(rank_offers(HEADER SERVER(0), PLAN(36, POOL(16, ", 'months': 2"))));
    int64_t fixed = (2 * 2000 + 2 * 1000 + 1000) * 100L;
    ck_assert_int_eq(sums.cash_by_month[1], fixed + 161280); /* 20 kW x 0.8 x 1.5 x 672 h x 0.10 */
    ck_assert_int_eq(sums.cash_by_month[2],
                     fixed + 44640); /* idle: 20 kW x 0.2 x 1.5 x 744 h x 0.10 */
    ck_assert_int_eq(sums.expense_by_month[1] - sums.cash_by_month[1], 600000 * 100L / 60);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_RESALE], -480000L * 42);
    ck_assert_int_eq(sums.expense, sums.cash);
}
END_TEST

START_TEST(hardware_is_ordered_to_arrive_when_needed)
{
    struct sums sums =
        owned_sums(rank_offers(HEADER SERVER(6), PLAN(36, POOL(8, ", 'start_month': 7"))));
    ck_assert_int_eq(sums.cash_by_month[4], 300000 * 100L); /* six weeks before 1 July is in May */
    ck_assert(sums.cash_by_month[3] == 0 && sums.cash_by_month[5] == 0 &&
              sums.cash_by_month[6] > 0);
}
END_TEST

START_TEST(work_before_delivery_is_rented)
{
    const struct result *result = rank_offers(HEADER SERVER(8) RENTAL, PLAN(36, POOL(8, "")));
    const struct option *option = find_option(result, "shop", PURCHASE_OWNED);
    ck_assert(option->purchase_count == 2 && option->lead->purchase == PURCHASE_OWNED);
    ck_assert_int_eq(option->purchases[1].total_cents,
                     (744 + 672) * 5000L); /* it arrives on 19 February */
    ck_assert_int_eq(owned_sums(result).cash_by_month[0], (300000 + 744 * 50) * 100L);
    ck_assert_int_eq(option_gpus(&result->plan, option), 8);
}
END_TEST

START_TEST(it_is_left_out_with_nothing_to_run_or_nothing_to_rent)
{
    const struct app *app = open_app(HEADER SERVER(8));
    assert_contains(find_reason(rank_with(app, PLAN(36, POOL(8, ", 'months': 2"))), "shop"),
                    "not ready until 2027-03, and the work is due before then");
    assert_contains(find_reason(rank_with(app, PLAN(36, POOL(8, ""))), "shop"),
                    "no rental can carry the work until then");
}
END_TEST

START_TEST(a_run_due_before_delivery_is_rented_on_any_chip)
{
    const struct result *result = rank_offers(
        HEADER SERVER(8) "cloud,b200,8,on-demand,,50,,,,\n",
        PLAN(36, "{'kind': 'training', 'model': 'qwen3-4b', 'tokens': '1B', 'deadline_days': 3},"
                 "{'kind': 'serving', 'model': 'qwen3-4b', 'peak_requests_per_s': 5, "
                 "'start_month': 3}"));
    const struct option *option = find_option(result, "shop", PURCHASE_OWNED);
    ck_assert_str_eq(option->purchases[1].offer->chip, "b200");
    ck_assert_int_eq(option->purchases[1].role, ROLE_BRIDGE);
}
END_TEST

START_TEST(asking_only_to_own_still_rents_the_wait)
{
    const struct result *result = rank_offers(
        NULL,
        "{'horizon_months': 36, 'only': {'purchase': ['owned']}, 'workloads': [" POOL(8, "") "]}");
    ck_assert_uint_eq(result->ranking.options.count, 1);
    ck_assert_int_eq(result->ranking.options.items[0].purchases[1].role, ROLE_BRIDGE);
}
END_TEST

START_TEST(a_rental_that_starts_late_is_bridged_too)
{
    const struct result *result = rank_offers(
        HEADER "shop,h100,8,on-demand,,10,,,,2027-02-01\n" RENTAL, PLAN(2, POOL(8, "")));
    ck_assert_int_eq(find_option(result, "shop", PURCHASE_ON_DEMAND)->totals.total_cents,
                     (744 * 50 + 672 * 10) * 100L);
}
END_TEST

START_TEST(blanks_come_from_the_nearest_relative_and_say_so)
{
    const struct result *result =
        rank_offers(HEADER "shop,h100,8,owned,240000,,,,,\n" RENTAL, PLAN(35, POOL(8, "")));
    const struct option *option = find_option(result, "shop", PURCHASE_OWNED);
    const char *warnings = warnings_of(result, option);
    ck_assert_int_eq(owned_sums(result).cash_by_category[CATEGORY_INSTALLATION], 60000 * 100L);
    assert_contains(warnings, "assumed $60.0k a system, scaled from hgx-h100");
    assert_contains(warnings, "assumed 10.2 kW");
    assert_contains(warnings, "assumed 9 weeks");
    assert_contains(warnings, "with no resale it costs");
    ck_assert_uint_eq(option->needs, 1U << NEED_SHORT_OWNERSHIP);
}
END_TEST

START_TEST(an_nvl72_is_a_whole_rack)
{
    const struct result *result =
        rank_offers(NULL, "{'start': '2028-01', 'horizon_months': 36, 'workloads': [{'kind': "
                          "'capacity', 'chip': 'gb200', 'gpus': 73}]}");
    struct sums sums = sum_ledger(result, find_option(result, "own", PURCHASE_OWNED));
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_HARDWARE], 2 * 3100000L * 100);
}
END_TEST

START_TEST(a_bridge_shares_instances_with_other_work_on_its_offer)
{
    const struct result *result = rank_offers(
        HEADER "shop,b200,8,owned,400000,,60000,14,8,\n" RENTAL,
        PLAN(36,
             POOL(4, "") ", {'kind': 'serving', 'model': 'qwen3-4b', 'peak_requests_per_s': 1}"));
    const struct option *option = find_option(result, "shop", PURCHASE_OWNED);
    ck_assert_int_eq(sum_ledger(result, option).cash_by_category[CATEGORY_COMPUTE],
                     (8760L + 8784 + 8760) * 5000);
    assert_contains(warnings_of(result, option), "shares the h100 rental");
}
END_TEST

SUITE(owning)
{
    tcase_add_test(tests, a_month_costs_power_space_support_and_staff_once);
    tcase_add_test(tests, hardware_is_ordered_to_arrive_when_needed);
    tcase_add_test(tests, work_before_delivery_is_rented);
    tcase_add_test(tests, it_is_left_out_with_nothing_to_run_or_nothing_to_rent);
    tcase_add_test(tests, a_run_due_before_delivery_is_rented_on_any_chip);
    tcase_add_test(tests, asking_only_to_own_still_rents_the_wait);
    tcase_add_test(tests, a_rental_that_starts_late_is_bridged_too);
    tcase_add_test(tests, blanks_come_from_the_nearest_relative_and_say_so);
    tcase_add_test(tests, an_nvl72_is_a_whole_rack);
    tcase_add_test(tests, a_bridge_shares_instances_with_other_work_on_its_offer);
}
