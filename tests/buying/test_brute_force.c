/* The search for a purchase against trying every one, on small problems. */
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
    return rank_with(
        app,
        keep("{'start': '2027-01', 'horizon_months': %d, 'only': {'providers': "
             "['v%d']}, 'assumptions': {'trials': 0, 'renewals': 'quoted'}, 'workloads': [%s]}",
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

static const char *with_month(const char *workloads, int month, int gpus)
{
    return keep(
        "%s%s{'kind': 'capacity', 'chip': 'h100', 'gpus': %d, 'start_month': %d, 'months': 1}",
        workloads, workloads[0] ? "," : "", gpus, month + 1);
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
            workloads = with_month(workloads, m, gpus);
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

enum { SOLE_VENDORS = 100 };

/* With nothing to rent, one commitment has to hold all that each month needs. */
START_TEST(orders_of_one_commitment_are_the_cheapest_that_cover_the_need)
{
    static struct puzzle puzzles[SOLE_VENDORS];
    uint64_t seed = 5;
    const char *offers = HEADER;
    for (int v = 0; v < SOLE_VENDORS; v++) {
        int months = puzzles[v].term_months[0] = random_from(&seed, 1, MONTHS);
        struct lot lot = random_lot(&seed);
        puzzles[v].lots[0] = (struct lot){lot.min, lot.step, INT32_MAX};
        puzzles[v].lots[1] = (struct lot){INT32_MAX, 1, INT32_MAX}; /* it has no second */
        offers =
            keep("%sv%d,h100,1,reserved,%d,1,%d,%d,,,\n", offers, v, months, lot.min, lot.step);
        for (int m = 0; m < MONTHS; m++)
            puzzles[v].term_usd[0][m] = term_usd(m, months, 1, 0, 0);
    }
    const struct app *app = open_app(offers);
    for (int v = 0; v < SOLE_VENDORS; v++) {
        const char *workloads = "";
        for (int m = 0; m < MONTHS; m++) {
            int gpus = random_from(&seed, m == 0, MAX_NEED);
            for (int held = 0; held < gpus; held++)
                puzzles[v].rest_usd[m][held] = INFINITY;
            workloads = gpus ? with_month(workloads, m, gpus) : workloads;
        }
        const struct ranking *ranking = &rank_vendor(app, v, workloads)->ranking;
        ck_assert_uint_gt(ranking->options.count, 0);
        ck_assert_double_eq_tol((double)ranking->options.items->totals.present_value_cents / 100,
                                brute_force_usd(&puzzles[v]), 0.1);
    }
}
END_TEST

/* The second fits in part of an instance. */
static const char *const sized_runs[] = {
    "'model': 'qwen3-32b', 'tokens': '90B'",
    "'model': 'llama-3.1-8b', 'method': 'lora', 'tokens': '2B'"};

/* The run at one size, on demand or on just enough of a commitment. */
static int64_t cents_at_size(const struct plan *plan, const struct offer *offer,
                             const struct size *size, struct arena *arena)
{
    int instances = lot_round_up(offer_lot(offer), offer_instances_for(offer, size->held_chips));
    struct order order = {0, instances, plan_hours(plan, 0, int_max(offer->term_months, 0))};
    struct supply supply = {offer, NO_POOL, &order, 1};
    struct allotment run = {
        .hours = size->hours, .size = size, .pool = NO_POOL, .offer = offer, .duty = 1};
    struct portfolio portfolio = {&supply, offer->purchase == PURCHASE_RESERVED, &run, 1};
    struct option option;
    return option_of(plan, &portfolio, offer, arena, &option) && !option.needs
               ? option.totals.present_value_cents
               : INT64_MAX;
}

START_TEST(no_offer_has_a_cheaper_size_than_the_one_bought)
{
    const struct result *result =
        rank_offers(NULL, keep("{'workloads': [{'kind': 'training', %s, 'deadline_days': 70}]}",
                               sized_runs[_i]));
    const struct plan *plan = &result->plan;
    struct arena arena = {0};
    int matched = 0;
    for (const struct option *option = result->ranking.options.items;
         option < result->ranking.options.items + result->ranking.options.count; option++) {
        if (option->lead->purchase != PURCHASE_ON_DEMAND &&
            option->lead->purchase != PURCHASE_RESERVED)
            continue;
        struct frontier frontier = sizing_frontier(plan, 0, option->lead->facts.hardware, &arena);
        for (int i = 0; i < frontier.count; i++) {
            int64_t cents = cents_at_size(plan, option->lead, &frontier.sizes[i], &arena);
            ck_assert_msg(cents >= option->totals.present_value_cents, "%s is cheaper on %d chips",
                          option->lead->instance, frontier.sizes[i].gpus);
            matched += cents == option->totals.present_value_cents;
        }
    }
    ck_assert_int_gt(matched, 20);
    arena_free(&arena);
}
END_TEST

SUITE(brute_force)
{
    tcase_add_test(tests, the_first_option_is_the_best_of_all_ways_to_buy_capacity);
    tcase_add_test(tests, and_of_all_ways_to_carry_growing_hourly_traffic);
    tcase_add_test(tests, orders_of_one_commitment_are_the_cheapest_that_cover_the_need);
    tcase_add_loop_test(tests, no_offer_has_a_cheaper_size_than_the_one_bought, 0,
                        COUNT_OF(sized_runs));
}
