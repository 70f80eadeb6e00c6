/* Rows for rented capacity: on-demand, spot, commitments and capacity blocks. */
#include <string.h>

#include "planner/demand.h"
#include "planner/ledger_book.h"

/* What a month's instance-hours cost, and how much of that was paid earlier. */
struct charge {
    int64_t hours_thousandths;
    int64_t cents;
    int64_t prepaid_cents;
};

static struct charge order_charge(const struct book *book, const struct order *order, int month)
{
    const struct offer *offer = book->purchase->offer;
    double prepay_share =
        offer->purchase == PURCHASE_CAPACITY_BLOCK ? 1 : share_or_none(offer->prepay_share);
    int64_t hours = order->instances *
                    demand_hours_thousandths(book->plan, order->first_month, order->hours, month);
    if (!hours)
        return (struct charge){0};
    int64_t cents = money_charge_cents(offer->hourly_micros, hours);
    return (struct charge){hours, cents, money_share(cents, prepay_share)};
}

static void post_upfront(struct book *book, const struct order *order)
{
    const struct offer *offer = book->purchase->offer;
    int64_t quantity = (int64_t)order->instances * THOUSANDTHS;
    int64_t cents = money_charge_cents(offer->upfront_micros, quantity);
    book_post(book, (struct ledger_row){.month = order->first_month,
                                        .workload = NO_WORKLOAD,
                                        .category = CATEGORY_UPFRONT,
                                        .unit = "instances",
                                        .quantity_thousandths = quantity,
                                        .unit_price_micros = offer->upfront_micros,
                                        .cash_cents = cents});
    for (int i = 0; i < offer->term_months; i++)
        book_post_amount(book, order->first_month + i, CATEGORY_UPFRONT, 0,
                         money_part(cents, i, offer->term_months));
}

static void post_order(struct book *book, const struct order *order, struct charge *by_month)
{
    int64_t prepaid_cents = 0;
    int end = plan_end_month(book->plan, order->first_month, order->hours);
    for (int m = order->first_month; m < end; m++) {
        struct charge charge = order_charge(book, order, m);
        by_month[m].hours_thousandths += charge.hours_thousandths;
        by_month[m].cents += charge.cents;
        by_month[m].prepaid_cents += charge.prepaid_cents;
        prepaid_cents += charge.prepaid_cents;
    }
    book_post_amount(book, order->first_month, CATEGORY_PREPAYMENT, prepaid_cents, 0);
    if (book->purchase->offer->upfront_micros > 0)
        post_upfront(book, order);
}

/* Posts some of the hours that are `left`, with their share of the money. The last takes the rest.
 */
static void post_hours(struct book *book, int month, int workload, int64_t hours,
                       struct charge *left)
{
    if (hours <= 0)
        return;
    struct charge part = *left;
    if (hours < left->hours_thousandths)
        part = (struct charge){hours, money_scale(left->cents, hours, left->hours_thousandths),
                               money_scale(left->prepaid_cents, hours, left->hours_thousandths)};
    *left = (struct charge){left->hours_thousandths - part.hours_thousandths,
                            left->cents - part.cents, left->prepaid_cents - part.prepaid_cents};
    book_post(book, (struct ledger_row){.month = month,
                                        .workload = workload,
                                        .category = workload == NO_WORKLOAD ? CATEGORY_UNUSED
                                                                            : CATEGORY_COMPUTE,
                                        .unit = "instance-hours",
                                        .quantity_thousandths = part.hours_thousandths,
                                        .unit_price_micros = book->purchase->offer->hourly_micros,
                                        .cash_cents = part.cents - part.prepaid_cents,
                                        .expense_cents = part.cents});
}

void book_rental(struct book *book)
{
    const struct purchase *purchase = book->purchase;
    struct charge owed[MOST_LEDGER_MONTHS];
    memset(owed, 0, (size_t)book->months * sizeof *owed);
    for (int i = 0; i < purchase->order_count; i++)
        post_order(book, &purchase->orders[i], owed);
    /* Under an order, what a minimum adds is unused. Without one, it is held and paid like the
     * rest. */
    struct lot lot = purchase->order_count ? LOT_OF_ANY_SIZE : offer_lot(purchase->offer);
    for (int m = 0; m < book->months; m++) {
        struct usage usage;
        demand_usage(book->plan, purchase, m, lot, &usage);
        if (!purchase->order_count)
            owed[m] = (struct charge){
                usage.total, money_charge_cents(purchase->offer->hourly_micros, usage.total), 0};
        for (int a = 0; a < purchase->assignment_count; a++)
            post_hours(book, m, purchase->assignments[a].workload, usage.by_assignment[a],
                       &owed[m]);
        post_hours(book, m, NO_WORKLOAD, owed[m].hours_thousandths, &owed[m]);
    }
}
