/* Sizes a batch of requests for throughput alone, and places it in the week. */
#include <math.h>

#include "planner/perf/closed_loop.h"
#include "planner/perf/serving_layouts.h"
#include "planner/plan/places.h"
#include "planner/sizing/workload_sizing.h"

/* It has no chips if the layout does not fit. */
static struct size size_in(const struct plan *plan, int workload, const struct hardware *hardware,
                           const struct serving_job *job, struct serving_layout layout)
{
    struct replica replica = replica_new(&plan->constants, hardware, job, &layout);
    if (!replica_holds_one_request(&replica))
        return (struct size){0};
    struct loop_result result = closed_loop_run(&replica, (struct closed_loop){1, 0, NAN});
    struct size size = sizing_of_replicas(plan, workload, hardware, layout,
                                          result.output_tokens_per_s / job->output_tokens *
                                              plan->scenario.assumptions.serving_load_share);
    size.sequences = double_max(1, replica.max_sequences);
    struct memory_use use = replica_memory(&replica, size.sequences);
    size.memory_bytes = memory_total_bytes(&use);
    size.format = job->weights;
    size.doubt = serving_doubt_of(hardware, &layout);
    return size;
}

/* The layout that does most on a chip, and the smallest, which a small pool can hold. One that few
 * published runs use is taken only if no other fits. */
struct frontier batch_frontier(const struct plan *plan, int workload,
                               const struct hardware *hardware, struct arena *arena)
{
    struct serving_job job = sizing_serving_job(plan, workload, hardware);
    struct label refusal = serving_chip_refusal(&job, hardware->chip);
    struct serving_layouts layouts;
    struct size sizes[2] = {0};
    if (refusal.text[0])
        return (struct frontier){
            .reason = arena_printf(arena, "%s %s", hardware->chip->id, refusal.text)};
    serving_layouts_list(&job, hardware, &layouts);
    for (int is_unproven = 0; is_unproven < 2 && !sizes->gpus; is_unproven++) {
        for (int i = 0; i < layouts.count; i++) {
            if ((serving_doubt_of(hardware, &layouts.items[i]) != NULL) != is_unproven)
                continue;
            struct size size = size_in(plan, workload, hardware, &job, layouts.items[i]);
            if (size.gpus &&
                (!sizes[0].gpus || sizing_unrounded_chips(&size) < sizing_unrounded_chips(sizes)))
                sizes[0] = size;
            if (size.gpus && (!sizes[1].gpus || size.joined_chips < sizes[1].joined_chips))
                sizes[1] = size;
        }
    }
    if (!sizes->gpus)
        return (struct frontier){
            .reason = sizing_too_large(hardware,
                                       memory_for_serving(&plan->constants, hardware->chip, &job,
                                                          &(struct serving_layout){1, 1, 1, 1})
                                           .bytes[MEMORY_WEIGHTS],
                                       arena)};
    int count = 1 + (sizes[1].joined_chips < sizes[0].joined_chips);
    return (struct frontier){arena_copy(arena, sizes, (size_t)count, sizeof *sizes), count};
}

double batch_error_band(const struct plan *plan, int workload, const struct hardware *hardware,
                        const struct size *size)
{
    return serving_error_band(plan, workload, hardware, size);
}

double batch_storage_gb(const struct plan *plan, int workload)
{
    (void)plan, (void)workload;
    return 0;
}

/* How loads compare changes little from chip to chip, so they are weighed on one machine: of the
 * chip that some standing work names, or else of a common one. */
static const struct hardware *yardstick(const struct plan *plan, int batch)
{
    const struct chip *chip = plan->chips[batch];
    for (int i = 0; !chip && i < plan->scenario.workload_count; i++)
        if (plan->load_profile.step_count[plan->workload_order[i]] > 1)
            chip = plan->chips[plan->workload_order[i]];
    chip = chip ? chip : catalog_chip(plan->catalog, "h200");
    const struct hardware *best = NULL;
    for (size_t i = 0; i < plan->catalog->hardware.count; i++) {
        const struct hardware *own = &plan->catalog->hardware.items[i];
        if (own->chip == chip && (!best || hardware_max_chips(own) > hardware_max_chips(best)))
            best = own;
    }
    return best;
}

static bool may_share_machines(const struct plan *plan, int batch, int other)
{
    const struct name_list *regions = &plan_workload(plan, batch)->regions;
    for (int r = 0; r < regions->count; r++)
        if (places_allow(plan, other, regions->names[r]))
            return true;
    return !regions->count;
}

/* Adds its chips in each hour of a week in that month, and returns their mean. */
static double add_chips(const struct plan *plan, int workload, const struct hardware *hardware,
                        int month, double *chips)
{
    const struct workload *w = plan_workload(plan, workload);
    const struct job *job = &plan->jobs.items[workload];
    if (!plan_allows_chip(plan, workload, hardware->chip) ||
        plan_hours_in(plan, job->first_month, job->hours, month) == 0)
        return 0;
    struct arena arena = {0};
    struct frontier frontier = sizing_frontier(plan, workload, hardware, &arena);
    double levels[HOURS_PER_WEEK];
    double sum = 0;
    load_profile_week(w, levels);
    for (int h = 0; frontier.count && h < HOURS_PER_WEEK; h++) {
        double own = sizing_at(frontier.sizes,
                               levels[h] * plan->load_profile.month_level[workload][month], w)
                         .chips;
        chips[h] += own;
        sum += own;
    }
    arena_free(&arena);
    return sum / HOURS_PER_WEEK;
}

void sizing_fill_valleys(struct plan *plan)
{
    uint32_t placed = 0;
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        int batch = plan->workload_order[i];
        const struct hardware *hardware =
            kind_has_backlog(plan_workload(plan, batch)->kind) ? yardstick(plan, batch) : NULL;
        if (!hardware)
            continue;
        const struct job *job = &plan->jobs.items[batch];
        int month = (job->first_month + plan_end_month(plan, job->first_month, job->hours) - 1) / 2;
        double busy[HOURS_PER_WEEK] = {0};
        double own[HOURS_PER_WEEK] = {0};
        for (int o = 0; o < plan->scenario.workload_count; o++) {
            int other = plan->workload_order[o];
            if (plan->load_profile.step_count[other] > 1 &&
                may_share_machines(plan, batch, other) &&
                (!kind_has_backlog(plan_workload(plan, other)->kind) || placed >> other & 1))
                add_chips(plan, other, hardware, month, busy);
        }
        double own_chips = add_chips(plan, batch, hardware, month, own);
        if (own_chips > 0)
            load_profile_spread_backlog(&plan->scenario.workloads[batch], busy, own_chips);
        load_profile_prepare(plan);
        placed |= 1U << batch;
    }
}
