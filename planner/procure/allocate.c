/* With the orders and the gangs' seats fixed, each month stands alone. Its allocation is a list of
 * grants, in the order in which they are served:
 *
 * 1. committed chips, first to the work on which a chip saves the most;
 * 2. rentals that are cheap but can run out, the cheapest first;
 * 3. for each workload, one last rental that takes all the rest.
 *
 * Given steps for trials, the allocator then tries other last rentals, layouts and orders of
 * service, and keeps whatever the dispatcher shows to cost less. */
#include "planner/procure/allocate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/catalog/contract.h"

enum { MAX_PASSES = 3 };

enum tier { TIER_GANG, TIER_POOL, TIER_CAPPED, TIER_LAST, TIER_SPARE };

struct grant {
    enum tier tier;
    double rank; /* within the tier, the lowest first */
    struct seat seat;
    int due_month;
};

struct month_cost {
    double unserved_hours;
    double usd;
};

/* One month while it is allocated. */
struct month_work {
    struct allocator *a;
    const struct plan *plan;
    const struct supplies *supplies;
    const struct candidate *candidate;
    int month;
    uint32_t unplaced;
    struct month_cost cost;
    int64_t last_step;
    bool is_dispatched; /* the dispatcher's uses are of the grants as they stand */
};

struct allocator allocator_new(struct market *market, const struct scope *scope)
{
    return (struct allocator){market, scope, rentals_of(market, scope),
                              .dispatcher = {market->plan}};
}

void allocator_free(struct allocator *a)
{
    dispatcher_free(&a->dispatcher);
    index_free(&a->known);
    key_free(&a->key);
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

static const struct account *account_of(const struct allocator *a, const struct source *source)
{
    return &a->rentals->accounts[a->rentals->account_of[source->number]];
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
    if (last && !isinf(account_of(w->a, preferred)->max_chips)) {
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
        double usd = route_usd(w->plan, r->route, w->month, PRICED_AT_FLOOR);
        double against_usd =
            route_usd(w->plan, last ? last : list->items->route, w->month, PRICED_AT_FLOOR);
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

/* The rental that a workload goes to after a pool, if the machines of the two can make up replicas
 * together. */
static const struct source *top_up_of(const struct month_work *w, const struct grant *pooled)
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
    double factor =
        offer_is_ordered(use->offer) ? 1 : forecast_of_rental(w->plan, use->offer, w->month).factor;
    return (factor *
                (instance_hours * rates->instance_hour_usd + use->requests * rates->request_usd) +
            use->share * (rates->storage_month_usd * use->hours / plan_hours(w->plan, w->month, 1) +
                          rates->egress_month_usd)) *
           w->plan->discount[contract_payment_months(use->offer)];
}

static struct month_cost dispatch_grants(struct month_work *w)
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
    struct month_cost cost = {0};
    for (size_t i = 0; i < a->dispatcher.uses.count; i++) {
        const struct use *use = &a->dispatcher.uses.items[i];
        cost.unserved_hours += use->offer ? 0 : use->share * use->hours;
        cost.usd += use->offer && a->trial_steps ? use_usd(w, use) : 0;
    }
    return cost;
}

/* Whether the grants, as they now stand, do better than before. */
static bool is_improved(struct month_work *w)
{
    if (w->a->market->steps > w->last_step)
        return false;
    struct month_cost cost = dispatch_grants(w);
    w->is_dispatched =
        cost.unserved_hours < w->cost.unserved_hours - SLIVER ||
        (cost.unserved_hours <= w->cost.unserved_hours && cost.usd < w->cost.usd * (1 - 1e-7));
    w->cost = w->is_dispatched ? cost : w->cost;
    return w->is_dispatched;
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
    const struct account *account = account_of(w->a, source);
    if (preferred && isinf(account_of(w->a, preferred)->max_chips))
        return account == account_of(w->a, preferred);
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

/* Tries a grant first in its tier, and last of all, where it takes only what nothing else does. */
static bool try_places(struct month_work *w, struct grant *grant)
{
    struct grant *places[] = {grant, &w->a->grants.items[w->a->grants.count - 1]};
    while (places[0] > w->a->grants.items && places[0][-1].tier == grant->tier)
        places[0]--;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (places[i] == grant || (i && grant->rank == 0))
            continue;
        move_grant(grant, places[i]);
        if (is_improved(w))
            return true;
        move_grant(places[i], grant);
    }
    return false;
}

static bool is_used(const struct allocator *a, size_t grant)
{
    for (size_t i = 0; i < a->dispatcher.uses.count; i++)
        if (a->dispatcher.uses.items[i].allotment == &a->allotments.items[grant])
            return true;
    return false;
}

/* It takes the pool's own on-demand machines, even where another rental is cheaper by the chip. */
static bool try_top_ups(struct month_work *w, struct grant *grant)
{
    const struct source *sources[] = {
        NULL, top_up_of(w, grant),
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

static void improve(struct month_work *w)
{
    struct allocator *a = w->a;
    bool has_improved = true;
    for (int pass = 0;
         pass < MAX_PASSES && has_improved && (w->cost.usd > 0 || w->cost.unserved_hours > 0);
         pass++) {
        has_improved = false;
        for (size_t i = 0; i < a->grants.count; i++) {
            struct grant *grant = &a->grants.items[i];
            if (grant->tier == TIER_LAST)
                has_improved |= try_last_rentals(w, grant);
            if (grant->tier == TIER_POOL)
                has_improved |= try_top_ups(w, grant);
            if (grant->tier == TIER_POOL || grant->tier == TIER_CAPPED) {
                has_improved |= try_layouts(w, grant, grant->seat.route->source);
                has_improved |= try_places(w, grant);
            }
        }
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

static void grant_all(struct month_work *w)
{
    struct allocator *a = w->a;
    uint32_t wanted = 0;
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
            a->grants.items[i].seat.top_up = top_up_of(w, &a->grants.items[i]);
    w->cost = dispatch_grants(w);
    if (workloads_left_over(w, wanted)) {
        add_spare_rentals(w, workloads_left_over(w, wanted));
        w->cost = dispatch_grants(w);
    }
    for (size_t i = 0; i < a->grants.count; i++)
        wanted &= ~(1U << a->grants.items[i].seat.route->workload);
    w->unplaced = wanted;
    w->is_dispatched = true;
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
    for (int i = 0; i < w->supplies->count; i++) {
        const struct supply *supply = &w->supplies->items[i];
        int held = orders_held(w->plan, supply->orders, supply->order_count, w->month);
        if (held)
            key_add_number(&a->key, w->supplies->sources[i]->number * 1e8 + held);
    }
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
    work.last_step = a->market->steps + a->trial_steps;
    if (a->trial_steps)
        improve(&work);
    if (!work.is_dispatched)
        dispatch_grants(&work);
    LIST_APPEND(&a->months, keep(&work));
    return a->months.items[place];
}
