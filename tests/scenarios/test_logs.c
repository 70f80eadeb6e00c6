/* Request logs as traces and gateways publish them. */
#include <stdlib.h>

#include "scenarios/arrivals.h"
#include "scenarios/request_log.h"
#include "tests/support/support.h"

static struct trace_summary summary_of(const char *path, const char *maps)
{
    struct trace_summary found = {0};
    struct error err;
    ck_assert_msg(request_log_read(&(struct log_request){path, maps}, &found, &err), "%s",
                  error_describe(&err).text);
    lines_free(&found.notes);
    return found;
}

static const struct {
    const char *file;
    double peak_per_s;
    double tokens[2]; /* 0 is not checked */
} logs[] = {{"log-iso.csv", 1.3},
            {"log-azure.csv", 1.3},
            {"log-ms.csv", 1.3},
            {"log-openai.jsonl", 1.3},
            {"log-failed-request.csv", 1.3},
            {"log-buckets.csv", 1, {1600, 325}},
            {"trace-ms.jsonl", 0.05, {250, 25}},
            {"trace-burst.csv", 0.05, {250, 25}}};

START_TEST(a_published_log_gives_its_peak)
{
    struct trace_summary found =
        summary_of(project_path(keep("tests/data/logs/%s", logs[_i].file)), "");
    assert_near(found.peak_requests_per_s, logs[_i].peak_per_s, 0.04);
    ck_assert(logs[_i].tokens[0] == 0 || (found.input_tokens == logs[_i].tokens[0] &&
                                          found.output_tokens == logs[_i].tokens[1]));
}
END_TEST

/* In each, three requests of 100 tokens in and 10 out arrive within the first minute. */
static const char *const alike[][2] = {
    {"when;in;out\n0;100;10\n1000,5;100;10\n2000;100;10\n90000;100;10\n",
     "when=arrival_ms,in=input_tokens,out=output_tokens"},
    {"startTime,prompt_tokens,completion_tokens,status\n2026-12-07 "
     "14:00:00,100,10,success\n2026-12-07 14:00:01,0,0,failure\n"
     "2026-12-07 15:00:02+01:00,100,10,success\n2026-12-07 14:05:00,100,10,success\n",
     ""},
    {"{\"data\": [{\"start_time\": 1796652000, \"results\": [{\"num_model_requests\": 2, "
     "\"input_tokens\": 200, \"output_tokens\": 20},"
     "{\"num_model_requests\": 1, \"input_tokens\": 100, \"output_tokens\": 10}]}, "
     "{\"start_time\": 1796652060, \"results\": "
     "[{\"num_model_requests\": 1, \"input_tokens\": 100, \"output_tokens\": 10}]}]}",
     ""},
    {"time,requests,input_tokens,output_tokens\n2026-12-07 14:00,180,18000,1800\n2026-12-07 "
     "15:00,60,6000,600\n",
     ""},
};

START_TEST(other_shapes_read_alike)
{
    write_file("log", alike[_i][0]);
    struct trace_summary found = summary_of("log", alike[_i][1]);
    ck_assert(found.peak_requests_per_s == 0.05 && found.input_tokens == 100 &&
              found.output_tokens == 10);
}
END_TEST

START_TEST(a_time_with_no_unit_is_never_guessed)
{
    write_file("log.csv", "timestamp,input_tokens,output_tokens\n0,100,10\n90000,100,\n");
    struct outcome run = gpuplan("rank", "chat-70b", "--set", "trace=log.csv");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "log.csv:2: timestamp: '0' could be in seconds or in milliseconds");
    run = gpuplan("rank", "chat-70b", "--set", "trace=log.csv", "--map", "timestamp=arrival_ms",
                  "--format", "json");
    assert_contains(run.out, "its trace covers 2 minutes");
    assert_contains(run.out, "log.csv:3: 1 request failed or had a blank count");
}
END_TEST

/* Fifty a second for a day, and twice that in one minute. */
START_TEST(a_long_log_keeps_its_peak_in_bounded_memory)
{
    struct arrivals arrivals = {0};
    struct trace_summary found = {0};
    struct error err;
    bool ok = true;
    for (int i = 0; i < 50 * 86400; i++)
        ok &= arrivals_add(&arrivals, (struct arrival){i / 50.0, 1});
    for (int i = 0; i < 50 * 60; i++)
        ok &= arrivals_add(&arrivals, (struct arrival){5000 + i / 50.0, 1});
    ck_assert(ok && arrivals.capacity <= 1 << 21 && arrivals_summarise(&arrivals, &found, &err));
    assert_near(found.peak_requests_per_s, 100, 0.005);
    free(arrivals.items);
}
END_TEST

SUITE(logs)
{
    tcase_add_loop_test(tests, a_published_log_gives_its_peak, 0, (int)COUNT_OF(logs));
    tcase_add_loop_test(tests, other_shapes_read_alike, 0, (int)COUNT_OF(alike));
    tcase_add_test(tests, a_time_with_no_unit_is_never_guessed);
    tcase_add_test(tests, a_long_log_keeps_its_peak_in_bounded_memory);
}
