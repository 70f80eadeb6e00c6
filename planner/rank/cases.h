/* One commitment, chosen across the cases of a plan.
 *
 * An option's early orders are those that start before cases_known_month. They stay as they are in
 * every case, while later orders and all rentals are chosen afresh for each. */
#ifndef PLANNER_RANK_CASES_H
#define PLANNER_RANK_CASES_H

#include "planner/rank/rows.h"

/* Costs the ranking's options in each case, and adds any that hedges better. It leaves them to be
 * sorted again. */
void cases_weigh(struct ranking *ranking, const struct rows *rows);

/* These count the plan as written as case 0. */
int cases_count(const struct plan *plan); /* 0 if it has none */
const char *cases_name(const struct plan *plan, int index);
double cases_weight(const struct plan *plan, int index);

#endif
