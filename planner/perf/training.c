/* The training model. It builds a step's time from the inside out:
 *
 *   layer_s               one micro-batch through one layer, with its TP, CP and EP traffic
 *   slowest_stage_s       a pipeline stage: its layers, and its part of the output head
 *   data_parallel_waits   the wait for weights and gradients that the stage's work does not hide
 *   training_step         all the micro-batches, the bubble, the optimizer and stragglers
 *
 * Constants named train_* are in constants.def. */
#include "planner/perf/training.h"

#include <math.h>

#include "planner/perf/memory.h"

const char *const training_part_names[TRAINING_PART_COUNT] = {
    "matrix multiplies",     "attention",
    "elementwise work",      "output head",
    "tensor parallelism",    "context parallelism",
    "expert parallelism",    "data parallelism",
    "pipeline bubble",       "optimizer",
    "offloaded activations", "launches and stragglers"};

/* The working values for timing one layout. */
struct pass {
    const struct trainer *t;
    const struct constants *k;
    const struct model *model;
    const struct training_layout *layout;
    struct layer_shard shard;
    double redone;  /* share of the forward pass that runs twice */
    double repeats; /* time against a layer that recomputes nothing */
    double moe_share;
    struct step_work layer_work; /* of one micro-batch, in the parts that have been timed */
    struct step_work head_work;
};

/* How much longer a matrix takes for being padded to whole tiles. */
static double padding(double width)
{
    enum { TILE = 256 };
    return ceil(width / TILE) * TILE / width;
}

static bool is_before_hopper(const struct chip *chip)
{
    return chip_is_nvidia(chip) && (chip->family <= FAMILY_ADA || chip->topology == TOPOLOGY_PCIE);
}

/* A narrow head leaves part of the matrix unit idle. */
static double attention_efficiency(const struct trainer *t)
{
    const struct constants *k = t->k;
    const struct chip *chip = t->hardware->chip;
    double fill = double_min(1, t->job.model->head_dim / 128.0);
    if (chip_is_tpu(chip))
        return k->train_attention_tpu * fill;
    double efficiency = k->train_attention * pow(fill, k->train_narrow_head_exponent);
    if (t->stack == STACK_EAGER)
        efficiency *= k->train_attention_eager *
                      (is_before_hopper(chip) ? 1 : k->train_attention_eager_hopper);
    return efficiency;
}

struct trainer trainer_new(const struct constants *k, const struct hardware *hardware,
                           const struct training_job *job)
{
    struct trainer t = {
        .k = k,
        .hardware = hardware,
        .job = *job,
        .stack = framework_traits(job->framework)->stack,
        .net = interconnect_for_training(k, hardware),
    };
    t.job.precision = roofline_arithmetic(hardware->chip, job->precision);
    t.job.max_shards = chip_is_tpu(hardware->chip) ? hardware->domain : 0;
    t.roofline = roofline_for_training(k, hardware->chip, t.job.precision);
    t.attention_flops =
        double_min(t.roofline.flops, t.roofline.bf16_flops) * attention_efficiency(&t);
    t.tp_exposed =
        is_before_hopper(hardware->chip) ? k->train_tp_exposed_older : k->train_tp_exposed;
    if (t.stack == STACK_EAGER)
        t.tp_exposed = k->train_tp_exposed_eager;
    return t;
}

/* How many times the matrix multiplies run: once forward, and backward once for the activations
 * and once for the weights. Frozen weights need no gradient, and recomputation repeats some of
 * the forward pass. */
static double gemm_passes(const struct pass *p)
{
    return (p->t->job.method == METHOD_FULL ? 3 : 2) + p->redone;
}

/* The FLOPs of one forward pass through the chosen experts. */
static double expert_flops(const struct pass *p)
{
    const struct model *m = p->model;
    return 2 * (p->shard.tokens * m->active_experts) * m->anatomy.expert_params * p->moe_share /
           p->layout->tp;
}

/* The experts' small matrices run below the usual rate. Returns the FLOPs that would take as
 * long at the usual rate. */
static double slowed_expert_flops(const struct pass *p)
{
    const struct model *m = p->model;
    if (!model_is_moe(m))
        return 0;
    double routed_tokens = p->shard.tokens * m->active_experts;
    double width = m->expert_ffn / (p->layout->ep > 1 ? 1.0 : p->layout->tp);
    double tokens_per_expert = routed_tokens / m->experts * p->shard.expert_ways / p->layout->tp;
    double smallness = 1024 * (1.0 / m->hidden + 1 / width + 1 / tokens_per_expert);
    return expert_flops(p) * (1 + p->k->train_expert_penalty * smallness) * padding(m->hidden) *
           padding(width);
}

static double gemm_s(struct pass *p)
{
    const struct layer_shard *s = &p->shard;
    double dense_flops = 2 * s->tokens * s->dense_params;
    double flops = dense_flops + slowed_expert_flops(p);
    double bytes = 2 * (s->dense_params + s->expert_params +
                        s->tokens * (s->gemm_in_width + s->gemm_out_width));
    p->layer_work.flops += gemm_passes(p) * (dense_flops + expert_flops(p));
    p->layer_work.bytes += gemm_passes(p) * bytes;
    return gemm_passes(p) * (flops / p->t->roofline.flops +
                             p->k->train_gemm_traffic_share * bytes / p->t->roofline.bytes_per_s);
}

/* FlashAttention's backward pass costs 2.5 forward passes. Without it, every score is worked out,
 * masked or not, and goes through memory. */
static double attention_s(struct pass *p)
{
    const struct training_job *job = &p->t->job;
    double causal = model_mean_causal_context(p->model, job->seq_len);
    double context = causal + p->k->train_window_waste * (job->seq_len / 2.0 - causal) +
                     p->k->train_attention_block_tokens * p->layout->cp;
    double pairs = p->shard.tokens * (job->keeps_scores ? job->seq_len : context) *
                   p->model->anatomy.attention_layers / p->model->layers / p->layout->tp;
    double score_bytes = job->keeps_scores ? pairs * p->model->heads * p->k->train_score_bytes *
                                                 p->k->train_score_passes
                                           : 0;
    double flops = (3.5 + p->redone) * pairs * model_attention_flops_per_pair(p->model);
    p->layer_work.flops += flops;
    p->layer_work.bytes += p->repeats * score_bytes;
    return flops / p->t->attention_flops + p->repeats * score_bytes / p->t->roofline.bytes_per_s;
}

static double elementwise_passes(const struct pass *p)
{
    return p->t->stack == STACK_EAGER ? p->k->train_elementwise_eager
                                      : p->k->train_elementwise_fused;
}

static double elementwise_s(struct pass *p)
{
    const struct layer_shard *s = &p->shard;
    const struct model *m = p->model;
    /* The dispatcher sorts a copy of each token for each chosen expert, and a recurrent layer scans
     * its state in chunks. */
    double width = elementwise_passes(p) * s->kept_width +
                   (p->k->train_dispatch_passes * p->moe_share * m->active_experts +
                    p->k->train_state_passes * m->anatomy.state_layers / m->layers) *
                       m->hidden / p->layout->tp;
    if (p->t->job.precision >= FORMAT_FP8)
        width += p->k->train_quantize_passes * (s->gemm_in_width + s->gemm_out_width);
    double bytes = p->repeats * 2 * s->tokens * width;
    if (p->t->job.method == METHOD_QLORA)
        bytes +=
            gemm_passes(p) * p->k->train_dequantize_bytes * (s->dense_params + s->expert_params);
    p->layer_work.bytes += bytes;
    return bytes / p->t->roofline.bytes_per_s;
}

static double hidden_state_bytes(const struct pass *p)
{
    return 2 * p->shard.tokens * p->model->hidden;
}

static double axis_gather_s(const struct pass *p, double ranks, double stride, double bytes)
{
    struct group group = interconnect_group(&p->t->net, ranks, stride);
    group.on_one_axis = true;
    return interconnect_gather_s(&p->t->net, group, bytes);
}

/* Tensor parallelism always comes with sequence parallelism. That takes a gather and a scatter
 * around attention and around the FFN, forward and backward: eight collectives. */
static double tensor_parallel_s(const struct pass *p)
{
    return (8 + 4 * p->redone) * axis_gather_s(p, p->layout->tp, 1, hidden_state_bytes(p));
}

static double tensor_parallel_exposed(const struct pass *p)
{
    if (p->layout->tp <= p->t->net.domain)
        return p->t->tp_exposed;
    return p->t->stack == STACK_EAGER ? p->t->tp_exposed * p->k->train_tp_eager_network : 1;
}

static double context_parallel_s(const struct pass *p)
{
    const struct model *m = p->model;
    double kv_width = (double)m->kv_heads * (m->head_dim + m->qk_rope_dim + m->v_head_dim);
    double bytes = 2 * p->shard.tokens * p->layout->cp * kv_width / p->layout->tp;
    return (3 + p->redone) * axis_gather_s(p, p->layout->cp, p->layout->tp, bytes);
}

static double expert_parallel_s(const struct pass *p)
{
    if (p->layout->ep <= 1)
        return 0;
    struct group group = interconnect_group(&p->t->net, p->layout->ep, 1);
    return (4 + 2 * p->redone) * p->moe_share *
           interconnect_all_to_all_s(&p->t->net, group, hidden_state_bytes(p) / p->layout->tp,
                                     p->model->active_experts);
}

static double host_launch_s(const struct pass *p)
{
    double us = p->t->stack == STACK_TUNED ? 0 : p->k->train_host_us;
    if (!chip_is_tpu(p->t->hardware->chip))
        us += p->moe_share * (hardware_is_rack(p->t->hardware) ? p->k->train_moe_host_rack_us
                                                               : p->k->train_moe_host_us);
    return p->repeats * us * 1e-6;
}

/* The time to copy a layer's activations to the host and back. It overlaps the layer's work. */
static double activation_offload_s(const struct pass *p)
{
    if (!(p->layout->offload & OFFLOAD_ACTIVATIONS))
        return 0;
    return 2 * memory_kept_by_layer(p->k, &p->t->job, p->layout) / p->t->net.host_bytes_per_s;
}

/* One micro-batch through one layer, forward and back. Fills the parts, and returns their sum. */
static double layer_s(struct pass *p, double part_s[TRAINING_PART_COUNT])
{
    double tp_s = tensor_parallel_s(p);
    double cp_s = context_parallel_s(p);
    double ep_s = expert_parallel_s(p);
    double work_s = (part_s[TRAINING_GEMM] = gemm_s(p)) +
                    (part_s[TRAINING_ATTENTION] = attention_s(p)) +
                    (part_s[TRAINING_ELEMENTWISE] = elementwise_s(p));
    double gaps_s = p->repeats * p->k->train_kernel_gaps_us * 1e-6;
    part_s[TRAINING_TENSOR_PARALLEL] = tp_s * tensor_parallel_exposed(p);
    part_s[TRAINING_CONTEXT_PARALLEL] = cp_s * p->k->train_cp_exposed;
    part_s[TRAINING_EXPERT_PARALLEL] =
        ep_s * (p->layout->ep > p->t->net.domain ? p->k->train_ep_exposed_network
                                                 : p->k->train_ep_exposed);
    double exposed_s = part_s[TRAINING_TENSOR_PARALLEL] + part_s[TRAINING_CONTEXT_PARALLEL] +
                       part_s[TRAINING_EXPERT_PARALLEL];
    /* Communication hides behind computation, so whatever outlasts the computation is exposed. */
    double waited_s = double_max(exposed_s, tp_s + cp_s + ep_s - work_s - gaps_s);
    for (int part = TRAINING_TENSOR_PARALLEL; exposed_s > 0 && part <= TRAINING_EXPERT_PARALLEL;
         part++)
        part_s[part] *= waited_s / exposed_s;
    double total_s = roofline_overlap(work_s + gaps_s + waited_s, host_launch_s(p), 3);
    part_s[TRAINING_OVERHEAD] = total_s - work_s - waited_s;
    part_s[TRAINING_OFFLOAD] = double_max(0, activation_offload_s(p) - total_s);
    return total_s + part_s[TRAINING_OFFLOAD];
}

static double head_s(struct pass *p)
{
    const struct roofline *roof = &p->t->roofline;
    double logits = p->shard.tokens * p->model->vocab / p->layout->tp;
    double flops = (gemm_passes(p) - p->redone) * 2 * logits * p->model->hidden;
    p->head_work = (struct step_work){flops, 2 * elementwise_passes(p) * logits};
    return flops / double_min(roof->flops, roof->bf16_flops) +
           p->head_work.bytes / roof->bytes_per_s;
}

/* The slowest stage's time for a micro-batch. Tuned stacks move layers off the head's stage. */
static double slowest_stage_s(const struct pass *p, double one_layer_s, double one_head_s)
{
    double pp = p->layout->pp;
    double unbalanced = (1 - 1 / pp) * (p->t->stack == STACK_TUNED ? 0.5 : 1);
    return double_max(p->model->layers / pp * one_layer_s + one_head_s * (1 / pp + unbalanced),
                      divide_up(p->model->layers, p->layout->pp) * one_layer_s);
}

static double pipeline_send_s(const struct pass *p)
{
    const struct training_layout *layout = p->layout;
    if (layout->pp == 1)
        return 0;
    return interconnect_send_s(&p->t->net, layout->gpus,
                               2 * layout->vp * hidden_state_bytes(p) / layout->tp);
}

/* Gathers one layer's 16-bit weights, split `ways` ways, across their replicas. A TPU job shards
 * only within its slice. */
static double replica_gather_s(const struct pass *p, double params, double ways)
{
    if (params == 0)
        return 0;
    double replicas = (double)p->layout->gpus / p->layout->pp / ways;
    struct group group = interconnect_group(&p->t->net, double_max(1, replicas), ways);
    if (chip_is_tpu(p->t->hardware->chip))
        group.domains = 1;
    return interconnect_gather_s(&p->t->net, group, 2 * params);
}

static double stage_params(const struct pass *p)
{
    return model_total_params(p->model) / p->layout->pp;
}

/* TPU slices exchange gradients over the data-centre network once a step. */
static double slice_sync_s(const struct pass *p)
{
    struct group slices = interconnect_group(&p->t->net, p->layout->gpus, 1);
    if (!chip_is_tpu(p->t->hardware->chip) || slices.domains <= 1)
        return 0;
    return 2 * interconnect_gather_s(&p->t->net, (struct group){1, slices.domains, false},
                                     2 * stage_params(p) / slices.local);
}

/* The time a step waits for weights and gradients: for each micro-batch, and once at its end. */
struct replica_waits {
    double each_s;
    double once_s;
};

static struct replica_waits data_parallel_waits(const struct pass *p, double stage_s)
{
    double layers = (double)p->model->layers / p->layout->pp;
    double gather_s = layers * (replica_gather_s(p, p->shard.dense_params, p->layout->tp) +
                                replica_gather_s(p, p->shard.expert_params, p->shard.expert_ways));
    bool is_full = p->t->job.method == METHOD_FULL;
    double norm = p->k->train_overlap_norm;
    double busy_s = stage_s;
    double sync_s = is_full ? slice_sync_s(p) : 0;
    if (p->layout->zero == 3)
        busy_s = roofline_overlap(stage_s, (is_full ? 3 : 2) * gather_s, norm);
    else if (is_full && p->layout->zero == 2 &&
             p->layout->pp == 1) /* gradients are scattered as they come */
        busy_s = roofline_overlap(stage_s, gather_s, norm);
    if (is_full && p->layout->zero < 3)
        sync_s += (busy_s > stage_s ? 1 : 2) * gather_s;
    return (struct replica_waits){busy_s - stage_s,
                                  roofline_overlap(busy_s, sync_s, norm) - busy_s};
}

static double optimizer_s(const struct pass *p)
{
    double trained =
        stage_params(p) * (p->t->job.method == METHOD_FULL ? 1 : p->k->train_adapter_share);
    double ways = p->layout->zero ? (double)p->layout->gpus / p->layout->pp : p->shard.expert_ways;
    if (p->layout->offload & OFFLOAD_OPTIMIZER)
        return trained / ways *
               (p->k->train_offload_bytes / p->t->net.host_bytes_per_s +
                1 / p->k->train_host_params_per_s);
    return p->k->train_optimizer_bytes * trained / ways / p->t->roofline.bytes_per_s;
}

/* The bubble is that of the one-forward-one-backward (1F1B) schedule, interleaved with `vp`
 * chunks on each chip. */
double training_turns(const struct training_job *job, const struct training_layout *layout)
{
    double micro_batches = training_micro_batches(job, layout);
    if (layout->pp == 1)
        return micro_batches;
    return micro_batches +
           double_max((layout->pp - 1.0) / layout->vp,
                      layout->pp - micro_batches + (micro_batches - 1) / layout->vp);
}

static struct pass begin_pass(const struct trainer *t, const struct training_layout *layout)
{
    double redone = 0;
    if (layout->recompute == RECOMPUTE_FULL)
        redone = layout->recomputed_share;
    else if (layout->recompute == RECOMPUTE_SELECTIVE)
        redone = double_min(1, t->k->train_selective_least +
                                   t->k->train_selective_slope * layout->recomputed_share);
    const struct model *model = t->job.model;
    return (struct pass){t,
                         t->k,
                         model,
                         layout,
                         training_shard(&t->job, layout),
                         redone,
                         (3 + redone) / 3,
                         (double)model->anatomy.moe_layers / model->layers};
}

double training_stage_floor_s(const struct trainer *trainer, const struct training_layout *layout)
{
    struct pass p = begin_pass(trainer, layout);
    double part_s[TRAINING_PART_COUNT];
    double one_layer_s = layer_s(&p, part_s);
    return slowest_stage_s(&p, one_layer_s, head_s(&p)) * (1 + trainer->job.correction.time_excess);
}

struct training_step training_step(const struct trainer *trainer,
                                   const struct training_layout *layout)
{
    struct pass p = begin_pass(trainer, layout);
    struct training_step step = {0};
    double one_layer_s = layer_s(&p, step.part_s);
    double one_head_s = head_s(&p);
    double stage_s = slowest_stage_s(&p, one_layer_s, one_head_s) + pipeline_send_s(&p);
    struct replica_waits waits = data_parallel_waits(&p, stage_s);
    double micro_batches = training_micro_batches(&trainer->job, layout);
    double turns = training_turns(&trainer->job, layout);
    double layers_run = micro_batches * p.model->layers / layout->pp;
    for (int part = 0; part < TRAINING_PART_COUNT; part++)
        step.part_s[part] *= layers_run;
    double heads_run = micro_batches / layout->pp;
    step.work = (struct step_work){layers_run * p.layer_work.flops + heads_run * p.head_work.flops,
                                   layers_run * p.layer_work.bytes + heads_run * p.head_work.bytes};
    step.part_s[TRAINING_HEAD] = micro_batches * one_head_s / layout->pp;
    step.part_s[TRAINING_PIPELINE] =
        double_max(0, turns * stage_s - layers_run * one_layer_s - step.part_s[TRAINING_HEAD]);
    step.part_s[TRAINING_DATA_PARALLEL] = turns * waits.each_s + waits.once_s;
    step.part_s[TRAINING_OPTIMIZER] = optimizer_s(&p);
    double even_s =
        turns * stage_s + step.part_s[TRAINING_DATA_PARALLEL] + step.part_s[TRAINING_OPTIMIZER];
    step.total_s = even_s * (1 + p.k->train_straggler_share * log2(layout->gpus));
    step.part_s[TRAINING_OVERHEAD] += step.total_s - even_s;
    for (int part = 0; part < TRAINING_PART_COUNT; part++)
        step.part_s[part] *= 1 + trainer->job.correction.time_excess;
    step.total_s *= 1 + trainer->job.correction.time_excess;
    double tokens =
        micro_batches * layout->micro_batch * training_dp(layout) * trainer->job.seq_len;
    step.tokens_per_s_per_gpu = tokens / step.total_s / layout->gpus;
    return step;
}
