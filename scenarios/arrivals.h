/* When a log's requests arrived. Memory stays bounded however many there are: once the list is
 * full, times are rounded to a coarser grain and those that meet are merged. */
#ifndef SCENARIOS_ARRIVALS_H
#define SCENARIOS_ARRIVALS_H

#include "scenarios/trace_cache.h"

struct arrival {
    double at_s;
    double requests;
};

/* Start from {0}, and free the items. */
struct arrivals {
    struct arrival *items;
    size_t count;
    size_t capacity;
    int coarseness;
    bool is_unsorted;
    bool are_counts; /* each is a count for the time until the next */
};

/* False if they span too long a time to keep. */
bool arrivals_add(struct arrivals *arrivals, struct arrival arrival);
/* Fills the span, the peak, the burstiness and the shape. The error has no place. */
bool arrivals_summarise(struct arrivals *arrivals, struct trace_summary *out, struct error *err);

#endif
