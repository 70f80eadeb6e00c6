/* What the team already holds, and what it has promised to spend. */
#include "tests/support/support.h"

#define HEADER "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour\n"
#define ACME HEADER "acme,h100,8,on-demand,,10\n"
#define PLAN(months, workloads, more)                                                              \
    "{'start': '2027-01', 'horizon_months': " #months                                              \
    ", 'accept': ['implausible'], 'only': {'providers': ['acme', 'bolt']}, 'workloads': "          \
    "[" workloads "]" more "}"
#define POOL(gpus, more) "{'kind': 'capacity', 'chip': 'h100', 'gpus': " #gpus more "}"
#define SERVICE(peak, more)                                                                        \
    "{'kind': 'serving', 'model': 'llama-3.1-8b', 'mig': false, "                                  \
    "'peak_requests_per_s': " #peak more "}"
#define RUN(more)                                                                                  \
    "{'kind': 'training', 'model': 'qwen3-4b', 'tokens': '2B', 'storage_gb': 0" more "}"
#define H100(gpus, more) "{'chip': 'h100', 'gpus': " #gpus more "}"
#define HOLDING(entries) ", 'holdings': [" entries "]"
#define PROMISING(entries) ", 'promises': [" entries "]"

static const struct option *first_of(const struct result *result)
{
    ck_assert_uint_gt(result->ranking.options.count, 0);
    return result->ranking.options.items;
}

static int64_t best_cents(const struct app *app, const char *scenario)
{
    return first_of(rank_with(app, scenario))->totals.total_cents;
}

START_TEST(only_what_is_not_held_is_bought)
{
    const struct app *app = open_app(ACME);
    ck_assert_int_eq(best_cents(app, PLAN(1, POOL(32, ""), HOLDING(H100(16, "")))), 2L * 744000);
    ck_assert_int_eq(best_cents(app, PLAN(1, POOL(32, ""), HOLDING(H100(15, "")))), 3L * 744000);
    ck_assert_int_eq(best_cents(app, PLAN(1, POOL(12, "") "," POOL(12, ""), HOLDING(H100(16, "")))),
                     744000);
    ck_assert_int_eq(
        best_cents(app, PLAN(3, POOL(8, ""), HOLDING(H100(8, ", 'start_month': 2, 'months': 1")))),
        2L * 744000);
}
END_TEST

START_TEST(holdings_that_carry_everything_are_the_one_option)
{
    const struct result *result =
        rank_offers(ACME, PLAN(12, POOL(32, ""), HOLDING(H100(8, "") "," H100(24, ""))));
    ck_assert_uint_eq(result->ranking.options.count, 1);
    ck_assert(first_of(result)->strategy == STRATEGY_HELD);
    ck_assert_int_eq(first_of(result)->totals.total_cents, 0);
    ck_assert_int_eq(option_gpus(&result->plan, first_of(result)), 32);
}
END_TEST

START_TEST(a_commitment_starts_when_the_holding_ends)
{
    const struct result *result = rank_offers(
        HEADER "acme,h100,8,reserved,12,10\n",
        PLAN(18, POOL(8, ""),
             HOLDING(H100(8, ", 'months': 6")) ", 'assumptions': {'renewals': 'quoted'}"));
    ck_assert_int_eq(first_of(result)->purchases->orders->first_month, 6);
    ck_assert_int_eq(first_of(result)->totals.total_cents, 8784000); /* with February 2028 */
}
END_TEST

START_TEST(a_holding_that_lasts_until_delivery_needs_no_rental)
{
    const struct result *result =
        rank_offers("provider,chip,chips_per_instance,purchase,upfront_usd,install_usd,power_kw,"
                    "lead_time_weeks\nbolt,h100,8,owned,250000,0,10,12\n",
                    PLAN(36, POOL(8, ""), HOLDING(H100(8, ", 'months': 6"))));
    ck_assert_int_eq(first_of(result)->purchases->orders->first_month, 6);
    assert_lacks(warnings_of(result, first_of(result)), "is rented");
}
END_TEST

START_TEST(storage_is_paid_once_in_every_month)
{
    const struct result *result = rank_offers(
        ACME, PLAN(6, POOL(8, ", 'storage_gb': 1000"),
                   HOLDING(H100(8, ", 'months': 2")) ", 'assumptions': "
                                                     "{'storage_usd_per_gb_month': 0.1}"));
    ck_assert_int_eq(sum_ledger(result, first_of(result)).cash_by_category[CATEGORY_STORAGE],
                     6L * 10000);
}
END_TEST

START_TEST(a_holding_of_another_chip_stays_idle)
{
    const struct result *result =
        rank_offers(ACME, PLAN(1, POOL(8, ""), HOLDING("{'chip': 'a100-80', 'gpus': 64}")));
    ck_assert_int_eq(first_of(result)->totals.total_cents, 744000);
    assert_contains(plan_warnings(result), "holding-1 (64 a100-80) stays idle");
}
END_TEST

START_TEST(work_that_names_the_chip_comes_first)
{
    const struct result *result =
        rank_offers(HEADER "acme,h200,1,on-demand,,1\n",
                    PLAN(1, SERVICE(1, "") "," POOL(8, ""), HOLDING(H100(8, ""))));
    ck_assert_int_eq(first_of(result)->totals.total_cents, 74400);
}
END_TEST

#define BY_THE_CHIP HEADER "acme,h100,1,on-demand,,1\n"

START_TEST(a_holding_carries_the_base_of_a_service)
{
    const struct result *result = rank_offers(
        BY_THE_CHIP, PLAN(1, SERVICE(500, ", 'traffic': 'office'"), HOLDING(H100(6, ""))));
    double load = first_of(result)->purchases->assignments->size->replica_load;
    ck_assert(load > 7 && load / 10 < 6);
    ck_assert_double_eq((double)first_of(result)->totals.total_cents,
                        100 * 210 * (ceil(load) - 6)); /* ten hours on 21 weekdays */
}
END_TEST

START_TEST(held_replicas_count_toward_the_minimum)
{
    const struct app *app = open_app(BY_THE_CHIP);
    ck_assert_int_eq(
        best_cents(app, PLAN(1, SERVICE(1, ", 'min_replicas': 4"), HOLDING(H100(3, "")))), 74400);
    const struct result *result =
        rank_with(app, PLAN(1, SERVICE(180, ", 'min_replicas': 8"), HOLDING(H100(8, ""))));
    int replicas = first_of(result)->purchases->assignments->size->replicas;
    ck_assert(replicas > 8 && replicas < 16);
    ck_assert_int_eq(first_of(result)->totals.total_cents, (replicas - 8) * 74400L);
}
END_TEST

START_TEST(training_takes_what_standing_work_leaves)
{
    const struct app *app = open_app(ACME);
    int64_t run_cents = best_cents(app, PLAN(1, RUN(""), ""));
    ck_assert_int_eq(best_cents(app, PLAN(1, RUN("") "," POOL(8, ""), HOLDING(H100(16, "")))), 0);
    ck_assert_int_eq(best_cents(app, PLAN(1, RUN("") "," POOL(16, ""), HOLDING(H100(16, "")))),
                     run_cents);
}
END_TEST

START_TEST(only_the_runs_outside_a_holdings_months_are_bought)
{
    const struct app *app = open_app(ACME);
    int64_t run_cents = best_cents(app, PLAN(1, RUN(""), ""));
    for (int first = 0; first <= 8; first += 4) {
        const struct result *result =
            rank_with(app, keep(PLAN(12, RUN(", 'runs': 12"),
                                     HOLDING(H100(8, ", 'start_month': %d, 'months': 4"))),
                                first + 1));
        struct sums sums = sum_ledger(result, first_of(result));
        for (int m = 0; m < 12; m++)
            ck_assert_int_eq(sums.cash_by_month[m], m >= first && m < first + 4 ? 0 : run_cents);
    }
}
END_TEST

#define CLUSTER(more) POOL(32, ", 'cluster': true" more)
#define AT(provider) ", 'provider': '" provider "'"
#define TWO_VENDORS ACME "bolt,h100,8,on-demand,,5\nacme,b200,8,on-demand,,12\n"

START_TEST(only_the_same_chip_at_the_same_provider_adds_to_a_held_cluster)
{
    const struct app *app = open_app(TWO_VENDORS);
    const struct result *result =
        rank_with(app, PLAN(1, CLUSTER(", 'equivalents': true"), HOLDING(H100(24, AT("acme")))));
    const struct option *options = first_of(result);
    ck_assert_int_eq(options[0].totals.total_cents, 744000);
    ck_assert_int_eq(options[1].totals.total_cents, 4L * 744 * 500);  /* all 32 at bolt */
    ck_assert_int_eq(options[2].totals.total_cents, 2L * 744 * 1200); /* 15 B200 */
    ck_assert_int_eq(best_cents(app, PLAN(1, CLUSTER(""), HOLDING(H100(2, AT("acme"))))),
                     4L * 744 * 500);
    assert_contains(plan_warnings(rank_with(app, PLAN(1, CLUSTER(""), HOLDING(H100(16, ""))))),
                    "give that holding a provider");
}
END_TEST

START_TEST(holdings_at_two_providers_are_not_one_cluster)
{
    const struct app *app = open_app(TWO_VENDORS);
    ck_assert_int_eq(best_cents(app, PLAN(1, CLUSTER(""),
                                          HOLDING(H100(24, AT("acme")) "," H100(8, AT("bolt"))))),
                     744000);
    ck_assert_int_eq(best_cents(app, PLAN(2, CLUSTER(""),
                                          HOLDING(H100(16, AT("acme") ", 'months': 1") "," H100(
                                              16, AT("acme") ", 'months': 1")))),
                     4L * 672 * 500); /* once they end, it may move to bolt */
}
END_TEST

START_TEST(an_unknown_chip_is_an_error_at_its_holding)
{
    write_file("plan.json", json_of(PLAN(1, POOL(8, ""), HOLDING("{'chip': 'h10o', 'gpus': 8}"))));
    struct outcome run = gpuplan("rank", "plan.json");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "holdings[0].chip");
}
END_TEST

#define OWED(provider, usd, more) "{'provider': '" provider "', 'usd': " #usd more "}"
#define QUARTER(promises) PLAN(3, POOL(8, ""), PROMISING(promises))

/* Acme costs $7,440, $6,720 and $7,440, which is $21,600. Bolt costs half of that, so the best is
 * Acme in the months that a promise pays for, and Bolt in the others. */
static const struct {
    const char *scenario;
    int64_t added_usd; /* with all of it at Acme */
    int64_t least_usd;
} promised[] = {
    {QUARTER(OWED("acme", 10000, "")), 11600, 3360 + 3720},
    {QUARTER(OWED("Acme", 50000, "")), 0, 0},
    {QUARTER(OWED("bolt", 50000, "")), 21600, 0},
    {QUARTER(OWED("acme", 50000, ", 'start_month': 2, 'months': 1")), 14880, 3720 + 3720},
    {QUARTER(OWED("acme", 10000, "") "," OWED("acme", 5000, "")), 6600, 3360},
    {QUARTER(OWED("acme", 14160, "") "," OWED("acme", 9000, ", 'months': 1")), 0, 0},
};

START_TEST(added_cost_is_the_total_less_what_goes_toward_promises)
{
    const struct result *result = rank_offers(TWO_VENDORS, promised[_i].scenario);
    const struct option *acme = find_option(result, "acme", PURCHASE_ON_DEMAND);
    ck_assert_int_eq(acme->totals.total_cents, 2160000);
    ck_assert_int_eq(option_added_cents(&result->plan, acme), 100 * promised[_i].added_usd);
    ck_assert_int_eq(option_added_cents(&result->plan, first_of(result)),
                     100 * promised[_i].least_usd);
    ck_assert_str_eq(plan_warnings(result), "");
}
END_TEST

START_TEST(the_option_that_adds_least_is_first)
{
    open_app(TWO_VENDORS);
    write_file("plan.json", json_of(QUARTER(OWED("acme", 20000, ""))));
    const cJSON *first = json_member(answer_of("rank", "plan.json"), "options")->child;
    ck_assert_double_eq(number_at(first, "total_usd"), 21600);
    ck_assert_double_eq(number_at(first, "added_usd"), 1600);
}
END_TEST

START_TEST(a_promise_that_nothing_can_meet_is_a_warning)
{
    const struct app *app = open_app(TWO_VENDORS);
    assert_contains(plan_warnings(rank_with(app, QUARTER(OWED("azur", 1000, "")))),
                    "no offer is from 'azur', so nothing counts toward it; did you mean 'azure'?");
    assert_contains(plan_warnings(rank_with(app, QUARTER(OWED("aws", 1, ", 'start_month': 4")))),
                    "past the horizon");
    ck_assert_str_eq(plan_warnings(rank_with(app, QUARTER(OWED("groq", 1000, "")))), "");
}
END_TEST

SUITE(holdings)
{
    tcase_add_test(tests, only_what_is_not_held_is_bought);
    tcase_add_test(tests, holdings_that_carry_everything_are_the_one_option);
    tcase_add_test(tests, a_commitment_starts_when_the_holding_ends);
    tcase_add_test(tests, a_holding_that_lasts_until_delivery_needs_no_rental);
    tcase_add_test(tests, storage_is_paid_once_in_every_month);
    tcase_add_test(tests, a_holding_of_another_chip_stays_idle);
    tcase_add_test(tests, work_that_names_the_chip_comes_first);
    tcase_add_test(tests, a_holding_carries_the_base_of_a_service);
    tcase_add_test(tests, held_replicas_count_toward_the_minimum);
    tcase_add_test(tests, training_takes_what_standing_work_leaves);
    tcase_add_test(tests, only_the_runs_outside_a_holdings_months_are_bought);
    tcase_add_test(tests, only_the_same_chip_at_the_same_provider_adds_to_a_held_cluster);
    tcase_add_test(tests, holdings_at_two_providers_are_not_one_cluster);
    tcase_add_test(tests, an_unknown_chip_is_an_error_at_its_holding);
    tcase_add_loop_test(tests, added_cost_is_the_total_less_what_goes_toward_promises, 0,
                        COUNT_OF(promised));
    tcase_add_test(tests, the_option_that_adds_least_is_first);
    tcase_add_test(tests, a_promise_that_nothing_can_meet_is_a_warning);
}
