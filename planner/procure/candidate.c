#include "planner/procure/candidate.h"

#include <stdlib.h>
#include <string.h>

#include "planner/catalog/contract.h"
#include "planner/procure/booking.h"

static size_t preferred_count(const struct market *market)
{
    return (size_t)market->plan->horizon_months * (size_t)market->plan->scenario.workload_count;
}

struct candidate candidate_new(const struct market *market)
{
    return (struct candidate){.seats = alloc_zeroed(market->gangs.count + 1, sizeof(struct seat)),
                              .preferred =
                                  alloc_zeroed(preferred_count(market), sizeof(struct source *))};
}

void candidate_copy(const struct market *market, struct candidate *to, const struct candidate *from)
{
    to->bookings.count = 0;
    for (size_t i = 0; i < from->bookings.count; i++)
        LIST_APPEND(&to->bookings, from->bookings.items[i]);
    memcpy(to->seats, from->seats, market->gangs.count * sizeof *to->seats);
    memcpy(to->preferred, from->preferred, preferred_count(market) * sizeof(struct source *));
}

void candidate_free(struct candidate *candidate)
{
    free(candidate->bookings.items);
    free(candidate->seats);
    free(candidate->preferred);
    *candidate = (struct candidate){0};
}

const struct source **candidate_preferred(const struct market *market,
                                          const struct candidate *candidate, int workload,
                                          int month)
{
    return &candidate->preferred[month * market->plan->scenario.workload_count + workload];
}

/* Bookings are kept in order of source, then of month. This is where one is, or would go. */
static size_t place_of(const struct candidate *candidate, const struct source *source, int month)
{
    size_t place = 0;
    for (const struct booking *b = candidate->bookings.items; place < candidate->bookings.count;
         place++)
        if (b[place].source->number > source->number ||
            (b[place].source == source && b[place].first_month >= month))
            break;
    return place;
}

int candidate_ordered(const struct candidate *candidate, const struct source *source, int month)
{
    size_t place = place_of(candidate, source, month);
    const struct booking *b = candidate->bookings.items;
    return place < candidate->bookings.count && b[place].source == source &&
                   b[place].first_month == month
               ? b[place].instances
               : 0;
}

void candidate_order(struct candidate *candidate, struct booking booking)
{
    size_t place = place_of(candidate, booking.source, booking.first_month);
    size_t after = candidate->bookings.count - place;
    if (!candidate_ordered(candidate, booking.source, booking.first_month)) {
        LIST_APPEND(&candidate->bookings, booking);
        memmove(&candidate->bookings.items[place + 1], &candidate->bookings.items[place],
                after * sizeof booking);
    }
    struct booking *own = &candidate->bookings.items[place];
    *own = booking;
    if (!booking.instances)
        memmove(own, own + 1, (--candidate->bookings.count - place) * sizeof booking);
}

int booking_orders(const struct plan *plan, const struct booking *booking, struct order *out)
{
    if (booking->terms)
        return book_ramp(plan, booking->source, booking->first_month, booking->terms, out);
    *out = source_order(plan, booking->source, booking->first_month, booking->instances);
    return 1;
}

struct supplies candidate_supplies(const struct market *market, const struct candidate *candidate,
                                   struct arena *arena)
{
    size_t room = candidate->bookings.count + (size_t)market->plan->scenario.holdings.count;
    struct supplies all = {arena_zeroed(arena, room, sizeof *all.items),
                           arena_zeroed(arena, room, sizeof(struct source *))};
    for (size_t i = 0; i < market->sources.count && market->sources.items[i]->offer->facts.is_held;
         i++) {
        const struct source *held = all.sources[all.count] = market->sources.items[i];
        all.items[all.count++] = (struct supply){held->offer, held->pool, &held->holding, 1};
    }
    const struct booking *bookings = candidate->bookings.items;
    for (size_t i = 0; i < candidate->bookings.count;) {
        const struct source *source = all.sources[all.count] = bookings[i].source;
        struct order orders[MAX_ORDERS];
        int count = 0;
        for (; i < candidate->bookings.count && bookings[i].source == source; i++) {
            count = bookings[i].terms ? 0 : count;
            count += booking_orders(market->plan, &bookings[i], orders + count);
        }
        all.items[all.count++] =
            (struct supply){source->offer, source->pool,
                            arena_copy(arena, orders, (size_t)count, sizeof *orders), count};
    }
    return all;
}

struct allotment seat_allotment(const struct plan *plan, struct seat seat, int month)
{
    struct allotment allotment = route_allotment(plan, seat.route, month);
    allotment.pool = seat.pool;
    if (seat.pool != NO_POOL)
        allotment.offer = seat.top_up ? seat.top_up->offer : NULL;
    return allotment;
}
