/* The searches for layouts and chip counts. */
#include "planner/perf/queueing.h"
#include "report/describe/describe.h"
#include "tests/support/support.h"

#define HEADER                                                                                     \
    "provider,chip,chips_per_instance,purchase,usd_per_hour,network_gbps_per_gpu,min_instances\n"
#define OFFERS                                                                                     \
    HEADER "node,h100,8,on-demand,24,400,\nisland,h100,8,on-demand,8,0,\ncard,h100,1,on-demand,1," \
           ",\nvague,h100,8,on-demand,30,,\n"
#define ONLY "'only': {'providers': ['node', 'island', 'card', 'vague']}"
#define TUNE(more)                                                                                 \
    "{" ONLY ", 'workloads': [{'kind': 'training', 'model': 'llama-3.1-70b', 'tokens': '20B', "    \
    "'seq_len': 8192, " more "}]}"
#define CHAT(more)                                                                                 \
    "{" ONLY ", 'workloads': [{'kind': 'serving', 'model': 'llama-3.1-70b', 'weights': 'fp8', "    \
    "'input_tokens': 2048, " more "}]}"

static const struct size *size_on(const struct result *result, const char *provider)
{
    return option_placement(find_option(result, provider, PURCHASE_ON_DEMAND), 0).assignment->size;
}

START_TEST(machines_with_no_network_do_not_become_a_cluster)
{
    const struct result *result = rank_offers(OFFERS, TUNE("'deadline_days': 14"));
    assert_contains(find_reason(result, "island"),
                    "needs 1,270 GB; one instance has 640 and no cluster network");
    assert_contains(find_reason(result, "card"), "one instance has 80 and no cluster network");
    assert_contains(warnings_of(result, find_option(result, "vague", PURCHASE_ON_DEMAND)),
                    "gives no cluster network; assumed 400 Gb/s");
}
END_TEST

START_TEST(training_meets_its_deadline_at_a_believable_speed)
{
    const struct app *app = open_app(OFFERS);
    const struct size *slow = size_on(rank_with(app, TUNE("'deadline_days': 14")), "node");
    const struct size *fast = size_on(rank_with(app, TUNE("'deadline_days': 1")), "node");
    ck_assert(slow->hours <= 14 * 24 && fast->hours <= 24);
    ck_assert_double_ge(fast->hours * fast->gpus, slow->hours * slow->gpus);
    double share_of_peak = 6 * 70.55e9 * 20e9 / (slow->hours * 3600 * slow->gpus) / 989e12;
    ck_assert(share_of_peak > 0.24 && share_of_peak < 0.48); /* the range of published whole runs */
}
END_TEST

START_TEST(training_takes_the_cheapest_size_of_its_frontier)
{
    const struct result *result = rank_offers(OFFERS, TUNE("'deadline_days': 14, 'storage_gb': 0"));
    const struct option *option = find_option(result, "node", PURCHASE_ON_DEMAND);
    struct arena arena = {0};
    struct frontier frontier =
        sizing_frontier(&result->plan, 0, option->lead->facts.hardware, &arena);
    double min_usd = INFINITY;
    ck_assert_int_gt(frontier.count, 2);
    for (int i = 0; i < frontier.count; i++)
        min_usd = double_min(min_usd, 3.0 * frontier.sizes[i].gpus * frontier.sizes[i].hours);
    assert_near((double)option->totals.total_cents / 100, min_usd, 1e-4);
    arena_free(&arena);
}
END_TEST

START_TEST(a_given_batch_is_kept_and_an_impossible_deadline_is_explained)
{
    const struct app *app = open_app(OFFERS);
    const struct training_layout *layout =
        &size_on(rank_with(app, TUNE("'global_batch': 35")), "node")->training;
    ck_assert_int_eq(35 % ((int)training_dp(layout) * layout->micro_batch), 0);
    assert_contains(
        find_reason(rank_with(app, TUNE("'global_batch': 4, 'deadline_days': 0.5")), "node"),
        "raise deadline_days or global_batch");
}
END_TEST

static const char *const trained_models[] = {"llama-3.1-8b", "llama-3.1-405b", "deepseek-v3",
                                             "qwen2.5-7b", "gpt-oss-120b"};

START_TEST(every_training_layout_is_one_that_starts_and_fits)
{
    const struct result *result =
        rank_with(open_app(NULL), keep("{'workloads': [{'kind': 'training', 'model': '%s', "
                                       "'tokens': '200B', 'seq_len': 8192}]}",
                                       trained_models[_i]));
    const struct model *model = &result->plan.models[0];
    ck_assert_uint_gt(result->ranking.options.count, 20);
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        struct placement at = option_placement(&result->ranking.options.items[i], 0);
        const struct hardware *hardware = at.purchase->offer->facts.hardware;
        const struct training_layout *l = &at.assignment->size->training;
        int batch = sizing_training_job(&result->plan, 0, hardware).global_batch;
        int dp = l->gpus / (l->tp * l->pp * l->cp);
        ck_assert(dp * l->tp * l->pp * l->cp == l->gpus && batch % (dp * l->micro_batch) == 0);
        ck_assert(model->kv_heads % l->tp == 0 && model->experts % l->ep == 0 &&
                  l->tp <= hardware->domain);
        ck_assert(l->zero < 3 || l->pp == 1);
        ck_assert_double_le(at.assignment->size->memory_bytes,
                            0.9 * hardware->chip->memory_gb * BYTES_PER_GIB);
        ck_assert(at.assignment->hours <= 30 * 24 && l->gpus <= purchase_gpus(at.purchase));
    }
}
END_TEST

START_TEST(serving_meets_both_targets_with_no_replica_to_spare)
{
    const struct result *result =
        rank_offers(OFFERS, CHAT("'peak_requests_per_s': 50, 'ttft_ms': 1000, 'tpot_ms': 33"));
    const struct size *size = size_on(result, "node");
    const struct hardware *hardware =
        find_option(result, "node", PURCHASE_ON_DEMAND)->lead->facts.hardware;
    struct serving_job job = sizing_serving_job(&result->plan, 0, hardware);
    struct replica replica = replica_new(&default_constants, hardware, &job, &size->serving);
    double each =
        0.85 *
        queueing_limit(&(struct station){&replica, DUTY_BOTH, 0.95}, 1, 0.033, 0).requests_per_s;
    ck_assert(size->ttft_ms <= 1000 && size->tpot_ms <= 33);
    ck_assert(size->replicas * each >= 50 && (size->replicas - 1) * each < 50);
}
END_TEST

START_TEST(more_traffic_or_tighter_targets_take_more_chips)
{
    const struct app *app = open_app(OFFERS);
    int base = size_on(rank_with(app, CHAT("'peak_requests_per_s': 50")), "node")->gpus;
    assert_near(size_on(rank_with(app, CHAT("'peak_requests_per_s': 500")), "node")->gpus,
                10 * base, 0.1);
    ck_assert_int_gt(
        size_on(rank_with(app, CHAT("'peak_requests_per_s': 50, 'tpot_ms': 18")), "node")->gpus,
        base);
    assert_contains(
        find_reason(rank_with(app, CHAT("'peak_requests_per_s': 50, 'tpot_ms': 1")), "node"),
        "even when idle; raise tpot_ms");
    assert_contains(
        find_reason(rank_with(app, CHAT("'peak_requests_per_s': 50, 'ttft_ms': 5")), "node"),
        "even when idle; raise ttft_ms");
}
END_TEST

START_TEST(a_cluster_of_capacity_needs_a_network)
{
    const struct app *app = open_app(OFFERS);
    const struct result *loose = rank_with(
        app,
        "{" ONLY
        ", 'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 16, 'cluster': false}]}");
    assert_contains(warnings_of(loose, find_option(loose, "card", PURCHASE_ON_DEMAND)),
                    "no cluster network");
    assert_contains(
        find_reason(rank_with(app, "{" ONLY ", 'workloads': [{'kind': 'capacity', 'chip': 'h100', "
                                   "'gpus': 16}]}"),
                    "card"),
        "needs 16 chips in one cluster");
    find_option(rank_with(app, "{" ONLY
                               ", 'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"),
                "card", PURCHASE_ON_DEMAND);
}
END_TEST

SUITE(sizing)
{
    tcase_add_test(tests, machines_with_no_network_do_not_become_a_cluster);
    tcase_add_test(tests, training_meets_its_deadline_at_a_believable_speed);
    tcase_add_test(tests, training_takes_the_cheapest_size_of_its_frontier);
    tcase_add_test(tests, a_given_batch_is_kept_and_an_impossible_deadline_is_explained);
    tcase_add_loop_test(tests, every_training_layout_is_one_that_starts_and_fits, 0,
                        COUNT_OF(trained_models));
    tcase_add_test(tests, serving_meets_both_targets_with_no_replica_to_spare);
    tcase_add_test(tests, more_traffic_or_tighter_targets_take_more_chips);
    tcase_add_test(tests, a_cluster_of_capacity_needs_a_network);
}
