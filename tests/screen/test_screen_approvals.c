/* Approving, comparing and packing plans on the screen. */
#include "tests/support/tmux.h"

/* 8 chips at $16 an hour, for January 2027's 744 hours, cost $11,904. */
static void write_team_plan(void)
{
    open_app("provider,chip,chips_per_instance,purchase,usd_per_hour\nacme,h100,8,on-demand,16\n");
    write_file("team.json",
               json_of("{'horizon_months': 1, 'only': {'providers': ['acme']}, "
                       "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"));
}

START_TEST(approve_change_a_price_see_the_diff_and_export_the_old_figures)
{
    write_team_plan();
    const char *approved = gpuplan("export", "team.json", "-o", "-").out;
    start_planner("C.UTF-8", "team.json");
    wait_for(" 1 month│");
    press("5", "A");
    wait_for("Approve option 1 as:");
    wait_for("This freezes a request for $11,904.00");
    press("fy27", "Enter");
    wait_for("Approved option 1 as fy27");
    press("6", "Tab", "Enter", "Enter", "2.25", "Enter", "s");
    wait_for("Saved quote 1");
    press("8");
    wait_for_both("frozen at the prices of " TEST_TODAY, "$11,904.00");
    press("R");
    const char *page = wait_for("The same choice at today's prices: $13,392.00");
    assert_contains(page, "+$1,488.00  other rates"); /* $2 more for 744 hours */
    press("e");
    wait_for("Export the approved fy27 as:");
    press("Enter");
    wait_for("fy27.csv");
    press("Enter");
    wait_for("$11,904.00 in all");
    ck_assert_str_eq(read_file("fy27.csv"), approved);
    press("8", "d", "yes", "Enter");
    wait_for("fy27 stays approved");
    press("d", "withdraw", "Enter");
    wait_until_gone("Approved plans");
    stop_planner();
}
END_TEST

START_TEST(two_plans_are_compared_by_price_quantity_and_mix)
{
    write_team_plan();
    ck_assert_int_eq(gpuplan("plans", "save", "team.json", "big", "--set", "gpus=24").status, 0);
    start_planner("C", "team.json");
    press("8", "Down", "v");
    wait_for_both("more or fewer GPU-hours", "+$23,808.00");
    press("Enter");
    wait_for("big, option 1: $35,712.00");
    press("x");
    wait_for("-$23,808.00");
    stop_planner();
}
END_TEST

START_TEST(a_plan_is_packed_visited_and_taken_in)
{
    write_team_plan();
    start_planner("C.UTF-8", "team.json");
    press("8", "p");
    wait_for("team.gpuplan");
    press("Enter");
    wait_for("1 confidential quote");
    stop_planner();
    ck_assert_int_eq(gpuplan("undo").status, 0);
    start_planner("C.UTF-8", "lora-8b");
    press("8", "o", "team.gpuplan", "Enter");
    wait_for_both("brings its own prices", "acme");
    press("5", "A");
    wait_for("Not in a packed plan");
    press("8", "i", "Enter");
    wait_for("Saved team, and added 1 quote");
    press("Q");
    wait_for("with the new quotes");
    press("/", "team", "Enter");
    wait_for("acme");
    stop_planner();
}
END_TEST

SUITE(screen_approvals)
{
    use_tmux(tests);
    tcase_add_test(tests, approve_change_a_price_see_the_diff_and_export_the_old_figures);
    tcase_add_test(tests, two_plans_are_compared_by_price_quantity_and_mix);
    tcase_add_test(tests, a_plan_is_packed_visited_and_taken_in);
}
