/* The Rank view, and what all views share. */
#include "base/io/file.h"
#include "tests/support/screen.h"

START_TEST(enter_explains_and_pages_go_back)
{
    open_screen("C.UTF-8", "finetune-70b");
    type("Tab", "Down", "Enter");
    expect("Option 2: ");
    type("q", "x");
    expect("left out, nearest misses first");
    type("1", "?");
    expect("Step the value up");
    type("q");
    expect("Option 2 buys");
}
END_TEST

START_TEST(a_bad_value_is_explained_and_what_was_typed_stays)
{
    open_screen("C.UTF-8", "");
    type("Down", "Enter", "-4", "Enter");
    expect_both("'-4' is not allowed", "Horizon (months): -4");
    type("Home", "DC", "Enter");
    expect("◂4▸ months");
    type("Down", "Down", "Down", "Enter", "lamma-3.1-8b", "Enter");
    expect("did you mean");
}
END_TEST

START_TEST(nothing_is_lost_without_asking)
{
    write_file("chat-70b.csv", "precious\n");
    open_screen("C.UTF-8", "");
    type("e", "Enter", "Enter");
    expect("Overwrite it?");
    type("n", "e", "Enter", "missing/plan.csv", "Enter");
    expect("missing/plan.csv: cannot write");
    ck_assert_str_eq(read_file("chat-70b.csv"), "precious\n");
    type("Escape");
    expect("q Quit");
    type("+", "cap", "Enter", "q");
    expect("Save your changes before quitting?");
    type("y", "chat-70b.json", "Enter");
    ck_assert(has_quit());
    assert_contains(read_file("chat-70b.json"), "\"kind\": \"capacity\"");
}
END_TEST

START_TEST(an_infeasible_plan_shows_why)
{
    open_screen("C.UTF-8", "--set tpot_ms=0.5");
    expect_both("No offer can carry this plan.", "chat: ");
    type("e");
    expect("There is no option to export");
}
END_TEST

SUITE(screen)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, enter_explains_and_pages_go_back);
    tcase_add_test(tests, a_bad_value_is_explained_and_what_was_typed_stays);
    tcase_add_test(tests, nothing_is_lost_without_asking);
    tcase_add_test(tests, an_infeasible_plan_shows_why);
}
