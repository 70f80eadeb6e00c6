/* Sizes an embedding or reranking service. A replica is one chip. */
#include "planner/perf/embedding.h"

#include <math.h>

#include "base/text/number.h"
#include "planner/sizing/workload_sizing.h"

struct frontier embedding_frontier(const struct plan *plan, int workload,
                                   const struct hardware *hardware, struct arena *arena)
{
    const struct workload *w = plan_workload(plan, workload);
    struct embedder embedder =
        embedder_new(&plan->constants, hardware->chip, &plan->models[workload], w->input_tokens);
    double per_s = embedder_requests_per_s(&embedder, w->latency_ms / 1000);
    if (embedder.weight_bytes > 0.8 * memory_usable_bytes(&plan->constants, hardware->chip))
        return (struct frontier){
            .reason = arena_printf(arena, "needs %s GB and working space on one chip, which has %g",
                                   number_rounded(embedder.weight_bytes / BYTES_PER_GB).text,
                                   hardware->chip->memory_gb)};
    if (!(per_s > 0))
        return (struct frontier){
            .reason =
                arena_printf(arena, "takes %s ms even when idle; raise latency_ms from %g",
                             number_rounded(1000 * (embedder.batch_s + embedder.request_s)).text,
                             w->latency_ms)};
    struct size size =
        sizing_of_replicas(plan, workload, hardware, (struct serving_layout){1, 1, 1, 1},
                           per_s * plan->scenario.assumptions.serving_load_share);
    size.memory_bytes = embedder.weight_bytes;
    size.format = FORMAT_FP16;
    return sizing_only(size, arena);
}

double embedding_error_band(const struct plan *plan, int workload, const struct hardware *hardware,
                            const struct size *size)
{
    (void)workload, (void)hardware, (void)size;
    return exp(plan->constants.range_embedding);
}

double embedding_storage_gb(const struct plan *plan, int workload)
{
    (void)plan, (void)workload;
    return 0;
}
