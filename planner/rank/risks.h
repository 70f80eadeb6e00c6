/* What a buyer should know about an option before signing it. */
#ifndef PLANNER_RANK_RISKS_H
#define PLANNER_RANK_RISKS_H

#include "planner/catalog/price_check.h"
#include "planner/procure/option.h"

void risks_of_option(const struct plan *plan, const struct option *option, struct risks *risks);

#endif
