/* Turns stored rows into a catalog that can be ranked. */
#ifndef PLANNER_RESOLVE_H
#define PLANNER_RESOLVE_H

#include "planner/catalog.h"

/* Derives the models, drops list prices that a newer one supersedes, applies the providers' rules
 * and fills each offer's facts. Nothing may be added to the catalog afterwards. */
bool catalog_resolve(struct catalog *catalog, struct error *err);

#endif
