#include "planner/search/proposal.h"

#include <math.h>
#include <stdlib.h>

#include "planner/procure/booking.h"
#include "planner/search/seating.h"

/* Breaking a term is worse than any excess over a limit that a search could come near. */
#define BROKEN 1e3

static void leave_over(struct costing *costing, int workload, int month, double share)
{
    costing->appraisal.excess += BROKEN * share;
    if (costing->unserved_workload != BLANK)
        return;
    costing->unserved_workload = workload;
    costing->unserved_month = month;
}

/* Returns the uses. */
static struct uses allocate_all(struct allocator *a, const struct supplies *supplies,
                                const struct candidate *candidate, struct arena *arena,
                                struct costing *out)
{
    const struct market *market = a->market;
    int horizon = market->plan->horizon_months;
    struct month_allocation months[MAX_HORIZON_MONTHS];
    size_t allotment_count = market->gangs.count;
    struct uses uses = {0};
    for (int m = 0; m < horizon; m++) {
        months[m] = allocate_month(a, supplies, candidate, m);
        allotment_count += (size_t)(months[m].count - months[m].gang_count);
        uses.capacity += months[m].use_count;
    }
    struct allotment *next = arena_zeroed(arena, allotment_count, sizeof *next);
    out->portfolio.allotments = next;
    uses.items = arena_zeroed(arena, uses.capacity, sizeof *uses.items);
    for (size_t g = 0; g < market->gangs.count; g++) {
        struct gang gang = market->gangs.items[g];
        if (candidate->seats[g].route)
            *next++ = seat_allotment(market->plan, candidate->seats[g], gang.month);
        else
            leave_over(out, gang.workload, gang.month, 1);
    }
    for (int m = 0; m < horizon; m++) {
        for (int i = months[m].gang_count; i < months[m].count; i++)
            *next++ = months[m].allotments[i];
        for (const struct use *use = months[m].uses; use < months[m].uses + months[m].use_count;
             use++)
            if (use->offer)
                uses.items[uses.count++] = *use;
            else
                leave_over(out, use->allotment->workload, m, use->share);
        for (int w = 0; months[m].unplaced && w < MAX_WORKLOADS; w++)
            if (months[m].unplaced >> w & 1)
                leave_over(out, w, m, 1);
        out->is_over_quota |= months[m].is_over_quota;
    }
    out->portfolio.allotment_count = (int)(next - out->portfolio.allotments);
    a->market->steps += 20 * (int64_t)uses.count + 10 * (int64_t)horizon;
    return uses;
}

/* Places the orders that a purchase's work calls for, if it is of a kind that needs some. */
static bool book(const struct allocator *a, struct purchase *purchase, struct supply *out,
                 struct arena *arena, struct refusal *why)
{
    const struct plan *plan = a->market->plan;
    const struct offer *offer = purchase->offer;
    struct order orders[MAX_ORDERS];
    if (purchase->instances > offer_lot(offer).max)
        return refuse(why, REFUSED_BY_TERMS, "needs %s; it is sold up to %d",
                      number_of(purchase->instances, "instance").text, offer->max_instances);
    if (purchase->order_count || offer->facts.is_held ||
        !(offer_is_block(offer) || offer_is_ordered(offer)))
        return true;
    int count = offer_is_block(offer) ? book_blocks(plan, purchase, orders, why)
                                      : book_terms(a->market, a->lead, purchase, orders, why);
    if (!count)
        return false;
    *out = (struct supply){offer, NO_POOL, arena_copy(arena, orders, (size_t)count, sizeof *orders),
                           count};
    purchase_take_orders(plan, purchase, out);
    return book(a, purchase, out, arena, why);
}

static bool has_required(const struct allocator *a, const struct supplies *supplies,
                         struct purchases purchases)
{
    for (int i = 0; i < supplies->count; i++)
        for (int p = 0;
             selection_has(&a->scope->required, supplies->sources[i]) && p < purchases.count; p++)
            if (purchases.items[p].offer == supplies->items[i].offer &&
                purchases.items[p].use_count)
                return true;
    return !scope_requires_orders(a->scope);
}

struct costing candidate_cost(struct allocator *a, struct candidate *candidate, struct arena *arena,
                              struct refusal *why)
{
    const struct plan *plan = a->market->plan;
    struct supplies supplies = candidate_supplies(a->market, candidate, arena);
    struct costing c = {{supplies.items, supplies.count,
                         .keeps_to_quotas = !a->lead && scope_keeps_to_quotas(a->market, a->scope)},
                        .unserved_workload = BLANK};
    seats_fill(a, &supplies, candidate);
    struct uses uses = allocate_all(a, &supplies, candidate, arena, &c);
    double excess = c.appraisal.excess;
    c.purchases = purchases_of(plan, &c.portfolio, &uses, arena);
    struct supply *all =
        arena_zeroed(arena, (size_t)supplies.count + (size_t)c.purchases.count, sizeof *all);
    for (int i = 0; i < supplies.count; i++)
        all[i] = supplies.items[i];
    c.portfolio.supplies = all;
    for (int i = 0; i < c.purchases.count; i++) {
        struct supply *next = &all[c.portfolio.supply_count];
        if (!book(a, &c.purchases.items[i], next, arena, excess > 0 ? NULL : why)) {
            c.appraisal.excess = INFINITY;
            return c;
        }
        c.portfolio.supply_count += next->offer != NULL;
    }
    c.appraisal = appraisal_of(plan, c.purchases, excess > 0 ? NULL : why);
    c.appraisal.excess += excess + BROKEN * ((c.is_over_quota && c.portfolio.keeps_to_quotas) +
                                             !has_required(a, &supplies, c.purchases));
    return c;
}

/* By provider, and above 0 for each that counts and is bought from. The caller frees it. */
static int64_t *paid_cents_of(const struct market *market, struct purchases purchases)
{
    int64_t *paid_cents = alloc_zeroed(market->providers.count + 1, sizeof *paid_cents);
    for (const struct purchase *p = purchases.items; p < purchases.items + purchases.count; p++)
        for (size_t i = 0; i < market->providers.count; i++)
            if (!market->providers.items[i].is_free &&
                text_same_name(market->providers.items[i].name, provider_payee(p->offer->provider)))
                paid_cents[i] += 1 + llabs(p->total_cents);
    return paid_cents;
}

int costing_provider_count(const struct market *market, const struct costing *costing)
{
    int64_t *paid_cents = paid_cents_of(market, costing->purchases);
    int count = 0;
    for (size_t i = 0; i < market->providers.count; i++)
        count += paid_cents[i] > 0;
    free(paid_cents);
    return count;
}

double provider_saving_cents(const struct plan *plan, const struct appraisal *appraisal)
{
    return plan->scenario.assumptions.provider_saving_share *
           (double)(appraisal->totals.present_value_cents - appraisal->totals.held_value_cents);
}

static void find_providers(struct market *market, struct purchases purchases,
                           struct proposal *proposal)
{
    int *places = arena_zeroed(&market->arena, (size_t)purchases.count, sizeof *places);
    int64_t *paid_cents = paid_cents_of(market, purchases);
    for (int i = 0; i < (int)market->providers.count; i++) {
        if (!paid_cents[i])
            continue;
        int place = proposal->provider_count++;
        for (; place > 0 && paid_cents[places[place - 1]] < paid_cents[i]; place--)
            places[place] = places[place - 1];
        places[place] = i;
    }
    proposal->providers = places;
    free(paid_cents);
}

const struct proposal *proposal_of(const struct allocator *a, const struct candidate *candidate,
                                   const struct costing *costing)
{
    struct market *market = a->market;
    if (costing->appraisal.excess > 0)
        return NULL;
    struct proposal proposal = {portfolio_copy(&costing->portfolio, &market->arena),
                                costing->appraisal,
                                needs_of(market->plan, costing->purchases, costing->is_over_quota),
                                .bookings =
                                    arena_copy(&market->arena, candidate->bookings.items,
                                               candidate->bookings.count, sizeof(struct booking)),
                                candidate->bookings.count,
                                true,
                                0,
                                a->lead};
    for (int i = 0; i < costing->purchases.count; i++) {
        const struct purchase *p = &costing->purchases.items[i];
        uint32_t workloads = 0;
        for (int u = 0; u < p->use_count && offer_is_ordered(p->offer) && !p->offer->facts.is_held;
             u++)
            workloads |= 1U << p->uses[u].allotment->workload;
        proposal.buys_nothing &= p->offer->facts.is_held;
        proposal.committed_workloads |= workloads;
        if (offer_is_estimated(p->offer) && workloads & market->sizes.quoted_workloads)
            proposal.needs |= 1U << NEED_ESTIMATE & ~market->plan->scenario.accept;
    }
    if (!a->lead)
        proposal.seats =
            arena_copy(&market->arena, candidate->seats, market->gangs.count, sizeof(struct seat));
    find_providers(market, costing->purchases, &proposal);
    return arena_copy(&market->arena, &proposal, 1, sizeof proposal);
}

bool proposal_beats(const struct proposal *a, const struct proposal *b)
{
    return a && (!b || appraisal_compare(&a->appraisal, &b->appraisal) < 0);
}
