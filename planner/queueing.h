/* A replica under requests that arrive at random, as users' do. */
#ifndef PLANNER_QUEUEING_H
#define PLANNER_QUEUEING_H

#include "planner/serving.h"

/* The steady state with so many sequences decoding on average. */
struct traffic {
    double sequences;
    double requests_per_s;
    double tpot_s;
    double ttft_s;
};

struct traffic queueing_state(const struct replica *replica, double sequences);
/* The busiest state within both targets. Its rate is 0 if even an idle replica misses one, and its
 * latencies are then an idle replica's. */
struct traffic queueing_limit(const struct replica *replica, double ttft_s, double tpot_s);
/* The state at a rate no higher than the limit's. */
struct traffic queueing_at_rate(const struct replica *replica, struct traffic limit,
                                double requests_per_s);

#endif
