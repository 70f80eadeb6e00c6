/* Shared by the files of the Plans view. */
#ifndef TUI_PLANS_H
#define TUI_PLANS_H

#include "app/drafts.h"
#include "report/plan_tables.h"
#include "tui/listing.h"

/* In the order of the list. */
enum shelf { SHELF_OPEN, SHELF_DRAFTS, SHELF_SAVED, SHELF_EXAMPLES, SHELF_COUNT };

/* A row of the list. It never changes, and lasts until the view is released, so studies and edits
 * may point to it. The open plan's is the exception: it stands for whatever is on the screen. */
struct shelved {
    enum shelf shelf;
    struct stored_plan plan; /* the name is the scenario's `file` */
    struct draft draft;      /* on SHELF_DRAFTS */
    const char *work;        /* its workloads in words */
    struct shelved *older;
};

struct plans_state {
    struct listing listing;
    struct {
        const struct shelved **items;
        size_t count;
        size_t capacity;
    } rows;
    struct shelved open;
    struct shelved *newest;
    struct arena arena;
    struct label made_from; /* empty if the list must be read again */

    const struct shelved *marked; /* or NULL */
    const struct shelved *compared[SIDES];
    const struct shelved *asked_about; /* by the open prompt */
    struct scenario *coming;           /* a file that is being opened, or a new plan */
    int question;                      /* of a new plan */
};

extern const struct view plans_compare_view;

/* plans_shelf.c: the list. */
struct plans_state *plans_state(struct screen *screen);
void plans_release(struct screen *screen);
/* Reads the store and the drafts again if they may have changed. */
struct listing *plans_listing(struct screen *screen);
void plans_refresh(struct screen *screen);
/* The row under the cursor, or NULL. */
const struct shelved *plans_current(struct screen *screen);
/* NULL if no saved plan has the name. */
const struct shelved *plans_saved_as(struct screen *screen, const char *name);
void plans_go_to(struct screen *screen, const struct shelved *row);
const char *plans_name(const struct screen *screen, const struct shelved *row);
/* "saved 2027-01-31", "example" */
struct label plans_status(const struct screen *screen, const struct shelved *row);
/* The caller frees it. NULL after an error. */
struct scenario *plans_scenario(const struct screen *screen, const struct shelved *row,
                                struct error *err);
/* NULL while it is being ranked or if it cannot be, and then `why_not` says which. Valid for this
 * frame only. */
const struct result *plans_result(struct screen *screen, const struct shelved *row,
                                  struct error_text *why_not);

/* plans_open.c */
/* Offers lost work, or gives a first run its hint. */
void plans_greet(struct screen *screen, bool was_named);
void plans_open(struct screen *screen);
void plans_open_file(struct screen *screen);

/* plans_arrange.c: each can be undone. */
void plans_copy(struct screen *screen);
void plans_rename(struct screen *screen);
void plans_delete(struct screen *screen);
bool plans_discard_draft(struct screen *screen, const struct shelved *row, struct label what);

/* plans_new.c */
void plans_new(struct screen *screen);

/* plans_compare.c */
void plans_mark(struct screen *screen);
void plans_compare(struct screen *screen);

#endif
