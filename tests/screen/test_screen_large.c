/* Work on the screen that is too large to be done between two keys. */
#include "tests/support/stores.h"
#include "tests/support/tmux.h"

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
    write_vendor_quotes(QUOTES);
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

static void start_on_long_lists(void)
{
    store_long_lists();
    start_on(1);
}

START_TEST(a_search_typed_before_a_long_list_comes_is_kept)
{
    start_on_long_lists();
    press("Tab", "/", "3100 #3101", "Enter");
    wait_for_both("the Vendor 3100 offer", "$645k"); /* 16 x 8,760 x 4.60 */
    press("Space", "6", "Tab", "f", "VENDOR 3100 3101", "Enter");
    wait_for_both("1 of 1 with", "$645k in total");
    wait_for("\n ●");
    press("x", "C-u", "one.csv", "Enter");
    wait_for("Wrote 1 row");
    assert_contains(read_file("one.csv"), "Vendor 3100");
}
END_TEST

/* The test holds the store's lock, so the list cannot come. */
START_TEST(keys_work_while_prices_are_read_and_none_acts_on_the_missing_list)
{
    start_on_long_lists();
    sqlite3 *db = lock_store_from_readers();
    press("6", "Tab", "x");
    wait_for_both("Listing..", "The list is on its way");
    press("7");
    wait_for("Best price:");
    press("6", "d");
    wait_for_both("Listing..", "The list is on its way");
    sqlite3_close(db);
    wait_for("Vendor 0");
    ck_assert_uint_eq(stored_quotes(), LISTED_QUOTES);
}
END_TEST

START_TEST(a_quote_among_many_is_saved_changed_and_removed)
{
    start_on_long_lists();
    press("6", "a", "Acme", "Enter", "h100", "Enter", "1 year", "Enter", "1.45", "Enter", "Enter");
    press("s");
    wait_for_both("Saved quote 3201", "$203k in total"); /* 16 x 8,760 x 1.45 */
    press("Enter", "Enter", "1.40", "Enter", "s");
    wait_for("$196k in total");
    press("d");
    wait_for_both("Removed quote 3201", "Vendor 3199, ");
    ck_assert_uint_eq(stored_quotes(), LISTED_QUOTES);
    press("u");
    wait_for("Undid the removal of quote 3201");
    press("1");
    wait_for_both("Acme", "$196k");
}
END_TEST

/* An open question holds the reading of the new prices back. */
START_TEST(a_removed_quote_leaves_the_ranking_at_once_and_is_undone_in_its_turn)
{
    start_on_long_lists();
    press("6", "Tab");
    wait_for("Vendor 0, ");
    press("d", "1", "/", "horizon", "Enter");
    assert_lacks(wait_for("Horizon (months): "), "Vendor 0");
    press("7", "Enter");
    wait_for("Vendor 1 ");
    press("u");
    wait_for("Undid Horizon");
    press("u");
    wait_for_both("Undid the removal of quote 1", "Vendor 0 ");
}
END_TEST

START_TEST(a_search_that_waited_says_when_nothing_matches)
{
    start_on_long_lists();
    sqlite3 *db = lock_store_from_readers();
    press("6", "Tab", "/", "nobody", "Enter", "d");
    wait_for("The list is on its way");
    sqlite3_close(db);
    wait_for("No row has 'nobody'");
}
END_TEST

START_TEST(quitting_waits_to_tell_of_a_write_that_failed)
{
    start_on(1);
    press("6", "x", "C-u", "nowhere/list.csv", "Enter", "Q");
    wait_for("Write the list to:"); /* again, and with the Q typed into it if that came late */
    press("Escape");
    assert_lacks(wait_for("a Add quote"), "ended");
}
END_TEST

START_TEST(an_option_past_those_to_pick_from_is_picked_by_its_rank)
{
    start_on_long_lists();
    press("2", "o");
    wait_for("These are the best 3,000");
    press("3100", "Enter", "1");
    wait_for("#3100 ");
}
END_TEST

START_TEST(a_long_list_of_offers_left_out_is_filtered)
{
    store_long_lists();
    write_file("plan.json",
               json_of("{'only': {'providers': ['aws']}, 'workloads': [" HOLDS_16 "]}"));
    start_planner("C.UTF-8", "plan.json");
    press("x", "f", "vendor 319", "Enter");
    wait_for("1 of 17 with"); /* vendors or quotes 319, 1319, 2319 and 3190 to 3199 */
}
END_TEST

static void start_beside_a_large_approval(void)
{
    store_long_lists();
    write_file("old.json", json_of("{'start': '2027-01', 'horizon_months': 12, 'workloads': "
                                   "[{'kind': 'capacity', 'chip': 'h100', 'gpus': 24}]}"));
    ck_assert_int_eq(gpuplan("approve", "old.json", "--name", "fy27").status, 0);
    start_on(1);
    press("8");
    wait_for_both("fy27", "shown when you move here");
}

/* The test holds the store's lock, so the plan cannot come. */
START_TEST(no_key_acts_on_a_large_approved_plan_until_it_is_read)
{
    static const char *const keys[] = {"e", "R", "v", "Space", "c", "p", "Enter"};
    start_beside_a_large_approval();
    sqlite3 *db = lock_store_from_readers();
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        press("Down", keys[i]);
        wait_for_both("Reading the approved plan..", "fy27 is large: press that again");
        press("Up");
        wait_until_gone("fy27 is large");
    }
    press("Down");
    sqlite3_close(db);
    assert_lacks(wait_for("$315,360.00"), "when you move here"); /* 24 x 8,760 x 1.50 */
    press("e");
    wait_for("Export the approved fy27 as:");
}
END_TEST

START_TEST(a_large_approved_plan_that_is_withdrawn_elsewhere_leaves_the_list)
{
    start_beside_a_large_approval();
    sql("DELETE FROM approvals");
    press("Down");
    wait_until_gone("Approved plans");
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

/* 48,000 requests of 1,234 tokens and one of 481,244 average 1,244. */
START_TEST(an_edit_shows_before_a_changed_log_is_read_and_then_ranks_on_it)
{
    give_long_log("");
    wait_for("1234 tokens│");
    write_long_log("soon,1,1\n");
    press("/", "horizon", "Enter", "7", "Enter");
    wait_for_both("log.csv:48002", "◂7▸ months");
    press("Down");
    assert_lacks(wait_for("log.csv:48002"), "Ranking..");
    write_long_log("4800,481244,321\n");
    press("/", "horizon", "Enter", "8", "Enter");
    assert_lacks(wait_for_both("1244 tokens│", "◂8▸ months"), "log.csv:48002");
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

SUITE(screen_large)
{
    use_tmux(tests);
    tcase_add_test(tests, a_ranking_that_follows_its_edit_comes_to_the_same);
    tcase_add_test(tests, a_large_import_is_undone_and_redone);
    tcase_add_test(tests, a_large_undo_leaves_the_keys_alive_and_can_be_cancelled);
    tcase_add_test(tests, a_search_typed_before_a_long_list_comes_is_kept);
    tcase_add_test(tests, keys_work_while_prices_are_read_and_none_acts_on_the_missing_list);
    tcase_add_test(tests, a_quote_among_many_is_saved_changed_and_removed);
    tcase_add_test(tests, an_option_past_those_to_pick_from_is_picked_by_its_rank);
    tcase_add_test(tests, a_long_list_of_offers_left_out_is_filtered);
    tcase_add_test(tests, an_edit_shows_before_a_changed_log_is_read_and_then_ranks_on_it);
    tcase_add_test(tests, a_removed_quote_leaves_the_ranking_at_once_and_is_undone_in_its_turn);
    tcase_add_test(tests, a_search_that_waited_says_when_nothing_matches);
    tcase_add_test(tests, quitting_waits_to_tell_of_a_write_that_failed);
    tcase_add_test(tests, no_key_acts_on_a_large_approved_plan_until_it_is_read);
    tcase_add_test(tests, a_large_approved_plan_that_is_withdrawn_elsewhere_leaves_the_list);
    tcase_add_test(tests, a_long_log_is_read_and_then_used);
    tcase_add_test(tests, a_long_log_with_a_fault_changes_nothing);
    tcase_add_test(tests, a_plan_opens_once_its_long_log_is_read);
    tcase_add_test(tests, a_list_that_is_cut_short_by_the_line_is_refused);
}
