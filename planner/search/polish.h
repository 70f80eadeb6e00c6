/* Improves a candidate by small changes, each judged by the ledger. The model does not see how
 * rentals round to whole instances, so its best is not always the ledger's. */
#ifndef PLANNER_SEARCH_POLISH_H
#define PLANNER_SEARCH_POLISH_H

#include "planner/search/proposal.h"

/* It stops when no change helps, or after about `max_steps` of dispatching. Besides the sources
 * that have orders, it tries new orders from `others`. Returns NULL if the result breaks a limit or
 * a term, or leaves work over, and sets by how much. */
const struct proposal *polish(struct allocator *allocator, struct candidate *candidate,
                              const struct source_list *others, int64_t max_steps, double *excess);

#endif
