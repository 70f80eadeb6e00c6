/* How an option's present value moves when things turn out otherwise, with its orders and its
 * allocation as planned. Less work saves only what is rented, and more goes to the cheapest rental
 * that can carry it. Each point is the ledger's; trials read between the points. */
#ifndef PLANNER_RANK_COST_RESPONSE_H
#define PLANNER_RANK_COST_RESPONSE_H

#include "planner/procure/market.h"
#include "planner/procure/option.h"
#include "planner/rank/speed_error.h"

enum { RESPONSE_STEPS = 3, RESPONSE_POINTS = 2 * RESPONSE_STEPS + 1 };

/* To one workload's load, with the others as planned. */
struct load_response {
    int workload;
    const struct chip *chip; /* NULL for a per-token service */
    bool has_traffic;
    struct speed_error speed;
    double added_cents[RESPONSE_POINTS];
};

struct cost_response {
    double cents;
    double offset_cents;   /* less that, it is the figure by which the option is ranked */
    double floating_cents; /* at prices that are not yet signed */
    double floating_years; /* until they are, on average */
    double spot_cents;
    double resale_cents;
    struct load_response *responses;
    int response_count;
};

/* The responses belong to the arena. */
struct cost_response cost_response_of(struct market *market, const struct option *option,
                                      struct arena *arena);
/* At a load of e^`log_load` times the plan's. */
double load_response_cents(const struct load_response *response, double log_load);

#endif
