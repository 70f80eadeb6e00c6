/* Tracking an approved plan on the screen. */
#include "tests/support/screen.h"
#include "tests/support/tracked_plan.h"

START_TEST(from_a_bill_to_a_saved_variance)
{
    approve_a_year("");
    write_file("march-bill.csv", read_file(project_path("tests/data/bill.csv")));
    write_file("variance.csv", "old");
    open_screen("C.UTF-8", "plan.json");
    type("5", "t");
    expect("approved 2026-12-25");
    type("Enter");
    expect("FOCUS bill");
    type("mar", "Tab");
    expect("march-bill.csv");
    type("Enter");
    const char *screen =
        expect_both("Actual $29,855.04 against $29,280.00 to date: $575.04 over.", "no bill");
    assert_contains(screen, "10/31 d");
    type("Tab");
    expect("p2.xlarge");
    type("o", "match", "Enter");
    expect("between several");
    type("p2.xlarge; Goodwill", "Enter");
    expect("$525.94 over");
    type("Tab", "v", "Down", "/", "x", "Enter");
    expect("against EffectiveCost");
    type("e", "Enter");
    expect("Overwrite it?");
    type("y");
    expect("Wrote the variance");
    ck_assert_str_eq(read_file("variance.csv"),
                     gpuplan("actuals", "year", "march-bill.csv", "--basis", "expense", "--match",
                             "p2.xlarge", "--match", "Goodwill", "--format", "csv")
                         .out);
    type("b", "C-u", "offers.csv", "Enter");
    expect("is not a FOCUS bill");
    type("Down", "q");
    expect("Requested $87,600.00.");
}
END_TEST

SUITE(screen_actuals)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, from_a_bill_to_a_saved_variance);
}
