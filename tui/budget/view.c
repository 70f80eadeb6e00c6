/* The Budget view's layout and keys. */
#include "tui/budget/view.h"

#include <stdlib.h>

#include "report/describe/describe.h"
#include "report/finance/budget_tables.h"
#include "tui/budget/actuals.h"
#include "tui/plans/view.h"
#include "tui/shell/export.h"

enum { MIN_CHART_ROWS = 8, MIN_TABLE_ROWS = 5, MAX_CHART_ROWS = 34, MIN_CHART_COLUMNS = 56 };

static const struct {
    const char *title;
    budget_filler *fill; /* NULL for the settings, which need no option */
    budget_chart *chart;
    const char *hint;
} pages[BUDGET_PAGE_COUNT] = {
    [BUDGET_CASH] = {"Cash", budget_fill_cash, budget_chart_cash,
                     "Balances are at the period's end."},
    [BUDGET_LINES] = {"Lines", budget_fill_lines, budget_chart_lines,
                      "v switches between cash and expense."},
    [BUDGET_CENTRES] = {"Cost centres", budget_fill_centres, budget_chart_centres,
                        "Name cost centres under Settings."},
    [BUDGET_CONTRACTS] = {"Contracts", budget_fill_contracts, budget_chart_balances,
                          "Still owed cannot be cancelled."},
    [BUDGET_ORDERS] = {"Orders", budget_fill_orders, NULL,
                       "Only those signed now bind you. Before tax and credits."},
    [BUDGET_TIMELINE] = {"Timeline", budget_fill_timeline, budget_chart_demand,
                         "Solid is signed now; light is a forecast. Heights show use."},
    [BUDGET_SETTINGS] = {"Settings"},
};

struct budget_state *budget_state(struct screen *screen)
{
    if (!screen->budget)
        screen->budget = alloc_zeroed(1, sizeof *screen->budget);
    return screen->budget;
}

static void release(struct screen *screen)
{
    struct budget_state *state = budget_state(screen);
    for (int page = 0; page < BUDGET_PAGE_COUNT; page++)
        listing_free(&state->listings[page]);
    form_free(&state->settings);
    book_free(&state->book);
    free(state);
    actuals_release(screen);
}

/* The chosen option's book, or NULL. It lasts until the ranking or the choice changes. */
static const struct book *budget_book(struct screen *screen)
{
    struct budget_state *state = budget_state(screen);
    const struct option *option = screen_option(screen);
    if (!option)
        return NULL;
    if (state->book_version != screen->ranking_version || state->book.head.rank != option->rank) {
        book_free(&state->book);
        state->book = option_book(&screen->result->plan, option);
        state->book_version = screen->ranking_version;
    }
    return &state->book;
}

static bool same_look(const struct budget_look *a, const struct budget_look *b)
{
    return a->ranking_version == b->ranking_version && a->rank == b->rank && a->by == b->by &&
           a->measure == b->measure && a->first_period == b->first_period && a->width == b->width;
}

static struct listing *listing_of(struct screen *screen)
{
    static const struct table_column nothing[] = {TEXT_COLUMN("")};
    struct budget_state *state = budget_state(screen);
    const struct book *book = budget_book(screen);
    int page = state->page;
    struct listing *listing = &state->listings[page];
    if (page == BUDGET_SETTINGS)
        return NULL;
    state->look.ranking_version = screen->ranking_version;
    state->look.by = screen->export.by;
    state->look.rank = book ? book->head.rank : 0;
    state->look.width = terminal_area().width - 2;
    if (book && state->look.first_period >= period_count(book, state->look.by))
        state->look.first_period = 0;
    if (same_look(&state->look, &state->filled[page]))
        return listing;
    state->filled[page] = state->look;
    state->filled_periods[page] = 0;
    if (book)
        state->filled_periods[page] = pages[page].fill(book, &state->look, listing);
    else
        listing_fill(listing, table_new("budget", nothing, 1));
    return listing;
}

static struct form *form_of(struct screen *screen)
{
    struct budget_state *state = budget_state(screen);
    return state->page == BUDGET_SETTINGS ? &state->settings : NULL;
}

static void describe_totals(const struct book *book, struct buffer *out)
{
    struct book_totals totals = book_totals(book);
    buffer_printf(out, "Requested %s", book_amount(book, totals.requested_cents).text);
    if (totals.surcharge_cents)
        buffer_printf(out, " with %s%s%s", book->head.tax_share > 0 ? "tax" : "",
                      book->head.tax_share > 0 && book->head.contingency_share > 0 ? " and " : "",
                      book->head.contingency_share > 0 ? "contingency" : "");
    if (totals.total_cents != totals.requested_cents)
        buffer_printf(out, "; %s after the forecast resale",
                      book_amount(book, totals.total_cents).text);
    if (totals.surcharge_cents || !book_is_in_dollars(book))
        buffer_printf(out, ". Ranked at %s", money_cents_full(book->head.ranked_total_cents).text);
    buffer_printf(out, ".");
    for (size_t i = 0; i < book->contracts.count; i++)
        if (book->contracts.items[i].lease_review == ANSWER_YES)
            buffer_printf(out, " Contract %d needs a lease review.",
                          book->contracts.items[i].number);
}

static void draw_headline(const struct book *book, struct area *area)
{
    struct buffer text = {0};
    buffer_printf(&text, "Option %d: %s.", book->head.rank, book->head.option);
    paint_text(area_cut_top(area, 1), STYLE_PLAIN, text.bytes);
    text.length = 0;
    describe_totals(book, &text);
    paint_paragraph(area, STYLE_STRONG, "", text.bytes);
    buffer_free(&text);
}

static int width_needed(const struct table *table, int max)
{
    int *widths = alloc_zeroed(table->column_count, sizeof *widths);
    table_measure(table, widths);
    int gap = table_fit(table, max, widths);
    int width = 0;
    for (size_t c = 0; c < table->column_count; c++)
        width += widths[c] + gap;
    free(widths);
    return width;
}

/* Beside a table whose periods go down, if both fit. Otherwise the table has the rows that it
 * needs, as long as that leaves room for the chart below. */
static void draw_chart(struct screen *screen, const struct listing *listing, struct area *area)
{
    const struct budget_state *state = budget_state(screen);
    if (!pages[state->page].chart || state->hides_chart ||
        area->height < MIN_CHART_ROWS + MIN_TABLE_ROWS)
        return;
    int spare = area->width - width_needed(&listing->table, area->width);
    if (!state->filled_periods[state->page] && spare > MIN_CHART_COLUMNS) {
        struct area beside = area_cut_right(area, spare);
        area_cut_left(&beside, 2);
        pages[state->page].chart(&state->book, &state->look, beside);
        return;
    }
    int table_lines = 1;
    for (size_t row = 0; row < table_rows(&listing->table); row++)
        table_lines += listing->looks[row].heading ? 2 : 1;
    int min = int_max(MIN_CHART_ROWS, area->height / 3);
    int rows = int_max(min, int_min(MAX_CHART_ROWS, area->height - table_lines - 1));
    if (area->height - rows > table_lines)
        area->height = rows + table_lines + 1;
    pages[state->page].chart(&state->book, &state->look, area_cut_bottom(area, rows));
}

static void hint_at_page(struct screen *screen, const struct listing *listing)
{
    const struct budget_state *state = budget_state(screen);
    int shown = state->filled_periods[state->page];
    int count = period_count(&state->book, state->look.by);
    struct buffer hint = {0};
    if (shown && shown < count)
        buffer_printf(&hint, "%d to %d of %d %ss; < and > scroll. ", state->look.first_period + 1,
                      state->look.first_period + shown, count, interval_names[state->look.by]);
    else
        buffer_printf(&hint, "%s. ", listing_status(listing).text);
    buffer_printf(&hint, "%s", pages[state->page].hint);
    screen_hint(screen, hint.bytes);
    buffer_free(&hint);
}

static void draw(struct screen *screen, struct area area)
{
    struct budget_state *state = budget_state(screen);
    const struct book *book = budget_book(screen);
    const char *titles[BUDGET_PAGE_COUNT];
    for (int page = 0; page < BUDGET_PAGE_COUNT; page++)
        titles[page] = pages[page].title;
    area_cut_left(&area, 1);
    area_cut_right(&area, 1);
    if (book)
        draw_headline(book, &area);
    else
        paint_paragraph(
            &area, STYLE_CAUTION, "",
            screen_unless_ranking(
                screen,
                "No offer can carry this plan, so there is no budget. 1 shows what to relax."));
    widget_pages(screen, &area, titles, BUDGET_PAGE_COUNT, &state->page);
    struct listing *listing = listing_of(screen);
    if (state->page == BUDGET_SETTINGS) {
        budget_draw_settings(screen, area);
    } else if (book && state->page == BUDGET_ORDERS && !book->orders.count) {
        paint_paragraph(&area, STYLE_PLAIN, "",
                        "There is nothing to order: this option commits to nothing, and is paid "
                        "as it is used.");
    } else if (book) {
        draw_chart(screen, listing, &area);
        listing_draw(screen, listing, area, &budget_view);
        hint_at_page(screen, listing);
    }
}

static void turn(struct screen *screen, int by)
{
    page_turn(&budget_state(screen)->page, by, BUDGET_PAGE_COUNT);
}

static void next_period(struct screen *screen)
{
    screen->export.by = (screen->export.by + 1) % INTERVAL_COUNT;
    budget_state(screen)->look.first_period = 0;
}

static void switch_measure(struct screen *screen)
{
    struct budget_state *state = budget_state(screen);
    state->look.measure = state->look.measure == MEASURE_CASH ? MEASURE_EXPENSE : MEASURE_CASH;
    if (state->page != BUDGET_CENTRES)
        state->page = BUDGET_LINES;
}

static void toggle_chart(struct screen *screen)
{
    budget_state(screen)->hides_chart = !budget_state(screen)->hides_chart;
}

static void scroll_periods(struct screen *screen, int direction)
{
    struct budget_state *state = budget_state(screen);
    listing_of(screen);
    int shown = state->filled_periods[state->page];
    int first = state->look.first_period + direction * shown;
    if (!shown)
        screen_say(screen, STYLE_PLAIN,
                   "Periods go across on the Lines, Cost centres and Contracts pages.");
    else if (first < period_count(&state->book, state->look.by))
        state->look.first_period = int_max(0, first);
}

static void later(struct screen *screen)
{
    scroll_periods(screen, 1);
}

static void earlier(struct screen *screen)
{
    scroll_periods(screen, -1);
}

static void open_settings(struct screen *screen)
{
    if (budget_state(screen)->page == BUDGET_SETTINGS)
        budget_edit_setting(screen);
    budget_state(screen)->page = BUDGET_SETTINGS;
}

static void reset_setting(struct screen *screen)
{
    if (budget_state(screen)->page == BUDGET_SETTINGS)
        budget_reset_setting(screen);
}

static void open_actuals(struct screen *screen)
{
    screen_open(screen, &actuals_view);
}

static const struct binding keys[] = {
    {KEYS_TAB, 0, "Page", "The next page", screen_next_page},
    {'p', 0, "Period", "By month, quarter or fiscal year", next_period},
    {'e', KEYS_F5, "Export", "Export the chosen option", export_ask},
    {'A', 0, "Approve", "Approve the chosen option, which freezes it", plans_approve},
    {KEYS_ENTER, 0, "Settings", "Go to the finance settings; there, change one", open_settings},
    {'t', 0, "Track", "Track an approved plan against its bills", open_actuals},
    {'c', 0, "Chart", "Hide or show the chart", toggle_chart},
    {'v', 0, NULL, "Show the lines and cost centres as cash or as expense", switch_measure},
    {'>', '.', NULL, "Later periods, where they go across", later},
    {'<', ',', NULL, "Earlier periods", earlier},
    {KEYS_RIGHT, 'l', NULL, "The next page", screen_next_page},
    {KEYS_LEFT, 'h', NULL, "The page before", screen_previous_page},
    {KEYS_BACK_TAB, 0, NULL, "The page before", screen_previous_page},
    {KEYS_DELETE, KEYS_BACKSPACE, NULL, "Put a setting's default back", reset_setting},
    {0},
};
const struct view budget_view = {
    "Budget",           .draw = draw, .keys = keys,   .listing = listing_of,
    .release = release, .turn = turn, .form = form_of};
