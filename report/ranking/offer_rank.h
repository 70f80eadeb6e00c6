/* Finds where one offer comes in a ranking, and says so in words. */
#ifndef REPORT_RANKING_OFFER_RANK_H
#define REPORT_RANKING_OFFER_RANK_H

#include "planner/rank/ranking.h"

/* The option that buys this offer alone, else the best that is built around it, else NULL. A quote
 * is known by its id, and a list price must be the catalog's own. */
const struct option *offer_rank_option(const struct ranking *ranking, const struct offer *offer);

/* An index that answers the same question for each of a long list of offers. End with
 * offer_ranks_free. */
struct offer_ranks {
    const struct ranking *ranking;
    struct index places;
    struct key key;
};
struct offer_ranks offer_ranks_of(const struct ranking *ranking);
const struct option *offer_ranks_find(struct offer_ranks *offer_ranks, const struct offer *offer);
void offer_ranks_free(struct offer_ranks *offer_ranks);

/* Its place, its total and its gap to the best, or why it has none. */
void offer_rank_words(const struct ranking *ranking, const struct offer *offer, struct buffer *out);
/* The same for an option. */
void offer_rank_option_words(const struct ranking *ranking, const struct option *option,
                             struct buffer *out);

#endif
