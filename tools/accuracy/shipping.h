/* The runs as the program ships them, in planner/perf/published.def. */
#ifndef TOOLS_ACCURACY_SHIPPING_H
#define TOOLS_ACCURACY_SHIPPING_H

#include <stdio.h>

#include "tools/accuracy/dataset.h"

/* With how far the models are from it under these constants. */
struct published_run shipping_run(const struct constants *k, const struct sample *sample);
void shipping_write(const struct constants *k, const struct dataset *set, FILE *stream);

#endif
