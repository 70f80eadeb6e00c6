/* Puts the plan's work on the chips that the team already holds, before anything is bought. */
#ifndef PLANNER_PROCURE_HOLDINGS_H
#define PLANNER_PROCURE_HOLDINGS_H

#include "planner/plan/plan.h"

/* Fills the plan's `held` and `to_buy`. */
bool holdings_allot(struct plan *plan, struct error *err);
/* False if part of the workload's cluster is held on another chip or at another provider. */
bool holdings_join(const struct plan *plan, int workload, const struct offer *offer);

#endif
