/* Covers a purchase's work with capacity blocks. */
#ifndef PLANNER_BLOCKS_H
#define PLANNER_BLOCKS_H

#include "planner/purchase.h"

/* Fills `orders`, and the purchase's count of them. `why` may be NULL. */
bool blocks_book(const struct plan *plan, struct purchase *purchase,
                 struct order orders[LONGEST_HORIZON_MONTHS], struct refusal *why);

#endif
