/* Work that must run in different regions shares no machines.
 *
 * A plan's places are the fewest region names in which all of its work can run. An offer that could
 * be in several of them, as an estimate could, is bought separately for each. */
#ifndef PLANNER_PLAN_PLACES_H
#define PLANNER_PLAN_PLACES_H

#include "planner/plan/plan.h"

void places_find(struct plan *plan);
/* A bit for each place that an offer's region may be in. */
uint32_t places_of_region(const struct plan *plan, const char *region);
/* Whether a workload may run in an offer's region, which can be empty or wider than it asks. */
bool places_allow(const struct plan *plan, int workload, const char *region);

#endif
