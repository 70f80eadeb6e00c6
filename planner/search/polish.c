#include "planner/search/polish.h"

#include <math.h>
#include <stdlib.h>

#include "planner/catalog/contract.h"
#include "planner/search/seating.h"

/* A candidate that cannot be bought is given this many times the steps, to find one that can. */
enum { PATIENCE = 8 };

struct polisher {
    struct allocator *a;
    struct market *market;
    struct candidate *best;
    struct candidate trial; /* the same as the best, between changes */
    struct appraisal appraisal;
    double run_hours;
    int64_t first_step;
    int64_t max_steps;
    struct arena scratch;
};

static bool has_time(const struct polisher *p)
{
    return p->market->steps - p->first_step <
               p->max_steps * (p->appraisal.excess > 0 ? PATIENCE : 1) &&
           !plan_is_stopped(p->market->plan);
}

static double run_hours_of(const struct market *market, const struct candidate *candidate)
{
    double hours = 0;
    for (size_t g = 0; g < market->gangs.count; g++)
        hours += candidate->seats[g].route ? candidate->seats[g].route->hours : 0;
    return hours;
}

/* Keeps the trial if it is better, and else undoes it. At the same cost, runs should end sooner. */
static bool judge(struct polisher *p)
{
    arena_reset(&p->scratch);
    struct appraisal appraisal = candidate_cost(p->a, &p->trial, &p->scratch, NULL).appraisal;
    double run_hours = run_hours_of(p->market, &p->trial);
    int order = appraisal_compare(&appraisal, &p->appraisal);
    bool is_better = order < 0 || (order == 0 && run_hours < p->run_hours);
    if (is_better) {
        p->appraisal = appraisal;
        p->run_hours = run_hours;
    }
    candidate_copy(p->market, is_better ? p->best : &p->trial, is_better ? &p->trial : p->best);
    return is_better;
}

/* Changes an order by so many steps. One that falls under the minimum goes. */
static bool change_order(struct polisher *p, const struct source *source, int month, int steps)
{
    struct lot lot = offer_lot(source->offer);
    int before = candidate_ordered(&p->trial, source, month);
    int instances = before + steps * lot.step;
    if (month < int_max(source->ready_month, p->a->scope->free_month) ||
        month >= p->market->plan->horizon_months ||
        source->offer->facts.contract->instances.count || instances > MAX_CHIPS)
        return false;
    if (instances < lot.min)
        instances = steps > 0 ? lot.min : 0;
    candidate_order(&p->trial, (struct booking){source, month, instances});
    return instances != before && instances <= lot.max;
}

static bool judge_if(struct polisher *p, bool is_changed)
{
    if (is_changed && has_time(p))
        return judge(p);
    candidate_copy(p->market, &p->trial, p->best);
    return false;
}

/* Frees the gangs that could use a new order, so that they are seated again. */
static bool unseat_rented(struct polisher *p, const struct source *source, int month)
{
    struct order order = source_order(p->market->plan, source, month, 1);
    bool has_any = false;
    for (size_t g = 0; g < p->market->gangs.count; g++) {
        struct gang gang = p->market->gangs.items[g];
        if (p->trial.seats[g].pool == NO_POOL && source->workloads >> gang.workload & 1 &&
            orders_held(p->market->plan, &order, 1, gang.month)) {
            p->trial.seats[g].route = NULL;
            has_any = true;
        }
    }
    return has_any;
}

/* A change that helps is made again, at twice the size. */
static bool try_resizing(struct polisher *p, const struct source *source, int month, int direction)
{
    bool has_helped = false;
    for (int steps = direction; judge_if(p, change_order(p, source, month, steps)); steps *= 2)
        has_helped = true;
    return has_helped || (direction > 0 && judge_if(p, change_order(p, source, month, 1) &&
                                                           unseat_rented(p, source, month)));
}

/* Moves one step of an order, or all of it, to another month or source. */
static bool try_moving(struct polisher *p, struct booking from, const struct source *source,
                       int month)
{
    const struct offer *offer = source->offer;
    for (int moves_all = 0; moves_all < 2; moves_all++) {
        int before = candidate_ordered(&p->trial, from.source, from.first_month);
        bool is_changed = change_order(p, from.source, from.first_month, moves_all ? -before : -1);
        int left = candidate_ordered(&p->trial, from.source, from.first_month);
        int instances =
            offer_instances_for(offer, (before - left) * from.source->offer->chips_per_instance);
        if (judge_if(p, is_changed && change_order(p, source, month,
                                                   divide_up(instances, offer_lot(offer).step))))
            return true;
        if (!left)
            break;
    }
    return false;
}

static bool try_booking(struct polisher *p, struct booking b, const struct source_list *sources)
{
    if (try_resizing(p, b.source, b.first_month, -1) ||
        try_resizing(p, b.source, b.first_month, 1) ||
        try_moving(p, b, b.source, b.first_month + 1) ||
        try_moving(p, b, b.source, b.first_month - 1))
        return true;
    candidate_order(&p->trial, (struct booking){b.source, b.first_month});
    if (judge_if(p, b.terms || b.instances > offer_lot(b.source->offer).min))
        return true;
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i] != b.source && try_moving(p, b, sources->items[i], b.first_month))
            return true;
    return false;
}

static bool try_orders(struct polisher *p, const struct source_list *sources)
{
    bool has_helped = false;
    for (size_t i = 0; i < p->best->bookings.count && has_time(p); i++)
        if (p->best->bookings.items[i].first_month >= p->a->scope->free_month)
            has_helped |= try_booking(p, p->best->bookings.items[i], sources);
    return has_helped;
}

static bool try_new_orders(struct polisher *p, const struct source_list *sources)
{
    bool has_helped = false;
    for (int m = 0; m < p->market->plan->horizon_months; m++)
        for (size_t i = 0; i < sources->count && has_time(p); i++)
            if (!candidate_ordered(p->best, sources->items[i], m))
                has_helped |= try_resizing(p, sources->items[i], m, 1);
    return has_helped;
}

static bool is_same_seat(struct seat a, struct seat b)
{
    return a.route && a.route->size == b.route->size && a.pool == b.pool &&
           a.route->wait_months == b.route->wait_months &&
           (a.pool != NO_POOL || a.route->source == b.route->source);
}

static bool try_seats(struct polisher *p)
{
    struct arena arena = {0};
    struct supplies supplies = candidate_supplies(p->market, p->best, &arena);
    struct seats seats = {0};
    bool has_helped = false;
    for (size_t g = 0; g < p->market->gangs.count && has_time(p); g++) {
        seats_list(p->a, &supplies, g, &seats);
        for (size_t i = 0; i < seats.count; i++) {
            if (is_same_seat(p->best->seats[g], seats.items[i]))
                continue;
            p->trial.seats[g] = seats.items[i];
            has_helped |= judge_if(p, true);
        }
    }
    free(seats.items);
    arena_free(&arena);
    return has_helped;
}

/* The model's seats can be fractions that round badly together. */
static bool try_seating_afresh(struct polisher *p)
{
    for (size_t g = 0; g < p->market->gangs.count; g++)
        p->trial.seats[g].route = NULL;
    return judge_if(p, p->market->gangs.count > 0);
}

/* To another month, or to none. A promise is best met by the months that fill it most exactly. */
static bool try_moving_preference(struct polisher *p, int workload, int month)
{
    const struct source *source = *candidate_preferred(p->market, p->best, workload, month);
    for (int to = -1; to < p->market->plan->horizon_months && has_time(p); to++) {
        if (to >= 0 && (*candidate_preferred(p->market, p->best, workload, to) ||
                        !(p->market->active[to] >> workload & 1) || to < source->ready_month ||
                        source->only_bridges))
            continue;
        *candidate_preferred(p->market, &p->trial, workload, month) = NULL;
        if (to >= 0)
            *candidate_preferred(p->market, &p->trial, workload, to) = source;
        if (judge(p))
            return true;
    }
    return false;
}

static bool try_preferring(struct polisher *p, int workload, int month)
{
    const struct rentals *rentals = p->a->rentals;
    const struct rental_list *list = &rentals->shortlists[workload];
    const struct source **preferred = candidate_preferred(p->market, &p->trial, workload, month);
    if (*preferred)
        return try_moving_preference(p, workload, month);
    for (const struct rental *r = list->items; r < list->items + list->count; r++) {
        const struct account *account = &rentals->accounts[r->account];
        const struct rental *first = list->items;
        while (first->account != r->account)
            first++;
        if (first != r || !(account->is_subsidised || account->has_fees) ||
            !rentals_are_open(rentals, r->route, month))
            continue;
        *preferred = r->route->source;
        if (judge_if(p, true))
            return true;
    }
    return false;
}

/* A fee for setting up pays only over many months, so it is tried for all of them at once. */
static void try_fees(struct polisher *p)
{
    const struct plan *plan = p->market->plan;
    const struct rentals *rentals = p->a->rentals;
    for (int a = 1; a < rentals->account_count && has_time(p); a++) {
        const struct source *source = rentals->accounts[a].like;
        bool is_changed = false;
        for (int w = 0; rentals->accounts[a].has_fees && w < plan->scenario.workload_count; w++) {
            if (workload_is_gang(plan, w) || source->only_bridges ||
                !rentals_allow(rentals, p->a->scope, source, w))
                continue;
            for (int m = source->ready_month; m < plan->horizon_months; m++)
                *candidate_preferred(p->market, &p->trial, w, m) = source;
            is_changed = true;
        }
        judge_if(p, is_changed);
    }
}

static bool try_preferences(struct polisher *p)
{
    const struct plan *plan = p->market->plan;
    bool has_helped = false;
    for (int m = 0; m < plan->horizon_months; m++) {
        for (int i = 0; i < plan->scenario.workload_count && has_time(p); i++) {
            int w = plan->workload_order[i];
            if (p->market->active[m] >> w & 1 && !workload_is_gang(plan, w))
                has_helped |= try_preferring(p, w, m);
        }
    }
    return has_helped;
}

static void add_source(struct source_list *sources, struct source *source)
{
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i] == source)
            return;
    LIST_APPEND(sources, source);
}

/* An order that no work uses is never kept, however few the steps. */
static struct costing drop_idle_orders(struct polisher *p)
{
    arena_reset(&p->scratch);
    struct costing costing = candidate_cost(p->a, p->best, &p->scratch, NULL);
    for (int i = 0; i < costing.purchases.count; i++) {
        const struct purchase *purchase = &costing.purchases.items[i];
        if (purchase->use_count)
            continue;
        size_t count = p->best->bookings.count;
        for (size_t b = count; b-- > 0;) {
            struct booking booking = p->best->bookings.items[b];
            if (booking.source->offer == purchase->offer &&
                booking.first_month >= p->a->scope->free_month)
                candidate_order(p->best, (struct booking){booking.source, booking.first_month});
        }
        if (p->best->bookings.count < count)
            return drop_idle_orders(p);
    }
    return costing;
}

const struct proposal *polish(struct allocator *a, struct candidate *candidate,
                              const struct source_list *others, int64_t max_steps, double *excess)
{
    struct market *market = a->market;
    struct polisher p = {a, market, candidate, candidate_new(market), .max_steps = max_steps};
    struct source_list sources = {0};
    for (size_t i = 0; i < a->scope->fixed_count; i++)
        candidate_order(candidate, a->scope->fixed[i]);
    for (size_t i = 0; i < candidate->bookings.count; i++)
        add_source(&sources, market->sources.items[candidate->bookings.items[i].source->number]);
    for (size_t i = 0; i < others->count; i++)
        add_source(&sources, others->items[i]);
    struct costing costing = drop_idle_orders(&p);
    p.appraisal = costing.appraisal;
    p.run_hours = run_hours_of(market, candidate);
    p.first_step = market->steps;
    candidate_copy(market, &p.trial, candidate);
    try_seating_afresh(&p);
    try_fees(&p);
    while (has_time(&p)) {
        bool has_helped = try_orders(&p, &sources);
        has_helped |= p.appraisal.excess > 0 && try_new_orders(&p, &sources);
        has_helped |= try_seats(&p);
        has_helped |= try_preferences(&p);
        if (!has_helped && !try_new_orders(&p, &sources))
            break;
    }
    if (market->steps > p.first_step)
        costing = drop_idle_orders(&p);
    const struct proposal *proposal = proposal_of(a, candidate, &costing);
    *excess = costing.appraisal.excess;
    free(sources.items);
    candidate_free(&p.trial);
    arena_free(&p.scratch);
    return proposal;
}
