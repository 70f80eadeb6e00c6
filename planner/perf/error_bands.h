/* How far to trust an estimate. Each function gives a factor: 80% of measurements are expected
 * between the estimate divided by it and multiplied by it. It grows where published runs are few.
 */
#ifndef PLANNER_PERF_ERROR_BANDS_H
#define PLANNER_PERF_ERROR_BANDS_H

#include "planner/perf/serving.h"
#include "planner/perf/training.h"

/* Errors are log-normal, and a sigma is the standard deviation of the logarithm. An 80% range
 * reaches this many sigmas each way. */
#define SIGMAS_IN_RANGE 1.281551565545
double error_band_sigma(double factor);
/* The chance of a result more than so many sigmas above the estimate, and its inverse. */
double error_band_tail_share(double sigmas);
double error_band_sigmas_for(double tail_share);

double error_band_training(const struct constants *k, const struct trainer *trainer,
                           const struct training_layout *layout);
double error_band_memory(const struct constants *k, const struct trainer *trainer);
/* For throughput and the time per output token. */
double error_band_serving(const struct constants *k, const struct replica *replica,
                          bool is_disaggregated);
double error_band_ttft(const struct constants *k, const struct replica *replica,
                       bool is_disaggregated);

#endif
