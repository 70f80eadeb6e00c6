#include "base/sheet/grid.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"

enum { SLICE_BYTES = 65536 };

struct csv_reader {
    struct csv_parser parser;
    struct row_sink *sink;
    struct error *err;
    bool failed;
    int last_terminator;
    long rows_done;
    size_t row_bytes;
    struct arena row_text;
    struct {
        const char **items;
        size_t count;
        size_t capacity;
    } cells;
};

/* Undoes the two ways in which a cell is kept from being a formula: '=x and ="x". */
static char *unguard(char *cell)
{
    size_t length = strlen(cell);
    if (cell[0] == '\'' && length > 1 && strchr("=+-@", cell[1]))
        return cell + 1;
    if (length < 3 || cell[0] != '=' || cell[1] != '"' || cell[length - 1] != '"')
        return cell;
    cell[length - 1] = '\0';
    return cell + 2;
}

static void on_cell(void *bytes, size_t length, void *context)
{
    struct csv_reader *csv_reader = context;
    const char *cell = "";
    if (length)
        cell = unguard(text_trim(arena_text(&csv_reader->row_text, bytes, length)));
    csv_reader->row_bytes += length + 1;
    LIST_APPEND(&csv_reader->cells, cell);
}

static void on_row(int terminator, void *context)
{
    struct csv_reader *csv_reader = context;
    bool ends_crlf =
        csv_reader->last_terminator == '\r' && terminator == '\n' && !csv_reader->cells.count;
    struct grid_row row = {csv_reader->rows_done += !ends_crlf, csv_reader->cells.count,
                           csv_reader->cells.items};
    if (!csv_reader->failed && grid_filled_cells(&row))
        csv_reader->failed = !csv_reader->sink->take(csv_reader->sink, &row, csv_reader->err);
    csv_reader->last_terminator = terminator;
    csv_reader->cells.count = csv_reader->row_bytes = 0;
    arena_reset(&csv_reader->row_text);
}

static int is_padding(unsigned char c)
{
    return c == ' ';
}

static void begin(struct csv_reader *csv_reader, char delimiter)
{
    csv_init(&csv_reader->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&csv_reader->parser, (unsigned char)delimiter);
    csv_set_space_func(&csv_reader->parser, is_padding);
    csv_set_blk_size(&csv_reader->parser, 65536);
}

static bool cut(struct csv_reader *csv_reader, const char *file, const char *text, size_t length)
{
    size_t used = csv_parse(&csv_reader->parser, text, length, on_cell, on_row, csv_reader);
    if (csv_reader->failed)
        return false;
    if (used != length)
        return error_at(csv_reader->err, file, csv_reader->rows_done + 1,
                        "cell %zu has a stray \"; put the cell in quotes and double the mark",
                        csv_reader->cells.count + 1);
    return csv_reader->row_bytes + csv_get_buffer_size(&csv_reader->parser) <= MAX_RUN_BYTES ||
           error_at(csv_reader->err, file, csv_reader->rows_done + 1, "%s; is a quote left open?",
                    bound_on_size("the row", MAX_RUN_BYTES).text);
}

static bool end(struct csv_reader *csv_reader, const char *file, bool ok)
{
    if (ok && csv_fini(&csv_reader->parser, on_cell, on_row, csv_reader) != 0)
        ok = error_at(csv_reader->err, file, csv_reader->rows_done + 1,
                      "cell %zu opens a quote that is never closed", csv_reader->cells.count + 1);
    csv_free(&csv_reader->parser);
    free(csv_reader->cells.items);
    arena_free(&csv_reader->row_text);
    return ok && !csv_reader->failed;
}

bool grid_stream(struct input *input, char delimiter, struct row_sink *sink, struct error *err)
{
    struct csv_reader csv_reader = {.sink = sink, .err = err};
    bool ok = true;
    begin(&csv_reader, delimiter);
    while (ok && input->piece.length)
        ok = cut(&csv_reader, input->name, input->piece.bytes, input->piece.length) &&
             input_next(input, err);
    return end(&csv_reader, input->name, ok);
}

struct keeping_sink {
    struct row_sink sink;
    struct grid *grid;
};

static bool keep_row(struct row_sink *sink, const struct grid_row *row, struct error *err)
{
    return grid_keep(((struct keeping_sink *)sink)->grid, row, err);
}

bool grid_parse(struct grid *grid, const char *text, size_t length, char delimiter,
                struct error *err)
{
    struct keeping_sink keeper = {{keep_row}, grid};
    struct csv_reader csv_reader = {.sink = &keeper.sink, .err = err};
    bool ok = true;
    begin(&csv_reader, delimiter);
    for (size_t done = 0; ok && done < length; done += SLICE_BYTES)
        ok = cut(&csv_reader, "", text + done,
                 length - done < SLICE_BYTES ? length - done : SLICE_BYTES);
    return end(&csv_reader, "", ok);
}

void grid_add(struct grid *grid, const struct grid_row *row)
{
    struct grid_row copy = {row->number, row->count,
                            arena_zeroed(&grid->arena, row->count, sizeof *row->cells)};
    for (size_t i = 0; i < row->count; i++)
        copy.cells[i] =
            row->cells[i][0] ? text_trim(text_normalise(row->cells[i], &grid->arena)) : "";
    if (grid_filled_cells(&copy))
        LIST_APPEND(grid, copy);
}

static bool check_size(const struct grid_size *size, long row, struct error *err)
{
    if (size->rows > MAX_TABLE_ROWS)
        return error_at(err, "", row, "%s", bound_on_count("rows", MAX_TABLE_ROWS).text);
    if (size->cells > MAX_TABLE_CELLS)
        return error_at(err, "", row, "%s, counting blank ones up to the widest row",
                        bound_on_count("cells", MAX_TABLE_CELLS).text);
    return size->text_bytes <= MAX_TABLE_TEXT_BYTES ||
           error_at(err, "", row, "%s", bound_on_size("its text", MAX_TABLE_TEXT_BYTES).text);
}

bool grid_keep(struct grid *grid, const struct grid_row *row, struct error *err)
{
    struct grid_row kept = *row;
    while (kept.count > MAX_TABLE_COLUMNS && !kept.cells[kept.count - 1][0])
        kept.count--;
    if (kept.count > MAX_TABLE_COLUMNS)
        return error_at(err, "", row->number, "%s",
                        bound_on_count("columns", MAX_TABLE_COLUMNS).text);
    for (size_t i = 0; i < kept.count; i++) {
        size_t length = strlen(kept.cells[i]);
        if (length > MAX_CELL_BYTES)
            return error_at(
                err, "", row->number, "%s",
                bound_on_size(label_printf("cell %zu", i + 1).text, MAX_CELL_BYTES).text);
        grid->size.text_bytes += length;
    }
    if (kept.count > grid->width) {
        grid->size.cells += grid->count * (kept.count - grid->width);
        grid->width = kept.count;
    }
    grid->size.rows++;
    grid->size.cells += grid->width;
    grid_add(grid, &kept);
    return check_size(&grid->size, row->number, err);
}

bool grid_repeat(struct grid *grid, struct grid_row *row, size_t column, const char *text,
                 struct error *err)
{
    grid_widen(grid, row, grid->width);
    grid->size.cells +=
        row->cells[column][0] != '\0'; /* or the same cells could be filled forever */
    grid->size.text_bytes += strlen(text);
    row->cells[column] = text;
    return check_size(&grid->size, row->number, err);
}

void grid_widen(struct grid *grid, struct grid_row *row, size_t width)
{
    if (row->count >= width)
        return;
    const char **cells = arena_zeroed(&grid->arena, width, sizeof *cells);
    for (size_t c = 0; c < width; c++)
        cells[c] = grid_cell(row, c);
    *row = (struct grid_row){row->number, width, cells};
}

size_t grid_first_row_from(const struct grid *grid, long number)
{
    size_t low = 0;
    for (size_t high = grid->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (grid->items[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct label grid_number_cell(const char *digits)
{
    const char *point = strchr(digits, '.');
    bool looks_grouped = point && strspn(point + 1, "0123456789") == 3 && !point[4];
    return label_printf("%s%s", digits, looks_grouped ? "0" : "");
}

const char *grid_cell(const struct grid_row *row, size_t column)
{
    return column < row->count ? row->cells[column] : "";
}

size_t grid_filled_cells(const struct grid_row *row)
{
    size_t filled = 0;
    for (size_t i = 0; i < row->count; i++)
        filled += row->cells[i][0] != '\0';
    return filled;
}

void grid_free(struct grid *grid)
{
    free(grid->items);
    arena_free(&grid->arena);
    *grid = (struct grid){0};
}
