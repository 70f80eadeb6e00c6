/* Shared by the files that write a plan's workbook. workbook.c writes the Summary, and each
 * sheet_*.c a group of the other sheets. */
#ifndef REPORT_APPROVAL_WORKBOOK_H
#define REPORT_APPROVAL_WORKBOOK_H

#include "report/approval/documents.h"
#include "report/format/xlsx_write.h"

/* Every table has its title, a note and an empty row above its header. */
enum { SHEET_FIRST_ROW = 4 };

struct sheet_heading {
    const char *title;
    enum cell_kind kind;
};

/* Adds the sheet, and the rows above its header. */
struct xlsx_sheet *workbook_begin(struct xlsx *workbook, const char *name, const char *title,
                                  const char *format, ...) PRINTF_LIKE(4, 5);
/* Starts the header's row. */
void workbook_header(struct xlsx_sheet *sheet, const struct sheet_heading *headings, size_t count);

/* The cells that the Summary's formulas and charts refer to. Each sheet fills in its own. */
struct sheet_links {
    struct label categories;
    struct label sections;
    struct label cash;
    struct label expense;
    struct label budget_total;
    struct label orders_total;
    struct xlsx_chart monthly;
    struct xlsx_chart cumulative;
};

void workbook_add_budgets(struct xlsx *workbook, const struct documents *documents,
                          struct sheet_links *links);
void workbook_add_ledger(struct xlsx *workbook, const struct documents *documents,
                         struct sheet_links *links);
void workbook_add_orders(struct xlsx *workbook, const struct book *book, struct sheet_links *links);
void workbook_add_depreciation(struct xlsx *workbook, const struct book *book);
void workbook_add_months(struct xlsx *workbook, const struct documents *documents,
                         struct sheet_links *links);
void workbook_add_options(struct xlsx *workbook, const struct documents *documents);
void workbook_add_assumptions(struct xlsx *workbook, const struct documents *documents);
/* These two add no sheet if they have nothing to list. */
void workbook_add_bids(struct xlsx *workbook, const struct business_case *business_case);
void workbook_add_terms(struct xlsx *workbook, const struct business_case *business_case);
void workbook_add_prices(struct xlsx *workbook, const struct business_case *business_case);

#endif
