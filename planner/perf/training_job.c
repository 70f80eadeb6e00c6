#include "planner/perf/training_job.h"

#include <math.h>

const char *const framework_names[] = {"megatron",  "maxtext",  "torchtitan", "torchtune", "fsdp",
                                       "deepspeed", "nanotron", "other",      NULL};

const struct framework_traits *framework_traits(enum framework framework)
{
    /* Stack; bytes for a gradient, optimizer state and logit; usual ZeRO; has tp, pp, cp, ep. */
    static const struct framework_traits traits[] = {
        [FRAMEWORK_MEGATRON] = {STACK_TUNED, 4, 12, 4, 1, true, true, true, true},
        [FRAMEWORK_MAXTEXT] = {STACK_TUNED, 2, 10, 2, 3, true, false, true, true},
        [FRAMEWORK_TORCHTITAN] = {STACK_COMPILED, 2, 12, 8, 3, true, true, true, true},
        [FRAMEWORK_TORCHTUNE] = {STACK_COMPILED, 2, 4, 0.5, 3, true, false, true, false},
        [FRAMEWORK_FSDP] = {STACK_EAGER, 2, 12, 8, 3, false, false, false, false},
        [FRAMEWORK_DEEPSPEED] = {STACK_EAGER, 2, 12, 8, 3, false, false, false, false},
        [FRAMEWORK_NANOTRON] = {STACK_EAGER, 4, 12, 8, 1, true, true, false, false},
        [FRAMEWORK_OTHER] = {STACK_TUNED, 4, 12, 4, 1, true, true, true, true},
    };
    return &traits[framework];
}

struct run_key training_key(const struct training_job *job, const struct chip *chip)
{
    return (struct run_key){RUN_TRAINING, chip->id, model_total_params(job->model), job->precision,
                            (int)job->framework * (METHOD_QLORA + 1) + (int)job->method};
}

struct run_conditions training_conditions(const struct training_job *job,
                                          const struct training_layout *layout)
{
    if (!layout)
        return (struct run_conditions){{2 * log(job->seq_len), NAN, NAN, NAN, NAN, NAN, NAN}};
    return (struct run_conditions){{2 * log(job->seq_len), log(layout->gpus),
                                    2 * log(layout->tp * layout->cp), 2 * log(layout->pp),
                                    log(layout->ep), 2 * log(layout->micro_batch),
                                    log(training_micro_batches(job, layout))}};
}

double training_dp(const struct training_layout *layout)
{
    return (double)layout->gpus / layout->tp / layout->pp / layout->cp;
}

double training_micro_batches(const struct training_job *job, const struct training_layout *layout)
{
    return double_max(1, job->global_batch / training_dp(layout) / layout->micro_batch);
}

struct layer_shard training_shard(const struct training_job *job,
                                  const struct training_layout *layout)
{
    const struct model *m = job->model;
    double layers = m->layers;
    double tp = layout->tp;
    double hidden = m->hidden;
    double moe_share = m->anatomy.moe_layers / layers;
    double ways = layout->ep > 1 ? layout->ep : tp; /* under EP, TP does not split an expert */
    double qk = m->head_dim + m->qk_rope_dim;
    double qkv = m->heads * qk + m->kv_heads * (qk + m->v_head_dim);
    double attended = (double)m->heads * m->v_head_dim;
    double ffn = m->dense_layers / layers * m->ffn +
                 moe_share * (m->active_experts + m->shared_experts) * m->expert_ffn;
    double routed = moe_share * m->active_experts * hidden; /* a copy for each chosen expert */
    double matrices = model_ffn_matrices(m);
    return (struct layer_shard){
        .tokens = (double)layout->micro_batch * job->seq_len / layout->cp,
        .dense_params = (m->anatomy.mixer_params + m->anatomy.dense_params) / layers / tp,
        .expert_params = model_routed_params(m) / layers / ways,
        .expert_ways = ways,
        .gemm_in_width = 2 * hidden + (attended + ffn + routed) / tp,
        .gemm_out_width = 2 * hidden + (qkv + (matrices - 1) * ffn + routed) / tp,
        .kept_width = (4 * hidden + qkv + attended + matrices * ffn + routed) / tp,
    };
}
