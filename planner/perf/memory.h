/* What a job keeps in one chip's memory. */
#ifndef PLANNER_PERF_MEMORY_H
#define PLANNER_PERF_MEMORY_H

#include "planner/perf/constants.h"
#include "planner/perf/training_job.h"

enum memory_part {
    MEMORY_WEIGHTS,
    MEMORY_GRADIENTS,
    MEMORY_OPTIMIZER,
    MEMORY_ACTIVATIONS,
    MEMORY_LOGITS,
    MEMORY_CACHE,
    MEMORY_BUFFERS,
    MEMORY_PART_COUNT
};
extern const char *const memory_part_names[MEMORY_PART_COUNT];

struct memory_use {
    double bytes[MEMORY_PART_COUNT];
};

double memory_total_bytes(const struct memory_use *use);
double memory_usable_bytes(const struct constants *k, const struct chip *chip);

/* The memory of the fullest chip. That is in the first pipeline stage, which holds the most
 * activations, or in the last, which holds the logits. */
struct memory_use memory_for_training(const struct constants *k, const struct training_job *job,
                                      const struct training_layout *layout);
/* The bytes of activations that an average layer keeps for one micro-batch, after recomputation. */
double memory_kept_by_layer(const struct constants *k, const struct training_job *job,
                            const struct training_layout *layout);
/* Weights, gradients and optimizer state of the whole model: the least that any layout needs. */
double memory_training_state_bytes(const struct constants *k, const struct training_job *job);
/* What one checkpoint writes. */
double memory_checkpoint_bytes(const struct constants *k, const struct training_job *job);

/* Sets the layout to recompute the fewest whole layers that make it fit, and returns its memory.
 * If nothing is enough it returns 0, and leaves the layout recomputing nothing. */
double memory_recompute_to_fit(const struct constants *k, const struct training_job *job,
                               struct training_layout *layout, double room_bytes);

#endif
