/* Predicts a benchmark of reinforcement learning. Its speed counts every token of every rollout
 * once. */
#include <math.h>
#include <string.h>

#include "planner/perf/benchmark.h"
#include "planner/perf/rl.h"

enum { USUAL_ROLLOUTS = 512 };

void benchmark_rl(const struct constants *k, const struct benchmark *benchmark,
                  struct prediction *out)
{
    const struct run *run = benchmark->run;
    struct hardware hardware = benchmark_hardware(benchmark);
    struct run training = *run;
    training.kind = RUN_TRAINING;
    training.framework = "megatron";
    training.seq_len = (int)ceil(run->mean_seq_len);
    training.global_batch = run->rollouts_per_step > 0 ? run->rollouts_per_step : USUAL_ROLLOUTS;
    struct prediction trained = prediction_none();
    benchmark_training(k, &(struct benchmark){&training, benchmark->model, benchmark->chip},
                       &trained);

    double input_tokens = run->input_tokens > 0
                              ? run->input_tokens
                              : double_max(1, k->rl_prompt_share * run->mean_seq_len);
    double output_tokens = double_max(1, run->mean_seq_len - input_tokens);
    struct rollouts rollouts = {
        benchmark->model,
        run->precision == FORMAT_FP8 ? FORMAT_FP8 : FORMAT_BF16,
        training.global_batch,
        input_tokens,
        output_tokens,
        run->max_seq_len > 0 ? run->max_seq_len - input_tokens : 2 * output_tokens};
    struct generation generation =
        rl_generation(k, &hardware, &rollouts, run->gpus, run->generation_tp);
    double tokens_per_gpu = rollouts.count * run->mean_seq_len / run->gpus;
    double step_s = generation.generating_s + generation.refit_s +
                    rl_training_factor(k, benchmark->model) * tokens_per_gpu /
                        trained.value[METRIC_TRAINING_SPEED];
    if (isinf(step_s))
        out->warning = label_printf("its generator is thought not to fit in memory");
    step_s *= (strstr(run->policy, "off") ? k->rl_off_policy : 1) *
              (1 + benchmark->correction.time_excess);
    out->key = (struct run_key){RUN_RL, benchmark->chip->id, model_total_params(benchmark->model)};
    out->value[METRIC_TRAINING_SPEED] = tokens_per_gpu / step_s;
    out->spread[METRIC_TRAINING_SPEED] = exp(k->range_rl);
}
