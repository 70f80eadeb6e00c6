#include "planner/ledger/ledger.h"

#include <math.h>
#include <string.h>

#include "planner/ledger/journal.h"

void journal_post(struct journal *journal, struct ledger_row *row)
{
    if (!row->cash_cents && !row->expense_cents && !row->quantity_thousandths)
        return;
    row->purchase = journal->purchase;
    journal->cash_cents[row->month] += row->cash_cents;
    journal->expense_cents[row->month] += row->expense_cents;
    if (category_is_advance(row->category))
        journal->advance_cents[row->month] += row->cash_cents;
    journal->sink->take(journal->sink, row);
}

void journal_post_amount(struct journal *journal, int month, enum category category,
                         int64_t cash_cents, int64_t expense_cents)
{
    journal_post(journal, &(struct ledger_row){.month = month,
                                               .workload = NO_WORKLOAD,
                                               .category = category,
                                               .cash_cents = cash_cents,
                                               .expense_cents = expense_cents});
}

void journal_post_priced(struct journal *journal, struct ledger_row *row)
{
    row->cash_cents = row->expense_cents =
        money_charge_cents(row->unit_price_micros, row->quantity_thousandths);
    journal_post(journal, row);
}

int64_t journal_next_hours(double *sum, const struct use *use)
{
    int64_t before = (int64_t)(*sum + 0.5);
    *sum += double_max(1, use->instance_hours * THOUSANDTHS);
    return (int64_t)(*sum + 0.5) - before;
}

static int months_booked(const struct plan *plan, const struct purchase *purchase, int work_months)
{
    const struct order *held = purchase->holding;
    int months =
        int_max(work_months, held ? plan_end_month(plan, held->first_month, held->hours) : 0);
    for (int i = 0; i < purchase->order_count; i++) {
        const struct order *order = &purchase->orders[i];
        months = int_max(months, plan_end_month(plan, order->first_month, order->hours));
    }
    return months;
}

static void open_book(struct journal *journal, const struct purchase *purchase)
{
    journal->purchase = purchase;
    journal->start_month = purchase->first_month;
    journal->work_months = purchase_end_month(purchase);
    journal->months = months_booked(journal->plan, purchase, journal->work_months);
    size_t bytes = (size_t)(journal->months + MAX_PAYMENT_MONTHS) * sizeof(int64_t);
    memset(journal->cash_cents, 0, bytes);
    memset(journal->expense_cents, 0, bytes);
    memset(journal->advance_cents, 0, bytes);
}

/* Staff are paid once, with the owned purchase that arrives first. */
static bool pays_staff(const struct purchase *purchases, int count, int index)
{
    for (int i = 0; i < count; i++) {
        if (i == index || !offer_is_owned(purchases[i].offer))
            continue;
        int earlier_by =
            purchases[index].orders[0].first_month - purchases[i].orders[0].first_month;
        if (earlier_by > 0 || (earlier_by == 0 && i < index))
            return false;
    }
    return true;
}

void ledger_write(const struct plan *plan, const struct purchase *purchases, int count,
                  struct ledger_sink *sink)
{
    struct journal journal;
    journal.plan = plan;
    journal.sink = sink;
    journal.first = purchases;
    journal.count = count;
    for (int i = 0; i < count; i++) {
        open_book(&journal, &purchases[i]);
        bool is_owned = offer_is_owned(purchases[i].offer);
        if (purchases[i].offer->facts.service)
            journal_tokens(&journal);
        else if (!purchases[i].offer->facts.is_held || purchases[i].holding)
            (is_owned ? journal_ownership : journal_rental)(&journal);
        journal_support(&journal);
        if (!purchases[i].offer->facts.service)
            journal_storage_and_egress(&journal);
        journal_fees(&journal);
        journal_credits(&journal);
        journal_payment_delay(&journal);
        if (is_owned && pays_staff(purchases, count, i))
            journal_staff(&journal, purchases[i].orders[0].first_month);
    }
}

struct summing_sink {
    struct ledger_sink sink;
    const struct plan *plan;
    struct purchase *purchases;
    struct totals totals;
    double present_value_cents;
    double held_value_cents;
};

bool ledger_row_is_held(const struct ledger_row *row)
{
    return row->purchase->holding &&
           (row->category == CATEGORY_COMPUTE || row->category == CATEGORY_UNUSED);
}

/* Credits and a set-up fee are only spread over a term. No month of it causes them. */
static bool is_spread(const struct ledger_row *row)
{
    return row->category == CATEGORY_CREDIT || (row->category == CATEGORY_FEE && !row->unit);
}

static void add_row(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct summing_sink *sum = (struct summing_sink *)sink;
    struct purchase *purchase = &sum->purchases[row->purchase - sum->purchases];
    purchase->total_cents += row->cash_cents;
    purchase->credit_cents -= row->category == CATEGORY_CREDIT ? row->cash_cents : 0;
    sum->totals.total_cents += row->cash_cents;
    sum->present_value_cents += (double)row->cash_cents * sum->plan->discount[row->month];
    if (row->month >= sum->plan->horizon_months && !is_spread(row))
        sum->totals.after_horizon_cents += row->expense_cents;
    if (ledger_row_is_held(row))
        sum->held_value_cents += (double)row->cash_cents * sum->plan->discount[row->month];
    if (row->category == CATEGORY_RESALE)
        sum->totals.resale_cents -= row->cash_cents;
}

struct totals ledger_sum(const struct plan *plan, struct purchase *purchases, int count)
{
    struct summing_sink sum = {.sink = {add_row}, .plan = plan, .purchases = purchases};
    for (int i = 0; i < count; i++)
        purchases[i].total_cents = purchases[i].credit_cents = 0;
    ledger_write(plan, purchases, count, &sum.sink);
    sum.totals.present_value_cents = llround(sum.present_value_cents);
    sum.totals.held_value_cents = llround(sum.held_value_cents);
    return sum.totals;
}
