/* Reads from an option's purchases what each is for, which leads, and what strategy they make. */
#ifndef PLANNER_PROCURE_ROLES_H
#define PLANNER_PROCURE_ROLES_H

#include "planner/procure/option.h"

/* Gives each purchase its assignments and role, and puts them in the order in which they are told.
 * Sets the strategy, and the lead if there is none. */
void roles_assign(const struct plan *plan, struct option *option, struct arena *arena);

#endif
