/* What a serving engine keeps in one chip's memory. It takes a share of the chip, and whatever the
 * weights, activations and buffers leave of that share is the cache. */
#ifndef PLANNER_PERF_SERVING_MEMORY_H
#define PLANNER_PERF_SERVING_MEMORY_H

#include "planner/perf/memory.h"
#include "planner/perf/serving_job.h"

double memory_engine_bytes(const struct constants *k, const struct chip *chip,
                           const struct serving_job *job);
/* The sequences in one batch for which the engine sets memory aside. */
double memory_most_sequences(const struct constants *k, const struct chip *chip);
/* All but the cache. */
struct memory_use memory_for_serving(const struct constants *k, const struct chip *chip,
                                     const struct serving_job *job,
                                     const struct serving_layout *layout);
/* One sequence's cache on one chip, over all pipeline stages. */
double memory_cache_bytes(const struct serving_job *job, const struct serving_layout *layout,
                          double context_tokens);

#endif
