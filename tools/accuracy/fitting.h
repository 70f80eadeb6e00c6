/* Fits the FITTED constants of planner/perf/constants.def to measured runs. */
#ifndef TOOLS_ACCURACY_FITTING_H
#define TOOLS_ACCURACY_FITTING_H

#include <stdio.h>

#include "tools/accuracy/dataset.h"

/* Refits the constants of the runs' kind, always from the table's first guesses. Nothing about the
 * runs of the fold `left_out` reaches the fit; it may be BLANK. */
void fitting_fit(struct constants *k, const struct dataset *set, enum folding folding,
                 int left_out);
/* As planner/perf/fitted.def holds them. */
void fitting_write(const struct constants *k, FILE *stream);

#endif
