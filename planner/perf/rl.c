#include "planner/perf/rl.h"

#include <math.h>

#include "planner/perf/serving_layouts.h"

/* A replica works through its rollouts at the batch that its cache holds. Short ones end first, so
 * the longest runs on nearly alone. */
static double generating_s(const struct replica *replica, const struct rollouts *rollouts, int gpus)
{
    double own = double_max(1, rollouts->count * replica->layout.tp / gpus);
    double batch = double_max(1, double_min(own, replica->max_sequences));
    double tail_tokens = double_max(0, rollouts->longest_output_tokens - rollouts->output_tokens);
    return replica->k->rl_generation *
           (own / serving_max_prompts_per_s(replica) +
            own / batch * rollouts->output_tokens * serving_step(replica, batch, 0).total_s +
            tail_tokens * serving_step(replica, 1, 0).total_s);
}

struct generation rl_generation(const struct constants *k, const struct hardware *hardware,
                                const struct rollouts *rollouts, int gpus, int tp)
{
    const double memory_share = 0.8; /* the trainer keeps some of its state */
    struct serving_job job = {.model = rollouts->model,
                              .engine = ENGINE_VLLM,
                              .weights = rollouts->weights,
                              .kv_cache = FORMAT_BF16,
                              .input_tokens = rollouts->input_tokens,
                              .output_tokens = rollouts->output_tokens,
                              .memory_share = memory_share};
    struct generation best = {.generating_s = INFINITY,
                              .refit_s =
                                  k->rl_refit_s_per_tb * 2 * model_total_params(job.model) / 1e12};
    for (int ways = int_max(1, tp); ways <= (tp > 0 ? tp : int_min(gpus, 64)); ways *= 2) {
        struct serving_layout layout = {ways, 1, 1, 1};
        struct replica replica = replica_new(k, hardware, &job, &layout);
        if (tp < 1 &&
            (!replica_holds_one_request(&replica) || serving_layout_refusal(&job, &layout).text[0]))
            continue;
        double seconds = generating_s(&replica, rollouts, gpus);
        if (seconds < best.generating_s)
            best = (struct generation){layout, seconds, best.refit_s};
    }
    return best;
}

double rl_training_factor(const struct constants *k, const struct model *model)
{
    return k->rl_training * (model_is_moe(model) ? k->rl_moe_training : 1);
}
