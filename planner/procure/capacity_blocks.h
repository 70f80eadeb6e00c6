/* Covers a purchase's work with capacity blocks. */
#ifndef PLANNER_PROCURE_CAPACITY_BLOCKS_H
#define PLANNER_PROCURE_CAPACITY_BLOCKS_H

#include "planner/sizing/purchase.h"

/* Fills `orders`, and the purchase's count of them. `why` may be NULL. */
bool blocks_book(const struct plan *plan, struct purchase *purchase,
                 struct order orders[MAX_HORIZON_MONTHS], struct refusal *why);

#endif
