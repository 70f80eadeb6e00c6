/* What each workload costs, with its share of what is paid for and stands idle. */
#ifndef PLANNER_RANK_WORKLOAD_COSTS_H
#define PLANNER_RANK_WORKLOAD_COSTS_H

#include "planner/procure/option.h"

/* A figure is NAN where the workload has no such unit. */
struct workload_cost {
    int64_t cents;
    int64_t idle_cents; /* of those, for committed or held hours that nothing uses */
    double requests;
    double usd_per_thousand_requests;
    double usd_per_million_tokens; /* in and out together */
    /* The same at the cheapest per-token service of its model, whose provider is NULL if there is
     * none. */
    double service_usd_per_million_tokens;
    const char *service_provider;
};

/* They add up to the option's total. */
struct workload_costs {
    struct workload_cost items[MAX_WORKLOADS];
};

/* What belongs to a whole purchase is shared by the chip-hours that each workload takes of it. */
struct workload_costs workload_costs_of(const struct plan *plan, const struct option *option);

#endif
