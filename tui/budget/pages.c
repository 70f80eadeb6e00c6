/* The Budget view's tables. Amounts are exact, so what does not fit is dropped or scrolled to. */
#include <stdlib.h>

#include "report/describe/describe.h"
#include "report/finance/budget_tables.h"
#include "tui/budget/view.h"

enum { GAP = 2, NAME_SHARE_DIVISOR = 3 };

static struct label amount_cell(int64_t cents)
{
    return cents ? book_figure(cents) : label_printf("-");
}

/* A balance has no total. */
static void add_total(struct table *table, const struct budget_line *line)
{
    if (budget_line_is_balance(line))
        table_add(table, "");
    else
        table_add_cents_as(table, line->total_cents, amount_cell);
}

static struct label corner(const struct book *book, const char *title)
{
    return label_printf("%s, %s", title, book->head.currency);
}

/* In the order shown. Those with a higher drop order go first. */
static const struct {
    enum figure figure;
    int drop_order;
} cash_columns[] = {{FIGURE_CASH, 0},      {FIGURE_EXPENSE, 0},   {FIGURE_OPEX, 3},
                    {FIGURE_CAPEX, 1},     {FIGURE_FINANCING, 6}, {FIGURE_RESALE, 5},
                    {FIGURE_PREPAID, 4},   {FIGURE_OWED, 2},      {FIGURE_UNUSED, 7},
                    {FIGURE_BOOK_VALUE, 8}};

static bool says_something(const struct budget *statement, enum figure figure)
{
    const struct budget_line *lines = statement->lines.items;
    if (figure == FIGURE_OPEX)
        return !budget_line_is_empty(statement, &lines[FIGURE_CAPEX]) ||
               !budget_line_is_empty(statement, &lines[FIGURE_FINANCING]);
    return figure == FIGURE_CASH || !budget_line_is_empty(statement, &lines[figure]);
}

int budget_fill_cash(const struct book *book, const struct budget_look *look,
                     struct listing *listing)
{
    static const char *const titles[INTERVAL_COUNT] = {"Month", "Quarter", "Year"};
    struct budget statement = budget_statement(book, look->by);
    struct table table = {.name = "cash"};
    const struct budget_line *shown[COUNT_OF(cash_columns)];
    size_t count = 0;
    table_add_column(&table, (struct table_column)TEXT_COLUMN(corner(book, titles[look->by]).text));
    for (size_t i = 0; i < COUNT_OF(cash_columns); i++) {
        enum figure figure = cash_columns[i].figure;
        if (!says_something(&statement, figure))
            continue;
        shown[count++] = &statement.lines.items[figure];
        table_add_column(&table, (struct table_column){figure_traits[figure].short_title, true,
                                                       .drop_order = cash_columns[i].drop_order});
    }
    for (int p = 0; p < statement.periods; p++) {
        table_add(&table, period_label(book, look->by, p).text);
        for (size_t i = 0; i < count; i++)
            table_add_cents_as(&table, shown[i]->cents[p], amount_cell);
    }
    table_add(&table, "Total");
    for (size_t i = 0; i < count; i++)
        add_total(&table, shown[i]);
    listing_fill(listing, table);
    listing->looks[statement.periods].style = STYLE_STRONG;
    budget_free(&statement);
    return 0;
}

static void name_line(const struct budget *budget, const struct budget_line *line,
                      struct buffer *out)
{
    if (line->contract || line->figure == FIGURE_REQUESTED) {
        buffer_printf(out, "%s%s", line->contract ? "  " : "", figure_traits[line->figure].title);
        return;
    }
    if (line->is_sum)
        buffer_printf(out, "Total");
    if (line->figure == FIGURE_RESALE &&
        !text_equal(line->keys[0], figure_traits[FIGURE_RESALE].name))
        buffer_printf(out, "forecast");
    for (int k = 0; k < budget->key_count; k++)
        if (line->keys[k][0])
            buffer_join(out, ": ", line->keys[k]);
}

/* Of a period's column, or of the totals for a period of -1. */
static int column_width(const struct budget *budget, int period)
{
    int width =
        text_width(period < 0 ? "Total" : period_label(budget->book, budget->by, period).text);
    for (size_t i = 0; i < budget->lines.count; i++) {
        const struct budget_line *line = &budget->lines.items[i];
        width = int_max(
            width,
            text_width(amount_cell(period < 0 ? line->total_cents : line->cents[period]).text));
    }
    return width + GAP;
}

static int periods_that_fit(const struct budget *budget, int first, int width)
{
    int count = 0;
    width -= column_width(budget, -1);
    while (first + count < budget->periods && (width -= column_width(budget, first + count)) >= 0)
        count++;
    return int_max(1, count);
}

static void style_lines(const struct budget *budget, struct listing *listing)
{
    for (size_t i = 0; i < budget->lines.count; i++) {
        const struct budget_line *line = &budget->lines.items[i];
        listing->looks[i].style = line->is_sum ? STYLE_STRONG : STYLE_PLAIN;
        if (!line->contract || (i && line[-1].contract == line->contract))
            continue;
        const struct book_contract *contract = &budget->book->contracts.items[line->contract - 1];
        listing->looks[i].heading = arena_printf(
            &listing->table.arena, "%d. %s%s", contract->number,
            contract->lease_review == ANSWER_YES ? "[lease review] " : "", contract->description);
    }
}

/* Periods across and lines down. It frees the budget. */
static int fill_across(struct budget budget, const char *title, const struct budget_look *look,
                       struct listing *listing)
{
    struct table table = {.name = "budget"};
    struct label heading = corner(budget.book, title);
    struct lines names = {0};
    int name_width = text_width(heading.text);
    for (size_t i = 0; i < budget.lines.count; i++) {
        struct buffer name = {0};
        name_line(&budget, &budget.lines.items[i], &name);
        lines_add(&names, "%s", buffer_text(&name));
        name_width = int_max(
            name_width, int_min(text_width(buffer_text(&name)), look->width / NAME_SHARE_DIVISOR));
        buffer_free(&name);
    }
    int first = look->first_period;
    int shown = periods_that_fit(&budget, first, look->width - name_width);
    table_add_column(&table, (struct table_column){heading.text, .min_width = name_width});
    for (int p = first; p < first + shown; p++)
        table_add_column(&table, (struct table_column)NUMBER_COLUMN(
                                     period_label(budget.book, budget.by, p).text));
    table_add_column(&table, (struct table_column)NUMBER_COLUMN("Total"));
    for (size_t i = 0; i < names.count; i++) {
        const struct budget_line *line = &budget.lines.items[i];
        table_add(&table, names.items[i]);
        for (int p = first; p < first + shown; p++)
            table_add_cents_as(&table, line->cents[p], amount_cell);
        add_total(&table, line);
    }
    listing_fill(listing, table);
    style_lines(&budget, listing);
    lines_free(&names);
    budget_free(&budget);
    return shown;
}

static int fill_breakdown(const struct book *book, unsigned keys, const struct budget_look *look,
                          struct listing *listing)
{
    return fill_across(budget_breakdown(book, look->by, look->measure, keys),
                       look->measure == MEASURE_CASH ? "Cash" : "Expense", look, listing);
}

int budget_fill_lines(const struct book *book, const struct budget_look *look,
                      struct listing *listing)
{
    return fill_breakdown(book, 1U << KEY_SECTION | 1U << KEY_ACCOUNT | 1U << KEY_CATEGORY, look,
                          listing);
}

int budget_fill_centres(const struct book *book, const struct budget_look *look,
                        struct listing *listing)
{
    return fill_breakdown(book, KEYS_OF_CENTRES, look, listing);
}

int budget_fill_contracts(const struct book *book, const struct budget_look *look,
                          struct listing *listing)
{
    return fill_across(budget_by_contract(book, look->by), "Contract", look, listing);
}

int budget_fill_orders(const struct book *book, const struct budget_look *look,
                       struct listing *listing)
{
    static const struct table_column columns[] = {TEXT_COLUMN("Order by"),
                                                  {"Contract", true, .drop_order = 4},
                                                  {"From", .min_width = 9},
                                                  {"What", .min_width = 12},
                                                  {"Region", .min_width = 10, .drop_order = 6},
                                                  {"Buy as", .drop_order = 2},
                                                  {"GPUs", true, .drop_order = 3},
                                                  TEXT_COLUMN("Starts"),
                                                  {"Last day", .drop_order = 1},
                                                  {"Lease review", .drop_order = 5}};
    (void)look;
    struct table table = table_new("orders", columns, COUNT_OF(columns));
    table_add_column(&table, (struct table_column)NUMBER_COLUMN("Commits"));
    table_add_column(&table, (struct table_column)TEXT_COLUMN("Sign"));
    struct book_order *orders = orders_by_date(book);
    for (const struct book_order *order = orders; order < orders + book->orders.count; order++) {
        const struct book_contract *contract = &book->contracts.items[order->contract - 1];
        table_add_date(&table, order->order_by);
        table_add_count(&table, order->contract);
        table_add(&table, describe_provider(contract->provider));
        table_addf(&table, "%d x %s", order->instances, contract->item);
        table_add(&table, contract->region);
        table_add(&table, purchase_names[contract->purchase]);
        table_add_grouped(&table, order->gpus, 0);
        table_add_date(&table, order->start);
        table_add_date(&table, order->last_day);
        table_add(&table, contract->lease_review == ANSWER_YES ? "yes" : "no");
        int64_t cents = book_reported_cents(book, order->committed_cents);
        table_add_worded(&table, (double)cents / 100, "%s", book_amount(book, cents).text);
        table_add(&table, order->is_signed == ANSWER_YES ? "now" : "later");
    }
    free(orders);
    listing_fill(listing, table);
    return 0;
}
