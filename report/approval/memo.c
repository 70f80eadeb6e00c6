/* The approval memo. It is written once, through a struct markup, for both HTML and Markdown.
 * It should print on two pages, so its tables, which come first here, are cut to a few rows. */

#include <stdlib.h>

#include "base/io/file.h"
#include "report/approval/documents.h"
#include "report/describe/describe.h"
#include "report/finance/budget_tables.h"
#include "report/format/markup.h"

/* The rows of a table for which the memo has room. End with table_free. */
struct excerpt {
    struct table table;
    int marked_row;  /* or NO_ROW */
    size_t left_out; /* rows that only the workbook has */
};

enum { MAX_WORKLOAD_ROWS = 5, MAX_PERIODS = 12, MAX_ORDER_ROWS = 5, MAX_PRICE_ROWS = 4 };
enum { SHARED_ROWS = 18, MAX_SOURCE_WIDTH = 70 };

static void add_amount(struct table *table, const struct book *book, int64_t reported_cents)
{
    table_add_worded(table, (double)reported_cents / 100, "%s",
                     book_amount(book, reported_cents).text);
}

static struct table memo_figures(const struct book *book)
{
    struct budget years = budget_statement(book, BY_YEAR);
    const struct budget_line *requested = &years.lines.items[FIGURE_REQUESTED];
    struct label first_year =
        label_printf("Of that, paid in %.12s", period_label(book, BY_YEAR, 0).text);
    const char *const titles[] = {"Requested", first_year.text, "Committed, before tax and credits",
                                  "Present value, as ranked"};
    struct table table = {.name = "figures"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        table_add_column(&table, (struct table_column)NUMBER_COLUMN(titles[i]));
    add_amount(&table, book, requested->total_cents);
    add_amount(&table, book, requested->cents[0]);
    add_amount(&table, book, documents_committed_cents(book));
    table_add_cents_as(&table, book->head.present_value_cents, money_cents_full);
    budget_free(&years);
    return table;
}

static struct excerpt excerpt_of(const struct table_column *columns, size_t count)
{
    return (struct excerpt){table_new("memo", columns, count), NO_ROW};
}

/* If there is no room for another row, counts it as left out. */
static bool has_room(struct excerpt *excerpt, size_t max)
{
    bool is_full = table_rows(&excerpt->table) >= max;
    excerpt->left_out += is_full;
    return !is_full;
}

static struct excerpt memo_workloads(const struct business_case *business_case)
{
    static const struct table_column columns[] = {TEXT_COLUMN("Workload"), TEXT_COLUMN("Need"),
                                                  TEXT_COLUMN("Sized as")};
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    for (size_t i = 0; i < business_case->workloads.count; i++) {
        if (!has_room(&out, MAX_WORKLOAD_ROWS))
            continue;
        table_add(&out.table, business_case->workloads.items[i].name);
        table_add(&out.table, business_case->workloads.items[i].need);
        table_add(&out.table, business_case->workloads.items[i].sizing);
    }
    return out;
}

static struct excerpt memo_options(const struct documents *documents)
{
    static const struct table_column columns[] = {
        NUMBER_COLUMN("Rank"), TEXT_COLUMN("Option"), NUMBER_COLUMN("Total"),
        NUMBER_COLUMN("Present value"), TEXT_COLUMN("Verdict, by present value")};
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    for (size_t i = 0; i < documents->business_case->options.count; i++) {
        const struct case_option *option = &documents->business_case->options.items[i];
        if (option->prominence > SHOWN_IN_MEMO)
            continue;
        if (option->rank == documents->book->head.rank)
            out.marked_row = (int)table_rows(&out.table);
        table_add_count(&out.table, option->rank);
        table_add(&out.table,
                  option->rank == documents->book->head.rank ? "As above" : option->description);
        table_add_cents(&out.table, option->total_cents);
        table_add_cents(&out.table, option->present_value_cents);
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
            table_add_cents_as(table, is_total ? line->total_cents : line->cents[period],
                               book_figure);
    }
}

/* The periods share the second page with the orders and the risks. */
static int room_for_periods(const struct documents *documents)
{
    struct lines risks = {0};
    documents_notes(documents, TOPIC_RISK, &risks);
    int taken = (int)risks.count + int_min(MAX_ORDER_ROWS, (int)documents->book->orders.count);
    lines_free(&risks);
    return int_min(MAX_PERIODS, SHARED_ROWS - taken);
}

/* By the period asked for, or by the shortest longer one that fits. */
static struct excerpt memo_schedule(const struct documents *documents)
{
    enum interval by = documents->by;
    while (by < BY_YEAR && period_count(documents->book, by) > room_for_periods(documents))
        by++;
    struct budget statement = budget_statement(documents->book, by);
    struct excerpt out = {{.name = "memo"}, statement.periods};
    table_add_column(&out.table, (struct table_column)TEXT_COLUMN(documents->book->head.currency));
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (is_worth_a_column(&statement, figure))
            table_add_column(&out.table,
                             (struct table_column)NUMBER_COLUMN(figure_traits[figure].title));
    for (int period = 0; period <= statement.periods; period++)
        add_period(&out.table, &statement, period);
    budget_free(&statement);
    return out;
}

static struct excerpt memo_orders(const struct book *book)
{
    static const struct table_column columns[] = {
        TEXT_COLUMN("Order by"), TEXT_COLUMN("What"), NUMBER_COLUMN("GPUs"),
        TEXT_COLUMN("From"),     TEXT_COLUMN("To"),   NUMBER_COLUMN("Commits, before tax")};
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    struct book_order *orders = orders_by_date(book);
    for (const struct book_order *order = orders; order < orders + book->orders.count; order++) {
        const struct book_contract *contract = documents_contract(book, order->contract);
        if (!contract || !has_room(&out, MAX_ORDER_ROWS))
            continue;
        bool is_leased = purchase_billing(contract->purchase) == BILLED_OUTRIGHT &&
                         contract->lease_review == ANSWER_YES;
        bool has_seller = !text_equal(contract->provider, "own");
        table_add_date(&out.table, order->order_by);
        table_addf(&out.table, "%d x %s, %s%s%s%s%s", order->instances, contract->item,
                   is_leased ? "leased" : purchase_names[contract->purchase],
                   has_seller ? ", " : "", has_seller ? describe_provider(contract->provider) : "",
                   contract->region[0] ? " " : "", contract->region);
        table_add_grouped(&out.table, order->gpus, 0);
        table_add_date(&out.table, order->start);
        table_add_date(&out.table, order->last_day);
        add_amount(&out.table, book, book_reported_cents(book, order->committed_cents));
    }
    free(orders);
    return out;
}

static void add_price(struct table *table, const struct case_price *price)
{
    int shown = (int)text_fit(price->source, MAX_SOURCE_WIDTH);
    bool has_range = price->high_micros > price->low_micros;
    table_addf(table, "%s %s, %s", price->provider, price->item,
               text_equal(price->category, categories[CATEGORY_COMPUTE].name) ? price->purchase
                                                                              : price->category);
    table_add_worded(table, (double)price->low_micros / MICROS_PER_USD, "%s%s%s",
                     money_micros_full(price->low_micros).text, has_range ? " to " : "",
                     has_range ? money_micros_full(price->high_micros).text : "");
    table_add(table, price->unit);
    table_add_date(table, price->as_of);
    table_addf(table, "%.*s%s", shown, price->source, price->source[shown] ? "..." : "");
}

static bool is_for_machines(const struct case_price *price)
{
    static const enum category main[] = {CATEGORY_COMPUTE,       CATEGORY_UPFRONT,
                                         CATEGORY_HARDWARE,      CATEGORY_INPUT_TOKENS,
                                         CATEGORY_CACHED_TOKENS, CATEGORY_OUTPUT_TOKENS};
    for (size_t i = 0; i < COUNT_OF(main); i++)
        if (text_equal(price->category, categories[main[i]].name))
            return true;
    return false;
}

/* The prices of the machines go before those of power, storage and the like. */
static struct excerpt memo_prices(const struct documents *documents)
{
    static const struct table_column columns[] = {TEXT_COLUMN("Priced"), NUMBER_COLUMN("Price"),
                                                  TEXT_COLUMN("Unit"), TEXT_COLUMN("As of"),
                                                  TEXT_COLUMN("Source")};
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < documents->business_case->prices.count; i++) {
            const struct case_price *price = &documents->business_case->prices.items[i];
            if (price->rank == documents->book->head.rank && is_for_machines(price) == !pass &&
                has_room(&out, MAX_PRICE_ROWS))
                add_price(&out.table, price);
        }
    }
    return out;
}

struct memo {
    const struct documents *documents;
    const struct markup *markup;
    struct buffer out;
    struct arena arena;
};

static void say(struct memo *memo, enum text_role role, const char *text)
{
    memo->markup->text(&memo->out, role, text);
}

static void say_words(struct memo *memo, enum text_role role,
                      void (*word)(const struct book *book, struct buffer *out))
{
    struct buffer text = {0};
    word(memo->documents->book, &text);
    say(memo, role, buffer_finish(&text, &memo->arena));
}

/* Frees the table. `noun` is what a row is. */
static void show(struct memo *memo, struct excerpt excerpt, const char *noun)
{
    if (table_rows(&excerpt.table))
        memo->markup->table(&memo->out, &excerpt.table, excerpt.marked_row);
    if (excerpt.left_out)
        say(memo, TEXT_NOTE,
            arena_printf(
                &memo->arena, "The workbook lists %s.",
                number_of((double)excerpt.left_out, label_printf("more %s", noun).text).text));
    table_free(&excerpt.table);
}

/* The notes on a topic as one paragraph, which is empty if there are none. */
static const char *notes_on(struct memo *memo, enum topic topic)
{
    struct lines notes = {0};
    struct buffer text = {0};
    documents_notes(memo->documents, topic, &notes);
    for (size_t i = 0; i < notes.count; i++)
        buffer_join(&text, " ", notes.items[i]);
    lines_free(&notes);
    return buffer_finish(&text, &memo->arena);
}

static void write_request(struct memo *memo)
{
    const struct book *book = memo->documents->book;
    const char *title = arena_printf(&memo->arena, "Approval request: %s", book->head.title);
    struct table figures = memo_figures(book);
    memo->markup->begin(&memo->out, title);
    say(memo, TEXT_TITLE, title);
    say_words(memo, TEXT_NOTE, documents_word_origin);
    say_words(memo, TEXT_LEAD, documents_word_request);
    memo->markup->figures(&memo->out, &figures);
    table_free(&figures);
    say_words(memo, TEXT_PLAIN, documents_word_amount);
    show(memo, memo_workloads(memo->documents->business_case), "workload");
}

static void write_recommendation(struct memo *memo)
{
    const char *reasons = notes_on(memo, TOPIC_REASON);
    say(memo, TEXT_HEADING, "Recommendation");
    say(memo, memo->documents->book->head.rank == 1 ? TEXT_PLAIN : TEXT_WARNING,
        notes_on(memo, TOPIC_RANK));
    if (reasons[0])
        say(memo, TEXT_PLAIN, reasons);
    if (memo->documents->business_case->options.count < 2)
        return;
    say(memo, TEXT_HEADING, "Alternatives");
    show(memo, memo_options(memo->documents), "option");
    say(memo, TEXT_NOTE,
        "Each carries the whole plan. Totals and present values are in US dollars, after any "
        "resale and before tax and contingency.");
}

static void write_break_even(struct memo *memo)
{
    const struct business_case *business_case = memo->documents->business_case;
    const char *notes = notes_on(memo, TOPIC_BREAK_EVEN);
    struct graph graph = {{"Cumulative cost (USD, before tax and contingency)"},
                          true,
                          month_of(memo->documents->book->head.start)};
    for (size_t i = 0; i < business_case->points.count && graph.series < MAX_GRAPH_SERIES;
         i += (size_t)graph.months) {
        int months;
        const struct case_point *points =
            case_curve(business_case, business_case->points.items[i].rank, &months);
        graph.months = graph.series ? graph.months : months;
        int64_t *cents = arena_zeroed(&memo->arena, (size_t)graph.months, sizeof *cents);
        for (int m = 0; m < graph.months; m++)
            cents[m] = points[int_min(m, months - 1)].cumulative_cents;
        graph.names[graph.series] =
            label_printf("Option %d%s", points->rank, graph.series ? "" : " (requested)");
        graph.cents[graph.series++] = cents;
    }
    say(memo, TEXT_HEADING, "Break-even");
    say(memo, TEXT_PLAIN, notes[0] ? notes : "There is no other option to set it against.");
    if (graph.series)
        memo->markup->graph(&memo->out, &graph);
}

static void write_schedule(struct memo *memo)
{
    const struct book *book = memo->documents->book;
    struct budget months = budget_statement(book, BY_MONTH);
    struct graph graph = {label_printf("Monthly spend (%.8s)", book->head.currency), false,
                          month_of(book->head.start), months.periods};
    enum figure figures[FIGURE_COUNT];
    graph.series = documents_parts_of_cash(&months, figures);
    for (int s = 0; s < graph.series; s++) {
        graph.names[s] = label_printf("%s", figure_traits[figures[s]].title);
        graph.cents[s] = months.lines.items[figures[s]].cents;
    }
    say(memo, TEXT_HEADING, "Cash schedule");
    memo->markup->graph(&memo->out, &graph);
    budget_free(&months);
    show(memo, memo_schedule(memo->documents), "period");
    say(memo, TEXT_HEADING, "What to sign");
    if (book->orders.count)
        show(memo, memo_orders(book), "order");
    else
        say(memo, TEXT_PLAIN, "Nothing: this option commits to no term, and buys no hardware.");
}

/* No risk is left out to save room. */
static void write_risks(struct memo *memo)
{
    struct lines risks = {0};
    documents_notes(memo->documents, TOPIC_RISK, &risks);
    say(memo, TEXT_HEADING, "Risks");
    if (risks.count)
        memo->markup->list(&memo->out, &risks);
    else
        say(memo, TEXT_PLAIN, "None is flagged, beyond the assumptions below.");
    lines_free(&risks);
}

static void write_assumptions(struct memo *memo)
{
    const struct business_case *business_case = memo->documents->business_case;
    struct buffer text = {0};
    for (size_t i = 0; i < business_case->assumptions.count; i++) {
        const struct case_assumption *a = &business_case->assumptions.items[i];
        if (a->is_key == ANSWER_YES)
            buffer_printf(&text, "%s: %s%s%s. ", a->title, a->value, a->unit[0] ? " " : "",
                          a->unit);
    }
    buffer_printf(&text, "The workbook lists all %zu, with their sources.",
                  business_case->assumptions.count);
    say(memo, TEXT_HEADING, "Assumptions and prices");
    say(memo, TEXT_PLAIN, buffer_finish(&text, &memo->arena));
    show(memo, memo_prices(memo->documents), "price");
}

static bool save(const struct documents *documents, const struct markup *markup, const char *path,
                 struct error *err)
{
    static const char *const blanks[] = {"Requested by", "Approved by", "Date", NULL};
    struct memo memo = {documents, markup};
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    write_request(&memo);
    write_recommendation(&memo);
    write_break_even(&memo);
    write_schedule(&memo);
    write_risks(&memo);
    write_assumptions(&memo);
    markup->blanks(&memo.out, blanks);
    fputs(buffer_text(&memo.out), output.stream);
    fputs(markup->ending, output.stream);
    buffer_free(&memo.out);
    arena_free(&memo.arena);
    return output_commit(&output, err);
}

bool documents_save_html(const struct documents *documents, const char *path, struct error *err)
{
    return save(documents, &html_markup, path, err);
}

bool documents_save_markdown(const struct documents *documents, const char *path, struct error *err)
{
    return save(documents, &markdown_markup, path, err);
}
