#include "planner/catalog/estimates.h"

#include <stdlib.h>

#include "planner/catalog/fill_blanks.h"
#include "planner/catalog/price_check.h"

const char *const strength_names[] = {"weak", "fair", "good", NULL};

#define PREPAY_SHARE 0.25
/* H100's list prices have stayed put while its contracts have not. This puts a year at the $2.90
 * that SemiAnalysis surveyed in October 2026. */
#define H100_LEVEL_SHARE 0.80

enum { NODE_CHIPS = 8, RACK_CHIPS = 72, MIN_CHIPS = 16 };

static const char *const sellers[] = {"coreweave", "nebius", "lambda", "crusoe"};

/* Against on-demand. docs/market.md says which ends of the ranges are assumed. */
static const struct term {
    int months;
    int min_chips;
    double low_share;
    double share;
    double high_share;
    enum strength strength;
} terms[] = {{3, MIN_CHIPS, 0.85, 0.95, 1.15, STRENGTH_FAIR},
             {6, MIN_CHIPS, 0.85, 0.95, 1.15, STRENGTH_FAIR},
             {12, MIN_CHIPS, 0.65, 0.80, 0.92, STRENGTH_GOOD},
             {24, MIN_CHIPS, 0.60, 0.75, 0.87, STRENGTH_WEAK},
             {36, MIN_CHIPS, 0.50, 0.65, 0.83, STRENGTH_WEAK},
             {60, 2000, 0.40, 0.50, 0.60, STRENGTH_FAIR}};

/* The median on-demand price of a chip. */
struct level {
    double usd;
    int seller_count;
    struct date as_of; /* of the oldest price in it */
    bool comes_in_racks;
};

/* On the seller's largest machine, in its cheapest region. NULL if it has none. */
static const struct offer *list_price(const struct catalog *catalog, const char *seller,
                                      const struct chip *chip)
{
    const struct offer *best = NULL;
    for (const struct offer *o = catalog->offers.items;
         o < catalog->offers.items + catalog->offers.count; o++) {
        if (o->origin > ORIGIN_FEED || !offer_is_on_demand(o) || !text_equal(o->chip, chip->id) ||
            !text_equal(o->provider, seller) || !offer_is_priced(o) ||
            price_check_verdict(chip, o) != PRICE_PLAUSIBLE)
            continue;
        if (!best || o->chips_per_instance > best->chips_per_instance ||
            (o->chips_per_instance == best->chips_per_instance &&
             o->hourly_micros < best->hourly_micros))
            best = o;
    }
    return best;
}

static struct level level_of(const struct catalog *catalog, const struct chip *chip)
{
    struct level level = {0};
    double prices[COUNT_OF(sellers)];
    for (size_t i = 0; i < COUNT_OF(sellers); i++) {
        const struct offer *offer = list_price(catalog, sellers[i], chip);
        if (!offer)
            continue;
        double usd = price_check_usd_per_chip(offer);
        int place = level.seller_count++;
        for (; place > 0 && prices[place - 1] > usd; place--)
            prices[place] = prices[place - 1];
        prices[place] = usd;
        if (level.seller_count == 1 || offer->as_of.day < level.as_of.day)
            level.as_of = offer->as_of;
    }
    if (level.seller_count)
        level.usd = (prices[(level.seller_count - 1) / 2] + prices[level.seller_count / 2]) / 2 *
                    (text_equal(chip->id, "h100") ? H100_LEVEL_SHARE : 1);
    level.comes_in_racks = chip->scale_up_domain == RACK_CHIPS;
    return level;
}

static struct offer estimate_of(struct catalog *catalog, const struct chip *chip,
                                struct level level, const struct term *term)
{
    int chips = level.comes_in_racks ? RACK_CHIPS : NODE_CHIPS;
    struct offer offer = offer_made_up(
        MARKET_PROVIDER,
        level.comes_in_racks ? arena_printf(&catalog->text, "%s-nvl72", chip->id)
                             : arena_printf(&catalog->text, "%dx-%s", chips, chip->id),
        PURCHASE_RESERVED);
    offer.origin = ORIGIN_ESTIMATE;
    offer.chip = chip->id;
    offer.chips_per_instance = chips;
    offer.term_months = term->months;
    offer.hourly_micros = money_from_usd(level.usd * term->share * chips);
    offer.min_instances = divide_up(term->min_chips, chips);
    offer.prepay_share = PREPAY_SHARE;
    offer.capacity_guaranteed = ANSWER_YES;
    offer.as_of = level.as_of;
    const struct instance *usual = fill_blanks_network(catalog, &offer);
    offer.network_gbps_per_gpu = usual ? usual->network_gbps_total / usual->chips : 0;
    offer.source = arena_printf(
        &catalog->text, "an estimate: %.0f%% of $%.2f, the %smedian on-demand price at %s",
        100 * term->share, level.usd, text_equal(chip->id, "h100") ? "scaled " : "",
        number_of(level.seller_count, "neocloud").text);
    return offer;
}

void estimates_add(struct catalog *catalog)
{
    for (const struct chip *chip = catalog->chips.items;
         chip < catalog->chips.items + catalog->chips.count; chip++) {
        if (catalog_chip(catalog, chip->id) != chip)
            continue;
        struct level level = level_of(catalog, chip);
        for (size_t i = 0; level.seller_count && i < COUNT_OF(terms); i++) {
            struct offer offer = estimate_of(catalog, chip, level, &terms[i]);
            LIST_APPEND(&catalog->offers, offer);
        }
    }
}

static void add_range(struct catalog *catalog, struct offer *offer, const struct term *term)
{
    double usd = price_check_usd_per_chip(offer);
    /* Racks and other makers' chips have too few term prices for a curve of their own. */
    bool is_borrowed =
        offer->chips_per_instance == RACK_CHIPS || !chip_is_nvidia(offer->facts.hardware->chip);
    struct estimate estimate = {
        usd * term->low_share / term->share, usd, usd * term->high_share / term->share,
        is_borrowed && term->min_chips == MIN_CHIPS ? STRENGTH_WEAK : term->strength};
    offer->facts.estimate = arena_copy(&catalog->text, &estimate, 1, sizeof estimate);
}

/* Of two terms that are as near, the shorter. A deal too small for a term is not judged by it. */
static const struct offer *benchmark_of(const struct offer *offer, const struct offer *estimates,
                                        const struct offer *end)
{
    const struct offer *best = NULL;
    double chips = (double)offer_lot(offer).min * offer->chips_per_instance;
    for (const struct offer *e = estimates; e < end; e++)
        if (text_equal(e->chip, offer->chip) &&
            terms[(size_t)(e - estimates) % COUNT_OF(terms)].min_chips <=
                double_max(chips, MIN_CHIPS) &&
            (!best || abs(e->term_months - offer->term_months) <
                          abs(best->term_months - offer->term_months)))
            best = e;
    return best;
}

void estimates_link(struct catalog *catalog)
{
    struct offer *end = catalog->offers.items + catalog->offers.count;
    struct offer *estimates = end;
    while (estimates > catalog->offers.items && estimates[-1].origin == ORIGIN_ESTIMATE)
        estimates--;
    for (struct offer *offer = estimates; offer < end; offer++)
        add_range(catalog, offer, &terms[(size_t)(offer - estimates) % COUNT_OF(terms)]);
    for (struct offer *offer = catalog->offers.items; offer < estimates; offer++)
        if (offer_is_commitment(offer))
            offer->facts.benchmark = benchmark_of(offer, estimates, end);
}

bool offer_is_estimated(const struct offer *offer)
{
    return offer->origin == ORIGIN_ESTIMATE ||
           (offer->origin == ORIGIN_BUILT_IN && offer_is_owned(offer));
}
