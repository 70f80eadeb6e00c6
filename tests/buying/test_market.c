/* Market estimates, forecasts, and the advice that rests on them.
 *
 * The built-in H100 prices are $3.90, $4.50, $4.59 and $6.16, so its level is 0.8 x $4.545. */
#include "planner/catalog/estimates.h"
#include "planner/rank/advice.h"
#include "planner/rank/breakeven.h"
#include "tests/support/small_market.h"
#include "tests/support/support.h"

#define LEVEL_USD (0.8 * 4.545)
#define SHEET "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,valid_until\n"
#define CHIPS(gpus, more) "{'kind': 'capacity', 'chip': 'h100', 'gpus': " #gpus more "}"
#define TEASER SHEET "acme,h100,8,reserved,3,12,\n"

static const char *plan_at(const char *providers, int months, const char *workloads,
                           const char *assumptions)
{
    const char *plan = keep("{'start': '2027-01', 'horizon_months': %d, 'workloads': [%s], 'only': "
                            "{'providers': [%s]}, 'assumptions': {'discount_rate': 0%s}}",
                            months, workloads, providers, assumptions);
    write_file("s.json", json_of(plan));
    return plan;
}

static const struct offer *estimate_for(const struct app *app, const char *chip, int months)
{
    for (size_t i = 0; i < app->catalog.offers.count; i++) {
        const struct offer *offer = &app->catalog.offers.items[i];
        if (offer->origin == ORIGIN_ESTIMATE && text_equal(offer->chip, chip) &&
            offer->term_months == months)
            return offer;
    }
    ck_abort_msg("no estimate for %s", chip);
    return NULL;
}

/* The text of `rank`, on one line. */
static const char *said(void)
{
    struct buffer text = {0};
    for (const char *c = gpuplan("rank", "s.json").out; *c; c++)
        if (!strchr(" \n", *c) || !strchr(" \n", c[1]))
            buffer_printf(&text, "%c", *c == '\n' ? ' ' : *c);
    const char *kept = keep_copy(text.bytes);
    buffer_free(&text);
    return kept;
}

START_TEST(a_year_of_h100_is_at_the_surveyed_rate)
{
    const struct app *app = open_app(NULL);
    const struct offer *year = estimate_for(app, "h100", 12);
    ck_assert_double_eq_tol((double)year->hourly_micros / 8e6, 2.90, 0.01);
    assert_near(year->facts.estimate->low_usd, 0.65 * LEVEL_USD, 1e-6);
    assert_near(year->facts.estimate->high_usd, 0.92 * LEVEL_USD, 1e-6);
    ck_assert(year->min_instances == 2 && year->prepay_share == 0.25);
    ck_assert_double_gt(year->facts.hardware->network_gbps, 0);
    ck_assert_int_eq(estimate_for(app, "h100", 60)->min_instances, 250);
    ck_assert_int_eq(estimate_for(app, "gb200", 36)->chips_per_instance, 72);
}
END_TEST

/* The other H200 prices are $4.29 and $5.40. A quote is no list price. */
START_TEST(estimates_follow_the_list_prices)
{
    const struct app *app = open_app(
        "origin,provider,instance,region,purchase,usd_per_hour\n"
        "feed,coreweave,hgx-h200,europe,on-demand,36\nquote,coreweave,hgx-h200,,on-demand,30\n");
    assert_near((double)estimate_for(app, "h200", 24)->hourly_micros, 0.75 * 36e6, 1e-9);
}
END_TEST

START_TEST(before_any_quote_the_answer_is_a_budget)
{
    const struct result *result =
        rank_offers(NULL, plan_at("'market', 'nebius'", 12, CHIPS(32, ""), ""));
    const struct option *first = ranked(result, 1);
    struct asking_prices prices = advice_prices(&result->ranking.asks, first->lead);
    assert_near((double)first->totals.total_cents, 100 * 32 * 8760 * 0.8 * LEVEL_USD, 1e-6);
    ck_assert_uint_eq(first->needs, 0);
    assert_near(prices.tie, 4.5, 1e-5);
    assert_near(prices.walk_away, 0.92 * LEVEL_USD, 1e-6);
    assert_contains(said(), "$815k for 12 months. Get quotes for an estimated $815k.");
    assert_contains(said(), "for 32 H100 for 12 months from 2027-01. Expect $2.91 a GPU-hour (an "
                            "estimate: $2.36 to $3.35, on good evidence");
    assert_contains(said(), "Walk away above $3.34");
}
END_TEST

/* Against $3.20 on demand for two years. One time in three, prices are 0.43 deviations down. A
 * deviation is ln 1.45 / 1.2816 a year, and the rent is on average 12.5 months away. */
START_TEST(the_walk_away_rate_allows_for_falling_prices)
{
    const struct result *result = rank_offers(SHEET "acme,h100,8,on-demand,,25.6,\n",
                                              plan_at("'market', 'acme'", 24, CHIPS(32, ""), ""));
    struct asking_prices prices = advice_prices(&result->ranking.asks, ranked(result, 1)->lead);
    assert_near(prices.tie, 3.2, 1e-5);
    assert_near(prices.walk_away, 3.2 * exp(-0.4307 * log(1.45) / 1.2816 * 12.5 / 12), 0.005);
    assert_contains(said(), "It still wins if prices rise 10% a year; if they fall 20%, option");
}
END_TEST

START_TEST(once_a_live_quote_covers_the_work_estimates_are_only_a_benchmark)
{
    const struct result *result =
        rank_offers(keep(SHEET "acme,h100,8,reserved,12,25.6,%s\n", _i ? "2026-01-31" : ""),
                    plan_at("'market', 'acme', 'nebius'", 12, CHIPS(32, ""), ""));
    ck_assert_str_eq(ranked(result, 1)->lead->provider, _i ? "market" : "acme");
    ck_assert_uint_eq(find_option(result, "market", PURCHASE_RESERVED)->needs,
                      _i ? 0 : 1U << NEED_ESTIMATE);
    assert_contains(said(), "At $3.20 a GPU-hour it is 10% over the market's estimated $2.91");
}
END_TEST

/* The first names no region, which half of the work must have. The second is to own for a year. */
static const struct {
    const char *sheet;
    const char *workloads;
    enum purchase_kind purchase;
    enum need need;
} quotes_with_needs[] = {
    {SHEET "acme,h100,8,reserved,12,25.6,\n", CHIPS(16, ", 'regions': ['eu']") "," CHIPS(16, ""),
     PURCHASE_RESERVED, NEED_REGION},
    {"provider,chip,chips_per_instance,purchase,capex_usd,unit,available_from\n"
     "acme,h100,8,owned,200000,per node,2027-01-01\n",
     CHIPS(32, ""), PURCHASE_OWNED, NEED_SHORT_OWNERSHIP},
};

START_TEST(a_quote_that_cannot_be_taken_leaves_the_estimate_in_place)
{
    const struct result *result =
        rank_offers(quotes_with_needs[_i].sheet,
                    plan_at("'market', 'acme', 'nebius'", 12, quotes_with_needs[_i].workloads, ""));
    ck_assert_uint_eq(find_option(result, "acme", quotes_with_needs[_i].purchase)->needs,
                      1U << quotes_with_needs[_i].need);
    ck_assert_uint_eq(ranked(result, 1)->needs, 0);
    assert_near((double)ranked(result, 1)->totals.total_cents, 100 * 32 * 8760 * 0.8 * LEVEL_USD,
                1e-6);
}
END_TEST

/* It names no region, so the plan buys from it in both. It ties with on-demand at that rate. */
START_TEST(a_quote_that_serves_two_regions_is_one_quote)
{
    const char *plan = keep("{'start': '2027-01', 'horizon_months': 12, 'workloads': [%s, %s], "
                            "'only': {'providers': ['market', 'acme', 'nebius']}, "
                            "'accept': ['region'], 'assumptions': {'discount_rate': 0}}",
                            CHIPS(16, ", 'regions': ['us']"), CHIPS(16, ", 'regions': ['eu']"));
    write_file("s.json", json_of(plan));
    const struct result *result = rank_offers(SHEET "acme,h100,8,reserved,12,25.6,\n", plan);
    assert_near((double)ranked(result, 1)->totals.total_cents, 100 * 32 * 8760 * 3.2, 1e-6);
    struct breakeven even;
    breakeven_of(result->ranking.plan, ranked(result, 1),
                 find_option(result, "nebius", PURCHASE_ON_DEMAND), &even);
    assert_near((double)even.price_to_win_micros, 8 * 4.5e6, 1e-5);
    assert_contains(gpuplan("compare", "s.json").out, "*acme");
    assert_contains(said(), "32 h100 at *acme");
}
END_TEST

/* Two terms of three months prepay less than one of six. The first has 2,160 of 4,344 hours. */
START_TEST(the_term_to_ask_for_is_the_one_that_is_signed)
{
    write_file("s.json",
               json_of(keep("{'start': '2027-01', 'horizon_months': 6, 'workloads': [%s], "
                            "'only': {'providers': ['market']}}",
                            CHIPS(32, ""))));
    const char *text = said();
    assert_contains(text, "$480k for 6 months");
    assert_contains(text, "Get quotes for an estimated $239k.");
    assert_contains(text, "for 3 months from 2027-01, with a right to renew through 2027-06.");
    assert_contains(text, "for 3 months (to be renewed)");
}
END_TEST

START_TEST(an_estimate_still_prices_the_work_that_has_no_quote)
{
    const struct result *result = rank_offers(
        SHEET "acme,h100,8,reserved,12,25.6,\n",
        plan_at("'market', 'acme'", 12,
                CHIPS(32, "") ", {'kind': 'capacity', 'chip': 'b200', 'gpus': 16}", ""));
    ck_assert_uint_eq(ranked(result, 1)->needs, 0);
    assert_near((double)ranked(result, 1)->totals.total_cents,
                100 * 8760 * (32 * 3.2 + 16 * 0.8 * 8.5), 1e-6);
}
END_TEST

/* The first quarter has 2,160 hours. The market is not in `only`, and sets the floor even so. */
START_TEST(a_teaser_renews_at_the_markets_low_estimate)
{
    const struct app *app = open_app(TEASER);
    const struct result *result = rank_with(app, plan_at("'acme'", 12, CHIPS(8, ""), ""));
    assert_near((double)ranked(result, 1)->totals.total_cents,
                100 * (12 * 2160 + 8 * 0.85 * LEVEL_USD * 6600), 1e-6);
    assert_contains(said(), "from 2027-04 the acme quote's price is not held");
    result = rank_with(app, plan_at("'acme'", 12, CHIPS(8, ""), ", 'renewals': 'quoted'"));
    ck_assert_int_eq(ranked(result, 1)->totals.total_cents, 100L * 12 * 8760);
}
END_TEST

/* One instance from January and one from February, each for three months. */
START_TEST(a_later_order_has_the_quotes_price_only_while_it_is_valid)
{
    const struct result *result = rank_offers(
        keep(SHEET "acme,h100,8,reserved,3,12,%s\n", _i ? "2027-02-15" : ""),
        plan_at("'acme'", 4, CHIPS(8, ", 'months': 3") "," CHIPS(8, ", 'start_month': 2"), ""));
    struct sums sums = sum_ledger(result, ranked(result, 1));
    assert_near((double)sums.cash, 100 * (12 * 2160 + (_i ? 12 : 8 * 0.85 * LEVEL_USD) * 2136),
                1e-6);
    ck_assert_int_eq(sums.expense, sums.cash);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_UNUSED], 0);
}
END_TEST

START_TEST(a_renewal_is_a_forecast_even_while_the_quote_is_valid)
{
    const struct result *result =
        rank_offers(SHEET "acme,h100,8,reserved,3,12,2027-12-31\n",
                    plan_at("'acme'", 9, CHIPS(8, ", 'start_month': 4"), ""));
    assert_near((double)ranked(result, 1)->totals.total_cents,
                100 * (12 * 2184 + 8 * 0.85 * LEVEL_USD * 2208), 1e-6);
    ck_assert_double_lt(ranked(result, 1)->gap_share, 1e-4);
}
END_TEST

/* 2028 begins 372 days from today. */
START_TEST(the_trend_moves_all_that_is_not_signed)
{
    const struct result *result = rank_offers(
        HEADER ON_DEMAND("acme", 40) RESERVED("bolt", 24) SERVER(0),
        plan_of(24, POOL,
                "'assumptions': {'discount_rate': 0, 'price_trend': -0.2, 'resale_share': 0.5},"));
    double year_on = pow(0.8, 372 / 365.25);
    struct sums rent = sum_ledger(result, find_option(result, "acme", PURCHASE_ON_DEMAND));
    assert_near((double)rent.cash_by_month[12], 100 * 744 * 40 * year_on, 1e-6);
    assert_near((double)find_option(result, "bolt", PURCHASE_RESERVED)->totals.total_cents,
                100 * 24 * (8760 + 8784 * year_on), 1e-6);
    assert_near((double)find_option(result, "shop", PURCHASE_OWNED)->totals.resale_cents,
                100 * 120000 * pow(0.8, (372 + 335) / 365.25), 1e-6);
    ck_assert_double_lt(ranked(result, 1)->gap_share, 1e-4);
}
END_TEST

/* Three months from today is 25 March. */
START_TEST(a_large_commitment_without_a_quote_needs_three_months)
{
    const struct app *app = open_app(SHEET "acme,h100,8,on-demand,,60,\n");
    const struct result *result =
        rank_with(app, plan_at("'market', 'acme'", 15, CHIPS(1024, ", 'cluster': false"), ""));
    const struct purchase *contract = ranked(result, 1)->purchases;
    int early = 0;
    for (int i = 0; i < ranked(result, 1)->purchase_count; i++)
        for (int o = 0; o < contract[i].order_count; o++)
            early += contract[i].orders[o].first_month < 3 ? contract[i].orders[o].instances : 0;
    ck_assert_int_eq(early, 512 / 8);
    result = rank_with(app, plan_at("'market', 'acme'", 15, CHIPS(1024, ", 'cluster': true"), ""));
    ck_assert_int_eq(find_option(result, "market", PURCHASE_RESERVED)->purchases->first_month, 3);
}
END_TEST

START_TEST(the_headline_leads_with_the_cash)
{
    rank_offers(
        HEADER SERVER(0),
        plan_of(36, POOL,
                "'assumptions': {'usd_per_kwh': 0, 'colo_usd_per_kw_month': 0, "
                "'support_share_per_year': 0, 'staff_usd_per_year': 0, 'resale_share': 0.5},"));
    assert_contains(said(),
                    "$300k for 36 months ($259k to $328k), or $180k after a guessed resale");
}
END_TEST

/* The rent is the cheaper by a little, and could rise. */
START_TEST(of_two_that_tie_the_order_stays_and_the_safer_is_named)
{
    const struct result *result =
        rank_offers(HEADER ON_DEMAND("acme", 24) RESERVED("bolt", 24.2), plan_of(12, POOL, ""));
    ck_assert_str_eq(ranked(result, 1)->lead->provider, "acme");
    assert_contains(said(), "option 2 is the safer");
    assert_contains(said(), "It gains most where future prices rise.");
}
END_TEST

START_TEST(asks_for_two_regions_say_which_is_which)
{
    plan_at("'market'", 12, CHIPS(32, ", 'regions': ['us']") "," CHIPS(64, ", 'regions': ['eu']"),
            "");
    const char *text = said();
    assert_contains(text, "32 H100 for 12 months from 2027-01 in us.");
    assert_contains(text, "64 H100 for 12 months from 2027-01 in eu.");
}
END_TEST

SUITE(market)
{
    tcase_add_test(tests, a_year_of_h100_is_at_the_surveyed_rate);
    tcase_add_test(tests, estimates_follow_the_list_prices);
    tcase_add_test(tests, before_any_quote_the_answer_is_a_budget);
    tcase_add_test(tests, asks_for_two_regions_say_which_is_which);
    tcase_add_test(tests, the_walk_away_rate_allows_for_falling_prices);
    tcase_add_loop_test(tests, once_a_live_quote_covers_the_work_estimates_are_only_a_benchmark, 0,
                        2);
    tcase_add_loop_test(tests, a_quote_that_cannot_be_taken_leaves_the_estimate_in_place, 0,
                        COUNT_OF(quotes_with_needs));
    tcase_add_test(tests, a_quote_that_serves_two_regions_is_one_quote);
    tcase_add_test(tests, the_term_to_ask_for_is_the_one_that_is_signed);
    tcase_add_test(tests, an_estimate_still_prices_the_work_that_has_no_quote);
    tcase_add_test(tests, a_teaser_renews_at_the_markets_low_estimate);
    tcase_add_loop_test(tests, a_later_order_has_the_quotes_price_only_while_it_is_valid, 0, 2);
    tcase_add_test(tests, a_renewal_is_a_forecast_even_while_the_quote_is_valid);
    tcase_add_test(tests, the_trend_moves_all_that_is_not_signed);
    tcase_add_test(tests, a_large_commitment_without_a_quote_needs_three_months);
    tcase_add_test(tests, the_headline_leads_with_the_cash);
    tcase_add_test(tests, of_two_that_tie_the_order_stays_and_the_safer_is_named);
}
