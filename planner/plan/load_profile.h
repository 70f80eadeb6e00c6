/* How standing work's load moves over the week and from month to month. Every level is a share of
 * the workload's top load: the peak of its busiest month, for which it is sized. */
#ifndef PLANNER_PLAN_LOAD_PROFILE_H
#define PLANNER_PLAN_LOAD_PROFILE_H

#include "planner/plan/scenario.h"

/* A period is all the hours of the week in which each workload is at one level. They go from the
 * quietest to the busiest. */
struct load_profile {
    int period_count;
    double level[MAX_WORKLOADS][HOURS_PER_WEEK];             /* by period */
    double period_hours[MAX_HORIZON_MONTHS][HOURS_PER_WEEK]; /* by month, then period */
    double month_level[MAX_WORKLOADS][MAX_HORIZON_MONTHS];
    double top_growth[MAX_WORKLOADS]; /* its top load against its peak_requests_per_s */
    /* Each workload's own distinct levels, from the lowest, and which of them each period has. */
    int step_count[MAX_WORKLOADS];
    double step_level[MAX_WORKLOADS][HOURS_PER_WEEK];
    unsigned char step_of[MAX_WORKLOADS][HOURS_PER_WEEK];
};

struct plan;

/* The plan's calendar and jobs must be ready. */
void load_profile_prepare(struct plan *plan);
double load_profile_top_requests_per_s(const struct plan *plan, int workload);
/* The workload's load-duration curve in a month: the hours that it spends at each of its steps. */
void load_profile_step_hours(const struct plan *plan, int workload, int month, double *hours);
/* Its level in each hour from Monday at midnight. */
void load_profile_week(const struct workload *workload, double levels[HOURS_PER_WEEK]);
/* Gives a batch the shape and the peak that do its requests within its windows. They go where
 * `busy_chips`, by hour of the week, is lowest, and raise that to one level. `own_chips` are what
 * the batch would take if it ran all week. With no `busy_chips` it is level within each window. */
void load_profile_spread_backlog(struct workload *batch, const double *busy_chips,
                                 double own_chips);
/* The week's mean level. */
double load_profile_mean_level(const struct workload *workload);

#endif
