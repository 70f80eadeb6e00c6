/* Rows that a contract adds to any kind of purchase: support, fees, credits and time to pay. */
#include "planner/contract.h"
#include "planner/demand.h"
#include "planner/ledger_book.h"

/* Rounding the running sums keeps support's cash and expense equal in the end. */
void book_support(struct book *book)
{
    double share = share_or_none(book->purchase->offer->support_share);
    int64_t cash = 0;
    int64_t expense = 0;
    for (int m = 0; share > 0 && m < book->months; m++) {
        int64_t cash_before = money_share(cash, share);
        int64_t expense_before = money_share(expense, share);
        cash += book->cash_cents[m];
        expense += book->expense_cents[m];
        book_post_amount(book, m, CATEGORY_SUPPORT, money_share(cash, share) - cash_before,
                         money_share(expense, share) - expense_before);
    }
}

bool book_is_running(const struct book *book, int month)
{
    const struct purchase *purchase = book->purchase;
    return purchase->order_count
               ? orders_held(book->plan, purchase->orders, purchase->order_count, month) > 0
               : demand_peak_instances(book->plan, purchase, month) > 0;
}

static void post_fee(struct book *book, int month, const char *unit, int64_t micros)
{
    book_post_priced(book, (struct ledger_row){.month = month,
                                               .workload = NO_WORKLOAD,
                                               .category = CATEGORY_FEE,
                                               .unit = unit,
                                               .quantity_thousandths = THOUSANDTHS,
                                               .unit_price_micros = micros});
}

void book_fees(struct book *book)
{
    const struct offer *offer = book->purchase->offer;
    if (offer->setup_fee_micros > 0)
        post_fee(book, book->start_month, "set-ups", offer->setup_fee_micros);
    for (int m = book->start_month; offer->monthly_fee_micros > 0 && m < book->months; m++)
        if (book_is_running(book, m))
            post_fee(book, m, "months", offer->monthly_fee_micros);
}

static int64_t take_up_to(int64_t *left, int64_t wanted)
{
    int64_t taken = wanted < *left ? wanted : *left;
    taken = taken < 0 ? 0 : taken;
    *left -= taken;
    return taken;
}

/* A month's charges can use credits that last to its end. */
static int credits_end_month(const struct book *book)
{
    const struct contract *contract = book->purchase->offer->facts.contract;
    if (contract->credits_until.day)
        return month_of((struct date){contract->credits_until.day + 1}).index -
               book->plan->start.index;
    return contract->credit_months ? book->start_month + contract->credit_months : book->months;
}

/* Credits come off the earliest cash, and off the earliest expense, as far as each month has any.
 */
void book_credits(struct book *book)
{
    int64_t cash_left =
        money_scale(amount_or_none(book->purchase->offer->credits_micros), 1, MICROS_PER_CENT);
    if (!cash_left)
        return;
    int64_t cash[MOST_LEDGER_MONTHS] = {0};
    int64_t expense_left = 0;
    for (int m = 0, end = credits_end_month(book); m < book->months; m++)
        expense_left += cash[m] = take_up_to(&cash_left, m < end ? book->cash_cents[m] : 0);
    for (int m = 0; m < book->months; m++) {
        int64_t expense =
            take_up_to(&expense_left, m + 1 < book->months ? book->expense_cents[m] : expense_left);
        book_post_amount(book, m, CATEGORY_CREDIT, -cash[m], -expense);
    }
}

/* A renter may wait with all but what is paid in advance. An owner's vendor bills only that. */
static int64_t invoiced_cents(const struct book *book, int month)
{
    const struct offer *offer = book->purchase->offer;
    int64_t advance = book->advance_cents[month];
    int64_t cash = book->cash_cents[month];
    if (offer->purchase == PURCHASE_OWNED)
        return take_up_to(&cash, advance);
    return take_up_to(&cash,
                      cash - advance - money_share(advance, share_or_none(offer->support_share)));
}

void book_payment_delay(struct book *book)
{
    int delay = contract_payment_months(book->purchase->offer);
    for (int m = book->months - 1; delay && m >= 0; m--) {
        int64_t cents = invoiced_cents(book, m);
        book_post_amount(book, m, CATEGORY_PAYABLE, -cents, 0);
        book_post_amount(book, m + delay, CATEGORY_PAYABLE, cents, 0);
    }
}
