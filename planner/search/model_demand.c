/* Standing work in the model.
 *
 * It comes in cells: one workload in one slot of a month or a stretch. A cell is on plain rentals
 * but for the shares that go to fleets, so a share's cost is what it adds or saves.
 *
 *   a cell's shares                  <= 1, or = 1 if it has no plain rental
 *   a month's plain rentals          >= what one offer costs all month, less what the shares save
 */
#include <math.h>
#include <stdlib.h>

#include "planner/catalog/contract.h"
#include "planner/search/model_parts.h"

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
    const double *plain_usd;            /* or NULL */
    const double *weights;              /* by step: shares of a cell are measured by these */
    double spare_share[HOURS_PER_WEEK]; /* by band; see model_rounding.c */
    double max_spare_share;
    LIST_OF(outlet) outlets;
};

/* `cells` has the least cost at each step, and then the fewest chips. */
static void lower_outlet(const struct purchasing_model *model, const struct demand *d,
                         const struct route *route, bool costs_nothing, double *cells)
{
    const struct load_profile *profile = &model->plan->load_profile;
    for (int step = 0; step < d->steps; step++) {
        double load =
            profile->step_level[d->workload][step] * profile->month_level[d->workload][d->month];
        double chips = route_chips(model->plan, route, load);
        double usd = costs_nothing ? 0 : route_hour_usd(model->plan, route, d->month, load, chips);
        cells[step] = double_min(usd, cells[step]);
        cells[d->steps + step] = double_min(chips, cells[d->steps + step]);
    }
}

/* It is priced as the cheapest of the fleet's sources to use, at the leanest layout for each step.
 */
static void add_fleet_outlet(struct purchasing_model *model, struct demand *d, struct fleet *fleet)
{
    double cells[2 * HOURS_PER_WEEK];
    const struct source *found = NULL;
    for (int i = 0; i < 2 * d->steps; i++)
        cells[i] = INFINITY;
    for (size_t i = 0; i < fleet->sources.count; i++) {
        const struct source *source = fleet->sources.items[i];
        if (source->ready_month > d->month ||
            !rentals_allow(model->rentals, model->scope, source, d->workload))
            continue;
        const struct fit *fit = fit_of(model->market, source, d->workload);
        bool costs_nothing = fit->rates.instance_hour_usd + fit->rates.storage_month_usd +
                                 fit->rates.egress_month_usd ==
                             0;
        for (int r = 0; r < fit->route_count; r++)
            lower_outlet(model, d, &fit->routes[r], costs_nothing, cells);
        found = fit->route_count ? source : found;
        if (costs_nothing)
            break;
    }
    if (!found)
        return;
    const double *kept = arena_copy(&model->arena, cells, 2 * (size_t)d->steps, sizeof *cells);
    LIST_APPEND(&d->outlets, ((struct outlet){fleet, found, kept, kept + d->steps}));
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

/* Something that a cell takes: its sum, and the least that it is for each unit of weight. */
struct amount {
    double sum;
    double least;
};

/* A cell on one fleet, over the months in which that is an outlet. */
struct placing {
    const struct source *source; /* NULL if there are none */
    double weight;
    struct amount usd;
    struct amount chips;
};

/* One workload in one stretch. */
struct cells {
    int workload;
    int first_month;
    int end_month;
    int count;
    bool has_plain;
    double *weights;          /* by slot; the cost on plain rentals, if there are any */
    struct placing *placings; /* by slot, then by fleet */
    double plain_usd;         /* of all the standing work in the stretch */
    double extra_usd;         /* the part of the plain rentals that their floors leave out */
    double steepness;
    double max_spare_share;
    int whole_row;
};

static void add_amount(struct amount *amount, double hours, double per_hour, double weight)
{
    amount->sum += hours * per_hour;
    if (weight > 0)
        amount->least = double_min(amount->least, per_hour / weight);
}

/* A bound has to allow that a share of the cell is taken from the hours in which it goes furthest.
 */
static double whole_amount(const struct purchasing_model *model, const struct placing *placing,
                           struct amount amount, double weight)
{
    double mean = placing->weight > 0 ? amount.sum * weight / placing->weight : amount.sum;
    return model->settings.proves && placing->weight > 0 ? double_min(mean, amount.least * weight)
                                                         : mean;
}

static void fill_cell(const struct purchasing_model *model, const struct demand *d, int slot,
                      struct cells *cells)
{
    const struct load_profile *profile = &model->plan->load_profile;
    const struct timetable *time = &model->time;
    int slice = slot / time->band_count;
    int band = slot % time->band_count;
    double share =
        (time->slice_end[d->month][slice] - timetable_slice_start(time, d->month, slice)) /
        plan_hours(model->plan, d->month, 1);
    double hours[HOURS_PER_WEEK];
    double all_hours = 0;
    double weight = 0;
    for (int step = 0; step < d->steps; step++)
        hours[step] = 0;
    for (int p = 0; p < profile->period_count; p++) {
        double own = time->band_of[p] == band ? share * profile->period_hours[d->month][p] : 0;
        int step = profile->step_of[d->workload][p];
        all_hours += own;
        hours[step] += own * (1 + d->spare_share[band]);
        weight += own * (1 + d->spare_share[band]) * d->weights[step];
    }
    cells->weights[slot] += weight;
    for (const struct outlet *o = d->outlets.items; o < d->outlets.items + d->outlets.count; o++) {
        struct placing *placing = &cells->placings[(size_t)slot * model->fleets.count +
                                                   (size_t)(o->fleet - model->fleets.items)];
        if (!placing->source)
            *placing = (struct placing){o->source, 0, {0, INFINITY}, {0, INFINITY}};
        placing->weight += weight;
        for (int step = 0; step < d->steps; step++) {
            if (hours[step] == 0)
                continue;
            add_amount(&placing->usd, hours[step], o->usd[step], d->weights[step]);
            add_amount(&placing->chips, hours[step],
                       o->chips[step] * time->stretch_share[d->month] / all_hours,
                       d->weights[step]);
        }
    }
}

static void fill_month(struct purchasing_model *model, struct demand *d, bool is_rounded,
                       struct cells *cells)
{
    find_outlets(model, d);
    model->is_hopeless |= !d->weights;
    cells->has_plain = d->plain_usd != NULL;
    cells->max_spare_share = double_max(cells->max_spare_share, d->max_spare_share);
    for (int slot = 0; d->weights && slot < cells->count; slot++)
        fill_cell(model, d, slot, cells);
    if (!d->plain_usd || !model->settings.proves || is_rounded)
        return;
    const double *step_hours = market_step_hours(model->market, d->workload, d->month);
    struct whole_month whole = floors_of_whole_month(model->rentals, d->workload, d->month);
    double extra_usd = whole.usd;
    for (int step = 0; step < d->steps; step++)
        extra_usd -= step_hours[step] * d->plain_usd[step];
    if (extra_usd < 1e-5 * whole.usd)
        return;
    cells->extra_usd += extra_usd;
    cells->steepness = double_max(cells->steepness, whole.steepness);
}

static void add_cell(struct purchasing_model *model, const struct cells *cells, int slot,
                     double all_weight)
{
    struct program *program = &model->program;
    const struct placing *placings = &cells->placings[(size_t)slot * model->fleets.count];
    int month = cells->first_month;
    double weight = cells->weights[slot];
    double plain_usd = cells->has_plain ? weight : 0;
    int row = model->fleets.count > 1 || !cells->has_plain
                  ? program_row(program, ROOT_GROUP, cells->has_plain ? ROW_AT_MOST : ROW_EQUAL, 1)
                  : NO_ROW;
    int staff_row = NO_ROW;
    model_charge_fixed(model, month, plain_usd);
    model_count_fixed_rent(model, month, plain_usd);
    for (size_t f = 0; f < model->fleets.count; f++) {
        struct fleet *fleet = &model->fleets.items[f];
        const struct source *source = placings[f].source;
        const struct account *account = &model->rentals->accounts[fleet->account];
        double usd = whole_amount(model, &placings[f], placings[f].usd, weight);
        if (!source ||
            (cells->has_plain && usd >= plain_usd * cells->steepness && !account->is_subsidised))
            continue;
        int column = program_column(program, fleet->group, VALUES_CONTINUOUS, 1);
        model_use_slot(model, fleet, month, slot,
                       whole_amount(model, &placings[f], placings[f].chips, weight));
        program_put(program, row, 1);
        model_use_lots(model, fleet, month, cells->end_month,
                       cells->has_plain ? weight / (1 + cells->max_spare_share) / cells->plain_usd
                                        : 0);
        model_use_staff(model, fleet, cells->end_month - 1, &staff_row);
        program_put(program, cells->whole_row,
                    -(cells->steepness - 1) * plain_usd / model->unit_usd);
        model_charge(model, source, month + contract_payment_months(source->offer), usd);
        model_charge(model, NULL, month, -plain_usd);
        model_count_rent(model, month, (fleet->sources.count ? 0 : usd) - plain_usd);
        if (model->has_preferences &&
            (fleet->sources.count || account->is_subsidised || account->has_fees))
            LIST_APPEND(&model->meanings, ((struct meaning){MEANS_SHARE,
                                                            column,
                                                            {fleet->sources.count ? NULL : source},
                                                            .workload = cells->workload,
                                                            month,
                                                            cells->end_month,
                                                            weight / all_weight}));
    }
    if (!cells->has_plain)
        model_add_artificial(model, row, 1,
                             UNSERVED_FACTOR * model->rough_usd[cells->workload] / model->unit_usd *
                                 weight / all_weight *
                                 plan_hours(model->plan, month, cells->end_month - month) /
                                 model->plan->jobs.items[cells->workload].hours);
}

static void add_cells(struct purchasing_model *model, struct cells *cells)
{
    double extra = cells->extra_usd / model->unit_usd;
    double all_weight = 0;
    if (extra > 0 && model->fleets.count) {
        cells->whole_row = program_row(&model->program, ROOT_GROUP, ROW_AT_MOST, -extra);
        program_column(&model->program, ROOT_GROUP, VALUES_CONTINUOUS, 1);
        program_put(&model->program, cells->whole_row, -extra);
        model_charge(model, NULL, cells->first_month, cells->extra_usd);
        model_count_rent(model, cells->first_month, cells->extra_usd);
    } else {
        model_charge_fixed(model, cells->first_month, cells->extra_usd);
        model_count_fixed_rent(model, cells->first_month, cells->extra_usd);
    }
    for (int slot = 0; slot < cells->count; slot++)
        all_weight += cells->weights[slot];
    for (int slot = 0; slot < cells->count; slot++)
        add_cell(model, cells, slot, all_weight);
}

static bool has_data(const struct workload *workload)
{
    return workload->storage_gb > 0 || workload->egress_gb_per_month > 0;
}

/* `is_rounded` goes by month: whether some workload already bears the spare chips. */
static void add_stretch(struct purchasing_model *model, struct cells cells, bool *is_rounded)
{
    const struct plan *plan = model->plan;
    struct demand d = {cells.workload, .steps = plan->load_profile.step_count[cells.workload]};
    cells.count = model->time.slice_count[cells.first_month] * model->time.band_count;
    cells.weights = alloc_zeroed((size_t)cells.count, sizeof *cells.weights);
    cells.placings =
        alloc_zeroed((size_t)cells.count * model->fleets.count + 1, sizeof *cells.placings);
    cells.steepness = 1;
    for (d.month = cells.first_month; d.month < cells.end_month; d.month++) {
        for (int band = 0; band < model->time.band_count; band++)
            d.spare_share[band] = d.max_spare_share = 0;
        if (!is_rounded[d.month] && !has_data(plan_workload(plan, d.workload)))
            is_rounded[d.month] =
                model_find_spare_shares(model, d.workload, d.month, d.spare_share);
        for (int band = 0; band < model->time.band_count; band++)
            d.max_spare_share = double_max(d.max_spare_share, d.spare_share[band]);
        fill_month(model, &d, is_rounded[d.month], &cells);
    }
    if (!model->is_hopeless)
        add_cells(model, &cells);
    free(cells.weights);
    free(cells.placings);
    free(d.outlets.items);
}

static double plain_usd_of(const struct purchasing_model *model, int first_month, int end_month)
{
    const struct plan *plan = model->plan;
    double usd = SLIVER;
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        int w = plan->workload_order[i];
        for (int m = first_month; m < end_month && !workload_is_gang(plan, w); m++) {
            if (!(model->market->active[m] >> w & 1))
                continue;
            const struct month_floors *floors = floors_of_month(model->rentals, w, m);
            for (int step = 0; floors->count && floors->items->account == PLAIN_ACCOUNT &&
                               step < plan->load_profile.step_count[w];
                 step++)
                usd += market_step_hours(model->market, w, m)[step] * floors->items->usd[step];
        }
    }
    return usd;
}

void model_add_standing_work(struct purchasing_model *model)
{
    const struct plan *plan = model->plan;
    bool is_rounded[MAX_HORIZON_MONTHS] = {false};
    for (int a = 0; a < model->rentals->account_count; a++)
        model->has_preferences |=
            model->rentals->accounts[a].is_subsidised || model->rentals->accounts[a].has_fees;
    for (int first = 0, end = 0; first < plan->horizon_months && !model->is_hopeless; first = end) {
        while (end < plan->horizon_months && model->time.stretch_start[end] == first)
            end++;
        model_open_rent_row(model, first);
        double plain_usd = plain_usd_of(model, first, end);
        for (int i = 0; i < plan->scenario.workload_count; i++) {
            int w = plan->workload_order[i];
            if (model->market->active[first] >> w & 1 && !workload_is_gang(plan, w))
                add_stretch(model, (struct cells){w, first, end, .plain_usd = plain_usd},
                            is_rounded);
        }
    }
}
