/* Reads a log of requests as a stream: a table, JSON or JSON Lines, under the names that common
 * traces and gateways use. */
#ifndef SCENARIOS_REQUEST_LOG_H
#define SCENARIOS_REQUEST_LOG_H

#include "scenarios/trace_cache.h"

/* A length that the log does not give is 0. */
bool request_log_read(const struct log_request *request, struct trace_summary *out,
                      struct error *err);

#endif
