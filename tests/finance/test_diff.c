/* Price, quantity and mix. Plans cover January 2027, which has 744 hours. */
#include "app/plans/repricing.h"
#include "tests/support/support.h"

#define HOURS 744.0
#define OFFERS                                                                                     \
    "provider,chip,chips_per_instance,purchase,usd_per_hour\nacme,h100,8,on-demand,16\n"           \
    "bolt,h100,8,on-demand,20\nbolt,h200,8,on-demand,28\n"

static const char *plan_of(const char *providers, int h100, int h200)
{
    const char *path = keep("plan-%zu-%c-%d-%d.json", strlen(providers), providers[1], h100, h200);
    const char *each = "{'kind': 'capacity', 'chip': ";
    write_file(path, json_of(keep("{'horizon_months': 1, 'only': {'providers': [%s]}, "
                                  "'workloads': [%s%s%s]}",
                                  providers, h100 ? keep("%s'h100', 'gpus': %d}", each, h100) : "",
                                  h100 && h200 ? ", " : "",
                                  h200 ? keep("%s'h200', 'gpus': %d}", each, h200) : "")));
    return path;
}

static const cJSON *comparison_in(struct outcome run, const char *key)
{
    const cJSON *item;
    ck_assert_msg(run.status == 0, "%s", run.err);
    cJSON_ArrayForEach (item, json_member(parse_json(run.out), "comparisons"))
        if (text_equal(text_at(item, "comparison"), key))
            return item;
    return NULL;
}
#define diff(key, ...) comparison_in(gpuplan("diff", __VA_ARGS__, "--format", "json"), key)

static void assert_split(const cJSON *found, double price, double quantity, double mix)
{
    ck_assert_ptr_nonnull(found);
    ck_assert_double_eq_tol(number_at(found, "price_usd"), price, 0.004);
    ck_assert_double_eq_tol(number_at(found, "quantity_usd"), quantity, 0.004);
    ck_assert_double_eq_tol(number_at(found, "mix_usd"), mix, 0.004);
    ck_assert_double_eq_tol(number_at(found, "change_usd"), price + quantity + mix, 0.004);
}

static void approve(const char *plan)
{
    ck_assert_int_eq(gpuplan("approve", plan, "--name", "fy27").status, 0);
}

static void set_price(const char *quote, int usd_per_hour)
{
    ck_assert_int_eq(
        gpuplan("quotes", "change", quote, keep("usd_per_hour=%d", usd_per_hour)).status, 0);
}

START_TEST(a_dearer_quote_is_price_and_leaving_it_is_mix)
{
    open_app(OFFERS);
    approve(plan_of("'acme', 'bolt'", 16, 0));
    set_price("1", 23);
    assert_split(diff("same-choice", "fy27"), 2 * HOURS * (23 - 16), 0, 0);
    assert_split(diff("best-today", "fy27"), 0, 0, 2 * HOURS * (20 - 16));
    assert_row(parse_csv(gpuplan("diff", "fy27", "--format", "csv").out),
               "comparison=same-choice|provider=acme|before_gpu_hours=11904.0|price_usd=10416.00");
    assert_contains(gpuplan("diff", "fy27").out, "+$10,416.00");
}
END_TEST

START_TEST(more_machines_are_quantity)
{
    open_app(OFFERS);
    const char *plan = plan_of("'acme'", 8, 0);
    assert_split(diff("to", plan, plan_of("'acme'", 24, 0)), 0, 2 * HOURS * 16, 0);
    assert_split(diff("to", plan, "--set", "horizon_months=2"), 0, 28 * 24 * 16, 0);
}
END_TEST

START_TEST(another_provider_or_chip_is_mix)
{
    open_app(OFFERS);
    const char *plan = plan_of("'bolt'", 8, 0);
    assert_split(diff("to", plan, plan_of("'acme'", 8, 0)), 0, 0, HOURS * (16 - 20));
    assert_split(diff("to", plan, plan_of("'bolt'", 0, 8)), 0, 0, HOURS * (28 - 20));
}
END_TEST

/* From 3 + 1 machines at $20 and $28, a mean of $22, to 2 + 4 at $21 and $30. */
START_TEST(all_three_at_once)
{
    open_app(OFFERS);
    approve(plan_of("'bolt'", 24, 8));
    set_price("2", 21);
    set_price("3", 30);
    assert_split(diff("to", "fy27", plan_of("'bolt'", 16, 32)), HOURS * (2 * 1 + 4 * 2),
                 HOURS * (6 - 4) * 22, HOURS * (2 * 20 + 4 * 28 - 6 * 22));
}
END_TEST

/* Support of 10% and tax of 20% make each dollar $1.32. The credit stays as it is. */
START_TEST(support_and_tax_follow_what_they_are_charged_on)
{
    open_app("provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,support_share,"
             "prepay_share,credits_usd\nacme,h100,8,reserved,1,16,0.1,0.5,1000\n");
    ck_assert_int_eq(
        gpuplan("approve", plan_of("'acme'", 8, 0), "--set", "tax_share=0.2", "--name", "fy27")
            .status,
        0);
    set_price("1", 18);
    assert_split(diff("to", "fy27", "--set", "gpus=24"), 3 * HOURS * 2 * 1.32,
                 2 * HOURS * 16 * 1.32, 0);
}
END_TEST

START_TEST(a_gone_offer_and_a_past_start_are_said)
{
    open_app(OFFERS);
    approve(plan_of("'acme', 'bolt'", 8, 0));
    assert_lacks(gpuplan("diff", "fy27").out, "is past");
    assert_contains(gpuplan("diff", "fy27", "--today", "2027-06-10").out, "2027-01, is past");
    assert_split(diff("best-today", "fy27", "--today", "2027-06-10"), 0, 0, 0);
    ck_assert_int_eq(gpuplan("quotes", "remove", "1").status, 0);
    assert_contains(gpuplan("diff", "fy27").out, "Its offer has gone");
    ck_assert_ptr_null(diff("same-choice", "fy27"));
    assert_split(diff("best-today", "fy27"), 0, 0, HOURS * 4);
    ck_assert_int_eq(gpuplan("quotes", "remove", "2").status, 0);
    ck_assert_int_eq(gpuplan("diff", "fy27").status, 3);
    assert_contains(gpuplan("diff", "lora-8b").err, "no such approved plan");
}
END_TEST

static void assert_unchanged(const struct app *app, const struct result *result, size_t place)
{
    const char *name = keep("option %zu", place);
    struct approval approval;
    struct diff diff = {0};
    struct error err;
    ck_assert_msg(approvals_add(app, result, &result->ranking.options.items[place], name, &err) &&
                      approvals_load(app, name, &approval, &err) &&
                      diff_against_today(app, &approval, &diff, &err),
                  "%s", err.cause);
    ck_assert_msg(diff.count == 3, "%s is lost", approval.book.head.option);
    for (int side = 1; side < diff.count; side++) {
        struct price_volume_mix pvm = pvm_build(&approval.book, diff.sides[side].book);
        const int64_t *effects = pvm.total.effect_cents;
        int64_t change =
            diff.sides[side].book->head.ranked_total_cents - approval.book.head.ranked_total_cents;
        ck_assert_int_eq(effects[EFFECT_PRICE] + effects[EFFECT_QUANTITY] + effects[EFFECT_MIX],
                         change);
        ck_assert_msg(side == 2 || !(change | effects[EFFECT_PRICE] | effects[EFFECT_MIX]),
                      "%s has moved", approval.book.head.option);
        free(pvm.items);
    }
    diff_free(&diff);
    approval_free(&approval);
}

/* The first option of each strategy and kind of purchase. */
START_TEST(at_the_same_prices_every_kind_of_choice_costs_the_same)
{
    static const char *const scenarios[] = {
        "{'horizon_months': 24, 'holdings': [{'chip': 'h100', 'gpus': 8, 'months': 5}], "
        "'workloads': [{'kind': 'serving', 'model': 'llama-3.1-70b', 'peak_requests_per_s': 60, "
        "'traffic': 'chat'}]}",
        "{'workloads': [{'kind': 'training', 'model': 'llama-3.1-8b', 'tokens': '20B', "
        "'deadline_days': 14}, {'kind': 'capacity', 'chip': 'h100', 'gpus': 16}]}"};
    const struct app *app = open_app(NULL);
    const struct result *result = rank_with(app, scenarios[_i]);
    bool is_seen[STRATEGY_PORTFOLIO + 1][PURCHASE_API + 1] = {0};
    ck_assert_uint_gt(result->ranking.options.count, 10);
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        const struct option *option = &result->ranking.options.items[i];
        if (!is_seen[option->strategy][option->lead->purchase])
            assert_unchanged(app, result, i);
        is_seen[option->strategy][option->lead->purchase] = true;
    }
}
END_TEST

SUITE(diff)
{
    tcase_add_test(tests, a_dearer_quote_is_price_and_leaving_it_is_mix);
    tcase_add_test(tests, more_machines_are_quantity);
    tcase_add_test(tests, another_provider_or_chip_is_mix);
    tcase_add_test(tests, all_three_at_once);
    tcase_add_test(tests, support_and_tax_follow_what_they_are_charged_on);
    tcase_add_test(tests, a_gone_offer_and_a_past_start_are_said);
    tcase_add_loop_test(tests, at_the_same_prices_every_kind_of_choice_costs_the_same, 0, 2);
}
