/* A table as lines for a terminal. One that is too wide first drops its minor columns, then closes
 * the gaps between the rest, and then cuts their text. A number is never cut. */
#include <stdlib.h>
#include <string.h>

#include "report/format/table.h"

struct fit {
    const struct table *table;
    int *widths; /* 0 for a column that is dropped */
    int gap;
};

static int min_width(const struct fit *fit, size_t c)
{
    int min = fit->table->columns[c].min_width;
    return min ? int_min(min, fit->widths[c]) : fit->widths[c];
}

static int total_width(const struct fit *fit, bool squeezed)
{
    int total = -fit->gap;
    for (size_t c = 0; c < fit->table->column_count; c++)
        if (fit->widths[c])
            total += (squeezed ? min_width(fit, c) : fit->widths[c]) + fit->gap;
    return total;
}

static bool drop_one(struct fit *fit)
{
    int *width = NULL;
    int highest = 0;
    for (size_t c = 0; c < fit->table->column_count; c++) {
        if (fit->widths[c] && fit->table->columns[c].drop_order > highest) {
            highest = fit->table->columns[c].drop_order;
            width = &fit->widths[c];
        }
    }
    if (width)
        *width = 0;
    return width != NULL;
}

/* Cuts the column that has the most to spare, by at most `excess` and at least a cell. */
static bool narrow_one(struct fit *fit, int excess)
{
    size_t widest = 0;
    for (size_t c = 0; c < fit->table->column_count; c++)
        if (fit->widths[c] - min_width(fit, c) > fit->widths[widest] - min_width(fit, widest))
            widest = c;
    int spare = fit->widths[widest] - min_width(fit, widest);
    fit->widths[widest] -= int_min(excess, divide_up(spare, 8));
    return spare > 0;
}

void table_measure(const struct table *table, int *widths)
{
    memset(widths, 0, table->column_count * sizeof *widths);
    for (size_t row = 0; row < table_rows(table); row++)
        for (size_t c = 0; c < table->column_count; c++)
            widths[c] = int_max(widths[c], text_width(table_cell(table, row, c)));
    for (size_t c = 0; c < table->column_count; c++)
        if (widths[c] || !table->columns[c].drop_order)
            widths[c] = int_max(widths[c], text_width(table->columns[c].name));
}

static void fit_widths(struct fit *fit, int width)
{
    fit->gap = 1;
    while (total_width(fit, true) > width && drop_one(fit))
        continue;
    fit->gap = 2;
    if (total_width(fit, false) > width)
        fit->gap = 1;
    while (total_width(fit, false) > width && narrow_one(fit, total_width(fit, false) - width))
        continue;
}

int table_fit(const struct table *table, int width, int *widths)
{
    struct fit fit = {table, NULL, 0};
    fit.widths = widths;
    fit_widths(&fit, width);
    return fit.gap;
}

void table_pad_cell(struct buffer *line, const char *text, int width, bool to_the_right)
{
    const char *mark = text_width(text) > width ? ".." : "";
    struct buffer cell = {0};
    buffer_add(&cell, text, text_fit(text, width - (int)strlen(mark)));
    buffer_add(&cell, mark, strlen(mark));
    text_make_printable(cell.bytes);
    int padding = int_max(0, width - text_width(cell.bytes));
    buffer_printf(line, "%*s%s%*s", to_the_right ? padding : 0, "", cell.bytes,
                  to_the_right ? 0 : padding, "");
    buffer_free(&cell);
}

void table_to_lines(const struct table *table, int width, struct lines *out)
{
    struct fit fit = {table, alloc_zeroed(table->column_count, sizeof(int)), 0};
    table_measure(table, fit.widths);
    fit_widths(&fit, width);
    for (size_t row = 0; row <= table_rows(table); row++) {
        struct buffer line = {0};
        for (size_t c = 0; c < table->column_count; c++) {
            if (!fit.widths[c])
                continue;
            buffer_add(&line, "  ", line.length ? (size_t)fit.gap : 0);
            table_pad_cell(&line, row ? table_cell(table, row - 1, c) : table->columns[c].name,
                           fit.widths[c], table->columns[c].is_number);
        }
        while (line.length && line.bytes[line.length - 1] == ' ')
            line.length--;
        lines_add(out, "%.*s", (int)line.length, buffer_text(&line));
        buffer_free(&line);
    }
    free(fit.widths);
}

/* For a table that is printed transposed. */

enum { TITLE_WIDTH = 16, NARROWEST_CELL = 16, MAX_SIDE_BY_SIDE = 8 };

static void add_side_by_side(const struct table *table, size_t column, size_t first, size_t count,
                             int cell_width, struct lines *out)
{
    struct lines cells[MAX_SIDE_BY_SIDE] = {0};
    size_t height = 0;
    for (size_t i = 0; i < count; i++) {
        lines_wrap(&cells[i], "", table_cell(table, first + i, column), cell_width - 2);
        height = cells[i].count > height ? cells[i].count : height;
    }
    for (size_t line = 0; line < height; line++) {
        struct buffer text = {0};
        buffer_printf(&text, "%-*s", TITLE_WIDTH, line ? "" : table->columns[column].name);
        for (size_t i = 0; i < count; i++) {
            const char *part = line < cells[i].count ? cells[i].items[line] : "";
            buffer_printf(&text, "%s%*s", part, int_max(0, cell_width - text_width(part)), "");
        }
        lines_add(out, "%s", text.bytes);
        buffer_free(&text);
    }
    for (size_t i = 0; i < count; i++)
        lines_free(&cells[i]);
}

void table_to_lines_sideways(const struct table *table, int width, struct lines *out)
{
    size_t rows = table_rows(table);
    size_t across =
        (size_t)int_max(1, int_min(MAX_SIDE_BY_SIDE, (width - TITLE_WIDTH + 2) / NARROWEST_CELL));
    for (size_t first = 0; first < rows; first += across) {
        size_t count = rows - first < across ? rows - first : across;
        if (first)
            lines_add(out, "%s", "");
        for (size_t column = 0; column < table->column_count; column++)
            add_side_by_side(table, column, first, count,
                             int_min(62, (width - TITLE_WIDTH + 2) / (int)count), out);
    }
}
