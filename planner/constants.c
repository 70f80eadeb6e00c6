#include "planner/constants.h"

const struct constants default_constants = {
#define FITTED(name, guess, ceiling, meaning)
#define ASSUMED(name, value, meaning) .name = (value),
#include "planner/constants.def"
#include "planner/fitted.def"
};
