/* Buys a set of jobs from one offer, choosing the sizes that cost least on its terms. */
#ifndef PLANNER_BUYER_H
#define PLANNER_BUYER_H

#include "planner/terms.h"

/* Remembers each frontier, so that a kind of hardware is sized once however many prices it has.
 * All that it allocates belongs to `arena`. */
struct buyer {
    const struct plan *plan;
    struct arena *arena;
    struct frontier *frontiers; /* by hardware, then by workload */
};

struct buyer buyer_new(const struct plan *plan, struct arena *arena);
/* `why` may be NULL. */
bool buyer_buy(struct buyer *buyer, struct source source, const struct jobs *jobs,
               struct draft *draft, struct refusal *why);
/* A present value that no purchase of these jobs from this offer goes below, in cents. It is
 * INFINITY if the offer cannot run them. */
double buyer_floor_cents(struct buyer *buyer, const struct offer *offer, const struct jobs *jobs);

#endif
