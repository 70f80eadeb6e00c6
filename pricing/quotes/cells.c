/* The cells of a quote's row, as text, amounts and shares. */
#include <string.h>

#include "pricing/batch/exchange.h"
#include "pricing/quotes/row.h"

struct cell quote_cell_at(const struct quote *quote, size_t position)
{
    const struct heading *heading = &quote->sheet->headings[position];
    const char *text = grid_cell(quote->row, position);
    const char *mapped = quote_mapped(quote->sheet->batch->options->maps, text);
    bool is_prose = heading->field >= QUOTE_SLA && heading->field <= QUOTE_NOTES;
    text = mapped ? mapped : text;
    if (is_prose
            ? text_same_name(text, "")
            : record_text_is_blank(text) ||
                  text_choice((const char *const[]){"tbd", "tbc", "not stated", NULL}, text) >= 0)
        text = "";
    return (struct cell){text, heading};
}

struct cell quote_cell(const struct quote *quote, enum quote_field field)
{
    size_t position = quote->sheet->positions[field];
    struct cell fill = quote_sheet_fill(quote->sheet, field, quote->row->number);
    if (quote->is_per_token && quote_field_is_for_machines(field))
        return (struct cell){"", fill.heading};
    fill = quote->said[field].text ? quote->said[field] : fill;
    if (field == quote->preferred)
        return fill;
    if (position == SHEET_NO_COLUMN && field == QUOTE_CHIP && !fill.text[0])
        position = quote->sheet->positions[QUOTE_MODEL]; /* one column for GPUs and for LLMs */
    if (position == SHEET_NO_COLUMN)
        return fill;
    struct cell cell = quote_cell_at(quote, position);
    return cell.text[0] || !fill.text[0] ? cell : fill;
}

bool quote_fail(const struct quote *quote, struct cell cell, const char *format, ...)
{
    struct arena scratch = {0};
    va_list args;
    va_start(args, format);
    error_fill(quote->err, "", 0, "%.60s: '%.60s' %s", cell.heading->title, cell.text,
               arena_vprintf(&scratch, format, args));
    va_end(args);
    arena_free(&scratch);
    return false;
}

bool quote_needs_unit(const struct quote *quote, struct cell cell, const char *noun,
                      const char *one, const char *other)
{
    const char *title = cell.heading->title;
    return quote_fail(quote, cell,
                      "could be %s or %s; say which with --map '%.60s=%s %s' or '%.60s=%s %s'", one,
                      other, title, noun, one, title, noun, other);
}

bool quote_is_bound(const char *text)
{
    return strpbrk(text, "<>") || strstr(text, "\u2264") || strstr(text, "\u2265");
}

/* A rate may well have three decimals, but "25.000" for a fee or a month is as likely thousands. */
static enum decimal_mark mark_for(const struct quote *quote, struct cell cell, struct unit unit)
{
    enum quote_field field = cell.heading->field;
    enum decimal_mark mark = quote->sheet->notation.mark;
    bool is_sum = field == QUOTE_UPFRONT || field == QUOTE_CREDITS || field == QUOTE_INSTALL ||
                  field == QUOTE_MONTHLY_FEE || field == QUOTE_SETUP_FEE ||
                  (field == QUOTE_PRICE && unit.period >= PERIOD_MONTH);
    bool is_in_dollars =
        text_equal(unit.currency.code, "$") || text_equal(unit.currency.code, "USD");
    struct label number = quantity_number(cell.text);
    is_sum |=
        field == QUOTE_MIN || field == QUOTE_PREPAY ||
        (field == QUOTE_PRICE && (quote_is_sum(cell.heading) || quote->sheet->sells_hardware));
    bool is_open = is_sum && !cell.heading->is_own && !strpbrk(number.text, "kKMBb%");
    if (is_sum && is_in_dollars && mark == DECIMAL_LIKELY_POINT && strchr(number.text, ','))
        return DECIMAL_POINT; /* no sum in dollars has three decimals after a comma */
    return mark == DECIMAL_LIKELY_POINT && is_open ? DECIMAL_UNKNOWN : mark;
}

bool quote_amount(const struct quote *quote, struct cell cell, const char *allowed,
                  struct amount *out)
{
    struct quantity quantity = quantity_of(cell.text);
    *out = (struct amount){.words = quantity.words};
    if (allowed)
        phrase_take(&quantity.words, allowed);
    struct unit tokens = {.tokens = field_prices_tokens(cell.heading->field)
                                        ? unit_take_tokens(&quantity.words, true)
                                        : 0};
    out->unit = unit_and(unit_or(unit_take(&quantity.words), tokens), cell.heading->unit);
    const char *plus = strchr(cell.text, '+');
    bool has_plus =
        plus && (!strchr(quantity.number.text, '+') || strchr(plus + 1, '+')); /* not 1E+00 */
    bool is_data = cell.heading->field == QUOTE_STORAGE || cell.heading->field == QUOTE_EGRESS;
    if (!quantity.number.text[0] || quantity.words.count || quote_is_bound(cell.text) || has_plus ||
        (out->unit.gb > 0 && !is_data))
        return quote_fail(quote, cell, "is not one number with its unit");
    if (!decimal_parse(quantity.number.text, mark_for(quote, cell, out->unit), &out->number,
                       quote->err))
        return error_set(
            quote->err, "%.60s: %s%s", cell.heading->title, quote->err->cause,
            strstr(quote->err->cause, "could be") ? ", or give --decimal point or comma" : "");
    out->value = decimal_value(out->number);
    if (out->unit.is_confused)
        return quote_fail(quote, cell,
                          "and its heading give units that disagree; correct one, or "
                          "rename the column with --map");
    return out->value >= 0 || quote_fail(quote, cell, "is negative");
}

bool quote_usd(struct quote *quote, struct cell cell, const struct amount *amount, int64_t times,
               int64_t parts, int64_t *micros)
{
    struct batch *batch = quote->sheet->batch;
    struct currency currency =
        unit_or(amount->unit, (struct unit){.currency = quote->currency}).currency;
    double rate = 1;
    if (amount->number.is_percent || amount->unit.is_percent)
        return quote_fail(quote, cell, "is a percentage, where an amount is expected");
    if ((amount->value > 0 && !exchange_rate(batch, currency, &rate, quote->err)) ||
        !exchange_micros(amount->number, rate, times, parts, micros, quote->err))
        return error_set(quote->err, "%.60s: %s", cell.heading->title, quote->err->cause);
    if (exchange_is_usd(currency) || amount->value == 0)
        return true;
    if (!quote->offer.original_currency[0] || field_is_price(cell.heading->field)) {
        quote->offer.original_currency = batch_text(batch, currency.code);
        quote->offer.usd_rate = rate;
    }
    if (!field_is_price(cell.heading->field))
        buffer_printf(&quote->original, "; %s %s %s", cell.heading->title,
                      number_exact(amount->value).text, currency.code);
    return true;
}

bool quote_share(const struct quote *quote, struct cell cell, const struct amount *amount,
                 double *share)
{
    bool counts_percent = amount->unit.is_percent && !amount->number.is_percent;
    *share = counts_percent ? amount->value / 100 : amount->value;
    if (counts_percent && amount->value > 0 && amount->value < 1)
        return quote_fail(quote, cell, "could be %g%% or %g%%; write it with its %% sign",
                          amount->value, 100 * amount->value);
    bool is_bare = !amount->unit.is_percent && !amount->number.is_percent;
    if (is_bare && *share > 0 &&
        (amount->unit.period || amount->unit.basis || amount->unit.currency.code[0]))
        return quote_fail(quote, cell, "is not a share; write it like 20%%");
    if (is_bare && *share == 1 && !cell.heading->is_own)
        return quote_fail(quote, cell, "could be 1%% or 100%%; write it with its %% sign");
    if (is_bare && *share > 1)
        return quote_fail(quote, cell,
                          "is not a share from 0 to 1; write it like 20%%, or give --map "
                          "'%.60s=%.*s %%'",
                          cell.heading->title,
                          (int)strcspn(quote_fields[cell.heading->field].name, "_"),
                          quote_fields[cell.heading->field].name);
    return *share <= 1 || quote_fail(quote, cell, "is over 100%%");
}

bool quote_chips_in(const struct quote *quote, struct cell cell, enum basis basis, int64_t *chips)
{
    const struct offer *offer = &quote->offer;
    const struct chip *chip = catalog_chip(&quote->sheet->batch->names, offer->chip);
    int rack =
        offer->chips_per_instance == CHIPS_PER_RACK / 2 ? CHIPS_PER_RACK / 2 : CHIPS_PER_RACK;
    const int64_t counts[] = {
        [BASIS_UNSTATED] = offer->chips_per_instance,
        [BASIS_CHIP] = 1,
        [BASIS_NODE] = offer->chips_per_instance,
        [BASIS_RACK] = chip && chip->scale_up_domain == CHIPS_PER_RACK ? rack : 0,
        [BASIS_CONTRACT] = (int64_t)quote->instances * offer->chips_per_instance,
    };
    *chips = counts[basis];
    if (*chips > 0 && offer->chips_per_instance > 0)
        return true;
    if (basis == BASIS_RACK)
        return quote_fail(quote, cell,
                          "goes by the rack, and only an NVL72 has a known size; give "
                          "the rack's chips as chips_per_instance, with --unit node-hour "
                          "or the like");
    if (offer->chips_per_instance < 1)
        return quote_fail(quote, cell,
                          "needs the chips in a node; give --set chips_per_instance=N");
    return quote_fail(quote, cell,
                      "is for the whole contract, and the row does not say how many "
                      "that buys; give --set nodes=N");
}

bool quote_says_none(struct cell cell)
{
    return phrase_text_is(cell.text, "none|no|nil|nothing|not required|not applicable|waived|free|"
                                     "included|incl|no charge|no upfront|no prepay|no prepayment");
}

bool quote_keep_as_note(struct quote *quote, struct cell cell)
{
    const char *notes = quote->offer.notes;
    if (strstr(notes, cell.text))
        return true;
    quote->offer.notes = arena_printf(&quote->sheet->batch->arena, "%s%s%s: %s", notes,
                                      notes[0] ? "; " : "", cell.heading->title, cell.text);
    batch_note_once(quote->sheet->batch,
                    "%s: column '%.60s' has text that is kept in the notes, "
                    "and not costed",
                    quote->sheet->sheet->file, cell.heading->title);
    return true;
}

struct label quote_row_suffix(const struct quote *quote)
{
    return quote->row->number ? label_printf(":%ld", quote->row->number) : (struct label){""};
}

void quote_assume(const struct quote *quote, const char *format, ...)
{
    struct batch *batch = quote->sheet->batch;
    struct arena scratch = {0};
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&scratch, format, args);
    va_end(args);
    if (batch_is_first(batch, quote->sheet->sheet->file, text))
        lines_add(&batch->notes, "%s%s: %s", quote->sheet->sheet->file,
                  quote_row_suffix(quote).text, text);
    arena_free(&scratch);
}
