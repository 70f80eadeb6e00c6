/* Rows for a loan or a lease. The lender's money comes in when the hardware is paid for, and goes
 * back in equal payments from the month after. */
#include <math.h>

#include "planner/ledger/journal.h"

/* The payment that takes `owed` down to `left` in so many months. */
static double level_payment(double owed, double left, double monthly_rate, int months)
{
    if (monthly_rate == 0)
        return (owed - left) / months;
    double growth = pow(1 + monthly_rate, months);
    return (owed * growth - left) * monthly_rate / (growth - 1);
}

static void post_loan_row(struct journal *journal, int month, enum category category, int64_t cents)
{
    journal_post(journal,
                 &(struct ledger_row){.month = month,
                                      .workload = NO_WORKLOAD,
                                      .category = category,
                                      .cash_cents = cents,
                                      .expense_cents = category == CATEGORY_INTEREST ? cents : 0,
                                      .assumption = category == CATEGORY_INTEREST ? "loan_rate"
                                                                                  : "financing"});
}

bool journal_financing(struct journal *journal, int month, int64_t cost_cents, int64_t resale_cents)
{
    const struct assumptions *assume = &journal->plan->scenario.assumptions;
    int last = journal->plan->horizon_months - 1;
    if (assume->financing == FINANCING_CASH || month >= last)
        return false;
    bool is_lease = assume->financing == FINANCING_LEASE;
    int months = is_lease ? last - month : assume->loan_months;
    int64_t owed = is_lease ? cost_cents : money_share(cost_cents, 1 - assume->down_payment_share);
    int64_t residual = is_lease ? resale_cents : 0;
    double rate = assume->loan_rate / 12;
    int64_t payment = llround(level_payment((double)owed, (double)residual, rate, months));
    post_loan_row(journal, month, CATEGORY_LOAN, -owed);
    for (int m = month + 1, end = int_min(last, month + months); m <= end; m++) {
        int64_t interest = money_share(owed, rate);
        int64_t principal = m == end ? owed - residual : payment - interest;
        post_loan_row(journal, m, CATEGORY_INTEREST, interest);
        post_loan_row(journal, m, CATEGORY_LOAN, principal);
        owed -= principal;
    }
    return is_lease;
}
