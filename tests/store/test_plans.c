/* Saved plans and drafts, without the screen. */
#include <sys/stat.h>
#include <unistd.h>

#include "app/plans/autosave.h"
#include "report/finance/plan_tables.h"
#include "scenarios/scenario_file.h"
#include "tests/support/support.h"

#define CHIPS(count) "{'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': " #count "}]}"

static const struct scenario *scenario_of(const char *text)
{
    static struct scenario scenarios[2];
    static int turn;
    struct error err;
    struct scenario *scenario = &scenarios[turn++ % 2];
    ck_assert_msg(scenario_parse("test", json_of(text), scenario, &err), "%s", err.cause);
    return scenario;
}

static enum saving save(const struct app *app, const char *text, struct plan_location *location)
{
    struct error err;
    return plans_save(app, scenario_of(text), location, &err);
}

static const char *succeeded(struct outcome run)
{
    ck_assert_msg(run.status == 0, "%s", run.err);
    return run.out;
}

static void assert_failed(struct outcome run, int status, const char *cause)
{
    ck_assert_int_eq(run.status, status);
    assert_contains(run.err, cause);
}

static const char *ranked(const char *name)
{
    return succeeded(gpuplan("rank", name, "--format", "csv", "--top", "3"));
}

static const struct grid *listed(void)
{
    return parse_csv(succeeded(gpuplan("plans", "--format", "csv")));
}

START_TEST(a_plan_is_saved_copied_renamed_and_deleted)
{
    const char *odd = "o'; DROP TABLE plans;-- 予算";
    succeeded(gpuplan("plans", "save", "lora-8b", "mine", "--set", "tokens=7B"));
    ck_assert_str_eq(ranked("mine"), succeeded(gpuplan("rank", "lora-8b", "--set", "tokens=7B",
                                                       "--format", "csv", "--top", "3")));
    succeeded(gpuplan("plans", "copy", "mine", "other"));
    assert_failed(gpuplan("plans", "rename", "other", "mine"), 1, "called 'mine' already");
    succeeded(gpuplan("plans", "rename", "other", odd));
    ck_assert_uint_eq(listed()->count, 3);
    succeeded(gpuplan("plans", "delete", "mine"));
    assert_row(listed(), keep("name=%s|saved_on=" TEST_TODAY, odd));
    assert_contains(succeeded(gpuplan("plans", "show", odd)), "\"tokens\": \"7B\"");
    assert_failed(gpuplan("rank", "mine"), 1, "no such saved plan");
}
END_TEST

START_TEST(saving_over_another_plan_needs_leave)
{
    write_file("team.json", json_of(CHIPS(8)));
    succeeded(gpuplan("plans", "save", "team.json"));
    assert_failed(gpuplan("plans", "save", "lora-8b", "team"), 1, "--replace");
    succeeded(gpuplan("plans", "save", "team", "--set", "gpus=16"));
    assert_contains(gpuplan("plans", "show", "team").out, "\"gpus\": 16");
    succeeded(gpuplan("plans", "save", "lora-8b", "team", "--replace"));
    assert_contains(gpuplan("plans", "show", "team").out, "lora");
}
END_TEST

START_TEST(bad_input_is_explained_and_saves_nothing)
{
    assert_failed(gpuplan("plans", "save", "lora-8b", "a/b"), 1, "names a file");
    assert_failed(gpuplan("plans", "save", "lora-8b", " "), 1, "needs a name");
    assert_failed(gpuplan("plans", "save", "lora-8b", "a\033[2J"), 1, "no control characters");
    assert_failed(gpuplan("plans", "save", "lora-8b", keep("%0128d", 0)), 1, "at most 127");
    assert_failed(gpuplan("plans", "save", "lora-8b", "--set", "model=none"), 1, "unknown model");
    assert_failed(gpuplan("plans", "copy", "a"), 2, "takes NAME NEW-NAME");
    assert_failed(gpuplan("plans", "delete", "lora-8b"), 1, "no such saved plan");
    ck_assert_uint_eq(listed()->count, 1);
}
END_TEST

START_TEST(a_name_is_a_file_then_a_saved_plan_then_an_example)
{
    write_file("eight.json", json_of(CHIPS(8)));
    write_file("sixteen.json", json_of(CHIPS(16)));
    succeeded(gpuplan("plans", "save", "eight.json", "lora-8b"));
    ck_assert_str_eq(ranked("lora-8b"), ranked("eight.json"));
    write_file("lora-8b", json_of(CHIPS(16)));
    ck_assert_str_eq(ranked("lora-8b"), ranked("sixteen.json"));
}
END_TEST

START_TEST(configs_and_traces_are_found_from_any_folder)
{
    ck_assert(mkdir("project", 0700) == 0 && mkdir("project/small", 0700) == 0);
    write_file("project/small/config.json",
               json_of("{'num_hidden_layers': 8, 'hidden_size': 1024, 'num_attention_heads': 8, "
                       "'vocab_size': 1000, 'intermediate_size': 4096}"));
    write_file("project/day.csv", "arrival_s,input_tokens,output_tokens\n0,90,9\n120,110,11\n");
    write_file(
        "project/plan.json",
        json_of("{'workloads': [{'kind': 'serving', 'model': 'small', 'trace': 'day.csv'}]}"));
    const char *expected = ranked("project/plan.json");
    succeeded(gpuplan("plans", "save", "project/plan.json"));
    ck_assert_str_eq(ranked("plan"), expected);

    static struct scenario scenario;
    const struct app *app = open_app(NULL);
    struct plan_location location;
    struct error err;
    ck_assert(plans_load(app, "project/plan.json", &scenario, &location, &err));
    ck_assert_int_eq(plans_save(app, &scenario, &location, &err), SAVING_DONE);
    assert_contains(read_file("project/plan.json"), "\"trace\": \"day.csv\"");
    ck_assert_int_eq(plans_save(app, &scenario, &(struct plan_location){"moved.json"}, &err),
                     SAVING_DONE);
    ck_assert_str_eq(ranked("moved.json"), expected);
}
END_TEST

START_TEST(the_second_of_two_saves_clashes)
{
    const struct app *app = open_app(NULL);
    const char *name = _i ? "team.json" : "team";
    struct plan_location mine;
    struct error err;
    ck_assert(plan_location_parse(name, &mine, &err));
    ck_assert_int_eq(save(app, CHIPS(8), &mine), SAVING_DONE);
    struct plan_location theirs = mine;
    ck_assert_int_eq(save(app, CHIPS(16), &theirs), SAVING_DONE);
    ck_assert_int_eq(save(app, CHIPS(24), &mine), SAVING_CLASHED);
    assert_contains(_i ? read_file(name) : gpuplan("plans", "show", name).out, "\"gpus\": 16");
    ck_assert_int_eq(save(app, CHIPS(24), &mine), SAVING_DONE);
    ck_assert_int_eq(save(app, CHIPS(32), &theirs), SAVING_CLASHED);
}
END_TEST

START_TEST(a_plan_made_again_under_an_old_name_is_another_plan)
{
    const struct app *app = open_app(NULL);
    struct plan_location mine = {.name = "team"};
    ck_assert_int_eq(save(app, CHIPS(8), &mine), SAVING_DONE);
    struct stored_plan as_read = {"team", "", .revision = mine.revision};
    struct error err;
    succeeded(gpuplan("plans", "delete", "team"));
    succeeded(gpuplan("plans", "save", "lora-8b", "team"));
    ck_assert(!plans_exchange(app, &as_read, NULL, &err));
    assert_contains(err.cause, "saved again");
    ck_assert_int_eq(save(app, CHIPS(16), &mine), SAVING_CLASHED);
}
END_TEST

START_TEST(a_draft_is_private_and_is_found_only_once_nobody_holds_it)
{
    const struct app *app = open_app(NULL);
    struct plan_location location = {"plan.json", .revision = 7};
    struct draft_hold hold = {0};
    struct drafts found = {0};
    struct stat facts;
    struct error err;
    ck_assert(autosave_plan(app, &hold, scenario_of(CHIPS(8)), &location, &err));
    ck_assert(autosave_plan(app, &hold, scenario_of(CHIPS(16)), &location, &err));
    drafts_find(app, &found);
    ck_assert_uint_eq(found.count, 0);
    draft_release(&hold);
    drafts_find(app, &found);
    ck_assert_uint_eq(found.count, 1);
    const struct draft *draft = &found.items[0];
    assert_contains(draft->text, "\"gpus\": 16");
    ck_assert(draft->location.path[0] == '/' && text_ends_with(draft->location.path, "/plan.json"));
    ck_assert_int_eq(draft->location.revision, 7);
    ck_assert(stat(draft->path, &facts) == 0 && (facts.st_mode & 0777) == 0600);
    drafts_free(&found);
}
END_TEST

START_TEST(differences_pair_workloads_and_ignore_spelled_out_defaults)
{
    const struct scenario *plans[] = {
        scenario_of("{'workloads': [{'name': 'a', 'kind': 'capacity', 'chip': 'h100', 'gpus': 8},"
                    "{'name': 'b', 'kind': 'capacity', 'chip': 'b200', 'gpus': 4}]}"),
        scenario_of("{'workloads': [{'name': 'b', 'kind': 'capacity', 'chip': 'b200', 'gpus': 6}],"
                    "'assumptions': {'discount_rate': 0.08}, 'only': {'providers': ['aws']}}")};
    static const char *const expected[][2] = {
        {"keep 8 h100", "(not in this plan)"}, {"4", "6"}, {"(not set)", "aws"}};
    struct table table = plan_differences(plans);
    ck_assert_uint_eq(table_rows(&table), COUNT_OF(expected));
    for (size_t row = 0; row < COUNT_OF(expected); row++)
        for (size_t side = 0; side < SIDES; side++)
            ck_assert_str_eq(table_cell(&table, row, 1 + side), expected[row][side]);
    table_free(&table);
}
END_TEST

SUITE(plans)
{
    tcase_add_test(tests, a_plan_is_saved_copied_renamed_and_deleted);
    tcase_add_test(tests, saving_over_another_plan_needs_leave);
    tcase_add_test(tests, bad_input_is_explained_and_saves_nothing);
    tcase_add_test(tests, a_name_is_a_file_then_a_saved_plan_then_an_example);
    tcase_add_test(tests, configs_and_traces_are_found_from_any_folder);
    tcase_add_loop_test(tests, the_second_of_two_saves_clashes, 0, 2);
    tcase_add_test(tests, a_plan_made_again_under_an_old_name_is_another_plan);
    tcase_add_test(tests, a_draft_is_private_and_is_found_only_once_nobody_holds_it);
    tcase_add_test(tests, differences_pair_workloads_and_ignore_spelled_out_defaults);
}
