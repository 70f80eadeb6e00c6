/* A plan's workbook, and its Summary. */
#include "report/approval/workbook.h"

struct xlsx_sheet *workbook_begin(struct xlsx *workbook, const char *name, const char *title,
                                  const char *format, ...)
{
    struct xlsx_sheet *sheet = xlsx_add_sheet(workbook, name);
    struct arena arena = {0};
    va_list args;
    va_start(args, format);
    xlsx_line(sheet, ROW_TITLE, title);
    xlsx_line(sheet, ROW_NOTE, arena_vprintf(&arena, format, args));
    va_end(args);
    arena_free(&arena);
    xlsx_row(sheet, ROW_PLAIN);
    return sheet;
}

void workbook_header(struct xlsx_sheet *sheet, const struct sheet_heading *headings, size_t count)
{
    xlsx_row(sheet, ROW_HEADER);
    for (size_t i = 0; i < count; i++)
        xlsx_text(sheet, headings[i].kind, headings[i].title);
}

static void add_words(struct xlsx_sheet *sheet, enum row_style style, const struct book *book,
                      void (*word)(const struct book *book, struct buffer *out))
{
    struct buffer text = {0};
    word(book, &text);
    xlsx_paragraph(sheet, style, buffer_text(&text));
    buffer_free(&text);
}

static void add_notes(struct xlsx_sheet *sheet, const struct documents *documents, enum topic topic,
                      const char *heading)
{
    struct lines notes = {0};
    documents_notes(documents, topic, &notes);
    if (heading && notes.count) {
        xlsx_row(sheet, ROW_PLAIN);
        xlsx_line(sheet, ROW_HEADING, heading);
    }
    bool is_warning = topic == TOPIC_RANK && documents->book->head.rank != 1;
    for (size_t i = 0; i < notes.count; i++)
        xlsx_paragraph(sheet, is_warning ? ROW_MARKED : ROW_PLAIN, notes.items[i]);
    lines_free(&notes);
}

/* Returns the name of its cell. */
static struct label add_figure(struct xlsx_sheet *sheet, enum row_style style, const char *title,
                               int64_t cents, struct label formula, const char *basis)
{
    int row = xlsx_row(sheet, style);
    xlsx_text(sheet, CELL_TEXT, title);
    xlsx_formula(sheet, CELL_AMOUNT, (double)cents / 100, "=%s", formula.text);
    xlsx_text(sheet, CELL_TEXT, basis);
    return xlsx_cell_name(row, 1);
}

static struct label add_section(struct xlsx_sheet *sheet, const struct budget *statement,
                                enum figure figure, const struct sheet_links *links,
                                const char *basis)
{
    return add_figure(sheet, ROW_PLAIN, figure_traits[figure].title,
                      statement->lines.items[figure].total_cents,
                      label_printf("SUMIF(%.30s,\"%.20s\",%.30s)", links->sections.text,
                                   figure_traits[figure].name, links->cash.text),
                      basis);
}

static void add_figures(struct xlsx_sheet *sheet, const struct book *book,
                        const struct sheet_links *links)
{
    struct budget statement = budget_statement(book, BY_YEAR);
    struct book_totals totals = book_totals(book);
    int64_t expense_cents = statement.lines.items[FIGURE_EXPENSE].total_cents;
    const struct sheet_heading headings[] = {
        {"Figure"}, {book->head.currency, CELL_AMOUNT}, {"Where it comes from"}};
    xlsx_row(sheet, ROW_PLAIN);
    workbook_header(sheet, headings, COUNT_OF(headings));
    struct label first =
        add_section(sheet, &statement, FIGURE_OPEX, links, "Ledger: running costs");
    add_section(sheet, &statement, FIGURE_CAPEX, links,
                "Ledger: hardware, installation and spares");
    struct label last = add_section(sheet, &statement, FIGURE_FINANCING, links,
                                    "Ledger: principal, and invoices that wait");
    struct label requested =
        add_figure(sheet, ROW_MARKED, "Requested", totals.requested_cents,
                   label_printf("SUM(%.9s:%.9s)", first.text, last.text), "The three above");
    struct label resale =
        add_section(sheet, &statement, FIGURE_RESALE, links, "Ledger: not counted in the request");
    struct label cash = add_figure(sheet, ROW_TOTAL, "Total cash", totals.total_cents,
                                   label_printf("%.9s+%.9s", requested.text, resale.text),
                                   "Requested, less resale");
    struct label expense =
        add_figure(sheet, ROW_PLAIN, "Total expense", expense_cents,
                   label_printf("SUM(%.30s)", links->expense.text), "Ledger: over the plan's life");
    bool sets_aside = totals.total_cents != expense_cents;
    struct label unspent =
        !sets_aside
            ? (struct label){""}
            : add_figure(sheet, ROW_PLAIN, "Contingency, set aside", totals.contingency_cents,
                         label_printf("SUMIF(%.24s,\"contingency\",%.24s)", links->categories.text,
                                      links->cash.text),
                         "Ledger: requested, but no expense");
    add_figure(sheet, ROW_PLAIN, "Committed on signing", book_signed_cents(book),
               links->orders_total, "Orders: signed now, before tax and credits");
    add_figure(sheet, ROW_NOTE, "Check: cash less the Budget", 0,
               label_printf("ROUND(%.9s-%.30s,2)", cash.text, links->budget_total.text),
               "Zero when the sheets agree");
    add_figure(sheet, ROW_NOTE, "Check: cash less expense", 0,
               label_printf("ROUND(%.9s-%.9s%s%.9s,2)", cash.text, expense.text,
                            sets_aside ? "-" : "", unspent.text),
               "Zero over the plan's life, but for what is set aside");
    budget_free(&statement);
}

static void add_workloads(struct xlsx_sheet *sheet, const struct business_case *business_case)
{
    xlsx_row(sheet, ROW_PLAIN);
    xlsx_line(sheet, ROW_HEADING, "What it is for");
    for (size_t i = 0; i < business_case->workloads.count; i++) {
        const struct case_workload *workload = &business_case->workloads.items[i];
        struct buffer text = {0};
        buffer_printf(&text, "%s: %s. %s.", workload->name, workload->need, workload->sizing);
        xlsx_paragraph(sheet, ROW_PLAIN, text.bytes);
        buffer_free(&text);
    }
}

static void fill_summary(struct xlsx_sheet *sheet, const struct documents *documents,
                         const struct sheet_links *links)
{
    static const int widths[] = {32, 24, 48};
    xlsx_fix_widths(sheet, widths, COUNT_OF(widths));
    xlsx_line(sheet, ROW_TITLE, documents->book->head.title);
    add_words(sheet, ROW_NOTE, documents->book, documents_word_origin);
    xlsx_row(sheet, ROW_PLAIN);
    add_words(sheet, ROW_MARKED, documents->book, documents_word_request);
    add_words(sheet, ROW_PLAIN, documents->book, documents_word_amount);
    add_words(sheet, ROW_PLAIN, documents->book, documents_word_omissions);
    add_notes(sheet, documents, TOPIC_RANK, "Recommendation");
    add_notes(sheet, documents, TOPIC_REASON, NULL);
    add_figures(sheet, documents->book, links);
    xlsx_row(sheet, ROW_PLAIN);
    xlsx_add_chart(sheet, &links->monthly);
    if (links->cumulative.series)
        xlsx_add_chart(sheet, &links->cumulative);
    add_notes(sheet, documents, TOPIC_BREAK_EVEN, "Break-even");
    add_notes(sheet, documents, TOPIC_ANSWER, "Questions");
    add_workloads(sheet, documents->business_case);
    add_notes(sheet, documents, TOPIC_RISK, "Risks");
}

bool documents_save_workbook(const struct documents *documents, const char *path, struct error *err)
{
    const struct book *book = documents->book;
    struct xlsx *workbook = xlsx_begin(path, book->head.title, book->head.made_on, err);
    struct sheet_links links = {0};
    if (!workbook)
        return false;
    struct xlsx_sheet *summary = xlsx_add_sheet(workbook, "Summary");
    workbook_add_budgets(workbook, documents, &links);
    workbook_add_ledger(workbook, documents, &links);
    workbook_add_options(workbook, documents);
    workbook_add_bids(workbook, documents->business_case);
    workbook_add_terms(workbook, documents->business_case);
    workbook_add_orders(workbook, book, &links);
    workbook_add_depreciation(workbook, book);
    workbook_add_assumptions(workbook, documents);
    workbook_add_prices(workbook, documents->business_case);
    workbook_add_months(workbook, documents, &links);
    fill_summary(summary, documents, &links);
    return xlsx_finish(workbook, err);
}
