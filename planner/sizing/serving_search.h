/* Finds the layouts that meet a service's latency targets, and that are best at some load. */
#ifndef PLANNER_SIZING_SERVING_SEARCH_H
#define PLANNER_SIZING_SERVING_SEARCH_H

#include "planner/sizing/sizing.h"

struct runners_up serving_runners_up(const struct plan *plan, int workload,
                                     const struct hardware *hardware, const struct size *chosen);

#endif
