/* Sizes a run of reinforcement learning, as a training run whose every step generates first. */
#include <math.h>

#include "planner/sizing/workload_sizing.h"

struct rollouts sizing_rollouts(const struct plan *plan, int workload)
{
    const struct workload *w = plan_workload(plan, workload);
    return (struct rollouts){&plan->models[workload],
                             w->precision == FORMAT_FP8 ? FORMAT_FP8 : FORMAT_BF16,
                             w->rollouts_per_step,
                             w->input_tokens,
                             w->output_tokens,
                             isnan(w->longest_output_tokens) ? 2 * w->output_tokens
                                                             : w->longest_output_tokens};
}

struct frontier rl_frontier(const struct plan *plan, int workload, const struct hardware *hardware,
                            struct arena *arena)
{
    struct rollouts rollouts = sizing_rollouts(plan, workload);
    return sizing_run(plan, workload, hardware, &rollouts, arena);
}

double rl_error_band(const struct plan *plan, int workload, const struct hardware *hardware,
                     const struct size *size)
{
    (void)workload, (void)hardware, (void)size;
    return exp(plan->constants.range_rl);
}

double rl_storage_gb(const struct plan *plan, int workload)
{
    return training_storage_gb(plan, workload);
}
