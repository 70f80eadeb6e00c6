/* Seeded trials of uncertainty. docs/deciding.md gives the method. */
#ifndef PLANNER_RANK_MONTE_CARLO_H
#define PLANNER_RANK_MONTE_CARLO_H

#include "planner/rank/ranking.h"

/* Gives the first options their chances, and the ranking its tornado. It is in order, and not
 * empty.
 */
void monte_carlo_run(struct ranking *ranking, struct market *market);
/* The best option that trials cannot tell from the first, or NULL. */
const struct option *monte_carlo_tie(const struct ranking *ranking);

#endif
