/* How far predictions are from measurements. An error is |predicted / measured - 1|. */
#ifndef REPORT_CATALOG_PREDICTION_ERROR_H
#define REPORT_CATALOG_PREDICTION_ERROR_H

#include "planner/perf/benchmark.h"
#include "report/format/table.h"

/* Start from {0}. error_sample_add_row frees it. */
struct error_sample {
    double *items;
    size_t count;
    size_t capacity;
    size_t in_range;
};

/* Adds nothing if the metric was not measured. */
void error_sample_add(struct error_sample *sample, const struct run *run,
                      const struct prediction *prediction, enum metric metric);

struct table errors_table(void);
/* Adds a row for the sample, unless it is empty. */
void error_sample_add_row(struct error_sample *sample, const char *title, struct table *table);
/* Sorts `values`, and interpolates between the two nearest. */
double quantile_of(double *values, size_t count, double share);

#endif
