/* Finds the best portfolios in a scope, for each number of providers. */
#ifndef PLANNER_SEARCH_SEARCH_H
#define PLANNER_SEARCH_SEARCH_H

#include "planner/search/proposal.h"

/* How much work a search may do. It is always counted, and never timed, so that a ranking repeats.
 */
enum effort {
    EFFORT_QUICK,  /* a rounded relaxation */
    EFFORT_SURVEY, /* as quick on a large plan, and proves a bound */
    EFFORT_GOOD,
    EFFORT_FULL,
    EFFORT_BEYOND, /* for exchanging orders */
    EFFORT_FINAL,  /* for the first option, around its orders */
    EFFORT_COUNT
};

/* Whether it can afford more care in every search. */
bool search_is_small(const struct plan *plan);

/* Both arrays go by the number of providers, from 0 to all that the market has. They belong to the
 * market. */
struct proposals {
    int size;
    const struct proposal **best; /* with just so many; NULL where there is none */
    double *bound_usd;            /* on the added value of every portfolio with no more */
};

struct proposals proposals_new(struct market *market);
void proposals_offer(struct proposals *proposals, const struct proposal *proposal);
/* Whether each provider beyond those of a simpler proposal saves what the scenario asks. */
bool proposals_justify(const struct plan *plan, const struct proposals *proposals,
                       const struct proposal *proposal);
/* The cheapest that is justified and keeps to limits.max_providers, or NULL. */
const struct proposal *proposals_choose(const struct plan *plan, const struct proposals *proposals);

/* Solves the model once, and polishes the result. NULL if nothing is found. */
const struct proposal *search_once(struct market *market, const struct scope *scope,
                                   enum effort effort, double *bound_usd);
/* Allocates afresh around some orders, of which it keeps those that the scope allows. */
const struct proposal *search_around(struct market *market, const struct scope *scope,
                                     enum effort effort, const struct proposal *start);
/* The same around one order of `quote` for each that `start` has of a quote like it. */
const struct proposal *search_like(struct market *market, const struct scope *scope,
                                   const struct source *quote, const struct proposal *start);
/* The same, within the providers that `start` has. */
const struct proposal *search_again(struct market *market, const struct scope *scope,
                                    enum effort effort, const struct proposal *start);
/* Tries orders from other sources, beside those of `start` and in their place. It rents from the
 * providers that `start` has. Returns `start` if it finds nothing cheaper. */
const struct proposal *search_beyond(struct market *market, const struct scope *scope,
                                     const struct proposal *start);
/* Searches with every provider, and then with ever fewer, down to `min_providers`. */
void search_providers(struct market *market, const struct scope *scope, enum effort effort,
                      int min_providers, struct proposals *proposals);
/* What that finds and proposals_choose chooses. */
const struct proposal *search_best(struct market *market, const struct scope *scope,
                                   enum effort effort);

#endif
