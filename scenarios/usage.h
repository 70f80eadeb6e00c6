/* The chips that a team has had in use, from a table of times and counts. */
#ifndef SCENARIOS_USAGE_H
#define SCENARIOS_USAGE_H

#include "scenarios/trace_cache.h"

/* The summary's peak is in chips. Its hours are a week with the history's spread, in which the
 * busiest fall where the history's do. */
bool usage_read(const struct log_request *request, struct trace_summary *out, struct error *err);

#endif
