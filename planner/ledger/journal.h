/* Shared by the files that write the ledger, and by no others. */
#ifndef PLANNER_LEDGER_JOURNAL_H
#define PLANNER_LEDGER_JOURNAL_H

#include "planner/ledger/ledger.h"

/* One purchase's rows so far, by month, since support and credits depend on them. */
struct journal {
    const struct plan *plan;
    const struct purchase *purchase;
    const struct purchase *first; /* of those that are being written */
    int count;
    struct ledger_sink *sink;
    int start_month; /* of its first term, or of its work */
    int work_months; /* one past the last with work */
    int months;      /* or with orders */
    int64_t cash_cents[MAX_LEDGER_MONTHS];
    int64_t expense_cents[MAX_LEDGER_MONTHS];
    int64_t advance_cents[MAX_LEDGER_MONTHS]; /* the part of the cash that is paid ahead of use */
};

/* Passes a row on, unless it has neither money nor quantity. */
void journal_post(struct journal *journal, struct ledger_row *row);
/* A row that is just an amount. */
void journal_post_amount(struct journal *journal, int month, enum category category,
                         int64_t cash_cents, int64_t expense_cents);
/* A row whose cash and expense are both its quantity at its price. */
void journal_post_priced(struct journal *journal, struct ledger_row *row);

/* Rounds the instance-hours of a month's uses one after another, so that the parts equal the whole.
 * Start `sum` from 0. */
int64_t journal_next_hours(double *sum, const struct use *use);

void journal_rental(struct journal *journal);
void journal_tokens(struct journal *journal);
void journal_ownership(struct journal *journal);
/* For one order, paid for in `month`. True if it is leased, so that handing the hardware back
 * settles `resale_cents` of the debt. */
bool journal_financing(struct journal *journal, int month, int64_t cost_cents,
                       int64_t resale_cents);
/* From `first_month` to the horizon. */
void journal_staff(struct journal *journal, int first_month);
void journal_storage_and_egress(struct journal *journal);

/* Whether the purchase holds anything in a month. */
bool journal_is_running(const struct journal *journal, int month);
/* Each of these works on the rows before it, so their order matters. */
void journal_support(struct journal *journal);
void journal_fees(struct journal *journal);
void journal_credits(struct journal *journal);
void journal_payment_delay(struct journal *journal);

#endif
