/* The least changes that let some offer carry a plan. */

#include "tests/support/support.h"

static const struct {
    const char *example;
    const char *breaks;
    const char *field; /* that the first remedy raises */
} cases[] = {
    {"chat-70b", "budget_usd=1M", "limits.budget_usd"},
    {"chat-70b", "tpot_ms=0.5", "workloads[0].tpot_ms"},
    {"finetune-70b", "deadline_days=0.01", "workloads[0].deadline_days"},
};

static bool has_plain_option(const char *example, const char *field, double value)
{
    const char *json =
        gpuplan("rank", example, "--format", "json", "--set", keep("%s=%g", field, value)).out;
    const cJSON *best = cJSON_GetArrayItem(cJSON_GetObjectItem(parse_json(json), "options"), 0);
    return best && !cJSON_GetArraySize(cJSON_GetObjectItem(best, "needs"));
}

/* A remedy has two figures, so a tenth less is below the one before it. */
START_TEST(a_raised_limit_works_and_a_tenth_less_does_not)
{
    const char *text = gpuplan("rank", cases[_i].example, "--set", cases[_i].breaks).out;
    const char *row = strchr(strstr(text, "Total"), '\n');
    const char *figure = row + strcspn(row, "0123456789");
    struct decimal to;
    struct error err;
    ck_assert(
        decimal_parse(keep("%.*s", (int)strcspn(figure, " "), figure), DECIMAL_POINT, &to, &err));
    ck_assert(has_plain_option(cases[_i].example, cases[_i].field, decimal_value(to)));
    ck_assert(!has_plain_option(cases[_i].example, cases[_i].field, 0.9 * decimal_value(to)));
}
END_TEST

START_TEST(a_filter_is_lifted_and_two_obstacles_go_together)
{
    assert_contains(gpuplan("rank", "chat-70b", "--set", "chips=t4").out, "Only: Chips");
    assert_contains(
        gpuplan("rank", "chat-70b", "--set", "budget_usd=1", "--set", "monthly_cash_usd=1").out,
        "All limits and filters");
}
END_TEST

START_TEST(the_least_overshoot_is_the_nearest_miss)
{
    const struct result *result =
        rank_offers("provider,chip,chips_per_instance,purchase,usd_per_hour\na,h100,8,on-demand,"
                    "150\nb,h100,8,on-demand,30\n",
                    "{'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}], 'only': "
                    "{'providers': ['a', 'b']}, "
                    "'limits': {'budget_usd': 100}}");
    assert_contains(result->ranking.rejections.items[0].reason, "$263k"); /* 30 x 8,760 */
    assert_contains(result->ranking.rejections.items[1].reason, "$1.31M");
}
END_TEST

SUITE(remedies)
{
    tcase_add_loop_test(tests, a_raised_limit_works_and_a_tenth_less_does_not, 0,
                        (int)COUNT_OF(cases));
    tcase_add_test(tests, the_least_overshoot_is_the_nearest_miss);
    tcase_add_test(tests, a_filter_is_lifted_and_two_obstacles_go_together);
}
