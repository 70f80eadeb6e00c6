/* The roofline, memory and interconnect models, against published figures and plain arithmetic. */
#include "planner/perf/serving.h"
#include "planner/perf/training.h"
#include "tests/support/support.h"

static const struct constants *const k = &default_constants;

START_TEST(every_shape_gives_its_published_count)
{
    const struct catalog *catalog = &open_app(NULL)->catalog;
    ck_assert_uint_gt(catalog->models.count, 60);
    for (size_t i = 0; i < catalog->models.count; i++)
        if (!isnan(catalog->models.items[i].published_params))
            assert_near(model_total_params(&catalog->models.items[i]),
                        catalog->models.items[i].published_params, 0.025);
    ck_assert_double_eq(model_total_params(catalog_model(catalog, "llama-3.1-70b")), 70553706496);
    assert_near(model_active_params(catalog_model(catalog, "deepseek-v3")), 37552282624, 0.0001);
}
END_TEST

static double cache_bytes(const char *model, struct serving_layout layout, double tokens)
{
    struct serving_job job = {.model = catalog_model(&open_app(NULL)->catalog, model),
                              .kv_cache = FORMAT_BF16};
    return memory_cache_bytes(&job, &layout, tokens);
}

START_TEST(the_cache_is_sized_by_kv_heads)
{
    struct serving_layout one = {.tp = 1, .pp = 1, .ep = 1, .attention_dp = 1};
    struct serving_layout sixteen = {.tp = 16, .pp = 1, .ep = 1, .attention_dp = 1};
    ck_assert_double_eq(cache_bytes("llama-3.1-70b", one, 4096), 1342177280);
    ck_assert_double_eq(cache_bytes("llama-3.1-70b", sixteen, 1), 327680.0 / 8);
    ck_assert_double_eq(cache_bytes("deepseek-v3", sixteen, 1),
                        70272); /* TP does not split a latent cache */
    ck_assert_double_eq(cache_bytes("gpt-oss-120b", one, 1000), 36864.0 * 1000 + 36864.0 * 128);
}
END_TEST

static struct replica replica_on(const char *chip, const char *model, enum format weights, int tp,
                                 double memory_share)
{
    static struct hardware hardware;
    const struct catalog *catalog = &open_app(NULL)->catalog;
    hardware = hardware_describe(catalog_chip(catalog, chip), 8, 8, 400, FABRIC_INFINIBAND);
    struct serving_job job = {.model = catalog_model(catalog, model),
                              .weights = weights,
                              .kv_cache = FORMAT_BF16,
                              .memory_share = memory_share,
                              .input_tokens = 1000,
                              .output_tokens = 200};
    return replica_new(k, &hardware, &job,
                       &(struct serving_layout){.tp = tp, .pp = 1, .ep = 1, .attention_dp = 1});
}

static struct replica replica_on_h100(const char *model, enum format weights, int tp)
{
    return replica_on("h100", model, weights, tp, 0.92);
}

START_TEST(all_experts_are_resident)
{
    struct replica mixtral = replica_on_h100("mixtral-8x7b", FORMAT_BF16, 1);
    assert_near(mixtral.memory.bytes[MEMORY_WEIGHTS], 93.4e9, 0.001);
    ck_assert_double_lt(mixtral.cache_room_bytes, 0);
}
END_TEST

/* What vLLM logged, in GiB a chip, from llm-d-incubation/llm-d-planner and vLLM's issues 21348
 * and 27508. 0 where the log does not say. */
static const struct {
    const char *chip;
    const char *model;
    enum format weights;
    int tp;
    double memory_share;
    double weights_gib;
    double cache_gib;
} logs[] = {
    {"h100", "llama-3.1-8b", FORMAT_BF16, 1, 0.9, 14.99, 51.38},
    {"h100", "llama-3.1-70b", FORMAT_FP8, 2, 0.9, 33.88, 32.00},
    {"h100", "qwen3-32b", FORMAT_BF16, 1, 0.9, 61.03, 4.45},
    {"h100", "qwen3-32b", FORMAT_BF16, 2, 0.9, 30.59, 34.49},
    {"h100", "qwen2.5-72b", FORMAT_BF16, 2, 0.95, 0, 3.04},
    {"h100", "qwen3-235b-a22b", FORMAT_FP8, 4, 0.9, 0, 8.11},
    {"h100", "gpt-oss-120b", FORMAT_FP4, 1, 0.95, 64.38, 0},
    {"l4", "llama-3.1-8b", FORMAT_INT4, 1, 0.9, 5.39, 13.37},
    {"h200", "kimi-k2.5", FORMAT_INT4, 8, 0.9, 0, 46.80},
};

START_TEST(weights_and_cache_match_what_vllm_logs)
{
    struct replica replica = replica_on(logs[_i].chip, logs[_i].model, logs[_i].weights,
                                        logs[_i].tp, logs[_i].memory_share);
    if (logs[_i].weights_gib > 0)
        assert_near(replica.memory.bytes[MEMORY_WEIGHTS] / BYTES_PER_GIB, logs[_i].weights_gib,
                    0.03);
    if (logs[_i].cache_gib > 0)
        assert_near(replica.cache_room_bytes / BYTES_PER_GIB, logs[_i].cache_gib, 0.1);
}
END_TEST

/* vLLM logged a cache of -1.44 GiB, and stopped. */
START_TEST(a_70b_in_fp8_does_not_start_on_one_h100)
{
    struct replica replica = replica_on("h100", "llama-3.1-70b", FORMAT_FP8, 1, 0.9);
    ck_assert(!replica_holds_one_request(&replica));
}
END_TEST

/* SGLang's issue 11309 measured 48,070 bytes a token at FP8. */
START_TEST(sparse_attention_caches_its_indexer_too)
{
    struct serving_layout one = {.tp = 8, .pp = 1, .ep = 1, .attention_dp = 1};
    struct serving_job job = {.model = catalog_model(&open_app(NULL)->catalog, "deepseek-v3.2"),
                              .kv_cache = FORMAT_BF16};
    ck_assert_double_eq(memory_cache_bytes(&job, &one, 1), 61 * (2 * 576 + 132));
    job.kv_cache = FORMAT_FP8;
    assert_near(memory_cache_bytes(&job, &one, 1), 48070, 0.001);
}
END_TEST

START_TEST(one_sequence_is_bound_by_reading_the_weights)
{
    struct replica replica = replica_on_h100("llama-3.1-70b", FORMAT_BF16, 4);
    double read_s = 2 * 69.5e9 / 4 / 3.35e12; /* all but the input embedding */
    double step_s = serving_step(&replica, 1, 0).total_s;
    ck_assert(step_s > read_s && step_s < 2.2 * read_s);
}
END_TEST

START_TEST(training_state_is_eighteen_bytes_a_parameter_and_shards)
{
    struct training_job job = {.model = catalog_model(&open_app(NULL)->catalog, "llama-3.1-70b"),
                               .precision = FORMAT_BF16,
                               .seq_len = 4096,
                               .global_batch = 64};
    ck_assert_double_eq(memory_training_state_bytes(k, &job), 18 * 70553706496.0);
    struct training_layout layout = {
        .gpus = 64, .tp = 8, .pp = 1, .cp = 1, .ep = 1, .vp = 1, .micro_batch = 1, .zero = 1};
    struct memory_use use = memory_for_training(k, &job, &layout);
    assert_near(use.bytes[MEMORY_WEIGHTS], 2 * 70553706496.0 / 8, 1e-9);
    assert_near(use.bytes[MEMORY_OPTIMIZER], 12 * 70553706496.0 / 64, 1e-9);
    layout.zero = 3;
    assert_near(memory_for_training(k, &job, &layout).bytes[MEMORY_WEIGHTS], 2 * 70553706496.0 / 64,
                1e-9);
}
END_TEST

/* The Llama 3 paper's table 4: 400 TFLOP/s a GPU on 16,384 H100s. */
START_TEST(llama_3_405b_trains_near_its_published_speed)
{
    const struct catalog *catalog = &open_app(NULL)->catalog;
    struct hardware hardware =
        hardware_describe(catalog_chip(catalog, "h100"), 8, 8, 400, FABRIC_ROCE);
    struct training_job job = {.model = catalog_model(catalog, "llama-3.1-405b"),
                               .framework = FRAMEWORK_OTHER,
                               .precision = FORMAT_BF16,
                               .seq_len = 8192,
                               .global_batch = 2048};
    struct trainer trainer = trainer_new(k, &hardware, &job);
    struct training_layout layout = {
        .gpus = 16384, .tp = 8, .pp = 16, .cp = 1, .ep = 1, .vp = 4, .micro_batch = 1, .zero = 2};
    struct training_step step = training_step(&trainer, &layout);
    assert_near(step.tokens_per_s_per_gpu, 400e12 / (6 * 405e9 + 12.0 * 126 * 16384 * 8192), 0.2);
    double parts_s = 0;
    for (int part = 0; part < TRAINING_PART_COUNT; part++)
        parts_s += step.part_s[part];
    assert_near(parts_s, step.total_s, 1e-9);
}
END_TEST

/* ml-engineering measures 361 GB/s for an all-gather on 8 H200s, and 48 GB/s between two MI300Xs.
 */
START_TEST(collectives_match_measured_bandwidth)
{
    const struct catalog *catalog = &open_app(NULL)->catalog;
    struct hardware nvlink =
        hardware_describe(catalog_chip(catalog, "h200"), 8, 8, 400, FABRIC_INFINIBAND);
    struct interconnect net = interconnect_for_training(k, &nvlink);
    assert_near(16e9 * 7 / 8 / interconnect_gather_s(&net, interconnect_group(&net, 8, 1), 16e9),
                361e9, 0.03);
    assert_near(net.network_bytes_per_s, 47e9, 0.06); /* one 400 Gb/s card delivers 46 to 48 */
    struct hardware mesh =
        hardware_describe(catalog_chip(catalog, "mi300x"), 8, 8, 400, FABRIC_INFINIBAND);
    net = interconnect_for_training(k, &mesh);
    assert_near(interconnect_link_bytes_per_s(&net, interconnect_group(&net, 2, 1)), 48e9, 0.1);
}
END_TEST

START_TEST(a_rack_strands_the_chips_that_no_group_can_use)
{
    struct hardware rack = hardware_describe(catalog_chip(&open_app(NULL)->catalog, "gb200"), 4, 72,
                                             400, FABRIC_INFINIBAND);
    ck_assert_int_eq(hardware_held_chips(&rack, 64, 16), 64);
    ck_assert_int_eq(hardware_held_chips(&rack, 80, 16), 88);
    ck_assert_int_eq(hardware_held_chips(&rack, 144, 8), 144);
}
END_TEST

SUITE(models)
{
    tcase_add_test(tests, every_shape_gives_its_published_count);
    tcase_add_test(tests, the_cache_is_sized_by_kv_heads);
    tcase_add_test(tests, all_experts_are_resident);
    tcase_add_loop_test(tests, weights_and_cache_match_what_vllm_logs, 0, COUNT_OF(logs));
    tcase_add_test(tests, a_70b_in_fp8_does_not_start_on_one_h100);
    tcase_add_test(tests, sparse_attention_caches_its_indexer_too);
    tcase_add_test(tests, one_sequence_is_bound_by_reading_the_weights);
    tcase_add_test(tests, training_state_is_eighteen_bytes_a_parameter_and_shards);
    tcase_add_test(tests, llama_3_405b_trains_near_its_published_speed);
    tcase_add_test(tests, collectives_match_measured_bandwidth);
    tcase_add_test(tests, a_rack_strands_the_chips_that_no_group_can_use);
}
