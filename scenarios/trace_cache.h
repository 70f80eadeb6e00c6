/* Remembers the summary of each request log, so that a log is read once however often its plan
 * is ranked. A file that has changed is read again. Threads may share one cache. */
#ifndef SCENARIOS_TRACE_CACHE_H
#define SCENARIOS_TRACE_CACHE_H

#include "base/io/input.h"
#include "planner/plan/scenario.h"

/* Start from {0}, and end with lines_free on `notes`. */
struct trace_summary {
    double span_s;
    double peak_requests_per_s;
    double burstiness;
    double input_tokens;
    double output_tokens;
    struct figures hourly_traffic; /* none for a log of under a day */
    struct lines notes;
    uint64_t stamp; /* of the file that was read through a cache, as trace_stamp gives it */
};

struct log_request {
    const char *path;
    const char *maps;          /* FROM=TO for its headings, with commas between */
    struct progress *progress; /* may be NULL */
};

/* A hash that changes whenever the file or its map does. 0 unless it is a regular file, as nothing
 * else reads the same twice. */
uint64_t trace_stamp(const struct log_request *request);

struct trace_cache;
struct trace_cache *trace_cache_new(void);
void trace_cache_free(struct trace_cache *cache);

typedef bool trace_reader(const struct log_request *request, struct trace_summary *out,
                          struct error *err);
/* The log's summary, from `read` unless the file is unchanged since it was last read. `cache`
 * may be NULL. */
bool trace_cache_read(struct trace_cache *cache, const struct log_request *request,
                      trace_reader *read, struct trace_summary *out, struct error *err);
/* The summary from when the log was last read, even if it has changed. False if it never was. */
bool trace_cache_latest(struct trace_cache *cache, const struct log_request *request,
                        struct trace_summary *out);

#endif
