/* What a contract for a term is likely to cost, where sellers publish no price.
 *
 * Each estimate is a reserved offer of a provider that is no real vendor. It is worked out from the
 * neoclouds' on-demand prices whenever the catalog is linked, so it follows their updates.
 * docs/market.md has the method and the evidence. */
#ifndef PLANNER_CATALOG_ESTIMATES_H
#define PLANNER_CATALOG_ESTIMATES_H

#include "planner/catalog/catalog.h"

#define MARKET_PROVIDER "market"
/* The day on which the evidence for the shares ends. */
#define MARKET_EVIDENCE_AS_OF "2026-11-28"

/* A commitment of more chips than this, unless it is a quote, cannot start for so many months. */
enum { LARGE_COMMITMENT_CHIPS = 512, LARGE_COMMITMENT_LEAD_MONTHS = 3 };

enum strength { STRENGTH_WEAK, STRENGTH_FAIR, STRENGTH_GOOD };
extern const char *const strength_names[];

/* Rates are for one chip and one hour. */
struct estimate {
    double low_usd;
    double usd;
    double high_usd;
    enum strength strength; /* of the evidence */
};

/* Appends the offers. The catalog's offers must not be linked yet. */
void estimates_add(struct catalog *catalog);
/* Gives each its range, and every other commitment its benchmark, once the offers stay in place. */
void estimates_link(struct catalog *catalog);

/* Whether its price is a guess: an estimate of a contract, or a built-in system to own. */
bool offer_is_estimated(const struct offer *offer);

#endif
