/* Portfolios of several offers: a base and its peaks, and each workload with its own provider. */
#include "tests/support/support.h"

#define HEADER                                                                                     \
    "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,min_instances,"            \
    "step_instances,max_instances,upfront_usd,prepay_share\n"
#define SERVICE "{'kind': 'serving', 'model': 'llama-3.1-8b', 'peak_requests_per_s': "
#define POOL(gpus, more) "{'kind': 'capacity', 'chip': 'h100', 'gpus': " #gpus more "}"
#define PLAN(months, workloads, more)                                                              \
    "{'start': '2027-01', 'horizon_months': " #months ", 'workloads': [" workloads "], 'only': "   \
    "{'providers': ['acme', 'bolt']}" more "}"
#define BASE_AND_BURST POOL(16, "") "," POOL(8, ", 'start_month': 6, 'months': 1")
#define ACME "acme,h100,8,on-demand,,40,,,,,\nacme,h100,8,reserved,12,20,,,,,\n"

static bool lists(const struct result *result, enum strategy strategy)
{
    for (size_t i = 0; i < result->ranking.options.count; i++)
        if (result->ranking.options.items[i].strategy == strategy)
            return true;
    return false;
}

START_TEST(a_base_is_reserved_and_a_burst_is_rented)
{
    const struct app *app = open_app(HEADER ACME);
    const struct result *result = rank_with(app, PLAN(12, BASE_AND_BURST, ""));
    const struct option *mix = find_strategy(result, STRATEGY_MIX);
    ck_assert_int_eq(mix->rank, 1);
    ck_assert_int_eq(mix->totals.total_cents, (2 * 8760 * 20 + 720 * 40) * 100L);
    ck_assert_int_eq(option_gpus(&result->plan, mix), 24);
    ck_assert_double_lt(mix->gap_share, 1e-4);
    ck_assert(!lists(rank_with(app, PLAN(12, POOL(16, ""), "")), STRATEGY_MIX));
}
END_TEST

/* A year's term is too long for two months' work, so the less of it the better. */
START_TEST(a_poor_quotes_best_use_is_one_small_order)
{
    const struct result *result = rank_offers(HEADER ACME, PLAN(2, POOL(16, ""), ""));
    const struct option *mix = find_strategy(result, STRATEGY_MIX);
    ck_assert_int_eq(find_option(result, "acme", PURCHASE_ON_DEMAND)->rank, 1);
    ck_assert(mix->is_best_use);
    ck_assert_int_eq(mix->totals.total_cents, (8760 * 20 + (744 + 672) * 40) * 100L);
    assert_near(option_work_share(&result->plan, mix, mix->lead), 0.5, 1e-9);
}
END_TEST

START_TEST(what_on_demand_cannot_take_is_reserved)
{
    const struct result *result =
        rank_offers(HEADER "acme,h100,8,on-demand,,40,,,2,,\nacme,h100,8,reserved,12,20,,,,,\n",
                    PLAN(12, POOL(8, "") "," POOL(32, ", 'months': 1, 'cluster': false"), ""));
    ck_assert_int_eq(find_strategy(result, STRATEGY_MIX)->totals.total_cents,
                     (3 * 8760 * 20 + 2 * 744 * 40) * 100L);
}
END_TEST

START_TEST(the_bound_allows_for_credits)
{
    const struct result *result = rank_offers(
        "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,credits_usd\n"
        "acme,h100,8,on-demand,,40,\nacme,h100,8,reserved,12,20,5000\n",
        PLAN(12, BASE_AND_BURST, ""));
    const struct option *mix = find_strategy(result, STRATEGY_MIX);
    ck_assert_int_eq(mix->totals.total_cents, (2 * 8760 * 20 + 720 * 40 - 5000) * 100L);
    ck_assert_double_lt(mix->gap_share, 1e-4);
}
END_TEST

START_TEST(five_years_of_awkward_lots_are_proven_within_a_hundredth)
{
    const struct result *result =
        rank_offers(HEADER "acme,h100,1,on-demand,,4,,,,,\nacme,h100,1,reserved,3,2.6,7,7,,,\n"
                           "acme,h100,1,reserved,12,2.4,11,11,,,\n",
                    PLAN(60, SERVICE "300, 'traffic': 'chat', 'growth_per_month': 0.03}", ""));
    const struct option *mix = find_strategy(result, STRATEGY_MIX);
    ck_assert_double_le(mix->gap_share, 0.01);
    for (const struct purchase *p = mix->purchases; p < mix->purchases + mix->purchase_count; p++)
        for (int i = 0; i < p->order_count; i++)
            ck_assert_int_eq(p->orders[i].instances % (p->offer->term_months == 3 ? 7 : 11), 0);
}
END_TEST

#define OWN_OR_RENT                                                                                \
    "provider,chip,chips_per_instance,purchase,usd_per_hour,upfront_usd,install_usd,power_kw,"     \
    "lead_time_weeks\nacme,h100,8,on-demand,40,,,,\nbolt,h100,8,owned,,250000,0,10,0\n"
#define NO_RUNNING_COSTS                                                                           \
    ", 'assumptions': {'usd_per_kwh': 0, 'colo_usd_per_kw_month': 0, 'support_share_per_year': "   \
    "0, 'staff_usd_per_year': 0, 'resale_share': 0}"

START_TEST(an_owned_base_has_its_peaks_rented)
{
    const struct result *result =
        rank_offers(OWN_OR_RENT, PLAN(36, BASE_AND_BURST, NO_RUNNING_COSTS));
    const struct option *base = find_strategy(result, STRATEGY_OWNED_BASE);
    ck_assert_int_eq(base->rank, 1);
    ck_assert_int_eq(base->totals.total_cents, (2 * 250000 + 720 * 40) * 100L);
    ck_assert_int_eq(find_option(result, "bolt", PURCHASE_OWNED)->totals.total_cents, 75000000);
}
END_TEST

START_TEST(a_cluster_is_not_split_between_an_owned_base_and_a_cloud)
{
    const struct result *result = rank_offers(
        OWN_OR_RENT,
        PLAN(36, POOL(8, ", 'months': 35") "," POOL(16, ", 'start_month': 36, 'cluster': true"),
             NO_RUNNING_COSTS));
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        const struct option *option = &result->ranking.options.items[i];
        for (int p = 0; p < option->purchase_count; p++)
            ck_assert(option->purchases[p].role != ROLE_PEAK);
    }
    ck_assert_int_eq(find_strategy(result, STRATEGY_SPLIT)->totals.total_cents,
                     (250000 + 2 * 744 * 40) * 100L);
}
END_TEST

START_TEST(each_workload_may_take_its_own_provider)
{
    const struct result *result =
        rank_offers(HEADER "acme,h100,8,on-demand,,40,,,,,\nbolt,h100,8,reserved,12,20,,,,,\n",
                    PLAN(12, BASE_AND_BURST, ""));
    const struct option *split = find_strategy(result, STRATEGY_SPLIT);
    ck_assert_int_eq(split->rank, 1);
    ck_assert_int_eq(split->totals.total_cents, (2 * 8760 * 20 + 720 * 40) * 100L);
    ck_assert_str_eq(split->lead->provider, "bolt");
}
END_TEST

START_TEST(a_split_takes_one_quotes_credits_once)
{
    const struct result *result = rank_offers(
        "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,credits_usd\n"
        "acme,h100,8,on-demand,,40,\nbolt,h100,8,reserved,12,20,5000\n",
        PLAN(12, POOL(8, "") "," BASE_AND_BURST, ""));
    ck_assert_int_eq(find_strategy(result, STRATEGY_SPLIT)->totals.total_cents,
                     (3 * 8760 * 20 + 720 * 40 - 5000) * 100L);
}
END_TEST

START_TEST(a_split_shares_the_instances_of_one_commitment)
{
    const struct result *result = rank_offers(
        HEADER "acme,h100,8,on-demand,,40,,,,,\nbolt,h100,8,reserved,12,20,,,,,\n",
        PLAN(12, POOL(4, "") "," POOL(4, "") "," POOL(8, ", 'start_month': 6, 'months': 1"), ""));
    ck_assert_int_eq(find_strategy(result, STRATEGY_SPLIT)->totals.total_cents,
                     (8760 * 20 + 720 * 40) * 100L);
}
END_TEST

START_TEST(a_second_provider_must_save_a_fiftieth)
{
    /* Acme alone costs 2 x 8,760 x $20 and 720 x $40, which is $379,200. A fiftieth is $7,584, or
     * $10.53 an hour off the burst. */
    const struct result *result =
        rank_offers(keep(HEADER ACME "bolt,h100,8,on-demand,,%d,,,,,\n", _i ? 29 : 30),
                    PLAN(12, BASE_AND_BURST, ", 'assumptions': {'discount_rate': 0}"));
    const struct option *first = result->ranking.options.items;
    ck_assert_int_eq(first->provider_count, _i ? 2 : 1);
    ck_assert_int_eq(first->totals.total_cents, (2 * 8760 * 20 + 720 * (_i ? 29 : 40)) * 100L);
}
END_TEST

SUITE(portfolios)
{
    tcase_add_test(tests, a_base_is_reserved_and_a_burst_is_rented);
    tcase_add_test(tests, a_poor_quotes_best_use_is_one_small_order);
    tcase_add_test(tests, what_on_demand_cannot_take_is_reserved);
    tcase_add_test(tests, the_bound_allows_for_credits);
    tcase_add_test(tests, five_years_of_awkward_lots_are_proven_within_a_hundredth);
    tcase_add_test(tests, an_owned_base_has_its_peaks_rented);
    tcase_add_test(tests, a_cluster_is_not_split_between_an_owned_base_and_a_cloud);
    tcase_add_test(tests, each_workload_may_take_its_own_provider);
    tcase_add_test(tests, a_split_takes_one_quotes_credits_once);
    tcase_add_test(tests, a_split_shares_the_instances_of_one_commitment);
    tcase_add_loop_test(tests, a_second_provider_must_save_a_fiftieth, 0, 2);
}
