/* Tracking an approved plan on the screen. */
#include "tests/support/tmux.h"
#include "tests/support/tracked_plan.h"

START_TEST(from_a_bill_to_a_saved_variance)
{
    approve_a_year("");
    write_file("march-bill.csv", read_file(project_path("tests/data/bill.csv")));
    write_file("variance.csv", "old");
    start_planner("C.UTF-8", "plan.json");
    press("5", "t");
    wait_for("approved 2026-12-25");
    press("Enter");
    wait_for("FOCUS bill");
    press("mar", "Tab");
    wait_for("march-bill.csv");
    press("Enter");
    const char *screen =
        wait_for_both("Actual $29,855.04 against $29,280.00 to date: $575.04 over.", "no bill");
    assert_contains(screen, "10/31 d");
    press("Tab");
    wait_for("p2.xlarge");
    press("o", "match", "Enter");
    wait_for("between several");
    press("p2.xlarge; Goodwill", "Enter");
    wait_for("$525.94 over");
    press("Tab", "v", "Down", "/", "x", "Enter");
    wait_for("against EffectiveCost");
    press("e", "Enter");
    wait_for("Overwrite it?");
    press("y");
    wait_for("Wrote the variance");
    ck_assert_str_eq(read_file("variance.csv"),
                     gpuplan("actuals", "year", "march-bill.csv", "--basis", "expense", "--match",
                             "p2.xlarge", "--match", "Goodwill", "--format", "csv")
                         .out);
    press("b", "C-u", "offers.csv", "Enter");
    wait_for("is not a FOCUS bill");
    press("Down", "q");
    wait_for("Requested $87,600.00.");
}
END_TEST

SUITE(screen_actuals)
{
    use_tmux(tests);
    tcase_add_test(tests, from_a_bill_to_a_saved_variance);
}
