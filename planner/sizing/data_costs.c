#include "planner/sizing/data_costs.h"

#include "planner/sizing/workload_sizing.h"

#include <math.h>

double data_storage_gb(const struct plan *plan, const struct offer *offer, int workload)
{
    double given_gb = plan_workload(plan, workload)->storage_gb;
    if (offer_is_owned(offer) || (offer->facts.is_held && text_same_name(offer->provider, "own")))
        return 0;
    return isnan(given_gb) ? sizing_of(plan, workload)->storage_gb(plan, workload) : given_gb;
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
