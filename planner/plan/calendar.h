/* Lays a plan's work out over its months: the horizon, each workload's job, and what does not fit
 * because it is past the horizon or already gone. */
#ifndef PLANNER_PLAN_CALENDAR_H
#define PLANNER_PLAN_CALENDAR_H

#include "planner/plan/plan.h"

bool calendar_lay_out(struct plan *plan, struct error *err);

#endif
