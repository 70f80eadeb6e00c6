/* The sheets that go by period: the budgets, and the months behind the charts. */
#include <ctype.h>
#include <string.h>

#include "report/approval/workbook.h"

enum { LONG_KEY_WIDTH = 40 };

static struct label title_of(const char *key)
{
    struct label title = label_printf("%s", key);
    title.text[0] = (char)toupper(title.text[0]);
    for (char *c = strchr(title.text, '_'); c; c = strchr(c, '_'))
        *c = ' ';
    return title;
}

/* The keys that some line has. */
static unsigned keys_in_use(const struct budget *budget)
{
    unsigned keys = 0;
    for (size_t i = 0; i < budget->lines.count; i++)
        for (int k = 0; k < budget->key_count; k++)
            keys |= budget->lines.items[i].keys[k][0] ? 1U << k : 0;
    return keys ? keys : 1;
}

/* The total comes before the periods, so that it is in view however many they are. */
static int add_header(struct xlsx_sheet *sheet, const struct budget *budget, unsigned keys)
{
    xlsx_row(sheet, ROW_HEADER);
    for (int k = 0; k < budget->key_count; k++)
        if (keys >> k & 1)
            xlsx_text(sheet, CELL_TEXT, title_of(budget->key_names[k]).text);
    int total_column = xlsx_column(sheet);
    xlsx_text(sheet, CELL_AMOUNT, "Total");
    for (int p = 0; p < budget->periods; p++)
        if (budget->by == BY_MONTH)
            xlsx_date(sheet, CELL_MONTH, book_month(budget->book, p));
        else
            xlsx_text(sheet, CELL_AMOUNT, period_label(budget->book, budget->by, p).text);
    xlsx_freeze(sheet, total_column);
    return total_column;
}

static void add_keys(struct xlsx_sheet *sheet, const struct budget *budget,
                     const struct budget_line *line, unsigned keys)
{
    if (line->is_sum) {
        xlsx_text(sheet, CELL_TEXT, line->figure == FIGURE_REQUESTED ? "Requested" : "Total");
        return;
    }
    for (int k = 0; k < budget->key_count; k++) {
        if (text_equal(budget->key_names[k], "figure"))
            xlsx_text(sheet, CELL_TEXT, figure_traits[line->figure].title);
        else if (text_equal(budget->key_names[k], "contract"))
            xlsx_number(sheet, CELL_WHOLE, line->contract);
        else if (keys >> k & 1)
            xlsx_text(sheet, text_width(line->keys[k]) > LONG_KEY_WIDTH ? CELL_PROSE : CELL_TEXT,
                      line->keys[k]);
    }
}

static bool sums_those_above(const struct budget *budget, const struct budget_line *line)
{
    bool is_statement = budget->key_count == 1;
    return line->is_sum ||
           (is_statement && (line->figure == FIGURE_REQUESTED || line->figure == FIGURE_CASH));
}

/* Frees the budget, and returns the name of its last total. A sum starts from the one before. */
static struct label add_budget(struct xlsx_sheet *sheet, struct budget budget)
{
    unsigned keys = keys_in_use(&budget);
    int total_column = add_header(sheet, &budget, keys);
    int sum_from = SHEET_FIRST_ROW;
    for (size_t i = 0; i < budget.lines.count; i++) {
        const struct budget_line *line = &budget.lines.items[i];
        bool is_sum = sums_those_above(&budget, line);
        int row = xlsx_row(sheet, is_sum ? ROW_TOTAL : ROW_PLAIN);
        add_keys(sheet, &budget, line, keys);
        xlsx_skip_to(sheet, total_column + budget_line_is_balance(line));
        if (!budget_line_is_balance(line))
            xlsx_formula(sheet, CELL_AMOUNT, (double)line->total_cents / 100, "=SUM(%s:%s)",
                         xlsx_cell_name(row, total_column + 1).text,
                         xlsx_cell_name(row, total_column + budget.periods).text);
        for (int p = 0; p < budget.periods; p++)
            if (is_sum)
                xlsx_sum(sheet, sum_from, row - 1, line->cents[p]);
            else
                xlsx_cents(sheet, line->cents[p]);
        sum_from = is_sum ? row : sum_from;
    }
    budget_free(&budget);
    return xlsx_cell_name(sum_from, total_column);
}

static bool has_cost_centres(const struct book *book)
{
    for (size_t i = 0; i < book->rows.count; i++)
        if (book->rows.items[i].cost_centre[0])
            return true;
    return false;
}

/* Machines and kinds of purchase are left to the ledger, so that the frozen columns leave room. */
void workbook_add_budgets(struct xlsx *workbook, const struct documents *documents,
                          struct sheet_links *links)
{
    const unsigned keys = KEYS_OF_LINES & ~(1U << KEY_ITEM | 1U << KEY_PURCHASE);
    const struct book *book = documents->book;
    const char *currency = book->head.currency;
    enum interval by = documents->by;
    struct label total = add_budget(
        workbook_begin(workbook, "Budget", "Cash budget",
                       "In %s. Resale is a forecast, and is kept out of what is requested.",
                       currency),
        budget_breakdown(book, by, MEASURE_CASH, keys));
    links->budget_total = label_printf("Budget!%.20s", total.text);
    add_budget(workbook_begin(workbook, "Expense", "Expense budget",
                              "In %s. Prepayments and hardware are spread over their use.",
                              currency),
               budget_breakdown(book, by, MEASURE_EXPENSE, keys));
    add_budget(workbook_begin(workbook, "Statement", "Cash against expense",
                              "In %s. Balances are at the period's end, before tax.", currency),
               budget_statement(book, by));
    if (has_cost_centres(book))
        add_budget(workbook_begin(workbook, "Cost centres", "Cash by cost centre",
                                  "In %s. Shared capacity is split by use.", currency),
                   budget_breakdown(book, by, MEASURE_CASH, KEYS_OF_CENTRES));
    add_budget(workbook_begin(workbook, "Contracts", "By contract",
                              "In %s. Balances are at the period's end, before tax.", currency),
               budget_by_contract(book, by));
}

static void add_month(struct xlsx_sheet *sheet, const struct budget *statement,
                      const enum figure *figures, int count, int month)
{
    xlsx_row(sheet, ROW_PLAIN);
    xlsx_date(sheet, CELL_MONTH, book_month(statement->book, month));
    for (int i = 0; i < count; i++)
        xlsx_cents(sheet, month < statement->periods
                              ? statement->lines.items[figures[i]].cents[month]
                              : 0);
}

static bool has_negatives(const struct budget *statement, const enum figure *figures, int count)
{
    for (int i = 0; i < count; i++)
        for (int m = 0; m < statement->periods; m++)
            if (statement->lines.items[figures[i]].cents[m] < 0)
                return true;
    return false;
}

/* A column for each curve, in the business case's order. Returns their number. */
static int add_curve_headings(struct xlsx_sheet *sheet, const struct business_case *business_case,
                              int *months)
{
    int curves = 0;
    *months = 0;
    for (size_t i = 0; i < business_case->points.count; i += (size_t)*months, curves++) {
        int rank = business_case->points.items[i].rank;
        const struct case_option *option = case_option_ranked(business_case, rank);
        struct buffer name = {0};
        case_curve(business_case, rank, months);
        buffer_printf(&name, "Option %d: %s", rank, option ? option->name : "");
        xlsx_text(sheet, CELL_AMOUNT, name.bytes);
        buffer_free(&name);
    }
    return curves;
}

/* Plain numbers, since a chart keeps no copy of a formula's value. */
void workbook_add_months(struct xlsx *workbook, const struct documents *documents,
                         struct sheet_links *links)
{
    const struct business_case *business_case = documents->business_case;
    struct budget statement = budget_statement(documents->book, BY_MONTH);
    struct xlsx_sheet *sheet =
        workbook_begin(workbook, "Months", "The figures behind the charts",
                       "Each month's cash in %s, then what each option has paid so far "
                       "in USD, before tax and contingency.",
                       documents->book->head.currency);
    enum figure figures[FIGURE_COUNT];
    int count = documents_parts_of_cash(&statement, figures);
    int months;
    xlsx_row(sheet, ROW_HEADER);
    xlsx_text(sheet, CELL_MONTH, "Month");
    for (int i = 0; i < count; i++)
        xlsx_text(sheet, CELL_AMOUNT, figure_traits[figures[i]].title);
    int curves = add_curve_headings(sheet, business_case, &months);
    xlsx_freeze(sheet, 1);
    int lead_months = documents->book->head.lead_months; /* the curves start with the plan */
    for (int m = -lead_months; m < int_max(months, statement.periods - lead_months); m++) {
        add_month(sheet, &statement, figures, count, m + lead_months);
        for (int curve = 0; m < 0 && curve < curves; curve++)
            xlsx_cents(sheet, 0);
        for (size_t i = (size_t)m; m >= 0 && m < months && i < business_case->points.count;
             i += (size_t)months)
            xlsx_cents(sheet, business_case->points.items[i].cumulative_cents);
    }
    int row = xlsx_row(sheet, ROW_TOTAL);
    xlsx_text(sheet, CELL_MONTH, "Total");
    for (int i = 0; i < count; i++)
        xlsx_sum(sheet, SHEET_FIRST_ROW, row - 1, statement.lines.items[figures[i]].total_cents);
    links->monthly =
        (struct xlsx_chart){label_printf("Monthly spend (%.8s)", documents->book->head.currency),
                            false,
                            sheet,
                            1,
                            count,
                            statement.periods,
                            !has_negatives(&statement, figures, count)};
    links->cumulative = (struct xlsx_chart){{"Cumulative cost (USD, before tax and contingency)"},
                                            true,
                                            sheet,
                                            1 + count,
                                            curves,
                                            lead_months + months};
    budget_free(&statement);
}
