/* A service's traffic, from a log of its requests. */
#ifndef SCENARIOS_TRACE_H
#define SCENARIOS_TRACE_H

#include "scenarios/trace_cache.h"

struct trace_source {
    struct trace_cache *cache; /* may be NULL */
    bool takes_stale;          /* a log that has changed since it was read is not read again */
};

/* Reads each workload's trace, and gives its figures to the fields that are at their defaults. They
 * still count as defaults, so a saved scenario names the trace and not its figures. */
bool traces_apply(struct scenario *scenario, struct trace_source source, struct lines *notes,
                  struct error *err);

#endif
