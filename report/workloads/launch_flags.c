#include "report/workloads/launch_flags.h"

#include <math.h>

static void add_degree(struct buffer *out, const char *flag, int degree)
{
    if (degree > 1)
        buffer_printf(out, " %s %d", flag, degree);
}

/* Layers that do not divide are taken from the chunks at the two ends, the last first. */
static void add_pipeline(const struct model *model, const struct training_layout *layout,
                         struct buffer *out)
{
    int chunks = layout->pp * layout->vp;
    int each = divide_up(model->layers, chunks);
    int spare = each * chunks - model->layers;
    add_degree(out, "--pipeline-model-parallel-size", layout->pp);
    if (!spare && layout->vp > 1)
        buffer_printf(out, " --num-layers-per-virtual-pipeline-stage %d", each);
    if (!spare)
        return;
    int short_first = spare / 2;
    int short_last = spare - short_first;
    buffer_printf(out, " --pipeline-model-parallel-layout 'E");
    for (int chunk = 0; chunk < chunks; chunk++) {
        int layers = each - (chunk < short_first) - (chunk >= chunks - short_last);
        buffer_printf(out, "%s%s", chunk ? "|" : "",
                      layers ? label_printf("t*%d", layers).text : "");
    }
    buffer_printf(out, "L'");
}

static void add_memory_savers(const struct model *model, const struct training_layout *layout,
                              struct buffer *out)
{
    buffer_printf(out, " --use-distributed-optimizer%s",
                  model_is_moe(model) ? " --grad-reduce-in-bf16" : "");
    if (layout->zero > 1)
        buffer_printf(out, " --use-megatron-fsdp --data-parallel-sharding-strategy %s",
                      layout->zero == 2 ? "optim_grads" : "optim_grads_params");
    if (layout->recompute == RECOMPUTE_FULL)
        buffer_printf(
            out,
            " --recompute-granularity full --recompute-method block --recompute-num-layers %ld",
            lround(layout->recomputed_share * divide_up(model->layers, layout->pp * layout->vp)));
    if (layout->offload & OFFLOAD_OPTIMIZER)
        buffer_printf(out, " --optimizer-cpu-offload");
    if (layout->offload & OFFLOAD_ACTIVATIONS)
        buffer_printf(out, " --cpu-offloading-num-layers %d", model->layers - 1);
}

static void flags_for_maxtext(const struct trainer *trainer, const struct training_layout *layout,
                              struct buffer *out)
{
    int slices = divide_up(layout->gpus, trainer->hardware->domain);
    buffer_printf(out,
                  "ici_fsdp_parallelism=-1 ici_tensor_parallelism=%d ici_context_parallelism=%d "
                  "ici_expert_parallelism=%d "
                  "dcn_data_parallelism=%d per_device_batch_size=%g "
                  "gradient_accumulation_steps=%.0f max_target_length=%d remat_policy=%s",
                  layout->tp, layout->cp, layout->ep, slices,
                  (double)layout->micro_batch / layout->tp / layout->cp,
                  training_micro_batches(&trainer->job, layout), trainer->job.seq_len,
                  layout->recompute == RECOMPUTE_NONE ? "minimal" : "full");
    if (trainer->job.precision == FORMAT_FP8)
        buffer_printf(out, " quantization=fp8_full");
}

static void flags_for_torchtune(const struct training_job *job,
                                const struct training_layout *layout, struct buffer *out)
{
    buffer_printf(out,
                  "batch_size=%d gradient_accumulation_steps=%.0f tokenizer.max_seq_len=%d "
                  "compile=True enable_activation_checkpointing=%s",
                  layout->micro_batch, training_micro_batches(job, layout), job->seq_len,
                  layout->recompute == RECOMPUTE_NONE ? "False" : "True");
    if (layout->tp * layout->cp > 1)
        buffer_printf(out, " tensor_parallel_dim=%d context_parallel_dim=%d", layout->tp,
                      layout->cp);
    buffer_printf(out, "%s%s",
                  layout->offload & OFFLOAD_ACTIVATIONS ? " enable_activation_offloading=True" : "",
                  layout->offload & OFFLOAD_OPTIMIZER ? " fsdp_cpu_offload=True" : "");
}

const char *flags_for_training(const struct trainer *trainer, const struct training_layout *layout,
                               struct buffer *out)
{
    static const char *const precisions[] = {[FORMAT_FP32] = "",
                                             [FORMAT_TF32] = "",
                                             [FORMAT_BF16] = " --bf16",
                                             [FORMAT_FP16] = " --fp16",
                                             [FORMAT_FP8] = " --bf16 --fp8-format hybrid",
                                             [FORMAT_FP4] = " --bf16 --fp4-format e2m1"};
    const struct training_job *job = &trainer->job;
    if (job->framework == FRAMEWORK_MAXTEXT) {
        flags_for_maxtext(trainer, layout, out);
        return "MaxText flags";
    }
    if (job->framework == FRAMEWORK_TORCHTUNE) {
        flags_for_torchtune(job, layout, out);
        return "torchtune settings";
    }
    buffer_printf(out, "--tensor-model-parallel-size %d%s", layout->tp,
                  layout->tp > 1 ? " --sequence-parallel" : "");
    add_pipeline(job->model, layout, out);
    add_degree(out, "--context-parallel-size", layout->cp);
    if (layout->ep > 1)
        buffer_printf(out, " --expert-model-parallel-size %d --expert-tensor-parallel-size 1",
                      layout->ep);
    buffer_printf(out, " --micro-batch-size %d --global-batch-size %d --seq-length %d%s",
                  layout->micro_batch, job->global_batch, job->seq_len, precisions[job->precision]);
    add_memory_savers(job->model, layout, out);
    if (job->method != METHOD_FULL)
        return "Megatron flags, beside your LoRA recipe's";
    return job->framework == FRAMEWORK_MEGATRON ? "Megatron flags"
                                                : "Megatron flags for the same layout";
}

/* vLLM does not start unless the cache holds a request of this length. Up to four times the mean.
 */
static double longest_request(const struct replica *replica)
{
    const struct serving_job *job = &replica->job;
    double mean = job->input_tokens + job->output_tokens;
    double times = replica->cache_room_bytes * replica->layout.pp /
                   memory_cache_bytes(job, &replica->layout, mean);
    double tokens = floor(mean * double_min(4, times));
    return job->model->context_tokens > 0 ? double_min(tokens, job->model->context_tokens) : tokens;
}

static void add_weights(const struct serving_job *job, struct buffer *out)
{
    if (job->weights == FORMAT_FP16)
        buffer_printf(out, " --dtype float16");
    else if (job->weights == FORMAT_FP8 && job->model->checkpoint != FORMAT_FP8)
        buffer_printf(out, " --quantization fp8");
    else if (job->weights > FORMAT_FP8)
        buffer_printf(out, " --model YOUR_%s_CHECKPOINT", format_names[job->weights]);
}

void flags_for_vllm(const struct replica *replica, enum duty duty, struct buffer *out)
{
    static const char *const methods[] = {[SPECULATION_MTP] = "mtp",
                                          [SPECULATION_EAGLE] = "eagle3",
                                          [SPECULATION_DRAFT] = "draft_model"};
    const struct serving_job *job = &replica->job;
    const struct serving_layout *layout = &replica->layout;
    buffer_printf(out, "--tensor-parallel-size %d", layout->tp / layout->attention_dp);
    add_degree(out, "--pipeline-parallel-size", layout->pp);
    add_degree(out, "--data-parallel-size", layout->attention_dp);
    buffer_printf(out, "%s%s%s --max-num-seqs %.0f --max-num-batched-tokens %.0f",
                  layout->ep > 1 ? " --enable-expert-parallel" : "",
                  job->kv_cache == FORMAT_FP8 ? " --kv-cache-dtype fp8" : "",
                  job->prefix_hit_share > 0 ? " --enable-prefix-caching" : "",
                  double_max(1, floor(replica->max_sequences / layout->attention_dp / layout->pp)),
                  replica->k->serve_chunk_tokens);
    buffer_printf(out, " --max-model-len %.0f", longest_request(replica));
    add_weights(job, out);
    if (duty != DUTY_BOTH)
        buffer_printf(
            out,
            " --kv-transfer-config '{\"kv_connector\":\"NixlConnector\",\"kv_role\":\"kv_both\"}'");
    if (job->speculation != SPECULATION_NONE)
        buffer_printf(out,
                      " --speculative-config '{\"method\":\"%s\",\"num_speculative_tokens\":%d}'",
                      methods[job->speculation], serving_drafts(job));
}
