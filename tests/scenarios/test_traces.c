/* Request logs. The real ones are other people's files and so not in the repository. Where they are
 * absent that test reports a skip. */
#include "base/io/file.h"
#include "scenarios/trace_cache.h"
#include "tests/support/support.h"

#define HEADER "arrival_s,input_tokens,output_tokens\n"
#define PLAN(more)                                                                                 \
    "{'horizon_months': 1, 'only': {'providers': ['lambda']}, 'workloads': [{'kind': 'serving', "  \
    "'model': 'llama-3.1-8b', 'trace': '%s'" more "}]}"

static const struct workload *traced(const struct result *result)
{
    return result->plan.scenario.workloads;
}

static const struct result *rank_log(const char *path)
{
    return rank_offers(NULL, keep(PLAN(""), path));
}

/* Ten minutes, last first, with a request every 10 s, and 90 more from 285 s to 330 s. */
static void write_burst(const char *path)
{
    FILE *log = fopen(path, "w");
    fputs(HEADER, log);
    for (int second = 600; second > 0; second -= 10)
        fprintf(log, "%d,1000,100\n", second);
    for (int i = 0; i < 90; i++)
        fprintf(log, "%.1f,2000,600\n", 285 + i * 0.5);
    fclose(log);
}

START_TEST(a_log_gives_the_peak_the_lengths_and_the_bursts)
{
    write_burst("log.csv");
    const struct result *result = rank_log("log.csv");
    ck_assert_double_eq(traced(result)->peak_requests_per_s, 1.6); /* (90 + 6) / 60 */
    ck_assert_double_eq(traced(result)->burstiness, 6.29);         /* 1.6 / (150 / 590) */
    ck_assert_double_eq(traced(result)->input_tokens, 1600);
    ck_assert_double_eq(traced(result)->output_tokens, 400);
    ck_assert_int_eq(traced(result)->hourly_traffic.count, 0);
    assert_contains(plan_warnings(result), "covers 10 minutes");
    assert_contains(plan_warnings(result), "set traffic for a shape");
}
END_TEST

static int readings;

static bool measure_length(const struct log_request *request, struct trace_summary *out,
                           struct error *err)
{
    readings++;
    out->span_s = (double)strlen(read_file(request->path));
    return out->span_s > 0 || error_set(err, "it is empty");
}

START_TEST(a_log_is_read_again_only_once_it_has_changed)
{
    static const struct {
        const char *written;
        double length;
        int readings;
    } steps[] = {{"abc", 3, 1}, {NULL, 3, 1}, {"abcde", 5, 2},
                 {NULL, 5, 2},  {"", 0, 3},   {NULL, 0, 4}};
    struct trace_cache *cache = trace_cache_new();
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct trace_summary summary = {0};
        struct error err;
        if (steps[i].written)
            write_file("log.csv", steps[i].written);
        ck_assert(trace_cache_read(cache, &(struct log_request){"log.csv", ""}, measure_length,
                                   &summary, &err) == (steps[i].length > 0));
        ck_assert_double_eq(summary.span_s, steps[i].length);
        ck_assert(trace_cache_latest(cache, &(struct log_request){"log.csv", ""}, &summary));
        ck_assert_double_eq(summary.span_s, i < 2 ? 3 : 5);
        ck_assert_int_eq(readings, steps[i].readings);
    }
    trace_cache_free(cache);
}
END_TEST

START_TEST(what_the_scenario_gives_is_kept)
{
    write_burst("log.csv");
    const struct result *result = rank_offers(
        NULL, keep(PLAN(", 'peak_requests_per_s': 40, 'output_tokens': 77, 'traffic': 'chat'"),
                   "log.csv"));
    ck_assert_double_eq(traced(result)->peak_requests_per_s, 40);
    ck_assert_double_eq(traced(result)->output_tokens, 77);
    ck_assert_double_eq(traced(result)->input_tokens, 1600);
    assert_lacks(plan_warnings(result), "set traffic");
}
END_TEST

/* A request a minute, and four in the tenth hour of each day from its start. */
static const struct figures *shape_of_days(double hours, double start_s)
{
    FILE *log = fopen("log.csv", "w");
    fputs(HEADER, log);
    for (int second = 0; second < hours * 3600; second += second / 3600 % 24 == 9 ? 15 : 60)
        fprintf(log, "%.0f,100,10\n", start_s + second);
    fclose(log);
    return &traced(rank_log("log.csv"))->hourly_traffic;
}

static void assert_shape(const struct figures *shape, int count, int busy_hour)
{
    ck_assert_int_eq(shape->count, count);
    for (int hour = 0; hour < count; hour++)
        assert_near(shape->values[hour] * 60, hour % 24 == busy_hour ? 4 : 1, 0.04);
}

START_TEST(a_long_log_gives_the_shape_of_a_day_or_a_week)
{
    assert_shape(shape_of_days(23.6, 0), 24, 9);
    assert_shape(shape_of_days(57.6, 0), 24, 9);
    assert_shape(shape_of_days(200, 0), 168, 9);
}
END_TEST

START_TEST(unix_times_keep_their_hour_of_the_day)
{
    assert_shape(shape_of_days(48, 1798761600 + 5 * 3600), 24, 14); /* 2027-01-01 05:00 UTC */
}
END_TEST

START_TEST(unix_times_keep_their_day_of_the_week)
{
    write_file("log.csv", HEADER "1798761600,1,1\n1799366399,1,1\n"); /* Friday to Thursday */
    const struct figures *shape = &traced(rank_log("log.csv"))->hourly_traffic;
    for (int hour = 0; hour < HOURS_PER_WEEK; hour++)
        ck_assert((shape->values[hour] > 0) == (hour == 95 || hour == 96));
}
END_TEST

START_TEST(a_log_is_found_beside_its_scenario)
{
    ck_assert_int_eq(run_program("mkdir", "plans").status, 0);
    write_burst("plans/log.csv");
    write_file("plans/plan.json", json_of(keep(PLAN(""), "log.csv")));
    struct outcome run = gpuplan("rank", "plans/plan.json");
    ck_assert_int_eq(run.status, 0);
    assert_contains(run.err, "1.6 req/s in the busiest minute");
}
END_TEST

START_TEST(a_log_from_a_european_spreadsheet_is_read)
{
    write_file("log.csv", "Requests\r\narrival_s;input_tokens;output_tokens\r\n0,5;1.200;10\r\n"
                          "30,25;1.400;20\r\n120,5;1.600;30\r\n");
    const struct result *result = rank_log("log.csv");
    ck_assert_double_eq(traced(result)->input_tokens, 1400);
    assert_contains(plan_warnings(result), "covers 2 minutes");
}
END_TEST

static const struct {
    const char *text;
    const char *message;
} bad_logs[] = {
    {HEADER, "span 0 seconds"},
    {HEADER "0,1,1\n59,1,1\n", "span 59 seconds"},
    {HEADER "0,1,1\n86400000,1,1\n", "with arrival_s in seconds"},
    {HEADER "0,1,1\n,1,1\n", "log.csv:3: arrival_s"},
    {HEADER "0,1,1\n90,1,-4\n", "log.csv:3: output_tokens"},
    {"arrival_s,input_tokens\n0,1\n90,1\n", "it gives no output_tokens"},
};

START_TEST(a_bad_log_is_refused_with_its_cause)
{
    write_file("log.csv", bad_logs[_i].text);
    write_file("plan.json", json_of(keep(PLAN(""), "log.csv")));
    struct outcome run = gpuplan("rank", "plan.json");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, bad_logs[_i].message);
}
END_TEST

/* The mean lengths, and the most requests in any 60 s, counted apart from this program. */
static const struct {
    const char *file;
    double input_tokens;
    double output_tokens;
    double busiest_minute;
} real_logs[] = {
    {"azure-2023-conv.csv", 1155, 211, 522},
    {"azure-2023-code.csv", 2048, 28, 723},
    {"mooncake-conv.csv", 12035, 343, 260},
};

START_TEST(real_logs_give_their_known_figures)
{
    const char *path = sample_path(keep("traces/%s", real_logs[_i].file));
    const struct workload *found = traced(rank_log(path));
    ck_assert_double_eq(found->input_tokens, real_logs[_i].input_tokens);
    ck_assert_double_eq(found->output_tokens, real_logs[_i].output_tokens);
    ck_assert_double_eq_tol(found->peak_requests_per_s, real_logs[_i].busiest_minute / 60, 0.006);
}
END_TEST

SUITE(traces)
{
    tcase_add_test(tests, a_log_gives_the_peak_the_lengths_and_the_bursts);
    tcase_add_test(tests, a_log_is_read_again_only_once_it_has_changed);
    tcase_add_test(tests, what_the_scenario_gives_is_kept);
    tcase_add_test(tests, a_long_log_gives_the_shape_of_a_day_or_a_week);
    tcase_add_test(tests, unix_times_keep_their_hour_of_the_day);
    tcase_add_test(tests, unix_times_keep_their_day_of_the_week);
    tcase_add_test(tests, a_log_is_found_beside_its_scenario);
    tcase_add_test(tests, a_log_from_a_european_spreadsheet_is_read);
    tcase_add_loop_test(tests, a_bad_log_is_refused_with_its_cause, 0, COUNT_OF(bad_logs));
    tcase_add_loop_test(tests, real_logs_give_their_known_figures, 0, COUNT_OF(real_logs));
}
