/* Shared by the files that build a book, and by no others. */
#ifndef FINANCE_POSTING_H
#define FINANCE_POSTING_H

#include "finance/book.h"

/* One purchase on its way into a book. */
struct posting {
    struct book *book;
    const struct plan *plan;
    const struct purchase *purchase;
    struct book_contract contract;
    struct book_rows rows;
};

/* The first day of one of the plan's months. */
struct date posting_month(const struct posting *posting, int plan_month);

/* Adds the purchase's orders and balances to the book. Call it before the rows are taxed or split.
 */
void posting_add_obligations(struct posting *posting);
/* Adds rows of tax and contingency. */
void posting_add_surcharges(struct posting *posting);
/* Splits the unused hours by use, and gives each prepayment to the workloads whose rent it pays. */
void posting_split_rent(struct posting *posting);
/* Gives each of the purchase's workloads its part of the rows that are still shared. */
void posting_split_shared(struct posting *posting);
/* Sets the row's workload and cost centre. `workload` may be NO_WORKLOAD. */
void posting_name_workload(const struct posting *posting, int workload, struct book_row *row);
/* Makes it a lump sum: a quantity of 1, priced at the amount. */
void posting_make_amount(struct book_row *row);

#endif
