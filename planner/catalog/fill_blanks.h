/* Estimates for what an offer does not say. A blank network, power draw or installation cost
 * must not count as zero, so it is taken from the most similar machine that states one. */
#ifndef PLANNER_CATALOG_FILL_BLANKS_H
#define PLANNER_CATALOG_FILL_BLANKS_H

#include "planner/catalog/catalog.h"

/* The instance whose cluster network stands in for this offer's, or NULL. */
const struct instance *fill_blanks_network(const struct catalog *catalog,
                                           const struct offer *offer);

/* Sets the installation cost, power and lead time in the facts of every owned offer. */
void fill_blanks_owned(struct catalog *catalog);

#endif
