/* Sets of offers that can carry the same work together: commitments, and on-demand above them. */
#ifndef PLANNER_PROCURE_POOLS_H
#define PLANNER_PROCURE_POOLS_H

#include "planner/plan/plan.h"
#include "planner/procure/solve.h"

/* Either one provider's commitments on one machine in one place, or one system to own. Work is
 * sized on the first. */
struct pool {
    int count;
    const struct offer *offers[MAX_TERMS];
    const struct offer *peak; /* NULL if there is no on-demand */
    bool is_partial;          /* some commitments had to be left out */
};

struct pools {
    struct pool *items;
    size_t count;
    size_t capacity;
};

/* The caller frees `items`. */
struct pools pools_find(const struct plan *plan);

/* What to buy from: one offer, or with `stack`, a mix that is sized on that offer. */
struct source {
    const struct offer *offer;
    const struct pool *pool;
};

#endif
