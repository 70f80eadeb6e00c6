#include "planner/sizing/serving_search.h"

#include <math.h>

#include "planner/perf/error_bands.h"
#include "planner/perf/mig.h"
#include "planner/perf/serving_layouts.h"
#include "planner/sizing/workload_sizing.h"

/* A layout that published runs barely cover must save this much to be chosen. */
#define UNPROVEN_MARGIN 1.15
enum { MAX_SLICES = 7 };

/* Replicas of one layout that carry the peak between them. */
struct replica_set {
    struct serving_layout layout;
    double replicas; /* 0 if no number of them would */
    double load;     /* the same before rounding and any minimum */
    struct traffic limit;
};

struct search {
    const struct plan *plan;
    const struct hardware *hardware;
    const struct workload *workload;
    double peak_per_s; /* in its busiest month */
    struct serving_job job;
    struct serving_layouts layouts;
    struct size best;
    double best_score;
    struct size min;           /* the fewest chips, however unproven the layout */
    const struct size *chosen; /* set while runners-up are collected; then nothing is pruned */
    struct runners_up runners;
    /* For the reason, when nothing works: the best idle latencies of layouts that fit. */
    double min_tpot_s;
    double min_ttft_s; /* of those that meet the other target */
};

/* A reply of one token, as a classifier gives, has no time between tokens. */
static double tpot_target_s(const struct workload *workload)
{
    return workload->output_tokens > 1 ? workload->tpot_ms / 1000 : (double)INFINITY;
}

static void note_miss(struct search *s, struct traffic limit)
{
    s->min_tpot_s = double_min(s->min_tpot_s, limit.tpot_s);
    if (limit.tpot_s <= tpot_target_s(s->workload))
        s->min_ttft_s = double_min(s->min_ttft_s, limit.ttft_s);
}

/* A set of `max_chips` or more is of no use, and may come back larger than it need be. */
static struct replica_set size_set(struct search *s, const struct hardware *hardware,
                                   struct serving_layout layout, enum duty duty, double max_chips)
{
    const struct workload *w = s->workload;
    struct replica_set set = {.layout = layout};
    int chips = layout.tp * layout.pp;
    if (chips >= max_chips)
        return set;
    struct replica replica = replica_new(&s->plan->constants, hardware, &s->job, &layout);
    struct station station = {&replica, duty, w->ttft_percentile / 100};
    if (!replica_holds_one_request(&replica))
        return set;
    double wanted_per_s =
        s->peak_per_s * (1 + w->headroom_share) / s->plan->scenario.assumptions.serving_load_share;
    double ttft_s = w->ttft_ms / 1000 - (duty == DUTY_PREFILL ? serving_handover_s(&replica) : 0);
    set.limit =
        queueing_limit(&station, ttft_s, tpot_target_s(w), wanted_per_s / floor(max_chips / chips));
    if (duty == DUTY_BOTH)
        note_miss(s, set.limit);
    set.load = wanted_per_s / set.limit.requests_per_s;
    double replicas = double_max(w->min_replicas, ceil(set.load));
    set.replicas = replicas * chips <= MAX_CHIPS ? replicas : 0;
    return set;
}

static int chips_of(const struct replica_set *set)
{
    return (int)set->replicas * set->layout.tp * set->layout.pp;
}

static struct size size_of(const struct search *s, const struct replica_set *set)
{
    return (struct size){
        .gpus = chips_of(set),
        .held_chips =
            hardware_held_chips(s->hardware, chips_of(set), set->layout.tp * set->layout.pp),
        .doubt = serving_doubt_of(s->hardware, &set->layout),
        .joined_chips = set->layout.tp * set->layout.pp,
        .format = s->workload->weights,
        .serving = set->layout,
        .replicas = (int)set->replicas,
        .replica_load = set->load,
        .mig_slices = 1,
        .limit = set->limit,
    };
}

static double score_of(const struct size *size)
{
    return size->held_chips * (size->doubt ? UNPROVEN_MARGIN : 1);
}

static bool same_arrangement(const struct size *a, const struct size *b)
{
    return a->serving.tp == b->serving.tp && a->serving.pp == b->serving.pp &&
           a->serving.ep == b->serving.ep && a->serving.attention_dp == b->serving.attention_dp &&
           a->mig_slices == b->mig_slices && a->prefill_gpus == b->prefill_gpus;
}

static void consider(struct search *s, const struct size *size)
{
    if (s->chosen) {
        if (!same_arrangement(size, s->chosen))
            runners_up_offer(&s->runners, size);
        return;
    }
    if (score_of(size) < s->best_score) {
        s->best = *size;
        s->best_score = score_of(size);
    }
    if (size->held_chips < s->min.held_chips)
        s->min = *size;
}

/* Chips are bought by the instance, and often by the rack, so a few more can cost many. */
static bool margin_costs_too_much(const struct search *s)
{
    const struct hardware *hardware = s->hardware;
    const double units[] = {hardware->chips_per_instance,
                            hardware->topology == TOPOLOGY_SWITCHED ? hardware->domain : 1};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (ceil(s->min.held_chips / units[i]) * UNPROVEN_MARGIN <
            ceil(s->best.held_chips / units[i]))
            return true;
    return false;
}

static void try_together(struct search *s)
{
    for (int i = 0; i < s->layouts.count; i++) {
        struct serving_layout layout = s->layouts.items[i];
        struct replica_set set =
            size_set(s, s->hardware, layout, DUTY_BOTH,
                     serving_doubt_of(s->hardware, &layout) ? s->min.held_chips : s->best_score);
        if (set.replicas > 0) {
            struct size size = size_of(s, &set);
            consider(s, &size);
        }
    }
}

/* Part of a chip saves nothing unless other workloads can take the rest. */
static void try_slices(struct search *s)
{
    for (int slices = 2; slices <= MAX_SLICES; slices++) {
        struct mig_slice storage;
        const struct hardware *slice = mig_hardware(s->hardware, slices, &storage);
        struct replica_set set = slice ? size_set(s, slice, (struct serving_layout){1, 1, 1, 1},
                                                  DUTY_BOTH, s->best_score * slices)
                                       : (struct replica_set){0};
        if (set.replicas == 0)
            continue;
        struct size size = size_of(s, &set);
        size.mig_slices = slices;
        size.gpus = divide_up(size.replicas, slices);
        size.held_chips = s->plan->scenario.workload_count > 1 ? set.replicas / slices : size.gpus;
        size.doubt = "it runs on MIG slices, which no published run does; check that the provider "
                     "allows them";
        consider(s, &size);
    }
}

static struct replica_set smallest_prefill_set(struct search *s)
{
    struct replica_set best = {0};
    for (int i = 0; i < s->layouts.count; i++) {
        struct serving_layout layout = s->layouts.items[i];
        if (serving_doubt_of(s->hardware, &layout) && layout.attention_dp == 1)
            continue;
        struct replica_set set = size_set(s, s->hardware, layout, DUTY_PREFILL,
                                          best.replicas > 0 ? chips_of(&best) : s->best_score);
        if (set.replicas > 0 && (best.replicas == 0 || chips_of(&set) < chips_of(&best)))
            best = set;
    }
    return best;
}

/* Prefill workers take the chips that the decode replicas strand, as far as they go. */
static void try_apart(struct search *s)
{
    struct replica_set prefill = smallest_prefill_set(s);
    for (int i = 0; prefill.replicas > 0 && i < s->layouts.count; i++) {
        struct serving_layout layout = s->layouts.items[i];
        struct replica_set decode =
            size_set(s, s->hardware, layout, DUTY_DECODE,
                     layout.pp > 1 ? 0 : s->min.held_chips - chips_of(&prefill));
        if (decode.replicas == 0 ||
            chips_of(&decode) + chips_of(&prefill) > hardware_max_chips(s->hardware))
            continue;
        struct size size = size_of(s, &decode);
        size.prefill = prefill.layout;
        size.prefill_gpus = chips_of(&prefill);
        size.prefill_load = prefill.load;
        size.gpus += size.prefill_gpus;
        size.joined_chips = size.gpus;
        size.held_chips = double_max(
            size.held_chips, hardware_held_chips(s->hardware, size.gpus, prefill.layout.tp));
        size.doubt = size.doubt ? size.doubt
                                : "prompts are read on chips of their own, which takes a router "
                                  "and cache transfers to run";
        consider(s, &size);
    }
}

struct serving_job sizing_serving_job(const struct plan *plan, int workload,
                                      const struct hardware *hardware)
{
    const struct workload *w = plan_workload(plan, workload);
    bool lacks_engine = w->engine == ENGINE_TRTLLM && !chip_is_nvidia(hardware->chip);
    return (struct serving_job){
        .model = &plan->models[workload],
        .engine = lacks_engine ? ENGINE_VLLM : w->engine,
        .weights = w->weights,
        .kv_cache = w->kv_cache,
        .speculation = w->speculative,
        .acceptance = isnan(w->acceptance) ? plan->constants.serve_acceptance : w->acceptance,
        .prefix_hit_share = w->prefix_hit_share,
        .correction = calibration_for(plan->calibration, RUN_SERVING, hardware->chip,
                                      &plan->models[workload]),
        .input_tokens = w->input_tokens,
        .output_tokens = w->output_tokens,
    };
}

static void search_all(struct search *s, const struct plan *plan, int workload,
                       const struct hardware *hardware)
{
    const struct workload *w = s->workload = plan_workload(plan, workload);
    s->plan = plan;
    s->hardware = hardware;
    s->peak_per_s = load_profile_top_requests_per_s(plan, workload);
    s->job = sizing_serving_job(plan, workload, hardware);
    s->best_score = s->min.held_chips = s->min_tpot_s = s->min_ttft_s = INFINITY;
    serving_layouts_list(&s->job, hardware, &s->layouts);
    try_together(s);
    if (w->mig == ANSWER_YES)
        try_slices(s);
    if (w->disaggregate == ANSWER_BLANK ? model_is_moe(s->job.model)
                                        : w->disaggregate == ANSWER_YES)
        try_apart(s);
}

static const char *explain_failure(const struct search *s, struct arena *arena)
{
    const struct workload *w = s->workload;
    if (isinf(s->min_tpot_s)) {
        struct serving_layout whole = {1, 1, 1, 1};
        double bytes = memory_for_serving(&s->plan->constants, s->hardware->chip, &s->job, &whole)
                           .bytes[MEMORY_WEIGHTS] +
                       memory_cache_bytes(&s->job, &whole, w->input_tokens + w->output_tokens);
        return sizing_too_large(s->hardware, bytes, arena);
    }
    if (isinf(s->min_ttft_s))
        return arena_printf(arena, "takes %s ms a token even when idle; raise tpot_ms from %g",
                            number_rounded(s->min_tpot_s * 1000).text, w->tpot_ms);
    if (s->min_ttft_s * 1000 > w->ttft_ms)
        return arena_printf(arena,
                            "takes %s ms to the first token even when idle; raise ttft_ms from %g",
                            number_rounded(s->min_ttft_s * 1000).text, w->ttft_ms);
    return "needs over a million chips; lower peak_requests_per_s or its growth, or relax the "
           "latency targets";
}

/* What the chosen size does at the peak, where it runs below its limit. */
static void describe_peak(const struct search *s, struct size *size)
{
    const struct workload *w = s->workload;
    struct mig_slice slice;
    struct replica replica =
        replica_new(&s->plan->constants, mig_hardware(s->hardware, size->mig_slices, &slice),
                    &s->job, &size->serving);
    struct station station = {&replica, size->prefill_gpus ? DUTY_DECODE : DUTY_BOTH,
                              w->ttft_percentile / 100};
    struct traffic peak = queueing_at_rate(&station, size->limit, s->peak_per_s / size->replicas);
    struct memory_use use = replica_memory(&replica, peak.load);
    size->memory_bytes = memory_total_bytes(&use) * int_min(size->mig_slices, size->replicas);
    size->sequences = peak.load;
    size->tpot_ms = w->output_tokens > 1 ? peak.tpot_s * 1000 : 0;
    if (size->prefill_gpus) {
        replica = replica_new(&s->plan->constants, s->hardware, &s->job, &size->prefill);
        station.duty = DUTY_PREFILL;
        double load = s->peak_per_s * size->prefill.tp / size->prefill_gpus /
                      serving_max_prompts_per_s(&replica);
        peak.ttft_s = queueing_state(&station, load).ttft_s + serving_handover_s(&replica);
    }
    size->ttft_ms = peak.ttft_s * 1000;
}

struct frontier serving_frontier(const struct plan *plan, int workload,
                                 const struct hardware *hardware, struct arena *arena)
{
    enum format weights = plan_workload(plan, workload)->weights;
    if (!chip_has_bf16(hardware->chip) &&
        (weights == FORMAT_FP8 || weights == FORMAT_FP4 || weights == FORMAT_BF16))
        return (struct frontier){
            .reason = arena_printf(arena,
                                   "%s has no BF16, FP8 or FP4 kernels; set weights to fp16 or "
                                   "int4 if the model allows",
                                   hardware->chip->id)};
    struct search s = {0};
    search_all(&s, plan, workload, hardware);
    if (!s.best.gpus)
        return (struct frontier){.reason = explain_failure(&s, arena)};
    if (margin_costs_too_much(&s))
        s.best = s.min;
    describe_peak(&s, &s.best);
    return (struct frontier){.sizes = arena_copy(arena, &s.best, 1, sizeof s.best), .count = 1};
}

struct runners_up serving_runners_up(const struct plan *plan, int workload,
                                     const struct hardware *hardware, const struct size *chosen)
{
    struct search s = {.chosen = chosen};
    search_all(&s, plan, workload, hardware);
    return s.runners;
}

double serving_error_band(const struct plan *plan, int workload, const struct hardware *hardware,
                          const struct size *size)
{
    struct serving_job job = sizing_serving_job(plan, workload, hardware);
    struct replica replica = replica_new(&plan->constants, hardware, &job, &size->serving);
    return error_band_serving(replica.k, &replica, size->prefill_gpus > 0);
}

double serving_storage_gb(const struct plan *plan, int workload)
{
    (void)plan, (void)workload;
    return 0;
}
