/* The published runs that ship with the program, each with how far the models are from it. A run of
 * the same model, chip, format and software pulls an estimate toward what was measured. */
#ifndef PLANNER_PERF_PUBLISHED_H
#define PLANNER_PERF_PUBLISHED_H

#include "planner/catalog/measured_run.h"
#include "planner/perf/constants.h"

/* What a run must share with an estimate to bear on it. A model goes by its size, so that a config
 * and a fine-tune find it too. */
struct run_key {
    enum run_kind kind;
    const char *chip;
    double model_params;
    enum format format;
    int software; /* an engine; or a framework and a method, as training_key joins them */
};

/* The conditions in which runs of one key differ, as logarithms that are scaled to how much each
 * matters. One that is NAN is not compared. */
enum { RUN_CONDITIONS = 7 };
struct run_conditions {
    double logs[RUN_CONDITIONS];
};

struct published_run {
    struct run_key key;
    const char *id; /* in tools/accuracy, where its source is */
    const char *publisher;
    int month; /* as in struct month; 0 if it is not known */
    struct run_conditions conditions;
    double log_ratios[METRIC_COUNT]; /* of measured to modelled; 0 if it was not measured */
};

/* Runs of one key lie together. */
struct published_runs {
    const struct published_run *items;
    size_t count;
};
extern const struct published_runs shipped_runs;

bool run_keys_match(const struct run_key *a, const struct run_key *b);
struct published_runs published_near(struct published_runs all, const struct run_key *key);
/* The factor on a metric's modelled value. It is 1 if no near run measured that. */
double published_pull(const struct constants *k, struct published_runs near,
                      const struct run_conditions *conditions, enum metric metric);
/* The factor on the time of a step, from whichever speeds were measured. */
double published_time_factor(const struct constants *k, struct published_runs near,
                             const struct run_conditions *conditions);
/* The run that weighs most in that, or NULL. */
const struct published_run *published_nearest(const struct constants *k, struct published_runs near,
                                              const struct run_conditions *conditions);
/* The logarithm of its measured time against the model's, or NAN if it measured no speed. */
double published_log_time(const struct published_run *run);

#endif
