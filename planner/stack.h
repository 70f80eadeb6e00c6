/* Sets of offers that can carry the same work together: commitments, and on-demand above them. */
#ifndef PLANNER_STACK_H
#define PLANNER_STACK_H

#include "planner/flow.h"
#include "planner/plan.h"

/* Either one provider's commitments on one machine in one place, or one system to own. Work is
 * sized on the first. */
struct stack {
    int count;
    const struct offer *offers[MOST_TERMS];
    const struct offer *peak; /* NULL if there is no on-demand */
    bool is_partial;          /* some commitments had to be left out */
};

struct stacks {
    struct stack *items;
    size_t count;
    size_t capacity;
};

/* The caller frees `items`. */
struct stacks stacks_find(const struct plan *plan);

/* What to buy from: one offer, or with `stack`, a mix that is sized on that offer. */
struct source {
    const struct offer *offer;
    const struct stack *stack;
};

#endif
