/* Each short way through a ranking, against the long way. */
#include "planner/procure/mix.h"
#include "planner/rank/ranking.h"
#include "report/ranking/offer_rank.h"
#include "tests/support/random_plans.h"
#include "tests/support/support.h"

#define SERVICE "'kind': 'serving', 'model': 'llama-3.1-70b', 'peak_requests_per_s': 90"

static const char *random_week(uint64_t seed)
{
    const char *figures = "1";
    for (int hour = 1; hour < HOURS_PER_WEEK; hour++)
        figures = keep("%s, %u", figures, random_below(&seed, 900));
    return keep("'hourly_traffic': [%s]", figures);
}

static const struct {
    const char *settings;
    const char *workload;
    bool has_own_week;
} loads[] = {
    {"", SERVICE ", 'growth_per_month': 0.07", true},
    {"", SERVICE ", 'min_replicas': 5, 'start_month': 3, 'months': 7", true},
    {"'holdings': [{'chip': 'h100', 'gpus': 16, 'months': 5}],", SERVICE, true},
    {"", SERVICE ", 'traffic': 'code', 'growth_per_month': -0.1", false},
    {"", SERVICE, false},
    {"", "'kind': 'training', 'model': 'qwen3-32b', 'tokens': '90B', 'deadline_days': 50", false},
};

/* A second piece of work that takes no time forces the long way. */
static void check_months(const struct plan *plan, const struct purchase *purchase)
{
    struct assignment both[] = {purchase->assignments[0], purchase->assignments[0]};
    struct purchase doubled = *purchase;
    struct lot lot = {.min = 4, .step = 2, .max = INT32_MAX};
    both[1].hours = 0;
    doubled.assignments = both;
    doubled.assignment_count = 2;
    for (int m = 0; m < plan->horizon_months; m++) {
        struct usage quick;
        struct usage slow;
        demand_usage(plan, purchase, m, m % 2 ? lot : LOT_OF_ANY_SIZE, &quick);
        demand_usage(plan, &doubled, m, m % 2 ? lot : LOT_OF_ANY_SIZE, &slow);
        if (llabs(quick.total - slow.total) > 1 ||
            demand_peak_instances(plan, purchase, m) != demand_peak_instances(plan, &doubled, m))
            ck_abort_msg("%s differs in month %d", purchase->offer->instance, m);
    }
}

START_TEST(one_piece_of_work_is_metered_as_several_are)
{
    const struct result *result = rank_offers(
        NULL, keep("{'horizon_months': 14, %s 'workloads': [{%s%s%s}]}", loads[_i].settings,
                   loads[_i].workload, loads[_i].has_own_week ? ", " : "",
                   loads[_i].has_own_week ? random_week((uint64_t)_i + 1) : ""));
    int checked = 0;
    int with_stairs = 0;
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        const struct option *option = &result->ranking.options.items[i];
        for (const struct purchase *p = option->purchases;
             p < option->purchases + option->purchase_count; p++) {
            if (p->assignment_count > 1 || p->offer->facts.service)
                continue;
            check_months(&result->plan, p);
            checked++;
            with_stairs += load_curve_of_month(p, 0) != NULL;
        }
    }
    ck_assert_int_gt(checked, 50);
    ck_assert_int_eq(with_stairs > 0, result->plan.load_profile.varies[0]);
}
END_TEST

static int64_t cents_from(const struct plan *plan, struct source source)
{
    static struct candidate candidate;
    struct arena arena = {0};
    struct size_chooser chooser = size_chooser_new(plan, &arena);
    int64_t cents = choose_sizes(&chooser, source, &plan->jobs, &candidate, NULL)
                        ? ledger_sum(plan, candidate.purchases, candidate.count).present_value_cents
                        : INT64_MAX;
    arena_free(&arena);
    return cents;
}

START_TEST(a_mix_that_is_not_tried_would_not_have_won)
{
    const struct result *result = rank_offers(
        NULL, keep("{'horizon_months': 30, 'workloads': [{'kind': 'capacity', 'chip': 'h100', "
                   "'gpus': 44, 'months': %d}]}",
                   4 + 4 * _i));
    struct pools pools = pools_find(&result->plan);
    int skipped = 0;
    for (const struct pool *pool = pools.items; pool < pools.items + pools.count; pool++) {
        if (mix_may_pay(&result->plan, pool, &result->plan.jobs))
            continue;
        int64_t mixed = cents_from(&result->plan, (struct source){pool->offers[0], pool});
        bool is_matched = false;
        for (int i = pool->peak ? -1 : 0; i < pool->count; i++)
            is_matched |=
                cents_from(&result->plan,
                           (struct source){i < 0 ? pool->peak : pool->offers[i], NULL}) <= mixed;
        ck_assert_msg(is_matched, "a mix of %s would have won", pool->offers[0]->instance);
        skipped++;
    }
    ck_assert_int_gt(skipped, 0);
    free(pools.items);
}
END_TEST

START_TEST(totals_kept_from_the_choice_of_size_are_the_ledgers)
{
    uint64_t seed = (uint64_t)_i + 1;
    const struct result *result = rank_offers(
        random_offers(&seed),
        keep("{'horizon_months': 12, 'workloads': [{'kind': 'training', 'model': "
             "'llama-3.1-8b', 'method': 'lora', 'tokens': '%dB', 'deadline_days': 200}]}",
             2 + 150 * _i));
    ck_assert_uint_gt(result->ranking.options.count, 50);
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        const struct option *option = &result->ranking.options.items[i];
        ck_assert_int_eq(sum_ledger(result, option).cash, option->totals.total_cents);
    }
}
END_TEST

START_TEST(the_index_of_standings_finds_what_a_search_does)
{
    const struct result *result =
        rank_offers("provider,chip,term,price per GPU-hour\nAcme,h100,1 year,2\nAcme,h100,none,3\n",
                    "{'horizon_months': 14, 'workloads': [{" SERVICE ", 'traffic': 'chat'}]}");
    const struct catalog *catalog = result->plan.catalog;
    struct offer_ranks offer_ranks = offer_ranks_of(&result->ranking);
    size_t ranked = 0;
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct option *option =
            offer_rank_option(&result->ranking, &catalog->offers.items[i]);
        ck_assert_ptr_eq(offer_ranks_find(&offer_ranks, &catalog->offers.items[i]), option);
        ranked += option != NULL;
    }
    ck_assert(ranked > 20 && ranked < catalog->offers.count);
    offer_ranks_free(&offer_ranks);
}
END_TEST

SUITE(shortcuts)
{
    tcase_add_loop_test(tests, one_piece_of_work_is_metered_as_several_are, 0, COUNT_OF(loads));
    tcase_add_loop_test(tests, a_mix_that_is_not_tried_would_not_have_won, 0, 3);
    tcase_add_loop_test(tests, totals_kept_from_the_choice_of_size_are_the_ledgers, 0, 3);
    tcase_add_test(tests, the_index_of_standings_finds_what_a_search_does);
}
