/* Solves a program by branch and price. */
#ifndef PLANNER_MIP_BRANCH_H
#define PLANNER_MIP_BRANCH_H

#include <stdatomic.h>

#include "planner/mip/program.h"

struct search_limits {
    int64_t opening_steps; /* after which no further group comes in */
    int64_t branch_steps;  /* for all that follows the first relaxation */
    double enough;         /* a bound at which it branches no further */
    bool dives;            /* it makes the best node's choices whole, the likeliest first */
    const atomic_bool *stop;
};

struct solution {
    /* By column, or NULL. The caller frees them. */
    double *relaxed;
    double *branched; /* at the best node: the optimum, unless the steps ran out */
    double bound; /* that no solution is under: INFINITY if there is none, -INFINITY if unknown */
    int64_t steps;
};

/* It opens the groups that it needs, and the bound allows for the others. The same program always
 * gives the same solution, since nothing goes by the clock. */
struct solution program_solve(struct program *program, struct search_limits limits);

#endif
