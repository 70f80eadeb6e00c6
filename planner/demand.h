/* What the work on a purchase asks of it in each month. */
#ifndef PLANNER_DEMAND_H
#define PLANNER_DEMAND_H

#include "planner/purchase.h"

/* Hours are counted in thousandths, so that the ledger's quantities are exact. */
#define THOUSANDTHS 1000

/* One month's load, in order of time. It is taken at the busiest hour of the week. Work starts with
 * the month, so each later slice lacks the work that has ended. */
struct load {
    int count;
    struct slice {
        int64_t hours_thousandths;
        double chips;
    } slices[MOST_WORKLOADS];
    int64_t active_thousandths[MOST_WORKLOADS]; /* by assignment */
};

/* Instance-hours, in thousandths. */
struct usage {
    int64_t total;
    int64_t by_assignment[MOST_WORKLOADS];
};

/* How long some hours that start with `first_month` run in `month`. */
int64_t demand_hours_thousandths(const struct plan *plan, int first_month, double hours, int month);
/* The same for an assignment, with its repeats. */
int64_t demand_active_thousandths(const struct plan *plan, const struct assignment *a, int month);
/* The month in which the run that is current, or was last, began. */
int demand_run_start(const struct plan *plan, const struct assignment *a, int month);
/* Whether the chips that it needs change from hour to hour or month to month. */
bool demand_varies(const struct plan *plan, const struct purchase *purchase);

/* Embed it first in a struct of your own. It is given a month's load-duration curve, in no order:
 * for so long, so many chips are needed, and `chips_of` each assignment. */
struct curve_sink {
    void (*take)(struct curve_sink *sink, double hours_thousandths, double chips,
                 const double *chips_of);
};
void demand_curve(const struct plan *plan, const struct purchase *purchase, int month,
                  struct curve_sink *sink);

void demand_load(const struct plan *plan, const struct purchase *purchase, int month,
                 struct load *out);
/* Chips add up before they are rounded to instances. In a mix, it is what is above chips_below. */
int demand_peak_instances(const struct plan *plan, const struct purchase *purchase, int month);
/* Rounds each slice up to `lot`, and shares its instances among the work by chips. */
void demand_usage(const struct plan *plan, const struct purchase *purchase, int month,
                  struct lot lot, struct usage *out);
/* The most chips that an assignment has at work. That is less than its size if it ends before the
 * workload's busiest month, as a bridge may, or if holdings carry part of it. */
int demand_most_gpus(const struct plan *plan, const struct purchase *purchase,
                     const struct assignment *a);
/* One past the last month with work. */
int demand_end_month(const struct plan *plan, const struct purchase *purchase);

#endif
