/* Shared by the files that write the ledger, and by no others. */
#ifndef PLANNER_LEDGER_BOOK_H
#define PLANNER_LEDGER_BOOK_H

#include "planner/ledger.h"

/* One purchase's rows so far, by month, since support and credits depend on them. */
struct book {
    const struct plan *plan;
    const struct purchase *purchase;
    struct ledger_sink *sink;
    int start_month; /* of its first term, or of its work */
    int months;
    int64_t cash_cents[MOST_LEDGER_MONTHS];
    int64_t expense_cents[MOST_LEDGER_MONTHS];
    int64_t advance_cents[MOST_LEDGER_MONTHS]; /* the part of the cash that is paid ahead of use */
};

/* Passes a row on, unless it has neither money nor quantity. */
void book_post(struct book *book, struct ledger_row row);
/* A row that is just an amount. */
void book_post_amount(struct book *book, int month, enum category category, int64_t cash_cents,
                      int64_t expense_cents);
/* A row whose cash and expense are both its quantity at its price. */
void book_post_priced(struct book *book, struct ledger_row row);

void book_rental(struct book *book);
void book_tokens(struct book *book);
void book_ownership(struct book *book);
/* For one order, paid for in `month`. True if it is leased, so that handing the hardware back
 * settles `resale_cents` of the debt. */
bool book_financing(struct book *book, int month, int64_t cost_cents, int64_t resale_cents);
/* From `first_month` to the horizon. */
void book_staff(struct book *book, int first_month);
void book_storage_and_egress(struct book *book);

/* Whether the purchase holds anything in a month. */
bool book_is_running(const struct book *book, int month);
/* Each of these works on the rows before it, so their order matters. */
void book_support(struct book *book);
void book_fees(struct book *book);
void book_credits(struct book *book);
void book_payment_delay(struct book *book);

#endif
