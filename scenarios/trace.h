/* A service's traffic, from a log of its requests. */
#ifndef SCENARIOS_TRACE_H
#define SCENARIOS_TRACE_H

#include "scenarios/trace_cache.h"

/* The summary that stands in for a log. */
struct kept_trace {
    const char *name; /* as the scenario gives it */
    struct trace_summary summary;
};

struct kept_traces {
    struct kept_trace *items;
    size_t count;
    size_t capacity;
};

/* NULL if there is none. `traces` may be NULL. */
const struct kept_trace *kept_trace_named(const struct kept_traces *traces, const char *name);

struct trace_source {
    struct trace_cache *cache;      /* may be NULL */
    bool takes_stale;               /* a log that has changed since it was read is not read again */
    const struct kept_traces *kept; /* NULL, or summaries to use in place of their logs */
    struct progress *progress;      /* may be NULL */
};

/* The summary of the log that a workload names. End with lines_free on its notes. */
bool trace_find(const struct scenario *scenario, const struct workload *workload,
                struct trace_source source, struct trace_summary *out, struct error *err);

/* Reads each workload's trace, and gives its figures to the fields that are at their defaults. They
 * still count as defaults, so a saved scenario names the trace and not its figures. */
bool traces_apply(struct scenario *scenario, struct trace_source source, struct lines *notes,
                  struct error *err);

#endif
