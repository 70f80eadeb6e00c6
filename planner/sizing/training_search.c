/* Chip counts are tried from the fewest that the bare roofline allows. The search goes on to a few
 * times the count with the fewest chip-hours, since more chips can be cheaper: they need less
 * recomputation, finish inside a capacity block, or make up for waiting. */
#include "planner/sizing/training_search.h"

#include "planner/perf/error_bands.h"
#include "planner/sizing/workload_sizing.h"

#include <math.h>
#include <stdlib.h>

#include "planner/perf/training_layouts.h"

enum { FRONTIER_SPAN = 4, FRONTIER_REACHES_CHIPS = 144 };

struct search {
    const struct plan *plan;
    struct trainer trainer;
    struct layout_list shapes;
    double *floor_s; /* by shape: its least time for a micro-batch, or 0 until that is needed */
    enum offload offload;  /* that the user allows */
    enum format precision; /* that the user asks for */
    double room_bytes;
    double runs_each;
    double steps_hours;              /* hours of the whole run for each second of a step */
    const struct rollouts *rollouts; /* or NULL */
    double generating_hours;         /* the same for each second of generating them */
};

struct counts {
    int *items;
    size_t count;
    size_t capacity;
};

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* Every replica size times every divisor of the batch, in order. Some come more than once. */
static struct counts chip_counts(const struct search *s)
{
    struct counts counts = {0};
    int batch = s->trainer.job.global_batch;
    for (int dp = 1; dp <= batch; dp++) {
        for (size_t i = 0; batch % dp == 0 && i < s->shapes.count; i++) {
            int replica = s->shapes.items[i].gpus;
            bool is_new = i == 0 || replica != s->shapes.items[i - 1].gpus;
            if (is_new && dp <= MAX_CHIPS / replica &&
                layouts_allow_chips(s->trainer.hardware, dp * replica))
                LIST_APPEND(&counts, dp * replica);
        }
    }
    if (counts.count)
        qsort(counts.items, counts.count, sizeof *counts.items, ascending);
    return counts;
}

static void try_layout(const struct search *s, struct training_layout layout, struct size *best)
{
    double memory_bytes =
        memory_recompute_to_fit(s->trainer.k, &s->trainer.job, &layout, s->room_bytes);
    if (memory_bytes == 0 || !layouts_allow_offload(&s->trainer.job, &layout))
        return;
    double hours = training_step(&s->trainer, &layout).total_s * s->steps_hours;
    if (hours < best->hours)
        *best = (struct size){
            .gpus = layout.gpus, .memory_bytes = memory_bytes, .training = layout, .hours = hours};
}

/* Tries the ways of keeping the state that the framework has. Pipelines take ZeRO-1 only. */
static void try_shardings(const struct search *s, struct training_layout layout, struct size *best)
{
    bool always_shards = s->trainer.job.framework == FRAMEWORK_MAXTEXT;
    for (int offload = OFFLOAD_NONE; offload <= (int)s->offload; offload++) {
        layout.offload = (enum offload)offload;
        for (layout.zero = always_shards ? 3 : 1;
             (offload & ~(int)s->offload) == 0 && layout.zero <= (layout.pp == 1 ? 3 : 1);
             layout.zero++)
            try_layout(s, layout, best);
    }
}

static bool may_beat(struct search *s, size_t shape, const struct training_layout *layout,
                     double hours)
{
    if (s->floor_s[shape] == 0)
        s->floor_s[shape] = training_stage_floor_s(&s->trainer, &s->shapes.items[shape]);
    return s->floor_s[shape] * training_turns(&s->trainer.job, layout) * s->steps_hours < hours;
}

static double hours_sigma(const struct search *s, const struct training_layout *layout)
{
    const struct constants *k = s->trainer.k;
    return hypot(error_band_sigma(s->rollouts ? exp(k->range_rl)
                                              : error_band_training(k, &s->trainer, layout)),
                 s->plan->whole_run_sigma);
}

/* The fastest layout on `gpus` chips that takes under `hours`. It has no chips if there is none. */
static struct size fastest_on(struct search *s, int gpus, double hours)
{
    struct generation generation = {0};
    if (s->rollouts)
        generation = rl_generation(s->trainer.k, s->trainer.hardware, s->rollouts, gpus, BLANK);
    double other_hours = (generation.generating_s + generation.refit_s) * s->generating_hours;
    struct size best = {.hours = hours - other_hours};
    for (size_t i = 0; best.hours > 0 && i < s->shapes.count && s->shapes.items[i].gpus <= gpus;
         i++) {
        if (gpus % s->shapes.items[i].gpus != 0)
            continue;
        struct training_layout layout = s->shapes.items[i];
        layout.gpus = gpus;
        if (!layouts_divide(&s->trainer.job, &layout) || !may_beat(s, i, &layout, best.hours))
            continue;
        try_shardings(s, layout, &best);
    }
    const struct hardware *hardware = s->trainer.hardware;
    if (best.gpus) {
        best.held_chips =
            hardware_held_chips(hardware, gpus, layouts_domain_group(hardware, &best.training));
        best.hours += other_hours;
        best.serving = generation.layout;
        best.hardware = hardware;
        best.joined_chips = gpus;
        best.format = s->precision;
        best.doubt = layouts_doubt(hardware, &best.training);
        best.hours_sigma = hours_sigma(s, &best.training);
    }
    return best;
}

/* No cluster smaller than this holds the model's state or does its arithmetic in time. */
static double min_chips(const struct search *s, double hours)
{
    const struct trainer *t = &s->trainer;
    const struct model *m = t->job.model;
    double passes = t->job.method == METHOD_FULL ? 6 : 4;
    double params = model_active_params(m) - 2 * m->anatomy.embedding_params;
    double chip_s = passes * params * t->job.global_batch * t->job.seq_len / t->roofline.flops;
    double state_bytes =
        s->offload & OFFLOAD_OPTIMIZER ? 0 : memory_training_state_bytes(t->k, &t->job);
    return double_max(chip_s * (1 + t->job.correction.time_excess) * s->steps_hours / hours,
                      state_bytes * (1 + t->job.correction.memory_excess) / s->room_bytes);
}

static const char *explain_failure(struct search *s, const struct counts *counts, double hours,
                                   struct arena *arena)
{
    const struct trainer *t = &s->trainer;
    struct size fastest = {.hours = INFINITY};
    for (size_t i = counts->count; i-- > 0 && counts->items[i] * FRONTIER_SPAN > fastest.gpus;) {
        struct size size = fastest_on(s, counts->items[i], fastest.hours);
        fastest = size.gpus ? size : fastest;
    }
    if (!fastest.gpus)
        return sizing_too_large(t->hardware, memory_training_state_bytes(t->k, &t->job), arena);
    struct label limit =
        t->hardware->network_gbps > 0
            ? label_printf(
                  "the most that a batch of %d keeps busy; raise deadline_days or global_batch",
                  t->job.global_batch)
            : label_printf("with no cluster network to join more; raise deadline_days");
    double safe_hours = sizing_safe_hours(s->plan, fastest.hours, fastest.hours_sigma);
    double each_day = HOURS_PER_DAY * s->runs_each;
    if (s->rollouts && t->hardware->network_gbps > 0)
        limit = label_printf("as each step waits for its longest rollout; raise deadline_days");
    return arena_printf(
        arena, "takes %s%s, not %s, on %s, %s", number_of(safe_hours / each_day, "day").text,
        safe_hours > fastest.hours ? " with the margin for deadline_confidence" : "",
        number_rounded(hours / each_day).text, number_of(fastest.gpus, "chip").text, limit.text);
}

static struct frontier walk_counts(struct search *s, const struct counts *counts, double hours,
                                   struct arena *arena)
{
    LIST_OF(size) found = {0};
    struct size thriftiest = {0};
    /* No layout is surer than the plainest, so none that takes longer than this is safe. */
    const struct training_layout plainest = {.gpus = 1, .tp = 1, .pp = 1, .cp = 1, .ep = 1};
    double longest_hours = hours / sizing_safe_hours(s->plan, 1, hours_sigma(s, &plainest));
    double min = min_chips(s, longest_hours);
    for (size_t i = 0; i < counts->count; i++) {
        int gpus = counts->items[i];
        if (found.count && gpus > int_max(FRONTIER_REACHES_CHIPS, FRONTIER_SPAN * thriftiest.gpus))
            break;
        if (gpus < min || (i > 0 && gpus == counts->items[i - 1]))
            continue;
        struct size size =
            fastest_on(s, gpus, found.count ? found.items[found.count - 1].hours : longest_hours);
        if (!size.gpus || sizing_safe_hours(s->plan, size.hours, size.hours_sigma) > hours)
            continue;
        LIST_APPEND(&found, size);
        if (found.count == 1 || size.hours * size.gpus < thriftiest.hours * thriftiest.gpus)
            thriftiest = size;
    }
    struct frontier frontier = {arena_copy(arena, found.items, found.count, sizeof *found.items),
                                (int)found.count,
                                found.count ? NULL : explain_failure(s, counts, hours, arena)};
    free(found.items);
    return frontier;
}

/* An assumption: 4M tokens a step for a run of 100B, growing so as to reach Llama 3.1 405B's 16M
 * or so at its 15.6T, and small enough to leave 500 steps. Nine times a power of two divides among
 * many cluster sizes, racks of 72 included; a torus comes only in powers of two. */
static int default_batch(const struct workload *workload, const struct hardware *hardware)
{
    double step_tokens =
        double_min(4e6 * pow(workload->tokens / 1e11, 0.3), workload->tokens / 500);
    int doublings = (int)lround(log2(step_tokens / workload->seq_len / 9));
    if (doublings < 3)
        return 1 << int_max(0, doublings + 3);
    return (hardware->topology >= TOPOLOGY_TORUS_2D ? 8 : 9) << int_min(doublings, 16);
}

struct training_job sizing_training_job(const struct plan *plan, int workload,
                                        const struct hardware *hardware)
{
    const struct workload *w = plan_workload(plan, workload);
    enum framework framework = w->framework;
    if (framework == FRAMEWORK_BLANK)
        framework = w->method == METHOD_QLORA ? FRAMEWORK_TORCHTUNE : FRAMEWORK_MEGATRON;
    struct training_job job = {
        .model = &plan->models[workload],
        .framework = chip_is_tpu(hardware->chip) ? FRAMEWORK_MAXTEXT : framework,
        .method = w->method,
        .precision = roofline_arithmetic(hardware->chip, w->precision),
        .seq_len = w->seq_len,
        .keeps_scores = w->flash_attention == ANSWER_NO,
        .correction = calibration_for(plan->calibration, RUN_TRAINING, hardware->chip,
                                      &plan->models[workload]),
        .global_batch = w->global_batch == BLANK ? default_batch(w, hardware) : w->global_batch,
    };
    struct run_key key = training_key(&job, hardware->chip);
    struct run_conditions conditions = training_conditions(&job, NULL);
    job.correction.time_excess =
        (1 + job.correction.time_excess) * published_time_factor(&plan->constants,
                                                                 published_near(shipped_runs, &key),
                                                                 &conditions) -
        1;
    return job;
}

static struct search search_begin(const struct plan *plan, int workload,
                                  const struct hardware *hardware)
{
    const struct assumptions *assume = &plan->scenario.assumptions;
    struct training_job job = sizing_training_job(plan, workload, hardware);
    double steps = plan->jobs.items[workload].runs_each *
                   double_max(1, plan_workload(plan, workload)->tokens *
                                     (1 + plan_workload(plan, workload)->allowance_share) /
                                     job.global_batch / job.seq_len);
    struct search s = {
        .plan = plan,
        .trainer = trainer_new(&plan->constants, hardware, &job),
        .offload = plan_workload(plan, workload)->offload,
        .precision = plan_workload(plan, workload)->precision,
        .room_bytes = memory_usable_bytes(&plan->constants, hardware->chip) *
                      (1 - assume->memory_margin_share),
        .runs_each = plan->jobs.items[workload].runs_each,
        .steps_hours = steps / SECONDS_PER_HOUR / assume->whole_run_share,
    };
    s.shapes = layouts_of_one_replica(&s.trainer);
    s.floor_s = alloc_zeroed(s.shapes.count, sizeof *s.floor_s);
    return s;
}

static void search_end(struct search *s)
{
    free(s->floor_s);
    free(s->shapes.items);
}

/* Software that the chip lacks for this run, or NULL. */
static const char *find_obstacle(const struct workload *workload, const struct chip *chip)
{
    if (chip->trains == ANSWER_NO)
        return "is for inference only";
    if (!chip_has_bf16(chip) && workload->precision != FORMAT_FP16 &&
        workload->precision != FORMAT_FP32)
        return "has no BF16 hardware; set precision to fp16 if the model allows";
    if (workload->method == METHOD_QLORA && !chip_is_nvidia(chip) && !chip_is_amd(chip))
        return "has no QLoRA kernels; use lora";
    return NULL;
}

struct frontier sizing_run(const struct plan *plan, int workload, const struct hardware *hardware,
                           const struct rollouts *rollouts, struct arena *arena)
{
    const char *obstacle = find_obstacle(plan_workload(plan, workload), hardware->chip);
    if (obstacle)
        return (struct frontier){.reason =
                                     arena_printf(arena, "%s %s", hardware->chip->id, obstacle)};
    struct search s = search_begin(plan, workload, hardware);
    if (rollouts) {
        s.rollouts = rollouts;
        s.generating_hours = s.steps_hours * (1 + calibration_for(plan->calibration, RUN_RL,
                                                                  hardware->chip, rollouts->model)
                                                      .time_excess);
        s.steps_hours = s.generating_hours * rl_training_factor(&plan->constants, rollouts->model);
    }
    struct counts counts = chip_counts(&s);
    struct frontier frontier = walk_counts(&s, &counts, plan->jobs.items[workload].hours, arena);
    free(counts.items);
    search_end(&s);
    return frontier;
}

struct frontier training_frontier(const struct plan *plan, int workload,
                                  const struct hardware *hardware, struct arena *arena)
{
    return sizing_run(plan, workload, hardware, NULL, arena);
}

static bool same_split(const struct training_layout *a, const struct training_layout *b)
{
    return a->tp == b->tp && a->pp == b->pp && a->cp == b->cp && a->ep == b->ep;
}

struct runners_up training_runners_up(const struct plan *plan, int workload,
                                      const struct hardware *hardware, const struct size *chosen)
{
    struct search s = search_begin(plan, workload, hardware);
    struct layout_list all = s.shapes;
    struct runners_up runners = {0};
    double *floors = s.floor_s;
    /* Shapes with the same split lie together, and each such run is searched by itself. */
    for (size_t start = 0, end = 0; start < all.count; start = end) {
        while (end < all.count && same_split(&all.items[start], &all.items[end]))
            end++;
        s.shapes = (struct layout_list){all.items + start, end - start, 0};
        s.floor_s = floors + start;
        struct size size = fastest_on(&s, chosen->gpus, INFINITY);
        if (size.gpus && !same_split(&size.training, &chosen->training))
            runners_up_offer(&runners, &size);
    }
    s.shapes = all;
    s.floor_s = floors;
    search_end(&s);
    return runners;
}

double training_error_band(const struct plan *plan, int workload, const struct hardware *hardware,
                           const struct size *size)
{
    struct training_job job = sizing_training_job(plan, workload, hardware);
    struct trainer trainer = trainer_new(&plan->constants, hardware, &job);
    return error_band_training(trainer.k, &trainer, &size->training);
}

/* Its checkpoints, any frozen weights at 16 bits, and its data. */
double training_storage_gb(const struct plan *plan, int workload)
{
    const double bytes_per_stored_token = 4;
    const struct workload *w = plan_workload(plan, workload);
    struct training_job job = {.model = &plan->models[workload], .method = w->method};
    double frozen_bytes = w->method == METHOD_FULL ? 0 : 2 * model_total_params(job.model);
    return (plan->scenario.assumptions.checkpoints_kept *
                memory_checkpoint_bytes(&plan->constants, &job) +
            frozen_bytes + w->tokens * bytes_per_stored_token) /
           BYTES_PER_GB;
}
