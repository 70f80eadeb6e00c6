/* The Explain view's layout and keys. */
#include "tui/explain/view.h"

#include <stdlib.h>

#include "tui/widgets/option_picker.h"

enum { ROOFLINE_ROWS = 12, ROOMY_ROWS = 46 };

struct explain_state *explain_state(struct screen *screen)
{
    if (!screen->explain)
        screen->explain = alloc_zeroed(1, sizeof *screen->explain);
    return screen->explain;
}

/* Then every page is in sight at once. */
static bool is_roomy(void)
{
    return terminal_area().width >= WIDE_COLUMNS && terminal_area().height >= ROOMY_ROWS;
}

static void draw_title(struct area *area, const struct plan *plan, const struct option *option)
{
    struct buffer text = {0};
    struct area rows = {area->top, area->left, 2, area->width};
    buffer_printf(&text, "Option %d: ", option->rank);
    struct buffer words = {0};
    describe_option_within(
        plan, option, paint_paragraph_cells(rows) - text_width(text.bytes) - text_width(": $1.23M"),
        &words);
    buffer_printf(&text, "%s: %s", buffer_text(&words),
                  money_cents_compact(option->totals.total_cents).text);
    paint_paragraph(&rows, STYLE_STRONG, "", text.bytes);
    area_cut_top(area, rows.top - area->top);
    buffer_free(&words);
    buffer_free(&text);
}

/* Names the workload in a line. False, after saying why, if it has no chip to show. */
static bool draw_workload(struct screen *screen, struct area *area, struct chip_parts *parts)
{
    const struct plan *plan = &screen->result->plan;
    int *index = &explain_state(screen)->placement;
    int count = int_max(1, placements_of(screen_option(screen), 0, NULL));
    struct placement at = {0};
    *index = (*index % count + count) % count;
    if (!placements_of(screen_option(screen), *index, &at))
        return false;
    const struct workload *workload = plan_workload(plan, at.assignment->workload);
    const struct offer *offer = at.purchase->offer;
    struct area line = area_cut_top(area, 1);
    struct label next = label_printf(" %d of %d (n: next)", *index + 1, count);
    struct buffer text = {0};
    *parts = chip_parts_of(plan, at);
    screen_add_hotspot(screen, (struct hotspot){line, .target = index, .value = *index + 1});
    paint_text(area_cut_right(&line, count > 1 ? text_width(next.text) : 0), STYLE_ACCENT,
               next.text);
    buffer_printf(&text, "%s at %s", workload->name, describe_provider(offer->provider));
    if (!offer->facts.service)
        buffer_printf(&text, " on %d %s", placement_max_gpus(at), offer->chip);
    if (parts->step_count)
        buffer_printf(&text, ": %s", describe_layout(workload->kind, at.assignment->size).text);
    paint_text(line, STYLE_ACCENT, text.bytes);
    buffer_free(&text);
    if (!parts->step_count)
        paint_paragraph(area, STYLE_PLAIN, "",
                        offer->facts.service
                            ? "It is bought by the token. The provider runs the chips, so there "
                              "is no step, memory or roofline to show."
                            : "It asks for chips and names no model, so there is no step, memory "
                              "or roofline to show.");
    return parts->step_count > 0;
}

static void draw_all_pages(struct screen *screen, struct area area)
{
    struct area right = area_cut_right(&area, area.width * 9 / 20);
    struct chip_parts parts;
    area_cut_right(&area, 3);
    struct area cost = area_cut_top(&area, area.height / 3);
    int bottom = area.top + area.height;
    explain_draw_cost(&cost, &screen->result->plan, screen_option(screen));
    area = (struct area){cost.top, area.left, bottom - cost.top, area.width};
    paint_heading(&area, "From the total down");
    outline_draw(screen, area);
    if (!draw_workload(screen, &right, &parts))
        return;
    struct area min = area_cut_bottom(&right, ROOFLINE_ROWS);
    explain_draw_memory(&right, &parts);
    explain_draw_time(&right, &parts);
    right.height += min.height;
    explain_draw_roofline(&right, &parts);
}

static void draw_one_page(struct screen *screen, struct area area)
{
    static const char *const names[] = {"Breakdown", "Cost", "Time", "Memory", "Roofline"};
    static void (*const charts[])(struct area *, const struct chip_parts *) = {
        [EXPLAIN_TIME] = explain_draw_time,
        [EXPLAIN_MEMORY] = explain_draw_memory,
        [EXPLAIN_ROOFLINE] = explain_draw_roofline};
    int *page = &explain_state(screen)->page;
    struct chip_parts parts;
    widget_pages(screen, &area, names, EXPLAIN_PAGE_COUNT, page);
    screen_hint(screen, "Left and Right turn the page. [ and ] change the option.");
    if (*page == EXPLAIN_OUTLINE)
        outline_draw(screen, area);
    else if (*page == EXPLAIN_COST)
        explain_draw_cost(&area, &screen->result->plan, screen_option(screen));
    else if (draw_workload(screen, &area, &parts))
        charts[*page](&area, &parts);
}

static void draw(struct screen *screen, struct area area)
{
    const struct option *option = screen_option(screen);
    area_cut_left(&area, 1);
    area_cut_right(&area, 1);
    if (!option) {
        option_draw_none(screen, area);
        return;
    }
    draw_title(&area, &screen->result->plan, option);
    area_cut_top(&area, is_roomy());
    (is_roomy() ? draw_all_pages : draw_one_page)(screen, area);
}

static bool shows_outline(struct screen *screen)
{
    return is_roomy() || explain_state(screen)->page == EXPLAIN_OUTLINE;
}

static void move(struct screen *screen, int rows)
{
    struct explain_state *state = explain_state(screen);
    if (shows_outline(screen))
        state->position.cursor = int_max(0, int_min(state->position.cursor + rows, INT32_MAX / 4));
    else
        state->placement += rows > 0 ? 1 : -1;
}

static void open_row(struct screen *screen)
{
    if (shows_outline(screen))
        outline_toggle(screen);
    explain_state(screen)->page = EXPLAIN_OUTLINE;
}

/* With every page in sight, it is the workload that turns. */
static void turn(struct screen *screen, int direction)
{
    struct explain_state *state = explain_state(screen);
    *(is_roomy() ? &state->placement : &state->page) += direction;
}

static void next_workload(struct screen *screen)
{
    struct explain_state *state = explain_state(screen);
    if (!is_roomy() && state->page < EXPLAIN_TIME)
        state->page = EXPLAIN_TIME;
    else
        state->placement++;
}

static bool take_option(struct screen *screen, const char *text)
{
    const struct option *option = option_picked(screen, text);
    if (option)
        screen_choose(screen, option->rank);
    return option != NULL;
}

static void pick_option(struct screen *screen)
{
    option_picker_ask(screen, "Explain which option?", NULL, take_option);
}

static void release(struct screen *screen)
{
    if (screen->explain)
        lines_free(&screen->explain->flipped);
    free(screen->explain);
}

static const struct binding keys[] = {
    {KEYS_TAB, KEYS_RIGHT, "Page", "The next page, or with all in sight, the next workload",
     screen_next_page},
    {KEYS_BACK_TAB, KEYS_LEFT, NULL, "The one before", screen_previous_page},
    {'l', 0, NULL, "The next page", screen_next_page},
    {'h', 0, NULL, "The page before", screen_previous_page},
    {KEYS_ENTER, ' ', "Open", "Open or close a row of the breakdown", open_row},
    {'a', 0, "All", "Open every row, or close them", outline_toggle_all},
    {'n', 0, "Workload", "The next workload's time, memory and roofline", next_workload},
    {'o', 0, "Option", "Pick the option to explain", pick_option},
    {0},
};
const struct view explain_view = {"Explain",    .draw = draw,       .keys = keys,
                                  .move = move, .release = release, .turn = turn};
