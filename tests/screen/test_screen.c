/* The Rank view, and what all views share. */
#include "base/io/file.h"
#include "tests/support/tmux.h"

static const char *headline(const char *assignment)
{
    const char *json = gpuplan("rank", "chat-70b", "--format", "json", "--set", assignment).out;
    return keep("%.70s", text_at(parse_json(json), "recommendation"));
}

START_TEST(edit_the_traffic_then_export_and_save)
{
    start_planner("C.UTF-8", "");
    const char *screen = wait_for("q Quit");
    assert_contains(screen, headline("peak_requests_per_s=50"));
    assert_contains(screen, "Cheaper if you accept...");
    assert_contains(screen, "NVL72 $");
    press("Down", "Down", "Down", "Down", "Down", "Down", "Right");
    wait_for_both("◂60▸", headline("peak_requests_per_s=60"));
    press("Enter", "2k", "Enter");
    wait_for_both("◂2000▸", headline("peak_requests_per_s=2000"));
    press("Tab", "Down", "e", "Enter", "Enter");
    wait_for("Wrote option 2 to chat-70b.csv");
    ck_assert_str_eq(read_file("chat-70b.csv"),
                     gpuplan("export", "chat-70b", "--set", "peak_requests_per_s=2000", "--option",
                             "2", "-o", "-")
                         .out);
    press("w", "mine.json", "Enter");
    wait_for("Saved mine.json");
    assert_contains(read_file("mine.json"), "\"peak_requests_per_s\": 2000");
    press("q");
    wait_for("ended 0");
}
END_TEST

START_TEST(enter_explains_and_pages_go_back)
{
    start_planner("C.UTF-8", "finetune-70b");
    press("Tab", "Down", "Enter");
    wait_for("Option 2: ");
    press("q", "x");
    wait_for("left out, nearest misses first");
    press("1", "?");
    wait_for("Step the value up");
    press("q");
    wait_for("Best: on-demand");
}
END_TEST

START_TEST(a_bad_value_is_explained_and_what_was_typed_stays)
{
    start_planner("C.UTF-8", "");
    press("Down", "Enter", "-4", "Enter");
    wait_for_both("'-4' is not allowed", "Horizon (months): -4");
    press("Home", "DC", "Enter");
    wait_for("◂4▸ months");
    press("Down", "Down", "Down", "Enter", "lamma-3.1-8b", "Enter");
    wait_for("did you mean");
}
END_TEST

START_TEST(nothing_is_lost_without_asking)
{
    write_file("chat-70b.csv", "precious\n");
    start_planner("C.UTF-8", "");
    press("e", "Enter", "Enter");
    wait_for("Overwrite it?");
    press("n", "e", "Enter", "missing/plan.csv", "Enter");
    wait_for("missing/plan.csv: cannot write");
    ck_assert_str_eq(read_file("chat-70b.csv"), "precious\n");
    press("Escape");
    wait_for("q Quit");
    press("+", "cap", "Enter", "q");
    wait_for("Save your changes before quitting?");
    press("y", "chat-70b.json", "Enter");
    wait_for("ended 0");
    assert_contains(read_file("chat-70b.json"), "\"kind\": \"capacity\"");
}
END_TEST

START_TEST(an_infeasible_plan_shows_why)
{
    start_planner("C.UTF-8", "--set tpot_ms=0.5");
    wait_for_both("No offer can carry this plan.", "chat: ");
    press("e");
    wait_for("There is no option to export");
}
END_TEST

START_TEST(it_is_plain_ascii_in_the_c_locale_and_survives_resizing)
{
    for (const char *c = start_planner("C", "--set name=Zürich"); *c; c++)
        ck_assert_int_lt((unsigned char)*c, 0x80);
    press("é");
    resize_planner(40, 10);
    wait_for("too small");
    resize_planner(200, 60);
    for (const char *c = wait_for("Best of each kind"); *c; c++)
        ck_assert_int_lt((unsigned char)*c, 0x80);
}
END_TEST

START_TEST(an_interrupt_restores_the_terminal)
{
    start_planner("C.UTF-8", "");
    press("C-c");
    const char *screen = wait_for("icanon");
    assert_lacks(screen, "-icanon");
    assert_lacks(screen, "q Quit");
}
END_TEST

SUITE(screen)
{
    use_tmux(tests);
    tcase_add_test(tests, edit_the_traffic_then_export_and_save);
    tcase_add_test(tests, enter_explains_and_pages_go_back);
    tcase_add_test(tests, a_bad_value_is_explained_and_what_was_typed_stays);
    tcase_add_test(tests, nothing_is_lost_without_asking);
    tcase_add_test(tests, an_infeasible_plan_shows_why);
    tcase_add_test(tests, it_is_plain_ascii_in_the_c_locale_and_survives_resizing);
    tcase_add_test(tests, an_interrupt_restores_the_terminal);
}
