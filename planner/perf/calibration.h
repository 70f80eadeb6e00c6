/* The user's own measurements, as corrections to the models for each chip and kind of work. */
#ifndef PLANNER_PERF_CALIBRATION_H
#define PLANNER_PERF_CALIBRATION_H

#include "planner/catalog/catalog.h"
#include "planner/perf/benchmark.h"

/* One run against the estimate that a user with no runs gets. A ratio is NAN if the run does not
 * bear on it. */
struct calibration_point {
    enum run_kind kind;
    const struct chip *chip;
    double model_params;
    double time_ratio; /* measured / predicted */
    double memory_ratio;
    double share_of_peak; /* the least share of the chip's peak that the measured speed needs */
    bool is_paced;        /* so only its latency counts */
};

struct calibration {
    struct calibration_point *items;
    size_t count;
    size_t capacity;
};

struct calibration_point calibration_point_of(const struct benchmark *benchmark);
/* Refuses a run that measures nothing, or is so far off that its unit must be wrong. The caller
 * adds the file and row to an error. */
bool calibration_check(const struct calibration_point *point, struct error *err);
/* Whether it is so far off that the user should look again before it is stored. */
bool calibration_is_surprising(const struct calibration_point *point);
/* The correction for a model on a chip: the geometric mean over the user's runs of that model
 * there. If there are none, or `model` is NULL, it is over all the runs on that chip. */
struct correction calibration_for(const struct calibration *calibration, enum run_kind kind,
                                  const struct chip *chip, const struct model *model);

#endif
