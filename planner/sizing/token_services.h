/* Per-token services: which of them serve a workload's model, and how many tokens it would buy. */
#ifndef PLANNER_SIZING_TOKEN_SERVICES_H
#define PLANNER_SIZING_TOKEN_SERVICES_H

#include "planner/sizing/purchase.h"

/* An offer of one model's tokens, as offer_facts holds it. */
struct service {
    const struct rate *input;
    const struct rate *output;
    bool is_substitute; /* another model of the same shape */
};

/* The provider's best offer for the workload: the model itself before a substitute, then the
 * cheaper. NULL if it has none. It belongs to the arena. */
const struct offer *service_offer(const struct plan *plan, const char *provider, int workload,
                                  struct arena *arena);
/* The requests in a month that the holdings leave. */
double service_requests(const struct plan *plan, const struct assignment *a, int month);

#endif
