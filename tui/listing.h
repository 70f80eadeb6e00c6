/* A table with a cursor, which sorts, finds, filters and takes the mouse. A view that returns one
 * from its `listing` member gets listing_keys. A click on the cursor's row presses Enter. */
#ifndef TUI_LISTING_H
#define TUI_LISTING_H

#include "tui/widgets.h"

struct row_look {
    enum style style;
    const char *heading; /* a line above the row, while the rows are in their own order; or NULL */
};

/* Start from {0}, and end with listing_free. */
struct listing {
    struct table table;
    struct row_look *looks;   /* one for each row of the table, for the view to set after filling */
    int bar_column;           /* from 1: drawn in colour, and not for sorting */
    struct position position; /* among the rows shown */
    int sort_column;          /* from 1; 0 keeps the table's order */
    bool is_descending;
    struct label filter;
    struct label sought;
    struct {
        int *items; /* rows of the table, filtered and sorted */
        size_t count;
        size_t capacity;
    } shown;
    int *widths;
    int gap;
    int fitted_width;
};

extern const struct binding listing_keys[];

/* Takes ownership of the table. The order, the filter and the cursor's row number stay. Number
 * columns sort by what they show, as in $2.41M or 8%, and cells that are no number come last. */
void listing_fill(struct listing *listing, struct table table);
void listing_free(struct listing *listing);
/* The table's row under the cursor, or -1 if none is shown. */
int listing_row(const struct listing *listing);
/* False if that row is filtered out. */
bool listing_go_to(struct listing *listing, int row);
void listing_move(struct listing *listing, int rows);
/* Filters and sorts again, after a change to either. */
void listing_arrange(struct listing *listing);
bool listing_row_has(const struct listing *listing, int row, const char *words);
/* "3 of 212", with the filter if there is one. */
struct label listing_status(const struct listing *listing);
/* A header and the rows. `view` is the one that it belongs to, which a click gives the focus. */
void listing_draw(struct screen *screen, struct listing *listing, struct area area,
                  const struct view *view);
/* Asks what to find in the focused view's listing. */
void listing_find(struct screen *screen);
/* Sorts the focused view's listing by a column from 1, or reverses it. */
void listing_sort_by(struct screen *screen, int column);

#endif
