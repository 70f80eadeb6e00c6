/* Turns each row of a quote sheet into offers.
 *
 * Vendors write the same terms in many ways, so a sheet is read in layers. headings.c says what
 * one heading means, columns.c assigns the columns, and remarks.c takes what titles and
 * footnotes say about every row. Each row then goes through the steps in read_offer, in order,
 * since a later one needs what an earlier one found: a price per GPU needs the node's size, and
 * a prepaid amount needs the price. A step that meets two possible readings fails, and its
 * message names the flag that would settle it. A row that is priced by the token has no machine,
 * and tokens.c reads its model and prices. */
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

static void add_offer(struct quote *quote)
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
    batch_add_offer(batch, offer, quote->row->number);
}

static void read_offer(const struct quote_sheet *sheet, const struct grid_row *row,
                       struct cell price)
{
    static bool (*const machine_steps[])(struct quote *) = {read_plain_fields,   quote_read_deal,
                                                            quote_read_unit,     quote_read_machine,
                                                            quote_read_counts,   quote_read_price,
                                                            quote_read_payments, quote_read_extras,
                                                            quote_read_dates,    NULL};
    static bool (*const token_steps[])(struct quote *) = {read_plain_fields,   quote_read_tokens,
                                                          quote_read_payments, quote_read_extras,
                                                          quote_read_dates,    NULL};
    struct error err;
    struct quote quote = {.sheet = sheet, .row = row, .err = &err, .price = price};
    record_blank(&offer_record, &quote.offer);
    bool fits = sheet_check_width(sheet->sheet, row, &err);
    bool ok = fits;
    quote.is_per_token = quote_is_per_token(&quote);
    bool (*const *steps)(struct quote *) = quote.is_per_token ? token_steps : machine_steps;
    for (size_t i = 0; ok && steps[i]; i++)
        ok = steps[i](&quote);
    if (ok && offer_check(&quote.offer, &err)) {
        add_offer(&quote);
    } else if (fits && !claims_a_price(&quote)) {
        note_unpriced(&quote, "passed over");
    } else {
        error_locate(&err, sheet->sheet->file, row->number, NULL);
        batch_reject(sheet->batch, &err);
    }
    buffer_free(&quote.original);
}

/* Columns such as "1 year" and "3 years" each make an offer. */
static void read_row(const struct quote_sheet *sheet, const struct grid_row *row)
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

bool quotes_read(struct batch *batch, const struct sheet *sheet, struct error *err)
{
    struct quote_sheet understood = {.batch = batch, .sheet = sheet};
    if (sheet->grid.count + sheet->remarks.count > MAX_IMPORT_PRICES)
        return error_at(err, sheet->file, 0, "%s",
                        bound_on_count("rows of quotes", MAX_IMPORT_PRICES).text);
    bool ok = quote_sheet_open(&understood, err);
    for (size_t i = 0; ok && i < sheet->grid.count; i++) {
        read_row(&understood, &sheet->grid.items[i]);
        ok = batch_check_size(batch, err);
    }
    free(understood.statements.items);
    arena_free(&understood.arena);
    return ok;
}
