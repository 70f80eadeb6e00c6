#include "planner/search/exchange.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "planner/catalog/contract.h"

/* A source is tried if its chips cost less than this many times the cheapest, for some workload. */
#define MAX_DEARNESS 2.0
/* An order grows until so many sizes in a row have done no better. */
enum { MAX_MISSES = 2, MAX_STEPS_DROPPED = 2 };
/* A single term of a quote with credits is tried this many months apart. */
enum { CREDIT_STRIDE_MONTHS = 3 };

struct contender {
    struct source *source;
    double dearness;
};

/* In which the source is ready, and has work to carry. */
static int first_month_of(const struct market *market, const struct scope *scope,
                          const struct source *source)
{
    int month = int_max(source->ready_month, scope->free_month);
    while (month < market->plan->horizon_months && !(market->active[month] & source->workloads))
        month++;
    return month;
}

/* Of an order that starts in a month, within the horizon. */
static int months_of(const struct plan *plan, const struct source *source, int month)
{
    int left = plan->horizon_months - month;
    return offer_is_owned(source->offer) ? left : int_min(left, source->offer->term_months);
}

/* In proportion to what a workload costs on a source that is busy in every hour. INFINITY if it
 * cannot go there. */
static double busy_cost(const struct rentals *rentals, const struct scope *scope,
                        const struct source *source, int workload, enum pricing pricing)
{
    struct market *market = rentals->market;
    const struct offer *offer = source->offer;
    int month = first_month_of(market, scope, source);
    if (!offer_is_ordered(offer) || offer->facts.is_held || source->undercut_by ||
        offer->facts.contract->instances.count || month >= market->plan->horizon_months ||
        !scope_has(market, scope, source) || !rentals_allow(rentals, scope, source, workload))
        return INFINITY;
    const struct fit *fit = fit_of(market, source, workload);
    double least = INFINITY;
    for (const struct route *r = fit->routes; r < fit->routes + fit->route_count; r++) {
        double instances =
            pricing == PRICED_AT_FLOOR
                ? r->size->held_chips / offer->chips_per_instance
                : lot_round_up(offer_lot(offer), offer_instances_for(offer, r->size->held_chips));
        least = double_min(least, instances * double_max(1, r->hours));
    }
    return least * double_max(SLIVER, source_order_usd(market, source, month)) /
           months_of(market->plan, source, month);
}

static int cheaper_first(const void *left, const void *right)
{
    const struct contender *a = left;
    const struct contender *b = right;
    if (a->dearness != b->dearness)
        return a->dearness < b->dearness ? -1 : 1;
    return a->source->number - b->source->number;
}

struct source_list exchange_contenders(struct market *market, const struct scope *scope)
{
    const struct rentals *rentals = rentals_of(market, scope);
    size_t count = market->sources.count;
    struct contender *all = alloc_zeroed(count + 1, sizeof *all);
    double *costs = alloc_zeroed(count + 1, sizeof *costs);
    struct source_list chosen = {0};
    for (size_t i = 0; i < count; i++)
        all[i] = (struct contender){market->sources.items[i], INFINITY};
    for (int w = 0; w < market->plan->scenario.workload_count; w++) {
        for (enum pricing pricing = PRICED_ALONE; pricing <= PRICED_AT_FLOOR; pricing++) {
            double least = INFINITY;
            for (size_t i = 0; i < count; i++) {
                costs[i] = busy_cost(rentals, scope, all[i].source, w, pricing);
                least = double_min(least, costs[i]);
            }
            for (size_t i = 0; i < count && least > 0 && !isinf(least); i++)
                all[i].dearness = double_min(all[i].dearness, costs[i] / least);
        }
    }
    qsort(all, count, sizeof *all, cheaper_first);
    for (size_t i = 0; i < count && all[i].dearness < MAX_DEARNESS; i++)
        LIST_APPEND(&chosen, all[i].source);
    free(costs);
    free(all);
    return chosen;
}

/* Terms of one source, back to back. */
struct exchange {
    const struct source *dropped; /* or NULL */
    int dropped_steps;            /* from each of its orders */
    const struct source *added;
    int first_month;
    int end_month;
    int lots; /* the first is the minimum, and each other is a step */
};

struct exchanger {
    struct allocator *a;
    const struct plan *plan;
    struct candidate *current;
    struct candidate trial;
    struct candidate best;
    double best_cents;
    int64_t last_step;
    struct arena scratch;
};

static bool has_time(const struct exchanger *x)
{
    return x->a->market->steps < x->last_step && !plan_is_stopped(x->plan);
}

/* What the trial adds, with what its providers have to save. INFINITY if it cannot be bought. */
static double trial_cents(struct exchanger *x)
{
    const struct scenario *scenario = &x->plan->scenario;
    arena_reset(&x->scratch);
    struct costing costing = candidate_cost(x->a, &x->trial, &x->scratch, NULL);
    if (costing.appraisal.excess > 0)
        return INFINITY;
    int providers = costing_provider_count(x->a->market, &costing);
    if (scenario->limits.max_providers != BLANK && providers > scenario->limits.max_providers)
        return INFINITY;
    return (double)costing.appraisal.added_value_cents +
           (scenario->accept >> NEED_MORE_PROVIDERS & 1
                ? 0
                : providers * provider_saving_cents(x->plan, &costing.appraisal));
}

/* A last term is left out if most of it would lie beyond the end. */
static bool make_trial(struct exchanger *x, struct exchange e)
{
    struct lot lot = offer_lot(e.added->offer);
    candidate_copy(x->a->market, &x->trial, x->current);
    for (int m = x->a->scope->free_month; e.dropped && m < x->plan->horizon_months; m++) {
        struct lot own = offer_lot(e.dropped->offer);
        int before = candidate_ordered(&x->trial, e.dropped, m);
        int left = before - int_min(before, e.dropped_steps) * own.step;
        if (before)
            candidate_order(&x->trial, (struct booking){e.dropped, m, left < own.min ? 0 : left});
    }
    for (int m = e.first_month; m < e.end_month; m += months_of(x->plan, e.added, m)) {
        int before = candidate_ordered(&x->trial, e.added, m);
        int instances = (before ? before : lot.min - lot.step) + e.lots * lot.step;
        if (instances > int_min(lot.max, MAX_CHIPS))
            return false;
        if (m == e.first_month || 2 * (e.end_month - m) > e.added->offer->term_months)
            candidate_order(&x->trial, (struct booking){e.added, m, instances});
    }
    for (size_t g = 0; g < x->a->market->gangs.count; g++)
        x->trial.seats[g].route = NULL;
    return true;
}

static void try_sizes(struct exchanger *x, struct exchange e)
{
    double least_cents = INFINITY;
    int misses = 0;
    for (e.lots = 1; misses < MAX_MISSES && has_time(x) && make_trial(x, e);
         e.lots += 1 + e.lots / 4) {
        double cents = trial_cents(x);
        misses = cents < least_cents ? 0 : misses + 1;
        least_cents = double_min(cents, least_cents);
        if (cents < x->best_cents) {
            x->best_cents = cents;
            candidate_copy(x->a->market, &x->best, &x->trial);
        }
    }
}

/* Whether a holding or an order runs out as a month begins, and is not renewed. */
static bool supply_ends(const struct exchanger *x, int month)
{
    const struct source_list *sources = &x->a->market->sources;
    for (size_t i = 0; i < sources->count && sources->items[i]->offer->facts.is_held; i++) {
        struct order held = sources->items[i]->holding;
        if (plan_end_month(x->plan, held.first_month, held.hours) == month)
            return true;
    }
    for (size_t i = 0; i < x->current->bookings.count; i++) {
        struct booking b = x->current->bookings.items[i];
        if (b.first_month + months_of(x->plan, b.source, b.first_month) == month &&
            !candidate_ordered(x->current, b.source, month))
            return true;
    }
    return false;
}

static void try_adding(struct exchanger *x, const struct source *source)
{
    int horizon = x->plan->horizon_months;
    int first = first_month_of(x->a->market, x->a->scope, source);
    for (int m = first; m < horizon; m++) {
        if (m == first || supply_ends(x, m))
            try_sizes(x, (struct exchange){.added = source, m, horizon});
        if (source->offer->credits_micros > 0 && (m - first) % CREDIT_STRIDE_MONTHS == 0)
            try_sizes(x, (struct exchange){.added = source, m, m + 1});
    }
}

/* In place of each source's orders: for the same months, and for all. */
static void try_replacing(struct exchanger *x, const struct source *source)
{
    const struct booking *b = x->current->bookings.items;
    int horizon = x->plan->horizon_months;
    int first = first_month_of(x->a->market, x->a->scope, source);
    for (size_t i = 0, end = 0; i < x->current->bookings.count; i = end) {
        struct lot lot = offer_lot(b[i].source->offer);
        int spare_steps = 0;
        for (; end < x->current->bookings.count && b[end].source == b[i].source; end++)
            spare_steps =
                int_max(spare_steps, b[end].terms ? 0 : (b[end].instances - lot.min) / lot.step);
        int last = b[end - 1].first_month;
        int from = int_max(first, b[i].first_month);
        int to = last + months_of(x->plan, b[i].source, last);
        if (!(b[i].source->workloads & source->workloads))
            continue;
        if (from < to)
            try_sizes(x, (struct exchange){b[i].source, INT_MAX, source, from, to});
        for (int steps = 1;
             from < to && source != b[i].source && steps <= int_min(spare_steps, MAX_STEPS_DROPPED);
             steps++)
            try_sizes(x, (struct exchange){b[i].source, steps, source, from, to});
        if (from > first || to < horizon)
            try_sizes(x, (struct exchange){b[i].source, INT_MAX, source, first, horizon});
    }
}

void exchange_orders(struct allocator *a, struct candidate *candidate,
                     const struct source_list *contenders, int64_t max_steps)
{
    struct market *market = a->market;
    struct exchanger x = {a,
                          market->plan,
                          candidate,
                          candidate_new(market),
                          candidate_new(market),
                          .last_step = market->steps + max_steps};
    candidate_copy(market, &x.trial, candidate);
    x.best_cents = trial_cents(&x);
    for (size_t turn = 0, end = contenders->count; turn < end && has_time(&x); turn++) {
        double before_cents = x.best_cents;
        try_adding(&x, contenders->items[turn % contenders->count]);
        try_replacing(&x, contenders->items[turn % contenders->count]);
        if (x.best_cents < before_cents) {
            candidate_copy(market, candidate, &x.best);
            end = turn + 1 + contenders->count;
        }
    }
    candidate_free(&x.trial);
    candidate_free(&x.best);
    arena_free(&x.scratch);
}
