/* Finds the table in a grid. The header is the early row with the most known headings. Every
 * other row is data, unless it repeats the header, is a ruled line, gives units, is a total or
 * is a remark. The cells that can be read in only one way, such as 31/01/2027 or 2,49, then
 * settle how the sheet writes its dates and numbers. */
#include "base/sheet/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"
#include "base/text/unit.h"

#define DIGITS "0123456789"

enum { MIN_WORDS_OF_PROSE = 3, MAX_GROUPS = 4 };

size_t sheet_position(const struct sheet *sheet, const char *name)
{
    for (size_t i = 0; i < sheet->header.count; i++)
        if (text_same_name(sheet->header.cells[i], name))
            return i;
    return SHEET_NO_COLUMN;
}

static bool repeats_header(const struct sheet *sheet, const struct grid_row *row)
{
    for (size_t i = 0; i < sheet->header.count; i++)
        if (!text_equal(grid_cell(row, i), sheet->header.cells[i]))
            return false;
    return true;
}

static size_t used_width(const struct grid_row *row)
{
    size_t width = row->count;
    while (width && !row->cells[width - 1][0])
        width--;
    return width;
}

static const char *first_filled(const struct grid_row *row)
{
    size_t i = 0;
    while (!row->cells[i][0])
        i++;
    return row->cells[i];
}

static bool all_cells(const struct grid_row *row, bool (*passes)(const char *cell))
{
    for (size_t i = 0; i < row->count; i++)
        if (row->cells[i][0] && !passes(row->cells[i]))
            return false;
    return true;
}

static bool is_ruling(const char *cell)
{
    return !cell[strspn(cell, "-=_:+ ")];
}

static bool is_no_number(const char *cell)
{
    struct quantity quantity = quantity_of(cell);
    return !quantity.number.text[0] || quantity.words.count > 1;
}

static bool is_total(const struct grid_row *row)
{
    if (!strchr("TSGMAtsgma", *first_filled(row)))
        return false;
    struct phrase words = phrase_of(first_filled(row));
    phrase_take(&words, "hour|month|year|per|contract|cost|price|value|usd|$");
    return phrase_is(&words, "total|totals|subtotal|sub total|grand total|sum");
}

static bool ends_in_digit(const char *text)
{
    return text[0] && strchr(DIGITS, text[strlen(text) - 1]);
}

/* Joins what the commas of "Setup fee: $10,000" or "Valid until March 31, 2027" have cut. */
static struct grid_row with_numbers_whole(struct sheet *sheet, const struct grid_row *row)
{
    if (sheet->delimiter != ',')
        return *row;
    struct arena *arena = &sheet->grid.arena;
    struct grid_row whole = {row->number, 0, arena_zeroed(arena, row->count, sizeof *row->cells)};
    for (size_t c = 0, joined = 0; c < row->count; c++) {
        size_t digits = strspn(row->cells[c], DIGITS);
        bool continues = c && (digits == 3 || digits == 4) && ends_in_digit(row->cells[c - 1]) &&
                         joined < MAX_GROUPS;
        joined = continues ? joined + 1 : 0;
        if (continues)
            whole.cells[whole.count - 1] =
                arena_printf(arena, "%s,%s%s", whole.cells[whole.count - 1], digits > 3 ? " " : "",
                             row->cells[c]);
        else
            whole.cells[whole.count++] = row->cells[c];
    }
    return whole;
}

/* A line of text, which its commas may have cut into cells, or a label with its value. */
static bool is_remark(const struct sheet *sheet, const struct grid_row *row)
{
    const char *first = first_filled(row);
    size_t filled = grid_filled_cells(row);
    size_t width = used_width(&sheet->header);
    if (first[0] == '#' && first == row->cells[0] && row->count < width)
        return true;
    if (grid_filled_cells(&sheet->header) <= 2 || filled >= width)
        return false;
    if (filled == 1 || (filled == 2 && text_ends_with(first, ":")))
        return true;
    return row->count < width && all_cells(row, is_no_number) &&
           (first[0] == '*' || phrase_of(first).count >= MIN_WORDS_OF_PROSE);
}

static bool is_data(struct sheet *sheet, const struct grid_row *row, bool is_first)
{
    if (repeats_header(sheet, row) || all_cells(row, is_ruling))
        return false;
    if (is_first && all_cells(row, unit_is_all)) {
        sheet->units = *row;
        return false;
    }
    bool adds_up = is_total(row);
    bool is_labelled = row->count < used_width(&sheet->header) &&
                       (strchr(first_filled(row), ':') ||
                        phrase_of(first_filled(row)).count >= MIN_WORDS_OF_PROSE);
    struct grid_row whole = is_labelled ? with_numbers_whole(sheet, row) : *row;
    if (!adds_up && !is_remark(sheet, &whole))
        return true;
    if (adds_up)
        sheet->total = *row;
    else
        LIST_APPEND(&sheet->remarks, whole);
    return false;
}

/* Leaves only the data rows in the grid. */
static void keep_data_rows(struct sheet *sheet, size_t header)
{
    struct grid *grid = &sheet->grid;
    size_t width = used_width(&sheet->header);
    size_t kept = 0;
    for (size_t r = 0; r < header; r++)
        LIST_APPEND(&sheet->remarks, with_numbers_whole(sheet, &grid->items[r]));
    for (size_t r = header + 1; r < grid->count; r++) {
        struct grid_row row = grid->items[r];
        if (!is_data(sheet, &row, r == header + 1))
            continue;
        if (row.count < width)
            notes_add_capped(&sheet->notes,
                             "%s:%ld: has %zu cells of %zu; the rest are read as blank",
                             sheet->file, row.number, row.count, width);
        grid->items[kept++] = row;
    }
    grid->count = kept;
}

/* A workbook's rows end at their last filled cell, which says nothing about them. */
static void pad_rows(struct grid *grid)
{
    for (size_t r = 0; r < grid->count; r++)
        grid_widen(grid, &grid->items[r], grid->width);
}

/* "$10,000" with no quotes can still fit the header, if the row's last cell is blank. */
static bool is_cut_number(const struct sheet *sheet, const struct grid_row *row, size_t c)
{
    const char *rest = row->cells[c];
    bool is_group = strspn(rest, DIGITS) == 3 && (!rest[3] || rest[3] == '.');
    bool is_dollars = row->cells[c - 1][0] == '$' && !strchr(row->cells[c - 1], '.');
    return sheet->delimiter == ',' && is_group && ends_in_digit(row->cells[c - 1]) &&
           (text_starts_with(rest, "000") || (is_dollars && row->count > sheet->header.count));
}

bool sheet_check_width(const struct sheet *sheet, const struct grid_row *row, struct error *err)
{
    for (size_t c = 1; c < row->count; c++)
        if (is_cut_number(sheet, row, c))
            return error_set(err, "'%.60s,%.60s' is cut in two by its comma; put it in quotes",
                             row->cells[c - 1], row->cells[c]);
    return used_width(row) <= sheet->header.count ||
           error_set(err,
                     "has %zu cells where the header has %zu; put a cell that holds the separator "
                     "in quotes",
                     used_width(row), used_width(&sheet->header));
}

/* One bit for each decimal mark and each date order that some cell proves. */
struct notation_clues {
    unsigned marks;
    unsigned orders;
};

static struct notation_clues gather_clues(const struct sheet *sheet,
                                          const struct vocabulary *vocabulary)
{
    struct notation_clues seen = {0};
    for (size_t c = 0; c < sheet->header.count; c++) {
        enum heading_kind kind = vocabulary->kind_of(vocabulary, sheet->header.cells[c]);
        for (size_t r = 0; kind >= HEADING_OF_NUMBERS && r < sheet->grid.count; r++) {
            const char *cell = grid_cell(&sheet->grid.items[r], c);
            if (kind == HEADING_OF_DATES)
                seen.orders |= 1U << date_order_shown(cell);
            else if (strpbrk(cell, ".,"))
                seen.marks |= 1U << decimal_mark_shown(quantity_number(cell).text);
        }
    }
    for (size_t r = 0; r < sheet->remarks.count; r++)
        for (size_t c = 0; c < sheet->remarks.items[r].count; c++) {
            const char *cell = sheet->remarks.items[r].cells[c];
            seen.orders |= 1U << date_order_shown(cell + strcspn(cell, "0123456789"));
        }
    return seen;
}

static struct notation find_notation(struct notation_clues seen, char delimiter)
{
    bool point = seen.marks & 1U << DECIMAL_POINT;
    bool comma = seen.marks & 1U << DECIMAL_COMMA;
    bool day_first = seen.orders & 1U << DATE_DAY_FIRST;
    bool month_first = seen.orders & 1U << DATE_MONTH_FIRST;
    struct notation notation = {DECIMAL_UNKNOWN, DATE_ORDER_UNKNOWN};
    if (point != comma)
        notation.mark = point ? DECIMAL_POINT : DECIMAL_COMMA;
    else if (!point && delimiter != ';')
        notation.mark = DECIMAL_LIKELY_POINT;
    if (day_first != month_first)
        notation.order = day_first ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
    return notation;
}

bool sheet_from_table(struct sheet *sheet, const char *file, struct file_tables *tables,
                      size_t table, const struct vocabulary *vocabulary, struct error *err)
{
    *sheet = (struct sheet){.file = file};
    if (table >= tables->count || !tables->items[table].grid.count)
        return error_at(err, file, 0, "is empty");
    struct file_table *source = &tables->items[table];
    sheet->grid = source->grid;
    sheet->delimiter = source->delimiter;
    source->grid = (struct grid){0};
    if (tables->count > 1)
        sheet->file = arena_printf(&sheet->grid.arena, "%s[%s]", file, source->name);
    if (!source->delimiter || source->delimiter == ' ')
        pad_rows(&sheet->grid);
    size_t header;
    tables_find_header(&sheet->grid, vocabulary, &header);
    sheet->header = sheet->grid.items[header];
    keep_data_rows(sheet, header);
    sheet->notation = find_notation(gather_clues(sheet, vocabulary), source->delimiter);
    return true;
}

void sheet_close(struct sheet *sheet)
{
    grid_free(&sheet->grid);
    free(sheet->remarks.items);
    lines_free(&sheet->notes);
    *sheet = (struct sheet){0};
}

static enum heading_kind kind_of_column(const struct vocabulary *vocabulary, const char *heading)
{
    const struct column *column =
        record_column(((const struct record_vocabulary *)vocabulary)->type, heading);
    if (!column)
        return HEADING_UNKNOWN;
    if (column->type == COLUMN_DATE)
        return HEADING_OF_DATES;
    return column_is_number(column) ? HEADING_OF_NUMBERS : HEADING_OF_TEXT;
}

struct record_vocabulary vocabulary_of(const struct record_type *type)
{
    return (struct record_vocabulary){{kind_of_column}, type};
}

static bool report_missing(const struct sheet *sheet, const char *name, struct error *err)
{
    struct buffer needed = {0};
    for (size_t c = 0; c < sheet->type->column_count; c++)
        if (sheet->type->columns[c].required)
            buffer_join(&needed, ", ", sheet->type->columns[c].name);
    error_fill(err, sheet->file, sheet->header.number,
               "the header has no column '%s'; a table of %s needs %s", name, sheet->type->name,
               buffer_text(&needed));
    buffer_free(&needed);
    return false;
}

static bool check_column(const struct sheet *sheet, const struct column *column, size_t position,
                         struct error *err)
{
    if (position == SHEET_NO_COLUMN)
        return !column->required || report_missing(sheet, column->name, err);
    for (size_t i = position + 1; i < sheet->header.count; i++)
        if (text_same_name(sheet->header.cells[i], column->name))
            return error_at(err, sheet->file, sheet->header.number,
                            "the header has two columns named '%s'; keep one", column->name);
    const char *unit = grid_cell(&sheet->units, position);
    return !column_is_number(column) || unit_repeats_name(phrase_of(unit), column->name) ||
           error_at(err, sheet->file, sheet->units.number,
                    "%s: its name gives its unit, which is not '%.40s'; convert the column",
                    column->name, unit);
}

bool sheet_bind(struct sheet *sheet, const struct record_type *type, struct error *err)
{
    for (size_t i = 0; i < sheet->remarks.count; i++)
        if (sheet->remarks.items[i].number > sheet->header.number)
            notes_add_capped(&sheet->notes, "%s:%ld: passed over as a remark: '%.60s'", sheet->file,
                             sheet->remarks.items[i].number,
                             first_filled(&sheet->remarks.items[i]));
    sheet->type = type;
    sheet->positions = arena_zeroed(&sheet->grid.arena, type->column_count, sizeof(size_t));
    for (size_t c = 0; c < type->column_count; c++) {
        sheet->positions[c] = sheet_position(sheet, type->columns[c].name);
        if (!check_column(sheet, &type->columns[c], sheet->positions[c], err))
            return false;
    }
    return true;
}

static bool take_best_table(struct sheet *sheet, const char *file, struct file_tables *tables,
                            const struct record_vocabulary *known, struct error *err)
{
    size_t best = 0;
    size_t max = 0;
    for (size_t i = 0, header; tables->count > 1 && i < tables->count; i++) {
        size_t named = tables_find_header(&tables->items[i].grid, &known->vocabulary, &header);
        best = named > max ? i : best;
        max = named > max ? named : max;
    }
    if (!sheet_from_table(sheet, file, tables, best, &known->vocabulary, err))
        return false;
    for (size_t i = 0; i < tables->count; i++)
        if (tables->items[i].grid.count)
            lines_add(&sheet->notes, "%s[%s]: the sheet is passed over", file,
                      tables->items[i].name);
    lines_add_all(&sheet->notes, &tables->notes);
    return sheet_bind(sheet, known->type, err);
}

bool sheet_open_text(struct sheet *sheet, const char *file, const char *text,
                     const struct record_type *type, struct error *err)
{
    *sheet = (struct sheet){0};
    struct record_vocabulary known = vocabulary_of(type);
    struct file_tables tables = {0};
    bool ok = tables_read_text(&tables, file, text, &known.vocabulary, err) &&
              take_best_table(sheet, file, &tables, &known, err);
    tables_free(&tables);
    return ok;
}

bool sheet_open(struct sheet *sheet, const char *path, const struct record_type *type,
                struct error *err)
{
    *sheet = (struct sheet){0};
    struct record_vocabulary known = vocabulary_of(type);
    struct input input;
    struct file_tables tables = {0};
    bool ok = input_open(&input, path, err) &&
              tables_read(&tables, &input, &known.vocabulary, err) &&
              take_best_table(sheet, path, &tables, &known, err);
    tables_free(&tables);
    input_close(&input);
    return ok;
}

bool sheet_read(const struct sheet *sheet, size_t index, void *record, struct error *err)
{
    const struct grid_row *row = &sheet->grid.items[index];
    memset(record, 0, sheet->type->size);
    if (!sheet_check_width(sheet, row, err)) {
        error_locate(err, sheet->file, row->number, NULL);
        return false;
    }
    for (size_t c = 0; c < sheet->type->column_count; c++) {
        const struct column *column = &sheet->type->columns[c];
        struct value value;
        if (!record_parse(column, grid_cell(row, sheet->positions[c]), sheet->notation, &value,
                          err)) {
            error_locate(err, sheet->file, row->number, column->name);
            return false;
        }
        record_set(column, record, value);
    }
    return true;
}

void sheet_note_ignored(struct sheet *sheet, const char *const *expected)
{
    for (size_t i = 0; i < sheet->header.count; i++) {
        struct suggestion near = {.typed = sheet->header.cells[i]};
        bool known = !near.typed[0] || text_choice(expected, near.typed) >= 0;
        for (size_t c = 0; c < sheet->type->column_count; c++) {
            known |= sheet->positions[c] == i;
            if (sheet->positions[c] == SHEET_NO_COLUMN)
                suggestion_offer(&near, sheet->type->columns[c].name);
        }
        if (!known)
            lines_add(&sheet->notes, "%s:%ld: column '%.60s' is ignored%s", sheet->file,
                      sheet->header.number, near.typed, suggestion_hint(&near).text);
    }
}
