/* What spot capacity loses to preemptions and to waiting. */
#ifndef PLANNER_SIZING_SPOT_H
#define PLANNER_SIZING_SPOT_H

#include "planner/sizing/sizing.h"

struct spot_odds {
    double up_share;        /* of the time, all the machines wanted are there */
    double losses_per_hour; /* while they are */
};

/* From Google H100 probes in 13 zones, 2025-10 (andylizf/skynomad-artifact), at 1, 8 and 16
 * machines. Beyond 16 the trend is carried on, which is an assumption. */
struct spot_odds spot_odds(int instances);

/* The same, with the loss rate from the provider's band if that has a ceiling. `band` may be NULL.
 */
struct spot_odds spot_odds_in_band(const struct spot_band *band, int instances);
/* The same, moved as far as the plan's figures for one machine are from the probes'. */
struct spot_odds spot_odds_in_plan(const struct plan *plan, const struct spot_band *band,
                                   int instances);
/* Hardware failures that stop a job on so many chips. */
double spot_failures_per_hour(const struct plan *plan, int chips);

/* The work to do between checkpoints. */
double spot_interval_hours(double losses_per_hour, double checkpoint_hours);
/* Useful hours for each hour held, with checkpoints at the best interval. */
double spot_goodput(const struct plan *plan, struct spot_odds odds, double checkpoint_hours);

/* What preemptions, if the offer is spot, and failures do to work that wants `chips` at once.
 * Goodput is 1 unless it is a run. */
struct spot_outlook {
    struct spot_odds odds;
    double goodput;
    double checkpoint_hours; /* to write one */
};
struct spot_outlook spot_outlook_of(const struct plan *plan, const struct offer *offer,
                                    int workload, const struct size *size, double chips);

/* How much the length of a run varies with its luck, if it waits for spot throughout. */
double spot_waiting_sigma(const struct plan *plan, const struct offer *spot, int workload,
                          const struct size *size, double elapsed_hours);

/* How a job's time is spent. */
struct spot_split {
    double elapsed_hours;
    double spot_hours;
    double on_demand_hours;
};

/* A run of `work_hours` waits for spot as far as its deadline allows. */
struct spot_split spot_split_run(struct spot_odds odds, double goodput, double work_hours,
                                 double deadline_hours);
/* Of one hour. Standing work cannot wait, so restarts on spot are paid while on-demand still
 * carries the load. A backlog catches up on more machines, and pays only for the restarts. */
struct spot_split spot_split_standing(const struct plan *plan, int workload, struct spot_odds odds);

#endif
