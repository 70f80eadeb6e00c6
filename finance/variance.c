#include "finance/variance.h"

#include <stdlib.h>
#include <string.h>

const char *const basis_names[] = {"cash", "expense", NULL};

/* A line while it is being summed. */
struct cell {
    struct month month;
    const char *provider;
    int64_t plan_cents[PACE_COUNT];
    const struct spend_month *bill;
};

struct cells {
    struct cell *items;
    size_t count;
    size_t capacity;
};

static struct cell *cell_for(struct cells *cells, struct month month, const char *provider)
{
    for (size_t i = cells->count; i-- > 0;)
        if (cells->items[i].month.index == month.index &&
            text_same_name(cells->items[i].provider, provider))
            return &cells->items[i];
    LIST_APPEND(cells, ((struct cell){month, provider}));
    return &cells->items[cells->count - 1];
}

static void add_plan(struct variance *variance, struct cells *cells)
{
    for (size_t i = 0; i < variance->book->rows.count; i++) {
        const struct book_row *row = &variance->book->rows.items[i];
        /* A bill shows a credit when it is used, however the books spread it. */
        bool is_cash = variance->basis == MEASURE_CASH || book_row_is(row, CATEGORY_CREDIT);
        int64_t cents = is_cash ? row->reported_cash_cents : row->reported_expense_cents;
        if (cents && spend_covers(row->category)) {
            struct cell *cell = cell_for(cells, month_of(row->month), row->provider);
            cell->plan_cents[spend_pace(row->category, variance->basis)] += cents;
        } else if (cents) {
            variance->uncompared_cents += cents;
            lines_add_once(&variance->uncompared, "%s", row->category);
        }
    }
}

static void add_amounts(struct variance_amounts *to, struct variance_amounts more)
{
    to->plan_cents += more.plan_cents;
    to->due_cents += more.due_cents;
    to->actual_cents += more.actual_cents;
}

/* What is due from the month's first hour: a one-time payment, and as much of the running plan as
 * the bill has charged for the whole month. */
static int64_t due_at_once(const struct cell *cell, enum pace pace, enum measure basis)
{
    int64_t plan_cents = cell->plan_cents[pace];
    int64_t monthly_cents = pace == PACE_RUNNING ? cell->bill->monthly_cents[basis] : 0;
    if (pace == PACE_ONCE)
        return plan_cents;
    return monthly_cents <= 0 ? 0 : monthly_cents < plan_cents ? monthly_cents : plan_cents;
}

static struct variance_amounts amounts_at(const struct cell *cell, enum pace pace,
                                          enum measure basis, int billed_hours)
{
    int64_t plan_cents = cell->plan_cents[pace];
    if (!cell->bill)
        return (struct variance_amounts){plan_cents};
    int64_t at_once = billed_hours ? due_at_once(cell, pace, basis) : 0;
    return (struct variance_amounts){
        plan_cents,
        at_once + money_scale(plan_cents - at_once, billed_hours, month_hours(cell->month)),
        cell->bill->cents[basis][pace]};
}

static enum coverage coverage_of(const struct book *book, const struct cell *cell, int billed_hours)
{
    int index = book_month_index(book, month_first_day(cell->month));
    if (index < 0 || index >= book_month_count(book))
        return COVERAGE_OUTSIDE;
    if (!cell->bill)
        return COVERAGE_NONE;
    return billed_hours < month_hours(cell->month) ? COVERAGE_PART : COVERAGE_WHOLE;
}

static void add_line(struct variance *variance, const struct cell *cell, bool is_complete)
{
    int hours = cell->bill ? cell->bill->billed_hours : 0;
    if (is_complete && hours)
        hours = month_hours(cell->month);
    struct variance_line line = {cell->month, cell->provider,
                                 coverage_of(variance->book, cell, hours), hours};
    for (enum pace pace = 0; pace < PACE_COUNT; pace++)
        add_amounts(&line.amounts, amounts_at(cell, pace, variance->basis, hours));
    LIST_APPEND(&variance->lines, line);
    if (line.coverage == COVERAGE_OUTSIDE)
        return;
    variance->has_actual |= line.coverage != COVERAGE_NONE;
    add_amounts(&variance->total, line.amounts);
    add_amounts(&variance->running, amounts_at(cell, PACE_RUNNING, variance->basis, hours));
}

static int by_month_and_provider(const void *a, const void *b)
{
    const struct cell *first = a;
    const struct cell *second = b;
    int order = order_of(first->month.index, second->month.index);
    return order ? order : strcmp(first->provider, second->provider);
}

bool variance_build(const struct book *book, const struct spend *spend, enum measure basis,
                    bool is_complete, struct variance *out, struct error *err)
{
    *out = (struct variance){book, spend, basis};
    if (spend->lacks[basis].cause[0]) {
        *err = spend->lacks[basis];
        return false;
    }
    struct cells cells = {0};
    add_plan(out, &cells);
    size_t planned = cells.count;
    for (size_t i = 0; i < spend->months.count; i++) {
        const struct spend_month *bill = &spend->months.items[i];
        struct cell *cell = cell_for(&cells, bill->month, bill->provider);
        cell->bill = bill;
        if (!bill->has_accelerators && cell >= cells.items + planned)
            cells.count--;
    }
    if (cells.items)
        qsort(cells.items, cells.count, sizeof *cells.items, by_month_and_provider);
    for (size_t i = 0; i < cells.count; i++)
        add_line(out, &cells.items[i], is_complete);
    free(cells.items);
    return true;
}

void variance_free(struct variance *variance)
{
    free(variance->lines.items);
    lines_free(&variance->uncompared);
    *variance = (struct variance){0};
}

int64_t variance_forecast_cents(const struct variance_amounts *amounts)
{
    return amounts->actual_cents + amounts->plan_cents - amounts->due_cents;
}

bool variance_trend_cents(const struct variance *variance, int64_t *cents)
{
    const struct variance_amounts *running = &variance->running;
    int64_t to_come = running->plan_cents - running->due_cents;
    if (running->due_cents <= 0 || running->actual_cents < 0 || to_come <= 0 ||
        (double)to_come * (double)running->actual_cents / (double)running->due_cents > 1e17)
        return false;
    *cents = variance_forecast_cents(&variance->total) - to_come +
             money_scale(to_come, running->actual_cents, running->due_cents);
    return true;
}
