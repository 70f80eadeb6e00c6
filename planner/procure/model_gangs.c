/* Gangs in the model.
 *
 *   a gang's seats                   = 1, each a size on a pool or on a rental
 *   a seat on a pool, in each month  <= its committed part and its rented part */
#include <math.h>
#include <stdlib.h>

#include "planner/catalog/contract.h"
#include "planner/procure/model_parts.h"

/* A gang while its seats are added. */
struct seating {
    size_t index;
    struct gang gang;
    int row;
    int staff_row;
    bool has_seat;
    double stake;
    double *chips; /* by fleet, of its largest seat there */
};

static void add_seat(struct purchasing_model *model, struct seating *s, int group, struct seat seat)
{
    int column = program_column(&model->program, group, VALUES_INTEGER, 1);
    LIST_APPEND(&model->meanings, ((struct meaning){MEANS_SEAT, column, .gang = s->index, seat}));
    program_put(&model->program, s->row, 1);
    program_stake(&model->program, s->stake);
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
    struct allotment a = route_allotment(plan, route, s->gang.month);
    struct fleet *fleet = fleet_of_rental(model, route->source);
    add_seat(model, s, fleet ? fleet->group : ROOT_GROUP, (struct seat){floor->cheapest, NO_POOL});
    if (fleet)
        note_chips(model, s, fleet, a.size->held_chips);
    for (int m = a.first_month, end = plan_end_month(plan, m, a.hours); m < end; m++) {
        if (fleet)
            model_use_for_gang(model, fleet, NO_POOL, m,
                               plan_hours_in(plan, a.first_month, a.hours, m), a.size->held_chips);
        model_charge(model, fleet ? route->source : NULL, route_paid_month(route, s->gang.month, m),
                     route_month_usd(plan, route, s->gang.month, m, floor->pricing));
    }
}

/* The part of a seat that its pool's on-demand machines make up in one month. */
static void add_rented_part(struct purchasing_model *model, struct seating *s, struct seat seat,
                            int row, int month)
{
    const struct plan *plan = model->plan;
    const struct offer *offer = seat.top_up->offer;
    struct route rented = *seat.route;
    struct fit fit = {.rates = *fit_rates(model->market, seat.top_up, rented.workload)};
    struct allotment a = route_allotment(plan, seat.route, s->gang.month);
    struct fleet *fleet = fleet_of_rental(model, seat.top_up);
    rented.source = seat.top_up;
    rented.fit = &fit;
    rented.instance_hour_usd = fit.rates.instance_hour_usd;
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

void model_add_gangs(struct purchasing_model *model)
{
    const struct market *market = model->market;
    const struct plan *plan = model->plan;
    for (size_t g = 0; g < market->gangs.count && !model->is_hopeless; g++) {
        const struct gang_floors *floors = floors_of_gang(model->rentals, g);
        struct seating s = {
            g, market->gangs.items[g], program_row(&model->program, ROOT_GROUP, ROW_EQUAL, 1),
            .chips = arena_zeroed(&model->arena, model->fleets.count, sizeof(double))};
        s.stake = (floors->count ? floors->items->usd : 0) / model->unit_usd / 4;
        for (size_t i = 0; i < floors->count; i++) {
            add_rented_seat(model, &s, &floors->items[i]);
        }
        for (size_t p = 0; p < market->pools.count; p++)
            if (model->pools[p].group)
                add_pool_seats(model, &s, &market->pools.items[p].sources);
        model->is_hopeless |= !s.has_seat;
        model_add_artificial(model, s.row, 1, UNSERVED_PENALTY);
        int end = plan_is_run(plan, s.gang.workload)
                      ? plan_end_month(plan, s.gang.month, plan->jobs.items[s.gang.workload].hours)
                      : s.gang.month + 1;
        for (size_t f = 0; f < model->fleets.count; f++)
            for (int m = s.gang.month; m < int_min(end, plan->horizon_months); m++)
                model->fleets.items[f].peak_chips[m] += s.chips[f];
    }
}
