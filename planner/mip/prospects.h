/* What the groups that are not in the solver could do to a program's objective. */
#ifndef PLANNER_MIP_PROSPECTS_H
#define PLANNER_MIP_PROSPECTS_H

#include "planner/mip/program.h"

/* Sets, for each group, the least that using it adds to the relaxation whose row prices are given.
 * That is negative if it could pay, and INFINITY if it is open or only serves other groups. The
 * prices of closed rows must be 0, and are overwritten. */
void prospects_find(const struct program *program, double *prices, double *least_added);

#endif
