/* A plan's workbook, and its Summary. */
#include "report/approval/workbook.h"

struct tab *workbook_begin(struct xlsx *workbook, const char *name, const char *title,
                           const char *format, ...)
{
    struct tab *tab = xlsx_add_tab(workbook, name);
    struct arena arena = {0};
    va_list args;
    va_start(args, format);
    tab_line(tab, ROW_TITLE, title);
    tab_line(tab, ROW_NOTE, arena_vprintf(&arena, format, args));
    va_end(args);
    arena_free(&arena);
    tab_row(tab, ROW_PLAIN);
    return tab;
}

void workbook_header(struct tab *tab, const struct tab_heading *headings, size_t count)
{
    tab_row(tab, ROW_HEADER);
    for (size_t i = 0; i < count; i++)
        tab_text(tab, headings[i].kind, headings[i].title);
}

static void add_words(struct tab *tab, enum row_style style, const struct book *book,
                      void (*word)(const struct book *book, struct buffer *out))
{
    struct buffer text = {0};
    word(book, &text);
    tab_paragraph(tab, style, buffer_text(&text));
    buffer_free(&text);
}

static void add_notes(struct tab *tab, const struct documents *documents, enum topic topic,
                      const char *heading)
{
    struct lines notes = {0};
    documents_notes(documents, topic, &notes);
    if (heading && notes.count) {
        tab_row(tab, ROW_PLAIN);
        tab_line(tab, ROW_HEADING, heading);
    }
    bool is_warning = topic == TOPIC_STANDING && documents->book->head.rank != 1;
    for (size_t i = 0; i < notes.count; i++)
        tab_paragraph(tab, is_warning ? ROW_MARKED : ROW_PLAIN, notes.items[i]);
    lines_free(&notes);
}

/* Returns the name of its cell. */
static struct label add_figure(struct tab *tab, enum row_style style, const char *title,
                               int64_t cents, struct label formula, const char *basis)
{
    int row = tab_row(tab, style);
    tab_text(tab, CELL_TEXT, title);
    tab_formula(tab, CELL_AMOUNT, (double)cents / 100, "=%s", formula.text);
    tab_text(tab, CELL_TEXT, basis);
    return tab_cell_name(row, 1);
}

static struct label add_section(struct tab *tab, const struct budget *statement, enum figure figure,
                                const struct tab_links *links, const char *basis)
{
    return add_figure(tab, ROW_PLAIN, figure_traits[figure].title,
                      statement->lines.items[figure].total_cents,
                      label_printf("SUMIF(%.30s,\"%.20s\",%.30s)", links->sections.text,
                                   figure_traits[figure].name, links->cash.text),
                      basis);
}

static void add_figures(struct tab *tab, const struct book *book, const struct tab_links *links)
{
    struct budget statement = budget_statement(book, BY_YEAR);
    struct book_totals totals = book_totals(book);
    int64_t expense_cents = statement.lines.items[FIGURE_EXPENSE].total_cents;
    const struct tab_heading headings[] = {
        {"Figure"}, {book->head.currency, CELL_AMOUNT}, {"Where it comes from"}};
    tab_row(tab, ROW_PLAIN);
    workbook_header(tab, headings, COUNT_OF(headings));
    struct label first = add_section(tab, &statement, FIGURE_OPEX, links, "Ledger: running costs");
    add_section(tab, &statement, FIGURE_CAPEX, links, "Ledger: hardware, installation and spares");
    struct label last = add_section(tab, &statement, FIGURE_FINANCING, links,
                                    "Ledger: principal, and invoices that wait");
    struct label requested =
        add_figure(tab, ROW_MARKED, "Requested", totals.requested_cents,
                   label_printf("SUM(%.9s:%.9s)", first.text, last.text), "The three above");
    struct label resale =
        add_section(tab, &statement, FIGURE_RESALE, links, "Ledger: not counted in the request");
    struct label cash = add_figure(tab, ROW_TOTAL, "Total cash", totals.total_cents,
                                   label_printf("%.9s+%.9s", requested.text, resale.text),
                                   "Requested, less resale");
    struct label expense =
        add_figure(tab, ROW_PLAIN, "Total expense", expense_cents,
                   label_printf("SUM(%.30s)", links->expense.text), "Ledger: over the plan's life");
    add_figure(tab, ROW_PLAIN, "Non-cancellable once signed", documents_committed_cents(book),
               links->orders_total, "Orders: all of them, before tax and credits");
    add_figure(tab, ROW_NOTE, "Check: cash less the Budget", 0,
               label_printf("ROUND(%.9s-%.30s,2)", cash.text, links->budget_total.text),
               "Zero when the sheets agree");
    add_figure(tab, ROW_NOTE, "Check: cash less expense", totals.total_cents - expense_cents,
               label_printf("ROUND(%.9s-%.9s,2)", cash.text, expense.text),
               "Zero over the plan's life");
    budget_free(&statement);
}

static void add_workloads(struct tab *tab, const struct business_case *business_case)
{
    tab_row(tab, ROW_PLAIN);
    tab_line(tab, ROW_HEADING, "What it is for");
    for (size_t i = 0; i < business_case->workloads.count; i++) {
        const struct case_workload *workload = &business_case->workloads.items[i];
        struct buffer text = {0};
        buffer_printf(&text, "%s: %s. %s.", workload->name, workload->need, workload->sizing);
        tab_paragraph(tab, ROW_PLAIN, text.bytes);
        buffer_free(&text);
    }
}

static void fill_summary(struct tab *tab, const struct documents *documents,
                         const struct tab_links *links)
{
    static const int widths[] = {32, 24, 48};
    tab_fix_widths(tab, widths, COUNT_OF(widths));
    tab_line(tab, ROW_TITLE, documents->book->head.title);
    add_words(tab, ROW_NOTE, documents->book, documents_word_origin);
    tab_row(tab, ROW_PLAIN);
    add_words(tab, ROW_MARKED, documents->book, documents_word_request);
    add_words(tab, ROW_PLAIN, documents->book, documents_word_amount);
    add_notes(tab, documents, TOPIC_STANDING, "Recommendation");
    add_notes(tab, documents, TOPIC_REASON, NULL);
    add_figures(tab, documents->book, links);
    tab_row(tab, ROW_PLAIN);
    tab_add_chart(tab, &links->monthly);
    if (links->cumulative.series)
        tab_add_chart(tab, &links->cumulative);
    add_notes(tab, documents, TOPIC_BREAK_EVEN, "Break-even");
    add_workloads(tab, documents->business_case);
    add_notes(tab, documents, TOPIC_RISK, "Risks");
}

bool documents_save_workbook(const struct documents *documents, const char *path, struct error *err)
{
    const struct book *book = documents->book;
    struct xlsx *workbook = xlsx_begin(path, book->head.title, book->head.made_on, err);
    struct tab_links links = {0};
    if (!workbook)
        return false;
    struct tab *summary = xlsx_add_tab(workbook, "Summary");
    workbook_add_budgets(workbook, documents, &links);
    workbook_add_ledger(workbook, documents, &links);
    workbook_add_options(workbook, documents);
    workbook_add_orders(workbook, book, &links);
    workbook_add_depreciation(workbook, book);
    workbook_add_assumptions(workbook, documents);
    workbook_add_prices(workbook, documents->business_case);
    workbook_add_months(workbook, documents, &links);
    fill_summary(summary, documents, &links);
    return xlsx_finish(workbook, err);
}
