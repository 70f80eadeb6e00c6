/* A quote given as COLUMN=VALUE pairs, read as a sheet of one row. */
#include <stdlib.h>
#include <string.h>

#include "pricing/quote_row.h"

struct one_row {
    struct lines headings;
    struct lines cells;
    bool is_given[QUOTE_FIELD_COUNT];
};

static void add_cell(struct one_row *row, const char *heading, const char *text)
{
    lines_add(&row->headings, "%s", heading);
    lines_add(&row->cells, "%s", text);
}

static bool add_pair(struct one_row *row, const char *pair, struct error *err)
{
    size_t length = strcspn(pair, "=");
    struct label column = label_printf("%.*s", (int)length, pair);
    enum quote_field field = heading_read(column.text).field;
    if (!pair[length])
        return error_set(err, "'%.60s' is not COLUMN=VALUE", pair);
    if (field <= QUOTE_IGNORED || field == QUOTE_ORIGIN) {
        struct suggestion near = {.typed = column.text};
        for (int f = FIRST_PLAIN_FIELD; f < QUOTE_FIELD_COUNT; f++)
            suggestion_offer(&near, f == QUOTE_ORIGIN ? "price" : quote_fields[f].name);
        return error_set(err, "'%.60s' is not a column of a quote (`gpuplan help offers`)%s",
                         column.text, suggestion_hint(&near).text);
    }
    row->is_given[field] = true;
    add_cell(row, column.text, pair + length + 1);
    return true;
}

/* What was worked out from a column goes when that column changes. */
static bool is_outdated(const struct one_row *row, const struct offer *base, enum quote_field field)
{
    const bool *given = row->is_given;
    bool is_made_up = text_equal(base->instance,
                                 label_printf("%dx-%s", base->chips_per_instance, base->chip).text);
    switch (field) {
    case QUOTE_ORIGINAL_PRICE:
    case QUOTE_ORIGINAL_CURRENCY:
    case QUOTE_USD_RATE:
        return given[QUOTE_PRICE];
    case QUOTE_UPFRONT:
        return given[QUOTE_PRICE] && base->purchase == PURCHASE_OWNED;
    case QUOTE_INSTANCE:
        return is_made_up;
    case QUOTE_MIN:
    case QUOTE_MAX:
        return given[QUOTE_QUANTITY];
    case QUOTE_AS_OF:
        return given[QUOTE_PRICE] || given[QUOTE_DISCOUNT];
    default:
        return field <= QUOTE_IGNORED;
    }
}

static void add_base(struct one_row *row, const struct offer *base)
{
    for (size_t i = 0; i < offer_record.column_count; i++) {
        const struct column *column = &offer_record.columns[i];
        enum quote_field field = heading_read(column->name).field;
        struct label scratch;
        const char *text = record_format(column, base, &scratch);
        const char *heading = column->name;
        if (field == QUOTE_RAMP || field == QUOTE_PRICE_RAMP) /* whatever the new price's unit */
            heading = field == QUOTE_RAMP ? "ramp in nodes" : "price ramp in USD per node-hour";
        if ((text[0] || field == QUOTE_PRICE) && !row->is_given[field] &&
            !is_outdated(row, base, field))
            add_cell(row, heading, column_is_number(column) ? grid_number_cell(text).text : text);
    }
}

bool batch_read_pairs(struct batch *batch, struct texts pairs, const struct offer *base,
                      struct error *err)
{
    struct one_row row = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < pairs.count; i++)
        ok = add_pair(&row, pairs.items[i], err);
    if (base)
        add_base(&row, base);
    else if (!row.is_given[QUOTE_SOURCE])
        add_cell(&row, "source", "typed in");
    if (ok && base && row.is_given[QUOTE_CHIPS_PER_INSTANCE] && !row.is_given[QUOTE_PRICE] &&
        base->hourly_micros > 0)
        ok = error_set(
            err, "a node of another size needs its price too; add price=\"2.10 per GPU-hour\"");
    struct sheet sheet = {.file = "the quote",
                          .header = {0, row.headings.count, row.headings.items},
                          .notation = {DECIMAL_LIKELY_POINT, DATE_ORDER_UNKNOWN}};
    grid_add(&sheet.grid, &(struct grid_row){0, row.cells.count, row.cells.items});
    batch_begin_file(batch, sheet.file, (struct date){0})->format = "quote";
    ok = ok && quotes_read(batch, &sheet, err);
    sheet_close(&sheet);
    lines_free(&row.headings);
    lines_free(&row.cells);
    return ok;
}
