/* The screen, while another process holds the store's lock. */
#include "tests/support/screen.h"
#include "tests/support/stores.h"

#define IN_USE "in use by another process"

static void start_with_a_saved_plan_and_a_quote(void)
{
    write_vendor_quotes(1);
    write_file("plan.json", json_of("{'start': '2027-01', 'horizon_months': 12, 'workloads': "
                                    "[{'kind': 'capacity', 'chip': 'h100', 'gpus': 16}]}"));
    ck_assert_int_eq(gpuplan("import", "many.csv").status, 0);
    ck_assert_int_eq(gpuplan("plans", "save", "plan.json", "kept").status, 0);
    open_screen("C.UTF-8", "plan.json");
}

START_TEST(a_quote_is_refused_and_saved_later_as_typed)
{
    start_with_a_saved_plan_and_a_quote();
    type("6", "a", "Acme", "Enter", "h100", "Enter", "1 year", "Enter", "1.45", "Enter", "Enter");
    sqlite3 *db = lock_store();
    type("s");
    expect_both(IN_USE, "Acme");
    sqlite3_close(db);
    type("s");
    expect_both("Saved quote 2", "$203k in total"); /* 16 x 8,760 x 1.45 */
}
END_TEST

START_TEST(a_plan_is_not_deleted_until_the_store_is_free)
{
    start_with_a_saved_plan_and_a_quote();
    sqlite3 *db = lock_store();
    type("8", "Down", "d");
    expect(IN_USE);
    sqlite3_close(db);
    ck_assert_int_eq(sql("SELECT count(*) FROM plans"), 1);
    type("d");
    expect("Deleted kept");
    ck_assert_int_eq(sql("SELECT count(*) FROM plans"), 0);
}
END_TEST

START_TEST(plans_stay_listed_and_prices_come_when_readers_are_let_in)
{
    start_with_a_saved_plan_and_a_quote();
    sqlite3 *db = lock_store_from_readers();
    type("8");
    expect_both(IN_USE, "Saved plans");
    hold_jobs();
    type("6", "Tab");
    expect("Listing..");
    sqlite3_close(db);
    release_jobs();
    expect_both("Vendor 0", "$210k in total"); /* 16 x 8,760 x 1.50 */
}
END_TEST

SUITE(screen_sharing)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, a_quote_is_refused_and_saved_later_as_typed);
    tcase_add_test(tests, a_plan_is_not_deleted_until_the_store_is_free);
    tcase_add_test(tests, plans_stay_listed_and_prices_come_when_readers_are_let_in);
}
