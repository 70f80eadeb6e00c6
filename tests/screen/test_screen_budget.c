/* The Budget view, and exporting from the screen. */
#include "tests/support/screen.h"

/* 2027 has 8,760 hours, so one instance costs $87,600. A quarter of that is prepaid. */
static void start_on_a_reserved_year(const char *locale)
{
    write_file(
        "offers.csv",
        "provider,instance,chip,chips_per_instance,purchase,term_months,usd_per_hour,prepay_share\n"
        "acme,n,h100,8,reserved,12,10,0.25\nacme,n,h100,8,reserved,24,9,0\n");
    ck_assert_int_eq(gpuplan("import", "offers.csv").status, 0);
    write_file(
        "plan.json",
        json_of("{'start': '2027-01', 'only': {'providers': ['acme']}, 'workloads': ["
                "{'name': 'lab', 'kind': 'capacity', 'chip': 'h100', 'gpus': 8, 'months': 9}]}"));
    open_screen(locale, "plan.json");
    type("5");
}

START_TEST(every_page_shows_the_ledgers_figures)
{
    start_on_a_reserved_year("C.UTF-8");
    expect_both("Requested $87,600.00.", "27,480.00"); /* 21,900 + 744 x 7.50 */
    type("p");
    expect_both("FY2027-Q4", "38,100.00");
    type("Tab");
    expect_both("opex: prepayment", "21,900.00");
    type("v");
    assert_lacks(expect("Expense, USD"), "prepayment");
    type("Tab", "Tab");
    expect_both("Prepaid balance", "49,500.00");
    click("Orders");
    expect_both("Order by", "2027-12-31");
    type("Right");
    expect("Peak demand");
    type("]");
    expect("Contract 1 needs a lease review.");
}
END_TEST

START_TEST(periods_scroll_across_and_a_wide_window_shows_them_all)
{
    start_on_a_reserved_year("C");
    type("Tab");
    for (const char *c = expect("of 12 months"); *c; c++)
        ck_assert_int_lt((unsigned char)*c, 0x80);
    type(">", ">", ">", ">");
    expect("to 12 of 12 months");
    type("<", "<", "<", "<");
    expect(" 1 to ");
    resize_screen(200, 60);
    expect_both("2027-12", "2027-01");
}
END_TEST

START_TEST(settings_change_the_budget_and_the_export_agrees)
{
    start_on_a_reserved_year("C.UTF-8");
    type("Enter", "Down", "Enter", "20%", "Enter");
    expect("Requested $105,120.00 with tax. Ranked at $87,600.00.");
    type("Down", "Down", "Enter", "EUR", "Enter");
    expect_both("three-letter code", "Currency: EUR");
    type("=1.25", "Enter");
    expect("Requested EUR 84,096.00");
    type("End", "Enter", "研究", "Enter", "Tab", "Tab", "Tab");
    expect("研究: lab");
    type("e", "period", "Enter");
    expect("period: quarter");
    type("csv:", "Enter", "Enter");
    expect("csv: excel-europe");
    type("budget", "Enter", "Enter");
    expect("Wrote option 1 to plan-budget.csv: EUR 84,096.00 in all.");
    ck_assert_str_eq(run_program("cat", "plan-budget.csv").out,
                     gpuplan("export", "plan.json", "--set", "tax_share=0.2", "--set",
                             "currency=EUR=1.25", "--set", "lab.cost_centre=研究", "--layout",
                             "budget", "--by", "quarter", "--csv", "excel-europe", "-o", "-")
                         .out);
    type("u", "u");
    expect("Requested $105,120.00");
}
END_TEST

START_TEST(the_workbook_and_the_memo_are_those_of_the_command)
{
    start_on_a_reserved_year("C.UTF-8");
    type("e", "workbook", "Enter", "Enter");
    expect("Wrote option 1 to plan.xlsx: $87,600.00 in all.");
    type("e", "memo", "Enter", "Enter");
    expect("Wrote option 1 to plan.html: $87,600.00 in all.");
    ck_assert_int_eq(gpuplan("export", "plan.json", "-o", "a.xlsx").status, 0);
    ck_assert_int_eq(gpuplan("export", "plan.json", "-o", "a.html").status, 0);
    ck_assert_int_eq(run_program("cmp", "plan.xlsx", "a.xlsx").status, 0);
    ck_assert_int_eq(run_program("cmp", "plan.html", "a.html").status, 0);
}
END_TEST

START_TEST(a_setting_is_found_by_name_changed_and_reset)
{
    start_on_a_reserved_year("C.UTF-8");
    type("Enter", "/", "contingency", "Enter", "Enter", "7%", "Enter");
    expect_both("Requested $93,732.00 with contingency", " 7%│");
    type("DC");
    expect("Requested $87,600.00.");
}
END_TEST

START_TEST(with_no_option_the_settings_still_work)
{
    open_screen("C.UTF-8", "--set tpot_ms=0.5");
    type("5", "p", "Tab", ">", "v", "Down", "Enter", "Enter", "10", "Enter");
    expect("so there is no budget");
    type("Enter");
    expect("Year starts: 10");
}
END_TEST

SUITE(screen_budget)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, every_page_shows_the_ledgers_figures);
    tcase_add_test(tests, periods_scroll_across_and_a_wide_window_shows_them_all);
    tcase_add_test(tests, settings_change_the_budget_and_the_export_agrees);
    tcase_add_test(tests, the_workbook_and_the_memo_are_those_of_the_command);
    tcase_add_test(tests, a_setting_is_found_by_name_changed_and_reset);
    tcase_add_test(tests, with_no_option_the_settings_still_work);
}
