/* Turns the rows that were read from the store into a catalog that can be ranked. */
#ifndef PLANNER_CATALOG_LINK_H
#define PLANNER_CATALOG_LINK_H

#include "planner/catalog/catalog.h"

/* Derives the models, drops list prices that a newer one supersedes, raises old spot prices,
 * applies the providers' rules and fills each offer's facts. Nothing may be added to the catalog
 * afterwards. */
bool catalog_link(struct catalog *catalog, struct date today, struct error *err);

#endif
