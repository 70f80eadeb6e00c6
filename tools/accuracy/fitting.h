/* Fits the FITTED constants of planner/perf/constants.def to measured runs. */
#ifndef TOOLS_ACCURACY_FITTING_H
#define TOOLS_ACCURACY_FITTING_H

#include <stdio.h>

#include "planner/perf/benchmark.h"

struct sample {
    struct benchmark benchmark;
    const char *id;
    const char *publisher;
    bool is_left_out;
};

/* Refits the constants of one kind of run, always from the table's first guesses. */
void fitting_fit(struct constants *k, enum run_kind kind, const struct sample *samples,
                 size_t count);
/* As planner/perf/fitted.def holds them. */
void fitting_write(const struct constants *k, FILE *stream);

#endif
