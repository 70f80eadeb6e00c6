#include "base/sheet/tables.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"
#include "base/io/file.h"
#include "base/io/json_stream.h"

enum { SNIFFED_BYTES = 32768, MAX_TITLE_ROWS = 50 };

size_t tables_find_header(const struct grid *grid, const struct vocabulary *vocabulary,
                          size_t *header)
{
    size_t max = 0;
    *header = 0;
    for (size_t r = 0; r < grid->count && r < MAX_TITLE_ROWS; r++) {
        const struct grid_row *row = &grid->items[r];
        size_t known = 0;
        for (size_t c = 0; grid_filled_cells(row) > max && c < row->count; c++)
            known += row->cells[c][0] &&
                     vocabulary->kind_of(vocabulary, row->cells[c]) != HEADING_UNKNOWN;
        if (known > max) {
            max = known;
            *header = r;
        }
    }
    return max;
}

static bool cut(struct grid *grid, const char *text, size_t length, char delimiter,
                struct error *err)
{
    return delimiter == ' ' ? tables_cut_aligned(grid, text, length, err)
                            : grid_parse(grid, text, length, delimiter, err);
}

static char find_delimiter(const char *text, const struct vocabulary *vocabulary)
{
    char best = ',';
    size_t max = 0;
    for (const char *delimiter = GRID_DELIMITERS " "; *delimiter; delimiter++) {
        struct grid start = {0};
        struct error cut_short;
        size_t header;
        cut(&start, text, strnlen(text, SNIFFED_BYTES), *delimiter, &cut_short);
        size_t known = tables_find_header(&start, vocabulary, &header);
        if (known > max) {
            max = known;
            best = *delimiter;
        }
        grid_free(&start);
    }
    return best;
}

bool tables_read_text(struct file_tables *tables, const char *file, const char *text,
                      const struct vocabulary *vocabulary, struct error *err)
{
    struct file_table table = {.name = "", .delimiter = find_delimiter(text, vocabulary)};
    bool ok = cut(&table.grid, text, strlen(text), table.delimiter, err);
    LIST_APPEND(tables, table);
    if (!ok)
        error_locate(err, file, err->row, NULL);
    return ok;
}

static bool read_zip(struct file_tables *tables, struct input *input, struct error *err)
{
    struct archive archive;
    bool ok =
        archive_open(&archive, input, err) &&
        (tables_is_workbook(&archive) ||
         error_at(err, input->name, 0, "is not an .xlsx workbook; save it as one, or as CSV")) &&
        tables_read_workbook(tables, &archive, err);
    archive_close(&archive);
    return ok;
}

bool tables_read(struct file_tables *tables, struct input *input,
                 const struct vocabulary *vocabulary, struct error *err)
{
    if (input_is_zip(input))
        return read_zip(tables, input, err);
    struct buffer text = {0};
    bool ok = file_read_rest_as_text(input, MAX_TABLE_FILE_BYTES, &text, err) &&
              (json_starts(text.bytes)
                   ? tables_read_json(tables, input->name, text.bytes, err)
                   : tables_read_text(tables, input->name, text.bytes, vocabulary, err));
    buffer_free(&text);
    return ok;
}

void tables_free(struct file_tables *tables)
{
    for (size_t i = 0; i < tables->count; i++)
        grid_free(&tables->items[i].grid);
    free(tables->items);
    lines_free(&tables->notes);
    *tables = (struct file_tables){0};
}
