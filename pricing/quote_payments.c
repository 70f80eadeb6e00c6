/* When a quote's money is due: upfront, prepayment and time to pay. */
#include <math.h>
#include <string.h>

#include "planner/contract.h"
#include "pricing/quote_row.h"

#define DUE_WORDS "on signing|at signing|upon signing|signing|signature|order|execution|start"
#define CREDITING_WORDS                                                                            \
    "credited|applied|against|to|over|across|the|of|term|evenly|even|pro rata|prorata|ratably|"    \
    "amortized|amortised|first|earliest|initial|last|final|end"

/* In a sheet with a column of prices for each term, the rest of the row is about the commitments.
 */
static bool is_beside_commitments(const struct quote *quote)
{
    return quote->price.heading->deal.purchase != PURCHASE_BLANK &&
           !offer_is_commitment(&quote->offer);
}

static enum crediting crediting_in(const struct phrase *words)
{
    if (phrase_has(words, "first|earliest|initial"))
        return CREDITED_FIRST;
    if (phrase_has(words, "last|final|end"))
        return CREDITED_LAST;
    return phrase_has(words, "evenly|even|pro rata|prorata|ratably|amortized|amortised|month")
               ? CREDITED_EVENLY
               : CREDITED_BLANK;
}

static bool share_of_amount(struct quote *quote, struct cell cell, const struct amount *amount)
{
    struct offer *offer = &quote->offer;
    int64_t chips = 1;
    int64_t micros = 0;
    bool is_whole = amount->unit.basis == BASIS_CONTRACT || !amount->unit.basis;
    int64_t hours =
        is_whole ? quote_term_hours(quote) : (int64_t)offer->term_months * HOURS_PER_MEAN_MONTH;
    if (hours <= 0 || !offer_is_priced(offer) || !offer_is_commitment(offer))
        return quote_fail(quote, cell,
                          "is an amount, and the contract's size is not known; give "
                          "--set nodes=N, or write it as a share");
    if ((!is_whole && !quote_chips_in(quote, cell, amount->unit.basis, &chips)) ||
        !quote_usd(quote, cell, amount, is_whole ? 1 : offer->chips_per_instance, chips, &micros))
        return false;
    struct offer hourly_only = *offer;
    hourly_only.upfront_micros = BLANK;
    offer->prepay_share = (double)micros / (double)hours /
                          greater(1, (double)offer_effective_hourly_micros(&hourly_only));
    return offer->prepay_share <= 1 || quote_fail(quote, cell, "is more than the whole contract");
}

/* "3 months" is a part of the term. "25% a year" is no share of the whole. */
static bool share_of_time(struct quote *quote, struct cell cell, const struct amount *amount)
{
    struct offer *offer = &quote->offer;
    if (amount->number.is_percent || amount->unit.is_percent || amount->unit.currency.code[0] ||
        phrase_has(&amount->words, "per"))
        return quote_fail(quote, cell,
                          "recurs or covers a part of the term; write it as a share of the whole "
                          "contract, like 20%%");
    offer->prepay_share = amount->value * period_hours(amount->unit.period) / HOURS_PER_MEAN_MONTH /
                          int_max(1, offer->term_months);
    return offer->prepay_share <= 1 || quote_fail(quote, cell, "is longer than the term");
}

/* "20%", "3 months", "$500,000", "25% at signing, credited last". */
static bool read_prepay(struct quote *quote, struct cell cell)
{
    struct offer *offer = &quote->offer;
    struct amount amount;
    if (phrase_text_is(cell.text, "all|full|in full|all upfront|fully prepaid")) {
        offer->prepay_share = 1;
        return true;
    }
    if (!quote_amount(quote, cell,
                      DUE_WORDS "|" CREDITING_WORDS
                                "|at|on|upon|due|and|upfront|prepaid|prepay|tcv|"
                                "total|contract|value|down|deposit|up front|in advance",
                      &amount))
        return false;
    if (phrase_has(&amount.words, "signing|signature|order|execution"))
        offer->prepay_due = "signing";
    bool is_share = amount.number.is_percent || amount.unit.is_percent;
    if (phrase_has(&amount.words, "first") && phrase_has(&amount.words, "last|final"))
        return quote_fail(quote, cell, "is not credited evenly, first or last");
    if (phrase_has(&amount.words, "credited|applied|first|last|final"))
        offer->prepay_credited = crediting_in(&amount.words);
    bool months_are_credited = (is_share || amount.unit.currency.code[0]) &&
                               amount.unit.period == PERIOD_MONTH &&
                               phrase_has(&amount.words, "credited|applied|against");
    if (period_hours(amount.unit.period) && !months_are_credited)
        return share_of_time(quote, cell, &amount);
    if (!is_share && (amount.unit.currency.code[0] || amount.value > 1000))
        return share_of_amount(quote, cell, &amount);
    return quote_share(quote, cell, &amount, &offer->prepay_share);
}

static bool read_upfront(struct quote *quote, struct cell cell)
{
    struct offer *offer = &quote->offer;
    struct amount amount;
    int64_t chips;
    if (strchr(cell.text, '%') || cell.heading->unit.is_percent ||
        !quantity_number(cell.text).text[0])
        return read_prepay(quote, cell);
    if (!quote_amount(quote, cell, NULL, &amount))
        return false;
    if (period_hours(amount.unit.period))
        return share_of_time(quote, cell, &amount);
    if (!amount.unit.basis && amount.value > 0 && offer->chips_per_instance > 1)
        return quote_needs_unit(quote, cell, "upfront", "per node", "in total");
    if (amount.value > 0 && offer->upfront_micros > 0)
        return quote_fail(quote, cell, "stands beside the price of owned hardware; keep one");
    if (amount.value > 0 && quote->price_unit.period == PERIOD_TERM && offer->hourly_micros > 0)
        return quote_fail(quote, cell,
                          "may or may not be part of the whole price; if it is, give "
                          "--map '%.60s=prepayment'",
                          cell.heading->title);
    if (amount.unit.basis == BASIS_CONTRACT && !quote->instances && offer->hourly_micros > 0) {
        quote_assume(quote, "with no quantity, an upfront total is costed as a one-time fee");
        return quote_usd(quote, cell, &amount, 1, 1, &offer->setup_fee_micros);
    }
    return quote_chips_in(quote, cell, amount.unit.basis, &chips) &&
           quote_usd(quote, cell, &amount, offer->chips_per_instance, chips,
                     &offer->upfront_micros);
}

static bool read_prepay_due(struct quote *quote, struct cell cell)
{
    struct arena *arena = &quote->sheet->batch->arena;
    struct phrase words = phrase_of(cell.text);
    struct date date;
    phrase_take(&words, "on|at|upon|due|the|of|contract|service|date");
    struct deal lead = deal_take(&words);
    bool is_before = phrase_take(&words, "before|prior to|ahead");
    if (!lead.term_unit && phrase_is(&words, "signing|signature|order|execution"))
        quote->offer.prepay_due = "signing";
    else if (!lead.term_unit && phrase_is(&words, "start|delivery|commencement|first month"))
        quote->offer.prepay_due = "start";
    else if (lead.term_unit && is_before && (!words.count || phrase_is(&words, "start|delivery")))
        quote->offer.prepay_due =
            arena_printf(arena, "%.0f days before",
                         floor(lead.term * period_hours(lead.term_unit) / HOURS_PER_DAY));
    else if (date_parse(cell.text, quote->sheet->notation.order, &date, quote->err))
        quote->offer.prepay_due = arena_printf(arena, "%s", date_label(date).text);
    else
        return quote_fail(quote, cell, "is not signing, start, 30 days before, or a clear date");
    return true;
}

static bool read_crediting(struct quote *quote, struct cell cell)
{
    struct phrase words = phrase_of(cell.text);
    enum crediting said = quote->offer.prepay_credited;
    quote->offer.prepay_credited = crediting_in(&words);
    if (said != CREDITED_BLANK && said != quote->offer.prepay_credited)
        return quote_fail(quote, cell, "disagrees with the prepayment's own words; correct one");
    return (quote->offer.prepay_credited != CREDITED_BLANK &&
            !(phrase_has(&words, "first") && phrase_has(&words, "last"))) ||
           quote_fail(quote, cell, "is not evenly, first or last");
}

static bool read_payment_days(struct quote *quote, struct cell cell)
{
    struct phrase words = phrase_of(cell.text);
    if (phrase_is(&words, "all upfront|upfront|prepaid|fully prepaid") &&
        offer_is_commitment(&quote->offer)) {
        quote->offer.prepay_share = 1;
        return true;
    }
    if (strchr(cell.text, '%') && phrase_has(&words, "upfront|up front|prepaid|down|deposit") &&
        !quote_cell(quote, QUOTE_PREPAY).text[0] && !is_beside_commitments(quote))
        return read_prepay(quote, cell);
    struct quantity quantity = quantity_of(cell.text);
    if (!quantity.number.text[0] ||
        phrase_take(&quantity.words, "month in advance|quarterly in advance|year in advance"))
        quote_keep_as_note(quote, cell);
    if (!quantity.number.text[0])
        return true;
    words = phrase_of(quantity.number.text);
    double days = phrase_number(&words, 0);
    phrase_take(&quantity.words,
                "net|n|day|from invoice|after invoice|date|month in arrears|in arrears");
    quote->offer.payment_days = (int)lesser(days, LONGEST_PAYMENT_DAYS);
    return (!quantity.words.count && words.count == 1 && days == quote->offer.payment_days) ||
           quote_fail(quote, cell, "is not a time to pay of up to %d days; write it like net 30",
                      LONGEST_PAYMENT_DAYS);
}

/* AWS's words for it, where no other cell says what is paid ahead. */
static bool read_payment_option(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct cell cell = quote_cell(quote, QUOTE_VARIANT);
    struct phrase words = phrase_of(cell.text);
    if (cell.heading->is_own || !offer_is_commitment(offer) || offer->upfront_micros > 0 ||
        share_or_none(offer->prepay_share) > 0)
        return true;
    if (phrase_has(&words, "all upfront|full upfront|fully prepaid"))
        offer->prepay_share = 1;
    return !phrase_has(&words, "partial upfront") ||
           quote_fail(quote, cell,
                      "does not say how much is paid ahead; give a column of prepayments, as in "
                      "50%%, or of upfront fees");
}

bool quote_read_payments(struct quote *quote)
{
    static const struct {
        enum quote_field field;
        bool (*read)(struct quote *quote, struct cell cell);
    } readers[] = {{QUOTE_UPFRONT, read_upfront},
                   {QUOTE_PREPAY, read_prepay},
                   {QUOTE_PREPAY_DUE, read_prepay_due},
                   {QUOTE_PREPAY_CREDITED, read_crediting},
                   {QUOTE_PAYMENT, read_payment_days}};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        struct cell cell = quote_cell(quote, readers[i].field);
        bool applies = readers[i].field == QUOTE_PAYMENT || !is_beside_commitments(quote);
        double before = share_or_none(quote->offer.prepay_share);
        if (cell.text[0] && applies && !quote_says_none(cell) && !readers[i].read(quote, cell))
            return false;
        if (before > 0 && fabs(quote->offer.prepay_share - before) > 0.005)
            return quote_fail(quote, cell,
                              "disagrees with the row's prepayment of %g%%; correct one",
                              100 * before);
    }
    if (is_beside_commitments(quote))
        quote->offer.ramp = quote->offer.price_ramp = "";
    return read_payment_option(quote);
}
