/* A table on its side: its rows next to each other, and a line or more for each column. */
#include "report/table.h"

enum { TITLE_WIDTH = 16, NARROWEST_CELL = 16, MOST_SIDE_BY_SIDE = 8 };

static void add_side_by_side(const struct table *table, size_t column, size_t first, size_t count,
                             int cell_width, struct lines *out)
{
    struct lines cells[MOST_SIDE_BY_SIDE] = {0};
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
        (size_t)int_max(1, int_min(MOST_SIDE_BY_SIDE, (width - TITLE_WIDTH + 2) / NARROWEST_CELL));
    for (size_t first = 0; first < rows; first += across) {
        size_t count = rows - first < across ? rows - first : across;
        if (first)
            lines_add(out, "%s", "");
        for (size_t column = 0; column < table->column_count; column++)
            add_side_by_side(table, column, first, count,
                             int_min(62, (width - TITLE_WIDTH + 2) / (int)count), out);
    }
}
