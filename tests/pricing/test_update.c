/* `update`, against a server of our own on loopback. */
#include <time.h>
#include <unistd.h>

#include "tests/support/server.h"

static const struct grid *feed_prices(void)
{
    return parse_csv(gpuplan("prices", "--chip", "h100,b200", "--format", "csv").out);
}

START_TEST(every_source_is_fetched_page_by_page)
{
    struct reply replies[] = {
        {"AmazonEC2/current/us-east-2/",
         OK "{'offerCode': 'AmazonEC2', 'products': {'A': {'attributes': {'instanceType': "
            "'p5.48xlarge', 'regionCode': 'us-east-2', 'tenancy': 'Shared', 'operatingSystem': "
            "'Linux'}}},"
            "'terms': {'OnDemand': {'A': {'t': {'priceDimensions': {'d': {'unit': 'Hrs', "
            "'pricePerUnit': {'USD': '51'}}}}}}}}"},
        {"region_index", OK "{'regions': [{'regionCode': 'us-east-1', 'versionUrl': '/wrong'}, "
                            "{'regionCode': 'us-east-2', 'versionUrl': '/plans/2'}]}"},
        {"/plans/2",
         OK "{'terms': {'savingsPlan': [{'description': '1 year No Upfront', "
            "'leaseContractLength': {'duration': 1, 'unit': 'year'}, 'rates': "
            "[{'discountedUsageType': 'USE2-BoxUsage:p5.48xlarge', 'discountedOperation': "
            "'RunInstances', 'discountedRate': {'price': '41'}}]}]}}"},
        {"/spot.json", "HTTP/1.0 301 Moved\r\nLocation: /moved\r\n\r\n"},
        {"/moved",
         OK "{'config': {'regions': [{'region': 'us-east-2', 'instanceTypes': [{'sizes': [{'size': "
            "'p5.48xlarge', 'valueColumns': [{'name': 'linux', 'prices': {'USD': '21'}}]}]}]}]}}"},
        {"advisor", OK "{'ranges': [{'index': 0, 'label': '<5%'}], 'spot_advisor': {'us-east-2': "
                       "{'Linux': {'p5.48xlarge': {'r': 0}}}}}"},
        {"$skip=1", AZURE_PAGE("westus9", "null")},
        {"armRegionName%20eq%20'eastus'",
         AZURE_PAGE("eastus", "'http://127.0.0.1:1/api/retail/prices?$skip=1'")},
        {"USD&pageToken=a%3D",
         OK "{'skus': [{'description': 'Spot Preemptible A4 Nvidia B200 (1 gpu slice) running in "
            "Americas', 'category': {'usageType': 'Preemptible'}, 'serviceRegions': ['us-east9'],"
            "'pricingInfo': [{'pricingExpression': {'usageUnit': 'h', 'tieredRates': "
            "[{'unitPrice': {'units': '4'}}]}}]}]}"},
        {"/skus", OK "{'skus': [], 'nextPageToken': 'a='}"},
        {"cetools", OCI_LIST},
        {"gpu-rental-prices/main/data/latest.json",
         OK "{'offers': [{'provider': 'nebius', 'gpu': 'h100', 'usd_hr': 5, 'kind': 'on-demand', "
            "'fetched_at': '2026-12-24T06:00:00.000Z'}]}"},
        {0}};
    serve(replies);
    setenv("GPUPLAN_GCP_KEY", "s3/cret", 1);
    gpuplan("quotes", "add", "provider=Confidential", "chip=h100", "term=1 yr", "price=2/GPU/hr");
    struct outcome run = gpuplan("update", "--region", "us-east-2,eastus");
    ck_assert_msg(run.status == 0 && !strstr(run.err, "missing"), "%s", run.err);
    const struct grid *rows = feed_prices();
    assert_row(rows, "provider=aws|usd_per_hour=51.00|as_of=" TEST_TODAY);
    assert_row(rows, "purchase=savings-plan|usd_per_hour=41.00");
    assert_row(rows, "usd_per_hour=21.00|interruptions_per_month=<5%");
    assert_row(rows, "region=westus9|usd_per_hour=91.00");
    assert_row(rows, "region=us-east9|usd_per_hour=32.00");
    assert_row(rows, "instance=BM.GPU.H100.8|usd_per_hour=72.00");
    assert_row(rows, "provider=nebius|chip=h100|usd_per_hour=40.00|as_of=2026-12-24");
    assert_contains(gpuplan("update", "coreweave").err, "added 0 rows; 1 already stored");
    assert_lacks(keep("%s%s", run.err, gpuplan("prices", "--provider=gcp", "--format=csv").out),
                 "cret");
    assert_lacks(read_file("requests"), "Confidential");
    assert_lacks(read_file("requests"), "POST");
    assert_contains(gpuplan("update", "oci").err, "added 0 rows; 1 already stored");
    stop_serving();
}
END_TEST

static const struct {
    const char *reply;
    const char *message;
} faults[] = {
    {"HTTP/1.0 403 Forbidden\r\n\r\n", "HTTP status 403"},
    {"HTTP/1.0 403 Forbidden\r\n\r\n{'error': {'message': 'The API is disabled'}}",
     "403: The API is disabled"},
    {"HTTP/1.0 429 Slow\r\nx-ms-ratelimit-retailprices-retry-after: 600\r\n\r\n",
     "asks for a wait of 10 minutes"},
    {"HTTP/1.0 500 Oops\r\n\r\n", "HTTP status 500 (tried 1 time)"},
    {"HTTP/1.0 429 Slow\r\nRetry-After: 7200\r\n\r\n", "asks for a wait of 120 minutes"},
    {"HTTP/1.0 200 OK\r\nContent-Length: 999\r\n\r\n{'Items': []}", "the reply was cut off"},
    {OK "{'Items': [{'retailPrice': 1", "the reply was cut off"},
    {OK "{'Items': [{'retailPrice': 1}", "the file is cut off"},
    {OK "provider,chip,usd_per_hour", "the reply is not a price list"},
    {AZURE_PAGE("westus8", "'http://127.0.0.1:1/p?$skip=1'"), "its pages never end"},
    {"HTTP/1.0 302 Found\r\nLocation: file:requests\r\n\r\n", "failed"},
    {NULL, "Timeout was reached"},
};

START_TEST(a_failing_source_stores_nothing_and_stops_no_other)
{
    struct reply replies[] = {{"$skip=1", faults[_i].reply},
                              {"retail", AZURE_PAGE("westus9", "'http://127.0.0.1:1/p?$skip=1'")},
                              {"cetools", OCI_LIST},
                              {0}};
    serve(replies);
    struct outcome run = gpuplan("update", "azure", "oci", "--region=eastus", "--retries=0",
                                 faults[_i].reply ? "--timeout=60" : "--timeout=1", "--format=csv");
    stop_serving();
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, faults[_i].message);
    assert_row(parse_csv(run.out), "source=azure|outcome=failed");
    assert_row(parse_csv(run.out), "source=oci|outcome=updated|added=1");
    ck_assert(!csv_find(feed_prices(), "region=westus9"));
}
END_TEST

START_TEST(a_retry_waits_as_long_as_the_server_asks)
{
    struct reply replies[] = {{"cetools", "HTTP/1.0 503 Busy\r\nRetry-After: 3\r\n\r\n", true},
                              {"cetools", OK "{'items': [", true},
                              {"cetools", OCI_LIST},
                              {0}};
    serve(replies);
    time_t start = time(NULL);
    ck_assert_int_eq(gpuplan("update", "oci").status, 0);
    ck_assert_int_ge(time(NULL) - start, 3 + 2); /* and then the second step of the back-off */
    stop_serving();
}
END_TEST

START_TEST(a_cut_download_carries_on_and_azure_is_asked_for_little)
{
    const char *list = &OCI_LIST[strlen(OK)];
    size_t length = strlen(list);
    struct reply replies[] = {
        {"Range: bytes=20-", keep("HTTP/1.0 206 Part\r\nContent-Range: bytes 20-%zu/%zu\r\n\r\n%s",
                                  length - 1, length, list + 20)},
        {"cetools", keep("HTTP/1.0 200 OK\r\nContent-Length: %zu\r\n\r\n%.20s", length, list)},
        {"contains(armSkuName",
         "HTTP/1.0 429 Slow\r\nx-ms-ratelimit-retailprices-retry-after: 2\r\n\r\n", true},
        {"contains(armSkuName", AZURE_PAGE("eastus", "null")},
        {"/skus", OK "{'skus': []}"},
        {0}};
    serve(replies);
    setenv("GPUPLAN_GCP_KEY", "secret", 1);
    struct outcome run = gpuplan("update", "oci", "azure", "gcp", "--region", "eastus");
    assert_contains(run.err, "azure: updated");
    assert_contains(read_file("requests"), "/skus");
    assert_lacks(read_file("requests"), "secret");
    assert_contains(gpuplan("prices", "--provider", "oci", "--format", "csv").out, ",72.00,");
    stop_serving();
}
END_TEST

START_TEST(a_proxy_is_used_and_gcp_needs_a_key)
{
    struct reply replies[] = {{"GET http://127.0.0.1:1/pls", OCI_LIST}, {0}};
    setenv("http_proxy", serve(replies), 1);
    unsetenv("no_proxy");
    unsetenv("NO_PROXY");
    ck_assert_int_eq(
        gpuplan("update", "oci", "--mirror", "http://127.0.0.1:1", "--retries=0").status, 0);
    struct outcome run = gpuplan("update", "gcp");
    stop_serving();
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "gcp: skipped: set GPUPLAN_GCP_KEY");
}
END_TEST

SUITE(update)
{
    tcase_add_test(tests, every_source_is_fetched_page_by_page);
    tcase_add_loop_test(tests, a_failing_source_stores_nothing_and_stops_no_other, 0,
                        COUNT_OF(faults));
    tcase_add_test(tests, a_retry_waits_as_long_as_the_server_asks);
    tcase_add_test(tests, a_cut_download_carries_on_and_azure_is_asked_for_little);
    tcase_add_test(tests, a_proxy_is_used_and_gcp_needs_a_key);
}
