/* Break-even, the price to win, and advice on whom to ask for one. */
#include "planner/rank/breakeven.h"
#include "planner/rank/price_to_win.h"
#include "tests/support/small_market.h"

enum { HOURS_IN_36_MONTHS = 8760 + 8784 + 8760 };

static struct breakeven weigh(const struct result *result, const struct option *option,
                              const struct option *against)
{
    struct breakeven b;
    breakeven_of(&result->plan, option, against, &b);
    return b;
}

/* Break-even */

/* Rent passes $300,000 after 15,000 hours, which is in September 2028. */
START_TEST(owning_crosses_renting_when_the_rent_has_paid_for_it)
{
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 20));
    plan_of(36, POOL, BARE_SERVER);
    const cJSON *answer = answer_of("breakeven", "s.json");
    ck_assert_str_eq(text_at(answer, "crossing_month"), "2028-09");
    assert_near(number_at(answer, "break_even_utilisation"), 15000.0 / HOURS_IN_36_MONTHS, 1e-3);
    ck_assert_double_eq_tol(number_at(answer, "price_to_win_usd_per_system"),
                            20.0 * HOURS_IN_36_MONTHS - 60000, 0.02);
    const char *text = gpuplan("breakeven", "s.json").out;
    assert_contains(text, "They cross in 2028-09, month 21");
    assert_contains(text, "Owning (option 1) pays above 57% use");
    assert_contains(text, "* option 1   o option 2   # both   ^ they cross");
    const struct grid *months = table_of("breakeven", "s.json");
    assert_row(months,
               "month=2027-01|option_cumulative_usd=300000.00|against_cumulative_usd=14880.00");
    ck_assert_uint_eq(months->count, 1 + 36);
}
END_TEST

START_TEST(a_crossing_that_rests_on_resale_says_so)
{
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 10));
    plan_of(36, POOL, BARE_SERVER);
    assert_contains(gpuplan("breakeven", "s.json", "--set", "resale_share=0.5").out,
                    "They cross in 2029-12, month 36: from then on option 1 has paid less, but");
}
END_TEST

START_TEST(a_commitment_pays_above_the_ratio_of_the_rates)
{
    const struct result *result = rank_offers(HEADER RESERVED("bolt", 12) ON_DEMAND("acme", 20),
                                              plan_of(12, POOL_FOR(6), FLAT_MONEY));
    struct breakeven b = weigh(result, ranked(result, 2), ranked(result, 1));
    ck_assert_ptr_eq(b.committed, find_option(result, "bolt", PURCHASE_RESERVED));
    assert_near(b.use_to_pay_share, 12.0 / 20, 1e-6);
    assert_near(b.planned_use_share, 4344.0 / 8760, 1e-6);
    assert_near((double)b.price_to_win_micros, 20e6 * 4344 / 8760, 1e-6);
}
END_TEST

/* Each hour at work takes 10 kW x (0.8 - 0.2) x 1.35 x $0.10, and each hour owned a third of that.
 */
START_TEST(power_counts_toward_the_use_at_which_owning_pays)
{
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 20));
    plan_of(36, POOL, BARE_SERVER);
    assert_near(number_at(answer_of("breakeven", "s.json", "--set", "usd_per_kwh=0.1"),
                          "break_even_utilisation"),
                (300000.0 / HOURS_IN_36_MONTHS + 0.27) / (20 - 0.81), 1e-3);
}
END_TEST

START_TEST(use_decides_nothing_between_two_owned_options)
{
    const struct result *result = rank_offers(
        HEADER SERVER(0) "core,h100,8,owned,,200000,,60000,10,20\n" ON_DEMAND("acme", 20),
        plan_of(36, POOL, BARE_SERVER));
    ck_assert_ptr_null(weigh(result, find_option(result, "shop", PURCHASE_OWNED),
                             find_option(result, "core", PURCHASE_OWNED))
                           .committed);
}
END_TEST

/* Quotes a price a little over the price to win, and then a little under. */
static void assert_turns_at(const char *before, double usd, const char *after, const char *plan)
{
    for (int side = 0; side < 2; side++) {
        const struct result *result = rank_offers(
            keep(HEADER "%s%.4f%s\n", before, usd * (side ? 0.999 : 1.001), after), plan);
        ck_assert_int_eq(text_equal(ranked(result, 1)->lead->provider, "core"), side);
    }
}

/* At its best it carries a year, and the last six months are rented. */
START_TEST(a_quote_at_the_price_to_win_takes_first_place)
{
    const char *plan = plan_of(18, POOL, "'accept': ['more-providers'],");
    const struct result *result =
        rank_offers(HEADER "bolt,h100,8,reserved,12,30000,18,,,\n" ON_DEMAND("acme", 20), plan);
    const struct option *best_use =
        ranking_best_use(&result->ranking, find_option(result, "bolt", PURCHASE_RESERVED)->lead);
    struct breakeven b = weigh(result, best_use, ranked(result, 1));
    assert_turns_at("core,h100,8,reserved,12,30000,", (double)b.price_to_win_micros / 1e6, ",,,",
                    plan);
}
END_TEST

START_TEST(a_system_at_the_price_to_win_takes_first_place)
{
    const char *plan =
        plan_of(36, POOL, "'accept': ['more-providers'], 'assumptions': {'financing': 'loan'},");
    const struct result *result = rank_offers(HEADER SERVER(8) ON_DEMAND("acme", 28), plan);
    const struct option *owned = find_option(result, "shop", PURCHASE_OWNED);
    double usd = (double)weigh(result, owned, ranked(result, 1)).price_to_win_micros / 1e6;
    assert_near((double)price_to_win_of(&result->ranking, owned->lead).micros / 1e6, usd, 1e-5);
    assert_turns_at("core,h100,8,owned,,", usd, ",,60000,10,8", plan);
}
END_TEST

/* The server arrives for March, and the 1,416 hours until then are rented at the same rate. */
START_TEST(the_price_to_win_also_lowers_the_other_options_bridge)
{
    const struct result *result =
        rank_offers(HEADER SERVER(8) ON_DEMAND("acme", 20), plan_of(36, POOL, BARE_SERVER));
    struct breakeven b =
        weigh(result, find_option(result, "acme", PURCHASE_ON_DEMAND), ranked(result, 1));
    assert_near((double)b.price_to_win_micros, 300000e6 / (HOURS_IN_36_MONTHS - 1416), 1e-6);
}
END_TEST

START_TEST(there_is_no_price_to_win_if_even_free_hardware_loses)
{
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 2));
    plan_of(36, POOL, BARE_SERVER "'accept': ['implausible'],");
    assert_contains(gpuplan("breakeven", "s.json", "--option", "2").out, "No price from shop");
    ck_assert(cJSON_IsNull(cJSON_GetObjectItem(answer_of("breakeven", "s.json", "--option", "2"),
                                               "price_to_win_usd_per_system")));
}
END_TEST

START_TEST(each_usual_horizon_has_its_winner)
{
    static const struct {
        int months;
        double rent_usd;
        const char *winner;
        const char *unless;
    } expected[] = {{12, 20 * 8760, "on-demand", ""},
                    {24, 20 * 17544, "on-demand", "short-ownership"},
                    {36, 20 * 26304, "owned", ""},
                    {60, 20 * 43824, "owned", ""}};
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 20));
    plan_of(12, POOL, BARE_SERVER);
    const cJSON *rows = json_member(answer_of("breakeven", "s.json"), "horizons");
    for (int i = 0; i < 4; i++) {
        const cJSON *row = cJSON_GetArrayItem(rows, i);
        ck_assert_double_eq(number_at(row, "horizon_months"), expected[i].months);
        ck_assert_double_eq(number_at(row, "option_present_value_usd"), expected[i].rent_usd);
        ck_assert_double_eq(number_at(row, "against_present_value_usd"), 300000);
        assert_contains(text_at(row, "winner"), expected[i].winner);
        ck_assert_str_eq(text_at(row, "cheaper_if_accepted"), expected[i].unless);
    }
}
END_TEST

/* Advice */

SUITE(breakeven)
{
    tcase_add_test(tests, owning_crosses_renting_when_the_rent_has_paid_for_it);
    tcase_add_test(tests, a_crossing_that_rests_on_resale_says_so);
    tcase_add_test(tests, a_commitment_pays_above_the_ratio_of_the_rates);
    tcase_add_test(tests, power_counts_toward_the_use_at_which_owning_pays);
    tcase_add_test(tests, use_decides_nothing_between_two_owned_options);
    tcase_add_test(tests, a_quote_at_the_price_to_win_takes_first_place);
    tcase_add_test(tests, a_system_at_the_price_to_win_takes_first_place);
    tcase_add_test(tests, the_price_to_win_also_lowers_the_other_options_bridge);
    tcase_add_test(tests, there_is_no_price_to_win_if_even_free_hardware_loses);
    tcase_add_test(tests, each_usual_horizon_has_its_winner);
}
