/* Why a cost has changed: an approved plan against today's prices, or against another plan. */
#include <stdlib.h>

#include "app/repricing.h"
#include "tui/files.h"
#include "tui/plans.h"
#include "tui/study.h"

static bool add_side(const struct study *study, int side, struct diff *diff, struct error *err)
{
    const struct plan_pair *pair = study->request.subject;
    const struct shelved *row = pair->rows[side];
    if (row->approval) {
        diff_add_approved(diff, row->approval);
        return true;
    }
    const struct question *open = &study->question;
    struct result *result =
        row->shelf == SHELF_OPEN
            ? app_rank(open->app, &open->result->plan.scenario, RANK_ORDER_ONLY, err)
            : plans_rank(open->app, row, RANK_ORDER_ONLY, err);
    bool ok = result && (result->ranking.options.count ||
                         error_set(err, "%s has no option to compare.", pair->names[side]));
    if (ok)
        diff_add_option(diff, pair->names[side], result, result->ranking.options.items);
    result_free(result);
    return ok;
}

/* The request's text is the page's width. */
static void find_diff(const struct study *study, struct finding *out)
{
    const struct plan_pair *pair = study->request.subject;
    struct diff diff = {0};
    bool ok =
        pair->rows[1]
            ? add_side(study, 0, &diff, &out->err) && add_side(study, 1, &diff, &out->err)
            : diff_against_today(study->question.app, pair->rows[0]->approval, &diff, &out->err);
    if (ok)
        diff_to_lines(&diff, (int)strtol(study->request.text.text, NULL, 10), &out->lines);
    if (ok && diff.count > 1)
        out->table = diff_effects(&diff);
    diff_free(&diff);
}

const struct finding *plans_diff(struct screen *screen, int width)
{
    return study_ask(screen, (struct request){.run = find_diff,
                                              .text = label_printf("%d", width),
                                              .subject = screen->plans->pair});
}

void plans_pair_up(struct screen *screen, const struct shelved *first, const struct shelved *second)
{
    struct plans_state *state = screen->plans;
    struct plan_pair pair = {{first, second}};
    for (int side = 0; side < SIDES && pair.rows[side]; side++)
        pair.names[side] = arena_printf(&state->arena, "%s", plans_name(screen, pair.rows[side]));
    state->pair = arena_copy(&state->arena, &pair, 1, sizeof pair);
}

void plans_against_today(struct screen *screen)
{
    const struct shelved *row = plans_current(screen);
    if (!plans_current_is_whole(screen))
        return;
    if (!row || !row->approval) {
        screen_say(screen, STYLE_PLAIN,
                   "Only an approved plan has old prices. A approves the chosen option.");
        return;
    }
    plans_pair_up(screen, row, NULL);
    screen_open(screen, &plans_diff_view);
}

static void draw(struct screen *screen, struct area area)
{
    area_cut_left(&area, 1);
    area_cut_right(&area, 1);
    widget_heading(&area, screen->plans->pair->rows[1] ? "Why the cost differs"
                                                       : "Approved, against today's prices");
    const struct finding *found = plans_diff(screen, area.width);
    struct lines lines = {0};
    if (!found || !found->lines.count) {
        widget_paragraph(&area, STYLE_CAUTION, "",
                         found ? error_describe(&found->err).text : "Ranking..");
        return;
    }
    lines_add_all(&lines, &found->lines);
    widget_scroll(screen, area, &lines);
}

static void export_approved(struct screen *screen)
{
    const struct shelved *const *rows = screen->plans->pair->rows;
    const struct shelved *row = rows[0]->approval || !rows[1] ? rows[0] : rows[1];
    if (row->approval)
        files_export_approved(screen, row->approval);
    else
        files_export(screen);
}

static const struct binding keys[] = {
    {'e', KEYS_F5, "Export", "Export the approved plan, as it was approved", export_approved},
    {'x', KEYS_TAB, "Swap sides", "Swap two plans, and so the sign of the change",
     plans_swap_sides},
    {0},
};
const struct view plans_diff_view = {"Price, quantity and mix", &plans_view, draw, keys};
