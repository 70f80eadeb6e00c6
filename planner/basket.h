/* Purchases gathered to become an option. */
#ifndef PLANNER_BASKET_H
#define PLANNER_BASKET_H

#include "planner/option.h"
#include "planner/terms.h"

/* Each workload may bring a mix, and a bridge with its fill-in. */
enum { MOST_PURCHASES = (MOST_LAYERS + 2) * MOST_WORKLOADS + MOST_ENTRIES };

/* What it allocates belongs to `arena`. Begin with basket_start. */
struct basket {
    const struct plan *plan;
    struct arena *arena;
    int count;
    int summed_count; /* the first so many purchases, alone, come to `totals` */
    struct totals totals;
    struct purchase purchases[MOST_PURCHASES];
};

void basket_start(struct basket *basket, const struct plan *plan, struct arena *arena);
void basket_add_draft(struct basket *basket, const struct draft *draft);
void basket_add(struct basket *basket, const struct purchase *purchases, int count);
/* False if the purchases together break an offer's maximum or the scenario's limits. The option's
 * lead is its first purchase's offer, and its strategy STRATEGY_SINGLE. `why` may be NULL. */
bool basket_close(struct basket *basket, struct option *out, struct refusal *why);

#endif
