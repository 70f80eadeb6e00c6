#include "planner/perf/memory.h"

#include <math.h>

/* A checkpoint holds the weights, the master weights and Adam's moments. The figure is from
 * NVIDIA's dgxc-benchmarking, for Llama 3.1. */
#define CHECKPOINT_BYTES_PER_PARAM 13.0

const char *const memory_part_names[MEMORY_PART_COUNT] = {
    "weights", "gradients", "optimizer", "activations", "logits", "KV cache", "buffers"};

double memory_total_bytes(const struct memory_use *use)
{
    double total = 0;
    for (int part = 0; part < MEMORY_PART_COUNT; part++)
        total += use->bytes[part];
    return total;
}

double memory_usable_bytes(const struct constants *k, const struct chip *chip)
{
    double gib = chip->usable_memory_gib > 0 ? chip->usable_memory_gib
                                             : chip->memory_gb * k->unlogged_memory_share;
    return gib * BYTES_PER_GIB;
}

/* Bytes for each parameter of the model. */
struct state_bytes {
    double weight;
    double gradient;
    double optimizer;
};

static struct state_bytes state_per_param(const struct constants *k, const struct training_job *job)
{
    const struct framework_traits *traits = framework_traits(job->framework);
    struct state_bytes state = {2, traits->gradient_bytes, traits->optimizer_bytes};
    if (job->precision <= FORMAT_TF32)
        state = (struct state_bytes){4, 4, 8}; /* no master copy is needed */
    else if (traits->stack == STACK_TUNED && model_is_moe(job->model))
        state.gradient = 2;
    if (job->method == METHOD_FULL)
        return state;
    if (job->method == METHOD_QLORA)
        state.weight = format_bytes(FORMAT_FP4);
    else if (job->precision >= FORMAT_FP8)
        state.weight = 1;
    state.gradient *= k->train_adapter_share;
    state.optimizer *= k->train_adapter_share;
    return state;
}

double memory_training_state_bytes(const struct constants *k, const struct training_job *job)
{
    struct state_bytes state = state_per_param(k, job);
    return model_total_params(job->model) * (state.weight + state.gradient + state.optimizer);
}

double memory_checkpoint_bytes(const struct constants *k, const struct training_job *job)
{
    double trained_share = job->method == METHOD_FULL ? 1 : k->train_adapter_share;
    return model_total_params(job->model) * trained_share * CHECKPOINT_BYTES_PER_PARAM;
}

/* An eager pipeline is cut by arithmetic, so the first stage takes layers off the output head's. */
static double first_stage_layers(const struct training_job *job,
                                 const struct training_layout *layout)
{
    const struct model *m = job->model;
    if (layout->pp == 1 || framework_traits(job->framework)->stack != STACK_EAGER)
        return divide_up(m->layers, layout->pp);
    double head_layers = m->anatomy.embedding_params * m->layers /
                         (m->anatomy.mixer_params + m->anatomy.dense_params);
    return double_min(m->layers - layout->pp + 1, ceil((m->layers + head_layers) / layout->pp));
}

static struct memory_use stage_state(const struct constants *k, const struct training_job *job,
                                     const struct training_layout *layout,
                                     const struct layer_shard *shard)
{
    const struct model *m = job->model;
    struct state_bytes state = state_per_param(k, job);
    double layers = first_stage_layers(job, layout);
    double tables = layout->pp == 1 && m->tied != ANSWER_YES ? 2 : 1;
    double embedding =
        (tables * m->anatomy.embedding_params + m->anatomy.lookup_params) / layout->tp;
    double dense = layers * shard->dense_params + embedding;
    double experts = layers * shard->expert_params;
    double stage_chips =
        (double)(job->max_shards ? int_min(job->max_shards, layout->gpus) : layout->gpus) /
        layout->pp;
    double whole = dense + experts;
    double sharded = (dense * layout->tp + experts * shard->expert_ways) / stage_chips;
    /* A pipeline keeps a stage's weights and gradients gathered across its micro-batches, and FSDP
     * then adds the gradients up in FP32. */
    if (layout->pp > 1 && job->method == METHOD_FULL &&
        framework_traits(job->framework)->usual_zero == 3)
        state.gradient = 4;
    int zero = layout->pp > 1 && layout->zero == 3 ? 1 : layout->zero;
    struct memory_use use = {0};
    use.bytes[MEMORY_WEIGHTS] = (zero >= 3 ? sharded : whole) * state.weight;
    if (job->method == METHOD_QLORA)
        use.bytes[MEMORY_WEIGHTS] += embedding * (2 - state.weight);
    use.bytes[MEMORY_GRADIENTS] = (zero >= 2 ? sharded : whole) * state.gradient;
    if (!(layout->offload & OFFLOAD_OPTIMIZER))
        use.bytes[MEMORY_OPTIMIZER] = (zero >= 1 ? sharded : whole) * state.optimizer;
    use.bytes[MEMORY_BUFFERS] =
        (k->train_reserve_gib + (layout->pp > 1) * k->train_pipeline_reserve_gib) * BYTES_PER_GIB;
    if (zero >= 3 && sharded < whole)
        use.bytes[MEMORY_BUFFERS] += 2 * 2 * (shard->dense_params + shard->expert_params);
    return use;
}

/* What one layer keeps for one micro-batch when nothing is recomputed. */
static double layer_activation_bytes(const struct constants *k, const struct training_job *job,
                                     const struct training_layout *layout,
                                     const struct layer_shard *shard)
{
    enum software_stack stack = framework_traits(job->framework)->stack;
    double width = shard->kept_width;
    if (stack == STACK_TUNED && job->precision >= FORMAT_FP8)
        width *= k->train_narrow_activation_share;
    if (stack == STACK_TUNED && job->method != METHOD_FULL)
        width *= k->train_lora_activation_share;
    if (model_is_moe(job->model))
        width *= k->train_moe_activations;
    if (stack == STACK_EAGER)
        width += k->train_eager_unsharded * job->model->hidden * (1 - 1.0 / layout->tp);
    double score_bytes = job->keeps_scores
                             ? k->train_score_bytes * job->seq_len * job->model->heads / layout->tp
                             : 0;
    return shard->tokens * ((job->precision <= FORMAT_TF32 ? 4 : 2) * width + score_bytes);
}

static double saved_share(const struct constants *k, const struct training_layout *layout)
{
    if (layout->recompute == RECOMPUTE_SELECTIVE)
        return double_max(k->train_selective_saving, layout->recomputed_share);
    return layout->recompute == RECOMPUTE_FULL ? layout->recomputed_share : 0;
}

static double kept_of(const struct constants *k, const struct training_job *job,
                      const struct training_layout *layout, const struct layer_shard *shard,
                      double whole)
{
    return whole -
           saved_share(k, layout) * (whole - 2 * shard->tokens * job->model->hidden / layout->tp);
}

double memory_kept_by_layer(const struct constants *k, const struct training_job *job,
                            const struct training_layout *layout)
{
    struct layer_shard shard = training_shard(job, layout);
    return kept_of(k, job, layout, &shard, layer_activation_bytes(k, job, layout, &shard));
}

/* The activations of one stage. A layer needs all of its own again while it is being recomputed.
 * Under offload, only the two layers in transit are on the chip. */
static double activation_bytes(const struct constants *k, const struct training_job *job,
                               const struct training_layout *layout,
                               const struct layer_shard *shard, double layers)
{
    double whole = layer_activation_bytes(k, job, layout, shard);
    if (layout->offload & OFFLOAD_ACTIVATIONS)
        layers = double_min(layers, 2);
    return layers * kept_of(k, job, layout, shard, whole) + saved_share(k, layout) * whole;
}

struct memory_use memory_for_training(const struct constants *k, const struct training_job *job,
                                      const struct training_layout *layout)
{
    struct layer_shard shard = training_shard(job, layout);
    struct memory_use use = stage_state(k, job, layout, &shard);
    double in_flight = layout->pp + (layout->vp > 1 ? (layout->pp - 1.0) / layout->vp : 0);
    double first_layers = first_stage_layers(job, layout);
    double last_layers = double_max(1, job->model->layers - (layout->pp - 1) * first_layers);
    double first = activation_bytes(
                       k, job, layout, &shard,
                       first_layers * double_min(training_micro_batches(job, layout), in_flight)) *
                   (layout->pp > 1 ? k->train_pipeline_activations : 1);
    double last = activation_bytes(k, job, layout, &shard, last_layers);
    double logit_bytes = job->framework == FRAMEWORK_NANOTRON
                             ? k->train_nanotron_logit_bytes
                             : framework_traits(job->framework)->logit_bytes;
    double logits = shard.tokens * job->model->vocab / layout->tp * logit_bytes;
    bool last_is_fuller = last + logits >= first;
    use.bytes[MEMORY_ACTIVATIONS] = last_is_fuller ? last : first;
    use.bytes[MEMORY_LOGITS] = last_is_fuller ? logits : 0;
    for (int part = 0; part < MEMORY_PART_COUNT; part++)
        use.bytes[part] *= 1 + job->correction.memory_excess;
    return use;
}

static double memory_with(const struct constants *k, const struct training_job *job,
                          struct training_layout *layout, int recomputed, int layers)
{
    layout->recompute = recomputed ? RECOMPUTE_FULL : RECOMPUTE_NONE;
    layout->recomputed_share = (double)recomputed / layers;
    struct memory_use use = memory_for_training(k, job, layout);
    return memory_total_bytes(&use);
}

double memory_recompute_to_fit(const struct constants *k, const struct training_job *job,
                               struct training_layout *layout, double room_bytes)
{
    int layers = divide_up(job->model->layers, layout->pp * layout->vp);
    double min = memory_with(k, job, layout, layers, layers);
    double max = memory_with(k, job, layout, 0, layers);
    if (max <= room_bytes)
        return max;
    if (min > room_bytes)
        return 0;
    /* Memory is convex in the share of layers recomputed, so interpolating between the two ends
     * never gives too few layers. Step down from there. */
    int enough = (int)ceil(layers * (max - room_bytes) / (max - min));
    while (enough > 1 && memory_with(k, job, layout, enough - 1, layers) <= room_bytes)
        enough--;
    return memory_with(k, job, layout, enough, layers);
}
