/* A deployment under a load generator, which sends a new request whenever one ends. Published
 * measurements are made this way; real traffic is in queueing.h. */
#ifndef PLANNER_PERF_CLOSED_LOOP_H
#define PLANNER_PERF_CLOSED_LOOP_H

#include "planner/perf/serving.h"

struct closed_loop {
    double replicas;
    int prefill_gpus;   /* in a pool of their own; 0 if the replicas read their own prompts */
    double concurrency; /* over all replicas; NAN if every request is queued at once */
    bool has_fixed_lengths;
    int prefill_tp; /* the chips of one worker of that pool, or BLANK */
};

struct loop_result {
    double output_tokens_per_s; /* of the whole deployment */
    double ttft_s;              /* means */
    double tpot_s;
};

struct loop_result closed_loop_run(const struct replica *replica, struct closed_loop loop);

#endif
