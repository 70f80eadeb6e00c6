/* A quote's price, as dollars for an instance-hour or for a system. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "planner/catalog/price_check.h"
#include "pricing/batch/exchange.h"
#include "pricing/quotes/row.h"

bool quote_same_deal(const struct heading *a, const struct heading *b)
{
    return a->deal.purchase == b->deal.purchase && a->deal.term == b->deal.term &&
           a->deal.term_unit == b->deal.term_unit;
}

/* What is paid beats a list price, and a rate beats the sums worked out from it. */
static int merit(struct cell cell)
{
    struct unit unit = cell.heading->unit;
    if (!strpbrk(cell.text, "0123456789#"))
        return cell.text[0] != '\0';
    return 2 + 16 * (cell.heading->role != PRICE_LIST) + 8 * (unit.basis != BASIS_CONTRACT) +
           4 * (cell.heading->role == PRICE_NET) + 2 * (unit.period <= PERIOD_HOUR) +
           (unit.basis == BASIS_NODE);
}

struct cell quote_choose_price(const struct quote *quote, const struct heading *column)
{
    struct cell best = {"", column};
    int max = -1;
    for (int i = 0; i < quote->sheet->price_count; i++) {
        struct cell cell = quote_cell_at(quote, quote->sheet->prices[i]);
        if (quote_same_deal(cell.heading, column) && merit(cell) > max) {
            max = merit(cell);
            best = cell;
        }
    }
    return best;
}

static bool read_unit_cell(const struct quote *quote, enum quote_field field, struct unit *unit)
{
    struct cell cell = quote_cell(quote, field);
    struct phrase words = phrase_of(cell.text);
    if (!cell.text[0])
        return true;
    struct unit tokens = {.tokens = quote->is_per_token ? unit_take_tokens(&words, true) : 0};
    phrase_take(&words, "price|rate|1");
    struct unit said = unit_or(unit_take(&words), tokens);
    if (field == QUOTE_CURRENCY && words.count == 1 && strlen(cell.text) == 3) {
        for (int i = 0; i < 3; i++)
            said.currency.code[i] = (char)toupper((unsigned char)cell.text[i]);
        words.count = 0;
    }
    const char *noun = quote->is_per_token ? "a count of tokens" : "a unit of compute";
    const char *example = quote->is_per_token ? "per 1M tokens" : "per node-hour";
    if (words.count || said.is_confused || said.gb > 0)
        return quote_fail(quote, cell, "is not %s; say what it means with --map '%.60s=%s'",
                          field == QUOTE_UNIT ? noun : "a currency", cell.text,
                          field == QUOTE_UNIT ? example : "EUR");
    bool is_one_of_several = quote->sheet->price_count > 1 &&
                             (field == QUOTE_UNIT || quote->price.heading->unit.currency.code[0]);
    *unit = is_one_of_several ? unit_or(*unit, said) : unit_and(*unit, said);
    return !unit->is_confused ||
           quote_fail(quote, cell,
                      "disagrees with the price or its heading, '%.60s'; correct one, "
                      "or give --map '%.60s=price %.60s'",
                      quote->price.heading->title, quote->price.heading->title, cell.text);
}

/* Words elsewhere that name another currency than the one in which the price is read. */
static bool check_currency(const struct quote *quote)
{
    struct cell notes = quote_cell(quote, QUOTE_NOTES);
    struct unit price = {.currency = quote->currency};
    struct unit usual = {.currency = quote->sheet->usual_unit.currency};
    if (unit_and(price, usual).is_confused)
        quote_assume(quote, "the price's own currency, %s, is taken in place of the sheet's, %s",
                     price.currency.code, usual.currency.code);
    struct currency noted = quote_unit_stated(notes.text).currency;
    return (price.currency.code[0] && !text_equal(price.currency.code, "$")) ||
           exchange_is_usd(noted) ||
           quote_fail(quote, notes,
                      "names %s, and the price has no currency; say which with --currency",
                      noted.code);
}

bool quote_read_unit(struct quote *quote)
{
    struct amount amount = {0};
    bool is_priced = strpbrk(quote->price.text, "0123456789#") != NULL;
    if (is_priced && !quote_amount(quote, quote->price, NULL, &amount))
        return false;
    if (!is_priced && quote->price.heading->is_own)
        amount.unit.basis = BASIS_NODE;
    if (!read_unit_cell(quote, QUOTE_UNIT, &amount.unit) ||
        !read_unit_cell(quote, QUOTE_CURRENCY, &amount.unit))
        return false;
    if (is_priced && !amount.unit.currency.code[0] && quote->sheet->usual_unit.is_confused)
        return quote_fail(quote, quote->price,
                          "has no currency, and the sheet's remarks name "
                          "several; say which with --currency");
    struct unit usual = quote->sheet->usual_unit;
    if (quote->is_per_token)
        usual = (struct unit){.currency = usual.currency, .tokens = usual.tokens};
    else
        usual.tokens = 0;
    if (amount.unit.period && usual.period && amount.unit.period != usual.period)
        usual.basis = BASIS_UNSTATED; /* "per GPU-hour" says nothing about a monthly price */
    quote->price_unit = unit_or(amount.unit, usual);
    if (offer_is_owned(&quote->offer) && !quote->price_unit.basis && !quote->price_unit.period &&
        phrase_text_is(quote->price.heading->title,
                       "unit price|unit cost|unit price usd|price each|net unit price"))
        quote->price_unit.basis = BASIS_NODE; /* the thing that the line describes */
    quote->currency = quote->price_unit.currency;
    return !is_priced || check_currency(quote);
}

static bool report_no_unit(const struct quote *quote, struct cell cell, struct unit unit)
{
    if (unit.basis)
        return quote_fail(quote, cell,
                          "could be by the hour, the month or the year; say which with "
                          "--unit hour, month, year or term");
    if (unit.period || offer_is_owned(&quote->offer))
        return quote_fail(quote, cell,
                          "could be per GPU or per node; say which with --unit gpu or "
                          "--unit node, or --unit cluster if it is for them all");
    return quote_fail(quote, cell,
                      "could be per GPU or per node, by the hour or the month; say which "
                      "with --unit gpu-hour, node-hour or node-month");
}

bool quote_hourly(struct quote *quote, struct cell cell, struct amount amount, int64_t *micros)
{
    const struct offer *offer = &quote->offer;
    struct unit unit = amount.unit;
    int64_t chips;
    if (!unit.basis || !unit.period)
        return report_no_unit(quote, cell, unit);
    if (unit.period == PERIOD_TERM && quote->phase.first != BLANK)
        return quote_fail(quote, cell,
                          "could be for the phase or for the whole deal; give each phase's rate");
    if (unit.basis == BASIS_CONTRACT && unit.period == PERIOD_TERM && quote_term_hours(quote))
        return quote_usd(quote, cell, &amount, 1, quote_term_hours(quote), micros);
    int64_t term_hours = offer_is_block(offer) ? (int64_t)offer->max_days * HOURS_PER_DAY
                                               : (int64_t)offer->term_months * HOURS_PER_MEAN_MONTH;
    int64_t hours = unit.period == PERIOD_TERM ? term_hours : period_hours(unit.period);
    if (hours <= 0)
        return quote_fail(quote, cell,
                          "is paid once, and the row has no term; give --set term=MONTHS, or --set "
                          "purchase=owned");
    return quote_chips_in(quote, cell, unit.basis, &chips) &&
           quote_usd(quote, cell, &amount, offer->chips_per_instance, chips * hours, micros);
}

static bool price_in(struct quote *quote, struct cell cell, struct amount amount, int64_t *micros)
{
    int64_t chips;
    if (!offer_is_owned(&quote->offer) || cell.heading->is_own)
        return quote_hourly(quote, cell, amount, micros);
    if (period_hours(amount.unit.period))
        return quote_fail(quote, cell, "is a rent, but the row is for owned hardware");
    return (amount.unit.basis || report_no_unit(quote, cell, amount.unit)) &&
           quote_chips_in(quote, cell, amount.unit.basis, &chips) &&
           quote_usd(quote, cell, &amount, quote->offer.chips_per_instance, chips, micros);
}

/* The row's other prices for the same thing must come to the same, and so must a list price less
 * its discount. */
static bool cross_check(const struct quote *quote, int64_t micros)
{
    struct error ignored;
    for (int i = 0; i < quote->sheet->price_count; i++) {
        struct cell other = quote_cell_at(quote, quote->sheet->prices[i]);
        struct quote trial = *quote;
        struct amount amount;
        int64_t implied = 0;
        double off = other.heading->role == PRICE_LIST && quote->price.heading->role != PRICE_LIST
                         ? share_or_none(quote->offer.discount_share)
                         : 0;
        trial.err = &ignored;
        if (other.heading == quote->price.heading ||
            (quote_is_sum(other.heading) && other.heading->role != PRICE_LIST) ||
            !quote_same_deal(other.heading, quote->price.heading) ||
            (other.heading->role != quote->price.heading->role && off == 0) ||
            !quote_amount(&trial, other, NULL, &amount))
            continue;
        if (!amount.unit.basis && !amount.unit.period)
            amount.unit = unit_or(amount.unit, quote->price_unit);
        bool is_sum = amount.unit.basis == BASIS_CONTRACT || amount.unit.period == PERIOD_TERM;
        bool has_more =
            quote_cell(quote, QUOTE_UPFRONT).text[0] || quote_cell(quote, QUOTE_PRICE_RAMP).text[0];
        if ((is_sum && has_more) || !price_in(&trial, other, amount, &implied))
            continue;
        implied = money_share(implied, 1 - off);
        if (!quote_agrees((double)implied, (double)micros))
            return quote_fail(quote, other,
                              "%scomes to $%s an instance, but '%.60s' to $%s; correct one",
                              off > 0 ? "less its discount " : "", money_micros_plain(implied).text,
                              quote->price.heading->title, money_micros_plain(micros).text);
    }
    return true;
}

/* A cloud prices its named instances whole, unless that reading makes no sense. */
static bool is_plainly_per_node(const struct quote *quote, struct amount amount)
{
    struct error ignored;
    struct quote trial = *quote;
    trial.err = &ignored;
    amount.unit.basis = BASIS_NODE;
    return quote->offer.chips_per_instance == 1 ||
           (quote->has_known_instance && !offer_is_owned(&quote->offer) &&
            price_in(&trial, quote->price, amount, &trial.offer.hourly_micros) &&
            price_check_verdict(catalog_chip(&quote->sheet->batch->names, trial.offer.chip),
                                &trial.offer) == PRICE_PLAUSIBLE);
}

static bool apply_discount(struct quote *quote, int64_t *micros)
{
    const struct heading *heading = quote->price.heading;
    double share = share_or_none(quote->offer.discount_share);
    bool has_list_beside = false;
    for (int i = 0; i < quote->sheet->price_count; i++)
        has_list_beside |= quote->sheet->headings[quote->sheet->prices[i]].role == PRICE_LIST;
    struct cell ramp = quote_cell(quote, QUOTE_PRICE_RAMP);
    if (heading->role == PRICE_LIST && share > 0 && strpbrk(ramp.text, "0123456789"))
        return quote_fail(quote, ramp,
                          "could be before or after the discount; give net prices throughout");
    if (heading->role == PRICE_LIST && share == 0)
        quote_assume(quote, "the row has only a list price, which is taken as the quote");
    if (heading->role == PRICE_LIST)
        *micros = money_share(*micros, 1 - share);
    return share == 0 || heading->role != PRICE_PLAIN || has_list_beside ||
           (heading->is_own && quote_cell(quote, QUOTE_DISCOUNT).heading->is_own) ||
           quote_fail(quote, quote->price,
                      "could be before or after the discount; say which with "
                      "--map '%.60s=list price' or '%.60s=net price'",
                      heading->title, heading->title);
}

static void keep_original(struct quote *quote, const struct amount *amount)
{
    struct label number =
        label_printf(amount->number.exponent >= -2 ? "%.2f" : "%.15g", amount->value);
    if (quote->price.heading->is_own || amount->value == 0)
        return;
    buffer_printf(&quote->original, "%s %s %s%s", number.text,
                  exchange_is_usd(quote->currency) ? "USD" : quote->currency.code,
                  unit_label(amount->unit).text,
                  quote->price.heading->role == PRICE_LIST ? ", list" : "");
}

bool quote_read_price(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct amount amount;
    int64_t micros = 0;
    if (!strpbrk(quote->price.text, "0123456789"))
        return true;
    quote_amount(quote, quote->price, NULL, &amount);
    amount.unit = quote->price_unit;
    if (amount.value == 0)
        amount.unit =
            unit_or(amount.unit, (struct unit){.basis = BASIS_NODE, .period = PERIOD_HOUR});
    if (!amount.unit.basis && is_plainly_per_node(quote, amount))
        amount.unit.basis = quote->price_unit.basis = BASIS_NODE;
    keep_original(quote, &amount);
    if (!price_in(quote, quote->price, amount, &micros) || !cross_check(quote, micros) ||
        !apply_discount(quote, &micros))
        return false;
    bool is_outright = offer_is_owned(offer) && !quote->price.heading->is_own;
    *(is_outright ? &offer->upfront_micros : &offer->hourly_micros) = micros;
    if (!is_outright && micros > money_from_usd(1e5))
        return quote_fail(quote, quote->price, "is over $100,000 an hour; check its unit");
    return quote_read_ramp(quote, QUOTE_PRICE_RAMP);
}
