/* With the orders and the gangs' seats fixed, each month stands alone. Its allocation is a list of
 * grants, in the order in which they are served:
 *
 * 1. committed chips, first to the work on which a chip saves the most;
 * 2. rentals that are cheap but can run out, the cheapest first;
 * 3. for each workload, one last rental that takes all the rest.
 *
 * Given steps for trials, grants.c then improves on that. */
#include "planner/search/allocate.h"

#include <math.h>
#include <stdlib.h>

#include "planner/search/grants.h"

struct allocator allocator_new(struct market *market, const struct scope *scope)
{
    return (struct allocator){market, scope, rentals_of(market, scope),
                              .dispatcher = {market->plan}};
}

void allocator_free(struct allocator *a)
{
    dispatcher_free(&a->dispatcher);
    index_free(&a->known);
    index_free(&a->alike);
    key_free(&a->key);
    free(a->precedents.items);
    free(a->months.items);
    free(a->grants.items);
    free(a->allotments.items);
    arena_free(&a->arena);
}

bool allocator_leads(const struct allocator *a, int workload, int month)
{
    return a->lead && a->lead->workloads >> workload & 1 && month >= a->lead_month;
}

const struct source *allocator_pool_source(const struct allocator *a,
                                           const struct supplies *supplies, int pool, int workload,
                                           int month, double *chips)
{
    const struct source *first = NULL;
    *chips = 0;
    for (int i = 0; i < supplies->count; i++) {
        const struct supply *supply = &supplies->items[i];
        int held = supply->pool == pool
                       ? orders_held(a->market->plan, supply->orders, supply->order_count, month)
                       : 0;
        if (!held)
            continue;
        if (!rentals_allow(a->rentals, a->scope, supplies->sources[i], workload) ||
            (allocator_leads(a, workload, month) && !supply->offer->facts.is_held))
            return NULL;
        first = first ? first : supplies->sources[i];
        *chips += (double)held * supply->offer->chips_per_instance;
    }
    return first;
}

static void add_grant(struct month_work *w, struct grant grant)
{
    LIST_APPEND(&w->a->grants, grant);
    struct grant *place = &w->a->grants.items[w->a->grants.count - 1];
    for (; place > w->a->grants.items &&
           (place[-1].tier > grant.tier ||
            (place[-1].tier == grant.tier && place[-1].rank > grant.rank));
         place--)
        *place = place[-1];
    *place = grant;
}

static void add_rental(struct month_work *w, enum tier tier, double rank, const struct route *route)
{
    add_grant(w, (struct grant){tier, rank, {route, NO_POOL}, w->month});
}

/* What is paid for whether it is used or not has to hold the peak. */
static const struct route *best_layout(const struct month_work *w, const struct source *source,
                                       int workload, bool by_peak, double max_chips)
{
    const struct fit *fit = fit_of(w->a->market, source, workload);
    const struct route *best = NULL;
    double least = INFINITY;
    for (const struct route *route = fit->routes; route < fit->routes + fit->route_count; route++) {
        double cost = route->load.chip_hours[w->month];
        if (!offer_is_ordered(source->offer))
            cost = route_usd(w->plan, route, w->month, PRICED_ALONE);
        else if (by_peak)
            cost = route->load.peak_chips[w->month] + SLIVER * cost;
        if (cost < least && (fit->route_count == 1 || route->size->joined_chips <= max_chips ||
                             route->size->prefill_gpus)) {
            least = cost;
            best = route;
        }
    }
    return best;
}

/* Adds a workload's rentals, and returns the last, or NULL. */
static const struct route *add_rentals(struct month_work *w, int workload)
{
    const struct rentals *rentals = w->a->rentals;
    const struct rental_list *list = &rentals->shortlists[workload];
    const struct source *preferred =
        *candidate_preferred(w->a->market, w->candidate, workload, w->month);
    const struct route *last =
        preferred ? best_layout(w, preferred, workload, false, INFINITY) : NULL;
    double last_usd = last ? 0 : (double)INFINITY;
    if (last && !isinf(rentals_account(rentals, preferred)->max_chips)) {
        add_rental(w, TIER_CAPPED, 0, last);
        last = NULL;
        last_usd = INFINITY;
    }
    for (const struct rental *r = list->items; r < list->items + list->count; r++) {
        const struct account *account = &rentals->accounts[r->account];
        if (!isinf(account->max_chips) || account->has_fees ||
            !rentals_are_open(rentals, r->route, w->month))
            continue;
        double usd = route_usd(w->plan, r->route, w->month, PRICED_ALONE);
        last = usd < last_usd ? r->route : last;
        last_usd = double_min(usd, last_usd);
    }
    for (const struct rental *r = list->items; r < list->items + list->count; r++) {
        const struct account *account = &rentals->accounts[r->account];
        if (isinf(account->max_chips) || account->has_fees ||
            !rentals_are_open(rentals, r->route, w->month))
            continue;
        double usd =
            route_usd(w->plan, r->route, w->month,
                      r->route->load.peak_chips[w->month] <= account->max_chips ? w->capped_pricing
                                                                                : PRICED_AT_FLOOR);
        double against_usd =
            route_usd(w->plan, last ? last : list->items->route, w->month, w->capped_pricing);
        if (usd < last_usd)
            add_rental(w, TIER_CAPPED, usd / double_max(against_usd, SLIVER), r->route);
    }
    if (last)
        add_rental(w, TIER_LAST, 0, last);
    return last;
}

static void add_pools(struct month_work *w, int workload, const struct route *last)
{
    const struct supplies *supplies = w->supplies;
    for (int i = 0; i < supplies->count; i++) {
        int pool = supplies->items[i].pool;
        double chips;
        const struct source *source =
            allocator_pool_source(w->a, supplies, pool, workload, w->month, &chips);
        if (!source || source != supplies->sources[i])
            continue;
        const struct route *route = best_layout(w, supplies->sources[i], workload, !last, chips);
        if (!route)
            continue;
        double saved_usd = 1e15;
        if (last && offer_is_ordered(last->source->offer))
            saved_usd = last->load.chip_hours[w->month];
        else if (last)
            saved_usd = route_usd(w->plan, last, w->month, PRICED_AT_FLOOR);
        add_grant(w,
                  (struct grant){TIER_POOL,
                                 -saved_usd / double_max(route->load.chip_hours[w->month], SLIVER),
                                 {route, pool},
                                 w->month});
    }
}

/* Where work is left over, every rental on the shortlists may take some. */
static void add_spare_rentals(struct month_work *w, uint32_t workloads)
{
    const struct rentals *rentals = w->a->rentals;
    for (int i = 0; i < w->plan->scenario.workload_count; i++) {
        int workload = w->plan->workload_order[i];
        const struct rental_list *list = &rentals->shortlists[workload];
        for (size_t r = 0; workloads >> workload & 1 && r < list->count; r++)
            if (!allocator_leads(w->a, workload, w->month) &&
                rentals_are_open(rentals, list->items[r].route, w->month))
                add_rental(w, TIER_SPARE, 0, list->items[r].route);
    }
}

static uint32_t workloads_left_over(const struct month_work *w, uint32_t wanted)
{
    const struct allocator *a = w->a;
    uint32_t granted = 0;
    uint32_t unserved = 0;
    for (size_t i = 0; i < a->grants.count; i++)
        granted |= 1U << a->grants.items[i].seat.route->workload;
    for (size_t i = 0; i < a->dispatcher.uses.count; i++)
        if (!a->dispatcher.uses.items[i].offer)
            unserved |= 1U << a->dispatcher.uses.items[i].allotment->workload;
    return wanted & (unserved | ~granted);
}

/* Returns the workloads that want some. */
static uint32_t list_grants(struct month_work *w, enum pricing capped_pricing)
{
    struct allocator *a = w->a;
    uint32_t wanted = 0;
    a->grants.count = w->gang_count;
    w->capped_pricing = capped_pricing;
    for (int i = 0; i < w->plan->scenario.workload_count; i++) {
        int workload = w->plan->workload_order[i];
        if (!(a->market->active[w->month] >> workload & 1) || workload_is_gang(w->plan, workload))
            continue;
        const struct route *last = NULL;
        if (!allocator_leads(a, workload, w->month))
            last = add_rentals(w, workload);
        else if ((last = best_layout(w, a->lead, workload, true, INFINITY)))
            add_rental(w, TIER_LAST, 0, last);
        add_pools(w, workload, last);
        wanted |= 1U << workload;
    }
    for (size_t i = 0; i < a->grants.count; i++)
        if (a->grants.items[i].tier == TIER_POOL)
            a->grants.items[i].seat.top_up = grants_top_up(w, &a->grants.items[i]);
    return wanted;
}

static bool has_capped(const struct allocator *a)
{
    for (size_t i = 0; i < a->grants.count; i++)
        if (a->grants.items[i].tier == TIER_CAPPED)
            return true;
    return false;
}

static bool has_routes(const struct allocator *a, const struct grant *grants, size_t count)
{
    bool is_same = a->grants.count == count;
    for (size_t i = 0; is_same && i < count; i++)
        is_same = a->grants.items[i].seat.route == grants[i].seat.route;
    return is_same;
}

/* A rental that can run out may be cheap by the chip, and dear where the work leaves most of an
 * instance idle. That depends on what other work shares it, so both prices are tried. */
static void grant_all(struct month_work *w)
{
    struct allocator *a = w->a;
    uint32_t wanted = list_grants(w, PRICED_AT_FLOOR);
    const struct grant *other = NULL;
    size_t other_count = 0;
    if (has_capped(a)) {
        list_grants(w, PRICED_ALONE);
        other_count = a->grants.count;
        other = arena_copy(&a->arena, a->grants.items, other_count, sizeof *other);
        list_grants(w, PRICED_AT_FLOOR);
        other = has_routes(a, other, other_count) ? NULL : other;
    }
    w->cost.unserved_hours = grants_dispatch(w);
    if (workloads_left_over(w, wanted)) {
        add_spare_rentals(w, workloads_left_over(w, wanted));
        w->cost.unserved_hours = grants_dispatch(w);
    }
    for (size_t i = 0; i < a->grants.count; i++)
        wanted &= ~(1U << a->grants.items[i].seat.route->workload);
    w->unplaced = wanted;
    w->is_dispatched = true;
    w->cost.usd = other || a->trial_steps ? grants_usd(w) : 0;
    if (other)
        grants_try(w, other, other_count);
}

static bool is_used(const struct allocator *a, size_t grant)
{
    for (size_t i = 0; i < a->dispatcher.uses.count; i++)
        if (a->dispatcher.uses.items[i].allotment == &a->allotments.items[grant])
            return true;
    return false;
}

/* Rentals that carry nothing are left out. */
static struct month_allocation keep(const struct month_work *w)
{
    struct allocator *a = w->a;
    const struct uses *uses = &a->dispatcher.uses;
    struct allotment *allotments = arena_zeroed(&a->arena, a->grants.count, sizeof *allotments);
    struct use *kept = arena_copy(&a->arena, uses->items, uses->count, sizeof *kept);
    struct month_allocation month = {allotments, .uses = kept, .use_count = uses->count,
                                     w->unplaced, a->dispatcher.is_over_quota};
    for (size_t i = 0; i < a->grants.count; i++) {
        if (a->grants.items[i].tier > TIER_POOL && !is_used(a, i))
            continue;
        for (size_t u = 0; u < uses->count; u++)
            if (uses->items[u].allotment == &a->allotments.items[i])
                kept[u].allotment = &allotments[month.count];
        allotments[month.count++] = a->allotments.items[i];
        month.gang_count += a->grants.items[i].tier == TIER_GANG;
    }
    return month;
}

/* Starts the grants with the gangs, and makes a key of all that the month depends on. */
static void begin_month(struct month_work *w)
{
    struct allocator *a = w->a;
    a->grants.count = 0;
    key_reset(&a->key);
    key_add_number(&a->key, w->month);
    grants_key_supplies(w, &a->key);
    for (size_t g = 0; g < a->market->gangs.count; g++) {
        struct seat seat = w->candidate->seats[g];
        int due = a->market->gangs.items[g].month;
        if (due > w->month || !seat.route ||
            (due < w->month &&
             seat.route->hours <= plan_hours(w->plan, due + seat.route->wait_months,
                                             w->month - due - seat.route->wait_months)) ||
            (due < w->month && seat.route->hours == 0))
            continue;
        LIST_APPEND(&a->grants, ((struct grant){TIER_GANG, 0, seat, due}));
        key_add_number(&a->key, -(double)(uintptr_t)seat.route);
        key_add_number(&a->key, seat.top_up ? seat.top_up->number : -1);
    }
    w->gang_count = a->grants.count;
    for (int workload = 0; workload < w->plan->scenario.workload_count; workload++) {
        const struct source *preferred =
            *candidate_preferred(a->market, w->candidate, workload, w->month);
        if (preferred)
            key_add_number(&a->key, 0.5 + preferred->number * MAX_WORKLOADS + workload);
    }
}

struct month_allocation allocate_month(struct allocator *a, const struct supplies *supplies,
                                       const struct candidate *candidate, int month)
{
    struct month_work work = {a, a->market->plan, supplies, candidate, month};
    begin_month(&work);
    size_t place = index_intern(&a->known, &a->key, a->months.count);
    if (place < a->months.count)
        return a->months.items[place];
    grant_all(&work);
    if (a->trial_steps)
        grants_improve(&work);
    if (!work.is_dispatched)
        grants_dispatch(&work);
    LIST_APPEND(&a->months, keep(&work));
    return a->months.items[place];
}
