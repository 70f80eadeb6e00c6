#include "planner/catalog/price_check.h"

/* All assumptions. The usual slips are 8 times (a node for a GPU) and 730 times (a month for an
 * hour). Real prices for one chip already span about 6 times, so a quote gets a narrow margin
 * around the built-in range. A list price may be from a dearer region, and spot falls further. */
#define LOWEST_SHARE 0.5
#define LOWEST_SPOT_SHARE 0.08
#define HIGHEST_QUOTE_TIMES 1.3
#define HIGHEST_COMMITMENT_TIMES 0.8 /* of the dearest, which is an on-demand price */
#define HIGHEST_TIMES 3.0
#define MIN_PRICES_FOR_A_RANGE 4
static const struct price_range any_rental = {0.1, 30, 0};
static const struct price_range any_system = {2000, 150000, 0};

double price_check_usd_per_chip(const struct offer *offer)
{
    int64_t micros = offer->purchase == PURCHASE_OWNED ? offer->upfront_micros
                                                       : offer_effective_hourly_micros(offer);
    return (double)micros / MICROS_PER_USD / offer->chips_per_instance;
}

void price_check_learn(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *offer = &catalog->offers.items[i];
        if (offer->origin != ORIGIN_BUILT_IN || !offer_is_priced(offer) ||
            offer->purchase == PURCHASE_SPOT)
            continue;
        const struct chip *known = catalog_chip(catalog, offer->chip);
        if (!known)
            continue;
        struct chip *chip = &catalog->chips.items[known - catalog->chips.items];
        struct price_range *range =
            offer->purchase == PURCHASE_OWNED ? &chip->usual_price : &chip->usual_rent;
        double usd = price_check_usd_per_chip(offer);
        *range = (struct price_range){range->count ? double_min(range->low_usd, usd) : usd,
                                      double_max(range->high_usd, usd), range->count + 1};
    }
}

enum plausibility price_check_verdict(const struct chip *chip, const struct offer *offer)
{
    if (!chip || offer->origin == ORIGIN_BUILT_IN || !offer_is_priced(offer) ||
        offer->purchase == PURCHASE_API)
        return PRICE_PLAUSIBLE;
    bool is_owned = offer->purchase == PURCHASE_OWNED;
    struct price_range range = is_owned ? chip->usual_price : chip->usual_rent;
    if (!range.count)
        range = is_owned ? any_system : any_rental;
    bool is_known = range.count >= MIN_PRICES_FOR_A_RANGE;
    double lowest_share = is_known ? LOWEST_SHARE : 1 / HIGHEST_TIMES / (is_owned ? 1 : 2);
    double usd = price_check_usd_per_chip(offer);
    if (usd < range.low_usd * (offer->purchase == PURCHASE_SPOT ? LOWEST_SPOT_SHARE : lowest_share))
        return PRICE_TOO_LOW;
    double times = HIGHEST_TIMES;
    if (is_known && !offer_is_listed(offer))
        times = offer_is_commitment(offer) ? HIGHEST_COMMITMENT_TIMES : HIGHEST_QUOTE_TIMES;
    return usd > range.high_usd * times ? PRICE_TOO_HIGH : PRICE_PLAUSIBLE;
}
