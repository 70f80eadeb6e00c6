/* How far to trust an estimate. Each function gives a factor: 80% of measurements are expected
 * between the estimate divided by it and multiplied by it. It grows where published runs are few.
 */
#ifndef PLANNER_EVIDENCE_H
#define PLANNER_EVIDENCE_H

#include "planner/serving.h"
#include "planner/training.h"

double evidence_training_spread(const struct constants *k, const struct trainer *trainer,
                                const struct training_layout *layout);
double evidence_memory_spread(const struct constants *k, const struct trainer *trainer);
/* For throughput and the time per output token. */
double evidence_serving_spread(const struct constants *k, const struct replica *replica,
                               bool is_disaggregated);
double evidence_ttft_spread(const struct constants *k, const struct replica *replica,
                            bool is_disaggregated);

#endif
