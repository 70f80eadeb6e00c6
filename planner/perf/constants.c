#include "planner/perf/constants.h"

const struct constants default_constants = {
#define FITTED(name, guess, ceiling, meaning)
#define ASSUMED(name, value, meaning) .name = (value),
#include "planner/perf/constants.def"
#include "planner/perf/fitted.def"
};
