/* Where one price stands in a ranking. */
#ifndef REPORT_STANDING_H
#define REPORT_STANDING_H

#include "planner/ranking.h"

/* The option that buys this offer alone, else the best that is built around it, else NULL. A quote
 * is known by its id, and a list price must be the catalog's own. */
const struct option *standing_option(const struct ranking *ranking, const struct offer *offer);

/* The same for many offers. End with standings_free. */
struct standings {
    const struct ranking *ranking;
    struct index places;
    struct key key;
};
struct standings standings_of(const struct ranking *ranking);
const struct option *standings_find(struct standings *standings, const struct offer *offer);
void standings_free(struct standings *standings);

/* Its place, its total and its gap to the best, or why it has none. */
void standing_words(const struct ranking *ranking, const struct offer *offer, struct buffer *out);
/* The same for an option. */
void standing_option_words(const struct ranking *ranking, const struct option *option,
                           struct buffer *out);

#endif
