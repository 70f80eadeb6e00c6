/* What one run of a program costs. */
#ifndef TOOLS_BENCH_USAGE_H
#define TOOLS_BENCH_USAGE_H

struct usage {
    double wall_ms;
    double cpu_ms; /* user and system, of all threads */
    double peak_mb;
};

/* `words` ends with NULL. Its output is dropped. If it fails, so does this program. */
struct usage usage_of(const char *const *words);

#endif
