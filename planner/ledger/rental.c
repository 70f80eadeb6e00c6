/* Rows for rented capacity: on-demand, spot, commitments, capacity blocks and holdings. */
#include <stdlib.h>
#include <string.h>

#include "planner/ledger/forecast.h"
#include "planner/ledger/journal.h"

/* What a month's instance-hours cost, and how much of that was paid earlier. */
struct charge {
    int64_t hours_thousandths;
    int64_t cents;
    int64_t prepaid_cents;
    int64_t price_micros;
    const char *assumption; /* that moved the price, or NULL */
    size_t next;            /* the month's charge at another price, counted from 1; or 0 */
};

/* A month has one charge, unless terms that were priced apart overlap in it. */
struct dues {
    struct charge months[MAX_LEDGER_MONTHS];
    LIST_OF(charge) others;
};

static struct charge *next_charge(const struct dues *dues, const struct charge *charge)
{
    return charge->next ? &dues->others.items[charge->next - 1] : NULL;
}

static void add_due(struct dues *dues, int month, struct charge charge)
{
    struct charge *own = &dues->months[month];
    while (own->hours_thousandths && own->price_micros != charge.price_micros && own->next)
        own = next_charge(dues, own);
    if (own->hours_thousandths && own->price_micros != charge.price_micros) {
        own->next = dues->others.count + 1;
        LIST_APPEND(&dues->others, charge);
        return;
    }
    *own = (struct charge){own->hours_thousandths + charge.hours_thousandths,
                           own->cents + charge.cents,
                           own->prepaid_cents + charge.prepaid_cents,
                           charge.price_micros,
                           charge.assumption,
                           own->next};
}

static int64_t hourly_micros(const struct journal *journal, int month)
{
    const struct offer *offer = journal->purchase->offer;
    return ramp_at(&offer->facts.contract->hourly_micros, month - journal->start_month,
                   offer->hourly_micros);
}

static struct charge charge_at(struct forecast forecast, int64_t micros, int64_t hours_thousandths)
{
    int64_t price = forecast_micros(forecast, micros);
    return (struct charge){hours_thousandths, money_charge_cents(price, hours_thousandths), 0,
                           price, forecast_assumption(forecast, micros)};
}

static int term_start(const struct order *order)
{
    return order->first_month - order->months_in;
}

/* The day on which a term's prepayment is due. Signing and a date can only be
 * meant for the first term. */
static struct date prepayment_due(const struct journal *journal, int start)
{
    const struct plan *plan = journal->plan;
    const struct offer *offer = journal->purchase->offer;
    const struct contract *contract = offer->facts.contract;
    struct date due = month_first_day(month_plus(plan->start, start));
    if (start == journal->start_month && contract->prepays_at_signing) {
        due = month_first_day(month_plus(plan->start, int_min(start, plan->first_order_month)));
        due.day = offer->valid_until.day ? int_min(due.day, offer->valid_until.day) : due.day;
    } else if (start == journal->start_month && contract->prepay_on.day) {
        due.day = int_min(due.day, contract->prepay_on.day);
    } else {
        due.day -= contract->prepay_days_before;
    }
    struct date earliest = plan->first_order_month > plan->first_live_month
                               ? month_first_day(month_plus(plan->start, plan->first_order_month))
                               : plan->today;
    return (struct date){int_max(due.day, earliest.day)};
}

static void post_prepayment(struct journal *journal, int month, bool starts_term, int64_t cents)
{
    const struct plan *plan = journal->plan;
    struct ledger_row row = {.month = month,
                             .workload = NO_WORKLOAD,
                             .category = CATEGORY_PREPAYMENT,
                             .cash_cents = cents};
    if (starts_term && cents) {
        row.due = prepayment_due(journal, month);
        row.month = int_min(month, int_max(0, month_of(row.due).index - plan->start.index));
    }
    journal_post(journal, &row);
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

static void post_prepayments(struct journal *journal, const struct charge *term, int start, int end)
{
    int every = journal->purchase->offer->facts.contract->prepay_every_months;
    int64_t cents = 0;
    for (int m = end; m-- > start;) {
        cents += term[m].prepaid_cents;
        if (m > start && (!every || (m - start) % every))
            continue;
        post_prepayment(journal, m, m == start, cents);
        cents = 0;
    }
}

static void post_upfront(struct journal *journal, const struct order *order, double factor)
{
    const struct offer *offer = journal->purchase->offer;
    int64_t quantity = (int64_t)order->instances * THOUSANDTHS;
    struct charge charge =
        charge_at((struct forecast){.factor = factor}, offer->upfront_micros, quantity);
    int64_t cents = charge.cents;
    journal_post(journal, &(struct ledger_row){.month = order->first_month,
                                               .workload = NO_WORKLOAD,
                                               .category = CATEGORY_UPFRONT,
                                               .unit = "instances",
                                               .quantity_thousandths = quantity,
                                               .unit_price_micros = charge.price_micros,
                                               .cash_cents = cents,
                                               .assumption = charge.assumption});
    int months =
        plan_end_month(journal->plan, order->first_month, order->hours) - order->first_month;
    for (int i = 0; i < months; i++)
        journal_post_amount(journal, order->first_month + i, CATEGORY_UPFRONT, 0,
                            money_part(cents, i, months));
}

/* Posts what is paid ahead for the orders that share a term, and adds their charges to the dues. */
static void post_term(struct journal *journal, const struct order *orders, int count,
                      struct dues *dues)
{
    const struct offer *offer = journal->purchase->offer;
    double share = offer_is_block(offer) ? 1 : share_or_none(offer->prepay_share);
    int start = term_start(orders);
    int end = start;
    for (const struct order *order = orders; order < orders + count; order++)
        end = int_max(end, plan_end_month(journal->plan, order->first_month, order->hours));
    struct forecast forecast = forecast_of_order(journal->plan, offer, journal->start_month, start);
    struct charge term[MAX_LEDGER_MONTHS];
    int64_t prepaid_cents = 0;
    for (int m = start; m < end; m++) {
        int64_t hours = 0;
        for (const struct order *order = orders; order < orders + count; order++)
            hours += (int64_t)order->instances * THOUSANDTHS *
                     (int)plan_hours_in(journal->plan, order->first_month, order->hours, m);
        term[m] = charge_at(forecast, hourly_micros(journal, m), hours);
        term[m].prepaid_cents = money_share(term[m].cents, share);
        prepaid_cents += term[m].prepaid_cents;
    }
    if (offer->prepay_credited > CREDITED_EVENLY)
        credit_at_one_end(term + start, end - start, prepaid_cents,
                          offer->prepay_credited == CREDITED_LAST);
    for (int m = start; m < end; m++)
        if (term[m].hours_thousandths)
            add_due(dues, m, term[m]);
    post_prepayments(journal, term, start, end);
    for (int i = 0; i < count && offer->upfront_micros > 0; i++)
        post_upfront(journal, &orders[i], forecast.factor);
}

static void post_spares(struct journal *journal, int month, const struct charge *charge)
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
                                             .unit_price_micros = charge->price_micros,
                                             .assumption = charge->assumption});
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
                                      .unit_price_micros = left->price_micros,
                                      .assumption = left->assumption,
                                      .cash_cents = part.cents - part.prepaid_cents,
                                      .expense_cents = part.cents});
}

/* The earliest terms are used first. */
static void post_work(struct journal *journal, int month, struct dues *dues)
{
    const struct purchase *purchase = journal->purchase;
    struct month_uses uses = purchase_uses_in(purchase, month);
    struct charge *left = &dues->months[month];
    int64_t rented = 0;
    double sum = 0;
    bool is_by_the_hour = !purchase->order_count && !purchase->holding;
    for (const struct use *use = uses.first; is_by_the_hour && use != uses.end; use++)
        rented += journal_next_hours(&sum, use);
    if (is_by_the_hour)
        *left = charge_at(forecast_of_rental(journal->plan, purchase->offer, month),
                          purchase->offer->hourly_micros, rented);
    sum = 0;
    for (const struct use *use = uses.first; use != uses.end; use++) {
        int64_t hours = journal_next_hours(&sum, use);
        for (; left->next && hours > left->hours_thousandths; left = next_charge(dues, left)) {
            hours -= left->hours_thousandths;
            post_hours(journal, month, use->allotment->workload, left->hours_thousandths, left);
        }
        post_hours(journal, month, use->allotment->workload, hours, left);
    }
}

void journal_rental(struct journal *journal)
{
    const struct purchase *purchase = journal->purchase;
    struct dues dues;
    memset(dues.months, 0, (size_t)journal->months * sizeof *dues.months);
    memset(&dues.others, 0, sizeof dues.others);
    for (int first = 0, end = 1; first < purchase->order_count; first = end++) {
        while (end < purchase->order_count &&
               term_start(&purchase->orders[end]) == term_start(&purchase->orders[first]))
            end++;
        post_term(journal, purchase->orders + first, end - first, &dues);
    }
    for (int m = journal->start_month; purchase->holding && m < journal->months; m++)
        dues.months[m] = charge_at((struct forecast){.factor = 1}, purchase->offer->hourly_micros,
                                   (int64_t)purchase->holding->instances * THOUSANDTHS *
                                       plan_hours(journal->plan, m, 1));
    for (int m = journal->start_month; m < journal->months; m++) {
        if (m < journal->work_months)
            post_work(journal, m, &dues);
        for (struct charge *left = &dues.months[m]; left; left = next_charge(&dues, left))
            post_hours(journal, m, NO_WORKLOAD, left->hours_thousandths, left);
        post_spares(journal, m, &dues.months[m]);
    }
    free(dues.others.items);
}
