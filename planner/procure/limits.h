/* The scenario's limits on money and power. Those on terms and on spot are in eligible.c. */
#ifndef PLANNER_PROCURE_LIMITS_H
#define PLANNER_PROCURE_LIMITS_H

#include "planner/sizing/purchase.h"

/* `why` may be NULL. */
bool limits_allow(const struct plan *plan, const struct purchase *purchases, int count,
                  struct refusal *why);

#endif
