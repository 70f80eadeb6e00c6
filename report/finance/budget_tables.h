/* A book's layouts, as tables for files. docs/exports.md describes their columns. */
#ifndef REPORT_FINANCE_BUDGET_TABLES_H
#define REPORT_FINANCE_BUDGET_TABLES_H

#include "finance/budget.h"
#include "report/format/table.h"

/* Periods across and lines down. Each of these is one of the budgets in budget.h. */
struct table statement_table(const struct book *book, enum interval by);
struct table cash_lines_table(const struct book *book, enum interval by);
struct table expense_lines_table(const struct book *book, enum interval by);
struct table cost_centres_table(const struct book *book, enum interval by);
struct table contracts_table(const struct book *book, enum interval by);

/* What to order and when, soonest first. */
struct table orders_table(const struct book *book, enum interval by);
/* The book's orders in that order. The caller frees the array. */
struct book_order *orders_by_date(const struct book *book);

struct table demand_table(const struct book *book, enum interval by);

#endif
