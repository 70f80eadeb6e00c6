#include "planner/catalog/price_check.h"

#include "base/text/money.h"
#include "base/text/number.h"

/* The margins around the built-in prices, which are all assumptions. The usual mistakes are a
 * factor of 8 (a node's price for a GPU's) and of 730 (a month's for an hour's). Real prices for
 * one chip already differ about 6 times, so a quote gets a narrow margin. A list price gets a
 * wider one, as it may be from a dearer region, and spot may be lower still. */
#define LOWEST_SHARE 0.5
#define LOWEST_SPOT_SHARE 0.08
#define HIGHEST_QUOTE_TIMES 1.3
#define HIGHEST_COMMITMENT_TIMES 0.8 /* of the dearest, which is an on-demand price */
#define HIGHEST_TIMES 3.0
#define MIN_PRICES_FOR_A_RANGE 4
static const struct price_range any_rental = {0.1, 30, 0};
static const struct price_range any_system = {2000, 150000, 0};
/* For a million tokens. The usual mistake is a factor of 1,000. */
static const struct price_range any_tokens = {0.005, 100, 0};

double price_check_usd_per_chip(const struct offer *offer)
{
    int64_t micros =
        offer_is_owned(offer) ? offer->upfront_micros : offer_effective_hourly_micros(offer);
    return (double)micros / MICROS_PER_USD / offer->chips_per_instance;
}

void price_check_learn(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *offer = &catalog->offers.items[i];
        if (offer->origin != ORIGIN_BUILT_IN || !offer_is_priced(offer) || offer_is_spot(offer))
            continue;
        const struct chip *known = catalog_chip(catalog, offer->chip);
        if (!known)
            continue;
        struct chip *chip = &catalog->chips.items[known - catalog->chips.items];
        struct price_range *range = offer_is_owned(offer) ? &chip->usual_price : &chip->usual_rent;
        double usd = price_check_usd_per_chip(offer);
        *range = (struct price_range){range->count ? double_min(range->low_usd, usd) : usd,
                                      double_max(range->high_usd, usd), range->count + 1};
    }
}

enum plausibility price_check_verdict(const struct chip *chip, const struct offer *offer)
{
    if (!chip || offer->origin == ORIGIN_BUILT_IN || offer->origin == ORIGIN_ESTIMATE ||
        !offer_is_priced(offer) || offer_is_per_token(offer))
        return PRICE_PLAUSIBLE;
    bool is_owned = offer_is_owned(offer);
    struct price_range range = is_owned ? chip->usual_price : chip->usual_rent;
    if (!range.count)
        range = is_owned ? any_system : any_rental;
    bool is_known = range.count >= MIN_PRICES_FOR_A_RANGE;
    double lowest_share = is_known ? LOWEST_SHARE : 1 / HIGHEST_TIMES / (is_owned ? 1 : 2);
    double usd = price_check_usd_per_chip(offer);
    if (usd < range.low_usd * (offer_is_spot(offer) ? LOWEST_SPOT_SHARE : lowest_share))
        return PRICE_TOO_LOW;
    double times = HIGHEST_TIMES;
    if (is_known && !offer_is_listed(offer))
        times = offer_is_commitment(offer) ? HIGHEST_COMMITMENT_TIMES : HIGHEST_QUOTE_TIMES;
    return usd > range.high_usd * times ? PRICE_TOO_HIGH : PRICE_PLAUSIBLE;
}

static void check_unit(const struct chip *chip, const struct offer *offer, struct risks *risks)
{
    enum plausibility verdict = price_check_verdict(chip, offer);
    if (verdict == PRICE_PLAUSIBLE)
        return;
    bool is_owned = offer_is_owned(offer);
    const struct price_range *usual = is_owned ? &chip->usual_price : &chip->usual_rent;
    risks_mark(risks, "implausible", "$%s a %s is implausibly %s for %s%s; check the price's unit",
               number_rounded(price_check_usd_per_chip(offer)).text, is_owned ? "GPU" : "GPU-hour",
               verdict == PRICE_TOO_LOW ? "low" : "high", chip->id,
               usual->count ? label_printf(" (built-in prices run from $%s to $%s)",
                                           number_rounded(usual->low_usd).text,
                                           number_rounded(usual->high_usd).text)
                                  .text
                            : "");
}

/* It judges the lower of the two prices that is not zero. */
static void check_token_unit(const struct offer *offer, struct risks *risks)
{
    int64_t input = offer->input_micros_per_million;
    int64_t output = offer->output_micros_per_million;
    int64_t micros = !input || (output && output < input) ? output : input;
    double usd = (double)micros / MICROS_PER_USD;
    if (usd < any_tokens.low_usd || usd > any_tokens.high_usd)
        risks_mark(risks, "implausible",
                   "%s a million tokens is implausibly %s; check the price's unit",
                   money_micros_full(micros).text, usd < any_tokens.low_usd ? "low" : "high");
}

void risks_of_price(const struct catalog *catalog, const struct offer *offer, struct date today,
                    struct risks *risks)
{
    if (offer_is_priced(offer) && offer_is_per_token(offer))
        check_token_unit(offer, risks);
    else if (offer_is_priced(offer))
        check_unit(offer->facts.hardware ? offer->facts.hardware->chip
                                         : catalog_chip(catalog, offer->chip),
                   offer, risks);
    const struct offer *on_demand = offer->facts.on_demand;
    if (offer->valid_until.day && offer->valid_until.day < today.day)
        risks_mark(risks, "expired", "the %s quote expired on %s", offer->provider,
                   date_label(offer->valid_until).text);
    if (offer->as_of.day && today.day - offer->as_of.day > STALE_PRICE_DAYS)
        risks_mark(risks, "old", "the price of %s is %d days old, from %s", offer_item(offer),
                   today.day - offer->as_of.day, date_label(offer->as_of).text);
    if (offer_is_spot(offer) && on_demand && offer->hourly_micros >= on_demand->hourly_micros)
        risks_mark(risks, "dear-spot", "spot at $%s an hour is %s on-demand at $%s",
                   money_micros_plain(offer->hourly_micros).text,
                   offer->hourly_micros > on_demand->hourly_micros ? "above" : "no cheaper than",
                   money_micros_plain(on_demand->hourly_micros).text);
}

void risks_free(struct risks *risks)
{
    lines_free(&risks->warnings);
    lines_free(&risks->marks);
}
