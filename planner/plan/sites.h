/* Electricity by place: its price where one might own hardware, and its carbon. */
#ifndef PLANNER_PLAN_SITES_H
#define PLANNER_PLAN_SITES_H

#include "planner/plan/scenario.h"

/* Gives the site's figures to the assumptions that the scenario leaves at their defaults. */
void sites_apply(struct scenario *scenario);
/* For a cloud region; NAN if there is no figure. */
double sites_carbon_g_per_kwh(const char *region);

#endif
