#include "planner/catalog/discounts.h"

#include <stdlib.h>

#include "planner/catalog/regions.h"

static bool covers_kind(const struct offer *discount, const struct offer *listed)
{
    enum purchase_kind kind =
        discount->discount_on != PURCHASE_BLANK ? discount->discount_on : discount->purchase;
    if (kind == PURCHASE_BLANK) /* as in an enterprise agreement, which leaves out spot */
        return offer_is_on_demand(listed) || offer_is_commitment(listed);
    return listed->purchase == kind && (!offer_is_commitment(listed) || discount->term_months < 1 ||
                                        discount->term_months == listed->term_months);
}

bool discount_covers(const struct offer *discount, const struct offer *listed)
{
    return listed->origin != ORIGIN_QUOTE && offer_is_priced(listed) &&
           text_same_name(discount->provider, listed->provider) && covers_kind(discount, listed) &&
           (!discount->chip[0] || text_equal(discount->chip, listed->chip)) &&
           (!discount->instance[0] || text_same_name(discount->instance, listed->instance)) &&
           (discount->chips_per_instance == BLANK ||
            discount->chips_per_instance == listed->chips_per_instance) &&
           (!discount->region[0] || region_matches(discount->region, listed->region));
}

/* The quote that a discount makes of one list price. It has the discount's terms, and the list
 * price's wherever the discount states none. */
static struct offer discounted(const struct offer *discount, const struct offer *listed,
                               struct arena *text)
{
    struct offer offer = *discount;
    for (size_t i = 0; i < offer_record.column_count; i++) {
        const struct column *column = &offer_record.columns[i];
        if (record_get(column, &offer).is_blank)
            record_set(column, &offer, record_get(column, listed));
    }
    offer.region = listed->region;
    offer.list_micros = offer_effective_hourly_micros(listed);
    offer.hourly_micros = money_share(listed->hourly_micros, 1 - discount->discount_share);
    if (listed->upfront_micros > 0)
        offer.upfront_micros = money_share(listed->upfront_micros, 1 - discount->discount_share);
    offer.as_of = listed->as_of;
    offer.source =
        arena_printf(text, "%g%% (%s) off the %s list price: %s", 100 * discount->discount_share,
                     discount->source, purchase_names[listed->purchase], listed->source);
    return offer;
}

void discounts_expand(struct catalog *catalog)
{
    LIST_OF(offer) discounts = {0};
    size_t kept = 0;
    for (size_t i = 0; i < catalog->offers.count; i++) {
        if (offer_is_discount(&catalog->offers.items[i]))
            LIST_APPEND(&discounts, catalog->offers.items[i]);
        else if (kept++ != i)
            catalog->offers.items[kept - 1] = catalog->offers.items[i];
    }
    catalog->offers.count = kept;
    for (size_t d = 0; d < discounts.count; d++) {
        for (size_t i = 0; i < kept; i++) {
            if (!discount_covers(&discounts.items[d], &catalog->offers.items[i]))
                continue;
            struct offer offer =
                discounted(&discounts.items[d], &catalog->offers.items[i], &catalog->text);
            LIST_APPEND(&catalog->offers, offer);
        }
    }
    free(discounts.items);
}
