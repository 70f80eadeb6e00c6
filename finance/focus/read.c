/* Reads bills row by row: finds the header, settles how numbers and dates are written,
 * converts currencies, and passes each row to totals.c. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/sheet/grid.h"
#include "finance/focus/layouts.h"
#include "finance/focus/totals.h"
#include "pricing/batch/exchange.h"

/* A wider table with a date and a cost is some cloud's own export, of more than accelerators. */
enum { MAX_PLAIN_COLUMNS = 10, NO_POSITION = -1 };
#define MAX_AMOUNT 1e12

/* Rows in a run often have the same time. */
struct known_time {
    struct label text;
    int64_t seconds;
};

struct reader {
    struct row_sink sink;
    struct bill_totals *totals;
    const struct import_options *options;
    const char *name;
    const struct bill_layout *layout;
    int positions[BILL_FIELD_COUNT];
    size_t width; /* 0 until the header is found */
    struct notation notation;
    struct batch *exchange;
    struct label currency; /* the last that was met */
    double rate;           /* from it to the book's */
    struct known_time times[BILL_BILLING_START + 1];
    long passed_over;
    long first_passed_over;
};

static int position_in(const struct grid_row *row, const char *name)
{
    for (size_t i = 0; i < row->count; i++)
        if (text_same_name(row->cells[i], name))
            return (int)i;
    return NO_POSITION;
}

static int position_of(const struct grid_row *row, const struct bill_layout *layout, int field)
{
    int position = NO_POSITION;
    for (int i = 0; i < MAX_HEADINGS && layout->headings[field][i] && position < 0; i++)
        position = position_in(row, layout->headings[field][i]);
    return position;
}

static bool bind_header(struct reader *reader, const struct grid_row *row)
{
    const struct bill_layout *layout = bill_layouts;
    while (layout->headings[BILL_START][0] &&
           (position_of(row, layout, BILL_START) < 0 ||
            (layout->is_plain &&
             (position_of(row, layout, BILL_BILLED) < 0 || row->count > MAX_PLAIN_COLUMNS))))
        layout++;
    if (!layout->headings[BILL_START][0])
        return false;
    reader->layout = layout;
    for (int field = 0; field < BILL_FIELD_COUNT; field++)
        reader->positions[field] = position_of(row, layout, field);
    for (reader->width = row->count; !row->cells[reader->width - 1][0];)
        reader->width--;
    return true;
}

static const char *heading_of(const struct reader *reader, int field)
{
    return reader->layout->headings[reader->layout->headings[field][0] ? field : BILL_BILLED][0];
}

static const char *cell_of(const struct reader *reader, const struct grid_row *row, int field)
{
    const char *cell =
        reader->positions[field] < 0 ? "" : grid_cell(row, (size_t)reader->positions[field]);
    bool is_null = (cell[0] | 0x20) == 'n' && strcasecmp(cell, "null") == 0;
    return is_null || (cell[0] == '\\' && text_equal(cell, "\\N")) ? "" : cell;
}

static void learn_notation(struct reader *reader, const struct grid_row *row)
{
    for (int field = BILL_BILLED; field <= BILL_EFFECTIVE && !reader->notation.mark; field++)
        reader->notation.mark =
            decimal_mark_shown(quantity_number(cell_of(reader, row, field)).text);
    for (int field = BILL_START; field <= BILL_END && !reader->notation.order; field++)
        reader->notation.order = date_order_shown(cell_of(reader, row, field));
}

/* The delimiter that gives the file's first piece a header, or 0. That piece settles the notation
 * too, as far as it can. */
static char survey(struct reader *reader, const struct buffer *piece)
{
    for (const char *delimiter = GRID_DELIMITERS; *delimiter; delimiter++) {
        struct grid grid = {0};
        struct error ignored;
        grid_parse(&grid, piece->bytes, piece->length, *delimiter, &ignored);
        bool has_header = false;
        for (size_t i = 0; i < grid.count; i++) {
            if (has_header)
                learn_notation(reader, &grid.items[i]);
            else
                has_header = bind_header(reader, &grid.items[i]);
        }
        grid_free(&grid);
        reader->width = 0;
        if (has_header && *delimiter == ',' && !reader->notation.mark)
            reader->notation.mark = DECIMAL_LIKELY_POINT;
        if (has_header)
            return *delimiter;
    }
    return 0;
}

/* The time after a date, as seconds from that date's start in UTC. */
static int64_t seconds_in(const char *text)
{
    const char *colon = strchr(text, ':');
    if (!colon || colon < text + 2)
        return 0;
    char *rest = NULL;
    long hour = strtol(colon - (isdigit((unsigned char)colon[-2]) ? 2 : 1), NULL, 10);
    long minute = strtol(colon + 1, &rest, 10) % 60;
    const char *half = strpbrk(rest, "AaPp");
    if (half && (half[1] | 0x20) == 'm')
        hour = hour % 12 + ((*half | 0x20) == 'p' ? 12 : 0);
    const char *zone = strpbrk(rest, "+-");
    if (zone) {
        long offset = labs(strtol(zone + 1, &rest, 10) % 10000);
        long minutes = rest - zone > 3
                           ? offset / 100 * 60 + offset % 100
                           : offset * 60 + (*rest ? strtol(rest + 1, NULL, 10) % 60 : 0);
        minute += *zone == '-' ? minutes : -minutes;
    }
    return (hour * 60 + minute) * 60;
}

static bool read_time(struct reader *reader, const struct bill_row *row, enum bill_field field,
                      int64_t *seconds, struct error *err)
{
    struct known_time *known = &reader->times[field];
    const char *text = row->cells[field];
    struct date date;
    if (!text[0] || !text_equal(known->text.text, text)) {
        if (!date_parse(text, reader->notation.order, &date, err))
            return error_set(err, "%s: %s%s", heading_of(reader, (int)field),
                             error_describe(err).text,
                             strstr(err->cause, "could be") ? ", or give --dates" : "");
        text_copy(known->text.text, sizeof known->text.text, text);
        known->seconds = (int64_t)date.day * 86400 + seconds_in(text);
    }
    *seconds = known->seconds;
    return true;
}

/* A correction is cash in the month that bills it, and expense in the month that it corrects. */
static bool read_period(struct reader *reader, struct bill_row *row, struct error *err)
{
    int64_t start;
    if (!read_time(reader, row, BILL_START, &start, err))
        return false;
    int64_t end = start + 86400 - start % 86400;
    int64_t billed = start;
    row->is_correction = text_same_name(row->cells[BILL_CLASS], "Correction");
    if ((row->cells[BILL_END][0] && !read_time(reader, row, BILL_END, &end, err)) ||
        (row->is_correction && row->cells[BILL_BILLING_START][0] &&
         !read_time(reader, row, BILL_BILLING_START, &billed, err)))
        return false;
    row->start_hour = (int)(start / 3600);
    row->end_hour = int_max(row->start_hour + 1, (int)((end + 3599) / 3600));
    if (end <= start) /* a spreadsheet has dropped the times */
        row->end_hour = (row->start_hour / HOURS_PER_DAY + 1) * HOURS_PER_DAY;
    row->months[MEASURE_EXPENSE] = month_of(date_from_unix(start));
    row->months[MEASURE_CASH] =
        billed == start ? row->months[MEASURE_EXPENSE] : month_of(date_from_unix(billed));
    return true;
}

static bool find_rate(struct reader *reader, const char *written, struct error *err)
{
    const struct book_head *head = &reader->totals->request->book->head;
    const char *code = written[0] ? written : reader->options->currency;
    code = !code && reader->layout->restate && text_equal(head->currency, "USD") ? "USD" : code;
    if (!code)
        return error_set(err, "there is no BillingCurrency; name it with --currency");
    if (text_equal(code, reader->currency.text))
        return true;
    struct currency currency = {0};
    if (strlen(code) != 3)
        return error_set(err, "BillingCurrency '%.40s' is not a code such as USD", code);
    for (int i = 0; i < 3; i++)
        currency.code[i] = (char)toupper((unsigned char)code[i]);
    reader->currency = label_printf("%s", code);
    reader->rate = 1;
    if (text_equal(currency.code, head->currency))
        return true;
    if (!exchange_rate(reader->exchange, currency, &reader->rate, err))
        return false;
    reader->rate /= head->usd_rate;
    lines_add_once(&reader->totals->spend->notes, "One %s is taken as %.6g %s in every month.",
                   currency.code, reader->rate, head->currency);
    return true;
}

static bool read_costs(struct reader *reader, struct bill_row *row, struct error *err)
{
    if (!find_rate(reader, row->cells[BILL_CURRENCY], err))
        return false;
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        const char *text = row->cells[measure];
        struct decimal decimal;
        row->micros[measure] = NAN;
        if (!text[0])
            continue;
        if (!decimal_parse(text, reader->notation.mark, &decimal, err))
            return error_set(err, "%s: %s%s", heading_of(reader, measure), error_describe(err).text,
                             strstr(err->cause, "could be") ? ", or give --decimal" : "");
        double amount = decimal_value(decimal) * reader->rate;
        if (decimal.is_percent || fabs(amount) > MAX_AMOUNT)
            return error_set(err, "%s '%.40s' cannot be a cost", heading_of(reader, measure), text);
        row->micros[measure] = amount * MICROS_PER_USD;
    }
    return true;
}

static bool check_header(const struct reader *reader, struct error *err)
{
    const int *positions = reader->positions;
    if (positions[BILL_BILLED] < 0 && positions[BILL_EFFECTIVE] < 0)
        return error_set(err, "the header has neither BilledCost nor EffectiveCost");
    for (int field = BILL_DESCRIPTION; field < BILL_FIELD_COUNT; field++)
        if (positions[field] >= 0 || reader->layout->is_plain)
            return true;
    return error_set(err, "the header has no ChargeDescription to tell accelerators by");
}

/* A total or a footnote has no period, and little else. */
static bool is_remark(const struct grid_row *cells, const struct bill_row *row)
{
    return grid_filled_cells(cells) == 1 ||
           (!strpbrk(row->cells[BILL_START], "0123456789") &&
            !strpbrk(row->cells[BILL_END], "0123456789") &&
            !(row->cells[BILL_PROVIDER][0] && row->cells[BILL_DESCRIPTION][0]));
}

static bool add_row(struct reader *reader, struct bill_row *row, struct error *err)
{
    return read_period(reader, row, err) && read_costs(reader, row, err) &&
           bill_totals_add(reader->totals, row, err);
}

static bool add_restated(struct reader *reader, const struct bill_row *row, struct error *err)
{
    struct restated restated = {1, {*row}};
    bool ok = true;
    reader->layout->restate(&restated, reader->notation.order);
    for (int i = 0; ok && i < restated.count; i++)
        ok = add_row(reader, &restated.rows[i], err);
    return ok;
}

static bool read_row(struct reader *reader, const struct grid_row *cells, struct error *err)
{
    if (!reader->width)
        return !bind_header(reader, cells) || check_header(reader, err);
    struct bill_row row = {.number = cells->number};
    for (int field = 0; field < BILL_FIELD_COUNT; field++)
        row.cells[field] = cell_of(reader, cells, field);
    if (!isdigit((unsigned char)row.cells[BILL_START][0]) || cells->count < reader->width) {
        if (bind_header(reader, cells))
            return check_header(reader, err);
        if (is_remark(cells, &row) && (cells->count >= reader->width || cells->count == 1)) {
            reader->first_passed_over =
                reader->passed_over++ ? reader->first_passed_over : row.number;
            return true;
        }
    }
    if (cells->count < reader->width || grid_cell(cells, reader->width)[0])
        return error_set(err, "has %zu cells where the header has %zu%s", cells->count,
                         reader->width,
                         cells->count < reader->width ? "; is the file cut off?" : "");
    const char *provider =
        reader->layout->provider ? reader->layout->provider : reader->options->provider;
    if (!row.cells[BILL_PROVIDER][0] && !(row.cells[BILL_PROVIDER] = provider))
        return error_set(err, "there is no %s; name it with --provider",
                         reader->layout->is_plain ? "vendor" : "ProviderName");
    return reader->layout->restate ? add_restated(reader, &row, err) : add_row(reader, &row, err);
}

static bool take_row(struct row_sink *sink, const struct grid_row *cells, struct error *err)
{
    struct reader *reader = (struct reader *)sink;
    if (read_row(reader, cells, err))
        return true;
    error_locate(err, reader->name, cells->number, NULL);
    return false;
}

static bool explain_no_header(const struct input *input, struct error *err)
{
    const char *cause = "is not a FOCUS bill: it has no header with ChargePeriodStart. Nor is it a "
                        "Cost and Usage Report, or a table of month, vendor and amount";
    if (!input->piece.length)
        cause = "is empty";
    else if (strncmp(input->piece.bytes, "PAR1", 4) == 0)
        cause = "is Parquet; export the bill as CSV, which may be gzipped";
    else if (input_is_zip(input))
        cause = "is a workbook or a zip archive; unpack it, or save it as CSV";
    return error_at(err, input->name, 0, "%s", cause);
}

static bool read_input(struct reader *reader, struct input *input, struct error *err)
{
    char delimiter = survey(reader, &input->piece);
    if (!delimiter)
        return explain_no_header(input, err);
    input->progress = reader->options->progress;
    bill_totals_begin_file(reader->totals, reader->name);
    if (!grid_stream(input, delimiter, &reader->sink, err))
        return false;
    bill_totals_end_file(reader->totals);
    if (reader->passed_over)
        lines_add(&reader->totals->spend->notes, "%s:%ld: passed over %s with no charge period.",
                  reader->name, reader->first_passed_over,
                  number_of((double)reader->passed_over, "row").text);
    return true;
}

static bool is_named_earlier(struct texts paths, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (text_equal(paths.items[i], paths.items[index]))
            return true;
    return false;
}

bool bills_read(const struct bill_request *request, struct spend *out, struct error *err)
{
    struct batch exchange = {.options = request->options};
    struct bill_totals totals;
    *out = (struct spend){0};
    bill_totals_start(&totals, request, out);
    bool ok = exchange_check_rates(request->options->rates, err);
    for (size_t i = 0; ok && i < request->paths.count; i++) {
        const char *path = request->paths.items[i];
        if (is_named_earlier(request->paths, i)) {
            lines_add_once(&out->notes, "%s is given twice, and is counted once.", path);
            continue;
        }
        struct reader reader = {{take_row},
                                &totals,
                                request->options,
                                path,
                                .notation = request->options->notation,
                                .exchange = &exchange};
        struct input input;
        ok = input_open(&input, path, err) && read_input(&reader, &input, err);
        input_close(&input);
    }
    if (ok)
        bill_totals_finish(&totals);
    bill_totals_free(&totals);
    return ok;
}
