/* How standing work's load moves over the week and from month to month. Every level is a share of
 * the workload's top load: the peak of its busiest month, for which it is sized. */
#ifndef PLANNER_RHYTHM_H
#define PLANNER_RHYTHM_H

#include "planner/scenario.h"

/* A period is all the hours of the week in which each workload is at one level. They go from the
 * quietest to the busiest. */
struct rhythm {
    int period_count;
    bool rises_together; /* no workload's level falls from one period to the next */
    double level[MOST_WORKLOADS][HOURS_PER_WEEK];               /* by period */
    short period_hours[LONGEST_HORIZON_MONTHS][HOURS_PER_WEEK]; /* by month, then period */
    double month_level[MOST_WORKLOADS][LONGEST_HORIZON_MONTHS];
    double top_growth[MOST_WORKLOADS]; /* its top load against its first month's peak */
    bool varies[MOST_WORKLOADS];
};

struct plan;

/* The plan's calendar and jobs must be ready. */
void rhythm_prepare(struct plan *plan);
double rhythm_top_requests_per_s(const struct plan *plan, int workload);
/* The week's mean level. */
double rhythm_mean_level(const struct workload *workload);

#endif
