/* Which list prices are current. A quote supersedes nothing, and nothing supersedes it. */
#ifndef PLANNER_CATALOG_SUPERSEDE_H
#define PLANNER_CATALOG_SUPERSEDE_H

#include "planner/catalog/offer.h"

/* Sets `is_current` for each offer. They come oldest stored first.
 *
 * Of the prices for one product the newest stays, and at equal dates the last stored. A price that
 * names no variant and one that does are of the same product. A second-hand price gives way to any
 * of the provider's own, and no price gives way to a blank. */
void supersede_mark(const struct offer *offers, size_t count, bool *is_current);

#endif
