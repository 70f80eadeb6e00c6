/* Why a cost has changed: an approved plan against today's prices, or against another plan. */
#include <stdlib.h>

#include "app/plans/repricing.h"
#include "tui/plans/view.h"
#include "tui/shell/export.h"
#include "tui/shell/query.h"

static bool add_side(const struct query_job *job, int side, struct diff *diff, struct error *err)
{
    const struct plan_pair *pair = job->query.subject;
    const struct plan_entry *row = pair->rows[side];
    if (row->approval) {
        diff_add_approved(diff, row->approval);
        return true;
    }
    const struct question *open = &job->question;
    struct result *result =
        row->section == PLANS_OPEN
            ? app_rank(open->app, &open->result->plan.scenario, RANK_ORDER_ONLY, err)
            : plans_rank(open->app, row, RANK_ORDER_ONLY, err);
    bool ok = result && (result->ranking.options.count ||
                         error_set(err, "%s has no option to compare.", pair->names[side]));
    if (ok)
        diff_add_option(diff, pair->names[side], result, result->ranking.options.items);
    result_free(result);
    return ok;
}

/* The query's number is the page's width. */
static void find_diff(const struct query_job *job, struct query_answer *out)
{
    const struct plan_pair *pair = job->query.subject;
    struct diff diff = {0};
    bool ok =
        pair->rows[1]
            ? add_side(job, 0, &diff, &out->err) && add_side(job, 1, &diff, &out->err)
            : diff_against_today(job->question.app, pair->rows[0]->approval, &diff, &out->err);
    if (ok)
        diff_to_lines(&diff, job->query.number, &out->lines);
    if (ok && diff.count > 1)
        out->table = diff_effects(&diff);
    diff_free(&diff);
}

const struct query_answer *plans_diff(struct screen *screen, int width)
{
    return query_ask(
        screen, (struct query){.run = find_diff, .number = width, .subject = screen->plans->pair});
}

void plans_pair_up(struct screen *screen, const struct plan_entry *first,
                   const struct plan_entry *second)
{
    struct plans_state *state = screen->plans;
    struct plan_pair pair = {{first, second}};
    for (int side = 0; side < SIDES && pair.rows[side]; side++)
        pair.names[side] = arena_printf(&state->arena, "%s", plans_name(screen, pair.rows[side]));
    state->pair = arena_copy(&state->arena, &pair, 1, sizeof pair);
}

void plans_against_today(struct screen *screen)
{
    const struct plan_entry *row = plans_current(screen);
    if (!plans_current_is_readable(screen))
        return;
    if (!row || !row->approval) {
        screen_say(screen, STYLE_PLAIN,
                   "Only an approved plan has old prices. A approves the chosen option.");
        return;
    }
    plans_pair_up(screen, row, NULL);
    screen_open(screen, &plans_diff_view);
}

static void draw_diff(struct screen *screen, struct area area)
{
    area_cut_left(&area, 1);
    area_cut_right(&area, 1);
    paint_heading(&area, screen->plans->pair->rows[1] ? "Why the cost differs"
                                                      : "Approved, against today's prices");
    const struct query_answer *found = plans_diff(screen, area.width);
    struct lines lines = {0};
    if (!found || !found->lines.count) {
        paint_paragraph(&area, STYLE_CAUTION, "",
                        found ? error_describe(&found->err).text : "Ranking..");
        return;
    }
    lines_add_all(&lines, &found->lines);
    widget_scroll(screen, area, &lines);
}

static void export_approved(struct screen *screen)
{
    const struct plan_entry *const *rows = screen->plans->pair->rows;
    const struct plan_entry *row = rows[0]->approval || !rows[1] ? rows[0] : rows[1];
    if (row->approval)
        export_ask_approved(screen, row->approval);
    else
        export_ask(screen);
}

static const struct binding diff_keys[] = {
    {'e', KEYS_F5, "Export", "Export the approved plan, as it was approved", export_approved},
    {'x', KEYS_TAB, "Swap sides", "Swap two plans, and so the sign of the change",
     plans_swap_sides},
    {0},
};
const struct view plans_diff_view = {"Price, quantity and mix", &plans_view, draw_diff, diff_keys};
