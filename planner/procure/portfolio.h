/* Purchases gathered to become an option. */
#ifndef PLANNER_PROCURE_PORTFOLIO_H
#define PLANNER_PROCURE_PORTFOLIO_H

#include "planner/procure/choose_sizes.h"
#include "planner/procure/option.h"
#include "planner/procure/schedule.h"

/* Each workload may bring a mix, and a bridge with its fill-in. */
enum { MAX_PURCHASES = (MAX_LAYERS + 2) * MAX_WORKLOADS + MAX_ENTRIES };

/* What it allocates belongs to `arena`. Begin with portfolio_start. */
struct portfolio {
    const struct plan *plan;
    struct arena *arena;
    int count;
    int summed_count; /* the first so many purchases, alone, come to `totals` */
    struct totals totals;
    struct purchase purchases[MAX_PURCHASES];
};

void portfolio_start(struct portfolio *portfolio, const struct plan *plan, struct arena *arena);
void portfolio_add_candidate(struct portfolio *portfolio, const struct candidate *candidate);
void portfolio_add(struct portfolio *portfolio, const struct purchase *purchases, int count);
/* False if the purchases together break an offer's maximum or the scenario's limits. The option's
 * lead is its first purchase's offer, and its strategy STRATEGY_SINGLE. `why` may be NULL. */
bool portfolio_close(struct portfolio *portfolio, struct option *out, struct refusal *why);

/* Builds options. Whatever the lead offer cannot take goes to the best other offer or mix, which is
 * looked for once. Each function is false if there is no such option, and any `why` may be NULL. */

/* All that it allocates belongs to the buyer's arena. The stacks are borrowed. */
struct portfolio_builder {
    struct size_chooser chooser;
    const struct pools *pools;
    struct remainder *remainders;
};

/* From a stack, only if the best use of it takes more than one offer. */
bool portfolio_from_source(struct portfolio_builder *builder, struct source source,
                           struct option *out, struct refusal *why);
/* Each workload with its own best offer or mix. Those that meet on one machine share it. */
bool portfolio_split(struct portfolio_builder *builder, struct option *out);
/* The services that the provider sells by the token, and the best purchase for the other work. */
bool portfolio_of_token_services(struct portfolio_builder *builder, const char *provider,
                                 struct option *out);
/* For a plan with nothing to buy. */
bool portfolio_of_holdings(struct portfolio_builder *builder, struct option *out,
                           struct refusal *why);

#endif
