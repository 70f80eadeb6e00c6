/* A plan that travels as one file. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/support.h"

#define HEADER "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour\n"
#define THERE "--db", "there.db"

static void succeed(struct outcome run)
{
    ck_assert_msg(run.status == 0, "%s", run.err);
}

/* It leans on a config, a trace, a chip, a calibration run and quotes. Returns its ranking. */
static const char *pack_rich_plan(void)
{
    write_file("chips.csv",
               "chip,vendor,memory_gb,memory_tb_s,tflops_bf16,scale_up_gb_s_per_direction\n"
               "z1,nvidia,96,3.1,900,450\n");
    succeed(gpuplan("import", "chips.csv"));
    write_file("quotes.csv", HEADER "acme,h100,8,reserved,12,13.37\nbolt,z1,8,on-demand,,9\n");
    succeed(gpuplan("import", "quotes.csv"));
    write_file("runs.csv", "model,chip,gpus,tp,input_tokens,output_tokens,concurrency,"
                           "output_tokens_per_s_per_gpu\nllama-3.1-8b,h100,1,1,1024,256,32,1700\n");
    succeed(gpuplan("calibrate", "runs.csv"));
    write_file("config.json", json_of("{'model_type': 'llama', 'num_hidden_layers': 30, "
                                      "'hidden_size': 4096, 'num_attention_heads': 32, "
                                      "'intermediate_size': 11008, 'vocab_size': 32000}"));
    struct buffer trace = {0};
    buffer_printf(&trace, "arrival_s,input_tokens,output_tokens\n");
    for (int i = 0; i < 9000; i++)
        buffer_printf(&trace, "%d,%d,%d\n", i * i / 900, 900 + i % 71, 200 + i % 13);
    write_file("trace.csv", trace.bytes);
    buffer_free(&trace);
    write_file("plan.json", json_of("{'workloads': [{'kind': 'serving', 'model': 'config.json', "
                                    "'trace': 'trace.csv'}]}"));
    struct outcome ranked = gpuplan("rank", "plan.json", "--format", "json");
    succeed(ranked);
    assert_contains(gpuplan("plans", "pack", "plan.json", "-o", "plan.gpuplan").err,
                    "2 confidential quotes, from acme, bolt");
    succeed(gpuplan("export", "plan.json", "-o", "here.csv"));
    succeed(run_program("rm", "plan.json", "config.json", "trace.csv"));
    return ranked.out;
}

START_TEST(it_ranks_the_same_on_a_fresh_store_and_on_one_with_other_quotes)
{
    const char *here = pack_rich_plan();
    assert_contains(here, "its trace covers");
    ck_assert(text_equal(gpuplan("rank", "plan.gpuplan", "--format", "json", THERE).out, here));
    write_file("other.csv", HEADER "cheap,h100,8,on-demand,,8\n");
    succeed(gpuplan("import", "other.csv", THERE));
    succeed(run_program("cp", "there.db", "before.db"));
    setenv("GPUPLAN_TODAY", "2028-02-02", 1);
    ck_assert(text_equal(gpuplan("rank", "plan.gpuplan", "--format", "json", THERE).out, here));
    ck_assert_str_eq(gpuplan("export", "plan.gpuplan", "-o", "-", THERE).out,
                     read_file("here.csv"));
    succeed(run_program("cmp", "there.db", "before.db"));
    assert_contains(gpuplan("rank", "plan.gpuplan", "--today", "2028-02-02", THERE).err,
                    "2027-01, and all its months are in the past");
    struct stat file;
    ck_assert_int_eq(stat("plan.gpuplan", &file), 0);
    ck_assert_uint_eq(file.st_mode & 0777, 0600);
}
END_TEST

START_TEST(its_plan_and_quotes_can_be_taken_into_the_store_once)
{
    pack_rich_plan();
    assert_contains(gpuplan("plans", "unpack", "plan.gpuplan", THERE).err, "added 2 quotes");
    assert_contains(gpuplan("plans", "unpack", "plan.gpuplan", THERE).err, "called 'plan' already");
    assert_contains(gpuplan("plans", "unpack", "plan.gpuplan", "again", THERE).err,
                    "added 0 quotes (2 already stored)");
    unlink("plan.gpuplan");
    const char *ranked = gpuplan("rank", "plan", "--format", "csv", THERE).out;
    assert_row(parse_csv(ranked), "provider=bolt|chip=z1|purchase=on-demand");
    succeed(gpuplan("undo", THERE));
    assert_lacks(gpuplan("quotes", THERE).out, "acme");
}
END_TEST

START_TEST(an_approved_plan_keeps_its_config_and_its_trace)
{
    pack_rich_plan();
    succeed(gpuplan("approve", "plan.gpuplan", "--name", "fy27"));
    ck_assert_str_eq(gpuplan("export", "fy27", "-o", "-").out, read_file("here.csv"));
    const struct grid *rows = parse_csv(gpuplan("diff", "fy27", "--format", "csv").out);
    ck_assert_str_eq(csv_cell(rows, 1, "comparison"), "same-choice");
    ck_assert_str_eq(csv_cell(rows, 1, "change_usd"), "0.00");
}
END_TEST

START_TEST(quotes_that_the_plan_rules_out_stay_at_home)
{
    open_app(HEADER "acme,h100,8,on-demand,,16\nsecret,h100,8,on-demand,,12\n");
    assert_contains(
        gpuplan("plans", "pack", "lora-8b", "--set", "only.providers=acme,aws", "-o", "a.gpuplan")
            .err,
        "Left out 1 quote");
    assert_contains(read_file("a.gpuplan"), "\"acme\"");
    assert_lacks(read_file("a.gpuplan"), "secret");
}
END_TEST

START_TEST(a_bad_or_newer_file_is_refused)
{
    static const char *const cases[][2] = {
        {"s/\"gpuplan_pack\": 1/\"gpuplan_pack\": 2/", "packed by a newer gpuplan"},
        {"s/\"h100\"/\"h200\"/", "changed or damaged"},
        {"200,$d", "not a whole packed plan"},
        {"/gpuplan_pack/d", "is not a packed plan"},
        {"d", "is empty"}};
    succeed(gpuplan("plans", "pack", "lora-8b", "-o", "good.gpuplan"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("bad.gpuplan", run_program("sed", cases[i][0], "good.gpuplan").out);
        struct outcome run = gpuplan("rank", "bad.gpuplan");
        ck_assert_int_eq(run.status, 1);
        assert_contains(run.err, "bad.gpuplan");
        assert_contains(run.err, cases[i][1]);
        assert_contains(gpuplan("plans", "unpack", "bad.gpuplan").err, cases[i][1]);
    }
    assert_contains(gpuplan("plans").err, "no plan is saved");
    assert_contains(gpuplan("plans", "pack", "lora-8b", "-o", "a.json").err, "ends in .gpuplan");
    ck_assert_int_eq(gpuplan("plans", "pack", "lora-8b").status, 2);
}
END_TEST

SUITE(packs)
{
    tcase_add_test(tests, it_ranks_the_same_on_a_fresh_store_and_on_one_with_other_quotes);
    tcase_add_test(tests, its_plan_and_quotes_can_be_taken_into_the_store_once);
    tcase_add_test(tests, an_approved_plan_keeps_its_config_and_its_trace);
    tcase_add_test(tests, quotes_that_the_plan_rules_out_stay_at_home);
    tcase_add_test(tests, a_bad_or_newer_file_is_refused);
}
