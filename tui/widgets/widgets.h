/* The small widgets: a cursor, a row of page names, and text that scrolls. */
#ifndef TUI_WIDGETS_WIDGETS_H
#define TUI_WIDGETS_WIDGETS_H

#include "tui/shell/screen.h"

/* From these sizes on, a view shows side by side or stacked what it otherwise pages through. */
enum { WIDE_COLUMNS = 140, TALL_ROWS = 36 };

/* A cursor in rows that scroll. */
struct position {
    int cursor;
    int top; /* the first row in sight */
};

/* Keeps the cursor among `count` rows, and in sight in a window of `height`. */
void position_settle(struct position *position, int count, int height);

/* Steps among `count` pages, from the last round to the first. */
void page_turn(int *page, int by, int count);
/* Draws the pages' names at the top of `area` and cuts that row off. A click sets `current`. */
void widget_pages(struct screen *screen, struct area *area, const char *const *names, int count,
                  int *current);

/* Draws lines that scroll by screen->scroll_top, and frees them. A line that does not start with a
 * space is a heading. */
void widget_scroll(struct screen *screen, struct area area, struct lines *lines);

#endif
