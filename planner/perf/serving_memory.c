#include "planner/perf/serving_memory.h"

#include <math.h>

/* Under this much memory vLLM's batches are a quarter as large. */
#define LARGE_CHIP_GIB 70.0

static double batch_scale(const struct constants *k, const struct chip *chip)
{
    return memory_usable_bytes(k, chip) < LARGE_CHIP_GIB * BYTES_PER_GIB ? 0.25 : 1;
}

double memory_engine_bytes(const struct constants *k, const struct chip *chip,
                           const struct serving_job *job)
{
    double driver_bytes = chip_is_nvidia(chip) ? k->serve_driver_gib * BYTES_PER_GIB : 0;
    return job->memory_share * (memory_usable_bytes(k, chip) - driver_bytes);
}

double memory_most_sequences(const struct constants *k, const struct chip *chip)
{
    return k->serve_most_sequences * batch_scale(k, chip);
}

static double padded(double width, double tile)
{
    return ceil(width / tile) * tile / width;
}

/* Kernels for 4-bit experts pad their matrices to whole tiles. */
static double expert_bytes(const struct serving_job *job, const struct serving_layout *layout,
                           struct stored_weights stored)
{
    const struct model *m = job->model;
    double bytes = model_routed_params(m) / layout->tp * stored.bytes_each;
    if (bytes == 0 || stored.format < FORMAT_FP4)
        return bytes;
    return bytes * padded(m->hidden, 256) *
           padded((double)m->expert_ffn * layout->ep / layout->tp, 128);
}

static double weight_bytes(const struct constants *k, const struct serving_job *job,
                           const struct serving_layout *layout)
{
    const struct model *m = job->model;
    struct serving_storage storage = serving_storage(job);
    double layers = serving_mixer_params(job, layout) * storage.mixers.bytes_each +
                    serving_dense_params(job, layout) * storage.dense.bytes_each +
                    expert_bytes(job, layout, storage.experts);
    double tables =
        (layout->pp == 1 && m->tied != ANSWER_YES ? 2 : 1) * m->anatomy.embedding_params +
        m->anatomy.lookup_params;
    return layers * (1 + serving_draft_share(k, job)) * divide_up(m->layers, layout->pp) /
               m->layers +
           2 * tables * layout->attention_dp / layout->tp;
}

/* The engine tries its largest step and keeps the peak free. That comes in sampling a full batch,
 * or else in a chunk of prompts, with a copy of each token for each chosen expert. */
static double activation_bytes(const struct constants *k, const struct chip *chip,
                               const struct serving_job *job, const struct serving_layout *layout)
{
    const struct model *m = job->model;
    double ways = (double)layout->tp / layout->attention_dp;
    double sampling = memory_most_sequences(k, chip) * m->vocab * k->serve_logit_bytes / ways;
    double dense = k->serve_chunk_tokens * 2 * (4.0 * m->hidden + 3 * m->ffn / ways);
    /* vLLM sets this aside for four chunks, where the others do for one. */
    double chunks = job->engine == ENGINE_VLLM ? 4 * batch_scale(k, chip) : 1;
    double routed =
        chunks * k->serve_chunk_tokens * m->active_experts * m->hidden * k->serve_routed_bytes;
    return double_max(sampling, double_max(dense, routed));
}

struct memory_use memory_for_serving(const struct constants *k, const struct chip *chip,
                                     const struct serving_job *job,
                                     const struct serving_layout *layout)
{
    bool has_peers = layout->tp * layout->pp > 1;
    struct memory_use use = {0};
    use.bytes[MEMORY_WEIGHTS] = weight_bytes(k, job, layout);
    use.bytes[MEMORY_ACTIVATIONS] = activation_bytes(k, chip, job, layout);
    use.bytes[MEMORY_BUFFERS] =
        BYTES_PER_GIB *
        (k->serve_runtime_gib + has_peers * k->serve_collective_gib * batch_scale(k, chip));
    return use;
}

/* Sparse latent attention in FP8 keeps its rotary part at 16 bits, and a scale for 128 values. */
static double cache_value_bytes(const struct serving_job *job)
{
    const struct model *m = job->model;
    if (job->kv_cache != FORMAT_FP8 || !model_is_sparse(m) || !m->kv_lora_rank)
        return format_bytes(job->kv_cache);
    return (m->kv_lora_rank * (1 + 4.0 / 128) + 2 * m->qk_rope_dim) /
           (m->kv_lora_rank + m->qk_rope_dim);
}

/* A key and a value for each layer, KV head and token: Llama 3.1 70B, with 80 layers and 8 KV heads
 * of 128, takes 327,680 bytes a token at 16 bits. */
double memory_cache_bytes(const struct serving_job *job, const struct serving_layout *layout,
                          double context_tokens)
{
    const struct model *m = job->model;
    double ways = (double)layout->tp / layout->attention_dp;
    double values = m->anatomy.full_cache_values * context_tokens +
                    m->anatomy.window_cache_values * double_min(context_tokens, m->sliding_window);
    return values * cache_value_bytes(job) / double_min(ways, model_cache_heads(m)) +
           m->anatomy.indexer_bytes * context_tokens + m->anatomy.state_bytes / ways;
}
