/* What may be wrong with a price: it is old or has expired, or it is so far from the built-in
 * prices that its unit is likely mistaken, as when a node's price is entered for one GPU. */
#ifndef PLANNER_CATALOG_PRICE_CHECK_H
#define PLANNER_CATALOG_PRICE_CHECK_H

#include "planner/catalog/catalog.h"
#include "planner/catalog/risk_list.h"

enum plausibility { PRICE_PLAUSIBLE, PRICE_TOO_LOW, PRICE_TOO_HIGH };

/* Sets each chip's usual prices from the built-in offers. */
void price_check_learn(struct catalog *catalog);
/* The offer's price for one chip: for an hour, or outright if it is owned. */
double price_check_usd_per_chip(const struct offer *offer);
/* Compares the offer with the chip's usual prices. `chip` is NULL if it is unknown, and for a
 * per-token quote. */
enum plausibility price_check_verdict(const struct chip *chip, const struct offer *offer);
bool offer_has_expired(const struct offer *offer, struct date today);

/* Adds the risks that come from the price alone: its age, its expiry, a likely mistake of unit,
 * and a spot price above the on-demand one. */
void risks_of_price(const struct catalog *catalog, const struct offer *offer, struct date today,
                    struct risks *risks);

#endif
