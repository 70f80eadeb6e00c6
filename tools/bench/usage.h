/* What one run of a program costs. */
#ifndef TOOLS_BENCH_USAGE_H
#define TOOLS_BENCH_USAGE_H

#include <stdbool.h>

struct usage {
    double wall_ms;
    double cpu_ms; /* user and system, of all threads */
    double peak_mb;
    bool was_stopped; /* at its time limit */
};

enum { NO_TIME_LIMIT = 0 };

double now_s(void);
/* Runs `words`, which end with NULL, and drops what they print. If they fail, so does this
 * program. */
struct usage usage_of(const char *const *words, unsigned limit_s);

#endif
