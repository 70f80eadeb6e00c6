/* What a quote adds to its price, or takes off: credits, support, fees, storage and egress. */
#include <math.h>
#include <string.h>

#include "pricing/quote_row.h"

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
    if (quote->offer.purchase != PURCHASE_OWNED && !cell.heading->is_own)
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
                     int_max(1, hours) * llround(greater(1, amount.unit.gb) * 1e6), micros) &&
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
    if (quote_says_none(quote_cell(quote, QUOTE_INSTALL)) &&
        quote->offer.purchase == PURCHASE_OWNED)
        quote->offer.install_micros = 0;
    return true;
}
