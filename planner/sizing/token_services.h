/* Per-token services: which of them serve a workload's model, and how many tokens it would buy. */
#ifndef PLANNER_SIZING_TOKEN_SERVICES_H
#define PLANNER_SIZING_TOKEN_SERVICES_H

#include "planner/sizing/sizing.h"

/* An offer of one model's tokens, as offer_facts holds it. */
struct service {
    const struct rate *input;
    const struct rate *output;
    bool is_substitute;              /* another model of the same shape */
    const struct rate *cached_input; /* NULL if cached tokens cost what the others do */
};

struct service_offers {
    const struct offer *items;
    int count;
};

/* Every quote for the workload's model or for one of the same shape, and each provider's best list
 * price: the model itself before a substitute, then the cheaper. They belong to the arena. */
struct service_offers service_offers_of_model(const struct plan *plan, int workload,
                                              struct arena *arena);
/* The same, but none for work that must be on certain chips. */
struct service_offers service_offers(const struct plan *plan, int workload, struct arena *arena);
/* The share of the workload's input tokens that is billed at the cached rate. */
double service_cached_share(const struct service *service, const struct workload *workload);
/* The requests that a workload gets in an hour at its top load. */
double service_top_requests_per_hour(const struct plan *plan, int workload);

#endif
