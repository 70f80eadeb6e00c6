#include "planner/catalog/supersede.h"

#include <stdlib.h>

/* The higher number supersedes the lower. Having a price counts most, then being the provider's
 * own, then the date. */
static int64_t standing(const struct offer *offer)
{
    return ((int64_t)offer_is_priced(offer) << 33) +
           ((int64_t)(offer->secondhand != ANSWER_YES) << 32) + offer->as_of.day;
}

/* The highest standing among a product's prices that name a variant, and among the others. */
struct product {
    int64_t best[2];
};

void supersede_mark(const struct offer *offers, size_t count, bool *is_current)
{
    struct index products = {0};
    struct index variants = {0};
    struct key key = {0};
    size_t *firsts = alloc_zeroed(count, sizeof *firsts);
    size_t *holders = alloc_zeroed(count, sizeof *holders);
    struct product *offer_ranks = alloc_zeroed(count, sizeof *offer_ranks);
    for (size_t i = 0; i < count; i++) {
        const struct offer *offer = &offers[i];
        is_current[i] = true;
        if (offer->origin == ORIGIN_QUOTE)
            continue;
        offer_key_product(offer, &key);
        firsts[i] = index_intern(&products, &key, i);
        int64_t *best = &offer_ranks[firsts[i]].best[!offer->variant[0]];
        *best = standing(offer) > *best ? standing(offer) : *best;
        key_add_text(&key, offer->variant);
        size_t first = index_intern(&variants, &key, i);
        bool wins = first == i || standing(offer) >= standing(&offers[holders[first]]);
        if (first != i)
            is_current[wins ? holders[first] : i] = false;
        holders[first] = wins ? i : holders[first];
    }
    for (size_t i = 0; i < count; i++)
        if (offers[i].origin != ORIGIN_QUOTE &&
            offer_ranks[firsts[i]].best[offers[i].variant[0] != '\0'] > standing(&offers[i]))
            is_current[i] = false;
    free(firsts);
    free(holders);
    free(offer_ranks);
    key_free(&key);
    index_free(&products);
    index_free(&variants);
}
