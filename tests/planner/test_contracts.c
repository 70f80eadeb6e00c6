/* A contract's terms in the ledger. 2027 has 8,760 hours: 744 in January, 672 in February. */
#include "tests/support/support.h"

#define OFFER(columns, cells)                                                                      \
    "provider,chip,chips_per_instance,term_months,usd_per_hour," columns                           \
    "\nacme,h100,8,12,10," cells "\n"
#define NEED(gpus, more)                                                                           \
    "{'start': '2027-01', 'only': {'providers': ['acme']}, 'workloads': [{'kind': 'capacity', "    \
    "'chip': 'h100', 'gpus': " #gpus more "}], 'assumptions': {'renewals': 'quoted'}}"

static struct sums sums_of(const char *offers, const char *scenario)
{
    const struct result *result = rank_offers(offers, scenario);
    struct sums sums = sum_ledger(result, find_option(result, "acme", PURCHASE_RESERVED));
    ck_assert_int_eq(sums.cash, sums.expense);
    return sums;
}

START_TEST(a_prepayment_credited_first_pays_the_opening_months)
{
    struct sums sums = sums_of(OFFER("prepay_share,prepay_credited", "0.2,first"), NEED(8, ""));
    ck_assert_int_eq(sums.cash_by_month[0], 1752000); /* 20% of $87,600 */
    ck_assert_int_eq(sums.cash_by_month[1], 0);
    ck_assert_int_eq(sums.cash_by_month[2], 744000 - (1752000 - 744000 - 672000));
    ck_assert_int_eq(sums.cash, 8760000);
}
END_TEST

START_TEST(a_prepayment_credited_last_pays_the_closing_months)
{
    struct sums sums = sums_of(OFFER("prepay_share,prepay_credited", "0.2,last"), NEED(8, ""));
    ck_assert_int_eq(sums.cash_by_month[0], 1752000 + 744000);
    ck_assert_int_eq(sums.cash_by_month[9], 744000 - (1752000 - 744000 - 720000));
    ck_assert_int_eq(sums.cash_by_month[11], 0);
    ck_assert_int_eq(sums.expense_by_month[11], 744000);
}
END_TEST

static const struct {
    const char *due;
    int month;
} dues[] = {
    {"start", 4}, {"signing", 0}, {"30 days before", 3}, {"31 days before", 2}, {"2027-02-10", 1}};

START_TEST(a_prepayment_falls_when_it_is_due)
{
    struct sums sums = sums_of(keep(OFFER("prepay_share,prepay_due", "1,%s"), dues[_i].due),
                               NEED(8, ", 'start_month': 5"));
    ck_assert_int_eq(sums.cash_by_month[dues[_i].month],
                     8784000); /* May to April, with a leap day */
}
END_TEST

START_TEST(payment_days_move_invoices_but_not_what_is_paid_ahead)
{
    struct sums sums =
        sums_of(OFFER("payment_days,upfront_usd,support_share", "60,1000,0.1"), NEED(8, ""));
    ck_assert_int_eq(sums.cash_by_month[0], 110000);
    ck_assert_int_eq(sums.cash_by_month[1], 0);
    ck_assert_int_eq(sums.cash_by_month[2], 818400);
    ck_assert_int_eq(sums.cash_by_month[13], 818400);
    ck_assert_int_eq(sums.expense_by_month[13], 0);
}
END_TEST

START_TEST(a_ramp_is_owed_as_written_and_ends_with_the_term)
{
    struct sums sums = sums_of(OFFER("ramp,prepay_share", "1:1; 7:3,0.5"), NEED(8, ""));
    int64_t total_cents = 1000LL * (8760 + 2 * 4416); /* July to December is 4,416 hours */
    ck_assert_int_eq(sums.cash, total_cents);
    ck_assert_int_eq(sums.cash_by_month[0], total_cents / 2 + 744000 / 2);
    ck_assert_int_eq(sums.cash_by_month[12], 0);
}
END_TEST

START_TEST(a_ramp_starts_early_enough_or_says_why_it_cannot)
{
    const char *offers = OFFER("ramp", "1:1; 3:2");
    struct sums sums = sums_of(offers, NEED(16, ", 'start_month': 4, 'months': 2"));
    ck_assert_int_eq(sums.cash_by_month[0], 0);
    ck_assert_int_eq(sums.cash_by_month[1], 672000);
    ck_assert_int_eq(sums.cash_by_month[3], 2LL * 720000);
    assert_contains(find_reason(rank_offers(offers, NEED(16, "")), "acme"),
                    "month 1 needs 2 instances, and its ramp holds 1");
}
END_TEST

START_TEST(a_price_ramp_does_not_start_again_on_renewal)
{
    struct sums sums = sums_of(OFFER("price_ramp", "1:0; 2:10; 7:12"), NEED(8, ", 'months': 24"));
    ck_assert_int_eq(sums.cash_by_month[0], 0);
    ck_assert_int_eq(sums.cash_by_month[1], 672000);
    ck_assert_int_eq(sums.cash_by_month[6], 744LL * 1200);
    ck_assert_int_eq(sums.cash_by_month[12], 744LL * 1200);
}
END_TEST

START_TEST(credits_lapse_and_the_option_says_so)
{
    const char *offers = OFFER("credits_usd,credits_expire", "50000,2 months");
    ck_assert_int_eq(sums_of(offers, NEED(8, "")).cash_by_category[CATEGORY_CREDIT], -1416000);
    const struct result *result = rank_offers(offers, NEED(8, ""));
    assert_contains(warnings_of(result, find_option(result, "acme", PURCHASE_RESERVED)),
                    "$35.8k of the acme credits is never used");
}
END_TEST

START_TEST(credits_with_a_date_pay_the_months_that_end_by_then)
{
    ck_assert_int_eq(sums_of(OFFER("credits_usd,credits_expire", "50000,2027-03-30"), NEED(8, ""))
                         .cash_by_category[CATEGORY_CREDIT],
                     -1416000);
}
END_TEST

START_TEST(fees_spares_storage_and_egress_are_charged)
{
    struct sums sums = sums_of(OFFER("monthly_fee_usd,setup_fee_usd,spare_instances,spares_billed,"
                                     "storage_usd_per_gb_month,egress_usd_per_gb",
                                     "500,2000,2,yes,0.05,0.01"),
                               NEED(8, ", 'storage_gb': 1000, 'egress_gb_per_month': 2000"));
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_FEE], 800000);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_SPARES], 2LL * 8760000);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_STORAGE], 12LL * 5000);
    ck_assert_int_eq(sums.cash_by_category[CATEGORY_EGRESS], 12LL * 2000);
}
END_TEST

START_TEST(a_discount_follows_the_list_price_and_leaves_out_spot)
{
    gpuplan("quotes", "add", "provider=AWS", "discount=10%", "name=EDP");
    const char *const filter[] = {program_path(),       "prices",       "--instance=p5.48xlarge",
                                  "--region=us-east-1", "--format=csv", NULL};
    const struct grid *rows = parse_csv(run_words(filter).out);
    assert_row(rows, "name=EDP|purchase=on-demand|usd_per_hour=49.536");
    ck_assert(!csv_find(rows, "name=EDP|purchase=spot"));
    open_app("provider,instance,region,purchase,usd_per_hour,origin\naws,p5.48xlarge,us-east-1,on-"
             "demand,40,feed\n");
    assert_row(parse_csv(run_words(filter).out), "name=EDP|purchase=on-demand|usd_per_hour=36.00");
}
END_TEST

START_TEST(a_discount_for_a_term_makes_a_commitment_of_on_demand)
{
    const struct result *result = rank_offers(
        "provider,chip,term_months,discount_share\ncoreweave,h100,12,0.5\n",
        "{'start': '2027-01', 'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}");
    ck_assert_int_eq(find_option(result, "coreweave", PURCHASE_RESERVED)->totals.total_cents,
                     2462LL * 8760);
}
END_TEST

SUITE(contracts)
{
    tcase_add_test(tests, a_prepayment_credited_first_pays_the_opening_months);
    tcase_add_test(tests, a_prepayment_credited_last_pays_the_closing_months);
    tcase_add_loop_test(tests, a_prepayment_falls_when_it_is_due, 0, COUNT_OF(dues));
    tcase_add_test(tests, payment_days_move_invoices_but_not_what_is_paid_ahead);
    tcase_add_test(tests, a_ramp_is_owed_as_written_and_ends_with_the_term);
    tcase_add_test(tests, a_ramp_starts_early_enough_or_says_why_it_cannot);
    tcase_add_test(tests, a_price_ramp_does_not_start_again_on_renewal);
    tcase_add_test(tests, credits_lapse_and_the_option_says_so);
    tcase_add_test(tests, credits_with_a_date_pay_the_months_that_end_by_then);
    tcase_add_test(tests, fees_spares_storage_and_egress_are_charged);
    tcase_add_test(tests, a_discount_follows_the_list_price_and_leaves_out_spot);
    tcase_add_test(tests, a_discount_for_a_term_makes_a_commitment_of_on_demand);
}
