/* Negotiated discounts. One is stored as a quote with a share off and no price of its own, so
 * that it follows the provider's list prices when they change. */
#ifndef PLANNER_CATALOG_DISCOUNTS_H
#define PLANNER_CATALOG_DISCOUNTS_H

#include "planner/catalog/catalog.h"

bool discount_covers(const struct offer *discount, const struct offer *listed);
/* Replaces each discount among the offers by a quote for each list price that it covers. */
void discounts_expand(struct catalog *catalog);

#endif
