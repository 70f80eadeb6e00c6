/* The sellers' terms, which their price lists do not state. */
#ifndef PLANNER_CATALOG_RULES_H
#define PLANNER_CATALOG_RULES_H

#include "planner/catalog/catalog.h"

bool rule_matches(const struct rule *rule, const struct offer *offer);
/* Fills the offer's blank terms, and the facts that go by its seller. `is_known_seller` says that
 * the built-in catalog has prices of that seller. */
void rules_apply(const struct catalog *catalog, struct offer *offer, bool is_known_seller);

#endif
