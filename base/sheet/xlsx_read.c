#include "base/sheet/xlsx_read.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"
#include "base/sheet/tables.h"
#include "base/text/phrase.h"

enum { MAX_FORMATS = 1024, MAX_STYLES = 2000000 };

struct parts_reader {
    struct xml_reader reader;
    struct workbook_parts *parts;
    struct cell_style formats[MAX_FORMATS]; /* by number format id */
    size_t relations;
    bool in_cell_styles;
    bool in_phonetics;
    struct buffer text;
};

void workbook_add_text(struct buffer *out, const char *text)
{
    for (const char *escape; (escape = strstr(text, "_x"));) {
        bool is_code = strspn(escape + 2, "0123456789ABCDEFabcdef") == 4 && escape[6] == '_';
        uint32_t c = is_code ? (uint32_t)strtoul(escape + 2, NULL, 16) : 0;
        buffer_add(out, text, (size_t)(escape - text) + (is_code ? 0 : 2));
        if (c && c != '\r')
            buffer_add_code_point(out, c);
        text = escape + (is_code ? 7 : 2);
    }
    buffer_add(out, text, strlen(text));
}

static void on_workbook(struct xml_reader *reader, const char *name, const char *const *attributes)
{
    struct workbook_parts *parts = ((struct parts_reader *)reader)->parts;
    if (text_equal(name, "workbookPr"))
        parts->counts_from_1904 |= strpbrk(xml_attribute(attributes, "date1904"), "1t") != NULL;
    if (!text_equal(name, "sheet"))
        return;
    /* Until the relations are read, `member` holds the relation's id. */
    struct workbook_sheet sheet = {
        arena_printf(&parts->arena, "%.200s", xml_attribute(attributes, "name")),
        arena_printf(&parts->arena, "%.200s", xml_attribute(attributes, "id")),
        text_ends_with(xml_attribute(attributes, "state"), "hidden")};
    LIST_APPEND(&parts->sheets, sheet);
    if (parts->sheets.count > MAX_SHEETS)
        reader->fault = bound_on_count("sheets", MAX_SHEETS);
}

static void on_relation(struct xml_reader *reader, const char *name, const char *const *attributes)
{
    struct parts_reader *r = (struct parts_reader *)reader;
    if (!text_equal(name, "Relationship"))
        return;
    if (++r->relations > MAX_MEMBERS)
        reader->fault = bound_on_count("parts", MAX_MEMBERS);
    const char *id = xml_attribute(attributes, "Id");
    const char *target = xml_attribute(attributes, "Target");
    const char *member = text_ends_with(xml_attribute(attributes, "Type"), "/worksheet")
                             ? arena_printf(&r->parts->arena, "%s%.1000s",
                                            *target == '/' ? "" : "xl/", target + (*target == '/'))
                             : "";
    for (size_t i = 0; i < r->parts->sheets.count; i++)
        if (text_equal(r->parts->sheets.items[i].member, id))
            r->parts->sheets.items[i].member = member;
}

/* Literal text in a format names a currency if it is a sign or three capitals. */
static void note_currency(struct cell_style *style, const char *literal, size_t length)
{
    struct label label = label_printf("%.*s", (int)length, literal);
    const char *text = text_trim(label.text);
    bool is_code = strlen(text) == 3 && strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 3;
    bool is_sign = strchr(text, '$') || (text[0] & 0x80) ||
                   phrase_text_is(text, "kr|z\u0142|k\u010D|ft|fr|rs|r|lei");
    if (!style->currency[0] && (is_code || is_sign))
        text_copy(style->currency, sizeof style->currency, text);
}

/* "[$kr-41D]" is a currency's sign and its locale, which says whose dollar or krona it is. */
static void note_locale_currency(struct cell_style *style, const char *sign)
{
    static const struct {
        const char *code;
        const char *formats;
    } known[] = {{"CAD", "$ 1009|$ c0c|$ en ca|$ fr ca"},
                 {"AUD", "$ c09|$ en au"},
                 {"NZD", "$ 1409|$ en nz"},
                 {"SGD", "$ 1004|$ 4809|$ en sg"},
                 {"MXN", "$ 80 a|$ es mx"},
                 {"SEK", "kr 41 d|kr sv se"},
                 {"NOK", "kr 414|kr nb no"},
                 {"DKK", "kr 406|kr da dk"}};
    struct label format = label_printf("%.*s", (int)strcspn(sign, "]"), sign);
    text_copy(style->currency, sizeof style->currency,
              label_printf("%.*s", (int)strcspn(sign, "-]"), sign).text);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (phrase_text_is(format.text, known[i].formats))
            text_copy(style->currency, sizeof style->currency, known[i].code);
}

static struct cell_style style_of(const char *code)
{
    struct cell_style style = {0};
    for (const char *c = code, *next; *c && *c != ';'; c = next) {
        next = c;
        text_next(&next);
        if (*c == '"' || *c == '[') {
            size_t length = strcspn(next, *c == '"' ? "\"" : "]");
            if (*c == '"')
                note_currency(&style, next, length);
            else if (*next == '$' && next[1] != '-')
                note_locale_currency(&style, next + 1);
            next += length + (next[length] != '\0');
        } else if (strchr("\\_*", *c) && *next) {
            const char *escaped = next;
            text_next(&next);
            note_currency(&style, escaped, *c == '\\' ? (size_t)(next - escaped) : 0);
        } else {
            note_currency(&style, c, (size_t)(next - c));
            style.is_percent |= *c == '%';
            style.is_date |= strchr("dDyY", *c) != NULL;
        }
    }
    return style;
}

static void on_style(struct xml_reader *reader, const char *name, const char *const *attributes)
{
    struct parts_reader *r = (struct parts_reader *)reader;
    size_t id = strtoul(xml_attribute(attributes, "numFmtId"), NULL, 10);
    id = id < MAX_FORMATS ? id : 0;
    r->in_cell_styles |= text_equal(name, "cellXfs");
    if (text_equal(name, "numFmt") && id && !r->in_cell_styles)
        r->formats[id] = style_of(xml_attribute(attributes, "formatCode"));
    if (text_equal(name, "xf") && r->in_cell_styles && r->parts->styles.count < MAX_STYLES)
        LIST_APPEND(&r->parts->styles, r->formats[id]);
}

static void on_string_start(struct xml_reader *reader, const char *name,
                            const char *const *attributes)
{
    (void)attributes;
    ((struct parts_reader *)reader)->in_phonetics |= text_equal(name, "rPh");
}

static void on_string_end(struct xml_reader *reader, const char *name, const char *text)
{
    struct parts_reader *r = (struct parts_reader *)reader;
    r->in_phonetics &= !text_equal(name, "rPh");
    if (text_equal(name, "t") && !r->in_phonetics)
        workbook_add_text(&r->text, text);
    if (r->text.length > MAX_RUN_BYTES)
        reader->fault = bound_on_size("a text", MAX_RUN_BYTES);
    if (!text_equal(name, "si"))
        return;
    lines_add(&r->parts->strings, "%.*s", (int)r->text.length, buffer_text(&r->text));
    r->text.length = 0;
    if (r->parts->strings.count > MAX_SHARED_TEXTS)
        reader->fault = bound_on_count("texts", MAX_SHARED_TEXTS);
}

bool workbook_parts_read(struct workbook_parts *parts, const struct archive *archive,
                         struct error *err)
{
    static const struct {
        const char *member;
        bool is_optional;
        struct xml_reader reader;
    } steps[] = {
        {"xl/workbook.xml", false, {.on_start = on_workbook}},
        {"xl/_rels/workbook.xml.rels", false, {.on_start = on_relation}},
        {"xl/styles.xml", true, {.on_start = on_style}},
        {"xl/sharedStrings.xml", true, {.on_start = on_string_start, .on_end = on_string_end}},
    };
    struct parts_reader r = {.parts = parts};
    for (int id = 0; id <= 58; id++) /* the formats that are built in (ECMA-376, 18.8.30) */
        r.formats[id] = (struct cell_style){.is_date = (id >= 14 && id <= 17) || id == 22 ||
                                                       (id >= 27 && id <= 31) || id >= 50,
                                            .is_percent = id == 9 || id == 10};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(steps); i++) {
        r.reader = steps[i].reader;
        ok = (steps[i].is_optional && !archive_has(archive, steps[i].member)) ||
             xml_read(archive, steps[i].member, &r.reader, err);
    }
    buffer_free(&r.text);
    return ok;
}

void workbook_parts_free(struct workbook_parts *parts)
{
    free(parts->sheets.items);
    free(parts->styles.items);
    lines_free(&parts->strings);
    arena_free(&parts->arena);
}

/* The sheets of an .xlsx workbook as grids. */

enum { DAYS_FROM_1900_TO_1904 = 1462 };

struct place {
    size_t column; /* from 0 */
    long row;      /* from 1 */
};

struct sheet_reader {
    struct xml_reader reader;
    const struct workbook_parts *parts;
    const char *file;
    struct file_table *page;
    struct lines *notes;
    struct error refusal; /* by the grid */

    const char *cells[MAX_TABLE_COLUMNS];
    struct grid_row row;
    struct arena row_text;
    bool row_is_hidden;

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
    if (r->row_is_hidden && r->row.count)
        notes_add_capped(r->notes, "%s[%s]:%ld: the row is hidden, and is passed over", r->file,
                         r->page->name, r->row.number);
    else if (r->row.count && !grid_keep(&r->page->grid, &r->row, &r->refusal))
        refuse(r, r->refusal.cause);
    r->row.count = 0;
    arena_reset(&r->row_text);
}

/* A cell that is merged down several rows, such as a vendor's name, belongs to each of them. */
static void fill_merged(struct sheet_reader *r, const char *range)
{
    struct grid *grid = &r->page->grid;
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

static void on_start(struct xml_reader *reader, const char *name, const char *const *attributes)
{
    struct sheet_reader *r = (struct sheet_reader *)reader;
    if (text_equal(name, "c")) {
        start_cell(r, attributes);
    } else if (text_equal(name, "row")) {
        long number = place_of(xml_attribute(attributes, "r")).row;
        r->row.number = number ? number : r->row.number + 1;
        r->row_is_hidden = strpbrk(xml_attribute(attributes, "hidden"), "1t") != NULL;
        r->column = 0;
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

bool tables_read_workbook(struct file_tables *pages, const struct archive *archive,
                          struct error *err)
{
    struct workbook_parts parts = {0};
    struct sheet_reader r = {.reader = {on_start, on_end},
                             .parts = &parts,
                             .file = archive->name,
                             .notes = &pages->notes};
    bool ok = workbook_parts_read(&parts, archive, err);
    for (size_t i = 0; ok && i < parts.sheets.count; i++) {
        const struct workbook_sheet *sheet = &parts.sheets.items[i];
        if (sheet->is_hidden)
            lines_add(&pages->notes, "%s[%s]: the sheet is hidden, and is passed over",
                      archive->name, sheet->name);
        if (sheet->is_hidden || !sheet->member[0])
            continue;
        struct file_table page = {.grid.size = r.page ? r.page->grid.size : (struct grid_size){0}};
        LIST_APPEND(pages, page);
        r.page = &pages->items[pages->count - 1];
        r.page->name = text_normalise(sheet->name, &pages->notes.arena);
        r.row = (struct grid_row){.cells = r.cells};
        ok = xml_read(archive, sheet->member, &r.reader, err);
        if (!ok && r.refusal.cause[0])
            error_fill(err, arena_printf(&r.row_text, "%s[%s]", r.file, r.page->name), r.row.number,
                       "%s", r.refusal.cause);
    }
    arena_free(&r.row_text);
    buffer_free(&r.value);
    workbook_parts_free(&parts);
    return ok;
}
