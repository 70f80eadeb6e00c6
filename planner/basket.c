#include "planner/basket.h"

#include "planner/eligible.h"
#include "planner/limits.h"

void basket_start(struct basket *basket, const struct plan *plan, struct arena *arena)
{
    basket->plan = plan;
    basket->arena = arena;
    basket->count = basket->summed_count = 0;
}

void basket_add(struct basket *basket, const struct purchase *purchases, int count)
{
    for (int i = 0; i < count; i++)
        basket->purchases[basket->count++] = purchases[i];
}

void basket_add_draft(struct basket *basket, const struct draft *draft)
{
    struct arena *arena = basket->arena;
    if (draft->is_summed && !basket->count) {
        basket->summed_count = draft->count;
        basket->totals = draft->totals;
    }
    for (int i = 0; i < draft->count; i++) {
        struct purchase *p = &basket->purchases[basket->count++];
        *p = draft->purchases[i];
        p->assignments =
            arena_copy(arena, p->assignments, (size_t)p->assignment_count, sizeof *p->assignments);
        p->orders = arena_copy(arena, p->orders, (size_t)p->order_count, sizeof *p->orders);
        if (p->chips_below)
            p->chips_below =
                arena_copy(arena, p->chips_below, MOST_LEDGER_MONTHS, sizeof *p->chips_below);
    }
}

static bool can_merge(const struct purchase *a, const struct purchase *b)
{
    return a->offer == b->offer && a->offer->purchase == PURCHASE_ON_DEMAND &&
           !purchase_follows(a) && !purchase_follows(b) &&
           a->assignment_count + b->assignment_count <= MOST_WORKLOADS;
}

static void merge_into(struct arena *arena, struct purchase *into, const struct purchase *other)
{
    int count = into->assignment_count + other->assignment_count;
    struct assignment *both = arena_zeroed(arena, (size_t)count, sizeof *both);
    for (int i = 0; i < count; i++)
        both[i] = i < into->assignment_count ? into->assignments[i]
                                             : other->assignments[i - into->assignment_count];
    into->assignments = both;
    into->assignment_count = count;
    into->bridges |= other->bridges;
    into->role = into->role == other->role ? into->role : ROLE_MAIN;
}

/* A bridge and another chip's purchase may pick the same offer. On demand they then share its
 * instances; on other terms they are separate contracts, which together keep to its maximum. */
static bool share_offers(struct basket *basket, struct refusal *why)
{
    int kept = 0;
    for (int i = 0; i < basket->count; i++) {
        struct purchase purchase = basket->purchases[i];
        struct purchase *twin = basket->purchases;
        int instances = purchase.instances;
        for (; twin < basket->purchases + kept && !can_merge(twin, &purchase); twin++)
            instances += twin->offer == purchase.offer ? twin->instances : 0;
        if (twin == basket->purchases + kept) {
            basket->purchases[kept++] = purchase;
        } else {
            merge_into(basket->arena, twin, &purchase);
            terms_hold_peak(basket->plan, twin, NULL);
            instances = twin->instances;
        }
        if (instances > offer_lot(purchase.offer).most)
            return refuse(why, REFUSED_BY_TERMS,
                          "the rest of the plan would need %d of %s %s, which is sold up to %d",
                          instances, purchase.offer->provider, purchase.offer->instance,
                          purchase.offer->max_instances);
    }
    basket->count = kept;
    return true;
}

/* Where the largest main purchase is. Each counts with those that follow it. */
static int largest_main(const struct basket *basket)
{
    int largest = 0;
    int64_t largest_cents = INT64_MIN;
    for (int i = 0; i < basket->count; i++) {
        const struct purchase *p = &basket->purchases[i];
        int64_t cents = p->total_cents;
        for (int next = i + 1; next < basket->count && purchase_follows(&basket->purchases[next]);
             next++)
            cents += basket->purchases[next].total_cents;
        if (p->role == ROLE_MAIN && cents > largest_cents) {
            largest = i;
            largest_cents = cents;
        }
    }
    return largest;
}

bool basket_close(struct basket *basket, struct option *out, struct refusal *why)
{
    const struct plan *plan = basket->plan;
    bool is_summed = basket->count == basket->summed_count;
    if (!share_offers(basket, why) || !limits_allow(plan, basket->purchases, basket->count, why))
        return false;
    *out = (struct option){
        .lead = basket->purchases[0].offer,
        .purchases = arena_zeroed(basket->arena, (size_t)basket->count, sizeof(struct purchase)),
        .purchase_count = basket->count,
        .totals = is_summed ? basket->totals : ledger_sum(plan, basket->purchases, basket->count),
    };
    for (int i = 0, first = largest_main(basket); i < basket->count; i++) {
        out->purchases[i] = basket->purchases[(first + i) % basket->count];
        out->needs |= eligible_needs(plan, &out->purchases[i]);
    }
    return true;
}
