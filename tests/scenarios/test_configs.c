/* Models from a config.json or a size. The configs here are synthetic. */
#include "base/io/file.h"
#include "scenarios/model_source.h"
#include "tests/support/support.h"

/* Attention is 2 x 1024 x 1024 + 2 x 1024 x 256 a layer, and a token's cache 1,024 bytes a layer.
 */
#define SHAPE                                                                                      \
    "'num_hidden_layers': 8, 'hidden_size': 1024, 'num_attention_heads': 8, "                      \
    "'num_key_value_heads': 2, 'vocab_size': 1000, 'hidden_act': 'silu', "
#define PLAIN SHAPE "'intermediate_size': 4096, 'tie_word_embeddings': false"
#define ATTENTION 2621440.0
#define FFN (3.0 * 1024 * 4096)
#define EMBEDDINGS 2048000.0

static const struct {
    const char *json;
    double total;
    double active;
    double kv_bytes;
    double kv_bytes_past_window;
} configs[] = {
    {"{'model_type': 'never_seen', 'time_step_limit': [0.0, Infinity], 'x': NaN, " PLAIN "}",
     8 * (ATTENTION + FFN) + EMBEDDINGS, 0, 8192, 8192},
    {"{'text_config': {" PLAIN "}, 'vision_config': {'hidden_size': 9}}",
     8 * (ATTENTION + FFN) + EMBEDDINGS, 0, 8192, 8192},
    {"{" PLAIN ", 'sliding_window': 128, 'sliding_window_pattern': 4}",
     8 * (ATTENTION + FFN) + EMBEDDINGS, 0, 8192, 2048},
    {"{" PLAIN ", 'sliding_window': 128, 'use_sliding_window': false}",
     8 * (ATTENTION + FFN) + EMBEDDINGS, 0, 8192, 8192},
    {"{" PLAIN ", 'num_local_experts': 8, 'num_experts_per_tok': 2}",
     8 * (ATTENTION + 8 * FFN) + EMBEDDINGS, 8 * (ATTENTION + 2 * FFN) + EMBEDDINGS, 8192, 8192},
    {"{" PLAIN ", 'n_routed_experts': 16, 'num_experts_per_tok': 3, 'n_shared_experts': 1, "
     "'moe_intermediate_size': 1024, 'first_k_dense_replace': 2}",
     8 * ATTENTION + (2 + 6 * 17 / 4.0) * FFN + EMBEDDINGS, 8 * (ATTENTION + FFN) + EMBEDDINGS,
     8192, 8192},
    /* Queries 1024 x 8 x 96; the latent 1024 x 288, and up 256 x 8 x 128; output 512 x 1024. */
    {"{" PLAIN
     ", 'kv_lora_rank': 256, 'qk_nope_head_dim': 64, 'qk_rope_head_dim': 32, 'v_head_dim': 64}",
     8 * (1867776 + FFN) + EMBEDDINGS, 0, 8 * 288 * 2, 8 * 288 * 2},
    /* Two of the eight layers attend. The others have queries and keys of 256, and three matrices
       of 512. */
    {"{" PLAIN ", 'full_attention_interval': 4, 'linear_key_head_dim': 64, 'linear_num_key_heads': "
     "4, 'linear_value_head_dim': 64, 'linear_num_value_heads': 8}",
     2 * ATTENTION + 6 * 1024.0 * 2048 + 8 * FFN + EMBEDDINGS, 0, 2048, 2048},
    {"{'model_type': 'gpt2', 'n_layer': 2, 'n_embd': 512, 'n_head': 8, 'vocab_size': 1000, "
     "'n_positions': 100, 'n_inner': null}",
     2 * 12.0 * 512 * 512 + 1100 * 512, 0, 4096, 4096},
};

START_TEST(a_config_is_read_by_its_keys)
{
    write_file("config.json", json_of(configs[_i].json));
    const cJSON *model = parse_json(gpuplan("model", "config.json", "--format", "json").out);
    assert_near(number_at(model, "total_params"), configs[_i].total, 0.002);
    assert_near(number_at(model, "active_params"),
                configs[_i].active > 0 ? configs[_i].active : configs[_i].total, 0.002);
    ck_assert_double_eq(number_at(model, "kv_bytes_per_token"), configs[_i].kv_bytes);
    ck_assert_double_eq(number_at(model, "kv_bytes_per_token_past_window"),
                        configs[_i].kv_bytes_past_window);
}
END_TEST

static const struct {
    const char *json;
    const char *message;
} refusals[] = {
    {"{'model_type': 't5', 'is_encoder_decoder': true}",
     "config.json:1: cannot size this t5 model: is_encoder_decoder means"},
    {"{'model_type': 'mamba', 'num_hidden_layers': 2, 'hidden_size': 64, 'vocab_size': 10}",
     "mamba model: it has no num_attention_heads"},
    {"{" PLAIN ",\n'layer_types': ['fft', 'fft', 'fft', 'fft', 'fft', 'fft', 'fft', 'fft']}",
     "config.json:2: cannot size this model: layer_types has a kind of layer that gpuplan does not "
     "know, 'fft'"},
    {"{" PLAIN ", 'layer_types': ['full_attention']}", "should list each of its 8 layers"},
    {"{" PLAIN ", 'expert_total': 64}", "it has expert_total, but does not list its experts"},
    {"{" PLAIN ", 'mamba_d_state': 16}", "it has mamba_d_state"},
    {"{" PLAIN ", 'num_experts': 8}", "it has no num_experts_per_tok"},
    {"{" PLAIN ", 'num_experts': 8, 'num_experts_per_tok': 9}",
     "a chosen count from 1 to all of them"},
    {"{" SHAPE "'intermediate_size': [1, 2]}",
     "intermediate_size should list each of its 8 layers"},
    {"{" SHAPE "'intermediate_size': -5}", "intermediate_size should be one whole number"},
    {"{" PLAIN ", 'num_key_value_heads_per_layer': [4, 1]}",
     "per_layer should list each of its 8 layers"},
    {"{" SHAPE "'rope_theta': 1}", "it has no intermediate_size"},
    {"{" PLAIN ", 'head_dim': 9000000}", "far beyond any real model's"},
};

START_TEST(what_cannot_be_sized_is_refused_by_name)
{
    write_file("config.json", json_of(refusals[_i].json));
    struct outcome run = gpuplan("model", "config.json");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, refusals[_i].message);
}
END_TEST

START_TEST(an_assumption_is_never_silent)
{
    write_file("config.json",
               json_of("{'num_hidden_layers': 2, 'hidden_size': 64, 'num_attention_heads': 2, "
                       "'vocab_size': 10, 'intermediate_size': 100}"));
    const char *messages = gpuplan("model", "config.json").err;
    assert_contains(messages, "does not say whether its feed-forward block is gated");
    assert_contains(messages, "assumed two embedding tables");
}
END_TEST

/* Counted by hand from each architecture's published definition. */
static const struct {
    const char *file;
    double billions;
    double kv_bytes;
    double kv_bytes_past_window;
} resaved[] = {
    {"attn-type-list", 228.69, 253952, 253952},   {"block-list", 31.58, 6144, 6144},
    {"llava-defaults", 6.74, 524288, 524288},     {"per-layer-config", 30.70, 901120, 81920},
    {"sparse-layer-types", 671.88, 78324, 78324},
};

START_TEST(a_config_that_transformers_saved_again_is_read)
{
    const cJSON *model = answer_of(
        "model", project_path(keep("tests/data/configs/%s.config.json", resaved[_i].file)));
    assert_near(number_at(model, "total_params"), resaved[_i].billions * 1e9, 0.001);
    ck_assert_double_eq(number_at(model, "kv_bytes_per_token"), resaved[_i].kv_bytes);
    ck_assert_double_eq(number_at(model, "kv_bytes_per_token_past_window"),
                        resaved[_i].kv_bytes_past_window);
}
END_TEST

START_TEST(a_hub_id_finds_its_built_in_model)
{
    static const char *const ids[][2] = {{"Qwen/Qwen3-32B", "qwen3-32b"},
                                         {"meta-llama/Llama-3.3-70B-Instruct", "llama-3.1-70b"},
                                         {"deepseek-ai/DeepSeek-R1", "deepseek-v3"}};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        ck_assert_double_eq(number_at(answer_of("model", ids[i][0]), "total_params"),
                            number_at(answer_of("model", ids[i][1]), "total_params"));
    ck_assert_int_eq(gpuplan("model", "Qwen/Qwen3-33B").status, 1);
}
END_TEST

START_TEST(benchmark_shapes_are_not_listed_and_still_work)
{
    const char *list = gpuplan("models").out;
    assert_contains(list, "glm-5");
    assert_lacks(list, "bloomberggpt-50b");
    assert_near(number_at(answer_of("model", "bloomberggpt-50b"), "total_params"), 50.6e9, 0.01);
}
END_TEST

#define JOBS                                                                                       \
    "{'workloads': [{'kind': 'training', 'model': '%s', 'tokens': '5B'}, {'kind': 'serving', "     \
    "'model': '%s', 'peak_requests_per_s': 40}], 'only': {'purchase': ['on-demand', 'owned']}}"

START_TEST(a_config_and_its_name_rank_the_same)
{
    ck_assert_int_eq(run_program("mkdir", "-p", "plans/eight").status, 0);
    write_file(
        "plans/eight/config.json",
        json_of(
            "{'num_hidden_layers': 32, 'hidden_size': 4096, 'num_attention_heads': 32, "
            "'num_key_value_heads': 8,"
            "'intermediate_size': 14336, 'vocab_size': 128256, 'hidden_act': 'silu', "
            "'tie_word_embeddings': false,"
            "'max_position_embeddings': 2048, 'quantization_config': {'quant_method': 'fp8'}}"));
    write_file("plans/by-config.json", json_of(keep(JOBS, "eight/config.json", "eight")));
    write_file("plans/by-name.json", json_of(keep(JOBS, "llama-3.1-8b", "llama-3.1-8b")));
    struct outcome run = gpuplan("rank", "plans/by-config.json", "--format", "csv");
    ck_assert_int_eq(run.status, 0);
    ck_assert(text_equal(
        run.out,
        gpuplan("rank", "plans/by-name.json", "--set", "weights=fp8", "--format", "csv").out));
    assert_contains(run.err, "training has sequences of 4096 tokens, but its config allows 2048");
}
END_TEST

static const struct {
    const char *text;
    double total;
    double active;
} sizes[] = {{"30B dense", 30e9, 30e9},
             {"100M", 1e8, 1e8},
             {"1.5B", 1.5e9, 1.5e9},
             {"7b", 7e9, 7e9},
             {"2T dense", 2e12, 2e12},
             {"235B-A22B", 235e9, 22e9},
             {"400B MoE, 17B active", 400e9, 17e9},
             {"30B moe 3B", 30e9, 3e9}};

START_TEST(a_size_gives_a_shape_of_that_size)
{
    struct outcome run = gpuplan("model", sizes[_i].text, "--format", "json");
    assert_near(number_at(parse_json(run.out), "total_params"), sizes[_i].total, 0.01);
    assert_near(number_at(parse_json(run.out), "active_params"), sizes[_i].active, 0.05);
    assert_contains(run.err, "has an assumed shape");
    ck_assert_int_eq(
        gpuplan("rank", "finetune-70b", "--set", keep("model=%s", sizes[_i].text)).status, 0);
}
END_TEST

START_TEST(a_size_that_says_too_little_is_refused)
{
    assert_contains(gpuplan("model", "400B", "MoE").err,
                    "write it like '30B dense' or '400B MoE 17B active'");
    assert_contains(gpuplan("model", "30").err, "a size runs from 100M");
}
END_TEST

static void check_real_config(const struct catalog *catalog, const char *folder,
                              const struct grid *expected, size_t row)
{
    struct lines notes = {0};
    struct model_query query = {catalog, keep("%s/%s", folder, csv_cell(expected, row, "file")), "",
                                &notes};
    struct model model;
    struct error err;
    ck_assert_msg(model_find(&query, &model, &err), "%s", error_describe(&err).text);
    bool is_computed = csv_cell(expected, row, "computed_total_params")[0];
    assert_near(
        model_total_params(&model),
        strtod(csv_cell(expected, row, is_computed ? "computed_total_params" : "total_params"),
               NULL),
        0.01);
    assert_near(
        model_active_params(&model),
        strtod(csv_cell(expected, row, is_computed ? "computed_active_params" : "active_params"),
               NULL),
        is_computed ? 0.01 : 0.02);
    ck_assert_double_eq(2 * model.anatomy.full_cache_values,
                        strtod(csv_cell(expected, row, "kv_bytes_per_token_past_window"), NULL));
    ck_assert_double_eq(2 * (model.anatomy.full_cache_values + model.anatomy.window_cache_values),
                        strtod(csv_cell(expected, row, "kv_bytes_per_token_bf16"), NULL));
    lines_free(&notes);
}

START_TEST(real_configs_count_within_one_percent)
{
    const char *folder = sample_path("hf-configs");
    const struct grid *expected = parse_csv(read_file(keep("%s/expected.csv", folder)));
    const struct catalog *catalog = &open_app(NULL)->catalog;
    ck_assert_uint_gt(expected->count, 30);
    for (size_t row = 1; row < expected->count; row++)
        check_real_config(catalog, folder, expected, row);
}
END_TEST

SUITE(configs)
{
    tcase_add_loop_test(tests, a_config_that_transformers_saved_again_is_read, 0,
                        COUNT_OF(resaved));
    tcase_add_test(tests, a_hub_id_finds_its_built_in_model);
    tcase_add_test(tests, benchmark_shapes_are_not_listed_and_still_work);
    tcase_add_loop_test(tests, a_config_is_read_by_its_keys, 0, COUNT_OF(configs));
    tcase_add_loop_test(tests, what_cannot_be_sized_is_refused_by_name, 0, COUNT_OF(refusals));
    tcase_add_test(tests, an_assumption_is_never_silent);
    tcase_add_test(tests, a_config_and_its_name_rank_the_same);
    tcase_add_loop_test(tests, a_size_gives_a_shape_of_that_size, 0, COUNT_OF(sizes));
    tcase_add_test(tests, a_size_that_says_too_little_is_refused);
    tcase_add_test(tests, real_configs_count_within_one_percent);
}
