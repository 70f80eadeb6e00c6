#include "report/finance/budget_tables.h"

#include <stdlib.h>
#include <string.h>

static const char *row_kind(const struct budget_line *line)
{
    if (!line->is_sum)
        return line->figure == FIGURE_RESALE ? "forecast" : "line";
    return line->figure == FIGURE_REQUESTED ? "requested" : "total";
}

/* It frees the budget. A breakdown says of each row whether it is a line or a sum. */
static struct table table_of(const char *name, struct budget budget)
{
    size_t lines = budget.lines.count;
    bool has_sums = lines && budget.lines.items[lines - 1].is_sum;
    struct table table = {.name = name};
    if (has_sums)
        table_add_column(&table, (struct table_column)TEXT_COLUMN("row"));
    for (int k = 0; k < budget.key_count; k++)
        table_add_column(&table, (struct table_column)TEXT_COLUMN(budget.key_names[k]));
    table_add_column(&table, (struct table_column)TEXT_COLUMN("currency"));
    for (int p = 0; p < budget.periods; p++)
        table_add_column(&table, (struct table_column)NUMBER_COLUMN(
                                     period_label(budget.book, budget.by, p).text));
    table_add_column(&table, (struct table_column)NUMBER_COLUMN("total"));
    for (size_t i = 0; i < lines; i++) {
        const struct budget_line *line = &budget.lines.items[i];
        if (has_sums)
            table_add(&table, row_kind(line));
        for (int k = 0; k < budget.key_count; k++)
            table_add(&table, line->keys[k]);
        table_add(&table, budget.book->head.currency);
        for (int p = 0; p < budget.periods; p++)
            table_add_cents_as(&table, line->cents[p], money_cents_plain);
        if (budget_line_is_balance(line))
            table_add(&table, "");
        else
            table_add_cents_as(&table, line->total_cents, money_cents_plain);
    }
    budget_free(&budget);
    return table;
}

struct table statement_table(const struct book *book, enum interval by)
{
    return table_of("statement", budget_statement(book, by));
}

struct table cash_lines_table(const struct book *book, enum interval by)
{
    return table_of("budget", budget_breakdown(book, by, MEASURE_CASH, KEYS_OF_LINES));
}

struct table expense_lines_table(const struct book *book, enum interval by)
{
    return table_of("expense", budget_breakdown(book, by, MEASURE_EXPENSE, KEYS_OF_LINES));
}

struct table cost_centres_table(const struct book *book, enum interval by)
{
    return table_of("cost_centres", budget_breakdown(book, by, MEASURE_CASH, KEYS_OF_CENTRES));
}

struct table contracts_table(const struct book *book, enum interval by)
{
    return table_of("contracts", budget_by_contract(book, by));
}

static int by_date(const void *left, const void *right)
{
    const struct book_order *a = left;
    const struct book_order *b = right;
    int order = order_of(a->order_by.day, b->order_by.day);
    order = order ? order : order_of(a->start.day, b->start.day);
    order = order ? order : order_of(a->contract, b->contract);
    return order ? order : order_of(a->last_day.day, b->last_day.day);
}

struct book_order *orders_by_date(const struct book *book)
{
    struct book_order *orders = alloc_zeroed(book->orders.count + 1, sizeof *orders);
    for (size_t i = 0; i < book->orders.count; i++)
        orders[i] = book->orders.items[i];
    qsort(orders, book->orders.count, sizeof *orders, by_date);
    return orders;
}

static void add_order(struct table *table, const struct book *book, enum interval by,
                      const struct book_order *order)
{
    const struct book_contract *contract = &book->contracts.items[order->contract - 1];
    table_add_date(table, order->order_by);
    table_add_count(table, order->contract);
    const char *const names[] = {contract->provider, contract->quote,
                                 contract->region,   contract->item,
                                 contract->chip,     purchase_names[contract->purchase]};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        table_add(table, names[i]);
    table_add_count(table, order->instances);
    table_add_count(table, order->gpus);
    table_add(table, period_label(book, by, period_of(book, by, order->start)).text);
    table_add_date(table, order->start);
    table_add_date(table, order->last_day);
    if (contract->term_months == BLANK)
        table_add(table, "");
    else
        table_add_count(table, contract->term_months);
    table_add(table, book->head.currency);
    table_add_cents_as(table, book_reported_cents(book, order->committed_cents), money_cents_plain);
    table_add(table, contract->lease_review == ANSWER_YES ? "yes" : "no");
    table_add(table, order->is_signed == ANSWER_YES ? "yes" : "no");
}

struct table orders_table(const struct book *book, enum interval by)
{
    static const struct table_column columns[] = {
        TEXT_COLUMN("order_by"),    NUMBER_COLUMN("contract"),    TEXT_COLUMN("provider"),
        TEXT_COLUMN("quote"),       TEXT_COLUMN("region"),        TEXT_COLUMN("item"),
        TEXT_COLUMN("chip"),        TEXT_COLUMN("purchase"),      NUMBER_COLUMN("instances"),
        NUMBER_COLUMN("gpus"),      TEXT_COLUMN("period"),        TEXT_COLUMN("start"),
        TEXT_COLUMN("last_day"),    NUMBER_COLUMN("term_months"), TEXT_COLUMN("currency"),
        NUMBER_COLUMN("committed"), TEXT_COLUMN("lease_review"),  TEXT_COLUMN("signed_now")};
    struct table table = table_new("orders", columns, COUNT_OF(columns));
    struct book_order *orders = orders_by_date(book);
    for (size_t i = 0; i < book->orders.count; i++)
        add_order(&table, book, by, &orders[i]);
    free(orders);
    return table;
}

/* The most of a period's months, and for mean_gpus their mean by hours. */
static struct book_demand demand_in_period(const struct book *book, enum interval by, int period)
{
    struct book_demand all = {0};
    int hours = 0;
    for (size_t i = 0; i < book->demand.count; i++) {
        const struct book_demand *month = &book->demand.items[i];
        if (period_of(book, by, month->month) != period)
            continue;
        all.month = hours ? all.month : month->month;
        all.peak_gpus = double_max(all.peak_gpus, month->peak_gpus);
        all.committed_gpus = int_max(all.committed_gpus, month->committed_gpus);
        all.mean_gpus += month->mean_gpus * month_hours(month_of(month->month));
        hours += month_hours(month_of(month->month));
    }
    all.mean_gpus /= int_max(1, hours);
    return all;
}

struct table demand_table(const struct book *book, enum interval by)
{
    static const struct table_column columns[] = {TEXT_COLUMN("period"), NUMBER_COLUMN("peak_gpus"),
                                                  NUMBER_COLUMN("mean_gpus"),
                                                  NUMBER_COLUMN("committed_gpus")};
    struct table table = table_new("demand", columns, COUNT_OF(columns));
    for (int p = 0, count = period_count(book, by); p < count; p++) {
        struct book_demand demand = demand_in_period(book, by, p);
        table_add(&table, period_label(book, by, p).text);
        table_add_number(&table, demand.peak_gpus, 1);
        table_add_number(&table, demand.mean_gpus, 1);
        table_add_count(&table, demand.committed_gpus);
    }
    return table;
}
