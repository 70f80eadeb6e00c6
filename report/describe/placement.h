/* Where an option runs each workload. */
#ifndef REPORT_DESCRIBE_PLACEMENT_H
#define REPORT_DESCRIBE_PLACEMENT_H

#include "planner/plan/plan.h"
#include "planner/procure/option.h"

/* Returns how many placements the option has: one for each size at which each purchase carries each
 * workload. Fills `out`, unless that is NULL, with the one at `index`. */
int placements_of(const struct option *option, int index, struct placement *out);

/* The days from the start of a run's first month to its end, waits included. */
double placement_days(const struct plan *plan, struct placement at);
/* The most chips that the workload uses there at once; 0 for a per-token service. */
int placement_max_gpus(struct placement at);

#endif
