/* The sheets of a plan's workbook. */
#ifndef REPORT_TABS_H
#define REPORT_TABS_H

#include "report/papers.h"
#include "report/workbook.h"

/* Every table has its title, a note and an empty row above its header. */
enum { TAB_FIRST_ROW = 4 };

struct tab_heading {
    const char *title;
    enum cell_kind kind;
};

/* Adds the sheet, and the rows above its header. */
struct tab *tabs_begin(struct workbook *workbook, const char *name, const char *title,
                       const char *format, ...) PRINTF_LIKE(4, 5);
/* Starts the header's row. */
void tabs_header(struct tab *tab, const struct tab_heading *headings, size_t count);

/* Where the summary finds its figures: the ledger's columns, and two totals. */
struct tab_links {
    struct label sections;
    struct label cash;
    struct label expense;
    struct label budget_total;
    struct label orders_total;
    struct tab_chart monthly;
    struct tab_chart cumulative;
};

void tabs_add_budgets(struct workbook *workbook, const struct papers *papers,
                      struct tab_links *links);
void tabs_add_ledger(struct workbook *workbook, const struct papers *papers,
                     struct tab_links *links);
void tabs_add_orders(struct workbook *workbook, const struct book *book, struct tab_links *links);
void tabs_add_depreciation(struct workbook *workbook, const struct book *book);
void tabs_add_months(struct workbook *workbook, const struct papers *papers,
                     struct tab_links *links);
void tabs_add_options(struct workbook *workbook, const struct papers *papers);
void tabs_add_assumptions(struct workbook *workbook, const struct papers *papers);
void tabs_add_prices(struct workbook *workbook, const struct dossier *dossier);

#endif
