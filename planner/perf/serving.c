/* The serving model. In one step an engine decodes a token for each sequence in its batch, and
 * may also read a chunk of new prompts. Each part of that step has a function here, which times
 * it on the chip's roofline, and step_of adds them up.
 *
 * This file knows nothing of how requests arrive. queueing.c and closed_loop.c turn its steps
 * into rates and latencies. */
#include "planner/perf/serving.h"

#include <math.h>

const char *const serving_part_names[SERVING_PART_COUNT] = {
    "dense weights", "experts",       "KV cache reads", "prompt attention",
    "activations",   "communication", "drafting",       "launches and scheduling"};

/* The working values for timing one step. Under attention data parallelism the chips form
 * groups, each with its own sequences. "Local" counts are those of the busiest group, which the
 * others wait for. */
struct pass {
    const struct replica *r;
    const struct constants *k;
    const struct model *model;
    double queries; /* tokens that a sequence puts in a step: its own and the drafts */
    double tokens;  /* in the whole step */
    double local_sequences;
    double local_prompt_tokens;
    double local_tokens;
    double attention_ways;
    struct step_work work; /* of the parts that have been timed */
};

static double max_sequences(const struct replica *r)
{
    const struct serving_job *job = &r->job;
    const struct serving_layout *layout = &r->layout;
    /* TensorRT-LLM sets aside a request's whole length when it admits it. */
    double held = job->input_tokens + job->output_tokens * (job->engine == ENGINE_TRTLLM ? 1 : 0.5);
    double in_cache =
        r->k->serve_live_cache_share * r->cache_room_bytes / memory_cache_bytes(job, layout, held);
    double fed =
        r->k->serve_chunk_tokens * job->output_tokens / (r->tokens_per_step * r->prompt_tokens);
    return layout->attention_dp * layout->pp *
           double_min(in_cache, double_min(memory_most_sequences(r->k, r->hardware->chip),
                                           double_max(1, fed)));
}

struct replica replica_new(const struct constants *k, const struct hardware *hardware,
                           const struct serving_job *job, const struct serving_layout *layout)
{
    const struct chip *chip = hardware->chip;
    struct serving_storage storage = serving_storage(job);
    struct replica r = {
        .k = k,
        .hardware = hardware,
        .job = *job,
        .prompt_tokens = double_max(1, job->input_tokens * (1 - job->prefix_hit_share)),
        .layout = *layout,
        .storage = storage,
        .mixers = roofline_for_serving(k, chip, storage.mixers.format, storage.block),
        .dense = roofline_for_serving(k, chip, storage.dense.format, storage.block),
        .experts = roofline_for_serving(k, chip, storage.experts.format, storage.block),
        .net = interconnect_for_serving(k, hardware),
        .memory = memory_for_serving(k, chip, job, layout),
    };
    double gain = double_max(1, roofline_peak_flops(chip, job->kv_cache) /
                                    roofline_peak_flops(chip, FORMAT_BF16));
    r.cache_flops =
        r.dense.bf16_flops * gain * (job->model->kv_lora_rank ? k->serve_latent_efficiency : 1);
    r.prompt_attention_flops = r.dense.bf16_flops / k->serve_efficiency *
                               k->serve_prompt_attention * pow(gain, k->serve_format_exponent / 2);
    r.cache_room_bytes = memory_engine_bytes(k, chip, job) - memory_total_bytes(&r.memory);
    if (job->near.count) {
        struct run_conditions conditions = serving_conditions(job, layout, ANSWER_BLANK);
        r.job.correction.time_excess =
            (1 + job->correction.time_excess) * published_time_factor(k, job->near, &conditions) -
            1;
        r.job.near.count = 0;
    }
    r.tokens_per_step = (1 - pow(job->acceptance, 1 + serving_drafts(job))) / (1 - job->acceptance);
    r.admission_steps = 1 + (job->engine == ENGINE_SGLANG) * k->serve_sglang_admission +
                        (job->engine == ENGINE_TRTLLM) * k->serve_trtllm_admission;
    if (job->admission_wait_s > 0)
        r.admission_steps = double_min(r.admission_steps, 1 + job->admission_wait_s / job->tpot_s);
    r.max_sequences = max_sequences(&r);
    return r;
}

struct memory_use replica_memory(const struct replica *replica, double sequences)
{
    const struct serving_job *job = &replica->job;
    const struct serving_layout *layout = &replica->layout;
    struct memory_use use = replica->memory;
    use.bytes[MEMORY_CACHE] =
        double_max(1, sequences / layout->attention_dp) / layout->pp *
        memory_cache_bytes(job, layout, job->input_tokens + job->output_tokens / 2);
    return use;
}

static double roof_s(const struct pass *p, double memory_s, double arithmetic_s)
{
    return roofline_overlap(memory_s, arithmetic_s, p->k->serve_roof_norm);
}

static void count_work(struct pass *p, double flops, double bytes)
{
    p->work.flops += flops;
    p->work.bytes += bytes;
}

static double weights_s(struct pass *p, double params, struct stored_weights stored,
                        const struct roofline *roofline)
{
    double bytes = params * stored.bytes_each;
    double flops = 2 * params * p->local_tokens;
    count_work(p, flops, bytes);
    return roof_s(p, bytes / roofline->bytes_per_s, flops / roofline->flops);
}

static double dense_s(struct pass *p)
{
    const struct replica *r = p->r;
    return weights_s(p, serving_mixer_params(&r->job, &r->layout), r->storage.mixers, &r->mixers) +
           weights_s(p, serving_dense_params(&r->job, &r->layout), r->storage.dense, &r->dense);
}

/* The output head stays at 16 bits, and sees only the last token of a prompt. */
static double head_s(struct pass *p)
{
    double params = p->model->anatomy.embedding_params / p->attention_ways;
    double flops = 2 * params * p->local_sequences * p->queries;
    count_work(p, flops, 2 * params);
    return roof_s(p, 2 * params / p->r->dense.bytes_per_s, flops / p->r->dense.bf16_flops);
}

/* Only the experts that some token chooses are read, and tokens tend to choose the same ones. AWS's
 * compiler reads them all. Each expert's tokens are padded to a tile. */
static double experts_s(struct pass *p)
{
    const struct model *m = p->model;
    const struct replica *r = p->r;
    if (!model_is_moe(m))
        return 0;
    double unlike_tokens = pow(p->tokens, p->k->serve_routing_exponent);
    enum family family = r->hardware->chip->family;
    double unchosen = family == FAMILY_NEURON
                          ? 0
                          : pow(1 - (double)m->active_experts / m->experts, unlike_tokens);
    double read = m->experts * (1 - unchosen);
    double bytes = read * r->storage.experts.bytes_each;
    double flops = 2 * p->tokens * m->active_experts;
    double per_param_s = roof_s(p, bytes / r->experts.bytes_per_s,
                                (flops + 2 * read * p->k->serve_expert_tile_tokens) /
                                    (p->k->serve_expert_efficiency * r->experts.flops));
    double thinness =
        1 + p->k->serve_thin_expert_width * r->layout.tp / r->layout.ep / m->expert_ffn;
    double imbalance = 1 + p->k->serve_expert_imbalance * log2(r->layout.ep);
    double params = m->anatomy.moe_layers * m->anatomy.expert_params / r->layout.tp;
    count_work(p, params * flops, params * bytes);
    return params * per_param_s * imbalance * thinness /
           (family == FAMILY_CDNA3 ? p->k->serve_cdna3_expert_share : 1);
}

/* Latent attention decodes in the latent space, with one wide key and value for all heads. */
static double decode_flops_per_pair(const struct model *m)
{
    return m->kv_lora_rank ? 2.0 * m->heads * (2 * m->kv_lora_rank + m->qk_rope_dim)
                           : model_attention_flops_per_pair(m);
}

/* Sparse attention reads its indexer's whole cache, and only the chosen part of its own. A
 * recurrent state is written back too. Each drafted token reads some of it all again. */
static double cache_read_bytes(const struct pass *p, double context)
{
    const struct anatomy *a = &p->model->anatomy;
    double read = model_is_sparse(p->model) ? double_min(context, a->sparse_tokens) : context;
    double bytes = memory_cache_bytes(&p->r->job, &p->r->layout, read) +
                   a->indexer_bytes * (context - read) +
                   (p->k->serve_state_passes - 1) * a->state_bytes / p->attention_ways;
    return bytes * (1 + p->k->serve_verify_cache_share * (p->queries - 1));
}

static double cache_s(struct pass *p)
{
    const struct model *m = p->model;
    const struct replica *r = p->r;
    double context = r->job.input_tokens + r->job.output_tokens / 2;
    double flops = p->queries * (m->anatomy.attention_layers * model_visible_context(m, context) *
                                     decode_flops_per_pair(m) / p->attention_ways +
                                 m->anatomy.indexer_flops * context);
    double bytes_per_s =
        r->dense.bytes_per_s / p->k->serve_bandwidth_share * p->k->serve_cache_bandwidth_share;
    double bytes = cache_read_bytes(p, context);
    count_work(p, p->local_sequences * flops, p->local_sequences * bytes);
    return p->local_sequences * roof_s(p, bytes / bytes_per_s, flops / r->cache_flops);
}

static double prompt_attention_s(struct pass *p)
{
    const struct model *m = p->model;
    double length = p->r->job.input_tokens;
    double cached = double_max(1e-9, length - p->r->prompt_tokens);
    double one_prompt = length * model_mean_causal_context(m, length) -
                        cached * model_mean_causal_context(m, cached);
    double pairs = one_prompt * p->local_prompt_tokens / p->r->prompt_tokens;
    /* Sparse attention has no dense form to expand into, and its indexer is not split. */
    double pair_flops =
        model_is_sparse(m) ? decode_flops_per_pair(m) : model_attention_flops_per_pair(m);
    double flops = m->anatomy.attention_layers * pairs * pair_flops / p->attention_ways +
                   p->local_prompt_tokens * m->anatomy.indexer_flops * (length + cached) / 2;
    count_work(p, flops, 0);
    return flops / p->r->prompt_attention_flops;
}

/* Norms, residuals and routing, which tensor parallelism does not shrink. */
static double activations_s(struct pass *p)
{
    const struct model *m = p->model;
    double passes = p->k->serve_activation_passes * m->layers * p->local_tokens +
                    p->k->serve_routing_passes * m->anatomy.moe_layers * p->tokens *
                        m->active_experts / p->r->layout.ep;
    double bytes = passes * 2 * m->hidden;
    count_work(p, 0, bytes);
    return bytes / p->r->dense.bytes_per_s;
}

static double scheduling_s(const struct pass *p)
{
    const struct constants *k = p->k;
    enum engine engine = p->r->job.engine;
    double host_us = k->serve_step_us + k->serve_sequence_us * p->local_sequences * p->queries;
    const struct anatomy *a = &p->model->anatomy;
    double kernels_us =
        k->serve_layer_us * p->model->layers + k->serve_moe_layer_us * a->moe_layers +
        k->serve_state_layer_us * a->state_layers +
        a->attention_layers * (k->serve_latent_layer_us * (p->model->kv_lora_rank > 0) +
                               k->serve_sparse_layer_us * model_is_sparse(p->model));
    if (chip_is_amd(p->r->hardware->chip))
        kernels_us *= k->serve_amd_kernels;
    if (engine == ENGINE_TRTLLM)
        kernels_us *= k->serve_trtllm_kernels;
    if (engine == ENGINE_VLLM || engine == ENGINE_SGLANG)
        host_us *= k->serve_python_overhead;
    if (p->r->hardware->chip->family == FAMILY_CDNA3)
        kernels_us += k->serve_cdna3_moe_us * p->model->anatomy.moe_layers;
    return (host_us + kernels_us) * 1e-6;
}

static double all_reduce_s(const struct pass *p)
{
    const struct interconnect *net = &p->r->net;
    struct group group = interconnect_group(net, p->attention_ways, 1);
    return interconnect_latency_s(net, group) +
           2 * interconnect_transfer_s(net, group, 2 * p->local_tokens * p->model->hidden);
}

/* Under attention DP, tokens go to their experts in 8 bits (16 if the weights are) and return
 * in 16. */
static double dispatch_s(const struct pass *p)
{
    const struct replica *r = p->r;
    double tp = r->layout.tp;
    struct group group = interconnect_group(&r->net, tp, 1);
    double fan_out =
        r->layout.ep == 1 ? tp : double_min(p->model->active_experts * tp / r->layout.ep, tp);
    double bytes = p->local_tokens / p->attention_ways * p->model->hidden *
                   (r->job.weights >= FORMAT_FP8 ? 3 : 4);
    /* The kernels that decoding uses send a copy to each expert, even to several in one node. */
    double inside_s =
        bytes * fan_out * (1 - 1 / tp) / interconnect_link_bytes_per_s(&r->net, group);
    double across_s = group.domains > 1
                          ? bytes * fan_out * (1 - 1 / group.domains) / r->net.network_bytes_per_s
                          : 0;
    return 2 * interconnect_latency_s(&r->net, group) +
           double_max(p->k->serve_dispatch_slowdown * inside_s,
                      p->k->serve_network_dispatch_slowdown * across_s);
}

static double communication_s(const struct pass *p)
{
    const struct serving_layout *layout = &p->r->layout;
    int dispatches = layout->attention_dp > 1 ? p->model->anatomy.moe_layers : 0;
    double total_s = (2 * p->model->layers - dispatches) * all_reduce_s(p);
    if (dispatches)
        total_s += dispatches * dispatch_s(p);
    if (layout->pp > 1)
        total_s += (layout->pp - 1) *
                   (p->r->net.hop_s + interconnect_send_s(&p->r->net, layout->tp * layout->pp,
                                                          2 * p->local_tokens * p->model->hidden));
    return total_s;
}

/* The least time of a step with prompts. It runs outside the engine's captured graph, so the
 * host has to launch every kernel. */
static double launch_floor_s(const struct pass *p)
{
    double us = p->k->serve_launch_us * p->model->layers * (p->model->kv_lora_rank ? 2 : 1);
    if (p->r->job.engine == ENGINE_SGLANG)
        us *= p->k->serve_sglang_launch;
    if (p->r->job.engine == ENGINE_TRTLLM)
        us *= p->k->serve_trtllm_launch;
    return us * 1e-6;
}

static struct pass begin_pass(const struct replica *r, double sequences, double prompt_tokens,
                              double local_prompt_tokens)
{
    double groups = r->layout.attention_dp;

    struct pass p = {
        .r = r,
        .k = r->k,
        .model = r->job.model,
        .queries = 1 + serving_drafts(&r->job),
        .local_sequences = double_max(sequences / groups, double_min(sequences, 1)),
        .local_prompt_tokens = local_prompt_tokens,
        .attention_ways = r->layout.tp / groups,
    };
    p.tokens = sequences * p.queries + prompt_tokens;
    p.local_tokens = p.local_sequences * p.queries + p.local_prompt_tokens;
    return p;
}

static struct serving_step step_of(const struct replica *replica, double sequences,
                                   double prompt_tokens, double local_prompt_tokens)
{
    struct pass p = begin_pass(replica, sequences, prompt_tokens, local_prompt_tokens);
    double one_head_s = head_s(&p);
    struct step_work head = p.work;
    struct serving_step step = {.part_s = {
                                    [SERVING_DENSE] = dense_s(&p) + one_head_s,
                                    [SERVING_EXPERTS] = experts_s(&p),
                                    [SERVING_CACHE] = cache_s(&p),
                                    [SERVING_PROMPT_ATTENTION] = prompt_attention_s(&p),
                                    [SERVING_ACTIVATIONS] = activations_s(&p),
                                    [SERVING_COMMUNICATION] = communication_s(&p),
                                    [SERVING_OVERHEAD] = scheduling_s(&p),
                                }};
    double sum_s = 0;
    for (int part = 0; part < SERVING_PART_COUNT; part++)
        sum_s += step.part_s[part];

    /* Each draft runs the head, and a drafter that is a share of the model. */
    double drafts = p.queries - 1;
    double share = serving_draft_share(p.k, &replica->job);
    sum_s += step.part_s[SERVING_DRAFTS] =
        drafts * (one_head_s + share * sum_s + p.k->serve_draft_us * 1e-6);
    count_work(&p, drafts * (head.flops + share * p.work.flops),
               drafts * (head.bytes + share * p.work.bytes));
    step.work = p.work;
    step.total_s = prompt_tokens > 0 ? roof_s(&p, sum_s, launch_floor_s(&p)) : sum_s;
    step.part_s[SERVING_OVERHEAD] += step.total_s - sum_s;
    double scale = 1 + replica->job.correction.time_excess;
    for (int part = 0; part < SERVING_PART_COUNT; part++)
        step.part_s[part] *= scale;
    step.total_s *= scale;
    return step;
}

/* Prompts spread over the attention groups, but one prompt stays in one group. */
struct serving_step serving_step(const struct replica *replica, double sequences,
                                 double prompt_tokens)
{
    double one_prompt = double_min(
        prompt_tokens, double_min(replica->prompt_tokens, replica->k->serve_chunk_tokens));
    return step_of(replica, sequences, prompt_tokens,
                   double_max(prompt_tokens / replica->layout.attention_dp, one_prompt));
}

double serving_prompts_s(const struct replica *replica, double sequences, double prompts)
{
    double at_once = double_min(prompts, replica->layout.attention_dp);
    double local_tokens = prompts / at_once * replica->prompt_tokens;
    double chunk = replica->k->serve_chunk_tokens;
    /* One prompt takes whole steps. Among several, a step's spare room goes to the next. */
    double steps = double_max(ceil(replica->prompt_tokens / chunk), local_tokens / chunk);
    return steps * step_of(replica, sequences, local_tokens / steps * at_once, local_tokens / steps)
                       .total_s;
}

struct steady_steps serving_steady(const struct replica *replica, double sequences, double prompts)
{
    struct steady_steps steps = {serving_step(replica, sequences, 0).total_s};
    steps.with_prompts = -expm1(-prompts * replica->admission_steps) / replica->admission_steps;
    steps.mixed_s = serving_prompts_s(replica, sequences, prompts / steps.with_prompts);
    steps.mean_s = steps.plain_s + steps.with_prompts * (steps.mixed_s - steps.plain_s);
    return steps;
}

double serving_intake_s(const struct replica *replica, double plain_step_s)
{
    const struct constants *k = replica->k;
    return (k->serve_request_ms / 1000 + k->serve_tokenize_us * 1e-6 * replica->job.input_tokens) *
               (1 + replica->job.correction.time_excess) +
           (replica->admission_steps - 1) / 2 * plain_step_s;
}

double serving_max_prompts_per_s(const struct replica *replica)
{
    double chunk = replica->k->serve_chunk_tokens * replica->layout.attention_dp;
    return chunk / replica->prompt_tokens / serving_step(replica, 0, chunk).total_s;
}

/* Within a rack the cache goes over its links, and otherwise over the network. */
static double cache_sending_s(const struct replica *replica)
{
    const struct interconnect *net = &replica->net;
    bool has_links = hardware_is_rack(replica->hardware) || !(net->network_bytes_per_s > 0);
    return memory_cache_bytes(&replica->job, &replica->layout, replica->job.input_tokens) /
           replica->layout.pp / (has_links ? net->link_bytes_per_s : net->network_bytes_per_s);
}

double serving_pool_prompts_per_s(const struct replica *replica)
{
    const struct constants *k = replica->k;
    double handing_s =
        (k->serve_pool_request_us * 1e-6 + k->serve_pool_sending * cache_sending_s(replica)) /
        replica->layout.attention_dp;
    double stages = replica->layout.pp / serving_bubble(replica, replica->layout.pp);
    return 1 / (1 / serving_max_prompts_per_s(replica) / stages +
                handing_s * (1 + replica->job.correction.time_excess));
}

double serving_bubble(const struct replica *replica, double batch)
{
    return 1 + replica->k->serve_pipeline_bubble *
                   (1 - 1 / double_min(replica->layout.pp, double_max(1, batch)));
}

double serving_handover_s(const struct replica *replica)
{
    return (replica->k->serve_handover_ms / 1000 + cache_sending_s(replica)) *
           (1 + replica->job.correction.time_excess);
}

bool replica_holds_one_request(const struct replica *replica)
{
    const struct serving_job *job = &replica->job;
    double bytes =
        memory_cache_bytes(job, &replica->layout, job->input_tokens + job->output_tokens);
    return replica->cache_room_bytes >= bytes / replica->layout.pp;
}
