/* The cost rule for spot. */
#include "planner/spot.h"
#include "tests/suites.h"

#define HEADER "provider,chip,chips_per_instance,purchase,usd_per_hour\n"
#define SPOT "acme,h100,8,spot,10\n"
#define ON_DEMAND "acme,h100,8,on-demand,30\n"
#define PLAN(workload)                                                                             \
    "{'horizon_months': 1, 'only': {'providers': ['acme']}, 'workloads': [" workload "]}"
#define POOL "{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}"
#define RUN "{'kind': 'training', 'model': 'qwen3-4b', 'tokens': '5B', 'storage_gb': 0}"

START_TEST(training_pays_for_lost_work_and_waits)
{
    const struct result *result = rank_offers(HEADER SPOT, PLAN(RUN));
    const struct option *option = find_option(result, "acme", PURCHASE_SPOT);
    const struct assignment *run = option->purchases->assignments;
    double paid_hours = (double)option->totals.total_cents / 1000;
    ck_assert(option->purchase_count == 1 && option->purchases->instances == 1 && !option->needs);
    ck_assert(paid_hours > run->size->hours * 1.04 && paid_hours < run->size->hours * 1.3);
    assert_near(run->hours, paid_hours / 0.77, 0.001);
}
END_TEST

START_TEST(standing_work_is_filled_in_on_demand)
{
    const struct result *result = rank_offers(HEADER SPOT ON_DEMAND, PLAN(POOL));
    const struct option *option = find_option(result, "acme", PURCHASE_SPOT);
    ck_assert(option->needs == 1U << NEED_SPOT && option->rank == 2);
    ck_assert_int_eq(option->purchases[0].total_cents, 572880); /* 0.77 x 744 hours at 10 */
    assert_near((double)option->purchases[1].total_cents, 744 * (1 - 0.77 * exp(-0.24 / 6)) * 3000,
                1e-5);
}
END_TEST

START_TEST(with_nothing_to_fill_in_it_is_left_out)
{
    assert_contains(find_reason(rank_offers(HEADER SPOT, PLAN(POOL)), "acme"),
                    "no on-demand offer of this machine in its region can fill in");
}
END_TEST

START_TEST(a_tight_deadline_buys_on_demand_hours)
{
    struct spot_odds odds = {.up_share = 0.5, .losses_per_hour = 0.5};
    struct spot_split roomy = spot_split_run(odds, 0.8, 60, 100);
    ck_assert(roomy.spot_hours == 50 && roomy.on_demand_hours == 20 && roomy.elapsed_hours == 100);
    struct spot_split tight = spot_split_run(odds, 0.8, 98, 100);
    assert_near(tight.spot_hours, 10, 1e-9);
    assert_near(tight.on_demand_hours, 90, 1e-9);
}
END_TEST

START_TEST(spot_above_on_demand_ranks_second_and_is_flagged)
{
    const struct result *result =
        rank_offers(HEADER "acme,h100,8,spot,0.49\nacme,h100,8,on-demand,0.44\n", PLAN(RUN));
    ck_assert_int_eq(find_option(result, "acme", PURCHASE_ON_DEMAND)->rank, 1);
    assert_contains(warnings_of(result, find_option(result, "acme", PURCHASE_SPOT)),
                    "spot at $0.49 an hour is above on-demand at $0.44");
}
END_TEST

START_TEST(goodput_matches_a_simulation)
{
    const struct plan *plan = &rank_offers(HEADER SPOT, PLAN(RUN))->plan;
    struct spot_odds odds = spot_odds(8);
    double checkpoint = 0.03;
    double interval = sqrt(2 * checkpoint / 0.52);
    double held = 0;
    double useful = 0;
    uint64_t seed = 1;
    for (int spell = 0; spell < 200000; spell++) {
        double hours = -log(random_share(&seed)) / 0.52;
        held += hours;
        useful += interval * floor(greater(0, hours - 10.0 / 60) / (interval + checkpoint));
    }
    assert_near(spot_goodput(plan, odds, checkpoint), useful / held, 0.005);
}
END_TEST

START_TEST(the_fill_in_is_the_cheapest_that_suits)
{
    const struct result *result = rank_offers(
        "provider,chip,chips_per_instance,purchase,usd_per_hour,min_instances,available_from\n"
        "acme,h100,8,spot,10,,\nacme,h100,8,on-demand,30,,\nacme,h100,8,on-demand,29,50,\nacme,"
        "h100,8,on-demand,28,,2027-06-01\n",
        PLAN(POOL));
    ck_assert_int_eq(find_option(result, "acme", PURCHASE_SPOT)->purchases[1].offer->hourly_micros,
                     30000000);
}
END_TEST

START_TEST(splitting_standing_work_does_not_change_its_odds)
{
    const struct app *app = open_app(HEADER SPOT ON_DEMAND);
    const struct option *split =
        find_option(rank_with(app, PLAN(POOL "," POOL "," POOL)), "acme", PURCHASE_SPOT);
    const struct option *whole =
        find_option(rank_with(app, PLAN("{'kind': 'capacity', 'chip': 'h100', 'gpus': 24}")),
                    "acme", PURCHASE_SPOT);
    ck_assert_int_eq(split->totals.total_cents, whole->totals.total_cents);
}
END_TEST

void add_spot_suite(SRunner *runner)
{
    TCase *tests = suite_begin(runner, "spot");
    tcase_add_test(tests, training_pays_for_lost_work_and_waits);
    tcase_add_test(tests, standing_work_is_filled_in_on_demand);
    tcase_add_test(tests, with_nothing_to_fill_in_it_is_left_out);
    tcase_add_test(tests, a_tight_deadline_buys_on_demand_hours);
    tcase_add_test(tests, spot_above_on_demand_ranks_second_and_is_flagged);
    tcase_add_test(tests, goodput_matches_a_simulation);
    tcase_add_test(tests, the_fill_in_is_the_cheapest_that_suits);
    tcase_add_test(tests, splitting_standing_work_does_not_change_its_odds);
}
