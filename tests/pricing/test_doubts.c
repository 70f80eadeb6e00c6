/* Prices that cannot be taken as they stand: implausible, expired, old, or in no stated region. */
#include "planner/catalog/price_check.h"
#include "planner/catalog/regions.h"
#include "tests/support/support.h"

#define HEADER                                                                                     \
    "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,region,valid_until\n"
#define POOL(more)                                                                                 \
    "{'start': '2027-01', 'horizon_months': 12, " more                                             \
    " 'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"

static enum plausibility verdict_on(const struct app *app, const char *chip,
                                    enum purchase_kind purchase, double usd)
{
    struct offer quote = offer_made_up("acme", "", purchase);
    quote.origin = ORIGIN_QUOTE;
    quote.term_months = 12;
    quote.hourly_micros = llround(usd * 1e6);
    return price_check_verdict(catalog_chip(&app->catalog, chip), &quote);
}

START_TEST(a_mistake_of_unit_is_caught_and_a_keen_or_dear_deal_is_not)
{
    const struct {
        const char *chip;
        double usd;
        enum plausibility verdict;
    } rates[] = {{"h100", 0.26, PRICE_TOO_LOW},        {"h100", 6.16 / 8, PRICE_TOO_LOW},
                 {"h100", 2.0 * 8, PRICE_TOO_HIGH},    {"h200", 2.2 * 8, PRICE_TOO_HIGH},
                 {"b200", 6.8 / 8, PRICE_TOO_LOW},     {"b200", 3.7 * 8, PRICE_TOO_HIGH},
                 {"gb200", 4.0 / 4, PRICE_TOO_LOW},    {"gb200", 4.0 * 72, PRICE_TOO_HIGH},
                 {"gb300", 5.0 / 4, PRICE_TOO_LOW},    {"gb300", 5.0 * 72, PRICE_TOO_HIGH},
                 {"mi355x", 2.29 * 8, PRICE_TOO_HIGH}, {"gb200", 4.00, PRICE_PLAUSIBLE},
                 {"gb300", 2.72, PRICE_PLAUSIBLE},     {"b200", 9.86, PRICE_PLAUSIBLE},
                 {"h100", 1.50, PRICE_PLAUSIBLE}};
    const struct app *app = open_app(NULL);
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        ck_assert_msg(verdict_on(app, rates[i].chip, PURCHASE_RESERVED, rates[i].usd) ==
                          rates[i].verdict,
                      "%s at %g", rates[i].chip, rates[i].usd);
    ck_assert_int_eq(verdict_on(app, "h100", PURCHASE_SPOT, 0.26), PRICE_TOO_LOW);
    ck_assert_int_eq(verdict_on(app, "h100", PURCHASE_SPOT, 0.94), PRICE_PLAUSIBLE);
}
END_TEST

START_TEST(every_published_contract_rate_is_plausible)
{
    const struct grid *rows = parse_csv(read_file(sample_path("prices/market/contract-rates.csv")));
    const char *const columns[] = {"usd_per_gpu_hour", "low", "high"};
    const struct app *app = open_app(NULL);
    ck_assert_uint_gt(rows->count, 100);
    for (size_t row = 1; row < rows->count; row++)
        for (size_t c = 0; c < COUNT_OF(columns); c++)
            ck_assert_msg(!csv_cell(rows, row, columns[c])[0] ||
                              verdict_on(app, csv_cell(rows, row, "chip"), PURCHASE_RESERVED,
                                         csv_number(rows, row, columns[c])) == PRICE_PLAUSIBLE,
                          "row %zu", row);
}
END_TEST

START_TEST(an_expired_or_implausible_quote_comes_first_only_if_accepted)
{
    const struct app *app = open_app(HEADER "lapsed,h100,8,reserved,12,16,,2026-12-24\n"
                                            "slip,h100,8,reserved,12,2.08,,\n"
                                            "sound,h100,8,reserved,12,18,,2026-12-25\n");
    const struct result *result = rank_with(app, POOL(""));
    ck_assert_uint_eq(find_option(result, "lapsed", PURCHASE_RESERVED)->needs, 1U << NEED_EXPIRED);
    ck_assert_uint_eq(find_option(result, "slip", PURCHASE_RESERVED)->needs,
                      1U << NEED_IMPLAUSIBLE);
    ck_assert_int_eq(find_option(result, "sound", PURCHASE_RESERVED)->rank, 1);
    result = rank_with(app, POOL("'accept': ['implausible'],"));
    ck_assert_int_eq(find_option(result, "slip", PURCHASE_RESERVED)->rank, 1);
}
END_TEST

START_TEST(a_per_token_quote_has_the_same_needs)
{
    const struct result *result = rank_offers(
        "Vendor,Model,Input $/MTok,Output $/MTok,Region,Valid until\n"
        "slip,gpt-oss-120b,0.15,600,Paris,\nlapsed,gpt-oss-120b,0.15,0.6,Paris,2026-01-01\n",
        "{'accept': ['api'], 'only': {'regions': ['eu'], 'purchase': ['api']}, 'workloads': "
        "[{'kind': 'serving', 'model': 'gpt-oss-120b', 'peak_requests_per_s': 1}]}");
    ck_assert_uint_eq(find_option(result, "slip", PURCHASE_API)->needs, 1U << NEED_IMPLAUSIBLE);
    ck_assert_uint_eq(find_option(result, "lapsed", PURCHASE_API)->needs, 1U << NEED_EXPIRED);
    ck_assert_uint_eq(find_option(result, "groq", PURCHASE_API)->needs, 1U << NEED_REGION);
}
END_TEST

START_TEST(a_price_that_may_be_elsewhere_needs_region)
{
    const struct result *result = rank_offers(
        HEADER "blank,h100,8,reserved,12,16,,\nvague,h100,8,reserved,12,17,Europe,\n"
               "swiss,h100,8,reserved,12,15,Zurich,\nnear,h100,8,reserved,12,20,Frankfurt,\n",
        POOL("'only': {'regions': ['eu']}, 'accept': ['estimate', 'short-ownership'],"));
    ck_assert_uint_eq(find_option(result, "blank", PURCHASE_RESERVED)->needs, 1U << NEED_REGION);
    ck_assert_uint_eq(find_option(result, "vague", PURCHASE_RESERVED)->needs, 1U << NEED_REGION);
    ck_assert_uint_eq(find_option(result, "nebius", PURCHASE_ON_DEMAND)->needs, 1U << NEED_REGION);
    ck_assert_uint_eq(find_option(result, "near", PURCHASE_RESERVED)->needs, 0);
    ck_assert_uint_eq(find_option(result, "coreweave", PURCHASE_ON_DEMAND)->needs, 0);
    ck_assert_uint_eq(find_option(result, "market", PURCHASE_RESERVED)->needs, 0);
    ck_assert_uint_eq(find_option(result, "own", PURCHASE_OWNED)->needs, 0);
    assert_contains(find_reason(result, "swiss"), "Zurich is not in only.regions");
}
END_TEST

START_TEST(regions_go_by_their_countries)
{
    const char *const outside_the_union[] = {"Zurich",
                                             "Z\u00FCrich",
                                             "eu-zurich-1",
                                             "eu-central-2",
                                             "europe-west6",
                                             "switzerlandnorth",
                                             "Iceland",
                                             "eu-iceland1",
                                             "eu-north2",
                                             "EUR-IS-1",
                                             "Norway",
                                             "norwayeast",
                                             "London",
                                             "EU (London)",
                                             "eu-west-2",
                                             "uk-london-1",
                                             "UK South",
                                             "Northern Ireland",
                                             "Frankfurt or London",
                                             "eu-jovanovac-1"};
    const char *const inside[] = {
        "EU",           "eu-north1",      "eu-north-1", "europe-west10", "europe-west4-a",
        "West Europe",  "eu-frankfurt-1", "EU-RO-1",    "Paris, France", "DE",
        "EU (Ireland)", "Finland"};
    const char *const elsewhere[][2] = {{"us", "us-ashburn-1"},
                                        {"us", "Dallas, TX"},
                                        {"us", "US East (Ohio)"},
                                        {"us", "New Mexico"},
                                        {"canada", "ca-toronto-1"},
                                        {"japan", "ap-northeast-1"},
                                        {"asia", "ap-sydney-1"},
                                        {"israel", "me-west1"},
                                        {"south-america", "sa-saopaulo-1"},
                                        {"germany", "eu-central-1"},
                                        {"north-america", "eastus2"},
                                        {"africa", "af-south-1"}};
    for (size_t i = 0; i < COUNT_OF(outside_the_union); i++)
        ck_assert_msg(region_is_within("europe", outside_the_union[i]) &&
                          !region_matches("eu", outside_the_union[i]),
                      "%s", outside_the_union[i]);
    for (size_t i = 0; i < COUNT_OF(inside); i++)
        ck_assert_msg(region_is_within("eu", inside[i]), "%s", inside[i]);
    for (size_t i = 0; i < COUNT_OF(elsewhere); i++)
        ck_assert_msg(region_is_within(elsewhere[i][0], elsewhere[i][1]) &&
                          !region_may_match("uk", elsewhere[i][1]),
                      "%s", elsewhere[i][1]);
    ck_assert(!region_is_within("eu", "Dublin, Ohio") &&
              !region_is_within("belgium", "europe-west12"));
}
END_TEST

START_TEST(an_old_spot_price_is_raised_to_the_median_of_its_regions)
{
    /* The first is 31 days old, and the second 30. */
    const struct app *app =
        open_app("provider,chip,chips_per_instance,purchase,origin,region,usd_per_hour,as_of\n"
                 "acme,h100,8,spot,feed,a,8,2026-11-24\nacme,h100,8,spot,feed,b,10,2026-11-25\n"
                 "acme,h100,8,spot,feed,c,14,2026-11-24\nacme,h100,8,spot,feed,d,30,2026-11-24\n");
    const struct grid *rows = table_of("prices", "--provider", "acme");
    assert_row(rows, "region=a|usd_per_hour=8.00|effective_usd_per_hour=12.00");
    assert_row(rows, "region=b|effective_usd_per_hour=10.00|warnings=");
    assert_row(rows, "region=d|effective_usd_per_hour=30.00");
    const struct result *result = rank_with(
        app,
        "{'only': {'providers': ['acme'], 'regions': ['a']}, 'workloads': [{'kind': 'training', "
        "'model': 'llama-3.1-8b', 'tokens': '1B'}]}");
    const struct option *option = find_option(result, "acme", PURCHASE_SPOT);
    ck_assert_int_eq(option->lead->hourly_micros, 12000000);
    assert_contains(warnings_of(result, option), "31 days old");
    assert_contains(warnings_of(result, option),
                    "listed at $8.00 an hour here, but is costed at $12.00");
}
END_TEST

SUITE(doubts)
{
    tcase_add_test(tests, a_mistake_of_unit_is_caught_and_a_keen_or_dear_deal_is_not);
    tcase_add_test(tests, every_published_contract_rate_is_plausible);
    tcase_add_test(tests, an_expired_or_implausible_quote_comes_first_only_if_accepted);
    tcase_add_test(tests, a_per_token_quote_has_the_same_needs);
    tcase_add_test(tests, a_price_that_may_be_elsewhere_needs_region);
    tcase_add_test(tests, regions_go_by_their_countries);
    tcase_add_test(tests, an_old_spot_price_is_raised_to_the_median_of_its_regions);
}
