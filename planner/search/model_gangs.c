/* Gangs in the model.
 *
 *   a gang's seats                   = 1, each a size on a pool or on a rental
 *   a seat on a pool, in each month  <= its committed part and its rented part
 *
 * In a coarse model, a gang that keeps within its month is shared out like standing work. It has
 * one column for each fleet, with the fewest chips and the fewest chip-hours of any of its sizes.
 * Where no bound is wanted, all of a workload's gangs in a stretch go together. */
#include <math.h>
#include <stdlib.h>

#include "planner/catalog/contract.h"
#include "planner/search/model_parts.h"

/* Most of what one seat loses, another gains. */
enum { SEATS_TO_A_STAKE = 4 };

/* A gang while its seats are added. */
struct seating {
    size_t index;
    size_t end; /* of those that go with it */
    struct gang gang;
    int row;
    int staff_row;
    bool is_shared_out;
    bool has_seat;
    double stake;
    double *chips; /* by fleet, of its largest seat there */
};

static void add_seat(struct purchasing_model *model, struct seating *s, int group, struct seat seat)
{
    int column = program_column(&model->program, group,
                                s->is_shared_out ? VALUES_CONTINUOUS : VALUES_INTEGER, 1);
    LIST_APPEND(&model->meanings,
                ((struct meaning){MEANS_SEAT, column, .gang = s->index, s->end, seat}));
    program_put(&model->program, s->row, 1);
    program_stake(&model->program, s->stake / SEATS_TO_A_STAKE);
    s->has_seat = true;
}

static void note_chips(struct purchasing_model *model, struct seating *s, const struct fleet *fleet,
                       double chips)
{
    double *most = &s->chips[fleet - model->fleets.items];
    *most = double_max(*most, chips);
}

static struct fleet *fleet_of_rental(struct purchasing_model *model, const struct source *rental)
{
    int account = model->rentals->account_of[rental->number];
    return account == PLAIN_ACCOUNT ? NULL : &model->fleets.items[model->fleet_of_account[account]];
}

static void add_rented_seat(struct purchasing_model *model, struct seating *s,
                            const struct gang_floor *floor)
{
    const struct plan *plan = model->plan;
    const struct route *route = floor->route;
    struct fleet *fleet = fleet_of_rental(model, route->source);
    add_seat(model, s, fleet ? fleet->group : ROOT_GROUP, (struct seat){floor->cheapest, NO_POOL});
    if (fleet)
        note_chips(model, s, fleet, route->size->held_chips);
    for (size_t g = s->index; g < s->end; g++) {
        int due = model->market->gangs.items[g].month;
        struct allotment a = route_allotment(plan, route, due);
        for (int m = a.first_month, end = plan_end_month(plan, m, a.hours); m < end; m++) {
            if (fleet)
                model_use_for_gang(model, fleet, NO_POOL, m,
                                   plan_hours_in(plan, a.first_month, a.hours, m),
                                   a.size->held_chips);
            model_charge(model, fleet ? route->source : NULL, route_paid_month(route, due, m),
                         route_month_usd(plan, route, due, m, floor->pricing));
        }
    }
}

/* A pool's route, at the prices of the rental that makes it up. It points to `fit`. */
static struct route route_made_up_by(const struct purchasing_model *model,
                                     const struct route *route, const struct source *top_up,
                                     struct fit *fit)
{
    struct route rented = *route;
    *fit = (struct fit){.rates = *fit_rates(model->market, top_up, route->workload)};
    rented.source = top_up;
    rented.fit = fit;
    rented.instance_hour_usd = fit->rates.instance_hour_usd;
    return rented;
}

/* The part of a seat that its pool's on-demand machines make up in one month. */
static void add_rented_part(struct purchasing_model *model, struct seating *s, struct seat seat,
                            int row, int month)
{
    const struct plan *plan = model->plan;
    const struct offer *offer = seat.top_up->offer;
    struct fit fit;
    struct route rented = route_made_up_by(model, seat.route, seat.top_up, &fit);
    struct allotment a = route_allotment(plan, seat.route, s->gang.month);
    struct fleet *fleet = fleet_of_rental(model, seat.top_up);
    program_column(&model->program, model->pools[seat.pool].group, VALUES_CONTINUOUS, 1);
    program_put(&model->program, row, -1);
    model_charge(model, fleet ? seat.top_up : NULL, month + contract_payment_months(offer),
                 route_month_usd(plan, &rented, s->gang.month, month, PRICED_AT_FLOOR));
    if (!fleet)
        return;
    note_chips(model, s, fleet, a.size->held_chips);
    program_open(&model->program, fleet->group);
    model_use_for_gang(model, fleet, NO_POOL, month,
                       plan_hours_in(plan, a.first_month, a.hours, month), a.size->held_chips);
}

/* The most that a pool and its top-up could hold in a month. A part of a seat that can never be
 * whole would only mislead the relaxation. */
static double most_chips(const struct purchasing_model *model, struct seat seat, int month)
{
    const struct source_list *sources = &model->market->pools.items[seat.pool].sources;
    double chips = 0;
    double early_chips = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const struct source *source = sources->items[i];
        if (source->offer->facts.is_held)
            chips += orders_held(model->plan, &source->holding, 1, month);
        else if (model->group_of_source[source->number] && source->ready_month <= month)
            *(month < source->large_ready_month ? &early_chips : &chips) +=
                scope_most_chips(model->market, model->scope, source->offer);
    }
    return chips + double_min(early_chips, LARGE_COMMITMENT_CHIPS) +
           (seat.top_up ? scope_most_chips(model->market, model->scope, seat.top_up->offer) : 0);
}

static void add_pool_seat(struct purchasing_model *model, struct seating *s,
                          const struct route *route)
{
    const struct plan *plan = model->plan;
    struct program *program = &model->program;
    struct allotment a = route_allotment(plan, route, s->gang.month);
    int pool = route->source->pool;
    int group = model->pools[pool].group;
    struct fleet *fleet = &model->fleets.items[model->pools[pool].fleet];
    struct seat seat = {route, pool,
                        rentals_top_up(model->rentals, pool, a.workload, a.first_month)};
    int rows[MAX_HORIZON_MONTHS + 1];
    int end = int_min(plan->horizon_months, plan_end_month(plan, a.first_month, a.hours));
    if (a.size->held_chips > most_chips(model, seat, a.first_month) + SLIVER)
        return;
    add_seat(model, s, group, seat);
    if (!seat.top_up && a.first_month < plan->horizon_months)
        model_use_staff(model, fleet, a.first_month,
                        route->wait_months ? &(int){NO_ROW} : &s->staff_row);
    note_chips(model, s, fleet, a.size->held_chips);
    for (int m = a.first_month; seat.top_up && m < end; m++)
        program_put(program, rows[m] = program_row(program, group, ROW_CAPACITY, 0), 1);
    for (int m = a.first_month; m < end; m++) {
        if (seat.top_up) {
            add_rented_part(model, s, seat, rows[m], m);
            program_column(program, group, VALUES_CONTINUOUS, 1);
            program_put(program, rows[m], -1);
        }
        model_use_for_gang(model, fleet, pool, m, plan_hours_in(plan, a.first_month, a.hours, m),
                           a.size->held_chips);
        model_charge(model, route->source, route_paid_month(route, s->gang.month, m),
                     route_month_usd(plan, route, s->gang.month, m, PRICED_AT_FLOOR));
    }
}

/* Of a pool's sources that would give the same seats, only the cheapest to use is taken. */
static bool gives_new_seats(const struct purchasing_model *model, const struct seating *s,
                            const struct source_list *sources, size_t own)
{
    const struct route *route =
        fit_of(model->market, sources->items[own], s->gang.workload)->routes;
    double usd = route_usd(model->plan, route, s->gang.month, PRICED_AT_FLOOR);
    for (size_t i = 0; i < sources->count; i++) {
        const struct source *other = sources->items[i];
        if (i == own || !model->group_of_source[other->number] ||
            !rentals_allow(model->rentals, model->scope, other, s->gang.workload))
            continue;
        const struct fit *fit = fit_of(model->market, other, s->gang.workload);
        if (!fit->route_count || fit->routes->wait_months != route->wait_months ||
            other->large_ready_month != sources->items[own]->large_ready_month ||
            fit->routes->first_month > s->gang.month)
            continue;
        double other_usd = route_usd(model->plan, fit->routes, s->gang.month, PRICED_AT_FLOOR);
        if (other_usd < usd || (other_usd == usd && i < own))
            return false;
    }
    return true;
}

static void add_pool_seats(struct purchasing_model *model, struct seating *s,
                           const struct source_list *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        const struct source *source = sources->items[i];
        if (!model->group_of_source[source->number] ||
            !rentals_allow(model->rentals, model->scope, source, s->gang.workload))
            continue;
        const struct fit *fit = fit_of(model->market, source, s->gang.workload);
        if (!fit->route_count || fit->routes->first_month > s->gang.month ||
            !gives_new_seats(model, s, sources, i))
            continue;
        for (int r = 0; r < fit->route_count; r++)
            add_pool_seat(model, s, &fit->routes[r]);
    }
}

/* The least that a gang can take of some machines. */
struct least_use {
    const struct source *source; /* the cheapest; NULL if it cannot use them */
    double usd;
    double chips;
    double chip_hours;
};

static void lessen_use(const struct purchasing_model *model, const struct seating *s,
                       const struct route *route, struct least_use *use)
{
    double usd = route_usd(model->plan, route, s->gang.month, PRICED_AT_FLOOR);
    double chips = route->size->held_chips;
    double chip_hours = chips * route_allotment(model->plan, route, s->gang.month).hours;
    *use = !use->source
               ? (struct least_use){route->source, usd, chips, chip_hours}
               : (struct least_use){usd < use->usd ? route->source : use->source,
                                    double_min(usd, use->usd), double_min(chips, use->chips),
                                    double_min(chip_hours, use->chip_hours)};
}

/* Adds what a committed source, and the rental that could make it up, can do for the gang. `uses`
 * go by fleet, with plain rentals last. */
static void find_least_uses(const struct purchasing_model *model, const struct seating *s,
                            const struct source *source, struct least_use *uses)
{
    int w = s->gang.workload;
    if (source->ready_month > s->gang.month ||
        !rentals_allow(model->rentals, model->scope, source, w))
        return;
    const struct fit *fit = fit_of(model->market, source, w);
    const struct source *top_up = rentals_top_up(model->rentals, source->pool, w, s->gang.month);
    for (const struct route *route = fit->routes; route < fit->routes + fit->route_count; route++) {
        lessen_use(model, s, route, &uses[model->pools[source->pool].fleet]);
        if (!top_up)
            continue;
        int account = model->rentals->account_of[top_up->number];
        struct fit rented_fit;
        struct route rented = route_made_up_by(model, route, top_up, &rented_fit);
        lessen_use(model, s, &rented,
                   &uses[account == PLAIN_ACCOUNT ? (int)model->fleets.count
                                                  : model->fleet_of_account[account]]);
    }
}

static void add_shares(struct purchasing_model *model, struct seating *s, double plain_usd)
{
    size_t count = model->fleets.count;
    struct least_use *uses = alloc_zeroed(count + 1, sizeof *uses);
    int month = s->gang.month;
    for (size_t f = 0; f < count; f++)
        for (size_t i = 0; i < model->fleets.items[f].sources.count; i++)
            find_least_uses(model, s, model->fleets.items[f].sources.items[i], uses);
    for (size_t f = 0; f <= count; f++) {
        struct fleet *fleet = f < count ? &model->fleets.items[f] : NULL;
        const struct least_use *use = &uses[f];
        if (!use->source || (use->usd >= plain_usd &&
                             !(fleet && model->rentals->accounts[fleet->account].is_subsidised)))
            continue;
        add_seat(model, s, fleet ? fleet->group : ROOT_GROUP, (struct seat){0});
        model_charge(model, fleet ? use->source : NULL,
                     month + contract_payment_months(use->source->offer),
                     use->usd * (double)(s->end - s->index));
        if (!fleet)
            continue;
        note_chips(model, s, fleet, use->chips);
        for (size_t g = s->index; g < s->end; g++)
            model_use_for_gang(model, fleet, NO_POOL, model->market->gangs.items[g].month,
                               use->chip_hours / use->chips, use->chips);
        model_use_staff(model, fleet, month, &s->staff_row);
    }
    free(uses);
}

static bool can_be_shared_out(const struct purchasing_model *model, struct gang gang)
{
    const struct plan *plan = model->plan;
    return model->time.is_coarse && isnan(plan->scenario.limits.monthly_cash_usd) &&
           (!plan_is_run(plan, gang.workload) ||
            plan->jobs.items[gang.workload].hours <= plan_hours(plan, gang.month, 1));
}

static size_t end_of_like_gangs(const struct purchasing_model *model, size_t first)
{
    const struct gang *gangs = model->market->gangs.items;
    const int *starts = model->time.stretch_start;
    size_t end = first + 1;
    while (!model->settings.proves && end < model->market->gangs.count &&
           gangs[end].workload == gangs[first].workload &&
           starts[gangs[end].month] == starts[gangs[first].month] &&
           can_be_shared_out(model, gangs[end]))
        end++;
    return end;
}

static void add_peaks(struct purchasing_model *model, const struct seating *s, struct gang gang)
{
    const struct plan *plan = model->plan;
    int end = plan_is_run(plan, gang.workload)
                  ? plan_end_month(plan, gang.month, plan->jobs.items[gang.workload].hours)
                  : gang.month + 1;
    for (size_t f = 0; f < model->fleets.count; f++)
        for (int m = gang.month; m < int_min(end, plan->horizon_months); m++)
            model->fleets.items[f].peak_chips[m] += s->chips[f];
}

/* Returns the first gang that does not go with it. */
static size_t add_gang(struct purchasing_model *model, size_t index)
{
    const struct market *market = model->market;
    const struct gang_floors *floors = floors_of_gang(model->rentals, index);
    struct seating s = {index, index + 1, market->gangs.items[index],
                        program_row(&model->program, ROOT_GROUP, ROW_EQUAL, 1),
                        .chips = arena_zeroed(&model->arena, model->fleets.count, sizeof(double))};
    double plain_usd = INFINITY;
    s.is_shared_out = can_be_shared_out(model, s.gang);
    s.end = s.is_shared_out ? end_of_like_gangs(model, index) : s.end;
    s.stake =
        (double)(s.end - index) / model->unit_usd *
        (floors->count ? floors->items[floors->count - 1].usd : model->rough_usd[s.gang.workload]);
    for (size_t i = 0; i < floors->count; i++) {
        add_rented_seat(model, &s, &floors->items[i]);
        if (floors->items[i].account == PLAIN_ACCOUNT)
            plain_usd = double_min(plain_usd, floors->items[i].usd);
    }
    if (s.is_shared_out)
        add_shares(model, &s, plain_usd);
    for (size_t p = 0; !s.is_shared_out && p < market->pools.count; p++)
        if (model->pools[p].group)
            add_pool_seats(model, &s, &market->pools.items[p].sources);
    model->is_hopeless |= !s.has_seat;
    if (!s.is_shared_out || isinf(plain_usd))
        model_add_artificial(model, s.row, 1, UNSERVED_FACTOR * s.stake);
    for (size_t g = index; g < s.end; g++)
        add_peaks(model, &s, market->gangs.items[g]);
    return s.end;
}

void model_add_gangs(struct purchasing_model *model)
{
    for (size_t g = 0; g < model->market->gangs.count && !model->is_hopeless;)
        g = add_gang(model, g);
}
