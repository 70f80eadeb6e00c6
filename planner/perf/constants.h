/* The constants of the speed and memory models. constants.def is their one table. */
#ifndef PLANNER_PERF_CONSTANTS_H
#define PLANNER_PERF_CONSTANTS_H

struct constants {
#define FITTED(name, guess, ceiling, meaning) double name;
#define ASSUMED(name, value, meaning) double name;
#include "planner/perf/constants.def"
#undef FITTED
#undef ASSUMED
};

extern const struct constants default_constants;

#endif
