/* What no estimate may do, on seeded random runs: get worse on better hardware, or beat the
 * roofline. */
#include "planner/perf/benchmark.h"
#include "tests/support/support.h"

enum { TRIALS = 1500 };

struct trial {
    struct run run;
    struct chip chip;
    const struct model *model;
};

static int power_of_two(uint64_t *seed, uint32_t doublings)
{
    return 1 << random_below(seed, doublings + 1);
}

static void draw_training(uint64_t *seed, struct run *run)
{
    run->framework = framework_names[random_below(seed, FRAMEWORK_OTHER + 1)];
    run->precision = (const enum format[]){FORMAT_FP32, FORMAT_TF32, FORMAT_BF16, FORMAT_FP8,
                                           FORMAT_FP4}[random_below(seed, 5)];
    run->method = (enum method)random_below(seed, 3);
    run->seq_len = 512 * power_of_two(seed, 7);
    run->cp = power_of_two(seed, 2);
    run->ep = power_of_two(seed, 3);
    run->zero = (int)random_below(seed, 4);
    run->recompute = (enum recompute)random_below(seed, 3);
    run->offload = (enum offload)random_below(seed, 4);
    run->gpus *= run->cp * power_of_two(seed, 6);
}

static void draw_serving(uint64_t *seed, struct run *run)
{
    run->engine = engine_names[random_below(seed, 3)];
    run->weights = (const enum format[]){FORMAT_BF16, FORMAT_FP8, FORMAT_INT8, FORMAT_FP4,
                                         FORMAT_INT4}[random_below(seed, 5)];
    run->input_tokens = 100 * power_of_two(seed, 7);
    run->output_tokens = 30 * power_of_two(seed, 6);
    run->concurrency = power_of_two(seed, 9);
    run->ep = random_below(seed, 2) ? run->tp : 1;
    run->attention_dp = random_below(seed, 2) ? run->ep : 1;
}

static struct trial draw(const struct catalog *catalog, uint64_t *seed, enum run_kind kind)
{
    struct trial t = {
        .model = &catalog->models.items[random_below(seed, (uint32_t)catalog->models.count)]};
    do
        t.chip = catalog->chips.items[random_below(seed, (uint32_t)catalog->chips.count)];
    while (chip_missing_specification(&t.chip));
    record_blank(&run_record, &t.run);
    t.run.kind = kind;
    t.run.tp = power_of_two(seed, 3);
    t.run.pp = power_of_two(seed, 2);
    t.run.gpus = t.run.tp * t.run.pp;
    t.run.network_gbps_per_gpu = 50 * power_of_two(seed, 5);
    (kind == RUN_TRAINING ? draw_training : draw_serving)(seed, &t.run);
    return t;
}

static struct prediction predict(const struct trial *t)
{
    return benchmark_predict(
        &default_constants,
        &(struct benchmark){.run = &t->run, .model = t->model, .chip = &t->chip});
}

enum upgrade { MORE_BANDWIDTH, MORE_FLOPS, MORE_LINK, MORE_NETWORK, MORE_MEMORY, UPGRADE_COUNT };

static struct trial upgraded(struct trial t, enum upgrade upgrade)
{
    struct chip *c = &t.chip;
    double *const doubled[UPGRADE_COUNT][7] = {
        {&c->memory_tb_s},
        {&c->tflops_fp32, &c->tflops_tf32, &c->tflops_bf16, &c->tflops_fp8, &c->tops_int8,
         &c->tflops_fp4},
        {&c->scale_up_gb_s_per_direction},
        {&t.run.network_gbps_per_gpu},
        {&c->memory_gb, &c->usable_memory_gib},
    };
    for (double *const *figure = doubled[upgrade]; *figure; figure++)
        **figure *= 2;
    return t;
}

static const enum run_kind kinds[] = {RUN_TRAINING, RUN_SERVING};

/* More memory admits a larger batch, whose tokens come slower, and in a closed loop whose prompts
 * come in larger bunches. So there only the throughput with every request queued is held. It also
 * means less recomputation, which leaves more activations to offload. */
START_TEST(better_hardware_is_never_worse)
{
    const struct catalog *catalog = &open_app(NULL)->catalog;
    enum metric speed = kinds[_i] == RUN_TRAINING ? METRIC_TRAINING_SPEED : METRIC_SERVING_SPEED;
    uint64_t seed = 11;
    int worse = 0;
    int better = 0;
    for (int n = 0; n < TRIALS; n++) {
        struct trial t = draw(catalog, &seed, kinds[_i]);
        for (int upgrade = 0; upgrade < UPGRADE_COUNT; upgrade++) {
            t.run.concurrency = upgrade == MORE_MEMORY ? NAN : t.run.concurrency;
            struct prediction before = predict(&t);
            struct trial other = upgraded(t, (enum upgrade)upgrade);
            struct prediction after = predict(&other);
            if (upgrade == MORE_MEMORY && t.run.offload > 0 && t.run.offload & OFFLOAD_ACTIVATIONS)
                continue;
            worse += !(after.value[speed] >= before.value[speed] * (1 - 1e-9));
            for (int m = METRIC_TTFT; upgrade != MORE_MEMORY && m <= METRIC_TPOT; m++)
                worse += after.value[m] > before.value[m] * (1 + 1e-9);
            better += after.value[speed] > before.value[speed] * 1.01;
            ck_assert_msg(!worse, "trial %d, upgrade %d: %s on %s", n, upgrade, t.model->name,
                          t.chip.id);
        }
    }
    ck_assert_int_gt(better, TRIALS);
}
END_TEST

/* The fastest rate that the chip has at this format or any wider. */
static double peak_flops(const struct chip *chip, enum format format)
{
    double tflops = format < FORMAT_BF16 && !isnan(chip->tflops_fp32) ? 0 : chip->tflops_bf16;
    for (int f = 0; f <= (int)format; f++)
        tflops = fmax(tflops, chip_tflops(chip, (enum format)f));
    return tflops * 1e12;
}

START_TEST(nothing_beats_the_bare_roofline)
{
    const struct catalog *catalog = &open_app(NULL)->catalog;
    uint64_t seed = 12;
    for (int n = 0; n < TRIALS; n++) {
        struct trial t = draw(catalog, &seed, RUN_TRAINING);
        double params = model_active_params(t.model) - 2.0 * t.model->vocab * t.model->hidden;
        ck_assert_double_lt(predict(&t).value[METRIC_TRAINING_SPEED] *
                                (t.run.method == METHOD_FULL ? 6 : 4) * params,
                            peak_flops(&t.chip, t.run.precision));
        t = draw(catalog, &seed, RUN_SERVING);
        params = model_active_params(t.model) - 2.0 * t.model->vocab * t.model->hidden;
        struct prediction p = predict(&t);
        double tokens_per_s =
            p.value[METRIC_SERVING_SPEED] * (1 + t.run.input_tokens / t.run.output_tokens);
        double weight_bytes = params * (t.run.weights == FORMAT_BF16 ? 2 : 1) *
                              (t.run.weights >= FORMAT_FP4 ? 0.5 : 1);
        ck_assert_double_lt(tokens_per_s * 2 * params, peak_flops(&t.chip, t.run.weights));
        ck_assert_double_gt(p.value[METRIC_TPOT] / 1000,
                            weight_bytes / t.run.tp / (t.chip.memory_tb_s * 1e12));
    }
}
END_TEST

SUITE(physics)
{
    tcase_add_loop_test(tests, better_hardware_is_never_worse, 0, COUNT_OF(kinds));
    tcase_add_test(tests, nothing_beats_the_bare_roofline);
}
