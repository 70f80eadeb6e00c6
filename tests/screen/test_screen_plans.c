/* The Plans view, saving, and recovering lost work. */
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "app/plans/autosave.h"
#include "tests/support/tmux.h"

#define OFFER "(r)estore it"

/* 8 chips at $2 an hour, for January 2027's 744 hours, cost $11,904. */
static void save_team_plan(void)
{
    open_app("provider,chip,chips_per_instance,purchase,usd_per_hour\nacme,h100,8,on-demand,16\n");
    write_file("team.json",
               json_of("{'horizon_months': 1, 'only': {'providers': ['acme']}, "
                       "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"));
    ck_assert_int_eq(gpuplan("plans", "save", "team.json").status, 0);
}

static const char *saved(const char *name)
{
    return gpuplan("plans", "show", name).out;
}

static void set_horizon(const char *months)
{
    press("1", "Home", "Down", "Enter", months, "Enter");
    wait_for(keep("◂%s▸ month", months));
}

static void find_plan(const char *name)
{
    press("8", "Home", "/", name, "Enter");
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
    const char *screen = wait_for("Saved Help 予算 in Plans.");
    write_file("same.json", json_of("{'horizon_months': 18, 'workloads': [{'kind': 'serving', "
                                    "'model': 'llama-3.1-8b', 'peak_requests_per_s': 25}]}"));
    const char *json = gpuplan("rank", "same.json", "--format", "json").out;
    assert_contains(screen, keep("%.30s", text_at(parse_json(json), "recommendation")));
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

START_TEST(work_lost_to_a_hang_up_can_wait_and_be_discarded)
{
    start_planner("C.UTF-8", "lora-8b");
    set_horizon("7");
    stop_planner();
    wait_for_lost_work();
    start_planner("C.UTF-8", "");
    wait_for(OFFER);
    press("l", "8", "Down", "d");
    assert_lacks(wait_for("Deleted lora-8b"), "Unsaved work from earlier");
    press("u");
    wait_for("Unsaved work from earlier");
    find_plan("lora-8b");
    wait_for("7 months from 2027-01");
    press("Q");
    wait_for("ended 0");
    stop_planner();
    start_planner("C.UTF-8", "");
    wait_for(OFFER);
    press("d");
    wait_for("Discarded");
    set_horizon("9");
    press("q", "n");
    wait_for("ended 0");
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

START_TEST(copy_rename_and_delete_are_undone)
{
    save_team_plan();
    start_planner("C.UTF-8", "team");
    press("8", "c", "team", "Enter");
    wait_for_both("called 'team' already", "Name of the copy: team");
    press("2", "Enter", "r", "spare", "Enter");
    wait_for("Renamed team2 to spare.");
    press("d", "Home", "r", "crew", "Enter", "w");
    wait_for("Saved crew in Plans.");
    ck_assert_str_eq(saved("spare"), "");
    press("u");
    wait_for("'crew' has been saved again meanwhile");
    press("u", "u");
    wait_for("Undid deleting spare");
    ck_assert_str_eq(saved("spare"), saved("crew"));
    press("u", "u");
    wait_for("Undid the copy team2");
    ck_assert_uint_eq(parse_csv(gpuplan("plans", "--format", "csv").out)->count, 2);
    press("U", "Home", "d");
    wait_for("open, unsaved");
    ck_assert_str_ne(saved("team2"), "");
    press("u", "Q");
    wait_for("ended 0");
}
END_TEST

START_TEST(compare_two_plans)
{
    save_team_plan();
    ck_assert_int_eq(gpuplan("plans", "save", "team", "wider", "--set", "gpus=24").status, 0);
    start_planner("C", "chat-70b");
    find_plan("team");
    wait_for("$11.9k");
    press("Space", "Down", "Space");
    wait_for("$11,904.00");
    const char *screen = wait_for("$35,712.00 (+$23.8k)");
    assert_contains(screen, "capacity: ");
    assert_contains(screen, "$35.7k, *acme");
    assert_lacks(screen, "Horizon");
    assert_lacks(screen, "like for like");
    press("x");
    wait_for("$11,904.00 (-$23.8k)");
    press("q", "v");
    wait_for("like for like");
}
END_TEST

START_TEST(opening_asks_about_unsaved_work_first)
{
    save_team_plan();
    write_file("broken.json", "{\n\"horizon\": 3}");
    start_planner("C.UTF-8", "team");
    set_horizon("4");
    press("8", "o");
    wait_for("Save your changes before opening another plan?");
    press("y", "bro", "Tab", "Enter");
    wait_for("broken.json:2:");
    assert_contains(saved("team"), "\"horizon_months\": 4,");
    press("C-u", "te", "Tab", "Enter");
    wait_for("Opened team.json.");
    set_horizon("6");
    press("8");
    click_on("lora-8b");
    press("Enter", "n");
    wait_for("Opened lora-8b.");
    press("u", "w");
    wait_for("Saved team.json.");
    assert_contains(read_file("team.json"), "\"horizon_months\": 6,");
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

START_TEST(a_draft_that_cannot_be_written_is_said_once)
{
    write_file(keep("store.db.drafts-%lu", (unsigned long)getuid()), "not a folder");
    start_planner("C.UTF-8", "lora-8b");
    press("Down", "Enter", "7", "Enter");
    wait_for("will not survive a crash");
    set_horizon("9");
    assert_lacks(wait_for("◂9▸"), "will not survive");
    press("w", "kept", "Enter");
    wait_for("Saved kept in Plans.");
}
END_TEST

SUITE(screen_plans)
{
    use_tmux(tests);
    tcase_add_test(tests, make_a_plan_from_nothing);
    tcase_add_test(tests, kill_it_and_recover);
    tcase_add_test(tests, work_lost_to_a_hang_up_can_wait_and_be_discarded);
    tcase_add_test(tests, two_planners_save_one_plan);
    tcase_add_test(tests, copy_rename_and_delete_are_undone);
    tcase_add_test(tests, compare_two_plans);
    tcase_add_test(tests, opening_asks_about_unsaved_work_first);
    tcase_add_test(tests, enter_right_behind_a_click_is_not_lost);
    tcase_add_test(tests, a_draft_that_cannot_be_written_is_said_once);
}
