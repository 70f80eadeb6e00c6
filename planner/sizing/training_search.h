/* Finds the fastest layout that fits for each number of chips. */
#ifndef PLANNER_SIZING_TRAINING_SEARCH_H
#define PLANNER_SIZING_TRAINING_SEARCH_H

#include "planner/sizing/sizing.h"

struct runners_up training_runners_up(const struct plan *plan, int workload,
                                      const struct hardware *hardware, const struct size *chosen);

#endif
