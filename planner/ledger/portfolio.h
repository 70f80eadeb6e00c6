/* A portfolio: the orders that are placed, and which machines carry each workload in each month.
 *
 * It is a plain value that does not know how it was found. Dispatching it against the plan's demand
 * gives the use of each offer, rentals included, and the ledger prices that. So the same portfolio
 * can be costed again under other prices or another demand. */
#ifndef PLANNER_LEDGER_PORTFOLIO_H
#define PLANNER_LEDGER_PORTFOLIO_H

#include "planner/sizing/sizing.h"

/* A commitment's term, a capacity block, systems in service until the horizon, or a holding. */
struct order {
    int first_month;
    int instances;
    int hours;
    int months_in; /* for a step of a ramp, how far into the term it joins */
};

/* A pool is one provider's machines of one kind in one region. It goes by a number. */
enum { NO_POOL = -1 };

/* The orders on one offer, earliest first. Within a pool, earlier supplies are filled first. */
struct supply {
    const struct offer *offer;
    int pool; /* NO_POOL if allotments name the offer itself */
    const struct order *orders;
    int order_count;
};

/* Lets some work use some machines: the committed chips of a pool, an offer, or the one and then
 * the other.
 *
 * A gang, which is a run or a cluster, has one allotment that carries all of it or none. Other work
 * has several in each month, and each carries as much as it can of what those before it leave. */
struct allotment {
    int workload;
    int first_month;
    double hours; /* from start to end, waits included; one month unless it is a run */
    const struct size *size;
    int pool;
    const struct offer *offer;   /* or NULL */
    const struct offer *fill_in; /* on-demand, if the offer is spot and needs it */
    double duty;      /* for a run: the share of its hours that are paid for on the offer */
    double fill_duty; /* and on the fill-in */
};

/* The arrays are borrowed. */
struct portfolio {
    const struct supply *supplies;
    int supply_count;
    const struct allotment *allotments; /* in the order in which they are served */
    int allotment_count;
    bool keeps_to_quotas; /* it rents no more than can be counted on without a contract */
};

/* What one allotment takes of one offer in one month. */
struct use {
    const struct offer *offer; /* NULL for work that found no machines */
    const struct allotment *allotment;
    int month;
    bool fills_in;
    double hours; /* in which the work goes on */
    double share; /* of the work in those hours */
    double duty;  /* the share of the hours that are paid for here */
    double instance_hours;
    double chip_hours; /* at work, before rounding to instances */
    double max_chips;
    double requests;
    double peak_chips; /* of all the work on the offer in this month */
    int peak_instances;
};

struct uses {
    struct use *items;
    size_t count;
    size_t capacity;
};

/* Whether all of a workload's chips must be in one pool. */
bool workload_is_gang(const struct plan *plan, int workload);
/* Instances that the orders hold in a month. */
int orders_held(const struct plan *plan, const struct order *orders, int count, int month);
/* NULL if the offer has no orders. */
const struct supply *portfolio_supply(const struct portfolio *portfolio, const struct offer *offer);
/* A copy whose arrays belong to the arena. */
struct portfolio portfolio_copy(const struct portfolio *portfolio, struct arena *arena);

#endif
