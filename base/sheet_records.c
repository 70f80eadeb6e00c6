/* Sheets whose headings are the columns of a record type. */
#include <string.h>

#include "base/sheet.h"
#include "base/unit.h"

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
    sheet->type = type;
    sheet->positions = arena_zeroed(&sheet->grid.arena, type->column_count, sizeof(size_t));
    for (size_t c = 0; c < type->column_count; c++) {
        sheet->positions[c] = sheet_position(sheet, type->columns[c].name);
        if (!check_column(sheet, &type->columns[c], sheet->positions[c], err))
            return false;
    }
    return true;
}

static bool take_best_page(struct sheet *sheet, const char *file, struct pages *pages,
                           const struct record_vocabulary *known, struct error *err)
{
    size_t best = 0;
    size_t most = 0;
    for (size_t i = 0, header; pages->count > 1 && i < pages->count; i++) {
        size_t named = pages_find_header(&pages->items[i].grid, &known->vocabulary, &header);
        best = named > most ? i : best;
        most = named > most ? named : most;
    }
    if (!sheet_from_page(sheet, file, pages, best, &known->vocabulary, err))
        return false;
    for (size_t i = 0; i < pages->count; i++)
        if (pages->items[i].grid.count)
            lines_add(&sheet->notes, "%s[%s]: the sheet is passed over", file,
                      pages->items[i].name);
    lines_add_all(&sheet->notes, &pages->notes);
    return sheet_bind(sheet, known->type, err);
}

bool sheet_open_text(struct sheet *sheet, const char *file, const char *text,
                     const struct record_type *type, struct error *err)
{
    *sheet = (struct sheet){0};
    struct record_vocabulary known = vocabulary_of(type);
    struct pages pages = {0};
    bool ok = pages_read_text(&pages, file, text, &known.vocabulary, err) &&
              take_best_page(sheet, file, &pages, &known, err);
    pages_free(&pages);
    return ok;
}

bool sheet_open(struct sheet *sheet, const char *path, const struct record_type *type,
                struct error *err)
{
    *sheet = (struct sheet){0};
    struct record_vocabulary known = vocabulary_of(type);
    struct input input;
    struct pages pages = {0};
    bool ok = input_open(&input, path, err) && pages_read(&pages, &input, &known.vocabulary, err) &&
              take_best_page(sheet, path, &pages, &known, err);
    pages_free(&pages);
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
