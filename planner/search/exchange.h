/* Improves a candidate by large changes, each judged by the ledger: a standing order from one
 * source comes in, and all that is ordered from another may go.
 *
 * The model takes part of a rented instance to cost part of its price. So it can miss that another
 * machine fits the work better, and no small change leads from the one to the other. */
#ifndef PLANNER_SEARCH_EXCHANGE_H
#define PLANNER_SEARCH_EXCHANGE_H

#include "planner/search/proposal.h"

/* The commitments and systems in a scope that are nearly the cheapest for some workload, the best
 * first. The caller frees the items. */
struct source_list exchange_contenders(struct market *market, const struct scope *scope);

/* It stops when no change helps, or after about `max_steps` of dispatching. A contender may be of a
 * further provider, who then has to earn a place. */
void exchange_orders(struct allocator *allocator, struct candidate *candidate,
                     const struct source_list *contenders, int64_t max_steps);

#endif
