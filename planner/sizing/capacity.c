/* Sizes a capacity workload: so many of a named chip, or fewer of a stronger one. */
#include <math.h>

#include "planner/sizing/workload_sizing.h"

/* How many of the named chip one of this does the work of; 0 if it is weaker in any way. */
static double equivalence(const struct chip *chip, const struct chip *named)
{
    if (chip == named)
        return 1;
    double speed = chip->tflops_bf16 / named->tflops_bf16;
    double bandwidth = chip->memory_tb_s / named->memory_tb_s;
    return speed >= 1 && bandwidth >= 1 && chip->memory_gb >= named->memory_gb
               ? double_min(speed, bandwidth)
               : 0;
}

struct frontier capacity_frontier(const struct plan *plan, int index,
                                  const struct hardware *hardware, struct arena *arena)
{
    const struct workload *workload = plan_workload(plan, index);
    double worth = equivalence(hardware->chip, catalog_chip(plan->catalog, workload->chip));
    if (worth == 0)
        return (struct frontier){
            .reason =
                arena_printf(arena, "%s is not known to match %s in speed, bandwidth and memory",
                             hardware->chip->id, workload->chip)};
    int gpus = (int)ceil(workload->gpus / worth - SLIVER);
    if (workload->cluster == ANSWER_YES && gpus > hardware_max_chips(hardware))
        return (struct frontier){
            .reason = arena_printf(
                arena,
                "needs %d chips in one cluster; this joins only %d and has no cluster network",
                gpus, hardware->domain)};
    struct size size = {.hardware = hardware,
                        .gpus = gpus,
                        .held_chips = gpus,
                        .joined_chips = gpus,
                        .format = FORMAT_BLANK};
    if (worth > 1)
        size.doubt =
            arena_printf(arena, "each %s counts as %.2f %s, by its data sheet and not by a run",
                         hardware->chip->id, worth, workload->chip);
    return sizing_only(size, arena);
}

double capacity_error_band(const struct plan *plan, int workload, const struct hardware *hardware,
                           const struct size *size)
{
    (void)plan, (void)workload, (void)hardware, (void)size;
    return 1;
}

double capacity_storage_gb(const struct plan *plan, int workload)
{
    (void)plan, (void)workload;
    return 0;
}
