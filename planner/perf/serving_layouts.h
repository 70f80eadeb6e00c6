/* The serving layouts that a real engine would start. */
#ifndef PLANNER_PERF_SERVING_LAYOUTS_H
#define PLANNER_PERF_SERVING_LAYOUTS_H

#include "planner/perf/serving_job.h"

enum { MAX_SERVING_LAYOUTS = 128 };

/* In order, from the simplest layout. */
struct serving_layouts {
    int count;
    struct serving_layout items[MAX_SERVING_LAYOUTS];
};

/* Those that start, and are like some that have been shown to work. */
void serving_layouts_list(const struct serving_job *job, const struct hardware *hardware,
                          struct serving_layouts *out);
/* Each says why an engine would refuse, or is empty. */
struct label serving_chip_refusal(const struct serving_job *job, const struct chip *chip);
struct label serving_layout_refusal(const struct serving_job *job,
                                    const struct serving_layout *layout);

#endif
