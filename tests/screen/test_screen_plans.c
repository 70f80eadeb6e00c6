/* The Plans view, saving, and recovering lost work. */
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "app/plans/autosave.h"
#include "tests/screen/team_plan.h"
#include "tests/support/screen.h"

#define OFFER "(r)estore it"

static void set_horizon(const char *months)
{
    type("1", "Home", "Down", "Enter", months, "Enter");
    expect(keep("◂%s▸ month", months));
}

static void find_plan(const char *name)
{
    type("8", "Home", "/", name, "Enter");
}

START_TEST(work_lost_to_a_hang_up_can_wait_and_be_discarded)
{
    open_screen("C.UTF-8", "lora-8b");
    set_horizon("7");
    close_screen();
    open_screen("C.UTF-8", "");
    expect(OFFER);
    type("l", "8", "Down", "d");
    assert_lacks(expect("Deleted lora-8b"), "Unsaved work from earlier");
    type("u");
    expect("Unsaved work from earlier");
    find_plan("lora-8b");
    expect("7 months from 2027-01");
    type("Q");
    ck_assert(has_quit());
    open_screen("C.UTF-8", "");
    expect(OFFER);
    type("d");
    expect("Discarded");
    set_horizon("9");
    type("q", "n");
    ck_assert(has_quit());
    assert_lacks(open_screen("C.UTF-8", ""), OFFER);
}
END_TEST

/* The files were left by release 0.1.0, when its terminal hung up. */
static void leave_released_drafts(void)
{
    const char *folder = keep("store.db.drafts-%lu", (unsigned long)getuid());
    ck_assert_int_eq(run_program("cp", "-R", project_path("tests/data/drafts"), folder).status, 0);
    ck_assert_int_eq(
        gpuplan("quotes", "add", "provider=Acme", "chip=h100", "term=1 yr", "price=1.50/GPU/hr")
            .status,
        0);
}

START_TEST(drafts_that_the_release_wrote_still_open)
{
    leave_released_drafts();
    open_screen("C.UTF-8", "");
    expect_both(OFFER, "earlier work on lora-8b");
    type("r");
    expect_both("7 months│", "You left a change to Acme's h100 price unsaved");
    type("r");
    expect("$14.00"); /* 8 x 1.75 */
    type("6", "a");
    expect_both("Zénith", "h200");
}
END_TEST

START_TEST(copy_rename_and_delete_are_undone)
{
    save_team_plan();
    open_screen("C.UTF-8", "team");
    type("8", "c", "team", "Enter");
    expect_both("called 'team' already", "Name of the copy: team");
    type("2", "Enter", "r", "spare", "Enter");
    expect("Renamed team2 to spare.");
    type("d", "Home", "r", "crew", "Enter", "w");
    expect("Saved crew in Plans.");
    ck_assert_str_eq(saved("spare"), "");
    type("u");
    expect("'crew' has been saved again meanwhile");
    type("u", "u");
    expect("Undid deleting spare");
    ck_assert_str_eq(saved("spare"), saved("crew"));
    type("u", "u");
    expect("Undid the copy team2");
    ck_assert_uint_eq(parse_csv(gpuplan("plans", "--format", "csv").out)->count, 2);
    type("U", "Home", "d");
    expect("open, unsaved");
    ck_assert_str_ne(saved("team2"), "");
    type("u", "Q");
    ck_assert(has_quit());
}
END_TEST

START_TEST(compare_two_plans)
{
    save_team_plan();
    ck_assert_int_eq(gpuplan("plans", "save", "team", "wider", "--set", "gpus=24").status, 0);
    open_screen("C", "chat-70b");
    find_plan("team");
    expect("$11.9k");
    type("Space", "Down", "Space");
    expect("$11,904.00");
    const char *screen = expect("$35,712.00 (+$23.8k)");
    assert_contains(screen, "capacity: ");
    assert_contains(screen, "$35.7k, *acme");
    assert_lacks(screen, "Horizon");
    assert_lacks(screen, "like for like");
    type("x");
    expect("$11,904.00 (-$23.8k)");
    type("q", "v");
    expect("like for like");
}
END_TEST

START_TEST(opening_asks_about_unsaved_work_first)
{
    save_team_plan();
    write_file("broken.json", "{\n\"horizon\": 3}");
    open_screen("C.UTF-8", "team");
    set_horizon("4");
    type("8", "o");
    expect("Save your changes before opening another plan?");
    type("y", "bro", "Tab", "Enter");
    expect("broken.json:2:");
    assert_contains(saved("team"), "\"horizon_months\": 4,");
    type("C-u", "te", "Tab", "Enter");
    expect("Opened team.json.");
    set_horizon("6");
    type("8");
    click("lora-8b");
    type("Enter", "n");
    expect("Opened lora-8b.");
    type("u", "w");
    expect("Saved team.json.");
    assert_contains(read_file("team.json"), "\"horizon_months\": 6,");
}
END_TEST

START_TEST(a_draft_that_cannot_be_written_is_said_once)
{
    write_file(keep("store.db.drafts-%lu", (unsigned long)getuid()), "not a folder");
    open_screen("C.UTF-8", "lora-8b");
    type("Down", "Enter", "7", "Enter");
    expect("will not survive a crash");
    set_horizon("9");
    assert_lacks(expect("◂9▸"), "will not survive");
    type("w", "kept", "Enter");
    expect("Saved kept in Plans.");
}
END_TEST

SUITE(screen_plans)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, work_lost_to_a_hang_up_can_wait_and_be_discarded);
    tcase_add_test(tests, drafts_that_the_release_wrote_still_open);
    tcase_add_test(tests, copy_rename_and_delete_are_undone);
    tcase_add_test(tests, compare_two_plans);
    tcase_add_test(tests, opening_asks_about_unsaved_work_first);
    tcase_add_test(tests, a_draft_that_cannot_be_written_is_said_once);
}
