#include "planner/sizing/serving_search.h"

#include <math.h>

#include "planner/perf/error_bands.h"
#include "planner/perf/mig.h"
#include "planner/perf/serving_layouts.h"
#include "planner/sizing/workload_sizing.h"

/* A layout that published runs barely cover must carry this much more on a chip to be offered. */
#define UNPROVEN_MARGIN 1.15
/* Of the time to the first token, what an engine may spend in letting requests gather. */
#define ADMISSION_SHARE 0.2
enum { MAX_SLICES = 7, MAX_KEPT = 16 };

/* Sizes of which none beats another at every load: each larger replica carries more on a chip. */
struct kept {
    int count;
    struct size sizes[MAX_KEPT];
};

struct search {
    const struct plan *plan;
    const struct hardware *hardware;
    int index;
    const struct workload *workload;
    double peak_per_s;   /* in its busiest month */
    double wanted_per_s; /* the same with headroom, and against a benchmark's load */
    struct serving_job job;
    struct serving_layouts layouts; /* the smallest replicas first */
    struct kept kept;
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

static int group_of(struct serving_layout layout)
{
    return layout.tp * layout.pp;
}

/* Replicas of one layout that carry the top load between them. It has no chips if none would. One
 * that would take more than `max_chips` before rounding may come back larger than it need be. */
static struct size size_of(struct search *s, const struct hardware *hardware,
                           struct serving_layout layout, enum duty duty, double max_chips)
{
    const struct workload *w = s->workload;
    int group = group_of(layout);
    struct replica replica = replica_new(&s->plan->constants, hardware, &s->job, &layout);
    struct station station = {&replica, duty, w->ttft_percentile / 100};
    if (!replica_holds_one_request(&replica))
        return (struct size){0};
    double ttft_s = w->ttft_ms / 1000 - (duty == DUTY_PREFILL ? serving_handover_s(&replica) : 0);
    struct traffic limit =
        queueing_limit(&station, ttft_s, tpot_target_s(w), s->wanted_per_s * group / max_chips);
    if (duty == DUTY_BOTH)
        note_miss(s, limit);
    struct size size =
        sizing_of_replicas(s->plan, s->index, s->hardware, layout,
                           limit.requests_per_s * s->plan->scenario.assumptions.serving_load_share);
    size.doubt = serving_doubt_of(s->hardware, &layout);
    size.format = w->weights;
    size.limit = limit;
    return size;
}

/* The chips of one replica, with one prefill worker if it has any. */
static int smallest_chips(const struct size *size)
{
    return group_of(size->serving) + group_of(size->prefill);
}

/* The chips that an unproven layout must stay under, where a proven one takes `chips`. A few more
 * chips can cost a whole rack, so a rack counts toward the margin. */
static double unproven_mark_chips(const struct hardware *hardware, double chips)
{
    return double_min(chips, (chips + (hardware_is_rack(hardware) ? hardware->domain : 0)) /
                                 UNPROVEN_MARGIN);
}

/* What a layout whose replica takes `group` chips must stay under, before rounding, to be kept. It
 * is 0 if its fewest replicas are already more than a kept size takes at the top load. Less
 * traffic is never offered fewer layouts. */
static double chips_to_beat(const struct search *s, const struct kept *kept, int group,
                            bool is_unproven)
{
    double chips = INFINITY;
    for (const struct size *size = kept->sizes; !s->chosen && size < kept->sizes + kept->count;
         size++) {
        if (group * sizing_replicas(s->workload, 1) > size->held_chips)
            return 0;
        double own = sizing_unrounded_chips(size);
        if (smallest_chips(size) <= group)
            chips = double_min(
                chips, is_unproven && !size->doubt ? unproven_mark_chips(s->hardware, own) : own);
    }
    return chips * (1 - SLIVER);
}

static bool same_arrangement(const struct size *a, const struct size *b)
{
    return a->serving.tp == b->serving.tp && a->serving.pp == b->serving.pp &&
           a->serving.ep == b->serving.ep && a->serving.attention_dp == b->serving.attention_dp &&
           a->mig_slices == b->mig_slices && a->prefill_gpus == b->prefill_gpus;
}

/* It takes the place of a size whose replica is as large, and as well proven. */
static void keep(struct search *s, struct kept *kept, const struct size *size)
{
    if (s->chosen && kept == &s->kept && !same_arrangement(size, s->chosen))
        runners_up_offer(&s->runners, size);
    struct size *place = kept->sizes;
    while (place < kept->sizes + kept->count &&
           (smallest_chips(place) != smallest_chips(size) || !place->doubt != !size->doubt ||
            place->mig_slices != size->mig_slices))
        place++;
    bool is_new = place == kept->sizes + kept->count;
    if (is_new ? kept->count == MAX_KEPT
               : sizing_unrounded_chips(place) <= sizing_unrounded_chips(size))
        return;
    kept->count += is_new;
    *place = *size;
}

/* As the best dense results on an NVL72 do. */
static bool pipes_prompts(const struct search *s, struct serving_layout layout)
{
    return hardware_is_rack(s->hardware) && !model_is_moe(s->job.model) && layout.pp > 1 &&
           group_of(layout) <= s->hardware->chips_per_instance;
}

/* Proven layouts go first, since they set the mark for the others. */
static void try_layouts(struct search *s, enum duty duty, struct kept *kept)
{
    for (int is_unproven = 0; is_unproven < 2; is_unproven++) {
        for (int i = 0; i < s->layouts.count; i++) {
            struct serving_layout layout = s->layouts.items[i];
            bool is_rare =
                is_unproven &&
                (duty == DUTY_PREFILL ? layout.attention_dp == 1 && !pipes_prompts(s, layout)
                                      : duty == DUTY_DECODE && layout.pp > 1);
            if (is_rare || (serving_doubt_of(s->hardware, &layout) != NULL) != is_unproven)
                continue;
            double max_chips = chips_to_beat(s, kept, group_of(layout), is_unproven);
            struct size size =
                max_chips > 0 ? size_of(s, s->hardware, layout, duty, max_chips) : (struct size){0};
            if (size.gpus && sizing_unrounded_chips(&size) < max_chips)
                keep(s, kept, &size);
        }
    }
}

static double score_of(const struct size *size)
{
    return size->held_chips * (size->doubt ? UNPROVEN_MARGIN : 1);
}

/* The place of the size that is best at the top load. */
static int best_kept(const struct kept *kept)
{
    int best = 0;
    for (int i = 1; i < kept->count; i++)
        best = score_of(&kept->sizes[i]) < score_of(&kept->sizes[best]) ? i : best;
    return best;
}

/* Part of a chip saves nothing unless other workloads can take the rest. */
static void try_slices(struct search *s)
{
    double to_beat = s->kept.count && !s->chosen ? score_of(&s->kept.sizes[best_kept(&s->kept)])
                                                 : (double)INFINITY;
    struct size best = {0};
    for (int slices = 2; slices <= MAX_SLICES; slices++) {
        struct mig_slice storage;
        const struct hardware *slice = mig_hardware(s->hardware, slices, &storage);
        struct size size = slice ? size_of(s, slice, (struct serving_layout){1, 1, 1, 1}, DUTY_BOTH,
                                           to_beat * slices)
                                 : (struct size){0};
        size.mig_slices = slices;
        size.gpus = divide_up(size.replicas, slices);
        size.held_chips =
            s->plan->scenario.workload_count > 1 ? (double)size.replicas / slices : size.gpus;
        size.doubt = "it runs on MIG slices, which no published run does; check that the provider "
                     "allows them";
        if (size.gpus && score_of(&size) < to_beat) {
            best = size;
            to_beat = score_of(&size);
        }
    }
    if (best.gpus)
        keep(s, &s->kept, &best);
}

/* Prefill workers take the chips that the decode replicas strand, as far as they go. */
static struct size with_prefill(const struct search *s, struct size size,
                                const struct size *prefill)
{
    size.prefill = prefill->serving;
    size.prefill_gpus = prefill->gpus;
    size.prefill_load = prefill->replica_load;
    size.gpus += size.prefill_gpus;
    size.joined_chips = size.gpus;
    size.held_chips =
        double_max(size.held_chips, hardware_held_chips(s->hardware, size.gpus, size.prefill.tp));
    size.doubt = size.doubt ? size.doubt
                            : "prompts are read on chips of their own, which takes a router and "
                              "cache transfers to run";
    return size;
}

static void try_apart(struct search *s)
{
    struct kept prefills = {0};
    struct kept decodes = {0};
    try_layouts(s, DUTY_PREFILL, &prefills);
    if (prefills.count)
        try_layouts(s, DUTY_DECODE, &decodes);
    for (int d = 0; d < decodes.count; d++) {
        for (int p = 0; p < prefills.count; p++) {
            struct size size = with_prefill(s, decodes.sizes[d], &prefills.sizes[p]);
            if (size.gpus <= hardware_max_chips(s->hardware) &&
                sizing_unrounded_chips(&size) <
                    chips_to_beat(s, &s->kept, smallest_chips(&size), true))
                keep(s, &s->kept, &size);
        }
    }
}

/* Stable, so that of equal replicas the plainest layout stays first. */
static void sort_layouts(struct serving_layouts *layouts)
{
    for (int i = 1; i < layouts->count; i++) {
        struct serving_layout layout = layouts->items[i];
        int place = i;
        for (; place > 0 && group_of(layouts->items[place - 1]) > group_of(layout); place--)
            layouts->items[place] = layouts->items[place - 1];
        layouts->items[place] = layout;
    }
}

struct serving_job sizing_serving_job(const struct plan *plan, int workload,
                                      const struct hardware *hardware)
{
    const struct workload *w = plan_workload(plan, workload);
    bool lacks_engine = w->engine == ENGINE_TRTLLM && !chip_is_nvidia(hardware->chip);
    struct serving_job job = {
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
        .memory_share = w->memory_share,
        .tpot_s = w->tpot_ms / 1000,
        .admission_wait_s = w->ttft_ms / 1000 * ADMISSION_SHARE,
    };
    struct run_key key = serving_key(&job, hardware->chip);
    job.near = published_near(shipped_runs, &key);
    return job;
}

static void search_all(struct search *s, const struct plan *plan, int workload,
                       const struct hardware *hardware)
{
    const struct workload *w = s->workload = plan_workload(plan, workload);
    s->plan = plan;
    s->index = workload;
    s->hardware = hardware;
    s->peak_per_s = load_profile_top_requests_per_s(plan, workload);
    s->job = sizing_serving_job(plan, workload, hardware);
    s->wanted_per_s =
        s->peak_per_s * (1 + w->headroom_share) / plan->scenario.assumptions.serving_load_share;
    s->min_tpot_s = s->min_ttft_s = INFINITY;
    serving_layouts_list(&s->job, hardware, &s->layouts);
    sort_layouts(&s->layouts);
    try_layouts(s, DUTY_BOTH, &s->kept);
    if (w->disaggregate == ANSWER_BLANK ? model_is_moe(s->job.model) || hardware_is_rack(hardware)
                                        : w->disaggregate == ANSWER_YES)
        try_apart(s);
    if (w->mig == ANSWER_YES)
        try_slices(s);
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
        double load = s->peak_per_s * group_of(size->prefill) / size->prefill_gpus /
                      serving_pool_prompts_per_s(&replica);
        peak.ttft_s = queueing_state(&station, load).ttft_s + serving_handover_s(&replica);
    }
    size->ttft_ms = peak.ttft_s * 1000;
}

struct frontier serving_frontier(const struct plan *plan, int workload,
                                 const struct hardware *hardware, struct arena *arena)
{
    struct serving_job job = {&plan->models[workload],
                              .weights = plan_workload(plan, workload)->weights};
    struct label refusal = serving_chip_refusal(&job, hardware->chip);
    if (refusal.text[0])
        return (struct frontier){
            .reason = arena_printf(arena, "%s %s", hardware->chip->id, refusal.text)};
    struct search s = {0};
    search_all(&s, plan, workload, hardware);
    if (!s.kept.count)
        return (struct frontier){.reason = explain_failure(&s, arena)};
    struct size *sizes = arena_copy(arena, s.kept.sizes, (size_t)s.kept.count, sizeof *sizes);
    sizes[best_kept(&s.kept)] = s.kept.sizes[0];
    sizes[0] = s.kept.sizes[best_kept(&s.kept)];
    for (int i = 0; i < s.kept.count; i++)
        describe_peak(&s, &sizes[i]);
    return (struct frontier){.sizes = sizes, .count = s.kept.count};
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
