/* A step of reinforcement learning: all the chips generate rollouts, then score them and train on
 * them, and then hand the new weights back to the generator. */
#ifndef PLANNER_PERF_RL_H
#define PLANNER_PERF_RL_H

#include "planner/perf/serving.h"

struct rollouts {
    const struct model *model;
    enum format weights;
    double count; /* in a step */
    double input_tokens;
    double output_tokens;
    double longest_output_tokens;
};

/* The time of all of a step but its training, in a layout of the generator. */
struct generation {
    struct serving_layout layout;
    double generating_s; /* INFINITY if no layout fits */
    double refit_s;
};

/* In the fastest layout; or if `tp` is not BLANK, in that one. */
struct generation rl_generation(const struct constants *k, const struct hardware *hardware,
                                const struct rollouts *rollouts, int gpus, int tp);
/* The factor on the time of a plain training step over the same sequences. */
double rl_training_factor(const struct constants *k, const struct model *model);

#endif
