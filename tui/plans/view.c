/* The Plans view's layout and keys: the list, and a preview of the plan under the cursor. */
#include "tui/plans/view.h"

#include <stdlib.h>

#include "report/describe/describe.h"
#include "report/ranking/ranking_text.h"

enum { MIN_PREVIEW_ROWS = 7, MAX_OPTIONS = 10, NAME_COLUMNS = 20 };

static void draw_entries(struct area *area, const struct workload *items, int count, int max)
{
    int width = 0;
    for (int i = 0; i < count; i++)
        width = int_max(width, int_min(NAME_COLUMNS, text_width(items[i].name)));
    for (int i = 0; i < count && i < max; i++) {
        struct area line = area_cut_top(area, 1);
        struct buffer words = {0};
        workload_in_words(&items[i], &words);
        if (i == max - 1 && count > max) {
            paint_text(line, STYLE_FAINT, label_printf(".. and %d more", count - i).text);
        } else {
            paint_text(area_cut_left(&line, width), STYLE_FAINT, items[i].name);
            area_cut_left(&line, 2);
            paint_text(line, STYLE_PLAIN, buffer_text(&words));
        }
        buffer_free(&words);
    }
}

static void draw_options(struct area *area, const struct ranking *ranking)
{
    struct shortlist list = shortlist_top(ranking, (size_t)int_min(MAX_OPTIONS, area->height - 3));
    struct table table = shortlist_table(ranking, &list, area->width < WIDE_COLUMNS);
    area_cut_top(area, 1);
    paint_heading(area, "Its best options");
    paint_table(area, &table);
    table_free(&table);
    free(list.items);
    struct lines kinds = {0};
    kinds_to_lines(ranking, area->width, &kinds);
    if (kinds.count && (int)kinds.count < area->height) {
        area_cut_top(area, 1);
        paint_heading(area, "The best of each kind");
        for (size_t i = 1; i < kinds.count; i++) /* the first is a title too */
            paint_text(area_cut_top(area, 1), STYLE_PLAIN, kinds.items[i]);
    }
    lines_free(&kinds);
}

static void draw_answer(struct screen *screen, struct area *area, const struct plan_entry *row)
{
    struct error_text why_not;
    const struct result *result = plans_result(screen, row, &why_not);
    if (!result) {
        paint_paragraph(area, STYLE_CAUTION, "", why_not.text);
        return;
    }
    struct buffer words = {0};
    describe_recommendation(&result->ranking, &words);
    paint_paragraph(area, STYLE_STRONG, "", words.bytes);
    buffer_free(&words);
    paint_text(area_cut_top(area, 1), STYLE_FAINT,
               label_printf("%.20s from %.10s, at %s prices.",
                            number_of(result->plan.horizon_months, "month").text,
                            month_label(result->plan.start).text,
                            screen->app->pack ? "the packed" : "today's")
                   .text);
    if (result->ranking.options.count && area->height > 5)
        draw_options(area, &result->ranking);
}

static void draw_preview(struct screen *screen, struct area area, const struct plan_entry *row)
{
    struct error err;
    struct scenario *scenario = plans_scenario(screen, row, &err);
    paint_heading(&area, scenario && scenario->name[0] ? scenario->name : plans_name(screen, row));
    bool is_roomy = area.height > 2 * MIN_PREVIEW_ROWS;
    if (scenario)
        draw_entries(&area, scenario->workloads, scenario->workload_count,
                     int_max(1, area.height / 2));
    if (scenario && is_roomy) {
        draw_entries(&area, scenario->holdings.items, scenario->holdings.count, area.height / 4);
        draw_entries(&area, scenario->promises.items, scenario->promises.count, area.height / 4);
        area_cut_top(&area, 1);
    }
    if (row->approval)
        plans_draw_approved(&area, row->approval);
    else
        draw_answer(screen, &area, row);
    free(scenario);
}

static const char *advice(const struct screen *screen, const struct plan_entry *row)
{
    if (screen->app->pack)
        return "i takes this packed plan and its quotes into your store.";
    if (screen->plans->marked)
        return "Space on another plan compares the two.";
    if (row && row->approval)
        return "R sets it against today's prices. e exports it as approved.";
    if (row && row->section == PLANS_OPEN)
        return "A approves the chosen option. p packs the plan. o opens a file.";
    return "o opens a file. Space marks two plans to compare.";
}

static void draw(struct screen *screen, struct area area)
{
    struct listing *listing = plans_listing(screen);
    const struct plan_entry *row = plans_current(screen);
    area_cut_left(&area, 1);
    area_cut_right(&area, 1);
    struct area preview;
    if (area.width >= WIDE_COLUMNS) {
        preview = area_cut_right(&area, area.width / 2);
        area_cut_right(&area, 3);
    } else {
        int spare = area.height - (int)screen->plans->rows.count - PLANS_COUNT - 1;
        preview = area_cut_bottom(&area, int_max(MIN_PREVIEW_ROWS, spare));
    }
    listing_draw(screen, listing, area, &plans_view);
    struct buffer hint = {0};
    buffer_printf(&hint, "%s. %s", listing_status(listing).text, advice(screen, row));
    screen_hint(screen, screen->prompt.accept ? "" : hint.bytes);
    buffer_free(&hint);
    if (row)
        draw_preview(screen, preview, row);
}

static const struct binding keys[] = {
    {KEYS_ENTER, 0, "Open", "Open the plan, or restore the unsaved work", plans_open},
    {'+', 'a', "New", "Make a plan, from a few questions", plans_new},
    {'c', 0, "Copy", "Save a copy of the plan", plans_copy},
    {'r', 0, "Rename", "Rename the saved plan", plans_rename},
    {'d', KEYS_DELETE, "Delete", "Delete the saved plan or the unsaved work; u undoes it",
     plans_delete},
    {'v', 0, "Compare", "Compare it with the marked plan, or else with the open one",
     plans_compare},
    {'o', 0, "Open a file", "Open a plan from a JSON file, or a packed one", plans_open_file},
    {' ', 0, "Mark", "Mark a plan; marking a second compares the two", plans_mark},
    {'A', 0, "Approve", "Approve the open plan's chosen option, which freezes it", plans_approve},
    {'R', 0, "Reprice", "Set the approved plan against today's prices", plans_against_today},
    {'e', KEYS_F5, "Export", "Export the approved plan, or else the chosen option", plans_export},
    {'p', 0, "Pack", "Pack the plan and its quotes as one file, for a colleague", plans_pack},
    {'f', 0, NULL, "Take the new contents of the open plan's configs and traces",
     plans_refresh_files},
    {'i', 0, NULL, "Take the open packed plan and its quotes into your store", plans_take},
    {0},
};
const struct view plans_view = {"Plans",
                                .draw = draw,
                                .keys = keys,
                                .listing = plans_listing,
                                .enter = plans_refresh,
                                .release = plans_release};
