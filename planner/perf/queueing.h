/* A replica under requests that arrive at random (a Poisson stream), as users' do. */
#ifndef PLANNER_PERF_QUEUEING_H
#define PLANNER_PERF_QUEUEING_H

#include "planner/perf/serving.h"

enum duty { DUTY_BOTH, DUTY_DECODE, DUTY_PREFILL };

struct station {
    const struct replica *replica;
    enum duty duty;
    double ttft_share; /* of the requests, for which the first token's time is given: 0.95 */
};

/* A steady state. A decode station has no TTFT, and a prefill station no TPOT. */
struct traffic {
    double
        load; /* mean sequences decoding; for a prefill station, the share of its capacity in use */
    double requests_per_s;
    double tpot_s; /* mean */
    double ttft_s;
};

struct traffic queueing_state(const struct station *station, double load);
/* The busiest state within both targets. Its rate is 0 if even an idle station misses one, and its
 * latencies are then an idle station's. Once the rate is sure to be under `useful_per_s`, the
 * search stops at some lower one. */
struct traffic queueing_limit(const struct station *station, double ttft_s, double tpot_s,
                              double useful_per_s);
/* The state at a rate no higher than the limit's. */
struct traffic queueing_at_rate(const struct station *station, struct traffic limit,
                                double requests_per_s);

#endif
