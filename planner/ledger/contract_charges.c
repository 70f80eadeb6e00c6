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

static struct ledger_row fee_row(int month, const char *unit, int64_t micros)
{
    return (struct ledger_row){.month = month,
                               .workload = NO_WORKLOAD,
                               .category = CATEGORY_FEE,
                               .unit = unit,
                               .quantity_thousandths = THOUSANDTHS,
                               .unit_price_micros = micros};
}

/* One past the last month of the first term, or 0 for a purchase that has no term. */
static int first_term_end(const struct journal *journal)
{
    const struct purchase *purchase = journal->purchase;
    return purchase->order_count ? plan_end_month(journal->plan, purchase->orders[0].first_month,
                                                  purchase->orders[0].hours)
                                 : 0;
}

static void post_setup_fee(struct journal *journal, int64_t micros)
{
    struct ledger_row row = fee_row(journal->start_month, "set-ups", micros);
    int months = first_term_end(journal) - journal->start_month;
    row.cash_cents = money_charge_cents(micros, THOUSANDTHS);
    row.expense_cents = months > 1 ? 0 : row.cash_cents;
    journal_post(journal, &row);
    for (int i = 0; months > 1 && i < months; i++)
        journal_post_amount(journal, journal->start_month + i, CATEGORY_FEE, 0,
                            money_part(row.cash_cents, i, months));
}

void journal_fees(struct journal *journal)
{
    const struct offer *offer = journal->purchase->offer;
    if (offer->setup_fee_micros > 0)
        post_setup_fee(journal, offer->setup_fee_micros);
    for (int m = journal->start_month; offer->monthly_fee_micros > 0 && m < journal->months; m++) {
        struct ledger_row row = fee_row(m, "months", offer->monthly_fee_micros);
        if (journal_is_running(journal, m))
            journal_post_priced(journal, &row);
    }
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

/* Credits come off the earliest cash. Under a term they lower each of its months' expense by the
 * same share, and that of later months only if the term is too small to hold them. */
void journal_credits(struct journal *journal)
{
    int64_t left = purchase_credits_cents(journal->first, journal->count, journal->purchase);
    if (!left)
        return;
    int64_t cash[MAX_LEDGER_MONTHS] = {0};
    int64_t used = 0;
    for (int m = 0, end = credits_end_month(journal); m < journal->months; m++)
        used += cash[m] = take_up_to(&left, m < end ? journal->cash_cents[m] : 0);

    int term_end = first_term_end(journal);
    int end = 0;
    int64_t base = 0;
    for (; end < journal->months && (end < term_end || base < used); end++)
        base += journal->expense_cents[end];
    int64_t reached = 0;
    int64_t spread = 0;
    for (int m = 0; m < journal->months; m++) {
        reached += m < end ? journal->expense_cents[m] : 0;
        int64_t expense =
            term_end && base > 0 ? money_scale(used, reached, base) - spread : cash[m];
        spread += expense;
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
