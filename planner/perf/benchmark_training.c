/* Predicts a training benchmark. Whatever the run leaves blank is taken as usual for its
 * framework. */
#include "planner/perf/benchmark.h"
#include "planner/perf/error_bands.h"
#include "planner/perf/memory.h"
#include "planner/perf/training.h"
#include "planner/perf/training_layouts.h"

enum { USUAL_CHUNKS = 4, USUAL_MICRO_BATCH_TOKENS = 8192, USUAL_TURNS = 8 };

/* BLANK for a name that is not known. A version may follow the name. */
static enum framework framework_of(const struct benchmark *benchmark)
{
    static const struct {
        const char *prefix;
        enum framework framework;
    } relatives[] = {{"nemo", FRAMEWORK_MEGATRON}, {"primus", FRAMEWORK_MEGATRON},
                     {"hf", FRAMEWORK_FSDP},       {"transformers", FRAMEWORK_FSDP},
                     {"pytorch", FRAMEWORK_FSDP},  {"jax", FRAMEWORK_MAXTEXT}};
    const char *name = benchmark->run->framework;
    for (int known = 0; framework_names[known]; known++)
        if (text_starts_with(name, framework_names[known]))
            return (enum framework)known;
    for (size_t i = 0; i < COUNT_OF(relatives); i++)
        if (text_starts_with(name, relatives[i].prefix))
            return relatives[i].framework;
    if (name[0])
        return FRAMEWORK_BLANK;
    return chip_is_tpu(benchmark->chip) ? FRAMEWORK_MAXTEXT : FRAMEWORK_OTHER;
}

static struct training_layout layout_of(const struct run *run, struct training_job *job)
{
    struct training_layout layout = {
        .gpus = run->gpus,
        .tp = int_max(1, run->tp),
        .pp = int_max(1, run->pp),
        .cp = int_max(1, run->cp),
        .ep = model_is_moe(job->model) ? int_max(1, run->ep) : 1,
        .zero = run->zero == BLANK ? framework_traits(job->framework)->usual_zero : run->zero,
        .recompute = run->recompute == RECOMPUTE_BLANK ? RECOMPUTE_NONE : run->recompute,
        .recomputed_share = run->recompute == RECOMPUTE_FULL,
        .offload = run->offload == OFFLOAD_BLANK ? OFFLOAD_NONE : run->offload,
    };
    double dp = training_dp(&layout);
    layout.vp =
        layout.pp == 1
            ? 1
            : int_max(1, run->vp > 0 ? run->vp
                                     : int_min(USUAL_CHUNKS, job->model->layers / layout.pp));
    layout.micro_batch = run->micro_batch;
    if (run->micro_batch < 1) {
        double fill =
            layout.pp > 1 ? 1 : (double)USUAL_MICRO_BATCH_TOKENS * layout.cp / run->seq_len;
        layout.micro_batch = (int)double_max(
            1, run->global_batch > 0 ? double_min(fill, run->global_batch / dp) : fill);
    }
    job->global_batch =
        run->global_batch > 0
            ? run->global_batch
            : (int)double_min(1e9, dp * layout.micro_batch * USUAL_TURNS * layout.pp);
    return layout;
}

static const char *find_oddity(const struct training_job *job, const struct training_layout *layout)
{
    if (layout->gpus % (layout->tp * layout->pp * layout->cp) != 0)
        return "tp x pp x cp does not divide the chips";
    if (job->global_batch < training_dp(layout))
        return "the batch is too small to give every replica a sequence, which the figures ignore";
    return layout->pp * (layout->vp - 1) >= job->model->layers || layout->pp > job->model->layers
               ? "the pipeline has more chunks than there are layers"
               : NULL;
}

/* If the run does not state its recomputation, it is taken to recompute just enough to fit in
 * memory. "Selective" does not say how much, so its amount is found in the same way. */
static void fill_recomputation(const struct trainer *trainer, const struct run *run,
                               double room_bytes, struct training_layout *layout)
{
    struct training_layout fitted = *layout;
    bool fits = memory_recompute_to_fit(trainer->k, &trainer->job, &fitted, room_bytes) > 0;
    if (run->recompute == RECOMPUTE_BLANK)
        *layout = fitted;
    else if (run->recompute == RECOMPUTE_SELECTIVE)
        layout->recomputed_share = fits ? fitted.recomputed_share : 1;
}

void benchmark_training(const struct constants *k, const struct benchmark *benchmark,
                        struct prediction *out)
{
    const struct run *run = benchmark->run;
    struct hardware hardware = benchmark_hardware(benchmark);
    struct training_job job = {
        .model = benchmark->model,
        .framework = framework_of(benchmark),
        .method = run->method == METHOD_BLANK ? METHOD_FULL : run->method,
        .precision = run->precision == FORMAT_BLANK ? FORMAT_BF16 : run->precision,
        .seq_len = run->seq_len,
        .keeps_scores = run->flash_attention == ANSWER_NO,
        .correction = benchmark->correction,
    };
    if (job.framework == FRAMEWORK_BLANK) {
        job.framework = FRAMEWORK_OTHER;
        out->warning = label_printf("its framework is not known, and is taken as a tuned one");
    }
    struct training_layout layout = layout_of(run, &job);
    if (find_oddity(&job, &layout))
        out->warning = label_printf("%s", find_oddity(&job, &layout));
    if (layouts_refusal(&job, &layout).text[0])
        out->warning = layouts_refusal(&job, &layout);
    struct trainer trainer = trainer_new(k, &hardware, &job);
    double room_bytes = memory_usable_bytes(k, benchmark->chip);
    fill_recomputation(&trainer, run, room_bytes, &layout);
    struct memory_use use = memory_for_training(k, &trainer.job, &layout);
    /* MaxText's recipes offload what does not fit, and hide the transfers. */
    if (memory_total_bytes(&use) > room_bytes && run->offload == OFFLOAD_BLANK &&
        job.framework == FRAMEWORK_MAXTEXT) {
        struct training_layout offloaded = layout;
        offloaded.offload = OFFLOAD_ACTIVATIONS;
        use = memory_for_training(k, &trainer.job, &offloaded);
    }
    if (memory_total_bytes(&use) > room_bytes)
        out->warning = label_printf("thought not to fit in memory");
    out->key = training_key(&trainer.job, benchmark->chip);
    out->conditions = training_conditions(&job, &layout);
    out->value[METRIC_TRAINING_SPEED] = training_step(&trainer, &layout).tokens_per_s_per_gpu;
    out->value[METRIC_MEMORY] = memory_total_bytes(&use) / BYTES_PER_GIB;
    out->spread[METRIC_TRAINING_SPEED] = error_band_training(k, &trainer, &layout);
    out->spread[METRIC_MEMORY] = error_band_memory(k, &trainer);
}
