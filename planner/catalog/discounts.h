/* A negotiated discount is a quote with no price of its own. It follows the list prices. */
#ifndef PLANNER_CATALOG_DISCOUNTS_H
#define PLANNER_CATALOG_DISCOUNTS_H

#include "planner/catalog/catalog.h"

bool discount_covers(const struct offer *discount, const struct offer *listed);
/* Replaces each discount among the offers by a quote for each list price that it covers. */
void discounts_expand(struct catalog *catalog);

#endif
