#include "planner/catalog/old_spot.h"

#include <stdlib.h>

#include "base/text/money.h"
#include "planner/catalog/regions.h"

struct spot_price {
    struct offer *offer;
    size_t machine; /* the place of its first offer */
};

static int by_machine_and_price(const void *left, const void *right)
{
    const struct spot_price *a = left;
    const struct spot_price *b = right;
    int order = order_of((int64_t)a->machine, (int64_t)b->machine);
    return order ? order : order_of(a->offer->hourly_micros, b->offer->hourly_micros);
}

/* The prices are one machine's, the cheapest first. */
static void raise_to_median(const struct spot_price *prices, size_t count, struct date today,
                            struct arena *arena)
{
    int64_t median =
        (prices[(count - 1) / 2].offer->hourly_micros + prices[count / 2].offer->hourly_micros) / 2;
    for (size_t i = 0; i < count; i++) {
        struct offer *offer = prices[i].offer;
        if (offer->hourly_micros >= median || today.day - offer->as_of.day <= STALE_SPOT_DAYS)
            continue;
        offer->as_listed = arena_copy(arena, offer, 1, sizeof *offer);
        offer->source = arena_printf(arena, "the median of %zu regions, for an old $%s: %s", count,
                                     money_micros_plain(offer->hourly_micros).text, offer->source);
        offer->hourly_micros = median;
    }
}

void old_spot_raise(struct catalog *catalog, struct date today)
{
    struct index machines = {0};
    struct key key = {0};
    struct spot_price *prices = alloc_zeroed(catalog->offers.count, sizeof *prices);
    size_t count = 0;
    for (size_t i = 0; i < catalog->offers.count; i++) {
        struct offer *offer = &catalog->offers.items[i];
        if (offer->origin == ORIGIN_QUOTE || !offer_is_spot(offer) || !offer_is_priced(offer) ||
            region_is_restricted(offer->region))
            continue;
        offer_key_machine(offer, &key);
        prices[count++] = (struct spot_price){offer, index_intern(&machines, &key, i)};
    }
    qsort(prices, count, sizeof *prices, by_machine_and_price);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && prices[end].machine == prices[first].machine)
            end++;
        raise_to_median(prices + first, end - first, today, &catalog->text);
    }
    free(prices);
    key_free(&key);
    index_free(&machines);
}
