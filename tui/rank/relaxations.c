/* For a plan with no option: which limit to relax, and to what. */
#include <stdlib.h>

#include "app/analysis/relaxations.h"
#include "tui/rank/view.h"
#include "tui/shell/edit_plan.h"
#include "tui/shell/query.h"

static void find_relaxations(const struct query_job *job, struct query_answer *out)
{
    out->table = relaxations_find(&job->question, &out->lines);
}

static const struct query_answer *relaxations(struct screen *screen)
{
    return query_ask(screen, (struct query){.run = find_relaxations});
}

static void fill(struct screen *screen, const struct query_answer *found)
{
    static const struct table_column none[] = {TEXT_COLUMN("")};
    struct rank_state *state = rank_state(screen);
    uint64_t made_from = 2 * (uint64_t)screen->ranking_version + (found != NULL);
    if (state->made_from == made_from)
        return;
    struct table table = found ? table_new("", found->table.columns, found->table.column_count)
                               : table_new("", none, 1);
    for (size_t i = 0; found && i < found->table.cells.count; i++)
        table_add_copy(&table, &found->table, i / table.column_count, i % table.column_count);
    listing_fill(&state->options, table);
    state->options.position.cursor = state->options.bar_column = 0;
    state->made_from = made_from;
}

void relaxations_pane_draw(struct screen *screen, struct area area)
{
    const struct query_answer *found = relaxations(screen);
    struct lines reasons = {0};
    fill(screen, found);
    paint_heading(&area, "Any one of these makes it work");
    if (found && found->lines.count) {
        listing_draw(screen, &screen->rank->options,
                     area_cut_top(&area, int_min((int)found->lines.count + 1, area.height / 2)),
                     &options_view);
        paint_text(area_cut_top(&area, 2), STYLE_FAINT,
                   screen->view == &options_view ? "Enter makes the change."
                                                 : "Tab, then Enter, makes the change.");
    } else {
        paint_text(area_cut_top(&area, 2), STYLE_FAINT,
                   found ? "No one change is enough. u undoes the last edit."
                         : "Looking for the least change..");
    }
    paint_heading(&area, "The nearest misses (x lists them all)");
    rejections_to_lines(&screen->result->ranking, (size_t)area.height, area.width, &reasons);
    for (size_t i = 0; i < reasons.count; i++)
        paint_text(area_cut_top(&area, 1), STYLE_PLAIN, reasons.items[i]);
    lines_free(&reasons);
}

void relaxations_pane_apply(struct screen *screen)
{
    const struct query_answer *found = relaxations(screen);
    int row = listing_row(&rank_state(screen)->options);
    if (!found || row < 0 || row >= (int)found->lines.count)
        return;
    struct scenario *copy = screen_copy_scenario(screen);
    struct error err;
    if (relaxation_apply(copy, found->lines.items[row], &err)) {
        screen_commit(
            screen, copy,
            label_printf("the change to %.60s", table_cell(&found->table, (size_t)row, 0)));
    } else {
        screen_fail(screen, &err);
        free(copy);
    }
}
