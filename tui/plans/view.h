/* The Plans view: the open plan, drafts, saved and approved plans, and the examples. */
#ifndef TUI_PLANS_VIEW_H
#define TUI_PLANS_VIEW_H

#include "app/plans/approvals.h"
#include "app/plans/autosave.h"
#include "report/finance/plan_tables.h"
#include "tui/widgets/list.h"

extern const struct view plans_view;

/* In the order of the list. */
enum plan_section {
    PLANS_OPEN,
    PLANS_DRAFTS,
    PLANS_SAVED,
    PLANS_APPROVED,
    PLANS_EXAMPLES,
    PLANS_COUNT
};

/* A row of the list. It never changes, and lasts until the view is released, so jobs and edits may
 * point to it. The open plan's is an exception: it stands for whatever is on the screen. */
struct plan_entry {
    enum plan_section section;
    struct stored_plan plan;   /* the name is the scenario's `file` */
    struct draft draft;        /* on PLANS_DRAFTS */
    const char *work;          /* its workloads in words */
    struct approval *approval; /* on PLANS_APPROVED, unless it cannot be read */
    struct error_text problem; /* and then why */
    struct plan_entry *older;  /* the next in the chain of all rows ever made */
};

struct plan_entries {
    const struct plan_entry **items;
    size_t count;
    size_t capacity;
};

/* Two rows that are compared. With no second, the first is set against today's prices. Like a row,
 * a pair never changes, so a job may read it. */
struct plan_pair {
    const struct plan_entry *rows[SIDES];
    const char *names[SIDES];
};

struct plans_state {
    struct listing listing;
    struct plan_entries rows;
    struct plan_entry open;
    struct plan_entry *newest; /* the start of that chain */
    struct arena arena;
    struct label made_from; /* what the list depends on; empty to have it read again */

    const struct plan_entry *marked; /* or NULL */
    const struct plan_pair *pair;
    const struct plan_entry *asked_about; /* by the open prompt */
    struct scenario *coming;              /* a file that is being opened, or a new plan */
    int question;                         /* which one a new plan is at */
};

extern const struct view plans_compare_view, plans_diff_view;

/* list.c: the list. */
struct plans_state *plans_state(struct screen *screen);
void plans_release(struct screen *screen);
/* Reads the store and the drafts again if they may have changed. */
struct listing *plans_listing(struct screen *screen);
void plans_refresh(struct screen *screen);
/* The row under the cursor, or NULL. */
const struct plan_entry *plans_current(struct screen *screen);
/* NULL if no saved plan has the name. */
const struct plan_entry *plans_saved_as(struct screen *screen, const char *name);
const struct plan_entry *plans_named(struct screen *screen, enum plan_section section,
                                     const char *name);
void plans_go_to(struct screen *screen, const struct plan_entry *row);
const char *plans_name(const struct screen *screen, const struct plan_entry *row);
/* "saved 2027-01-31", "example" */
struct label plans_status(const struct screen *screen, const struct plan_entry *row);
/* The caller frees it. NULL after an error. */
struct scenario *plans_scenario(const struct screen *screen, const struct plan_entry *row,
                                struct error *err);
/* Its workloads in words, which last as long as the view. */
const char *plans_describe(struct screen *screen, const struct plan_entry *row);
/* Any row but the open plan's, at the app's prices. NULL after an error. */
struct result *plans_rank(const struct app *app, const struct plan_entry *row,
                          enum ranking_depth depth, struct error *err);
/* NULL while it is being ranked or if it cannot be, and then `why_not` says which. Valid for this
 * frame only. */
const struct result *plans_result(struct screen *screen, const struct plan_entry *row,
                                  struct error_text *why_not);

/* False, having said why, if the cursor is on an approved plan that cannot be read. */
bool plans_current_is_readable(struct screen *screen);

/* open.c */
/* Offers lost work, or gives a first run its hint. */
void plans_greet(struct screen *screen, bool was_named);
void plans_open(struct screen *screen);
void plans_open_file(struct screen *screen);
void plans_ask_file(struct screen *screen, const char *offered);

/* arrange.c: each can be undone. */
void plans_copy(struct screen *screen);
void plans_rename(struct screen *screen);
void plans_delete(struct screen *screen);
void plans_refresh_files(struct screen *screen);
bool plans_discard_draft(struct screen *screen, const struct plan_entry *row, struct label what);

/* new.c */
void plans_new(struct screen *screen);

/* compare.c */
void plans_mark(struct screen *screen);
void plans_compare(struct screen *screen);
void plans_swap_sides(struct screen *screen);

/* diff.c */
void plans_pair_up(struct screen *screen, const struct plan_entry *first,
                   const struct plan_entry *second);
/* Why the pair's costs differ: the page's lines, and a table of price, quantity and mix. NULL until
 * it is ready. */
const struct query_answer *plans_diff(struct screen *screen, int width);
void plans_against_today(struct screen *screen);

/* approve.c */
void plans_approve(struct screen *screen);
void plans_withdraw(struct screen *screen);
/* The approved plan under the cursor, or else the chosen option. */
void plans_export(struct screen *screen);
void plans_draw_approved(struct area *area, const struct approval *approval);

/* packs.c */
void plans_pack(struct screen *screen);
/* Shows a packed plan on a screen of its own, until the user quits that. */
bool plans_visit(struct screen *screen, const char *path);
/* Once the visit's screen has closed. */
void plans_return_from_visit(struct screen *screen, int import_before);
void plans_take(struct screen *screen);

#endif
