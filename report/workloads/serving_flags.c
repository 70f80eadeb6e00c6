#include <math.h>

#include "report/workloads/launch_flags.h"

/* An engine does not start unless the cache holds a request of this length. Up to four times the
 * mean. */
static double longest_request(const struct replica *replica)
{
    const struct serving_job *job = &replica->job;
    double mean = job->input_tokens + job->output_tokens;
    double room_bytes = replica->cache_room_bytes * replica->layout.pp;
    double tokens = 4 * mean;
    while (tokens > mean && memory_cache_bytes(job, &replica->layout, tokens) > room_bytes)
        tokens = double_max(mean, tokens * 0.98);
    return floor(job->model->context_tokens > 0 ? double_min(tokens, job->model->context_tokens)
                                                : tokens);
}

static double sequences_a_group(const struct replica *replica)
{
    return double_max(
        1, floor(replica->max_sequences / replica->layout.attention_dp / replica->layout.pp));
}

/* The engines can narrow 16-bit weights to FP8 as they load them. Other formats need a checkpoint
 * that has them. */
static void add_model(const struct serving_job *job, struct buffer *out)
{
    enum format own = model_weights(job->model);
    bool is_converted = own == FORMAT_BF16 && job->weights <= FORMAT_FP8;
    if (job->weights == own || is_converted)
        buffer_printf(out, " YOUR_MODEL");
    else
        buffer_printf(out, " YOUR_%s_CHECKPOINT", format_names[job->weights]);
    buffer_printf(out, "%s%s", job->weights == FORMAT_FP16 ? " --dtype float16" : "",
                  is_converted && job->weights == FORMAT_FP8 ? " --quantization fp8" : "");
}

static void flags_for_vllm(const struct replica *replica, enum duty duty, struct buffer *out)
{
    static const char *const methods[] = {
        [SPECULATION_MTP] = "\"mtp\"",
        [SPECULATION_EAGLE] = "\"eagle3\", \"model\":\"YOUR_DRAFTER\"",
        [SPECULATION_DRAFT] = "\"draft_model\", \"model\":\"YOUR_DRAFTER\""};
    const struct serving_job *job = &replica->job;
    const struct serving_layout *layout = &replica->layout;
    buffer_printf(out, "vllm serve");
    add_model(job, out);
    buffer_printf(out, " --tensor-parallel-size %d", layout->tp / layout->attention_dp);
    flags_add_degree(out, "--pipeline-parallel-size", layout->pp);
    flags_add_degree(out, "--data-parallel-size", layout->attention_dp);
    buffer_printf(out,
                  "%s%s%s --gpu-memory-utilization %g --max-num-seqs %.0f --max-num-batched-tokens "
                  "%.0f --max-model-len %.0f",
                  layout->ep > 1 ? " --enable-expert-parallel" : "",
                  job->kv_cache == FORMAT_FP8 ? " --kv-cache-dtype fp8" : "",
                  job->prefix_hit_share > 0 ? " --enable-prefix-caching" : "", job->memory_share,
                  sequences_a_group(replica), replica->k->serve_chunk_tokens,
                  longest_request(replica));
    if (duty != DUTY_BOTH)
        buffer_printf(
            out,
            " --kv-transfer-config '{\"kv_connector\":\"NixlConnector\",\"kv_role\":\"kv_both\"}'");
    if (job->speculation != SPECULATION_NONE)
        buffer_printf(out, " --speculative-config '{\"method\":%s, \"num_speculative_tokens\":%d}'",
                      methods[job->speculation], serving_drafts(job));
}

/* SGLang's share of the memory is for the weights and the cache alone, and its counts are for all
 * the attention groups together. */
static void flags_for_sglang(const struct replica *replica, enum duty duty, struct buffer *out)
{
    static const char *const algorithms[] = {
        [SPECULATION_MTP] = "EAGLE",
        [SPECULATION_EAGLE] = "EAGLE3 --speculative-draft-model-path YOUR_DRAFTER",
        [SPECULATION_DRAFT] = "STANDALONE --speculative-draft-model-path YOUR_DRAFTER"};
    const struct serving_job *job = &replica->job;
    const struct serving_layout *layout = &replica->layout;
    double static_share = job->memory_share *
                          (replica->memory.bytes[MEMORY_WEIGHTS] + replica->cache_room_bytes) /
                          memory_engine_bytes(replica->k, replica->hardware->chip, job);
    buffer_printf(out, "python -m sglang.launch_server --model-path");
    add_model(job, out);
    buffer_printf(out, " --tp-size %d", layout->tp);
    flags_add_degree(out, "--pp-size", layout->pp);
    flags_add_degree(out, "--ep-size", layout->ep);
    flags_add_degree(out, "--enable-dp-attention --dp-size", layout->attention_dp);
    buffer_printf(out,
                  "%s --mem-fraction-static %.3f --max-running-requests %.0f "
                  "--chunked-prefill-size %.0f --context-length %.0f",
                  job->kv_cache == FORMAT_FP8 ? " --kv-cache-dtype fp8_e4m3" : "", static_share,
                  sequences_a_group(replica) * layout->attention_dp * layout->pp,
                  replica->k->serve_chunk_tokens * layout->attention_dp, longest_request(replica));
    if (duty == DUTY_BOTH)
        flags_add_degree(out, "--scheduler-recv-interval", (int)replica->admission_steps);
    else
        buffer_printf(out, " --disaggregation-mode %s",
                      duty == DUTY_PREFILL ? "prefill" : "decode");
    if (job->speculation != SPECULATION_NONE)
        buffer_printf(out,
                      " --speculative-algorithm %s --speculative-num-steps %d "
                      "--speculative-eagle-topk 1 --speculative-num-draft-tokens %d",
                      algorithms[job->speculation], serving_drafts(job), serving_drafts(job) + 1);
}

const char *flags_for_serving(const struct replica *replica, enum duty duty, struct buffer *out)
{
    if (replica->job.engine == ENGINE_SGLANG) {
        flags_for_sglang(replica, duty, out);
        return "SGLang flags";
    }
    flags_for_vllm(replica, duty, out);
    return replica->job.engine == ENGINE_VLLM ? "vLLM flags" : "vLLM flags for the same layout";
}
