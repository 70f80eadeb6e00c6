/* Real samples of the feeds, which are other people's files and so not in the repository. Where
 * they are absent these tests report a skip. */
#include "pricing/feeds/gcp.h"
#include "tests/support/support.h"

static const char *sample(const char *name)
{
    return sample_path(keep("prices/feeds/%s", name));
}

#define COSTS(instance, region, purchase, usd)                                                     \
    "instance=" instance "|region=" region "|purchase=" purchase "|effective_usd_per_hour=" usd
#define FOR_YEARS(months) "reserved|term_months=" #months

static const struct {
    const char *file;
    const char *rows[7];
} samples[] = {
    {"aws/offer-ec2-us-east-1.json",
     {"as_of=2024-05-28", COSTS("p4d.24xlarge", "us-east-1", "on-demand", "32.7726")}},
    {"aws/web-spot.json",
     {COSTS("p5.48xlarge", "us-east-1", "spot", "20.738"),
      COSTS("p5.48xlarge", "eu-north-1", "spot", "13.4196"),
      COSTS("p5en.48xlarge", "us-west-2", "spot", "27.2437"),
      COSTS("p6-b200.48xlarge", "us-east-2", "spot", "42.0543")}},
    {"aws/web-on-demand-us-east-1.json",
     {COSTS("p5.48xlarge", "us-east-1", "on-demand", "55.04|as_of=2026-08-06"),
      COSTS("p4d.24xlarge", "us-east-1", "on-demand", "21.957642"),
      COSTS("p6-b300.48xlarge", "us-east-1", "on-demand", "142.416"),
      COSTS("trn1.32xlarge", "us-east-1", "on-demand", "21.50")}},
    {"aws/spot-advisor-data.json",
     {"instance=p5.48xlarge|region=us-east-1|band=>20%|high_share=",
      "instance=p4d.24xlarge|region=us-east-1|band=10-15%",
      "instance=p5en.48xlarge|region=us-east-1|band=<5%",
      "instance=p5.48xlarge|region=us-east-2|band=5-10%"}},
    {"aws/capacity-block-offerings-p4d.query.json",
     {"usd_per_hour=11.791667", "usd_per_hour=12.00", "usd_per_hour=11.883721"}},
    {"aws/capacity-block-rates.scraped.json",
     {COSTS("p5.48xlarge", "us-east-1", "capacity-block", "41.528"),
      COSTS("p6-b200.48xlarge", "us-east-2", "capacity-block", "98.84"),
      "instance=u-p6e-gb200x72|usd_per_hour=761.904"}},
    {"azure/retail-items-2026-08-22.json",
     {COSTS("Standard_NC48ads_A100_v4", "eastus2", "on-demand", "7.346"),
      COSTS("Standard_NC48ads_A100_v4", "eastus2", FOR_YEARS(12), "4.802055"),
      COSTS("Standard_NC48ads_A100_v4", "eastus2", FOR_YEARS(36), "2.726104"),
      COSTS("Standard_ND96isr_H200_v5", "usgovvirginia", "on-demand", "106.00"),
      COSTS("Standard_ND96isr_H200_v5", "usgovvirginia", FOR_YEARS(12), "58.151598"),
      COSTS("Standard_ND96isr_H200_v5", "usgovvirginia", FOR_YEARS(36), "52.777397")}},
    {"azure/retail-page-2022-04-19.json",
     {COSTS("Standard_NC48ads_A100_v4", "eastus2", "on-demand", "7.346")}},
    {"azure/retail-francecentral-2021.json",
     {COSTS("Standard_NC24s_v3", "francecentral", "on-demand", "14.321"),
      COSTS("Standard_NC24s_v3", "francecentral", "spot", "3.044645"),
      COSTS("Standard_NC24s_v3", "francecentral", FOR_YEARS(12), "9.122374"),
      COSTS("Standard_NC24s_v3", "francecentral", FOR_YEARS(36), "4.582648")}},
    {"gcp/skus-compute-a2.json",
     {COSTS("a2-highgpu-1g", "us-central1", "on-demand", "3.673385"),
      COSTS("a2-highgpu-8g", "us-east1", "on-demand", "29.38708"),
      COSTS("a2-megagpu-16g", "us-west1", "on-demand", "55.739504")}},
    {"coreweave/pricing-table.transcribed.csv",
     {COSTS("hgx-h100", "north-america", "on-demand", "49.24"),
      COSTS("hgx-h100", "north-america", "spot", "19.71"),
      COSTS("hgx-h100", "europe", "spot", "19.51"),
      COSTS("nvidia-b200", "europe", "on-demand", "68.80"),
      "chip=gb200|region=europe|usd_per_gpu_hour=10.50"}},
    {"skypilot/aws/vms.csv",
     {COSTS("p5en.48xlarge", "us-east-2", "on-demand", "63.296"),
      COSTS("p5en.48xlarge", "us-east-2", "spot", "16.24"), "instance=p5.4xlarge|region=us-east-1",
      "instance=p5e.48xlarge|region=us-east-2",
      COSTS("p5e.48xlarge", "us-east-2", "spot", "18.7359"),
      COSTS("p6-b200.48xlarge", "us-east-1", "spot", "21.0148")}},
    {"skypilot/gcp/vms.csv",
     {COSTS("a2-highgpu-8g", "us-central1", "on-demand", "29.38708"),
      COSTS("a2-highgpu-8g", "us-central1", "spot", "14.4308"),
      COSTS("a3-highgpu-1g", "us-east4", "on-demand", "10.97906"),
      "instance=a3-highgpu-1g|region=us-central1",
      COSTS("tpu-v6e-256", "us-east5", "on-demand", "691.20")}},
    {"skypilot/nebius/vms.csv",
     {"chip=h100|chips_per_instance=8|purchase=on-demand|usd_per_hour=23.60",
      "chip=h100|chips_per_instance=8|purchase=spot|usd_per_hour=10.00",
      "chip=b200|chips_per_instance=8|purchase=on-demand|usd_per_hour=44.00",
      "chip=b200|chips_per_instance=8|purchase=spot|usd_per_hour=23.20"}},
    {"oci/products-usd.json", {"chip=h100|usd_per_hour=80.00", "chip=a100-80|usd_per_hour=32.00"}},
    {"aws/offer-ec2-eu-west-3.edited.csv"},
    {"aws/offer-comprehend-ap-south-1.csv"},
    {"aws/get-products-element-m5.large.json"},
    {"aws/savings-plan-database-ap-south-2.csv"},
    {"aws/spot-price-history-m5.large.json"},
    {"gcp/skus-gke.json"},
};

START_TEST(a_sample_gives_its_published_prices_or_none)
{
    const char *path = sample(samples[_i].file);
    const struct grid *rows = preview(path, "--instance=p4d.24xlarge", "--count=1");
    ck_assert_int_eq(rows->count > 1, samples[_i].rows[0] != NULL);
    for (const char *const *row = samples[_i].rows; *row; row++)
        assert_row(rows, *row);
}
END_TEST

/* The only real reserved terms and spot history are for a machine with no accelerator. */
START_TEST(real_reservations_and_spot_history_are_read_for_a_stand_in)
{
    const char *products = sample("aws/get-products-element-m5.large.json");
    const char *history = sample("aws/spot-price-history-m5.large.json");
    write_file("stand-in.csv", "provider,instance,chip,chips\naws,m5.large,t4,1\n");
    const struct grid *rows = preview("stand-in.csv", products, history);
    assert_row(rows, "purchase=on-demand|usd_per_hour=0.096");
    assert_row(rows, "term_months=12|variant=standard, No Upfront|effective_usd_per_hour=0.06");
    assert_row(rows,
               "term_months=12|variant=standard, Partial Upfront|effective_usd_per_hour=0.057767");
    assert_row(rows,
               "term_months=36|variant=standard, All Upfront|effective_usd_per_hour=0.036111");
    assert_row(rows, "purchase=spot|usd_per_hour=0.0381");
}
END_TEST

START_TEST(real_gcp_descriptions_are_told_apart)
{
    const char *path = sample("gcp/gpu-sku-descriptions.derived.csv");
    const struct grid *rows = parse_csv(read_file(path));
    ck_assert_uint_gt(rows->count, 1);
    for (size_t i = 1; i < rows->count; i++) {
        const char *description = csv_cell(rows, i, "description");
        struct gcp_sku sku = gcp_classify(description);
        bool is_plain = !strstr(description, "DWS") && !strstr(description, "Calendar");
        ck_assert_msg(sku.part == (is_plain ? GCP_GPU : GCP_NONE), "%s", description);
        if (is_plain && strstr(description, "H100"))
            ck_assert_str_eq(
                sku.name.text,
                gcp_series_of(strstr(description, "Plus") ? "a3-megagpu-8g" : "a3-highgpu-8g")
                    ->gpu);
        if (is_plain && strstr(description, "A100"))
            ck_assert_str_eq(sku.name.text, strstr(description, "80GB") ? "a100 80 gb" : "a100");
    }
}
END_TEST

SUITE(samples)
{
    tcase_add_loop_test(tests, a_sample_gives_its_published_prices_or_none, 0, COUNT_OF(samples));
    tcase_add_test(tests, real_reservations_and_spot_history_are_read_for_a_stand_in);
    tcase_add_test(tests, real_gcp_descriptions_are_told_apart);
}
