#include "planner/ledger/signing.h"

#include "planner/catalog/estimates.h"
#include "planner/ledger/forecast.h"
#include "planner/ledger/ledger.h"

/* The cases choose it once demand is known, and its quote can still be taken then. */
static bool is_left_open(const struct plan *plan, const struct offer *offer, int start)
{
    int known_month = plan->scenario.assumptions.cases_known_month - 1;
    return plan->scenario.case_count && offer_is_commitment(offer) && start >= known_month &&
           known_month > plan->first_live_month &&
           offer->valid_until.day >= month_first_day(month_plus(plan->start, known_month)).day;
}

/* A commitment too large to start at once is signed now all the same, to start when it can. */
static bool is_signed_now(const struct plan *plan, const struct purchase *purchase,
                          const struct order *order)
{
    const struct offer *offer = purchase->offer;
    int start = order->first_month - order->months_in;
    if (plan->first_order_month > plan->first_live_month || is_left_open(plan, offer, start))
        return false;
    if (offer_is_block(offer))
        return start <= offer_ready_month(plan, offer);
    bool is_awaited = start == purchase->first_month &&
                      start == offer_large_ready_month(plan, offer) &&
                      order->instances * offer->chips_per_instance > LARGE_COMMITMENT_CHIPS;
    return is_awaited || forecast_of_order(plan, offer, purchase->first_month, start).is_signed;
}

struct purchase signing_purchase(const struct plan *plan, const struct purchase *purchase)
{
    struct purchase first = {purchase->offer, purchase->first_month, purchase->orders};
    while (first.order_count < purchase->order_count &&
           is_signed_now(plan, purchase, &first.orders[first.order_count]))
        first.order_count++;
    return first;
}

struct owed_sink {
    struct ledger_sink sink;
    const struct plan *plan;
    struct signing *signing;
};

/* Of owning, the seller's invoice and its financing are owed. Running it and selling it are the
 * owner's choice. */
bool signing_binds(const struct ledger_row *row)
{
    enum category category = row->category;
    if (!offer_is_owned(row->purchase->offer))
        return category != CATEGORY_CREDIT && category != CATEGORY_PAYABLE;
    return category == CATEGORY_INTEREST || (category == CATEGORY_SUPPORT && !row->expense_cents) ||
           (categories[category].is_capex && category != CATEGORY_RESALE);
}

static void add_owed(struct ledger_sink *sink, const struct ledger_row *row)
{
    const struct owed_sink *owed = (struct owed_sink *)sink;
    struct signing *signing = owed->signing;
    if (signing_binds(row))
        signing->owed_cents += row->cash_cents;
    if (row->cash_cents <= 0 || !category_is_advance(row->category))
        return;
    struct date due =
        row->due.day ? row->due : month_first_day(month_plus(owed->plan->start, row->month));
    int earlier_by = month_of(signing->advance_due).index - month_of(due).index;
    if (!signing->advance_cents || earlier_by > 0) {
        signing->advance_due = due;
        signing->advance_cents = row->cash_cents;
    } else if (!earlier_by) {
        signing->advance_cents += row->cash_cents;
    }
}

struct signing signing_of(const struct plan *plan, const struct purchase *purchase)
{
    struct purchase first = signing_purchase(plan, purchase);
    struct signing signing = {first.order_count};
    for (int i = 0; i < first.order_count; i++) {
        const struct order *order = &first.orders[i];
        signing.instances =
            int_max(signing.instances,
                    orders_held(plan, first.orders, first.order_count, order->first_month));
        signing.end_month =
            int_max(signing.end_month, plan_end_month(plan, order->first_month, order->hours));
    }
    if (first.order_count)
        ledger_write(plan, &first, 1, &(struct owed_sink){{add_owed}, plan, &signing}.sink);
    return signing;
}
