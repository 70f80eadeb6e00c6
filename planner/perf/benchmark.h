/* Predicts a benchmark run with the same step models that sizing uses. `predict`, `calibrate`
 * and the fit of the constants all come through here. A prediction uses only the run's
 * conditions, never its own measurements, and leaves out the slowdown that `whole_run_share` gives
 * a real job. */
#ifndef PLANNER_PERF_BENCHMARK_H
#define PLANNER_PERF_BENCHMARK_H

#include "planner/catalog/hardware.h"
#include "planner/catalog/measured_run.h"
#include "planner/catalog/model.h"
#include "planner/perf/published.h"

struct benchmark {
    const struct run *run;
    const struct model *model;
    const struct chip *chip;
    struct correction correction;
    int month; /* in which it ran, as in struct month; 0 for the software that plans are sized for
                */
};

/* A training run has NAN for the serving metrics, and a serving run for the training ones. 80%
 * of measurements are expected between value / spread and value x spread. */
struct prediction {
    double value[METRIC_COUNT];
    double spread[METRIC_COUNT];
    struct label warning;
    struct run_key key;
    struct run_conditions conditions;
};

struct prediction prediction_none(void);
/* Whether the run's conditions make sense together. The caller adds the file and row to an
 * error. */
bool benchmark_check(const struct benchmark *benchmark, struct error *err);
/* From the models alone. */
struct prediction benchmark_model(const struct constants *k, const struct benchmark *benchmark);
/* Pulls that toward the runs that are near it. */
void prediction_pull(const struct constants *k, struct published_runs near,
                     struct prediction *prediction);
/* Both, with the runs that ship. */
struct prediction benchmark_predict(const struct constants *k, const struct benchmark *benchmark);

/* Whether it had a fixed rate of requests and kept up, so that its throughput was only the load. */
bool benchmark_is_paced(const struct run *run);
/* benchmark_model calls one of these, by the kind of run. */
void benchmark_training(const struct constants *k, const struct benchmark *benchmark,
                        struct prediction *out);
void benchmark_serving(const struct constants *k, const struct benchmark *benchmark,
                       struct prediction *out);
void benchmark_rl(const struct constants *k, const struct benchmark *benchmark,
                  struct prediction *out);

/* The run's machines, with a blank domain or network taken as usual for the chip. */
struct hardware benchmark_hardware(const struct benchmark *benchmark);

#endif
