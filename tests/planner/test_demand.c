/* Demand over time. Every plan rents one-chip machines at $1 an hour, so dollars are chip-hours.
 * One replica's capacity comes from the model; all else is counted here, hour by hour. */
#include "planner/plan/load_profile.h"
#include "scenarios/scenario_file.h"
#include "tests/support/support.h"

#define HEADER "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour\n"
#define BY_THE_CHIP HEADER "acme,h100,1,on-demand,,1\n"
#define PLAN(months, workloads)                                                                    \
    "{'start': '2027-01', 'horizon_months': " #months                                              \
    ", 'only': {'providers': ['acme']}, 'workloads': [" workloads "]}"
#define SERVICE(peak, more)                                                                        \
    "{'kind': 'serving', 'model': 'llama-3.1-8b', 'mig': false, "                                  \
    "'peak_requests_per_s': " #peak more "}"
#define RUN(more)                                                                                  \
    "{'kind': 'training', 'model': 'qwen3-4b', 'tokens': '2B', 'storage_gb': 0" more "}"

enum { FRIDAY = 4 /* 2027-01-01, counted from Monday */ };

static const struct option *rented(const struct result *result)
{
    return find_option(result, "acme", PURCHASE_ON_DEMAND);
}

static const struct size *size_in(const struct result *result)
{
    return rented(result)->purchases->assignments->size;
}

static double usd_in(const struct result *result, int month)
{
    return (double)sum_ledger(result, rented(result)).cash_by_month[month] / 100;
}

/* The hourly peak of a week of Azure's 2024 traces, against its mean
 * (github.com/wattproof/wattproof). The office has 50 full hours and 118 at a tenth. */
START_TEST(presets_have_the_published_ratios_of_peak_to_mean)
{
    static const double ratios[] = {[TRAFFIC_FLAT] = 1,
                                    [TRAFFIC_CHAT] = 1.67,
                                    [TRAFFIC_CODE] = 3.07,
                                    [TRAFFIC_OFFICE] = 168 / 61.8};
    for (enum traffic_shape shape = TRAFFIC_FLAT; shape <= TRAFFIC_OFFICE; shape++)
        assert_near(1 / load_profile_mean_level(&(struct workload){.traffic = shape}),
                    ratios[shape], 0.005);
}
END_TEST

START_TEST(a_weekly_shape_follows_the_calendar)
{
    const struct result *result =
        rank_offers(BY_THE_CHIP, PLAN(3, SERVICE(900, ", 'traffic': 'office'")));
    double busy = ceil(size_in(result)->replica_load);
    double quiet = ceil(size_in(result)->replica_load / 10);
    ck_assert_double_gt(quiet, 1);
    ck_assert_double_eq(usd_in(result, 0), 210 * busy + (744 - 210) * quiet); /* 21 weekdays */
    ck_assert_double_eq(usd_in(result, 1), 200 * busy + (672 - 200) * quiet);
    ck_assert_double_eq(usd_in(result, 2), 230 * busy + (744 - 230) * quiet);
}
END_TEST

static const char *draw_figures(uint64_t *seed, int count, int *figures)
{
    const char *list = "";
    for (int hour = 0; hour < count; hour++) {
        figures[hour] = hour == 7 ? 5000 : (int)random_below(seed, 50) * 100;
        list = keep("%s%s%d", list, hour ? "," : "", figures[hour]);
    }
    return list;
}

START_TEST(hourly_figures_cost_what_each_hour_needs)
{
    uint64_t seed = 5;
    int count = _i ? HOURS_PER_WEEK : HOURS_PER_DAY;
    int figures[HOURS_PER_WEEK];
    const struct result *result = rank_offers(
        BY_THE_CHIP, keep(PLAN(2, SERVICE(500, ", 'min_replicas': 3, 'hourly_traffic': [%s]")),
                          draw_figures(&seed, count, figures)));
    double usd[2] = {0};
    for (int hour = 0; hour < 744 + 672; hour++)
        usd[hour >= 744] += fmax(
            3, ceil(size_in(result)->replica_load * figures[(FRIDAY * 24 + hour) % count] / 5000));
    ck_assert_double_eq(usd_in(result, 0), usd[0]);
    ck_assert_double_eq(usd_in(result, 1), usd[1]);
}
END_TEST

START_TEST(growth_compounds_from_the_first_month_of_the_service)
{
    const struct app *app = open_app(BY_THE_CHIP);
    double load = size_in(rank_with(app, PLAN(1, SERVICE(900, ""))))->replica_load;
    const struct result *result =
        rank_with(app, PLAN(4, SERVICE(400, ", 'start_month': 2, 'growth_per_month': 0.5")));
    ck_assert_double_eq(usd_in(result, 0), 0);
    ck_assert_double_eq(usd_in(result, 1), 672 * ceil(load * 400 / 900));
    ck_assert_double_eq(usd_in(result, 2), 744 * ceil(load * 600 / 900));
    ck_assert_double_eq(usd_in(result, 3), 720 * ceil(load));
    result = rank_with(app, PLAN(3, SERVICE(900, ", 'growth_per_month': '-50%'")));
    ck_assert_double_eq(usd_in(result, 0), 744 * ceil(load));
    ck_assert_double_eq(usd_in(result, 2), 744 * ceil(load / 4));
}
END_TEST

START_TEST(headroom_is_more_traffic_to_carry)
{
    const struct app *app = open_app(BY_THE_CHIP);
    const struct result *roomy =
        rank_with(app, PLAN(1, SERVICE(400, ", 'traffic': 'chat', 'headroom_share': 0.25")));
    const struct result *busier = rank_with(app, PLAN(1, SERVICE(500, ", 'traffic': 'chat'")));
    ck_assert_double_eq(usd_in(roomy, 0), usd_in(busier, 0));
}
END_TEST

START_TEST(the_least_replicas_stay_up_in_every_hour)
{
    const struct result *result =
        rank_offers(BY_THE_CHIP, PLAN(1, SERVICE(0.1, ", 'traffic': 'code', 'min_replicas': 3")));
    ck_assert_double_eq(usd_in(result, 0), 3 * 744);
}
END_TEST

START_TEST(a_commitment_covers_the_peak_and_shows_the_quiet_hours_as_unused)
{
    const struct result *result = rank_offers(BY_THE_CHIP "acme,h100,1,reserved,1,1\n",
                                              PLAN(1, SERVICE(900, ", 'traffic': 'office'")));
    struct sums sums = sum_ledger(result, find_option(result, "acme", PURCHASE_RESERVED));
    double busy = ceil(size_in(result)->replica_load);
    double quiet = ceil(size_in(result)->replica_load / 10);
    ck_assert_double_eq((double)sums.cash, 100 * 744 * busy);
    ck_assert_double_eq((double)sums.cash_by_category[CATEGORY_UNUSED],
                        100 * (744 - 210) * (busy - quiet));
}
END_TEST

#define DAY_SHIFT "9,9,9,9,9,9,9,9,9,9,9,9"
#define OFF_SHIFT "0,0,0,0,0,0,0,0,0,0,0,0"

START_TEST(services_that_peak_at_different_hours_share_a_commitment)
{
    const struct result *result = rank_offers(
        BY_THE_CHIP "acme,h100,1,reserved,1,1\n",
        PLAN(1, SERVICE(500, ", 'hourly_traffic': [" DAY_SHIFT "," OFF_SHIFT "]") "," SERVICE(
                    500, ", 'hourly_traffic': [" OFF_SHIFT "," DAY_SHIFT "]")));
    ck_assert_int_eq(find_option(result, "acme", PURCHASE_RESERVED)->purchases->instances,
                     size_in(result)->replicas + 1); /* and the other's one replica */
    ck_assert_double_eq(usd_in(result, 0), 744 * (size_in(result)->replicas + 1));
}
END_TEST

START_TEST(training_uses_the_part_of_a_rack_that_serving_leaves_idle)
{
    const struct app *app = open_app(HEADER "acme,gb200,72,reserved,12,200\n");
    const struct result *result =
        rank_with(app, PLAN(12, SERVICE(500, "") "," RUN(", 'runs': 12")));
    const struct option *rack = find_option(result, "acme", PURCHASE_RESERVED);
    ck_assert_int_eq(rack->purchases->assignment_count, 2);
    ck_assert_int_eq(rack->totals.total_cents, 8760L * 200 * 100);
}
END_TEST

#define BY_THE_NODE HEADER "acme,h100,8,on-demand,,8\n"

START_TEST(a_run_that_repeats_is_paid_for_each_time)
{
    const struct app *app = open_app(BY_THE_NODE);
    double once = usd_in(rank_with(app, PLAN(1, RUN(""))), 0);
    const struct result *result =
        rank_with(app, PLAN(9, RUN(", 'start_month': 2, 'runs': 4, 'every_months': 3")));
    ck_assert_double_gt(once, 0);
    for (int m = 0; m < 12; m++)
        ck_assert_double_eq(usd_in(result, m), m == 1 || m == 4 || m == 7 ? once : 0);
    assert_contains(plan_warnings(result), "only 3 of training's 4 runs start within the horizon");
}
END_TEST

START_TEST(a_run_ends_before_the_next_begins)
{
    const struct result *result =
        rank_offers(BY_THE_NODE, PLAN(3, RUN(", 'runs': 3, 'deadline_days': 45")));
    assert_contains(plan_warnings(result), "each run of training gets 28 days");
}
END_TEST

START_TEST(the_allowance_lengthens_a_run)
{
    const struct app *app = open_app(BY_THE_NODE);
    assert_near(usd_in(rank_with(app, PLAN(1, RUN(", 'allowance_share': 0.5"))), 0),
                1.5 * usd_in(rank_with(app, PLAN(1, RUN(""))), 0), 0.001);
}
END_TEST

#define POOL(more) "{'kind': 'capacity', 'chip': 'h100', 'gpus': 160" more "}"

/* A GB200 has 2.53 times an H100's BF16 speed, and 8 / 3.35 = 2.39 times its bandwidth. */
START_TEST(a_stronger_chip_counts_as_h100_equivalents)
{
    const struct app *app = open_app(HEADER "acme,gb200,72,on-demand,,200\n");
    const struct result *result = rank_with(app, PLAN(1, POOL(", 'equivalents': true")));
    ck_assert_int_eq(size_in(result)->gpus, 67);
    ck_assert_double_eq(usd_in(result, 0), 744 * 200);
    assert_contains(warnings_of(result, rented(result)), "each gb200 counts as 2.39 h100");
    assert_contains(find_reason(rank_with(app, PLAN(1, POOL(""))), "acme"), "asks for h100");
}
END_TEST

START_TEST(a_weaker_chip_is_no_equivalent)
{
    const struct result *result =
        rank_offers(HEADER "acme,a100-80,8,on-demand,,8\n", PLAN(1, POOL(", 'equivalents': true")));
    assert_contains(find_reason(result, "acme"), "a100-80 is not known to match h100");
}
END_TEST

static const struct {
    const char *scenario;
    const char *message;
} bad_shapes[] = {
    {PLAN(1, SERVICE(1, ", 'hourly_traffic': [1, 2, 3]")), "has 3 numbers; it takes 24"},
    {PLAN(1, SERVICE(1, ", 'hourly_traffic': [1, -2]")), "number 2 is below zero"},
    {PLAN(1, SERVICE(1, ", 'hourly_traffic': [" OFF_SHIFT "," OFF_SHIFT "]")), "no traffic"},
    {PLAN(1, SERVICE(1, ", 'traffic': 'chat', 'hourly_traffic': [" DAY_SHIFT "," OFF_SHIFT "]")),
     "give this or traffic, not both"},
};

START_TEST(a_shape_that_makes_no_sense_is_refused)
{
    write_file("plan.json", json_of(bad_shapes[_i].scenario));
    struct outcome run = gpuplan("rank", "plan.json");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, bad_shapes[_i].message);
}
END_TEST

static const char every_field[] =
    "{'workloads': [{'kind': 'serving', 'model': 'llama-3.1-8b', 'trace': 'log.csv', "
    "'growth_per_month': '-2.125%', 'headroom_share': 0.125, 'min_replicas': 3, 'burstiness': "
    "1.37, 'hourly_traffic': [0.001,1234567.25,1e9,0,0,0,0,0,0,0,0,0," DAY_SHIFT "]}, "
    "{'kind': 'training', 'model': 'qwen3-4b', 'tokens': '2B', 'runs': 4, 'every_months': 3, "
    "'allowance_share': 0.35}, {'kind': 'capacity', 'chip': 'h100', 'gpus': 9, 'equivalents': "
    "true}], 'holdings': [{'name': 'old', 'chip': 'h200', 'gpus': 24, 'provider': 'aws', "
    "'start_month': 2, 'months': 5}], 'promises': [{'provider': 'azure', 'usd': 1234567.89, "
    "'months': 36}]}";

START_TEST(demand_holdings_and_promises_survive_saving)
{
    static struct scenario scenario;
    struct error err;
    ck_assert(scenario_parse("plan.json", json_of(every_field), &scenario, &err));
    write_scenario("saved.json", &scenario);
    ck_assert(scenario_load("saved.json", &scenario, &err) && scenario_check(&scenario, &err));
    const struct workload *w = scenario.workloads;
    const struct workload *held = scenario.holdings.items;
    const struct workload *promise = scenario.promises.items;
    const double *hourly = w->hourly_traffic.values;
    ck_assert(w->growth_per_month == -0.02125 && w->headroom_share == 0.125 &&
              w->min_replicas == 3 && w->burstiness == 1.37 && text_equal(w->trace, "log.csv"));
    ck_assert(w->hourly_traffic.count == 24 && hourly[0] == 0.001 && hourly[1] == 1234567.25 &&
              hourly[2] == 1e9 && hourly[23] == 9);
    ck_assert(w[1].runs == 4 && w[1].every_months == 3 && w[1].allowance_share == 0.35);
    ck_assert(w[2].equivalents == ANSWER_YES);
    ck_assert(text_equal(held->name, "old") && text_equal(held->chip, "h200") && held->gpus == 24 &&
              text_equal(held->provider, "aws") && held->start_month == 2 && held->months == 5);
    ck_assert(text_equal(promise->provider, "azure") && promise->usd == 1234567.89 &&
              promise->months == 36);
}
END_TEST

START_TEST(a_bridge_is_said_to_hold_only_what_its_months_need)
{
    const struct result *result =
        rank_with(open_app(NULL),
                  "{'horizon_months': 36, 'only': {'chips': ['b200']}, 'workloads': [{'kind': "
                  "'serving', 'model': 'llama-3.1-70b', "
                  "'weights': 'fp8', 'peak_requests_per_s': 100, 'growth_per_month': 0.05}]}");
    const struct option *option = find_option(result, "own", PURCHASE_OWNED);
    const struct purchase *bridge = &option->purchases[option->purchase_count - 1];
    ck_assert_int_eq(bridge->role, ROLE_BRIDGE);
    int gpus = (int)ceil(bridge->assignments->max_chips);
    ck_assert_int_eq(offer_instances_for(bridge->offer, gpus), bridge->instances);
    ck_assert_int_lt(gpus, bridge->assignments->size->gpus / 2);
}
END_TEST

SUITE(demand)
{
    tcase_add_test(tests, presets_have_the_published_ratios_of_peak_to_mean);
    tcase_add_test(tests, a_weekly_shape_follows_the_calendar);
    tcase_add_loop_test(tests, hourly_figures_cost_what_each_hour_needs, 0, 2);
    tcase_add_test(tests, growth_compounds_from_the_first_month_of_the_service);
    tcase_add_test(tests, headroom_is_more_traffic_to_carry);
    tcase_add_test(tests, the_least_replicas_stay_up_in_every_hour);
    tcase_add_test(tests, a_commitment_covers_the_peak_and_shows_the_quiet_hours_as_unused);
    tcase_add_test(tests, services_that_peak_at_different_hours_share_a_commitment);
    tcase_add_test(tests, training_uses_the_part_of_a_rack_that_serving_leaves_idle);
    tcase_add_test(tests, a_run_that_repeats_is_paid_for_each_time);
    tcase_add_test(tests, a_run_ends_before_the_next_begins);
    tcase_add_test(tests, the_allowance_lengthens_a_run);
    tcase_add_test(tests, a_stronger_chip_counts_as_h100_equivalents);
    tcase_add_test(tests, a_weaker_chip_is_no_equivalent);
    tcase_add_loop_test(tests, a_shape_that_makes_no_sense_is_refused, 0, COUNT_OF(bad_shapes));
    tcase_add_test(tests, demand_holdings_and_promises_survive_saving);
    tcase_add_test(tests, a_bridge_is_said_to_hold_only_what_its_months_need);
}
