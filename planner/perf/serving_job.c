#include "planner/perf/serving_job.h"

#include <math.h>

const char *const engine_names[] = {"vllm",      "sglang", "trtllm", "neuron",
                                    "jetstream", "other",  NULL};
const char *const speculation_names[] = {"none", "mtp", "eagle", "draft", NULL};

int serving_drafts(const struct serving_job *job)
{
    static const int drafts[] = {[SPECULATION_NONE] = 0,
                                 [SPECULATION_MTP] = 2,
                                 [SPECULATION_EAGLE] = 3,
                                 [SPECULATION_DRAFT] = 4};
    return drafts[job->speculation];
}

double serving_draft_share(const struct constants *k, const struct serving_job *job)
{
    if (job->speculation == SPECULATION_NONE)
        return 0;
    return job->speculation == SPECULATION_DRAFT ? k->serve_draft_model_share
                                                 : 1.0 / job->model->layers;
}

static struct stored_weights stored_at(double bits, enum format usual, enum format narrow)
{
    if (isnan(bits))
        return (struct stored_weights){format_bytes(usual), usual};
    enum format format = bits > 12                          ? FORMAT_BF16
                         : bits > 6 && narrow >= FORMAT_FP4 ? FORMAT_FP8
                                                            : narrow;
    return (struct stored_weights){bits / 8, format};
}

/* 4-bit checkpoints of mixtures of experts leave attention wider, and those in INT4 all but the
 * experts. */
struct serving_storage serving_storage(const struct serving_job *job)
{
    enum format format = job->weights;
    struct checkpoint own = job->model->checkpoint;
    if (own.format != format)
        own = (struct checkpoint){format, NAN, NAN, NAN, 0};
    bool is_mixed = model_is_moe(job->model) && format >= FORMAT_FP4;
    return (struct serving_storage){
        stored_at(own.mixer_bits, is_mixed ? FORMAT_BF16 : format, format),
        stored_at(own.dense_bits, is_mixed && format == FORMAT_INT4 ? FORMAT_BF16 : format, format),
        stored_at(own.expert_bits, format, format), int_max(0, own.block)};
}

double serving_mixer_params(const struct serving_job *job, const struct serving_layout *layout)
{
    const struct anatomy *a = &job->model->anatomy;
    double ways = (double)layout->tp / layout->attention_dp;
    return (a->mixer_params - a->kv_params) / ways +
           a->kv_params / double_min(ways, model_cache_heads(job->model));
}

double serving_dense_params(const struct serving_job *job, const struct serving_layout *layout)
{
    return job->model->anatomy.dense_params * layout->attention_dp / layout->tp;
}

struct run_key serving_key(const struct serving_job *job, const struct chip *chip)
{
    return (struct run_key){RUN_SERVING, chip->id, model_total_params(job->model), job->weights,
                            (int)job->engine};
}

struct run_conditions serving_conditions(const struct serving_job *job,
                                         const struct serving_layout *layout, enum answer is_apart)
{
    return (struct run_conditions){
        {2 * log(layout->tp * layout->pp), 2 * (layout->attention_dp > 1),
         3 * (job->speculation != SPECULATION_NONE),
         is_apart == ANSWER_BLANK ? (double)NAN : 3.0 * (is_apart == ANSWER_YES),
         log(job->input_tokens), log(job->output_tokens) / 2, 3 * log(job->tpot_s)}};
}

const char *serving_doubt_of(const struct hardware *hardware, const struct serving_layout *layout)
{
    enum { WIDEST_MEASURED_TP = 8 };
    if (layout->pp > 1)
        return "it serves through a pipeline, which few published runs do";
    if (layout->tp > hardware->domain)
        return "expert parallelism leaves the fast domain, which few published serving runs do";
    if (layout->tp / layout->attention_dp > WIDEST_MEASURED_TP)
        return "tensor parallelism is wider than in nearly all published runs";
    return NULL;
}
