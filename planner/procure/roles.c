#include "planner/procure/roles.h"

#include "planner/plan/places.h"

#include "planner/catalog/estimates.h"
#include <stdlib.h>

/* How much of its workload a use is: by requests where there are any, and else by time. */
static double amount_of(const struct plan *plan, const struct use *use)
{
    if (plan_is_run(plan, use->allotment->workload))
        return use->share * use->hours / use->allotment->hours;
    return use->requests > 0 ? use->requests : use->share * use->hours;
}

static void add_use(const struct plan *plan, const struct use *use, struct assignment *a,
                    bool is_first)
{
    const struct allotment *allotment = use->allotment;
    if (is_first)
        *a = (struct assignment){allotment->workload, allotment->first_month, allotment->hours,
                                 use->duty, allotment->size};
    else if (!plan_is_run(plan, a->workload))
        a->hours = plan_hours(plan, a->first_month, use->month + 1 - a->first_month);
    else if (allotment->first_month == use->month && !use->fills_in)
        a->repeats++;
    a->max_chips = double_max(a->max_chips, use->max_chips);
    a->work_share += amount_of(plan, use);
    a->weight += use->offer->facts.service ? use->share * use->hours : use->chip_hours;
    a->requests += use->requests;
}

static void find_assignments(const struct plan *plan, struct purchase *purchase,
                             const double *amounts, struct arena *arena)
{
    LIST_OF(assignment) found = {0};
    for (int w = 0; w < plan->scenario.workload_count; w++) {
        size_t first = found.count;
        for (const struct use *use = purchase->uses; use < purchase->uses + purchase->use_count;
             use++) {
            if (use->allotment->workload != w)
                continue;
            size_t place = first;
            while (place < found.count && found.items[place].size != use->allotment->size)
                place++;
            bool is_first = place == found.count;
            if (is_first)
                LIST_APPEND(&found, (struct assignment){0});
            add_use(plan, use, &found.items[place], is_first);
        }
        for (; first < found.count; first++)
            found.items[first].work_share /= double_max(amounts[w], SLIVER);
    }
    purchase->assignments = arena_copy(arena, found.items, found.count, sizeof *found.items);
    purchase->assignment_count = (int)found.count;
    free(found.items);
}

/* A bit for each that it carries. A fill-in carries none. */
static uint32_t workloads_of(const struct purchase *purchase, int first_month, int end_month)
{
    uint32_t workloads = 0;
    for (const struct use *use = purchase->uses; use < purchase->uses + purchase->use_count; use++)
        if (!use->fills_in && use->month >= first_month && use->month < end_month)
            workloads |= 1U << use->allotment->workload;
    return workloads;
}

static uint32_t all_workloads_of(const struct purchase *purchase)
{
    return workloads_of(purchase, 0, MAX_LEDGER_MONTHS);
}

static bool is_new_commitment(const struct purchase *purchase)
{
    return purchase->order_count && offer_is_ordered(purchase->offer);
}

/* Commitments before rentals, then the dearer. Fill-ins and holdings come last. */
static int told_first(const void *left, const void *right)
{
    const struct purchase *p[] = {left, right};
    int standing[2];
    for (int i = 0; i < 2; i++)
        standing[i] = p[i]->offer->facts.is_held ? 3
                      : all_workloads_of(p[i])   ? !is_new_commitment(p[i])
                                                 : 2;
    int order = order_of(standing[0], standing[1]);
    order = order ? order : order_of(p[1]->total_cents, p[0]->total_cents);
    return order ? order : (p[0]->uses > p[1]->uses) - (p[0]->uses < p[1]->uses);
}

static void put_lead_first(struct option *option)
{
    struct purchase *purchases = option->purchases;
    int place = 0;
    if (!option->lead &&
        !(purchases->offer->origin == ORIGIN_QUOTE && option_rests_on(option, purchases->offer)))
        for (int i = 1; i < option->purchase_count; i++)
            if (!purchases[i].offer->facts.is_held && all_workloads_of(&purchases[i]) &&
                !(all_workloads_of(&purchases[i]) & all_workloads_of(&purchases[place])) &&
                purchases[i].total_cents > purchases[place].total_cents)
                place = i;
    while (option->lead && place + 1 < option->purchase_count &&
           purchases[place].offer != option->lead)
        place++;
    struct purchase lead = purchases[place];
    for (; place > 0; place--)
        purchases[place] = purchases[place - 1];
    purchases[0] = lead;
    option->lead = lead.offer;
}

static bool could_carry(const struct plan *plan, const struct offer *offer, int workload)
{
    return plan_allows_chip(plan, workload, offer->facts.hardware->chip) &&
           places_allow(plan, workload, offer->region);
}

static uint32_t reach_of(const struct plan *plan, const struct option *option)
{
    uint32_t reach = 0;
    for (int i = 0; option->lead->facts.service && i < option->purchase_count; i++)
        if (option->purchases[i].offer->facts.service)
            reach |= all_workloads_of(&option->purchases[i]);
    for (int w = 0; !option->lead->facts.service && w < plan->scenario.workload_count; w++)
        reach |= (uint32_t)could_carry(plan, option->lead, w) << w;
    return reach;
}

static int month_awaited(const struct plan *plan, const struct option *option)
{
    return purchase_gpus(option->purchases) > LARGE_COMMITMENT_CHIPS &&
                   offer_is_commitment(option->lead)
               ? int_min(option->purchases->first_month,
                         offer_large_ready_month(plan, option->lead))
               : offer_ready_month(plan, option->lead);
}

static void find_roles(const struct plan *plan, struct option *option)
{
    uint32_t reach = reach_of(plan, option);
    uint32_t committed = 0;
    int awaited = month_awaited(plan, option);
    for (struct purchase *p = option->purchases; p < option->purchases + option->purchase_count;
         p++) {
        uint32_t own = all_workloads_of(p);
        bool is_lead = p == option->purchases;
        p->bridges = !is_lead && !p->offer->facts.is_held && workloads_of(p, 0, awaited) & reach &&
                     !(workloads_of(p, awaited, MAX_LEDGER_MONTHS) & reach &
                       all_workloads_of(option->purchases));
        if (p->offer->facts.is_held)
            p->role = ROLE_HELD;
        else if (!own)
            p->role = ROLE_FILL_IN;
        else if (p->bridges && !(own & ~reach) && !is_new_commitment(p))
            p->role = ROLE_BRIDGE;
        else if (!(own & ~committed))
            p->role = is_new_commitment(p) ? ROLE_LAYER : ROLE_PEAK;
        committed |= is_new_commitment(p) ? own : 0;
    }
}

static bool is_same_place(const struct offer *a, const struct offer *b)
{
    return text_equal(a->provider, b->provider) && text_equal(a->chip, b->chip);
}

/* Whether it takes peaks, or rents the lead's chip for work that could be shared with the lead. */
static bool is_overflow(const struct plan *plan, const struct purchase *purchase,
                        const struct offer *lead)
{
    if (purchase->role == ROLE_PEAK)
        return true;
    for (int i = 0; i < purchase->assignment_count; i++)
        if (workload_is_gang(plan, purchase->assignments[i].workload))
            return false;
    return offer_is_on_demand(purchase->offer) && text_equal(purchase->offer->chip, lead->chip);
}

static enum strategy strategy_of(const struct plan *plan, const struct option *option)
{
    const struct offer *lead = option->lead;
    const struct purchase *end = option->purchases + option->purchase_count;
    uint32_t reach = reach_of(plan, option);
    int awaited = month_awaited(plan, option);
    bool is_single = true;
    bool is_mix = offer_is_commitment(lead);
    bool is_base = offer_is_owned(lead);
    bool is_split = true;
    for (const struct purchase *p = option->purchases; p < end; p++) {
        if (p->role == ROLE_HELD || p->role == ROLE_FILL_IN || p->role == ROLE_BRIDGE)
            continue;
        for (const struct purchase *earlier = option->purchases; earlier < p; earlier++)
            is_split &= earlier->role == ROLE_BRIDGE || is_same_place(p->offer, earlier->offer) ||
                        !(all_workloads_of(p) & all_workloads_of(earlier));
        if (p->offer == lead ||
            !(workloads_of(p, p->bridges ? awaited : 0, MAX_LEDGER_MONTHS) & reach) ||
            (lead->facts.service && is_same_place(p->offer, lead)))
            continue;
        is_single = false;
        is_mix &= is_same_place(p->offer, lead) &&
                  (offer_is_commitment(p->offer) || offer_is_on_demand(p->offer));
        is_base &= is_overflow(plan, p, lead);
    }
    if (lead->facts.is_held)
        return STRATEGY_HELD;
    if (is_single || is_mix || is_base)
        return is_single ? STRATEGY_SINGLE : is_mix ? STRATEGY_MIX : STRATEGY_OWNED_BASE;
    return is_split && plan->scenario.workload_count > 1 ? STRATEGY_SPLIT : STRATEGY_PORTFOLIO;
}

void roles_assign(const struct plan *plan, struct option *option, struct arena *arena)
{
    double amounts[MAX_WORKLOADS] = {0};
    struct purchase *end = option->purchases + option->purchase_count;
    for (const struct purchase *p = option->purchases; p < end; p++)
        for (int i = 0; i < p->use_count; i++)
            amounts[p->uses[i].allotment->workload] += amount_of(plan, &p->uses[i]);
    for (struct purchase *p = option->purchases; p < end; p++)
        find_assignments(plan, p, amounts, arena);
    qsort(option->purchases, (size_t)option->purchase_count, sizeof *option->purchases, told_first);
    put_lead_first(option);
    find_roles(plan, option);
    option->strategy = strategy_of(plan, option);
}
