/* Reads the sheets of an .xlsx workbook (ECMA-376) as grids of text.
 *
 * A workbook is a zip archive of XML parts. Its cells refer to other parts by number, so those
 * are read first: the list of sheets, the number formats and the shared strings. Each visible
 * sheet is then streamed. A cell becomes the text that a spreadsheet shows for it, with its
 * date, percent sign or currency, so that the rest of the program reads a workbook as it reads
 * CSV. */
#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"
#include "base/io/xml.h"
#include "base/sheet/tables.h"
#include "base/sheet/xlsx_parts.h"
#include "base/text/date.h"

enum { DAYS_FROM_1900_TO_1904 = 1462 };

struct place {
    size_t column; /* from 0 */
    long row;      /* from 1 */
};

struct sheet_reader {
    struct xml_reader reader;
    const struct workbook_parts *parts;
    const char *file;
    struct file_table *table;
    struct lines *notes;
    struct error refusal; /* by the grid */

    const char *cells[MAX_TABLE_COLUMNS];
    struct grid_row row;
    struct arena row_text;
    const char *row_is_dead; /* why it is passed over, or NULL */
    bool hidden_columns[MAX_TABLE_COLUMNS];

    size_t column;
    struct label type;
    struct cell_style style;
    bool is_formula;
    bool in_phonetics;
    struct buffer value;
};

static struct place place_of(const char *reference)
{
    struct place place = {0};
    for (; *reference >= 'A' && *reference <= 'Z' && place.column < 100000; reference++)
        place.column = place.column * 26 + (size_t)(*reference - 'A' + 1);
    place.column--;
    place.row = (long)(strtoul(reference, NULL, 10) % 100000000);
    return place;
}

static const char *number_text(struct sheet_reader *r, double number)
{
    if (r->style.is_date && number > 1000 && number < 200000) {
        int serial = (int)number + (r->parts->counts_from_1904 ? DAYS_FROM_1900_TO_1904 : 0);
        return arena_printf(&r->row_text, "%s", date_label(date_from_serial(serial)).text);
    }
    /* Fifteen figures are all that a spreadsheet shows, and drop the noise of binary fractions. */
    struct label digits = label_printf("%.15g", r->style.is_percent ? number * 100 : number);
    return arena_printf(&r->row_text, "%s%s%s%s", grid_number_cell(digits.text).text,
                        r->style.is_percent ? "%" : "", r->style.currency[0] ? " " : "",
                        r->style.currency);
}

static const char *cell_text(struct sheet_reader *r)
{
    const char *value = arena_text(&r->row_text, buffer_text(&r->value), r->value.length);
    const char *type = r->type.text;
    bool is_number = !type[0] || text_equal(type, "n");
    if (!value[0])
        return r->is_formula && is_number ? "#FORMULA NOT CALCULATED" : "";
    if (text_equal(type, "s")) {
        size_t index = strtoul(value, NULL, 10);
        return index < r->parts->strings.count ? r->parts->strings.items[index] : "#REF!";
    }
    if (text_equal(type, "b"))
        return text_equal(value, "0") ? "false" : "true";
    char *end = NULL;
    double number = strtod(value, &end);
    return is_number && !*end ? number_text(r, number) : value;
}

/* A limit that is met at the current row. */
static void refuse(struct sheet_reader *r, const char *cause)
{
    error_fill(&r->refusal, "", 0, "%s", cause);
    r->reader.fault = label_printf("%s", r->refusal.cause);
}

static void end_cell(struct sheet_reader *r)
{
    const char *text = cell_text(r);
    if (r->column < MAX_TABLE_COLUMNS && r->hidden_columns[r->column])
        text = "";
    if (text[0] && r->style.is_struck && !r->row.count) {
        r->row_is_dead = "struck through";
    } else if (text[0] && r->style.is_struck && !r->row_is_dead) {
        notes_add_capped(r->notes, "%s[%s]:%ld: '%.40s' is struck through, and is passed over",
                         r->file, r->table->name, r->row.number, text);
        text = "";
    }
    if (text[0] && r->column >= MAX_TABLE_COLUMNS)
        refuse(r, bound_on_count("columns", MAX_TABLE_COLUMNS).text);
    if (text[0] && r->column < MAX_TABLE_COLUMNS) {
        while (r->row.count <= r->column)
            r->cells[r->row.count++] = "";
        r->cells[r->column] = text;
    }
    if (arena_bytes(&r->row_text) > MAX_RUN_BYTES)
        refuse(r, bound_on_size("the row", MAX_RUN_BYTES).text);
    r->column++;
}

static void end_row(struct sheet_reader *r)
{
    if (r->row_is_dead && r->row.count)
        notes_add_capped(r->notes, "%s[%s]:%ld: the row is %s, and is passed over", r->file,
                         r->table->name, r->row.number, r->row_is_dead);
    else if (r->row.count && !grid_keep(&r->table->grid, &r->row, &r->refusal))
        refuse(r, r->refusal.cause);
    r->row.count = 0;
    arena_reset(&r->row_text);
}

/* A cell that is merged down several rows, such as a vendor's name, belongs to each of them. */
static void fill_merged(struct sheet_reader *r, const char *range)
{
    struct grid *grid = &r->table->grid;
    struct place first = place_of(range);
    struct place last = place_of(strchr(range, ':') ? strchr(range, ':') + 1 : range);
    size_t top = grid_first_row_from(grid, first.row);
    const char *text = top < grid->count && grid->items[top].number == first.row
                           ? grid_cell(&grid->items[top], first.column)
                           : "";
    for (size_t i = top + 1; text[0] && i < grid->count && grid->items[i].number <= last.row; i++) {
        if (!grid_repeat(grid, &grid->items[i], first.column, text, &r->refusal)) {
            refuse(r, r->refusal.cause);
            return;
        }
    }
}

static void start_cell(struct sheet_reader *r, const char *const *attributes)
{
    const char *reference = xml_attribute(attributes, "r");
    size_t style = strtoul(xml_attribute(attributes, "s"), NULL, 10);
    r->column = reference[0] ? place_of(reference).column : r->column;
    r->type = label_printf("%s", xml_attribute(attributes, "t"));
    r->style =
        style < r->parts->styles.count ? r->parts->styles.items[style] : (struct cell_style){0};
    r->is_formula = false;
    r->value.length = 0;
}

static bool is_hidden(const char *const *attributes)
{
    return strpbrk(xml_attribute(attributes, "hidden"), "1t") != NULL;
}

static void hide_columns(struct sheet_reader *r, const char *const *attributes)
{
    size_t first = strtoul(xml_attribute(attributes, "min"), NULL, 10);
    size_t last = strtoul(xml_attribute(attributes, "max"), NULL, 10);
    for (size_t c = first; c >= 1 && c <= last && c <= MAX_TABLE_COLUMNS; c++)
        r->hidden_columns[c - 1] = true;
    notes_add_capped(r->notes, "%s[%s]: column %zu%s is hidden, and is passed over", r->file,
                     r->table->name, first, last > first ? label_printf(" to %zu", last).text : "");
}

static void on_start(struct xml_reader *reader, const char *name, const char *const *attributes)
{
    struct sheet_reader *r = (struct sheet_reader *)reader;
    if (text_equal(name, "c")) {
        start_cell(r, attributes);
    } else if (text_equal(name, "row")) {
        long number = place_of(xml_attribute(attributes, "r")).row;
        r->row.number = number ? number : r->row.number + 1;
        r->row_is_dead = is_hidden(attributes) ? "hidden" : NULL;
        r->column = 0;
    } else if (text_equal(name, "col") && is_hidden(attributes)) {
        hide_columns(r, attributes);
    } else if (text_equal(name, "mergeCell")) {
        fill_merged(r, xml_attribute(attributes, "ref"));
    }
    r->is_formula |= text_equal(name, "f");
    r->in_phonetics |= text_equal(name, "rPh");
}

static void on_end(struct xml_reader *reader, const char *name, const char *text)
{
    struct sheet_reader *r = (struct sheet_reader *)reader;
    r->in_phonetics &= !text_equal(name, "rPh");
    if (text_equal(name, "v") || (text_equal(name, "t") && !r->in_phonetics))
        workbook_add_text(&r->value, text);
    else if (text_equal(name, "c"))
        end_cell(r);
    else if (text_equal(name, "row"))
        end_row(r);
    if (r->value.length > MAX_CELL_BYTES)
        refuse(r, bound_on_size("a cell", MAX_CELL_BYTES).text);
}

bool tables_is_workbook(const struct archive *archive)
{
    return archive_has(archive, "xl/workbook.xml");
}

bool tables_read_workbook(struct file_tables *tables, const struct archive *archive,
                          struct error *err)
{
    struct workbook_parts parts = {0};
    struct sheet_reader r = {.reader = {on_start, on_end},
                             .parts = &parts,
                             .file = archive->name,
                             .notes = &tables->notes};
    bool ok = workbook_parts_read(&parts, archive, err);
    for (size_t i = 0; ok && i < parts.sheets.count; i++) {
        const struct workbook_sheet *sheet = &parts.sheets.items[i];
        if (sheet->is_hidden)
            lines_add(&tables->notes, "%s[%s]: the sheet is hidden, and is passed over",
                      archive->name, sheet->name);
        if (sheet->is_hidden || !sheet->member[0])
            continue;
        struct file_table table = {.grid.size =
                                       r.table ? r.table->grid.size : (struct grid_size){0}};
        LIST_APPEND(tables, table);
        r.table = &tables->items[tables->count - 1];
        r.table->name = text_normalise(sheet->name, &tables->notes.arena);
        r.row = (struct grid_row){.cells = r.cells};
        memset(r.hidden_columns, 0, sizeof r.hidden_columns);
        ok = xml_read(archive, sheet->member, &r.reader, err);
        if (!ok && r.refusal.cause[0])
            error_fill(err, arena_printf(&r.row_text, "%s[%s]", r.file, r.table->name),
                       r.row.number, "%s", r.refusal.cause);
    }
    arena_free(&r.row_text);
    buffer_free(&r.value);
    workbook_parts_free(&parts);
    return ok;
}
