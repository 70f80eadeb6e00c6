/* A negotiation goes in rounds. A vendor's later quote for the same chip, region and term revises
 * its earlier one, though both stay on file until one is removed or expires. */
#ifndef PLANNER_CATALOG_ROUNDS_H
#define PLANNER_CATALOG_ROUNDS_H

#include "planner/catalog/catalog.h"

/* The quote of the round before, among the catalog's or else the withdrawn ones, or NULL.
 * `withdrawn` may be NULL. */
const struct offer *round_before(const struct catalog *catalog, const struct catalog *withdrawn,
                                 const struct offer *quote);

/* The latest quote in the catalog that revises this one, or NULL. */
const struct offer *round_after(const struct catalog *catalog, const struct offer *quote);

#endif
