#include "planner/procure/option.h"

#include <string.h>

#include "planner/ledger/cash.h"
#include "planner/sizing/load_curve.h"

const char *const strategy_names[] = {"single", "mix", "owned-base", "split", "held", NULL};

const struct offer *option_offer(const struct option *option)
{
    return option->purchases[0].offer;
}

static int gpus_in_month(const struct plan *plan, const struct purchase *purchase, int month)
{
    if (purchase->offer->facts.service)
        return 0;
    int instances = purchase->order_count
                        ? orders_held(plan, purchase->orders, purchase->order_count, month)
                        : lot_round_up(offer_lot(purchase->offer),
                                       demand_peak_instances(plan, purchase, month));
    return purchase->role == ROLE_FILL_IN || purchase->role == ROLE_HELD
               ? 0
               : instances * purchase->offer->chips_per_instance;
}

int option_gpus(const struct plan *plan, const struct option *option)
{
    int max = purchase_gpus(&option->purchases[0]);
    for (int i = 1; option->strategy == STRATEGY_HELD && i < option->purchase_count; i++)
        max += purchase_gpus(&option->purchases[i]);
    for (int m = 0; option->purchase_count > 1 && m < plan->horizon_months; m++) {
        int gpus = 0;
        for (int i = 0; i < option->purchase_count; i++)
            gpus += gpus_in_month(plan, &option->purchases[i], m);
        max = int_max(max, gpus);
    }
    return max;
}

int option_compare(const struct option *a, const struct option *b)
{
    if (!a->needs != !b->needs)
        return a->needs ? 1 : -1;
    int order = order_of(a->totals.present_value_cents, b->totals.present_value_cents);
    const struct offer *x = a->lead;
    const struct offer *y = b->lead;
    order = order ? order : order_of(a->strategy, b->strategy);
    order = order ? order : order_of(y->as_of.day, x->as_of.day);
    order = order ? order : order_of(x->purchase, y->purchase);
    order = order ? order : strcmp(x->provider, y->provider);
    order = order ? order : order_of(y->chips_per_instance, x->chips_per_instance);
    return order ? order : (x > y) - (x < y);
}

const char *option_purchase_name(const struct option *option)
{
    bool is_pure = option->strategy == STRATEGY_SINGLE || option->strategy == STRATEGY_HELD;
    return is_pure ? purchase_names[option_offer(option)->purchase] : "mix";
}

void option_key_product(const struct option *option, struct key *key)
{
    const struct offer *offer = option->lead;
    key_reset(key);
    key_add_number(key, option->strategy);
    if (option->strategy >= STRATEGY_SPLIT)
        return;
    key_add_text(key, offer->provider);
    key_add_text(key, offer->chip);
    key_add_number(key, offer->id);
    if (option->strategy != STRATEGY_SINGLE)
        return;
    key_add_number(key, offer->purchase);
    key_add_number(key, int_max(0, offer->term_months));
}

bool option_same_product(const struct option *a, const struct option *b)
{
    struct key x = {0};
    struct key y = {0};
    option_key_product(a, &x);
    option_key_product(b, &y);
    bool same = x.length == y.length && memcmp(x.bytes, y.bytes, x.length) == 0;
    key_free(&x);
    key_free(&y);
    return same;
}

int64_t option_added_cents(const struct plan *plan, const struct option *option)
{
    if (!plan->scenario.promises.count)
        return option->totals.total_cents;
    struct cash cash;
    cash_of(plan, option->purchases, option->purchase_count, &cash);
    return option->totals.total_cents - cash.promised_cents;
}
