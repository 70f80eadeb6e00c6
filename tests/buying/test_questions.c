/* Regions, priced holdings, cases, and the questions that finance asks. */
#include "tests/support/support.h"

#define HEADER "provider,region,chip,chips_per_instance,purchase,term_months,usd_per_hour\n"
#define RENT HEADER "acme,us-east,h100,8,on-demand,,20\n"
#define BOTH RENT "acme,us-east,h100,8,reserved,12,12\n"
#define PLAN(months, workloads, more)                                                              \
    "{'start': '2027-01', 'horizon_months': " #months ", 'only': {'providers': ['acme']}, "        \
    "'assumptions': {'trials': 0, 'discount_rate': 0, 'cases_known_month': 13}, "                  \
    "'workloads': [" workloads "]" more "}"
#define POOL(name, gpus, more)                                                                     \
    "{'name': '" name                                                                              \
    "', 'kind': 'capacity', 'chip': 'h100', 'cluster': false, 'gpus': " #gpus more "}"
#define IN(region) ", 'regions': ['" region "']"
#define HOLDING(more) ", 'holdings': [{'chip': 'h100', 'gpus': 8" more "}]"
#define CASES(low)                                                                                 \
    ", 'cases': [{'name': 'low', 'weight': " #low ", 'set': {'a.gpus': 8}}, "                      \
    "{'name': 'high', 'weight': 0.25, 'set': {'a.gpus': 32}}]"
#define CHAT                                                                                       \
    "{'name': 'chat', 'kind': 'serving', 'model': 'llama-3.1-70b', 'peak_requests_per_s': 40, "    \
    "'input_tokens': 1500, 'output_tokens': 500, 'tpot_ms': 25, 'storage_gb': 0}"

static const cJSON *first_of(const char *plan)
{
    write_file("plan.json", json_of(plan));
    const cJSON *options = json_member(answer_of("rank", "plan.json"), "options");
    ck_assert(options && options->child);
    return options->child;
}

static double usd_for(const char *plan)
{
    return number_at(first_of(plan), "total_usd");
}

/* The cases are known in January 2028, when the work starts. A year of one machine at $12 an hour
 * has to be signed now only if its quote has expired by then. */
START_TEST(an_order_that_the_cases_leave_open_is_not_signed_now)
{
    open_app(keep("provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,"
                  "available_from,valid_until\nacme,h100,8,reserved,12,12,2028-01-01,%s\n",
                  _i ? "2027-12-31" : "2028-01-01"));
    const cJSON *first = first_of(PLAN(24, POOL("a", 8, ", 'start_month': 13"), CASES(0.25)));
    ck_assert_double_eq(number_at(first, "total_usd"), 8784 * 12);
    ck_assert_double_eq(number_at(first, "signed_usd"), _i ? 8784 * 12 : 0);
}
END_TEST

START_TEST(nothing_is_pooled_across_regions)
{
    open_app(RENT "acme,eu-west-1,h100,8,on-demand,,25\n");
    ck_assert_double_eq(usd_for(PLAN(1, POOL("a", 8, IN("us")) "," POOL("b", 8, IN("eu")), "")),
                        744 * (20 + 25));
    ck_assert_double_eq(usd_for(PLAN(1, POOL("b", 8, IN("eu")), HOLDING(IN("us")))), 744 * 25);
    ck_assert_double_eq(usd_for(PLAN(1, POOL("b", 8, IN("eu")), HOLDING(IN("eu")))), 0);
    ck_assert_double_eq(
        usd_for(PLAN(1, POOL("a", 4, IN("us")) "," POOL("b", 4, IN("eu")), HOLDING(IN("us")))),
        744 * 25);
}
END_TEST

START_TEST(a_holding_is_in_the_budget_used_or_not)
{
    open_app(RENT "acme,eu-west-1,h100,8,on-demand,,25\n");
    const cJSON *first = first_of(PLAN(1, POOL("a", 16, ""), HOLDING(", 'usd_per_gpu_hour': 2")));
    ck_assert_double_eq(number_at(first, "total_usd"), 744 * (20 + 8 * 2));
    ck_assert_double_eq(number_at(first, "signed_usd"), 0);
    const char *memo = gpuplan("export", "plan.json", "-o", "memo.md").err;
    assert_lacks(memo, "gpuplan:");
    assert_contains(read_file("memo.md"), "8 h100 already held");
    ck_assert_double_eq(
        usd_for(PLAN(1, POOL("b", 8, IN("eu")), HOLDING(", 'usd_per_gpu_hour': 2" IN("us")))),
        744 * (25 + 8 * 2));
    static const char *const files[] = {"memo.md", "plan.xlsx", "ledger.csv"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        ck_assert_int_eq(gpuplan("export", "plan.json", "-o", files[i]).status, 0);
    ck_assert_int_eq(gpuplan("explain", "plan.json").status, 0);
}
END_TEST

/* A node is worth committing to if its chance of use is over 12 / 20. */
static const struct {
    const char *plan;
    double nodes;
    double regrets[3]; /* an hour */
} hedges[] = {
    {PLAN(12, POOL("a", 16, ""), CASES(0.25)), 2, {0, 12, 2 * 8}},
    {PLAN(12, POOL("a", 16, ""), CASES(0.5)), 1, {8, 0, 3 * 8}},
};

START_TEST(one_commitment_is_chosen_across_the_cases)
{
    static const double wanted_nodes[] = {2, 1, 4};
    open_app(BOTH);
    const cJSON *first = first_of(hedges[_i].plan);
    const cJSON *own = json_member(first, "cases")->child;
    double mean_usd = 0;
    ck_assert_double_eq(number_at(first, "signed_usd"), hedges[_i].nodes * 12 * 8760);
    for (size_t i = 0; i < COUNT_OF(wanted_nodes); i++, own = own->next) {
        double rented = double_max(0, wanted_nodes[i] - hedges[_i].nodes);
        ck_assert_double_eq(number_at(own, "total_usd"),
                            (hedges[_i].nodes * 12 + rented * 20) * 8760);
        ck_assert_double_eq(number_at(own, "regret_usd"), hedges[_i].regrets[i] * 8760);
        mean_usd += number_at(own, "weight") * number_at(own, "total_usd");
    }
    ck_assert_double_eq(number_at(first, "expected_present_value_usd"), mean_usd);
    assert_row(table_of("cases", "plan.json"), "committed_gpus=0|case=high|total_usd=700800.00");
}
END_TEST

static const char *const bad_cases[][2] = {
    {PLAN(1, POOL("a", 8, ""), CASES(0.9)), "more than 1"},
    {PLAN(1, POOL("b", 8, ""), CASES(0.1)), "cases[0].set.a.gpus"},
    {PLAN(1, POOL("a", 8, ""), ", 'cases': [{'name': 'plan', 'weight': 0.1, 'set': {}}]"),
     "a short name of its own"},
};

START_TEST(a_bad_case_is_named)
{
    write_file("plan.json", json_of(bad_cases[_i][0]));
    assert_contains(gpuplan("rank", "plan.json").err, bad_cases[_i][1]);
}
END_TEST

START_TEST(a_token_bears_its_share_of_the_total)
{
    open_app(BOTH);
    const cJSON *first = first_of(PLAN(12, CHAT "," POOL("a", 3, ""), ""));
    const cJSON *chat = json_member(first, "workloads")->child;
    double usd = number_at(chat, "cost_usd");
    double requests = 40 * 3600.0 * 8760;
    ck_assert_double_eq_tol(usd + number_at(chat->next, "cost_usd"), number_at(first, "total_usd"),
                            0.005);
    assert_near(number_at(chat, "usd_per_thousand_requests"), usd / requests * 1e3, 0.001);
    assert_near(number_at(chat, "usd_per_million_tokens"), usd / requests / 2000 * 1e6, 0.001);
}
END_TEST

START_TEST(each_saving_is_what_planning_afresh_saves)
{
    open_app(BOTH);
    double usd = usd_for(PLAN(12, CHAT, ""));
    const cJSON *answer = answer_of("savings", "plan.json", "--target", "45%");
    const cJSON *saving;
    double last_usd = usd;
    ck_assert_int_ge(cJSON_GetArraySize(json_member(answer, "savings")), 2);
    cJSON_ArrayForEach (saving, json_member(answer, "savings")) {
        const cJSON *set = json_member(saving, "set")->child;
        const cJSON *changed = answer_of("rank", "plan.json", "--set", set->valuestring, "--set",
                                         (set->next ? set->next : set)->valuestring);
        ck_assert_double_eq_tol(
            number_at(saving, "saves_usd"),
            usd - number_at(json_member(changed, "options")->child, "total_usd"), 0.005);
        ck_assert(number_at(saving, "saves_usd") <= last_usd && text_at(saving, "gives_up")[0]);
        last_usd = number_at(saving, "saves_usd");
    }
    ck_assert_double_ge(number_at(json_member(answer, "target"), "saves_usd"), 0.45 * usd);
    assert_contains(gpuplan("rank", "plan.json", "--set", "budget_usd=1000").out, "savings");
}
END_TEST

/* After three months of rent, a year's contract at 12 still beats nine months at 20. */
START_TEST(waiting_costs_the_rent_meanwhile)
{
    open_app(BOTH);
    ck_assert_double_eq(
        usd_for(PLAN(12, POOL("a", 8, ""), ", 'limits': {'first_order_month': 13}")), 8760 * 20);
    ck_assert_double_eq(usd_for(PLAN(12, POOL("a", 8, ""), "")), 8760 * 12);
    const struct grid *rows = table_of("wait", "plan.json", "--set", "renewals=quoted");
    ck_assert_double_eq(csv_number(rows, 2, "total_usd"), 2160 * 20 + 8784 * 12);
    ck_assert_double_eq(csv_number(rows, 4, "extra_present_value_usd"), 8760 * 8);
}
END_TEST

START_TEST(a_rack_is_set_against_the_best_without_one)
{
    const char *text = gpuplan("nvl72", "chat-70b").out;
    assert_contains(text, "Owning an NVL72 comes to $");
}
END_TEST

SUITE(questions)
{
    tcase_add_loop_test(tests, an_order_that_the_cases_leave_open_is_not_signed_now, 0, 2);
    tcase_add_test(tests, nothing_is_pooled_across_regions);
    tcase_add_test(tests, a_holding_is_in_the_budget_used_or_not);
    tcase_add_loop_test(tests, one_commitment_is_chosen_across_the_cases, 0, (int)COUNT_OF(hedges));
    tcase_add_loop_test(tests, a_bad_case_is_named, 0, (int)COUNT_OF(bad_cases));
    tcase_add_test(tests, a_token_bears_its_share_of_the_total);
    tcase_add_test(tests, each_saving_is_what_planning_afresh_saves);
    tcase_add_test(tests, waiting_costs_the_rent_meanwhile);
    tcase_add_test(tests, a_rack_is_set_against_the_best_without_one);
}
