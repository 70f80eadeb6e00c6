/* How an option's present value moves when things turn out otherwise, with its commitments as
 * planned: less work saves only what is rented, and more is rented on demand. It is in doubles, and
 * only trials use it. */
#ifndef PLANNER_RANK_COST_RESPONSE_H
#define PLANNER_RANK_COST_RESPONSE_H

#include "planner/procure/option.h"
#include "planner/rank/speed_error.h"

enum { RESPONSE_STEPS = 4, RESPONSE_POINTS = 2 * RESPONSE_STEPS + 1 };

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
    double floating_cents; /* at prices that are not yet signed */
    double floating_years; /* until they are, on average */
    double spot_cents;
    double resale_cents;
    struct load_response *responses;
    int response_count;
};

/* The cheapest on-demand price of each chip, at each provider and anywhere. Start with
 * market_open and end with market_close. */
struct market {
    const struct plan *plan;
    struct index index;
    struct key key;
    LIST_OF(market_price) prices;
    /* Sizes with stairs for the loads of a response, which the prices of one machine share. */
    struct index loads;
    LIST_OF(loaded_size) sizes;
    struct arena load_curves;
};

struct market market_open(const struct plan *plan);
void market_close(struct market *market);

/* The responses belong to the arena. */
struct cost_response cost_response_of(struct market *market, const struct option *option,
                                      struct arena *arena);
/* At a load of e^`log_load` times the plan's. */
double load_response_cents(const struct load_response *response, double log_load);

#endif
