/* Providers' region names, and the areas that users name instead. */
#ifndef PLANNER_CATALOG_REGIONS_H
#define PLANNER_CATALOG_REGIONS_H

#include "base/common.h"

/* Whether `wanted` is this region, or an area such as "us" or "eu" that holds it. */
bool region_matches(const char *wanted, const char *region);
/* Government and China regions, and Local Zones, which count only when named exactly. */
bool region_is_restricted(const char *region);

#endif
