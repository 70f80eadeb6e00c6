#include "planner/perf/serving_layouts.h"

enum { WIDEST_STAGE = 64, WIDEST_TP = 16, MAX_PP = 8 };

static bool engine_starts(const struct model *m, const struct hardware *hardware,
                          const struct serving_layout *layout)
{
    int ways = layout->tp / layout->attention_dp;
    int chips = layout->tp * layout->pp;
    int cache_heads = model_cache_heads(m);
    bool heads_divide =
        m->heads % ways == 0 && (cache_heads % ways == 0 || ways % cache_heads == 0);
    bool fits_domains = chips <= hardware->domain || hardware->domain % layout->tp == 0 ||
                        layout->tp % hardware->domain == 0;
    return heads_divide && ways <= int_min(WIDEST_TP, hardware->domain) &&
           m->experts % layout->ep == 0 && chips <= hardware_max_chips(hardware) && fits_domains &&
           layout->pp <= m->layers && (layout->pp == 1 || layout->attention_dp == 1);
}

void serving_layouts_list(const struct serving_job *job, const struct hardware *hardware,
                          struct serving_layouts *out)
{
    const struct model *model = job->model;
    int deepest =
        job->speculation == SPECULATION_NONE ? MAX_PP : 1; /* engines do not draft in a pipeline */
    out->count = 0;
    for (int pp = 1; pp <= deepest; pp++) {
        for (int tp = 1; tp <= WIDEST_STAGE; tp *= 2) {
            /* Tensor parallelism alone; with expert parallelism; and with attention data
             * parallelism too, which always spreads the experts over every chip. */
            const struct serving_layout kinds[] = {
                {tp, pp, 1, 1}, {tp, pp, tp, 1}, {tp, pp, tp, tp}};
            for (size_t i = 0; i < (tp > 1 && model_is_moe(model) ? COUNT_OF(kinds) : 1); i++)
                if (engine_starts(model, hardware, &kinds[i]))
                    out->items[out->count++] = kinds[i];
        }
    }
}
