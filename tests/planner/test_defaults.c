/* Defaults that would otherwise give a wrong answer. Today is 2026-12-25. */

#include "planner/plan/fields.h"
#include "report/describe/describe.h"
#include "tests/support/screen.h"
#include "tests/support/stores.h"
#include "tests/support/support.h"

#define RENT                                                                                       \
    "provider,chip,chips_per_instance,purchase,usd_per_hour,network_gbps_per_gpu\n"                \
    "rent,h100,8,on-demand,32,400\n"
#define PLAN(top, workloads)                                                                       \
    "{'only': {'providers': ['rent']}, " top "'workloads': [" workloads "]}"
#define NODE(more) "{'name': 'pool', 'kind': 'capacity', 'chip': 'h100', 'gpus': 8" more "}"
#define CHAT(model, more)                                                                          \
    "{'name': 'chat', 'kind': 'serving', 'model': '" model "', 'peak_requests_per_s': 5" more "}"
#define TUNE(more)                                                                                 \
    "{'name': 'tune', 'kind': 'training', 'model': 'llama-3.1-8b', 'tokens': '20B', "              \
    "'storage_gb': 0" more "}"

static const cJSON *first_in(const cJSON *object, const char *list)
{
    return cJSON_GetArrayItem(json_member(object, list), 0);
}

static const char *headline(const struct result *result)
{
    struct buffer text = {0};
    describe_recommendation(&result->ranking, &text);
    const char *kept = keep("%s", text.bytes);
    buffer_free(&text);
    return kept;
}

static double miss_chance(const char *example, const char *confidence)
{
    const cJSON *answer =
        answer_of("rank", example, "--set", keep("deadline_confidence=%s", confidence));
    return number_at(first_in(first_in(answer, "options"), "workloads"), "deadline_miss_chance");
}

START_TEST(a_run_is_sized_to_meet_its_deadline_nine_times_in_ten)
{
    const char *example = _i ? "pretrain-405b" : "finetune-70b";
    ck_assert_double_le(miss_chance(example, ""), 0.1);
    ck_assert_double_le(miss_chance(example, "97%"), 0.03);
}
END_TEST

/* Halfway to its deadline on one node, a run is safe. At 90% of it, it needs more. */
START_TEST(the_margin_takes_more_chips_and_can_be_given_up)
{
    const struct app *app = open_app(RENT);
    const char *plan =
        PLAN("'assumptions': {'deadline_confidence': %g}, ", TUNE(", 'deadline_days': %.3f"));
    const struct size *roomy =
        rank_with(app, keep(plan, 0.9, 30.0))->ranking.options.items->purchases->assignments->size;
    double days = roomy->hours / 24 / 0.9;
    const struct result *bare = rank_with(app, keep(plan, 0.5, days));
    const struct result *safe = rank_with(app, keep(plan, 0.9, days));
    ck_assert_int_eq(option_gpus(&bare->plan, bare->ranking.options.items), roomy->gpus);
    ck_assert_int_gt(option_gpus(&safe->plan, safe->ranking.options.items), roomy->gpus);
}
END_TEST

static enum format weights_of(const struct app *app, const char *workload)
{
    return plan_workload(&rank_with(app, keep(PLAN("", "%s"), workload))->plan, 0)->weights;
}

START_TEST(weights_are_served_as_they_are_published)
{
    const struct app *app = open_app(RENT);
    ck_assert_int_eq(weights_of(app, CHAT("gpt-oss-120b", "")), FORMAT_FP4);
    ck_assert_int_eq(weights_of(app, CHAT("deepseek-v3", "")), FORMAT_FP8);
    ck_assert_int_eq(weights_of(app, CHAT("deepseek-v3", ", 'weights': 'bf16'")), FORMAT_BF16);
    ck_assert_int_eq(weights_of(app, CHAT("llama-3.1-8b", "")), FORMAT_BF16);
    write_file("config.json", json_of("{'num_hidden_layers': 8, 'hidden_size': 1024, "
                                      "'num_attention_heads': 8, 'intermediate_size': 2816, "
                                      "'vocab_size': 32000, 'hidden_act': 'silu'}\n"));
    ck_assert_int_eq(weights_of(app, CHAT("config.json", "")), FORMAT_BF16);
    write_file("hf_quant_config.json",
               json_of("{'quantization': {'quant_algo': 'NVFP4', 'kv_cache_quant_algo': 'FP8'}}"));
    ck_assert_int_eq(weights_of(app, CHAT("config.json", "")), FORMAT_FP4);
    write_file("hf_quant_config.json", "{\n\"quantization\": }");
    assert_contains(gpuplan("model", "config.json").err, "hf_quant_config.json:2");
}
END_TEST

START_TEST(the_weights_follow_a_change_of_model)
{
    write_file("plan.json", json_of(PLAN("", CHAT("deepseek-v3", ""))));
    open_app(RENT);
    open_screen("C.UTF-8", "plan.json");
    type("/", "weights", "Enter", "Escape");
    expect("fp8");
    ck_assert_int_eq(gpuplan("plans", "save", "plan.json", "mine").status, 0);
    assert_lacks(gpuplan("plans", "show", "mine").out, "weights");
    open_screen("C.UTF-8", "mine --set model=llama-3.1-8b");
    type("/", "weights", "Enter", "Escape");
    expect_no("fp8");
}
END_TEST

START_TEST(commands_refuse_a_share_that_may_be_a_percentage)
{
    open_app(RENT);
    write_file("plan.json", json_of(PLAN("'horizon_months': 2,\n",
                                         CHAT("llama-3.1-8b", ", 'growth_per_month': 5"))));
    struct outcome run = gpuplan("rank", "plan.json");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err,
                    "plan.json:2: workloads[0].growth_per_month: 5 is ambiguous; write 5% or 500%");
    ck_assert_int_eq(gpuplan("plans", "save", "plan.json", "mine").status, 1);
    assert_contains(gpuplan("rank", "chat-70b", "--set", "growth_per_month=1").err, "1% or 100%");
    assert_contains(gpuplan("rank", "chat-70b", "--set", "headroom_share=20").err, "write 20%");
    assert_contains(gpuplan("rank", "lora-8b", "--set", "allowance_share=30").err, "30% or 3000%");
    ck_assert_int_eq(
        gpuplan("plans", "save", "plan.json", "mine", "--set", "growth_per_month=500%").status, 0);
    assert_contains(gpuplan("plans", "show", "mine").out, "\"growth_per_month\": \"500%\"");
    ck_assert_uint_eq(table_of("sweep", "mine", "growth_per_month=50%..150%:3")->count, 4);
}
END_TEST

START_TEST(the_screen_asks_what_such_a_share_means)
{
    open_app(RENT);
    write_file("plan.json", json_of(PLAN("'horizon_months': 2, ",
                                         CHAT("llama-3.1-8b", ", 'growth_per_month': 5"))));
    open_screen("C.UTF-8", "plan.json");
    type("Escape", "x");
    expect("Is it (a) 5% or (b) 500%?");
    type(_i ? "b" : "a", "w", "Enter");
    assert_contains(read_file("plan.json"),
                    _i ? "\"growth_per_month\": \"500%\"" : "\"growth_per_month\": 0.05");
}
END_TEST

START_TEST(a_stored_growth_keeps_its_meaning)
{
    restore_dump("released/store-4.sql");
    sql("INSERT INTO plans (name, scenario, saved_on) VALUES ('fast', '{\"horizon_months\": 2, "
        "\"workloads\": [{\"kind\": \"serving\", \"model\": \"llama-3.1-8b\", "
        "\"peak_requests_per_s\": 1, \"growth_per_month\": 1.5}]}', 20800)");
    ck_assert_int_eq(gpuplan("rank", "fast").status, 0);
    assert_contains(gpuplan("plans", "show", "fast").out, "\"growth_per_month\": \"150%\"");
}
END_TEST

START_TEST(what_is_past_the_horizon_is_in_the_headline_and_the_approval)
{
    const struct app *app = open_app(RENT);
    const struct result *whole = rank_with(app, PLAN("", TUNE(", 'runs': 8, 'every_months': 3")));
    ck_assert_int_eq(whole->plan.horizon_months, 22);
    assert_lacks(headline(whole), "not the plan as written");
    write_file("plan.json",
               json_of(PLAN("'horizon_months': 12, ",
                            TUNE(", 'runs': 8, 'every_months': 3") "," NODE(", 'months': 13"))));
    const char *said =
        "4 of tune's 8 runs are past the horizon; 1 month of pool is past the horizon";
    assert_contains(text_at(answer_of("rank", "plan.json"), "recommendation"), said);
    assert_contains(gpuplan("approve", "plan.json", "--name", "fy27").err, said);
    ck_assert_int_eq(gpuplan("export", "fy27", "-o", "memo.md").status, 0);
    assert_contains(read_file("memo.md"), "1 month of pool is past the horizon");
}
END_TEST

/* December to February has 2,160 hours. */
START_TEST(months_that_are_gone_are_not_bought)
{
    const struct result *result =
        rank_offers(RENT, PLAN("'start': '2026-09', 'horizon_months': 6, ", NODE("")));
    struct sums sums = sum_ledger(result, result->ranking.options.items);
    ck_assert_int_eq(sums.cash, 2160L * 3200);
    ck_assert_int_eq(sums.cash_by_month[0] + sums.cash_by_month[1] + sums.cash_by_month[2], 0);
    assert_contains(headline(result), "the 3 months before 2026-12 are past");
}
END_TEST

START_TEST(nothing_is_ordered_or_paid_in_the_past)
{
#define GROWING CHAT("llama-3.1-70b", ", 'growth_per_month': 0.1, 'months': 12")
#define REPEATED TUNE(", 'runs': 4, 'every_months': 4")
    const char *plan = "{'start': '2026-06', 'horizon_months': 48, "
                       "'workloads': [" NODE("") "," GROWING "," REPEATED "]}";
    const struct result *result = rank_with(open_app(NULL), plan);
    ck_assert_uint_gt(result->ranking.options.count, 20);
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        struct sums sums = sum_ledger(result, &result->ranking.options.items[i]);
        for (int month = 0; month < 6; month++)
            ck_assert_int_eq(sums.cash_by_month[month], 0);
    }
    assert_near(load_profile_top_requests_per_s(&result->plan, 1), 5 * pow(1.1, 11), 1e-12);
    assert_contains(headline(result), "2 runs of tune are past");
}
END_TEST

START_TEST(work_whose_time_has_passed_is_moved)
{
    const struct app *app = open_app(RENT);
    const struct result *all =
        rank_with(app, PLAN("'start': '2025-01', 'horizon_months': 1, ", NODE("")));
    ck_assert_int_eq(all->ranking.options.items->totals.total_cents, 744L * 3200);
    assert_contains(headline(all), "it is moved to 2027-01");
    assert_contains(headline(rank_with(app, PLAN("'start': '2026-09', ", NODE("") "," TUNE("")))),
                    "tune is moved to 2026-12");
}
END_TEST

START_TEST(an_approval_keeps_the_defaults_that_it_froze)
{
    restore_dump("released/store-4.sql");
    const cJSON *plan = parse_json(gpuplan("plans", "show", "fy27").out);
    const cJSON *assumed = json_member(plan, "assumptions");
    ck_assert(cJSON_IsFalse(json_member(first_in(plan, "workloads"), "cluster")));
    ck_assert_double_eq(number_at(assumed, "deadline_confidence"), 0.5);
    ck_assert_double_eq(number_at(assumed, "price_spread"), 1.25);
    ck_assert_str_eq(text_at(assumed, "renewals"), "quoted");
    assert_lacks(gpuplan("plans", "show", "research").out, "deadline_confidence");
    struct outcome later = gpuplan("diff", "fy27", "--today", "2027-08-01");
    ck_assert_msg(later.status == 0, "%s", later.err);
    assert_contains(later.out, "same choice");
}
END_TEST

SUITE(defaults)
{
    use_screen_buffer(tests);
    tcase_add_loop_test(tests, a_run_is_sized_to_meet_its_deadline_nine_times_in_ten, 0, 2);
    tcase_add_test(tests, the_margin_takes_more_chips_and_can_be_given_up);
    tcase_add_test(tests, weights_are_served_as_they_are_published);
    tcase_add_test(tests, the_weights_follow_a_change_of_model);
    tcase_add_test(tests, commands_refuse_a_share_that_may_be_a_percentage);
    tcase_add_loop_test(tests, the_screen_asks_what_such_a_share_means, 0, 2);
    tcase_add_test(tests, a_stored_growth_keeps_its_meaning);
    tcase_add_test(tests, what_is_past_the_horizon_is_in_the_headline_and_the_approval);
    tcase_add_test(tests, months_that_are_gone_are_not_bought);
    tcase_add_test(tests, nothing_is_ordered_or_paid_in_the_past);
    tcase_add_test(tests, work_whose_time_has_passed_is_moved);
    tcase_add_test(tests, an_approval_keeps_the_defaults_that_it_froze);
}
