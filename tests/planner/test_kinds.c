/* Batches, reinforcement learning, embedding, measured work and usage histories. */
#include <math.h>

#include "tests/support/support.h"

#define HEADER "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour\n"
#define ONE_CHIP HEADER "acme,h100,1,on-demand,,2\n"
#define NODE HEADER "acme,h100,8,on-demand,,16\n"
#define PLAN(months, workloads)                                                                    \
    "{'start': '2027-01', 'horizon_months': " #months ", 'only': {'providers': ['acme']}, "        \
    "'assumptions': {'trials': 0}, 'workloads': [" workloads "]}"
#define SPEECH(more) "{'kind': 'measured', 'units_per_s_per_gpu': {'h100': 10}, " more "}"
#define BY_DAY "'hourly_traffic': [0,0,0,0,0,0,0,0,0,0,0,0,1,1,1,1,1,1,1,1,1,1,1,1]"
#define BATCH(requests)                                                                            \
    "{'kind': 'batch', 'model': 'llama-3.1-8b', 'storage_gb': 0, 'window_hours': 10, "             \
    "'requests': '" requests "'}"
#define RL(steps) "{'kind': 'rl', 'model': 'qwen3-8b', 'storage_gb': 0, 'steps': " #steps "}"
#define TUNE(more)                                                                                 \
    "{'kind': 'training', 'model': 'qwen3-4b', 'tokens': '1B', 'storage_gb': 0, "                  \
    "'deadline_days': 5" more "}"

static const struct option *first_for(const struct app *app, const char *scenario)
{
    const struct ranking *ranking = &rank_with(app, scenario)->ranking;
    ck_assert_uint_gt(ranking->options.count, 0);
    return ranking->options.items;
}

static double usd_for(const struct app *app, const char *scenario)
{
    return (double)first_for(app, scenario)->totals.total_cents / 100;
}

/* January has 744 hours, February 672 and March 744. */
static const struct {
    const char *plan;
    int chip_hours;
} measured[] = {
    {PLAN(1, SPEECH("'peak_units_per_s': 35")), 4 * 744},
    {PLAN(1, SPEECH("'peak_units_per_s': 35, 'spare_replicas': 2")), 6 * 744},
    {PLAN(1, SPEECH("'peak_units_per_s': 35, " BY_DAY)), 4 * 372 + 372},
    {PLAN(1, SPEECH("'peak_units_per_s': 35, 'min_replicas': 0, " BY_DAY)), 4 * 372},
    {PLAN(3, SPEECH("'monthly_peaks': [10, 30, 20]")), 744 + 3 * 672 + 2 * 744},
    {PLAN(3, SPEECH("'peak_units_per_s': 10, 'growth_per_month': '100%'")),
     744 + 2 * 672 + 4 * 744},
    {PLAN(3, SPEECH("'peak_units_per_s': 10, 'growth_per_month': '100%', "
                    "'peak_cap_requests_per_s': 20")),
     744 + 2 * 672 + 2 * 744},
};

START_TEST(measured_work_takes_the_chips_that_its_rate_says)
{
    ck_assert_double_eq(usd_for(open_app(ONE_CHIP), measured[_i].plan),
                        2 * measured[_i].chip_hours);
}
END_TEST

START_TEST(a_chip_that_was_not_timed_is_left_out)
{
    const struct result *result =
        rank_offers(HEADER "acme,l40s,1,on-demand,,1\n", PLAN(1, SPEECH("'peak_units_per_s': 35")));
    ck_assert_uint_eq(result->ranking.options.count, 0);
    assert_contains(find_reason(result, "acme"), "has no rate for l40s");
}
END_TEST

START_TEST(a_batch_pays_for_its_work_and_not_for_the_day)
{
    const struct app *app = open_app(ONE_CHIP);
    double usd = usd_for(app, PLAN(1, BATCH("100k")));
    ck_assert_double_lt(usd, 2 * 10 * 31);
    assert_near(usd_for(app, PLAN(1, BATCH("10M"))), 100 * usd, 0.15);
}
END_TEST

START_TEST(a_batch_may_use_spot_unasked)
{
    const struct option *first =
        first_for(open_app(ONE_CHIP "acme,h100,1,spot,,1\n"), PLAN(1, BATCH("2M")));
    ck_assert(first->lead->purchase == PURCHASE_SPOT && !first->needs);
}
END_TEST

START_TEST(a_batch_fills_the_hours_that_a_service_leaves_idle)
{
    const struct app *app = open_app(NODE "acme,h100,8,reserved,12,12\n");
    ck_assert_double_eq(usd_for(app, PLAN(12, SPEECH("'peak_units_per_s': 80, " BY_DAY))),
                        12 * 8760);
    ck_assert_double_eq(
        usd_for(app, PLAN(12, SPEECH("'peak_units_per_s': 80, " BY_DAY) "," BATCH("1M"))),
        12 * 8760);
}
END_TEST

START_TEST(reinforcement_learning_costs_by_the_step)
{
    const struct app *app = open_app(NODE);
    assert_near(usd_for(app, PLAN(1, RL(2000))), 2 * usd_for(app, PLAN(1, RL(1000))), 0.03);
}
END_TEST

START_TEST(predict_follows_published_reinforcement_learning)
{
    const struct grid *rows = table_of("predict", project_path("tools/accuracy/rl-runs.csv"));
    int near = 0;
    for (size_t row = 1; row <= 34; row++)
        near += fabs(csv_number(rows, row, "predicted_tokens_per_s_per_gpu") /
                         csv_number(rows, row, "tokens_per_s_per_gpu") -
                     1) < 0.3;
    ck_assert_int_gt(near, 17);
}
END_TEST

/* BGE-M3 has 24 layers of 12 x 1,024 x 1,024 weights, and an H100 does 989 TFLOP/s. */
START_TEST(an_encoder_runs_below_the_roofline_and_not_far_below)
{
    double least_gpus = 2e4 * 512 * 2 * 24 * 12 * 1024.0 * 1024 / 989e12;
    double gpus = usd_for(open_app(ONE_CHIP),
                          PLAN(1, "{'kind': 'embedding', 'model': 'bge-m3', 'storage_gb': 0, "
                                  "'peak_requests_per_s': 20000, 'input_tokens': 512}")) /
                  (2 * 744);
    ck_assert(gpus > least_gpus && gpus < 8 * least_gpus);
}
END_TEST

START_TEST(a_weekly_run_is_paid_for_each_week)
{
    const struct app *app = open_app(NODE);
    assert_near(usd_for(app, PLAN(1, TUNE(", 'every_days': 7, 'runs': 4"))),
                4 * usd_for(app, PLAN(1, TUNE(""))), 0.01);
}
END_TEST

/* It uses 32 chips for a quarter of the hours, and 8 for the rest. At 60% of the rent, a commitment
 * pays only for the 8. */
START_TEST(a_usage_history_finds_its_commitment)
{
    struct buffer history = {0};
    buffer_printf(&history, "time,gpus\n");
    for (int hour = 0; hour < 14 * 24; hour++)
        buffer_printf(&history, "2026-11-%02dT%02d:00:00Z,%d\n", 2 + hour / 24, hour % 24,
                      hour % 24 < 6 ? 32 : 8);
    write_file("usage.csv", history.bytes);
    buffer_free(&history);
    const struct app *app = open_app(NODE "acme,h100,8,reserved,12,9.6\n");
    assert_near(
        usd_for(app, PLAN(12, "{'kind': 'capacity', 'chip': 'h100', 'usage': 'usage.csv'}")),
        8760 * (9.6 + 3 * 16 / 4.0), 0.002);
    assert_near(usd_for(app, PLAN(12, "{'kind': 'capacity', 'chip': 'h100', 'usage': 'usage.csv', "
                                      "'gpus': 64}")),
                2 * 8760 * (9.6 + 3 * 16 / 4.0), 0.002);
}
END_TEST

static const struct {
    const char *plan;
    const char *message;
} faults[] = {
    {PLAN(1, "{'kind': 'batch', 'model': 'llama-3.1-8b'}"), "requests"},
    {PLAN(1, "{'kind': 'batch', 'model': 'llama-3.1-8b', 'requests': 9, 'window_hours': 30}"),
     "window_hours"},
    {PLAN(1, "{'kind': 'rl', 'model': 'qwen3-8b', 'steps': 0}"), "steps"},
    {PLAN(1, "{'kind': 'serving', 'model': 'bge-m3', 'peak_requests_per_s': 1}"), "is an encoder"},
    {PLAN(1, "{'kind': 'measured', 'peak_units_per_s': 1, 'units_per_s_per_gpu': {'h1000': 1}}"),
     "h1000"},
    {PLAN(1, SPEECH("'monthly_peaks': [1, -2]")), "monthly_peaks"},
    {PLAN(1, "{'kind': 'capacity', 'chip': 'h100', 'usage': 'twice.csv'}"),
     "twice.csv:3: has the same time as row 2"},
};

START_TEST(a_bad_value_is_named)
{
    write_file("twice.csv", "time,gpus\n2026-11-02 10:00,4\n2026-11-02 10:00,6\n");
    write_file("plan.json", json_of(faults[_i].plan));
    struct outcome run = gpuplan("rank", "plan.json");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, faults[_i].message);
}
END_TEST

SUITE(kinds)
{
    tcase_add_loop_test(tests, measured_work_takes_the_chips_that_its_rate_says, 0,
                        (int)COUNT_OF(measured));
    tcase_add_test(tests, a_chip_that_was_not_timed_is_left_out);
    tcase_add_test(tests, a_batch_pays_for_its_work_and_not_for_the_day);
    tcase_add_test(tests, a_batch_may_use_spot_unasked);
    tcase_add_test(tests, a_batch_fills_the_hours_that_a_service_leaves_idle);
    tcase_add_test(tests, reinforcement_learning_costs_by_the_step);
    tcase_add_test(tests, predict_follows_published_reinforcement_learning);
    tcase_add_test(tests, an_encoder_runs_below_the_roofline_and_not_far_below);
    tcase_add_test(tests, a_weekly_run_is_paid_for_each_week);
    tcase_add_test(tests, a_usage_history_finds_its_commitment);
    tcase_add_loop_test(tests, a_bad_value_is_named, 0, (int)COUNT_OF(faults));
}
