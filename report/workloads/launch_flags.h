/* The command-line flags that make a training or serving framework use a layout. They set the
 * layout only: data, paths and the rest are the user's.
 */
#ifndef REPORT_WORKLOADS_LAUNCH_FLAGS_H
#define REPORT_WORKLOADS_LAUNCH_FLAGS_H

#include "planner/sizing/sizing.h"

/* For MaxText, torchtune or else Megatron-LM. Returns a title that says which. */
const char *flags_for_training(const struct trainer *trainer, const struct training_layout *layout,
                               struct buffer *out);
/* For one replica: SGLang's, or else vLLM's. Returns a title that says which. */
const char *flags_for_serving(const struct replica *replica, enum duty duty, struct buffer *out);
/* Adds nothing for a degree of 1. */
void flags_add_degree(struct buffer *out, const char *flag, int degree);

#endif
