/* Which list prices are current. A quote supersedes nothing, and nothing supersedes it. */
#ifndef PLANNER_CATALOG_SUPERSEDE_H
#define PLANNER_CATALOG_SUPERSEDE_H

#include "planner/catalog/offer.h"

/* Sets `is_current` for each offer. The offers must be in the order in which they were stored.
 *
 * Of the list prices for one product the newest stays, and at equal dates the last stored.
 * Prices with different variants stand side by side, but a price that names no variant competes
 * with all of them. Whatever the dates, a second-hand price gives way to the provider's own, and
 * a blank price never replaces a real one. */
void supersede_mark(const struct offer *offers, size_t count, bool *is_current);

#endif
