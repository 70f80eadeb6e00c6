/* The sellers' terms, and what they can be counted on for without a reservation. */
#include "planner/procure/booking.h"
#include "tests/support/support.h"

#define UNRESERVED (1U << NEED_UNRESERVED)
/* An H100 trains on about 20B tokens in the 30 days. */
#define RUN(tokens) "{'kind': 'training', 'model': 'llama-3.1-8b', 'tokens': '" #tokens "'}"
#define POOL(gpus) "{'kind': 'capacity', 'chip': 'h100', 'gpus': " #gpus "}"

static const struct result *rank_at(const struct app *app, const char *provider,
                                    const char *purchase, int months, const char *workloads)
{
    return rank_with(
        app,
        keep("{'start': '2027-01', 'horizon_months': %d, 'accept': ['spot'], 'only': {'chips': "
             "['h100'], 'providers': ['%s'], 'purchase': ['%s']}, 'workloads': [%s]}",
             months, provider, purchase, workloads));
}

static const struct option *best_at(const struct app *app, const char *provider,
                                    const char *purchase, int months, const char *workloads)
{
    const struct result *result = rank_at(app, provider, purchase, months, workloads);
    ck_assert_uint_gt(result->ranking.options.count, 0);
    return result->ranking.options.items;
}

static const struct offer *offer_of(const struct app *app, const char *instance,
                                    enum purchase_kind purchase)
{
    for (size_t i = 0; i < app->catalog.offers.count; i++)
        if (text_equal(app->catalog.offers.items[i].instance, instance) &&
            app->catalog.offers.items[i].purchase == purchase)
            return &app->catalog.offers.items[i];
    ck_abort_msg("no offer of %s", instance);
}

START_TEST(every_offer_of_a_seller_has_its_figure)
{
    const char *const small[] = {"coreweave", "lambda", "nebius", "crusoe", "runpod", "vast", NULL};
    const struct app *app =
        open_app("provider,chip,chips_per_instance,purchase,origin,usd_per_hour\n"
                 "nebius,l40s,1,spot,feed,1\naws,h100,2,on-demand,feed,14\n");
    for (size_t i = 0; i < app->catalog.offers.count; i++) {
        const struct offer *offer = &app->catalog.offers.items[i];
        ck_assert_int_eq(offer->facts.unreserved_chips,
                         text_choice(small, offer->provider) >= 0 ? 64 : 512);
    }
}
END_TEST

START_TEST(concurrent_runs_share_what_a_seller_can_be_counted_on_for)
{
    const struct app *app = open_app(NULL);
    ck_assert_uint_eq(best_at(app, "aws", "spot", 6, RUN(5T))->needs, 0);
    ck_assert_uint_eq(
        best_at(app, "aws", "spot", 6, RUN(5T) "," RUN(5T) "," RUN(5T) "," RUN(5T))->needs,
        UNRESERVED);
}
END_TEST

START_TEST(spot_and_its_fill_in_count_once)
{
    const struct app *app = open_app(NULL);
    const struct option *option = best_at(app, "coreweave", "spot", 1, POOL(64));
    ck_assert_int_eq(option->purchase_count, 2);
    ck_assert_int_eq(option->purchases[1].role, ROLE_FILL_IN);
    ck_assert_uint_eq(option->needs, 0);
    ck_assert_uint_eq(best_at(app, "coreweave", "spot", 1, POOL(72))->needs, UNRESERVED);
}
END_TEST

START_TEST(a_commitment_counts_unless_it_holds_capacity_or_is_a_quote)
{
    const struct app *app = open_app(
        "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,capacity_guaranteed\n"
        "nebius,h100,8,reserved,12,20,no\n");
    const char *late = "{'kind': 'capacity', 'chip': 'h100', 'gpus': 520, 'start_month': 5}";
    ck_assert_uint_eq(best_at(app, "azure", "reserved", 16, late)->needs, UNRESERVED);
    ck_assert_uint_eq(best_at(app, "aws", "savings-plan", 16, late)->needs, UNRESERVED);
    ck_assert_uint_eq(best_at(app, "gcp", "reserved", 16, late)->needs, 0);
    ck_assert_uint_eq(best_at(app, "nebius", "reserved", 12, POOL(520))->needs, 0);
}
END_TEST

START_TEST(only_aws_rounds_a_long_block_up_to_weeks)
{
    const struct app *app = open_app(NULL);
    const struct offer *aws = offer_of(app, "p5.48xlarge", PURCHASE_CAPACITY_BLOCK);
    ck_assert_int_eq(block_hours(aws, 13 * 24), 13L * 24);
    ck_assert_int_eq(block_hours(aws, 31 * 24), 35L * 24);
    ck_assert_int_eq(block_hours(offer_of(app, "a3-highgpu-8g", PURCHASE_CAPACITY_BLOCK), 31 * 24),
                     31L * 24);
    ck_assert_int_eq(offer_of(app, "ct6e-standard-4t", PURCHASE_CAPACITY_BLOCK)->max_instances,
                     1024 / 4);
}
END_TEST

START_TEST(aws_sells_several_blocks_at_once_but_a_job_takes_one)
{
    const struct app *app = open_app(NULL);
    const struct option *option = best_at(app, "aws", "capacity-block", 1, POOL(512) "," POOL(512));
    ck_assert(option->purchases[0].instances == 128 && !option->needs);
    ck_assert_uint_eq(rank_at(app, "aws", "capacity-block", 3, RUN(20T))->ranking.options.count, 0);
}
END_TEST

START_TEST(a_block_that_is_not_on_sale_yet_is_a_forecast)
{
    const struct app *app = open_app(NULL);
    const struct result *soon = rank_at(app, "aws", "capacity-block", 1, POOL(8));
    const struct result *later =
        rank_at(app, "aws", "capacity-block", 3,
                "{'kind': 'capacity', 'chip': 'h100', 'gpus': 8, 'start_month': 3}");
    assert_lacks(warnings_of(soon, soon->ranking.options.items), "forecast");
    assert_contains(warnings_of(soon, soon->ranking.options.items), "no support plan is costed");
    /* 56 days before 1 March */
    assert_contains(warnings_of(later, later->ranking.options.items),
                    "cannot be booked until 2027-01-04");
}
END_TEST

START_TEST(a_cluster_at_lambda_has_its_own_price)
{
    const struct app *app = open_app(NULL);
    ck_assert_uint_eq(rank_at(app, "lambda", "on-demand", 12, RUN(1T))->ranking.options.count, 0);
    ck_assert_int_eq(best_at(app, "lambda", "reserved", 1, POOL(64))->totals.total_cents,
                     64L * 585 * 744);
    ck_assert_double_eq(
        offer_of(app, "p3dn.24xlarge", PURCHASE_ON_DEMAND)->facts.hardware->chip->memory_gb, 32);
}
END_TEST

SUITE(sellers)
{
    tcase_add_test(tests, every_offer_of_a_seller_has_its_figure);
    tcase_add_test(tests, concurrent_runs_share_what_a_seller_can_be_counted_on_for);
    tcase_add_test(tests, spot_and_its_fill_in_count_once);
    tcase_add_test(tests, a_commitment_counts_unless_it_holds_capacity_or_is_a_quote);
    tcase_add_test(tests, only_aws_rounds_a_long_block_up_to_weeks);
    tcase_add_test(tests, aws_sells_several_blocks_at_once_but_a_job_takes_one);
    tcase_add_test(tests, a_block_that_is_not_on_sale_yet_is_a_forecast);
    tcase_add_test(tests, a_cluster_at_lambda_has_its_own_price);
}
