/* --set FIELD=VALUE. */
#ifndef SCENARIOS_ASSIGN_H
#define SCENARIOS_ASSIGN_H

#include "planner/scenario.h"

/* FIELD is a field's name, after whatever is needed to tell which is meant: `only.`,
 * `assumptions.`, a workload's name, `workloads.NAME.` or `workloads[0].`. */
bool scenario_assign(struct scenario *scenario, const char *assignment, struct error *err);

#endif
