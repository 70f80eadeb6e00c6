/* Jobs: what the screen shows and does while they are at work, and with long lists and logs. */
#include "tests/support/screen.h"
#include "tests/support/stores.h"

#define HOLDS_16 "{'kind': 'capacity', 'chip': 'h100', 'gpus': 16}"

enum { QUOTES = 300 };

static void start_on(int workloads)
{
    const char *list = HOLDS_16;
    for (int i = 1; i < workloads; i++)
        list = keep("%s, " HOLDS_16, list);
    write_file(
        "plan.json",
        json_of(keep("{'start': '2027-01', 'horizon_months': 12, 'workloads': [%s]}", list)));
    open_screen("C.UTF-8", "plan.json");
}

START_TEST(a_ranking_that_follows_its_edit_comes_to_the_same)
{
    start_on(8);
    type("6", "a", "Acme", "Enter", "h100", "Enter", "1 year", "Enter", "1.50", "Enter", "Enter");
    type("s");
    expect_both("Saved quote 1: it ranks 1.", "$1.68M in total"); /* 8 x 16 x 8,760 x 1.50 */
    type("Enter", "Enter", "1.25", "Enter", "s", "1");
    expect_both("$1.40M", "Acme");
    type("u", "u", "U");
    assert_lacks(expect_both("Redid the new quote 1", "$1.68M"), "$1.40M");
}
END_TEST

START_TEST(an_edit_shows_at_once_and_the_next_one_cancels_its_ranking)
{
    write_vendor_quotes(1);
    ck_assert_int_eq(gpuplan("import", "many.csv").status, 0);
    start_on(1);
    resize_screen(120, 30);
    expect_no("not final");
    hold_jobs();
    type("/", "gpus", "Enter", "24", "Enter");
    expect_both("◂24▸", "Ranking..");
    expect_both("not final", "from before the edit");
    expect("$210k"); /* 16 x 8,760 x 1.50 */
    type("e");
    expect_no("Export option");
    type("Enter", "32", "Enter");
    release_jobs();
    expect("Same winner: $210k to $420k");
    expect_no("not final");
    expect_no("$315k");
}
END_TEST

START_TEST(a_cancelled_log_changes_nothing)
{
    write_file("log.csv", "arrival_s,input_tokens,output_tokens\n0,1234,321\n60,1234,321\n");
    open_screen("C.UTF-8", "chat-70b");
    hold_jobs();
    type("/", "trace", "Enter", "log.csv", "Enter");
    expect("Reading log.csv");
    type("Escape");
    release_jobs();
    expect("Cancelled.");
    type("u");
    expect("nothing to undo");
}
END_TEST

static void import_many_quotes(void)
{
    write_vendor_quotes(QUOTES);
    start_on(1);
    type("6", "i", "many.csv", "Enter");
    expect("300 rows ready to store");
    type("s");
    expect("added 300 offers");
}

static size_t stored_quotes(void)
{
    return table_of("quotes")->count - 1;
}

START_TEST(a_large_import_is_undone_and_redone)
{
    import_many_quotes();
    type("u");
    expect_both("Undid the import", "no quotes yet");
    ck_assert_uint_eq(stored_quotes(), 0);
    type("U");
    expect_both("Redid the import", "Vendor 0");
    ck_assert_uint_eq(stored_quotes(), QUOTES);
}
END_TEST

/* The test holds the store's lock, so the undo is under way when the other keys come. */
START_TEST(a_large_undo_leaves_the_keys_alive_and_can_be_cancelled)
{
    import_many_quotes();
    sqlite3 *db = lock_store();
    hold_jobs();
    type("u", "1");
    expect_both("Undoing", "$210k"); /* 16 x 8,760 x 1.50 */
    type("Escape");
    expect("Cancelling");
    sqlite3_close(db);
    release_jobs();
    expect("Cancelled. Nothing was changed.");
    ck_assert_uint_eq(stored_quotes(), QUOTES);
    type("u");
    expect("Undid the import");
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
    hold_jobs();
    type("Tab", "/", "310 #311", "Enter");
    expect("Listing..");
    release_jobs();
    expect_both("the Vendor 310 offer", "$254k"); /* 16 x 8,760 x 1.81 */
    hold_jobs();
    type("Space", "6", "Tab", "f", "VENDOR 310 311", "Enter");
    release_jobs();
    expect_both("1 of 1 with", "$254k in total");
    expect("\n ●");
    type("x", "C-u", "one.csv", "Enter");
    expect("Wrote 1 row");
    assert_contains(read_file("one.csv"), "Vendor 310");
}
END_TEST

/* The test holds the store's lock, so the list cannot come. */
START_TEST(keys_work_while_prices_are_read_and_none_acts_on_the_missing_list)
{
    start_on_long_lists();
    sqlite3 *db = lock_store_from_readers();
    hold_jobs();
    type("6", "Tab", "x");
    expect_both("Listing..", "The list is on its way");
    type("7");
    expect("Best price:");
    type("6", "d");
    expect_both("Listing..", "The list is on its way");
    sqlite3_close(db);
    release_jobs();
    expect("Vendor 0");
    ck_assert_uint_eq(stored_quotes(), LISTED_QUOTES);
}
END_TEST

START_TEST(a_quote_among_many_is_saved_changed_and_removed)
{
    start_on_long_lists();
    type("6", "a", "Acme", "Enter", "h100", "Enter", "1 year", "Enter", "1.45", "Enter", "Enter");
    type("s");
    expect_both("Saved quote 401", "$203k in total"); /* 16 x 8,760 x 1.45 */
    type("Enter", "Enter", "1.40", "Enter", "s");
    expect("$196k in total");
    type("d");
    expect_both("Removed quote 401", "Vendor 399, ");
    ck_assert_uint_eq(stored_quotes(), LISTED_QUOTES);
    type("u");
    expect("Undid the removal of quote 401");
    type("1");
    expect_both("Acme", "$196k");
}
END_TEST

/* An open question holds the reading of the new prices back. */
START_TEST(a_removed_quote_leaves_the_ranking_at_once_and_is_undone_in_its_turn)
{
    start_on_long_lists();
    type("6", "Tab");
    expect("Vendor 0, ");
    type("d", "1", "/", "horizon", "Enter");
    assert_lacks(expect("Horizon (months): "), "Vendor 0");
    type("7", "Enter");
    expect("Vendor 1 ");
    type("u");
    expect("Undid Horizon");
    type("u");
    expect_both("Undid the removal of quote 1", "Vendor 0 ");
}
END_TEST

START_TEST(a_search_that_waited_says_when_nothing_matches)
{
    start_on_long_lists();
    sqlite3 *db = lock_store_from_readers();
    hold_jobs();
    type("6", "Tab", "/", "nobody", "Enter", "d");
    expect("The list is on its way");
    sqlite3_close(db);
    release_jobs();
    expect("No row has 'nobody'");
}
END_TEST

START_TEST(quitting_waits_to_tell_of_a_write_that_failed)
{
    start_on(1);
    type("6");
    hold_jobs();
    type("x", "C-u", "nowhere/list.csv", "Enter", "Q");
    expect("Write the list to: nowhere/list.csv");
    type("Escape");
    expect("a Add quote");
    ck_assert(!has_quit());
}
END_TEST

START_TEST(an_option_far_down_the_ranking_is_picked_by_its_rank)
{
    start_on_long_lists();
    type("2", "o");
    type("310", "Enter", "1");
    expect("#310 ");
}
END_TEST

START_TEST(a_long_list_of_offers_left_out_is_filtered)
{
    store_long_lists();
    write_file("plan.json",
               json_of("{'only': {'providers': ['aws']}, 'workloads': [" HOLDS_16 "]}"));
    open_screen("C.UTF-8", "plan.json");
    type("x", "f", "vendor 319", "Enter");
    expect("1 of 2 with"); /* Vendor 319, and quote 319 */
}
END_TEST

static void start_beside_a_large_approval(void)
{
    store_long_lists();
    write_file("old.json", json_of("{'start': '2027-01', 'horizon_months': 12, 'workloads': "
                                   "[{'kind': 'capacity', 'chip': 'h100', 'gpus': 24}]}"));
    ck_assert_int_eq(gpuplan("approve", "old.json", "--name", "fy27").status, 0);
    start_on(1);
    type("8", "Down");
}

START_TEST(a_large_approved_plan_is_shown_and_exported)
{
    start_beside_a_large_approval();
    expect("$315,360.00"); /* 24 x 8,760 x 1.50 */
    type("e");
    expect("Export the approved fy27 as:");
}
END_TEST

START_TEST(no_key_acts_on_an_approved_plan_that_cannot_be_read)
{
    static const char *const keys[] = {"e", "R", "v", "Space", "c", "p", "Enter"};
    ck_assert_int_eq(gpuplan("approve", "lora-8b", "--name", "fy27").status, 0);
    sql("DROP TRIGGER approvals_stay");
    sql("UPDATE approvals SET document = '{'");
    start_on(1);
    type("8", "Down");
    const char *list = expect("cannot be read");
    const char *above_foot = keep("%.*s", (int)(strstr(list, "cannot be read") - list), list);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        type(keys[i]);
        expect_both(above_foot, "q Back");
        expect_no("o opens a file"); /* the hint, which the reason covers */
    }
}
END_TEST

START_TEST(a_large_approved_plan_that_is_withdrawn_elsewhere_leaves_the_list)
{
    start_beside_a_large_approval();
    sql("DELETE FROM approvals");
    type("8");
    expect_no("Approved plans");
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
    open_screen("C.UTF-8", "plan.json");
    type("/", "trace", "Enter");
    expect("Trace: ");
    type("log.csv", "Enter");
}

START_TEST(a_long_log_is_read_and_then_used)
{
    give_long_log("");
    expect_both("1234 tokens in", "and 321 out");
    type("u");
    assert_lacks(expect("Undid Trace: log.csv"), "1234 tokens");
}
END_TEST

START_TEST(a_long_log_with_a_fault_changes_nothing)
{
    give_long_log("soon,1,1\n");
    expect_both("log.csv:48002", "Trace: log.csv");
    type("Escape", "u");
    expect("nothing to undo");
}
END_TEST

START_TEST(a_plan_opens_once_its_long_log_is_read)
{
    write_long_log("");
    write_file("traced.json", json_of("{'workloads': [{'kind': 'serving', 'model': 'llama-3.1-8b', "
                                      "'trace': 'log.csv'}]}"));
    start_on(1);
    type("8", "o", "traced.json", "Enter");
    expect_both("Opened traced.json", "1234 tokens│");
    type("u");
    assert_lacks(expect("Undid the change of plan"), "1234 tokens");
}
END_TEST

/* 48,000 requests of 1,234 tokens and one of 481,244 average 1,244. */
START_TEST(an_edit_shows_before_a_changed_log_is_read_and_then_ranks_on_it)
{
    give_long_log("");
    type("/", "input", "Enter", "Escape");
    expect("tokens│");
    write_long_log("soon,1,1\n");
    type("/", "horizon", "Enter", "7", "Enter");
    expect_both("log.csv:48002", "◂7▸ months");
    type("Down");
    assert_lacks(expect("log.csv:48002"), "Ranking..");
    write_long_log("4800,481244,321\n");
    type("/", "horizon", "Enter", "8", "Enter");
    assert_lacks(expect("◂8▸ months"), "log.csv:48002");
    type("/", "input", "Enter", "Escape");
    expect("1244");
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
    open_screen("C.UTF-8", "plan.json");
    type("/", "hourly", "Enter");
    expect("Hourly: ");
    type("Enter");
    expect("its end may be cut off");
    type("Escape");
    assert_lacks(expect("168 figures"), "plan.json*");
}
END_TEST

SUITE(screen_jobs)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, an_edit_shows_at_once_and_the_next_one_cancels_its_ranking);
    tcase_add_test(tests, a_cancelled_log_changes_nothing);
    tcase_add_test(tests, a_large_approved_plan_is_shown_and_exported);
    tcase_add_test(tests, no_key_acts_on_an_approved_plan_that_cannot_be_read);
    tcase_add_test(tests, a_ranking_that_follows_its_edit_comes_to_the_same);
    tcase_add_test(tests, a_large_import_is_undone_and_redone);
    tcase_add_test(tests, a_large_undo_leaves_the_keys_alive_and_can_be_cancelled);
    tcase_add_test(tests, a_search_typed_before_a_long_list_comes_is_kept);
    tcase_add_test(tests, keys_work_while_prices_are_read_and_none_acts_on_the_missing_list);
    tcase_add_test(tests, a_quote_among_many_is_saved_changed_and_removed);
    tcase_add_test(tests, an_option_far_down_the_ranking_is_picked_by_its_rank);
    tcase_add_test(tests, a_long_list_of_offers_left_out_is_filtered);
    tcase_add_test(tests, an_edit_shows_before_a_changed_log_is_read_and_then_ranks_on_it);
    tcase_add_test(tests, a_removed_quote_leaves_the_ranking_at_once_and_is_undone_in_its_turn);
    tcase_add_test(tests, a_search_that_waited_says_when_nothing_matches);
    tcase_add_test(tests, quitting_waits_to_tell_of_a_write_that_failed);
    tcase_add_test(tests, a_large_approved_plan_that_is_withdrawn_elsewhere_leaves_the_list);
    tcase_add_test(tests, a_long_log_is_read_and_then_used);
    tcase_add_test(tests, a_long_log_with_a_fault_changes_nothing);
    tcase_add_test(tests, a_plan_opens_once_its_long_log_is_read);
    tcase_add_test(tests, a_list_that_is_cut_short_by_the_line_is_refused);
}
