/* Providers' region names, and the areas that users name instead. */
#ifndef PLANNER_CATALOG_REGIONS_H
#define PLANNER_CATALOG_REGIONS_H

#include "base/common.h"

/* Whether `wanted` is this region, or a country or an area such as "eu" that holds all of it. */
bool region_is_within(const char *wanted, const char *region);
/* The same, or else the region is wider than `wanted` or names no place, as "global" does. */
bool region_may_match(const char *wanted, const char *region);
/* For list prices. As region_is_within, but a price for all of Europe or North America is taken to
 * be on sale in the European Union or the United States. */
bool region_matches(const char *wanted, const char *region);
/* Government and China regions, and Local Zones, which count only when named exactly. */
bool region_is_restricted(const char *region);

#endif
