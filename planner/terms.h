/* Fits work of a chosen size to one offer's terms. */
#ifndef PLANNER_TERMS_H
#define PLANNER_TERMS_H

#include "planner/ledger.h"
#include "planner/spot.h"
#include "planner/stack.h"

/* A purchase being tried, and those that follow it. It points into
 * itself, so it is never copied. */
enum { MOST_LAYERS = MOST_TERMS + 1 };
struct draft {
    int count;
    bool is_summed; /* buyer_buy has the totals already */
    struct totals totals;
    struct purchase purchases[MOST_LAYERS];
    struct assignment assignments[2][MOST_WORKLOADS];
    struct order orders[MOST_LAYERS][LONGEST_HORIZON_MONTHS];
    int chips_below[MOST_LAYERS][MOST_LEDGER_MONTHS];
};

/* `sizes` go with `jobs`. `why` may be NULL. */
bool terms_apply(const struct plan *plan, struct source source, const struct jobs *jobs,
                 const struct size *const *sizes, struct draft *draft, struct refusal *why);

/* Sets the most instances that the purchase holds. False if the offer does not go that far. */
bool terms_hold_peak(const struct plan *plan, struct purchase *purchase, struct refusal *why);
/* The first month in which the offer can carry work: after a delivery, or its start date. */
int terms_ready_month(const struct plan *plan, const struct offer *offer);

/* The present value of one instance of a commitment, for a term that starts in that month. */
double terms_cost_usd(const struct plan *plan, const struct offer *offer, int first_month);
/* Gives orders of a commitment, or of systems to own, their hours. */
void terms_time_orders(const struct plan *plan, const struct offer *offer, struct order *orders,
                       int count);

/* What preemptions, if it is spot, and failures do to a workload of this size. Goodput is 1 unless
 * it is a training run. */
struct spot_outlook {
    struct spot_odds odds;
    double goodput;
    double checkpoint_hours; /* to write one */
};
struct spot_outlook terms_spot_outlook(const struct plan *plan, const struct purchase *purchase,
                                       const struct assignment *assignment);

#endif
