/* Small pieces that views are drawn from. Each stays inside its area. */
#ifndef TUI_WIDGETS_WIDGETS_H
#define TUI_WIDGETS_WIDGETS_H

#include "report/format/table.h"
#include "tui/screen.h"

/* From these sizes on, a view shows side by side or stacked what it otherwise pages through. */
enum { WIDE_COLUMNS = 140, TALL_ROWS = 36 };

/* A cursor in a list that scrolls. */
struct position {
    int cursor;
    int top;
};
/* Keeps the cursor among `count` rows, and in view in a window of `height`. */
void position_settle(struct position *position, int count, int height);

/* Steps among `count` pages, round and round. */
void page_turn(int *page, int by, int count);

/* One line, ending in ".." if it is cut. */
void widget_text(struct area area, enum style style, const char *text);
/* A name on the left and a value on the right. */
void widget_pair(struct area line, enum style style, const char *name, const char *value);
/* Each draws at the top of `area` and cuts off the rows that it took. */
void widget_paragraph(struct area *area, enum style style, const char *lead, const char *text);
void widget_heading(struct area *area, const char *title); /* with a rule after it */
void widget_table(struct area *area, const struct table *table);
/* Names to choose a page by, with a click or with keys that change `current`. It wraps around. */
void widget_pages(struct screen *screen, struct area *area, const char *const *names, int count,
                  int *current);
/* Clears the area, frames it and returns the inside. */
struct area widget_box(struct area area, enum style style, const char *title);
/* A bar over a share of the area's width. */
void widget_bar(struct area line, enum style style, double share);
/* Lines that scroll by screen->scroll_top, which it frees. One that starts in the first column is a
 * heading. */
void widget_scroll(struct screen *screen, struct area area, struct lines *lines);

#endif
