/* The things that a team could give up to pay less. */
#ifndef APP_ANALYSIS_LEVERS_H
#define APP_ANALYSIS_LEVERS_H

#include "app/analysis/savings.h"

extern const size_t lever_count;
bool lever_is_for_workloads(size_t lever);
/* Adds the settings that pull the saving's lever on a prepared scenario, and what they give up. It
 * adds nothing if the lever does not bear on it. */
void lever_pull(const struct scenario *scenario, struct cut *saving);

#endif
