#include "planner/search/floors.h"

#include <math.h>
#include <stdlib.h>

#include "planner/catalog/contract.h"

/* The order of two routes for a gang changes from month to month by far less than this factor. */
#define SURELY_DEARER 1.5

struct floors {
    struct month_floors *months[MAX_WORKLOADS];
    struct whole_month *wholes[MAX_WORKLOADS];
    struct gang_floors *gangs;
};

static struct floors *floors_of(struct rentals *rentals)
{
    struct market *market = rentals->market;
    size_t months = (size_t)market->plan->horizon_months;
    if (rentals->floors)
        return rentals->floors;
    struct floors *floors = rentals->floors = arena_zeroed(&market->arena, 1, sizeof *floors);
    floors->gangs = arena_zeroed(&market->arena, market->gangs.count, sizeof *floors->gangs);
    for (int w = 0; w < market->plan->scenario.workload_count; w++) {
        if (workload_is_gang(market->plan, w))
            continue;
        floors->months[w] = arena_zeroed(&market->arena, months, sizeof **floors->months);
        floors->wholes[w] = arena_zeroed(&market->arena, months, sizeof **floors->wholes);
    }
    return floors;
}

/* A workload's load-duration curve in one month. */
struct curve {
    const struct plan *plan;
    int month;
    int steps;
    const double *hours;
    double loads[HOURS_PER_WEEK];
};

static void find_curve(const struct market *market, int workload, int month, struct curve *out)
{
    const struct load_profile *profile = &market->plan->load_profile;
    out->plan = market->plan;
    out->month = month;
    out->steps = profile->step_count[workload];
    out->hours = market_step_hours(market, workload, month);
    for (int step = 0; step < out->steps; step++)
        out->loads[step] =
            profile->step_level[workload][step] * profile->month_level[workload][month];
}

/* For an hour at the top load, with nothing rounded. No hour costs less in proportion to its load.
 */
static double unrounded_usd(const struct curve *curve, const struct route *route)
{
    const struct offer *offer = route->source->offer;
    if (!route->size->hardware)
        return route_hour_usd(curve->plan, route, curve->month, 1, 0);
    return sizing_unrounded_chips(route->size) / offer->chips_per_instance *
           route->instance_hour_usd * route_price_factor(curve->plan, route, curve->month) *
           curve->plan->discount[curve->month + contract_payment_months(offer)];
}

static bool could_undercut(const struct curve *curve, const struct route *route, const double *usd)
{
    double least = unrounded_usd(curve, route);
    for (int step = 0; step < curve->steps; step++)
        if (least * curve->loads[step] < usd[step])
            return true;
    return false;
}

static void lower_floors(const struct curve *curve, const struct route *route,
                         struct step_floors *floors, bool is_first)
{
    for (int step = 0; step < curve->steps; step++) {
        double chips = route_chips(curve->plan, route, curve->loads[step]);
        double usd = route_hour_usd(curve->plan, route, curve->month, curve->loads[step], chips);
        floors->usd[step] = is_first ? usd : double_min(usd, floors->usd[step]);
        floors->chips[step] = is_first ? chips : double_min(chips, floors->chips[step]);
    }
}

const struct month_floors *floors_of_month(struct rentals *rentals, int workload, int month)
{
    struct month_floors *known = &floors_of(rentals)->months[workload][month];
    struct arena *arena = &rentals->market->arena;
    const struct rental_list *all = &rentals->all[workload];
    if (known->items)
        return known;
    struct curve curve;
    struct step_floors *by_account =
        alloc_zeroed((size_t)rentals->account_count, sizeof *by_account);
    find_curve(rentals->market, workload, month, &curve);
    for (const struct rental *rental = all->items; rental < all->items + all->count; rental++) {
        struct step_floors *own = &by_account[rental->account];
        const double *to_beat = own->usd || rentals->accounts[rental->account].is_subsidised
                                    ? own->usd
                                    : by_account->usd;
        if (!rentals_are_open(rentals, rental->route, month) ||
            (to_beat && isinf(rentals->accounts[rental->account].max_chips) &&
             !could_undercut(&curve, rental->route, to_beat)) ||
            (by_account->usd && !rentals->accounts[rental->account].is_subsidised &&
             !could_undercut(&curve, rental->route, by_account->usd)))
            continue;
        bool is_first = !own->usd;
        if (is_first) {
            double *cells = arena_zeroed(arena, 2 * (size_t)curve.steps, sizeof *cells);
            *own = (struct step_floors){rental->account, rental->route->source, cells,
                                        cells + curve.steps};
        }
        lower_floors(&curve, rental->route, own, is_first);
    }
    for (int account = 0; account < rentals->account_count; account++)
        if (by_account[account].usd)
            by_account[known->count++] = by_account[account];
    known->items =
        arena_copy(arena, by_account, (size_t)int_max(1, known->count), sizeof *by_account);
    free(by_account);
    return known;
}

/* The least that a month on one route can cost, if any share of any hour could be handed to
 * something else for `steepness` times its floor. INFINITY keeps it all on the route. */
static double month_usd(const struct market *market, const struct curve *curve,
                        const struct route *route, const double *floor_usd, double steepness)
{
    const struct offer *offer = route->source->offer;
    struct lot lot = offer_lot(offer);
    bool rounds = route->size->hardware &&
                  !kind_has_backlog(plan_workload(curve->plan, route->workload)->kind) &&
                  route_least_pricing(market, route, curve->month) == PRICED_ALONE;
    double sum = 0;
    for (int step = 0; step < curve->steps; step++) {
        double load = curve->loads[step];
        double chips = route_chips(curve->plan, route, load);
        double handed_usd = isinf(steepness) ? steepness : steepness * floor_usd[step];
        int instances = rounds ? lot_round_up(lot, offer_instances_for(offer, chips)) : 0;
        double usd = route_hour_usd(curve->plan, route, curve->month, load,
                                    rounds ? instances * offer->chips_per_instance : chips);
        if (instances > lot.min && !isinf(steepness)) {
            double share = (instances - lot.step) * offer->chips_per_instance / chips;
            usd = double_min(usd,
                             share * route_hour_usd(curve->plan, route, curve->month, load, chips) +
                                 (1 - share) * handed_usd);
        }
        sum += curve->hours[step] * double_min(usd, handed_usd);
    }
    return sum;
}

static double month_usd_at_least(const struct curve *curve, const struct route *route,
                                 const double *floor_usd, double steepness)
{
    double least = unrounded_usd(curve, route);
    double sum = 0;
    for (int step = 0; step < curve->steps; step++)
        sum += curve->hours[step] * (isinf(steepness) ? least * curve->loads[step]
                                                      : double_min(least * curve->loads[step],
                                                                   steepness * floor_usd[step]));
    return sum;
}

struct whole_month floors_of_whole_month(struct rentals *rentals, int workload, int month)
{
    const double max_steepness = 200;
    struct whole_month *known = &floors_of(rentals)->wholes[workload][month];
    const struct rental_list *all = &rentals->all[workload];
    const double *floor_usd = floors_of_month(rentals, workload, month)->items->usd;
    if (known->steepness > 0)
        return *known;
    struct curve curve;
    find_curve(rentals->market, workload, month, &curve);
    *known = (struct whole_month){INFINITY, INFINITY};
    for (int finds_steepness = 0; finds_steepness < 2; finds_steepness++) {
        for (const struct rental *rental = all->items; rental < all->items + all->count; rental++) {
            const struct route *route = rental->route;
            if (rental->account != PLAIN_ACCOUNT || !rentals_are_open(rentals, route, month) ||
                month_usd_at_least(&curve, route, floor_usd, known->steepness) >= known->usd)
                continue;
            double usd = month_usd(rentals->market, &curve, route, floor_usd, known->steepness);
            while (usd < known->usd * (1 - 1e-7) && known->steepness < max_steepness) {
                known->steepness = 2 * known->steepness - 1;
                usd = month_usd(rentals->market, &curve, route, floor_usd, known->steepness);
            }
            known->usd = double_min(known->usd, usd);
        }
        known->steepness = finds_steepness ? known->steepness : 1.05;
    }
    return *known;
}

static bool is_no_better(const struct rentals *rentals, const struct gang_floor *a,
                         const struct gang_floor *than)
{
    return (a->account == than->account ||
            (than->account == PLAIN_ACCOUNT && !rentals->accounts[a->account].is_subsidised)) &&
           a->usd >= than->usd && a->chips >= than->chips &&
           a->first_month_usd >= than->first_month_usd;
}

static void offer_floor(const struct rentals *rentals, struct gang_floors *kept,
                        struct gang_floor floor)
{
    size_t count = 0;
    for (size_t i = 0; i < kept->count; i++)
        if (is_no_better(rentals, &floor, &kept->items[i]))
            return;
    for (size_t i = 0; i < kept->count; i++) {
        const struct gang_floor *old = &kept->items[i];
        if (!is_no_better(rentals, old, &floor))
            kept->items[count++] = *old;
        else if (old->account == floor.account && floor.chips + floor.first_month_usd == 0)
            floor.cheapest = old->cheapest;
    }
    kept->count = count;
    LIST_APPEND(kept, floor);
}

const struct gang_floors *floors_of_gang(struct rentals *rentals, size_t gang)
{
    struct market *market = rentals->market;
    const struct plan *plan = market->plan;
    struct gang_floors *known = &floors_of(rentals)->gangs[gang];
    int month = market->gangs.items[gang].month;
    const struct rental_list *all = &rentals->all[market->gangs.items[gang].workload];
    bool has_cash_limit = !isnan(plan->scenario.limits.monthly_cash_usd);
    if (known->items)
        return known;
    struct gang_floors kept = {0};
    double plain_usd = INFINITY;
    for (const struct rental *rental = all->items; rental < all->items + all->count; rental++) {
        const struct route *route = rental->route;
        const struct account *account = &rentals->accounts[rental->account];
        if (!rentals_are_open(rentals, route, month) ||
            (route->floor_usd > SURELY_DEARER * plain_usd && !account->is_subsidised &&
             !(has_cash_limit && plan_is_run(plan, route->workload))))
            continue;
        enum pricing pricing = route_least_pricing(market, route, month);
        int due_month = month;
        int start_month = month + route->wait_months;
        offer_floor(rentals, &kept,
                    (struct gang_floor){
                        route, route, rental->account, pricing,
                        route_usd(plan, route, month, pricing),
                        isinf(account->max_chips) ? 0 : route->size->held_chips,
                        !has_cash_limit ? 0
                        : offer_is_block(route->source->offer)
                            ? route_usd(plan, route, month, pricing)
                            : route_month_usd(plan, route, due_month, start_month, pricing)});
        if (rental->account == PLAIN_ACCOUNT)
            plain_usd = double_min(plain_usd, route->total_usd);
    }
    known->items = arena_zeroed(&market->arena, kept.count + 1, sizeof *kept.items);
    for (; known->count < kept.count; known->count++)
        known->items[known->count] = kept.items[known->count];
    free(kept.items);
    return known;
}
