/* The least that each account's rentals can cost for a piece of work. The model buys at these
 * prices, which is why its optimum is a bound on the ledger's. */
#ifndef PLANNER_SEARCH_FLOORS_H
#define PLANNER_SEARCH_FLOORS_H

#include "planner/procure/rentals.h"

/* For one hour at each step of a workload's load-duration curve, whichever of the account's routes
 * is least. */
struct step_floors {
    int account;
    const struct source *source; /* the account's cheapest for the month */
    double *usd;
    double *chips;
};

struct month_floors {
    const struct step_floors *items; /* those that could be of use; any plain one is first */
    int count;
};

/* A workload keeps to one plain rental all month, and alone it pays for whole instances. So if
 * nothing else carries any of it, the month costs at least `usd`. Each share that something else
 * does carry saves at most `steepness` times its floor. */
struct whole_month {
    double usd;
    double steepness;
};

struct gang_floor {
    const struct route *route;
    const struct route *cheapest; /* of the routes that it stands for, when priced alone */
    int account;
    enum pricing pricing;
    double usd;
    /* What it takes of a maximum and of a month's cash, where there are such limits; else 0. */
    double chips;
    double first_month_usd;
};

struct gang_floors {
    struct gang_floor *items;
    size_t count;
    size_t capacity;
};

/* Each is worked out once, and belongs to the market. */
const struct month_floors *floors_of_month(struct rentals *rentals, int workload, int month);
struct whole_month floors_of_whole_month(struct rentals *rentals, int workload, int month);
const struct gang_floors *floors_of_gang(struct rentals *rentals, size_t gang);

#endif
