#include "tests/support/cells.h"

#include <ctype.h>

struct sheet_reader {
    struct xml_reader xml;
    struct cells *cells;
    struct cell cell;
    bool is_text;
};

/* Reads "AB12", and moves past it. */
static void read_place(const char **cursor, int *row, int *column)
{
    char *end;
    for (*column = -1; isupper((unsigned char)**cursor); ++*cursor)
        *column = (*column + 1) * 26 + **cursor - 'A';
    *row = (int)strtol(*cursor, &end, 10) - 1;
    ck_assert_msg(*column >= 0 && *row >= 0, "no cell is named at '%s'", *cursor);
    *cursor = end;
}

static void on_start(struct xml_reader *xml, const char *name, const char *const *attributes)
{
    struct sheet_reader *reader = (struct sheet_reader *)xml;
    const char *place = xml_attribute(attributes, "r");
    if (!text_equal(name, "c"))
        return;
    long style = strtol(xml_attribute(attributes, "s"), NULL, 10);
    reader->cell = (struct cell){reader->cell.sheet, .number = NAN,
                                 .is_date = reader->cells->parts.styles.items[style].is_date};
    reader->is_text = text_equal(xml_attribute(attributes, "t"), "s");
    read_place(&place, &reader->cell.row, &reader->cell.column);
}

static void on_end(struct xml_reader *xml, const char *name, const char *text)
{
    struct sheet_reader *reader = (struct sheet_reader *)xml;
    struct workbook_parts *parts = &reader->cells->parts;
    if (text_equal(name, "f"))
        reader->cell.formula = arena_printf(&parts->arena, "%s", text);
    else if (text_equal(name, "v") && reader->is_text)
        reader->cell.text = parts->strings.items[strtol(text, NULL, 10)];
    else if (text_equal(name, "v"))
        reader->cell.number = strtod(text, NULL);
    else if (text_equal(name, "c"))
        LIST_APPEND(reader->cells, reader->cell);
}

struct cells cells_read(const char *path)
{
    struct cells cells = {0};
    struct input input;
    struct archive archive = {0};
    struct error err;
    bool ok = input_open(&input, path, &err) && archive_open(&archive, &input, &err) &&
              workbook_parts_read(&cells.parts, &archive, &err);
    for (size_t i = 0; ok && i < cells.parts.sheets.count; i++) {
        struct sheet_reader reader = {
            {on_start, on_end}, &cells, {cells.parts.sheets.items[i].name}};
        ok = xml_read(&archive, cells.parts.sheets.items[i].member, &reader.xml, &err);
    }
    ck_assert_msg(ok, "%s", err.cause);
    archive_close(&archive);
    input_close(&input);
    return cells;
}

void cells_free(struct cells *cells)
{
    free(cells->items);
    workbook_parts_free(&cells->parts);
}

const struct cell *cells_find(const struct cells *cells, const char *sheet, const char *text)
{
    for (const struct cell *cell = cells->items + cells->count; cell-- > cells->items;)
        if (cell->text && text_equal(cell->text, text) && text_equal(cell->sheet, sheet))
            return cell;
    ck_abort_msg("'%s' is not on %s", text, sheet);
    return NULL;
}

const struct cell *cells_at(const struct cells *cells, const char *sheet, int row, int column)
{
    for (const struct cell *cell = cells->items; cell < cells->items + cells->count; cell++)
        if (cell->row == row && cell->column == column && text_equal(cell->sheet, sheet))
            return cell;
    ck_abort_msg("%s has no row %d, column %d", sheet, row, column);
    return NULL;
}

const struct cell *cells_cross(const struct cells *cells, const char *sheet, const char *label,
                               const char *heading)
{
    const struct cell *header = cells->items;
    while (header < cells->items + cells->count - 1 &&
           !(header->text && text_equal(header->text, heading) && text_equal(header->sheet, sheet)))
        header++;
    ck_assert_msg(header->text && text_equal(header->text, heading), "%s has no '%s'", sheet,
                  heading);
    return cells_at(cells, sheet, cells_find(cells, sheet, label)->row, header->column);
}

struct working {
    const struct cells *cells;
    const char *sheet;
    const char *cursor;
};

struct range {
    struct label sheet;
    int rows[2];
    int columns[2];
};

static bool take(struct working *working, const char *word)
{
    bool is_there = text_starts_with(working->cursor, word);
    working->cursor += is_there ? strlen(word) : 0;
    return is_there;
}

static struct range read_range(struct working *working)
{
    struct range range = {label_printf("%s", working->sheet)};
    size_t length = strcspn(working->cursor, "!:,()+-");
    if (working->cursor[length] == '!') {
        range.sheet = label_printf("%.*s", (int)length, working->cursor);
        working->cursor += length + 1;
    }
    read_place(&working->cursor, &range.rows[0], &range.columns[0]);
    range.rows[1] = range.rows[0];
    range.columns[1] = range.columns[0];
    if (take(working, ":"))
        read_place(&working->cursor, &range.rows[1], &range.columns[1]);
    return range;
}

/* With a `key`, only of the rows that have it in `key_column`. */
static double sum_of(const struct cells *cells, struct range range, const char *key, int key_column)
{
    double sum = 0;
    int keyed_row = -1;
    for (const struct cell *cell = cells->items; cell < cells->items + cells->count; cell++) {
        if (cell->row < range.rows[0] || cell->row > range.rows[1] ||
            cell->column > range.columns[1] || !text_equal(cell->sheet, range.sheet.text))
            continue;
        if (!key || (cell->column == key_column && cell->text && text_equal(cell->text, key)))
            keyed_row = cell->row;
        if (cell->row == keyed_row && cell->column >= range.columns[0] && !isnan(cell->number))
            sum += cell->number;
    }
    return sum;
}

static double read_term(struct working *working)
{
    struct label key = {""};
    int key_column = 0;
    if (take(working, "SUMIF(")) {
        key_column = read_range(working).columns[0];
        ck_assert(take(working, ",\""));
        key = label_printf("%.*s", (int)strcspn(working->cursor, "\""), working->cursor);
        ck_assert(take(working, key.text) && take(working, "\","));
    }
    bool is_call = key.text[0] || take(working, "SUM(");
    double sum =
        sum_of(working->cells, read_range(working), key.text[0] ? key.text : NULL, key_column);
    ck_assert(!is_call || take(working, ")"));
    return sum;
}

double cells_work_out(const struct cells *cells, const struct cell *cell)
{
    struct working working = {cells, cell->sheet, cell->formula};
    bool is_rounded = take(&working, "ROUND(");
    double value = read_term(&working);
    while (*working.cursor == '+' || *working.cursor == '-') {
        double sign = *working.cursor++ == '-' ? -1 : 1;
        value += sign * read_term(&working);
    }
    ck_assert_str_eq(working.cursor, is_rounded ? ",2)" : "");
    return is_rounded ? round(100 * value) / 100 : value;
}
