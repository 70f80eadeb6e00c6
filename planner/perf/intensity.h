/* Where a step stands on a chip's roofline: the arithmetic that the model needs, and the bytes that
 * it has to move through the chip's memory. Recomputation and padding are not counted. */
#ifndef PLANNER_PERF_INTENSITY_H
#define PLANNER_PERF_INTENSITY_H

#include "planner/perf/serving.h"
#include "planner/perf/training.h"

/* For serving_step with the same arguments. A pipeline is taken to be full. */
struct step_work intensity_of_serving(const struct replica *replica, double sequences,
                                      double prompt_tokens);
/* The bytes are what the matrix multiplies read and write. */
struct step_work intensity_of_training(const struct training_job *job,
                                       const struct training_layout *layout);

#endif
