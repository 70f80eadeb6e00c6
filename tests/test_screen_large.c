/* Work on the screen that is too large to be done between two keys. */
#include "tests/stores.h"
#include "tests/tmux.h"

#define HOLDS_16 "{'kind': 'capacity', 'chip': 'h100', 'gpus': 16}"

enum { QUOTES = 1500 };

static void start_on(int workloads)
{
    const char *list = HOLDS_16;
    for (int i = 1; i < workloads; i++)
        list = keep("%s, " HOLDS_16, list);
    write_file(
        "plan.json",
        json_of(keep("{'start': '2027-01', 'horizon_months': 12, 'workloads': [%s]}", list)));
    start_planner("C.UTF-8", "plan.json");
}

START_TEST(a_ranking_that_follows_its_edit_comes_to_the_same)
{
    start_on(8);
    press("6", "a", "Acme", "Enter", "h100", "Enter", "1 year", "Enter", "1.50", "Enter", "Enter");
    press("s");
    wait_for_both("Saved quote 1.", "$1.68M in total"); /* 8 x 16 x 8,760 x 1.50 */
    press("Enter", "Enter", "1.25", "Enter", "s", "1");
    wait_for_both("$1.40M", "Acme");
    press("u", "u", "U");
    assert_lacks(wait_for_both("Redid the new quote 1", "$1.68M"), "$1.40M");
}
END_TEST

static void import_many_quotes(void)
{
    FILE *sheet = fopen("many.csv", "w");
    fputs("provider,chip,term,price per GPU-hour\n", sheet);
    for (int i = 0; i < QUOTES; i++)
        fprintf(sheet, "Vendor %d,h100,1 year,%.3f\n", i, 1.5 + i / 1000.0);
    fclose(sheet);
    start_on(1);
    press("6", "i", "many.csv", "Enter");
    wait_for("1,500 rows ready to store");
    press("s");
    wait_for("added 1,500 offers");
}

static size_t stored_quotes(void)
{
    return table_of("quotes")->count - 1;
}

START_TEST(a_large_import_is_undone_and_redone)
{
    import_many_quotes();
    press("u");
    wait_for_both("Undid the import", "no quotes yet");
    ck_assert_uint_eq(stored_quotes(), 0);
    press("U");
    wait_for_both("Redid the import", "Vendor 0");
    ck_assert_uint_eq(stored_quotes(), QUOTES);
}
END_TEST

/* The test holds the store's lock, so the undo is under way when the other keys come. */
START_TEST(a_large_undo_leaves_the_keys_alive_and_can_be_cancelled)
{
    import_many_quotes();
    sqlite3 *db = lock_store();
    press("u", "1");
    wait_for_both("Undoing", "$210k"); /* 16 x 8,760 x 1.50 */
    press("Escape");
    wait_for("Cancelling");
    sqlite3_close(db);
    wait_for("Cancelled. Nothing was changed.");
    ck_assert_uint_eq(stored_quotes(), QUOTES);
    press("u");
    wait_for("Undid the import");
    ck_assert_uint_eq(stored_quotes(), 0);
}
END_TEST

/* Ten requests a second for 80 minutes, and then `last`. */
static void write_long_log(const char *last)
{
    FILE *log = fopen("log.csv", "w");
    fputs("arrival_s,input_tokens,output_tokens\n", log);
    for (int i = 0; i < 48000; i++)
        fprintf(log, "%d.%d,1234,321\n", i / 10, i % 10);
    fputs(last, log);
    fclose(log);
}

static void give_long_log(const char *last)
{
    write_long_log(last);
    write_file("plan.json", json_of("{'workloads': [{'kind': 'serving', 'model': 'llama-3.1-8b', "
                                    "'peak_requests_per_s': 7}]}"));
    start_planner("C.UTF-8", "plan.json");
    press("/", "trace", "Enter");
    wait_for("Trace: ");
    press("log.csv", "Enter");
}

START_TEST(a_long_log_is_read_and_then_used)
{
    give_long_log("");
    wait_for_both("1234 tokens│", "and 321 out");
    press("u");
    assert_lacks(wait_for("Undid Trace: log.csv"), "1234 tokens");
}
END_TEST

START_TEST(a_long_log_with_a_fault_changes_nothing)
{
    give_long_log("soon,1,1\n");
    wait_for("log.csv:48002");
    press("u");
    wait_for("nothing to undo");
}
END_TEST

START_TEST(a_plan_opens_once_its_long_log_is_read)
{
    write_long_log("");
    write_file("traced.json", json_of("{'workloads': [{'kind': 'serving', 'model': 'llama-3.1-8b', "
                                      "'trace': 'log.csv'}]}"));
    start_on(1);
    press("8", "o", "traced.json", "Enter");
    wait_for_both("Opened traced.json", "1234 tokens│");
    press("u");
    assert_lacks(wait_for("Undid the change of plan"), "1234 tokens");
}
END_TEST

/* The list is 1,025 bytes, so the line holds 100 of its last figure, 10000. */
START_TEST(a_list_that_is_cut_short_by_the_line_is_refused)
{
    const char *figures = "10000";
    for (int hour = 1; hour < HOURS_PER_WEEK; hour++)
        figures = keep("%s,%s", hour <= 18 ? "100000" : "10000", figures);
    write_file("plan.json",
               json_of(keep("{'workloads': [{'kind': 'serving', 'model': 'llama-3.1-8b', "
                            "'peak_requests_per_s': 7, 'hourly_traffic': [%s]}]}",
                            figures)));
    start_planner("C.UTF-8", "plan.json");
    press("/", "hourly", "Enter");
    wait_for("Hourly: ");
    press("Enter");
    wait_for("its end may be cut off");
    press("Escape");
    assert_lacks(wait_for("168 figures"), "plan.json*");
}
END_TEST

void add_screen_large_suite(SRunner *runner)
{
    TCase *tests = screen_suite_begin(runner, "screen_large");
    tcase_add_test(tests, a_ranking_that_follows_its_edit_comes_to_the_same);
    tcase_add_test(tests, a_large_import_is_undone_and_redone);
    tcase_add_test(tests, a_large_undo_leaves_the_keys_alive_and_can_be_cancelled);
    tcase_add_test(tests, a_long_log_is_read_and_then_used);
    tcase_add_test(tests, a_long_log_with_a_fault_changes_nothing);
    tcase_add_test(tests, a_plan_opens_once_its_long_log_is_read);
    tcase_add_test(tests, a_list_that_is_cut_short_by_the_line_is_refused);
}
