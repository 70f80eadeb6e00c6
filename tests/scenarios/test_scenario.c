/* Scenario files, the field table and --set. */
#include "planner/plan/fields.h"
#include "scenarios/assign.h"
#include "scenarios/scenario_file.h"
#include "tests/support/support.h"

#define POOL "{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}"

static struct scenario scenario;

static void load(const char *name)
{
    struct error err;
    ck_assert_msg(scenario_load(name, &scenario, &err), "%s", error_describe(&err).text);
}

static const struct {
    const char *json;
    const char *message;
} faults[] = {
    {"", "plan.json: is empty"},
    {"[]", "plan.json:1: should hold one JSON object"},
    {"{\n'workloads': [" POOL ",\n]}", "plan.json:3: not valid JSON at column 1: remove the comma"},
    {"{'workloads': [" POOL "]} x", "not valid JSON"},
    {"{'workloads': [\n" POOL, "plan.json:2: not valid JSON"},
    {"{}", "plan.json: workloads: a plan needs at least one"},
    {"{'name': 'a',\n'name': 'b'}", "plan.json:2: 'name' is given twice"},
    {"{'name': 'a\\u0000b'}", "may not hold \\u0000"},
    {"{\n\n'horizon_month': 3}",
     "plan.json:3: horizon_month: unknown field; did you mean 'horizon_months'?"},
    {"{'workload': []}", "did you mean 'workloads'?"},
    {"{'pue': 1.2}", "pue: this field belongs under assumptions"},
    {"{'assumptions': {'discount_rate': 8}}",
     "assumptions.discount_rate: '8' is not allowed; it takes 0 to 1"},
    {"{'workloads': [" POOL ",\n{'kind': 'capacity',\n'gpus': -8}]}",
     "plan.json:3: workloads[1].gpus: '-8' is not allowed"},
    {"{'workloads': [{'kind': 'capacity', 'gpus': 1.5}]}", "takes a whole number"},
    {"{'workloads': [{'kind': 'capacity', 'gpus': 1e999}]}", "workloads[0].gpus"},
    {"{'workloads': [{'kind': 'capacity', 'gpus': true}]}",
     "workloads[0].gpus: should be a whole number"},
    {"{'workloads': [{'kind': 'capacity', 'tokens': 5}]}",
     "workloads[0].tokens: a capacity workload has no such field"},
    {"{'workloads': [{'chip': 'h100'}]}", "workloads[0].kind: should be"},
    {"{'workloads': [\n{'kind': 'capacity', 'gpus': 8}]}",
     "plan.json:2: workloads[0].chip: is missing"},
    {"{'workloads': [{'kind': 'capacity', 'gpus': 8, 'chip': 'h1000'}]}", "unknown chip 'h1000'"},
    {"{'workloads': [{'kind': 'training', 'tokens': '1B',\n'model': 'llama-3.1-70'}]}",
     "plan.json:2: workloads[0].model: unknown model"},
    {"{'workloads': [{'kind': 'training', 'precision': 'int4'}]}",
     "it takes fp32, tf32, bf16, fp16, fp8 or fp4"},
    {"{'start': '2027-13'}", "start: '2027-13' is not a month"},
    {"{'accept': ['sport']}", "accept: 'sport' is not allowed"},
    {"{'horizon_months': 2, 'workloads': [{'kind': 'capacity', 'gpus': 8, 'chip': 'h100', "
     "'start_month': 3}]}",
     "start_month: month 3 is past the horizon"},
    {"{'workloads': [" POOL
     ", {'name': 'capacity', 'kind': 'capacity', 'gpus': 8, 'chip': 'h100'}]}",
     "a name of its own"},
};

START_TEST(a_fault_names_its_file_line_field_and_cause)
{
    struct error err;
    write_file("plan.json", json_of(faults[_i].json));
    ck_assert(!scenario_load("plan.json", &scenario, &err) ||
              !app_rank(open_app(NULL), &scenario, RANK_BEST, &err));
    assert_contains(keep("%s", error_describe(&err).text), faults[_i].message);
}
END_TEST

START_TEST(counts_may_be_abbreviated)
{
    write_file(
        "plan.json",
        json_of("\xEF\xBB\xBF{'workloads': [{'kind': 'training', 'tokens': '20B'}, {'kind': "
                "'training', 'tokens': '1.5T'},\r\n"
                "{'kind': 'training', 'tokens': 2e10}, {'kind': 'training', 'tokens': '2e10'}]}"));
    load("plan.json");
    const double expected[] = {20e9, 1.5e12, 20e9, 20e9};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_double_eq(scenario.workloads[i].tokens, expected[i]);
    ck_assert_str_eq(scenario.workloads[1].name, "training-2");
}
END_TEST

START_TEST(every_default_is_a_value_of_its_field)
{
    scenario_init(&scenario);
    struct workload *workload = scenario_add_workload(&scenario, WORKLOAD_TRAINING);
    for (const struct field *field = fields; field < fields + field_count; field++) {
        struct error err;
        ck_assert_msg(!field->initial ||
                          field_set(field, &scenario, workload, field->initial, 1, &err),
                      "%s", field->name);
        ck_assert_msg(field->section != SECTION_ASSUMPTIONS || field->source, "%s has no source",
                      field->name);
    }
}
END_TEST

static void set(const char *assignment)
{
    struct error err;
    ck_assert_msg(scenario_assign(&scenario, assignment, &err), "%s", err.cause);
}

START_TEST(set_finds_a_field_by_any_path)
{
    load(THREE_WORKLOADS);
    set("peak_requests_per_s=80");
    set("research.gpus=64");
    set("workloads[0].tokens=1.5T");
    set("workloads.chat.ttft_ms=500");
    set("discount_rate=10%");
    set("only.providers=aws, gcp");
    set("seq_len=");
    ck_assert_double_eq(scenario.workloads[1].peak_requests_per_s, 80);
    ck_assert_int_eq(scenario.workloads[2].gpus, 64);
    ck_assert_double_eq(scenario.workloads[0].tokens, 1.5e12);
    ck_assert_double_eq(scenario.workloads[1].ttft_ms, 500);
    ck_assert_double_eq(scenario.assumptions.discount_rate, 0.1);
    ck_assert_str_eq(scenario.only.providers.names[1], "gcp");
    ck_assert_int_eq(scenario.workloads[0].seq_len, 4096);
    struct error err;
    ck_assert(!scenario_assign(&scenario, "model=qwen3-8b", &err));
    assert_contains(err.cause, "write tune.model or chat.model");
    ck_assert(!scenario_assign(&scenario, "nobody.gpus=1", &err));
    assert_contains(err.cause, "the plan has tune, chat, research");
}
END_TEST

static const char *value_of(const struct field *field, const struct scenario *of, int workload)
{
    struct buffer value = {0};
    field_format(field, of, &of->workloads[workload], &value);
    const char *text = keep("%s", buffer_text(&value));
    buffer_free(&value);
    return text;
}

START_TEST(a_saved_plan_reads_back_the_same)
{
    static struct scenario before;
    load(THREE_WORKLOADS);
    set("name=Zürich \"2027\" \\");
    set("start=2027-03");
    set("accept=spot,other-stack");
    set("regions=eu,us-east-1");
    set("usd_per_kwh=0.123456789012");
    set("staff_usd_per_year=1.5M");
    before = scenario;
    write_scenario("saved.json", &scenario);
    load("saved.json");
    ck_assert_int_eq(scenario.workload_count, 3);
    for (int w = 0; w < 3; w++)
        for (const struct field *field = fields; field < fields + field_count; field++)
            ck_assert_str_eq(value_of(field, &scenario, w), value_of(field, &before, w));
    assert_lacks(read_file("saved.json"), "pue"); /* defaults are left to follow the program */
}
END_TEST

START_TEST(blanks_take_the_documented_defaults)
{
    const struct app *app = open_app(NULL);
    const struct plan *plan = &rank_with(app, "{'workloads': [" POOL "]}")->plan;
    ck_assert_int_eq(plan->start.index, 2027L * 12);
    ck_assert_int_eq(plan->horizon_months, 12);
    plan = &rank_with(app, "{'workloads': [{'kind': 'training', 'model': 'qwen3-4b', 'tokens': "
                           "'1B', 'start_month': 2, 'deadline_days': 29}]}")
                ->plan;
    ck_assert_int_eq(plan->horizon_months, 3); /* February 2027 has 28 days */
    plan = &rank_with(app, "{'horizon_months': 3, 'workloads': [{'kind': 'capacity', 'chip': "
                           "'h100', 'gpus': 8, 'months': 6}]}")
                ->plan;
    assert_contains(plan->warnings.items[0], "is cut off at the horizon");
}
END_TEST

SUITE(scenario)
{
    tcase_add_loop_test(tests, a_fault_names_its_file_line_field_and_cause, 0, COUNT_OF(faults));
    tcase_add_test(tests, counts_may_be_abbreviated);
    tcase_add_test(tests, every_default_is_a_value_of_its_field);
    tcase_add_test(tests, set_finds_a_field_by_any_path);
    tcase_add_test(tests, a_saved_plan_reads_back_the_same);
    tcase_add_test(tests, blanks_take_the_documented_defaults);
}
