/* The best use of each quoted commitment or system: it is the only new one, and has an order. */
#ifndef PLANNER_RANK_QUOTE_USES_H
#define PLANNER_RANK_QUOTE_USES_H

#include "planner/search/search.h"

struct quote_use {
    const struct source *quote;
    const struct proposal *best; /* NULL if it has none */
};

struct quote_uses {
    struct quote_use *items;
    size_t count;
    size_t capacity;
};

/* `first` is the first row's scope. Progress is told up to a share. The caller frees
 * the items. */
void quote_uses_find(struct market *market, const struct scope *first, bool takes_care,
                     double progress_share, struct quote_uses *out);
/* The work that it covers: what its best use puts on it, or where nothing can be rented for the
 * rest, all that it could carry. It covers none if it has a need for some of that work. */
uint32_t quote_use_workloads(struct market *market, const struct quote_use *use);

#endif
