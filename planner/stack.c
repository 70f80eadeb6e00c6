/* A place is a provider's machine in a region. A quote that leaves out the region or the machine's
 * name belongs to every place that it could mean. */
#include "planner/stack.h"

#include <stdlib.h>

#include "planner/eligible.h"
#include "planner/terms.h"

enum { ANY_NAME = 1, ANY_REGION = 2, LOOSEST = ANY_NAME | ANY_REGION, MOST_ALONE = 4 };

/* The offers of each place, as chains from the last. */
struct places {
    const struct plan *plan;
    struct index first;
    struct key key;
    size_t *next;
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
    return offer->purchase == PURCHASE_ON_DEMAND && terms_ready_month(plan, offer) == 0;
}

/* With no room, the dearest goes. */
static void add_commitment(struct stack *stack, const struct offer *offer)
{
    if (stack->count < MOST_TERMS) {
        stack->offers[stack->count++] = offer;
        return;
    }
    const struct offer **dearest = stack->offers;
    for (int i = 1; i < stack->count; i++)
        dearest =
            rate_micros(stack->offers[i]) > rate_micros(*dearest) ? &stack->offers[i] : dearest;
    *dearest = rate_micros(offer) < rate_micros(*dearest) ? offer : *dearest;
    stack->is_partial = true;
}

static void add_member(struct stack *stack, struct stack *alone, const struct offer *offer)
{
    if (offer->purchase == PURCHASE_ON_DEMAND) {
        if (!stack->peak || rate_micros(offer) < rate_micros(stack->peak))
            stack->peak = offer;
        return;
    }
    if (!offer->ramp[0])
        add_commitment(stack, offer);
    if ((offer->ramp[0] || offer_has_lump_sums(offer)) && alone->count < MOST_ALONE)
        add_commitment(alone, offer);
}

/* The flow does not see ramps or lump sums, so an offer with any is also tried with on-demand
 * alone. */
static void add_place(struct places *places, const struct offer *first, struct stacks *out)
{
    const struct offer *offers = places->plan->catalog->offers.items;
    struct stack stack = {0};
    struct stack alone = {0};
    for (unsigned loose = 0; loose <= LOOSEST; loose++)
        for (size_t i = looseness(first) & ~loose
                            ? INDEX_ABSENT
                            : index_find(&places->first, key_of(places, first, loose));
             i != INDEX_ABSENT; i = places->next[i])
            if (offers[i].facts.hardware->domain == first->facts.hardware->domain)
                add_member(&stack, &alone, &offers[i]);
    if (stack.count + (stack.peak != NULL) > 1)
        LIST_APPEND(out, stack);
    for (int i = 0; stack.peak && i < alone.count; i++)
        if (stack.count > 1 || alone.offers[i]->ramp[0])
            LIST_APPEND(out, ((struct stack){1, {alone.offers[i]}, stack.peak, false}));
}

/* Replicas move between the two, so they must have the same chip and domain. */
static bool can_top_up(const struct plan *plan, const struct offer *system,
                       const struct offer *rental)
{
    const struct hardware *own = system->facts.hardware;
    const struct hardware *rented = rental->facts.hardware;
    return rented && rented->chip == own->chip && rented->domain == own->domain &&
           can_take_peaks(plan, rental) &&
           own->chips_per_instance % rented->chips_per_instance == 0 &&
           (!rental->facts.is_marketplace || plan->scenario.accept & 1U << NEED_MARKETPLACE) &&
           eligible(plan, rental, false, NULL);
}

static void add_owned_base(const struct plan *plan, const struct offer *system, struct stacks *out)
{
    struct stack stack = {1, {system}, NULL, false};
    for (size_t i = 0; i < plan->catalog->offers.count; i++) {
        const struct offer *rental = &plan->catalog->offers.items[i];
        if (can_top_up(plan, system, rental) &&
            (!stack.peak || rate_micros(rental) / rental->chips_per_instance <
                                rate_micros(stack.peak) / stack.peak->chips_per_instance))
            stack.peak = rental;
    }
    if (stack.peak)
        LIST_APPEND(out, stack);
}

struct stacks stacks_find(const struct plan *plan)
{
    const struct offer *offers = plan->catalog->offers.items;
    size_t count = plan->catalog->offers.count;
    struct places places = {plan, .next = alloc_zeroed(count, sizeof *places.next)};
    bool *is_first = alloc_zeroed(count, sizeof *is_first);
    struct stacks stacks = {0};
    for (size_t i = 0; i < count; i++) {
        const struct offer *offer = &offers[i];
        if (offer->purchase == PURCHASE_OWNED && eligible(plan, offer, false, NULL))
            add_owned_base(plan, offer, &stacks);
        if (!(offer_is_commitment(offer) || can_take_peaks(plan, offer)) ||
            !eligible(plan, offer, false, NULL))
            continue;
        size_t first = index_intern(&places.first, key_of(&places, offer, looseness(offer)), i);
        is_first[i] = first == i;
        places.next[i] = is_first[i] ? INDEX_ABSENT : places.next[first];
        places.next[first] = is_first[i] ? INDEX_ABSENT : i;
    }
    for (size_t i = 0; i < count; i++)
        if (is_first[i])
            add_place(&places, &offers[i], &stacks);
    free(is_first);
    free(places.next);
    key_free(&places.key);
    index_free(&places.first);
    return stacks;
}
