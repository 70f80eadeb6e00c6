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

/* With more than so many, each vendor's are summed up. */
enum { FEW_BIDS = 8 };

/* How many of a vendor's quotes the option orders from. */
int bids_ordered_from(const struct option *option, const char *vendor);

/* Whether it goes by a quote, and signs now with no other vendor. */
bool bids_is_one_vendors(const struct plan *plan, const struct option *option);

/* Adds "Acme Q-1, h100, reserved 12m". */
void bid_word_name(const struct bid *bid, struct buffer *out);

#endif
