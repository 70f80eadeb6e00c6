/* The approval memo. It is written once, through a struct markup, for both HTML and Markdown.
 * It should print on two pages, so its tables, which come first here, are cut to a few rows. */

#include <stdlib.h>
#include <string.h>

#include "base/io/file.h"
#include "report/approval/documents.h"
#include "report/describe/describe.h"
#include "report/finance/budget_tables.h"
#include "report/format/markup.h"
#include "report/ranking/bids.h"

/* The rows of a table for which the memo has room. End with table_free. */
struct excerpt {
    struct table table;
    int marked_row;  /* or NO_ROW */
    size_t left_out; /* rows that only the workbook has */
};

enum { MAX_WORKLOAD_ROWS = 4, MAX_PERIODS = 6, MAX_ORDER_ROWS = 3, MAX_DEALS = 3 };
/* The bids crowd out the other alternatives, but for the first few. */
enum { COMPARED_ROWS = 7, FEWEST_OPTION_ROWS = 2 };

static void add_amount(struct table *table, const struct book *book, int64_t reported_cents)
{
    table_add_worded(table, (double)reported_cents / 100, "%s",
                     llabs(reported_cents) < 50 ? "0"
                                                : documents_rounded(book, reported_cents).text);
}

static struct table memo_figures(const struct book *book)
{
    struct budget years = budget_statement(book, BY_YEAR);
    const struct budget_line *requested = &years.lines.items[FIGURE_REQUESTED];
    struct table table = {.name = "figures"};
    int shown_years = years.periods > 1 ? 2 : 0;
    table_add_column(&table, (struct table_column)NUMBER_COLUMN("Requested"));
    table_add_column(&table, (struct table_column)NUMBER_COLUMN("Signed now, before tax"));
    for (int year = 0; year < shown_years; year++)
        table_add_column(
            &table,
            (struct table_column)NUMBER_COLUMN(
                label_printf("Paid in %.12s", period_label(book, BY_YEAR, year).text).text));
    add_amount(&table, book, requested->total_cents);
    add_amount(&table, book, book_signed_cents(book));
    for (int year = 0; year < shown_years; year++)
        add_amount(&table, book, requested->cents[year]);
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

/* Of many bids, those that are chosen stand for their vendor, or else its best does; and so does
 * the first that it has left out. */
static bool is_summed_up(const struct business_case *business_case, const struct case_bid *bid)
{
    const struct case_bid *end = business_case->bids.items + business_case->bids.count;
    bool has_other = false;
    for (const struct case_bid *other = business_case->bids.items; other < end; other++)
        has_other |= text_equal(other->vendor, bid->vendor) && !other->rank == !bid->rank &&
                     (other < bid || other->is_chosen == ANSWER_YES);
    return business_case->bids.count > FEW_BIDS && bid->is_chosen != ANSWER_YES && has_other;
}

static struct excerpt memo_bids(const struct documents *documents)
{
    static const struct table_column columns[] = {TEXT_COLUMN("Bid"), NUMBER_COLUMN("Price"),
                                                  NUMBER_COLUMN("Total"), TEXT_COLUMN("Outcome")};
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < documents->business_case->bids.count; i++) {
            const struct case_bid *bid = &documents->business_case->bids.items[i];
            if ((bid->is_chosen == ANSWER_YES) == pass ||
                !has_room(&out, is_summed_up(documents->business_case, bid) ? 0 : SIZE_MAX))
                continue;
            table_add(&out.table, bid->name);
            table_add(&out.table, bid->price);
            table_add(&out.table, bid->rank > 0 ? money_cents_compact(bid->total_cents).text : "");
            table_add(&out.table, bid->outcome);
        }
        out.marked_row = !pass && table_rows(&out.table) == 1 ? 0 : out.marked_row;
    }
    return out;
}

static bool is_a_bid(const struct business_case *business_case, int rank)
{
    for (size_t i = 0; i < business_case->bids.count; i++)
        if (business_case->bids.items[i].rank == rank)
            return true;
    return false;
}

/* The alternatives that are not some bid's best use. */
static struct excerpt memo_options(const struct documents *documents)
{
    static const struct table_column columns[] = {NUMBER_COLUMN("Option"),
                                                  TEXT_COLUMN("What it buys"),
                                                  NUMBER_COLUMN("Total"), TEXT_COLUMN("Outcome")};
    const struct business_case *business_case = documents->business_case;
    int room = int_max(FEWEST_OPTION_ROWS, COMPARED_ROWS - (int)business_case->bids.count);
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    for (size_t i = 0; i < business_case->options.count; i++) {
        const struct case_option *option = &business_case->options.items[i];
        if (option->prominence > SHOWN_IN_MEMO || option->rank == documents->book->head.rank ||
            is_a_bid(business_case, option->rank) || !has_room(&out, (size_t)room))
            continue;
        table_add_count(&out.table, option->rank);
        int shown = (int)strcspn(option->description, ";");
        table_addf(&out.table, "%.*s%s", shown, option->description,
                   option->description[shown] ? ", and more" : "");
        table_add_cents(&out.table, option->total_cents);
        table_add(&out.table, option->verdict);
    }
    return out;
}

/* A figure that is nothing gets no column, nor do the parts of a request that buys no hardware. */
static bool is_worth_a_column(const struct budget *statement, enum figure figure)
{
    const struct budget_line *lines = statement->lines.items;
    if (figure == FIGURE_CASH || figure == FIGURE_BOOK_VALUE ||
        (figure < FIGURE_REQUESTED && budget_line_is_empty(statement, &lines[FIGURE_CAPEX])))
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
            add_amount(table, statement->book, is_total ? line->total_cents : line->cents[period]);
    }
}

/* By the period asked for, or by the shortest longer one that fits. */
static struct excerpt memo_schedule(const struct documents *documents)
{
    enum interval by = documents->by;
    while (by < BY_YEAR && period_count(documents->book, by) > MAX_PERIODS)
        by++;
    struct budget statement = budget_statement(documents->book, by);
    struct excerpt out = {{.name = "memo"}, statement.periods};
    table_add_column(&out.table, (struct table_column)TEXT_COLUMN("Period"));
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (is_worth_a_column(&statement, figure))
            table_add_column(&out.table,
                             (struct table_column)NUMBER_COLUMN(figure_traits[figure].title));
    for (int period = 0; period <= statement.periods; period++)
        add_period(&out.table, &statement, period);
    budget_free(&statement);
    return out;
}

/* Those that the box of terms does not cover. */
static struct excerpt memo_orders(const struct book *book, bool has_terms)
{
    static const struct table_column columns[] = {
        TEXT_COLUMN("Order by"), TEXT_COLUMN("What"), NUMBER_COLUMN("GPUs"),
        TEXT_COLUMN("From"),     TEXT_COLUMN("To"),   NUMBER_COLUMN("Commits, before tax")};
    struct excerpt out = excerpt_of(columns, COUNT_OF(columns));
    struct book_order *orders = orders_by_date(book);
    for (const struct book_order *order = orders; order < orders + book->orders.count; order++) {
        const struct book_contract *contract = documents_contract(book, order->contract);
        if (!contract || (has_terms && order->is_signed == ANSWER_YES) ||
            !has_room(&out, MAX_ORDER_ROWS))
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

struct memo {
    const struct documents *documents;
    const struct markup *markup;
    struct buffer out;
    struct arena arena;
    int lines;  /* about how many the HTML has taken */
    int graphs; /* for which there is room */
};

/* Of the HTML in print, measured on Letter paper. */
enum { PAGE_LINES = 55, LINE_WIDTH = 115, GRAPH_LINES = 8 };

static void count_lines(struct memo *memo, int width)
{
    memo->lines += divide_up(int_max(1, width), LINE_WIDTH);
}

static void count_rows(struct memo *memo, const struct table *table)
{
    memo->lines++;
    for (size_t row = 0; row < table_rows(table); row++) {
        int width = 0;
        for (size_t column = 0; column < table->column_count; column++)
            width += text_width(table_cell(table, row, column)) + 4;
        count_lines(memo, width);
    }
}

static void say(struct memo *memo, enum text_role role, const char *text)
{
    memo->markup->text(&memo->out, role, text);
    count_lines(memo, text_width(text));
    memo->lines += role == TEXT_HEADING;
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
    if (table_rows(&excerpt.table)) {
        memo->markup->table(&memo->out, &excerpt.table, excerpt.marked_row);
        count_rows(memo, &excerpt.table);
    }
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
    if (text_width(book->head.option) <= LINE_WIDTH) {
        say_words(memo, TEXT_LEAD, documents_word_request);
    } else {
        say(memo, TEXT_LEAD,
            arena_printf(&memo->arena, "Approve %s for option %d, over %s.",
                         documents_rounded(book, book_totals(book).requested_cents).text,
                         book->head.rank, number_of(book->head.horizon_months, "month").text));
        say(memo, TEXT_PLAIN, arena_printf(&memo->arena, "%s.", book->head.option));
    }
    memo->markup->figures(&memo->out, &figures);
    table_free(&figures);
    say_words(memo, TEXT_PLAIN, documents_word_amount);
    say_words(memo, TEXT_PLAIN, documents_word_omissions);
}

static void write_terms(struct memo *memo)
{
    const struct book *book = memo->documents->book;
    int deals = case_deal_count(memo->documents->business_case);
    struct table terms = case_terms_table(memo->documents->business_case, MAX_DEALS);
    struct excerpt orders = memo_orders(book, deals > 0);
    say(memo, TEXT_HEADING, "What is being signed");
    if (deals)
        memo->markup->box(&memo->out, &terms);
    count_rows(memo, &terms);
    table_free(&terms);
    if (deals > MAX_DEALS)
        say(memo, TEXT_NOTE,
            arena_printf(&memo->arena, "The workbook has the terms of %s.",
                         number_of(deals - MAX_DEALS, "smaller contract").text));
    if (!book->orders.count)
        say(memo, TEXT_PLAIN, "Nothing: this option commits to no term, and buys no hardware.");
    else if (table_rows(&orders.table) && (deals || !book_signed_cents(book)))
        say(memo, TEXT_PLAIN,
            "The request also budgets for these later orders. Nothing binds us to them yet.");
    show(memo, orders, "order");
}

/* Under a heading, if there are any. */
static void write_list(struct memo *memo, enum topic topic, const char *heading)
{
    struct lines notes = {0};
    documents_notes(memo->documents, topic, &notes);
    if (notes.count) {
        say(memo, TEXT_HEADING, heading);
        memo->markup->list(&memo->out, &notes);
    }
    for (size_t i = 0; i < notes.count; i++)
        count_lines(memo, text_width(notes.items[i]));
    lines_free(&notes);
}

static void write_recommendation(struct memo *memo)
{
    const char *reasons = notes_on(memo, TOPIC_REASON);
    const char *rank = notes_on(memo, TOPIC_RANK);
    say(memo, TEXT_HEADING, "Why this option");
    if (memo->documents->book->head.rank != 1)
        say(memo, TEXT_WARNING, rank);
    else
        reasons = arena_printf(&memo->arena, "%s %s", rank, reasons);
    if (reasons[0])
        say(memo, TEXT_PLAIN, reasons);
}

static void write_alternatives(struct memo *memo)
{
    const struct business_case *business_case = memo->documents->business_case;
    if (business_case->options.count < 2 && !business_case->bids.count)
        return;
    say(memo, TEXT_HEADING, business_case->bids.count ? "Bids and alternatives" : "Alternatives");
    show(memo, memo_bids(memo->documents), "quote");
    show(memo, memo_options(memo->documents), "option");
    say(memo, TEXT_NOTE,
        "A total is for the whole plan, in US dollars, after any resale and before tax and "
        "contingency. Outcomes go by "
        "present value, which counts a later payment for less than an earlier one.");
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
    if (graph.series && memo->graphs > 1)
        memo->markup->graph(&memo->out, &graph);
}

static void write_schedule(struct memo *memo)
{
    const struct book *book = memo->documents->book;
    struct budget months = budget_statement(book, BY_MONTH);
    struct graph graph = {label_printf("Monthly spend (%.8s)", book->head.currency), false,
                          month_of(book_month(book, 0)), months.periods};
    enum figure figures[FIGURE_COUNT];
    graph.series = documents_parts_of_cash(&months, figures);
    for (int s = 0; s < graph.series; s++) {
        graph.names[s] = label_printf("%s", figure_traits[figures[s]].title);
        graph.cents[s] = months.lines.items[figures[s]].cents;
    }
    say(memo, TEXT_HEADING, "Cash schedule");
    if (memo->graphs > 0)
        memo->markup->graph(&memo->out, &graph);
    budget_free(&months);
    show(memo, memo_schedule(memo->documents), "period");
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
    buffer_printf(&text, "The workbook has all %zu assumptions and every price, with sources.",
                  business_case->assumptions.count);
    say(memo, TEXT_HEADING, "What it is for, and what it assumes");
    show(memo, memo_workloads(business_case), "workload");
    say(memo, TEXT_PLAIN, buffer_finish(&text, &memo->arena));
}

static void write_memo(struct memo *memo)
{
    static const char *const blanks[] = {"Requested by", "Approved by", "Date", NULL};
    write_request(memo);
    write_terms(memo);
    write_recommendation(memo);
    write_alternatives(memo);
    write_break_even(memo);
    write_list(memo, TOPIC_ANSWER, "Questions");
    write_list(memo, TOPIC_RISK, "Risks");
    write_schedule(memo);
    write_assumptions(memo);
    memo->markup->blanks(&memo->out, blanks);
}

/* It is written twice, the first time to see how much room its words leave for graphs. */
static bool save(const struct documents *documents, const struct markup *markup, const char *path,
                 struct error *err)
{
    struct memo memo = {documents, markup};
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    write_memo(&memo);
    memo.graphs = (2 * PAGE_LINES - memo.lines) / GRAPH_LINES;
    memo.out.length = 0;
    write_memo(&memo);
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
