/* The winner at each value of a field, and at each length of a training run. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tui/breakeven/view.h"

/* The columns that a sweep and a frontier share. */
enum { VALUE, WINNER, GPUS, TOTAL_USD, PRESENT_USD, NEEDS };
enum { MAX_WINNERS = SERIES_COUNT - 1, MIN_CHART_ROWS = 9 };

/* The series that each row's winner is drawn in; the last takes all that are left over. */
static int series_of(const struct table *table, size_t row, struct lines *winners)
{
    const char *name = table_cell(table, row, WINNER);
    int series = 0;
    lines_add_once(winners, "%s", name);
    while (series < MAX_WINNERS - 1 && !text_equal(winners->items[series], name))
        series++;
    return series;
}

struct extent {
    double min;
    double max;
};

static struct extent extent_of(const struct table *table, size_t column)
{
    struct extent extent = {INFINITY, -INFINITY};
    for (size_t row = 0; row < table_rows(table); row++) {
        extent.min = fmin(extent.min, table_number(table, row, column));
        extent.max = fmax(extent.max, table_number(table, row, column));
    }
    return extent;
}

/* The rows under it are its legend. */
static void plot_winners(struct area area, const struct table *table, const char *title)
{
    size_t count = table_rows(table);
    double *x = alloc_zeroed(count * (SERIES_COUNT + 1), sizeof *x);
    struct plot plot = {{title}, {"Present value", .name = axis_usd}, .count = SERIES_COUNT};
    struct lines winners = {0};
    struct extent values = extent_of(table, VALUE);
    struct extent costs = extent_of(table, PRESENT_USD);
    for (size_t row = 0; row < count; row++) {
        double usd = table_number(table, row, PRESENT_USD);
        int own = isnan(usd) ? -1 : series_of(table, row, &winners);
        x[row] = table_number(table, row, VALUE);
        for (int s = 0; s < SERIES_COUNT; s++)
            x[count * (size_t)(s + 1) + row] = s == own || s == MAX_WINNERS ? usd : (double)NAN;
    }
    for (int s = 0; s < SERIES_COUNT; s++)
        plot.series[s] = (struct series){NULL, s < MAX_WINNERS ? SERIES_POINTS : SERIES_GUIDE, x,
                                         x + count * (size_t)(s + 1), (int)count};
    plot.x.is_log = values.min > 0 && values.max >= 30 * values.min;
    plot.y.from_zero = costs.min < 0.5 * costs.max || costs.min > 0.95 * costs.max;
    plot_draw(area, &plot);
    lines_free(&winners);
    free(x);
}

static void draw_value_bars(struct area area, const struct table *table)
{
    int count = int_min((int)table_rows(table), area.height - 1);
    struct plot_bar *bars = alloc_zeroed(table_rows(table), sizeof *bars);
    for (int row = 0; row < count; row++) {
        double usd = table_number(table, (size_t)row, PRESENT_USD);
        bars[row] = (struct plot_bar){label_printf("%s", table_cell(table, (size_t)row, VALUE)),
                                      isnan(usd) ? 0 : usd, breakeven_usd(usd)};
    }
    paint_text(area_cut_top(&area, 1), STYLE_FAINT, "Present value");
    plot_bars(&area, bars, count, 0);
    free(bars);
}

static bool has_only_numbers(const struct table *table)
{
    for (size_t row = 0; row < table_rows(table); row++)
        if (isnan(table_number(table, row, VALUE)))
            return false;
    return true;
}

static void list_winners(const struct table *found, bool is_days, int width, struct lines *out)
{
    const struct table_column columns[] = {NUMBER_COLUMN(is_days ? "days" : "value"),
                                           {"winner", .min_width = 24},
                                           NUMBER_COLUMN("GPUs"),
                                           NUMBER_COLUMN("total"),
                                           NUMBER_COLUMN("present value"),
                                           {"over least", true, .drop_order = 2},
                                           {"needs", .min_width = 8, .drop_order = 1}};
    struct table table = table_new("", columns, COUNT_OF(columns));
    double min_usd = extent_of(found, PRESENT_USD).min;
    for (size_t row = 0; row < table_rows(found); row++) {
        if (is_days)
            table_add_grouped(&table, table_number(found, row, VALUE), 2);
        for (size_t c = is_days ? WINNER : VALUE; c <= PRESENT_USD; c++)
            table_add_copy(&table, found, row, c);
        double excess = table_number(found, row, PRESENT_USD) - min_usd;
        table_add(&table,
                  excess > 0 ? label_printf("+%.12s", breakeven_usd(excess).text).text : "");
        table_add(&table, found->column_count > NEEDS ? table_cell(found, row, NEEDS) : "");
    }
    table_to_lines(&table, width, out);
    table_free(&table);
}

/* Each row has its winner's sign in the chart. The cursor is the first row in sight. */
static void draw_rows(struct screen *screen, struct area area, const struct table *table, int page)
{
    int *top = &breakeven_state(screen)->positions[page].cursor;
    int count = (int)table_rows(table);
    struct lines lines = {0};
    struct lines winners = {0};
    struct area signs = area_cut_left(&area, 2);
    list_winners(table, page == BREAKEVEN_DAYS, area.width, &lines);
    paint_text(area_cut_top(&area, 1), STYLE_STRONG, lines.items[0]);
    area_cut_top(&signs, 1);
    *top = int_max(0, int_min(*top, count - area.height));
    for (int row = 0; row < count && area.height > 0; row++) {
        bool has_winner = table_cell(table, (size_t)row, PRESENT_USD)[0];
        int series = has_winner ? series_of(table, (size_t)row, &winners) : 0;
        if (row < *top)
            continue;
        if (area.height == 1 && row + 1 < count) {
            paint_text(area, STYLE_FAINT,
                       label_printf(".. and %d more; Down scrolls", count - row).text);
            break;
        }
        paint_text(area_cut_top(&signs, 1), (enum style)(STYLE_SERIES + series),
                   has_winner ? terminal_glyphs()->markers[series] : "");
        paint_text(area_cut_top(&area, 1), STYLE_PLAIN, lines.items[row + 1]);
    }
    lines_free(&winners);
    lines_free(&lines);
}

static void draw_winners(struct screen *screen, struct area area, const struct table *table,
                         int page, const char *title)
{
    int count = (int)table_rows(table);
    bool has_numbers = has_only_numbers(table);
    int chart_rows =
        has_numbers ? int_max(MIN_CHART_ROWS, int_max(area.height / 2, area.height - count - 1))
                    : int_min(count + 2, area.height / 2);
    struct area chart = area_cut_top(&area, area.height < MIN_CHART_ROWS + 4 ? 0 : chart_rows);
    if (has_numbers)
        plot_winners(chart, table, title);
    else
        draw_value_bars(chart, table);
    draw_rows(screen, area, table, page);
}

static void find_frontier(const struct query_job *job, struct query_answer *out)
{
    struct question q = job->question;
    int workload = job->query.number;
    if (what_if_frontier(&q, plan_workload(&q.result->plan, workload)->name, &out->table,
                         &out->err) &&
        !table_rows(&out->table))
        error_fill(&out->err, "", 0, "No offer can carry this plan. 1 shows which limit to relax.");
}

void breakeven_draw_days(struct screen *screen, struct area area)
{
    const struct plan *plan = &screen->result->plan;
    int runs[MAX_WORKLOADS];
    int count = 0;
    for (int w = 0; w < plan->scenario.workload_count; w++)
        if (plan_is_run(plan, w))
            runs[count++] = w;
    if (!count) {
        paint_paragraph(
            &area, STYLE_PLAIN, "",
            "This plan has no training run. Add one in view 1 to see what speed costs.");
        return;
    }
    int run = runs[breakeven_state(screen)->run % count];
    const char *name = plan_workload(plan, run)->name;
    paint_text(area_cut_top(&area, 1), STYLE_ACCENT,
               label_printf("The whole plan's cost, with '%.*s' done in fewer days",
                            (int)text_fit(name, 12), name)
                   .text);
    const struct table *table =
        breakeven_ask(screen, (struct query){find_frontier, .number = run}, area);
    if (table)
        draw_winners(screen, area, table, BREAKEVEN_DAYS, "days");
}

static void find_sweep(const struct query_job *job, struct query_answer *out)
{
    struct question q = job->question;
    struct error err;
    if (!what_if_sweep(&q, job->query.text.text, &out->table, &err))
        error_fill(&out->err, "", 0, "%s. Enter changes the range.", err.cause);
}

void breakeven_draw_sweep(struct screen *screen, struct area area)
{
    struct sweep sweep = sweep_of(screen);
    struct query query = {find_sweep,
                          .text = label_printf("%s=%s", sweep.field.text, sweep.range.text)};
    struct area line = area_cut_top(&area, 1);
    screen_add_hotspot(screen, (struct hotspot){line, .key = 's'});
    paint_text(line, STYLE_ACCENT, query.text.text);
    const struct table *table = breakeven_ask(screen, query, area);
    if (table)
        draw_winners(screen, area, table, BREAKEVEN_SWEEP, sweep.field.text);
}
