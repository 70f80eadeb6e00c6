/* Turns each row of a quote sheet into offers.
 *
 * A sheet is read in three steps.
 *
 * Shape: shape.c makes each row one record. headings.c and columns.c say which column is which, and
 * remarks.c takes what titles, footnotes and other sheets say about every row.
 *
 * Meaning: each row goes through the steps in read_steps, in order, since a price per GPU needs the
 * node's size, and a prepaid amount needs the price. prose.c finds the terms in its notes. A step
 * that meets two possible readings fails, and says what would settle it.
 *
 * Reconcile: reconcile.c sets the row's figures against each other. phases.c and items.c then join
 * rows that are parts of one deal. */
#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"
#include "base/io/file.h"
#include "planner/catalog/discounts.h"
#include "pricing/batch/names.h"
#include "pricing/quotes/row.h"

static bool has_digits(const char *text)
{
    return strpbrk(text, "0123456789") != NULL;
}

static bool read_plain_fields(struct quote *quote)
{
    for (int f = FIRST_PLAIN_FIELD; f <= LAST_PLAIN_FIELD; f++) {
        struct cell cell = quote_cell(quote, (enum quote_field)f);
        if (!cell.text[0])
            continue;
        const struct column *column = record_column(&offer_record, quote_fields[f].name);
        struct value value;
        if (!record_parse(column, batch_text(quote->sheet->batch, cell.text),
                          quote->sheet->notation, &value, quote->err))
            return error_set(quote->err, "%.60s: %s", cell.heading->title, quote->err->cause);
        record_set(column, &quote->offer, value);
    }
    struct offer *offer = &quote->offer;
    struct batch *batch = quote->sheet->batch;
    offer->provider =
        names_provider(&batch->names, batch_text(batch, quote_cell(quote, QUOTE_PROVIDER).text));
    offer->origin = offer->origin == ORIGIN_BLANK      ? ORIGIN_QUOTE
                    : offer->origin == ORIGIN_BUILT_IN ? ORIGIN_FEED
                                                       : offer->origin;
    return true;
}

/* A spreadsheet's error is a fault. Any other words, such as "call us", leave it unpriced. */
static bool claims_a_price(const struct quote *quote)
{
    return has_digits(quote->price.text) || quote->price.text[0] == '#' ||
           quote_has_token_price(quote) || has_digits(quote_cell(quote, QUOTE_UPFRONT).text) ||
           has_digits(quote_cell(quote, QUOTE_DISCOUNT).text);
}

static void note_unpriced(const struct quote *quote, const char *outcome)
{
    const char *text = quote->price.text;
    lines_add(&quote->sheet->batch->notes, "%s%s: unpriced%s%.40s%s, so it is %s",
              quote->sheet->sheet->file, quote_row_suffix(quote).text, text[0] ? " ('" : "", text,
              text[0] ? "')" : "", outcome);
}

/* Each list price that it applies to becomes an offer when the store is opened. */
static void count_discount(struct batch *batch, const struct offer *discount)
{
    batch->discounts++;
    for (size_t i = 0; i < batch->known->offers.count; i++)
        batch->discounted += discount_covers(discount, &batch->known->offers.items[i]);
}

static void add_offer(struct quote_sheet *sheet, struct quote *quote)
{
    struct batch *batch = quote->sheet->batch;
    struct offer *offer = &quote->offer;
    const char *original = buffer_text(&quote->original);
    if (offer->origin == ORIGIN_ESTIMATE) {
        lines_add_once(&batch->notes,
                       "%s: estimates are passed over, as they follow the list prices",
                       quote->sheet->sheet->file);
        return;
    }
    if (original[0])
        offer->original_price = batch_text(batch, original + strspn(original, "; "));
    if (!offer->source[0])
        offer->source = arena_printf(&batch->arena, "%s row %ld",
                                     file_base_name(quote->sheet->sheet->file), quote->row->number);
    if (!offer_is_priced(offer) && !offer_is_discount(offer))
        note_unpriced(quote, "stored but not ranked");
    if (offer_is_discount(offer))
        count_discount(batch, offer);
    struct deal_read deal = {batch->offers.count, quote->row, quote->phase, quote->stated_months};
    batch_add_offer(batch, offer, quote->row->number);
    if (batch->offers.count > deal.place)
        LIST_APPEND(&sheet->deals, deal);
}

/* `quote` holds the row, and how to try it. */
static bool read_steps(struct quote *quote)
{
    static bool (*const machine_steps[])(struct quote *) = {
        read_plain_fields, quote_read_deal,  quote_read_unit,          quote_read_machine,
        quote_read_counts, quote_read_price, quote_read_minimum_spend, quote_read_payments,
        quote_read_extras, quote_read_dates, quote_reconcile,          NULL};
    static bool (*const token_steps[])(struct quote *) = {read_plain_fields,   quote_read_tokens,
                                                          quote_read_payments, quote_read_extras,
                                                          quote_read_dates,    NULL};
    record_blank(&offer_record, &quote->offer);
    quote->phase = (struct phase){BLANK, BLANK};
    quote->is_per_token = quote_is_per_token(quote);
    bool (*const *steps)(struct quote *) = quote->is_per_token ? token_steps : machine_steps;
    bool ok = quote_read_prose(quote);
    for (size_t i = 0; ok && steps[i]; i++)
        ok = steps[i](quote);
    return ok && offer_check(&quote->offer, quote->err);
}

static bool try_row(const struct quote *like, enum quote_field preferred, enum basis counted,
                    struct quote *out)
{
    *out = (struct quote){like->sheet,
                          like->row,
                          like->err,
                          .price = like->price,
                          .preferred = preferred,
                          .counted = counted,
                          .scratch = like->scratch};
    return read_steps(out);
}

/* A bare quantity counts nodes or GPUs, whichever alone agrees with the row's total. */
static bool settle_by_total(struct quote *quote)
{
    struct error first = *quote->err;
    struct quote trials[2];
    bool has_sum = false;
    for (int i = 0; i < quote->sheet->price_count; i++)
        has_sum |= quote_is_sum(&quote->sheet->headings[quote->sheet->prices[i]]);
    if (!has_sum)
        return false;
    bool as_chips = try_row(quote, QUOTE_UNKNOWN, BASIS_CHIP, &trials[1]);
    bool as_nodes = try_row(quote, QUOTE_UNKNOWN, BASIS_NODE, &trials[0]);
    if (as_nodes != as_chips) {
        buffer_free(&quote->original);
        *quote = trials[as_chips];
        trials[as_chips].original = (struct buffer){0};
    }
    buffer_free(&trials[0].original);
    buffer_free(&trials[1].original);
    if (as_nodes && as_chips)
        *quote->err = first;
    return as_nodes != as_chips;
}

/* Where a note and a column speak of one thing, the row must read the same by either. */
static bool check_notes(const struct quote *quote)
{
    for (enum quote_field field = QUOTE_NAME; field < QUOTE_FIELD_COUNT; field++) {
        struct cell said = quote->said[field];
        struct cell cell = quote_cell(quote, field);
        struct quote trial;
        if (!said.text)
            continue;
        if (cell.heading == said.heading) {
            if (said.heading->title != quote_cell(quote, QUOTE_INSTANCE).heading->title &&
                said.heading->title != quote_cell(quote, QUOTE_CHIP).heading->title)
                quote_assume(quote, "%.60s: '%.60s' is taken as %s", said.heading->title, said.text,
                             quote_fields[field].name);
            continue;
        }
        bool ok = try_row(quote, field, quote->counted, &trial);
        buffer_free(&trial.original);
        if (!ok || quote_difference(&quote->offer, &trial.offer, (const char *const[]){NULL}))
            return quote_fail(quote, said, "disagrees with %.60s '%.60s'; correct one",
                              cell.heading->title, cell.text);
    }
    return true;
}

static void read_offer(struct quote_sheet *sheet, const struct grid_row *row, struct cell price)
{
    struct error err;
    struct arena scratch = {0};
    struct quote quote = {
        .sheet = sheet, .row = row, .err = &err, .price = price, .scratch = &scratch};
    bool fits = sheet_check_width(sheet->sheet, row, &err);
    bool ok = fits && (read_steps(&quote) || settle_by_total(&quote)) && check_notes(&quote);
    if (ok && quote.phase.first > 0)
        ok = phases_join(sheet, &quote);
    else if (ok)
        add_offer(sheet, &quote);
    if (!ok && fits && !claims_a_price(&quote)) {
        if (quote.price.text[0])
            note_unpriced(&quote, "passed over");
        else if (batch_is_first(sheet->batch, "blank price", sheet->sheet->file))
            note_unpriced(&quote, "passed over, as is any later row with a blank price");
    } else if (!ok) {
        error_locate(&err, sheet->sheet->file, row->number, NULL);
        batch_reject(sheet->batch, &err);
        sheet->batch->is_spoilt |= quote_cell(&quote, QUOTE_PHASE).text[0] != '\0';
    }
    buffer_free(&quote.original);
    arena_free(&scratch);
}

/* Columns such as "1 year" and "3 years" each make an offer. */
static void read_row(struct quote_sheet *sheet, const struct grid_row *row)
{
    struct quote looking = {.sheet = sheet, .row = row};
    struct cell first = sheet->fills[QUOTE_PRICE];
    bool any = false;
    for (int i = 0; i < sheet->price_count; i++) {
        const struct heading *column = &sheet->headings[sheet->prices[i]];
        struct cell price = quote_choose_price(&looking, column);
        first = i ? first : price;
        if (price.heading == column && (has_digits(price.text) || price.text[0] == '#')) {
            read_offer(sheet, row, price);
            any = true;
        }
    }
    if (!any)
        read_offer(sheet, row, first);
}

/* The blanks with which a row starts repeat the row above, if they say what is being priced. A flag
 * or a title that fills them comes first. */
static void repeat_blanks(const struct quote_sheet *sheet, struct grid_row *row)
{
    static const bool repeats[QUOTE_FIELD_COUNT] = {
        [QUOTE_PROVIDER] = true,           [QUOTE_REGION] = true,
        [QUOTE_INSTANCE] = true,           [QUOTE_CHIP] = true,
        [QUOTE_FORM_FACTOR] = true,        [QUOTE_MEMORY] = true,
        [QUOTE_CHIPS_PER_INSTANCE] = true, [QUOTE_NETWORK] = true,
        [QUOTE_PURCHASE] = true,           [QUOTE_TERM] = true};
    struct quote own = {sheet, row};
    bool names_machine =
        quote_cell(&own, QUOTE_CHIP).text[0] || quote_cell(&own, QUOTE_INSTANCE).text[0];
    if (row[-1].number < row->number - 1 || sheet->positions[QUOTE_ORIGIN] != SHEET_NO_COLUMN)
        return;
    for (size_t c = 0; c < row->count && c < sheet->sheet->header.count && !row->cells[c][0]; c++) {
        enum quote_field field = sheet->headings[c].field;
        if (repeats[field] && !quote_sheet_fill(sheet, field, row->number).text[0] &&
            !(names_machine && field >= QUOTE_INSTANCE && field <= QUOTE_NETWORK))
            row->cells[c] = grid_cell(&row[-1], c);
    }
}

bool quotes_read(struct batch *batch, struct sheet *sheet, const struct surroundings *around,
                 struct error *err)
{
    struct quote_sheet understood = {.batch = batch, .sheet = sheet, .around = around};
    if (sheet->grid.count + sheet->remarks.count > MAX_IMPORT_PRICES)
        return error_at(err, sheet->file, 0, "%s",
                        bound_on_count("rows of quotes", MAX_IMPORT_PRICES).text);
    bool ok = quote_sheet_open(&understood, err);
    for (size_t i = 0; ok && i < sheet->grid.count; i++) {
        if (i)
            repeat_blanks(&understood, &sheet->grid.items[i]);
        if (!items_is_one(&understood, &sheet->grid.items[i]))
            read_row(&understood, &sheet->grid.items[i]);
        ok = batch_check_size(batch, err);
    }
    if (ok) {
        phases_finish(&understood);
        items_apply(&understood);
    }
    free(understood.deals.items);
    free(understood.statements.items);
    arena_free(&understood.arena);
    return ok;
}
