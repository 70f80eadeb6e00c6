/* Seeded trials, and what the recommendation says of them. */
#include "planner/rank/monte_carlo.h"
#include "tests/support/small_market.h"

#define SERVICE                                                                                    \
    "{'name': 'chat', 'kind': 'serving', 'model': 'qwen3-32b', 'peak_requests_per_s': 100}"

/* Trials */

START_TEST(the_same_seed_gives_the_same_trials)
{
    const char *first = gpuplan("rank", "chat-70b", "--format", "csv").out;
    ck_assert(text_equal(first, gpuplan("rank", "chat-70b", "--format", "csv").out));
    ck_assert(
        !text_equal(first, gpuplan("rank", "chat-70b", "--format", "csv", "--set", "seed=2").out));
}
END_TEST

START_TEST(shares_sum_to_one_and_percentiles_are_in_order)
{
    const char *const examples[] = {"chat-70b", "finetune-70b", THREE_WORKLOADS, "serve-deepseek"};
    const cJSON *option;
    double shares = 0;
    cJSON_ArrayForEach (option, json_member(answer_of("rank", examples[_i]), "options")) {
        double usd = number_at(option, "present_value_usd");
        ck_assert_double_gt(number_at(option, "p10_present_value_usd"), 0);
        ck_assert_double_le(number_at(option, "p10_present_value_usd"), usd);
        ck_assert_double_ge(number_at(option, "p90_present_value_usd"), usd);
        if (!cJSON_GetArraySize(json_member(option, "needs")))
            shares += number_at(option, "win_share");
    }
    assert_near(shares, 1, 1e-9);
}
END_TEST

/* The year's months are 1 to 12 months from today, so 6.5 on average. A commitment at $21 wins when
 * prices have risen 5%. */
START_TEST(unsigned_prices_move_as_their_spread_says)
{
    const struct result *result =
        rank_offers(HEADER ON_DEMAND("acme", 20) RESERVED("bolt", 21),
                    plan_of(12, POOL, "'assumptions': {'discount_rate': 0, 'trials': 5000},"));
    const struct chances *rented = ranked(result, 1)->chances;
    const struct chances *signed_for = ranked(result, 2)->chances;
    double spread = pow(1.45, 6.5 / 12);
    assert_near((double)rented->high_cents, 2000 * 8760 * spread, 0.007);
    assert_near((double)rented->low_cents, 2000 * 8760 / spread, 0.007);
    ck_assert(signed_for->low_cents == 2100L * 8760 && signed_for->high_cents == 2100L * 8760);
    ck_assert_double_eq_tol(signed_for->win_share,
                            erfc(log(1.05) / (log(spread) / 1.28155) / sqrt(2)) / 2, 0.015);
    assert_near(result->ranking.tornado[UNCERTAINTY_PRICES].turns_at, pow(1.05, 12 / 6.5), 0.012);
}
END_TEST

START_TEST(less_traffic_saves_nothing_on_a_commitment_and_more_is_rented)
{
    const struct result *result =
        rank_offers(HEADER RESERVED("bolt", 16) ON_DEMAND("acme", 20), plan_of(12, SERVICE, ""));
    const struct option *reserved = find_option(result, "bolt", PURCHASE_RESERVED);
    const struct option *rented = find_option(result, "acme", PURCHASE_ON_DEMAND);
    ck_assert_int_eq(reserved->chances->low_cents, reserved->totals.present_value_cents);
    ck_assert(reserved->chances->high_cents > reserved->totals.present_value_cents * 5 / 4);
    ck_assert(rented->chances->low_cents < reserved->chances->low_cents);
    ck_assert_double_gt(rented->chances->win_share, 0.1);
}
END_TEST

START_TEST(errors_that_options_share_move_together)
{
    const struct result *result =
        rank_offers(HEADER ON_DEMAND("acme", 20) ON_DEMAND("bolt", 20.2), plan_of(12, SERVICE, ""));
    ck_assert(ranked(result, 1)->chances->high_cents > ranked(result, 2)->chances->low_cents * 2);
    ck_assert_double_eq(ranked(result, 1)->chances->win_share, 1);
    ck_assert_ptr_null(monte_carlo_tie(&result->ranking));
}
END_TEST

START_TEST(used_hardware_fetches_no_more_than_new)
{
    const struct result *result =
        rank_offers(HEADER SERVER(0),
                    plan_of(12, POOL, "'assumptions': {'discount_rate': 0, 'resale_share': 0.9},"));
    const struct option *option = ranked(result, 1);
    ck_assert_int_eq(option->totals.present_value_cents - option->chances->low_cents, 2400000);
}
END_TEST

START_TEST(with_no_trials_there_is_no_range)
{
    const struct result *result = rank_offers(HEADER ON_DEMAND("acme", 20),
                                              plan_of(12, POOL, "'assumptions': {'trials': 0},"));
    ck_assert_ptr_null(ranked(result, 1)->chances);
    assert_lacks(gpuplan("rank", "s.json").out, "of trials");
}
END_TEST

/* The recommendation */

START_TEST(it_is_a_tie_when_the_gap_is_within_the_error)
{
    static const struct {
        const char *offers;
        const char *words;
    } cases[] = {{HEADER ON_DEMAND("acme", 20) RESERVED("bolt", 20.2), "a tie with option 2"},
                 {HEADER ON_DEMAND("acme", 20) ON_DEMAND("bolt", 20.01), "a tie with option 2"},
                 {HEADER ON_DEMAND("acme", 20) ON_DEMAND("core", 20.1) RESERVED("bolt", 20.2),
                  "a tie with option 3"},
                 {HEADER ON_DEMAND("acme", 20) RESERVED("bolt", 25), "20% under the next option"}};
    open_app(cases[_i].offers);
    plan_of(12, POOL, "");
    assert_contains(text_at(answer_of("rank", "s.json"), "recommendation"), cases[_i].words);
}
END_TEST

START_TEST(it_says_what_is_saved_and_what_would_change_the_answer)
{
    open_app(HEADER RESERVED("bolt", 18) RESERVED("core", 19) ON_DEMAND("acme", 20));
    plan_of(12, POOL, FLAT_MONEY);
    const char *reasons = "";
    for (const cJSON *reason = json_member(answer_of("rank", "s.json"), "reasons")->child; reason;
         reason = reason->next)
        reasons = keep("%s%s\n", reasons, reason->valuestring);
    assert_contains(reasons, "saves $8,760 over option 2");
    assert_contains(reasons, "$17.5k over plain on-demand (option 3)");
    /* 0.9^(12 / 6.5) = 0.823 */
    assert_contains(reasons, "lose to option 3 if future prices fall 18% a year");
}
END_TEST

SUITE(trials)
{
    tcase_add_test(tests, the_same_seed_gives_the_same_trials);
    tcase_add_loop_test(tests, shares_sum_to_one_and_percentiles_are_in_order, 0, 4);
    tcase_add_test(tests, unsigned_prices_move_as_their_spread_says);
    tcase_add_test(tests, less_traffic_saves_nothing_on_a_commitment_and_more_is_rented);
    tcase_add_test(tests, errors_that_options_share_move_together);
    tcase_add_test(tests, used_hardware_fetches_no_more_than_new);
    tcase_add_test(tests, with_no_trials_there_is_no_range);
    tcase_add_loop_test(tests, it_is_a_tie_when_the_gap_is_within_the_error, 0, 4);
    tcase_add_test(tests, it_says_what_is_saved_and_what_would_change_the_answer);
}
