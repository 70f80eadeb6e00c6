#include "planner/plan/stored_plan.h"

#include <stdlib.h>

void stored_plans_free(struct stored_plans *plans)
{
    free(plans->items);
    arena_free(&plans->arena);
    *plans = (struct stored_plans){0};
}

void stored_approvals_free(struct stored_approvals *approvals)
{
    free(approvals->items);
    arena_free(&approvals->arena);
    *approvals = (struct stored_approvals){0};
}
