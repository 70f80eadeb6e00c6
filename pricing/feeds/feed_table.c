/* Feeds that are a delimited table. */
#include <string.h>

#include "pricing/feeds/feed.h"

const char *feed_cell(const struct feed_table *table, size_t column)
{
    return grid_cell(table->row, table->positions[column]);
}

struct feed_amount feed_cell_amount(const struct feed_table *table, size_t column)
{
    return (struct feed_amount){feed_cell(table, column), "", table->row->number,
                                .mark = table->batch->options->notation.mark};
}

static size_t position_in(const struct grid_row *row, const char *name)
{
    for (size_t i = 0; i < row->count; i++)
        if (text_same_name(row->cells[i], name))
            return i;
    return SIZE_MAX;
}

static bool take_opening_row(struct feed_table *table, const struct grid_row *row,
                             struct error *err)
{
    if (text_same_name(row->cells[0], "Publication Date"))
        batch_file(table->batch)->own_date = feed_date(grid_cell(row, 1));
    if (position_in(row, table->columns[0]) == SIZE_MAX)
        return true;
    for (size_t c = 0; table->columns[c]; c++) {
        table->positions[c] = position_in(row, table->columns[c]);
        if (table->positions[c] == SIZE_MAX && c < table->required)
            return error_at(err, batch_file(table->batch)->name, row->number,
                            "the header has no column '%s'", table->columns[c]);
    }
    for (table->width = row->count; !row->cells[table->width - 1][0];)
        table->width--;
    return true;
}

static bool take_row(struct row_sink *sink, const struct grid_row *row, struct error *err)
{
    struct feed_table *table = (struct feed_table *)sink;
    if (!table->width)
        return take_opening_row(table, row, err);
    table->row = row;
    if (row->count >= table->width && !grid_cell(row, table->width)[0])
        table->take(table);
    else if (grid_filled_cells(row) > 1)
        feed_reject(table->batch, row->number, "has %zu cells where the header has %zu%s",
                    row->count, table->width,
                    row->count < table->width ? "; is the file cut off?" : "");
    return true;
}

/* The commonest delimiter on the header's line. */
static char find_delimiter(const char *text, const char *heading)
{
    const char *line = strstr(text, heading);
    size_t max = 0;
    char best = ',';
    for (line = line ? line : text; line > text && !strchr("\r\n", line[-1]);)
        line--;
    for (const char *delimiter = GRID_DELIMITERS; *delimiter; delimiter++) {
        size_t count = 0;
        for (const char *c = line; *c && *c != '\n' && *c != '\r'; c++)
            count += *c == *delimiter;
        if (count > max)
            best = *delimiter;
        max = count > max ? count : max;
    }
    return best;
}

bool feed_read_table(struct feed_table *table, struct input *input, struct error *err)
{

    table->sink.take = take_row;

    return grid_stream(input, find_delimiter(input->piece.bytes, table->columns[0]), &table->sink,
                       err) &&
           (table->width ||
            error_at(err, input->name, 0, "has no header with a column '%s'", table->columns[0]));
}
