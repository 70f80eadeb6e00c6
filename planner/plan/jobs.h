/* Cutting a plan's work into the parts that different purchases take. */
#ifndef PLANNER_PLAN_JOBS_H
#define PLANNER_PLAN_JOBS_H

#include "planner/plan/plan.h"

void jobs_add(struct jobs *jobs, struct job job);
bool jobs_equal(const struct jobs *a, const struct jobs *b);
/* The jobs that can run on `chip`, and the others. */
void jobs_split_by_chip(const struct plan *plan, const struct jobs *jobs, const struct chip *chip,
                        struct jobs *on_chip, struct jobs *others);
/* What is due before month `ready`, and what is not. A training run is never split: it waits, if
 * it may and has time left. Returns whether one does. */
bool jobs_split_by_month(const struct plan *plan, const struct jobs *jobs, int ready, bool may_wait,
                         struct jobs *before, struct jobs *after);

#endif
