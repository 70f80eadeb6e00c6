/* Predicts a serving benchmark. Whatever the run leaves blank is taken as usual for its engine. */
#include <math.h>

#include "planner/perf/benchmark.h"
#include "planner/perf/closed_loop.h"
#include "planner/perf/error_bands.h"
#include "planner/perf/queueing.h"
#include "planner/perf/serving_layouts.h"

enum { USUAL_TOKENS = 1024 };

/* BLANK for a name that is not known. A version may follow the name. */
static enum engine engine_of(const struct run *run)
{
    for (int known = 0; engine_names[known]; known++)
        if (text_starts_with(run->engine, engine_names[known]))
            return (enum engine)known;
    if (text_starts_with(run->engine, "tensorrt") || text_starts_with(run->engine, "trt"))
        return ENGINE_TRTLLM;
    return run->engine[0] ? ENGINE_BLANK : ENGINE_VLLM;
}

static enum speculation speculation_of(const struct run *run)
{
    for (int known = 0; speculation_names[known]; known++)
        if (text_starts_with(run->speculative, speculation_names[known]))
            return (enum speculation)known;
    return !run->speculative[0] || answer_parse(run->speculative) == ANSWER_NO ? SPECULATION_NONE
                                                                               : SPECULATION_DRAFT;
}

static struct serving_job job_of(const struct constants *k, const struct benchmark *benchmark)
{
    const struct run *run = benchmark->run;
    struct serving_job job = {
        .model = benchmark->model,
        .engine = engine_of(run) == ENGINE_BLANK ? ENGINE_OTHER : engine_of(run),
        .weights = run->weights == FORMAT_BLANK ? FORMAT_BF16 : run->weights,
        .kv_cache = run->kv_cache,
        .speculation = speculation_of(run),
        .acceptance = k->serve_acceptance,
        .input_tokens = isnan(run->input_tokens) ? USUAL_TOKENS : run->input_tokens,
        .output_tokens = isnan(run->output_tokens) ? USUAL_TOKENS : run->output_tokens,
        .prefix_hit_share = isnan(run->prefix_hit_share) ? 0 : run->prefix_hit_share,
        .memory_share = k->serve_benchmark_memory_share,
        .correction = benchmark->correction,
    };
    /* NVIDIA's own FP8 and FP4 checkpoints bring an FP8 cache. */
    bool is_nvidia_recipe =
        job.engine == ENGINE_TRTLLM || job.engine == ENGINE_OTHER || run->prefill_gpus > 0;
    if (job.kv_cache == FORMAT_BLANK)
        job.kv_cache = is_nvidia_recipe && (job.weights == FORMAT_FP8 || job.weights == FORMAT_FP4)
                           ? FORMAT_FP8
                           : FORMAT_BF16;
    return job;
}

static bool is_round(double tokens)
{
    return fmod(tokens, 50) == 0 || fmod(tokens, 64) == 0;
}

/* Whether every request had the same lengths. If the run does not say, round lengths such as
 * 1,000 or 2,048 are taken as fixed, and one such as 922 as the mean of varied ones. */
static bool has_fixed_lengths(const struct run *run, const struct serving_job *job)
{
    if (run->fixed_lengths != ANSWER_BLANK)
        return run->fixed_lengths == ANSWER_YES;
    return is_round(job->input_tokens) && is_round(job->output_tokens);
}

/* At a fixed rate of requests. False if the replicas would not keep up with it. */
static bool run_paced(const struct replica *replica, struct closed_loop loop, double requests_per_s,
                      struct loop_result *out)
{
    struct station station = {replica, loop.prefill_gpus ? DUTY_DECODE : DUTY_BOTH, 0.5};
    struct traffic limit = queueing_limit(&station, SECONDS_PER_HOUR, SECONDS_PER_HOUR, 0);
    if (requests_per_s / loop.replicas > limit.requests_per_s)
        return false;
    struct traffic state = queueing_at_rate(&station, limit, requests_per_s / loop.replicas);
    *out = (struct loop_result){requests_per_s * replica->job.output_tokens,
                                loop.prefill_gpus ? (double)NAN : state.ttft_s, state.tpot_s};
    return true;
}

static struct label find_oddity(const struct run *run, const struct replica *replica)
{
    struct label chip = serving_chip_refusal(&replica->job, replica->hardware->chip);
    struct label layout = serving_layout_refusal(&replica->job, &replica->layout);
    if (layout.text[0])
        return layout;
    if (chip.text[0])
        return label_printf("%.14s %.80s", replica->hardware->chip->id, chip.text);
    if (!replica_holds_one_request(replica))
        return label_printf("thought not to fit in memory");
    return label_printf("%s", engine_of(run) == ENGINE_BLANK
                                  ? "its engine is not known, and is taken as other"
                                  : "");
}

void benchmark_serving(const struct constants *k, const struct benchmark *benchmark,
                       struct prediction *out)
{
    const struct run *run = benchmark->run;
    struct hardware hardware = benchmark_hardware(benchmark);
    struct serving_job job = job_of(k, benchmark);
    int prefill_gpus = int_max(0, run->prefill_gpus);
    struct serving_layout layout = {.pp = int_max(1, run->pp),
                                    .attention_dp = int_max(1, run->attention_dp)};
    layout.tp = run->tp > 0 ? run->tp : (run->gpus - prefill_gpus) / layout.pp;
    layout.ep = model_is_moe(job.model) ? int_max(1, int_min(run->ep, layout.tp)) : 1;
    struct replica replica = replica_new(k, &hardware, &job, &layout);
    struct closed_loop loop = {(double)(run->gpus - prefill_gpus) / layout.tp / layout.pp,
                               prefill_gpus, run->concurrency, has_fixed_lengths(run, &job),
                               run->prefill_tp};
    struct loop_result result;
    if (!(run->request_rate > 0) || !run_paced(&replica, loop, run->request_rate, &result))
        result = closed_loop_run(&replica, loop);
    if (run->request_rate > 0)
        result.output_tokens_per_s =
            double_min(result.output_tokens_per_s, run->request_rate * job.output_tokens);
    out->warning = find_oddity(run, &replica);
    out->key = serving_key(&job, benchmark->chip);
    job.tpot_s = result.tpot_s / (1 + job.correction.time_excess);
    out->conditions = serving_conditions(&job, &layout, prefill_gpus ? ANSWER_YES : ANSWER_NO);
    out->value[METRIC_SERVING_SPEED] = result.output_tokens_per_s / run->gpus;
    out->value[METRIC_TTFT] = result.ttft_s * 1000;
    out->value[METRIC_TPOT] = result.tpot_s * 1000;
    out->spread[METRIC_SERVING_SPEED] = out->spread[METRIC_TPOT] =
        error_band_serving(k, &replica, prefill_gpus > 0);
    out->spread[METRIC_TTFT] = error_band_ttft(k, &replica, prefill_gpus > 0);
}
