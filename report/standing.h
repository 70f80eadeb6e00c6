/* Where one price stands in a ranking. */
#ifndef REPORT_STANDING_H
#define REPORT_STANDING_H

#include "planner/ranking.h"

/* The option that buys this offer alone, else the best that is built around it, else NULL. A quote
 * is known by its id, and a list price must be the catalog's own. */
const struct option *standing_option(const struct ranking *ranking, const struct offer *offer);
/* Its place, its total and its gap to the best, or why it has none. */
void standing_words(const struct ranking *ranking, const struct offer *offer, struct buffer *out);
/* The same for an option. */
void standing_option_words(const struct ranking *ranking, const struct option *option,
                           struct buffer *out);

#endif
