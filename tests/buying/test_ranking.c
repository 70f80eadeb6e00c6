/* The order of options, and the guards that keep it believable. */
#include "planner/catalog/regions.h"
#include "scenarios/scenario_file.h"
#include "tests/support/support.h"

#define CHAT(more)                                                                                 \
    "{" more                                                                                       \
    "'workloads': [{'kind': 'serving', 'model': 'llama-3.1-8b', 'peak_requests_per_s': 20}]}"
#define POOL(chip, gpus, more)                                                                     \
    "{" more "'horizon_months': 1, 'workloads': [{'kind': 'capacity', 'chip': '" chip              \
    "', 'gpus': " #gpus "}]}"
#define HEADER                                                                                     \
    "provider,instance,chip,chips_per_instance,region,purchase,usd_per_hour,as_of,valid_until,"    \
    "origin\n"

static unsigned needs_on(const struct result *result, const char *chip)
{
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        const struct option *option = &result->ranking.options.items[i];
        if (text_equal(option->lead->chip, chip) && option->lead->purchase == PURCHASE_ON_DEMAND)
            return option->needs;
    }
    ck_abort_msg("no on-demand option on %s", chip);
    return 0;
}

static bool is_it(const struct offer *placed, const struct offer *offer)
{
    return placed == offer || placed->facts.unplaced == offer;
}

/* It is left out for one reason, or else an option uses it for more than a bridge or a fill-in. */
static void assert_accounted_for(const struct ranking *ranking, const struct offer *offer)
{
    int reasons = 0;
    bool is_used = false;
    for (size_t i = 0; i < ranking->rejections.count; i++)
        reasons += is_it(ranking->rejections.items[i].offer, offer);
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        for (const struct purchase *p = option->purchases;
             p < option->purchases + option->purchase_count; p++)
            is_used |= is_it(p->offer, offer) && p->role != ROLE_BRIDGE && p->role != ROLE_FILL_IN;
    }
    ck_assert_msg(reasons + is_used == 1, "%s %s in '%s' has %d reasons", offer->provider,
                  offer->instance, offer->region, reasons);
}

START_TEST(every_example_has_a_top_row_with_no_needs_and_accounts_for_every_offer)
{
    const struct app *app = open_app(NULL);
    const struct ranking *ranking = &rank_with(app, example_files[_i].text)->ranking;
    const struct option *options = ranking->options.items;
    ck_assert(ranking->options.count > 10 && !options[0].needs);
    for (size_t i = 1; i < ranking->options.count; i++) {
        bool same_group = !options[i].needs == !options[i - 1].needs;
        ck_assert(same_group
                      ? options[i].expected_added_cents >= options[i - 1].expected_added_cents
                      : options[i].needs != 0);
        ck_assert_int_eq(options[i].rank, (int)i + 1);
    }
    struct error err;
    struct result *whole = app_rank(app, &ranking->plan->scenario, RANK_ALL, &err);
    const struct ranking *all = &whole->ranking;
    for (size_t i = 0; i < app->catalog.offers.count; i++)
        assert_accounted_for(all, &app->catalog.offers.items[i]);
    ck_assert_uint_gt(all->options.count, ranking->options.count);
    ck_assert_int_eq(all->options.items->totals.total_cents, options->totals.total_cents);
    result_free(whole);
}
END_TEST

START_TEST(needs_are_listed_until_accepted)
{
    const struct app *app = open_app(NULL);
    const struct result *plain = rank_with(app, CHAT(""));
    ck_assert_uint_eq(needs_on(plain, "mi300x"), 1U << NEED_OTHER_STACK);
    ck_assert_uint_eq(needs_on(plain, "a10g"), 1U << NEED_UNMEASURED);
    ck_assert_uint_eq(needs_on(plain, "h100-nvl"), 0); /* H100 is a near relative */
    ck_assert_uint_eq(find_option(plain, "vast", PURCHASE_ON_DEMAND)->needs,
                      1U << NEED_MARKETPLACE);
    ck_assert_uint_eq(needs_on(rank_with(app, CHAT("'accept': ['other-stack'],")), "mi300x"), 0);
    ck_assert_uint_eq(needs_on(rank_with(app, CHAT("'only': {'chips': ['MI300X']},")), "mi300x"),
                      0);
    ck_assert_uint_eq(needs_on(rank_with(app, POOL("mi300x", 8, "")), "mi300x"), 0);
}
END_TEST

START_TEST(a_huge_fleet_at_list_prices_needs_accepting_but_a_quote_does_not)
{
    const struct app *app = open_app(HEADER "acme,n,h100,8,,on-demand,90,,,\n");
    const struct result *result = rank_with(app, POOL("h100", 4096, ""));
    ck_assert_uint_eq(find_option(result, "nebius", PURCHASE_ON_DEMAND)->needs,
                      1U << NEED_UNRESERVED);
    ck_assert_uint_eq(find_option(result, "acme", PURCHASE_ON_DEMAND)->needs, 0);
    ck_assert_uint_eq(
        find_option(rank_with(app, POOL("h100", 64, "")), "nebius", PURCHASE_ON_DEMAND)->needs, 0);
}
END_TEST

START_TEST(every_quote_is_listed_but_only_the_best_list_price)
{
    const struct result *result = rank_offers(
        HEADER
        "q,n,h100,8,a,on-demand,20,,,\nq,n,h100,8,b,on-demand,21,,,\n"
        "f,n,h100,8,a,on-demand,20,2026-10-01,,feed\nf,n,h100,8,b,on-demand,20,2026-11-01,,feed\n"
        "f,n,h100,8,c,on-demand,25,2026-12-01,,feed\n",
        POOL("h100", 8, "'only': {'providers': ['q', 'f']},"));
    ck_assert_uint_eq(result->ranking.options.count, 3);
    ck_assert_str_eq(find_option(result, "f", PURCHASE_ON_DEMAND)->lead->region,
                     "b"); /* of equal prices, the fresher */
}
END_TEST

START_TEST(a_blank_or_zero_price_is_unpriced)
{
    const struct result *result =
        rank_offers(HEADER "zero,n,h100,8,,on-demand,0,,,\nblank,n,h100,8,,on-demand,,,,\n",
                    POOL("h100", 8, ""));
    assert_contains(find_reason(result, "zero"), "unpriced");
    assert_contains(find_reason(result, "blank"), "unpriced");
}
END_TEST

START_TEST(restricted_regions_count_only_when_named)
{
    const struct app *app = open_app(HEADER "f,n,h100,8,us-gov-west-1,on-demand,10,,,feed\n");
    assert_contains(find_reason(rank_with(app, POOL("h100", 8, "")), "f"),
                    "name it in only.regions");
    assert_contains(
        find_reason(rank_with(app, POOL("h100", 8, "'only': {'regions': ['us']},")), "f"),
        "only.regions");
    ck_assert_int_eq(
        find_option(
            rank_with(app,
                      POOL("h100", 8,
                           "'accept': ['marketplace'], 'only': {'regions': ['us-gov-west-1']},")),
            "f", PURCHASE_ON_DEMAND)
            ->rank,
        1);
    assert_contains(find_reason(rank_with(app, POOL("gb200", 72, "")), "aws"), "Local Zone");
}
END_TEST

START_TEST(areas_hold_their_regions)
{
    ck_assert(region_matches("us", "eastus2") && region_matches("US", "us-central1") &&
              region_matches("us", "north-america"));
    ck_assert(region_matches("eu", "swedencentral") && region_matches("eu", "europe-west4") &&
              region_matches("eu", "europe"));
    ck_assert(!region_matches("eu", "eu-west-2") && region_matches("europe", "eu-west-2") &&
              region_matches("uk", "europe-west2"));
    ck_assert(!region_matches("us", "australiaeast") && !region_matches("eu", "global") &&
              !region_matches("us", "us-east-1-dfw-2a"));
}
END_TEST

START_TEST(risk_is_on_the_row)
{
    const struct result *result =
        rank_offers(HEADER "old,n,h100,8,,on-demand,20,2026-06-27,,\nedge,n,h100,8,,on-demand,20,"
                           "2026-06-28,2026-12-25,\n"
                           "late,n,h100,8,,on-demand,20,,2026-12-24,\n",
                    POOL("h100", 8, ""));
    assert_contains(warnings_of(result, find_option(result, "old", PURCHASE_ON_DEMAND)),
                    "181 days old");
    assert_lacks(warnings_of(result, find_option(result, "edge", PURCHASE_ON_DEMAND)), "days old");
    assert_lacks(warnings_of(result, find_option(result, "edge", PURCHASE_ON_DEMAND)), "expired");
    assert_contains(warnings_of(result, find_option(result, "late", PURCHASE_ON_DEMAND)),
                    "expired on 2026-12-24");
    assert_contains(warnings_of(result, find_option(result, "aws", PURCHASE_SAVINGS_PLAN)),
                    "a discount, not a machine");
}
END_TEST

START_TEST(a_filter_that_matches_nothing_is_a_warning)
{
    const struct result *result =
        rank_offers(NULL, POOL("h100", 8, "'only': {'providers': ['aws', 'corewave']},"));
    ck_assert_uint_eq(result->plan.warnings.count, 1);
    assert_contains(result->plan.warnings.items[0],
                    "no offer matches 'corewave'; did you mean 'coreweave'?");
    assert_contains(find_reason(result, "gcp"), "gcp is not in only.providers");
}
END_TEST

SUITE(ranking)
{
    tcase_add_loop_test(
        tests, every_example_has_a_top_row_with_no_needs_and_accounts_for_every_offer, 0, 6);
    tcase_add_test(tests, needs_are_listed_until_accepted);
    tcase_add_test(tests, a_huge_fleet_at_list_prices_needs_accepting_but_a_quote_does_not);
    tcase_add_test(tests, every_quote_is_listed_but_only_the_best_list_price);
    tcase_add_test(tests, a_blank_or_zero_price_is_unpriced);
    tcase_add_test(tests, restricted_regions_count_only_when_named);
    tcase_add_test(tests, areas_hold_their_regions);
    tcase_add_test(tests, risk_is_on_the_row);
    tcase_add_test(tests, a_filter_that_matches_nothing_is_a_warning);
}
