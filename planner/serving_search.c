#include "planner/serving_search.h"

#include <math.h>

#include "planner/queueing.h"

enum {
    WIDEST_STAGE = 64,
    WIDEST_MEASURED_EP = 48,
    WIDEST_MEASURED_TP = 8,
    WIDEST_TP = 16,
    DEEPEST_PP = 8
};

/* A layout that published runs barely cover must save this much to be chosen. */
#define DOUBT_MARGIN 1.15

struct search {
    const struct constants *k;
    const struct hardware *hardware;
    const struct workload *workload;
    struct serving_job job;
    double load_share;
    struct size best;
    struct traffic best_limit;
    double best_score;
    /* For the reason, when nothing works: the best idle latencies of layouts that fit. */
    double least_tpot_s;
    double least_ttft_s; /* of those that meet the other target */
};

static bool engine_starts(const struct search *s, const struct serving_layout *layout)
{
    const struct model *m = s->job.model;
    const struct hardware *hardware = s->hardware;
    int ways = layout->tp / layout->attention_dp;
    int chips = layout->tp * layout->pp;
    int cache_heads = model_cache_heads(m);
    bool heads_divide =
        m->heads % ways == 0 && (cache_heads % ways == 0 || ways % cache_heads == 0);
    bool fits_domains = chips <= hardware->domain || hardware->domain % layout->tp == 0 ||
                        layout->tp % hardware->domain == 0;
    return heads_divide && ways <= int_min(WIDEST_TP, hardware->domain) &&
           m->experts % layout->ep == 0 && chips <= hardware_most_chips(hardware) && fits_domains &&
           layout->pp <= m->layers && (layout->pp == 1 || layout->attention_dp == 1);
}

static void try_layout(struct search *s, struct serving_layout layout)
{
    int chips = layout.tp * layout.pp;
    if (chips >= s->best_score || !engine_starts(s, &layout))
        return;
    struct replica replica = replica_new(s->k, s->hardware, &s->job, &layout);
    if (!replica_holds_one_request(&replica))
        return;
    struct traffic limit =
        queueing_limit(&replica, s->workload->ttft_ms / 1000, s->workload->tpot_ms / 1000);
    s->least_tpot_s = lesser(s->least_tpot_s, limit.tpot_s);
    if (limit.tpot_s * 1000 <= s->workload->tpot_ms)
        s->least_ttft_s = lesser(s->least_ttft_s, limit.ttft_s);
    if (limit.requests_per_s == 0)
        return;
    double replicas =
        ceil(s->workload->peak_requests_per_s / (limit.requests_per_s * s->load_share));
    if (replicas * chips > MOST_CHIPS)
        return;
    struct size size = {.gpus = (int)replicas * chips,
                        .serving = layout,
                        .replicas = (int)replicas,
                        .doubt = serving_doubt_of(s->hardware, &layout)};
    size.held_chips = hardware_held_chips(s->hardware, size.gpus, chips);
    double score = size.held_chips * (size.doubt ? DOUBT_MARGIN : 1);
    if (score < s->best_score) {
        s->best = size;
        s->best_limit = limit;
        s->best_score = score;
    }
}

static const char *explain_failure(const struct search *s, struct arena *arena)
{
    const struct workload *w = s->workload;
    if (isinf(s->least_tpot_s)) {
        struct serving_layout whole = {1, 1, 1, 1};
        double bytes =
            memory_for_serving(s->k, s->hardware->chip, &s->job, &whole).bytes[MEMORY_WEIGHTS] +
            memory_cache_bytes(&s->job, &whole, w->input_tokens + w->output_tokens);
        return sizing_too_large(s->hardware, bytes, arena);
    }
    if (isinf(s->least_ttft_s))
        return arena_printf(arena, "takes %s ms a token even when idle; raise tpot_ms from %g",
                            number_rounded(s->least_tpot_s * 1000).text, w->tpot_ms);
    if (s->least_ttft_s * 1000 > w->ttft_ms)
        return arena_printf(arena,
                            "takes %s ms to the first token even when idle; raise ttft_ms from %g",
                            number_rounded(s->least_ttft_s * 1000).text, w->ttft_ms);
    return "needs over a million chips; lower peak_requests_per_s or relax the latency targets";
}

/* Fills in what the chosen size does at the peak, where it runs below its limit. */
static void describe_peak(struct search *s)
{
    struct size *size = &s->best;
    struct replica replica = replica_new(s->k, s->hardware, &s->job, &size->serving);
    struct traffic peak = queueing_at_rate(&replica, s->best_limit,
                                           s->workload->peak_requests_per_s / size->replicas);
    size->sequences = peak.sequences;
    size->ttft_ms = peak.ttft_s * 1000;
    size->tpot_ms = peak.tpot_s * 1000;
    struct memory_use use = replica_memory(&replica, peak.sequences);
    size->memory_bytes = memory_total_bytes(&use);
}

struct frontier serving_search(const struct plan *plan, int workload,
                               const struct hardware *hardware, struct arena *arena)
{
    struct search s = {
        .k = plan->constants,
        .hardware = hardware,
        .workload = plan_workload(plan, workload),
        .job = sizing_serving_job(plan, workload, hardware),
        .load_share = plan->scenario.assumptions.serving_load_share,
        .best_score = INFINITY,
        .least_tpot_s = INFINITY,
        .least_ttft_s = INFINITY,
    };
    for (int pp = 1; pp <= DEEPEST_PP; pp++) {
        for (int tp = 1; tp <= WIDEST_STAGE; tp *= 2) {
            try_layout(&s, (struct serving_layout){.tp = tp, .pp = pp, .ep = 1, .attention_dp = 1});
            if (tp == 1 || !model_is_moe(s.job.model))
                continue;
            try_layout(&s,
                       (struct serving_layout){.tp = tp, .pp = pp, .ep = tp, .attention_dp = 1});
            try_layout(&s,
                       (struct serving_layout){.tp = tp, .pp = pp, .ep = tp, .attention_dp = tp});
        }
    }
    if (!s.best.gpus)
        return (struct frontier){.reason = explain_failure(&s, arena)};
    describe_peak(&s);
    return (struct frontier){.sizes = arena_copy(arena, &s.best, 1, sizeof s.best), .count = 1};
}
