/* What a quote says about money and time, apart from its price, in three steps of reading a row:
 *
 *   quote_read_dates     when it was made, when it can start, when it and its credits run out
 *   quote_read_payments  when the money is due: upfront, prepayment and days to pay
 *   quote_read_extras    credits, support, fees, storage and egress */
#include <math.h>
#include <string.h>

#include "planner/catalog/contract.h"
#include "pricing/quotes/row.h"

enum { MAX_WAIT_DAYS = 3640 };

/* Of "12 weeks", or a bare number under a heading with a unit. Negative if it is neither. */
static double days_in(struct cell cell, const char *allowed)
{
    struct phrase words = phrase_of(cell.text);
    phrase_take(&words, allowed);
    struct deal deal = deal_take(&words);
    if (!deal.term_unit && words.count == 1 && period_hours(cell.heading->unit.period)) {
        deal = (struct deal){PURCHASE_BLANK, phrase_number(&words, 0), cell.heading->unit.period};
        words.count = 0;
    }
    double days = deal.term * period_hours(deal.term_unit) / HOURS_PER_DAY;
    return deal.term_unit && !words.count && days <= MAX_WAIT_DAYS && cell.text[0] != '-' ? days
                                                                                          : -1;
}

static struct date quoted_on(const struct quote *quote)
{
    const struct batch *batch = quote->sheet->batch;
    return quote->offer.as_of.day ? quote->offer.as_of : batch_date(batch, batch_file(batch));
}

/* A time such as "30 days" counts from the quote's own date. */
static bool read_date(struct quote *quote, struct cell cell, struct date *out)
{
    if (!cell.text[0] || quote_says_none(cell) ||
        phrase_text_is(cell.text, "now|immediate|immediately|asap|today|available now|yes|in stock|"
                                  "never|no expiry|on signing"))
        return true;
    double days = days_in(cell, "in|within|valid|for|from issue|from quote date");
    if (days >= 0) {
        *out = (struct date){quoted_on(quote).day + (int)round(days)};
        quote_assume(quote, "'%.60s' is counted from the quote's date, %s", cell.text,
                     date_label(quoted_on(quote)).text);
        return true;
    }
    if (date_parse(cell.text, quote->sheet->notation.order, out, quote->err))
        return true;
    if (cell.heading->is_loose && (!strpbrk(cell.text, "0123456789") || strchr(cell.text, '%')))
        return quote_keep_as_note(quote, cell); /* "Availability: 99.9%" */
    return error_set(
        quote->err, "%.60s: %s%s", cell.heading->title, quote->err->cause,
        strstr(quote->err->cause, "could be") ? ", or give --dates day-first or month-first" : "");
}

static bool read_credits_expire(struct quote *quote)
{
    struct arena *arena = &quote->sheet->batch->arena;
    struct cell cell = quote_cell(quote, QUOTE_CREDITS_EXPIRE);
    double days = days_in(cell, "after|in|within|first|from start|from the start");
    struct date date = {0};
    if (days >= 0) {
        double months = floor(days * HOURS_PER_DAY / HOURS_PER_MEAN_MONTH + 0.2);
        quote->offer.credits_expire = arena_printf(arena, "%s", number_of(months, "month").text);
        return months >= 1 || quote_fail(quote, cell, "is under a month");
    }
    if (!phrase_text_is(cell.text, "end of term|term end|end of contract") &&
        !read_date(quote, cell, &date))
        return false;
    quote->offer.credits_expire = date.day ? arena_printf(arena, "%s", date_label(date).text) : "";
    return true;
}

static bool read_lead_time(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct cell cell = quote_cell(quote, QUOTE_LEAD_TIME);
    if (!cell.text[0])
        return true;
    bool is_at_once =
        quote_says_none(cell) || phrase_text_is(cell.text, "0|in stock|immediate|now");
    double days = is_at_once ? 0 : days_in(cell, "about|from order|aro");
    if (days < 0)
        return quote_fail(quote, cell, "is not one length of time; write it like 12 weeks");
    offer->lead_time_weeks = days / 7;
    if (!offer_is_owned(offer) && !offer->available_from.day && days > 0) {
        offer->available_from = (struct date){quoted_on(quote).day + (int)ceil(days)};
        quote_assume(quote, "the lead time is counted from the quote's date, %s",
                     date_label(quoted_on(quote)).text);
    }
    return true;
}

bool quote_read_dates(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    return read_date(quote, quote_cell(quote, QUOTE_AS_OF), &offer->as_of) &&
           read_date(quote, quote_cell(quote, QUOTE_START), &offer->available_from) &&
           read_date(quote, quote_cell(quote, QUOTE_VALID_UNTIL), &offer->valid_until) &&
           read_lead_time(quote) && read_credits_expire(quote);
}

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
                          double_max(1, (double)offer_effective_hourly_micros(&hourly_only));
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
    quote->offer.payment_days = (int)double_min(days, MAX_PAYMENT_DAYS);
    return (!quantity.words.count && words.count == 1 && days == quote->offer.payment_days) ||
           quote_fail(quote, cell, "is not a time to pay of up to %d days; write it like net 30",
                      MAX_PAYMENT_DAYS);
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

/* An amount that is paid once, for the whole contract. */
static bool read_lump(struct quote *quote, struct cell cell, int64_t *micros)
{
    struct amount amount;
    int64_t chips = 1;
    int64_t all_chips = 1;
    if (!quote_amount(quote, cell, "credits|credit", &amount))
        return false;
    if (period_hours(amount.unit.period))
        return quote_fail(quote, cell, "recurs, where one amount is expected; give its sum");
    bool is_each = amount.unit.basis && amount.unit.basis != BASIS_CONTRACT;
    if (is_each && !cell.heading->unit.basis && !phrase_has(&amount.words, "per|each|a"))
        return quote_fail(quote, cell, "is not an amount of money");
    return (!is_each || (quote_chips_in(quote, cell, amount.unit.basis, &chips) &&
                         quote_chips_in(quote, cell, BASIS_CONTRACT, &all_chips))) &&
           quote_usd(quote, cell, &amount, all_chips, chips, micros);
}

static bool read_credits(struct quote *quote, struct cell cell)
{
    return read_lump(quote, cell, &quote->offer.credits_micros);
}

static bool read_setup_fee(struct quote *quote, struct cell cell)
{
    int64_t micros = 0;
    bool ok = read_lump(quote, cell, &micros);
    quote->offer.setup_fee_micros = amount_or_none(quote->offer.setup_fee_micros) + micros;
    return ok;
}

static bool read_install(struct quote *quote, struct cell cell)
{
    struct amount amount;
    int64_t chips;
    if (!offer_is_owned(&quote->offer) && !cell.heading->is_own)
        return read_setup_fee(quote, cell);
    if (!quote_amount(quote, cell, NULL, &amount))
        return false;
    if (!amount.unit.basis && amount.value > 0 && quote->instances != 1)
        return quote_needs_unit(quote, cell, "installation", "per node", "in total");
    return quote_chips_in(quote, cell, amount.unit.basis, &chips) &&
           quote_usd(quote, cell, &amount, quote->offer.chips_per_instance, chips,
                     &quote->offer.install_micros);
}

static bool read_recurring_fee(struct quote *quote, struct cell cell)
{
    struct amount amount;
    int64_t micros = 0;
    if (!quote_amount(quote, cell, "flat|fixed", &amount))
        return false;
    if (amount.unit.period == PERIOD_TERM)
        return read_setup_fee(quote, cell);
    if (!amount.unit.period && amount.value > 0)
        return quote_needs_unit(quote, cell,
                                cell.heading->field == QUOTE_SUPPORT ? "support" : "fee",
                                "per month", "one-time");
    if (amount.unit.basis && amount.unit.basis != BASIS_CONTRACT)
        return quote_fail(quote, cell,
                          "goes by the machine; add it to the price, or if it is the "
                          "price give --map '%.60s=price %s'",
                          cell.heading->title, unit_label(amount.unit).text);
    bool ok = quote_usd(quote, cell, &amount, HOURS_PER_MEAN_MONTH,
                        int_max(1, period_hours(amount.unit.period)), &micros);
    quote->offer.monthly_fee_micros = amount_or_none(quote->offer.monthly_fee_micros) + micros;
    return ok;
}

static bool read_support(struct quote *quote, struct cell cell)
{
    struct amount amount;
    bool is_read = quote_amount(quote, cell, "spend|charges|fees|usage|bill|uplift", &amount);
    if (!is_read)
        return !cell.heading->is_own && !strpbrk(cell.text, "%$") &&
               !amount.unit.currency.code[0] &&
               quote_keep_as_note(quote, cell); /* "24x7 Enterprise" */
    bool is_share = amount.number.is_percent || amount.unit.is_percent;
    bool is_money = !is_share && (amount.unit.currency.code[0] || amount.value > 100 ||
                                  cell.heading->unit.period || phrase_has(&amount.words, "per"));
    if (!is_share && !is_money && amount.unit.period)
        return quote_keep_as_note(quote, cell); /* "3 years", "1 hour" */
    return is_money ? read_recurring_fee(quote, cell)
                    : quote_share(quote, cell, &amount, &quote->offer.support_share);
}

static bool read_data_rate(struct quote *quote, struct cell cell)
{
    bool is_storage = cell.heading->field == QUOTE_STORAGE;
    int64_t *micros =
        is_storage ? &quote->offer.storage_micros_per_gb_month : &quote->offer.egress_micros_per_gb;
    struct amount amount;
    if (quote_says_none(cell)) {
        *micros = is_storage && phrase_text_is(cell.text, "none|no") ? BLANK : 0;
        return true;
    }
    bool is_read = quote_amount(quote, cell, NULL, &amount);
    bool is_rate = amount.unit.currency.code[0] || cell.heading->says_rate ||
                   phrase_has(&amount.words, RATE_WORDS);
    if (!is_rate && (!is_read || amount.value > 1 || (amount.value > 0 && amount.unit.gb > 0)))
        return quote_keep_as_note(quote, cell); /* "30 TB NVMe" */
    if (!is_read)
        return false;
    if (amount.unit.gb == 0 && amount.value > 0)
        return quote_needs_unit(quote, cell, is_storage ? "storage" : "egress", "per GB", "per TB");
    int hours = is_storage ? period_hours(amount.unit.period) : 0;
    return quote_usd(quote, cell, &amount, (hours ? HOURS_PER_MEAN_MONTH : 1) * 1000000LL,
                     int_max(1, hours) * llround(double_max(1, amount.unit.gb) * 1e6), micros) &&
           (*micros <= money_from_usd(100) ||
            quote_fail(quote, cell, "is over $100 a GB; check its unit"));
}

static bool read_guarantee(struct quote *quote, struct cell cell)
{
    enum answer *answer = &quote->offer.capacity_guaranteed;
    *answer = answer_parse(cell.text);
    if (phrase_text_is(cell.text, "guaranteed|reserved|dedicated|firm|x|ja|oui"))
        *answer = ANSWER_YES;
    if (phrase_text_is(cell.text, "none|not guaranteed|best effort|best efforts|subject to "
                                  "availability|nein|non"))
        *answer = ANSWER_NO;
    return *answer != ANSWER_BLANK ||
           quote_fail(quote, cell, "is not yes or no; say which with --map '%.60s=yes'", cell.text);
}

bool quote_read_extras(struct quote *quote)
{
    static const struct {
        enum quote_field field;
        bool reads_none; /* "none" and "included" say something here */
        bool (*read)(struct quote *quote, struct cell cell);
    } readers[] = {
        {QUOTE_CREDITS, false, read_credits}, {QUOTE_SETUP_FEE, false, read_setup_fee},
        {QUOTE_INSTALL, false, read_install}, {QUOTE_MONTHLY_FEE, false, read_recurring_fee},
        {QUOTE_SUPPORT, false, read_support}, {QUOTE_STORAGE, true, read_data_rate},
        {QUOTE_EGRESS, true, read_data_rate}, {QUOTE_GUARANTEED, true, read_guarantee},
    };
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        struct cell cell = quote_cell(quote, readers[i].field);
        if (cell.text[0] && (readers[i].reads_none || !quote_says_none(cell)) &&
            !readers[i].read(quote, cell))
            return false;
    }
    if (quote_says_none(quote_cell(quote, QUOTE_INSTALL)) && offer_is_owned(&quote->offer))
        quote->offer.install_micros = 0;
    return true;
}
