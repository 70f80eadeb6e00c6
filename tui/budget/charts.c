/* The Budget view's charts. */
#include "report/finance/budget_tables.h"
#include "tui/budget/view.h"
#include "tui/widgets/plot.h"
#include <stdlib.h>

/* An axis has one number to name its ticks by, so it is the first period and the kind together. */
static struct label axis_period(double period, int origin)
{
    int by = origin % INTERVAL_COUNT;
    int fiscal_year_start = origin / INTERVAL_COUNT % 12 + 1;
    struct month start = {origin / INTERVAL_COUNT / 12};
    struct book book = {
        .head = {.start = month_first_day(start), .fiscal_year_start = fiscal_year_start}};
    return period_label(&book, (enum interval)by, (int)period);
}

static struct plot plot_over_periods(const struct book *book, enum interval by, const char *unit)
{
    int origin = (month_of(book_month(book, 0)).index * 12 + book->head.fiscal_year_start - 1) *
                     INTERVAL_COUNT +
                 (int)by;
    return (struct plot){
        .x = {interval_names[by], .name = axis_period, .origin = origin, .is_whole = true},
        .y = {unit, .from_zero = true}};
}

static void add_series(struct plot *plot, struct budget *budget, enum figure figure,
                       enum series_kind kind)
{
    const struct budget_line *line = &budget->lines.items[figure];
    if (budget_line_is_empty(budget, line))
        return;
    double *amounts = arena_zeroed(&budget->arena, (size_t)budget->periods, sizeof *amounts);
    for (int p = 0; p < budget->periods; p++)
        amounts[p] = (double)line->cents[p] / 100;
    plot->series[plot->count++] =
        (struct series){figure_traits[figure].title, kind, NULL, amounts, budget->periods};
}

/* The first figure as columns and the others as points, but for any that is all zero. */
static void chart_figures(const struct book *book, enum interval by, const enum figure *figures,
                          size_t count, struct area area)
{
    struct budget statement = budget_statement(book, by);
    struct plot plot = plot_over_periods(book, by, book->head.currency);
    for (size_t i = 0; i < count; i++)
        add_series(&plot, &statement, figures[i], plot.count ? SERIES_POINTS : SERIES_COLUMNS);
    if (plot.count)
        plot_draw(area, &plot);
    budget_free(&statement);
}

static void chart_running_totals(const struct book *book, enum interval by, struct area area)
{
    struct budget statement = budget_statement(book, by);
    struct plot plot = plot_over_periods(book, by, book->head.currency);
    for (enum figure figure = FIGURE_CASH; figure <= FIGURE_EXPENSE; figure++) {
        int64_t *cents = statement.lines.items[figure].cents;
        for (int p = 1; p < statement.periods; p++)
            cents[p] += cents[p - 1];
        add_series(&plot, &statement, figure, SERIES_LINE);
    }
    paint_heading(&area, "Running totals");
    if (plot.count)
        plot_draw(area, &plot);
    budget_free(&statement);
}

void budget_chart_cash(const struct book *book, const struct budget_look *look, struct area area)
{
    struct book_totals totals = book_totals(book);
    if (area.height >= TALL_ROWS)
        chart_running_totals(book, look->by, area_cut_bottom(&area, area.height / 2));
    bool has_forecast = totals.requested_cents != totals.total_cents;
    const enum figure figures[] = {has_forecast ? FIGURE_REQUESTED : FIGURE_CASH, FIGURE_EXPENSE};
    chart_figures(book, look->by, figures, COUNT_OF(figures), area);
}

void budget_chart_balances(const struct book *book, const struct budget_look *look,
                           struct area area)
{
    static const enum figure figures[] = {FIGURE_OWED, FIGURE_PREPAID, FIGURE_BOOK_VALUE};
    chart_figures(book, look->by, figures, COUNT_OF(figures), area);
}

/* A bar for each line that is a cost, over the whole plan. */
static void chart_shares(const struct book *book, enum measure measure, unsigned keys,
                         struct area area)
{
    struct budget budget = budget_breakdown(book, BY_YEAR, measure, keys);
    struct plot_bar *bars = arena_zeroed(&budget.arena, budget.lines.count, sizeof *bars);
    int count = 0;
    double sum = 0;
    for (size_t i = 0; i < budget.lines.count; i++) {
        const struct budget_line *line = &budget.lines.items[i];
        if (line->is_sum || line->total_cents <= 0)
            continue;
        int place = count++;
        for (; place > 0 && bars[place - 1].amount < (double)line->total_cents; place--)
            bars[place] = bars[place - 1];
        bars[place] = (struct plot_bar){
            label_printf("%s%s%s", line->keys[0], line->keys[0][0] && line->keys[1][0] ? ": " : "",
                         line->keys[1]),
            (double)line->total_cents};
        sum += (double)line->total_cents;
    }
    for (int i = 0; i < count; i++)
        bars[i].figure = label_printf("%s %3.0f%%", number_compact(bars[i].amount / 100).text,
                                      100 * bars[i].amount / sum);
    paint_heading(&area, label_printf("%s over the whole plan, %s",
                                      measure == MEASURE_CASH ? "Cash paid out" : "Expense",
                                      book->head.currency)
                             .text);
    plot_bars(&area, bars, int_min(count, area.height), 0);
    budget_free(&budget);
}

void budget_chart_lines(const struct book *book, const struct budget_look *look, struct area area)
{
    chart_shares(book, look->measure, 1U << KEY_CATEGORY, area);
}

void budget_chart_centres(const struct book *book, const struct budget_look *look, struct area area)
{
    chart_shares(book, look->measure, KEYS_OF_CENTRES, area);
}

static int held_gpus(const struct book *book, struct date month)
{
    int gpus = 0;
    for (size_t i = 0; i < book->contracts.count; i++) {
        const struct book_contract *contract = &book->contracts.items[i];
        if (contract->is_held == ANSWER_YES && contract->start.day <= month.day &&
            month.day <= contract->last_day.day)
            gpus += contract->gpus;
    }
    return gpus;
}

void budget_chart_demand(const struct book *book, const struct budget_look *look, struct area area)
{
    int count = period_count(book, look->by);
    double *supply = alloc_zeroed(2 * (size_t)count, sizeof *supply);
    double *peak = supply + count;
    for (size_t i = 0; i < book->demand.count; i++) {
        const struct book_demand *demand = &book->demand.items[i];
        int p = period_of(book, look->by, demand->month);
        supply[p] = double_max(supply[p], demand->committed_gpus + held_gpus(book, demand->month));
        peak[p] = double_max(peak[p], demand->peak_gpus + demand->held_peak_gpus);
    }
    struct plot plot = plot_over_periods(book, look->by, "GPUs");
    plot.series[plot.count++] =
        (struct series){"Committed or held", SERIES_COLUMNS, NULL, supply, count};
    plot.series[plot.count++] = (struct series){"Peak demand", SERIES_POINTS, NULL, peak, count};
    plot_draw(area, &plot);
    free(supply);
}
