/* Dividing the window into areas, and painting text, boxes and bars. Nothing is painted outside
 * the area that is given. */
#ifndef TUI_TERMINAL_PAINT_H
#define TUI_TERMINAL_PAINT_H

#include "report/format/table.h"
#include "tui/terminal/terminal.h"

/* Each takes rows or columns off one side of `area`, and returns them. */
struct area area_cut_top(struct area *area, int rows);
struct area area_cut_bottom(struct area *area, int rows);
struct area area_cut_left(struct area *area, int columns);
struct area area_cut_right(struct area *area, int columns);
bool area_holds(struct area area, int row, int column);

/* One line, ending in ".." if it is cut. */
void paint_text(struct area area, enum style style, const char *text);
/* A name on the left and a value on the right. */
void paint_pair(struct area line, enum style style, const char *name, const char *value);
void paint_rule(struct area line, enum style style);
/* A bar over a share of the line's width. */
void paint_bar(struct area line, enum style style, double share);
/* Clears the area, frames it and returns the inside. */
struct area paint_box(struct area area, enum style style, const char *title);

/* Each paints at the top of `area` and cuts off the rows that it took. A paragraph starts with
 * `lead`, and its later lines are indented as far. */
void paint_paragraph(struct area *area, enum style style, const char *lead, const char *text);
/* About how many cells of text a paragraph can have in an area, allowing for ragged lines. */
int paint_paragraph_cells(struct area area);
void paint_heading(struct area *area, const char *title);
void paint_table(struct area *area, const struct table *table);

#endif
