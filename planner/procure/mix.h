/* Shares work of a chosen size among a stack's commitments and its on-demand, at the least present
 * value. */
#ifndef PLANNER_PROCURE_MIX_H
#define PLANNER_PROCURE_MIX_H

#include "planner/procure/schedule.h"

/* The draft starts as one purchase with the assignments. `why` may be NULL. */
bool mix_apply(const struct plan *plan, const struct pool *pool, struct candidate *candidate,
               struct refusal *why);
/* False if the work is too short for any of the commitments to beat on-demand. */
bool mix_may_pay(const struct plan *plan, const struct pool *pool, const struct jobs *jobs);
int mix_ready_month(const struct plan *plan, const struct pool *pool);

#endif
