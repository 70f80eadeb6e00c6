/* The training layouts that a real framework would start. */
#ifndef PLANNER_PERF_TRAINING_LAYOUTS_H
#define PLANNER_PERF_TRAINING_LAYOUTS_H

#include "planner/perf/training.h"

struct layout_list {
    struct training_layout *items; /* the caller frees them */
    size_t count;
    size_t capacity;
};

/* Every workable combination of tp, cp, pp, ep, vp and micro-batch, each on the chips of one
 * replica. They are in order of that number of chips, and then from the simplest. */
struct layout_list layouts_of_one_replica(const struct trainer *trainer);
/* Whether a cluster of this size can be had and launched. */
bool layouts_allow_chips(const struct hardware *hardware, int gpus);
/* Whether the batch and the experts divide among `layout.gpus`. */
bool layouts_divide(const struct training_job *job, const struct training_layout *layout);
/* Megatron offloads activations only with no pipeline and no recomputation, and torchtune only with
 * recomputation. */
bool layouts_allow_offload(const struct training_job *job, const struct training_layout *layout);
/* Why the framework would refuse a layout that the user gives; empty if it would not. */
struct label layouts_refusal(const struct training_job *job, const struct training_layout *layout);
/* The chips that must share a domain. */
int layouts_domain_group(const struct hardware *hardware, const struct training_layout *layout);
/* Why published runs say little about the layout, or NULL. */
const char *layouts_doubt(const struct hardware *hardware, const struct training_layout *layout);

#endif
