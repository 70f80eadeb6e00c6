#include "app/plans/successors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/procure/holdings.h"
#include "planner/sizing/token_services.h"

/* By so much can the same hours, added up in another order, move a total. */
enum { ROUNDING_CENTS = 10 };

/* A stored offer has no facts, but only a holding is bought by the machine and has no price. */
static bool is_holding(const struct offer *offer)
{
    return !offer_is_per_token(offer) && !offer_is_priced(offer);
}

static bool same_product(const struct offer *a, const struct offer *b)
{
    return a->purchase == b->purchase && a->chips_per_instance == b->chips_per_instance &&
           int_max(0, a->term_months) == int_max(0, b->term_months) &&
           (a->origin == ORIGIN_QUOTE) == (b->origin == ORIGIN_QUOTE) &&
           is_holding(a) == is_holding(b) && text_equal(a->provider, b->provider) &&
           text_equal(offer_item(a), offer_item(b)) && text_equal(a->chip, b->chip) &&
           text_equal(a->region, b->region);
}

static int likeness(const struct offer *old, const struct offer *offer)
{
    if (!same_product(old, offer) || offer->facts.not_sold ||
        !(offer->facts.hardware || offer->facts.service))
        return 0;
    return 1 + 8 * (offer->id == old->id) + 4 * text_equal(offer->name, old->name) +
           2 * text_equal(offer->variant, old->variant) +
           ((offer->upfront_micros > 0) == (old->upfront_micros > 0));
}

struct candidates {
    const struct offer **items; /* NULL once it is taken */
    size_t count;
    size_t capacity;
};

/* A per-token quote counts as the service that the plan makes of it. */
static struct candidates candidates_in(const struct plan *plan, struct arena *arena)
{
    struct candidates all = {0};
    struct lines services = {0};
    for (size_t i = 0; i < plan->catalog->offers.count; i++)
        if (offer_is_priced(&plan->catalog->offers.items[i]))
            LIST_APPEND(&all, &plan->catalog->offers.items[i]);
    for (int i = 0; i < plan->scenario.holdings.count; i++)
        LIST_APPEND(&all, holding_offer(plan, &plan->scenario.holdings.items[i], arena));
    for (int w = 0; w < plan->scenario.workload_count; w++) {
        struct service_offers found = service_offers(plan, w, arena);
        for (const struct offer *offer = found.items; offer != found.items + found.count; offer++) {
            size_t before = services.count;
            lines_add_once(&services, "%d %d %s %s", offer->id,
                           offer->id == BLANK && offer->facts.service->is_substitute,
                           offer->provider, offer->instance);
            if (services.count > before)
                LIST_APPEND(&all, offer);
        }
    }
    lines_free(&services);
    return all;
}

/* Of equals, the last stored. */
static const struct offer *take_successor(struct candidates *all, const struct offer *old,
                                          bool may_stand_in)
{
    const struct offer **best = NULL;
    int max = 1;
    for (size_t i = 0; i < all->count; i++) {
        const struct offer *offer = all->items[i];
        int score = offer && (may_stand_in || offer->id == old->id) ? likeness(old, offer) : 0;
        best = score >= max ? &all->items[i] : best;
        max = int_max(max, score);
    }
    const struct offer *taken = best ? *best : NULL;
    if (best)
        *best = NULL;
    return taken;
}

/* Each quote that is still on file is taken before any can stand in for another. */
const struct offer *const *successors_find(const struct approval *approval, const struct plan *plan,
                                           struct arena *arena)
{
    struct candidates all = candidates_in(plan, arena);
    const struct offer **found = (const struct offer **)arena_zeroed(arena, approval->offers.count,
                                                                     sizeof(const struct offer *));
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < approval->offers.count; i++)
            if (!found[i])
                found[i] = take_successor(&all, &approval->offers.items[i], pass == 1);
    free((void *)all.items);
    return found;
}

/* The old terms, with what today's catalog knows of the machine. */
static struct offer as_approved(const struct offer *old, const struct offer *now,
                                struct arena *arena)
{
    struct error ignored; /* it was read when the plan was approved */
    struct contract *contract = arena_zeroed(arena, 1, sizeof *contract);
    struct offer offer = *old;
    offer.list_micros = now->list_micros;
    offer.facts = now->facts;
    offer.facts.contract = contract;
    offer.facts.on_demand = NULL;
    if (!isnan(old->lead_time_weeks))
        offer.facts.lead_time_weeks = old->lead_time_weeks;
    contract_read(old, contract, &ignored);
    return offer;
}

/* The other offers stay, but not for sale, since holdings take their hardware from them. */
static void narrow_to_approved(const struct catalog *whole, const struct approval *approval,
                               const struct offer *const *successors, struct catalog *narrow)
{
    memset(&narrow->offers, 0, sizeof narrow->offers);
    narrow->text = (struct arena){0};
    for (size_t i = 0; i < approval->offers.count; i++)
        if (successors[i]->facts.hardware && !successors[i]->facts.is_held)
            LIST_APPEND(&narrow->offers,
                        as_approved(&approval->offers.items[i], successors[i], &narrow->text));
    size_t approved = narrow->offers.count;
    for (size_t i = 0; i < whole->offers.count; i++) {
        struct offer other = whole->offers.items[i];
        other.facts.not_sold = "it is not part of the approved plan";
        other.facts.on_demand = NULL;
        LIST_APPEND(&narrow->offers, other);
    }
    struct offer *end = narrow->offers.items + approved;
    for (struct offer *spot = narrow->offers.items; spot < end; spot++)
        for (const struct offer *other = narrow->offers.items; other < end; other++)
            if (offer_is_spot(spot) && offer_is_on_demand(other) &&
                text_equal(spot->provider, other->provider) &&
                text_equal(spot->instance, other->instance) &&
                text_equal(spot->region, other->region))
                spot->facts.on_demand = other;
}

/* Puts the purchases in the order of the contracts. False if they are not the approved ones. */
static bool match_contracts(const struct approval *approval, struct option *option)
{
    const struct book_head *head = &approval->book.head;
    if ((size_t)option->purchase_count != approval->offers.count ||
        llabs(option->totals.total_cents - head->ranked_total_cents) > ROUNDING_CENTS ||
        llabs(option->totals.present_value_cents - head->present_value_cents) > ROUNDING_CENTS)
        return false;
    for (int i = 0; i < option->purchase_count; i++) {
        const struct offer *old = &approval->offers.items[i];
        struct purchase *match = &option->purchases[i];
        struct purchase *end = option->purchases + option->purchase_count;
        while (match < end && !(same_product(old, match->offer) && old->id == match->offer->id))
            match++;
        if (match == end)
            return false;
        struct purchase moved = option->purchases[i];
        option->purchases[i] = *match;
        *match = moved;
    }
    return true;
}

bool successors_recover_portfolio(const struct app *then, const struct approval *approval,
                                  const struct scenario *scenario,
                                  const struct offer *const *successors,
                                  struct stored_portfolio *out, struct error *err)
{
    struct app narrow = *then; /* it shares all but its offers and their text */
    narrow_to_approved(&then->catalog, approval, successors, &narrow.catalog);
    struct result *result = app_rank(&narrow, scenario, RANK_ALL, err);
    bool ok = result != NULL;
    for (size_t i = 0; ok && !out->allotments.count && i < result->ranking.options.count; i++)
        if (match_contracts(approval, &result->ranking.options.items[i]))
            *out = stored_portfolio_of(&result->ranking.options.items[i]);
    result_free(result);
    free(narrow.catalog.offers.items);
    arena_free(&narrow.catalog.text);
    return ok;
}
