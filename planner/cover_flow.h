/* The exact cover when orders may be of any size, as a min-cost flow. */
#ifndef PLANNER_COVER_FLOW_H
#define PLANNER_COVER_FLOW_H

#include "planner/cover.h"

/* Fills the instances ordered in each month, in the lot's steps. Ignores its minimum and maximum.
 */
void cover_by_flow(const struct cover_problem *problem, int starts[LONGEST_HORIZON_MONTHS]);

#endif
