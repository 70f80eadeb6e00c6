/* Covers monthly needs with orders of one fixed term, at the least present value. */
#ifndef PLANNER_PROCURE_COVER_H
#define PLANNER_PROCURE_COVER_H

#include "planner/sizing/purchase.h"

struct cover_problem {
    int months;
    int need[MAX_HORIZON_MONTHS];    /* instances */
    double cost[MAX_HORIZON_MONTHS]; /* of one instance's term that starts in that month */
    int term_months;
    int earliest_month;
    struct lot lot; /* each order meets the minimum and the step; all together, the maximum */
};

/* Fills the first month and instances of each order, in order of month. Returns how many there
 * are, or 0 if the maximum cannot be kept. */
int cover_solve(const struct cover_problem *problem, struct order orders[MAX_HORIZON_MONTHS]);

/* The same for a ramp, which starts as late as still meets the need and renews at its last
 * quantity. `why` may be NULL. */
int cover_by_ramp(const struct cover_problem *problem, const struct ramp *ramp,
                  struct order orders[MAX_HORIZON_MONTHS], struct refusal *why);

/* One term of a ramp. Returns how many orders it takes. */
int cover_ramp_orders(const struct ramp *ramp, int start, struct order orders[MAX_HORIZON_MONTHS]);

#endif
