/* Spot prices move daily, so the region that was cheapest over a month ago is no longer a bargain
 * that a plan can count on. */
#ifndef PLANNER_CATALOG_OLD_SPOT_H
#define PLANNER_CATALOG_OLD_SPOT_H

#include "planner/catalog/catalog.h"

/* Raises each listed spot price over STALE_SPOT_DAYS old to the median of its machine's regions.
 * None is lowered, as some regions are always dear. */
void old_spot_raise(struct catalog *catalog, struct date today);

#endif
