/* The state that the views share, and what a view is.
 *
 * A key goes to an action through its view's table, which the key bar and the help also read. The
 * whole screen is drawn afresh after every event. Only the screen's thread may touch any of this;
 * tui/shell/jobs.h says what other threads get. */
#ifndef TUI_SHELL_SCREEN_H
#define TUI_SHELL_SCREEN_H

#include "app/plans/export.h"
#include "app/plans/plans.h"
#include "planner/plan/fields.h"
#include "tui/shell/prompt.h"
#include "tui/shell/undo.h"

struct binding {
    int key;
    int alias;
    const char *label; /* on the key bar, as far as there is room; NULL keeps it off */
    const char *help;
    void (*action)(struct screen *screen);
};

struct view {
    const char *title;
    const struct view *parent; /* where Esc and q go; NULL for a view that has a tab */
    void (*draw)(struct screen *screen, struct area area);
    /* Ends with {0}. These come before the keys of its list or form, and the common keys. */
    const struct binding *keys;

    /* The rest may be NULL. The arrows go to `move`, else to the form or the list that has the
     * focus, if there is one now, and else they scroll. */
    struct listing *(*listing)(struct screen *screen);
    void (*move)(struct screen *screen, int rows);
    void (*turn)(struct screen *screen, int by); /* for screen_next_page and its opposite */
    void (*enter)(struct screen *screen);        /* when it is opened */
    struct form *(*form)(struct screen *screen);
    bool (*escape)(struct screen *screen);  /* true if Esc had something of the view's to clear */
    void (*release)(struct screen *screen); /* frees a tab's state, once at the end */
};

/* What a click does in an area of this frame. Members that are zero are skipped. */
struct hotspot {
    struct area area;
    const struct view *view; /* takes the focus, for the wheel too */
    int *target;             /* is set to `value` */
    void (*click)(struct screen *screen, int value);
    int value;
    int key; /* is pressed */
};

enum { MAX_MARKS = 4 };

/* The options that are marked for the Compare view, each by its option_identity. */
struct marks {
    uint64_t identities[MAX_MARKS];
    int count;
};

/* What has been said about the next export. */
struct export_choice {
    const struct export_layout *layout;
    const struct approval *approval; /* NULL exports the chosen option */
    enum interval by;                /* also the Budget view's period */
    enum csv_dialect dialect;
};

/* A packed plan that is to be shown on a screen of its own, until the user quits that. */
struct visit {
    struct app app;
    struct result *result; /* which that screen takes over */
    int import_before;     /* the store's latest import when the visit began */
};

struct screen {
    struct app *app;
    bool list_all; /* every region and size is ranked, not only the best of each product */
    bool uses_mouse;
    bool is_done;

    /* The plan and its ranking. An edit replaces it at once with one whose ranking is pending.
     * Jobs then bring the options in order, and after that the final ranking with its trials. Keep
     * no pointer into it or the catalog without checking a version. */
    struct result *result;
    bool is_final;
    bool prices_are_behind;          /* the store has changed, and a job is reading it again */
    struct error_text ranking_fault; /* why a pending ranking will not come, or nothing */
    long ranking_version;            /* grows whenever `result` is replaced */
    long catalog_version;            /* and this, whenever the catalog is */
    long plan_version;               /* and this, whenever the plan or the catalog is */
    struct rank_changes *moves;      /* the ranking before the last edit, or NULL */
    /* NULL, or what completes the message once the pending ranking comes. A key clears it. */
    void (*when_ranked)(struct screen *screen);

    int selected_rank;      /* of the chosen option; 0 follows the first */
    uint64_t followed;      /* its option_identity, which lasts while a ranking is pending */
    uint64_t followed_lead; /* a hash of its main offer, which tells regions apart */
    struct marks marks;

    struct plan_location location;
    char *saved_text;     /* the plan as it was opened or saved; NULL if it is kept nowhere */
    uint64_t saved_files; /* its kept_files then */
    bool is_changed;
    struct undo_stack edits;
    struct export_choice export;

    const struct view *view;
    const struct view *behind_help;
    const struct listing *seeking; /* NULL, or the list whose rows a search waits for */
    int scroll_top;                /* of widget_scroll; 0 when a view opens */
    LIST_OF(hotspot) hotspots;
    struct prompt prompt;
    struct error_text message; /* shown until the next key */
    enum style message_style;
    struct error_text hint; /* what the foot shows in this frame when there is no message */

    struct screen_job *jobs; /* oldest first */
    struct visit *visit;     /* owned; NULL unless there is one */

    /* Each belongs to the part that it names, which makes it on first use. */
    struct save_state *save;
    struct rank_state *rank;
    struct explain_state *explain;
    struct compare_state *compare;
    struct breakeven_state *breakeven;
    struct budget_state *budget;
    struct actuals_state *actuals;
    struct prices_state *prices;
    struct chips_state *chips;
    struct plans_state *plans;
};

void screen_open(struct screen *screen, const struct view *view);
/* The list and the form that have the focus, or NULL. */
struct listing *screen_listing(struct screen *screen);
struct form *screen_form(struct screen *screen);
/* Actions for the keys of a view that has `turn`. */
void screen_next_page(struct screen *screen);
void screen_previous_page(struct screen *screen);
void screen_say(struct screen *screen, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);
/* Says the error. Always false. */
bool screen_fail(struct screen *screen, const struct error *err);
void screen_hint(struct screen *screen, const char *text);
/* Of those that overlap, the last added wins. */
void screen_add_hotspot(struct screen *screen, struct hotspot hotspot);

/* False, having said so, while a packed plan is open, since that brings its own prices. */
bool screen_has_own_store(struct screen *screen);

/* Whether the ranking is still pending, and so empty. */
bool screen_is_ranking(const struct screen *screen);
/* False, having said so, while jobs are still at work on the ranking. */
bool screen_require_final(struct screen *screen);
/* `words`, or while the ranking is pending, that it is or why it will not come. */
const char *screen_unless_ranking(const struct screen *screen, const char *words);
/* The chosen option, or NULL if there is none. */
const struct option *screen_option(const struct screen *screen);
void screen_choose(struct screen *screen, int rank);
/* Names an option from one ranking to the next: a quote by its id, and others by their product.
 * It is never 0, and a double holds it exactly. */
uint64_t option_identity(const struct option *option);
bool marks_have(const struct marks *marks, uint64_t identity);
bool screen_is_marked(const struct screen *screen, const struct option *option);
/* Marks it for the Compare view, or takes its mark off. */
void screen_toggle_mark(struct screen *screen, const struct option *option);
/* For a quote that is not ranked yet. It does nothing if there is no room. */
void screen_mark_quote(struct screen *screen, int id);
/* Fills `out` with the marked options that are in the ranking, and returns how many. */
int screen_marked(const struct screen *screen, const struct option *out[MAX_MARKS]);

#endif
