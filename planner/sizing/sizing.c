#include "planner/sizing/sizing.h"

#include <math.h>

#include "planner/sizing/workload_sizing.h"

void runners_up_offer(struct runners_up *runners, const struct size *size)
{
    int place = runners->count;
    for (; place > 0; place--) {
        const struct size *above = &runners->sizes[place - 1];
        if (above->hours < size->hours ||
            (above->hours == size->hours && above->held_chips <= size->held_chips))
            break;
        if (place < MAX_RUNNERS_UP)
            runners->sizes[place] = *above;
    }
    if (place < MAX_RUNNERS_UP)
        runners->sizes[place] = *size;
    runners->count = int_min(runners->count + 1, MAX_RUNNERS_UP);
}

double sizing_safe_hours(const struct plan *plan, double expected_hours, double sigma)
{
    return expected_hours * exp(plan->deadline_sigmas * sigma);
}

const char *sizing_too_large(const struct hardware *hardware, double needed_bytes,
                             struct arena *arena)
{
    struct label needed = number_grouped(needed_bytes / BYTES_PER_GB, 0);
    double chip_gb = hardware->chip->memory_gb;
    if (hardware->network_gbps > 0)
        return arena_printf(arena,
                            "needs %s GB, and no workable layout fits it into chips of %g GB",
                            needed.text, chip_gb);
    double held_gb = chip_gb * hardware->domain;
    return arena_printf(arena, "needs %s GB%s; one %s has %s and no cluster network", needed.text,
                        needed_bytes / BYTES_PER_GB < held_gb ? " and working space" : "",
                        hardware->domain > hardware->chips_per_instance ? "domain" : "instance",
                        number_grouped(held_gb, 0).text);
}

static double chips_of_units(const struct size *size, double units, double prefill_units)
{
    if (!size->replicas)
        return units;
    if (size->mig_slices > 1)
        return units / size->mig_slices;
    int group = size->serving.tp * size->serving.pp;
    int chips = (int)units * group;
    int held = hardware_held_chips(size->hardware, chips, group);
    if (!size->prefill_gpus)
        return held;
    chips += (int)prefill_units * size->prefill.tp * size->prefill.pp;
    return int_max(held, hardware_held_chips(size->hardware, chips, size->prefill.tp));
}

double sizing_replicas(const struct workload *workload, double load)
{
    return double_max(workload->min_replicas,
                      load > 0 ? double_max(1, round_up(load)) + workload->spare_replicas : 0);
}

struct requirement sizing_at(const struct size *size, double share, const struct workload *workload)
{
    if (kind_has_backlog(workload->kind))
        return (struct requirement){size->replica_load * share, 0,
                                    sizing_unrounded_chips(size) * share};
    struct requirement need = {size->replicas
                                   ? sizing_replicas(workload, size->replica_load * share)
                                   : round_up(size->gpus * share)};
    if (size->prefill_gpus)
        need.prefill_units = sizing_replicas(workload, size->prefill_load * share);
    need.chips = need.units > 0 ? chips_of_units(size, need.units, need.prefill_units) : 0;
    return need;
}

struct size sizing_of_replicas(const struct plan *plan, int workload,
                               const struct hardware *hardware, struct serving_layout layout,
                               double each_per_s)
{
    const struct workload *w = plan_workload(plan, workload);
    int group = layout.tp * layout.pp;
    double load =
        load_profile_top_requests_per_s(plan, workload) * (1 + w->headroom_share) / each_per_s;
    double replicas = sizing_replicas(w, double_min(load, 2.0 * MAX_CHIPS));
    if (replicas * group > MAX_CHIPS)
        return (struct size){0};
    return (struct size){.hardware = hardware,
                         .gpus = (int)replicas * group,
                         .held_chips = hardware_held_chips(hardware, (int)replicas * group, group),
                         .joined_chips = group,
                         .format = FORMAT_BLANK,
                         .serving = layout,
                         .replicas = (int)replicas,
                         .replica_load = load,
                         .mig_slices = 1,
                         .limit = {.requests_per_s = each_per_s}};
}

double sizing_part_chips(const struct size *size, struct requirement whole, double units)
{
    if (units == whole.units)
        return whole.chips;
    double share = units / whole.units;
    return double_max(whole.chips * share - SLIVER,
                      chips_of_units(size, units, round_up(whole.prefill_units * share)));
}

struct frontier sizing_only(struct size size, struct arena *arena)
{
    if (!size.gpus)
        return (struct frontier){.reason =
                                     "needs over a million chips; lower its load or its growth"};
    return (struct frontier){arena_copy(arena, &size, 1, sizeof size), 1};
}

double sizing_unrounded_chips(const struct size *size)
{
    if (!size->replicas)
        return size->gpus;
    return size->replica_load * size->serving.tp * size->serving.pp / size->mig_slices +
           size->prefill_load * size->prefill.tp * size->prefill.pp;
}

const struct workload_sizing *sizing_of(const struct plan *plan, int workload)
{
    static const struct workload_sizing by_kind[WORKLOAD_KIND_COUNT] = {
#define WORKLOAD_KIND(id, name, ...) {name##_frontier, name##_error_band, name##_storage_gb},
#include "planner/plan/workload_kinds.def"
#undef WORKLOAD_KIND
    };
    return &by_kind[plan_workload(plan, workload)->kind];
}

struct frontier sizing_frontier(const struct plan *plan, int workload,
                                const struct hardware *hardware, struct arena *arena)
{
    const struct chip *chip = hardware->chip;
    const char *missing = chip_missing_specification(chip);
    if (missing && kind_has_model(plan_workload(plan, workload)->kind))
        return (struct frontier){
            .reason = arena_printf(arena, "%s cannot be modelled: %s", chip->id, missing)};
    return sizing_of(plan, workload)->frontier(plan, workload, hardware, arena);
}
