/* A quote given as COLUMN=VALUE pairs, read as a sheet of one row. */
#include <stdlib.h>
#include <string.h>

#include "pricing/quotes/quotes.h"
#include "pricing/quotes/row.h"

struct one_row {
    struct lines headings;
    struct lines cells;
    const char *given[QUOTE_FIELD_COUNT]; /* the value, or NULL */
};

static void add_cell(struct one_row *row, const char *heading, const char *text)
{
    lines_add(&row->headings, "%s", heading);
    lines_add(&row->cells, "%s", text);
}

static bool add_pair(struct one_row *row, const char *pair, bool is_change, struct error *err)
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
    if (field == QUOTE_UPFRONT && strchr(pair + length, '%')) {
        field = QUOTE_PREPAY;
        column = label_printf("prepay");
    }
    if (field == QUOTE_GPUS && is_change) /* the node's size is known */
        column = label_printf("total GPUs");
    row->given[field] = pair + length + 1;
    add_cell(row, column.text, pair + length + 1);
    return true;
}

static bool says(const char *text, const char *choices)
{
    struct phrase words = phrase_of(text ? text : "");
    return phrase_has(&words, choices);
}

static bool gives_token_price(const struct one_row *row)
{
    return row->given[QUOTE_INPUT_PRICE] || row->given[QUOTE_OUTPUT_PRICE] ||
           row->given[QUOTE_CACHED_PRICE] || row->given[QUOTE_BLENDED_PRICE];
}

/* What was worked out from a column goes when that column changes. */
static bool is_outdated(const struct one_row *row, const struct offer *base, enum quote_field field)
{
    const char *const *given = row->given;
    bool is_made_up = text_equal(base->instance,
                                 label_printf("%dx-%s", base->chips_per_instance, base->chip).text);
    switch (field) {
    case QUOTE_ORIGINAL_PRICE:
    case QUOTE_ORIGINAL_CURRENCY:
    case QUOTE_USD_RATE:
        return given[QUOTE_PRICE] || gives_token_price(row);
    case QUOTE_INPUT_PRICE:
    case QUOTE_OUTPUT_PRICE:
    case QUOTE_CACHED_PRICE:
        return given[QUOTE_PRICE] || given[QUOTE_BLENDED_PRICE];
    case QUOTE_PRICE:
        return base->model[0];
    case QUOTE_CHIP: /* "model" names the chip, unless tokens are priced */
        return given[QUOTE_MODEL] && !gives_token_price(row);
    case QUOTE_UPFRONT:
        return given[QUOTE_PRICE] && offer_is_owned(base);
    case QUOTE_INSTANCE:
        return is_made_up;
    case QUOTE_MIN:
    case QUOTE_MAX:
        return given[QUOTE_QUANTITY] || given[QUOTE_GPUS];
    case QUOTE_START:
        return given[QUOTE_LEAD_TIME];
    case QUOTE_PREPAY_DUE:
        return says(given[QUOTE_PREPAY], "signing|signature|order|execution");
    case QUOTE_PREPAY_CREDITED:
        return says(given[QUOTE_PREPAY], "credited|applied|first|last|final");
    case QUOTE_AS_OF:
        return given[QUOTE_PRICE] || given[QUOTE_DISCOUNT] || gives_token_price(row);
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
        if ((text[0] || field == QUOTE_PRICE) && !row->given[field] &&
            !is_outdated(row, base, field))
            add_cell(row, heading, column_is_number(column) ? grid_number_cell(text).text : text);
    }
}

static bool is_an_amount(const char *text)
{
    return text && !strchr(text, '%') && strtod(quantity_number(text).text, NULL) >= 1;
}

/* A quote keeps only the sum of its fees, so one part of that sum cannot be replaced. */
static bool check_change(const struct one_row *row, const struct offer *base, struct error *err)
{
    const char *const *given = row->given;
    if (given[QUOTE_CHIPS_PER_INSTANCE] && !given[QUOTE_PRICE] && base->hourly_micros > 0)
        return error_set(
            err, "a node of another size needs its price too; add price=\"2.10 per GPU-hour\"");
    if (is_an_amount(given[QUOTE_SUPPORT]) && base->monthly_fee_micros > 0 &&
        !given[QUOTE_MONTHLY_FEE])
        return error_set(err,
                         "support is part of the monthly fee, which is now $%s; give the new "
                         "sum as monthly_fee_usd",
                         money_micros_plain(base->monthly_fee_micros).text);
    return !is_an_amount(given[QUOTE_INSTALL]) || offer_is_owned(base) ||
           base->setup_fee_micros <= 0 || given[QUOTE_SETUP_FEE] ||
           error_set(err,
                     "installation is part of the setup fee, which is now $%s; give the new "
                     "sum as setup_fee_usd",
                     money_micros_plain(base->setup_fee_micros).text);
}

bool batch_read_pairs(struct batch *batch, struct texts pairs, const struct offer *base,
                      struct error *err)
{
    struct one_row row = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < pairs.count; i++)
        ok = add_pair(&row, pairs.items[i], base != NULL, err);
    if (base)
        add_base(&row, base);
    else if (!row.given[QUOTE_SOURCE])
        add_cell(&row, "source", "typed in");
    ok = ok && (!base || check_change(&row, base, err));
    struct sheet sheet = {.file = "the quote",
                          .header = {0, row.headings.count, row.headings.items},
                          .notation = {DECIMAL_LIKELY_POINT, DATE_ORDER_UNKNOWN}};
    grid_add(&sheet.grid, &(struct grid_row){0, row.cells.count, row.cells.items});
    batch_begin_file(batch, sheet.file, (struct date){0})->format = "quote";
    ok = ok && quotes_read(batch, &sheet, NULL, err);
    sheet_close(&sheet);
    lines_free(&row.headings);
    lines_free(&row.cells);
    return ok;
}
