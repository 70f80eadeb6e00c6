/* A column of named texts with a cursor, beside a page that says what they come to. */
#ifndef TUI_WIDGETS_ENTRIES_H
#define TUI_WIDGETS_ENTRIES_H

#include "tui/widgets/widgets.h"

struct entry {
    const char *name;
    const char *value; /* NULL for a row that is an action */
    bool is_wrong;
};

/* Draws them in a box on the left of `area`, and cuts that off. A click presses Enter. */
void entries_draw(struct screen *screen, struct area *area, const char *title,
                  const struct entry *entries, int count, struct position *position);
/* Actions that scroll the page beside them. */
void entries_page_down(struct screen *screen);
void entries_page_up(struct screen *screen);

#endif
