#include "planner/perf/benchmark.h"

#include <math.h>

enum { HOST_CHIPS = 8 };

static double usual_network_gbps(const struct chip *chip)
{
    if (chip_is_tpu(chip))
        return TPU_NETWORK_GBPS;
    if (chip->family <= FAMILY_ADA)
        return 200;
    return chip->family == FAMILY_RUBIN || (chip->family == FAMILY_BLACKWELL &&
                                            chip->year >= 2025 && chip->scale_up_domain > 1)
               ? 800
               : 400;
}

struct hardware benchmark_hardware(const struct benchmark *benchmark)
{
    const struct run *run = benchmark->run;
    double gbps = run->network_gbps_per_gpu > 0 ? run->network_gbps_per_gpu
                                                : usual_network_gbps(benchmark->chip);
    int domain = run->scale_up_domain > 0 ? run->scale_up_domain : benchmark->chip->scale_up_domain;
    int host = domain > 2 ? int_min(domain, HOST_CHIPS) : HOST_CHIPS;
    if (benchmark->chip->topology == TOPOLOGY_PAIR)
        host = int_min(host, run->gpus);
    return hardware_describe(benchmark->chip, host, domain, gbps, FABRIC_BLANK);
}

bool benchmark_check(const struct benchmark *benchmark, struct error *err)
{
    const struct run *run = benchmark->run;
    const char *missing = chip_missing_specification(benchmark->chip);
    if (missing)
        return error_set(err, "chip: %s cannot be modelled: %s", benchmark->chip->id, missing);
    int working = run->gpus - int_max(0, run->prefill_gpus);
    if (working < 1)
        return error_set(err, "gpus: must be at least 1, and more than prefill_gpus");
    double replica = (double)int_max(1, run->tp) * int_max(1, run->pp) * int_max(1, run->cp);
    if (replica > working)
        return error_set(err, "gpus: the layout takes %.0f chips for one replica, and there are %d",
                         replica, working);
    if (benchmark->model->encoder == ANSWER_YES)
        return error_set(err,
                         "model: is an encoder; plan it as an embedding or a measured workload");
    if (run->kind == RUN_RL && !(run->mean_seq_len >= 2))
        return error_set(err, "mean_seq_len: a run of reinforcement learning needs one");
    if (run->kind == RUN_TRAINING && run->seq_len < 1)
        return error_set(err, "seq_len: a training run needs one");
    if (run->input_tokens < 1 || run->output_tokens < 1 || run->concurrency < 1)
        return error_set(
            err, "input_tokens, output_tokens and concurrency must each be blank, or at least 1");
    if (run->attention_dp > (run->tp > 0 ? run->tp : working))
        return error_set(err,
                         "attention_dp: divides the chips of tp, so it cannot be more than tp");
    return true;
}

struct prediction prediction_none(void)
{
    struct prediction prediction = {0};
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        prediction.value[metric] = prediction.spread[metric] = NAN;
    return prediction;
}

/* Software gets faster. Plans are sized for that of March 2026, and nothing is assumed of times
 * for which there are few runs. */
static double aging_factor(const struct constants *k, const struct benchmark *benchmark)
{
    enum { SIZED_FOR = 2026 * 12 + 2, MONTHS_BEFORE = 9, MONTHS_AFTER = 4 };
    bool is_moe = model_is_moe(benchmark->model);
    double each_year = benchmark->run->kind != RUN_SERVING ? is_moe * k->train_moe_aging
                       : is_moe                            ? k->serve_moe_aging
                                                           : k->serve_dense_aging;
    int months = int_max(-MONTHS_AFTER, int_min(MONTHS_BEFORE, SIZED_FOR - benchmark->month));
    return benchmark->month ? pow(1 + each_year, months / 12.0) : 1;
}

struct prediction benchmark_model(const struct constants *k, const struct benchmark *benchmark)
{
    struct prediction prediction = prediction_none();
    struct benchmark aged = *benchmark;
    aged.correction.time_excess =
        (1 + aged.correction.time_excess) * aging_factor(k, benchmark) - 1;
    static void (*const models[])(const struct constants *, const struct benchmark *,
                                  struct prediction *) = {[RUN_TRAINING] = benchmark_training,
                                                          [RUN_SERVING] = benchmark_serving,
                                                          [RUN_RL] = benchmark_rl};
    models[benchmark->run->kind](k, &aged, &prediction);
    return prediction;
}

void prediction_pull(const struct constants *k, struct published_runs near,
                     struct prediction *prediction)
{
    for (enum metric metric = METRIC_TRAINING_SPEED; metric < METRIC_COUNT; metric++)
        prediction->value[metric] *= published_pull(k, near, &prediction->conditions, metric);
}

struct prediction benchmark_predict(const struct constants *k, const struct benchmark *benchmark)
{
    struct prediction prediction = benchmark_model(k, benchmark);
    double modelled = prediction.value[METRIC_SERVING_SPEED];
    prediction_pull(k, published_near(shipped_runs, &prediction.key), &prediction);
    if (benchmark->run->request_rate > 0)
        prediction.value[METRIC_SERVING_SPEED] = modelled;
    return prediction;
}

bool benchmark_is_paced(const struct run *run)
{
    const double kept_up_share = 0.8; /* a short run loses this much in starting and ending */
    return run->request_rate > 0 && !(run->measured[METRIC_SERVING_SPEED] * run->gpus <
                                      kept_up_share * run->request_rate * run->output_tokens);
}
