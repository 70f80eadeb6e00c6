/* Per-token services, at their built-in prices. */
#include "tests/support/support.h"

#define HEADER "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour\n"
#define RENTAL HEADER "acme,h100,1,on-demand,,3\n"
/* On OpenRouter, Llama 3.1 8B is $0.05 a million tokens in and $0.08 out: $0.000066 a request. */
#define REQUEST_USD 0.000066

static const char *plan_of(const char *model, const char *fields, const char *more)
{
    return keep("{'start': '2027-01', 'horizon_months': 1, %s 'workloads': [{'kind': 'serving', "
                "'model': '%s', 'input_tokens': 1000, 'output_tokens': 200, %s}]}",
                more, model, fields);
}

static const char *small_plan(const char *fields)
{
    return plan_of("llama-3.1-8b", fields, "'only': {'providers': ['acme', 'openrouter']},");
}

static int service_count(const struct result *result)
{
    int count = 0;
    for (size_t i = 0; i < result->ranking.options.count; i++)
        count += result->ranking.options.items[i].lead->purchase == PURCHASE_API;
    return count;
}

START_TEST(it_charges_for_tokens_in_and_out)
{
    const struct result *result = rank_offers(RENTAL, small_plan("'peak_requests_per_s': 10"));
    const struct option *option = find_option(result, "openrouter", PURCHASE_API);
    struct sums sums = sum_ledger(result, option);
    /* 26,784,000 requests in January's 744 hours */
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_INPUT_TOKENS], 133920);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_OUTPUT_TOKENS], 42854);
    ck_assert_int_eq(sums.expense, 133920 + 42854);
    ck_assert(option->needs == (1U << NEED_API | 1U << NEED_MARKETPLACE) && option->rank == 2);
    assert_contains(warnings_of(result, option), "no latency guarantee");
    assert_lacks(warnings_of(result, option), "substitute");
}
END_TEST

START_TEST(it_charges_for_the_mean_traffic_and_not_for_headroom)
{
    const struct result *result = rank_offers(
        NULL, small_plan("'peak_requests_per_s': 10, 'headroom_share': 0.5, 'min_replicas': 3, "
                         "'hourly_traffic': [1,1,1,1,1,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]"));
    ck_assert_double_eq_tol(
        (double)find_option(result, "openrouter", PURCHASE_API)->totals.total_cents,
        100 * REQUEST_USD * 10 * 3600 * 6 * 31, 1);
}
END_TEST

START_TEST(its_bill_follows_growth_from_the_month_of_the_start)
{
    const struct result *result = rank_offers(
        NULL, "{'start': '2027-01', 'horizon_months': 3, 'workloads': [{'kind': 'serving', "
              "'model': 'llama-3.1-8b', 'input_tokens': 1000, 'output_tokens': 200, "
              "'peak_requests_per_s': 10, 'growth_per_month': 0.5, 'start_month': 2}]}");
    struct sums sums = sum_ledger(result, find_option(result, "openrouter", PURCHASE_API));
    ck_assert_int_eq(sums.cash_by_month[0], 0);
    ck_assert_double_eq_tol((double)sums.cash_by_month[1], 100 * REQUEST_USD * 10 * 3600 * 672, 1);
    ck_assert_double_eq_tol((double)sums.cash_by_month[2], 100 * REQUEST_USD * 15 * 3600 * 744, 1);
}
END_TEST

START_TEST(another_model_of_the_same_shape_is_labelled_a_substitute)
{
    const struct result *result =
        rank_offers(NULL, plan_of("llama-3.1-70b", "'peak_requests_per_s': 1", ""));
    assert_contains(warnings_of(result, find_option(result, "together", PURCHASE_API)),
                    "Llama-3.3-70B-Instruct-Turbo is a substitute for llama-3.1-70b");
    ck_assert_int_eq(service_count(result), 3); /* Groq and Cerebras have withdrawn theirs */
}
END_TEST

START_TEST(models_with_like_names_are_kept_apart)
{
    const struct app *app = open_app(NULL);
    const struct result *small =
        rank_with(app, plan_of("gpt-oss-20b", "'peak_requests_per_s': 1", ""));
    const struct result *large =
        rank_with(app, plan_of("gpt-oss-120b", "'peak_requests_per_s': 1", ""));
    ck_assert_str_eq(find_option(small, "openrouter", PURCHASE_API)->lead->instance,
                     "openai/gpt-oss-20b");
    ck_assert_str_eq(find_option(large, "openrouter", PURCHASE_API)->lead->instance,
                     "openai/gpt-oss-120b");
    ck_assert_int_eq(service_count(large), 7);
}
END_TEST

START_TEST(none_is_listed_for_another_shape_a_named_chip_or_training)
{
    const char *const plans[] = {
        plan_of("qwen3-8b", "'peak_requests_per_s': 1", ""),
        plan_of("llama-2-70b", "'peak_requests_per_s': 1", ""),
        plan_of("llama-3.1-8b", "'peak_requests_per_s': 1, 'chip': 'h100'", ""),
        "{'workloads': [{'kind': 'training', 'model': 'llama-3.1-8b', 'tokens': '1B'}]}"};
    const struct result *result = rank_offers(NULL, plans[_i]);
    ck_assert_uint_gt(result->ranking.options.count, 0);
    ck_assert_int_eq(service_count(result), 0);
}
END_TEST

START_TEST(once_accepted_it_can_come_first)
{
    const struct result *result =
        rank_offers(NULL, plan_of("llama-3.1-8b", "'peak_requests_per_s': 0.1",
                                  "'accept': ['api', 'marketplace'],"));
    ck_assert_int_eq(find_option(result, "openrouter", PURCHASE_API)->rank, 1);
}
END_TEST

static const char *reasons_at(const char *offers, double peak_requests_per_s)
{
    const cJSON *reason;
    const char *all = "";
    open_app(offers);
    write_file("s.json",
               json_of(small_plan(keep("'peak_requests_per_s': %g", peak_requests_per_s))));
    const cJSON *root = parse_json(gpuplan("rank", "s.json", "--format", "json").out);
    cJSON_ArrayForEach (reason, json_member(root, "reasons"))
        all = keep("%s %s", all, reason->valuestring);
    return all;
}

/* One chip at $1 an hour costs what 1 / 3600 / 0.000066 = 4.21 requests a second do. */
#define ONE_DOLLAR_CHIP HEADER "acme,h100,1,on-demand,,1\n"

START_TEST(the_ranking_gives_the_traffic_at_which_its_machines_pay)
{
    assert_contains(reasons_at(ONE_DOLLAR_CHIP, 5), "cheaper above a mean of 4.21 req/s");
}
END_TEST

START_TEST(it_claims_no_traffic_that_the_machines_were_not_sized_for)
{
    const char *reasons = reasons_at(ONE_DOLLAR_CHIP, 1);
    assert_lacks(reasons, "cheaper above");
    assert_contains(reasons, "`breakeven --option 2`");
}
END_TEST

/* A budget that tokens break at higher traffic does not hide the answer. */
START_TEST(breakeven_finds_the_traffic_above_which_self_hosting_wins)
{
    open_app(ONE_DOLLAR_CHIP);
    write_file("s.json", json_of(small_plan("'peak_requests_per_s': 1")));
    const cJSON *root = parse_json(gpuplan("breakeven", "s.json", "--option", "2", "--format",
                                           "json", "--set", _i ? "budget_usd=745" : "seed=1")
                                       .out);
    double requests_per_s = 1.0 / 3600 / REQUEST_USD;
    assert_near(number_at(root, "self_hosting_above_peak_requests_per_s"), requests_per_s, 0.005);
    assert_near(number_at(root, "price_to_win_factor"), requests_per_s, 0.001);
}
END_TEST

START_TEST(a_services_price_to_win_moves_all_its_workloads)
{
    const char *served = "{'kind': 'serving', 'model': 'llama-3.1-8b', 'peak_requests_per_s': 1}";
    open_app(RENTAL);
    write_file("s.json",
               json_of(keep("{'only': {'providers': ['acme', 'openrouter']}, 'workloads': "
                            "[%s, %s]}",
                            served, served)));
    const cJSON *root =
        parse_json(gpuplan("breakeven", "s.json", "--option", "2", "--format", "json").out);
    ck_assert_str_eq(text_at(json_member(root, "option"), "purchase"), "api");
    assert_near(number_at(root, "price_to_win_factor"),
                number_at(json_member(root, "against"), "present_value_usd") /
                    number_at(json_member(root, "option"), "present_value_usd"),
                0.001);
}
END_TEST

START_TEST(prefix_hits_are_billed_at_the_cached_rate_where_there_is_one)
{
    const struct result *result = rank_offers(
        "Vendor,Model,Input $/MTok,Cached input $/MTok,Output $/MTok\nacme,gpt-oss-120b,1,0.1,2\n",
        plan_of("gpt-oss-120b", "'peak_requests_per_s': 10, 'prefix_hit_share': 0.75", ""));
    /* 26,784 million input tokens, of which 20,088 million are hits. */
    const struct {
        const char *provider;
        int64_t input_cents, cached_cents;
    } sellers[] = {{"groq", 6696L * 33, 20088L * 17},
                   {"acme", 6696L * 100, 20088L * 10},
                   {"cerebras", 26784L * 35, 0}};
    for (size_t i = 0; i < COUNT_OF(sellers); i++) {
        struct sums sums =
            sum_ledger(result, find_option(result, sellers[i].provider, PURCHASE_API));
        ck_assert_int_eq(sums.cash_by_category[CATEGORY_INPUT_TOKENS], sellers[i].input_cents);
        ck_assert_int_eq(sums.cash_by_category[CATEGORY_CACHED_TOKENS], sellers[i].cached_cents);
    }
}
END_TEST

static const struct {
    const char *model;
    const char *provider;
    const char *item;
    bool is_substitute;
} matches[] = {
    {"llama-3.1-70b", "bedrock", "meta.llama3-1-70b-instruct-v1:0", false},
    {"llama-3.1-70b", "openrouter", "meta-llama/llama-3.1-70b-instruct", false},
    {"deepseek-v3", "bedrock", "deepseek.v3-v1:0", true},
    {"kimi-k2", "bedrock", "moonshot.kimi-k2-thinking", true},
    {"kimi-k2", "openrouter", "moonshotai/kimi-k2.5", true},
    {"qwen3-235b-a22b", "bedrock", "qwen.qwen3-235b-a22b-2507-v1:0", true},
    {"qwen3-32b", "openrouter", "qwen/qwen3-32b", false},
    {"qwen3-30b-a3b", "openrouter", "qwen/qwen3-30b-a3b", false},
    {"qwen3-coder-480b-a35b", "bedrock", "qwen.qwen3-coder-480b-a35b-v1:0", false},
    {"minimax-m2.5", "bedrock", "minimax.minimax-m2.5", false},
    {"gemma-3-12b", "openrouter", "google/gemma-3-12b-it", false},
};

START_TEST(a_sellers_name_for_a_model_is_matched)
{
    const char *only =
        keep("'accept': ['api'], 'only': {'providers': ['%s']},", matches[_i].provider);
    const struct result *result =
        rank_offers(NULL, plan_of(matches[_i].model, "'peak_requests_per_s': 1", only));
    const struct option *option = find_option(result, matches[_i].provider, PURCHASE_API);
    ck_assert_str_eq(option->lead->instance, matches[_i].item);
    assert_presence(warnings_of(result, option), "substitute", matches[_i].is_substitute);
}
END_TEST

START_TEST(a_smaller_or_later_model_is_not_taken_for_deepseek_v3)
{
    const struct result *result =
        rank_offers("Vendor,Model,Price per 1M tokens\nacme,DeepSeek-R1-Distill-Llama-70B,0.7\n",
                    plan_of("deepseek-v3", "'peak_requests_per_s': 1",
                            "'accept': ['api'], 'only': {'providers': ['acme', 'deepseek', "
                            "'baseten', 'together']},"));
    ck_assert_int_eq(service_count(result), 0);
}
END_TEST

SUITE(services)
{
    tcase_add_test(tests, prefix_hits_are_billed_at_the_cached_rate_where_there_is_one);
    tcase_add_loop_test(tests, a_sellers_name_for_a_model_is_matched, 0, COUNT_OF(matches));
    tcase_add_test(tests, a_smaller_or_later_model_is_not_taken_for_deepseek_v3);
    tcase_add_test(tests, it_charges_for_tokens_in_and_out);
    tcase_add_test(tests, it_charges_for_the_mean_traffic_and_not_for_headroom);
    tcase_add_test(tests, its_bill_follows_growth_from_the_month_of_the_start);
    tcase_add_test(tests, another_model_of_the_same_shape_is_labelled_a_substitute);
    tcase_add_test(tests, models_with_like_names_are_kept_apart);
    tcase_add_loop_test(tests, none_is_listed_for_another_shape_a_named_chip_or_training, 0, 4);
    tcase_add_test(tests, once_accepted_it_can_come_first);
    tcase_add_test(tests, the_ranking_gives_the_traffic_at_which_its_machines_pay);
    tcase_add_test(tests, it_claims_no_traffic_that_the_machines_were_not_sized_for);
    tcase_add_loop_test(tests, breakeven_finds_the_traffic_above_which_self_hosting_wins, 0, 2);
    tcase_add_test(tests, a_services_price_to_win_moves_all_its_workloads);
}
