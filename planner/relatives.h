/* A blank is never a zero: it takes its value from the nearest relative that has one. */
#ifndef PLANNER_RELATIVES_H
#define PLANNER_RELATIVES_H

#include "planner/catalog.h"

/* The instance whose cluster network stands in for this offer's, or NULL. */
const struct instance *relative_with_network(const struct catalog *catalog,
                                             const struct offer *offer);

/* Sets the installation cost, power and lead time in the facts of every owned offer. */
void relatives_fill_owned(struct catalog *catalog);

#endif
