/* When owned hardware is ordered, and what it is sold for. */
#ifndef PLANNER_LEDGER_OWNED_H
#define PLANNER_LEDGER_OWNED_H

#include "planner/plan/plan.h"

/* The month in which a system is ordered and paid for, to be in service from `first_month`. */
int ownership_order_month(const struct plan *plan, const struct offer *system, int first_month);
/* The share of its price that comes back at the horizon. */
double ownership_resale_share(const struct plan *plan, int first_month);

#endif
