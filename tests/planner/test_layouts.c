/* Pruned searches of layouts against exhaustive ones, and the features that widen them. */
#include "planner/perf/error_bands.h"
#include "planner/perf/serving_layouts.h"
#include "planner/perf/training_layouts.h"
#include "report/describe/describe.h"
#include "tests/support/support.h"

#define OFFERS(chip)                                                                               \
    "provider,chip,chips_per_instance,purchase,usd_per_hour\nnode," chip ",8,on-demand,24\n"
#define PLAN "{'only': {'providers': ['node']}, %s 'workloads': [{%s}]}"

static const struct size *size_for(const struct app *app, const char *settings,
                                   const char *workload)
{
    return option_placement(find_option(rank_with(app, keep(PLAN, settings, workload)), "node",
                                        PURCHASE_ON_DEMAND),
                            0)
        .assignment->size;
}

/* The shortest step of one shape, over every sharding and every number of recomputed layers. */
static double shortest_step_s(const struct trainer *trainer, struct training_layout layout)
{
    double room = 0.9 * memory_usable_bytes(trainer->k, trainer->hardware->chip);
    int layers = divide_up(trainer->job.model->layers, layout.pp * layout.vp);
    double shortest = INFINITY;
    for (layout.zero = 1; layout.zero <= (layout.pp == 1 ? 3 : 1); layout.zero++) {
        for (int recomputed = 0; recomputed <= layers; recomputed++) {
            layout.recompute = recomputed ? RECOMPUTE_FULL : RECOMPUTE_NONE;
            layout.recomputed_share = (double)recomputed / layers;
            struct memory_use use = memory_for_training(trainer->k, &trainer->job, &layout);
            if (memory_total_bytes(&use) <= room)
                shortest = double_min(shortest, training_step(trainer, &layout).total_s);
        }
    }
    return shortest;
}

static const struct {
    const char *offers;
    const char *workload;
} runs[] = {
    {OFFERS("h100"),
     "'model': 'llama-3.1-70b', 'tokens': '20B', 'seq_len': 8192, 'deadline_days': 14"},
    {OFFERS("h100"),
     "'model': 'llama-3.1-405b', 'tokens': '50B', 'seq_len': 8192, 'deadline_days': 900"},
    {OFFERS("b200"),
     "'model': 'deepseek-v3', 'tokens': '100B', 'precision': 'fp8', 'deadline_days': 300"},
    {OFFERS("mi300x"), "'model': 'qwen3-30b-a3b', 'tokens': '30B', 'deadline_days': 5"},
    {OFFERS("l40s"), "'model': 'llama-3.1-8b', 'tokens': '2B', 'seq_len': 32768, 'method': 'lora', "
                     "'framework': 'torchtitan'"},
};

START_TEST(training_finds_what_an_exhaustive_search_finds)
{
    const struct result *result = rank_offers(
        runs[_i].offers,
        keep(PLAN, "", keep("'kind': 'training', 'storage_gb': 0, %s", runs[_i].workload)));
    const struct hardware *hardware =
        find_option(result, "node", PURCHASE_ON_DEMAND)->lead->facts.hardware;
    const struct workload *workload = plan_workload(&result->plan, 0);
    struct training_job job = sizing_training_job(&result->plan, 0, hardware);
    struct trainer trainer = trainer_new(&default_constants, hardware, &job);
    struct layout_list shapes = layouts_of_one_replica(&trainer);
    double exhaustive = INFINITY;
    for (size_t i = 0; i < shapes.count; i++) {
        for (int dp = 1; dp <= job.global_batch; dp++) {
            struct training_layout layout = shapes.items[i];
            layout.gpus *= dp;
            if (!layouts_allow_chips(hardware, layout.gpus) || !layouts_divide(&job, &layout))
                continue;
            double hours = shortest_step_s(&trainer, layout) * workload->tokens / job.global_batch /
                           job.seq_len / 3600 / 0.6;
            /* Nine times in ten is one end of an 80% range. */
            double margin =
                exp(hypot(log(error_band_training(trainer.k, &trainer, &layout)), log(1.36)));
            exhaustive = hours * margin <= workload->deadline_days * 24
                             ? double_min(exhaustive, hours * layout.gpus)
                             : exhaustive;
        }
    }
    struct arena arena = {0};
    struct frontier frontier = sizing_frontier(&result->plan, 0, hardware, &arena);
    double pruned = INFINITY;
    for (int i = 0; i < frontier.count; i++)
        pruned = double_min(pruned, frontier.sizes[i].hours * frontier.sizes[i].gpus);
    assert_near(pruned, exhaustive, 1e-9);
    arena_free(&arena);
    free(shapes.items);
}
END_TEST

static const char *const services[] = {
    "'model': 'llama-3.1-70b', 'peak_requests_per_s': 200, 'tpot_ms': 25",
    "'model': 'deepseek-v3', 'weights': 'fp8', 'peak_requests_per_s': 300, 'tpot_ms': 80",
    "'model': 'qwen3-30b-a3b', 'peak_requests_per_s': 900, 'input_tokens': 4000"};

START_TEST(serving_finds_what_an_exhaustive_search_finds)
{
    const struct result *result = rank_offers(
        OFFERS("h200"),
        keep(PLAN, "",
             keep("'kind': 'serving', 'disaggregate': false, 'mig': false, %s", services[_i])));
    struct placement at = option_placement(find_option(result, "node", PURCHASE_ON_DEMAND), 0);
    const struct hardware *hardware = at.purchase->offer->facts.hardware;
    const struct workload *w = plan_workload(&result->plan, 0);
    struct serving_job job = sizing_serving_job(&result->plan, 0, hardware);
    struct serving_layouts layouts;
    double min = INFINITY;
    serving_layouts_list(&job, hardware, &layouts);
    for (const struct serving_layout *layout = layouts.items;
         layout < layouts.items + layouts.count; layout++) {
        struct replica replica = replica_new(&default_constants, hardware, &job, layout);
        if (!replica_holds_one_request(&replica))
            continue;
        double rate = queueing_limit(&(struct station){&replica, DUTY_BOTH, 0.95},
                                     w->ttft_ms / 1000, w->tpot_ms / 1000, 0)
                          .requests_per_s;
        min = double_min(min, ceil(w->peak_requests_per_s / 0.85 / rate) * layout->tp * layout->pp *
                                  (serving_doubt_of(hardware, layout) ? 1.15 : 1));
    }
    assert_near(at.assignment->size->gpus * (at.assignment->size->doubt ? 1.15 : 1), min, 1e-9);
}
END_TEST

#define CHAT                                                                                       \
    "'kind': 'serving', 'model': 'llama-3.1-70b', 'weights': 'fp8', 'peak_requests_per_s': 300, "  \
    "'input_tokens': 4000"

START_TEST(prefix_hits_speculation_and_a_narrow_cache_save_chips)
{
    const struct app *app = open_app(OFFERS("h100"));
    int plain = size_for(app, "", CHAT ", 'tpot_ms': 20")->gpus;
    ck_assert_int_lt(size_for(app, "", CHAT ", 'tpot_ms': 20, 'prefix_hit_share': 0.8")->gpus,
                     plain);
    ck_assert_int_lt(size_for(app, "", CHAT ", 'tpot_ms': 20, 'kv_cache': 'fp8'")->gpus, plain);
    ck_assert_int_lt(size_for(app, "", CHAT ", 'tpot_ms': 20, 'speculative': 'eagle'")->gpus,
                     plain);
    ck_assert_int_gt(
        size_for(app, "", CHAT ", 'tpot_ms': 20, 'speculative': 'eagle', 'acceptance': 0")->gpus,
        plain);
}
END_TEST

START_TEST(a_stricter_percentile_takes_more_chips)
{
    const struct app *app = open_app(OFFERS("h100"));
    ck_assert_int_gt(size_for(app, "", CHAT ", 'ttft_ms': 400, 'ttft_percentile': 99")->gpus,
                     size_for(app, "", CHAT ", 'ttft_ms': 400, 'ttft_percentile': 50")->gpus);
}
END_TEST

START_TEST(a_prefill_pool_is_used_only_where_it_pays_well)
{
    const struct app *app = open_app(OFFERS("b200"));
    const char *service = "'kind': 'serving', 'model': 'deepseek-v3', 'weights': 'fp8', "
                          "'peak_requests_per_s': 200, 'input_tokens': 2048, 'output_tokens': 1024";
    const struct size *apart = size_for(app, "", service);
    const struct size *together = size_for(app, "", keep("%s, 'disaggregate': false", service));
    ck_assert(apart->prefill_gpus > 0 && together->prefill_gpus == 0 &&
              apart->gpus * 1.15 < together->gpus);
    ck_assert(apart->ttft_ms <= 2000 && apart->tpot_ms <= 50);
    ck_assert_int_eq(apart->gpus, apart->prefill_gpus + apart->replicas * apart->serving.tp);
}
END_TEST

START_TEST(small_models_share_a_chip_as_mig_slices)
{
    const struct app *app = open_app(
        "provider,chip,chips_per_instance,purchase,usd_per_hour\nnode,h100,1,on-demand,3\n");
    const char *tiny = "'kind': 'serving', 'model': 'qwen3-1.7b', 'peak_requests_per_s': 0.5";
    const struct result *sliced =
        rank_with(app, keep(PLAN, "", keep("%s}, {%s}, {%s", tiny, tiny, tiny)));
    const struct result *whole = rank_with(
        app,
        keep(PLAN, "",
             keep("'mig': false, %s}, {'mig': false, %s}, {'mig': false, %s", tiny, tiny, tiny)));
    ck_assert_int_eq(sliced->ranking.options.items[0].purchases->instances, 1);
    ck_assert_int_eq(whole->ranking.options.items[0].purchases->instances, 3);
    ck_assert_int_eq(size_for(app, "", tiny)->mig_slices, 1); /* alone, a slice saves nothing */
}
END_TEST

START_TEST(offload_and_qlora_fit_what_otherwise_does_not)
{
    const struct app *app = open_app(
        "provider,chip,chips_per_instance,purchase,usd_per_hour\nnode,h100,1,on-demand,3\n");
    const char *tune = "'kind': 'training', 'model': 'llama-3.1-8b', 'tokens': '100M'";
    assert_contains(find_reason(rank_with(app, keep(PLAN, "", tune)), "node"), "needs 145 GB");
    ck_assert_int_eq(size_for(app, "", keep("%s, 'offload': 'both'", tune))->training.offload &
                         OFFLOAD_OPTIMIZER,
                     OFFLOAD_OPTIMIZER);
    ck_assert_int_eq(
        size_for(
            app, "",
            "'kind': 'training', 'model': 'llama-3.1-70b', 'tokens': '100M', 'method': 'qlora'")
            ->gpus,
        1);
}
END_TEST

static double chip_hours(const struct app *app, const char *settings, const char *more)
{
    const struct size *size = size_for(
        app, settings,
        keep("'kind': 'training', 'model': 'llama-3.1-70b', 'tokens': '20B', 'deadline_days': 5 %s",
             more));
    return size->gpus * size->hours;
}

START_TEST(slower_networks_attention_and_formats_cost_more)
{
    const struct app *app = open_app(OFFERS("h100"));
    double plain = chip_hours(app, "", "");
    ck_assert_double_gt(chip_hours(app, "'assumptions': {'network_oversubscription': 16},", ""),
                        plain * 1.02);
    ck_assert_double_gt(chip_hours(app, "", ", 'flash_attention': false"), plain * 1.1);
    ck_assert_double_gt(chip_hours(app, "", ", 'precision': 'tf32'"), plain * 1.5);
    ck_assert_double_lt(chip_hours(app, "", ", 'precision': 'fp8'"), plain * 0.85);
}
END_TEST

START_TEST(a_one_token_reply_has_no_time_between_tokens)
{
    const struct app *app = open_app(OFFERS("h100"));
    const char *classifier = "'kind': 'serving', 'model': 'llama-3.1-8b', 'peak_requests_per_s': "
                             "100, 'input_tokens': 8000, 'output_tokens': 1";
    ck_assert_int_eq(size_for(app, "", classifier)->gpus,
                     size_for(app, "", keep("%s, 'tpot_ms': 60000", classifier))->gpus);
}
END_TEST

START_TEST(the_margin_for_doubt_never_costs_more_than_itself_in_racks)
{
    const struct app *app = open_app(NULL);
    int64_t min = INT64_MAX;
    for (int tpot_ms = 20; tpot_ms <= 80; tpot_ms += 10) {
        const struct result *result =
            rank_with(app, keep("{'only': {'providers': ['coreweave']}, 'workloads': [{'kind': "
                                "'serving', 'chip': 'gb200', 'model': 'gpt-oss-120b',"
                                "'peak_requests_per_s': 1000, 'input_tokens': 8000, "
                                "'output_tokens': 200, 'ttft_ms': 30000, 'tpot_ms': %d}]}",
                                tpot_ms));
        int64_t cents = result->ranking.options.items[0].totals.total_cents;
        min = cents < min ? cents : min;
        ck_assert_double_le((double)cents, 1.15 * (double)min);
    }
}
END_TEST

START_TEST(tpu_state_is_sharded_within_a_slice)
{
    const struct catalog *catalog = &open_app(NULL)->catalog;
    struct hardware pod =
        hardware_describe(catalog_chip(catalog, "tpu-v6e"), 4, 256, 50, FABRIC_ICI);
    struct training_job job = {.model = catalog_model(catalog, "llama-3.1-70b"),
                               .framework = FRAMEWORK_MAXTEXT,
                               .precision = FORMAT_BF16,
                               .seq_len = 512,
                               .global_batch = 1024};
    struct trainer trainer = trainer_new(&default_constants, &pod, &job);
    struct training_layout layout = {
        .gpus = 1024, .tp = 1, .pp = 1, .cp = 1, .ep = 1, .vp = 1, .micro_batch = 1, .zero = 3};
    assert_near(
        memory_for_training(&default_constants, &trainer.job, &layout).bytes[MEMORY_WEIGHTS],
        2 * 70553706496.0 / 256, 1e-9);
}
END_TEST

SUITE(layouts)
{
    tcase_add_loop_test(tests, training_finds_what_an_exhaustive_search_finds, 0, COUNT_OF(runs));
    tcase_add_loop_test(tests, serving_finds_what_an_exhaustive_search_finds, 0,
                        COUNT_OF(services));
    tcase_add_test(tests, prefix_hits_speculation_and_a_narrow_cache_save_chips);
    tcase_add_test(tests, a_stricter_percentile_takes_more_chips);
    tcase_add_test(tests, a_prefill_pool_is_used_only_where_it_pays_well);
    tcase_add_test(tests, small_models_share_a_chip_as_mig_slices);
    tcase_add_test(tests, offload_and_qlora_fit_what_otherwise_does_not);
    tcase_add_test(tests, slower_networks_attention_and_formats_cost_more);
    tcase_add_test(tests, a_one_token_reply_has_no_time_between_tokens);
    tcase_add_test(tests, the_margin_for_doubt_never_costs_more_than_itself_in_racks);
    tcase_add_test(tests, tpu_state_is_sharded_within_a_slice);
}
