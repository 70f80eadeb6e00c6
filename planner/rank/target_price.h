/* The likeliest winner is often a contract with no published price. */
#ifndef PLANNER_RANK_TARGET_PRICE_H
#define PLANNER_RANK_TARGET_PRICE_H

#include "planner/procure/portfolio.h"
#include "planner/rank/ranking.h"

/* Fills the ranking's asks, for providers that rent a machine on demand but have no commitment on
 * file for its chip. The ranking is in order, and not empty. */
void target_prices_find(struct ranking *ranking, struct portfolio_builder *builder);

#endif
