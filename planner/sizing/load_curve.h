/* The chips that one piece of work holds as its load moves: in one period of a month, and as a
 * table that spares each price of a machine from working them all out again. */
#ifndef PLANNER_SIZING_LOAD_CURVE_H
#define PLANNER_SIZING_LOAD_CURVE_H

#include "planner/sizing/purchase.h"

/* Whether its chips depend on the period or the month. */
bool load_curve_follows_profile(const struct plan *plan, const struct assignment *a);
double load_curve_chips(const struct plan *plan, const struct hardware *hardware,
                        const struct assignment *a, int month, int period);

/* For so many of a month's hours, the work holds these chips, which take these instances. */
struct load_step {
    double chips;
    int instances;
    int hours;
};

/* One month, from its busiest hours down. */
struct load_curve {
    const struct load_step *steps;
    int count;
};

/* A copy of the assignment's size, with a table for this hardware and the assignment's load. It
 * belongs to `arena`. Only the varying load of a plan's only workload gets one; for any other, the
 * size itself comes back. */
const struct size *load_curve_tabulate(const struct plan *plan, const struct hardware *hardware,
                                       const struct assignment *a, struct arena *arena);
/* NULL unless the purchase is just the work for which its size has a table. */
const struct load_curve *load_curve_of_month(const struct purchase *purchase, int month);

/* What the work on a purchase asks of it in each month. */

/* Hours are counted in thousandths, so that the ledger's quantities are exact. */
#define THOUSANDTHS 1000

/* One month's load, in order of time. It is taken at the busiest hour of the week. Work starts with
 * the month, so each later slice lacks the work that has ended. */
struct load {
    int count;
    struct slice {
        int64_t hours_thousandths;
        double chips;
    } slices[MAX_WORKLOADS];
    int64_t active_thousandths[MAX_WORKLOADS]; /* by assignment */
};

/* Instance-hours, in thousandths. */
struct usage {
    int64_t total;
    int64_t by_assignment[MAX_WORKLOADS];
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
int demand_max_gpus(const struct plan *plan, const struct purchase *purchase,
                    const struct assignment *a);
/* One past the last month with work. */
int demand_end_month(const struct plan *plan, const struct purchase *purchase);

#endif
