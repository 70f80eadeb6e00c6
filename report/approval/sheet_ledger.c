/* The sheets that list a book's entries: the ledger, the orders and depreciation. */
#include <math.h>
#include <stdlib.h>

#include "planner/plan/finance_settings.h"
#include "report/approval/workbook.h"
#include "report/finance/budget_tables.h"

enum { CATEGORY_COLUMN = 3, SECTION_COLUMN, CASH_COLUMN };

static void add_ledger_row(struct xlsx_sheet *sheet, const struct documents *documents,
                           const struct book_row *row)
{
    const struct book *book = documents->book;
    enum interval by = documents->by == BY_MONTH ? BY_QUARTER : documents->by;
    const char *const details[] = {row->provider,
                                   row->region,
                                   row->item,
                                   purchase_names[row->purchase],
                                   cost_class_names[row->cost_class],
                                   row->cost_centre,
                                   row->account};
    xlsx_row(sheet, ROW_PLAIN);
    xlsx_date(sheet, CELL_MONTH, row->month);
    xlsx_text(sheet, CELL_TEXT, period_label(book, by, period_of(book, by, row->month)).text);
    xlsx_text(sheet, CELL_TEXT, row->workload);
    xlsx_text(sheet, CELL_TEXT, row->category);
    xlsx_text(sheet, CELL_TEXT, figure_traits[budget_section_of(row)].name);
    xlsx_cents(sheet, row->reported_cash_cents);
    xlsx_cents(sheet, row->reported_expense_cents);
    if (!book_is_in_dollars(book)) {
        xlsx_cents(sheet, row->cash_cents);
        xlsx_cents(sheet, row->expense_cents);
    }
    xlsx_number(sheet, CELL_QUANTITY, (double)row->quantity_thousandths / THOUSANDTHS);
    xlsx_text(sheet, CELL_TEXT, row->unit);
    xlsx_number(sheet, CELL_PRICE, (double)row->unit_price_micros / MICROS_PER_USD);
    xlsx_number(sheet, CELL_SHARE, row->share);
    xlsx_number(sheet, CELL_WHOLE, row->contract);
    for (size_t i = 0; i < COUNT_OF(details); i++)
        xlsx_text(sheet, CELL_TEXT, details[i]);
    xlsx_date(sheet, CELL_DATE, row->price_as_of);
    xlsx_text(sheet, CELL_TEXT, row->price_source);
}

static void add_ledger_header(struct xlsx_sheet *sheet, const struct book *book)
{
    static const struct sheet_heading first[] = {
        {"Month", CELL_MONTH}, {"Period"}, {"Workload"}, {"Category"}, {"Section"}};
    static const struct sheet_heading last[] = {{"Quantity", CELL_QUANTITY},
                                                {"Unit"},
                                                {"Unit price (USD)", CELL_PRICE},
                                                {"Share", CELL_SHARE},
                                                {"Contract", CELL_WHOLE},
                                                {"Provider"},
                                                {"Region"},
                                                {"Item"},
                                                {"Purchase"},
                                                {"Class"},
                                                {"Cost centre"},
                                                {"Account"},
                                                {"Price as of"},
                                                {"Price source"}};
    workbook_header(sheet, first, COUNT_OF(first));
    for (int i = 0; i < (book_is_in_dollars(book) ? 1 : 2); i++) {
        const char *currency = i ? "USD" : book->head.currency;
        xlsx_text(sheet, CELL_AMOUNT, label_printf("Cash (%s)", currency).text);
        xlsx_text(sheet, CELL_AMOUNT, label_printf("Expense (%s)", currency).text);
    }
    for (size_t i = 0; i < COUNT_OF(last); i++)
        xlsx_text(sheet, last[i].kind, last[i].title);
    xlsx_freeze(sheet, 1);
}

static struct label ledger_range(int column, int last_row)
{
    return label_printf("Ledger!%.12s:%.12s", xlsx_cell_name(SHEET_FIRST_ROW, column).text,
                        xlsx_cell_name(last_row, column).text);
}

/* An empty row keeps the total out of filters and pivot tables. */
void workbook_add_ledger(struct xlsx *workbook, const struct documents *documents,
                         struct sheet_links *links)
{
    const struct book *book = documents->book;
    struct xlsx_sheet *sheet =
        workbook_begin(workbook, "Ledger", "Ledger",
                       "Every charge, with its price and source. The other sheets are "
                       "sums of these rows.");
    int64_t totals[4] = {0};
    add_ledger_header(sheet, book);
    for (size_t i = 0; i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        add_ledger_row(sheet, documents, row);
        totals[0] += row->reported_cash_cents;
        totals[1] += row->reported_expense_cents;
        totals[2] += row->cash_cents;
        totals[3] += row->expense_cents;
    }
    xlsx_filter(sheet);
    int last_row = xlsx_row(sheet, ROW_PLAIN);
    xlsx_row(sheet, ROW_TOTAL);
    xlsx_text(sheet, CELL_MONTH, "Total");
    xlsx_skip_to(sheet, CASH_COLUMN);
    for (int i = 0; i < (book_is_in_dollars(book) ? 2 : 4); i++)
        xlsx_sum(sheet, SHEET_FIRST_ROW, last_row, totals[i]);
    links->categories = ledger_range(CATEGORY_COLUMN, last_row);
    links->sections = ledger_range(SECTION_COLUMN, last_row);
    links->cash = ledger_range(CASH_COLUMN, last_row);
    links->expense = ledger_range(CASH_COLUMN + 1, last_row);
}

/* With no order, it is paid for as it is used. */
static void add_order(struct xlsx_sheet *sheet, const struct book *book,
                      const struct book_contract *contract, const struct book_order *order)
{
    const char *const names[] = {contract->provider, contract->quote,
                                 contract->region,   contract->item,
                                 contract->chip,     purchase_names[contract->purchase]};
    xlsx_row(sheet, ROW_PLAIN);
    if (order)
        xlsx_date(sheet, CELL_DATE, order->order_by);
    else
        xlsx_text(sheet, CELL_TEXT, "no order");
    int64_t cents = order ? book_reported_cents(book, order->committed_cents) : 0;
    bool is_signed = order && order->is_signed == ANSWER_YES;
    xlsx_cents(sheet, is_signed ? cents : 0);
    xlsx_cents(sheet, is_signed ? 0 : cents);
    xlsx_number(sheet, CELL_WHOLE, contract->number);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        xlsx_text(sheet, CELL_TEXT, names[i]);
    xlsx_number(sheet, CELL_WHOLE, order ? order->instances : contract->instances);
    xlsx_number(sheet, CELL_WHOLE, order ? order->gpus : contract->gpus);
    xlsx_date(sheet, CELL_DATE, order ? order->start : contract->start);
    xlsx_date(sheet, CELL_DATE, order ? order->last_day : contract->last_day);
    xlsx_number(sheet, CELL_WHOLE, contract->term_months > 0 ? contract->term_months : (double)NAN);
    xlsx_text(sheet, CELL_TEXT, contract->lease_review == ANSWER_YES ? "yes" : "no");
}

static bool has_orders(const struct book *book, int contract)
{
    for (size_t i = 0; i < book->orders.count; i++)
        if (book->orders.items[i].contract == contract)
            return true;
    return false;
}

void workbook_add_orders(struct xlsx *workbook, const struct book *book, struct sheet_links *links)
{
    static const struct sheet_heading headings[] = {{"Order by"},
                                                    {"Signed now", CELL_AMOUNT},
                                                    {"To sign later", CELL_AMOUNT},
                                                    {"Contract", CELL_WHOLE},
                                                    {"Provider"},
                                                    {"Quote"},
                                                    {"Region"},
                                                    {"Item"},
                                                    {"Chip"},
                                                    {"Purchase"},
                                                    {"Instances", CELL_WHOLE},
                                                    {"GPUs", CELL_WHOLE},
                                                    {"Start"},
                                                    {"Last day"},
                                                    {"Term (months)", CELL_WHOLE},
                                                    {"Lease review"}};
    struct xlsx_sheet *sheet =
        workbook_begin(workbook, "Orders", "What to order, and when",
                       "What signing commits is in %s, before tax and credits. A row "
                       "with no order binds you to nothing, and shows the most held.",
                       book->head.currency);
    struct book_order *orders = orders_by_date(book);
    int64_t all_cents = 0;
    workbook_header(sheet, headings, COUNT_OF(headings));
    xlsx_freeze(sheet, 1);
    for (size_t i = 0; i < book->orders.count; i++) {
        const struct book_contract *contract = documents_contract(book, orders[i].contract);
        if (contract)
            add_order(sheet, book, contract, &orders[i]);
        all_cents += book_reported_cents(book, orders[i].committed_cents);
    }
    free(orders);
    for (size_t i = 0; i < book->contracts.count; i++)
        if (!has_orders(book, book->contracts.items[i].number))
            add_order(sheet, book, &book->contracts.items[i], NULL);
    int row = xlsx_row(sheet, ROW_TOTAL);
    xlsx_text(sheet, CELL_TEXT, "Total");
    xlsx_sum(sheet, SHEET_FIRST_ROW, row - 1, book_signed_cents(book));
    xlsx_sum(sheet, SHEET_FIRST_ROW, row - 1, all_cents - book_signed_cents(book));
    xlsx_skip_to(sheet, COUNT_OF(headings));
    links->orders_total = label_printf("Orders!%.12s", xlsx_cell_name(row, 1).text);
}

/* The depreciation schedule's columns, after the month. */
enum movement {
    OPENING,
    ADDED,
    DEPRECIATED,
    DISPOSED,
    CLOSING,
    GAIN,
    LEVIED,
    ROUNDED, /* only in another currency */

    MOVEMENT_COUNT
};

struct asset_month {
    int64_t cents[MOVEMENT_COUNT]; /* in the reporting currency */
    bool is_sold;
};

static void take_asset_row(struct asset_month *month, const struct book_row *row)
{
    if (book_row_is(row, CATEGORY_RESALE)) {
        month->cents[GAIN] -= row->reported_expense_cents;
        month->is_sold = true;
    } else if (text_choice(surcharge_names, row->category) >= 0) {
        month->cents[LEVIED] += row->reported_expense_cents;
    } else if (!book_row_is(row, CATEGORY_LOAN)) {
        month->cents[ADDED] += row->reported_cash_cents;
        month->cents[DEPRECIATED] += row->reported_expense_cents;
    }
}

/* Flows are the ledger's and balances the statement's. In another currency each is rounded on its
 * own, so a cent may stand between them. False if no hardware is owned. */
static bool fill_schedule(const struct budget *statement, struct asset_month *months)
{
    const struct book *book = statement->book;
    bool owns = false;
    for (size_t i = 0; i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        if (purchase_billing(row->purchase) == BILLED_OUTRIGHT && row->cost_class == CLASS_CAPEX) {
            take_asset_row(&months[book_month_index(book, row->month)], row);
            owns = true;
        }
    }
    for (int m = 0; m < statement->periods; m++) {
        int64_t *cents = months[m].cents;
        cents[OPENING] = m ? months[m - 1].cents[CLOSING] : 0;
        cents[CLOSING] = statement->lines.items[FIGURE_BOOK_VALUE].cents[m];
        int64_t left = cents[OPENING] + cents[ADDED] - cents[DEPRECIATED] - cents[CLOSING];
        cents[DISPOSED] = months[m].is_sold ? left : 0;
        cents[ROUNDED] = cents[DISPOSED] - left;
    }
    return owns;
}

static void add_asset_month(struct xlsx_sheet *sheet, struct date date, const int64_t *cents,
                            int columns)
{
    int row = xlsx_row(sheet, ROW_PLAIN);
    xlsx_date(sheet, CELL_MONTH, date);
    for (int column = 0; column < columns; column++) {
        double value = (double)cents[column] / 100;
        if (column == OPENING && row > SHEET_FIRST_ROW)
            xlsx_formula(sheet, CELL_AMOUNT, value, "=%s",
                         xlsx_cell_name(row - 1, 1 + CLOSING).text);
        else if (column == CLOSING)
            xlsx_formula(sheet, CELL_AMOUNT, value, "=ROUND(%s+%s-%s-%s%s%s,2)",
                         xlsx_cell_name(row, 1 + OPENING).text, xlsx_cell_name(row, 1 + ADDED).text,
                         xlsx_cell_name(row, 1 + DEPRECIATED).text,
                         xlsx_cell_name(row, 1 + DISPOSED).text, columns > ROUNDED ? "+" : "",
                         columns > ROUNDED ? xlsx_cell_name(row, 1 + ROUNDED).text : "");
        else
            xlsx_cents(sheet, cents[column]);
    }
}

static void add_schedule(struct xlsx_sheet *sheet, const struct book *book,
                         const struct asset_month *months, int count)
{
    static const struct sheet_heading headings[] = {{"Month", CELL_MONTH},
                                                    {"Opening book value", CELL_AMOUNT},
                                                    {"Additions", CELL_AMOUNT},
                                                    {"Depreciation", CELL_AMOUNT},
                                                    {"Disposals (forecast)", CELL_AMOUNT},

                                                    {"Closing book value", CELL_AMOUNT},
                                                    {"Gain on disposal (forecast)", CELL_AMOUNT},
                                                    {"Tax expensed", CELL_AMOUNT},
                                                    {"Currency rounding", CELL_AMOUNT}};
    int64_t totals[MOVEMENT_COUNT] = {0};
    int columns = book_is_in_dollars(book) ? ROUNDED : MOVEMENT_COUNT;
    workbook_header(sheet, headings, 1 + (size_t)columns);
    xlsx_freeze(sheet, 1);
    for (int m = 0; m < count; m++) {
        add_asset_month(sheet, book_month(book, m), months[m].cents, columns);
        for (int column = 0; column < columns; column++)
            totals[column] += months[m].cents[column];
    }
    int row = xlsx_row(sheet, ROW_TOTAL);
    xlsx_text(sheet, CELL_MONTH, "Total");
    for (int column = 0; column < columns; column++)
        if (column == OPENING || column == CLOSING)
            xlsx_text(sheet, CELL_AMOUNT, "");
        else
            xlsx_sum(sheet, SHEET_FIRST_ROW, row - 1, totals[column]);
}

void workbook_add_depreciation(struct xlsx *workbook, const struct book *book)
{
    struct budget statement = budget_statement(book, BY_MONTH);
    struct asset_month *months = alloc_zeroed((size_t)statement.periods, sizeof *months);
    if (fill_schedule(&statement, months))
        add_schedule(
            workbook_begin(workbook, "Depreciation", "Depreciation of owned hardware",
                           "In %s, straight-line from the month it enters service. Book "
                           "value is before tax and contingency. A negative gain is a loss.",
                           book->head.currency),
            book, months, book->head.lead_months + book->head.horizon_months);
    else
        workbook_begin(workbook, "Depreciation", "Depreciation of owned hardware",
                       "This option buys no hardware, so there is nothing to depreciate.");
    free(months);
    budget_free(&statement);
}
