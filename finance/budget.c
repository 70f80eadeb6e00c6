#include "finance/budget.h"

#include <stdlib.h>
#include <string.h>

const char *const interval_names[] = {"month", "quarter", "year", NULL};
static const int interval_months[INTERVAL_COUNT] = {1, 3, 12};

const struct figure_traits figure_traits[FIGURE_COUNT] = {
    [FIGURE_OPEX] = {"opex", "Opex", "Opex"},
    [FIGURE_CAPEX] = {"capex", "Capex", "Capex"},
    [FIGURE_FINANCING] = {"financing", "Loans and time to pay", "Financing"},
    [FIGURE_REQUESTED] = {"requested", "Requested", "Requested"},
    [FIGURE_RESALE] = {"resale-forecast", "Resale (forecast)", "Resale"},
    [FIGURE_CASH] = {"cash", "Cash", "Cash"},
    [FIGURE_EXPENSE] = {"expense", "Expense", "Expense"},
    [FIGURE_UNUSED] = {"unused", "Unused commitment", "Unused"},
    [FIGURE_PREPAID] = {"prepaid", "Prepaid balance", "Prepaid"},
    [FIGURE_OWED] = {"owed", "Still owed", "Still owed"},
    [FIGURE_BOOK_VALUE] = {"book-value", "Book value", "Book value"},
};

/* Counted so that a multiple of 12 is the first month of the fiscal year with that number. */
static int fiscal_month(const struct book *book, struct date month)
{
    return month_of(month).index + (13 - book->head.fiscal_year_start) % 12;
}

int period_of(const struct book *book, enum interval by, struct date month)
{
    return fiscal_month(book, month) / interval_months[by] -
           fiscal_month(book, book_month(book, 0)) / interval_months[by];
}

int period_count(const struct book *book, enum interval by)
{
    return period_of(book, by, book_month(book, book_month_count(book) - 1)) + 1;
}

struct label period_label(const struct book *book, enum interval by, int period)
{
    int month = fiscal_month(book, book_month(book, 0)) + period * interval_months[by];
    if (by == BY_MONTH)
        return month_label(month_of(book_month(book, period)));
    return by == BY_YEAR ? label_printf("FY%d", month / 12)
                         : label_printf("FY%d-Q%d", month / 12, month % 12 / 3 + 1);
}

static struct budget budget_new(const struct book *book, enum interval by)
{
    return (struct budget){book, by, period_count(book, by)};
}

void budget_free(struct budget *budget)
{
    free(budget->lines.items);
    arena_free(&budget->arena);
    *budget = (struct budget){0};
}

bool budget_line_is_balance(const struct budget_line *line)
{
    return line->figure >= FIGURE_PREPAID;
}

bool budget_line_is_empty(const struct budget *budget, const struct budget_line *line)
{
    for (int p = 0; p < budget->periods; p++)
        if (line->cents[p])
            return false;
    return true;
}

static struct budget_line line_new(struct budget *budget, enum figure figure)
{
    return (struct budget_line){
        .keys = {"", "", "", "", "", "", "", ""},
        .figure = figure,
        .cents = arena_zeroed(&budget->arena, (size_t)budget->periods, sizeof(int64_t))};
}

static void line_add(struct budget_line *line, int period, int64_t cents)
{
    line->cents[period] += cents;
    line->total_cents += cents;
}

enum figure budget_section_of(const struct book_row *row)
{
    if (book_row_is(row, CATEGORY_RESALE))
        return FIGURE_RESALE;
    if (book_row_is(row, CATEGORY_LOAN) || book_row_is(row, CATEGORY_PAYABLE))
        return FIGURE_FINANCING;
    return row->cost_class == CLASS_CAPEX ? FIGURE_CAPEX : FIGURE_OPEX;
}

static void add_flows(const struct budget *budget, int contract, struct budget_line *lines)
{
    const struct book *book = budget->book;
    for (size_t i = 0; i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        if (contract != EVERY_CONTRACT && row->contract != contract)
            continue;
        int period = period_of(book, budget->by, row->month);
        enum figure section = budget_section_of(row);
        line_add(&lines[section], period, row->reported_cash_cents);
        if (section != FIGURE_RESALE)
            line_add(&lines[FIGURE_REQUESTED], period, row->reported_cash_cents);
        line_add(&lines[FIGURE_CASH], period, row->reported_cash_cents);
        line_add(&lines[FIGURE_EXPENSE], period, row->reported_expense_cents);
        line_add(&lines[FIGURE_UNUSED], period, book_unused_cents(book, row));
    }
}

static void add_balances(const struct budget *budget, int contract, struct budget_line *lines)
{
    const struct book *book = budget->book;
    for (size_t i = 0; i < book->balances.count; i++) {
        const struct book_balance *balance = &book->balances.items[i];
        int period = period_of(book, budget->by, balance->month);
        bool ends_period =
            (fiscal_month(book, balance->month) + 1) % interval_months[budget->by] == 0;
        if (!ends_period || (contract != EVERY_CONTRACT && balance->contract != contract))
            continue;
        lines[FIGURE_PREPAID].cents[period] += book_reported_cents(book, balance->prepaid_cents);
        lines[FIGURE_OWED].cents[period] += book_reported_cents(book, balance->owed_cents);
        lines[FIGURE_BOOK_VALUE].cents[period] +=
            book_reported_cents(book, balance->book_value_cents);
    }
}

static void fill_statement(struct budget *budget, int contract, struct budget_line *lines)
{
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        lines[figure] = line_new(budget, figure);
        lines[figure].contract = contract;
        lines[figure].keys[budget->key_count - 1] = figure_traits[figure].name;
    }
    add_flows(budget, contract, lines);
    add_balances(budget, contract, lines);
}

struct budget budget_statement(const struct book *book, enum interval by)
{
    struct budget budget = budget_new(book, by);
    struct budget_line lines[FIGURE_COUNT];
    budget.key_names[budget.key_count++] = "figure";
    fill_statement(&budget, EVERY_CONTRACT, lines);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        LIST_APPEND(&budget.lines, lines[figure]);
    return budget;
}

static void add_contract(struct budget *budget, const struct book_contract *contract)
{
    struct budget_line lines[FIGURE_COUNT];
    fill_statement(budget, contract->number, lines);
    for (enum figure figure = FIGURE_RESALE; figure < FIGURE_COUNT; figure++) {
        struct budget_line *line = &lines[figure];
        line->keys[0] = arena_printf(&budget->arena, "%d", contract->number);
        line->keys[1] = contract->description;
        line->keys[2] = contract->lease_review == ANSWER_YES ? "yes" : "no";
        if (figure == FIGURE_CASH || !budget_line_is_empty(budget, line))
            LIST_APPEND(&budget->lines, *line);
    }
}

struct budget budget_by_contract(const struct book *book, enum interval by)
{
    struct budget budget = {
        book, by, period_count(book, by), {"contract", "description", "lease_review", "figure"}, 4};
    for (size_t i = 0; i < book->contracts.count; i++)
        add_contract(&budget, &book->contracts.items[i]);
    return budget;
}

static const char *const key_names[MAX_KEYS] = {"section",  "cost_centre", "workload", "account",
                                                "provider", "item",        "purchase", "category"};

static int by_section_and_keys(const void *left, const void *right)
{
    const struct budget_line *a = left;
    const struct budget_line *b = right;
    int order = order_of(a->figure, b->figure);
    for (int k = 0; !order && k < MAX_KEYS; k++)
        order = strcmp(a->keys[k], b->keys[k]);
    return order;
}

/* A line's name and section, with no amounts yet. Resale's cash always has lines of its own. */
static struct budget_line heading_of(const struct book_row *row, enum measure measure,
                                     unsigned keys)
{
    enum figure section = budget_section_of(row);
    const char *all[MAX_KEYS] = {figure_traits[section].name,
                                 row->cost_centre,
                                 row->workload,
                                 row->account,
                                 row->provider,
                                 row->item,
                                 purchase_names[row->purchase],
                                 row->category};
    bool stands_apart =
        (keys >> KEY_SECTION & 1) || (section == FIGURE_RESALE && measure == MEASURE_CASH);
    struct budget_line line = {.figure = stands_apart ? section : FIGURE_OPEX};
    int count = 0;
    for (int k = 0; k < MAX_KEYS; k++)
        if (keys >> k & 1)
            line.keys[count++] = all[k];
    while (count < MAX_KEYS)
        line.keys[count++] = "";
    return line;
}

static void gather(struct budget *budget, enum measure measure, unsigned keys)
{
    const struct book *book = budget->book;
    struct index index = {0};
    struct key key = {0};
    for (size_t i = 0; i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        int64_t cents =
            measure == MEASURE_CASH ? row->reported_cash_cents : row->reported_expense_cents;
        if (!cents)
            continue;
        struct budget_line line = heading_of(row, measure, keys);
        key_reset(&key);
        key_add_number(&key, line.figure);
        for (int k = 0; k < budget->key_count; k++)
            key_add_text(&key, line.keys[k]);
        size_t place = index_intern(&index, &key, budget->lines.count);
        if (place >= budget->lines.count) {
            line.cents = line_new(budget, line.figure).cents;
            LIST_APPEND(&budget->lines, line);
        }
        line_add(&budget->lines.items[place], period_of(book, budget->by, row->month), cents);
    }
    key_free(&key);
    index_free(&index);
}

/* The sum of the lines whose section comes before `figure`. */
static void add_sum(struct budget *budget, enum figure figure)
{
    struct budget_line sum = line_new(budget, figure);
    sum.is_sum = true;
    for (size_t i = 0; i < budget->lines.count; i++) {
        const struct budget_line *line = &budget->lines.items[i];
        for (int p = 0; !line->is_sum && line->figure < figure && p < budget->periods; p++)
            line_add(&sum, p, line->cents[p]);
    }
    LIST_APPEND(&budget->lines, sum);
}

struct budget budget_breakdown(const struct book *book, enum interval by, enum measure measure,
                               unsigned keys)
{
    struct budget budget = budget_new(book, by);
    for (int k = 0; k < MAX_KEYS; k++)
        if (keys >> k & 1)
            budget.key_names[budget.key_count++] = key_names[k];
    gather(&budget, measure, keys);
    if (measure == MEASURE_CASH)
        add_sum(&budget, FIGURE_REQUESTED);
    add_sum(&budget, measure == MEASURE_CASH ? FIGURE_CASH : FIGURE_EXPENSE);
    qsort(budget.lines.items, budget.lines.count, sizeof *budget.lines.items, by_section_and_keys);
    return budget;
}
