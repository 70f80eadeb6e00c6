/* The program in a real terminal: signals, the locale, colour, the bytes of keys and clicks, two
 * processes at once, and a few tasks from start to end. */
#include <math.h>
#include <signal.h>
#include <time.h>

#include "app/plans/autosave.h"
#include "tests/screen/team_plan.h"
#include "tests/support/tmux.h"

#define OFFER "(r)estore it"

static const char *total_of(const char *json)
{
    const cJSON *first = json_member(parse_json(json), "options")->child;
    return keep_copy(money_cents_compact(llround(100 * number_at(first, "total_usd"))).text);
}

static const char *headline(const char *assignment)
{
    const char *json = gpuplan("rank", "chat-70b", "--format", "json", "--set", assignment).out;
    return keep("%s for 24 months", total_of(json));
}

START_TEST(edit_the_traffic_then_export_and_save)
{
    start_planner("C.UTF-8", "");
    const char *screen = wait_for("q Quit");
    assert_contains(screen, headline("peak_requests_per_s=50"));
    assert_contains(screen, "Cheaper if you accept...");
    press("Down", "Down", "Down", "Down", "Down", "Down", "Right");
    wait_for_both("◂60▸", headline("peak_requests_per_s=60"));
    press("Enter", "2k", "Enter");
    wait_for("◂2000▸");
    wait_for("The best "); /* in place of "Not final" */
    press("Tab", "Down", "c", "e", "Enter", "Enter");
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

START_TEST(it_is_plain_ascii_in_the_c_locale_and_survives_resizing)
{
    for (const char *c = start_planner("C", "--set name=Zürich"); *c; c++)
        ck_assert_int_lt((unsigned char)*c, 0x80);
    press("é");
    resize_planner(40, 10);
    wait_for("too small");
    resize_planner(200, 60);
    for (const char *c = wait_for("Why the first"); *c; c++)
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

START_TEST(no_color_turns_colours_off)
{
    start_planner("C.UTF-8", "chat-70b");
    wait_for("q Quit");
    assert_contains(tmux("capture-pane", "-p", "-e").out, "[38;5;");
    stop_planner();
    start_planner("C.UTF-8 NO_COLOR=1", "chat-70b");
    wait_for("q Quit");
    assert_lacks(tmux("capture-pane", "-p", "-e").out, "[38;5;");
}
END_TEST

START_TEST(the_mouse_steps_sorts_opens_and_scrolls)
{
    start_planner("C.UTF-8", "chat-70b");
    click_on("Horizon");
    click_on("▸ months");
    wait_for("◂25▸");
    wait_for("The best "); /* in place of "Not final" */
    click_on("b300");
    wait_for("Space Mark");
    click_on("Total");
    wait_for("Total▲");
    click_on("? Help");
    wait_for("Lines 1 to");
    send_mouse(65, 10, 10);
    wait_for("Lines 4 to");
    click_on("1 Rank");
    press("+");
    click_on("promise");
    wait_for("promised");
}
END_TEST

static void set_horizon(const char *months)
{
    press("1", "Home", "Down", "Enter", months, "Enter");
    wait_for(keep("◂%s▸ month", months));
}

/* In a window of its own, where it is the window's only process. */
static pid_t start_another(const char *name)
{
    const char *pid = tmux("new-window", "-P", "-F", "#{pane_pid}", "env", "TERM=tmux-256color",
                           "LC_ALL=C.UTF-8", program_path(), name)
                          .out;
    wait_for("8 Plans");
    return (pid_t)strtol(pid, NULL, 10);
}

static void wait_for_lost_work(void)
{
    const struct app *app = open_app(NULL);
    struct drafts found = {0};
    for (int tries = 0; tries < 2000 && !found.count; tries++) {
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        drafts_find(app, &found);
    }
    ck_assert_uint_eq(found.count, 1);
    drafts_free(&found);
}

static void restart(const char *arguments)
{
    stop_planner();
    start_planner("C.UTF-8", arguments);
    wait_for("q Quit");
}

START_TEST(make_a_plan_from_nothing)
{
    start_planner("C.UTF-8", "");
    wait_for("For your own, press 8 then +.");
    press("8", "+", "Enter", "Escape");
    wait_for("No new plan was made.");
    press("+", "serv", "Enter", "zzz", "Enter");
    wait_for_both("unknown model 'zzz'", "Which model? zzz");
    press("C-u", "3.1-8b", "Enter", "lots", "Enter");
    wait_for_both("'lots'", "3 of 5");
    press("C-u", "25", "Enter", "18", "Enter", "Help 予算", "Enter");
    wait_for("Saved Help 予算 in Plans.");
    const char *screen = wait_until_gone("Ranking..");
    write_file("same.json", json_of("{'horizon_months': 18, 'workloads': [{'kind': 'serving', "
                                    "'model': 'llama-3.1-8b', 'peak_requests_per_s': 25}]}"));
    const char *json = gpuplan("rank", "same.json", "--format", "json").out;
    assert_contains(screen, keep("%s for 18 months", total_of(json)));
    ck_assert_str_eq(gpuplan("export", "Help 予算", "-o", "-").out,
                     gpuplan("export", "same.json", "-o", "-").out);
    press("q");
    wait_for("ended 0");
    restart("");
    wait_for("8 lists your 1 saved plan.");
}
END_TEST

START_TEST(kill_it_and_recover)
{
    save_team_plan();
    start_planner("C.UTF-8", "lora-8b");
    pid_t planner = start_another("team");
    set_horizon("7");
    ck_assert(planner > 1 && kill(planner, SIGKILL) == 0);
    wait_for_lost_work();
    start_another("lora-8b");
    wait_for_both(OFFER, "earlier work on team");
    press("r");
    wait_for("Restored your work on team");
    assert_contains(saved("team"), "\"horizon_months\": 1,");
    press("w");
    wait_for("Saved team in Plans.");
    assert_contains(saved("team"), "\"horizon_months\": 7,");
    restart("");
}
END_TEST

START_TEST(two_planners_save_one_plan)
{
    save_team_plan();
    start_planner("C.UTF-8", "team");
    set_horizon("5");
    start_another("team");
    assert_lacks(wait_for("q Quit"), OFFER);
    set_horizon("9");
    press("w");
    wait_for("Saved team in Plans.");
    tmux("last-window");
    press("w");
    wait_for("team has been saved elsewhere");
    press("n", "mine", "Enter");
    wait_for("Saved mine in Plans.");
    assert_contains(saved("team"), "\"horizon_months\": 9,");
    assert_contains(saved("mine"), "\"horizon_months\": 5,");
    press("W", "team", "Enter");
    wait_for("team exists");
    press("y");
    wait_for("Saved team in Plans.");
    assert_contains(saved("team"), "\"horizon_months\": 5,");
}
END_TEST

START_TEST(enter_right_behind_a_click_is_not_lost)
{
    start_planner("C.UTF-8", "");
    press("1", "Home", "Down");
    click_corner_and_send("\r7\r");
    wait_for("◂7▸ month");
}
END_TEST

START_TEST(a_hang_up_leaves_the_plan_and_a_half_typed_quote)
{
    start_planner("C.UTF-8", "lora-8b");
    set_horizon("7");
    press("6", "a", "Acme", "Enter");
    wait_for("Chip: ");
    stop_planner();
    wait_for_lost_work();
    start_planner("C.UTF-8", "");
    wait_for_both(OFFER, "earlier work on lora-8b");
    press("l");
    wait_for("You left a quote half typed");
}
END_TEST

SUITE(terminal)
{
    use_tmux(tests);
    tcase_add_test(tests, edit_the_traffic_then_export_and_save);
    tcase_add_test(tests, it_is_plain_ascii_in_the_c_locale_and_survives_resizing);
    tcase_add_test(tests, an_interrupt_restores_the_terminal);
    tcase_add_test(tests, no_color_turns_colours_off);
    tcase_add_test(tests, the_mouse_steps_sorts_opens_and_scrolls);
    tcase_add_test(tests, make_a_plan_from_nothing);
    tcase_add_test(tests, kill_it_and_recover);
    tcase_add_test(tests, two_planners_save_one_plan);
    tcase_add_test(tests, enter_right_behind_a_click_is_not_lost);
    tcase_add_test(tests, a_hang_up_leaves_the_plan_and_a_half_typed_quote);
}
