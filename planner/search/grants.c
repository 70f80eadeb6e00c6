#include "planner/search/grants.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/catalog/contract.h"

enum { MAX_PASSES = 3 };
/* Of two allocations that rent the same instances, the one that uses fewer of their chips is nearer
 * to giving one back. So chips at work count again, for this share of their price. */
#define TIE_SHARE 1e-3

const struct source *grants_top_up(const struct month_work *w, const struct grant *pooled)
{
    const struct grant *next = pooled + 1;
    const struct grant *end = w->a->grants.items + w->a->grants.count;
    while (next < end && next->seat.route->workload != pooled->seat.route->workload)
        next++;
    if (pooled->tier != TIER_POOL || next == end || next->tier == TIER_POOL)
        return NULL;
    const struct source *source = next->seat.route->source;
    return !offer_is_spot(source->offer) && !offer_is_block(source->offer) &&
                   pool_can_join(&w->a->market->pools.items[pooled->seat.pool], source->offer)
               ? source
               : NULL;
}

static const struct source *source_used(const struct month_work *w, const struct use *use)
{
    const struct seat *seat = &w->a->grants.items[use->allotment - w->a->allotments.items].seat;
    if (use->offer == seat->route->source->offer)
        return seat->route->source;
    if (seat->top_up && use->offer == seat->top_up->offer)
        return seat->top_up;
    for (int i = 0; i < w->supplies->count; i++)
        if (w->supplies->items[i].offer == use->offer)
            return w->supplies->sources[i];
    return &w->a->market->by_offer[use->offer - w->plan->catalog->offers.items];
}

static double use_usd(const struct month_work *w, const struct use *use)
{
    const struct usage_rates *rates =
        fit_rates(w->a->market, source_used(w, use), use->allotment->workload);
    double instance_hours = offer_is_block(use->offer)
                                ? offer_instances_for(use->offer, use->max_chips) * use->hours
                                : use->instance_hours;
    if (use->offer->facts.hardware)
        instance_hours += TIE_SHARE * use->chip_hours / use->offer->chips_per_instance;
    double factor =
        offer_is_ordered(use->offer) ? 1 : forecast_of_rental(w->plan, use->offer, w->month).factor;
    return (factor *
                (instance_hours * rates->instance_hour_usd + use->requests * rates->request_usd) +
            use->share * (rates->storage_month_usd * use->hours / plan_hours(w->plan, w->month, 1) +
                          rates->egress_month_usd)) *
           w->plan->discount[contract_payment_months(use->offer)];
}

double grants_dispatch(struct month_work *w)
{
    struct allocator *a = w->a;
    a->allotments.count = 0;
    for (size_t i = 0; i < a->grants.count; i++)
        LIST_APPEND(&a->allotments,
                    seat_allotment(w->plan, a->grants.items[i].seat, a->grants.items[i].due_month));
    struct portfolio portfolio = {w->supplies->items, w->supplies->count, a->allotments.items,
                                  (int)a->allotments.count,
                                  !a->lead && scope_keeps_to_quotas(a->market, a->scope)};
    a->dispatcher.uses.count = 0;
    a->dispatcher.is_over_quota = false;
    a->dispatcher.steps = 0;
    dispatch_month(&a->dispatcher, &portfolio, w->month);
    a->market->steps += a->dispatcher.steps;
    double unserved_hours = 0;
    for (size_t i = 0; i < a->dispatcher.uses.count; i++) {
        const struct use *use = &a->dispatcher.uses.items[i];
        unserved_hours += use->offer ? 0 : use->share * use->hours;
    }
    return unserved_hours;
}

double grants_usd(const struct month_work *w)
{
    const struct uses *uses = &w->a->dispatcher.uses;
    double usd = 0;
    for (size_t i = 0; i < uses->count; i++)
        usd += uses->items[i].offer ? use_usd(w, &uses->items[i]) : 0;
    return usd;
}

/* Whether the grants, as they now stand, do better than before. */
static bool does_better(struct month_work *w)
{
    struct month_cost cost = {grants_dispatch(w)};
    cost.usd = grants_usd(w);
    w->is_dispatched =
        cost.unserved_hours < w->cost.unserved_hours - SLIVER ||
        (cost.unserved_hours <= w->cost.unserved_hours && cost.usd < w->cost.usd * (1 - 1e-7));
    w->cost = w->is_dispatched ? cost : w->cost;
    return w->is_dispatched;
}

static bool is_improved(struct month_work *w)
{
    return w->a->market->steps <= w->last_step && does_better(w);
}

static void set_grants(struct month_work *w, const struct grant *grants, size_t count)
{
    w->a->grants.count = w->gang_count;
    for (size_t i = w->gang_count; i < count; i++) {
        struct grant grant = grants[i];
        grant.due_month = w->month;
        LIST_APPEND(&w->a->grants, grant);
    }
}

void grants_try(struct month_work *w, const struct grant *grants, size_t count)
{
    struct allocator *a = w->a;
    size_t count_before = a->grants.count;
    struct grant *before = alloc_zeroed(count_before + 1, sizeof *before);
    for (size_t i = 0; i < count_before; i++)
        before[i] = a->grants.items[i];
    set_grants(w, grants, count);
    if (!does_better(w))
        set_grants(w, before, count_before);
    free(before);
}

static bool try_route(struct month_work *w, struct grant *grant, const struct route *route)
{
    const struct route *before = grant->seat.route;
    grant->seat.route = route;
    if (route != before && is_improved(w))
        return true;
    grant->seat.route = before;
    return false;
}

static bool try_layouts(struct month_work *w, struct grant *grant, const struct source *source)
{
    const struct fit *fit = fit_of(w->a->market, source, grant->seat.route->workload);
    bool has_improved = false;
    for (int i = 0; i < fit->route_count; i++)
        has_improved |= try_route(w, grant, &fit->routes[i]);
    return has_improved;
}

/* A preferred rental may only change for another of its account. */
static bool may_be_last(const struct month_work *w, const struct source *source, int workload)
{
    const struct source *preferred =
        *candidate_preferred(w->a->market, w->candidate, workload, w->month);
    const struct account *account = rentals_account(w->a->rentals, source);
    if (preferred && isinf(rentals_account(w->a->rentals, preferred)->max_chips))
        return account == rentals_account(w->a->rentals, preferred);
    return !account->has_fees;
}

static bool is_shortlisted(const struct rental_list *list, const struct source *source)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].route->source == source)
            return true;
    return false;
}

/* Besides its own shortlist, it tries what other work rents, where it might fill up instances. */
static bool try_last_rentals(struct month_work *w, struct grant *grant)
{
    const struct allocator *a = w->a;
    int workload = grant->seat.route->workload;
    const struct rental_list *list = &a->rentals->shortlists[workload];
    bool has_improved = false;
    for (const struct rental *r = list->items; r < list->items + list->count; r++)
        if (rentals_are_open(a->rentals, r->route, w->month) &&
            may_be_last(w, r->route->source, workload))
            has_improved |= try_route(w, grant, r->route);
    for (const struct grant *other = a->grants.items; other < a->grants.items + a->grants.count;
         other++) {
        const struct source *source =
            other->seat.pool == NO_POOL ? other->seat.route->source : other->seat.top_up;
        const struct grant *earlier = a->grants.items;
        while (earlier < other && earlier->seat.route->source != source)
            earlier++;
        if (source && earlier == other && other != grant && source->offer->facts.hardware &&
            source->ready_month <= w->month && !is_shortlisted(list, source) &&
            rentals_allow(a->rentals, a->scope, source, workload) &&
            may_be_last(w, source, workload))
            has_improved |= try_layouts(w, grant, source);
    }
    return has_improved;
}

static void move_grant(struct grant *from, struct grant *to)
{
    struct grant moved = *from;
    if (to < from)
        memmove(to + 1, to, (size_t)(from - to) * sizeof *to);
    else
        memmove(from, from + 1, (size_t)(to - from) * sizeof *to);
    *to = moved;
}

static bool try_place(struct month_work *w, struct grant *grant, struct grant *place)
{
    if (place == grant)
        return false;
    move_grant(grant, place);
    if (is_improved(w))
        return true;
    move_grant(place, grant);
    return false;
}

static bool try_first_in_tier(struct month_work *w, struct grant *grant)
{
    struct grant *first = grant;
    while (first > w->a->grants.items && first[-1].tier == grant->tier)
        first--;
    return try_place(w, grant, first);
}

/* There it takes only what nothing else does. A preferred rental, of rank 0, keeps its place. */
static bool try_last_of_all(struct month_work *w, struct grant *grant)
{
    return grant->rank != 0 && try_place(w, grant, &w->a->grants.items[w->a->grants.count - 1]);
}

/* It takes the pool's own on-demand machines, even where another rental is cheaper by the chip. */
static bool try_top_ups(struct month_work *w, struct grant *grant)
{
    const struct source *sources[] = {
        NULL, grants_top_up(w, grant),
        rentals_top_up(w->a->rentals, grant->seat.pool, grant->seat.route->workload, w->month)};
    bool has_improved = false;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const struct source *before = grant->seat.top_up;
        if (sources[i] == before || (i == 2 && (!sources[i] || sources[i] == sources[1])) ||
            (sources[i] && !may_be_last(w, sources[i], grant->seat.route->workload)))
            continue;
        grant->seat.top_up = sources[i];
        if (is_improved(w))
            has_improved = true;
        else
            grant->seat.top_up = before;
    }
    return has_improved;
}

static void try_changes(struct month_work *w)
{
    struct allocator *a = w->a;
    bool has_improved = true;
    for (int pass = 0;
         pass < MAX_PASSES && has_improved && (w->cost.usd > 0 || w->cost.unserved_hours > 0);
         pass++) {
        has_improved = false;
        for (struct grant *grant = a->grants.items; grant < a->grants.items + a->grants.count;
             grant++)
            if (grant->tier == TIER_POOL || grant->tier == TIER_CAPPED)
                has_improved |= try_first_in_tier(w, grant);
        for (size_t i = 0; i < a->grants.count; i++) {
            struct grant *grant = &a->grants.items[i];
            if (grant->tier == TIER_LAST)
                has_improved |= try_last_rentals(w, grant);
            if (grant->tier == TIER_POOL)
                has_improved |= try_top_ups(w, grant);
            if (grant->tier == TIER_POOL || grant->tier == TIER_CAPPED) {
                has_improved |= try_layouts(w, grant, grant->seat.route->source);
                has_improved |= try_last_of_all(w, grant);
            }
        }
    }
}

void grants_key_supplies(const struct month_work *w, struct key *key)
{
    for (int i = 0; i < w->supplies->count; i++) {
        const struct supply *supply = &w->supplies->items[i];
        int held = orders_held(w->plan, supply->orders, supply->order_count, w->month);
        if (held)
            key_add_number(key, w->supplies->sources[i]->number * 1e8 + held);
    }
}

/* Months are alike if they have the same machines on order, and begin with the same grants. */
static void key_likeness(const struct month_work *w, struct key *key)
{
    const struct allocator *a = w->a;
    key_reset(key);
    key_add_number(key, w->month < a->scope->bridge_month);
    grants_key_supplies(w, key);
    for (const struct grant *g = a->grants.items; g < a->grants.items + a->grants.count; g++) {
        const struct source *preferred =
            *candidate_preferred(a->market, w->candidate, g->seat.route->workload, w->month);
        key_add_number(key, -(double)(uintptr_t)g->seat.route);
        key_add_number(key, preferred ? preferred->number : -1);
    }
}

static bool can_follow(const struct month_work *w, const struct precedent *precedent)
{
    for (size_t i = w->gang_count; i < precedent->count; i++) {
        struct seat seat = precedent->grants[i].seat;
        if ((seat.pool == NO_POOL && !rentals_are_open(w->a->rentals, seat.route, w->month)) ||
            (seat.top_up && seat.top_up->ready_month > w->month))
            return false;
    }
    return precedent->grants != NULL;
}

static bool has_same_load(const struct month_work *w, int month)
{
    for (int i = 0; i < w->plan->scenario.workload_count; i++) {
        const double *levels = w->plan->load_profile.month_level[i];
        if (w->a->market->active[month] >> i & 1 && !workload_is_gang(w->plan, i) &&
            levels[month] != levels[w->month])
            return false;
    }
    return true;
}

/* A month starts from what was found for one like it, and stops there if its load is the same. */
void grants_improve(struct month_work *w)
{
    struct allocator *a = w->a;
    w->last_step = a->market->steps + a->trial_steps;
    key_likeness(w, &a->key);
    size_t place = index_intern(&a->alike, &a->key, a->precedents.count);
    if (place == a->precedents.count)
        LIST_APPEND(&a->precedents, (struct precedent){0});
    struct precedent *precedent = &a->precedents.items[place];
    if (can_follow(w, precedent)) {
        grants_try(w, precedent->grants, precedent->count);
        if (has_same_load(w, precedent->month))
            return;
    }
    try_changes(w);
    *precedent = (struct precedent){
        arena_copy(&a->arena, a->grants.items, a->grants.count, sizeof(struct grant)),
        a->grants.count, w->month};
}
