/* Sizes work that the team has timed itself. A replica is one chip, at the rate that was given. */
#include "planner/sizing/workload_sizing.h"

struct frontier measured_frontier(const struct plan *plan, int workload,
                                  const struct hardware *hardware, struct arena *arena)
{
    double per_s = plan_chip_rate(plan, workload, hardware->chip);
    if (per_s == 0)
        return (struct frontier){
            .reason =
                arena_printf(arena, "units_per_s_per_gpu has no rate for %s", hardware->chip->id)};
    return sizing_only(
        sizing_of_replicas(plan, workload, hardware, (struct serving_layout){1, 1, 1, 1}, per_s),
        arena);
}

double measured_error_band(const struct plan *plan, int workload, const struct hardware *hardware,
                           const struct size *size)
{
    (void)plan, (void)workload, (void)hardware, (void)size;
    return 1;
}

double measured_storage_gb(const struct plan *plan, int workload)
{
    (void)plan, (void)workload;
    return 0;
}
