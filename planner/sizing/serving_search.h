/* Finds the layout that meets the traffic and both latency targets on the fewest chips. */
#ifndef PLANNER_SIZING_SERVING_SEARCH_H
#define PLANNER_SIZING_SERVING_SEARCH_H

#include "planner/sizing/sizing.h"

struct runners_up serving_runners_up(const struct plan *plan, int workload,
                                     const struct hardware *hardware, const struct size *chosen);

#endif
