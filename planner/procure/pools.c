/* A place is a provider's machine in a region. A quote that leaves out the region or the machine's
 * name belongs to every place that it could mean. */
#include "planner/procure/pools.h"

#include <stdlib.h>

#include "planner/procure/eligibility.h"
#include "planner/procure/schedule.h"

enum { ANY_NAME = 1, ANY_REGION = 2, LOOSEST = ANY_NAME | ANY_REGION, MAX_ALONE = 4 };

/* The offers of each place, as chains from the last. */
struct places {
    const struct plan *plan;
    struct index first;
    struct key key;
    size_t *next;
    unsigned loosenesses;       /* a bit for each that some offer has */
    const struct offer **peaks; /* by hardware, the cheapest that could top up an owned base */
};

/* An offer from which stacks are made. */
struct seed {
    const struct offer *offer;
};

static unsigned looseness(const struct offer *offer)
{
    return (offer->origin == ORIGIN_QUOTE && !offer->facts.instance ? ANY_NAME : 0U) |
           (offer->region[0] ? 0U : ANY_REGION);
}

static const struct key *key_of(struct places *places, const struct offer *offer, unsigned loose)
{
    key_reset(&places->key);
    key_add_text(&places->key, offer->provider);
    key_add_text(&places->key, offer->chip);
    key_add_number(&places->key, offer->chips_per_instance);
    key_add_text(&places->key, loose & ANY_NAME ? "" : offer->instance);
    key_add_text(&places->key, loose & ANY_REGION ? "" : offer->region);
    return &places->key;
}

static int64_t rate_micros(const struct offer *offer)
{
    return money_share(offer_effective_hourly_micros(offer),
                       1 + share_or_none(offer->support_share));
}

static bool can_take_peaks(const struct plan *plan, const struct offer *offer)
{
    return offer_is_on_demand(offer) && schedule_ready_month(plan, offer) == 0;
}

/* With no room, the dearest goes. */
static void add_commitment(struct pool *pool, const struct offer *offer)
{
    if (pool->count < MAX_TERMS) {
        pool->offers[pool->count++] = offer;
        return;
    }
    const struct offer **dearest = pool->offers;
    for (int i = 1; i < pool->count; i++)
        dearest = rate_micros(pool->offers[i]) > rate_micros(*dearest) ? &pool->offers[i] : dearest;
    *dearest = rate_micros(offer) < rate_micros(*dearest) ? offer : *dearest;
    pool->is_partial = true;
}

static void add_member(struct pool *pool, struct pool *alone, const struct offer *offer)
{
    if (offer_is_on_demand(offer)) {
        if (!pool->peak || rate_micros(offer) < rate_micros(pool->peak))
            pool->peak = offer;
        return;
    }
    if (!offer->ramp[0])
        add_commitment(pool, offer);
    if ((offer->ramp[0] || offer_has_lump_sums(offer)) && alone->count < MAX_ALONE)
        add_commitment(alone, offer);
}

/* The flow does not see ramps or lump sums, so an offer with any is also tried with on-demand
 * alone. */
static void add_place(struct places *places, const struct offer *first, struct pools *out)
{
    const struct offer *offers = places->plan->catalog->offers.items;
    struct pool pool = {0};
    struct pool alone = {0};
    for (unsigned loose = 0; loose <= LOOSEST; loose++)
        for (size_t i = looseness(first) & ~loose || !(places->loosenesses & 1U << loose)
                            ? INDEX_ABSENT
                            : index_find(&places->first, key_of(places, first, loose));
             i != INDEX_ABSENT; i = places->next[i])
            if (offers[i].facts.hardware->domain == first->facts.hardware->domain)
                add_member(&pool, &alone, &offers[i]);
    if (pool.count + (pool.peak != NULL) > 1)
        LIST_APPEND(out, pool);
    for (int i = 0; pool.peak && i < alone.count; i++)
        if (pool.count > 1 || alone.offers[i]->ramp[0])
            LIST_APPEND(out, ((struct pool){1, {alone.offers[i]}, pool.peak, false}));
}

static bool is_cheaper_by_the_chip(const struct offer *offer, const struct offer *best)
{
    if (!best)
        return true;
    int order = order_of(rate_micros(offer) / offer->chips_per_instance,
                         rate_micros(best) / best->chips_per_instance);
    return order ? order < 0 : offer < best;
}

static void note_peak(struct places *places, const struct offer *rental)
{
    const struct plan *plan = places->plan;
    const struct offer **best =
        &places->peaks[rental->facts.hardware - plan->catalog->hardware.items];
    if ((!rental->facts.is_marketplace || plan->scenario.accept & 1U << NEED_MARKETPLACE) &&
        is_cheaper_by_the_chip(rental, *best))
        *best = rental;
}

/* Replicas move between the two, so they must have the same chip and domain. */
static bool can_top_up(const struct hardware *own, const struct hardware *rented)
{
    return rented->chip == own->chip && rented->domain == own->domain &&
           own->chips_per_instance % rented->chips_per_instance == 0;
}

static void add_owned_base(const struct places *places, const struct offer *system,
                           struct pools *out)
{
    struct pool pool = {1, {system}, NULL, false};
    for (size_t i = 0; i < places->plan->catalog->hardware.count; i++) {
        const struct offer *rental = places->peaks[i];
        if (rental && can_top_up(system->facts.hardware, rental->facts.hardware) &&
            is_cheaper_by_the_chip(rental, pool.peak))
            pool.peak = rental;
    }
    if (pool.peak)
        LIST_APPEND(out, pool);
}

/* True if it is the first of its place. */
static bool chain(struct places *places, size_t i)
{
    const struct offer *offer = &places->plan->catalog->offers.items[i];
    size_t first = index_intern(&places->first, key_of(places, offer, looseness(offer)), i);
    places->next[i] = first == i ? INDEX_ABSENT : places->next[first];
    places->next[first] = first == i ? INDEX_ABSENT : i;
    places->loosenesses |= 1U << looseness(offer);
    return first == i;
}

struct pools pools_find(const struct plan *plan)
{
    size_t count = plan->catalog->offers.count;
    struct places places = {
        plan, .next = alloc_zeroed(count, sizeof *places.next),
        .peaks = alloc_zeroed(plan->catalog->hardware.count, sizeof(const struct offer *))};
    LIST_OF(seed) systems = {0};
    LIST_OF(seed) firsts = {0};
    struct pools pools = {0};
    for (size_t i = 0; i < count; i++) {
        const struct offer *offer = &plan->catalog->offers.items[i];
        bool is_owned = offer_is_owned(offer);
        bool is_peak = can_take_peaks(plan, offer);
        if (!(is_owned || is_peak || offer_is_commitment(offer)) ||
            !eligible(plan, offer, false, NULL))
            continue;
        if (is_peak)
            note_peak(&places, offer);
        if (is_owned)
            LIST_APPEND(&systems, (struct seed){offer});
        else if (chain(&places, i))
            LIST_APPEND(&firsts, (struct seed){offer});
    }
    for (size_t i = 0; i < systems.count; i++)
        add_owned_base(&places, systems.items[i].offer, &pools);
    for (size_t i = 0; i < firsts.count; i++)
        add_place(&places, firsts.items[i].offer, &pools);
    free(systems.items);
    free(firsts.items);
    free(places.next);
    free(places.peaks);
    key_free(&places.key);
    index_free(&places.first);
    return pools;
}
