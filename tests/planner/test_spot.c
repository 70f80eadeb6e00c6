/* The cost rule for spot. */
#include "base/random.h"
#include "planner/rank/speed_error.h"
#include "planner/sizing/spot.h"
#include "tests/support/support.h"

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
        useful += interval * floor(double_max(0, hours - 10.0 / 60) / (interval + checkpoint));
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

START_TEST(losses_follow_the_probes_and_grow_slower_than_the_cluster)
{
    assert_near(spot_odds(1).losses_per_hour, 0.24, 1e-9);
    assert_near(spot_odds(8).up_share, 0.59, 1e-9);
    assert_near(spot_odds(16).losses_per_hour, 0.69, 1e-9);
    for (int instances = 1; instances < 2000; instances++) {
        struct spot_odds odds = spot_odds(instances);
        struct spot_odds doubled = spot_odds(2 * instances);
        ck_assert(doubled.up_share < odds.up_share);
        ck_assert(doubled.losses_per_hour > odds.losses_per_hour &&
                  doubled.losses_per_hour < 1.5 * odds.losses_per_hour);
    }
}
END_TEST

START_TEST(the_odds_of_one_machine_can_be_given)
{
    const struct result *result = rank_offers(
        NULL, "{'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}], "
              "'assumptions': {'spot_up_share': 0.5929, 'spot_losses_per_hour': 0.12}}");
    struct spot_odds odds =
        spot_odds_in_plan(&result->plan, &(struct spot_band){.high_share = 0.15}, 8);
    assert_near(odds.up_share, 0.59 * 0.59, 1e-9); /* 0.5929 is the square of the probes' 0.77 */
    assert_near(odds.losses_per_hour, 0.26, 1e-9);
}
END_TEST

START_TEST(a_band_is_the_share_lost_in_a_month)
{
    struct spot_odds odds = spot_odds_in_band(&(struct spot_band){.high_share = 0.15}, 1);
    assert_near(exp(-730 * odds.losses_per_hour), 0.85, 1e-9);
    assert_near(odds.up_share, 0.77, 1e-9);
    odds = spot_odds_in_band(&(struct spot_band){.low_share = 0.2, .high_share = NAN}, 1);
    assert_near(odds.losses_per_hour, 0.24, 1e-9);
}
END_TEST

#define AWS_SPOT                                                                                   \
    "provider,instance,region,chip,chips_per_instance,purchase,usd_per_hour,max_instances\n"       \
    "aws,p5.48xlarge,sa-east-1,h100,8,spot,10,1\n"

static void import_band(void)
{
    write_file("bands.json",
               json_of("{'ranges': [{'index': 0, 'label': '<5%'}], 'spot_advisor': {'sa-east-1': "
                       "{'Linux': {'p5.48xlarge': {'s': 50, 'r': 0}}}}}"));
    ck_assert_int_eq(gpuplan("import", "bands.json").status, 0);
}

/* A run on one instance of spot, with nothing to fill in. */
static const struct result *rank_lone_run(const struct app *app, double deadline_days,
                                          double confidence)
{
    return rank_with(
        app, keep("{'only': {'providers': ['aws'], 'regions': ['sa-east-1']}, 'assumptions': "
                  "{'whole_run_share': 0.6, 'deadline_confidence': %g}, 'workloads': [{'kind': "
                  "'training', 'model': "
                  "'qwen3-4b', 'tokens': '15B', 'storage_gb': 0, 'deadline_days': %.3f}]}",
                  confidence, deadline_days));
}

static const struct purchase *lone_purchase(const struct result *result)
{
    return find_option(result, "aws", PURCHASE_SPOT)->purchases;
}

static struct spot_outlook outlook_of(const struct plan *plan, const struct purchase *spot)
{
    const struct size *size = spot->assignments->size;
    return spot_outlook_of(plan, spot->offer, 0, size, size->held_chips);
}

START_TEST(an_imported_band_cuts_lost_work_but_not_waiting)
{
    open_app(AWS_SPOT);
    import_band();
    const struct result *result = rank_lone_run(open_app(NULL), 60, 0.5);
    const struct purchase *spot = lone_purchase(result);
    double work_hours = spot->assignments->size->hours;
    assert_near((double)spot->total_cents / 1000, work_hours, 0.005);
    assert_near(spot->assignments->hours, work_hours / 0.77, 0.005);
    assert_contains(warnings_of(result, find_option(result, "aws", PURCHASE_SPOT)),
                    "takes back <5% of these spot instances in a month");
    ck_assert_double_lt(deadline_miss_chance(&result->plan, spot, spot->assignments), 0.001);
}
END_TEST

/* 6.5 failures in a thousand days of a node */
START_TEST(hardware_failures_add_to_the_losses)
{
    const struct result *result = rank_lone_run(open_app(AWS_SPOT), 60, 0.5);
    const struct purchase *spot = lone_purchase(result);
    assert_near(outlook_of(&result->plan, spot).odds.losses_per_hour, 0.24 + 6.5 / 24000, 1e-9);
    assert_near(spot_failures_per_hour(&result->plan, 8000), 6.5 / 24, 1e-9);
}
END_TEST

static double random_hours(uint64_t *seed, double per_hour)
{
    return -log(random_share(seed)) / per_hour;
}

/* Spells of spot and of waiting take turns. Each spell starts with a restart of ten minutes, and
 * loses what it did after its last checkpoint. */
static double simulate_run_hours(uint64_t *seed, struct spot_outlook outlook, double work_hours)
{
    double losses = outlook.odds.losses_per_hour;
    double returns = losses * outlook.odds.up_share / (1 - outlook.odds.up_share);
    double interval = sqrt(2 * outlook.checkpoint_hours / losses);
    double cycle = interval + outlook.checkpoint_hours;
    double hours = random_share(seed) < outlook.odds.up_share ? 0 : random_hours(seed, returns);
    for (;;) {
        double spell = random_hours(seed, losses);
        double saved = interval * floor(double_max(0, spell - 10.0 / 60) / cycle);
        if (saved >= work_hours)
            return hours + 10.0 / 60 + work_hours / interval * cycle;
        work_hours -= saved;
        hours += spell + random_hours(seed, returns);
    }
}

START_TEST(days_and_the_chance_of_ending_late_match_a_simulation)
{
    enum { RUNS = 20000 };
    static const double slack[] = {1.05, 1.2, 1.5};
    const struct app *app = open_app(AWS_SPOT);
    double mean_hours = lone_purchase(rank_lone_run(app, 60, 0.5))->assignments->hours;
    const struct result *result = rank_lone_run(app, slack[_i] * mean_hours / 24, 0.5);
    const struct purchase *spot = lone_purchase(result);
    const struct assignment *run = spot->assignments;
    struct spot_outlook outlook = outlook_of(&result->plan, spot);
    struct speed_error doubt = speed_error_of(&result->plan, run);
    double total_hours = 0;
    double late = 0;
    uint64_t seed = 7;
    uint64_t speed_seed = 8;
    for (int i = 0; i < RUNS; i++) {
        double error = exp(hypot(doubt.shared_sigma, doubt.own_sigma) * random_normal(&speed_seed));
        total_hours += simulate_run_hours(&seed, outlook, run->size->hours);
        late +=
            simulate_run_hours(&seed, outlook, run->size->hours * error) > slack[_i] * mean_hours;
    }
    assert_near(run->hours, total_hours / RUNS, 0.01);
    ck_assert_double_eq_tol(deadline_miss_chance(&result->plan, spot, run), late / RUNS, 0.02);
}
END_TEST

START_TEST(a_likely_miss_is_a_warning)
{
    const struct app *app = open_app(AWS_SPOT);
    const struct result *roomy = rank_lone_run(app, 60, 0.5);
    const struct result *tight =
        rank_lone_run(app, 1.05 * lone_purchase(roomy)->assignments->hours / 24, 0.5);
    assert_lacks(warnings_of(roomy, roomy->ranking.options.items), "missing the deadline");
    assert_contains(warnings_of(tight, tight->ranking.options.items), "missing the deadline");
}
END_TEST

/* One instance is all there is, and waiting for it varies too. */
START_TEST(spot_alone_is_offered_only_with_the_margin)
{
    const struct app *app = open_app(AWS_SPOT);
    double days = lone_purchase(rank_lone_run(app, 60, 0.9))->assignments->hours / 24;
    ck_assert_uint_eq(rank_lone_run(app, 1.1 * days, 0.9)->ranking.options.count, 0);
    const struct result *result = rank_lone_run(app, 1.5 * days, 0.9);
    const struct purchase *spot = lone_purchase(result);
    ck_assert_double_le(deadline_miss_chance(&result->plan, spot, spot->assignments), 0.1);
}
END_TEST

SUITE(spot)
{
    tcase_add_test(tests, training_pays_for_lost_work_and_waits);
    tcase_add_test(tests, standing_work_is_filled_in_on_demand);
    tcase_add_test(tests, with_nothing_to_fill_in_it_is_left_out);
    tcase_add_test(tests, a_tight_deadline_buys_on_demand_hours);
    tcase_add_test(tests, spot_above_on_demand_ranks_second_and_is_flagged);
    tcase_add_test(tests, goodput_matches_a_simulation);
    tcase_add_test(tests, the_fill_in_is_the_cheapest_that_suits);
    tcase_add_test(tests, splitting_standing_work_does_not_change_its_odds);
    tcase_add_test(tests, losses_follow_the_probes_and_grow_slower_than_the_cluster);
    tcase_add_test(tests, a_band_is_the_share_lost_in_a_month);
    tcase_add_test(tests, the_odds_of_one_machine_can_be_given);
    tcase_add_test(tests, an_imported_band_cuts_lost_work_but_not_waiting);
    tcase_add_test(tests, hardware_failures_add_to_the_losses);
    tcase_add_loop_test(tests, days_and_the_chance_of_ending_late_match_a_simulation, 0, 3);
    tcase_add_test(tests, spot_alone_is_offered_only_with_the_margin);
    tcase_add_test(tests, a_likely_miss_is_a_warning);
}
