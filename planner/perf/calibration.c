#include "planner/perf/calibration.h"

#include <math.h>

#include "planner/perf/roofline.h"

#define FASTEST_BELIEVED 2.5 /* times the model's speed */
#define SLOWEST_BELIEVED 20.0
#define MEMORY_BELIEVED 4.0
/* Hardly any published run is beyond these. */
#define FASTEST_EXPECTED 1.7
#define SLOWEST_EXPECTED 2.2

struct mean {
    double log_sum;
    int count;
};

static void mean_add(struct mean *mean, double ratio)
{
    if (!isnan(ratio)) {
        mean->log_sum += log(ratio);
        mean->count++;
    }
}

static double mean_or(struct mean mean, double if_empty)
{
    return mean.count ? exp(mean.log_sum / mean.count) : if_empty;
}

static double share_of_peak(const struct benchmark *benchmark)
{
    const struct run *run = benchmark->run;
    double params =
        model_active_params(benchmark->model) - 2 * benchmark->model->anatomy.embedding_params;
    enum format format = run->kind != RUN_SERVING ? run->precision : run->weights;
    double flops =
        (run->method > METHOD_FULL ? 4 : 6) * params * run->measured[METRIC_TRAINING_SPEED];
    if (run->kind == RUN_SERVING)
        flops = 2 * params * run->measured[METRIC_SERVING_SPEED];
    return flops /
           roofline_peak_flops(benchmark->chip, format == FORMAT_BLANK ? FORMAT_BF16 : format);
}

/* At a fixed rate a slower step also gathers a larger batch, so the factor on steps is less than
 * that on the time per token, and is found by trial. */
static double paced_time_ratio(struct benchmark benchmark)
{
    double low = 1 / (2 * FASTEST_BELIEVED);
    double high = 2 * SLOWEST_BELIEVED;
    if (isnan(benchmark.run->measured[METRIC_TPOT]))
        return NAN;
    while (high / low > 1.0001) {
        benchmark.correction.time_excess = sqrt(low * high) - 1;
        double tpot_ms = benchmark_predict(&default_constants, &benchmark).value[METRIC_TPOT];
        *(tpot_ms < benchmark.run->measured[METRIC_TPOT] ? &low : &high) = sqrt(low * high);
    }
    return low;
}

struct calibration_point calibration_point_of(const struct benchmark *benchmark)
{
    struct run saturated = *benchmark->run;
    saturated.request_rate = NAN;
    struct prediction prediction = benchmark_predict(
        &default_constants, &(struct benchmark){&saturated, benchmark->model, benchmark->chip});
    const double *predicted = prediction.value;
    const double *measured = benchmark->run->measured;
    struct mean time = {0};
    mean_add(&time, predicted[METRIC_TRAINING_SPEED] / measured[METRIC_TRAINING_SPEED]);
    mean_add(&time, predicted[METRIC_SERVING_SPEED] / measured[METRIC_SERVING_SPEED]);
    mean_add(&time, measured[METRIC_TPOT] / predicted[METRIC_TPOT]);
    bool is_paced = benchmark_is_paced(benchmark->run);
    /* The first token depends so much on the load generator that it counts only when alone. */
    return (struct calibration_point){
        benchmark->run->kind,
        benchmark->chip,
        model_total_params(benchmark->model),
        is_paced ? paced_time_ratio(
                       (struct benchmark){benchmark->run, benchmark->model, benchmark->chip})
                 : mean_or(time, measured[METRIC_TTFT] / predicted[METRIC_TTFT]),
        measured[METRIC_MEMORY] / predicted[METRIC_MEMORY],
        share_of_peak(benchmark),
        is_paced};
}

bool calibration_is_surprising(const struct calibration_point *point)
{
    return point->time_ratio < 1 / FASTEST_EXPECTED || point->time_ratio > SLOWEST_EXPECTED;
}

bool calibration_check(const struct calibration_point *point, struct error *err)
{
    double ratio = point->time_ratio;
    if (isnan(ratio) && point->is_paced)
        return error_set(
            err,
            "ran at a fixed request_rate, so its throughput is only the load that was offered; "
            "give its tpot_ms, or run it at a fixed concurrency");
    if (isnan(ratio) && isnan(point->memory_ratio))
        return error_set(err, "has no measurement; give %s",
                         point->kind != RUN_SERVING ? "tokens_per_s_per_gpu"
                                                    : "output_tokens_per_s_per_gpu or tpot_ms");
    if (ratio < 1 / FASTEST_BELIEVED || ratio > SLOWEST_BELIEVED)
        return error_set(
            err,
            "is %s times %s than the estimate; check its units, and that speeds are for one chip",
            number_rounded(double_max(ratio, 1 / ratio)).text, ratio < 1 ? "faster" : "slower");
    if (point->share_of_peak > 1)
        return error_set(
            err, "would take %.0f%% of the chip's peak arithmetic; check its precision and units",
            100 * point->share_of_peak);
    if (point->memory_ratio < 1 / MEMORY_BELIEVED || point->memory_ratio > MEMORY_BELIEVED)
        return error_set(err, "has %s times the estimated memory; check that it is GiB on one chip",
                         number_rounded(point->memory_ratio).text);
    return true;
}

static struct correction correction_from(const struct calibration *calibration, enum run_kind kind,
                                         const struct chip *chip, double params)
{
    struct mean time = {0};
    struct mean memory = {0};
    int runs = 0;
    for (size_t i = 0; i < calibration->count; i++) {
        const struct calibration_point *point = &calibration->items[i];
        if (point->kind == kind && point->chip == chip &&
            (params == 0 || fabs(point->model_params / params - 1) < 0.001)) {
            mean_add(&time, point->time_ratio);
            mean_add(&memory, point->memory_ratio);
            runs++;
        }
    }
    return (struct correction){mean_or(time, 1) - 1, mean_or(memory, 1) - 1, runs};
}

struct correction calibration_for(const struct calibration *calibration, enum run_kind kind,
                                  const struct chip *chip, const struct model *model)
{
    struct correction own =
        correction_from(calibration, kind, chip, model ? model_total_params(model) : 0);
    return own.runs ? own : correction_from(calibration, kind, chip, 0);
}
