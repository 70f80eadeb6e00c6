#include "planner/procure/option.h"

#include "planner/ledger/signing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/ledger/cash.h"
#include "planner/ledger/dispatch.h"
#include "planner/procure/roles.h"

const char *const strategy_names[] = {"single", "mix",       "owned-base", "split",
                                      "held",   "portfolio", NULL};

bool option_of(const struct plan *plan, const struct portfolio *portfolio, const struct offer *lead,
               struct arena *arena, struct option *out)
{
    struct dispatcher dispatcher = {plan};
    *out = (struct option){portfolio_copy(portfolio, arena), .lead = lead, .gap_share = NAN,
                           .gap_providers = BLANK};
    dispatch_all(&dispatcher, &out->portfolio);
    struct purchases purchases = purchases_of(plan, &out->portfolio, &dispatcher.uses, arena);
    struct appraisal appraisal = appraisal_of(plan, purchases, NULL);
    bool is_whole = appraisal.excess == 0;
    for (size_t i = 0; i < dispatcher.uses.count; i++)
        is_whole &= dispatcher.uses.items[i].offer != NULL;
    out->purchases = purchases.items;
    out->purchase_count = purchases.count;
    out->totals = appraisal.totals;
    out->expected_added_cents = out->added_value_cents = appraisal.added_value_cents;
    out->expected_value_cents = appraisal.totals.present_value_cents;
    out->needs = needs_of(plan, purchases, dispatcher.is_over_quota);
    if (purchases.count) {
        roles_assign(plan, out, arena);
        /* Staff and tiers of egress go to whichever purchase comes first. */
        out->totals = ledger_sum(plan, out->purchases, out->purchase_count);
    }
    dispatcher_free(&dispatcher);
    return is_whole && purchases.count;
}

struct placement option_placement(const struct option *option, int workload)
{
    struct placement found = {0};
    double most = -INFINITY;
    for (const struct purchase *p = option->purchases;
         p < option->purchases + option->purchase_count; p++) {
        for (const struct assignment *a = p->assignments; a < p->assignments + p->assignment_count;
             a++) {
            double share =
                a->work_share - (p->bridges && a->first_month < option->purchases->first_month);
            if (a->workload == workload && a->work_share > 0 && share > most) {
                found = (struct placement){p, a};
                most = share;
            }
        }
    }
    return found;
}

int option_gpus(const struct plan *plan, const struct option *option)
{
    int max = 0;
    for (int m = 0; m < plan->horizon_months; m++) {
        int gpus = 0;
        for (const struct purchase *p = option->purchases;
             p < option->purchases + option->purchase_count; p++)
            if (p->role == ROLE_HELD)
                gpus += option->strategy == STRATEGY_HELD ? purchase_gpus(p) : 0;
            else if (p->role != ROLE_FILL_IN)
                gpus += purchase_instances_in(plan, p, m) * p->offer->chips_per_instance;
        max = int_max(max, gpus);
    }
    return int_max(max, purchase_gpus(option->purchases));
}

static int64_t cents_beside_lead(const struct option *option)
{
    return option->totals.total_cents - option->purchases->total_cents;
}

int option_compare(const struct option *a, const struct option *b)
{
    const struct offer *x = a->lead;
    const struct offer *y = b->lead;
    const int64_t pairs[][2] = {{a->needs != 0, b->needs != 0},
                                {a->expected_added_cents, b->expected_added_cents},
                                {a->totals.present_value_cents, b->totals.present_value_cents},
                                {a->provider_count, b->provider_count},
                                {a->strategy, b->strategy},
                                {cents_beside_lead(a), cents_beside_lead(b)},
                                {y->as_of.day, x->as_of.day},
                                {x->purchase, y->purchase},
                                {strcmp(x->provider, y->provider), 0},
                                {y->chips_per_instance, x->chips_per_instance},
                                {a->rank, b->rank}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return order_of(pairs[i][0], pairs[i][1]);
    return 0;
}

int64_t option_added_cents(const struct plan *plan, const struct option *option)
{
    if (!plan->scenario.promises.count)
        return option->totals.total_cents;
    struct cash cash;
    cash_of(plan, option->purchases, option->purchase_count, &cash);
    return option->totals.total_cents - cash.promised_cents;
}

int64_t option_signed_cents(const struct plan *plan, const struct option *option)
{
    int64_t cents = 0;
    for (int i = 0; i < option->purchase_count; i++)
        cents += signing_of(plan, &option->purchases[i]).owed_cents;
    return cents;
}

const char *option_purchase_name(const struct option *option)
{
    bool is_pure = option->strategy == STRATEGY_SINGLE || option->strategy == STRATEGY_HELD;
    return is_pure ? purchase_names[option->lead->purchase] : "mix";
}

bool option_goes_by_lead(const struct option *option)
{
    return option->strategy < STRATEGY_SPLIT ||
           (option->strategy != STRATEGY_HELD && option->lead->origin == ORIGIN_QUOTE &&
            option_rests_on(option, option->lead));
}

bool offer_is_same_deal(const struct offer *a, const struct offer *b)
{
    return a == b || (a->origin == ORIGIN_QUOTE && b->origin == ORIGIN_QUOTE && a->id != BLANK &&
                      a->id == b->id);
}

bool option_uses(const struct option *option, const struct offer *offer)
{
    for (int i = 0; i < option->purchase_count; i++)
        if (offer_is_same_deal(option->purchases[i].offer, offer))
            return true;
    return false;
}

bool option_rests_on(const struct option *option, const struct offer *offer)
{
    for (const struct purchase *p = option->purchases;
         p < option->purchases + option->purchase_count; p++)
        if (p->order_count && offer_is_ordered(p->offer) && !offer_is_same_deal(p->offer, offer))
            return false;
    return option_uses(option, offer);
}

double option_work_share(const struct plan *plan, const struct option *option,
                         const struct offer *offer)
{
    double own[MAX_WORKLOADS] = {0};
    double weights[MAX_WORKLOADS] = {0};
    for (const struct purchase *p = option->purchases;
         p < option->purchases + option->purchase_count; p++) {
        for (const struct assignment *a = p->assignments; a < p->assignments + p->assignment_count;
             a++) {
            own[a->workload] += offer_is_same_deal(p->offer, offer) ? a->work_share : 0;
            weights[a->workload] += a->weight;
        }
    }
    double carried = 0;
    double all = 0;
    for (int w = 0; w < plan->scenario.workload_count; w++) {
        carried += own[w] * weights[w];
        all += weights[w];
    }
    return all > 0 ? carried / all : 0;
}

void option_key_product(const struct option *option, struct key *key)
{
    const struct offer *offer = option->lead;
    key_reset(key);
    key_add_number(key, option->strategy == STRATEGY_HELD);
    if (option->strategy == STRATEGY_HELD)
        return;
    key_add_text(key, offer->provider);
    key_add_text(key, offer->chip);
    key_add_number(key, offer->id);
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
