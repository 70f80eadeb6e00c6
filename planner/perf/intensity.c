#include "planner/perf/intensity.h"

#include <math.h>

static struct step_work routed_work(const struct replica *r, double tokens)
{
    const struct model *m = r->job.model;
    if (!model_is_moe(m))
        return (struct step_work){0};
    double params = m->anatomy.moe_layers * m->anatomy.expert_params / r->layout.tp;
    double chosen = m->experts * (1 - pow(1 - (double)m->active_experts / m->experts, tokens));
    return (struct step_work){2 * tokens * m->active_experts * params,
                              chosen * params * memory_bytes_per_value(r->job.weights)};
}

struct step_work intensity_of_serving(const struct replica *replica, double sequences,
                                      double prompt_tokens)
{
    const struct serving_job *job = &replica->job;
    const struct model *m = job->model;
    double groups = replica->layout.attention_dp;
    double ways = replica->layout.tp / groups;
    double queries = 1 + serving_drafts(job);
    double own_sequences = double_max(sequences / groups, double_min(sequences, 1));
    double own_tokens = own_sequences * queries + prompt_tokens / groups;
    double context = job->input_tokens + job->output_tokens / 2;
    double dense = serving_dense_params(job, &replica->layout);
    double head = m->anatomy.embedding_params / ways;
    double pairs = own_sequences * queries * model_visible_context(m, context) +
                   prompt_tokens / groups * model_mean_causal_context(m, job->input_tokens);
    struct step_work work = routed_work(replica, sequences * queries + prompt_tokens);
    work.flops += 2 * dense * own_tokens + 2 * head * own_sequences * queries +
                  pairs * m->anatomy.attention_layers * model_attention_flops_per_pair(m) / ways;
    work.bytes += dense * memory_bytes_per_value(serving_dense_format(job)) + 2 * head +
                  own_sequences * memory_cache_bytes(job, &replica->layout, context) +
                  replica->k->serve_activation_passes * m->layers * own_tokens * 2 * m->hidden;
    return work;
}

/* Kaplan et al. (2020), section 2.1: two operations a parameter and token forward, and twice that
 * backward. Frozen weights need only half of the backward pass. */
struct step_work intensity_of_training(const struct training_job *job,
                                       const struct training_layout *layout)
{
    const struct model *m = job->model;
    struct layer_shard shard = training_shard(job, layout);
    double micro_batches = training_micro_batches(job, layout);
    double tokens = micro_batches * layout->micro_batch * training_dp(layout) * job->seq_len;
    double passes = job->method == METHOD_FULL ? 3 : 2;
    double looked_up = m->tied == ANSWER_YES ? 0 : m->anatomy.embedding_params;
    double attention = m->anatomy.attention_layers * model_mean_causal_context(m, job->seq_len) *
                       model_attention_flops_per_pair(m);
    double layer_values = shard.dense_params + shard.expert_params +
                          shard.tokens * (shard.gemm_in_width + shard.gemm_out_width);
    return (struct step_work){
        tokens / layout->gpus * (passes * 2 * (model_active_params(m) - looked_up) + 3 * attention),
        passes * micro_batches * m->layers / layout->pp * 2 * layer_values};
}
