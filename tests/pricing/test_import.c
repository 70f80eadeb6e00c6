/* `import` and `prices`. */
#include "tests/support/support.h"

#define HEADER                                                                                     \
    "provider,instance,chip,chips_per_instance,region,purchase,term_months,upfront_usd,usd_per_"   \
    "hour,as_of,origin\n"

static struct outcome import(const char *text)
{
    write_file("in.csv", text);
    return gpuplan("import", "in.csv");
}

static const struct grid *prices_of(const char *provider)
{
    return parse_csv(gpuplan("prices", "--provider", provider, "--format", "csv").out);
}

START_TEST(an_import_is_listed_with_its_effective_rate)
{
    ck_assert_int_eq(import(HEADER "bolt,node,H100,8,us-east,,12,87600,14,2026-12-01,\n").status,
                     0);
    const struct grid *prices = prices_of("bolt");
    ck_assert_str_eq(csv_cell(prices, 1, "purchase"), "reserved");
    ck_assert_str_eq(csv_cell(prices, 1, "origin"), "quote");
    ck_assert_str_eq(csv_cell(prices, 1, "source"), "in.csv row 2");
    ck_assert_str_eq(csv_cell(prices, 1, "effective_usd_per_hour"),
                     "24.00"); /* 14 + 87,600 / 8,760 */
    ck_assert_str_eq(csv_cell(prices, 1, "usd_per_gpu_hour"), "3.00");
}
END_TEST

START_TEST(importing_twice_changes_nothing)
{
    import("provider,chip,chips_per_instance,purchase,usd_per_hour\nacme,h100,8,spot,9\n");
    ck_assert_int_eq(rename("in.csv", "copy.csv"), 0);
    assert_contains(gpuplan("import", "copy.csv").err, "added 0 offers; 1 already stored");
    ck_assert_uint_eq(prices_of("acme")->count, 2);
}
END_TEST

static const struct {
    const char *row;
    const char *message;
} bad_rows[] = {
    {"b,n,h1000,8,,spot,,,2,,", "in.csv:3: unknown chip 'h1000'"},
    {"b,n,h100,,,spot,,,2,,", "in.csv:3: chips_per_instance: give the number"},
    {"b,n,h100,8,,reserved,,,2,,", "in.csv:3: term_months: a reserved offer needs a term"},
    {"b,n,h100,8,,on-demand,12,,2,,", "in.csv:3: term_months: on-demand has no term"},
    {"b,n,h100,8,,on-demand,,500,2,,",
     "in.csv:3: upfront_usd: on-demand is priced by usd_per_hour"},
    {"b,n,h100,8,,lease,,,2,,", "in.csv:3: purchase: 'lease' is not one of"},
    {"b,n,h100,8,,,,,2,,", "in.csv:3: purchase: the sheet gives no term"},
    {",n,h100,8,,spot,,,2,,", "in.csv:3: provider: is blank"},
    {"aws,p5.48xlarge,h100,1,,spot,,,2,,", "in.csv:3: p5.48xlarge has 8 h100, not 1"},
};

START_TEST(a_bad_row_stores_nothing_from_any_file)
{
    write_file("good.csv", HEADER "acme,other,h100,8,,spot,,,9,,\n");
    write_file("in.csv", keep(HEADER "acme,node,h100,8,,spot,,,9,,\n%s\n", bad_rows[_i].row));
    struct outcome run = gpuplan("import", "good.csv", "in.csv");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, bad_rows[_i].message);
    ck_assert_uint_eq(prices_of("acme")->count, 1);
}
END_TEST

START_TEST(flags_and_known_instances_fill_blanks)
{
    write_file("in.csv", "instance,purchase,usd_per_hour,regin\nP5.48XLARGE,on demand,30,x\n");
    assert_contains(gpuplan("import", "in.csv", "--provider", "AWS", "--as-of", "2026-12-03").err,
                    "column 'regin' is ignored; did you mean 'region'?");
    const struct grid *prices = parse_csv(
        gpuplan("prices", "--instance", "p5.48xlarge", "--purchase", "on-demand", "--format", "csv")
            .out);
    ck_assert_str_eq(csv_cell(prices, 1, "provider"), "aws");
    ck_assert_str_eq(csv_cell(prices, 1, "usd_per_gpu_hour"), "3.75");
    ck_assert_str_eq(csv_cell(prices, 1, "as_of"), "2026-12-03");
}
END_TEST

static const struct grid *p5_prices(void)
{
    return parse_csv(gpuplan("prices", "--instance", "p5.48xlarge", "--region", "us-east-1",
                             "--purchase", "on-demand", "--format", "csv")
                         .out);
}

START_TEST(only_a_newer_list_price_supersedes)
{
    import(HEADER "aws,p5.48xlarge,h100,8,us-east-1,on-demand,,,98.32,2025-01-01,feed\n");
    ck_assert_str_eq(csv_cell(p5_prices(), 1, "usd_per_hour"), "55.04");
    import(HEADER "aws,p5.48xlarge,h100,8,us-east-1,on-demand,,,60,2026-12-20,feed\n");
    ck_assert_str_eq(csv_cell(p5_prices(), 1, "usd_per_hour"), "60.00");
    ck_assert_uint_eq(p5_prices()->count, 2);
    import(HEADER "aws,p5.48xlarge,h100,8,us-east-1,on-demand,,,40,2026-12-21,\naws,p5.48xlarge,"
                  "h100,8,us-east-1,on-demand,,,41,2026-12-22,\n");
    ck_assert_uint_eq(p5_prices()->count, 4);
}
END_TEST

START_TEST(prices_read_back_as_they_were_written)
{
    const char *before = gpuplan("prices", "--format", "csv").out;
    struct outcome run = import(before);
    ck_assert_int_eq(run.status, 0);
    assert_lacks(run.err, "ignored");
    ck_assert_uint_eq(parse_csv(gpuplan("prices", "--format", "csv").out)->count,
                      parse_csv(before)->count);
}
END_TEST

START_TEST(minimum_sizes_are_data_on_the_offers)
{
    const struct grid *rack = parse_csv(
        gpuplan("prices", "--provider", "coreweave", "--chip", "gb200", "--format", "csv").out);
    ck_assert_str_eq(csv_cell(rack, 1, "min_instances"), "18");
    ck_assert_str_eq(csv_cell(rack, 1, "step_instances"), "18");
    const struct grid *block = parse_csv(
        gpuplan("prices", "--provider", "aws", "--purchase", "capacity-block", "--format", "csv")
            .out);
    ck_assert_str_eq(csv_cell(block, 1, "max_instances"), "256");
    ck_assert_str_eq(csv_cell(block, 1, "max_days"), "182");
}
END_TEST

SUITE(import)
{
    tcase_add_test(tests, an_import_is_listed_with_its_effective_rate);
    tcase_add_test(tests, importing_twice_changes_nothing);
    tcase_add_loop_test(tests, a_bad_row_stores_nothing_from_any_file, 0, COUNT_OF(bad_rows));
    tcase_add_test(tests, flags_and_known_instances_fill_blanks);
    tcase_add_test(tests, only_a_newer_list_price_supersedes);
    tcase_add_test(tests, prices_read_back_as_they_were_written);
    tcase_add_test(tests, minimum_sizes_are_data_on_the_offers);
}
