/* The Prices and Chips views. */
#include "app/prices/quote_draft.h"
#include "tests/support/screen.h"
#include "tests/support/server.h"
#include "tests/support/stores.h"

/* 16 chips for the 8,760 hours of 2027. */
static void start_on_capacity(void)
{
    write_file("plan.json",
               json_of("{'start': '2027-01', 'horizon_months': 12, 'workloads': "
                       "[{'kind': 'capacity', 'chip': 'h100', 'gpus': 16, 'cluster': false}]}"));
    open_screen("C.UTF-8", "plan.json");
    type("6");
    expect("[All prices]");
}

static const char *stored_quotes(void)
{
    return gpuplan("quotes", "--format", "csv").out;
}

static const char *type_quote(const char *provider, const char *price)
{
    type("a", provider, "Enter", "h100", "Enter", "1 year", "Enter", price, "Enter", "Enter", "s");
    return expect("Saved quote");
}

START_TEST(enter_two_quotes_and_compare_them)
{
    start_on_capacity();
    assert_contains(type_quote("Acme", "1.50"), "$210k in total"); /* 16 x 8,760 x 1.50 */
    type("a", "Zenith", "Enter", "h100", "Enter", "12 months", "Enter", "9,636.00", "Enter");
    type("node-month", "Enter");
    expect("GPUs a node: ");
    type("8", "Enter", "s");
    const char *screen = expect("Saved quote 2");
    assert_contains(screen, "$1.65 a GPU-hour"); /* 9,636 / 730 / 8 */
    assert_contains(screen, "Ranked 2 of");
    assert_contains(screen, "$231k in total");
    assert_contains(screen, "(10.0%)");
    type("3");
    expect_no("Your quotes");
    expect_both("Acme", "Zenith");
}
END_TEST

START_TEST(a_half_typed_quote_survives_a_lost_connection)
{
    start_on_capacity();
    type("a", "Acme", "Enter", "h100", "Enter", "1 year", "Enter");
    expect("Price: ");
    open_screen("C.UTF-8", "plan.json");
    expect("You left a quote half typed");
    type("6", "a");
    expect("This is what you had typed");
    type("Down", "Down", "Down", "Enter", "1.50/GPU/hr", "Enter", "s");
    expect("$210k in total");
    assert_row(parse_csv(stored_quotes()), "provider=Acme|term_months=12|usd_per_hour=12.00");
    ck_assert_uint_eq(count_files(STORE ".drafts-*/*"), 0);
}
END_TEST

static void lose_the_connection(void)
{
    expect("$14.00"); /* 8 x 1.75 */
    open_screen("C.UTF-8", "plan.json");
}

static const struct {
    const char *key;
    const char *offer;
    size_t quotes_after;
} based_quotes[] = {{"Enter", "You left a change to Acme's h100 price unsaved", 1},
                    {"c", "You left a copy of Acme's h100 price unsaved", 2}};

START_TEST(a_change_or_a_copy_survives_a_lost_connection)
{
    start_on_capacity();
    type_quote("Acme", "1.50");
    type(based_quotes[_i].key, "Down", "Down", "Down", "Down", "Down", "Enter", "eu", "Enter");
    type("Home", "Down", "Down", "Down", "Enter", "1.75", "Enter");
    lose_the_connection();
    expect(based_quotes[_i].offer);
    type("r");
    expect("This is what you had typed");
    type("s");
    expect("$245k in total"); /* 16 x 8,760 x 1.75 */
    assert_row(table_of("quotes"), "provider=Acme|region=eu|usd_per_hour=14.00");
    ck_assert_uint_eq(table_of("quotes")->count - 1, based_quotes[_i].quotes_after);
    ck_assert_uint_eq(count_files(STORE ".drafts-*/*"), 0);
}
END_TEST

START_TEST(a_kept_change_waits_until_it_is_dropped)
{
    start_on_capacity();
    type_quote("Acme", "1.50");
    type("Enter", "Enter", "1.75", "Enter");
    lose_the_connection();
    type("l", "6", "Tab", "Enter");
    expect_both("This is what you had typed", "$14.00");
    type("n");
    expect("$12.00");
    ck_assert_uint_eq(count_files(STORE ".drafts-*/*"), 0);
    type("Enter", "1.75", "Enter");
    lose_the_connection();
    type("d");
    expect("Discarded what you had typed");
    ck_assert_uint_eq(count_files(STORE ".drafts-*/*"), 0);
    assert_row(table_of("quotes"), "provider=Acme|usd_per_hour=12.00");
}
END_TEST

START_TEST(typing_in_the_form_is_undone_and_redone)
{
    start_on_capacity();
    type_quote("Acme", "1.50");
    type("Enter", "Enter", "1.75", "Enter", "Up", "Enter", "2.25", "Enter");
    expect("$18.00"); /* 8 x 2.25 */
    static const char *const steps[][2] = {
        {"z", "$14.00"}, {"z", "$12.00"}, {"z", "nothing in this form to undo"},
        {"Z", "$14.00"}, {"n", "$12.00"}, {"z", "$14.00"}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        type(steps[i][0]);
        expect(steps[i][1]);
    }
    lose_the_connection();
    type("r", "s");
    expect("Saved quote 1");
    assert_row(table_of("quotes"), "provider=Acme|usd_per_hour=14.00");
}
END_TEST

static const char *const answers[] = {"r", "d", "l", "Escape"};

START_TEST(a_kept_quote_is_offered_after_a_kept_plan)
{
    start_on_capacity();
    type_quote("Acme", "1.50");
    type("1", "Home", "Down", "Enter", "24", "Enter", "6", "Enter", "Enter", "1.75", "Enter");
    lose_the_connection();
    expect("There is earlier work");
    type(answers[_i]);
    expect("You left a change to Acme's");
    type("r");
    expect("$14.00");
}
END_TEST

START_TEST(a_bad_value_is_explained_and_nothing_typed_is_lost)
{
    start_on_capacity();
    type("a", "北京云", "Enter", "h100", "Enter", "soon", "Enter", "call us", "Enter");
    expect("The price is not an amount");
    type("C-u", "€2", "Enter", "Enter");
    expect_both("is not a term", "Term: soon");
    type("1 year", "Enter");
    expect("Price: ");
    type("Escape");
    expect_no("Price: ");
    type("s");
    expect_both("!Exchange rate", "EUR needs an exchange rate");
    type("1", "6", "a");
    expect_both("what you had typed", "北京云");
    type("s", "Enter", "1.10", "Enter", "s");
    expect("Saved quote 1");
    assert_row(parse_csv(stored_quotes()), "provider=北京云|usd_per_hour=17.60|term_months=12");
}
END_TEST

START_TEST(a_per_token_quote_opens_at_its_prices_and_keeps_the_rest)
{
    gpuplan("quotes", "add", "provider=Acme", "model=Kimi K2", "input=0.60/MTok",
            "output=2.50/MTok");
    start_on_capacity();
    type("Tab");
    expect_both("Kimi K2", "0.60/2.50");
    type("Enter", "Enter", "0.55", "Enter", "s");
    expect("Saved quote 1");
    assert_row(parse_csv(stored_quotes()), "model=Kimi K2|usd_per_million_input_tokens=0.55|"
                                           "usd_per_million_output_tokens=2.50");
}
END_TEST

static const char *const stored_rows[] = {
    ("provider,chip,chips_per_instance,term_months,usd_per_hour,upfront_usd,prepay_share,credits_"
     "usd,"
     "support_share,monthly_fee_usd,setup_fee_usd,storage_usd_per_gb_month,egress_usd_per_gb,ramp,"
     "min_instances,spare_instances,payment_days,valid_until,network_gbps_per_gpu\n"
     "Acme,h100,8,6,17,1234.567,0.125,5000,0.05,900,7000,0.07,0.01,1:8; "
     "4:16,8,2,45,2027-02-01,400\n"),
    ("provider,chip,chips_per_instance,term_months,usd_per_hour,price_ramp\n"
     "Acme,h100,8,24,18.40,1:18.40; 13:16\n"),
    ("provider,chip,chips_per_instance,purchase,upfront_usd,install_usd,power_kw,lead_time_weeks\n"
     "Acme,h100,8,owned,250000,30000,10.2,12\n"),
    ("provider,model,usd_per_million_input_tokens,usd_per_million_output_tokens,credits_usd\n"
     "Acme,Llama 3.1 70B,0.075,0.80,500\n"),
    "provider,discount_share\naws,0.12\n"};

/* So no field is shown in one unit and read in another. */
START_TEST(what_the_form_shows_of_a_quote_reads_back_as_that_quote)
{
    const struct app *app = open_app(stored_rows[_i]);
    struct catalog quotes = {0};
    struct quote_draft shown = {0};
    struct quote_draft typed = {0};
    struct error err;
    ck_assert(app_load_quotes(app, &quotes, &err));
    quote_draft_start(&shown, app, DRAFT_CHANGE, quotes.offers.items);
    quote_draft_start(&typed, app, DRAFT_NEW, NULL);
    for (int f = 0; f < DRAFT_FIELDS; f++) {
        ck_assert_ptr_nonnull(draft_help(f));
        quote_draft_set(&typed, app, f, shown.typed[f]);
    }
    ck_assert_msg(!typed.fault, "%s", typed.fault);
    for (size_t c = 0; c < offer_record.column_count; c++) {
        const struct column *column = &offer_record.columns[c];
        struct label scratch[2];
        if (text_choice((const char *const[]){"id", "source", "original_price", NULL},
                        column->name) < 0)
            ck_assert_str_eq(record_format(column, &typed.batch.offers.items->offer, &scratch[0]),
                             record_format(column, quotes.offers.items, &scratch[1]));
    }
    quote_draft_free(&shown);
    quote_draft_free(&typed);
    catalog_free(&quotes);
}
END_TEST

START_TEST(changes_to_quotes_are_undone_and_redone)
{
    gpuplan("quotes", "add", "provider=Acme", "chip=h100", "term=1 yr", "price=2/GPU/hr",
            "prepay=12.5%", "notes=it's; \"firm\"");
    const char *states[4] = {stored_quotes()};
    start_on_capacity();
    type("Tab", "Enter", "Enter", "1.75", "Enter", "s");
    expect_both("Saved quote 1", "$14.00 on 2026-12-25 (-12.5%)");
    assert_row(parse_csv(states[1] = stored_quotes()), "usd_per_hour=14.00|prepay_share=0.125");
    type("c", "Home", "Enter", "Zenith", "Enter", "s");
    expect("Saved quote 2");
    assert_row(parse_csv(states[2] = stored_quotes()), "provider=Zenith|usd_per_hour=14.00");
    type("Home", "d");
    expect("Removed quote 1");
    assert_lacks(states[3] = stored_quotes(), "Acme");
    const char *const edits[] = {"the change to quote 1", "the new quote 2",
                                 "the removal of quote 1"};
    for (int i = 2; i >= 0; i--) {
        type("u");
        expect(keep("Undid %s", edits[i]));
        ck_assert_str_eq(stored_quotes(), states[i]);
    }
    for (int i = 0; i < 3; i++) {
        type("U");
        expect(keep("Redid %s", edits[i]));
        ck_assert_str_eq(stored_quotes(), states[i + 1]);
    }
    type("Tab", "Tab", "Home", "d");
    expect("undo that one first");
    type("End", "d");
    expect("Took back import 4");
    ck_assert_str_eq(stored_quotes(), states[2]);
}
END_TEST

START_TEST(an_unsaved_quote_outlasts_a_change_to_the_store)
{
    start_on_capacity();
    type_quote("Acme", "1.50");
    type("a", "aws", "Enter", "h200", "Enter", "1 year", "Enter", "3", "Enter", "Enter", "u");
    expect_both("Undid the new quote 1", "aws, 8x h200, reserved 12m");
    type("s");
    expect_both("Saved quote 1", "$24.00 an instance-hour");
}
END_TEST

START_TEST(redo_is_refused_once_another_program_has_changed_the_store)
{
    start_on_capacity();
    type_quote("Acme", "1.50");
    type("u");
    expect("Undid the new quote 1");
    gpuplan("quotes", "add", "provider=Other", "chip=h100", "term=1 yr", "price=2/GPU/hr");
    type("U");
    expect("the store has changed since then");
    assert_lacks(stored_quotes(), "Acme");
}
END_TEST

START_TEST(an_import_s_settings_are_undone_and_redone)
{
    write_file("euros.csv", "Vendor,GPU,Term,Price per GPU-hour\nAcme,H100,1 year,€1.50\n");
    start_on_capacity();
    type("i", "euros.csv", "Enter");
    expect("!Rate");
    type("Enter", "1.10", "Enter");
    expect("1 row ready");
    static const char *const steps[][2] = {{"Z", "nothing in this form to redo"},
                                           {"z", "!Rate"},
                                           {"z", "nothing in this form to undo"},
                                           {"Z", "1 row ready"}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        type(steps[i][0]);
        expect(steps[i][1]);
    }
    type("s");
    expect_both("added 1 offer", "$231k"); /* 16 x 8,760 x 1.50 x 1.10 */
}
END_TEST

START_TEST(an_ambiguous_sheet_is_settled_on_screen)
{
    write_file("vendor-reply.csv", "Vendor,GPU,GPUs per node,Term,Kosten,Valid until\n"
                                   "Acme,H100,8,1 year,€1.50,01/02/2027\n"
                                   "Broken,H100,8,whenever,€2,01/02/2027\n");
    start_on_capacity();
    type("i", "ven", "Tab", "Enter");
    expect_both("It cannot be read yet", "not understood");
    type("Enter", "Kosten", "Enter", "price per GPU-hour", "Enter");
    expect("!Rate");
    type("Enter", "1.10", "Enter");
    expect("!Dates");
    type("Enter", "day", "Enter");
    expect("1 row ready to store");
    type("s");
    expect("or press b to skip");
    assert_lacks(stored_quotes(), "Acme");
    type("b");
    expect("to be skipped");
    type("s");
    expect_both("added 1 offer; skipped 1", "$231k"); /* 16 x 8,760 x 1.50 x 1.10 */
    const char *stored = stored_quotes();
    assert_row(parse_csv(stored), "usd_per_hour=13.20|valid_until=2027-02-01");
    type("u");
    expect_both("Undid the import", "no quotes yet");
    type("U");
    expect("Redid the import");
    ck_assert_str_eq(stored_quotes(), stored);
}
END_TEST

/* The test holds the store's lock, so the import is under way when Esc comes. */
START_TEST(a_cancelled_import_stores_nothing)
{
    write_file("q.csv", "provider,chip,term,price per GPU-hour\nAcme,h100,1 year,2\n");
    start_on_capacity();
    type("i", "q.csv", "Enter");
    expect("1 row ready to store");
    sqlite3 *db = lock_store();
    hold_jobs();
    type("s");
    expect("Storing q.csv");
    type("Escape");
    expect("Cancelling");
    sqlite3_close(db);
    release_jobs();
    expect("Cancelled. Nothing was stored.");
    assert_lacks(gpuplan("imports").out, "q.csv");
}
END_TEST

static const char *oci_prices(void)
{
    return gpuplan("prices", "--instance", "BM.GPU.H100.8", "--format", "csv").out;
}

START_TEST(an_update_asks_first_and_can_be_undone)
{
    struct reply replies[] = {{"cetools", OCI_LIST}, {0}};
    const char *mirror = serve(replies);
    const char *before = oci_prices();
    start_on_capacity();
    type("r");
    expect_both("This uses the network", mirror);
    type("n");
    expect_no("This uses the network");
    ck_assert_str_eq(read_file("requests"), "");
    type("r", "c", "oci", "Enter", "Enter", "y");
    expect_both("The update added 1 row", "oci: updated");
    assert_row(parse_csv(oci_prices()), "usd_per_hour=72.00");
    assert_lacks(read_file("requests"), "retail");
    type("q", "Tab", "Tab");
    expect_both("[History]", "72.00");
    type("u");
    expect("Undid the update");
    ck_assert_str_eq(oci_prices(), before);
    stop_serving();
}
END_TEST

static const char *const stalls[] = {NULL, "HTTP/1.0 429 Slow\r\nRetry-After: 250\r\n\r\n"};

START_TEST(a_stalled_update_is_cancelled)
{
    struct reply replies[] = {{"AmazonEC2", stalls[_i]}, {"cetools", OCI_LIST}, {0}};
    serve(replies);
    start_on_capacity();
    hold_jobs();
    type("r", "y");
    await_progress("Updating aws-offers");
    type("7");
    expect("Best price:");
    type("Escape");
    release_jobs();
    expect("The update was cancelled, having added 0 rows");
    assert_lacks(read_file("requests"), "cetools");
    stop_serving();
}
END_TEST

/* All three totals are shown as $974k, so only their values can put them in order. */
START_TEST(a_column_sorts_by_its_values_and_not_by_its_text)
{
    write_file("q.csv", "provider,chip,chips_per_instance,term_months,usd_per_hour\n"
                        "Middle,h100,8,12,80.02\nDear,h100,8,12,80.04\nCheap,h100,8,12,80.00\n");
    ck_assert_int_eq(gpuplan("import", "q.csv").status, 0);
    start_on_capacity();
    type("Tab", "s", "Total", "Enter");
    const char *screen = expect("50%"); /* each one's best use is the least order */
    expect("$974k");                    /* 8,760 x (80 + 8 x 3.90 at Crusoe) */
    ck_assert_int_eq(place_on_screen(screen, "Middle").row,
                     place_on_screen(screen, "Cheap").row + 1);
    ck_assert_int_eq(place_on_screen(screen, "Dear").row, place_on_screen(screen, "Cheap").row + 2);
}
END_TEST

START_TEST(the_template_and_the_list_are_written)
{
    start_on_capacity();
    type("t", "Enter", "ask.csv", "Enter");
    expect("Wrote ask.csv");
    ck_assert_str_eq(read_file("ask.csv"), gpuplan("template", "quotes").out);
    type("f", "lambda", "Enter", "x", "Enter");
    expect("to offers.csv");
    ck_assert_uint_eq(parse_csv(read_file("offers.csv"))->count,
                      parse_csv(gpuplan("prices", "--provider=lambda", "--format=csv").out)->count);
}
END_TEST

/* The chip's figures are round, and 70.6B parameters in FP8 are more than its 40 GB. */
START_TEST(chips_show_their_unit_prices_and_lead_to_their_offers)
{
    write_file("chip.csv", "chip,vendor,family,memory_gb,memory_tb_s,tflops_bf16,scale_up_domain,"
                           "scale_up_gb_s_per_direction,topology\n"
                           "zx1,Zed,hopper,40,4,500,1,32,pcie\n");
    ck_assert_int_eq(gpuplan("import", "chip.csv").status, 0);
    gpuplan("quotes", "add", "provider=Acme", "chip=zx1", "chips_per_instance=1", "term=1 yr",
            "price=3/GPU/hr", "network_gbps_per_gpu=0");
    open_screen("C", "chat-70b");
    type("7", "f", "zx1", "Enter");
    const char *row = strstr(expect("llama-3.1-70b: no: needs"), "\n zx1 ");
    char cells[5][16];
    ck_assert_ptr_nonnull(row);
    ck_assert_int_eq(sscanf(row, " zx1 %*s %*s %*s %15s %15s %15s %15s %15s", cells[0], cells[1],
                            cells[2], cells[3], cells[4]),
                     5);
    ck_assert_str_eq(keep("%s %s %s %s %s", cells[0], cells[1], cells[2], cells[3], cells[4]),
                     "3.00 6.00 75.0 0.75 no");
    type("f", "C-u", "b200 180", "Enter", "Enter");
    assert_lacks(expect("b200 only"), "gb200");
    type("Escape");
    assert_contains(expect_no("b200 only"), "[All prices]");
}
END_TEST

SUITE(screen_prices)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, enter_two_quotes_and_compare_them);
    tcase_add_test(tests, a_half_typed_quote_survives_a_lost_connection);
    tcase_add_loop_test(tests, a_change_or_a_copy_survives_a_lost_connection, 0,
                        COUNT_OF(based_quotes));
    tcase_add_test(tests, a_kept_change_waits_until_it_is_dropped);
    tcase_add_test(tests, typing_in_the_form_is_undone_and_redone);
    tcase_add_loop_test(tests, a_kept_quote_is_offered_after_a_kept_plan, 0, COUNT_OF(answers));
    tcase_add_test(tests, a_bad_value_is_explained_and_nothing_typed_is_lost);
    tcase_add_test(tests, a_per_token_quote_opens_at_its_prices_and_keeps_the_rest);
    tcase_add_loop_test(tests, what_the_form_shows_of_a_quote_reads_back_as_that_quote, 0,
                        COUNT_OF(stored_rows));
    tcase_add_test(tests, changes_to_quotes_are_undone_and_redone);
    tcase_add_test(tests, an_unsaved_quote_outlasts_a_change_to_the_store);
    tcase_add_test(tests, redo_is_refused_once_another_program_has_changed_the_store);
    tcase_add_test(tests, an_import_s_settings_are_undone_and_redone);
    tcase_add_test(tests, an_ambiguous_sheet_is_settled_on_screen);
    tcase_add_test(tests, a_cancelled_import_stores_nothing);
    tcase_add_test(tests, an_update_asks_first_and_can_be_undone);
    tcase_add_loop_test(tests, a_stalled_update_is_cancelled, 0, COUNT_OF(stalls));
    tcase_add_test(tests, a_column_sorts_by_its_values_and_not_by_its_text);
    tcase_add_test(tests, the_template_and_the_list_are_written);
    tcase_add_test(tests, chips_show_their_unit_prices_and_lead_to_their_offers);
}
