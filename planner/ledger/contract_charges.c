/* Rows that a contract adds to any kind of purchase: support, fees, credits and time to pay. */
#include "planner/catalog/contract.h"
#include "planner/ledger/journal.h"

/* Rounding the running sums keeps support's cash and expense equal in the end. */
void journal_support(struct journal *journal)
{
    double share = share_or_none(journal->purchase->offer->support_share);
    int64_t cash = 0;
    int64_t expense = 0;
    for (int m = 0; share > 0 && m < journal->months; m++) {
        int64_t cash_before = money_share(cash, share);
        int64_t expense_before = money_share(expense, share);
        cash += journal->cash_cents[m];
        expense += journal->expense_cents[m];
        journal_post_amount(journal, m, CATEGORY_SUPPORT, money_share(cash, share) - cash_before,
                            money_share(expense, share) - expense_before);
    }
}

bool journal_is_running(const struct journal *journal, int month)
{
    const struct purchase *purchase = journal->purchase;
    return purchase->order_count
               ? orders_held(journal->plan, purchase->orders, purchase->order_count, month) > 0
               : purchase_uses_in(purchase, month).first != NULL;
}

static void post_fee(struct journal *journal, int month, const char *unit, int64_t micros)
{
    journal_post_priced(journal, &(struct ledger_row){.month = month,
                                                      .workload = NO_WORKLOAD,
                                                      .category = CATEGORY_FEE,
                                                      .unit = unit,
                                                      .quantity_thousandths = THOUSANDTHS,
                                                      .unit_price_micros = micros});
}

void journal_fees(struct journal *journal)
{
    const struct offer *offer = journal->purchase->offer;
    if (offer->setup_fee_micros > 0)
        post_fee(journal, journal->start_month, "set-ups", offer->setup_fee_micros);
    for (int m = journal->start_month; offer->monthly_fee_micros > 0 && m < journal->months; m++)
        if (journal_is_running(journal, m))
            post_fee(journal, m, "months", offer->monthly_fee_micros);
}

static int64_t take_up_to(int64_t *left, int64_t wanted)
{
    int64_t taken = wanted < *left ? wanted : *left;
    taken = taken < 0 ? 0 : taken;
    *left -= taken;
    return taken;
}

/* A month's charges can use credits that last to its end. */
static int credits_end_month(const struct journal *journal)
{
    const struct contract *contract = journal->purchase->offer->facts.contract;
    if (contract->credits_until.day)
        return month_of((struct date){contract->credits_until.day + 1}).index -
               journal->plan->start.index;
    return contract->credit_months ? journal->start_month + contract->credit_months
                                   : journal->months;
}

/* Credits come off the earliest cash, and off the earliest expense, as far as each month has any.
 */
void journal_credits(struct journal *journal)
{
    int64_t cash_left =
        money_scale(amount_or_none(journal->purchase->offer->credits_micros), 1, MICROS_PER_CENT);
    if (!cash_left)
        return;
    int64_t cash[MAX_LEDGER_MONTHS] = {0};
    int64_t expense_left = 0;
    for (int m = 0, end = credits_end_month(journal); m < journal->months; m++)
        expense_left += cash[m] = take_up_to(&cash_left, m < end ? journal->cash_cents[m] : 0);
    for (int m = 0; m < journal->months; m++) {
        int64_t expense = take_up_to(
            &expense_left, m + 1 < journal->months ? journal->expense_cents[m] : expense_left);
        journal_post_amount(journal, m, CATEGORY_CREDIT, -cash[m], -expense);
    }
}

/* A renter may wait with all but what is paid in advance. An owner's vendor bills only that. */
static int64_t invoiced_cents(const struct journal *journal, int month)
{
    const struct offer *offer = journal->purchase->offer;
    int64_t advance = journal->advance_cents[month];
    int64_t cash = journal->cash_cents[month];
    if (offer_is_owned(offer))
        return take_up_to(&cash, advance);
    return take_up_to(&cash,
                      cash - advance - money_share(advance, share_or_none(offer->support_share)));
}

void journal_payment_delay(struct journal *journal)
{
    int delay = contract_payment_months(journal->purchase->offer);
    for (int m = journal->months - 1; delay && m >= 0; m--) {
        int64_t cents = invoiced_cents(journal, m);
        journal_post_amount(journal, m, CATEGORY_PAYABLE, -cents, 0);
        journal_post_amount(journal, m + delay, CATEGORY_PAYABLE, cents, 0);
    }
}
