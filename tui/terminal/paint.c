#include "tui/terminal/paint.h"

#include <math.h>

struct area area_cut_top(struct area *area, int rows)
{
    rows = int_max(0, int_min(rows, area->height));
    area->top += rows;
    area->height -= rows;
    return (struct area){area->top - rows, area->left, rows, area->width};
}

struct area area_cut_bottom(struct area *area, int rows)
{
    rows = int_max(0, int_min(rows, area->height));
    area->height -= rows;
    return (struct area){area->top + area->height, area->left, rows, area->width};
}

struct area area_cut_left(struct area *area, int columns)
{
    columns = int_max(0, int_min(columns, area->width));
    area->left += columns;
    area->width -= columns;
    return (struct area){area->top, area->left - columns, area->height, columns};
}

struct area area_cut_right(struct area *area, int columns)
{
    columns = int_max(0, int_min(columns, area->width));
    area->width -= columns;
    return (struct area){area->top, area->left + area->width, area->height, columns};
}

bool area_holds(struct area area, int row, int column)
{
    return row >= area.top && row < area.top + area.height && column >= area.left &&
           column < area.left + area.width;
}

void paint_text(struct area area, enum style style, const char *text)
{
    if (area.height <= 0)
        return;
    int dots = text_width(text) > area.width && area.width > 2 ? 2 : 0;
    terminal_put(area.top, area.left, area.width - dots, style, text);
    terminal_put(area.top, area.left + area.width - dots, dots, style, "..");
}

void paint_pair(struct area line, enum style style, const char *name, const char *value)
{
    int room = line.width - int_min(text_width(name), line.width / 2) - 1;
    paint_text(area_cut_right(&line, int_min(text_width(value), room)), style, value);
    paint_text(area_cut_right(&line, 1), style, "");
    paint_text(line, style, name);
}

void paint_paragraph(struct area *area, enum style style, const char *lead, const char *text)
{
    struct lines lines = {0};
    lines_wrap(&lines, lead, text, int_max(area->width, text_width(lead) + 2));
    for (size_t i = 0; i < lines.count && area->height > 0; i++) {
        struct buffer line = {0};
        buffer_printf(&line, "%s%s", lines.items[i],
                      area->height == 1 && i + 1 < lines.count ? " .." : "");
        paint_text(area_cut_top(area, 1), style, buffer_text(&line));
        buffer_free(&line);
    }
    lines_free(&lines);
}

void paint_rule(struct area line, enum style style)
{
    for (int i = 0; line.height > 0 && i < line.width; i++)
        terminal_put(line.top, line.left + i, 1, style, terminal_glyphs()->across);
}

void paint_heading(struct area *area, const char *title)
{
    struct area line = area_cut_top(area, 1);
    paint_text(area_cut_left(&line, text_width(title) + 1), STYLE_STRONG, title);
    paint_rule(line, STYLE_FAINT);
}

void paint_table(struct area *area, const struct table *table)
{
    struct lines lines = {0};
    table_to_lines(table, area->width, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        bool is_cut = area->height == 1 && i + 1 < lines.count;
        paint_text(area_cut_top(area, 1), i && !is_cut ? STYLE_PLAIN : STYLE_FAINT,
                   is_cut ? label_printf(".. and %zu more", lines.count - i).text : lines.items[i]);
    }
    lines_free(&lines);
}

struct area paint_box(struct area area, enum style style, const char *title)
{
    const struct glyphs *glyphs = terminal_glyphs();
    if (area.height < 2 || area.width < 4)
        return (struct area){area.top, area.left, 0, 0};
    struct area sides[] = {area_cut_left(&area, 1), area_cut_right(&area, 1)};
    for (int side = 0; side < 2; side++) {
        paint_text(area_cut_top(&sides[side], 1), style, glyphs->corners[side]);
        paint_text(area_cut_bottom(&sides[side], 1), style, glyphs->corners[2 + side]);
        while (sides[side].height)
            paint_text(area_cut_top(&sides[side], 1), style, glyphs->down);
    }
    struct area top = area_cut_top(&area, 1);
    if (title[0]) {
        paint_text(area_cut_left(&top, 1), style, "");
        paint_text(area_cut_left(&top, text_width(title) + 1), STYLE_STRONG, title);
    }
    paint_rule(top, style);
    paint_rule(area_cut_bottom(&area, 1), style);
    for (int row = 0; row < area.height; row++)
        terminal_put(area.top + row, area.left, area.width, STYLE_PLAIN, "");
    return area;
}

void paint_bar(struct area line, enum style style, double share)
{
    long eighths = share > 0 ? lround(double_max(1, double_min(share, 1) * line.width * 8)) : 0;
    for (; eighths > 0; eighths -= 8)
        paint_text(area_cut_left(&line, 1), style,
                   terminal_glyphs()->bar[eighths < 8 ? eighths - 1 : 7]);
}

int paint_paragraph_cells(struct area area)
{
    enum { RAGGED_CELLS = 10 };
    return area.height * area.width - (area.height - 1) * RAGGED_CELLS;
}
