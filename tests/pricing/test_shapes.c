/* Quote sheets in the shapes that vendors use, and the terms in their prose. */
#include "tests/support/support.h"

#define H100 "chip=h100|chips_per_instance=8|"
#define YEAR "purchase=reserved|term_months=12|"
#define EXACTLY(nodes) "|min_instances=" #nodes "|max_instances=" #nodes

static const struct {
    const char *file;
    size_t offers;
    const char *rows[3];
    const char *flag;
} sheets[] = {
    {"aws-private.csv",
     2,
     {H100 "purchase=savings-plan|term_months=36|usd_per_hour=20.92" EXACTLY(16),
      "chip=h200|term_months=12|usd_per_hour=34.82"},
     "--provider=aws"},
    {"billing-annual.csv",
     6,
     {"term_months=12|prepay_share=1|prepay_due=",
      "term_months=24|prepay_share=1|prepay_due=every 3 months",
      "term_months=18|prepay_share=0.5|payment_days=30"}},
    {"blank-carry.csv",
     4,
     {"provider=Nimbus|" H100 "term_months=24|usd_per_hour=16.00",
      "chip=h200|term_months=24|usd_per_hour=20.80"}},
    {"bom.csv",
     1,
     {"provider=Example "
      "Systems|chip=gb200|chips_per_instance=72|purchase=owned|upfront_usd=3150000.00|min_"
      "instances=2|"
      "install_usd=227000.00|support_usd=280000.00|support_months=36"}},
    {"chips-over-terms.csv", 4, {"chip=h200|term_months=36|usd_per_hour=19.20"}},
    {"currency-tab.xlsx",
     2,
     {"usd_per_hour=16.00|original_currency=", "usd_per_hour=18.00|original_currency=EUR"},
     "--rate=EUR=1.25"},
    {"desc.csv",
     11,
     {"provider=D|" H100 "usd_per_hour=16.00", "provider=G|chip=h200|chips_per_instance=8",
      "provider=K|chip=h100"}},
    {"dollar-min.csv", 2, {"provider=Nimbus|min_instances=4", "provider=Stratus|min_instances=5"}},
    {"email.txt",
     2,
     {H100 YEAR "usd_per_hour=17.20" EXACTLY(16), "chip=h200|usd_per_hour=20.40"},
     "--provider=Nimbus"},
    {"ethernet.csv", 1, {"network_gbps_per_gpu=0"}},
    {"formfactor.csv", 2, {"chip=h100-pcie|usd_per_hour=14.80", "chip=h100|usd_per_hour=17.20"}},
    {"gb200-nodes-gpus.csv", 1, {"chip=gb200|chips_per_instance=4|usd_per_hour=22.00" EXACTLY(18)}},
    {"h100x8.csv",
     9,
     {H100 "term_months=12", H100 "term_months=3", "chip=l40s|chips_per_instance=4"}},
    {"key-value.csv",
     1,
     {"provider=Nimbus|chip=h200|term_months=24|usd_per_hour=20.40|prepay_share=0.2" EXACTLY(16)}},
    {"matrix-term-rows.csv",
     9,
     {H100 YEAR "usd_per_hour=17.20", "chip=b200|purchase=on-demand|usd_per_hour=47.92"}},
    {"month-col.csv", 1, {"term_months=24|ramp=1:8; 4:16; 7:32"}, "--set=term=24 months"},
    {"monthly-comma.csv", 1, {"usd_per_hour=20.00"}},
    {"monthly-fee.csv", 1, {"usd_per_hour=20.80|monthly_fee_usd="}},
    {"notes-terms.csv",
     2,
     {H100 "prepay_share=1|min_instances=32", "provider=Stratus|chip=h100-pcie"}},
    {"od-only-term.csv", 1, {"purchase=reserved|term_months=36|usd_per_hour=14.40"}},
    {"order-form.csv",
     1,
     {"provider=Nimbus GPU|chip=h200|term_months=24|usd_per_hour=20.80|available_from=2027-04-01|"
      "prepay_share=0.15|payment_days=30|storage_usd_per_gb_month=0.06|monthly_fee_usd=" EXACTLY(
          32)}},
    {"owned.csv",
     2,
     {"chip=gb200|chips_per_instance=72|upfront_usd=3150000.00|min_instances=2|lead_time_weeks=20",
      "chip=b200|chips_per_instance=8|upfront_usd=410000.00|min_instances=4"}},
    {"quarter.csv",
     7,
     {"provider=Nimbus|available_from=2027-06-30|valid_until=2027-01-31",
      "provider=Stratus|available_from=2027-03-15", "provider=Fog|available_from=2027-04-01"}},
    {"ramp-down.csv",
     4,
     {"ramp=1:32; 13:16; 19:8", "provider=Cirrus|ramp=1:8; 4:16; 7:32",
      "ramp=1:8; 4:16|available_from=2027-01-01"}},
    {"ramp-rows.csv", 1, {"term_months=24|ramp=1:8; 4:16; 7:32|price_ramp="}},
    {"reply.txt",
     2,
     {"chip=h100|prepay_share=|payment_days=30|valid_until=2027-01-31" EXACTLY(16),
      "chip=b200|prepay_share=0.25"}},
    {"section-rows.csv",
     3,
     {"purchase=on-demand|usd_per_hour=23.92", YEAR "usd_per_hour=17.60",
      "term_months=36|usd_per_hour=14.40"}},
    {"sp.csv", 1, {"purchase=savings-plan|term_months=36"}},
    {"struck.xlsx", 1, {"usd_per_hour=16.40"}},
    {"terms-sheet.xlsx",
     1,
     {"usd_per_hour=18.00|prepay_share=0.3|min_instances=32|valid_until=2027-01-31"},
     "--rate=EUR=1.25"},
    {"title-aud.csv", 1, {"usd_per_hour=12.40|original_currency=AUD"}, "--rate=AUD=0.5"},
    {"title-prepay.csv", 1, {"min_instances=32|prepay_share=1|prepay_due=signing"}},
    {"title-term.csv", 1, {"purchase=reserved|term_months=36"}},
    {"transposed.csv",
     3,
     {"provider=Nimbus|" H100 YEAR "usd_per_hour=17.20|prepay_share=0.1",
      "provider=Cirrus|chip=h200|term_months=24"}},
    {"two-row-header.csv", 2, {YEAR "usd_per_hour=17.60", "term_months=36|usd_per_hour=14.40"}},
    {"upfront-total.csv", 1, {"usd_per_hour=16.00|prepay_share=0.2|upfront_usd="}},
    {"vendors-across.csv", 5, {"provider=coreweave|chip=b200|" YEAR "usd_per_hour=39.20"}},
    {"volume-tiers.csv",
     3,
     {"min_instances=1|max_instances=7", "min_instances=8|max_instances=31",
      "min_instances=32|max_instances="}},
    {"year-col.csv", 1, {"term_months=36|price_ramp=1:17.60; 13:16.00; 25:14.40|ramp="}},
    {"years-interleaved.csv",
     2,
     {"chip=h100|term_months=24|ramp=1:16; 13:32", "chip=h200|price_ramp=1:22.40; 13:20.80"}},
};

static const char *path_of(const char *file)
{
    return project_path(keep("tests/data/sheets/%s", file));
}

START_TEST(a_sheet_is_read_as_its_vendor_meant)
{
    const struct grid *rows = preview(path_of(sheets[_i].file), sheets[_i].flag);
    ck_assert_uint_eq(rows->count - 1, sheets[_i].offers);
    for (size_t i = 0; i < COUNT_OF(sheets->rows) && sheets[_i].rows[i]; i++)
        assert_row(rows, sheets[_i].rows[i]);
    ck_assert_int_eq(gpuplan("import", path_of(sheets[_i].file), sheets[_i].flag).status, 0);
    write_file("out.csv", gpuplan("quotes", "--format", "csv").out);
    assert_contains(gpuplan("import", "out.csv").err, "added 0 offers");
}
END_TEST

static const char *const stopped[][2] = {
    {"month-col.csv", "Month: the rows are the phases of one deal"},
    {"title-aud.csv", "AUD needs an exchange rate"},
    {"currency-tab.xlsx", "[EUR]:2: Price per GPU-hour: EUR needs"},
    {"terms-sheet.xlsx", "EUR needs an exchange rate"},
    {"unquoted3.csv", "'$14,600' is cut in two"}};

START_TEST(a_sheet_that_cannot_be_costed_stores_nothing)
{
    struct outcome run = gpuplan("import", path_of(stopped[_i][0]));
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, stopped[_i][1]);
    ck_assert_uint_eq(table_of("quotes")->count, 1);
}
END_TEST

#define ROW(heading, cell)                                                                         \
    "Vendor,GPU,Term,$/GPU/hr,Nodes," heading "\nA,H100 SXM,1 yr,2,16,\"" cell "\"\n"
#define DESCRIBED(text) "Vendor,Description,Term,$/GPU/hr\nA,\"" text "\",1 yr,2\n"
#define BILL                                                                                       \
    "Part Number,Description,Qty,Unit Price,Extended Price\nS1,HGX B200 "                          \
    "server,2,$400000,$800000\n"

/* 16 nodes of 8 at $2 are $186,880 a month and $2,242,560 a year. */
static const char *const doubts[][2] = {
    {ROW("Total contract value", "$3,000,000"),
     "'$3,000,000' disagrees with $/GPU/hr '2', which comes to $2,242,560"},
    {ROW("Monthly fee", "$200,000"), "is too large for a fee, and is not the rent"},
    {ROW("Notes", "Price assumes 36-month commitment"), "disagrees with Term '1 yr'"},
    {ROW("Notes", "PCIe cards"), "disagrees with 'H100 SXM'"},
    {ROW("Notes", "3% annual increase"), "bears on the price"},
    {ROW("Notes", "5% off if prepaid"), "bears on the price"},
    {ROW("Notes", "in Canadian dollars"), "names CAD"},
    {ROW("Notes", "deposit required"), "Notes: 'deposit required'"},
    {ROW("Escalator", "3%"), "is in a column that bears on the price"},
    {ROW("Billing", "Quarterly"), "could be in advance or in arrears"},
    {ROW("Start date,End date", "2027-01-01\",\"2028-12-31"),
     "disagrees with the row's term of 12 months"},
    {"Vendor,GPU,Term,On-demand $/GPU/hr\nA,H100,3 years,2\n", "Term: '3 years' does not go with"},
    {"Vendor,GPU,Months,Nodes,$/GPU/hr\nA,H100,1-3,8,2\nA,H100,7-12,16,2\n", "does not follow on"},
    {"Vendor,GPU,$/GPU/hr\n1 year\nA,H100,2\nFlexible on-demand burst machines\nA,H100,3\n",
     "in.csv:4: 'Flexible"},
    {DESCRIBED("H100 or H200"), "could be h100"},
    {DESCRIBED("1/2 H100 MIG slice"), "could be h100"},
    {DESCRIBED("A100 40GB/80GB, with InfiniBand"), "could be a100-40 or a100-80"},
    {"Vendor: A\n" BILL "W1,Support,2,$1000,$2000\n", "does not say how long it lasts"},
    {"Vendor: A\n" BILL "C1,Cables,2,$1000,$2000\n,Total,,,$900000\n",
     "is not the sum of the lines"},
};

START_TEST(what_disagrees_or_is_not_costed_stops_the_import)
{
    write_file("in.csv", doubts[_i][0]);
    struct outcome run = gpuplan("import", "in.csv");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, doubts[_i][1]);
}
END_TEST

START_TEST(a_total_settles_what_a_bare_quantity_counts)
{
    write_file("in.csv",
               "Vendor,GPU,Qty,Term,$/GPU/hr,Total contract value\nA,8x H100,16,1 yr,2,$2242560\n"
               "B,8x H100,16,1 yr,2,$280320\nC,8x H100,,1 yr,2,$420480\n");
    const struct grid *rows = preview("in.csv");
    assert_row(rows, "provider=A" EXACTLY(16));
    assert_row(rows, "provider=B" EXACTLY(2));
    assert_row(rows, "provider=C" EXACTLY(3));
}
END_TEST

START_TEST(each_deal_is_said_back_with_its_total)
{
    assert_contains(gpuplan("import", path_of("order-form.csv")).err,
                    "prepaid 15%; from 2027-04-01; in all $11,661,312 for 32 nodes (256 GPUs)\n");
    assert_contains(gpuplan("import", path_of("bom.csv")).err, "in all $7,314,000 for 2 systems");
}
END_TEST

#define POOL(chip, months, gpus)                                                                   \
    "{'start': '2027-01', 'horizon_months': " #months                                              \
    ", 'only': {'providers': ['A']}, 'workloads': "                                                \
    "[{'kind': 'capacity', 'chip': '" chip "', 'gpus': " #gpus "}]}"

static struct sums sums_for(const char *sheet, const char *plan)
{
    const struct result *result = rank_offers(sheet, plan);
    ck_assert_uint_gt(result->ranking.options.count, 0);
    return sum_ledger(result, result->ranking.options.items);
}

START_TEST(a_quarter_in_advance_is_paid_as_it_starts)
{
    struct sums sums = sums_for(ROW("Billing", "Quarterly in advance"), POOL("h100", 12, 128));
    static const int days[] = {90, 0, 0, 91, 0, 0, 92, 0, 0, 92, 0, 0};
    for (size_t m = 0; m < COUNT_OF(days); m++)
        ck_assert_int_eq(sums.cash_by_month[m], 24L * days[m] * 128 * 200);
    ck_assert_int_eq(sums.expense_by_month[1], 672L * 128 * 200);
}
END_TEST

START_TEST(a_falling_ramp_is_owed_as_it_falls)
{
    struct sums sums = sums_for(
        "Vendor,GPU,Term,$/GPU/hr,Ramp,Prepay\nA,H100,6 months,2,1:2; 2:4; 4:3; 6:1 nodes,10%\n",
        POOL("h100", 6, 8));
    static const int node_hours[] = {2 * 744, 4 * 672, 4 * 744, 3 * 720, 3 * 744, 720};
    for (size_t m = 0; m < COUNT_OF(node_hours); m++)
        ck_assert_int_eq(sums.expense_by_month[m], 1600L * node_hours[m]);
    ck_assert_int_eq(sums.cash, sums.expense);
}
END_TEST

START_TEST(quoted_support_takes_the_place_of_the_assumption)
{
    struct sums sums =
        sums_for("Vendor: A\nLead time: 0\n" BILL "W1,5-year support,2,$30000,$60000\n",
                 POOL("b200", 48, 16));
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_SUPPORT], 6000000);
    ck_assert_int_eq(sums.cash, sums.expense);
}
END_TEST

SUITE(shapes)
{
    tcase_add_loop_test(tests, a_sheet_is_read_as_its_vendor_meant, 0, (int)COUNT_OF(sheets));
    tcase_add_loop_test(tests, a_sheet_that_cannot_be_costed_stores_nothing, 0,
                        (int)COUNT_OF(stopped));
    tcase_add_loop_test(tests, what_disagrees_or_is_not_costed_stops_the_import, 0,
                        (int)COUNT_OF(doubts));
    tcase_add_test(tests, a_total_settles_what_a_bare_quantity_counts);
    tcase_add_test(tests, each_deal_is_said_back_with_its_total);
    tcase_add_test(tests, a_quarter_in_advance_is_paid_as_it_starts);
    tcase_add_test(tests, a_falling_ramp_is_owed_as_it_falls);
    tcase_add_test(tests, quoted_support_takes_the_place_of_the_assumption);
}
