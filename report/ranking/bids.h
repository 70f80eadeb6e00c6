/* Each of the user's quotes once, with what came of it in a ranking. */
#ifndef REPORT_RANKING_BIDS_H
#define REPORT_RANKING_BIDS_H

#include "planner/rank/ranking.h"

/* It borrows from the ranking. */
struct bid {
    const struct offer *offer;
    const struct option *option; /* its best use, or NULL if it is left out */
    const char *reason;          /* why that is */
};

struct bids {
    struct bid *items;
    size_t count;
    size_t capacity;
};

/* In the ranking's order, and then those left out. A discount goes by its best option. The caller
 * frees the items. */
struct bids bids_of(const struct ranking *ranking);

/* Adds "Acme Q-1, h100, reserved 12m". */
void bid_word_name(const struct bid *bid, struct buffer *out);

#endif
