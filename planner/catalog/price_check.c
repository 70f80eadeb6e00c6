#include "planner/catalog/price_check.h"

#include "base/text/money.h"
#include "base/text/number.h"

/* The margins around the built-in prices, which are all assumptions. The usual mistakes are a
 * factor of 8 (a node's price for a GPU's) and of 730 (a month's for an hour's). Real prices for
 * one chip already differ about 6 times, so a quote gets a narrow margin. A list price gets a
 * wider one, as it may be from a dearer region, and spot may be lower still. */
#define LOWEST_SHARE 0.5
#define LOWEST_QUOTED_SPOT_SHARE 0.25
#define LOWEST_SPOT_SHARE 0.08
#define HIGHEST_QUOTE_TIMES 1.3
#define HIGHEST_COMMITMENT_TIMES 0.8 /* of the dearest, which is an on-demand price */
#define HIGHEST_TIMES 3.0
#define MIN_PRICES_FOR_A_RANGE 3
#define MIN_PRICES_FOR_COMMITMENTS 4
static const struct price_range any_rental = {0.1, 30, 0};
static const struct price_range any_system = {2000, 150000, 0};
/* For a million tokens. The usual mistake is a factor of 1,000, and list prices run from $0.03 to
 * $5.40. */
static const struct price_range any_tokens = {0.005, 25, 0};

/* The lowest and highest contract rates that were published or disclosed up to November 2026, and
 * how many there were. List prices alone would make a large, long deal look like a mistake. */
static const struct contract_rates {
    const char *chip;
    struct price_range range;
} contract_rates[] = {
    {"v100", {0.17, 0.79, 6}}, /* small sellers' on-demand prices, from gpurentalprices.com */
    {"h100", {1.93, 6.16, 37}},  {"b200", {1.99, 9.86, 26}},  {"h200", {2.20, 5.40, 26}},
    {"b300", {3.72, 11.53, 18}}, {"gb300", {2.72, 13.26, 9}}, {"mi300x", {1.30, 3.85, 6}},
    {"mi350x", {4.76, 4.76, 1}}, {"mi355x", {2.29, 2.90, 2}}, {"gb200", {4.00, 10.50, 3}},
    {"rubin", {8.50, 8.50, 1}},  {"mi325x", {1.60, 1.60, 1}}, {"tpu-v7", {2.00, 2.00, 1}},
};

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

static struct price_range contract_range(const struct chip *chip)
{
    for (size_t i = 0; i < COUNT_OF(contract_rates); i++)
        if (text_equal(contract_rates[i].chip, chip->id))
            return contract_rates[i].range;
    return (struct price_range){0};
}

/* Of the real prices that are known for the chip, to own or to rent as the offer is. */
static struct price_range known_range(const struct chip *chip, const struct offer *offer)
{
    if (offer_is_owned(offer))
        return chip->usual_price;
    struct price_range listed = chip->usual_rent;
    struct price_range agreed = contract_range(chip);
    if (!listed.count || !agreed.count)
        return listed.count ? listed : agreed;
    return (struct price_range){double_min(listed.low_usd, agreed.low_usd),
                                double_max(listed.high_usd, agreed.high_usd),
                                listed.count + agreed.count};
}

static double lowest_share(const struct offer *offer, bool is_known)
{
    if (offer_is_spot(offer))
        return is_known && !offer_is_listed(offer) ? LOWEST_QUOTED_SPOT_SHARE : LOWEST_SPOT_SHARE;
    return is_known ? LOWEST_SHARE : 1 / HIGHEST_TIMES / (offer_is_owned(offer) ? 1 : 2);
}

static struct price_range plausible_range(const struct chip *chip, const struct offer *offer)
{
    struct price_range range = known_range(chip, offer);
    bool is_known = range.count >= MIN_PRICES_FOR_A_RANGE;
    bool is_quoted = is_known && !offer_is_listed(offer);
    if (!range.count)
        range = offer_is_owned(offer) ? any_system : any_rental;
    range.low_usd *= lowest_share(offer, is_known);
    range.high_usd *= is_quoted ? HIGHEST_QUOTE_TIMES : HIGHEST_TIMES;
    if (is_quoted && offer_is_commitment(offer) &&
        chip->usual_rent.count >= MIN_PRICES_FOR_COMMITMENTS)
        range.high_usd = double_max(chip->usual_rent.high_usd * HIGHEST_COMMITMENT_TIMES,
                                    contract_range(chip).high_usd * HIGHEST_QUOTE_TIMES);
    return range;
}

static enum plausibility judge(double usd, struct price_range range)
{
    return usd < range.low_usd    ? PRICE_TOO_LOW
           : usd > range.high_usd ? PRICE_TOO_HIGH
                                  : PRICE_PLAUSIBLE;
}

/* Free tokens are no mistake of unit. */
static enum plausibility judge_tokens(int64_t micros)
{
    return micros ? judge((double)micros / MICROS_PER_USD, any_tokens) : PRICE_PLAUSIBLE;
}

/* The input price if it is implausible, and otherwise the output price. */
static int64_t doubted_token_micros(const struct offer *offer)
{
    return judge_tokens(offer->input_micros_per_million) != PRICE_PLAUSIBLE
               ? offer->input_micros_per_million
               : offer->output_micros_per_million;
}

enum plausibility price_check_verdict(const struct chip *chip, const struct offer *offer)
{
    if (offer->origin == ORIGIN_BUILT_IN || offer->origin == ORIGIN_ESTIMATE ||
        !offer_is_priced(offer))
        return PRICE_PLAUSIBLE;
    if (offer_is_per_token(offer))
        return judge_tokens(doubted_token_micros(offer));
    return chip ? judge(price_check_usd_per_chip(offer), plausible_range(chip, offer))
                : PRICE_PLAUSIBLE;
}

static void check_unit(const struct chip *chip, const struct offer *offer, struct risks *risks)
{
    enum plausibility verdict = price_check_verdict(chip, offer);
    if (verdict == PRICE_PLAUSIBLE)
        return;
    bool is_owned = offer_is_owned(offer);
    struct price_range usual = known_range(chip, offer);
    risks_mark(risks, RISK_IMPLAUSIBLE,
               "$%s a %s is implausibly %s for %s%s; check the price's unit",
               number_rounded(price_check_usd_per_chip(offer)).text, is_owned ? "GPU" : "GPU-hour",
               verdict == PRICE_TOO_LOW ? "low" : "high", chip->id,
               usual.count ? label_printf(" (known prices run from $%s to $%s)",
                                          number_rounded(usual.low_usd).text,
                                          number_rounded(usual.high_usd).text)
                                 .text
                           : "");
}

static void check_token_unit(const struct offer *offer, struct risks *risks)
{
    enum plausibility verdict = price_check_verdict(NULL, offer);
    if (verdict != PRICE_PLAUSIBLE)
        risks_mark(risks, RISK_IMPLAUSIBLE,
                   "%s a million tokens is implausibly %s; check the price's unit",
                   money_micros_full(doubted_token_micros(offer)).text,
                   verdict == PRICE_TOO_LOW ? "low" : "high");
}

static void check_age(const struct offer *offer, struct date today, struct risks *risks)
{
    int days = offer->as_of.day ? today.day - offer->as_of.day : 0;
    if (days > (offer_is_spot(offer) ? STALE_SPOT_DAYS : STALE_PRICE_DAYS))
        risks_mark(risks, RISK_OLD, "the price of %s is %d days old, from %s", offer_item(offer),
                   days, date_label(offer->as_of).text);
    if (offer->as_listed)
        risks_warn(
            risks,
            "spot was listed at $%s an hour here, but is costed at $%s, the median of %s's regions",
            money_micros_plain(offer->as_listed->hourly_micros).text,
            money_micros_plain(offer->hourly_micros).text, offer->provider);
}

bool offer_has_expired(const struct offer *offer, struct date today)
{
    return offer->valid_until.day && offer->valid_until.day < today.day;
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
    if (offer_has_expired(offer, today))
        risks_mark(risks, RISK_EXPIRED, "the %s quote expired on %s", offer->provider,
                   date_label(offer->valid_until).text);
    check_age(offer, today, risks);
    if (offer_is_spot(offer) && on_demand && offer->hourly_micros >= on_demand->hourly_micros)
        risks_mark(risks, RISK_DEAR_SPOT, "spot at $%s an hour is %s on-demand at $%s",
                   money_micros_plain(offer->hourly_micros).text,
                   offer->hourly_micros > on_demand->hourly_micros ? "above" : "no cheaper than",
                   money_micros_plain(on_demand->hourly_micros).text);
}
