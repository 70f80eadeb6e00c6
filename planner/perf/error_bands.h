/* How far to trust an estimate. Each function gives a factor: 80% of measurements are expected
 * between the estimate divided by it and multiplied by it. It grows where published runs are few.
 */
#ifndef PLANNER_PERF_ERROR_BANDS_H
#define PLANNER_PERF_ERROR_BANDS_H

#include "planner/perf/serving.h"
#include "planner/perf/training.h"

double error_band_training(const struct constants *k, const struct trainer *trainer,
                           const struct training_layout *layout);
double error_band_memory(const struct constants *k, const struct trainer *trainer);
/* For throughput and the time per output token. */
double error_band_serving(const struct constants *k, const struct replica *replica,
                          bool is_disaggregated);
double error_band_ttft(const struct constants *k, const struct replica *replica,
                       bool is_disaggregated);

#endif
