/* The parts of the Rank view. rank_view has the focus on the plan, and options_view on the ranking.
 */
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

    struct listing options; /* or the relaxations, when there is no option */
    struct shortlist listed;
    long listed_version;
    bool shows_every_option;
    uint64_t made_from;  /* a hash of all that the listing shows */
    uint64_t whole_from; /* the same for its rows, if it has every option; or 0 */
    int bar_cells;
    int followed_rank; /* the choice when the cursor was last put on it */

    struct listing left_out;
    long left_out_version;
};

struct rank_state *rank_state(struct screen *screen);
void rank_draw(struct screen *screen, struct area area);
void rank_release(struct screen *screen);
void rank_switch_pane(struct screen *screen);
void rank_show_left_out(struct screen *screen);

void options_draw(struct screen *screen, struct area area);
/* While the ranking is pending: the rows from before the edit, marked as such. */
void options_draw_stale(struct screen *screen, struct area area);
/* Makes a row for each option of `best`, which it takes over, or for every option if that is empty.
 * False while a job is at work on that; ask again in the next frame. */
bool options_fill(struct screen *screen, struct shortlist best);

/* Under the list, in as many of the pane's rows as the second gives it. */
void summary_draw(struct screen *screen, struct area area);
int summary_rows(struct area pane);

/* In place of the ranking, for a plan with no option. */
void relaxations_pane_draw(struct screen *screen, struct area area);
void relaxations_pane_apply(struct screen *screen);

#endif
