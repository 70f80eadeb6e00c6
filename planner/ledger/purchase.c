#include "planner/ledger/purchase.h"

const char *const role_names[] = {"main", "fill-in", "bridge", "layer", "peak", "held", NULL};

static struct purchase *purchase_for(struct purchases *purchases, const struct offer *offer)
{
    struct purchase *purchase = purchases->items;
    while (purchase < purchases->items + purchases->count && purchase->offer != offer)
        purchase++;
    if (purchase == purchases->items + purchases->count)
        purchases->items[purchases->count++] = (struct purchase){offer, MAX_LEDGER_MONTHS};
    return purchase;
}

void purchase_take_orders(const struct plan *plan, struct purchase *purchase,
                          const struct supply *supply)
{
    const struct order *end = supply->orders + supply->order_count;
    purchase->first_month = supply->orders->first_month - supply->orders->months_in;
    for (const struct order *order = supply->orders; order < end; order++)
        purchase->instances =
            int_max(purchase->instances,
                    orders_held(plan, supply->orders, supply->order_count, order->first_month));
    if (supply->offer->facts.is_held) {
        purchase->holding = supply->offer->hourly_micros > 0 ? supply->orders : NULL;
        return;
    }
    purchase->orders = supply->orders;
    purchase->order_count = supply->order_count;
}

static size_t count_offers(const struct portfolio *portfolio, const struct uses *uses)
{
    enum { REMEMBERED = 16 };
    const struct offer *seen[REMEMBERED] = {0};
    size_t count = 0;
    for (const struct use *use = uses->items; use < uses->items + uses->count; use++) {
        size_t i = 0;
        while (i < REMEMBERED && seen[i] && seen[i] != use->offer)
            i++;
        if (i == REMEMBERED || !seen[i])
            seen[count++ % REMEMBERED] = use->offer;
    }
    return count + (size_t)portfolio->supply_count;
}

struct purchases purchases_of(const struct plan *plan, const struct portfolio *portfolio,
                              const struct uses *uses, struct arena *arena)
{
    struct purchases all = {arena_zeroed(arena, count_offers(portfolio, uses), sizeof *all.items)};
    const struct use *end = uses->items + uses->count;
    for (const struct supply *supply = portfolio->supplies;
         supply < portfolio->supplies + portfolio->supply_count; supply++)
        if (!supply->offer->facts.is_held || supply->offer->hourly_micros > 0)
            purchase_for(&all, supply->offer);
    for (const struct use *use = uses->items; use < end; use++) {
        if (!use->offer)
            continue;
        struct purchase *purchase = purchase_for(&all, use->offer);
        purchase->first_month = int_min(purchase->first_month, use->month);
        purchase->instances = int_max(purchase->instances, use->peak_instances);
        purchase->use_count++;
    }
    struct use *next = arena_zeroed(arena, uses->count, sizeof *next);
    for (struct purchase *purchase = all.items; purchase < all.items + all.count; purchase++) {
        const struct supply *supply = portfolio_supply(portfolio, purchase->offer);
        if (supply)
            purchase_take_orders(plan, purchase, supply);
        purchase->uses = next;
        for (const struct use *use = uses->items; use < end; use++)
            if (use->offer == purchase->offer)
                *next++ = *use;
    }
    return all;
}

bool purchase_follows(const struct purchase *purchase)
{
    return purchase->role == ROLE_FILL_IN || purchase->role == ROLE_LAYER ||
           purchase->role == ROLE_PEAK;
}

int purchase_gpus(const struct purchase *purchase)
{
    return purchase->instances * purchase->offer->chips_per_instance;
}

bool purchase_renews(const struct plan *plan, const struct purchase *purchase)
{
    const struct order *last = &purchase->orders[purchase->order_count - 1];
    return orders_held(plan, purchase->orders, 1, last->first_month) == 0;
}

int purchase_end_month(const struct purchase *purchase)
{
    return purchase->use_count ? purchase->uses[purchase->use_count - 1].month + 1 : 0;
}

struct month_uses purchase_uses_in(const struct purchase *purchase, int month)
{
    int low = 0;
    for (int high = purchase->use_count; low < high;) {
        int middle = (low + high) / 2;
        *(purchase->uses[middle].month < month ? &low : &high) =
            middle + (purchase->uses[middle].month < month);
    }
    int end = low;
    while (end < purchase->use_count && purchase->uses[end].month == month)
        end++;
    return end > low ? (struct month_uses){purchase->uses + low, purchase->uses + end}
                     : (struct month_uses){0};
}

int purchase_instances_in(const struct plan *plan, const struct purchase *purchase, int month)
{
    if (purchase->order_count)
        return orders_held(plan, purchase->orders, purchase->order_count, month);
    struct month_uses uses = purchase_uses_in(purchase, month);
    int instances = 0;
    for (const struct use *use = uses.first; use != uses.end; use++)
        instances = int_max(instances, use->peak_instances);
    return instances;
}

static bool share_credits(const struct offer *a, const struct offer *b)
{
    return a->credits_micros == b->credits_micros && a->name[0] && text_equal(a->name, b->name) &&
           text_equal(a->provider, b->provider);
}

static bool goes_before(const struct purchase *a, const struct purchase *b)
{
    if (a->first_month != b->first_month)
        return a->first_month < b->first_month;
    return a->offer->id != b->offer->id ? a->offer->id < b->offer->id : a < b;
}

int64_t purchase_credits_cents(const struct purchase *all, int count,
                               const struct purchase *purchase)
{
    if (purchase->offer->credits_micros <= 0)
        return 0;
    for (int i = 0; i < count; i++)
        if (share_credits(all[i].offer, purchase->offer) && goes_before(&all[i], purchase))
            return 0;
    return money_scale(purchase->offer->credits_micros, 1, MICROS_PER_CENT);
}
