/* The store holds what its plans need from configs and traces. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/screen.h"
#include "tests/support/stores.h"

#define PLAN                                                                                       \
    "{'horizon_months': 3, 'only': {'providers': ['aws'], 'chips': ['h100']}, "                    \
    "'workloads': [{'kind': 'serving', 'model': '%s', 'trace': '%s'}]}"

static const char *told(struct outcome run)
{
    ck_assert_msg(run.status == 0, "%s", run.err);
    return run.err;
}

static void write_config(const char *path, int layers)
{
    write_file(path, json_of(keep("{'model_type': 'llama', 'num_hidden_layers': %d, "
                                  "'hidden_size': 4096, 'num_attention_heads': 32, "
                                  "'intermediate_size': 11008, 'vocab_size': 32000}",
                                  layers)));
}

/* Over a day long, so that it has an hourly shape. */
static void write_trace(int output_tokens)
{
    FILE *log = fopen("log.csv", "w");
    fputs("arrival_s,input_tokens,output_tokens\n", log);
    for (int i = 0; i < 9000; i++)
        fprintf(log, "%d,900,%d\n", i * i / 900, output_tokens);
    fclose(log);
}

static const char *ranked(const char *plan)
{
    struct outcome run = gpuplan("rank", plan, "--format", "csv");
    told(run);
    return run.out;
}

/* Returns the ranking of plan.json. */
static const char *write_plan(void)
{
    write_config("config.json", 30);
    write_trace(200);
    write_file("plan.json", json_of(keep(PLAN, "config.json", "log.csv")));
    return ranked("plan.json");
}

START_TEST(a_saved_plan_needs_no_file_even_when_copied_renamed_changed_restored_or_packed)
{
    const char *expected = write_plan();
    told(gpuplan("plans", "save", "plan.json"));
    told(run_program("rm", "plan.json", "config.json", "log.csv"));
    told(gpuplan("plans", "copy", "plan", "second"));
    told(gpuplan("plans", "rename", "second", "third"));
    told(gpuplan("plans", "save", "third", "--set", "name=Third"));
    assert_contains(told(gpuplan("plans", "refresh", "third")), "not there to read");
    told(gpuplan("backup", "copy.db"));
    ck_assert_int_eq(unlink(STORE), 0);
    setenv("GPUPLAN_DB", "copy.db", 1);
    ck_assert_str_eq(ranked("third"), expected);
    assert_lacks(told(gpuplan("check")), "warning");
    told(gpuplan("plans", "pack", "third", "-o", "third.gpuplan"));
    ck_assert_str_eq(ranked("third.gpuplan"), expected);
}
END_TEST

START_TEST(an_edited_file_is_reported_and_counts_only_once_it_is_taken_in)
{
    const char *before = write_plan();
    told(gpuplan("plans", "save", "plan.json"));
    told(gpuplan("plans", "copy", "plan", "old"));
    write_trace(200);
    assert_lacks(told(gpuplan("rank", "plan")), "has changed");
    if (_i)
        write_trace(3000);
    else
        write_config("config.json", 300);
    const char *after = ranked("plan.json");
    const char *warning = _i ? "log.csv has changed" : "config.json has changed";
    ck_assert_str_ne(after, before);
    told(gpuplan("plans", "save", "plan", "--set", "name=Edited"));
    ck_assert_str_eq(ranked("plan"), before);
    assert_contains(told(gpuplan("rank", "plan")), warning);
    assert_contains(gpuplan("check", "--format", "csv").out, warning);
    assert_contains(told(gpuplan("plans", "refresh", "plan")), "Took the new contents");
    ck_assert_str_eq(ranked("plan"), after);
    assert_lacks(told(gpuplan("rank", "plan")), "has changed");
    ck_assert_str_eq(ranked("old"), before);
}
END_TEST

START_TEST(a_file_that_is_spoilt_is_not_taken_in)
{
    const char *before = write_plan();
    told(gpuplan("plans", "save", "plan.json"));
    write_file("config.json", "{");
    struct outcome run = gpuplan("plans", "refresh", "plan");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "config.json");
    ck_assert_str_eq(ranked("plan"), before);
    sql("UPDATE plans SET files = substr(files, 1, 90)");
    assert_contains(gpuplan("rank", "plan").err, "are damaged");
    ck_assert_int_eq(gpuplan("check").status, 1);
}
END_TEST

START_TEST(unpacked_and_approved_plans_move_with_the_store_and_ignore_files_of_the_same_name)
{
    const char *expected = write_plan();
    told(gpuplan("plans", "pack", "plan.json", "-o", "sent.gpuplan"));
    told(gpuplan("plans", "unpack", "sent.gpuplan", "--db", "a/s.db"));
    told(gpuplan("approve", "sent", "--name", "fy27", "--db", "a/s.db"));
    ck_assert_uint_eq(count_files("a/*"), 1);
    ck_assert_int_eq(rename("a", "b"), 0);
    write_config("config.json", 300);
    setenv("GPUPLAN_DB", "b/s.db", 1);
    assert_lacks(told(gpuplan("plans", "save", "fy27", "again")), "has changed");
    ck_assert_str_eq(ranked("sent"), expected);
    ck_assert_str_eq(ranked("again"), expected);
}
END_TEST

static void add_released_plan(const char *name, const char *config)
{
    char folder[PATH_BYTES];
    ck_assert(getcwd(folder, sizeof folder));
    const char *text =
        json_of(keep(PLAN, keep("%s/%s", folder, config), keep("%s/log.csv", folder)));
    sql(keep("INSERT INTO plans (name, scenario, saved_on) VALUES ('%s', '%s', 20812)", name,
             text));
}

START_TEST(the_releases_plans_take_their_files_in_or_name_the_one_that_is_missing)
{
    write_plan();
    ck_assert_int_eq(unlink(STORE), 0);
    restore_dump("released/store-4.sql");
    add_released_plan("whole", "config.json");
    add_released_plan("broken", "lost.json");
    add_released_plan("unpacked", "former/" STORE ".models/00ff.json");
    ck_assert_int_eq(mkdir(STORE ".models", 0700), 0);
    write_config(STORE ".models/00ff.json", 30);
    const char *expected = ranked("plan.json");
    told(run_program("rm", "-r", "config.json", "log.csv", keep("%s.models", STORE)));
    ck_assert_str_eq(ranked("whole"), expected);
    ck_assert_str_eq(ranked("unpacked"), expected);
    assert_contains(gpuplan("rank", "broken").err, "/lost.json'");
    write_config("lost.json", 30);
    ck_assert_str_eq(ranked("broken"), expected);
    ck_assert_int_eq(unlink("lost.json"), 0);
    ck_assert_str_eq(ranked("broken"), expected);
}
END_TEST

START_TEST(the_screen_keeps_the_copies_through_edits_and_drafts_and_takes_new_ones_on_a_key)
{
    const char *before = write_plan();
    open_screen("C.UTF-8", "plan.json");
    type("W", "C-u", "plan", "Enter");
    expect("Saved plan in Plans");
    write_config("config.json", 300);
    type("1", "Home", "Down", "Enter", "4", "Enter");
    expect("config.json has changed");
    type("Home", "Down", "Enter", "5", "Enter");
    close_screen();
    open_screen("C.UTF-8", "");
    type("r", "1", "Home", "Down", "Enter", "3", "Enter", "w");
    ck_assert_str_eq(ranked("plan"), before);
    type("8", "Home", "f");
    expect("open, unsaved");
    type("u");
    expect_no("open, unsaved");
    type("8", "Home", "f", "w");
    ck_assert_str_eq(ranked("plan"), ranked("plan.json"));
    ck_assert_str_ne(ranked("plan"), before);
    ck_assert_int_eq(unlink("config.json"), 0);
    type("W", "C-u", "loose.json", "Enter");
    expect("a plan file cannot hold");
}
END_TEST

SUITE(kept_files)
{
    use_screen_buffer(tests);
    tcase_add_test(tests,
                   a_saved_plan_needs_no_file_even_when_copied_renamed_changed_restored_or_packed);
    tcase_add_loop_test(tests, an_edited_file_is_reported_and_counts_only_once_it_is_taken_in, 0,
                        2);
    tcase_add_test(tests, a_file_that_is_spoilt_is_not_taken_in);
    tcase_add_test(
        tests, unpacked_and_approved_plans_move_with_the_store_and_ignore_files_of_the_same_name);
    tcase_add_test(tests, the_releases_plans_take_their_files_in_or_name_the_one_that_is_missing);
    tcase_add_test(
        tests, the_screen_keeps_the_copies_through_edits_and_drafts_and_takes_new_ones_on_a_key);
}
