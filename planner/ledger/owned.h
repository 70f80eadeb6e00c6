/* The economics of one owned system, as the ledger and the search for a mix both need them. */
#ifndef PLANNER_LEDGER_OWNED_H
#define PLANNER_LEDGER_OWNED_H

#include "planner/plan/plan.h"

/* The month in which a system is ordered and paid for, to be in service from `first_month`. */
int ownership_order_month(const struct plan *plan, const struct offer *system, int first_month);
/* The share of its price that comes back at the horizon. */
double ownership_resale_share(const struct plan *plan, int first_month);
/* Its present value from order to resale, paid in cash and left idle. Staff are not in it. */
double ownership_idle_cost_usd(const struct plan *plan, const struct offer *system,
                               int first_month);
/* What an hour at work adds to that. */
double ownership_working_usd_per_hour(const struct plan *plan, const struct offer *system);
/* How many the limits on capex and power allow. */
int ownership_max_systems(const struct plan *plan, const struct offer *system);

#endif
