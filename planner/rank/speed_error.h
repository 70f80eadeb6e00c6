/* How unsure the speed of a piece of work is, and what that means for its deadline. */
#ifndef PLANNER_RANK_SPEED_ERROR_H
#define PLANNER_RANK_SPEED_ERROR_H

#include "planner/ledger/purchase.h"
#include "planner/perf/error_bands.h"

struct speed_error {
    double shared_sigma; /* the error that the workload has on every chip */
    double own_sigma;    /* and that of this chip alone */
};

struct speed_error speed_error_of(const struct plan *plan, const struct assignment *a);
/* The chance that a training run of this size ends late. */
double deadline_miss_chance(const struct plan *plan, const struct purchase *purchase,
                            const struct assignment *a);

#endif
