/* Runs a portfolio against the plan's demand, hour by hour, and records what it uses. */
#ifndef PLANNER_LEDGER_DISPATCH_H
#define PLANNER_LEDGER_DISPATCH_H

#include "planner/ledger/portfolio.h"

/* Start from {plan}, and end with dispatcher_free. It can be used again and again. */
struct dispatcher {
    const struct plan *plan;
    /* NULL, or a factor for each workload: on a service's traffic, or on the length of a run. */
    const double *load_factors;
    bool ignores_maximums; /* it rents as many instances as the work needs, to find out how many */

    /* These add up until the caller clears them. */
    struct uses uses;
    bool is_over_quota; /* more is rented than can be counted on without a contract */
    int64_t steps;      /* a measure of the work done, for searches that must not go by the clock */

    LIST_OF(draw) draws;
    LIST_OF(meter) meters;
    LIST_OF(stock) stocks;
};

/* Appends the uses of one month. They point to the portfolio's allotments. */
void dispatch_month(struct dispatcher *dispatcher, const struct portfolio *portfolio, int month);
/* Clears the uses and the quota's flag, and dispatches every month. */
void dispatch_all(struct dispatcher *dispatcher, const struct portfolio *portfolio);
void dispatcher_free(struct dispatcher *dispatcher);

/* Whether two offers draw on the same chips that a provider gives without a contract. */
bool quota_is_shared(const struct offer *a, const struct offer *b);
/* How many those are; INFINITY if the offer holds its machines. */
double quota_chips(const struct plan *plan, const struct offer *offer);

#endif
