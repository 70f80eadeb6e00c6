/* The linear relaxation of a program. This is the one place that calls GLPK. */
#ifndef PLANNER_MIP_SOLVER_H
#define PLANNER_MIP_SOLVER_H

#include <stdatomic.h>

#include "planner/mip/program.h"

/* The values that a column may take. */
struct range {
    double min;
    double max;
};

enum relaxation_status { RELAXATION_SOLVED, RELAXATION_INFEASIBLE, RELAXATION_FAILED };

/* The arrays belong to the solver, and hold until it solves again. */
struct relaxation {
    enum relaxation_status status;
    double objective;
    const double *values; /* by column */
    double *prices;       /* by row; 0 for one whose group is closed */
    int64_t steps;        /* a measure of the work that it took, like a dispatcher's */
};

/* A thread has one solver at a time. The program is borrowed. `stop` may be NULL. */
struct solver *solver_new(const struct program *program, const atomic_bool *stop);
void solver_free(struct solver *solver);

/* Of the groups that are open now, with a range for each column. Only artificial
 * columns may have changed their cost. It starts from the last solution.
 * After one failure, all later calls fail. */
struct relaxation solver_relax(struct solver *solver, const struct range *ranges);

#endif
