/* Approving, comparing and packing plans on the screen. */
#include "tests/screen/team_plan.h"
#include "tests/support/screen.h"

START_TEST(approve_change_a_price_see_the_diff_and_export_the_old_figures)
{
    write_team_plan();
    const char *approved = gpuplan("export", "team.json", "-o", "-").out;
    open_screen("C.UTF-8", "team.json");
    expect(" 1 month│");
    type("5", "A");
    expect("Approve option 1 as:");
    expect("This freezes a request for $11,904.00");
    type("fy27", "Enter");
    expect("Approved option 1 as fy27");
    type("6", "Tab", "Enter", "Enter", "2.25", "Enter", "s");
    expect("Saved quote 1");
    type("8");
    expect_both("frozen at the prices of " TEST_TODAY, "$11,904.00");
    type("R");
    const char *page = expect("The same choice at today's prices: $13,392.00");
    assert_contains(page, "+$1,488.00  other rates"); /* $2 more for 744 hours */
    type("e");
    expect("Export the approved fy27 as:");
    type("Enter");
    expect("fy27.csv");
    type("Enter");
    expect("$11,904.00 in all");
    ck_assert_str_eq(read_file("fy27.csv"), approved);
    type("8", "d", "yes", "Enter");
    expect("fy27 stays approved");
    type("d", "withdraw", "Enter");
    expect_no("Approved plans");
}
END_TEST

START_TEST(two_plans_are_compared_by_price_quantity_and_mix)
{
    write_team_plan();
    ck_assert_int_eq(gpuplan("plans", "save", "team.json", "big", "--set", "gpus=24").status, 0);
    open_screen("C", "team.json");
    type("8", "Down", "v");
    expect_both("more or fewer GPU-hours", "+$23,808.00");
    type("Enter");
    expect("big, option 1: $35,712.00");
    type("x");
    expect("-$23,808.00");
}
END_TEST

START_TEST(a_plan_is_packed_visited_and_taken_in)
{
    write_team_plan();
    open_screen("C.UTF-8", "team.json");
    type("8", "p");
    expect("team.gpuplan");
    type("Enter");
    expect("1 confidential quote");
    close_screen();
    ck_assert_int_eq(gpuplan("undo").status, 0);
    open_screen("C.UTF-8", "lora-8b");
    type("8", "o", "team.gpuplan", "Enter");
    expect_both("brings its own prices", "acme");
    type("5", "A");
    expect("Not in a packed plan");
    type("8", "i", "Enter");
    expect("Saved team, and added 1 quote");
    type("Q");
    expect("with the new quotes");
    type("/", "team", "Enter");
    expect("acme");
}
END_TEST

SUITE(screen_approvals)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, approve_change_a_price_see_the_diff_and_export_the_old_figures);
    tcase_add_test(tests, two_plans_are_compared_by_price_quantity_and_mix);
    tcase_add_test(tests, a_plan_is_packed_visited_and_taken_in);
}
