#include "planner/sizing/data_costs.h"

#include <math.h>

#define BYTES_PER_STORED_TOKEN 4.0

double data_storage_gb(const struct plan *plan, const struct purchase *purchase, int workload)
{
    const struct workload *w = plan_workload(plan, workload);
    if (purchase->offer->purchase == PURCHASE_OWNED)
        return 0;
    if (!isnan(w->storage_gb))
        return w->storage_gb;
    if (w->kind != WORKLOAD_TRAINING)
        return 0;
    struct training_job job = {.model = &plan->models[workload], .method = w->method};
    double frozen_bytes = w->method == METHOD_FULL ? 0 : 2 * model_total_params(job.model);
    return (plan->scenario.assumptions.checkpoints_kept *
                memory_checkpoint_bytes(&plan->constants, &job) +
            frozen_bytes + w->tokens * BYTES_PER_STORED_TOKEN) /
           BYTES_PER_GB;
}

double data_gb_per_unit(const struct rate *rate)
{
    return rate && text_starts_with(rate->unit, "GiB") ? BYTES_PER_GIB / BYTES_PER_GB : 1;
}

const struct rate *data_egress_rate(const struct catalog *catalog, const char *provider, double gb,
                                    double *next_gb)
{
    const struct rate *tier = NULL;
    *next_gb = INFINITY;
    for (size_t i = 0; i < catalog->rates.count; i++) {
        const struct rate *rate = &catalog->rates.items[i];
        if (rate->kind != RATE_EGRESS || !text_equal(rate->provider, provider))
            continue;
        double from_gb = rate->tier_from_gb * data_gb_per_unit(rate);
        if (from_gb > gb)
            *next_gb = double_min(*next_gb, from_gb);
        else if (!tier || rate->tier_from_gb > tier->tier_from_gb)
            tier = rate;
    }
    return tier;
}
