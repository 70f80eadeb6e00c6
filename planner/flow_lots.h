/* The same as flow.h, for terms that are sold with a minimum, a step or a maximum. */
#ifndef PLANNER_FLOW_LOTS_H
#define PLANNER_FLOW_LOTS_H

#include "planner/flow.h"
#include "planner/offer.h"

/* `lots` go with the terms. The problem's bounds are changed and put back. Returns whether the
 * answer is proven the best; if not, it is the best found within a budget of steps. */
bool flow_solve_in_lots(struct flow_problem *problem, const struct lot *lots,
                        struct flow_answer *answer);

#endif
