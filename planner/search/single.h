/* The portfolio in which one offer carries all of the plan that it can. */
#ifndef PLANNER_SEARCH_SINGLE_H
#define PLANNER_SEARCH_SINGLE_H

#include "planner/search/proposal.h"

/* Holdings are used first. Work that is due before the offer is ready goes to the best rentals.
 * Work that names another chip does too, and to the orders that `others` places for it, if that is
 * not NULL. Returns NULL, and says why, if there is no such portfolio. */
const struct proposal *single_proposal(struct market *market, const struct source *lead,
                                       const struct proposal *others, struct refusal *why);

#endif
