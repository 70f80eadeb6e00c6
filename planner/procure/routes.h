/* A route is one workload at one size on one source. This file finds the routes that are worth
 * trying, and prices them from the ledger's unit costs.
 *
 * A rental is priced in two ways. Alone, it pays for whole instances. Where other work could take
 * the rest of an instance, nothing less than its floor can be ruled out: the price of its chips. */
#ifndef PLANNER_PROCURE_ROUTES_H
#define PLANNER_PROCURE_ROUTES_H

#include "planner/procure/market.h"

/* What all of a standing workload takes at one size, by month. */
struct load_table {
    double *chip_hours;
    double *instance_hours;
    double *peak_chips;
};

struct route {
    const struct source *source;
    const struct fit *fit;
    int workload;
    const struct size *size;
    int first_month; /* in which work that is due can be put on it */
    const struct offer *fill_in;
    double instance_hour_usd; /* with spot's losses and its fill-in */
    struct load_table load;   /* for standing work */
    int wait_months;          /* for a run, until the source is ready */
    double hours;             /* and from its start to its end */
    double duty;
    double fill_duty;
    double total_usd; /* of the whole workload, alone and as if the source were ready */
    double floor_usd;
};

/* How a workload fits a source. */
struct fit {
    unsigned needs;
    struct usage_rates rates;
    const struct route
        *routes; /* for a run, the fewest chips first, and then any that wait longer */
    int route_count;
    enum refusal_kind refused_by; /* and why, if there are none */
    const char *reason;
};

const struct fit *fit_of(struct market *market, const struct source *source, int workload);

/* Parts of that, which need no sizing. */
unsigned fit_needs(struct market *market, const struct source *source, int workload);
const struct usage_rates *fit_rates(struct market *market, const struct source *source,
                                    int workload);

enum pricing { PRICED_ALONE, PRICED_AT_FLOOR };
/* The floor, unless no other work could share the route's instances when it starts in `month`. */
enum pricing route_least_pricing(const struct market *market, const struct route *route, int month);
/* Of work that is due in a month: a run, or that month of standing work. */
struct allotment route_allotment(const struct plan *plan, const struct route *route, int month);
/* The present value of that work, and the part of it that is for one month. On a commitment it is
 * only what the work adds. */
double route_usd(const struct plan *plan, const struct route *route, int due_month,
                 enum pricing pricing);
double route_month_usd(const struct plan *plan, const struct route *route, int due_month, int month,
                       enum pricing pricing);
/* On its price for an hour or a request that is bought in a month. */
double route_price_factor(const struct plan *plan, const struct route *route, int month);
/* The month in which that part is paid. */
int route_paid_month(const struct route *route, int due_month, int month);

/* For standing work in one hour at a share of its top load: the chips, and the present value of its
 * floor. */
double route_chips(const struct plan *plan, const struct route *route, double load);
/* The instances that it pays for, alone. */
double route_instances(const struct plan *plan, const struct route *route, double chips);
double route_hour_usd(const struct plan *plan, const struct route *route, int month, double load,
                      double chips);

#endif
