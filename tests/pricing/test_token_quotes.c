/* Quotes that are priced by the token. */
#include "planner/catalog/offer.h"
#include "tests/support/stores.h"
#include "tests/support/support.h"

#define HEAD "Vendor,Model,"
#define LLAMA "Acme,Llama 3.1 70B,"
#define PRICED HEAD "Input $/1M tokens,Output $/1M tokens"
#define AT_60_80 LLAMA "0.60,0.80"
#define PRICES(input, output)                                                                      \
    "model=Llama 3.1 70B|purchase=api|chip=|usd_per_million_input_tokens=" input                   \
    "|usd_per_million_output_tokens=" output
#define USUAL PRICES("0.60", "0.80")

struct example {
    const char *sheet;
    const char *expected;
    const char *flag;
};

static const struct example readings[] = {
    {PRICED "\n" AT_60_80 "\n", USUAL},
    {HEAD "Input price per 1K tokens,Output price per 1K tokens\n" LLAMA "0.000075,0.0008\n",
     PRICES("0.075", "0.80")},
    {HEAD "input_cost_per_token,output_cost_per_token\n" LLAMA "7.5e-8,0.0000008\n",
     PRICES("0.075", "0.80")},
    {PRICED "\n" LLAMA "6.0E-01,1.25E+00\n", PRICES("0.60", "1.25")},
    {HEAD "Input,Output\n" LLAMA "$0.60 / MTok,$0.80/M\n", USUAL},
    {HEAD "Prompt ($/1M),Completion ($/1M),Cached input ($/1M)\n" AT_60_80 ",0.1\n",
     USUAL "|usd_per_million_cached_input_tokens=0.10"},
    {PRICED ",Cache read per 1K tokens\n" AT_60_80 ",0.00006\n",
     USUAL "|usd_per_million_cached_input_tokens=0.06"},
    {HEAD "\"Price per 1,000 input tokens\",\"Price per 1,000,000 output tokens\"\n" LLAMA
          "0.0006,0.80\n",
     USUAL},
    {HEAD "Input,Output,Unit\n" AT_60_80 ",USD per million tokens\n", USUAL},
    {HEAD "Input,Output\n,,$ per 1M tokens,$ per 1M tokens\n" AT_60_80 "\n", USUAL},
    {"Per-token pricing\nPrices in USD per 1M tokens\n" HEAD "Input,Output\n" AT_60_80 "\n", USUAL},
    {HEAD "Input,Output\n" AT_60_80 "\n", USUAL, "--unit=1M-tokens"},
    {HEAD "Input,Output\n" LLAMA "0.0000006,0.0000008\n", USUAL, "--unit=per-token"},
    {HEAD "Eingabe,Output $/MTok\n" AT_60_80 "\n", USUAL, "--map=Eingabe=input per 1M tokens"},
    {"Vendor;Model;Input (EUR/1M tokens);Output (EUR/1M tokens)\nAcme;Llama 3.1 70B;0,50;1,00\n",
     PRICES("0.55", "1.10") "|original_currency=EUR|usd_rate=1.1", "--rate=EUR=1.10"},
    {HEAD "Price per 1M tokens\n" LLAMA "0.88\n", PRICES("0.88", "0.88")},
    {HEAD "Price\n" LLAMA "$0.88 / MTok\n", PRICES("0.88", "0.88")},
    {HEAD "Price,Unit\n" LLAMA "0.00088,1K tokens\n", PRICES("0.88", "0.88")},
    {HEAD "Price\n" LLAMA "0.88\n", PRICES("0.88", "0.88"), "--unit=MTok"},
    {PRICED ",Blended $/1M tokens\n" AT_60_80 ",0.65\n", USUAL},
    {PRICED "\n" LLAMA "0.02,free\n", PRICES("0.02", "0.00")},
    {HEAD "Input $/MTok\n" LLAMA "0.02\n", PRICES("0.02", "0.00"), "--set=output=0"},
    {PRICED "\n" LLAMA "call us,call us\n", PRICES("", "")},
    {PRICED ",Type,Term\n" AT_60_80 ",Chat,none\n", USUAL "|notes=Type: Chat"},
    {"Vendor,Product,Input $/MTok,Output $/MTok\n" AT_60_80 "\n", USUAL "|instance="},
    {"Model: Llama 3.1 70B\nVendor,Input $/MTok,Output $/MTok\nAcme,0.6,0.8\n", USUAL},
    {PRICED
     ",Region,Credits,Monthly fee,Setup fee,Support,Payment terms,Start,Valid until\n" AT_60_80
     ",eu,5000,200,300,5%,Net 30,2027-02-01,2027-01-31\n",
     USUAL "|region=eu|credits_usd=5000.00|monthly_fee_usd=200.00|setup_fee_usd=300.00|"
           "support_share=0.05|payment_days=30|available_from=2027-02-01|valid_until=2027-01-31"},
    /* One sheet for machines and tokens. */
    {"Term: 1 year\n" PRICED ",$/GPU/hr\n" AT_60_80 ",\nAcme,H100,,,2.00\n", USUAL "|term_months="},
    {"Term: 1 year\n" PRICED ",$/GPU/hr\n" AT_60_80 ",\nAcme,H100,,,2.00\n",
     "chip=h100|model=|term_months=12|usd_per_hour=16.00"},
    /* Sheets of machines that use the same words. */
    {HEAD "Term,$/GPU/hr,Input tokens,Output tokens\nAcme,H100,1 yr,2.00,1024,128\n",
     "chip=h100|model=|usd_per_hour=16.00"},
    {"Vendor,GPU,Term,$/GPU/hr,Cost per 1M tokens\nAcme,H100,1 yr,2.00,0.31\n",
     "chip=h100|usd_per_hour=16.00|usd_per_million_input_tokens="},
};

static const struct example doubts[] = {
    {HEAD "Input,Output\n" AT_60_80 "\n",
     "in.csv:2: Input: '0.60' could be per token, per 1K or per 1M tokens; say which with --unit"},
    {"Per-token pricing\nRate limit: 1M tokens per minute\n" HEAD "Input,Output\n" AT_60_80 "\n",
     "could be per token, per 1K or per 1M tokens"},
    {HEAD "Input $/MTok,Output\n" AT_60_80 "\n", "Output: '0.80' could be per token"},
    {HEAD "Token price\n" LLAMA "0.88\n", "could be per token"},
    {PRICED "\n" LLAMA "$0.0006 per 1K tokens,0.8\n", "units that disagree"},
    {HEAD "Input,Output\n" LLAMA "$3 per 5M tokens,$4 per 5M tokens\n", "is not one number"},
    {HEAD "Input per token,Output per token\n" AT_60_80 "\n",
     "is $600,000.00 for a million tokens; check its unit"},
    {PRICED "\n" LLAMA "0.60,\n", "has no output price beside it"},
    {PRICED ",Cached $/MTok\n" AT_60_80 ",6\n", "is above the input price"},
    {PRICED ",Cached\n" AT_60_80 ",50%\n", "is a share"},
    {PRICED "\n" LLAMA "-0.60,0.80\n", "is negative"},
    {PRICED "\nAcme,,0.60,0.80\n", "model: is blank"},
    {PRICED ",Term\n" AT_60_80 ",12 months\n", "Term: '12 months' does not go with a per-token"},
    {PRICED ",GPU\n" AT_60_80 ",H100\n", "GPU: 'H100' does not go with a per-token"},
    {PRICED ",Prepay\n" AT_60_80 ",20%\n", "Prepay: '20%' does not go with a per-token"},
    {PRICED ",Payment terms\n" AT_60_80 ",20% upfront\n", "prepay_share: a per-token quote has no"},
    {PRICED ",$/GPU/hr\n" AT_60_80 ",2.00\n", "'2.00' does not go with a per-token"},
    {PRICED ",Purchase\n" AT_60_80 ",spot\n", "'spot' is not how tokens are bought"},
    {HEAD "Purchase,$/GPU/hr\n" LLAMA "api,2.00\n", "'2.00' is not a price for tokens"},
    {HEAD "Direction,Price per 1M tokens\n" LLAMA "Input,0.60\n", "is for 'Input' alone"},
    {HEAD "Input EUR/MTok,Output EUR/MTok\n" AT_60_80 "\n", "EUR needs an exchange rate"},
};

static const char *stored_quotes(void)
{
    return gpuplan("quotes", "--format", "csv").out;
}

static void import_llama(void)
{
    write_file("in.csv", PRICED ",Credits\n" AT_60_80 ",500\n");
    struct outcome run = gpuplan("import", "in.csv");
    ck_assert_msg(run.status == 0 && !strstr(run.err, "warning"), "%s", run.err);
}

START_TEST(a_sheet_is_understood_and_its_export_reads_back_the_same)
{
    write_file("in.csv", readings[_i].sheet);
    struct outcome run =
        gpuplan("import", "--dry-run", "--format", "csv", "in.csv", readings[_i].flag);
    assert_row(previewed(run), readings[_i].expected);
    write_file("again.csv", run.out);
    ck_assert_str_eq(gpuplan("import", "--dry-run", "--format", "csv", "again.csv").out, run.out);
}
END_TEST

START_TEST(a_doubt_names_its_cause)
{
    write_file("in.csv", doubts[_i].sheet);
    struct outcome run = gpuplan("import", "in.csv");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, doubts[_i].expected);
}
END_TEST

START_TEST(every_listing_shows_the_model_and_both_prices)
{
    import_llama();
    const char *listings[] = {gpuplan("quotes").out, gpuplan("prices", "--provider", "acme").out,
                              gpuplan("prices", "--history", "--provider", "acme").out};
    for (size_t i = 0; i < COUNT_OF(listings); i++) {
        assert_contains(listings[i], "Llama 3.1 70B");
        assert_contains(listings[i], "0.60/0.80");
    }
    assert_contains(gpuplan("quotes", "show", "1").out, "$0.60 a million input tokens; $0.80");
    assert_row(parse_csv(gpuplan("import", "in.csv", "--format", "csv").out), "already_stored=1");
    ck_assert_int_eq(gpuplan("check").status, 0);
}
END_TEST

START_TEST(a_change_keeps_what_it_does_not_name)
{
    import_llama();
    gpuplan("quotes", "change", "1", "output=$0.90 / MTok");
    assert_row(parse_csv(stored_quotes()), PRICES("0.60", "0.90") "|credits_usd=500.00");
    gpuplan("quotes", "change", "1", "price=0.0007 per 1K tokens");
    assert_row(parse_csv(stored_quotes()), PRICES("0.70", "0.70"));
    gpuplan("quotes", "change", "1", "model=Kimi K2");
    assert_row(parse_csv(stored_quotes()), "model=Kimi K2|usd_per_million_input_tokens=0.70");
    assert_contains(gpuplan("quotes", "change", "1", "term=1 year").err, "does not go with");
    gpuplan("undo");
    assert_row(parse_csv(stored_quotes()), PRICES("0.70", "0.70"));
}
END_TEST

START_TEST(model_names_the_chip_of_a_quote_for_machines)
{
    gpuplan("quotes", "add", "provider=acme", "model=h100", "term=1 yr", "price=2/GPU/hr");
    gpuplan("quotes", "change", "1", "model=h200");
    assert_row(parse_csv(stored_quotes()), "chip=h200|model=|usd_per_hour=16.00");
}
END_TEST

START_TEST(a_price_in_the_wrong_unit_is_flagged)
{
    write_file("in.csv", PRICED "\n" LLAMA "0.0006,0.0008\n");
    assert_contains(gpuplan("import", "in.csv").err, "$0.0006 a million tokens is implausibly low");
    write_file("in.csv", HEAD "Input per 1K tokens,Output per 1K tokens\n" AT_60_80 "\n");
    assert_contains(gpuplan("import", "in.csv").err,
                    "$600.00 a million tokens is implausibly high");
}
END_TEST

START_TEST(the_template_takes_a_per_token_row)
{
    const struct grid_row *header = parse_csv(gpuplan("template", "quotes").out)->items;
    const char *row = "Acme";
    for (size_t i = 1; i < header->count - 3; i++)
        row = keep("%s,", row);
    write_file("in.csv",
               keep("%s%s,Llama 3.1 70B,0.6,0.8\n", gpuplan("template", "quotes").out, row));
    assert_row(preview("in.csv"), USUAL);
}
END_TEST

START_TEST(a_packed_plan_carries_them)
{
    import_llama();
    write_file("plan.json", "{\"workloads\": [{\"name\": \"chat\", \"kind\": \"serving\", "
                            "\"model\": \"llama-3.1-70b\", \"peak_requests_per_s\": 2}]}");
    struct outcome run = gpuplan("plans", "pack", "plan.json", "-o", "plan.gpuplan");
    ck_assert_msg(run.status == 0, "%s", run.err);
    run = gpuplan("plans", "unpack", "plan.gpuplan", "theirs", "--db", "other.db");
    ck_assert_msg(run.status == 0, "%s", run.err);
    assert_row(parse_csv(gpuplan("quotes", "--format", "csv", "--db", "other.db").out), USUAL);
}
END_TEST

START_TEST(it_needs_both_prices_and_no_machine)
{
    struct offer offer;
    struct error err;
    record_blank(&offer_record, &offer);
    offer.purchase = PURCHASE_API;
    offer.model = "llama-3.1-8b";
    offer.input_micros_per_million = 20000;
    ck_assert(!offer_is_priced(&offer) && !offer_check(&offer, &err));
    assert_contains(err.cause, "usd_per_million_output_tokens: is blank");
    offer.output_micros_per_million = 0;
    ck_assert(offer_is_priced(&offer) && offer_check(&offer, &err));
    ck_assert_int_eq(offer_effective_hourly_micros(&offer), BLANK);
    offer.term_months = 12;
    ck_assert(!offer_check(&offer, &err));
    assert_contains(err.cause, "term_months: a per-token quote has no");
}
END_TEST

SUITE(token_quotes)
{
    tcase_add_loop_test(tests, a_sheet_is_understood_and_its_export_reads_back_the_same, 0,
                        COUNT_OF(readings));
    tcase_add_loop_test(tests, a_doubt_names_its_cause, 0, COUNT_OF(doubts));
    tcase_add_test(tests, every_listing_shows_the_model_and_both_prices);
    tcase_add_test(tests, a_change_keeps_what_it_does_not_name);
    tcase_add_test(tests, model_names_the_chip_of_a_quote_for_machines);
    tcase_add_test(tests, a_price_in_the_wrong_unit_is_flagged);
    tcase_add_test(tests, the_template_takes_a_per_token_row);
    tcase_add_test(tests, a_packed_plan_carries_them);
    tcase_add_test(tests, it_needs_both_prices_and_no_machine);
}
