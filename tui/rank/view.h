/* The Rank view: the plan's form beside its ranking. It is two views that draw the same:
 * rank_view has the focus on the form, and options_view on the ranking. */
#ifndef TUI_RANK_VIEW_H
#define TUI_RANK_VIEW_H

#include "report/ranking/ranking_text.h"
#include "tui/rank/plan_form.h"
#include "tui/widgets/form.h"
#include "tui/widgets/list.h"

extern const struct view rank_view, options_view, left_out_view;

struct rank_state {
    struct form form;
    bool is_unfolded[GROUP_COUNT];
    bool is_open[GROUP_COUNT]; /* a workload shows its fields, and not just one line */

    struct listing options;  /* or the relaxations, when there is no option */
    struct shortlist listed; /* the option of each of its rows */
    long listed_version;     /* the ranking_version that those are from */
    bool shows_every_option;
    uint64_t made_from;       /* a hash of all that the listing shows */
    uint64_t whole_from;      /* the same while it lists every option; otherwise 0 */
    int purchase_rows;        /* above the list */
    int bar_cells;            /* the width of the bars */
    int cursor_rank;          /* of the option under the cursor, which need not be the chosen one */
    uint64_t cursor_identity; /* by which it is found in the next ranking; 0 for the first */
    int followed_rank;        /* screen->selected_rank, when the cursor last went to it */

    struct listing left_out;
    long left_out_version;
};

struct rank_state *rank_state(struct screen *screen);
void rank_draw(struct screen *screen, struct area area);
void rank_release(struct screen *screen);
void rank_switch_pane(struct screen *screen);
void rank_show_left_out(struct screen *screen);

void rank_weigh_rack(struct screen *screen);

/* The option under the cursor; NULL if there is none. */
const struct option *options_cursor(struct screen *screen);
void options_draw(struct screen *screen, struct area area);
/* While the ranking is pending: the rows from before the edit, marked as such. */
void options_draw_stale(struct screen *screen, struct area area);
/* Makes a row for each option of `best`, which it takes over, or for every option if that is empty.
 * False while a job is at work on that; ask again in the next frame. */
bool options_fill(struct screen *screen, struct shortlist best);

/* The text under the list, and how many of the pane's rows it gets. */
void summary_draw(struct screen *screen, struct area area);
int summary_rows(struct area pane);

/* For a plan with no option: lists the least changes that give one, and makes the chosen one. */
void relaxations_pane_draw(struct screen *screen, struct area area);
void relaxations_pane_apply(struct screen *screen);

#endif
