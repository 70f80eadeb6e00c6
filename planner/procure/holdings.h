/* The chips that the team already holds, as offers that cost nothing more to use. */
#ifndef PLANNER_PROCURE_HOLDINGS_H
#define PLANNER_PROCURE_HOLDINGS_H

#include "planner/ledger/portfolio.h"

/* The provider of a holding that names none. */
#define UNNAMED_PROVIDER "held"

/* Fails if a holding's machine is unknown, and warns of one that no work could use. */
bool holdings_check(struct plan *plan, struct error *err);
/* It belongs to the arena. Its instances are single chips. */
const struct offer *holding_offer(const struct plan *plan, const struct workload *holding,
                                  struct arena *arena);
/* Its hours are 0 if it starts past the horizon. */
struct order holding_order(const struct plan *plan, const struct workload *holding);
/* Whether it is where a workload may run. One that names no region is wherever all the work is. */
bool holding_can_reach(const struct plan *plan, const struct workload *holding, int workload);
/* Whether the team holds chips with the provider, and so deals with it already. */
bool holdings_are_at(const struct plan *plan, const char *provider);

#endif
