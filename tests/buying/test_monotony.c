/* Seeded mixed plans with quotes and holdings, and every need accepted. Whatever makes a plan
 * easier can only lower its optimum, so the easier plan's bound must be under the harder plan's
 * cost. */
#include "tests/support/support.h"

#include <stdlib.h>

enum { TRIALS = 12, MAX_OFFERS = 7, MAX_WORKS = 3 };

/* The same seed gives the same plan, but for what these change. */
struct variant {
    int more_offers;
    double price_factor; /* on the last offer that every variant has */
    double work_factor;
    bool is_limited;
    bool is_reversed; /* and renamed */
};

static const char *random_offer(uint64_t *seed, int number, struct variant variant, bool is_cheaper)
{
    static const char *const providers[] = {"acme", "bolt", "core"};
    static const char *const kinds[] = {"on-demand", "reserved", "reserved", "spot", "owned"};
    static const double usd_per_hour[] = {36, 23, 23, 18, 0};
    static const char *const terms[] = {",,,,", "2,,,,", ",4,,,", ",,1,,", ",,,3000,", ",,,,40000"};
    uint32_t kind = number ? random_below(seed, COUNT_OF(kinds)) : 0;
    uint32_t provider = random_below(seed, COUNT_OF(providers));
    uint32_t term = random_below(seed, COUNT_OF(terms));
    uint32_t months = 3U << random_below(seed, 3);
    bool is_h200 = random_below(seed, 3) == 0 && number;
    bool is_reserved = text_equal(kinds[kind], "reserved");
    double factor = (0.75 + random_share(seed) / 2) * (is_h200 ? 1.25 : 1) *
                    (is_cheaper ? variant.price_factor : 1);
    return keep("%s,%s%d,%s,8,400,%s,%s,%.2f,%s,%s\n", providers[provider],
                variant.is_reversed ? "z" : "q", variant.is_reversed ? MAX_OFFERS - number : number,
                is_h200 ? "h200" : "h100", kinds[kind], is_reserved ? keep("%u", months) : "",
                usd_per_hour[kind] * factor,
                usd_per_hour[kind] > 0 ? ",," : keep("%.0f,10,4", 250000 * factor),
                terms[is_reserved ? term : 0]);
}

static const char *random_work(uint64_t *seed, int number, struct variant variant)
{
    uint32_t kind = random_below(seed, 3);
    uint32_t start = 1 + random_below(seed, 3);
    double size = (1 + random_below(seed, 8)) * variant.work_factor;
    bool is_other = random_below(seed, 2);
    const char *fields =
        kind == 0 ? keep("'capacity', 'chip': 'h100', 'gpus': %.0f, 'cluster': %s", 8 * size,
                         is_other ? "true" : "false")
        : kind == 1
            ? keep("'serving', 'model': 'qwen3-32b', 'weights': 'fp8', 'traffic': '%s', "
                   "'growth_per_month': 0.03, 'peak_requests_per_s': %g",
                   is_other ? "chat" : "code", 30 * size)
            : keep("'training', 'model': 'llama-3.1-70b', 'tokens': '%gB', 'deadline_days': 25, "
                   "'runs': 2, 'every_months': 2",
                   5 * size);
    return keep("{'name': 'w%d', 'start_month': %u, 'kind': %s}",
                variant.is_reversed ? MAX_WORKS - number : number, start, fields);
}

static const char *joined(const char *before, const char *item, const char *comma, bool is_reversed)
{
    return keep("%s%s%s", is_reversed ? item : before, before[0] ? comma : "",
                is_reversed ? before : item);
}

struct finding {
    int64_t value_cents;
    double gap_share;
};

/* Each plan has a store of its own. */
static struct finding first_of(int trial, struct variant variant)
{
    uint64_t seed = 1 + (uint64_t)trial;
    const char *workloads = "";
    const char *offers = "";
    const char *needs = "";
    for (int i = 0; i <= trial % MAX_WORKS; i++)
        workloads = joined(workloads, random_work(&seed, i, variant), ",", variant.is_reversed);
    for (int i = 0; i < MAX_OFFERS - 1 + variant.more_offers; i++)
        offers = joined(offers, random_offer(&seed, i, variant, i == MAX_OFFERS - 2), "",
                        variant.is_reversed);
    for (int need = 0; need < NEED_COUNT; need++)
        needs = joined(needs, keep("'%s'", need_names[need]), ",", false);
    static int stores;
    setenv("GPUPLAN_DB", keep("store-%d.db", stores++), 1);
    const struct result *result = rank_offers(
        keep("provider,name,chip,chips_per_instance,network_gbps_per_gpu,purchase,term_months,"
             "usd_per_hour,upfront_usd,power_kw,lead_time_weeks,min_instances,max_instances,"
             "prepay_share,monthly_fee_usd,credits_usd\n%s",
             offers),
        keep("{'start': '2027-01', 'horizon_months': 14, 'workloads': [%s], 'accept': [%s], "
             "'only': {'providers': ['acme', 'bolt', 'core']}, 'limits': {%s}, 'holdings': [%s], "
             "'assumptions': {'trials': 0, 'renewals': 'quoted'}}",
             workloads, needs, variant.is_limited ? "'longest_term_months': 6" : "",
             trial % 2 ? "{'chip': 'h100', 'gpus': 24, 'provider': 'acme', 'months': 5}" : ""));
    ck_assert_uint_gt(result->ranking.options.count, 0);
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        const struct option *option = &result->ranking.options.items[i];
        ck_assert_int_eq(sum_ledger(result, option).cash, option->totals.total_cents);
    }
    const struct option *first = result->ranking.options.items;
    return (struct finding){first->totals.present_value_cents, first->gap_share};
}

static void assert_no_dearer(struct finding easier, struct finding harder)
{
    ck_assert_double_le((double)easier.value_cents * (1 - easier.gap_share),
                        (double)harder.value_cents + 100);
}

START_TEST(an_easier_plan_never_costs_more_than_its_gap_allows)
{
    struct finding plain = first_of(_i, (struct variant){0, 1, 1});
    assert_no_dearer(first_of(_i, (struct variant){1, 1, 1}), plain);
    assert_no_dearer(first_of(_i, (struct variant){0, 0.9, 1}), plain);
    assert_no_dearer(first_of(_i, (struct variant){0, 1, 0.875}), plain);
    assert_no_dearer(plain, first_of(_i, (struct variant){0, 1, 1, .is_limited = true}));
    ck_assert_int_eq(first_of(_i, (struct variant){0, 1, 1, .is_reversed = true}).value_cents,
                     plain.value_cents);
}
END_TEST

SUITE(monotony)
{
    tcase_add_loop_test(tests, an_easier_plan_never_costs_more_than_its_gap_allows, 0, TRIALS);
}
