/* The Actuals view's pages, charts and keys. */
#include "tui/budget/actuals.h"

#include <math.h>
#include <stdlib.h>

#include "tui/budget/view.h"
#include "tui/shell/save.h"
#include "tui/widgets/plot.h"

enum { MIN_CHART_ROWS = 8, MIN_TABLE_ROWS = 5, MAX_CHART_ROWS = 34 };

struct actuals_state *actuals_state(struct screen *screen)
{
    static const struct table_column nothing[] = {TEXT_COLUMN("")};
    if (screen->actuals)
        return screen->actuals;
    screen->actuals = alloc_zeroed(1, sizeof *screen->actuals);
    listing_fill(&screen->actuals->listings[ACTUALS_METHOD], table_new("actuals", nothing, 1));
    return screen->actuals;
}

static bool has_variance(const struct actuals_state *state)
{
    return state->tracking && !state->err.cause[0];
}

static enum style style_of(const struct variance_line *line)
{
    if (line->coverage > COVERAGE_PART)
        return STYLE_FAINT;
    return line->amounts.actual_cents > line->amounts.due_cents ? STYLE_CAUTION : STYLE_PLAIN;
}

static void compare(struct actuals_state *state)
{
    static const enum style verdict_styles[] = {STYLE_PLAIN, STYLE_CAUTION, STYLE_FAINT};
    const struct variance *variance = &state->variance;
    variance_free(&state->variance);
    state->err = (struct error){0};
    if (!state->tracking ||
        !variance_build(&state->tracking->approval.book, &state->tracking->spend, state->basis,
                        state->is_complete, &state->variance, &state->err))
        return;
    struct listing *months = &state->listings[ACTUALS_VARIANCE];
    listing_fill(months, variance_table(variance));
    for (size_t i = 0; i < variance->lines.count; i++)
        months->looks[i].style = style_of(&variance->lines.items[i]);
    months->looks[variance->lines.count].style = STYLE_STRONG;
    struct listing *rows = &state->listings[ACTUALS_ROWS];
    listing_fill(rows, variance_findings(variance, false));
    for (size_t i = 0; i < variance->spend->findings.count; i++)
        rows->looks[i].style = verdict_styles[variance->spend->findings.items[i].verdict];
}

void actuals_show(struct screen *screen, struct tracking *tracking)
{
    struct actuals_state *state = actuals_state(screen);
    if (state->tracking)
        tracking_free(state->tracking);
    free(state->tracking);
    state->tracking = tracking;
    compare(state);
}

void actuals_release(struct screen *screen)
{
    struct actuals_state *state = actuals_state(screen);
    actuals_show(screen, NULL);
    for (int i = 0; i < ACTUALS_INPUT_COUNT; i++)
        lines_free(&state->inputs[i]);
    for (int page = 0; page < ACTUALS_PAGE_COUNT; page++)
        listing_free(&state->listings[page]);
    free(state);
}

static struct listing *listing_of(struct screen *screen)
{
    struct actuals_state *state = actuals_state(screen);
    return &state->listings[has_variance(state) ? state->page : ACTUALS_METHOD];
}

static void move(struct screen *screen, int rows)
{
    if (actuals_state(screen)->page == ACTUALS_METHOD)
        screen->scroll_top = int_max(0, screen->scroll_top + rows);
    else
        listing_move(listing_of(screen), rows);
}

enum { CURVE_PLAN, CURVE_ACTUAL, CURVE_PART, CURVE_FORECAST, CURVE_COUNT };

/* An actual is whole only if every provider with a plan for that month has billed all of it. */
static void sum_month(const struct variance *variance, struct date month, double out[CURVE_COUNT])
{
    struct variance_amounts sum = {0};
    bool has_bill = false;
    for (size_t i = 0; i < variance->lines.count; i++) {
        const struct variance_line *line = &variance->lines.items[i];
        if (line->month.index != month_of(month).index)
            continue;
        has_bill |= line->coverage != COVERAGE_NONE;
        sum.plan_cents += line->amounts.plan_cents;
        sum.due_cents += line->amounts.due_cents;
        sum.actual_cents += line->amounts.actual_cents;
    }
    bool is_whole = sum.due_cents == sum.plan_cents;
    out[CURVE_PLAN] = (double)sum.plan_cents / 100;
    out[CURVE_ACTUAL] = has_bill && is_whole ? (double)sum.actual_cents / 100 : NAN;
    out[CURVE_PART] = has_bill && !is_whole ? (double)sum.actual_cents / 100 : NAN;
    out[CURVE_FORECAST] = (double)variance_forecast_cents(&sum) / 100;
}

static void draw_chart(const struct variance *variance, bool is_cumulative, struct area area)
{
    static const char *const names[] = {"Plan", "Actual", "Part of a month",
                                        "Actual, then as planned"};
    const struct book *book = variance->book;
    int count = book_month_count(book);
    struct arena arena = {0};
    struct plot plot = {.x = {"month", .name = axis_month,
                              .origin = month_of(book_month(book, 0)).index, .is_whole = true},
                        .y = {book->head.currency, .from_zero = true}};
    for (int curve = 0; curve < CURVE_COUNT; curve++) {
        if (curve != CURVE_PLAN && is_cumulative != (curve == CURVE_FORECAST))
            continue;
        double *amounts = arena_zeroed(&arena, (size_t)count, sizeof *amounts);
        bool has_any = false;
        for (int m = 0; m < count; m++) {
            double month[CURVE_COUNT];
            sum_month(variance, book_month(book, m), month);
            amounts[m] = month[curve] + (is_cumulative && m ? amounts[m - 1] : 0);
            has_any |= !isnan(amounts[m]);
        }
        enum series_kind kind = curve == CURVE_PLAN ? SERIES_COLUMNS : SERIES_POINTS;
        if (has_any)
            plot.series[plot.count++] = (struct series){
                names[curve], is_cumulative ? SERIES_LINE : kind, NULL, amounts, count};
    }
    if (is_cumulative)
        paint_heading(&area, "Running totals");
    plot_draw(area, &plot);
    arena_free(&arena);
}

static void draw_charts(const struct actuals_state *state, struct area *area)
{
    if (area->height < MIN_CHART_ROWS + MIN_TABLE_ROWS)
        return;
    int table_lines = (int)state->variance.lines.count + 3;
    int rows = int_max(int_max(MIN_CHART_ROWS, area->height / 3),
                       int_min(MAX_CHART_ROWS, area->height - table_lines));
    area->height = int_min(area->height, rows + table_lines);
    struct area charts = area_cut_bottom(area, rows);
    if (charts.width >= WIDE_COLUMNS) {
        draw_chart(&state->variance, true, area_cut_right(&charts, charts.width / 2));
        area_cut_right(&charts, 2);
    }
    draw_chart(&state->variance, false, charts);
}

static void add_section(struct lines *page, const char *title, const struct variance *variance,
                        void (*write)(const struct variance *, struct lines *), int width)
{
    struct lines paragraphs = {0};
    write(variance, &paragraphs);
    if (paragraphs.count)
        lines_add(page, "%s", title);
    for (size_t i = 0; i < paragraphs.count; i++)
        lines_wrap(page, " - ", paragraphs.items[i], int_min(width, WIDE_COLUMNS) - 2);
    lines_free(&paragraphs);
}

static void draw_method(struct screen *screen, const struct variance *variance, struct area area)
{
    struct lines page = {0};
    add_section(&page, "Warnings", variance, variance_warnings, area.width);
    add_section(&page, "Method", variance, variance_method, area.width);
    widget_scroll(screen, area, &page);
}

static void draw_headline(const struct actuals_state *state, struct area *area)
{
    struct buffer title = {0};
    struct lines summary = {0};
    buffer_printf(&title, "%s by %s%s, against %s", state->tracking->approval.name,
                  basis_names[state->basis], state->is_complete ? ", whole months" : "",
                  state->inputs[ACTUALS_BILL].items[0]);
    paint_text(area_cut_top(area, 1), STYLE_PLAIN, title.bytes);
    variance_summary(&state->variance, &summary);
    for (size_t i = 0; i < summary.count; i++)
        paint_paragraph(area, i ? STYLE_PLAIN : STYLE_STRONG, "", summary.items[i]);
    lines_free(&summary);
    buffer_free(&title);
}

static void draw_pages(struct screen *screen, struct actuals_state *state, struct area *area)
{
    struct lines warnings = {0};
    variance_warnings(&state->variance, &warnings);
    struct label last =
        warnings.count
            ? label_printf("Method, %.40s!", number_of((double)warnings.count, "warning").text)
            : label_printf("Method");
    const char *const titles[] = {"Variance", "Rows of the bill", last.text};
    widget_pages(screen, area, titles, ACTUALS_PAGE_COUNT, &state->page);
    lines_free(&warnings);
}

static void draw_empty(const struct actuals_state *state, struct area area)
{
    paint_heading(&area, "Plan against actual");
    if (state->err.cause[0]) {
        paint_paragraph(&area, STYLE_ERROR, "", error_describe(&state->err).text);
        area_cut_top(&area, 1);
    }
    paint_paragraph(&area, STYLE_PLAIN, "",
                    "This sets an approved plan against your clouds' FOCUS billing exports, by "
                    "month and provider. Plans are approved in the Plans view.");
    area_cut_top(&area, 1);
    paint_paragraph(&area, STYLE_PLAIN, "a  ", "Pick an approved plan");
    paint_paragraph(&area, STYLE_PLAIN, "b  ", "Pick the bills: CSV, which may be gzipped");
    paint_paragraph(&area, STYLE_PLAIN, "o  ", "Give an option, such as --rate or --match");
    paint_paragraph(&area, STYLE_PLAIN, "v  ", "Switch between cash and expense");
}

static void draw(struct screen *screen, struct area area)
{
    static const char *const hints[] = {"To date is the plan for the time that is billed.",
                                        "To count doubtful rows, press o and give a match."};
    struct actuals_state *state = actuals_state(screen);
    area_cut_left(&area, 1);
    area_cut_right(&area, 1);
    if (!has_variance(state)) {
        draw_empty(state, area);
        return;
    }
    draw_headline(state, &area);
    draw_pages(screen, state, &area);
    struct listing *listing = listing_of(screen);
    if (state->page == ACTUALS_METHOD) {
        draw_method(screen, &state->variance, area);
        return;
    }
    if (state->page == ACTUALS_VARIANCE)
        draw_charts(state, &area);
    listing_draw(screen, listing, area, &actuals_view);
    screen_hint(screen,
                label_printf("%.40s. %s", listing_status(listing).text, hints[state->page]).text);
}

static void enter(struct screen *screen)
{
    if (!actuals_state(screen)->inputs[ACTUALS_PLAN].count)
        actuals_ask_plan(screen);
}

static void turn(struct screen *screen, int by)
{
    page_turn(&actuals_state(screen)->page, by, ACTUALS_PAGE_COUNT);
}

static void switch_basis(struct screen *screen)
{
    struct actuals_state *state = actuals_state(screen);
    state->basis = state->basis == MEASURE_CASH ? MEASURE_EXPENSE : MEASURE_CASH;
    if (state->tracking)
        compare(state);
}

static void switch_complete(struct screen *screen)
{
    struct actuals_state *state = actuals_state(screen);
    state->is_complete = !state->is_complete;
    if (state->tracking)
        compare(state);
}

static bool write_csv(struct screen *screen, const char *path)
{
    struct table table = variance_data(&actuals_state(screen)->variance);
    struct error err;
    bool ok = table_save_csv(&table, path, &err) || screen_fail(screen, &err);
    if (ok)
        screen_say(screen, STYLE_GOOD, "Wrote the variance to %s.", path);
    table_free(&table);
    return ok;
}

static bool take_csv_path(struct screen *screen, const char *path)
{
    if (text_ends_with(path, ".csv"))
        return save_confirm_path(screen, path, write_csv);
    screen_say(screen, STYLE_ERROR, "The name must end in .csv.");
    return false;
}

static void save_csv(struct screen *screen)
{
    if (has_variance(actuals_state(screen)))
        prompt_ask_path(screen, label_printf("Save the variance as:"), "variance.csv",
                        take_csv_path);
    else
        screen_say(screen, STYLE_CAUTION, "There is no variance to save yet.");
}

static const struct binding keys[] = {
    {KEYS_TAB, 0, "Page", "The next page", screen_next_page},
    {'a', 0, "Plan", "Pick an approved plan", actuals_ask_plan},
    {'b', 0, "Bills", "Pick the bills, or read them again", actuals_ask_bill},
    {'v', 0, "Basis", "Cash against BilledCost, or expense against EffectiveCost", switch_basis},
    {'e', KEYS_F5, "Export", "Save the variance as CSV", save_csv},
    {'o', 0, "Options", "Rates, rows to count, and providers' names", actuals_ask_setting},
    {'c', 0, NULL, "Take part months as complete, or stop", switch_complete},
    {KEYS_RIGHT, 'l', NULL, "The next page", screen_next_page},
    {KEYS_LEFT, 'h', NULL, "The page before", screen_previous_page},
    {KEYS_BACK_TAB, 0, NULL, "The page before", screen_previous_page},
    {0},
};
const struct view actuals_view = {"Actuals",  &budget_view, draw, keys,
                                  listing_of, move,         turn, enter};
