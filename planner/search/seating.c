#include "planner/search/seating.h"

#include <math.h>
#include <stdlib.h>

static void list_pool_seats(const struct allocator *a, const struct source *source,
                            struct gang gang, struct seats *out)
{
    const struct fit *fit = fit_of(a->market, source, gang.workload);
    for (const struct route *route = fit->routes; route < fit->routes + fit->route_count; route++) {
        int start = gang.month + route->wait_months;
        struct seat seat = {route, source->pool};
        if (!allocator_leads(a, gang.workload, start))
            seat.top_up = rentals_top_up(a->rentals, source->pool, gang.workload, start);
        else if (!offer_is_spot(a->lead->offer) &&
                 pool_can_join(&a->market->pools.items[source->pool], a->lead->offer))
            seat.top_up = a->lead;
        if (route->first_month <= gang.month || seat.top_up)
            LIST_APPEND(out, seat);
    }
}

void seats_list(const struct allocator *a, const struct supplies *supplies, size_t index,
                struct seats *out)
{
    struct gang gang = a->market->gangs.items[index];
    const struct rental_list *list = &a->rentals->shortlists[gang.workload];
    out->count = 0;
    for (int i = 0; i < supplies->count; i++)
        if (supplies->sources[i]->workloads >> gang.workload & 1)
            list_pool_seats(a, supplies->sources[i], gang, out);
    const struct fit *lead = a->lead ? fit_of(a->market, a->lead, gang.workload) : NULL;
    size_t before = out->count;
    for (int i = 0; lead && i < lead->route_count; i++) {
        if (gang.month + lead->routes[i].wait_months >= a->lead_month)
            LIST_APPEND(out, ((struct seat){&lead->routes[i], NO_POOL}));
    }
    if (allocator_leads(a, gang.workload, gang.month) ||
        (out->count > before && !a->lead_is_not_awaited))
        return;
    out->count = before;
    for (const struct rental *r = list->items; r < list->items + list->count; r++)
        if (rentals_are_open(a->rentals, r->route, gang.month))
            LIST_APPEND(out, ((struct seat){r->route, NO_POOL}));
}

/* The chips that the gangs seated so far have taken, by month. */
struct house {
    const struct allocator *a;
    const struct supplies *supplies;
    double *from_pools;    /* by the place of the pool's first supply */
    double *from_accounts; /* by account */
};

static double *taken_from_pool(const struct house *h, int pool, int month)
{
    int place = 0;
    while (h->supplies->items[place].pool != pool)
        place++;
    return &h->from_pools[place * h->a->market->plan->horizon_months + month];
}

/* NULL if the rental cannot run out. */
static double *taken_from_rental(const struct house *h, const struct source *rental, int month,
                                 double *max_chips)
{
    const struct rentals *rentals = h->a->rentals;
    if (rental == h->a->lead)
        return NULL;
    int account = rentals->account_of[rental->number];
    *max_chips = rentals->accounts[account].max_chips;
    return isinf(*max_chips)
               ? NULL
               : &h->from_accounts[account * h->a->market->plan->horizon_months + month];
}

static double rented_usd(const struct house *h, struct seat seat, double chips, double hours)
{
    const struct offer *offer = seat.top_up->offer;
    double hour_usd =
        offer_is_ordered(offer)
            ? double_max(1, (double)seat.top_up->price_micros / MICROS_PER_USD)
            : fit_rates(h->a->market, seat.top_up, seat.route->workload)->instance_hour_usd;
    return lot_round_up(offer_lot(offer), offer_instances_for(offer, chips)) * hours * hour_usd;
}

/* What a seat would add, or INFINITY if there is no room for it. `takes` books the room. */
static double seat_usd(const struct house *h, struct seat seat, int due_month, bool takes)
{
    const struct plan *plan = h->a->market->plan;
    struct allotment allotment = route_allotment(plan, seat.route, due_month);
    const struct source *rental = seat.pool == NO_POOL ? seat.route->source : seat.top_up;
    double usd = route_usd(plan, seat.route, due_month, PRICED_ALONE);
    double pooled = 0;
    int end =
        int_min(plan->horizon_months, plan_end_month(plan, allotment.first_month, allotment.hours));
    for (int m = allotment.first_month; m < end; m++) {
        double left = seat.route->size->held_chips;
        double chips = 0;
        if (seat.pool != NO_POOL &&
            allocator_pool_source(h->a, h->supplies, seat.pool, allotment.workload, m, &chips)) {
            double *taken = taken_from_pool(h, seat.pool, m);
            chips = double_min(left, chips - *taken);
            *taken += takes ? chips : 0;
            left -= chips;
            pooled += chips;
        }
        if (left < SLIVER)
            continue;
        double *taken = rental ? taken_from_rental(h, rental, m, &chips) : NULL;
        if (!rental || (taken && *taken + left > chips))
            return INFINITY;
        if (taken && takes)
            *taken += left;
        if (seat.pool != NO_POOL)
            usd += rented_usd(h, seat, left,
                              plan_hours_in(plan, allotment.first_month, allotment.hours, m));
    }
    return seat.pool != NO_POOL && pooled == 0 ? (double)INFINITY : usd;
}

/* What a seat is chosen by. A commitment has to be bought for its chips, and a fee paid. */
static double seat_score(const struct house *h, struct seat seat, int due_month)
{
    const double much = 1e9;
    const struct source *source = seat.route->source;
    double usd = seat_usd(h, seat, due_month, false);
    if (seat.pool != NO_POOL)
        return usd;
    if (h->a->lead && source == h->a->lead)
        return offer_is_ordered(source->offer) && !isinf(usd)
                   ? much * offer_instances_for(source->offer, seat.route->size->held_chips) +
                         seat.route->hours
                   : usd;
    return usd + (rentals_account(h->a->rentals, source)->has_fees ? much : 0);
}

static bool is_in_scope(const struct allocator *a, const struct source *source)
{
    return !source || source == a->lead || offer_is_ordered(source->offer) ||
           scope_has(a->market, a->scope, source);
}

void seats_fill(const struct allocator *a, const struct supplies *supplies,
                struct candidate *candidate)
{
    const struct market *market = a->market;
    size_t months = (size_t)market->plan->horizon_months;
    if (!market->gangs.count)
        return;
    double *taken =
        alloc_zeroed((size_t)(supplies->count + a->rentals->account_count) * months, sizeof *taken);
    struct house house = {a, supplies, taken, taken + (size_t)supplies->count * months};
    struct seats seats = {0};
    for (size_t g = 0; g < market->gangs.count; g++) {
        struct seat *seat = &candidate->seats[g];
        int month = market->gangs.items[g].month;
        if (seat->route && is_in_scope(a, seat->route->source) && is_in_scope(a, seat->top_up) &&
            !isinf(seat_usd(&house, *seat, month, false)))
            seat_usd(&house, *seat, month, true);
        else
            *seat = (struct seat){0};
    }
    for (size_t g = 0; g < market->gangs.count; g++) {
        struct seat *seat = &candidate->seats[g];
        int month = market->gangs.items[g].month;
        double least = INFINITY;
        if (seat->route)
            continue;
        seats_list(a, supplies, g, &seats);
        for (size_t i = 0; i < seats.count; i++) {
            double score = seat_score(&house, seats.items[i], month);
            *seat = score < least ? seats.items[i] : *seat;
            least = double_min(least, score);
        }
        if (seat->route)
            seat_usd(&house, *seat, month, true);
    }
    free(seats.items);
    free(taken);
}
