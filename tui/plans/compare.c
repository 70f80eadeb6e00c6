/* Two plans side by side: what each recommends and costs, and where their fields differ. */
#include <stdlib.h>

#include "app/plans/repricing.h"
#include "report/describe/describe.h"
#include "tui/plans/view.h"
#include "tui/shell/query.h"

enum { GAP = 2, WIDEST_NAMES = 34, WIDEST_SIDE = 72 };

struct page_row {
    enum style style;
    bool is_heading;
    const char *cells[1 + SIDES];
};

/* Cells are wrapped, so that no figure is cut. */
struct page {
    struct page_row *items;
    size_t count;
    size_t capacity;
    int widths[1 + SIDES];
    struct arena arena;
};

static void add_row(struct page *page, enum style style, const char *const cells[1 + SIDES])
{
    struct lines wrapped[1 + SIDES] = {{0}};
    int height = 1;
    for (int c = 0; c <= SIDES; c++) {
        lines_wrap(&wrapped[c], "", cells[c], page->widths[c] - GAP);
        height = int_max(height, (int)wrapped[c].count);
    }
    for (size_t line = 0; line < (size_t)height; line++) {
        struct page_row row = {.style = style};
        for (int c = 0; c <= SIDES; c++)
            row.cells[c] = arena_printf(&page->arena, "%s",
                                        line < wrapped[c].count ? wrapped[c].items[line] : "");
        LIST_APPEND(page, row);
    }
    for (int c = 0; c <= SIDES; c++)
        lines_free(&wrapped[c]);
}

static void add_heading(struct page *page, const char *title)
{
    LIST_APPEND(page, ((struct page_row){.cells = {"", "", ""}}));
    LIST_APPEND(page, ((struct page_row){.is_heading = true, .cells = {title}}));
}

/* Frees the table. A fourth column is a note on the third. */
static void add_table(struct page *page, struct table table)
{
    for (size_t row = 0; row < table_rows(&table); row++) {
        const char *note = table.column_count > 1 + SIDES ? table_cell(&table, row, 1 + SIDES) : "";
        const char *second = table_cell(&table, row, 2);
        add_row(page, STYLE_PLAIN,
                (const char *[]){table_cell(&table, row, 0), table_cell(&table, row, 1),
                                 note[0] ? arena_printf(&page->arena, "%s (%s)", second, note)
                                         : second});
    }
    table_free(&table);
}

static bool cover_same_months(const struct plan *a, const struct plan *b)
{
    return a->start.index == b->start.index && a->horizon_months == b->horizon_months;
}

/* Fills in the rankings that are ready. */
static void add_outcomes(struct screen *screen, struct page *page,
                         const struct ranking *rankings[SIDES])
{
    const char *words[1 + SIDES] = {"Recommendation"};
    for (int side = 0; side < SIDES; side++) {
        struct error_text why_not;
        struct buffer text = {0};
        const struct result *result =
            plans_result(screen, screen->plans->pair->rows[side], &why_not);
        if (result)
            describe_recommendation(rankings[side] = &result->ranking, &text);
        else
            buffer_printf(&text, "%s", why_not.text);
        words[1 + side] = buffer_finish(&text, &page->arena);
    }
    add_row(page, STYLE_STRONG, words);
    add_table(page, plan_outcomes(rankings));
    if (rankings[0] && rankings[1] && !cover_same_months(rankings[0]->plan, rankings[1]->plan))
        add_row(page, STYLE_CAUTION,
                (const char *[]){"", "", "Other months, so the costs are not like for like."});
}

static void add_effects(struct screen *screen, struct page *page)
{
    const struct query_answer *found = plans_diff(screen, WIDEST_SIDE);
    const struct table *table = found && found->table.column_count ? &found->table : NULL;
    if (table)
        add_heading(page, "Why the cost differs, with any tax and contingency");
    for (size_t row = 0; table && row < table_rows(table); row++)
        add_row(page, STYLE_PLAIN,
                (const char *[]){table_cell(table, row, 0), table_cell(table, row, 1),
                                 table_cell(table, row, 2)});
}

static void add_differences(struct screen *screen, struct page *page)
{
    struct error err;
    struct scenario *first = plans_scenario(screen, screen->plans->pair->rows[0], &err);
    struct scenario *second = plans_scenario(screen, screen->plans->pair->rows[1], &err);
    if (first && second) {
        struct table table = plan_differences((const struct scenario *[]){first, second});
        add_heading(page, table_rows(&table) ? "What differs" : "Their fields are the same");
        add_table(page, table);
    }
    free(first);
    free(second);
}

static void draw_row(const struct page *page, const struct page_row *row, struct area line)
{
    if (row->is_heading) {
        paint_heading(&line, row->cells[0]);
        return;
    }
    for (int c = 0; c <= SIDES; c++) {
        struct area cell = area_cut_left(&line, page->widths[c]);
        area_cut_right(&cell, GAP);
        paint_text(cell, c ? row->style : STYLE_FAINT, row->cells[c]);
    }
}

static void draw_names(struct screen *screen, const struct page *page, struct area *area)
{
    const struct plan_entry *const *rows = screen->plans->pair->rows;
    struct label states[SIDES] = {plans_status(screen, rows[0]), plans_status(screen, rows[1])};
    struct page_row names = {
        STYLE_ACCENT, .cells = {"", plans_name(screen, rows[0]), plans_name(screen, rows[1])}};
    struct page_row notes = {STYLE_FAINT, .cells = {"", states[0].text, states[1].text}};
    draw_row(page, &names, area_cut_top(area, 1));
    draw_row(page, &notes, area_cut_top(area, 1));
    paint_heading(area, "At today's prices");
}

static void draw(struct screen *screen, struct area area)
{
    area_cut_left(&area, 1);
    int names = int_min(WIDEST_NAMES, area.width / 4);
    int side = int_min(WIDEST_SIDE, (area.width - names) / SIDES);
    struct page page = {.widths = {names, side, side}};
    const struct ranking *rankings[SIDES] = {NULL};
    add_outcomes(screen, &page, rankings);
    add_effects(screen, &page);
    add_differences(screen, &page);
    if (rankings[0] && rankings[1] && rankings[0]->options.count + rankings[1]->options.count) {
        add_heading(&page, "The best of each kind");
        add_table(&page, plan_kinds(rankings));
    }
    draw_names(screen, &page, &area);
    int count = (int)page.count;
    screen->scroll_top = int_max(0, int_min(screen->scroll_top, count - area.height));
    if (count > area.height)
        screen_hint(screen, screen->scroll_top + area.height < count
                                ? "There is more below. The arrows scroll."
                                : "The arrows scroll.");
    for (int i = screen->scroll_top; i < count && area.height > 0; i++)
        draw_row(&page, &page.items[i], area_cut_top(&area, 1));
    free(page.items);
    arena_free(&page.arena);
}

void plans_compare(struct screen *screen)
{
    const struct plan_entry *current = plans_current(screen);
    struct plans_state *state = screen->plans;
    const struct plan_entry *first =
        state->marked && state->marked != current ? state->marked : &state->open;
    if (!plans_current_is_readable(screen))
        return;
    if (!current || current == first) {
        screen_say(screen, STYLE_PLAIN,
                   "Move to another plan to compare it with this one, or mark two with Space.");
        return;
    }
    bool is_older = current->section == PLANS_APPROVED && first == &state->open;
    plans_pair_up(screen, is_older ? current : first, is_older ? first : current);
    state->marked = NULL;
    screen_open(screen, first->section == PLANS_APPROVED || current->section == PLANS_APPROVED
                            ? &plans_diff_view
                            : &plans_compare_view);
}

void plans_mark(struct screen *screen)
{
    const struct plan_entry *current = plans_current(screen);
    struct plans_state *state = screen->plans;
    if (!plans_current_is_readable(screen))
        return;
    if (state->marked && current && state->marked != current) {
        plans_compare(screen);
        return;
    }
    state->marked = state->marked ? NULL : current;
    plans_refresh(screen);
}

void plans_swap_sides(struct screen *screen)
{
    const struct plan_entry *const *rows = screen->plans->pair->rows;
    if (rows[1])
        plans_pair_up(screen, rows[1], rows[0]);
    else
        screen_say(screen, STYLE_PLAIN, "There is only one plan here.");
}

static void show_products(struct screen *screen)
{
    screen_open(screen, &plans_diff_view);
}

static const struct binding keys[] = {
    {'x', KEYS_TAB, "Swap sides", "Swap the two plans, and so the sign of the change",
     plans_swap_sides},
    {KEYS_ENTER, 0, "By product", "Show price, quantity and mix for each product", show_products},
    {0},
};
const struct view plans_compare_view = {"Two plans", &plans_view, draw, keys};
