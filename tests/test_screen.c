/* The planner in a real terminal: tmux types, and reads the screen back. */
#include <time.h>

#include "base/file.h"
#include "tests/suites.h"

#define tmux(...) run_program("tmux", "-u", "-S", "tmux.socket", "-f", "/dev/null", __VA_ARGS__)
#define press(...) ck_assert_int_eq(tmux("send-keys", __VA_ARGS__).status, 0)

/* The screen, once it shows `text`. */
static const char *wait_for(const char *text)
{
    const char *screen = "";
    for (int tries = 0; tries < 600; tries++) {
        screen = tmux("capture-pane", "-p").out;
        if (strstr(screen, text))
            return screen;
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    }
    tmux("kill-server");
    ck_abort_msg("'%s' never came:\n%s", text, screen);
    return screen;
}

/* The shell reports how the planner ended and what state the terminal is in, then goes by itself.
 */
static const char *start(const char *locale, const char *arguments)
{
    const char *command = keep("trap : INT; LC_ALL=%s '%s' %s; echo \"ended $?\"; stty -a | tr ' ' "
                               "'\\n' | grep icanon; sleep 20",
                               locale, program_path(), arguments);
    ck_assert_int_eq(tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", command).status,
                     0);
    return wait_for("q Quit");
}

static void stop(void)
{
    tmux("kill-server");
}

static const char *headline(const char *assignment)
{
    const char *json = gpuplan("rank", "chat-70b", "--format", "json", "--set", assignment).out;
    return keep("%.70s", text_at(parse_json(json), "recommendation"));
}

START_TEST(edit_the_traffic_then_export_and_save)
{
    const char *screen = start("C.UTF-8", "");
    assert_contains(screen, headline("peak_requests_per_s=50"));
    assert_contains(screen, "Cheaper if you accept...");
    assert_contains(screen, "NVL72 $");
    press("Down", "Down", "Down", "Down", "Down", "Down", "Right");
    assert_contains(wait_for("◂60▸"), headline("peak_requests_per_s=60"));
    press("Enter", "2k", "Enter");
    assert_contains(wait_for("◂2000▸"), headline("peak_requests_per_s=2000"));
    press("Tab", "Down", "e", "Enter");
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
    start("C.UTF-8", "finetune-70b");
    press("Tab", "Down", "Enter");
    wait_for("Option 2: ");
    press("End");
    wait_for("whole_run_share");
    press("x");
    wait_for("left out, nearest misses first");
    press("?");
    wait_for("Step the value up");
    press("q");
    wait_for("Best: on-demand");
}
END_TEST

START_TEST(a_bad_value_is_explained_and_what_was_typed_stays)
{
    start("C.UTF-8", "");
    press("Down", "Enter", "-4", "Enter");
    assert_contains(wait_for("'-4' is not allowed"), "Horizon (months): -4");
    press("Home", "DC", "Enter");
    wait_for("◂4▸ months");
    press("Down", "Down", "Down", "Enter", "lama-3.1-8b", "Enter");
    wait_for("did you mean");
}
END_TEST

START_TEST(nothing_is_lost_without_asking)
{
    write_file("chat-70b.csv", "precious\n");
    start("C.UTF-8", "");
    press("e", "Enter");
    wait_for("Overwrite it?");
    press("n", "e", "missing/plan.csv", "Enter");
    wait_for("missing/plan.csv: cannot write");
    ck_assert_str_eq(read_file("chat-70b.csv"), "precious\n");
    press("Escape");
    wait_for("q Quit");
    press("+", "c", "q");
    wait_for("Save your changes before quitting?");
    press("y", "Enter");
    wait_for("ended 0");
    assert_contains(read_file("chat-70b.json"), "\"kind\": \"capacity\"");
}
END_TEST

START_TEST(an_infeasible_plan_shows_why)
{
    start("C.UTF-8", "--set tpot_ms=0.5");
    assert_contains(wait_for("No offer can carry this plan."), "chat: ");
    press("e");
    wait_for("There is no option to export");
}
END_TEST

START_TEST(it_is_plain_ascii_in_the_c_locale_and_survives_resizing)
{
    for (const char *c = start("C", "--set name=Zürich"); *c; c++)
        ck_assert_int_lt((unsigned char)*c, 0x80);
    press("é");
    tmux("resize-window", "-x", "40", "-y", "10");
    wait_for("too small");
    tmux("resize-window", "-x", "160", "-y", "50");
    wait_for("Region");
}
END_TEST

START_TEST(an_interrupt_restores_the_terminal)
{
    start("C.UTF-8", "");
    press("C-c");
    const char *screen = wait_for("icanon");
    assert_lacks(screen, "-icanon");
    assert_lacks(screen, "q Quit");
}
END_TEST

void add_screen_suite(SRunner *runner)
{
    TCase *tests = suite_begin(runner, "screen");
    tcase_add_checked_fixture(tests, NULL, stop);
    tcase_add_test(tests, edit_the_traffic_then_export_and_save);
    tcase_add_test(tests, enter_explains_and_pages_go_back);
    tcase_add_test(tests, a_bad_value_is_explained_and_what_was_typed_stays);
    tcase_add_test(tests, nothing_is_lost_without_asking);
    tcase_add_test(tests, an_infeasible_plan_shows_why);
    tcase_add_test(tests, it_is_plain_ascii_in_the_c_locale_and_survives_resizing);
    tcase_add_test(tests, an_interrupt_restores_the_terminal);
}
