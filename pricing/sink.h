/* Every reader of prices feeds one sink. */
#ifndef PRICING_SINK_H
#define PRICING_SINK_H

#include "planner/catalog.h"

/* What the user says about a file, and what is known already. */
struct import_context {
    const struct catalog *catalog;
    const char *provider; /* for rows that name none; may be NULL */
    struct date as_of;    /* for rows that have no date; may be blank */
    struct date today;
    struct lines *notes; /* things to tell the user that are not errors */
};

/* Embed it first in a struct of your own. `identity` is equal for rows that say the same thing. */
struct offer_sink {
    bool (*take)(struct offer_sink *sink, const struct offer *offer, uint64_t identity,
                 struct error *err);
};

#endif
