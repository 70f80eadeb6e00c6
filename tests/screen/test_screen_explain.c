/* The Explain, Compare and Break-even views, and gpuplan compare. */
#include "app/analysis/what_if.h"
#include "report/explain/parts.h"
#include "tests/support/screen.h"

/* One machine for 2027, which has 8,760 hours, at no discount: $175,200 from alpha, $210,240 from
 * beta, and $262,800 from gamma. */
static void enter_quotes(void)
{
    write_file("quotes.csv", "provider,instance,chip,chips_per_instance,purchase,term_months,usd_"
                             "per_hour,upfront_usd,sla\n"
                             "alpha,a8,h100,8,reserved,12,10,87600,99.9% uptime\n"
                             "beta,b8,h100,8,reserved,12,24,,\n"
                             "gamma,c8,h100,8,on-demand,,30,,\n");
    write_file(
        "plan.json",
        json_of("{'start': '2027-01', 'horizon_months': 12, 'assumptions': {'discount_rate': 0},"
                "'only': {'providers': ['alpha', 'beta', 'gamma']},"
                "'workloads': [{'name': '研究', 'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"));
    struct outcome run = gpuplan("import", "quotes.csv", "--as-of", TEST_TODAY);
    ck_assert_msg(run.status == 0, "%s", run.err);
}

START_TEST(compare_gives_exact_figures_and_prices_to_win)
{
    enter_quotes();
    const struct grid *grid = parse_csv(gpuplan("compare", "plan.json", "--format", "csv").out);
    assert_row(grid, "rank=1|total_usd=175200.00|upfront_usd=87600.00|compute_usd=87600.00|over_"
                     "cheapest_usd=0.00|"
                     "price_to_win_against=2|sla=99.9% uptime|exit_rights=not stated");
    assert_row(grid, "rank=2|total_usd=210240.00|over_cheapest_usd=35040.00|price_to_win_against=1|"
                     "sla=not stated");
    assert_near(strtod(csv_cell(grid, 1, "price_to_win_factor"), NULL), 24.0 / 20, 1e-5);
    assert_near(strtod(csv_cell(grid, 2, "price_to_win_usd_per_hour"), NULL), 20, 1e-5);

    const cJSON *json =
        parse_json(gpuplan("compare", "plan.json", "--options", "3,2", "--format", "json").out);
    const cJSON *gamma = cJSON_GetArrayItem(cJSON_GetObjectItem(json, "comparison"), 0);
    assert_near(number_at(gamma, "price_to_win_usd_per_gpu_hour"), 24.0 / 8, 1e-5);
    assert_near(number_at(gamma, "price_to_beat_first_factor"), 20.0 / 30, 1e-5);
    assert_near(number_at(gamma, "first_month_cash_usd"), 31 * 24 * 30, 1e-9);
    assert_contains(gpuplan("compare", "plan.json", "--options", "2").out, "$210,240");
}
END_TEST

START_TEST(compare_refuses_a_bad_list)
{
    static const char *const cases[][2] = {{"1,x", "write it like 1,3,7"},
                                           {"1,", "write it like"},
                                           {"0", "write it like"},
                                           {"1,4", "there is no option 4"},
                                           {"2,2", "named twice"}};
    enter_quotes();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome run = gpuplan("compare", "plan.json", "--options", cases[i][0]);
        ck_assert_int_eq(run.status, 1);
        assert_contains(run.err, "--options");
        assert_contains(run.err, cases[i][1]);
    }
}
END_TEST

/* A token costs two operations a parameter forward and six in training (Kaplan et al., 2020), and
 * Llama 3.1 8B multiplies by 7.5B of its 8.03B. Attention adds little at these lengths. */
START_TEST(roofline_points_follow_the_parameter_count)
{
    const struct result *result =
        rank_with(open_app(NULL), "{'only': {'chips': ['h100']}, 'workloads': [{'kind': "
                                  "'training', 'model': 'llama-3.1-8b', 'tokens': '1B',"
                                  "'seq_len': 512, 'global_batch': 256, 'deadline_days': 14},"
                                  "{'kind': 'serving', 'model': 'llama-3.1-8b', 'weights': 'bf16', "
                                  "'mig': false, 'peak_requests_per_s': 0.1,"
                                  "'input_tokens': 512, 'output_tokens': 64}]}");
    const struct option *option = result->ranking.options.items;
    struct placement run = option_placement(option, 0);
    struct chip_parts training = chip_parts_of(&result->plan, run);
    struct chip_parts serving = chip_parts_of(&result->plan, option_placement(option, 1));
    assert_near(training.steps[0].work.flops * run.assignment->size->gpus, 6 * 7.5e9 * 512 * 256,
                0.02);
    assert_near(serving.steps[0].work.flops, 2 * 7.5e9, 0.03);
    assert_near(serving.steps[0].work.bytes, 2 * 7.5e9, 0.03);
    assert_near(serving.steps[1].work.flops, 2 * (7.5e9 - 128256.0 * 4096) * 512, 0.02);
}
END_TEST

START_TEST(no_point_is_above_the_roof)
{
    static const char *const examples[] = {"finetune-70b", "chat-70b", "serve-deepseek", "lora-8b"};
    const struct result *result = rank_with(open_app(NULL), gpuplan("examples", examples[_i]).out);
    ck_assert_uint_gt(result->ranking.options.count, 10);
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        struct placement at;
        for (int p = 0; p < placements_of(&result->ranking.options.items[i], p, &at); p++) {
            struct chip_parts parts = chip_parts_of(&result->plan, at);
            for (const struct step_parts *step = parts.steps; step < parts.steps + parts.step_count;
                 step++) {
                ck_assert_double_lt(step->work.flops / step->total_s, parts.peak_flops);
                ck_assert_double_lt(step->work.bytes / step->total_s, parts.peak_bytes_per_s);
            }
        }
    }
}
END_TEST

START_TEST(cancelled_questions_end_with_no_answer)
{
    struct app *app = open_app(NULL);
    const struct result *result = rank_with(app, read_file(THREE_WORKLOADS));
    const struct option *options = result->ranking.options.items;
    atomic_bool stop = true;
    struct question q = {app, result, false};
    struct table tables[4];
    struct error err;
    app->stop = &stop;
    ck_assert(!what_if_sweep(&q, "horizon_months=12..60:40", &tables[0], &err));
    ck_assert_uint_eq(table_rows(&tables[0]), 1);
    what_if_frontier(&q, NULL, &tables[1], &err);
    ck_assert_uint_eq(table_rows(&tables[1]), 0);
    tables[2] = what_if_horizons(&q, &options[0], &options[1]);
    ck_assert_str_eq(table_cell(&tables[2], 0, 1), "");
    tables[3] = what_if_sensitivity(&q);
    ck_assert_uint_gt(table_rows(&tables[3]), 0);
    ck_assert(isinf(what_if_self_hosting_factor(&q, options)));
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        table_free(&tables[i]);
    app->stop = NULL;
}
END_TEST

START_TEST(drill_from_the_total_to_a_source)
{
    enter_quotes();
    open_screen("C.UTF-8", "plan.json");
    type("2", "]");
    expect("Option 2: ");
    assert_lacks(expect("$210,240.00"), "compute");
    click("Cost of beta");
    click("compute");
    expect_both("instance-hours x the hourly rate", "8,760 instance-hours x $24.00");
    click("price of each");
    expect_both("as of " TEST_TODAY, "quotes.csv");
    type("Enter");
    expect_no("price of each");
    type("Tab");
    expect_both("Cost by part", "$210k 100.0%");
    type("Tab");
    expect_both("names no model", "研究");
}
END_TEST

START_TEST(each_workload_has_its_charts)
{
    open_screen("C", THREE_WORKLOADS);
    type("2");
    click("Roofline");
    expect_both("training: ", "2,250 TFLOP/s in bf16");
    type("n");
    expect_both("decode: ", "prefill: ");
    for (int turn = 0; turn < 8 && !strstr(expect("Roofline"), "training: "); turn++)
        type("n");
    type("Left");
    expect("optimizer");
    resize_screen(200, 60);
    const char *screen = expect("From the total down");
    assert_contains(screen, "By workload");
    assert_contains(screen, "One training step");
    for (const char *c = screen; *c; c++)
        ck_assert_int_lt((unsigned char)*c, 0x80);
}
END_TEST

START_TEST(compare_quotes_then_drop_and_add_one)
{
    enter_quotes();
    open_screen("C.UTF-8", "plan.json");
    type("3");
    const char *screen = expect("$2.50 v. #1");
    assert_contains(screen, "showing your quotes");
    assert_contains(screen, "+$35.0k (20.0%)");
    type("Enter");
    expect("≠ present value");
    type("End");
    expect_both("99.9% uptime", "  exit rights     not stated");
    type("f");
    assert_contains(expect_no("exit rights"), "≠ SLA");
    type("Home", "d", "alpha", "Enter");
    assert_lacks(expect("+$52.6k (25.0%)"), "Nothing is marked");
    type("d");
    expect("Compare needs two");
    type("a", "nobody", "Enter");
    expect("No option matches");
    type("C-u", "1", "Enter");
    expect("+$87.6k (50.0%)");
}
END_TEST

/* Alpha has paid 87,600 + 10h and gamma 30h: level at 4,380 hours, which is in July. */
START_TEST(find_where_a_commitment_pays)
{
    enter_quotes();
    open_screen("C.UTF-8", "plan.json");
    type("4");
    expect("Option 2: *beta");
    type("Right");
    expect_both("Use does not decide", "level at 67%");
    type("Left");
    type("a", "gamma", "Enter");
    expect_both("option 3 is level with option 1 at $20.00", "They cross in 2027-07");
    type("Tab");
    expect("level at 67%");
    type("x", "Tab");
    expect_both("$526k", "● Option 3: ");
    type("s", "gpus", "Enter", "8,many", "Enter");
    expect("Enter changes the range.");
    type("Enter", "End", "BSpace", "BSpace", "BSpace", "BSpace", "24", "Enter");
    expect_both("+$350k", "研究.gpus=8,24");
}
END_TEST

START_TEST(sensitivity_leads_to_a_sweep_and_days_follow_the_command)
{
    const struct grid *frontier = parse_csv(gpuplan("frontier", "lora-8b", "--format", "csv").out);
    open_screen("C.UTF-8", "lora-8b");
    type("4");
    click("Days");
    expect(keep("%.2f  %s", strtod(csv_cell(frontier, 1, "days"), NULL),
                csv_cell(frontier, 1, "winner")));
    click("Sensitivity");
    click(".tokens");
    type("Enter");
    expect("[Sweep]");
    expect_both("over least", ".tokens=");
}
END_TEST

START_TEST(a_plan_with_no_option_can_still_be_swept)
{
    enter_quotes();
    open_screen("C.UTF-8", "plan.json --set budget_usd=1000");
    for (const char *view = "234"; *view; view++) {
        type("1");
        expect_no("1 shows which limit");
        type(keep("%c", *view), "Enter", "Tab", "a", "Down");
        expect("1 shows which limit to relax");
    }
    type("s", "budget", "Enter", "100k,200k", "Enter");
    expect_both("none is feasible", "$175k");
}
END_TEST

SUITE(screen_explain)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, compare_gives_exact_figures_and_prices_to_win);
    tcase_add_test(tests, compare_refuses_a_bad_list);
    tcase_add_test(tests, roofline_points_follow_the_parameter_count);
    tcase_add_loop_test(tests, no_point_is_above_the_roof, 0, 4);
    tcase_add_test(tests, cancelled_questions_end_with_no_answer);
    tcase_add_test(tests, drill_from_the_total_to_a_source);
    tcase_add_test(tests, each_workload_has_its_charts);
    tcase_add_test(tests, compare_quotes_then_drop_and_add_one);
    tcase_add_test(tests, find_where_a_commitment_pays);
    tcase_add_test(tests, sensitivity_leads_to_a_sweep_and_days_follow_the_command);
    tcase_add_test(tests, a_plan_with_no_option_can_still_be_swept);
}
