#include "tests/support/random_plans.h"

#include "tests/support/support.h"

const char *random_offers(uint64_t *seed)
{
    const char *offers =
        "provider,instance,chip,chips_per_instance,purchase,term_months,upfront_usd,usd_per_hour,"
        "prepay_share,support_share,credits_usd,payment_days,monthly_fee_usd,name\n";
    for (int i = 0; i < 12; i++) {
        enum purchase_kind kind = (enum purchase_kind)(i % PURCHASE_API);
        bool has_term = kind == PURCHASE_RESERVED || kind == PURCHASE_SAVINGS_PLAN;
        bool is_owned = kind == PURCHASE_OWNED;
        double draws[7];
        for (size_t d = 0; d < COUNT_OF(draws); d++)
            draws[d] = random_share(seed);
        offers = keep("%sr,n,h100,8,%s,%s,%.2f,%.4f,%.4f,%.4f,%.2f,%d,%.2f,q%d\n", offers,
                      purchase_names[kind], has_term ? keep("%d", 1 + (int)(30 * draws[0])) : "",
                      (is_owned || has_term) * 300000 * draws[1], !is_owned * 60 * draws[2],
                      has_term * draws[3], !is_owned * 0.1 * draws[4], (i > 5) * 200000 * draws[5],
                      (int)(100 * draws[6]), 900 * draws[0], i);
    }
    return offers;
}

const char *random_plan(uint64_t *seed, int trial)
{
    uint32_t d[8];
    for (size_t i = 0; i < COUNT_OF(d); i++)
        d[i] = random_below(seed, 1000);
    const char *finance = keep("'fiscal_year_start': %u, 'tax_share': 0.%03u, 'contingency_share': "
                               "0.0%03u, 'currency': 'XYZ=%u.%03u7'",
                               1 + d[0] % 12, d[1], d[2], d[3] % 2, d[4]);
    return keep(
        "{'horizon_months': %u, 'only': {'providers': ['r']}, 'finance': {%s}, 'assumptions': "
        "{'financing': '%s', 'trials': 0}, 'workloads': ["
        "{'kind': 'capacity', 'chip': 'h100', 'gpus': %u, 'months': %u, 'cost_centre': '%s'}, "
        "{'kind': 'serving', 'model': 'qwen3-32b', 'traffic': 'chat', 'peak_requests_per_s': %u, "
        "'start_month': %u, 'storage_gb': 777}]}",
        8 + d[5] % 30, trial % 4 ? finance : "", financing_names[trial % 3], 1 + d[6] % 50,
        1 + d[7] % 8, trial % 2 ? "lab" : "", 1 + d[6] % 90, 1 + d[7] % 7);
}
