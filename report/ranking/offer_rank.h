/* Finds where one offer comes in a ranking, and says so in words. */
#ifndef REPORT_RANKING_OFFER_RANK_H
#define REPORT_RANKING_OFFER_RANK_H

#include "planner/rank/ranking.h"

/* A quote's best use, or the best option that a list price leads, or NULL. A quote is known by its
 * id, and a list price must be the catalog's own. */
const struct option *offer_rank_option(const struct ranking *ranking, const struct offer *offer);

/* ", carrying 62% of the work", or nothing if the option is the offer alone. */
struct label offer_rank_share(const struct plan *plan, const struct option *option,
                              const struct offer *offer);
/* Its place, its total and its gap to the best, or why it has none. */
void offer_rank_words(const struct ranking *ranking, const struct offer *offer, struct buffer *out);
/* The same for an option. */
void offer_rank_option_words(const struct ranking *ranking, const struct option *option,
                             struct buffer *out);

#endif
