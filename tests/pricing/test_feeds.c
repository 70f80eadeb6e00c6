/* Price feeds. Every file here is synthetic: composed from the layouts, with made-up prices. */
#include <zlib.h>

#include "tests/support/support.h"

#define PRODUCT(sku, system, market)                                                               \
    "{'sku': '" sku                                                                                \
    "', 'productFamily': 'Compute Instance', 'attributes': {'instanceType': 'p5.48xlarge', "       \
    "'location': 'US East (Ohio)', 'tenancy': 'Shared', 'operatingSystem': '" system               \
    "', 'capacitystatus': "                                                                        \
    "'Used', 'preInstalledSw': 'NA', 'marketoption': '" market "'}}"
#define DIMENSION(id, unit, usd)                                                                   \
    "'" id "': {'unit': '" unit "', 'pricePerUnit': {'USD': '" usd "'}}"
#define ON_DEMAND(usd)                                                                             \
    "{'t': {'offerTermCode': 'J', 'priceDimensions': {" DIMENSION("a", "Hrs", usd) "}}}"
#define RESERVED(id, lease, payment, fee, usd)                                                     \
    "'" id "': {'priceDimensions': {" DIMENSION("a", "Quantity", fee) ", " DIMENSION(              \
        "b", "Hrs", usd) "}, "                                                                     \
                         "'termAttributes': {'LeaseContractLength': '" lease                       \
                         "', 'OfferingClass': 'standard', 'PurchaseOption': '" payment "'}}"
#define RESERVATIONS                                                                               \
    "{" RESERVED("r", "1yr", "Partial Upfront", "87600",                                           \
                 "20") ", " RESERVED("s", "3yr", "All Upfront", "525600", "0.00") "}"

static const char
    bulk[] =
        "{'offerCode': 'AmazonEC2', 'publicationDate': '2026-12-20T01:00:00Z',\n'products': {"
        "'A': " PRODUCT("A", "Linux", "OnDemand") ",\n'B': " PRODUCT("B", "Linux", "CapacityBlock") ",\n'C': " PRODUCT(
            "C", "Windows",
            "OnDemand") ", 'D': {'attributes': {'volumeType': 'gp3'}}},\n'terms': {'OnDemand': "
                        "{'B': " ON_DEMAND("0.00") ", 'A': " ON_DEMAND(
                            "50.50") ",\n'C':"
                                     " " ON_DEMAND("70") "}, 'Reserved': {'A': " RESERVATIONS "}}}";

static void assert_aws_terms(const struct grid *rows)
{
    ck_assert_uint_eq(rows->count, 4);
    assert_row(
        rows,
        "purchase=on-demand|region=us-east-2|usd_per_hour=50.50|as_of=2026-12-20|origin=feed");
    assert_row(rows, "term_months=12|upfront_usd=87600.00|effective_usd_per_hour=30.00|variant="
                     "standard, Partial Upfront");
    assert_row(rows, "term_months=36|usd_per_hour=0.00|effective_usd_per_hour=20.00");
}

START_TEST(the_bulk_offer_file_keeps_plain_linux)
{
    write_file("in", json_of(bulk));
    assert_aws_terms(preview("in", "--as-of", "2026-01-01"));
}
END_TEST

START_TEST(the_bulk_csv_joins_a_terms_two_rows)
{
    write_file(
        "in",
        "\"FormatVersion\",\"v1.0\"\r\n\"Publication Date\",\"2026-12-20T01:00:00Z\"\r\n"
        "SKU,OfferTermCode,TermType,Unit,PricePerUnit,Currency,LeaseContractLength,PurchaseOption,"
        "OfferingClass,Instance Type,Tenancy,Operating System,Pre Installed S/W,Region Code\r\n"
        "A,R,Reserved,Hrs,20,USD,1yr,Partial "
        "Upfront,standard,p5.48xlarge,Shared,Linux,NA,us-east-2\r\n"
        "A,J,OnDemand,Hrs,50.500,USD,,,,p5.48xlarge,Shared,Linux,NA,us-east-2\r\n"
        "E,J,OnDemand,Hrs,99,USD,,,,p5.48xlarge,Shared,Linux,SQL Web,us-east-2\r\n"
        "A,S,Reserved,Quantity,525600,USD,3yr,All "
        "Upfront,standard,p5.48xlarge,Shared,Linux,NA,us-east-2\r\n"
        "A,R,Reserved,Quantity,87600,USD,1yr,Partial "
        "Upfront,standard,p5.48xlarge,Shared,Linux,NA,us-east-2\r\n");
    assert_aws_terms(preview("in"));
    write_file("cut", keep("%.*s", (int)strlen(read_file("in")) - 40, read_file("in")));
    assert_contains(gpuplan("import", "cut").err, "cut:8: has 9 cells where the header has 14");
}
END_TEST

START_TEST(get_products_is_read_encoded_or_decoded)
{
    const char *element = json_of(
        "{'product': " PRODUCT("A", "Linux", "OnDemand") ", 'terms': {'OnDemand': " ON_DEMAND(
            "50.5") ", 'Reserved': " RESERVATIONS "}, 'publicationDate': '2026-12-20T00:00:00Z'}");
    cJSON *string = cJSON_CreateString(element);
    char *encoded = cJSON_PrintUnformatted(string);
    write_file("page", keep("{\"PriceList\": [%s], \"NextToken\": \"abc\"}", encoded));
    write_file("lines", keep("%s\n%s\n", element, element));
    free(encoded);
    cJSON_Delete(string);
    assert_aws_terms(preview("page"));
    assert_aws_terms(preview("lines"));
    assert_contains(gpuplan("import", "page").err, "page: pages are missing after it");
}
END_TEST

static void write_gzip(const char *path, const char *text)
{
    gzFile file = gzopen(path, "wb");
    ck_assert(gzputs(file, text) > 0 && gzclose(file) == Z_OK);
}

START_TEST(gzip_utf16_and_standard_input_are_read)
{
    write_gzip("in.gz", json_of(bulk));
    assert_aws_terms(preview("in.gz"));
    assert_aws_terms(previewed(run_program(
        "sh", "-c", "cat in.gz | \"$0\" import - --dry-run --format csv", program_path())));
    char wide[2 * sizeof bulk] = "\xFF\xFE";
    const char *text = json_of(bulk);
    for (size_t i = 0; text[i]; i++)
        wide[2 + 2 * i] = text[i];
    write_bytes("wide", wide, sizeof wide);
    assert_aws_terms(preview("wide"));
}
END_TEST

START_TEST(a_cut_off_file_stores_nothing)
{
    write_file("cut", keep("%.*s", (int)sizeof bulk - 30, json_of(bulk)));
    assert_contains(gpuplan("import", "cut").err, "cut:6: the JSON ends too early");
    write_gzip("in.gz", json_of(bulk));
    run_program("sh", "-c", "head -c $(($(wc -c < in.gz) - 4)) in.gz > cut.gz");
    assert_contains(gpuplan("import", "cut.gz").err, "cut.gz: the gzip data is cut off");
    ck_assert_uint_eq(parse_csv(gpuplan("imports", "--format", "csv").out)->count, 1);
}
END_TEST

#define RATE(usage, operation, usd)                                                                \
    "{'discountedUsageType': '" usage "', 'discountedOperation': '" operation                      \
    "', 'discountedRate': {'price': '" usd "', 'currency': 'USD'}}"

START_TEST(savings_plans_keep_their_family_and_payment)
{
    write_file("in",
               json_of("{'publicationDate': '2026-12-20T00:00:00Z', 'products': [{'sku': 'I', "
                       "'productFamily': 'EC2InstanceSavingsPlans', 'attributes': "
                       "{'purchaseOption': 'No Upfront'}},"
                       "{'sku': 'C', 'productFamily': 'ComputeSavingsPlans', 'attributes': "
                       "{'purchaseOption': 'All Upfront'}}], 'terms': {'savingsPlan': ["
                       "{'rates': [" RATE("BoxUsage:p5.48xlarge", "RunInstances", "41") ", " RATE(
                           "BoxUsage:p5.48xlarge", "RunInstances:0002",
                           "50") ", " RATE("DedicatedUsage:p5.48xlarge", "RunInstances",
                                           "60") "], 'sku': 'I', 'leaseContractLength': "
                                                 "{'duration': 1, 'unit': 'year'}},"
                                                 "{'sku': 'C', 'leaseContractLength': {'duration': "
                                                 "3, 'unit': 'year'}, 'rates': [" RATE(
                                                     "USW2-BoxUsage:p5.48xlarge", "RunInstances",
                                                     "38") "]}]}}"));
    const struct grid *rows = preview("in");
    ck_assert_uint_eq(rows->count, 3);
    assert_row(rows, "region=us-west-2|purchase=savings-plan|term_months=36|usd_per_hour=38.00|"
                     "prepay_share=1|variant=Compute, All Upfront");
    gpuplan("import", "in"); /* and the older, cheaper built-in rate goes */
    assert_row(parse_csv(gpuplan("prices", "--instance=p5.48xlarge", "--region=us-east-1",
                                 "--purchase=savings-plan", "--format=csv")
                             .out),
               "term_months=12");
    write_file(
        "in",
        "Publication "
        "Date,2026-12-20T00:00:00Z\nSKU,DiscountedRate,DiscountedUsageType,DiscountedOperation,"
        "PurchaseOption,LeaseContractLength,LeaseContractLengthUnit,Product Family\n"
        "I,22.125,EUN1-BoxUsage:p5.48xlarge,RunInstances,Partial "
        "Upfront,3,year,EC2InstanceSavingsPlans\n");
    assert_row(preview("in"),
               "region=eu-north-1|term_months=36|usd_per_hour=22.125|prepay_share=0.5");
}
END_TEST

#define CHANGE(zone, system, usd, time)                                                            \
    "{'AvailabilityZone': '" zone                                                                  \
    "', 'InstanceType': 'p5.48xlarge', 'ProductDescription': '" system "', 'SpotPrice': '" usd     \
    "', 'Timestamp': '2026-12-" time "'}"

START_TEST(spot_is_the_cheapest_zones_latest_price_across_pages)
{
    write_file("1",
               json_of("{'SpotPriceHistory': [" CHANGE(
                   "us-east-1a", "Linux/UNIX", "25",
                   "20T10:00:00+00:00") ", " CHANGE("us-east-1b", "SUSE Linux", "11",
                                                    "20T09:00:00+00:00") "], 'NextToken': 'x'}"));
    write_file(
        "2", json_of("{'SpotPriceHistory': [" CHANGE(
                 "us-east-1a", "Linux/UNIX", "12",
                 "20T09:59:00.000Z") ", " CHANGE("us-east-1b", "Linux/UNIX (Amazon VPC)", "22",
                                                 "19T00:00:00.000Z") ", " CHANGE("us-east-1-dfw-"
                                                                                 "2a",
                                                                                 "Linux/UNIX", "13",
                                                                                 "19T00:00:00."
                                                                                 "000Z") "], "
                                                                                         "'NextTo"
                                                                                         "ken': "
                                                                                         "''}"));
    const struct grid *rows = preview("2", "1", "--as-of=2026-12-22");
    assert_row(rows, "region=us-east-1|usd_per_hour=22.00|as_of=2026-12-22");
    assert_row(rows, "region=us-east-1-dfw-2a|usd_per_hour=13.00");
    assert_lacks(gpuplan("import", "1", "2").err, "missing");
}
END_TEST

START_TEST(the_web_files_and_the_advisor_are_read)
{
    write_file(
        "a",
        json_of(
            "{'manifest': {'hawkFilePublicationDate': '2026-12-20T00:00:00Z'}, 'regions': {'Europe "
            "(Stockholm)': {'x': {'Instance Type': 'p5.48xlarge', 'price': '58.0'}}}}"));
    write_file("b",
               json_of("{'config': {'regions': [{'region': 'eu-north-1', 'instanceTypes': "
                       "[{'sizes': [{'size': 'p5.48xlarge', 'valueColumns': [{'name': 'mswin', "
                       "'prices': {'USD': '9'}}, {'name': 'linux', 'prices': {'USD': '59'}}]},"
                       "{'size': 'p5e.48xlarge', 'valueColumns': [{'name': 'linux', 'prices': "
                       "{'USD': 'N/A*'}}]}]}]}]}}"));
    write_file("c",
               json_of("{'ranges': [{'index': 0, 'label': '<5%'}, {'index': 2, 'label': '10-15%', "
                       "'max': 16}], 'spot_advisor': {'eu-north-1': {'Windows': {'p5.48xlarge': "
                       "{'r': 0}}, 'Linux': {'p5.48xlarge': {'s': 50, 'r': 2}}}}}"));
    ck_assert_uint_eq(preview("a", "b")->count, 3);
    assert_row(preview("c"), "band=10-15%|low_share=0.1|high_share=0.15");
    assert_contains(gpuplan("import", "a", "b", "c").err,
                    "spot at $59.00 an hour is above on-demand at $58.00");
    assert_row(
        parse_csv(
            gpuplan("prices", "--instance=p5.48xlarge", "--region=eu-north-1", "--format=csv").out),
        "purchase=spot|interruptions_per_month=10-15%");
}
END_TEST

START_TEST(a_blocks_fee_is_for_all_its_instances_and_minutes)
{
    write_file(
        "in",
        json_of("{'CapacityBlockOfferings': [{'InstanceType': 'p5.48xlarge', 'AvailabilityZone': "
                "'us-east-2b', 'InstanceCount': 4, 'CapacityBlockDurationHours': 167, "
                "'CapacityBlockDurationMinutes': 30, 'UpfrontFee': '26800.0000', 'CurrencyCode': "
                "'USD'},"
                "{'InstanceType': 'p6e-gb200.36xlarge', 'InstanceCount': 18, 'UltraserverType': "
                "'u-p6e-gb200x72', 'UltraserverCount': 1, 'AvailabilityZone': 'us-east-1-dfw-2a', "
                "'CapacityBlockDurationHours': 24, 'UpfrontFee': '18000'}]}"));
    assert_row(preview("in"),
               "instance=p5.48xlarge|region=us-east-2|purchase=capacity-block|usd_per_hour=40.00");
    assert_row(preview("in"), "chips_per_instance=72|usd_per_hour=750.00");
    write_file("in", json_of("[{'AvailabilityZone': 'us-east-2a', 'CapacityBlockDurationHours': "
                             "24, 'UpfrontFee': '600'}]"));
    assert_contains(gpuplan("import", "in").err, "give --instance TYPE --count N");
    assert_row(preview("in", "--instance=p4d.24xlarge", "--count=2"), "usd_per_hour=12.50");
}
END_TEST

#define METER(type, meter, product, price, more)                                                   \
    "{'armSkuName': 'Standard_ND96isr_H100_v5', 'armRegionName': 'eastus', 'unitOfMeasure': '1 "   \
    "Hour', 'type': '" type "', 'meterName': 'ND96isrH100v5" meter                                 \
    "', 'productName': 'NDsr H100 v5 Series" product "', 'retailPrice': " price more "}"

START_TEST(azure_reservations_are_totals_and_savings_plans_hourly)
{
    write_file("in", json_of("{'BillingCurrency': 'USD', 'Items': [" METER("Consumption", "", "",
                                                                           "90", ", 'effectiveStartDate': '2026-06-01T00:00:00Z', 'savingsPlan': [{'term': '3 Years', 'retailPrice': 55.5}]") ", " METER("Consumption", "", "", "98", ", 'effectiveStartDate': '2024-01-01T00:00:00Z'") ", " METER("Consumption", "", "", "120", ", 'effectiveStartDate': '2027-06-01T00:00:00Z'") ", " METER("Consumption",
                                                                                                                                                                                                                                                                                                                                                                                              "",
                                                                                                                                                                                                                                                                                                                                                                                              " Windows",
                                                                                                                                                                                                                                                                                                                                                                                              "102",
                                                                                                                                                                                                                                                                                                                                                                                              "") ", " METER("DevTestConsumption",
                                                                                                                                                                                                                                                                                                                                                                                                             "",
                                                                                                                                                                                                                                                                                                                                                                                                             "", "80", "") ", " METER("Consumption",
                                                                                                                                                                                                                                                                                                                                                                                                                                      " Low Priority",
                                                                                                                                                                                                                                                                                                                                                                                                                                      "",
                                                                                                                                                                                                                                                                                                                                                                                                                                      "19",
                                                                                                                                                                                                                                                                                                                                                                                                                                      "") ", " METER("Consumption",
                                                                                                                                                                                                                                                                                                                                                                                                                                                     " Spot", "", "20", ", 'effectiveEndDate': '2026-01-31T23:59:00Z'") ", " METER("Consumption",
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                   " Spot", "", "30",
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                   "") ", " METER("Reservation",
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                  "",
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                  "", "525600", ", 'reservationTerm': '1 Year'") "], 'NextPageLink': null}"));
    const struct grid *rows = preview("in", "--as-of=2026-12-20");
    ck_assert_uint_eq(rows->count, 5);
    assert_row(rows, "purchase=on-demand|usd_per_hour=90.00|as_of=2026-12-20");
    assert_row(rows, "purchase=spot|usd_per_hour=30.00");
    assert_row(rows, "purchase=reserved|term_months=12|usd_per_hour=60.00");
    assert_row(rows, "purchase=savings-plan|term_months=36|usd_per_hour=55.50");
    write_file("in",
               json_of("[" METER("Consumption", "", "", "80", ", 'currencyCode': 'EUR'") "]"));
    assert_contains(gpuplan("import", "in").err, "EUR needs an exchange rate");
    assert_row(preview("in", "--rate=EUR=1.1"), "usd_per_hour=88.00|original_price=80 EUR");
}
END_TEST

START_TEST(a_gap_between_azure_pages_is_reported)
{
    for (int page = 1; page <= 4; page++)
        write_file(keep("%d", page),
                   json_of(keep("{'Items': [" METER("Consumption", "", "", "90",
                                                    "") "], 'NextPageLink': %s}",
                                page < 4 ? keep("'http://localhost/p?$skip=%d'", page) : "null")));
    assert_lacks(gpuplan("import", "4", "3", "2", "1").err, "missing");
    assert_contains(gpuplan("import", "1", "3", "4").err, "3: pages are missing before it");
    assert_contains(gpuplan("import", "1", "2", "3").err, "3: pages are missing after it");
}
END_TEST

#define SKU(description, usage, unit, units, nanos)                                                \
    "{'description': '" description "', 'category': {'usageType': '" usage                         \
    "'}, 'serviceRegions': ['us-east9'], 'pricingInfo': [{'pricingExpression': {'usageUnit': "     \
    "'" unit "', 'tieredRates': [{'unitPrice': {'units': '0', 'nanos': 0}}, {'unitPrice': "        \
    "{'currencyCode': 'USD', 'units': '" units "', 'nanos': " nanos "}}]}}]}"

START_TEST(a_gcp_machine_is_the_sum_of_parts_from_every_page)
{
    write_file(
        "1",
        json_of("{'skus': [" SKU(
            "Nvidia H100 80GB GPU running in Americas", "OnDemand", "h", "10",
            "0") ", " SKU("Nvidia H100 80GB GPU attached to DWS Defined Duration VMs running in "
                          "Americas",
                          "OnDemand", "h", "4",
                          "0") ", " SKU("Nvidia H100 80GB Plus GPU running in Americas", "OnDemand",
                                        "h", "11",
                                        "0") ", " SKU("Commitment v1: A4 Nvidia B200 (1 gpu slice) "
                                                      "in Americas for 3 Year",
                                                      "Commit3Yr", "h", "7",
                                                      "500000000") "], 'nextPageToken': 'x'}"));
    write_file(
        "2",
        json_of("{'skus': [" SKU(
            "A3 Instance Core running in Americas", "OnDemand", "h", "0",
            "25000000") ", " SKU("A3 Instance Ram running in Americas", "OnDemand", "GiBy.h", "0",
                                 "2000000") ", " SKU("A3 Sole Tenancy Instance Ram running in "
                                                     "Americas",
                                                     "OnDemand", "GiBy.h", "0",
                                                     "9000000") ", " SKU("SSD backed Local Storage",
                                                                         "OnDemand", "GiBy.mo", "0",
                                                                         "73000000") "], "
                                                                                     "'nextPageToke"
                                                                                     "n': ''}"));
    const struct grid *rows = preview("1", "2");
    assert_row(
        rows,
        "instance=a3-highgpu-8g|region=us-east9|usd_per_hour=89.544"); /* 80 + 208 x 0.025 + 1,872 x
                                                                          0.002 + 6,000 x 0.0001 */
    assert_row(rows, "instance=a4-highgpu-8g|purchase=reserved|term_months=36|usd_per_hour=60.00");
    ck_assert(!csv_find(rows, "instance=a3-megagpu-8g") &&
              !csv_find(preview("1"), "instance=a3-highgpu-8g"));
    assert_contains(gpuplan("import", "1", "2").err, "gcp a3-megagpu-*: in some regions");
}
END_TEST

#define PART(number, name, usd)                                                                    \
    "{'partNumber': '" number "', 'displayName': '" name                                           \
    "', 'metricName': 'GPU Per Hour', 'currencyCodeLocalizations': [{'currencyCode': 'USD', "      \
    "'prices': [{'model': 'PAY_AS_YOU_GO', 'value': " usd "}]}]}"

START_TEST(oci_prices_a_gpu_and_not_its_licence)
{
    write_file(
        "in",
        json_of("{'items': [" PART("B98415", "Renamed", "9") ", " PART(
            "B1", "OCI - NVIDIA AI Enterprise - H100",
            "2.5") ", " PART("B2", "OCI - Compute - GPU - GB200",
                             "15") ", " PART("B3", "Compute Cloud@Customer - Compute - GPU - L40S",
                                             "3") "]}"));
    const struct grid *rows = preview("in");
    ck_assert_uint_eq(rows->count, 3);
    assert_row(rows, "instance=BM.GPU.H100.8|usd_per_hour=72.00");
    assert_row(rows, "instance=BM.GPU.GB200.4|usd_per_hour=60.00");
}
END_TEST

START_TEST(coreweaves_rack_row_is_one_node)
{
    write_file("in", "GPU Model\tGPU Count\tVRAM (GB)\tSystem RAM (GB)\tOn-Demand Price (Per "
                     "Hour)\tSpot Price (Per Hour)\n"
                     "NVIDIA GB200 NVL72\t41\t186\t960\t$44.00\tN/A\nNVIDIA "
                     "A100\t8\t80\t2,048\tContact sales\t$9.00\n");
    const struct grid *rows = preview("in", "--region=europe");
    ck_assert_uint_eq(rows->count, 3);
    assert_row(rows, "chip=gb200|chips_per_instance=4|usd_per_hour=44.00|region=europe");
    assert_row(rows, "chip=a100-80|purchase=spot|usd_per_hour=9.00");
    write_file("in",
               "GPU Model,GPU Count,System RAM (GB),On-Demand Price (Per Hour)\nH100,8,2048,24\n");
    assert_row(preview("in", "--provider=acme", "--unit=node"), "provider=acme|origin=quote");
}
END_TEST

START_TEST(skypilot_never_overrides_googles_own_price)
{
    write_file(
        "vms.csv",
        "InstanceType,AcceleratorName,AcceleratorCount,Region,AvailabilityZone,Price,SpotPrice\n"
        "a3-highgpu-8g,,,us-central1,us-central1-a,10,3\n,H100,8.0,us-central1,us-central1-a,70,"
        "24\n"
        "a3-highgpu-8g,,,us-west9,us-west9-a,10,\n,H100,8,us-west9,us-west9-a,33,24\n"
        ",tpu-v5p-16,1,us-east5,us-east5-a,33.6,\n");
    assert_contains(gpuplan("import", "vms.csv").err, "give --provider");
    const struct grid *rows = preview("vms.csv", "--provider=Google");
    ck_assert_uint_eq(rows->count, 4);
    assert_row(rows, "purchase=on-demand|region=us-central1|usd_per_hour=80.00");
    assert_row(rows, "chip=tpu-v5p|chips_per_instance=8");
    gpuplan("import", "vms.csv", "--provider=gcp", "--as-of=2026-12-24");
    rows = parse_csv(
        gpuplan("prices", "--instance=a3-highgpu-8g", "--region=us-central1", "--format=csv").out);
    assert_row(rows, "purchase=on-demand|usd_per_hour=88.49");
    assert_row(rows, "purchase=spot|usd_per_hour=27.00");
}
END_TEST

START_TEST(gpuhunt_drops_calendar_mode_and_tells_cards_apart)
{
    write_file(
        "gcp.csv",
        "instance_name,location,price,gpu_count,gpu_name,gpu_memory,spot,provider_data\n"
        "a3-highgpu-8g,us-east9-a,41,8,H100,80,False,\"{\"\"is_dws_calendar_mode\"\": true}\"\n"
        "a3-highgpu-8g,us-east9-a,88,8,H100,80,False,\"{\"\"is_dws_calendar_mode\"\": false}\"\n"
        "a3-highgpu-8g,us-east9-a,30,8,H100,80,True,{}\na3-highgpu-8g,us-east9-b,28,8,H100,80,True,"
        "{}\n"
        "new-1,us-east9-a,5,1,A100,80.0,False,{}\nnew-2,us-east9-a,5,1,H100,80,False,{}\ne2-small,"
        "us-east9-a,0.1,0,,,False,{}\n");
    const struct grid *rows = preview("gcp.csv");
    ck_assert_uint_eq(rows->count, 4);
    assert_row(rows,
               "instance=a3-highgpu-8g|purchase=on-demand|region=us-east9|usd_per_hour=88.00");
    assert_row(rows, "purchase=spot|usd_per_hour=28.00");
    assert_row(rows, "instance=new-1|chip=a100-80");
    assert_contains(gpuplan("import", "gcp.csv").err, "passed over: gcp new-2");
}
END_TEST

SUITE(feeds)
{
    tcase_add_test(tests, the_bulk_offer_file_keeps_plain_linux);
    tcase_add_test(tests, the_bulk_csv_joins_a_terms_two_rows);
    tcase_add_test(tests, get_products_is_read_encoded_or_decoded);
    tcase_add_test(tests, gzip_utf16_and_standard_input_are_read);
    tcase_add_test(tests, a_cut_off_file_stores_nothing);
    tcase_add_test(tests, savings_plans_keep_their_family_and_payment);
    tcase_add_test(tests, spot_is_the_cheapest_zones_latest_price_across_pages);
    tcase_add_test(tests, the_web_files_and_the_advisor_are_read);
    tcase_add_test(tests, a_blocks_fee_is_for_all_its_instances_and_minutes);
    tcase_add_test(tests, azure_reservations_are_totals_and_savings_plans_hourly);
    tcase_add_test(tests, a_gap_between_azure_pages_is_reported);
    tcase_add_test(tests, a_gcp_machine_is_the_sum_of_parts_from_every_page);
    tcase_add_test(tests, oci_prices_a_gpu_and_not_its_licence);
    tcase_add_test(tests, coreweaves_rack_row_is_one_node);
    tcase_add_test(tests, skypilot_never_overrides_googles_own_price);
    tcase_add_test(tests, gpuhunt_drops_calendar_mode_and_tells_cards_apart);
}
