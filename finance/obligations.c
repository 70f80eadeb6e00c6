/* A purchase's orders, and its balances at each month's end.
 *
 * A renewal binds nobody until it is signed, and ledger rows do not say which order they are for.
 * So the ledger is written for the first order alone, then the first two and so on, with no work on
 * them. What each order adds is what signing it commits. */
#include <math.h>

#include "finance/posting.h"
#include "planner/ledger/signing.h"

struct dues {
    struct ledger_sink sink;
    int64_t cents[MAX_LEDGER_MONTHS];
    struct date deposit_due; /* of the last term, if it has one */
};

static void add_due(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct dues *dues = (struct dues *)sink;
    if (signing_binds(row))
        dues->cents[row->month] += row->cash_cents;
    if (row->due.day && (!dues->deposit_due.day || row->due.day > dues->deposit_due.day))
        dues->deposit_due = row->due;
}

static struct dues dues_of(const struct posting *posting, int order_count)
{
    struct dues dues = {{add_due}};
    struct purchase signed_part = *posting->purchase;
    signed_part.order_count = order_count;
    signed_part.use_count = 0;
    ledger_write(posting->plan, &signed_part, 1, &dues.sink);
    return dues;
}

static int plan_month_of(const struct posting *posting, struct date day)
{
    return month_of(day).index - posting->plan->start.index;
}

/* The last day to sign: before its first payment, its lead time, and the end of the quote. */
static struct date order_by(const struct posting *posting, const struct order *order,
                            int first_due_month, bool is_signed)
{
    const struct offer *offer = posting->purchase->offer;
    int start_month = order->first_month - order->months_in;
    int day = posting_month(posting, start_month).day;
    if (offer_is_owned(offer))
        day -= (int)ceil(offer->facts.lead_time_weeks * 7);
    else
        day = posting_month(posting, int_min(start_month, first_due_month)).day;
    if (is_signed && offer->valid_until.day)
        day = int_min(day, offer->valid_until.day);
    return (struct date){int_max(day, posting->plan->today.day)};
}

static struct book_order order_of_dues(const struct posting *posting, const struct order *order,
                                       const int64_t *due_cents, bool is_signed)
{
    struct date start = posting_month(posting, order->first_month);
    struct book_order out = {.contract = posting->contract.number,
                             .instances = order->instances,
                             .gpus =
                                 order->instances * posting->purchase->offer->chips_per_instance,
                             .start = start,
                             .last_day = {start.day + divide_up(order->hours, HOURS_PER_DAY) - 1}};
    int first_due_month = MAX_LEDGER_MONTHS;
    for (int m = MAX_LEDGER_MONTHS; m-- > 0;) {
        out.committed_cents += due_cents[m];
        first_due_month = due_cents[m] ? m : first_due_month;
    }
    out.order_by = order_by(posting, order, first_due_month, is_signed);
    out.is_signed = is_signed ? ANSWER_YES : ANSWER_NO;
    return out;
}

/* Adds to each month of `committed_cents` what falls due after it, under the orders signed by then.
 */
static void add_orders(struct posting *posting, int64_t *committed_cents)
{
    struct book_contract *contract = &posting->contract;
    struct dues before = {0};
    int signed_count = signing_purchase(posting->plan, posting->purchase).order_count;
    for (int i = 0; i < posting->purchase->order_count; i++) {
        struct dues after = dues_of(posting, i + 1);
        int64_t due_cents[MAX_LEDGER_MONTHS];
        for (int m = 0; m < MAX_LEDGER_MONTHS; m++)
            due_cents[m] = after.cents[m] - before.cents[m];
        struct book_order order =
            order_of_dues(posting, &posting->purchase->orders[i], due_cents, i < signed_count);
        if (after.deposit_due.day)
            order.order_by.day = int_min(order.order_by.day, after.deposit_due.day);
        int signed_month = plan_month_of(posting, order.order_by);
        int64_t left = order.committed_cents;
        for (int m = 0; m < MAX_LEDGER_MONTHS; m++) {
            left -= due_cents[m];
            committed_cents[m] += m >= signed_month ? left : 0;
        }
        contract->start.day = i ? int_min(contract->start.day, order.start.day) : order.start.day;
        contract->last_day.day = int_max(i ? contract->last_day.day : 0, order.last_day.day);
        LIST_APPEND(&posting->book->orders, order);
        before = after;
    }
}

/* A contract's running balances, from the rows so far. */
struct balances {
    int64_t prepaid_cents;
    int64_t unpaid_cents;
    int64_t book_value_cents;
    int64_t credits_left_cents;
};

static void take_row(struct balances *balances, const struct book_row *row)
{
    if (book_row_is(row, CATEGORY_PAYABLE))
        balances->unpaid_cents -= row->cash_cents;
    else if (book_row_is(row, CATEGORY_CREDIT))
        balances->credits_left_cents += row->cash_cents;
    else if (purchase_billing(row->purchase) != BILLED_OUTRIGHT)
        balances->prepaid_cents += row->cash_cents - row->expense_cents;
    else if (row->cost_class == CLASS_CAPEX && !book_row_is(row, CATEGORY_LOAN))
        balances->book_value_cents += row->cash_cents - row->expense_cents;
}

/* Credits still to come pay a renter's commitment first. A lessor's money still to come can exceed
 * all that is to pay, and then nothing is owed. */
static int64_t owed_cents(const struct posting *posting, const struct balances *balances,
                          int64_t committed_cents)
{
    if (purchase_billing(posting->contract.purchase) != BILLED_OUTRIGHT)
        committed_cents = committed_cents > balances->credits_left_cents
                              ? committed_cents - balances->credits_left_cents
                              : 0;
    int64_t cents = committed_cents + balances->unpaid_cents;
    return cents > 0 ? cents : 0;
}

/* In a month before the plan: what the orders signed by its end commit, less what is paid. */
static int64_t committed_early_cents(const struct posting *posting, int plan_month,
                                     const struct balances *balances)
{
    int64_t cents = -balances->prepaid_cents;
    for (size_t i = 0; i < posting->book->orders.count; i++) {
        const struct book_order *order = &posting->book->orders.items[i];
        if (order->contract == posting->contract.number &&
            plan_month_of(posting, order->order_by) <= plan_month)
            cents += order->committed_cents;
    }
    return cents;
}

void posting_add_obligations(struct posting *posting)
{
    int64_t committed_cents[MAX_LEDGER_MONTHS] = {0};
    add_orders(posting, committed_cents);

    const struct book_rows *rows = &posting->rows;
    struct balances balances = {.credits_left_cents = posting->purchase->credit_cents};
    size_t next = 0;
    for (int m = rows->count ? int_min(0, plan_month_of(posting, rows->items[0].month)) : 0;
         next < rows->count; m++) {
        struct date month = posting_month(posting, m);
        for (; next < rows->count && rows->items[next].month.day == month.day; next++)
            take_row(&balances, &rows->items[next]);
        bool is_sold = m >= posting->plan->horizon_months - 1;
        int64_t committed =
            m < 0 ? committed_early_cents(posting, m, &balances) : committed_cents[m];
        struct book_balance balance = {posting->contract.number, month, balances.prepaid_cents,
                                       owed_cents(posting, &balances, committed),
                                       is_sold ? 0 : balances.book_value_cents};
        if (balance.prepaid_cents || balance.owed_cents || balance.book_value_cents)
            LIST_APPEND(&posting->book->balances, balance);
    }
}
