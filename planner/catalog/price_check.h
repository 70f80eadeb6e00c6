/* What may be wrong with a price: it is old or has expired, or it is so far from the built-in
 * prices that its unit is likely mistaken, as when a node's price is entered for one GPU. */
#ifndef PLANNER_CATALOG_PRICE_CHECK_H
#define PLANNER_CATALOG_PRICE_CHECK_H

#include "planner/catalog/catalog.h"

enum plausibility { PRICE_PLAUSIBLE, PRICE_TOO_LOW, PRICE_TOO_HIGH };

/* Sets each chip's usual prices from the built-in offers. */
void price_check_learn(struct catalog *catalog);
/* The offer's price for one chip: for an hour, or outright if it is owned. */
double price_check_usd_per_chip(const struct offer *offer);
/* Compares the offer with the chip's usual prices. `chip` is NULL if it is unknown, and for a
 * per-token quote. */
enum plausibility price_check_verdict(const struct chip *chip, const struct offer *offer);
bool offer_has_expired(const struct offer *offer, struct date today);

/* What a buyer should know before signing. Start from {0}, and end with risks_free. */
struct risks {
    struct lines warnings; /* sentences */
    struct lines marks;    /* a word for each of the graver ones, for a row of a table */
};
#define risks_warn(risks, ...) lines_add_once(&(risks)->warnings, __VA_ARGS__)
#define risks_mark(risks, mark, ...)                                                               \
    (lines_add_once(&(risks)->marks, mark), risks_warn(risks, __VA_ARGS__))
void risks_free(struct risks *risks);

/* Adds the risks that come from the price alone: its age, its expiry, a likely mistake of unit,
 * and a spot price above the on-demand one. */
void risks_of_price(const struct catalog *catalog, const struct offer *offer, struct date today,
                    struct risks *risks);

#endif
