#include "base/pages.h"

#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "base/file.h"
#include "base/json_stream.h"

enum { SNIFFED_BYTES = 32768, MOST_TITLE_ROWS = 50 };

size_t pages_find_header(const struct grid *grid, const struct vocabulary *vocabulary,
                         size_t *header)
{
    size_t most = 0;
    *header = 0;
    for (size_t r = 0; r < grid->count && r < MOST_TITLE_ROWS; r++) {
        const struct grid_row *row = &grid->items[r];
        size_t known = 0;
        for (size_t c = 0; grid_filled_cells(row) > most && c < row->count; c++)
            known += row->cells[c][0] &&
                     vocabulary->kind_of(vocabulary, row->cells[c]) != HEADING_UNKNOWN;
        if (known > most) {
            most = known;
            *header = r;
        }
    }
    return most;
}

static char find_delimiter(const char *text, const struct vocabulary *vocabulary)
{
    char best = ',';
    size_t most = 0;
    for (const char *delimiter = GRID_DELIMITERS; *delimiter; delimiter++) {
        struct grid start = {0};
        struct error cut_short;
        size_t header;
        grid_parse(&start, text, strnlen(text, SNIFFED_BYTES), *delimiter, &cut_short);
        size_t known = pages_find_header(&start, vocabulary, &header);
        if (known > most) {
            most = known;
            best = *delimiter;
        }
        grid_free(&start);
    }
    return best;
}

bool pages_read_text(struct pages *pages, const char *file, const char *text,
                     const struct vocabulary *vocabulary, struct error *err)
{
    struct page page = {.name = "", .delimiter = find_delimiter(text, vocabulary)};
    bool ok = grid_parse(&page.grid, text, strlen(text), page.delimiter, err);
    LIST_APPEND(pages, page);
    if (!ok)
        error_locate(err, file, err->row, NULL);
    return ok;
}

static bool read_zip(struct pages *pages, struct input *input, struct error *err)
{
    struct archive archive;
    bool ok =
        archive_open(&archive, input, err) &&
        (pages_is_workbook(&archive) ||
         error_at(err, input->name, 0, "is not an .xlsx workbook; save it as one, or as CSV")) &&
        pages_read_workbook(pages, &archive, err);
    archive_close(&archive);
    return ok;
}

bool pages_read(struct pages *pages, struct input *input, const struct vocabulary *vocabulary,
                struct error *err)
{
    if (input_is_zip(input))
        return read_zip(pages, input, err);
    struct buffer text = {0};
    bool ok = file_decode(input, MOST_TABLE_FILE_BYTES, &text, err) &&
              (json_starts(text.bytes)
                   ? pages_read_json(pages, input->name, text.bytes, err)
                   : pages_read_text(pages, input->name, text.bytes, vocabulary, err));
    buffer_free(&text);
    return ok;
}

void pages_free(struct pages *pages)
{
    for (size_t i = 0; i < pages->count; i++)
        grid_free(&pages->items[i].grid);
    free(pages->items);
    lines_free(&pages->notes);
    *pages = (struct pages){0};
}
