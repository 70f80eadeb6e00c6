#include "planner/perf/serving_job.h"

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

enum format serving_dense_format(const struct serving_job *job)
{
    if (!model_is_moe(job->model) || job->weights < FORMAT_FP4)
        return job->weights;
    return job->weights == FORMAT_FP4 ? FORMAT_FP8 : FORMAT_BF16;
}

double serving_dense_params(const struct serving_job *job, const struct serving_layout *layout)
{
    const struct anatomy *a = &job->model->anatomy;
    double ways = (double)layout->tp / layout->attention_dp;
    return (a->mixer_params - a->kv_params + a->dense_params) / ways +
           a->kv_params / double_min(ways, model_cache_heads(job->model));
}

const char *serving_doubt_of(const struct hardware *hardware, const struct serving_layout *layout)
{
    enum { WIDEST_MEASURED_EP = 48, WIDEST_MEASURED_TP = 8 };
    if (layout->pp > 1)
        return "it serves through a pipeline, which few published runs do";
    if (layout->tp > hardware->domain)
        return "expert parallelism leaves the fast domain, which few published serving runs do";
    if (layout->ep > WIDEST_MEASURED_EP)
        return "expert parallelism is wider than in any published run";
    if (layout->tp / layout->attention_dp > WIDEST_MEASURED_TP)
        return "tensor parallelism is wider than in nearly all published runs";
    return NULL;
}
