#include "base/sheet.h"

#include <string.h>

#include "base/file.h"

enum { SNIFFED_BYTES = 32768, MOST_TITLE_ROWS = 50 };

static size_t position_in(const struct grid_row *row, const char *name, size_t from)
{
    for (size_t i = from; i < row->count; i++)
        if (text_same_name(row->cells[i], name))
            return i;
    return SHEET_NO_COLUMN;
}

size_t sheet_position(const struct sheet *sheet, const char *name)
{
    return position_in(&sheet->header, name, 0);
}

/* The header is the early row that names the most columns. Returns how many. */
static size_t find_header(const struct grid *grid, const struct record_type *type, size_t *header)
{
    size_t most = 0;
    for (size_t r = 0; r < grid->count && r < MOST_TITLE_ROWS; r++) {
        size_t named = 0;
        for (size_t c = 0; c < type->column_count; c++)
            named += position_in(&grid->items[r], type->columns[c].name, 0) != SHEET_NO_COLUMN;
        if (named > most) {
            most = named;
            *header = r;
        }
    }
    return most;
}

static char find_delimiter(const char *text, const struct record_type *type)
{
    char best = ',';
    size_t most = 0;
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        struct grid start = {0};
        struct error cut_short;
        size_t header = 0;
        grid_parse(&start, text, strnlen(text, SNIFFED_BYTES), *delimiter, &cut_short);
        size_t named = find_header(&start, type, &header);
        if (named > most) {
            most = named;
            best = *delimiter;
        }
        grid_free(&start);
    }
    return best;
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

static bool map_columns(struct sheet *sheet, struct error *err)
{
    const struct record_type *type = sheet->type;
    sheet->positions = arena_zeroed(&sheet->grid.arena, type->column_count, sizeof(size_t));
    for (size_t c = 0; c < type->column_count; c++) {
        const char *name = type->columns[c].name;
        size_t position = sheet->positions[c] = sheet_position(sheet, name);
        if (position == SHEET_NO_COLUMN && type->columns[c].required)
            return report_missing(sheet, name, err);
        if (position != SHEET_NO_COLUMN &&
            position_in(&sheet->header, name, position + 1) != SHEET_NO_COLUMN)
            return error_at(err, sheet->file, sheet->header.number,
                            "the header has two columns named '%s'; keep one", name);
    }
    return true;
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

static bool is_remark(const struct sheet *sheet, const struct grid_row *row)
{
    const char *first = grid_cell(row, 0);
    return first[0] == '#' ? row->count < used_width(&sheet->header)
                           : grid_filled_cells(row) == 1 && grid_filled_cells(&sheet->header) > 2;
}

/* Leaves only the data rows in the grid. */
static bool keep_data_rows(struct sheet *sheet, size_t header, struct error *err)
{
    struct grid *grid = &sheet->grid;
    size_t width = used_width(&sheet->header);
    size_t kept = 0;
    for (size_t r = header + 1; r < grid->count; r++) {
        struct grid_row row = grid->items[r];
        if (repeats_header(sheet, &row))
            continue;
        if (is_remark(sheet, &row)) {
            lines_add(&sheet->notes, "%s:%ld: passed over as a remark: '%.60s'", sheet->file,
                      row.number, row.cells[used_width(&row) - 1]);
            continue;
        }
        if (used_width(&row) > sheet->header.count)
            return error_at(err, sheet->file, row.number,
                            "has %zu cells where the header has %zu; put a cell that holds the "
                            "separator in quotes",
                            used_width(&row), width);
        if (row.count < width)
            lines_add(&sheet->notes, "%s:%ld: has %zu cells of %zu; the rest are read as blank",
                      sheet->file, row.number, row.count, width);
        grid->items[kept++] = row;
    }
    grid->count = kept;
    return true;
}

/* One bit for each decimal mark and each date order that some cell proves. */
struct evidence {
    unsigned marks;
    unsigned orders;
};

static struct evidence gather_evidence(const struct sheet *sheet)
{
    struct evidence seen = {0};
    for (size_t c = 0; c < sheet->type->column_count; c++) {
        enum column_type type = sheet->type->columns[c].type;
        if (sheet->positions[c] == SHEET_NO_COLUMN || type == COLUMN_TEXT || type == COLUMN_CHOICE)
            continue;
        for (size_t r = 0; r < sheet->grid.count; r++) {
            const char *cell = grid_cell(&sheet->grid.items[r], sheet->positions[c]);
            if (type == COLUMN_DATE)
                seen.orders |= 1U << date_order_shown(cell);
            else
                seen.marks |= 1U << decimal_mark_shown(cell);
        }
    }
    return seen;
}

static struct notation find_notation(const struct sheet *sheet, char delimiter)
{
    struct evidence seen = gather_evidence(sheet);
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

bool sheet_open_text(struct sheet *sheet, const char *file, const char *text,
                     const struct record_type *type, struct error *err)
{
    *sheet = (struct sheet){.file = file, .type = type};
    char delimiter = find_delimiter(text, type);
    if (!grid_parse(&sheet->grid, text, strlen(text), delimiter, err)) {
        error_locate(err, file, err->row, NULL);
        return false;
    }
    if (!sheet->grid.count)
        return error_at(err, file, 0, "is empty");
    size_t header = 0;
    find_header(&sheet->grid, type, &header);
    sheet->header = sheet->grid.items[header];
    if (!map_columns(sheet, err) || !keep_data_rows(sheet, header, err))
        return false;
    sheet->notation = find_notation(sheet, delimiter);
    return true;
}

bool sheet_open(struct sheet *sheet, const char *path, const struct record_type *type,
                struct error *err)
{
    *sheet = (struct sheet){0};
    struct buffer text = {0};
    bool ok = file_read_text(path, SHEET_MOST_BYTES, &text, err) &&
              sheet_open_text(sheet, path, buffer_text(&text), type, err);
    buffer_free(&text);
    return ok;
}

void sheet_close(struct sheet *sheet)
{
    grid_free(&sheet->grid);
    lines_free(&sheet->notes);
}

bool sheet_read(const struct sheet *sheet, size_t index, void *record, struct error *err)
{
    const struct grid_row *row = &sheet->grid.items[index];
    memset(record, 0, sheet->type->size);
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
