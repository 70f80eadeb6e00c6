/* Rows for rented capacity: on-demand, spot, commitments and capacity blocks. */
#include <string.h>

#include "planner/ledger/journal.h"

/* What a month's instance-hours cost, and how much of that was paid earlier. */
struct charge {
    int64_t hours_thousandths;
    int64_t cents;
    int64_t prepaid_cents;
};

static int64_t hourly_micros(const struct journal *journal, int month)
{
    const struct offer *offer = journal->purchase->offer;
    return ramp_at(&offer->facts.contract->hourly_micros, month - journal->start_month,
                   offer->hourly_micros);
}

static int term_start(const struct order *order)
{
    return order->first_month - order->months_in;
}

/* Signing and a date can only be meant for the first term. */
static int prepayment_month(const struct journal *journal, int start)
{
    const struct plan *plan = journal->plan;
    const struct contract *contract = journal->purchase->offer->facts.contract;
    struct date due = month_first_day(month_plus(plan->start, start));
    due.day -= contract->prepay_days_before;
    if (start == journal->start_month && contract->prepays_at_signing)
        return 0;
    if (start == journal->start_month && contract->prepay_on.day)
        due = contract->prepay_on;
    return int_max(0, int_min(start, month_of(due).index - plan->start.index));
}

/* Moves a prepayment from all of a term's months to the first ones, or the last. */
static void credit_at_one_end(struct charge *months, int count, int64_t prepaid_cents, bool is_last)
{
    for (int i = 0; i < count; i++) {
        struct charge *charge = &months[is_last ? count - 1 - i : i];
        charge->prepaid_cents = charge->cents < prepaid_cents ? charge->cents : prepaid_cents;
        prepaid_cents -= charge->prepaid_cents;
    }
}

static void post_upfront(struct journal *journal, const struct order *order)
{
    const struct offer *offer = journal->purchase->offer;
    int64_t quantity = (int64_t)order->instances * THOUSANDTHS;
    int64_t cents = money_charge_cents(offer->upfront_micros, quantity);
    journal_post(journal, &(struct ledger_row){.month = order->first_month,
                                               .workload = NO_WORKLOAD,
                                               .category = CATEGORY_UPFRONT,
                                               .unit = "instances",
                                               .quantity_thousandths = quantity,
                                               .unit_price_micros = offer->upfront_micros,
                                               .cash_cents = cents});
    for (int i = 0, months = offer->term_months - order->months_in; i < months; i++)
        journal_post_amount(journal, order->first_month + i, CATEGORY_UPFRONT, 0,
                            money_part(cents, i, months));
}

/* Posts what is paid ahead for the orders that share a term, and adds their charges to `owed`. */
static void post_term(struct journal *journal, const struct order *orders, int count,
                      struct charge *owed)
{
    const struct offer *offer = journal->purchase->offer;
    double share = offer_is_block(offer) ? 1 : share_or_none(offer->prepay_share);
    int start = term_start(orders);
    int end = plan_end_month(journal->plan, orders->first_month, orders->hours);
    struct charge term[MAX_LEDGER_MONTHS];
    int64_t prepaid_cents = 0;
    for (int m = start; m < end; m++) {
        int64_t hours = 0;
        for (const struct order *order = orders; order < orders + count; order++)
            hours += (int64_t)order->instances * THOUSANDTHS *
                     (int)plan_hours_in(journal->plan, order->first_month, order->hours, m);
        int64_t cents = money_charge_cents(hourly_micros(journal, m), hours);
        term[m] = (struct charge){hours, cents, money_share(cents, share)};
        prepaid_cents += term[m].prepaid_cents;
    }
    if (offer->prepay_credited > CREDITED_EVENLY)
        credit_at_one_end(term + start, end - start, prepaid_cents,
                          offer->prepay_credited == CREDITED_LAST);
    for (int m = start; m < end; m++) {
        owed[m].hours_thousandths += term[m].hours_thousandths;
        owed[m].cents += term[m].cents;
        owed[m].prepaid_cents += term[m].prepaid_cents;
    }
    if (prepaid_cents)
        journal_post_amount(journal, prepayment_month(journal, start), CATEGORY_PREPAYMENT,
                            prepaid_cents, 0);
    for (int i = 0; i < count && offer->upfront_micros > 0; i++)
        post_upfront(journal, &orders[i]);
}

static void post_spares(struct journal *journal, int month)
{
    const struct offer *offer = journal->purchase->offer;
    if (offer->spares_billed != ANSWER_YES || offer->spare_instances < 1 ||
        !journal_is_running(journal, month))
        return;
    journal_post_priced(journal,
                        &(struct ledger_row){.month = month,
                                             .workload = NO_WORKLOAD,
                                             .category = CATEGORY_SPARES,
                                             .unit = "instance-hours",
                                             .quantity_thousandths =
                                                 (int64_t)offer->spare_instances *
                                                 plan_hours(journal->plan, month, 1) * THOUSANDTHS,
                                             .unit_price_micros = hourly_micros(journal, month)});
}

/* Posts some of the hours that are `left`, with their share of the money. The last takes the rest.
 */
static inline void post_hours(struct journal *journal, int month, int workload, int64_t hours,
                              struct charge *left)
{
    if (hours <= 0 || !left->hours_thousandths)
        return;
    struct charge part = {left->hours_thousandths, left->cents, left->prepaid_cents};
    if (hours < left->hours_thousandths)
        part = (struct charge){hours, money_scale(left->cents, hours, left->hours_thousandths),
                               money_scale(left->prepaid_cents, hours, left->hours_thousandths)};
    left->hours_thousandths -= part.hours_thousandths;
    left->cents -= part.cents;
    left->prepaid_cents -= part.prepaid_cents;
    journal_post(journal,
                 &(struct ledger_row){.month = month,
                                      .workload = workload,
                                      .category = workload == NO_WORKLOAD ? CATEGORY_UNUSED
                                                                          : CATEGORY_COMPUTE,
                                      .unit = "instance-hours",
                                      .quantity_thousandths = part.hours_thousandths,
                                      .unit_price_micros = hourly_micros(journal, month),
                                      .cash_cents = part.cents - part.prepaid_cents,
                                      .expense_cents = part.cents});
}

static void post_work(struct journal *journal, int month, struct charge *owed)
{
    const struct purchase *purchase = journal->purchase;
    struct month_uses uses = purchase_uses_in(purchase, month);
    double sum = 0;
    for (const struct use *use = uses.first; !purchase->order_count && use != uses.end; use++)
        owed->hours_thousandths += journal_next_hours(&sum, use);
    if (!purchase->order_count)
        owed->cents = money_charge_cents(purchase->offer->hourly_micros, owed->hours_thousandths);
    sum = 0;
    for (const struct use *use = uses.first; use != uses.end; use++)
        post_hours(journal, month, use->allotment->workload, journal_next_hours(&sum, use), owed);
}

void journal_rental(struct journal *journal)
{
    const struct purchase *purchase = journal->purchase;
    struct charge owed[MAX_LEDGER_MONTHS];
    memset(owed, 0, (size_t)journal->months * sizeof *owed);
    for (int first = 0, end = 1; first < purchase->order_count; first = end++) {
        while (end < purchase->order_count && purchase->orders[end].months_in)
            end++;
        post_term(journal, purchase->orders + first, end - first, owed);
    }
    for (int m = journal->start_month; m < journal->months; m++) {
        if (m < journal->work_months)
            post_work(journal, m, &owed[m]);
        post_hours(journal, m, NO_WORKLOAD, owed[m].hours_thousandths, &owed[m]);
        post_spares(journal, m);
    }
}
