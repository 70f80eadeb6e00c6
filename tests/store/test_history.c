/* Imports as records: undoing them, changing quotes, old prices, and users' own hardware. */
#include <utime.h>

#include "tests/support/stores.h"
#include "tests/support/support.h"

#define LIST_PRICE                                                                                 \
    "provider,instance,region,purchase,usd_per_hour,origin\naws,p5.48xlarge,us-east-1,on-demand,%" \
    "s,feed\n"
#define QUOTES                                                                                     \
    "Vendor,Name,GPU,Term,$/GPU/hr,Price ramp\nAcme,Spring,H100,2 yr,2,13:1.50\nBolt,,H200,1 "     \
    "yr,3,\n"

static const struct grid *quotes(void)
{
    return parse_csv(gpuplan("quotes", "--format", "csv").out);
}

static const struct grid *p5(const char *flag)
{
    return parse_csv(gpuplan("prices", "--instance=p5.48xlarge", "--region=us-east-1",
                             "--purchase=on-demand", "--format=csv", flag)
                         .out);
}

static void import_price(const char *usd, const char *as_of)
{
    write_file("p.csv", keep(LIST_PRICE, usd));
    ck_assert_int_eq(gpuplan("import", "p.csv", "--as-of", as_of).status, 0);
}

START_TEST(history_shows_changes_and_undo_restores_the_price_before)
{
    import_price("50", "2026-12-10");
    import_price("60", "2026-12-20");
    import_price("99", "2026-12-15");
    assert_row(p5(NULL), "usd_per_hour=60.00");
    assert_row(p5("--history"), "as_of=2026-12-15|change_share=0.980000|status=superseded");
    assert_row(p5("--history"), "status=current|as_of=2026-12-20");
    assert_contains(gpuplan("prices", "--history").out, "+98.0%");
    ck_assert_int_eq(gpuplan("undo", "2").status, 0);
    assert_row(p5(NULL), "usd_per_hour=99.00");
    gpuplan("undo");
    gpuplan("undo");
    assert_row(p5(NULL), "usd_per_hour=55.04|origin=built-in");
    ck_assert_int_eq(gpuplan("undo").status, 1);
}
END_TEST

START_TEST(a_file_with_no_date_takes_its_time_and_a_copy_adds_nothing)
{
    write_file("p.csv", keep(LIST_PRICE, "50"));
    time_t december_5 = (time_t)date_from_parts(2026, 12, 5).day * 86400;
    ck_assert_int_eq(utime("p.csv", &(struct utimbuf){december_5, december_5}), 0);
    gpuplan("import", "p.csv");
    assert_row(p5(NULL), "as_of=2026-12-05");
    import_price("60", "2026-12-10");
    write_file("copy.csv", keep(LIST_PRICE, "50"));
    assert_contains(gpuplan("import", "copy.csv").err, "added 0 offers; 1 already stored");
    assert_row(p5(NULL), "usd_per_hour=60.00");
    ck_assert_uint_eq(parse_csv(gpuplan("imports", "--format", "csv").out)->count, 3);
}
END_TEST

START_TEST(a_changed_quote_keeps_its_number_and_its_other_terms)
{
    write_file("q.csv", QUOTES);
    gpuplan("import", "q.csv");
    assert_contains(gpuplan("quotes", "change", "spring", "price=1.9").err,
                    "could be per GPU or per node");
    ck_assert_int_eq(gpuplan("quotes", "change", "spring", "price=1.9/GPU/hr", "prepay=10%").status,
                     0);
    assert_row(quotes(),
               "id=1|usd_per_hour=15.20|prepay_share=0.1|price_ramp=13:12.00|term_months=24");
    assert_contains(gpuplan("import", "q.csv").err, "added 0 offers");
    assert_contains(gpuplan("undo", "1").err, "import 2 changes a quote of import 1");
    assert_contains(gpuplan("prices", "--history", "--provider", "acme").out, "withdrawn");
    assert_contains(gpuplan("quotes", "change", "1", "prepya=1").err, "'prepya' is not a column");
    gpuplan("undo");
    assert_row(quotes(), "id=1|usd_per_hour=16.00|prepay_share=");
}
END_TEST

START_TEST(a_removed_quote_comes_back_by_undo_or_by_its_file)
{
    write_file("q.csv", QUOTES);
    gpuplan("import", "q.csv");
    ck_assert_int_eq(gpuplan("quotes", "remove", "1", "7").status, 1);
    ck_assert_uint_eq(quotes()->count, 3);
    gpuplan("quotes", "remove", "2");
    assert_lacks(gpuplan("prices", "--format", "csv").out, "Bolt");
    gpuplan("undo");
    assert_row(quotes(), "id=2|provider=Bolt");
    assert_contains(gpuplan("import", "q.csv").err, "added 0 offers");
    gpuplan("quotes", "remove", "2");
    assert_contains(gpuplan("import", "q.csv").err, "added 1 offer;");
    assert_row(quotes(), "id=3|provider=Bolt");
}
END_TEST

START_TEST(users_add_chips_instances_and_systems)
{
    write_file("chips.csv", "chip,vendor,memory_gb,memory_tb_s,tflops_bf16,scale_up_domain,scale_"
                            "up_gb_s_per_direction\nz1,Zed,128,4,1000,8,400\n");
    write_file("instances.csv",
               "provider,instance,chip,chips,network_gbps_total\nAWS,p9.48xlarge,z1,8,3200\n");
    write_file("systems.csv",
               "system,chip,chips,price_usd_typical,power_kw\nzed-box,z1,8,200000,9\n");
    write_file("spot.json",
               json_of("{'SpotPriceHistory': [{'AvailabilityZone': 'us-east-1a', 'InstanceType': "
                       "'p9.48xlarge', 'ProductDescription': 'Linux/UNIX', 'SpotPrice': '12', "
                       "'Timestamp': '2026-12-24T00:00:00Z'}]}"));
    assert_contains(gpuplan("import", "spot.json").err,
                    "unknown, and passed over: aws p9.48xlarge");
    ck_assert_int_eq(gpuplan("import", "chips.csv").status, 0);
    ck_assert_int_eq(gpuplan("import", "instances.csv", "systems.csv", "spot.json").status, 0);
    const struct result *result =
        rank_offers(NULL, "{'workloads': [{'kind': 'training', 'model': 'llama-3.1-8b', 'tokens': "
                          "'1B', 'chip': 'z1', 'deadline_days': 400}]}");
    ck_assert_str_eq(find_option(result, "aws", PURCHASE_SPOT)->lead->instance, "p9.48xlarge");
    ck_assert_int_eq(find_option(result, "own", PURCHASE_OWNED)->lead->upfront_micros,
                     200000000000);
    assert_contains(gpuplan("undo", "1").err, "import 2 uses a chip of import 1");
}
END_TEST

SUITE(history)
{
    tcase_add_test(tests, history_shows_changes_and_undo_restores_the_price_before);
    tcase_add_test(tests, a_file_with_no_date_takes_its_time_and_a_copy_adds_nothing);
    tcase_add_test(tests, a_changed_quote_keeps_its_number_and_its_other_terms);
    tcase_add_test(tests, a_removed_quote_comes_back_by_undo_or_by_its_file);
    tcase_add_test(tests, users_add_chips_instances_and_systems);
}
