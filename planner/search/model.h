/* The purchasing model: one mixed-integer program for a scope. docs/search.md states it.
 *
 * It relaxes the ledger's rules and never tightens them, so its optimum is a bound on the cost of
 * every portfolio in the scope. */
#ifndef PLANNER_SEARCH_MODEL_H
#define PLANNER_SEARCH_MODEL_H

#include "planner/procure/candidate.h"
#include "planner/procure/rentals.h"

struct model_settings {
    bool proves;        /* else it takes means where a bound needs minimums, and gives no bound */
    int max_cells;      /* the week is cut as finely as keeps to so many pieces of standing work */
    double limit_share; /* of each limit on cash that it may use */
    int64_t opening_steps; /* these three are as in struct search_limits */
    int64_t branch_steps;
    bool dives;
};

struct model_result {
    int candidate_count;
    struct candidate candidates[2]; /* the search's best, and the relaxation rounded */
    double bound_usd;               /* on the present value that is added; as in struct solution */
    struct source_list others;      /* sources that nearly won an order */
};

/* End with model_result_free. */
struct model_result model_solve(struct market *market, const struct scope *scope,
                                struct model_settings settings);
void model_result_free(struct model_result *result);

#endif
