/* An approved plan against bills. */
#include "base/io/file.h"
#include "tests/support/support.h"
#include "tests/support/tracked_plan.h"

#define HEADER                                                                                     \
    "ServiceProviderName,ChargePeriodStart,ChargePeriodEnd,BillingCurrency,ChargeCategory,"        \
    "ChargeDescription,BilledCost,EffectiveCost,CommitmentDiscountId,CommitmentDiscountStatus\n"
#define JANUARY ",2027-01-01T00:00:00Z,2027-02-01T00:00:00Z,"
#define BILL project_path("tests/data/bill.csv")
#define actuals(...) gpuplan("actuals", "year", __VA_ARGS__)
#define months(...) months_of(actuals("--format", "csv", __VA_ARGS__))

void approve_a_year(const char *finance)
{
    write_file("offers.csv",
               "provider,instance,chip,chips_per_instance,purchase,term_months,"
               "usd_per_hour,prepay_share\nacme,octo-box,h100,8,reserved,12,10,0.25\n");
    ck_assert_int_eq(gpuplan("import", "offers.csv").status, 0);
    write_file(
        "plan.json",
        json_of(keep("{'start': '2027-01', 'only': {'providers': ['acme']}, 'finance': {%s}, "
                     "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}",
                     finance)));
    ck_assert_int_eq(gpuplan("approve", "plan.json", "--name", "year").status, 0);
}

static const struct grid *months_of(struct outcome run)
{
    ck_assert_msg(run.status == 0, "%s", run.err);
    return parse_csv(run.out);
}

START_TEST(cash_with_a_missing_month_and_a_part_month)
{
    approve_a_year("'tax_share': 0.2");
    const struct grid *grid = months(BILL);
    /* 21,900 + 744 x 7.50 */
    assert_row(grid, "month=2027-01|provider=acme|coverage=whole|plan=27480.00|actual=27900.25|"
                     "variance=420.25");
    assert_row(grid,
               "month=2027-02|coverage=no-bill|plan=5040.00|actual=|variance=|forecast=5040.00");
    /* 240 hours at 7.50, against 2,000 less January's refund. */
    assert_row(grid, "month=2027-03|coverage=part|billed_hours=240|plan_to_date=1800.00|"
                     "actual=1899.75|variance=99.75|forecast=5679.75");
    assert_row(grid, "month=2027-01|provider=aws|plan=0.00|variance=55.04|variance_share=");
    assert_row(grid, "month=2026-12|coverage=outside-plan|plan=|actual=27.52|variance=");
    struct outcome run = actuals(BILL, "--format", "json");
    const cJSON *totals = cJSON_GetObjectItem(parse_json(run.out), "totals");
    ck_assert_double_eq(number_at(totals, "forecast"), 88175.04);
    ck_assert_double_eq(number_at(totals, "not_compared"), 17520);
    /* Running charges are 7,955.04 against 7,380, and 58,320 of them are to come. */
    ck_assert_double_eq_tol(number_at(totals, "forecast_at_trend"),
                            29855.04 + 58320 * 7955.04 / 7380, 0.006);
    assert_contains(run.err, "2027-02 has no bill from acme");
    assert_contains(run.err, "Not counted: -$49.10 in 2 doubtful rows");
    assert_row(months(BILL, "--complete"), "month=2027-03|coverage=whole|variance=-3680.25");
    assert_row(months(BILL, "--match", "goodwill"), "month=2027-03|actual=1849.75");
    assert_row(months(BILL, "--map", "AWS=acme"), "month=2027-01|actual=27955.29");
}
END_TEST

START_TEST(expense_takes_a_correction_in_the_month_that_it_corrects)
{
    approve_a_year("");
    const struct grid *grid = months(BILL, "--basis", "expense");
    assert_row(grid, "month=2027-01|provider=acme|plan=7440.00|actual=7760.00|basis=expense");
    assert_row(grid, "month=2027-03|plan_to_date=2400.00|actual=2600.00");
}
END_TEST

static const struct {
    const char *provider;
    const char *description;
    const char *verdict;
    const char *subject;
} sightings[] = {
    {"AWS", "USE1-SpotUsage:p5en.48xlarge", "counted", "p5en.48xlarge"},
    {"AWS", "Training ml.p4d.24xlarge", "counted", "p4d.24xlarge"},
    {"AWS", "Linux g5g.4xlarge", "doubtful", "g5g.4xlarge"},
    {"AWS", "Linux t4g.large with gp3", "ignored", "Other"},
    {"Microsoft", "NDsr H100 v5 Series - ND96isrH100v5", "counted", "Standard_ND96isr_H100_v5"},
    {"Microsoft", "NVadsA10v5 Series - NV36ads A10 v5", "doubtful", "NV36ads"},
    {"Google Cloud", "Nvidia L4 GPU running in Americas", "counted", "l4"},
    {"Google Cloud", "A3 Instance Ram running in Americas", "counted", "a3"},
    {"Google Cloud", "L4 load balancer", "ignored", "Other"},
    {"Google Cloud", "Nvidia Tesla K80 GPU", "doubtful", "Nvidia Tesla K80 GPU"},
    {"Microsoft", "A2 Instance", "ignored", "Other"},
    {"AWS", "NULL", "doubtful", ""},
    {"ACME", "Octo Box hours", "counted", "octo-box"},
};

START_TEST(accelerators_are_told_from_the_rest)
{
    approve_a_year("");
    write_file("b.csv", keep(HEADER "%s" JANUARY "USD,Usage,%s,5,5,,\n", sightings[_i].provider,
                             sightings[_i].description));
    const cJSON *report = parse_json(actuals("b.csv", "--format", "json").out);
    const cJSON *finding = cJSON_GetObjectItem(report, "findings")->child;
    ck_assert_str_eq(text_at(finding, "verdict"), sightings[_i].verdict);
    ck_assert_str_eq(text_at(finding, "subject"), sightings[_i].subject);
}
END_TEST

START_TEST(a_shared_commitment_counts_as_far_as_accelerators_used_it)
{
    approve_a_year("");
    write_file("a.csv", HEADER "AWS" JANUARY "USD,Purchase,Savings plan,1000,0,sp-1,\n"
                               "AWS" JANUARY "USD,Usage,Not used,0,200,sp-1,Unused\n"
                               "AWS" JANUARY "USD,Purchase,Savings plan,77,0,sp-2,\n");
    write_file("b.csv", HEADER "AWS" JANUARY "USD,Usage,p5.48xlarge,0,600,sp-1,Used\n"
                               "AWS" JANUARY "USD,Usage,m5.large,0,200,sp-1,Used\n");
    assert_row(months("a.csv", "b.csv"), "provider=aws|actual=750.00");
    assert_row(months("a.csv", "b.csv", "--basis", "expense"), "provider=aws|actual=750.00");
    assert_contains(actuals("a.csv", "b.csv").err, "$77.00 in 1 doubtful row");
    assert_row(months("a.csv", "b.csv", "--match", "sp-2"), "provider=aws|actual=827.00");
}
END_TEST

START_TEST(a_bill_is_counted_once_however_it_arrives)
{
    approve_a_year("");
    const char *once = actuals(BILL, "--format", "csv").out;
    struct outcome run = run_program(
        "sh", "-c", "gzip -c \"$1\" > b.gz; \"$0\" actuals year - b.gz b.gz --format csv < \"$1\"",
        program_path(), BILL);
    ck_assert_str_eq(run.out, once);
    assert_contains(run.err, "b.gz has the same rows as -");
    run_program("sh", "-c", "head -3 \"$0\" > early.csv", BILL);
    assert_contains(actuals("early.csv", BILL).err, "repeats at least 2 rows of early.csv");
}
END_TEST

START_TEST(a_bill_without_accelerators_is_a_real_zero_and_a_fee_does_not_fill_a_month)
{
    approve_a_year("");
    write_file("b.csv",
               HEADER "acme" JANUARY "USD,Usage,Support,5,5,,\n"
                      "acme,2027-01-01 00:00,2027-01-02 00:00,USD,Usage,CPU,5,5,,\n"
                      "acme,2027-01-01T21:00-08:00,2027-01-02T05:59:59Z,USD,Usage,CPU,5,5,,\n");
    assert_row(months("b.csv"), "month=2027-01|billed_hours=30|plan_to_date=22125.00|actual=0.00");
    /* 21,900, the fee of 4,836, and 30 of 744 hours of the other 744 dollars. */
    write_file("fee.csv", HEADER "acme" JANUARY "USD,Usage,H100 reservation,4836,0,,\n");
    assert_row(months("b.csv", "fee.csv"), "month=2027-01|plan_to_date=26766.00|actual=4836.00");
}
END_TEST

START_TEST(currencies_and_fractions_of_a_cent)
{
    approve_a_year("'currency': 'EUR=1.25'");
    struct buffer text = {0};
    buffer_printf(&text, HEADER "acme" JANUARY "EUR,Usage,H100,100,0,,\nacme" JANUARY
                                "GBP,Usage,H100,100,0,,\n");
    for (int i = 0; i < 25000; i++)
        buffer_printf(&text, "acme" JANUARY "USD,Usage,H100,5E-7,0,,\n");
    write_file("b.csv", text.bytes);
    buffer_free(&text);
    assert_contains(actuals("b.csv").err, "b.csv:3: GBP needs an exchange rate");
    /* 100 + 100 x 1.50 / 1.25 + 0.0125 / 1.25 */
    assert_row(months("b.csv", "--rate", "GBP=1.50"),
               "month=2027-01|plan=21984.00|actual=220.01|currency=EUR");
}
END_TEST

static const struct {
    const char *bill;
    const char *message;
} mistakes[] = {
    {"", "b.csv: is empty"},
    {"PAR1", "is Parquet"},
    {"a,b\n1,2\n", "is not a FOCUS bill"},
    {HEADER "acme" JANUARY "USD,Usage,H100,NULL,5,,\n",
     "b.csv:2: this accelerator row has no BilledCost"},
    {HEADER "acme" JANUARY "USD,Usage,H100,lots,5,,\n",
     "b.csv:2: BilledCost: 'lots' is not a number"},
    {HEADER "acme" JANUARY "USD,Usage,H100,\"1,234\",5,,\n", "or give --decimal"},
    {HEADER "acme" JANUARY "USD,Usage,H100,1e30,5,,\n", "cannot be a cost"},
    {HEADER "acme,01/02/2027,02/02/2027,USD,Usage,H100,5,5,,\n", "or give --dates"},
    {HEADER "acme,,,USD,Usage,H100,5,5,,\n", "b.csv:2: ChargePeriodStart"},
    {HEADER "acme" JANUARY ",Usage,H100,5,5,,\n", "name it with --currency"},
    {HEADER "acme" JANUARY "USD,Usage,H100,5", "is the file cut off?"},
};

START_TEST(a_bad_bill_is_explained)
{
    approve_a_year("");
    write_file("b.csv", mistakes[_i].bill);
    struct outcome run = actuals("b.csv");
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, mistakes[_i].message);
}
END_TEST

START_TEST(a_providers_name_stays_text)
{
    approve_a_year("");
    write_file("b.csv", HEADER "=1+1\033[2J" JANUARY "USD,Credit,H100,-5,-5,,\n");
    struct outcome run = actuals("b.csv");
    assert_lacks(run.out, "\033");
    assert_lacks(run.err, "\033");
    const char *csv = actuals("b.csv", "--format", "csv").out;
    assert_contains(csv, ",'=1+1");
    assert_contains(csv, ",-5.00,-5.00,");
}
END_TEST

static double billed_for(const struct grid *sample, const char *instance)
{
    double usd = 0;
    for (size_t row = 1; row < sample->count; row++)
        if (strstr(csv_cell(sample, row, "ChargeDescription"), instance))
            usd += strtod(csv_cell(sample, row, "BilledCost"), NULL);
    return usd;
}

START_TEST(the_finops_foundations_sample)
{
    const char *path = sample_path("prices/feeds/focus/focus-1.0-sample.csv");
    approve_a_year("");
    const struct grid *sample = parse_csv(read_file(path));
    double known = billed_for(sample, "g5.4xlarge");
    double unknown = billed_for(sample, "g3.4xlarge");
    assert_row(months(path), keep("month=2024-09|provider=aws|actual=%.2f", known));
    assert_row(months(path, "--match", "g3.4xlarge"), keep("actual=%.2f", known + unknown));
    const char *warnings = actuals(path).err;
    assert_contains(warnings, keep("$%.2f in 2 doubtful rows", unknown));
    assert_contains(warnings, "round EffectiveCost");
}
END_TEST

SUITE(actuals)
{
    tcase_add_test(tests, cash_with_a_missing_month_and_a_part_month);
    tcase_add_test(tests, expense_takes_a_correction_in_the_month_that_it_corrects);
    tcase_add_loop_test(tests, accelerators_are_told_from_the_rest, 0, COUNT_OF(sightings));
    tcase_add_test(tests, a_shared_commitment_counts_as_far_as_accelerators_used_it);
    tcase_add_test(tests, a_bill_is_counted_once_however_it_arrives);
    tcase_add_test(tests,
                   a_bill_without_accelerators_is_a_real_zero_and_a_fee_does_not_fill_a_month);
    tcase_add_test(tests, currencies_and_fractions_of_a_cent);
    tcase_add_loop_test(tests, a_bad_bill_is_explained, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_providers_name_stays_text);
    tcase_add_test(tests, the_finops_foundations_sample);
}
