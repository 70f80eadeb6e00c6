/* Times the planner's screen through a pseudo-terminal. */
#ifndef TOOLS_BENCH_EDIT_TIMING_H
#define TOOLS_BENCH_EDIT_TIMING_H

#include "base/common.h"

struct edit_timing {
    double median_ms; /* from an arrow key on the horizon to the last byte of the new frame */
    double slowest_ms;
    double idle_wakes; /* times that it ran in a second left alone; NAN where that cannot be read */
};

/* On a screen of 200 by 60. False if the program did not draw. */
bool edit_timing_measure(const char *program, const char *example, struct edit_timing *out);

struct key_timing {
    double median_ms;
    double slowest_ms;
    const char *slowest_keys; /* those that it was one of, or came after */
};

/* Goes through the long lists, and saves and removes a quote. It times each key, and more keys
 * while the work that follows goes on. */
bool key_timing_measure(const char *program, const char *example, struct key_timing *out);

#endif
