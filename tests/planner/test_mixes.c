/* The best mix against brute force, an owned base, and each workload with its own provider. */
#include "tests/support/support.h"

enum { MONTHS = 5, TERMS = 2, MAX_NEED = 5, MAX_ORDER = 6 };

/* A small problem, as the brute force sees it. */
struct puzzle {
    int term_months[TERMS];
    double term_usd[TERMS][MONTHS];
    struct lot lots[TERMS];
    double rest_usd[MONTHS][MAX_NEED + 1]; /* what is left to pay, by the instances held */
};

struct attempt {
    const struct puzzle *puzzle;
    int held[TERMS][MONTHS];
    double best_usd;
};

static bool is_sold(struct lot lot, int instances)
{
    return !instances || (instances >= lot.min && instances % lot.step == 0);
}

/* Returns whether the term keeps to its maximum. */
static bool hold(struct attempt *a, int term, int start, int instances)
{
    bool fits = true;
    for (int m = start; m < MONTHS && m < start + a->puzzle->term_months[term]; m++)
        fits &= (a->held[term][m] += instances) <= a->puzzle->lots[term].max;
    return fits;
}

static double rest_usd(const struct attempt *a, int month)
{
    return a->puzzle->rest_usd[month][int_min(MAX_NEED, a->held[0][month] + a->held[1][month])];
}

/* Every order of every term in every month. No cost is negative, so a dear start is dropped. */
static void try_all(struct attempt *a, int place, double usd)
{
    int month = place / TERMS;
    int term = place % TERMS;
    usd += month && !term ? rest_usd(a, month - 1) : 0;
    if (usd >= a->best_usd)
        return;
    if (month == MONTHS) {
        a->best_usd = usd;
        return;
    }
    for (int instances = 0; instances <= MAX_ORDER; instances++) {
        if (hold(a, term, month, instances) && is_sold(a->puzzle->lots[term], instances))
            try_all(a, place + 1, usd + instances * a->puzzle->term_usd[term][month]);
        hold(a, term, month, -instances);
    }
}

static double brute_force_usd(const struct puzzle *puzzle)
{
    struct attempt attempt = {puzzle, .best_usd = INFINITY};
    try_all(&attempt, 0, 0);
    return attempt.best_usd;
}

static int random_from(uint64_t *seed, int min, int max)
{
    return min + (int)random_below(seed, (uint32_t)(max - min + 1));
}

static struct lot random_lot(uint64_t *seed)
{
    int step = random_from(seed, 1, 2);
    int min = step * random_from(seed, 1, 3 - (step > 1));
    return (struct lot){min, step, random_below(seed, 3) ? INT32_MAX : random_from(seed, 4, 5)};
}

#define HEADER                                                                                     \
    "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,min_instances,"            \
    "step_instances,max_instances,upfront_usd,prepay_share\n"
#define ON_DEMAND_USD_PER_HOUR 4.0

enum { VENDORS = 40 };

static const int days_in_2027[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

static double discount(int month)
{
    return pow(1.08, -month / 12.0);
}

static double term_usd(int start, int months, double usd_per_hour, double upfront_usd,
                       double prepay_share)
{
    double usd = upfront_usd * discount(start);
    for (int m = start; m < start + months; m++)
        usd += usd_per_hour * 24 * days_in_2027[m] *
               (prepay_share * discount(start) + (1 - prepay_share) * discount(m));
    return usd;
}

/* On-demand and two commitments. Every other vendor has minimums, steps and maximums. */
static void draw_vendor(uint64_t *seed, int vendor, struct puzzle *puzzle, struct buffer *csv)
{
    buffer_printf(csv, "v%d,h100,1,on-demand,,%g,,,,,\n", vendor, ON_DEMAND_USD_PER_HOUR);
    for (int t = 0; t < TERMS; t++) {
        int months = puzzle->term_months[t] = random_from(seed, 1, 2) + 2 * t;
        struct lot lot = puzzle->lots[t] = vendor % 2 ? random_lot(seed) : LOT_OF_ANY_SIZE;
        double usd_per_hour = random_from(seed, 180, 330) / 100.0 - 0.5 * t;
        double upfront_usd = 200.0 * random_from(seed, 0, 2);
        double prepay_share = 0.25 * random_from(seed, 0, 2);
        buffer_printf(csv, "v%d,h100,1,reserved,%d,%g,%d,%d,%s,%g,%g\n", vendor, months,
                      usd_per_hour, lot.min, lot.step,
                      lot.max < INT32_MAX ? keep("%d", lot.max) : "", upfront_usd, prepay_share);
        for (int m = 0; m < MONTHS; m++)
            puzzle->term_usd[t][m] = term_usd(m, months, usd_per_hour, upfront_usd, prepay_share);
    }
}

static const struct app *open_vendors(uint64_t *seed, struct puzzle puzzles[VENDORS])
{
    struct buffer csv = {0};
    buffer_printf(&csv, HEADER);
    for (int vendor = 0; vendor < VENDORS; vendor++)
        draw_vendor(seed, vendor, &puzzles[vendor], &csv);
    const struct app *app = open_app(csv.bytes);
    buffer_free(&csv);
    return app;
}

static const struct result *rank_vendor(const struct app *app, int vendor, const char *workloads)
{
    return rank_with(app, keep("{'start': '2027-01', 'horizon_months': %d, 'only': {'providers': "
                               "['v%d']}, 'assumptions': {'trials': 0}, 'workloads': [%s]}",
                               MONTHS, vendor, workloads));
}

/* So many instances are needed for so many hours of each day of the month. */
static void add_need(struct puzzle *puzzle, int month, int instances, int hours)
{
    ck_assert_int_le(instances, MAX_NEED);
    for (int held = 0; held < instances; held++)
        puzzle->rest_usd[month][held] += (instances - held) * hours * days_in_2027[month] *
                                         ON_DEMAND_USD_PER_HOUR * discount(month);
}

/* The bound is never above the best. Without lots, the first option is the best. Returns whether it
 * is a mix, and the best. */
static bool assert_first_is_best(const struct result *result, const struct puzzle *puzzle)
{
    const struct option *first = result->ranking.options.items;
    double usd = (double)first->totals.present_value_cents / 100;
    double best_usd = brute_force_usd(puzzle);
    bool has_lots = false;
    for (const struct lot *lot = puzzle->lots; lot < puzzle->lots + TERMS; lot++)
        has_lots |= lot->min > 1 || lot->max < INT32_MAX;
    struct sums sums = sum_ledger(result, first);
    ck_assert(sums.cash == first->totals.total_cents && sums.expense == sums.cash);
    ck_assert_double_ge(usd, best_usd - 0.25);
    ck_assert_double_le(usd, has_lots ? best_usd * 1.005 : best_usd + 0.25);
    ck_assert_double_le(usd * (1 - first->gap_share), best_usd + 0.25);
    return usd < best_usd + 0.25 && first->strategy == STRATEGY_MIX;
}

START_TEST(the_first_option_is_the_best_of_all_ways_to_buy_capacity)
{
    static struct puzzle puzzles[VENDORS];
    uint64_t seed = 3;
    const struct app *app = open_vendors(&seed, puzzles);
    int mixes = 0;
    for (int trial = 0; trial < 3 * VENDORS; trial++) {
        struct puzzle puzzle = puzzles[trial % VENDORS];
        const char *workloads = "";
        for (int m = 0; m < MONTHS; m++) {
            int gpus = random_from(&seed, 1, MAX_NEED);
            add_need(&puzzle, m, gpus, 24);
            workloads = keep("%s%s{'kind': 'capacity', 'chip': 'h100', 'gpus': %d, 'start_month': "
                             "%d, 'months': 1}",
                             workloads, m ? "," : "", gpus, m + 1);
        }
        mixes += assert_first_is_best(rank_vendor(app, trial % VENDORS, workloads), &puzzle);
    }
    ck_assert_int_gt(mixes, 2L * VENDORS);
}
END_TEST

#define SERVICE "{'kind': 'serving', 'model': 'llama-3.1-8b', 'peak_requests_per_s': "

static double replica_load(const struct result *result)
{
    return result->ranking.options.items->purchases->assignments->size->replica_load;
}

START_TEST(and_of_all_ways_to_carry_growing_hourly_traffic)
{
    static struct puzzle puzzles[VENDORS];
    uint64_t seed = 4;
    const struct app *app = open_vendors(&seed, puzzles);
    double peak_per_s = 3 * 100 / replica_load(rank_vendor(app, 0, SERVICE "100}"));
    int mixes = 0;
    for (int vendor = 0; vendor < VENDORS; vendor++) {
        int percents[24] = {100};
        const char *list = "100";
        for (int hour = 1; hour < 24; hour++)
            list = keep("%s,%d", list, percents[hour] = random_from(&seed, 1, 100));
        const struct result *result =
            rank_vendor(app, vendor,
                        keep(SERVICE "%.0f, 'growth_per_month': 0.1, 'hourly_traffic': [%s]}",
                             peak_per_s, list));
        for (int m = 0; m < MONTHS; m++)
            for (int hour = 0; hour < 24; hour++)
                add_need(&puzzles[vendor], m,
                         (int)ceil(replica_load(result) * pow(1.1, m + 1 - MONTHS) *
                                   percents[hour] / 100),
                         1);
        mixes += assert_first_is_best(result, &puzzles[vendor]);
    }
    ck_assert_int_gt(mixes, VENDORS / 2);
}
END_TEST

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
                    PLAN(12, POOL(8, "") "," POOL(32, ", 'months': 1"), ""));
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

SUITE(mixes)
{
    tcase_add_test(tests, the_first_option_is_the_best_of_all_ways_to_buy_capacity);
    tcase_add_test(tests, and_of_all_ways_to_carry_growing_hourly_traffic);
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
}
