/* The sheets that list a business case: options, bids, terms, assumptions and prices. */
#include <math.h>
#include <string.h>

#include "report/approval/workbook.h"

enum { TOTAL_COLUMN = 3, RESALE_COLUMN, PRESENT_COLUMN = 6 };

static void add_option(struct xlsx_sheet *sheet, const struct case_option *option,
                       const struct case_option *chosen, int chosen_row)
{
    int row = xlsx_row(sheet, option == chosen ? ROW_MARKED : ROW_PLAIN);
    xlsx_number(sheet, CELL_WHOLE, option->rank);
    xlsx_text(sheet, CELL_PROSE, option->description);
    xlsx_number(sheet, CELL_WHOLE, option->gpus);
    xlsx_cents(sheet, option->total_cents + option->resale_cents);
    xlsx_cents(sheet, -option->resale_cents);
    xlsx_formula(sheet, CELL_AMOUNT, (double)option->total_cents / 100, "=%s+%s",
                 xlsx_cell_name(row, TOTAL_COLUMN).text, xlsx_cell_name(row, RESALE_COLUMN).text);
    xlsx_cents(sheet, option->present_value_cents);
    xlsx_formula(sheet, CELL_AMOUNT,
                 (double)(option->present_value_cents - chosen->present_value_cents) / 100,
                 "=%s-%s", xlsx_cell_name(row, PRESENT_COLUMN).text,
                 xlsx_cell_name(chosen_row, PRESENT_COLUMN).text);
    xlsx_text(sheet, CELL_PROSE, option->verdict);
}

void workbook_add_options(struct xlsx *workbook, const struct documents *documents)
{
    static const struct sheet_heading headings[] = {{"Rank", CELL_WHOLE},
                                                    {"Option"},
                                                    {"Most GPUs", CELL_WHOLE},
                                                    {"Before resale", CELL_AMOUNT},
                                                    {"Resale (forecast)", CELL_AMOUNT},
                                                    {"Total", CELL_AMOUNT},
                                                    {"Present value", CELL_AMOUNT},
                                                    {"Over the one requested", CELL_AMOUNT},
                                                    {"Verdict, by present value"}};
    const struct business_case *business_case = documents->business_case;
    const struct case_option *chosen =
        case_option_ranked(business_case, documents->book->head.rank);
    struct xlsx_sheet *sheet =
        workbook_begin(workbook, "Options", "Options compared",
                       "In USD, before tax and contingency. Each carries the whole plan: "
                       "the first few, every quote, and the best of each kind.");
    workbook_header(sheet, headings, COUNT_OF(headings));
    xlsx_freeze(sheet, 1);
    for (size_t i = 0; chosen && i < business_case->options.count; i++)
        add_option(sheet, &business_case->options.items[i], chosen,
                   SHEET_FIRST_ROW + (int)(chosen - business_case->options.items));
}

/* An approval stores each assumption as it would be typed, whatever its type. A plain decimal or a
 * percentage becomes a number in the sheet, while "24x7" and "EUR=1.10" stay text. */
static void add_value(struct xlsx_sheet *sheet, const char *text)
{
    struct decimal number;
    struct error ignored;
    if (!text[strspn(text, "-.0123456789%")] &&
        decimal_parse(text, DECIMAL_POINT, &number, &ignored))
        xlsx_number(sheet, number.is_percent ? CELL_SHARE : CELL_GENERAL, decimal_value(number));
    else
        xlsx_text(sheet, strchr(text, ' ') ? CELL_PROSE : CELL_GENERAL, text);
}

void workbook_add_assumptions(struct xlsx *workbook, const struct documents *documents)
{
    static const struct sheet_heading headings[] = {
        {"Assumption"}, {"Value", CELL_GENERAL}, {"Unit"}, {"Source"}, {"Field"}};
    const struct business_case *business_case = documents->business_case;
    struct xlsx_sheet *sheet =
        workbook_begin(workbook, "Assumptions", "Assumptions",
                       "Those that bear on this option. Changing one here changes no "
                       "figure. The Prices sheet has each price's date and source.");
    workbook_header(sheet, headings, COUNT_OF(headings));
    xlsx_freeze(sheet, 1);
    for (size_t i = 0; i < business_case->assumptions.count; i++) {
        const struct case_assumption *assumption = &business_case->assumptions.items[i];
        xlsx_row(sheet, ROW_PLAIN);
        xlsx_text(sheet, CELL_TEXT, assumption->title);
        add_value(sheet, assumption->value);
        xlsx_text(sheet, CELL_TEXT, assumption->unit);
        xlsx_text(sheet, CELL_PROSE, assumption->source);
        xlsx_text(sheet, CELL_TEXT, assumption->name);
    }
}

void workbook_add_prices(struct xlsx *workbook, const struct business_case *business_case)
{
    static const struct sheet_heading headings[] = {
        {"Option", CELL_WHOLE}, {"Provider"},          {"Item"}, {"Purchase"}, {"Category"},
        {"Price", CELL_PRICE},  {"Up to", CELL_PRICE}, {"Unit"}, {"As of"},    {"Source"}};
    struct xlsx_sheet *sheet =
        workbook_begin(workbook, "Prices", "Prices, with their dates and sources",
                       "In USD, for the option requested and then for those compared. A "
                       "price that has tiers or changes with time has a range.");
    workbook_header(sheet, headings, COUNT_OF(headings));
    xlsx_freeze(sheet, 1);
    for (size_t i = 0; i < business_case->prices.count; i++) {
        const struct case_price *price = &business_case->prices.items[i];
        const char *const names[] = {price->provider, price->item, price->purchase,
                                     price->category};
        xlsx_row(sheet, price->rank == business_case->prices.items->rank ? ROW_MARKED : ROW_PLAIN);
        xlsx_number(sheet, CELL_WHOLE, price->rank);
        for (size_t n = 0; n < COUNT_OF(names); n++)
            xlsx_text(sheet, CELL_TEXT, names[n]);
        xlsx_number(sheet, CELL_PRICE, (double)price->low_micros / MICROS_PER_USD);
        xlsx_number(sheet, CELL_PRICE,
                    price->high_micros > price->low_micros
                        ? (double)price->high_micros / MICROS_PER_USD
                        : (double)NAN);
        xlsx_text(sheet, CELL_TEXT, price->unit);
        xlsx_date(sheet, CELL_DATE, price->as_of);
        xlsx_text(sheet, CELL_PROSE, price->source);
    }
    xlsx_filter(sheet);
}

void workbook_add_bids(struct xlsx *workbook, const struct business_case *business_case)
{
    static const struct sheet_heading headings[] = {
        {"Bid"}, {"Price"}, {"Option", CELL_WHOLE}, {"Plan's total", CELL_AMOUNT}, {"Outcome"}};
    if (!business_case->bids.count)
        return;
    struct xlsx_sheet *sheet = workbook_begin(
        workbook, "Bids", "Every bid",
        "In USD, before tax. The total is that of the whole plan, with the bid put to "
        "its best use.");
    workbook_header(sheet, headings, COUNT_OF(headings));
    xlsx_freeze(sheet, 1);
    for (size_t i = 0; i < business_case->bids.count; i++) {
        const struct case_bid *bid = &business_case->bids.items[i];
        xlsx_row(sheet, ROW_PLAIN);
        xlsx_text(sheet, CELL_TEXT, bid->name);
        xlsx_text(sheet, CELL_TEXT, bid->price);
        xlsx_number(sheet, CELL_WHOLE, bid->rank > 0 ? bid->rank : (double)NAN);
        xlsx_number(sheet, CELL_AMOUNT,
                    bid->rank > 0 ? (double)bid->total_cents / 100 : (double)NAN);
        xlsx_text(sheet, CELL_PROSE, bid->outcome);
    }
}

void workbook_add_terms(struct xlsx *workbook, const struct business_case *business_case)
{
    if (!business_case->terms.count)
        return;
    struct table table = case_terms_table(business_case, INT32_MAX);
    struct xlsx_sheet *sheet = workbook_begin(workbook, "Terms", "What is signed now",
                                              "In USD, to check against each contract.");
    xlsx_row(sheet, ROW_HEADER);
    for (size_t column = 0; column < table.column_count; column++)
        xlsx_text(sheet, CELL_TEXT, table.columns[column].name);
    xlsx_freeze(sheet, 1);
    for (size_t row = 0; row < table_rows(&table); row++) {
        xlsx_row(sheet, ROW_PLAIN);
        for (size_t column = 0; column < table.column_count; column++)
            xlsx_text(sheet, column ? CELL_PROSE : CELL_TEXT, table_cell(&table, row, column));
    }
    table_free(&table);
}
