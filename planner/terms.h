/* Fits work of a chosen size to one offer's terms. */
#ifndef PLANNER_TERMS_H
#define PLANNER_TERMS_H

#include "planner/purchase.h"
#include "planner/spot.h"

/* A purchase being tried, and the on-demand that fills in for it if it is spot. It points into
 * itself, so it is never copied. */
struct draft {
    int count;
    struct purchase purchases[2];
    struct assignment assignments[2][MOST_WORKLOADS];
    struct order orders[LONGEST_HORIZON_MONTHS];
};

/* `sizes` go with `jobs`. `why` may be NULL. */
bool terms_apply(const struct plan *plan, const struct offer *offer, const struct jobs *jobs,
                 const struct size *const *sizes, struct draft *draft, struct refusal *why);

/* Sets the most instances that the purchase holds. False if the offer does not go that far. */
bool terms_hold_peak(const struct plan *plan, struct purchase *purchase, struct refusal *why);
/* The first month in which the offer can carry work: after a delivery, or its start date. */
int terms_ready_month(const struct plan *plan, const struct offer *offer);

/* How spot treats a workload of this size. Goodput is 1 unless it is a training run. */
struct spot_outlook {
    struct spot_odds odds;
    double goodput;
};
struct spot_outlook terms_spot_outlook(const struct plan *plan, const struct purchase *purchase,
                                       const struct assignment *assignment);

#endif
