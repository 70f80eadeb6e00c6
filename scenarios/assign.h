/* Changes one field of a scenario, from the text of a --set FIELD=VALUE flag. */
#ifndef SCENARIOS_ASSIGN_H
#define SCENARIOS_ASSIGN_H

#include "planner/plan/scenario.h"

/* FIELD is a field's name, after whatever is needed to tell which is meant: `only.`,
 * `limits.`, `assumptions.`, the name of a workload, holding or promise, `workloads.NAME.` or
 * `workloads[0].`. */
bool scenario_assign(struct scenario *scenario, const char *assignment, struct error *err);
/* The same, but an error has no place. */
bool scenario_assign_bare(struct scenario *scenario, const char *assignment, struct error *err);

#endif
