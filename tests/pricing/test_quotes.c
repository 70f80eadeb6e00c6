/* Quote sheets, as people write them. */
#include "tests/support/stores.h"
#include "tests/support/support.h"

START_TEST(the_vendor_sheet_reads_as_worked_out)
{
    const char *path = project_path("tests/data/quotes/vendor-sheet.csv");
    const struct grid *rows = preview(path);
    ck_assert_uint_eq(rows->count, 5);
    assert_row(rows,
               "provider=coreweave|chip=h100|purchase=reserved|term_months=24|usd_per_hour=18.40|"
               "prepay_share=0.2|min_instances=8|valid_until=2027-01-31|as_of=2026-12-18");
    assert_row(rows, "provider=aws|chip=h200|term_months=12|usd_per_hour=38.50");
    assert_row(rows,
               "provider=azure|chip=gb200|term_months=36|usd_per_hour=40.00|min_instances=18");
    assert_row(rows, "provider=gcp|chip=b200|usd_per_hour=");
    assert_contains(gpuplan("import", path).err, "vendor-sheet.csv:8: unpriced ('call us')");
}
END_TEST

START_TEST(euros_need_a_rate_and_keep_their_original)
{
    const char *path = project_path("tests/data/quotes/european.csv");
    struct outcome run = gpuplan("import", path);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "european.csv:2: Price per GPU-hour: EUR needs an exchange rate");
    assert_contains(run.err, "--rate EUR=");
    assert_row(preview(path, "--rate", "EUR=1.10"),
               "provider=Nuage "
               "Privé|region=Zürich|chip=h100|term_months=12|usd_per_hour=18.48|valid_until=2027-"
               "01-31|original_price=2.10 EUR per GPU-hour|original_currency=EUR|usd_rate=1.1");
    assert_row(preview(path, "--rate", "1.10"), "usd_per_hour=18.48");
}
END_TEST

START_TEST(a_price_with_no_unit_is_never_guessed)
{
    const char *path = project_path("tests/data/quotes/no-unit.csv");
    struct outcome run = gpuplan("import", path);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "no-unit.csv:2: price: '6.50' could be per GPU or per node");
    assert_contains(run.err, "--unit gpu-hour");
    ck_assert_uint_eq(parse_csv(gpuplan("quotes", "--format", "csv").out)->count, 1);
    assert_row(preview(path, "--unit", "gpu-hour"), "usd_per_hour=52.00");
    assert_row(preview(path, "--unit", "node-hour"), "usd_per_hour=6.50");
}
END_TEST

#define BASE "Vendor,GPU,GPUs per node,Term,"
#define ACME "Acme,H100,8,12 months,"
#define PRICED BASE "$/GPU/hr,"
#define AT_2 ACME "2.00,"

/* Each expected figure is worked out beside it or is in the sheet. */
static const struct {
    const char *sheet;
    const char *expected;
    const char *flag;
    const char *second_flag;
} readings[] = {
    {BASE "Monthly price per node\n" ACME "\"14,600.00\"\n", "usd_per_hour=20.00"},
    {BASE "Annual cost per GPU (USD)\n" ACME "17520\n",
     "usd_per_hour=16.00"}, /* 8 x 17,520 / 8,760 */
    {BASE "Price\n" ACME "$2.25/GPU/hr\n", "usd_per_hour=18.00"},
    {BASE "Price\n,,,,USD per GPU-hour\n" ACME "2.25\n", "usd_per_hour=18.00"},
    {BASE "Price\n" ACME "2.25\n\"All prices are per GPU per hour, before tax\"\n",
     "usd_per_hour=18.00"},
    {BASE "Nodes,Total contract value\n" ACME "10,$1.752M\n", /* / 87,600 hours */
     "usd_per_hour=20.00|min_instances=10|max_instances=10"},
    {"Vendor,GPU,Term,GPUs,TCV,GPUs per node\nAcme,H100,1 yr,80,1752000,8\n", "usd_per_hour=20.00"},
    {"Vendor,GPU,GPUs/node,Term,Price per rack-month\nAcme,GB200,4,3y,525600\n", /* / 730 / 18 */
     "usd_per_hour=40.00|step_instances=18|term_months=36"},
    {"Vendor,GPU,Term,Price per rack per hour\nAcme,GB200 NVL72,two years,700\n",
     "chips_per_instance=72|usd_per_hour=700.00|term_months=24"},
    {"Vendor,Product,Term (years),Hourly rate\nAmazon,p5.48xlarge,3,24\n",
     "provider=aws|chip=h100|chips_per_instance=8|term_months=36|usd_per_hour=24.00"},
    {"Supplier,SKU,Commitment,Price per node-hour\nAcme,ND96isr H100 v5,1 Year,30\n",
     "instance=Standard_ND96isr_H100_v5|network_gbps_per_gpu=400"},
    {"Vendor,Accelerator,Term,$/node/hr\nAcme,8x NVIDIA A100 80GB SXM4,6 mo,11\n",
     "chip=a100-80|chips_per_instance=8"},
    {"Vendor,GPU,Term,$/node/hr\nAcme,NVIDIA DGX B200 192GB,36M,30\n",
     "chip=b200|chips_per_instance=8|term_months=36"},
    {"Vendor,GPU,Term,$/GPU/hr\nAcme,H100 PCIe,none,2\n",
     "chip=h100-pcie|chips_per_instance=1|purchase=on-demand"},
    {"Vendor,GPU,VRAM (GB),Term,$/GPU/hr\nAcme,A100,40,1 yr,1\n", "chip=a100-40|usd_per_hour=8.00"},
    {"Vendor,GPU,Type,$/GPU/hr\nOracle Cloud Infrastructure,AMD Instinct MI300X,Pay as you go,3\n",
     "provider=oci|chip=mi300x|purchase=on-demand"},
    {"Vendor,GPU,On-demand $/GPU/hr,1-year $/GPU/hr,3-year "
     "$/GPU/hr,Prepay\nAcme,H200,4,3,N/A,10%\n",
     "purchase=reserved|term_months=12|usd_per_hour=24.00|prepay_share=0.1"},
    {"Vendor,GPU,On-demand $/GPU/hr,1-year $/GPU/hr,Prepay\nAcme,H200,4,3,10%\n",
     "purchase=on-demand|usd_per_hour=32.00|prepay_share="},
    {BASE "Price per GPU-hour,Price per node-month\n" ACME "2.00,11520\n", "usd_per_hour=16.00"},
    {BASE "List price per GPU-hour,Discount\n" ACME "4.00,25%\n", "usd_per_hour=24.00"},
    {BASE "List price per GPU-hour,Discount,Net price per GPU-hour\n" ACME "4.00,25%,3.00\n",
     "usd_per_hour=24.00"},
    {"Vendor,GPU,GPUs/node,Type,Price per rack,Lead time,Installation per "
     "rack\nDell,GB200,72,Purchase,\"$3,100,000\",3 months,800k\n",
     "purchase=owned|upfront_usd=3100000.00|install_usd=800000.00"},
    {"Vendor:,Acme Cloud\nCurrency:,GBP\nValid until 31 March 2027\nGPU,Term,Price per "
     "GPU-hour\nH100,1 yr,2.00\n",
     "provider=Acme Cloud|usd_per_hour=20.00|valid_until=2027-03-31|original_currency=GBP",
     "--rate=GBP=1.25"},
    {"Vendor;GPU;Term;Price per node-month;Credits\nAcme;HGX H100;1 yr;14.600,00 €;50.000\n",
     "usd_per_hour=22.00|credits_usd=55000.00", "--rate=EUR=1.1"},
    {"| Vendor | GPU | Term | $/GPU/hr |\n|---|---|---|---|\n| Acme | H100 | 1 yr | 2.00 |\n",
     "usd_per_hour=16.00"},
    {"```json\n// as sent\n[{\"vendor\": \"Zu\xCC\x88rich\", \"gpu\": \"\uFF28100\", \"term\": 12, "
     "\"$/GPU/hr\": 2}]\n```\n",
     "provider=Zürich|chip=h100"},
    {BASE "Kosten\n" ACME "2\n", "usd_per_hour=16.00", "--map=Kosten=price per GPU-hour"},
    {"Vendor,GPU,Term,$/GPU/hr\nAcme,A100,1 yr,1\n", "chip=a100-80", "--map=A100=a100-80"},
    {"GPU,Term,$/node/hr,Vendor\nH100,1 yr,9,Acme\n", "chips_per_instance=4",
     "--set=chips_per_instance=4"},
    {PRICED "Expires\n" AT_2 "01/02/2027\n", "valid_until=2027-02-01", "--dates=day-first"},
    {BASE "$/node/hr\n" ACME "\"18,400\"\n", "usd_per_hour=18.40", "--decimal=comma"},
    {PRICED "Upfront per GPU\n" AT_2 "1000\n", "upfront_usd=8000.00"},
    {PRICED "Nodes,Upfront total\n" AT_2 "4,100000\n", "upfront_usd=25000.00"},
    {PRICED "Upfront\n" AT_2 "30%\n", "prepay_share=0.3|upfront_usd="},
    {PRICED "Prepayment (%)\n" AT_2 "25\n", "prepay_share=0.25"},
    {PRICED "Deposit\n" AT_2 "3 months\n", "prepay_share=0.25"},
    {PRICED "Nodes,Prepay\n" AT_2 "10,\"$350,400\"\n",
     "prepay_share=0.25"}, /* of 10 x 16 x 8,760 */
    {PRICED "Prepay\n" AT_2 "\"25% at signing, credited to the last months\"\n",
     "prepay_share=0.25|prepay_due=signing|prepay_credited=last"},
    {PRICED "Prepay,Prepayment due,Prepay applied,Payment terms\n" AT_2
            "20%,30 days before start,First invoices,Net 45\n",
     "prepay_due=30 days before|prepay_credited=first|payment_days=45"},
    {PRICED "Min GPUs,Max nodes\n" AT_2 "64,128\n", "min_instances=8|max_instances=128"},
    {PRICED "Ramp\n" AT_2 "\"M1: 64, M4: 128 GPUs\"\n", "ramp=1:8; 4:16"},
    {PRICED "Ramp (nodes)\n" AT_2 "8 from month 1; 16 from month 7\n", "ramp=1:8; 7:16"},
    {BASE "$/GPU/hr,Price ramp\nAcme,H100,8,3 years,2.50,\"year 2: $2.25, year 3: $2.00\"\n",
     "price_ramp=13:18.00; 25:16.00|effective_usd_per_hour=18.00"},
    {PRICED "Credits,Credit expiry\n" AT_2 "$50k,6 months\n",
     "credits_usd=50000.00|credits_expire=6 months"},
    {PRICED "Support,Platform fee,Setup fee\n" AT_2 "5%,$12000/year,\"$7,500.00\"\n",
     "support_share=0.05|monthly_fee_usd=1000.00|setup_fee_usd=7500.00"},
    {PRICED "Support\n" AT_2 "$2000 per month\n", "monthly_fee_usd=2000.00|support_share="},
    {PRICED "Storage,Egress\n" AT_2 "$70/TB/month,free\n",
     "storage_usd_per_gb_month=0.07|egress_usd_per_gb=0.00"},
    {PRICED "Storage,Support\n" AT_2 "30 TB NVMe,24x7\n",
     "storage_usd_per_gb_month=|notes=Support: 24x7; Storage: 30 TB NVMe"},
    {PRICED "Hot spares,Guaranteed?,Start date\n" AT_2 "2 (billed),Best effort,1 March 2027\n",
     "spare_instances=2|spares_billed=yes|capacity_guaranteed=no|available_from=2027-03-01"},
    {PRICED "Interconnect\n" AT_2 "3.2 Tb/s per node\n", "network_gbps_per_gpu=400"},
    {PRICED "Uptime SLA,Termination,Quote date,Validity\n" AT_2 "99.9%,None,2026-12-01,30 days\n",
     "sla=99.9%|exit_rights=None|valid_until=2026-12-31"},
    {"Vendor,Discount\nAWS,12%\n", "provider=aws|discount_share=0.12|chip=|purchase="},
    {"Vendor,GPU,Term,Discount\nCoreWeave,H100,3 years,55%\n",
     "discount_on=on-demand|purchase=reserved"},
    {"{\"vendor\": \"Acme\", \"quotes\": [{\"gpu\": \"H100\", \"gpusPerNode\": 8, \"termMonths\": "
     "12,\n\"price\": {\"amount\": 2.125, \"unit\": \"GPU-hour\"}, \"ramp\": [{\"month\": 1, "
     "\"nodes\": 4}, {\"month\": 3, \"nodes\": 6}]}]}",
     "provider=Acme|usd_per_hour=17.00|ramp=1:4; 3:6"},
    {"{\"provider\": \"a\", \"chip\": \"h100\", \"chips_per_instance\": 8, \"purchase\": \"spot\", "
     "\"usd_per_hour\": 9, \"capacity_guaranteed\": false, \"name\": null}\n",
     "usd_per_hour=9.00|capacity_guaranteed=no"},
    {"{\"meta\": {\"currency\": \"EUR\"}, \"term\": 12, \"rows\": [{\"vendor\": \"a\", \"gpu\": "
     "\"H100\", \"price per GPU-hour\": 2, \"term\": null}]}",
     "usd_per_hour=20.00|term_months=12", "--rate=EUR=1.25"},
    {BASE "Price per GPU-hour\n" ACME "€.95\n", "usd_per_hour=9.50", "--rate=EUR=1.25"},
    {BASE "Price per GPU-hour,Currency\n" ACME "10,bgn\n", "usd_per_hour=40.00", "--rate=BGN=0.5"},
    {"Vendor,GPU,Term,$/GPU/hr\nAcme,H100,.5 years,2\n", "term_months=6"},
    {"Vendor,GPU,Minimum commitment,$/GPU/hr\nAcme,H100,twelve months,2\nAcme,H100,2 years,2\n",
     "term_months=24|min_instances="},
    {"Vendor,GPU,$/GPU/hr\nTerm: 1 year\nAcme,H100,3\nTerm: 3 years\nAcme,H100,2\n",
     "term_months=36|usd_per_hour=16.00"},
    {"Setup fee: $10,000\nValid until March 31, 2027\n" BASE "$/GPU/hr\n" ACME
     "2.00\nCredits: $1,050,000\n",
     "setup_fee_usd=10000.00|valid_until=2027-03-31|credits_usd=1050000.00"},
    {"Prepayment: 20%\nCredit: subject to approval\n" PRICED "Prepay\n" AT_2 "\n",
     "prepay_share=0.2"},
    {"Vendor,GPU,GPUs/node,Term,$/GPU/hr,Notes\nAmazon Web Services,H100,8,12 months,4\n",
     "provider=aws|usd_per_hour=32.00"},
    {PRICED "Nodes,Monthly total\n" AT_2 "1,11680\nMonthly total,,,,,1,11680\n",
     "usd_per_hour=16.00"},
    {BASE "Contract price per GPU,Unit\n" ACME "2,hour\n", "usd_per_hour=16.00"},
    {BASE "Nodes,MRC\n" ACME "4,58400\n", "usd_per_hour=20.00", "--unit=cluster"},
    {"Vendor,GPU,3-year EUR/GPU/hr,Discount\nAcme,H100,2,50%\n",
     "usd_per_hour=10.00|term_months=36", "--map=3-year EUR/GPU/hr=list price", "--rate=EUR=1.25"},
    {PRICED "Upfront (EUR)\n" AT_2 "100\n", "upfront_usd=125.00",
     "--map=Upfront (EUR)=upfront per node", "--rate=EUR=1.25"},
    {BASE "$/GPU/hr,Unit\n" ACME "20,per node-hour\n", "usd_per_hour=20.00",
     "--map=$/GPU/hr=price per node-hour"},
    {"Vendor,GPU,Term,$/GPU/hr\nAcme,512x H100,1 yr,2\n", "chips_per_instance=8|min_instances=64"},
    {"Vendor,Product,GPU,Term,$/node/hr\nAcme,4x H100,HGX H100,1 yr,9\n", "chips_per_instance=4"},
    {"Vendor,GPU,TOTAL GPUS,Nodes,Term,$/node/hr\nAcme,H100,8,2,1 yr,9\n", "chips_per_instance=4"},
    {"Vendor,GPU,GPUs,Term,$/rack/hr\nAcme,GB200,36,1 yr,350\n",
     "usd_per_hour=350.00|step_instances="},
    {"Vendor,Instance,Qty,Term,Hourly rate\nAWS,p5.48xlarge,16,1 yr,40\n", "min_instances=16"},
    {PRICED "GPUs\n" AT_2 "64-256\n", "min_instances=8|max_instances=32"},
    {PRICED "VRAM,Start date\n" AT_2 "640 GB,\nStart date: subject to availability\n",
     "chip=h100|available_from="},
    {"Vendor,GPU,Type,1 year $/GPU/hr,3 year $/GPU/hr\nAcme,H100,Savings plan,3,2\n",
     "purchase=savings-plan|term_months=36"},
    {PRICED "Nodes\n" AT_2 "64+\n", "min_instances=64|max_instances="},
    {PRICED "Qty\n" AT_2 "up to 64 nodes\n", "min_instances=|max_instances=64"},
    {"Vendor,GPU,Term,$/GPU/hr,Prepay\nAcme,H100,2 years,2,1 year\n", "prepay_share=0.5"},
    {PRICED "Upfront\n" AT_2 "3 months\n", "prepay_share=0.25|upfront_usd="},
    {PRICED "Payment option\n" AT_2 "All Upfront\n", "prepay_share=1"},
    {PRICED "Payment terms\n" AT_2 "50% upfront\n", "prepay_share=0.5"},
    {PRICED "Payment terms\n" AT_2 "\"Monthly in advance, net 30\"\n", "payment_days=30"},
    {PRICED "Support\n" AT_2 "1 hour\n", "support_share=|notes=Support: 1 hour"},
    {PRICED "Storage per node (TB),Egress\n" AT_2 "30,20 TB/month\n",
     "storage_usd_per_gb_month=|egress_usd_per_gb="},
    {PRICED "Credits,Setup fee\n" AT_2 "$1.5 million,$0.1MM\n",
     "credits_usd=1500000.00|setup_fee_usd=100000.00"},
};

/* Each test of a table takes one case in GROUPS, so that one store serves several. */
enum { GROUPS = 6 };

START_TEST(a_sheet_is_understood)
{
    for (size_t i = _i; i < COUNT_OF(readings); i += GROUPS) {
        write_file("in.csv", readings[i].sheet);
        assert_row(csv_printed(run_unforked("import", "--dry-run", "--format", "csv", "in.csv",
                                            readings[i].flag, readings[i].second_flag)),
                   readings[i].expected);
    }
}
END_TEST

START_TEST(what_was_understood_reads_back_the_same)
{
    for (size_t i = _i; i < COUNT_OF(readings); i += GROUPS) {
        write_file("in.csv", readings[i].sheet);
        struct outcome run =
            run_unforked("import", "in.csv", readings[i].flag, readings[i].second_flag);
        ck_assert_msg(run.status == 0, "%s%s", readings[i].sheet, run.err);
        write_file("out.csv", run_unforked("quotes", "--format", "csv").out);
        write_file("out.json", run_unforked("quotes", "--format", "json").out);
        const char *said =
            keep("%s%s", readings[i].sheet, run_unforked("import", "out.csv", "out.json").err);
        assert_contains(said, "out.csv (quotes): added 0 offers;");
        assert_contains(said, "out.json (quotes): added 0 offers;");
        assert_lacks(said, "ignored");
        ck_assert_int_eq(run_unforked("undo").status, 0);
    }
}
END_TEST

static const struct {
    const char *sheet;
    const char *message;
} doubts[] = {
    {BASE "Price per GPU\n" ACME "2\n", "in.csv:2: Price per GPU: '2' could be by the hour, the "
                                        "month or the year; say which with --unit"},
    {BASE "Hourly rate\n" ACME "2\n", "could be per GPU or per node; say which with --unit gpu"},
    {"Vendor,Instance,Term,Hourly rate\nAWS,p5.48xlarge,1 yr,4.30\n",
     "could be per GPU or per node"},
    {BASE "Price per GPU-hour,Unit\n" ACME "2,per node-hour\n", "Unit: 'per node-hour' disagrees"},
    {BASE "$/GPU/hr,Currency\n" ACME "2,EUR\n", "Currency: 'EUR' disagrees"},
    {"All prices in EUR\n" BASE "Price per GPU-hour\n" ACME "2\n", "EUR needs an exchange rate"},
    {BASE "Price per GPU-hour\n" ACME "¥300\n", "could be JPY or CNY"},
    {BASE "Price per node-month ($000)\n" ACME "14\n",
     "no column of prices was found; name it with --map"},
    {BASE "$/GPU/hr\n" ACME "2.10-2.30\n", "is not one number"},
    {BASE "$/GPU/hr\n" ACME "#DIV/0!\n", "is not one number"},
    {BASE "$/GPU/hr\n" ACME "($2.10)\n", "is negative"},
    {BASE "Price per node-month\n" ACME "\"14,600\"\n", "could be a fraction or thousands"},
    {BASE "$/GPU/hr,$/node/hr\n" ACME "2,20\n",
     "comes to $16.00 an instance, but '$/node/hr' to $20.00"},
    {BASE "Total contract value\n" ACME "1752000\n",
     "does not say how many that buys; give --set nodes=N"},
    {"Vendor,GPU,Term,$/GPU/hr\nAcme,H100,3,2\n", "Term: '3' could be in months or in years"},
    {"Vendor,GPU,Term,$/GPU/hr\nAcme,A100,1 yr,1\n", "could be a100-40 or a100-80"},
    {"Vendor,GPU,Term,$/GPU/hr\nAcme,H200 NVL,1 yr,1\n",
     "chip 'H200 NVL' could be h200, or something else"},
    {"Vendor,GPU,Term,$/GPU/hr\nAcme,V100 64GB,1 yr,1\n", "chip 'V100 64GB' could be"},
    {"Vendor,GPU,Term,$/node/hr\nAcme,H100,1 yr,16\n", "--set chips_per_instance=N"},
    {"Vendor,GPU,GPUs/node,Term,$/rack/hr\nAcme,H100,8,1 yr,64\n",
     "only an NVL72 has a known size"},
    {PRICED "Upfront\n" AT_2 "100000\n", "could be per node or in total; say which with --map"},
    {PRICED "Minimum\n" AT_2 "64\n", "could be in nodes or in GPUs"},
    {PRICED "Prepay\n" AT_2 "20\n", "is not a share from 0 to 1"},
    {PRICED "Prepay %\n" AT_2 "0.2\n", "could be 0.2% or 20%"},
    {PRICED "Discount\n" AT_2 "10%\n", "could be before or after the discount"},
    {"Vendor,Term,Type,Discount\nGCP,3 years,reserved,10%\n", "--set discount_on=on-demand"},
    {PRICED "Fee\n" AT_2 "500\n", "could be per month or one-time"},
    {PRICED "Storage\n" AT_2 "0.07\n", "could be per GB or per TB"},
    {PRICED "Valid until\n" AT_2 "01/02/2027\n", "--dates day-first or month-first"},
    {PRICED "Ramp in nodes\n" AT_2 "1:8; 13:16\n", "ramp: month 13 is past the term"},
    {PRICED "Supplier\n" AT_2 "Bolt\n",
     "in.csv:1: columns 'Vendor' and 'Supplier' both give provider"},
    {"[{\"provider\": \"a\",\n \"usd_per_hour\": 1,\n \"usd_per_hour\": 2}]",
     "'usd_per_hour' is given twice"},
    {"[{\"provider\": \"a\",\n \"usd_per_hour\": 1", "in.csv:2: the JSON ends too early"},
    {BASE "$/GPU/hr\n" ACME "2\n" BASE "$/node/hr\n" ACME "9\n",
     "in.csv:3: is a header, and differs"},
    {BASE "$/GPU/hr\n" ACME "2\n" PRICED "Prepay\n" AT_2 "5%\n",
     "in.csv:1: is a header, and differs"},
    {"Vendor,GPU,$/GPU/hr\nAcme,H100,3\nTerm: 1 year\nAcme,H100,2\nTerm: 3 years\n",
     "the remarks give both '1 year' and '3 years'"},
    {"Amounts in thousands\n" BASE "$/node/month\n" ACME "14.6\n", "scales the amounts"},
    {"Prices in kr\n" BASE "Price per GPU-hour\n" ACME "22\n", "could be SEK, NOK, DKK or ISK"},
    {BASE "Price per GPU-hour,Notes\n" AT_2 "billed in EUR\n", "names EUR, and the price has no"},
    {BASE "List price,Price per GPU-hour,Currency\n" ACME "4,$2,EUR\n", "'EUR' disagrees"},
    {BASE "$/GPU/hr\n" ACME "≥2\n", "is not one number"},
    {BASE "Price per GPU-hour\n" ACME "€-2\n", "is negative"},
    {BASE "Nodes,Contract rate per month\n" ACME "4,14000\n", "could be per GPU or per node"},
    {BASE "List price per GPU-hour,Discount,Net price per GPU-hour\n" ACME "4,25%,2.5\n",
     "less its discount comes to $24.00"},
    {BASE "List price per GPU-hour,Discount,Price ramp\n" ACME "4,25%,7: 3\n",
     "'7: 3' could be before or after the discount"},
    {PRICED "Setup fee,Notes\n" AT_2 "$10,000\n", "'$10,000' is cut in two"},
    {PRICED "Setup fee\n" ACME "2,25.000\n", "could be a fraction or thousands"},
    {"Vendor,GPU,Term,$/GPU/hr\nAcme,H100,<12 months,2\n", "is not a term"},
    {"Vendor,GPU,Qty,Term,$/GPU/hr\nAcme,8x H100,16,1 yr,2\n", "could be in nodes or in GPUs"},
    {"Vendor,GPU,Term,$/node/hr\nAcme,4x DGX H100,1 yr,16\n",
     "could count chips or whole machines"},
    {"Vendor,Product,GPU,Term,$/node/hr\nAcme,8x H200,H100,1 yr,16\n", "disagrees with 'H100'"},
    {PRICED "Ramp (nodes)\n" AT_2 "M1: 8; M4: +8\n", "'+8' is not one number"},
    {PRICED "Prepay\n" AT_2 "1\n", "could be 1% or 100%"},
    {PRICED "Prepay\n" AT_2 "25% of first year\n", "recurs or covers a part of the term"},
    {PRICED "Prepay\n" AT_2 "\"20%, credited first and last\"\n", "is not credited evenly"},
    {PRICED "Upfront per node\n" AT_2 "$1000 a year\n", "recurs or covers a part of the term"},
    {PRICED "Payment option\n" AT_2 "Partial Upfront\n", "does not say how much is paid ahead"},
    {PRICED "Upfront,Prepay\n" AT_2 "30%,10%\n", "disagrees with the row's prepayment of 30%"},
    {PRICED "Prepay,Credited\n" AT_2 "10% credited last,first\n", "disagrees with the prepayment"},
    {"Prices per GPU-hour\n" BASE "Monthly price\n" ACME "1400\n", "could be per GPU or per node"},
    {"Rates are per node and invoiced monthly\n" BASE "Price\n" ACME "18\n",
     "could be by the hour"},
    {BASE "3-year $/GPU/hr\n" ACME "2\n", "disagrees with the row's term of 36 months"},
    {PRICED "Spares\n" AT_2 "2 not included\n", "is unclear"},
    {PRICED "VRAM\n" AT_2 "94 GB\n", "is not the 80 GB of h100"},
    {PRICED "Credits (%)\n" AT_2 "5\n", "is a percentage, where an amount is expected"},
    {PRICED "Nodes,Credits\n" AT_2 "4,10 GPUs\n", "is not an amount of money"},
    {PRICED "Credits\n" AT_2 "100 GB\n", "is not one number"},
};

START_TEST(a_doubt_names_its_row_cause_and_remedy)
{
    for (size_t i = _i; i < COUNT_OF(doubts); i += GROUPS) {
        write_file("in.csv", doubts[i].sheet);
        struct outcome run = run_unforked("import", "in.csv");
        assert_contains(run.err, doubts[i].message);
        ck_assert_msg(run.status == 1, "%s", doubts[i].sheet);
    }
}
END_TEST

START_TEST(every_bad_row_is_listed_and_skip_bad_keeps_the_rest)
{
    write_file("in.csv", BASE "$/GPU/hr,Colour\n" AT_2 "red\nBolt,H9,8,1 yr,2,\nCirrus,H100,8,1 "
                              "yr,2,x,y\nDelta,H9,8,,TBD,\nEcho,H100,8,soon,2,\nTotal,,32,,8,\n");
    struct outcome run = gpuplan("import", "in.csv");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "in.csv:1: column 'Colour' is ignored");
    assert_contains(run.err, "in.csv:3: unknown chip 'H9'");
    assert_contains(run.err, "in.csv:4: has 7 cells");
    assert_contains(run.err, "in.csv:5: unpriced");
    assert_contains(run.err, "in.csv:6: Term: 'soon' is not a term");
    assert_contains(run.err, "3 bad rows, so nothing was stored; --skip-bad");
    ck_assert_uint_eq(parse_csv(gpuplan("quotes", "--format", "csv").out)->count, 1);
    ck_assert_int_eq(gpuplan("import", "in.csv", "--skip-bad").status, 0);
    assert_row(parse_csv(gpuplan("quotes", "--format", "csv").out), "origin=quote");
}
END_TEST

START_TEST(a_dry_run_explains_and_stores_nothing)
{
    struct outcome run =
        gpuplan("import", project_path("tests/data/quotes/vendor-sheet.csv"), "--dry-run");
    assert_contains(run.out, "row 7: azure, 4x gb200, reserved 36m: $40.00 an instance-hour");
    assert_contains(run.out, "29200.00 USD per node-month");
    ck_assert_uint_eq(parse_csv(gpuplan("imports", "--format", "csv").out)->count, 1);
}
END_TEST

START_TEST(a_comparison_shows_terms_that_have_no_price)
{
    write_file("in.csv", PRICED "SLA,Exit rights\nCoreWeave,H100,8,2 years,3.0775,99.9% "
                                "monthly,\nAcme,H100,8,1 yr,2,,=1+1\n");
    gpuplan("import", "in.csv");
    const struct grid *rows = parse_csv(gpuplan("quotes", "compare", "--format", "csv").out);
    assert_row(
        rows,
        "quote=#1 coreweave|SLA=99.9% monthly|exit rights=not stated|late delivery=not stated");
    assert_contains(csv_cell(rows, 1, "list price"), "50% under"); /* 24.62 against 49.24 */
    assert_contains(gpuplan("quotes", "compare", "2", "--format", "csv").out, ",'=1+1,");
    assert_contains(gpuplan("quotes", "compare").out, "upgrade rights  not stated");
}
END_TEST

START_TEST(the_template_imports_once_filled)
{
    const char *header = gpuplan("template", "quotes").out;
    write_file("in.csv",
               keep("%sAcme,A-1,us-east,node,H100 SXM,8,400,reserved,24,2.10,per "
                    "GPU-hour,USD,4,16,1:4; 4:8 nodes,13:2.00,100,20%%,signing,last,30,5000,6 "
                    "months,5%%,200,300,0.07,0,1,no,yes,2027-03-01,2027-01-31,a,b,c,d,e,,,\n",
                    header));
    struct outcome run = gpuplan("import", "in.csv");
    ck_assert_msg(run.status == 0 && !strstr(run.err, "warning"), "%s", run.err);
    assert_row(preview("in.csv"),
               "usd_per_hour=16.80|ramp=1:4; "
               "4:8|price_ramp=13:16.00|upfront_usd=100.00|monthly_fee_usd=200.00|setup_fee_usd="
               "300.00|storage_usd_per_gb_month=0.07|upgrade_rights=d");
}
END_TEST

START_TEST(doubtful_prices_are_flagged_wherever_they_appear)
{
    write_file(
        "in.csv",
        "Vendor,GPU,GPUs/node,Term,$/node/hr,Valid until\nAcme,H100,8,1 yr,2.30,2026-11-30\n");
    write_file("plan.json", json_of("{'accept': ['expired', 'implausible'], 'workloads': [{'kind': "
                                    "'capacity', 'chip': 'h100', 'gpus': 8}]}"));
    assert_contains(gpuplan("import", "in.csv").err,
                    "in.csv:2: $0.287 a GPU-hour is implausibly low");
    assert_contains(gpuplan("quotes").out, "implausible expired");
    assert_contains(gpuplan("prices", "--provider", "acme", "--format", "csv").out,
                    "implausibly low");
    assert_contains(gpuplan("rank", "plan.json").out, "!implausible !expired");
    assert_contains(gpuplan("explain", "plan.json").out, "quote expired on 2026-11-30");
    assert_contains(gpuplan("export", "plan.json", "-o", "-").out, "[implausible] [expired]");
    write_file("in.csv", BASE "$/GPU/hr\n" ACME "18.40\n");
    assert_contains(gpuplan("import", "in.csv").err, "implausibly high");
}
END_TEST

START_TEST(a_quote_is_ranked_by_name_beside_its_list_price)
{
    write_file("in.csv", "Vendor,Name,GPU,Term,$/GPU/hr,Max nodes\nCoreWeave,March offer,H100,1 "
                         "yr,12.31,\nAcme,Tiny,H100,1 yr,2,1\n");
    write_file(
        "plan.json",
        json_of(
            "{'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 16, 'cluster': false}]}"));
    gpuplan("import", "in.csv");
    const char *text = gpuplan("rank", "plan.json").out;
    assert_contains(text, "*coreweave March");
    assert_contains(text, "100% over");                               /* 98.48 against 49.24 */
    assert_contains(text, "Acme Tiny, h100, reserved 12m: option 1"); /* its one node, topped up */
    const cJSON *options =
        json_member(parse_json(gpuplan("rank", "plan.json", "--format", "json").out), "options");
    const cJSON *quote = options->child;
    while (!text_equal(text_at(quote, "name"), "March offer"))
        quote = quote->next;
    const cJSON *listed = cJSON_GetArrayItem(options, (int)number_at(quote, "list_price_rank") - 1);
    ck_assert_str_eq(text_at(listed, "provider"), "coreweave");
    ck_assert_str_eq(text_at(listed, "origin"), "built-in");
}
END_TEST

START_TEST(a_change_replaces_what_was_worked_out_before)
{
    gpuplan("quotes", "add", "provider=acme", "chip=h100", "term=2y", "price=2/GPU/hr", "nodes=8",
            "prepay=25% credited last", "lead time=4 weeks", "support=$2000 a month");
    gpuplan("quotes", "change", "1", "gpus=256", "upfront=10% credited first", "lead time=8 weeks");
    assert_row(parse_csv(gpuplan("quotes", "--format", "csv").out),
               "min_instances=32|prepay_share=0.1|prepay_credited=first|available_from=2027-02-19");
    assert_contains(gpuplan("quotes", "change", "1", "support=$3000 a month").err,
                    "give the new sum as monthly_fee_usd");
}
END_TEST

SUITE(quotes)
{
    tcase_add_test(tests, the_vendor_sheet_reads_as_worked_out);
    tcase_add_test(tests, euros_need_a_rate_and_keep_their_original);
    tcase_add_test(tests, a_price_with_no_unit_is_never_guessed);
    tcase_add_loop_test(tests, a_sheet_is_understood, 0, GROUPS);
    tcase_add_loop_test(tests, what_was_understood_reads_back_the_same, 0, GROUPS);
    tcase_add_loop_test(tests, a_doubt_names_its_row_cause_and_remedy, 0, GROUPS);
    tcase_add_test(tests, every_bad_row_is_listed_and_skip_bad_keeps_the_rest);
    tcase_add_test(tests, a_dry_run_explains_and_stores_nothing);
    tcase_add_test(tests, a_comparison_shows_terms_that_have_no_price);
    tcase_add_test(tests, a_change_replaces_what_was_worked_out_before);
    tcase_add_test(tests, the_template_imports_once_filled);
    tcase_add_test(tests, doubtful_prices_are_flagged_wherever_they_appear);
    tcase_add_test(tests, a_quote_is_ranked_by_name_beside_its_list_price);
}
