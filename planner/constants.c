#include "planner/constants.h"

const struct constants default_constants = {
#define FITTED(name, value, meaning) .name = (value),
#define ASSUMED FITTED
#include "planner/constants.def"
};
