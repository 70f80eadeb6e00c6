#include "planner/search/single.h"

#include <math.h>

/* A plan that costs fewer steps than this has every size of its runs tried. */
enum { SMALL_PLAN_STEPS = 4000 };

struct attempt {
    struct allocator allocator;
    const struct proposal *others;
    const struct route
        *sizes[MAX_WORKLOADS]; /* of runs on the lead; NULL leaves it to the seating */
    const struct proposal *best;
    struct refusal *why; /* of the first try */
    struct arena scratch;
};

static bool refuse_leftover(const struct attempt *t, const struct costing *costing,
                            struct refusal *why)
{
    struct market *market = t->allocator.market;
    const struct plan *plan = market->plan;
    const struct source *lead = t->allocator.lead;
    int w = costing->unserved_workload;
    const struct fit *fit = fit_of(market, lead, w);
    if (!(lead->workloads >> w & 1) && !plan->chips[w])
        return refuse(
            why, REFUSED_BY_CHIP,
            "%s needs another chip or region, and no offer there works; see those offers' reasons",
            plan_workload(plan, w)->name);
    if (!(lead->workloads >> w & 1))
        return refuse(why, REFUSED_BY_CHIP,
                      "%s needs %s, and no offer of that chip works; see those offers' reasons",
                      plan_workload(plan, w)->name, plan->chips[w]->id);
    if (!fit->route_count && fit->reason)
        return refuse(why, fit->refused_by, "%s: %s", plan_workload(plan, w)->name, fit->reason);
    return refuse(
        why, REFUSED_BY_TERMS,
        "it is not ready until %s, and no rental can carry the work until then; widen "
        "`only`, or start later",
        plan_month_label(plan, int_min(lead->ready_month, MAX_HORIZON_MONTHS * 100)).text);
}

static bool refuse_idle(const struct attempt *t, struct refusal *why)
{
    struct market *market = t->allocator.market;
    const struct source *lead = t->allocator.lead;
    for (int w = 0; w < market->plan->scenario.workload_count; w++) {
        const struct fit *fit = fit_of(market, lead, w);
        if (lead->workloads >> w & 1 && !fit->route_count && fit->reason)
            return refuse(why, fit->refused_by, "%s: %s", plan_workload(market->plan, w)->name,
                          fit->reason);
    }
    if (!lead->ready_month)
        return refuse(why, REFUSED_BY_TERMS, "your holdings carry all the work that it could");
    return refuse(why, REFUSED_BY_TERMS,
                  "it is not ready until %s, and the work is due before then; start later, or "
                  "allow more time",
                  plan_month_label(market->plan, lead->ready_month).text);
}

/* The work that the lead cannot carry keeps the orders that it had. */
static void order_for_others(const struct attempt *t, struct candidate *candidate)
{
    const struct allocator *a = &t->allocator;
    const struct market *market = a->market;
    for (size_t i = 0; t->others && i < t->others->booking_count; i++) {
        const struct source *source = t->others->bookings[i].source;
        for (int w = 0; w < market->plan->scenario.workload_count; w++)
            if (source->workloads >> w & 1 && !(a->lead->workloads >> w & 1))
                candidate_order(candidate, t->others->bookings[i]);
    }
}

static void try_sizes(struct attempt *t)
{
    struct allocator *a = &t->allocator;
    const struct market *market = a->market;
    struct candidate candidate = candidate_new(market);
    order_for_others(t, &candidate);
    for (size_t g = 0; g < market->gangs.count; g++) {
        const struct route *size = t->sizes[market->gangs.items[g].workload];
        if (size && market->gangs.items[g].month + size->wait_months >= a->lead_month)
            candidate.seats[g] = (struct seat){size, NO_POOL};
    }
    arena_reset(&t->scratch);
    struct costing costing = candidate_cost(a, &candidate, &t->scratch, t->why);
    bool is_used = false;
    for (int i = 0; i < costing.purchases.count; i++) {
        is_used |= costing.purchases.items[i].offer == a->lead->offer;
        if (!costing.purchases.items[i].use_count && !costing.purchases.items[i].holding) {
            costing.appraisal.excess++;
            t->others = NULL;
        }
    }
    bool is_too_late = !is_used && a->lead->ready_month > costing.unserved_month &&
                       a->lead->workloads >> int_max(0, costing.unserved_workload) & 1;
    if (costing.unserved_workload != BLANK && !is_too_late)
        refuse_leftover(t, &costing, t->why);
    else if (!is_used)
        refuse_idle(t, t->why);
    else if (!t->best || appraisal_compare(&costing.appraisal, &t->best->appraisal) < 0 ||
             (t->best->needs >> NEED_UNRESERVED & 1 && !costing.is_over_quota)) {
        const struct proposal *proposal = proposal_of(a, &candidate, &costing);
        t->best = proposal && (!t->best || !proposal->needs || t->best->needs) ? proposal : t->best;
    }
    t->why = NULL;
    candidate_free(&candidate);
}

/* Each run in turn tries its other sizes. If nothing has worked, all take their smallest. */
static void improve_sizes(struct attempt *t, bool is_small)
{
    struct market *market = t->allocator.market;
    const struct plan *plan = market->plan;
    for (int pass = 0; pass < 2; pass++) {
        bool has_choice = false;
        for (int i = 0; i < plan->scenario.workload_count; i++) {
            int w = plan->workload_order[i];
            const struct fit *fit = fit_of(market, t->allocator.lead, w);
            if (!plan_is_run(plan, w) || fit->route_count < 2)
                continue;
            has_choice = true;
            t->sizes[w] = pass == 0 && !t->best ? fit->routes : t->sizes[w];
            for (int r = fit->route_count; pass == 1 && is_small && r-- > 0;) {
                const struct proposal *before = t->best;
                const struct route *size = t->sizes[w];
                t->sizes[w] = &fit->routes[r];
                try_sizes(t);
                t->sizes[w] = t->best == before ? size : t->sizes[w];
            }
        }
        if (pass == 0 && has_choice && !t->best)
            try_sizes(t);
    }
}

static const struct proposal *attempt(struct market *market, const struct source *lead,
                                      const struct scope *scope, const struct proposal *others,
                                      struct refusal *why)
{
    struct attempt t = {allocator_new(market, scope), others, .why = why};
    int64_t before = market->steps;
    t.allocator.lead = lead;
    t.allocator.lead_month = scope->bridge_month;
    t.allocator.dispatcher.ignores_maximums = true;
    try_sizes(&t);
    bool is_small = market->steps - before < SMALL_PLAN_STEPS;
    if (!t.best && others && !t.others)
        try_sizes(&t);
    bool is_plain_rental =
        !offer_is_ordered(lead->offer) && market->plan->scenario.workload_count == 1;
    if (!t.best || t.best->needs >> NEED_UNRESERVED & 1 || !is_plain_rental)
        improve_sizes(&t, is_small);
    if (t.allocator.lead_month > 0 && market->gangs.count) {
        t = (struct attempt){t.allocator, t.others, .best = t.best, .scratch = t.scratch};
        t.allocator.lead_is_not_awaited = true;
        try_sizes(&t);
    }
    allocator_free(&t.allocator);
    arena_free(&t.scratch);
    return t.best;
}

/* A quick look, which spares most offers that cannot work from being allocated. */
static bool could_work(struct market *market, const struct source *lead, struct refusal *why)
{
    const struct plan *plan = market->plan;
    for (int w = 0; !plan->scenario.holdings.count && w < plan->scenario.workload_count; w++) {
        const struct fit *fit = fit_of(market, lead, w);
        if (lead->workloads >> w & 1 && !fit->route_count && fit->reason && !lead->ready_month)
            return refuse(why, fit->refused_by, "%s: %s", plan_workload(plan, w)->name,
                          fit->reason);
    }
    return true;
}

const struct proposal *single_proposal(struct market *market, const struct source *lead,
                                       const struct proposal *others, struct refusal *why)
{
    struct scope scope = {.bridge_month = lead->ready_month};
    uint32_t all = UINT32_MAX >> (MAX_WORKLOADS - market->plan->scenario.workload_count);
    if (!could_work(market, lead, why))
        return NULL;
    const struct proposal *proposal = attempt(market, lead, &scope, others, why);
    if (!proposal && lead->large_ready_month > lead->ready_month && why->kind == REFUSED_BY_TERMS)
        proposal = attempt(market, lead, &(struct scope){.bridge_month = lead->large_ready_month},
                           others, &(struct refusal){0});
    if (proposal || (lead->workloads == all && !lead->ready_month) || why->kind == REFUSED_BY_LIMIT)
        return proposal;
    scope.accept = ALL_NEEDS;
    return attempt(market, lead, &scope, others, why);
}
