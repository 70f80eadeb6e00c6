/* The request for quotes, the replies, and the views that a decision is made from. */
#include "tests/support/screen.h"
#include "tests/support/support.h"

#define PLAN project_path("tests/data/bids/plan.json")
#define STRATUS                                                                                    \
    "Vendor,Name,GPU,GPUs per node,Term,Price per GPU-hour,Min nodes,Prepay,Payment terms,Valid "  \
    "until,Exit rights,SLA\n"

static void import_bids(void)
{
    ck_assert_int_eq(gpuplan("import", project_path("tests/data/bids/quotes.csv")).status, 0);
}

static void import_second_round(const char *price)
{
    write_file(
        "second.csv",
        keep(STRATUS
             "Stratus,S-1,H100,8,24 months,%s,8,5%%,Net 30,2027-01-31,90 days notice,99.9%%\n",
             price));
    ck_assert_int_eq(gpuplan("import", "second.csv").status, 0);
}

START_TEST(a_request_says_what_is_wanted_and_nothing_of_rivals)
{
    write_file(
        "plan.json",
        json_of(
            "{'name': 'Secret', 'start': '2027-02', 'only': {'providers': ['aws'], 'purchase': "
            "['savings-plan', 'reserved']}, "
            "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 16, 'regions': ['us']}]}"));
    const char *text = gpuplan("request", "plan.json").out;
    const struct grid *sheet = parse_csv(text);
    assert_row(sheet, "requested_gpus=16|requested_start=2027-02-01|region=us|chip=h100|purchase="
                      "reserved|term_months=12|price=|provider=|instance=");
    assert_row(sheet, "term_months=6");
    assert_lacks(text, "aws");
    assert_lacks(text, "us-east");
    assert_lacks(text, "Secret");
    ck_assert_int_eq(gpuplan("request", "plan.json", "-o", "ask.xlsx").status, 0);
    assert_contains(gpuplan("request", "plan.json", "-o", "ask.xlsx").err, "may be filled in");
}
END_TEST

START_TEST(a_filled_in_request_reads_back)
{
    import_bids();
    const struct grid *sheet = parse_csv(gpuplan("request", PLAN).out);
    struct buffer reply = {0};
    for (size_t row = 0; row < sheet->count; row++) {
        for (size_t i = 0; i < sheet->items[0].count; i++) {
            const char *heading = sheet->items[0].cells[i];
            const char *cell = grid_cell(&sheet->items[row], i);
            cell = row == 1 && text_equal(heading, "provider") ? "Acme" : cell;
            cell = row == 1 && text_equal(heading, "price") ? "1.90" : cell;
            buffer_printf(&reply, "%s%s", i ? "," : "", cell);
        }
        buffer_printf(&reply, "\n");
    }
    write_file("reply.csv", reply.bytes);
    buffer_free(&reply);
    const struct grid *offers = preview("reply.csv");
    ck_assert_uint_eq(offers->count, 2);
    assert_row(offers, "provider=Acme|chip=h100|purchase=reserved|term_months=36|usd_per_hour=15."
                       "20|min_instances=");
    assert_lacks(gpuplan("import", "reply.csv").err, "requested");
}
END_TEST

START_TEST(the_first_page_of_compare_decides)
{
    import_bids();
    open_screen("C.UTF-8", PLAN);
    type("3");
    expect_both("total           $5,300,275", "signed now      $5,400,275");
    expect_both("$1,723,968", "prepayment      $1,304,678");
    expect_both("due by       2027-01-15", "34% under $2.36");
    expect_both("effective rate", "price to win");
    expect_no("present value");
    type("Enter");
    expect("present value");
}
END_TEST

START_TEST(a_second_round_shows_what_moved)
{
    import_bids();
    import_second_round("1.45");
    const struct grid *compared = table_of("compare", PLAN);
    ck_assert_str_eq(csv_cell(compared, 3, "since_last_round"),
                     "rate $1.45, was $1.75 | prepayment 5%, was 10%");
    ck_assert_uint_eq(compared->count, 4); /* Nimbus, Cirrus, and Stratus once */
    assert_contains(gpuplan("rank", PLAN).out, "(revised by quote 5)");
}
END_TEST

START_TEST(a_changed_quote_shows_what_moved)
{
    import_bids();
    ck_assert_int_eq(gpuplan("quotes", "change", "3", "payment_days=90").status, 0);
    assert_contains(gpuplan("compare", PLAN, "--format", "csv").out, "payment net 90, was net 60");
}
END_TEST

START_TEST(a_price_that_has_since_gone_up_is_flagged)
{
    import_bids();
    import_second_round("1.95");
    assert_contains(gpuplan("rank", PLAN, "--set", "providers=stratus").out,
                    "Stratus has revised quote 2 with quote 5");
}
END_TEST

/* Stratus alone wins only near $0.50, as it must then be renewed. Beside Cirrus it is nearly level.
 */
START_TEST(the_price_to_win_allows_for_other_commitments)
{
    import_bids();
    import_second_round("1.45");
    const struct grid *compared = table_of("compare", PLAN);
    ck_assert_double_gt(csv_number(compared, 3, "price_to_win_usd_per_gpu_hour"), 1.2);
    ck_assert_double_lt(csv_number(compared, 3, "price_to_win_usd_per_gpu_hour"), 1.45);
}
END_TEST

/* Each vendor's two lines carry the plan together: 8 GPUs of each chip for 8,760 hours. */
START_TEST(vendors_with_many_lines_are_compared_whole)
{
    struct buffer sheet = {0};
    buffer_printf(&sheet, "vendor,gpu,gpus per node,term,price per gpu-hour\n");
    for (int v = 0; v < 5; v++)
        buffer_printf(&sheet, "v%d,H100,8,12 months,2.%d0\nv%d,B200,8,12 months,5.%d0\n", v, v, v,
                      v);
    write_file("bids.csv", sheet.bytes);
    buffer_free(&sheet);
    write_file("plan.json",
               json_of("{'start': '2027-01', 'only': {'providers': ['v0', 'v1', 'v2', 'v3', "
                       "'v4']}, 'workloads': "
                       "[{'name': 'a', 'kind': 'capacity', 'chip': 'h100', 'gpus': 8}, "
                       "{'name': 'b', 'kind': 'capacity', 'chip': 'b200', 'gpus': 8}]}"));
    ck_assert_int_eq(gpuplan("import", "bids.csv").status, 0);
    const struct grid *compared = table_of("compare", "plan.json");
    ck_assert_uint_eq(compared->count, 5);
    for (size_t v = 0; v < 4; v++)
        ck_assert_double_eq_tol(csv_number(compared, v + 1, "total_usd"),
                                8 * 8760 * (7 + 0.2 * (double)v), 0.01);
    ck_assert_double_eq_tol(csv_number(compared, 2, "price_to_win_factor"), 7 / 7.2, 1e-5);
    assert_contains(gpuplan("rank", "plan.json").out, "Your quotes, each by its best use:");
}
END_TEST

START_TEST(the_timeline_has_the_dates_to_sign_and_renew)
{
    import_bids();
    open_screen("C.UTF-8", keep("%s --set providers=cirrus", PLAN));
    type("5", "Left", "Left");
    expect_both("Peak demand", "sign  2027-02-01");
    expect_both("order 2027-08-01", "renew 2028-02-01");
    expect_both("█", "░");
}
END_TEST

START_TEST(the_screen_writes_a_request)
{
    import_bids();
    open_screen("C.UTF-8", PLAN);
    type("O", "C-u", "ask.csv", "Enter");
    expect("Wrote ask.csv");
    ck_assert_str_eq(read_file("ask.csv"), gpuplan("request", PLAN).out);
}
END_TEST

SUITE(negotiation)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, a_request_says_what_is_wanted_and_nothing_of_rivals);
    tcase_add_test(tests, a_filled_in_request_reads_back);
    tcase_add_test(tests, the_first_page_of_compare_decides);
    tcase_add_test(tests, a_second_round_shows_what_moved);
    tcase_add_test(tests, a_changed_quote_shows_what_moved);
    tcase_add_test(tests, a_price_that_has_since_gone_up_is_flagged);
    tcase_add_test(tests, the_price_to_win_allows_for_other_commitments);
    tcase_add_test(tests, vendors_with_many_lines_are_compared_whole);
    tcase_add_test(tests, the_timeline_has_the_dates_to_sign_and_renew);
    tcase_add_test(tests, the_screen_writes_a_request);
}
