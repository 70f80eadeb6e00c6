/* Demand in the model.
 *
 * Standing work comes in cells: one workload in one slot of one month. A cell is on plain rentals
 * but for the shares that go to fleets, so a share's cost is what it adds or saves.
 *
 *   a cell's shares                  <= 1, or = 1 if it has no plain rental
 *   a month's plain rentals          >= what one offer costs all month, less what the shares save
 *   a gang's seats                   = 1, each a size on a pool or on a rental
 *   a seat on a pool, in each month  <= its committed part and its rented part */
#include <math.h>
#include <stdlib.h>

#include "planner/catalog/contract.h"
#include "planner/procure/model_parts.h"

#define UNSERVED_PENALTY 1e6

/* Somewhere for a workload to go in a month: what all of it takes in an hour at each step. */
struct outlet {
    struct fleet *fleet;
    const struct source *source;
    const double *usd;
    const double *chips;
};

/* One workload in one month. */
struct demand {
    int workload;
    int month;
    int steps;
    const double *plain_usd; /* or NULL */
    const double *weights;   /* by step: shares of a cell are measured by these */
    double month_weight;
    double spare_share[HOURS_PER_WEEK]; /* by band; see find_spare_chips */
    double max_spare_share;
    LIST_OF(outlet) outlets;
    int whole_row;
    double steepness;
};

/* Whether every source is the same machine, paid for by the whole instance. */
static const struct hardware *only_machine(const struct purchasing_model *model)
{
    const struct hardware *machine = NULL;
    for (size_t i = 0; i < model->market->sources.count; i++) {
        const struct source *source = model->market->sources.items[i];
        const struct offer *offer = source->offer;
        bool is_usable = false;
        for (int w = 0; model_has_source(model, source) && w < model->plan->scenario.workload_count;
             w++)
            is_usable |= rentals_allow(model->rentals, model->scope, source, w) &&
                         fit_of(model->market, source, w)->route_count;
        if (!is_usable)
            continue;
        if (!offer->facts.hardware || (machine && offer->facts.hardware != machine) ||
            offer_is_spot(offer) ||
            source->holding.instances % offer->facts.hardware->chips_per_instance)
            return NULL;
        machine = offer->facts.hardware;
    }
    return machine;
}

static double least_chips(const struct purchasing_model *model, const struct hardware *machine,
                          int w, int month, int period)
{
    const struct load_profile *profile = &model->plan->load_profile;
    struct frontier frontier = market_frontier(model->market, w, machine);
    double chips = frontier.count ? (double)INFINITY : 0;
    for (int i = 0; i < frontier.count; i++)
        chips =
            double_min(chips, sizing_at(&frontier.sizes[i],
                                        profile->level[w][period] * profile->month_level[w][month],
                                        plan_workload(model->plan, w)->min_replicas)
                                  .chips);
    return chips;
}

/* With one machine in the whole market, all the work in an hour rounds up to whole instances. The
 * spare chips that this takes are added to one workload's need. False if a run might fill them. */
static bool find_spare_chips(const struct purchasing_model *model, const struct hardware *machine,
                             struct demand *d)
{
    const struct plan *plan = model->plan;
    const struct timetable *time = &model->time;
    double own[HOURS_PER_WEEK] = {0};
    double spare[HOURS_PER_WEEK] = {0};
    for (int w = 0; w < plan->scenario.workload_count; w++)
        if (model->market->active[d->month] >> w & 1 && plan_is_run(plan, w))
            return false;
    for (int p = 0; p < plan->load_profile.period_count; p++) {
        double hours = plan->load_profile.period_hours[d->month][p];
        double chips = 0;
        for (int i = 0; i < plan->scenario.workload_count; i++)
            if (model->market->active[d->month] >> plan->workload_order[i] & 1)
                chips += least_chips(model, machine, plan->workload_order[i], d->month, p);
        own[time->band_of[p]] += hours * least_chips(model, machine, d->workload, d->month, p);
        spare[time->band_of[p]] +=
            hours *
            (round_up(chips / machine->chips_per_instance) * machine->chips_per_instance - chips);
    }
    for (int band = 0; band < time->band_count; band++) {
        d->spare_share[band] = own[band] > 0 ? spare[band] / own[band] : 0;
        d->max_spare_share = double_max(d->max_spare_share, d->spare_share[band]);
    }
    return true;
}

/* It is priced as the cheapest of the fleet's sources to use, at the leanest layout for each step.
 */
static void add_fleet_outlet(struct purchasing_model *model, struct demand *d, struct fleet *fleet)
{
    const struct load_profile *profile = &model->plan->load_profile;
    struct outlet outlet = {fleet};
    double *cells = NULL;
    for (size_t i = 0; i < fleet->sources.count; i++) {
        const struct source *source = fleet->sources.items[i];
        if (source->ready_month > d->month ||
            !rentals_allow(model->rentals, model->scope, source, d->workload))
            continue;
        const struct fit *fit = fit_of(model->market, source, d->workload);
        bool costs_nothing = fit->rates.instance_hour_usd + fit->rates.storage_month_usd +
                                 fit->rates.egress_month_usd ==
                             0;
        for (const struct route *route = fit->routes; route < fit->routes + fit->route_count;
             route++) {
            bool is_first = !cells;
            cells =
                cells ? cells : arena_zeroed(&model->arena, 2 * (size_t)d->steps, sizeof *cells);
            outlet = (struct outlet){fleet, source, cells, cells + d->steps};
            for (int step = 0; step < d->steps; step++) {
                double load = profile->step_level[d->workload][step] *
                              profile->month_level[d->workload][d->month];
                double chips = route_chips(model->plan, route, load);
                double usd =
                    costs_nothing ? 0 : route_hour_usd(model->plan, route, d->month, load, chips);
                cells[step] = is_first ? usd : double_min(usd, cells[step]);
                cells[d->steps + step] =
                    is_first ? chips : double_min(chips, cells[d->steps + step]);
            }
        }
        if (costs_nothing)
            break;
    }
    if (cells)
        LIST_APPEND(&d->outlets, outlet);
}

static void find_outlets(struct purchasing_model *model, struct demand *d)
{
    const struct month_floors *floors = floors_of_month(model->rentals, d->workload, d->month);
    d->outlets.count = 0;
    d->plain_usd = NULL;
    for (const struct step_floors *f = floors->items; f < floors->items + floors->count; f++) {
        if (f->account == PLAIN_ACCOUNT)
            d->plain_usd = f->usd;
        else
            LIST_APPEND(&d->outlets,
                        ((struct outlet){&model->fleets.items[model->fleet_of_account[f->account]],
                                         f->source, f->usd, f->chips}));
    }
    for (size_t f = 0; f < model->fleets.count; f++)
        add_fleet_outlet(model, d, &model->fleets.items[f]);
    for (size_t i = 0; i < d->outlets.count; i++) {
        const struct outlet *outlet = &d->outlets.items[i];
        outlet->fleet->peak_chips[d->month] +=
            outlet->chips[d->steps - 1] * (1 + d->max_spare_share);
    }
    d->weights = d->plain_usd ? d->plain_usd : d->outlets.count ? d->outlets.items->chips : NULL;
}

/* A cell's hours at each step of the workload's curve. */
struct cell {
    double hours[HOURS_PER_WEEK];
    double all_hours;
    double weight;
    double spare_share;
};

/* What the whole cell takes, of something that is given for an hour at each step. A bound has to
 * allow that a share of the cell is taken from the hours in which it goes furthest. */
static double cell_sum(const struct purchasing_model *model, const struct demand *d,
                       const struct cell *cell, const double *per_hour)
{
    double sum = 0;
    double least = INFINITY;
    for (int step = 0; step < d->steps; step++) {
        sum += cell->hours[step] * per_hour[step];
        if (cell->hours[step] > 0 && d->weights[step] > 0)
            least = double_min(least, per_hour[step] / d->weights[step] * cell->weight);
    }
    return (model->settings.proves ? double_min(sum, least) : sum) * (1 + cell->spare_share);
}

static void add_cell(struct purchasing_model *model, struct demand *d, const struct cell *cell,
                     int slot)
{
    struct program *program = &model->program;
    double plain_usd = d->plain_usd ? cell->weight * (1 + cell->spare_share) : 0;
    int row = d->outlets.count > 1 || !d->plain_usd
                  ? program_row(program, ROOT_GROUP, d->plain_usd ? ROW_AT_MOST : ROW_EQUAL, 1)
                  : NO_ROW;
    model_charge_fixed(model, d->month, plain_usd);
    for (const struct outlet *o = d->outlets.items; o < d->outlets.items + d->outlets.count; o++) {
        const struct account *account = &model->rentals->accounts[o->fleet->account];
        double usd = cell_sum(model, d, cell, o->usd);
        if (d->plain_usd && usd >= plain_usd * d->steepness && !account->is_subsidised)
            continue;
        int column = program_column(program, o->fleet->group, VALUES_CONTINUOUS, 1);
        model_use_slot(model, o->fleet, d->month, slot,
                       cell_sum(model, d, cell, o->chips) / cell->all_hours);
        program_put(program, row, 1);
        program_put(program, d->whole_row, -(d->steepness - 1) * plain_usd / model->unit_usd);
        model_charge(model, o->source, d->month + contract_payment_months(o->source->offer), usd);
        model_charge(model, NULL, d->month, -plain_usd);
        if (model->has_preferences &&
            (o->fleet->sources.count || account->is_subsidised || account->has_fees))
            LIST_APPEND(&model->meanings,
                        ((struct meaning){MEANS_SHARE,
                                          column,
                                          {o->fleet->sources.count ? NULL : o->source},
                                          .workload = d->workload,
                                          d->month,
                                          cell->weight / d->month_weight}));
    }
    if (!d->plain_usd)
        model_add_artificial(model, row, 1, UNSERVED_PENALTY);
}

/* The part of a month's plain rentals that their floors leave out. */
static void add_whole_month(struct purchasing_model *model, struct demand *d)
{
    struct whole_month whole = floors_of_whole_month(model->rentals, d->workload, d->month);
    double extra_usd = whole.usd - d->month_weight;
    if (extra_usd < 1e-5 * whole.usd)
        return;
    if (!d->outlets.count) {
        model_charge_fixed(model, d->month, extra_usd);
        return;
    }
    d->steepness = whole.steepness;
    d->whole_row =
        program_row(&model->program, ROOT_GROUP, ROW_AT_MOST, -extra_usd / model->unit_usd);
    program_column(&model->program, ROOT_GROUP, VALUES_CONTINUOUS, 1);
    program_put(&model->program, d->whole_row, -extra_usd / model->unit_usd);
    model_charge(model, NULL, d->month, extra_usd);
}

static void add_month(struct purchasing_model *model, struct demand *d, bool is_rounded)
{
    const struct load_profile *profile = &model->plan->load_profile;
    const struct timetable *time = &model->time;
    const double *step_hours = market_step_hours(model->market, d->workload, d->month);
    find_outlets(model, d);
    model->is_hopeless |= !d->weights;
    if (!d->weights)
        return;
    d->month_weight = 0;
    d->whole_row = NO_ROW;
    d->steepness = 1;
    for (int step = 0; step < d->steps; step++)
        d->month_weight += step_hours[step] * d->weights[step];
    if (d->plain_usd && model->settings.proves && !is_rounded)
        add_whole_month(model, d);
    for (int slot = 0; slot < time->slice_count[d->month] * time->band_count; slot++) {
        int slice = slot / time->band_count;
        double share =
            (time->slice_end[d->month][slice] - timetable_slice_start(time, d->month, slice)) /
            plan_hours(model->plan, d->month, 1);
        struct cell cell;
        cell.all_hours = cell.weight = 0;
        cell.spare_share = d->spare_share[slot % time->band_count];
        for (int step = 0; step < d->steps; step++)
            cell.hours[step] = 0;
        for (int p = 0; p < profile->period_count; p++) {
            double hours = time->band_of[p] == slot % time->band_count
                               ? share * profile->period_hours[d->month][p]
                               : 0;
            cell.hours[profile->step_of[d->workload][p]] += hours;
            cell.all_hours += hours;
            cell.weight += hours * d->weights[profile->step_of[d->workload][p]];
        }
        add_cell(model, d, &cell, slot);
    }
}

static bool has_data(const struct workload *workload)
{
    return workload->storage_gb > 0 || workload->egress_gb_per_month > 0;
}

void model_add_standing_work(struct purchasing_model *model)
{
    const struct plan *plan = model->plan;
    const struct hardware *machine = only_machine(model);
    struct demand d = {0};
    for (int a = 0; a < model->rentals->account_count; a++)
        model->has_preferences |=
            model->rentals->accounts[a].is_subsidised || model->rentals->accounts[a].has_fees;
    for (d.month = 0; d.month < plan->horizon_months && !model->is_hopeless; d.month++) {
        bool is_rounded = false;
        for (int i = 0; i < plan->scenario.workload_count; i++) {
            d.workload = plan->workload_order[i];
            d.steps = plan->load_profile.step_count[d.workload];
            if (!(model->market->active[d.month] >> d.workload & 1) ||
                workload_is_gang(plan, d.workload))
                continue;
            for (int band = 0; band < model->time.band_count; band++)
                d.spare_share[band] = d.max_spare_share = 0;
            if (machine && !is_rounded && !has_data(plan_workload(plan, d.workload)))
                is_rounded = find_spare_chips(model, machine, &d);
            add_month(model, &d, is_rounded);
        }
    }
    free(d.outlets.items);
}

/* A gang while its seats are added. */
struct seating {
    size_t index;
    struct gang gang;
    int row;
    bool has_seat;
    double *chips; /* by fleet, of its largest seat there */
};

static void add_seat(struct purchasing_model *model, struct seating *s, int group, struct seat seat)
{
    int column = program_column(&model->program, group, VALUES_INTEGER, 1);
    LIST_APPEND(&model->meanings, ((struct meaning){MEANS_SEAT, column, .gang = s->index, seat}));
    program_put(&model->program, s->row, 1);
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
        bool has_plain = false;
        for (size_t i = 0; i < floors->count; i++) {
            add_rented_seat(model, &s, &floors->items[i]);
            has_plain |= floors->items[i].account == PLAIN_ACCOUNT;
        }
        for (size_t p = 0; p < market->pools.count; p++)
            if (model->pools[p].group)
                add_pool_seats(model, &s, &market->pools.items[p].sources);
        model->is_hopeless |= !s.has_seat;
        if (!has_plain)
            model_add_artificial(model, s.row, 1, UNSERVED_PENALTY);
        int end = plan_is_run(plan, s.gang.workload)
                      ? plan_end_month(plan, s.gang.month, plan->jobs.items[s.gang.workload].hours)
                      : s.gang.month + 1;
        for (size_t f = 0; f < model->fleets.count; f++)
            for (int m = s.gang.month; m < int_min(end, plan->horizon_months); m++)
                model->fleets.items[f].peak_chips[m] += s.chips[f];
    }
}
