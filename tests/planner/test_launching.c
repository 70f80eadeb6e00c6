/* The layout that is priced must start: it fits, it divides, and its framework takes its flags. */
#include "planner/perf/serving_layouts.h"
#include "planner/perf/training_layouts.h"
#include "report/workloads/launch_flags.h"
#include "tests/support/support.h"

static const char *case_path(const char *name)
{
    return project_path(keep("tests/data/layouts/%s", name));
}

static const cJSON *first_workload(const char *name)
{
    return json_member(answer_of("explain", case_path(name)), "workloads")->child;
}

START_TEST(weights_that_fill_a_chip_take_two)
{
    ck_assert_double_eq(number_at(first_workload("edge-70b-h200.json"), "gpus"), 2);
}
END_TEST

/* 1,536 / 8 is no multiple of the block of 128. */
START_TEST(block_fp8_experts_are_not_cut_through_a_block)
{
    const cJSON *layout = json_member(first_workload("block-fp8-tp8.json"), "layout");
    int expert_ways = (int)(number_at(layout, "tp") / number_at(layout, "ep"));
    ck_assert_int_eq(1536 % (128 * expert_ways), 0);
}
END_TEST

START_TEST(layers_that_a_checkpoint_keeps_wide_count_in_full)
{
    ck_assert_int_eq(gpuplan("import", case_path("rtx5090.csv")).status, 0);
    struct outcome run = gpuplan("rank", case_path("fp4-attention-kept.json"));
    ck_assert_int_ne(run.status, 0);
    assert_contains(keep("%s%s", run.out, run.err), "needs 32 GB");
}
END_TEST

/* Meta's FP8 checkpoint keeps attention, and its first and last layers, at 16 bits. vLLM's issue
 * 6746 logs 57.75 GiB on each of eight chips. */
START_TEST(metas_405b_weighs_what_vllm_logs)
{
    struct buffer kept = {0};
    for (int layer = 0; layer < 126; layer++)
        buffer_printf(&kept, "'model.layers.%d.self_attn', ", layer);
    write_file(
        "config.json",
        json_of(keep("{'model_type': 'llama', 'hidden_size': 16384, 'intermediate_size': 53248, "
                     "'num_hidden_layers': 126, 'num_attention_heads': 128, "
                     "'num_key_value_heads': 8, 'vocab_size': 128256, 'quantization_config': "
                     "{'quant_method': 'fbgemm_fp8', 'modules_to_not_convert': [%s"
                     "'model.layers.0.mlp', 'model.layers.125.mlp', 'lm_head']}}",
                     kept.bytes)));
    buffer_free(&kept);
    const char *text =
        gpuplan("explain", "chat-70b", "--set", "model=config.json", "--set", "chips=h200", "--set",
                "peak_requests_per_s=0.1", "--set", "tpot_ms=28", "--set", "ttft_ms=5000")
            .out;
    assert_contains(text, "1 replica of tp 8;");
    assert_near(strtod(strstr(text, "\n    weights") + 12, NULL), 57.75, 0.03);
}
END_TEST

START_TEST(sparse_attention_is_not_offered_without_its_kernels)
{
    struct outcome run = gpuplan("rank", case_path("sparse-on-a100.json"));
    ck_assert_int_ne(run.status, 0);
    assert_contains(keep("%s%s", run.out, run.err), "no kernels for this model's sparse attention");
}
END_TEST

START_TEST(a_side_file_gives_the_weights_format)
{
    assert_contains(gpuplan("explain", case_path("side-quant.json")).out, "fp8 weights");
}
END_TEST

START_TEST(a_larger_memory_share_lets_a_tight_layout_start)
{
    const char *path = case_path("edge-72b-2xh100.json");
    assert_contains(gpuplan("explain", path).out, "1 replica of tp 4;");
    const char *tight =
        gpuplan("explain", path, "--set", "memory_share=0.98", "--set", "peak_requests_per_s=0.1")
            .out;
    assert_contains(tight, "1 replica of tp 2;");
    assert_contains(tight, "--gpu-memory-utilization 0.98");
}
END_TEST

static const struct catalog *built_in(void)
{
    static const struct app *app;
    app = app ? app : open_app(NULL);
    return &app->catalog;
}

static struct hardware node_of(const char *chip)
{
    return hardware_describe(catalog_chip(built_in(), chip), 8, 8, 400, FABRIC_INFINIBAND);
}

static struct training_job job_of(const char *model, enum framework framework)
{
    return (struct training_job){.model = catalog_model(built_in(), model),
                                 .framework = framework,
                                 .precision = FORMAT_FP8,
                                 .seq_len = 4096,
                                 .global_batch = 256};
}

#define LAYOUT(...)                                                                                \
    {                                                                                              \
        .gpus = 64, .cp = 1, .ep = 1, .vp = 1, .micro_batch = 1, __VA_ARGS__                       \
    }

static const struct {
    const char *chip;
    enum framework framework;
    struct training_layout layout;
    const char *has;
    const char *lacks;
} training_flags[] = {
    {"h100", FRAMEWORK_MEGATRON, LAYOUT(.tp = 4, .pp = 1, .zero = 3), "--ckpt-format fsdp_dtensor",
     "CUDA_DEVICE"},
    {"h100", FRAMEWORK_MEGATRON, LAYOUT(.tp = 4, .pp = 1, .zero = 1),
     "CUDA_DEVICE_MAX_CONNECTIONS=1", "fsdp"},
    {"b200", FRAMEWORK_MEGATRON, LAYOUT(.tp = 4, .pp = 1, .zero = 1, .offload = OFFLOAD_OPTIMIZER),
     "--optimizer-cpu-offload --use-precision-aware-optimizer", "CUDA_DEVICE"},
    /* 80 layers in 3 stages are 27, 27 and 26. */
    {"b200", FRAMEWORK_MEGATRON, LAYOUT(.tp = 1, .pp = 3, .zero = 1), "'E(t*27|)*2t*26L'", "\n"},
    {"tpu-v6e", FRAMEWORK_MAXTEXT, LAYOUT(.tp = 1, .pp = 1, .zero = 3),
     "quantization=fp8_full use_qwix_quantization=true", "batch_size=0.5"},
    {"tpu-v7", FRAMEWORK_MAXTEXT, LAYOUT(.tp = 1, .pp = 1, .zero = 3), "per_device_batch_size=0.5",
     "--"},
};

START_TEST(training_flags_have_what_their_framework_insists_on)
{
    struct hardware hardware = node_of(training_flags[_i].chip);
    struct training_job job = job_of("llama-3.1-70b", training_flags[_i].framework);
    struct trainer trainer = trainer_new(&default_constants, &hardware, &job);
    struct buffer flags = {0};
    flags_for_training(&trainer, &training_flags[_i].layout, &flags);
    assert_contains(flags.bytes, training_flags[_i].has);
    assert_lacks(flags.bytes, training_flags[_i].lacks);
    buffer_free(&flags);
}
END_TEST

START_TEST(torchtune_gets_no_layout_that_it_refuses)
{
    struct training_layout split = LAYOUT(.tp = 2, .pp = 1, .zero = 3);
    struct training_layout offloaded =
        LAYOUT(.tp = 1, .pp = 1, .zero = 3, .offload = OFFLOAD_ACTIVATIONS);
    struct training_job llama = job_of("llama-3.1-70b", FRAMEWORK_TORCHTUNE);
    struct training_job qwen = job_of("qwen3-32b", FRAMEWORK_TORCHTUNE);
    ck_assert(!layouts_refusal(&llama, &split).text[0]);
    assert_contains(layouts_refusal(&qwen, &split).text, "would not start");
    assert_contains(layouts_refusal(&llama, &offloaded).text, "would not start");
    llama.method = METHOD_LORA;
    assert_contains(layouts_refusal(&llama, &split).text, "would not start");
}
END_TEST

static const char *serving_flags(enum engine engine)
{
    struct hardware hardware = node_of("h200");
    struct serving_job job = {.model = catalog_model(built_in(), "llama-3.1-70b"),
                              .engine = engine,
                              .weights = FORMAT_BF16,
                              .kv_cache = FORMAT_BF16,
                              .speculation = SPECULATION_EAGLE,
                              .memory_share = 0.92,
                              .input_tokens = 1000,
                              .output_tokens = 200};
    struct replica replica =
        replica_new(&default_constants, &hardware, &job, &(struct serving_layout){4, 1, 1, 1});
    struct buffer flags = {0};
    flags_for_serving(&replica, DUTY_BOTH, &flags);
    const char *kept = keep_copy(flags.bytes);
    buffer_free(&flags);
    return kept;
}

START_TEST(each_engine_gets_its_own_flags)
{
    const char *vllm = serving_flags(ENGINE_VLLM);
    assert_contains(vllm,
                    "vllm serve YOUR_MODEL --tensor-parallel-size 4 --gpu-memory-utilization 0.92");
    assert_contains(vllm, "\"eagle3\", \"model\":\"YOUR_DRAFTER\"");
    const char *sglang = serving_flags(ENGINE_SGLANG);
    assert_contains(sglang, "--tp-size 4 --mem-fraction-static 0.");
    assert_lacks(sglang, "--tensor-parallel-size");
}
END_TEST

START_TEST(explain_names_the_nearest_published_run)
{
    const char *text = gpuplan("explain", "chat-70b", "--set", "chips=h100").out;
    assert_contains(text, "nearest published run");
    assert_contains(text, "than the formulas say");
}
END_TEST

SUITE(launching)
{
    tcase_add_test(tests, weights_that_fill_a_chip_take_two);
    tcase_add_test(tests, block_fp8_experts_are_not_cut_through_a_block);
    tcase_add_test(tests, layers_that_a_checkpoint_keeps_wide_count_in_full);
    tcase_add_test(tests, metas_405b_weighs_what_vllm_logs);
    tcase_add_test(tests, sparse_attention_is_not_offered_without_its_kernels);
    tcase_add_test(tests, a_side_file_gives_the_weights_format);
    tcase_add_test(tests, a_larger_memory_share_lets_a_tight_layout_start);
    tcase_add_loop_test(tests, training_flags_have_what_their_framework_insists_on, 0,
                        COUNT_OF(training_flags));
    tcase_add_test(tests, torchtune_gets_no_layout_that_it_refuses);
    tcase_add_test(tests, each_engine_gets_its_own_flags);
    tcase_add_test(tests, explain_names_the_nearest_published_run);
}
