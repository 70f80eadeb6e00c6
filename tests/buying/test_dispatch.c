/* Portfolios made by hand, run against the demand and priced, with no search. */
#include "tests/support/support.h"

#define OFFERS                                                                                     \
    "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,min_instances,"            \
    "step_instances,storage_usd_per_gb_month,egress_usd_per_gb\n"                                  \
    "acme,h100,8,reserved,12,16,,,0.1,0.01\nbolt,h100,8,on-demand,,32,2,2,0.2,0.05\n"

enum { MONTHS = 12, RESERVED_CHIPS = 16, FRIDAY = 4, SERVICES = 2 };
static const int days_in_2027[MONTHS] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

static const struct offer *offer_of(const struct plan *plan, const char *provider)
{
    const struct offer *offer = plan->catalog->offers.items;
    while (!text_equal(offer->provider, provider))
        offer++;
    return offer;
}

static const struct plan *plan_for(const char *workloads)
{
    return &rank_offers(OFFERS, keep("{'start': '2027-01', 'horizon_months': 12, 'only': "
                                     "{'providers': ['acme', 'bolt']}, 'workloads': [%s]}",
                                     workloads))
                ->plan;
}

/* A year of Acme's chips, which each workload takes in its turn, and the rest rented from Bolt. */
static struct option base_and_peaks(const struct plan *plan, const struct size *const *sizes,
                                    struct arena *arena)
{
    struct order order = {0, RESERVED_CHIPS / 8, 8760};
    struct supply supply = {offer_of(plan, "acme"), 0, &order, 1};
    struct allotment allotments[MONTHS * 2 * SERVICES];
    int count = 0;
    for (int m = 0; m < MONTHS; m++)
        for (int rents = 0; rents < 2; rents++)
            for (int w = 0; w < plan->scenario.workload_count; w++)
                allotments[count++] =
                    (struct allotment){.workload = w,
                                       .first_month = m,
                                       .hours = 24 * days_in_2027[m],
                                       .size = sizes[w],
                                       .pool = rents ? NO_POOL : 0,
                                       .offer = rents ? offer_of(plan, "bolt") : NULL};
    struct option option;
    ck_assert(option_of(plan, &(struct portfolio){&supply, 1, allotments, count}, supply.offer,
                        arena, &option));
    ck_assert_int_eq(option.purchase_count, 2);
    return option;
}

static const struct service_case {
    double growth_per_month;
    int min_replicas;
} cases[] = {{0, 1}, {0.07, 1}, {-0.1, 9}};

/* Its week starts on Monday, in thousandths of the peak. */
static const char *random_service(uint64_t *seed, struct service_case c, int week[HOURS_PER_WEEK])
{
    const char *figures = keep("%d", week[0] = 1000);
    for (int hour = 1; hour < HOURS_PER_WEEK; hour++)
        figures = keep("%s, %d", figures, week[hour] = (int)random_below(seed, 1000));
    return keep("{'kind': 'serving', 'model': 'llama-3.1-8b', 'peak_requests_per_s': 500, "
                "'storage_gb': 0, 'egress_gb_per_month': 0, 'growth_per_month': %g, "
                "'min_replicas': %d, 'hourly_traffic': [%s]}",
                c.growth_per_month, c.min_replicas, figures);
}

/* Replicas of one chip each, of which the top load takes `load`. */
static struct size replicas_for(const struct plan *plan, double load)
{
    return (struct size){.hardware = offer_of(plan, "acme")->facts.hardware,
                         .gpus = (int)ceil(load),
                         .held_chips = ceil(load),
                         .serving = {1, 1, 1, 1},
                         .replicas = (int)ceil(load),
                         .replica_load = load,
                         .mig_slices = 1};
}

START_TEST(peaks_cost_what_a_walk_through_every_hour_finds)
{
    struct service_case c = cases[_i];
    int weeks[SERVICES][HOURS_PER_WEEK];
    uint64_t seed = (uint64_t)_i + 1;
    const char *first = random_service(&seed, c, weeks[0]);
    const struct plan *plan = plan_for(keep("%s, %s", first, random_service(&seed, c, weeks[1])));
    struct size sizes[SERVICES] = {replicas_for(plan, 41.31), replicas_for(plan, 17.77)};
    int64_t rented_usd = 0;
    for (int m = 0, hour = 24 * FRIDAY; m < MONTHS; m++) {
        double level = pow(1 + c.growth_per_month, c.growth_per_month > 0 ? m + 1 - MONTHS : m);
        for (int end = hour + 24 * days_in_2027[m]; hour < end; hour++) {
            int chips = 0;
            for (int w = 0; w < SERVICES; w++)
                chips += int_max(c.min_replicas, (int)ceil(sizes[w].replica_load * level *
                                                           weeks[w][hour % HOURS_PER_WEEK] / 1000));
            rented_usd +=
                2L * 32 * divide_up(int_max(0, chips - RESERVED_CHIPS), 16); /* in pairs */
        }
    }
    struct arena arena = {0};
    struct option option = base_and_peaks(plan, (const struct size *[]){sizes, sizes + 1}, &arena);
    ck_assert_int_eq(option.purchases[0].total_cents, 2L * 16 * 8760 * 100);
    ck_assert_int_eq(option.purchases[1].total_cents, 100 * rented_usd);
    arena_free(&arena);
}
END_TEST

/* Acme has a quarter of the 64 chips, and Bolt the rest. */
START_TEST(storage_and_egress_go_by_the_share_of_the_work)
{
    const struct plan *plan =
        plan_for("{'kind': 'capacity', 'chip': 'h100', 'gpus': 64, 'cluster': false, "
                 "'storage_gb': 4000, 'egress_gb_per_month': 8000}");
    struct arena arena = {0};
    const struct size *size =
        sizing_frontier(plan, 0, offer_of(plan, "acme")->facts.hardware, &arena).sizes;
    struct option option = base_and_peaks(plan, &size, &arena);
    ck_assert_int_eq(option.purchases[0].total_cents, (2 * 16 * 8760 + 12 * (100 + 20)) * 100L);
    ck_assert_int_eq(option.purchases[1].total_cents, (6 * 32 * 8760 + 12 * (600 + 300)) * 100L);
    arena_free(&arena);
}
END_TEST

SUITE(dispatch)
{
    tcase_add_loop_test(tests, peaks_cost_what_a_walk_through_every_hour_finds, 0, COUNT_OF(cases));
    tcase_add_test(tests, storage_and_egress_go_by_the_share_of_the_work);
}
