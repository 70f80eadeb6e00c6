/* Tells a price that is likely a mistake of unit, such as a node's price entered for one GPU. */
#ifndef PLANNER_CATALOG_PRICE_CHECK_H
#define PLANNER_CATALOG_PRICE_CHECK_H

#include "planner/catalog/catalog.h"

enum plausibility { PRICE_PLAUSIBLE, PRICE_TOO_LOW, PRICE_TOO_HIGH };

/* Sets each chip's usual prices from the built-in offers. */
void price_check_learn(struct catalog *catalog);
/* For one chip: by the hour, or outright if it is owned. */
double price_check_usd_per_chip(const struct offer *offer);
/* `chip` may be NULL. */
enum plausibility price_check_verdict(const struct chip *chip, const struct offer *offer);

#endif
