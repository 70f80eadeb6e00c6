#include "planner/procure/market.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "planner/catalog/regions.h"
#include "planner/plan/places.h"
#include "planner/procure/holdings.h"
#include "planner/sizing/token_services.h"

static struct source source_of(const struct plan *plan, const struct offer *offer)
{
    struct source source = {offer, .pool = NO_POOL, .ready_month = offer_ready_month(plan, offer),
                            .large_ready_month = offer_large_ready_month(plan, offer),
                            .price_micros = offer_effective_hourly_micros(offer)};
    for (int w = 0; offer->facts.hardware && w < plan->scenario.workload_count; w++)
        if (plan_allows_chip(plan, w, offer->facts.hardware->chip) &&
            places_allow(plan, w, offer->region))
            source.workloads |= 1U << w;
    for (int i = 0; i < plan->scenario.promises.count; i++)
        source.is_promised |= text_same_name(plan->scenario.promises.items[i].provider,
                                             provider_payee(offer->provider));
    return source;
}

static struct source *new_source(struct market *market, const struct offer *offer)
{
    struct source source = source_of(market->plan, offer);
    source.is_eligible = true;
    LIST_APPEND(&market->sources, arena_copy(&market->arena, &source, 1, sizeof source));
    return market->sources.items[market->sources.count - 1];
}

static void add_holdings(struct market *market)
{
    const struct entries *holdings = &market->plan->scenario.holdings;
    for (const struct workload *holding = holdings->items;
         holding < holdings->items + holdings->count; holding++) {
        struct order order = holding_order(market->plan, holding);
        if (!order.hours)
            continue;
        struct source *source =
            new_source(market, holding_offer(market->plan, holding, market->kept));
        source->holding = order;
        source->price_micros = 0;
        for (int w = 0; w < market->plan->scenario.workload_count; w++)
            source->workloads &= ~((uint32_t)!holding_can_reach(market->plan, holding, w) << w);
        source->ready_month = order.first_month;
    }
}

/* NULL unless an earlier workload has the same service. */
static struct source *find_service(const struct market *market, const struct offer *offer)
{
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct offer *other = market->sources.items[i]->offer;
        if (other->facts.service &&
            (offer->origin == ORIGIN_QUOTE
                 ? other->id == offer->id
                 : other->facts.service->input == offer->facts.service->input &&
                       other->facts.service->is_substitute == offer->facts.service->is_substitute))
            return market->sources.items[i];
    }
    return NULL;
}

static void add_services(struct market *market)
{
    const struct plan *plan = market->plan;
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        int w = plan->workload_order[i];
        struct service_offers found = service_offers(plan, w, market->kept);
        for (int s = 0; s < found.count; s++) {
            const struct offer *offer = &found.items[s];
            struct source *source = find_service(market, offer);
            if (!source && !eligible(plan, offer, false, NULL))
                continue;
            source = source ? source : new_source(market, offer);
            source->workloads |= 1U << w;
            source->price_micros =
                offer->facts.service->input->micros + offer->facts.service->output->micros;
        }
    }
}

static const struct offer *placed(struct market *market, const struct offer *offer, int place)
{
    struct offer *copy = arena_copy(market->kept, offer, 1, sizeof *offer);
    copy->region = market->plan->places.names[place];
    copy->facts.unplaced = offer;
    return copy;
}

/* An offer that could be in several of the plan's places gets a source in each. One with a maximum
 * or lump sums is a single contract, and goes to the first. */
static void place_source(struct market *market, struct source *source)
{
    const struct offer *offer = source->offer;
    uint32_t places = places_of_region(market->plan, offer->region);
    bool is_one_contract =
        !offer_is_listed(offer) && (offer->max_instances != BLANK || offer_has_lump_sums(offer));
    for (int place = 0; places & (places - 1) && place < market->plan->places.count; place++) {
        if (!(places >> place & 1) || (is_one_contract && source->offer != offer))
            continue;
        struct source own = source_of(market->plan, placed(market, offer, place));
        own.is_eligible = source->is_eligible;
        own.only_bridges = source->only_bridges;
        if (own.workloads && source->offer == offer)
            *source = own;
        else if (own.workloads)
            LIST_APPEND(&market->sources, arena_copy(&market->arena, &own, 1, sizeof own));
    }
}

static void add_offers(struct market *market)
{
    const struct plan *plan = market->plan;
    for (size_t i = 0; i < plan->catalog->offers.count; i++) {
        const struct offer *offer = &plan->catalog->offers.items[i];
        struct source *source = &market->by_offer[i];
        *source = source_of(plan, offer);
        source->is_eligible = source->workloads && eligible(plan, offer, false, NULL);
        source->only_bridges = !source->is_eligible && source->workloads &&
                               !offer_is_ordered(offer) && eligible(plan, offer, true, NULL);
        if (source->is_eligible || source->only_bridges) {
            LIST_APPEND(&market->sources, source);
            place_source(market, source);
        }
    }
}

/* Names come last, where all that could change a cost is the same. */
static int source_order_of(const void *left, const void *right)
{
    const struct source *a = *(struct source *const *)left;
    const struct source *b = *(struct source *const *)right;
    const struct offer *x = a->offer;
    const struct offer *y = b->offer;
    const int64_t pairs[][2] = {{y->facts.is_held, x->facts.is_held},
                                {x->purchase, y->purchase},
                                {strcmp(x->chip, y->chip), 0},
                                {y->chips_per_instance, x->chips_per_instance},
                                {x->term_months, y->term_months},
                                {a->price_micros, b->price_micros},
                                {x->upfront_micros, y->upfront_micros},
                                {a->ready_month, b->ready_month},
                                {b->holding.hours, a->holding.hours},
                                {b->holding.instances, a->holding.instances},
                                {x->min_instances, y->min_instances},
                                {x->max_instances, y->max_instances},
                                {y->as_of.day, x->as_of.day}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return order_of(pairs[i][0], pairs[i][1]);
    int order = strcmp(x->provider, y->provider);
    order = order ? order : strcmp(x->instance, y->instance);
    order =
        order || !x->facts.unplaced || !y->facts.unplaced ? order : strcmp(x->region, y->region);
    return order ? order : (a > b) - (a < b);
}

static void key_terms(const struct plan *plan, const struct source *source, struct key *key)
{
    const struct offer *o = source->offer;
    uint32_t doubting = 0;
    for (int w = 0; w < plan->scenario.workload_count; w++)
        doubting |= (uint32_t)eligible_doubts_region(plan, o, w) << w;
    const double terms[] = {(double)(uintptr_t)o->facts.hardware,
                            o->purchase,
                            o->term_months,
                            o->origin == ORIGIN_QUOTE ? o->id : 0,
                            o->min_instances,
                            o->step_instances,
                            o->max_instances,
                            o->max_days,
                            o->payment_days,
                            o->capacity_guaranteed,
                            o->facts.is_marketplace,
                            o->facts.is_implausible,
                            doubting,
                            source->workloads,
                            source->ready_month,
                            share_or_none(o->prepay_share),
                            share_or_none(o->support_share),
                            o->facts.band ? share_or_none(o->facts.band->high_share) : 0};
    key_reset(key);
    key_add_text(key, o->provider);
    key_add_text(key, o->variant);
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        key_add_number(key, terms[i]);
}

static int64_t fill_in_micros(const struct offer *offer)
{
    return offer_is_spot(offer) && offer->facts.on_demand ? offer->facts.on_demand->hourly_micros
                                                          : INT64_MAX;
}

/* The sources are sorted, so the first with some terms is the cheapest. A quote is never undercut.
 */
static void find_undercut(struct market *market)
{
    struct index firsts = {0};
    struct key key = {0};
    for (size_t i = 0; i < market->sources.count; i++) {
        struct source *source = market->sources.items[i];
        const struct offer *offer = source->offer;
        if (!offer->facts.hardware || offer->facts.is_held || offer_is_owned(offer) ||
            !offer_is_listed(offer) || offer_has_lump_sums(offer))
            continue;
        key_terms(market->plan, source, &key);
        const struct source *first = market->sources.items[index_intern(&firsts, &key, i)];
        if (first != source && first->offer->hourly_micros <= offer->hourly_micros &&
            first->offer->upfront_micros <= offer->upfront_micros &&
            fill_in_micros(first->offer) <= fill_in_micros(offer))
            source->undercut_by = first;
    }
    key_free(&key);
    index_free(&firsts);
}

static void find_provider(struct market *market, struct source *source)
{
    const char *name = provider_payee(source->offer->provider);
    size_t place = 0;
    while (place < market->providers.count &&
           !text_same_name(market->providers.items[place].name, name))
        place++;
    if (place == market->providers.count)
        LIST_APPEND(&market->providers,
                    ((struct provider){name, holdings_are_at(market->plan, name)}));
    source->provider = (int)place;
}

static bool is_in_own_hands(const struct offer *offer)
{
    return offer_is_owned(offer) ||
           (offer->facts.is_held && text_same_name(offer->provider, "own"));
}

/* A holding's region may be an area, such as "us". */
static bool is_in_region_of(const struct pool *pool, const struct offer *offer)
{
    return !offer->region[0] || text_equal(pool->region, offer->region) ||
           (pool->sources.items[0]->offer->facts.is_held && pool->region[0] &&
            region_matches(pool->region, offer->region));
}

/* An offer that names no region joins the first pool that it could be in. */
static void find_pool(struct market *market, struct source *source)
{
    const struct offer *offer = source->offer;
    struct pool *pool = market->pools.items;
    size_t place = 0;
    for (; place < market->pools.count; place++) {
        const struct source *first = pool[place].sources.items[0];
        if (first->offer->facts.hardware == offer->facts.hardware &&
            first->provider == source->provider &&
            is_in_own_hands(first->offer) == is_in_own_hands(offer) &&
            first->workloads == source->workloads &&
            (!pool[place].region[0] || is_in_region_of(&pool[place], offer)))
            break;
    }
    if (place == market->pools.count)
        LIST_APPEND(&market->pools, (struct pool){.region = ""});
    pool = &market->pools.items[place];
    pool->region = offer->region[0] ? offer->region : pool->region;
    pool->has_any_region |= !offer->region[0];
    LIST_APPEND(&pool->sources, source);
    source->pool = (int)place;
}

/* Quotes go before list prices, so that a holding joins the region that is quoted for. */
static void find_pools(struct market *market)
{
    for (int takes_list_prices = 0; takes_list_prices < 2; takes_list_prices++) {
        for (size_t i = 0; i < market->sources.count; i++) {
            struct source *source = market->sources.items[i];
            bool is_list_price = !source->offer->facts.is_held && offer_is_listed(source->offer);
            if (offer_is_ordered(source->offer) && !source->undercut_by &&
                is_list_price == takes_list_prices)
                find_pool(market, source);
        }
    }
}

static void find_gangs(struct market *market)
{
    const struct plan *plan = market->plan;
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        int w = plan->workload_order[i];
        const struct job *job = &plan->jobs.items[w];
        for (int run = 0; run <= job->repeats; run++) {
            int start = plan_last_start(plan, w, job->first_month, run);
            int end = int_min(plan->horizon_months, plan_end_month(plan, start, job->hours));
            for (int m = start; m < end; m++) {
                market->active[m] |= 1U << w;
                if (plan_is_run(plan, w) ? m == start : workload_is_gang(plan, w))
                    LIST_APPEND(&market->gangs, ((struct gang){w, m}));
            }
        }
    }
}

static void find_step_hours(struct market *market)
{
    const struct plan *plan = market->plan;
    for (int w = 0; w < plan->scenario.workload_count; w++) {
        size_t steps = (size_t)plan->load_profile.step_count[w];
        market->step_hours[w] =
            arena_zeroed(&market->arena, steps * (size_t)plan->horizon_months, sizeof(double));
        for (int m = 0; m < plan->horizon_months; m++)
            load_profile_step_hours(plan, w, m, market->step_hours[w] + (size_t)m * steps);
    }
}

const double *market_step_hours(const struct market *market, int workload, int month)
{
    return market->step_hours[workload] +
           (ptrdiff_t)month * market->plan->load_profile.step_count[workload];
}

/* Besides a workload's own fields, sizing reads these. */
static bool sizes_hold(const struct plan *a, const struct plan *b, int w)
{
    const struct assumptions *x = &a->scenario.assumptions;
    const struct assumptions *y = &b->scenario.assumptions;
    bool is_run = plan_is_run(a, w);
    return a->scenario.workload_count == b->scenario.workload_count &&
           a->calibration == b->calibration && a->catalog == b->catalog &&
           plan_workload_hash(a, w) == plan_workload_hash(b, w) &&
           x->network_oversubscription == y->network_oversubscription &&
           (is_run ? a->jobs.items[w].hours == b->jobs.items[w].hours &&
                         a->jobs.items[w].runs_each == b->jobs.items[w].runs_each &&
                         x->whole_run_share == y->whole_run_share &&
                         a->deadline_sigmas == b->deadline_sigmas &&
                         a->whole_run_sigma == b->whole_run_sigma &&
                         x->memory_margin_share == y->memory_margin_share
                   : !(fabs(load_profile_top_requests_per_s(a, w) -
                            load_profile_top_requests_per_s(b, w)) > 0) &&
                         x->serving_load_share == y->serving_load_share);
}

void market_open(struct market *market, const struct plan *plan, struct arena *kept,
                 const struct size_cache *earlier)
{
    size_t cells = plan->catalog->hardware.count * (size_t)plan->scenario.workload_count;
    *market = (struct market){plan, kept,
                              .sizes = {plan, arena_zeroed(kept, cells, sizeof(struct frontier))},
                              .earlier = earlier};
    market->load_tables = arena_zeroed(&market->arena, cells, sizeof(struct load_table *));
    market->by_offer =
        arena_zeroed(&market->arena, plan->catalog->offers.count, sizeof(struct source));
    for (int w = 0; earlier && earlier->plan && w < plan->scenario.workload_count; w++)
        market->unchanged |= (uint32_t)sizes_hold(plan, earlier->plan, w) << w;
    add_holdings(market);
    add_offers(market);
    add_services(market);
    if (market->sources.count)
        qsort(market->sources.items, market->sources.count, sizeof(struct source *),
              source_order_of);
    find_undercut(market);
    for (size_t i = 0; i < market->sources.count; i++) {
        market->sources.items[i]->number = (int)i;
        find_provider(market, market->sources.items[i]);
    }
    find_pools(market);
    find_gangs(market);
    find_step_hours(market);
}

void market_close(struct market *market)
{
    for (size_t i = 0; i < market->pools.count; i++) {
        free(market->pools.items[i].sources.items);
        free(market->pools.items[i].joiners.items);
    }
    free(market->pools.items);
    free(market->sources.items);
    free(market->providers.items);
    free(market->gangs.items);
    arena_free(&market->arena);
}

const struct source *market_add(struct market *market, const struct offer *offer)
{
    uint32_t places = places_of_region(market->plan, offer->region);
    int place = 0;
    while (places && !(places >> place & 1))
        place++;
    struct source *source = new_source(
        market, places & (places - 1) ? placed(market, offer, place)
                                      : arena_copy(market->kept, offer, 1, sizeof *offer));
    source->is_eligible = false;
    source->number = (int)market->sources.count - 1;
    find_provider(market, source);
    find_pool(market, source);
    return source;
}

struct frontier market_frontier(struct market *market, int workload,
                                const struct hardware *hardware)
{
    const struct plan *plan = market->plan;
    ptrdiff_t cell =
        (hardware - plan->catalog->hardware.items) * plan->scenario.workload_count + workload;
    struct frontier *known = &market->sizes.frontiers[cell];
    if (known->count || known->reason)
        return *known;
    if (market->unchanged >> workload & 1)
        *known = market->earlier->frontiers[cell];
    if (known->count)
        known->sizes =
            arena_copy(market->kept, known->sizes, (size_t)known->count, sizeof *known->sizes);
    else if (known->reason)
        known->reason = arena_text(market->kept, known->reason, strlen(known->reason));
    else
        *known = sizing_frontier(plan, workload, hardware, market->kept);
    return *known;
}

struct order source_order(const struct plan *plan, const struct source *source, int first_month,
                          int instances)
{
    int months = offer_is_owned(source->offer) ? plan->horizon_months - first_month
                                               : source->offer->term_months;
    return (struct order){first_month, instances, plan_hours(plan, first_month, months)};
}

double source_order_usd(struct market *market, const struct source *source, int first_month)
{
    struct source *own = market->sources.items[source->number];
    if (!own->order_usd)
        own->order_usd =
            arena_zeroed(&market->arena, (size_t)market->plan->horizon_months, sizeof(double));
    if (own->order_usd[first_month] == 0) {
        struct order order = source_order(market->plan, source, first_month, 1);
        struct outlay outlay;
        /* Only a contract's first order can be due early, so any other is the cheaper to assume. */
        bool is_first = source->offer->facts.contract->hourly_micros.count > 0;
        unit_cost_of_orders(market->plan, source->offer,
                            is_first ? first_month : int_min(first_month, source->ready_month),
                            &order, 1, &outlay);
        own->order_usd[first_month] = outlay.value_usd;
    }
    return own->order_usd[first_month];
}

bool pool_can_join(const struct pool *pool, const struct offer *rental)
{
    const struct offer *member = pool->sources.items[0]->offer;
    const struct hardware *own = member->facts.hardware;
    const struct hardware *other = rental->facts.hardware;
    return other && other->chip == own->chip && other->domain == own->domain &&
           (other->network_gbps > 0) == (own->network_gbps > 0) &&
           (text_same_name(member->provider, rental->provider) ||
            text_equal(member->provider, UNNAMED_PROVIDER)) &&
           (pool->has_any_region || is_in_region_of(pool, rental));
}

static double chip_hour_micros(const struct source *source)
{
    return (double)source->price_micros * (1 + share_or_none(source->offer->support_share)) /
           source->offer->chips_per_instance;
}

const struct source_list *market_joiners(struct market *market, int pool)
{
    struct pool *own = &market->pools.items[pool];
    struct source_list *joiners = &own->joiners;
    for (size_t i = 0; !own->knows_joiners && i < market->sources.count; i++) {
        struct source *source = market->sources.items[i];
        if (!offer_is_on_demand(source->offer) || !pool_can_join(own, source->offer))
            continue;
        LIST_APPEND(joiners, source);
        size_t place = joiners->count - 1;
        for (; place > 0 && chip_hour_micros(joiners->items[place - 1]) > chip_hour_micros(source);
             place--)
            joiners->items[place] = joiners->items[place - 1];
        joiners->items[place] = source;
    }
    own->knows_joiners = true;
    return joiners;
}
