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
                                "total|contract|value",
                      &amount))
        return false;
    if (phrase_has(&amount.words, "signing|signature|order|execution"))
        offer->prepay_due = "signing";
    bool is_share = amount.number.is_percent || amount.unit.is_percent;
    if (phrase_has(&amount.words, "credited|applied|first|last|final"))
        offer->prepay_credited = crediting_in(&amount.words);
    if (!is_share && amount.unit.period == PERIOD_MONTH && !amount.unit.currency.code[0]) {
        offer->prepay_share = amount.value / int_max(1, offer->term_months);
        return offer->prepay_share <= 1 || quote_fail(quote, cell, "is longer than the term");
    }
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
    quote->offer.prepay_credited = crediting_in(&words);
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
    struct quantity quantity = quantity_of(cell.text);
    if (!quantity.number.text[0])
        return quote_keep_as_note(quote, cell);
    words = phrase_of(quantity.number.text);
    double days = phrase_number(&words, 0);
    phrase_take(&quantity.words,
                "net|n|day|from invoice|after invoice|date|month in arrears|in arrears");
    quote->offer.payment_days = (int)lesser(days, LONGEST_PAYMENT_DAYS);
    return (!quantity.words.count && words.count == 1 && days == quote->offer.payment_days) ||
           quote_fail(quote, cell, "is not a time to pay of up to %d days; write it like net 30",
                      LONGEST_PAYMENT_DAYS);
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
        if (cell.text[0] && applies && !quote_says_none(cell) && !readers[i].read(quote, cell))
            return false;
    }
    if (is_beside_commitments(quote))
        quote->offer.ramp = quote->offer.price_ramp = "";
    return true;
}
