/* Which offers a plan may consider at all, and what they ask the user to accept. */
#ifndef PLANNER_PROCURE_ELIGIBILITY_H
#define PLANNER_PROCURE_ELIGIBILITY_H

#include "planner/sizing/purchase.h"

/* Whether the offer passes the `only` filters and can be bought. A rental that covers the wait for
 * a delivery is exempt from only.purchase, so that "owned" alone still gives an answer. */
bool eligible(const struct plan *plan, const struct offer *offer, bool any_purchase,
              struct refusal *why);
/* Warns of each name in `only` that no offer has. */
void eligible_warn_unmatched(const struct plan *plan, struct lines *warnings);
/* The needs of a purchase that the scenario has not accepted. */
unsigned eligible_needs(const struct plan *plan, const struct purchase *purchase);

#endif
