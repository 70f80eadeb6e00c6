/* An embedding or reranking model on one chip. It reads each text once, and generates nothing. */
#ifndef PLANNER_PERF_EMBEDDING_H
#define PLANNER_PERF_EMBEDDING_H

#include "planner/catalog/chip.h"
#include "planner/catalog/model.h"
#include "planner/perf/constants.h"

struct embedder {
    double weight_bytes;
    double batch_s;   /* for a batch, however small */
    double request_s; /* for each text in it */
};

struct embedder embedder_new(const struct constants *k, const struct chip *chip,
                             const struct model *model, double input_tokens);
/* The most that it answers within a latency; 0 if it cannot even when idle. */
double embedder_requests_per_s(const struct embedder *embedder, double latency_s);

#endif
