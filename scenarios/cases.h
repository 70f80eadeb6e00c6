/* A plan's cases: other ways that things may turn out, each the plan with some fields changed. */
#ifndef SCENARIOS_CASES_H
#define SCENARIOS_CASES_H

#include "planner/plan/scenario.h"

/* Appends one with no settings. NULL after an error, which has no place. */
struct plan_case *cases_add(struct scenario *scenario, const char *name, double weight,
                            struct error *err);
bool cases_set(struct plan_case *own, const char *path, const char *value, struct error *err);
/* Changes a copy of a scenario into one of its cases, which has none of its own. Limits on money
 * bind only the plan as written. */
bool cases_apply(struct scenario *scenario, int index, struct error *err);
/* Adds a low and a high case, in which all demand is less or more by demand_spread. The scenario's
 * traces have been read, in `prepared`. */
bool cases_add_low_and_high(struct scenario *scenario, const struct scenario *prepared,
                            struct error *err);
/* Moves the settings of a workload to its new name, or with NULL, drops them. */
void cases_rename(struct scenario *scenario, const char *name, const char *new_name);
/* Adds the FIELD=VALUE that multiplies a workload's demand, unless it is a run or a cluster. */
void cases_scale(const struct workload *workload, double factor, struct lines *out);

#endif
