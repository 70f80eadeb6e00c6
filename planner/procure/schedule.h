/* Fits work of a chosen size to one offer's terms. */
#ifndef PLANNER_PROCURE_SCHEDULE_H
#define PLANNER_PROCURE_SCHEDULE_H

#include "planner/ledger/ledger.h"
#include "planner/procure/pools.h"
#include "planner/sizing/spot.h"

/* A purchase being tried, and those that follow it. It points into
 * itself, so it is never copied. */
enum { MAX_LAYERS = MAX_TERMS + 1 };
struct candidate {
    int count;
    bool is_summed; /* choose_sizes has the totals already */
    struct totals totals;
    struct purchase purchases[MAX_LAYERS];
    struct assignment assignments[2][MAX_WORKLOADS];
    struct order orders[MAX_LAYERS][MAX_HORIZON_MONTHS];
    int chips_below[MAX_LAYERS][MAX_LEDGER_MONTHS];
};

/* `sizes` go with `jobs`. `why` may be NULL. */
bool schedule_apply(const struct plan *plan, struct source source, const struct jobs *jobs,
                    const struct size *const *sizes, struct candidate *candidate,
                    struct refusal *why);

/* Sets the most instances that the purchase holds. False if the offer does not go that far. */
bool schedule_hold_peak(const struct plan *plan, struct purchase *purchase, struct refusal *why);
/* The first month in which the offer can carry work: after a delivery, or its start date. */
int schedule_ready_month(const struct plan *plan, const struct offer *offer);

/* The present value of one instance of a commitment, for a term that starts in that month. */
double schedule_cost_usd(const struct plan *plan, const struct offer *offer, int first_month);
/* Gives orders of a commitment, or of systems to own, their hours. */
void schedule_time_orders(const struct plan *plan, const struct offer *offer, struct order *orders,
                          int count);

/* What preemptions, if it is spot, and failures do to a workload of this size. Goodput is 1 unless
 * it is a training run. */
struct spot_outlook {
    struct spot_odds odds;
    double goodput;
    double checkpoint_hours; /* to write one */
};
struct spot_outlook schedule_spot_outlook(const struct plan *plan, const struct purchase *purchase,
                                          const struct assignment *assignment);

#endif
