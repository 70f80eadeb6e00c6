#include "report/memo_tables.h"

#include <stdlib.h>

#include "report/budget_tables.h"
#include "report/words.h"

enum { MOST_WORKLOAD_ROWS = 5, MOST_PERIODS = 12, MOST_ORDER_ROWS = 5, MOST_PRICE_ROWS = 4 };
enum { SHARED_ROWS = 18, MOST_SOURCE_WIDTH = 70 };

static void add_figure(struct table *table, struct lines *values, const char *title,
                       struct label value)
{
    table_add_column(table, (struct table_column)NUMBER_COLUMN(title));
    lines_add(values, "%s", value.text);
}

struct table memo_figures(const struct book *book)
{
    struct budget years = budget_statement(book, BY_YEAR);
    const struct budget_line *requested = &years.lines.items[FIGURE_REQUESTED];
    struct table table = {.name = "figures"};
    struct lines values = {0};
    add_figure(&table, &values, "Requested", book_amount(book, requested->total_cents));
    add_figure(&table, &values,
               label_printf("Of that, paid in %.12s", period_label(book, BY_YEAR, 0).text).text,
               book_amount(book, requested->cents[0]));
    add_figure(&table, &values, "Committed, before tax and credits",
               book_amount(book, papers_committed_cents(book)));
    add_figure(&table, &values, "Present value, as ranked",
               money_cents_full(book->head.present_value_cents));
    for (size_t i = 0; i < values.count; i++)
        table_add(&table, values.items[i]);
    lines_free(&values);
    budget_free(&years);
    return table;
}

static struct excerpt excerpt_of(const struct table_column *columns, size_t count)
{
    return (struct excerpt){table_new("memo", columns, count), NO_ROW};
}

/* Counts the row if there is none. */
static bool has_room(struct excerpt *excerpt, size_t most)
{
    bool is_full = table_rows(&excerpt->table) >= most;
    excerpt->left_out += is_full;
    return !is_full;
}

struct excerpt memo_workloads(const struct dossier *dossier)
{
    static const struct table_column columns[] = {TEXT_COLUMN("Workload"), TEXT_COLUMN("Need"),
                                                  TEXT_COLUMN("Sized as")};
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    for (size_t i = 0; i < dossier->workloads.count; i++) {
        if (!has_room(&out, MOST_WORKLOAD_ROWS))
            continue;
        table_add(&out.table, dossier->workloads.items[i].name);
        table_add(&out.table, dossier->workloads.items[i].need);
        table_add(&out.table, dossier->workloads.items[i].sizing);
    }
    return out;
}

struct excerpt memo_options(const struct papers *papers)
{
    static const struct table_column columns[] = {
        NUMBER_COLUMN("Rank"), TEXT_COLUMN("Option"), NUMBER_COLUMN("Total"),
        NUMBER_COLUMN("Present value"), TEXT_COLUMN("Verdict, by present value")};
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    for (size_t i = 0; i < papers->dossier->options.count; i++) {
        const struct dossier_option *option = &papers->dossier->options.items[i];
        if (option->prominence > SHOWN_IN_MEMO)
            continue;
        if (option->rank == papers->book->head.rank)
            out.marked_row = (int)table_rows(&out.table);
        table_addf(&out.table, "%d", option->rank);
        table_add(&out.table,
                  option->rank == papers->book->head.rank ? "As above" : option->description);
        table_add(&out.table, money_cents_compact(option->total_cents).text);
        table_add(&out.table, money_cents_compact(option->present_value_cents).text);
        table_add(&out.table, option->verdict);
    }
    return out;
}

/* A figure that is nothing, or only repeats what is requested, gets no column. */
static bool is_worth_a_column(const struct budget *statement, enum figure figure)
{
    const struct budget_line *lines = statement->lines.items;
    bool is_all_opex = budget_line_is_empty(statement, &lines[FIGURE_CAPEX]) &&
                       budget_line_is_empty(statement, &lines[FIGURE_FINANCING]);
    if (figure == FIGURE_CASH || figure == FIGURE_BOOK_VALUE ||
        (figure == FIGURE_OPEX && is_all_opex))
        return false;
    return figure == FIGURE_REQUESTED || !budget_line_is_empty(statement, &lines[figure]);
}

/* The period after the last is the total. */
static void add_period(struct table *table, const struct budget *statement, int period)
{
    bool is_total = period == statement->periods;
    table_add(table,
              is_total ? "Total" : period_label(statement->book, statement->by, period).text);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const struct budget_line *line = &statement->lines.items[figure];
        if (!is_worth_a_column(statement, figure))
            continue;
        if (is_total && budget_line_is_balance(line))
            table_add(table, "");
        else
            table_add(table, book_figure(is_total ? line->total_cents : line->cents[period]).text);
    }
}

/* The periods share the second page with the orders and the risks. */
static int room_for_periods(const struct papers *papers)
{
    struct lines risks = {0};
    papers_notes(papers, TOPIC_RISK, &risks);
    int taken = (int)risks.count + int_min(MOST_ORDER_ROWS, (int)papers->book->orders.count);
    lines_free(&risks);
    return int_min(MOST_PERIODS, SHARED_ROWS - taken);
}

struct excerpt memo_schedule(const struct papers *papers)
{
    enum interval by = papers->by;
    while (by < BY_YEAR && period_count(papers->book, by) > room_for_periods(papers))
        by++;
    struct budget statement = budget_statement(papers->book, by);
    struct excerpt out = {{.name = "memo"}, statement.periods};
    table_add_column(&out.table, (struct table_column)TEXT_COLUMN(papers->book->head.currency));
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (is_worth_a_column(&statement, figure))
            table_add_column(&out.table,
                             (struct table_column)NUMBER_COLUMN(figure_traits[figure].title));
    for (int period = 0; period <= statement.periods; period++)
        add_period(&out.table, &statement, period);
    budget_free(&statement);
    return out;
}

struct excerpt memo_orders(const struct book *book)
{
    static const struct table_column columns[] = {
        TEXT_COLUMN("Order by"), TEXT_COLUMN("What"), NUMBER_COLUMN("GPUs"),
        TEXT_COLUMN("From"),     TEXT_COLUMN("To"),   NUMBER_COLUMN("Commits, before tax")};
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    struct book_order *orders = orders_by_date(book);
    for (const struct book_order *order = orders; order < orders + book->orders.count; order++) {
        const struct book_contract *contract = papers_contract(book, order->contract);
        if (!contract || !has_room(&out, MOST_ORDER_ROWS))
            continue;
        bool is_leased =
            contract->purchase == PURCHASE_OWNED && contract->lease_review == ANSWER_YES;
        bool has_seller = !text_equal(contract->provider, "own");
        table_add(&out.table, date_label(order->order_by).text);
        table_addf(&out.table, "%d x %s, %s%s%s%s%s", order->instances, contract->item,
                   is_leased ? "leased" : purchase_names[contract->purchase],
                   has_seller ? ", " : "", has_seller ? words_provider(contract->provider) : "",
                   contract->region[0] ? " " : "", contract->region);
        table_add(&out.table, number_grouped(order->gpus, 0).text);
        table_add(&out.table, date_label(order->start).text);
        table_add(&out.table, date_label(order->last_day).text);
        table_add(&out.table,
                  book_amount(book, book_reported_cents(book, order->committed_cents)).text);
    }
    free(orders);
    return out;
}

static void add_price(struct table *table, const struct dossier_price *price)
{
    int shown = (int)text_fit(price->source, MOST_SOURCE_WIDTH);
    bool has_range = price->high_micros > price->low_micros;
    table_addf(table, "%s %s, %s", price->provider, price->item,
               text_equal(price->category, categories[CATEGORY_COMPUTE].name) ? price->purchase
                                                                              : price->category);
    table_addf(table, "%s%s%s", money_micros_full(price->low_micros).text, has_range ? " to " : "",
               has_range ? money_micros_full(price->high_micros).text : "");
    table_add(table, price->unit);
    table_add(table, date_label(price->as_of).text);
    table_addf(table, "%.*s%s", shown, price->source, price->source[shown] ? "..." : "");
}

static bool is_for_machines(const struct dossier_price *price)
{
    static const enum category main[] = {CATEGORY_COMPUTE, CATEGORY_UPFRONT, CATEGORY_HARDWARE,
                                         CATEGORY_INPUT_TOKENS, CATEGORY_OUTPUT_TOKENS};
    for (size_t i = 0; i < COUNT_OF(main); i++)
        if (text_equal(price->category, categories[main[i]].name))
            return true;
    return false;
}

/* The prices of the machines go before those of power, storage and the like. */
struct excerpt memo_prices(const struct papers *papers)
{
    static const struct table_column columns[] = {TEXT_COLUMN("Priced"), NUMBER_COLUMN("Price"),
                                                  TEXT_COLUMN("Unit"), TEXT_COLUMN("As of"),
                                                  TEXT_COLUMN("Source")};
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < papers->dossier->prices.count; i++) {
            const struct dossier_price *price = &papers->dossier->prices.items[i];
            if (price->rank == papers->book->head.rank && is_for_machines(price) == !pass &&
                has_room(&out, MOST_PRICE_ROWS))
                add_price(&out.table, price);
        }
    }
    return out;
}
