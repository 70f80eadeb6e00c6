/* Purchases that a search of separate special cases gets wrong. Each is small enough to work out on
 * paper: 2027 has 8,760 hours, and money keeps its value. */
#include "planner/rank/price_to_win.h"
#include "tests/support/small_market.h"
#include "tests/support/support.h"

#define SHEET                                                                                      \
    "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,max_instances,"            \
    "prepay_share,monthly_fee_usd,credits_usd\n"
#define HOURLY(provider, usd) provider ",h100,8,on-demand,," #usd ",,,,\n"
#define CHIPS(gpus, more)                                                                          \
    "{'kind': 'capacity', 'chip': 'h100', 'cluster': false, 'gpus': " #gpus more "}"
#define RUN(more)                                                                                  \
    "{'kind': 'training', 'model': 'llama-3.1-70b', 'tokens': '20B', 'storage_gb': 0" more "}"
#define PREPAID                                                                                    \
    "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,prepay_share,valid_"       \
    "until\nacme,h100,8,reserved,12,16,1,2027-12-31\nbolt,h100,8,on-demand,,30,,\n"

static const struct option *first_for(const struct app *app, int months, const char *workloads,
                                      const char *more)
{
    return ranked(rank_with(app, plan_of(months, workloads, keep(FLAT_MONEY "%s", more))), 1);
}

static const struct purchase *purchase_from(const struct option *option, const char *provider)
{
    for (int i = 0; i < option->purchase_count; i++)
        if (text_equal(option->purchases[i].offer->provider, provider) &&
            !option->purchases[i].offer->facts.is_held)
            return &option->purchases[i];
    ck_abort_msg("nothing is bought from %s", provider);
    return NULL;
}

START_TEST(a_quote_that_is_too_small_is_topped_up_elsewhere)
{
    const struct app *app = open_app(SHEET "acme,h100,8,reserved,12,16,7,,,\n" HOURLY("bolt", 30));
    const struct option *first = first_for(app, 12, CHIPS(64, ""), "");
    ck_assert_int_eq(first->totals.total_cents, 8760L * (7 * 16 + 30) * 100);
    ck_assert_double_lt(first->gap_share, 1e-4);
}
END_TEST

START_TEST(a_short_tail_is_rented_and_not_renewed)
{
    const struct app *app = open_app(SHEET "acme,h100,8,reserved,12,16,,,,\n" HOURLY("bolt", 30));
    ck_assert_int_eq(first_for(app, 15, CHIPS(64, ""), "")->totals.total_cents,
                     8L * (16 * 8760 + 30 * (744 + 696 + 744)) * 100);
}
END_TEST

START_TEST(a_base_is_reserved_with_one_vendor_and_the_peaks_rented_from_another)
{
    const struct app *app =
        open_app(SHEET "acme,h100,1,reserved,12,2,,,,\nbolt,h100,1,on-demand,,5,,,,\n");
    const struct option *first = first_for(
        app, 12,
        "{'kind': 'serving', 'model': 'llama-3.1-8b', 'peak_requests_per_s': 200, 'min_replicas': "
        "2, 'hourly_traffic': [1,1,1,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}",
        "");
    const struct size *size = first->purchases->assignments->size;
    long base = 2L * size->gpus / size->replicas;
    ck_assert_int_gt(size->gpus, base);
    ck_assert_int_eq(first->totals.total_cents,
                     (base * 8760 * 2 + (size->gpus - base) * 4 * 365 * 5) * 100);
}
END_TEST

/* An instance is $140,160 in advance. Two fit in January beside the rent, and two in February. */
START_TEST(a_cash_limit_takes_as_much_of_a_prepaid_quote_as_it_allows)
{
    const struct option *first =
        first_for(open_app(PREPAID), 12, CHIPS(32, ""), "'limits': {'monthly_cash_usd': 330000},");
    ck_assert_int_eq(first->totals.total_cents, (4 * 140160L + 2L * 30 * 744) * 100);
}
END_TEST

START_TEST(a_looser_cash_limit_never_costs_more)
{
    const struct app *app = open_app(PREPAID);
    int64_t cents = INT64_MAX;
    for (int usd = 90000; usd < 600000; usd += 37000) {
        const struct option *first =
            first_for(app, 12, CHIPS(32, ""), keep("'limits': {'monthly_cash_usd': %d},", usd));
        ck_assert_int_le(first->totals.total_cents, cents);
        cents = first->totals.total_cents;
    }
    ck_assert_int_eq(cents, 4 * 140160L * 100);
}
END_TEST

START_TEST(power_for_half_of_the_systems_owns_half)
{
    const struct result *result =
        rank_offers(HEADER RESERVED("acme", 20) SERVER(0),
                    plan_of(36, CHIPS(32, ""), BARE_SERVER "'limits': {'power_kw': 20},"));
    ck_assert_int_eq(ranked(result, 1)->totals.total_cents,
                     (2 * 300000L + 2L * 20 * (8760 + 8784 + 8760)) * 100);
}
END_TEST

START_TEST(the_order_of_two_services_does_not_decide_who_gets_a_holding)
{
    const char *small = "{'kind': 'serving', 'model': 'llama-3.1-8b', 'peak_requests_per_s': 60}";
    const char *large = "{'kind': 'serving', 'model': 'llama-3.1-70b', 'peak_requests_per_s': 9}";
    const char *held = "'holdings': [{'chip': 'h100', 'gpus': 8}],";
    const struct app *app = open_app(SHEET HOURLY("acme", 40) "bolt,l40s,1,on-demand,,1,,,,\n");
    int64_t cents = first_for(app, 12, keep("%s,%s", small, large), held)->totals.total_cents;
    ck_assert_int_eq(first_for(app, 12, keep("%s,%s", large, small), held)->totals.total_cents,
                     cents);
    ck_assert_int_le(cents, first_for(app, 12, small, "")->totals.total_cents +
                                first_for(app, 12, large, held)->totals.total_cents);
}
END_TEST

START_TEST(a_run_rents_only_what_its_holding_lacks)
{
    const struct app *app = open_app(SHEET HOURLY("acme", 40));
    const char *run = RUN(", 'deadline_days': 4.8");
    const struct purchase *alone = first_for(app, 1, run, "")->purchases;
    const struct option *first =
        first_for(app, 1, run,
                  keep("'holdings': [{'chip': 'h100', 'gpus': %d, 'provider': 'acme'}],",
                       alone->assignments->size->gpus - 8));
    ck_assert_int_ge(alone->instances, 8);
    ck_assert_int_eq(purchase_from(first, "acme")->instances, 1);
    assert_near((double)first->totals.total_cents, (double)alone->total_cents / alone->instances,
                1e-5);
}
END_TEST

START_TEST(promised_spend_is_used_before_a_cheaper_provider)
{
    const struct option *first =
        first_for(open_app(SHEET HOURLY("acme", 40) HOURLY("bolt", 30)), 12, CHIPS(8, ""),
                  "'promises': [{'provider': 'acme', 'usd': 3000000}],");
    ck_assert_str_eq(first->lead->provider, "acme");
    ck_assert_int_eq(first->totals.total_cents, 40L * 8760 * 100);
    ck_assert_int_eq(first->added_value_cents, 0);
}
END_TEST

START_TEST(less_traffic_never_costs_more)
{
    const struct app *app = open_app(SHEET "acme,b200,8,on-demand,,60,,,,\n");
    int64_t cents = 0;
    for (int rate = 140; rate <= 220; rate += 10) {
        const struct option *first = first_for(
            app, 3,
            keep(
                "{'kind': 'serving', 'model': 'deepseek-v3', 'weights': 'fp8', 'engine': 'sglang', "
                "'traffic': 'chat', 'peak_requests_per_s': %d}",
                rate),
            "");
        ck_assert_int_ge(first->totals.total_cents, cents);
        cents = first->totals.total_cents;
    }
}
END_TEST

START_TEST(a_monthly_fee_is_paid_for_every_workload_in_turn)
{
    const struct result *result =
        rank_offers(SHEET "acme,h100,8,on-demand,,40,,,10000,\n",
                    plan_of(12, CHIPS(8, ", 'months': 6") "," CHIPS(16, ", 'start_month': 7"), ""));
    int64_t cents = (40L * (4344 + 2 * 4416) + 12L * 10000) * 100;
    ck_assert_int_eq(ranked(result, 1)->totals.total_cents, cents);
    ck_assert_int_eq(sum_ledger(result, ranked(result, 1)).cash, cents);
}
END_TEST

START_TEST(credits_count_once_for_two_runs)
{
    const struct app *app =
        open_app(SHEET HOURLY("acme", 40) "bolt,h100,8,on-demand,,40,,,,5000\n");
    const struct result *result =
        rank_with(app, plan_of(3, RUN("") "," RUN(", 'start_month': 3"), FLAT_MONEY));
    ck_assert_int_eq(ranked(result, 1)->totals.total_cents,
                     find_option(result, "acme", PURCHASE_ON_DEMAND)->totals.total_cents - 500000);
}
END_TEST

/* The peak lasts a month. The quote need only beat the rent on the base, not carry the peak. */
START_TEST(a_price_to_win_is_planned_afresh)
{
    const struct result *result =
        rank_offers(SHEET "acme,h100,8,reserved,12,32,,,,\n" HOURLY("bolt", 31),
                    plan_of(12, CHIPS(16, "") "," CHIPS(64, ", 'months': 1"), FLAT_MONEY));
    struct price_to_win price =
        price_to_win_of(&result->ranking, find_option(result, "acme", PURCHASE_RESERVED)->lead);
    assert_near((double)price.micros, 31e6, 1e-4);
}
END_TEST

START_TEST(storage_beside_an_owned_holding_costs_what_it_does_beside_owned_systems)
{
    const struct app *app = open_app(HEADER SERVER(0));
    const char *work = CHIPS(8, ", 'storage_gb': 100000");
    const struct result *bought = rank_with(app, plan_of(36, work, ""));
    const struct result *held = rank_with(
        app, plan_of(36, work, "'holdings': [{'chip': 'h100', 'gpus': 8, 'provider': 'own'}],"));
    ck_assert_int_eq(ranked(held, 1)->strategy, STRATEGY_HELD);
    ck_assert_int_eq(sum_ledger(held, ranked(held, 1)).cash_by_category[CATEGORY_STORAGE],
                     sum_ledger(bought, ranked(bought, 1)).cash_by_category[CATEGORY_STORAGE]);
}
END_TEST

/* A savings plan is a discount on the same machines, so it must not change how many are needed. */
START_TEST(a_service_stands_on_a_commitment_and_its_rentals_together)
{
    const struct result *result = rank_offers(
        SHEET "acme,b200,8,on-demand,,60,,,,\nacme,b200,8,reserved,12,59,5,,,\n",
        plan_of(12,
                "{'kind': 'serving', 'model': 'deepseek-v3', 'weights': 'fp8', 'engine': 'sglang', "
                "'peak_requests_per_s': 200}",
                FLAT_MONEY));
    ck_assert_int_eq(ranked(result, 1)->totals.total_cents,
                     find_option(result, "acme", PURCHASE_ON_DEMAND)->totals.total_cents -
                         5L * 8760 * 100);
}
END_TEST

SUITE(faults)
{
    tcase_add_test(tests, a_quote_that_is_too_small_is_topped_up_elsewhere);
    tcase_add_test(tests, a_short_tail_is_rented_and_not_renewed);
    tcase_add_test(tests, a_base_is_reserved_with_one_vendor_and_the_peaks_rented_from_another);
    tcase_add_test(tests, a_cash_limit_takes_as_much_of_a_prepaid_quote_as_it_allows);
    tcase_add_test(tests, a_looser_cash_limit_never_costs_more);
    tcase_add_test(tests, power_for_half_of_the_systems_owns_half);
    tcase_add_test(tests, the_order_of_two_services_does_not_decide_who_gets_a_holding);
    tcase_add_test(tests, a_run_rents_only_what_its_holding_lacks);
    tcase_add_test(tests, promised_spend_is_used_before_a_cheaper_provider);
    tcase_add_test(tests, less_traffic_never_costs_more);
    tcase_add_test(tests, a_monthly_fee_is_paid_for_every_workload_in_turn);
    tcase_add_test(tests, credits_count_once_for_two_runs);
    tcase_add_test(tests, a_price_to_win_is_planned_afresh);
    tcase_add_test(tests, storage_beside_an_owned_holding_costs_what_it_does_beside_owned_systems);
    tcase_add_test(tests, a_service_stands_on_a_commitment_and_its_rentals_together);
}
