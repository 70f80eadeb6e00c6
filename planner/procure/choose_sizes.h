/* Buys a set of jobs from one offer, choosing the sizes that cost least on its terms. */
#ifndef PLANNER_PROCURE_CHOOSE_SIZES_H
#define PLANNER_PROCURE_CHOOSE_SIZES_H

#include "planner/procure/schedule.h"

/* Remembers each frontier, so that a kind of hardware is sized once however many prices it has.
 * All that it allocates belongs to `arena`. */
struct size_chooser {
    const struct plan *plan;
    struct arena *arena;
    struct frontier *frontiers; /* by hardware, then by workload */
};

struct size_chooser size_chooser_new(const struct plan *plan, struct arena *arena);
/* `why` may be NULL. */
bool choose_sizes(struct size_chooser *chooser, struct source source, const struct jobs *jobs,
                  struct candidate *candidate, struct refusal *why);
/* A present value that no purchase of these jobs from this offer goes below, in cents. It is
 * INFINITY if the offer cannot run them. */
double choose_sizes_floor_cents(struct size_chooser *chooser, const struct offer *offer,
                                const struct jobs *jobs);

#endif
