/* A replica under requests that arrive at random (a Poisson stream), as users' do. */
#ifndef PLANNER_PERF_QUEUEING_H
#define PLANNER_PERF_QUEUEING_H

#include "planner/perf/serving.h"

/* Whether a replica both reads prompts and decodes or, in a disaggregated service, does only
 * one. */
enum duty { DUTY_BOTH, DUTY_DECODE, DUTY_PREFILL };

/* A replica, seen as a queue. */
struct station {
    const struct replica *replica;
    enum duty duty;
    double ttft_share; /* the percentile at which TTFT is given, as 0.95 */
};

/* A steady state. A decode station has no TTFT, and a prefill station no TPOT. */
struct traffic {
    /* The mean number of sequences decoding. For a prefill station, the share of it in use. */
    double load;
    double requests_per_s;
    double tpot_s; /* mean */
    double ttft_s;
};

struct traffic queueing_state(const struct station *station, double load);
/* The busiest state that meets both latency targets. If even an idle station misses one, the
 * rate is 0 and the latencies are an idle station's. A caller that has no use for a rate under
 * `useful_per_s` saves time by saying so: once the limit is sure to be under it, the search
 * stops and returns a lower rate. */
struct traffic queueing_limit(const struct station *station, double ttft_s, double tpot_s,
                              double useful_per_s);
/* The state at a rate no higher than the limit's. */
struct traffic queueing_at_rate(const struct station *station, struct traffic limit,
                                double requests_per_s);

#endif
