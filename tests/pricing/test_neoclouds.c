/* The feed of gpurentalprices.com. */
#include "tests/support/support.h"

#define ENTRY(provider, gpu, kind, usd, more)                                                      \
    "{'provider': '" provider "', 'gpu': '" gpu "', 'kind': '" kind "', 'usd_hr': " #usd more      \
    ", 'fetched_at': '2026-12-20T06:21:49.413Z'}"
#define ON_DEMAND(provider, gpu, usd) ENTRY(provider, gpu, "on-demand", usd, "")

static void write_feed(const char *entries)
{
    write_file("latest.json", json_of(keep("{'date': '2026-12-24', 'offers': [%s]}", entries)));
}

static void import_feed(const char *entries)
{
    write_feed(entries);
    struct outcome run = gpuplan("import", "latest.json");
    ck_assert_msg(run.status == 0, "%s", run.err);
}

START_TEST(it_supersedes_the_built_in_prices_and_the_estimates_follow)
{
    size_t count = table_of("prices", "--chip", "b200,h200")->count;
    import_feed(ENTRY("coreweave", "b200", "on-demand", 10, ", 'min_gpus': 8") "," ON_DEMAND(
        "lambda", "b200", 9) "," ON_DEMAND("nebius", "b200",
                                           12) "," ON_DEMAND("crusoe", "h200",
                                                             5) "," ENTRY("runpod", "h200",
                                                                          "secure", 6, ""));
    const struct grid *rows = table_of("prices", "--chip", "b200,h200");
    ck_assert_uint_eq(rows->count, count);
    assert_row(rows, "instance=nvidia-b200|region=europe|usd_per_hour=80.00|as_of=2026-12-20");
    assert_row(rows, "instance=nvidia-b200|region=north-america|usd_per_hour=80.00");
    assert_row(rows, "instance=gpu_8x_hgx_b200_180gb|usd_per_hour=72.00");
    assert_row(rows, "instance=secure-1x-h200|usd_per_hour=6.00");
    assert_row(rows, "provider=crusoe|usd_per_hour=5.00|"
                     "source=gpurentalprices.com (CC BY 4.0), from latest.json");
    /* The median of 9, 10 and 12, at 80% for a year, on a node of 8. */
    assert_row(rows, "provider=market|chip=b200|term_months=12|usd_per_hour=64.00");
}
END_TEST

START_TEST(only_a_feeds_unknown_seller_needs_marketplace)
{
    import_feed(ON_DEMAND("newco", "h100-sxm", 3) "," ON_DEMAND("crusoe", "h100", 3));
    const struct result *result = rank_offers(
        "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour\n"
        "newco,h100,8,reserved,12,20\nvast,h100,8,reserved,12,20\n",
        "{'horizon_months': 12, 'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 1}]}");
    const struct option *unknown = find_option(result, "newco", PURCHASE_ON_DEMAND);
    ck_assert_uint_eq(unknown->needs, 1U << NEED_MARKETPLACE);
    ck_assert_int_eq(unknown->lead->facts.unreserved_chips, 64);
    ck_assert_uint_eq(find_option(result, "crusoe", PURCHASE_ON_DEMAND)->needs, 0);
    ck_assert_uint_eq(find_option(result, "newco", PURCHASE_RESERVED)->needs, 0);
    ck_assert_uint_eq(find_option(result, "vast", PURCHASE_RESERVED)->needs, 0);
}
END_TEST

START_TEST(what_is_no_machine_or_may_be_another_chip_is_passed_over)
{
    write_feed(ON_DEMAND("ovh", "h100", 3) "," ON_DEMAND("gcp", "h200", 9) "," ON_DEMAND(
        "lambda", "a10",
        1) "," ENTRY("modal", "h200", "serverless", 4,
                     "") "," ENTRY("ovh", "a100", "on-demand", 1,
                                   ", 'vram_gb': 40") "," ON_DEMAND("crusoe", "a100-pcie-80", 2));
    const struct grid *rows = preview("latest.json");
    ck_assert_uint_eq(rows->count, 2);
    assert_row(rows, "instance=1x-a100-80-pcie|usd_per_hour=2.00");
    assert_contains(gpuplan("import", "latest.json").err, "ovh h100 (SXM or PCIe)");
}
END_TEST

static const char *const bad_entries[][2] = {
    {"{'provider': 'a', 'gpu': 'h200', 'kind': 'spot', 'usd_hr': 2}",
     "fetched_at: '' is not a date"},
    {ENTRY("a", "h200", "spot", 2, ", 'min_gpus': 1e30"), "min_gpus"},
    {ON_DEMAND("", "h200", 2), "needs a provider"},
    {ON_DEMAND("coreweave", "h200", -2), "hgx-h200"},
};

START_TEST(a_bad_entry_names_its_place_and_cause)
{
    write_feed(bad_entries[_i][0]);
    struct outcome run = gpuplan("import", "latest.json");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "latest.json:1");
    assert_contains(run.err, bad_entries[_i][1]);
}
END_TEST

START_TEST(the_real_file_gives_coreweaves_published_prices)
{
    const struct grid *rows = preview(sample_path("prices/feeds/gpurentalprices/latest.json"));
    assert_row(rows, "instance=hgx-h100|region=north-america|usd_per_hour=49.24|as_of=2026-08-22");
    assert_row(rows, "instance=hgx-h200|region=north-america|usd_per_hour=50.44");
    assert_row(rows, "instance=nvidia-b200|region=north-america|usd_per_hour=68.80");
}
END_TEST

START_TEST(fractions_communities_cards_and_zeros_are_told_apart)
{
    write_file("aws.csv", "InstanceType,AcceleratorName,AcceleratorCount,GpuInfo,Price,Region\n"
                          "g6f.large,L4,1.0,\"{'MemoryInfo': {'SizeInMiB': "
                          "2861}}\",0.20,us-east-1\np5e.48xlarge,H200,8,,0.0,eu-north-1\n");
    const char *said = gpuplan("import", "aws.csv").err;
    assert_contains(said, "passed over: aws g6f.large");
    assert_contains(said, "unpriced where the price is 0: p5e.48xlarge");
    write_file("runpod.csv", "instance_name,location,price,gpu_count,gpu_name,gpu_memory,"
                             "spot\nNVIDIA H200,US,2.60,1,H200,141,False\n"
                             "NVIDIA A100 80GB PCIe,US-TX-3,11.20,8,A100,80,False\nNVIDIA H100 "
                             "80GB HBM3,US-TX-3,2.70,1,H100,80,False\n");
    const struct grid *rows = preview("runpod.csv");
    assert_row(rows, "chip=h200|instance=community-NVIDIA H200");
    assert_row(rows, "chip=a100-80|scale_up_domain=1");
    assert_row(rows, "chip=h100|usd_per_hour=2.70");
}
END_TEST

SUITE(neoclouds)
{
    tcase_add_test(tests, fractions_communities_cards_and_zeros_are_told_apart);
    tcase_add_test(tests, it_supersedes_the_built_in_prices_and_the_estimates_follow);
    tcase_add_test(tests, only_a_feeds_unknown_seller_needs_marketplace);
    tcase_add_test(tests, what_is_no_machine_or_may_be_another_chip_is_passed_over);
    tcase_add_loop_test(tests, a_bad_entry_names_its_place_and_cause, 0, COUNT_OF(bad_entries));
    tcase_add_test(tests, the_real_file_gives_coreweaves_published_prices);
}
