/* What a quote says about money, apart from its price, in two steps of reading a row:
 *
 *   quote_read_payments  when the money is due: upfront, prepayment and days to pay
 *   quote_read_extras    credits, support, fees, storage and egress */
#include <math.h>
#include <string.h>

#include "planner/catalog/contract.h"
#include "pricing/quotes/row.h"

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

#define PREPAY_WORDS                                                                               \
    "down payment|up front|in advance|pre "                                                        \
    "paid|at|on|upon|due|and|upfront|prepaid|prepay|prepayment|tcv|"                               \
    "total|contract|value|down|deposit|paid|payable|payment|required|requires|assumes|price|"      \
    "prices|is|billed|invoiced"

/* "Paid in full at signing", or "quarterly in advance", which is each quarter in full. */
static bool read_paid_in_full(struct quote *quote, struct cell cell)
{
    struct phrase words = phrase_of(cell.text);
    int months = phrase_take(&words, "semi year|half year|semiannually")
                     ? 6
                     : 3 * phrase_take(&words, "quarterly");
    months = phrase_take(&words, "year") ? 12 : months;
    bool is_whole = phrase_has(&words, "all|full|fully|prepaid|pre paid|upfront|up front") ||
                    (months && phrase_has(&words, "advance"));
    bool is_at_signing = phrase_has(&words, "signing|signature|order|execution");
    phrase_take(&words, DUE_WORDS "|" PREPAY_WORDS "|in full|all|full|fully|the|term");
    if (words.count || !is_whole)
        return false;
    quote->offer.prepay_share = 1;
    if (months && months < quote->offer.term_months)
        quote->offer.prepay_due =
            arena_printf(&quote->sheet->batch->arena, "every %d months", months);
    else if (is_at_signing)
        quote->offer.prepay_due = "signing";
    return true;
}

/* "20%", "3 months", "$500,000", "25% at signing, credited last". */
static bool read_prepay(struct quote *quote, struct cell cell)
{
    struct offer *offer = &quote->offer;
    struct amount amount;
    if (!strpbrk(cell.text, "0123456789") && read_paid_in_full(quote, cell))
        return true;
    if (!quote_amount(quote, cell, DUE_WORDS "|" CREDITING_WORDS "|" PREPAY_WORDS, &amount))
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

/* An upfront sum is a prepayment if the row's total is the rent alone. With no total, it is one if
 * it is exactly a round share of the rent. */
static bool is_part_of_the_rent(const struct quote *quote, struct cell cell, struct amount amount)
{
    double rent_usd = contract_paper_total(&quote->offer, quote->instances).rent_usd;
    double total_usd = quote_stated_total_usd(quote);
    double twentieths = 20 * amount.value / rent_usd;
    if (cell.heading->is_own || !(rent_usd > 0) || amount.value <= 0 ||
        (amount.unit.basis && amount.unit.basis != BASIS_CONTRACT))
        return false;
    return isnan(total_usd)
               ? twentieths >= 1 && twentieths <= 20 && fabs(twentieths - round(twentieths)) < 1e-5
               : fabs(total_usd - rent_usd) < fabs(total_usd - rent_usd - amount.value);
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
    if (is_part_of_the_rent(quote, cell, amount))
        return share_of_amount(quote, cell, &amount);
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
    if (lead.term_unit >= PERIOD_MONTH && phrase_is(&words, "every"))
        quote->offer.prepay_due = arena_printf(
            arena, "every %g months", lead.term * (lead.term_unit == PERIOD_YEAR ? 12 : 1));
    else if (!lead.term_unit && phrase_is(&words, "signing|signature|order|execution"))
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

static bool read_days(struct quote *quote, struct cell cell)
{
    struct quantity quantity = quantity_of(cell.text);
    struct phrase number = phrase_of(quantity.number.text);
    double days = phrase_number(&number, 0);
    phrase_take(
        &quantity.words,
        "month in advance|month in arrears|in arrears|net|n|day|from invoice|after invoice|date");
    quote->offer.payment_days = (int)double_min(days, MAX_PAYMENT_DAYS);
    return (!quantity.words.count && number.count == 1 && days == quote->offer.payment_days) ||
           quote_fail(quote, cell, "is not a time to pay of up to %d days; write it like net 30",
                      MAX_PAYMENT_DAYS);
}

/* "Net 30", "annually in advance", or both: "50% upfront, balance net 30". */
static bool read_payment_terms(struct quote *quote, struct cell cell)
{
    struct saying saying = prose_read(cell.heading->title, cell.text, quote->scratch);
    bool has_days = false;
    bool ok = !saying.unclear || quote_fail(quote, cell, UNCLEAR_PROSE);
    for (const struct cell *said = saying.cells; ok && said < saying.cells + saying.count; said++) {
        has_days |= said->heading->field == QUOTE_PAYMENT;
        if (said->heading->field == QUOTE_PAYMENT)
            ok = read_days(quote, *said);
        else if (said->heading->field == QUOTE_PREPAY && !is_beside_commitments(quote))
            ok = read_prepay(quote, *said);
    }
    if (!ok || has_days || (saying.count && saying.cells->heading->field == QUOTE_PREPAY))
        return ok;
    if (strpbrk(cell.text, "0123456789"))
        return read_days(quote, cell);
    struct phrase words = phrase_of(cell.text);
    if (phrase_has(&words, "quarterly|year") && !phrase_has(&words, "arrears"))
        return quote_fail(quote, cell, "could be in advance or in arrears; write which");
    return phrase_has(&words, "month") || quote_keep_as_note(quote, cell);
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
                   {QUOTE_PAYMENT, read_payment_terms}};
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
    ok = ok && quote_check_fee(quote, cell, &micros);
    if (micros || amount.value == 0)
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

static bool read_system_support(struct quote *quote, struct cell cell)
{
    struct amount amount;
    return quote_amount(quote, cell, NULL, &amount) &&
           quote_usd(quote, cell, &amount, 1, 1, &quote->offer.support_micros);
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

static const struct {
    enum quote_field field;
    bool reads_none; /* "none" and "included" say something here */
    bool (*read)(struct quote *quote, struct cell cell);
} extras[] = {
    {QUOTE_CREDITS, false, read_credits},
    {QUOTE_SETUP_FEE, false, read_setup_fee},
    {QUOTE_INSTALL, false, read_install},
    {QUOTE_MONTHLY_FEE, false, read_recurring_fee},
    {QUOTE_SUPPORT, false, read_support},
    {QUOTE_STORAGE, true, read_data_rate},
    {QUOTE_EGRESS, true, read_data_rate},
    {QUOTE_GUARANTEED, true, read_guarantee},
    {QUOTE_SYSTEM_SUPPORT, false, read_system_support},
};

bool quote_read_extra(struct quote *quote, struct cell cell)
{
    for (size_t i = 0; cell.text[0] && i < COUNT_OF(extras); i++)
        if (extras[i].field == cell.heading->field &&
            (extras[i].reads_none || !quote_says_none(cell)))
            return extras[i].read(quote, cell);
    return true;
}

bool quote_read_extras(struct quote *quote)
{
    for (size_t i = 0; i < COUNT_OF(extras); i++)
        if (!quote_read_extra(quote, quote_cell(quote, extras[i].field)))
            return false;
    if (quote_says_none(quote_cell(quote, QUOTE_INSTALL)) && offer_is_owned(&quote->offer))
        quote->offer.install_micros = 0;
    return true;
}
