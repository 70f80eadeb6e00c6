/* `predict`, `calibrate`, and what `explain` says about a layout. */
#include "tests/support/support.h"

#define TRAINING "model,chip,gpus,seq_len,global_batch,tp,pp"
#define RUN "llama-3.1-70b,h100,64,8192,256,4,4"
#define SERVING "engine,model,chip,gpus,weights,input_tokens,output_tokens,concurrency"

static const struct grid *predict(const char *text)
{
    write_file("runs.csv", text);
    return table_of("predict", "runs.csv");
}

static const struct {
    const char *file;
    int row;
    double median_percent;
    double p90_percent;
} floors[] = {{"training", 0, 3, 55},
              {"training", 1, 5, 15},
              {"serving", 0, 4, 20},
              {"serving", 1, 10, 50},
              {"serving", 2, 4, 15}};

/* These runs ship with the program and pull its estimates, so this guards the code and not the
 * accuracy. `make accuracy` measures that. */
START_TEST(the_published_runs_are_reproduced)
{
    const char *json =
        gpuplan("predict", project_path(keep("tools/accuracy/%s-runs.csv", floors[_i].file)),
                "--format", "json")
            .out;
    const cJSON *errors =
        cJSON_GetArrayItem(json_member(parse_json(json), "errors"), floors[_i].row);
    ck_assert_double_le(number_at(errors, "median_percent"), floors[_i].median_percent);
    ck_assert_double_ge(number_at(errors, "in_range_percent"), 70);
    ck_assert_double_le(number_at(errors, "p90_percent"), floors[_i].p90_percent);
}
END_TEST

START_TEST(rows_come_back_with_ranges_whatever_was_measured)
{
    const struct grid *bare = predict(TRAINING "\n" RUN "\n");
    const struct grid *full =
        predict("id,source,date," TRAINING
                ",tokens_per_s_per_gpu,peak_memory_gib,note\nx1,a paper,2021-04," RUN
                ",5,1,\"slow, very\"\n");
    ck_assert_str_eq(csv_cell(full, 1, "note"), "slow, very");
    static const char *const names[] = {"tokens_per_s_per_gpu", "peak_memory_gib"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        double predicted = csv_number(bare, 1, keep("predicted_%s", names[i]));
        ck_assert_double_eq(csv_number(full, 1, keep("predicted_%s", names[i])), predicted);
        ck_assert(csv_number(bare, 1, keep("low_%s", names[i])) < predicted &&
                  predicted < csv_number(bare, 1, keep("high_%s", names[i])));
    }
}
END_TEST

START_TEST(serving_figures_obey_littles_law)
{
    const struct grid *grid = predict(SERVING "\nvllm,yi-34b,h100,4,fp8,1000,500,32\n");
    double life_s = (csv_number(grid, 1, "predicted_ttft_ms") +
                     500 * csv_number(grid, 1, "predicted_tpot_ms")) /
                    1000;
    assert_near(4 * csv_number(grid, 1, "predicted_output_tokens_per_s_per_gpu"), 32 * 500 / life_s,
                1e-4);
}
END_TEST

START_TEST(ranges_widen_where_evidence_is_thin)
{
    const struct grid *grid = predict(
        TRAINING "\n" RUN
                 "\nllama-3.1-70b,mi300x,64,8192,256,4,4\nllama-3.1-70b,gaudi3,64,8192,256,4,4\n");
    double widths[3];
    for (size_t i = 0; i < 3; i++)
        widths[i] = csv_number(grid, i + 1, "high_tokens_per_s_per_gpu") /
                    csv_number(grid, i + 1, "low_tokens_per_s_per_gpu");
    ck_assert(widths[0] < widths[1] && widths[1] < widths[2]);
}
END_TEST

START_TEST(a_run_that_does_not_fit_still_gets_figures)
{
    const struct grid *grid = predict(TRAINING "\nllama-3.1-405b,h100,1,8192,8,,\n");
    ck_assert(csv_number(grid, 1, "predicted_tokens_per_s_per_gpu") > 0 &&
              csv_number(grid, 1, "predicted_peak_memory_gib") > 6000);
    assert_contains(csv_cell(grid, 1, "warning"), "not to fit");
    grid = predict(SERVING "\nvllm,llama-3.1-405b,l4,1,bf16,1000,500,32\n");
    ck_assert_double_gt(csv_number(grid, 1, "predicted_tpot_ms"), 0);
    assert_contains(csv_cell(grid, 1, "warning"), "not to fit");
}
END_TEST

START_TEST(a_row_that_cannot_be_modelled_fails_without_losing_the_others)
{
    write_file("runs.csv", TRAINING "\nllama-3.1-8b,cerebras-wse3,1,8192,8,,\n" RUN
                                    "\nllama-3.1-8b,h100,2,8192,8,8,\n");
    struct outcome run = gpuplan("predict", "runs.csv", "--format", "csv");
    const struct grid *grid = parse_csv(run.out);
    ck_assert(run.status == 1 && !csv_cell(grid, 1, "predicted_peak_memory_gib")[0] &&
              csv_number(grid, 2, "predicted_peak_memory_gib") > 0);
    assert_contains(run.err, "runs.csv:2: chip: cerebras-wse3 cannot be modelled");
    assert_contains(csv_cell(grid, 3, "warning"), "takes 8 chips for one replica, and there are 2");
}
END_TEST

#define SHAPES                                                                                     \
    "model,layers,hidden,heads,kv_heads,head_dim,ffn,gated,vocab,tied\nours,80,8192,64,8,128,"     \
    "28672,1,128256,0\n"

START_TEST(shapes_supply_other_models)
{
    double expected =
        csv_number(predict(TRAINING "\n" RUN "\n"), 1, "predicted_tokens_per_s_per_gpu");
    write_file("shapes.csv", SHAPES);
    write_file("runs.csv", TRAINING "\nours,h100,64,8192,256,4,4\n");
    ck_assert_double_eq(
        csv_number(
            parse_csv(
                gpuplan("predict", "runs.csv", "--models", "shapes.csv", "--format", "csv").out),
            1, "predicted_tokens_per_s_per_gpu"),
        expected);
}
END_TEST

static const cJSON *best_on(const char *example, const char *chip)
{
    const char *json =
        gpuplan("rank", example, "--set", keep("chips=%s", chip), "--set", "purchase=on-demand",
                "--set", "accept=unreserved", "--format", "json", "--top", "1")
            .out;
    return json_member(parse_json(json), "options")->child;
}

START_TEST(one_measurement_calibrates_that_chip_until_undone)
{
    double speed = csv_number(predict(TRAINING "\n" RUN "\n"), 1, "predicted_tokens_per_s_per_gpu");
    double h100_usd = number_at(best_on("finetune-70b", "h100"), "total_usd");
    double b200_usd = number_at(best_on("finetune-70b", "b200"), "total_usd");
    double serving_usd = number_at(best_on("chat-70b", "h100"), "total_usd");
    write_file("mine.csv", keep(TRAINING ",tokens_per_s_per_gpu\n" RUN ",%f\n", speed / 2));
    assert_contains(gpuplan("calibrate", "mine.csv").out, "0.500");
    assert_contains(gpuplan("calibrate", "mine.csv").err, "1 already stored");
    assert_near(csv_number(predict(TRAINING "\n" RUN "\n"), 1, "predicted_tokens_per_s_per_gpu"),
                speed / 2, 1e-4);
    assert_near(number_at(best_on("finetune-70b", "h100"), "total_usd"), 2 * h100_usd, 0.05);
    assert_contains(gpuplan("rank", "finetune-70b", "--set", "chips=h100").out,
                    "calibrated by 1 run of yours on h100");
    ck_assert_double_eq(number_at(best_on("finetune-70b", "b200"), "total_usd"), b200_usd);
    ck_assert_double_eq(number_at(best_on("chat-70b", "h100"), "total_usd"), serving_usd);
    assert_contains(gpuplan("calibrate", "--undo").err, ": calibrate mine.csv");
    ck_assert_double_eq(number_at(best_on("finetune-70b", "h100"), "total_usd"), h100_usd);
    ck_assert_int_eq(gpuplan("calibrate", "--undo").status, 1);
}
END_TEST

START_TEST(a_calibration_keeps_its_models_and_answers_unmeasured)
{
    write_file("config.json",
               json_of("{'num_hidden_layers': 32, 'hidden_size': 4096, 'num_attention_heads': 32, "
                       "'intermediate_size': 9000,"
                       "'vocab_size': 50000, 'hidden_act': 'silu', 'tie_word_embeddings': true}"));
    write_file("shapes.csv", SHAPES);
    write_file("mine.csv", SERVING ",tpot_ms\nvllm,config.json,a10g,1,bf16,500,200,1,35\nvllm,ours,"
                                   "h200,4,fp8,1000,500,32,25\n");
    ck_assert_int_eq(cJSON_GetArraySize(json_member(best_on("chat-70b", "a10g,h200"), "needs")), 0);
    ck_assert_int_eq(gpuplan("calibrate", "mine.csv", "--models", "shapes.csv").status, 0);
    ck_assert(remove("config.json") == 0 && remove("shapes.csv") == 0);
    assert_near(
        csv_number(predict(SERVING "\nvllm,ours,h200,4,fp8,1000,500,32\n"), 1, "predicted_tpot_ms"),
        25, 1e-4);
    struct outcome run =
        gpuplan("rank", "chat-70b", "--set", "model=qwen3-4b", "--set", "chips=a10g");
    assert_contains(run.out, "calibrated");
    assert_lacks(run.out, "unmeasured");
}
END_TEST

START_TEST(an_unbelievable_measurement_stores_nothing)
{
    write_file("mine.csv", TRAINING ",tokens_per_s_per_gpu\n" RUN ",900\n" RUN ",64000\n");
    struct outcome run = gpuplan("calibrate", "mine.csv");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "mine.csv:3: is ");
    assert_contains(run.err, "speeds are for one chip");
    write_file("mine.csv", TRAINING ",tokens_per_s_per_gpu\n" RUN
                                    ",2500\n"); /* 6 x 68.5B x 2,500 is over 989 TFLOP/s */
    assert_contains(gpuplan("calibrate", "mine.csv").err, "104% of the chip's peak");
    write_file("mine.csv", TRAINING "\n" RUN "\n");
    assert_contains(gpuplan("calibrate", "mine.csv").err, "mine.csv:2: has no measurement");
    ck_assert_uint_eq(parse_csv(gpuplan("calibrate", "--format", "csv").out)->count, 1);
}
END_TEST

#define ONE_A100 "--set", "chip=a100-80", "--set", "gpus=1"

START_TEST(a_benchmark_tools_own_file_calibrates)
{
    const char *vllm = project_path("tests/data/runs/vllm-bench.json");
    const char *aiperf = project_path("tests/data/runs/aiperf.csv");
    assert_contains(gpuplan("calibrate", vllm).err, "add --set chip=... --set gpus=...");
    const struct grid *runs[] = {table_of("predict", vllm, ONE_A100),
                                 table_of("predict", aiperf, ONE_A100, "--set", "model=qwen2.5-7b",
                                          "--set", "concurrency=30")};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_row(runs[i], "input_tokens=512|output_tokens=512|concurrency=30|tpot_ms=11.6");
    ck_assert_double_eq(csv_number(runs[0], 1, "predicted_tpot_ms"),
                        csv_number(runs[1], 1, "predicted_tpot_ms"));
    assert_contains(gpuplan("calibrate", vllm, ONE_A100).err, "stored 1 run");
    assert_near(
        csv_number(table_of("predict", vllm, ONE_A100), 1, "predicted_output_tokens_per_s_per_gpu"),
        2438.1, 0.05);
}
END_TEST

START_TEST(a_run_at_a_fixed_rate_says_nothing_of_capacity)
{
    struct outcome run = gpuplan("calibrate", project_path("tests/data/runs/rate-limited-run.csv"));
    assert_contains(run.err, "only the load that was offered");
    ck_assert_uint_eq(table_of("calibrate")->count, 1);
}
END_TEST

START_TEST(a_factor_far_from_one_waits_to_be_confirmed)
{
    double speed = csv_number(predict(TRAINING "\n" RUN "\n"), 1, "predicted_tokens_per_s_per_gpu");
    write_file("mine.csv", keep(TRAINING ",tokens_per_s_per_gpu\n" RUN ",%f\n", speed / 4));
    assert_contains(gpuplan("calibrate", "mine.csv").err, "4.00 times slower");
    ck_assert_uint_eq(table_of("calibrate")->count, 1);
    assert_contains(gpuplan("calibrate", "mine.csv", "--confirm").out, "0.250");
}
END_TEST

static const char *basis_of(const cJSON *explained, const char *item)
{
    const cJSON *line;
    cJSON_ArrayForEach (line, json_member(explained, "explanation"))
        if (text_starts_with(text_at(line, "item"), item))
            return text_at(line, "basis");
    ck_abort_msg("no %s", item);
    return "";
}

START_TEST(explain_gives_the_flags_of_the_chosen_layout)
{
    const cJSON *training = parse_json(gpuplan("explain", "finetune-70b", "--format", "json").out);
    const cJSON *layout = json_member(json_member(training, "workloads")->child, "layout");
    assert_contains(basis_of(training, "Megatron flags"),
                    keep("--tensor-model-parallel-size %.0f ", number_at(layout, "tp")));
    assert_contains(basis_of(training, "Megatron flags"),
                    keep("--global-batch-size %.0f ", number_at(layout, "global_batch")));
    assert_contains(basis_of(training, "runner-up"), "dp ");
    assert_contains(basis_of(training, "  matrix multiplies"), "the bottleneck");
    const cJSON *serving =
        parse_json(gpuplan("explain", "chat-70b", "--set", "chips=h100", "--format", "json").out);
    layout = json_member(json_member(serving, "workloads")->child, "layout");
    assert_contains(basis_of(serving, "vLLM flags"),
                    keep("--tensor-parallel-size %.0f ", number_at(layout, "tp")));
    assert_contains(basis_of(serving, "runner-up"), "replicas of tp");
}
END_TEST

START_TEST(uneven_pipelines_list_every_layer)
{
    const char *flags =
        basis_of(parse_json(gpuplan("explain", "finetune-70b", "--set", "model=deepseek-v3",
                                    "--set", "chips=h100", "--format", "json")
                                .out),
                 "Megatron flags");
    long layers = 0;
    for (const char *chunk = flags; (chunk = strstr(chunk, "t*")); chunk++) {
        char *end;
        long each = strtol(chunk + 2, &end, 10);
        layers += each * (text_starts_with(end, "|)*") ? strtol(end + 3, NULL, 10) : 1);
    }
    ck_assert_int_eq(layers, 61);
}
END_TEST

START_TEST(unknown_software_is_named)
{
    assert_contains(
        csv_cell(predict(SERVING "\nvlm,llama-3.1-8b,h100,1,fp8,1000,500,32\n"), 1, "warning"),
        "engine is not known");
    assert_contains(csv_cell(predict(TRAINING ",framework\n" RUN ",homemade\n"), 1, "warning"),
                    "framework is not known");
    ck_assert_str_eq(
        csv_cell(predict(TRAINING ",framework\n" RUN ",Megatron-LM 0.12\n"), 1, "warning"), "");
}
END_TEST

START_TEST(an_impossible_layout_is_a_warning)
{
    const struct grid *grid =
        predict(TRAINING "\nllama-3.1-8b,h100,64,512,1,1,1\nllama-3.1-8b,h100,64,512,64,3,1\nllama-"
                         "3.1-8b,h100,64,512,64,1,64\n");
    assert_contains(csv_cell(grid, 1, "warning"), "the batch is too small");
    assert_contains(csv_cell(grid, 2, "warning"), "32 heads do not divide by 3");
    assert_contains(csv_cell(grid, 3, "warning"), "more chunks than there are layers");
    grid = table_of("predict", project_path("tests/data/layouts/impossible-runs.csv"));
    assert_contains(csv_cell(grid, 1, "warning"), "28 heads do not divide by 8");
}
END_TEST

SUITE(predict)
{
    tcase_add_loop_test(tests, the_published_runs_are_reproduced, 0, COUNT_OF(floors));
    tcase_add_test(tests, rows_come_back_with_ranges_whatever_was_measured);
    tcase_add_test(tests, serving_figures_obey_littles_law);
    tcase_add_test(tests, ranges_widen_where_evidence_is_thin);
    tcase_add_test(tests, a_run_that_does_not_fit_still_gets_figures);
    tcase_add_test(tests, a_row_that_cannot_be_modelled_fails_without_losing_the_others);
    tcase_add_test(tests, shapes_supply_other_models);
    tcase_add_test(tests, one_measurement_calibrates_that_chip_until_undone);
    tcase_add_test(tests, a_calibration_keeps_its_models_and_answers_unmeasured);
    tcase_add_test(tests, an_unbelievable_measurement_stores_nothing);
    tcase_add_test(tests, a_benchmark_tools_own_file_calibrates);
    tcase_add_test(tests, a_run_at_a_fixed_rate_says_nothing_of_capacity);
    tcase_add_test(tests, a_factor_far_from_one_waits_to_be_confirmed);
    tcase_add_test(tests, explain_gives_the_flags_of_the_chosen_layout);
    tcase_add_test(tests, uneven_pipelines_list_every_layer);
    tcase_add_test(tests, unknown_software_is_named);
    tcase_add_test(tests, an_impossible_layout_is_a_warning);
}
