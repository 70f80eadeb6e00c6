/* A table with a cursor, which sorts, finds, filters and takes the mouse. A view that returns one
 * from its `listing` member gets listing_keys. A click on the cursor's row presses Enter. */
#ifndef TUI_WIDGETS_LIST_H
#define TUI_WIDGETS_LIST_H

#include "base/text.h"
#include "tui/widgets/widgets.h"

struct row_look {
    enum style style;
    const char *heading; /* a line above the row, while the rows are in their own order; or NULL */
    uint64_t option;     /* the option_identity whose mark it shows, or 0 */
};

struct row_numbers {
    int *items;
    size_t count;
    size_t capacity;
};

/* What is worked out once for a table, so that a key takes no time however long it is. */
struct listing_index {
    const char **texts;       /* of each row, in lower case */
    int *widths;              /* that each column needs */
    struct row_numbers order; /* every row, sorted by the next two */
    int sort_column;
    bool is_descending;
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
    struct row_numbers shown; /* rows of the table, filtered and sorted */
    struct listing_index index;
    int *widths;
    int gap;
    bool is_stale;   /* its figures are out of date, and are drawn faint */
    bool is_pending; /* a job is making its rows; the cursor will go to `awaited_row` */
    int awaited_row;
};

#define WORDS_LISTING "Listing.."

extern const struct binding listing_keys[];

/* Takes ownership of the table. The order, the filter and the cursor's row number stay. A number
 * column sorts by its cells' values, and cells that have none come last. */
void listing_fill(struct listing *listing, struct table table);
/* For a table that may be long. A job fills a listing that starts as listing_like the one on the
 * screen. Meanwhile listing_await may empty that one. listing_take then moves the rows over, and
 * leaves `made` empty. */
struct listing listing_like(const struct listing *listing);
void listing_await(struct listing *listing);
void listing_take(struct listing *listing, struct listing *made);
/* Makes a search that was typed while it was pending, unless the view has been left since. */
void listing_catch_up(struct screen *screen, struct listing *listing);
void listing_free(struct listing *listing);
/* The table's row under the cursor, or -1 if none is shown. */
int listing_row(const struct listing *listing);
/* False if that row is filtered out. */
bool listing_go_to(struct listing *listing, int row);
void listing_move(struct listing *listing, int rows);
/* Filters and sorts again, after a change to either. */
void listing_arrange(struct listing *listing);
/* Moves to the next row with the sought words, from `skip` rows past the cursor and round the end.
 * False if none has them. */
bool listing_seek(struct listing *listing, int direction, int skip);
/* False, having said so, while it is pending. */
bool listing_is_ready(struct screen *screen, const struct listing *listing);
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
