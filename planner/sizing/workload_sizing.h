/* What each kind of workload has to answer about itself, in a file named for it. */
#ifndef PLANNER_SIZING_WORKLOAD_SIZING_H
#define PLANNER_SIZING_WORKLOAD_SIZING_H

#include "planner/sizing/sizing.h"

/* The sizes at which it runs on some hardware. They belong to the arena. */
typedef struct frontier frontier_finder(const struct plan *plan, int workload,
                                        const struct hardware *hardware, struct arena *arena);
/* How far its speed at that size may be from the estimate, as in error_bands.h; 1 if it is sure. */
typedef double error_band_finder(const struct plan *plan, int workload,
                                 const struct hardware *hardware, const struct size *size);
/* What it stores while it runs, unless the scenario says. */
typedef double storage_finder(const struct plan *plan, int workload);

#define WORKLOAD_KIND(id, name, ...)                                                               \
    frontier_finder name##_frontier;                                                               \
    error_band_finder name##_error_band;                                                           \
    storage_finder name##_storage_gb;
#include "planner/plan/workload_kinds.def"
#undef WORKLOAD_KIND

struct workload_sizing {
    frontier_finder *frontier;
    error_band_finder *error_band;
    storage_finder *storage_gb;
};
const struct workload_sizing *sizing_of(const struct plan *plan, int workload);

#endif
