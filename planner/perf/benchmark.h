/* Predicts a benchmark run with the same step models that sizing uses. There is no allowance for a
 * whole run, and nothing that was measured in the run has any say. */
#ifndef PLANNER_PERF_BENCHMARK_H
#define PLANNER_PERF_BENCHMARK_H

#include "planner/catalog/hardware.h"
#include "planner/catalog/measured_run.h"
#include "planner/perf/constants.h"

struct benchmark {
    const struct run *run;
    const struct model *model;
    const struct chip *chip;
    struct correction correction;
};

/* Metrics of the other kind of run are NAN. */
struct prediction {
    double value[METRIC_COUNT];
    double spread[METRIC_COUNT]; /* 80% of measurements lie between value / spread and value x
                                    spread */
    const char *warning;         /* static text, or NULL */
};

struct prediction prediction_none(void);
/* Whether the run's conditions make sense together. The error has no place. */
bool benchmark_check(const struct benchmark *benchmark, struct error *err);
struct prediction benchmark_predict(const struct constants *k, const struct benchmark *benchmark);

/* Its two halves. */
void benchmark_training(const struct constants *k, const struct benchmark *benchmark,
                        struct prediction *out);
void benchmark_serving(const struct constants *k, const struct benchmark *benchmark,
                       struct prediction *out);
/* The run's machines, with a blank domain or network taken as usual for the chip. */
struct hardware benchmark_hardware(const struct benchmark *benchmark);

#endif
