/* Rows that are the years or phases of one deal. Each is read as an offer, and the later ones then
 * become steps in the first one's ramps. */
#include <math.h>
#include <string.h>

#include "planner/catalog/contract.h"
#include "pricing/quotes/row.h"

struct phase phase_named(const char *text, enum period unit)
{
    struct quantity when = quantity_of(text);
    struct phrase number = phrase_of(when.number.text);
    double count = phrase_number(&number, 0);
    int each = phrase_take(&when.words, "q|quarter") ? 3 : 1;
    bool has_months = phrase_take(&when.words, "month|m");
    each = phrase_take(&when.words, "year") || (unit == PERIOD_YEAR && each == 1 && !has_months)
               ? 12
               : each;
    bool is_open = phrase_take(&when.words, "from|onwards|onward|on|starting") || strchr(text, '+');
    phrase_take(&when.words, "to|through");
    double last = when.words.count == 1 ? phrase_number(&when.words, 0) : count;
    if (count < 1 || last < count || last * each > MAX_TERM_MONTHS || count != floor(count) ||
        when.words.count > 1)
        return (struct phase){BLANK, BLANK};
    return (struct phase){((int)count - 1) * each,
                          when.words.count || (each > 1 && !is_open) ? (int)last * each : BLANK};
}

/* "Year 1" and "1-3" can only be phases. Bare numbers under "Year" or "Month" are, if they count up
 * from 1; under "Years" they are terms to choose from. */
bool phases_are_in(const struct sheet *sheet, size_t position)
{
    const char *title = sheet->header.cells[position];
    bool is_year = text_same_name(title, "year");
    bool has_first = false;
    bool has_later = false;
    for (size_t r = 0; r < sheet->grid.count; r++) {
        const char *text = grid_cell(&sheet->grid.items[r], position);
        struct phase phase = phase_named(text, PERIOD_MONTH);
        if (phase.first == 0 && (text[0] > '9' || (text[0] == '1' && phase.end != BLANK &&
                                                   !phrase_text_is(text, "1 year"))))
            return true;
        has_first |= text_equal(text, "1");
        has_later |= is_year ? text_equal(text, "2") : phase.first > 0;
    }
    return has_first && has_later && (is_year || text_same_name(title, "month"));
}

bool quote_read_phase(struct quote *quote)
{
    struct cell cell = quote_cell(quote, QUOTE_PHASE);
    struct phrase title = phrase_of(cell.heading->title);
    if (!cell.text[0])
        return true;
    bool has_unit = phrase_has(&title, "year|month") || cell.text[strspn(cell.text, "0123456789")];
    quote->phase = phase_named(cell.text, phrase_has(&title, "year") ? PERIOD_YEAR : PERIOD_MONTH);
    quote->stated_months = quote->offer.term_months;
    if (!has_unit || quote->phase.first == BLANK)
        return quote_fail(quote, cell,
                          "does not say which months the row is for; write it like months 1-3");
    if (quote->offer.term_months == BLANK)
        quote->offer.term_months = int_max(quote->phase.end, quote->phase.first + 1);
    return int_max(quote->phase.end, quote->phase.first + 1) <= quote->offer.term_months ||
           quote_fail(quote, cell, "is past the term of %d months", quote->offer.term_months);
}

static bool is_same_deal(const struct offer *a, const struct offer *b)
{
    return text_equal(a->provider, b->provider) && text_equal(a->instance, b->instance) &&
           text_equal(a->region, b->region) && a->purchase == b->purchase;
}

/* A ramp that is still flat starts from the first phase's value. */
static const char *with_step(const char *text, bool is_money, int64_t first, struct ramp_step step,
                             struct arena *arena)
{
    struct buffer out = {0};
    if (!text[0] && first == step.value)
        return text;
    if (text[0])
        buffer_printf(&out, "%s", text);
    else
        ramp_write(&(struct ramp){1, {{0, first}}}, is_money, &out);
    buffer_printf(&out, "; ");
    ramp_write(&(struct ramp){1, {step}}, is_money, &out);
    return buffer_finish(&out, arena);
}

static bool extend(struct offer *offer, const struct quote *later)
{
    static const char *const stepped[] = {"usd_per_hour",  "term_months",    "min_instances",
                                          "max_instances", "ramp",           "price_ramp",
                                          "name",          "available_from", NULL};
    struct arena *arena = &later->sheet->batch->arena;
    struct cell cell = quote_cell(later, QUOTE_PHASE);
    struct offer own = later->offer;
    for (const struct column *c = offer_record.columns;
         c < offer_record.columns + offer_record.column_count; c++)
        if (record_get(c, &own).is_blank)
            record_set(c, &own, record_get(c, offer));
    const char *column = quote_difference(offer, &own, stepped);
    if (column || (offer->min_instances == BLANK) != (own.min_instances == BLANK))
        return quote_fail(later, cell,
                          "is a later phase, with another %s than the first; only the quantity and "
                          "the price may change",
                          column ? column : "kind of quantity");
    int first = later->phase.first;
    offer->ramp = with_step(offer->ramp, false, offer->min_instances,
                            (struct ramp_step){first, own.min_instances}, arena);
    offer->price_ramp = with_step(offer->price_ramp, true, offer->hourly_micros,
                                  (struct ramp_step){first, own.hourly_micros}, arena);
    offer->max_instances = int_max(offer->max_instances, own.max_instances);
    offer->term_months = int_max(offer->term_months, own.term_months);
    return offer_check(offer, later->err);
}

bool phases_join(struct quote_sheet *sheet, const struct quote *later)
{
    struct cell cell = quote_cell(later, QUOTE_PHASE);
    for (size_t i = sheet->deals.count; i-- > 0 && sheet->deals.count - i <= 100;) {
        struct deal_read *deal = &sheet->deals.items[i];
        struct offer *offer = &sheet->batch->offers.items[deal->place].offer;
        if (deal->phase.first == BLANK || !is_same_deal(offer, &later->offer))
            continue;
        if (deal->phase.end == BLANK ? later->phase.first <= deal->phase.first
                                     : later->phase.first != deal->phase.end)
            break;
        deal->phase = later->phase;
        return extend(offer, later);
    }
    return quote_fail(later, cell, "does not follow on from an earlier phase of the same deal");
}

void phases_finish(const struct quote_sheet *sheet)
{
    for (size_t i = 0; i < sheet->deals.count; i++) {
        const struct deal_read *deal = &sheet->deals.items[i];
        struct error err;
        if (deal->phase.first == BLANK || deal->phase.end != BLANK || deal->stated_months != BLANK)
            continue;
        error_fill(&err, sheet->sheet->file, deal->row->number,
                   "%.60s: the rows are the phases of one deal, and nothing says when it ends; "
                   "give its term with --set term=MONTHS",
                   sheet->headings[sheet->positions[QUOTE_PHASE]].title);
        batch_reject(sheet->batch, &err);
        sheet->batch->is_spoilt = true;
    }
}
