/* What the work on a purchase asks of it in each month. */
#ifndef PLANNER_DEMAND_H
#define PLANNER_DEMAND_H

#include "planner/purchase.h"

/* Hours are counted in thousandths, so that the ledger's quantities are exact. */
#define THOUSANDTHS 1000

/* One month's load-duration curve. Work starts with the month, so the busiest slice is first, and
 * each later slice lacks the work that has ended. */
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
void demand_load(const struct plan *plan, const struct purchase *purchase, int month,
                 struct load *out);
/* Chips add up before they are rounded to instances. */
int demand_peak_instances(const struct plan *plan, const struct purchase *purchase, int month);
/* Rounds each slice up to `lot`, and shares its instances among the work by chips. */
void demand_usage(const struct plan *plan, const struct purchase *purchase, int month,
                  struct lot lot, struct usage *out);
/* One past the last month with work. */
int demand_end_month(const struct plan *plan, const struct purchase *purchase);

#endif
