/* Shared by the files that write the ledger, and by no others. */
#ifndef PLANNER_LEDGER_BOOK_H
#define PLANNER_LEDGER_BOOK_H

#include "planner/ledger.h"

/* One purchase's rows so far, by month, since support and credits depend on them. */
struct book {
    const struct plan *plan;
    const struct purchase *purchase;
    struct ledger_sink *sink;
    int months;
    int64_t cash_cents[MOST_LEDGER_MONTHS];
    int64_t expense_cents[MOST_LEDGER_MONTHS];
};

/* Passes a row on, unless it has neither money nor quantity. */
void book_post(struct book *book, struct ledger_row row);
/* A row that is just an amount. */
void book_post_amount(struct book *book, int month, enum category category, int64_t cash_cents,
                      int64_t expense_cents);
/* A row whose cash and expense are both its quantity at its price. */
void book_post_priced(struct book *book, struct ledger_row row);

void book_rental(struct book *book);
void book_ownership(struct book *book);
/* From `first_month` to the horizon. */
void book_staff(struct book *book, int first_month);
void book_storage_and_egress(struct book *book);

#endif
