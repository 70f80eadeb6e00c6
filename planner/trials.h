/* Seeded trials of uncertainty. docs/deciding.md gives the method. */
#ifndef PLANNER_TRIALS_H
#define PLANNER_TRIALS_H

#include "planner/ranking.h"

/* Gives the first options their chances, and the ranking its swings. It is in order, and not empty.
 */
void trials_run(struct ranking *ranking);
/* The best option that trials cannot tell from the first, or NULL. */
const struct option *trials_tie(const struct ranking *ranking);

#endif
