#include "report/workloads/launch_flags.h"

#include <math.h>

void flags_add_degree(struct buffer *out, const char *flag, int degree)
{
    if (degree > 1)
        buffer_printf(out, " %s %d", flag, degree);
}

static struct label layers_word(int layers)
{
    return layers ? label_printf("t*%d", layers) : (struct label){""};
}

/* Layers that do not divide are taken from the chunks at the two ends, the last first. */
static void add_pipeline(const struct model *model, const struct training_layout *layout,
                         struct buffer *out)
{
    int chunks = layout->pp * layout->vp;
    int each = divide_up(model->layers, chunks);
    int spare = each * chunks - model->layers;
    flags_add_degree(out, "--pipeline-model-parallel-size", layout->pp);
    if (!spare && layout->vp > 1)
        buffer_printf(out, " --num-layers-per-virtual-pipeline-stage %d", each);
    if (!spare)
        return;
    int short_first = spare / 2;
    int short_last = spare - short_first;
    /* Equal chunks are written once, with their count, so that it stays one short word. */
    const struct {
        int count;
        int layers;
    } runs[] = {{short_first, each - 1}, {chunks - spare, each}, {short_last - 1, each - 1}};
    buffer_printf(out, " --pipeline-model-parallel-layout 'E");
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        if (runs[i].count > 0)
            buffer_printf(out, "(%s|)*%d", layers_word(runs[i].layers).text, runs[i].count);
    buffer_printf(out, "%sL'", layers_word(each - 1).text);
}

static void add_memory_savers(const struct model *model, const struct training_layout *layout,
                              struct buffer *out)
{
    buffer_printf(out, " --use-distributed-optimizer%s",
                  model_is_moe(model) ? " --grad-reduce-in-bf16" : "");
    if (layout->zero > 1)
        buffer_printf(
            out,
            " --use-megatron-fsdp --ckpt-format fsdp_dtensor --data-parallel-sharding-strategy %s",
            layout->zero == 2 ? "optim_grads" : "optim_grads_params");
    if (layout->recompute == RECOMPUTE_FULL)
        buffer_printf(
            out,
            " --recompute-granularity full --recompute-method block --recompute-num-layers %ld",
            lround(layout->recomputed_share * divide_up(model->layers, layout->pp * layout->vp)));
    if (layout->offload & OFFLOAD_OPTIMIZER)
        buffer_printf(out, " --optimizer-cpu-offload --use-precision-aware-optimizer");
    if (layout->offload & OFFLOAD_ACTIVATIONS)
        buffer_printf(out, " --cpu-offloading-num-layers %d", model->layers - 1);
}

static void flags_for_maxtext(const struct trainer *trainer, const struct training_layout *layout,
                              struct buffer *out)
{
    int slices = divide_up(layout->gpus, trainer->hardware->domain);
    int devices_a_chip = text_equal(trainer->hardware->chip->id, "tpu-v7") ? 2 : 1;
    buffer_printf(out,
                  "ici_fsdp_parallelism=-1 ici_tensor_parallelism=%d ici_context_parallelism=%d "
                  "ici_expert_parallelism=%d "
                  "dcn_data_parallelism=%d per_device_batch_size=%g "
                  "gradient_accumulation_steps=%.0f max_target_length=%d remat_policy=%s",
                  layout->tp, layout->cp, layout->ep, slices,
                  (double)layout->micro_batch / layout->tp / layout->cp / devices_a_chip,
                  training_micro_batches(&trainer->job, layout), trainer->job.seq_len,
                  layout->recompute == RECOMPUTE_NONE ? "minimal" : "full");
    if (trainer->job.precision == FORMAT_FP8)
        buffer_printf(out, " quantization=fp8_full use_qwix_quantization=true");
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
    const struct chip *chip = trainer->hardware->chip;
    if (layout->tp * layout->cp > 1 && layout->zero <= 1 && chip->family != FAMILY_BLACKWELL &&
        chip->family != FAMILY_RUBIN)
        buffer_printf(out, "CUDA_DEVICE_MAX_CONNECTIONS=1 torchrun YOUR_SCRIPT ");
    buffer_printf(out, "--tensor-model-parallel-size %d%s", layout->tp,
                  layout->tp > 1 ? " --sequence-parallel" : "");
    add_pipeline(job->model, layout, out);
    flags_add_degree(out, "--context-parallel-size", layout->cp);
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
