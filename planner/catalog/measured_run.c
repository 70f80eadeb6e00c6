#include "planner/catalog/measured_run.h"

const char *const method_names[] = {"full", "lora", "qlora", NULL};
const char *const recompute_names[] = {"none", "selective", "full", NULL};
const char *const offload_names[] = {"none", "optimizer", "activations", "both", NULL};

const struct metric_traits metrics[METRIC_COUNT] = {
    [METRIC_TRAINING_SPEED] = {"tokens_per_s_per_gpu", "Training tokens/s", RUN_TRAINING},
    [METRIC_MEMORY] = {"peak_memory_gib", "Training peak memory", RUN_TRAINING},
    [METRIC_SERVING_SPEED] = {"output_tokens_per_s_per_gpu", "Serving tokens/s", RUN_SERVING},
    [METRIC_TTFT] = {"ttft_ms", "Time to first token", RUN_SERVING},
    [METRIC_TPOT] = {"tpot_ms", "Time per output token", RUN_SERVING},
};

bool run_kind_has_metric(enum run_kind kind, enum metric metric)
{
    return kind == RUN_RL ? metric == METRIC_TRAINING_SPEED : metrics[metric].kind == kind;
}

const char *const run_kind_names[] = {"training", "serving", "rl", NULL};

#define DEGREE(member) COLUMN(run, member, COLUMN_WHOLE), .max = 4096
#define MEASURED(title, metric)                                                                    \
    .name = (title), .offset = offsetof(struct run, measured[metric]), .type = COLUMN_NUMBER

static const struct column columns[] = {
    {COLUMN(run, kind, COLUMN_CHOICE), .choices = run_kind_names},
    {COLUMN(run, model, COLUMN_TEXT), .required = true},
    {COLUMN(run, model_config, COLUMN_TEXT)},
    {COLUMN(run, chip, COLUMN_TEXT), .required = true},
    {COLUMN(run, gpus, COLUMN_WHOLE), .required = true, .max = 1e6},
    {COLUMN(run, scale_up_domain, COLUMN_WHOLE), .max = 1e6},
    {COLUMN(run, network_gbps_per_gpu, COLUMN_NUMBER), .max = 1e5},
    {DEGREE(tp)},
    {DEGREE(pp)},
    {DEGREE(ep)},
    {COLUMN(run, framework, COLUMN_TEXT)},
    {COLUMN(run, precision, COLUMN_CHOICE), .choices = format_names},
    {COLUMN(run, method, COLUMN_CHOICE), .choices = method_names},
    {COLUMN(run, seq_len, COLUMN_WHOLE), .max = 1e8},
    {COLUMN(run, global_batch, COLUMN_WHOLE)},
    {COLUMN(run, micro_batch, COLUMN_WHOLE), .max = 1e6},
    {DEGREE(cp)},
    {DEGREE(vp)},
    {COLUMN(run, zero, COLUMN_WHOLE), .max = 3},
    {COLUMN(run, recompute, COLUMN_CHOICE), .choices = recompute_names},
    {COLUMN(run, offload, COLUMN_CHOICE), .choices = offload_names},
    {COLUMN(run, flash_attention, COLUMN_ANSWER)},
    {COLUMN(run, engine, COLUMN_TEXT)},
    {DEGREE(attention_dp)},
    {COLUMN(run, weights, COLUMN_CHOICE), .choices = format_names},
    {COLUMN(run, kv_cache, COLUMN_CHOICE), .choices = format_names},
    {COLUMN(run, input_tokens, COLUMN_NUMBER), .max = 1e8},
    {COLUMN(run, output_tokens, COLUMN_NUMBER), .max = 1e7},
    {COLUMN(run, concurrency, COLUMN_NUMBER), .max = 1e8},
    {COLUMN(run, fixed_lengths, COLUMN_ANSWER)},
    {COLUMN(run, speculative, COLUMN_TEXT)},
    {COLUMN(run, prefill_gpus, COLUMN_WHOLE), .max = 1e6},
    {DEGREE(prefill_tp)},
    {COLUMN(run, request_rate, COLUMN_NUMBER), .max = 1e8},
    {COLUMN(run, prefix_hit_share, COLUMN_SHARE)},
    {COLUMN(run, rollouts_per_step, COLUMN_WHOLE), .max = 1e6},
    {COLUMN(run, mean_seq_len, COLUMN_NUMBER), .max = 1e7},
    {COLUMN(run, max_seq_len, COLUMN_NUMBER), .max = 1e7},
    {DEGREE(generation_tp)},
    {COLUMN(run, policy, COLUMN_TEXT)},
    {MEASURED("tokens_per_s_per_gpu", METRIC_TRAINING_SPEED)},
    {MEASURED("peak_memory_gib", METRIC_MEMORY)},
    {MEASURED("output_tokens_per_s_per_gpu", METRIC_SERVING_SPEED)},
    {MEASURED("ttft_ms", METRIC_TTFT)},
    {MEASURED("tpot_ms", METRIC_TPOT)},
};
const struct record_type run_record = {"runs", columns, COUNT_OF(columns), sizeof(struct run)};

const char *metric_title(enum metric metric, enum run_kind kind)
{
    return kind == RUN_RL ? "RL tokens/s" : metrics[metric].title;
}
