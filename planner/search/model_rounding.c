/* What whole instances add, where the model can know it.
 *
 * If every machine is a multiple of some number of chips, then so is all that is paid for in an
 * hour. With one machine in the market, the spare chips are added to one workload's need, which is
 * exact. With several, they are charged at the lowest price of a chip:
 *
 *   a month's rentals and its spare chips >= that price for each chip that commitments leave */
#include "planner/search/model_parts.h"

#include <math.h>

static int common_divisor(int a, int b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void note_machine(struct machines *machines, const struct source *source, int workload)
{
    const struct hardware *hardware = source->offer->facts.hardware;
    size_t place = 0;
    machines->is_exact &= hardware && !offer_is_spot(source->offer);
    if (!hardware) {
        machines->by_token |= 1U << workload;
        return;
    }
    while (place < machines->kinds.count && machines->kinds.items[place].hardware != hardware)
        place++;
    if (place == machines->kinds.count)
        LIST_APPEND(&machines->kinds, (struct machine){hardware});
    machines->kinds.items[place].workloads |= 1U << workload;
    machines->unit_chips =
        common_divisor(machines->unit_chips,
                       common_divisor(hardware->chips_per_instance, source->holding.instances));
}

void model_find_machines(struct purchasing_model *model)
{
    struct machines *machines = &model->machines;
    machines->is_exact = true;
    for (size_t i = 0; i < model->market->sources.count; i++) {
        const struct source *source = model->market->sources.items[i];
        for (int w = 0; model_has_source(model, source) && w < model->plan->scenario.workload_count;
             w++)
            if (rentals_allow(model->rentals, model->scope, source, w) &&
                fit_of(model->market, source, w)->route_count)
                note_machine(machines, source, w);
    }
    machines->is_exact &=
        model->plan->places.count < 2 && machines->kinds.count == 1 &&
        machines->kinds.items->hardware->chips_per_instance == machines->unit_chips;
}

static double least_chips(const struct purchasing_model *model, int w, int month, int period)
{
    const struct load_profile *profile = &model->plan->load_profile;
    const struct machines *machines = &model->machines;
    double load = profile->level[w][period] * profile->month_level[w][month];
    double chips = INFINITY;
    for (size_t k = 0; k < machines->kinds.count && !(machines->by_token >> w & 1); k++) {
        if (!(machines->kinds.items[k].workloads >> w & 1))
            continue;
        struct frontier frontier =
            market_frontier(model->market, w, machines->kinds.items[k].hardware);
        for (int i = 0; i < frontier.count; i++)
            chips = double_min(
                chips, sizing_at(&frontier.sizes[i], load, plan_workload(model->plan, w)).chips);
    }
    return isinf(chips) ? 0 : chips;
}

/* Of all the work in an hour. */
static double all_least_chips(const struct purchasing_model *model, int month, int period)
{
    const struct plan *plan = model->plan;
    double chips = 0;
    for (int i = 0; i < plan->scenario.workload_count; i++)
        if (model->market->active[month] >> plan->workload_order[i] & 1)
            chips += least_chips(model, plan->workload_order[i], month, period);
    return chips;
}

static double paid_chips(const struct purchasing_model *model, double chips)
{
    return round_up(chips / model->machines.unit_chips) * model->machines.unit_chips;
}

bool model_find_spare_shares(const struct purchasing_model *model, int workload, int month,
                             double *shares)
{
    const struct plan *plan = model->plan;
    const struct timetable *time = &model->time;
    double own[HOURS_PER_WEEK] = {0};
    double spare[HOURS_PER_WEEK] = {0};
    for (int w = 0; w < plan->scenario.workload_count; w++)
        if (!model->machines.is_exact ||
            (model->market->active[month] >> w & 1 &&
             (plan_is_run(plan, w) || kind_has_backlog(plan_workload(plan, w)->kind))))
            return false;
    for (int p = 0; p < plan->load_profile.period_count; p++) {
        double hours = plan->load_profile.period_hours[month][p];
        double chips = all_least_chips(model, month, p);
        own[time->band_of[p]] += hours * least_chips(model, workload, month, p);
        spare[time->band_of[p]] += hours * (paid_chips(model, chips) - chips);
    }
    for (int band = 0; band < time->band_count; band++)
        shares[band] = own[band] > 0 ? spare[band] / own[band] : 0;
    return true;
}

/* The present value of an hour. It is 0 if a gang or a backlog could share the instances, or if
 * credits or promised spend could pay for them. */
static double least_chip_usd(const struct purchasing_model *model, int month)
{
    const struct plan *plan = model->plan;
    double usd = INFINITY;
    for (int w = 0; w < plan->scenario.workload_count; w++) {
        const struct rental_list *all = &model->rentals->all[w];
        if (!(model->market->active[month] >> w & 1))
            continue;
        if (workload_is_gang(plan, w) || kind_has_backlog(plan_workload(plan, w)->kind))
            return 0;
        for (const struct rental *r = all->items; r < all->items + all->count; r++) {
            const struct offer *offer = r->route->source->offer;
            if (model->rentals->accounts[r->account].is_subsidised)
                return 0;
            if (offer->facts.hardware)
                usd = double_min(usd, r->route->instance_hour_usd *
                                          route_price_factor(plan, r->route, month) /
                                          offer->chips_per_instance *
                                          plan->discount[month + contract_payment_months(offer)]);
        }
    }
    return isinf(usd) ? 0 : usd;
}

void model_open_rent_row(struct purchasing_model *model, int month)
{
    const struct load_profile *profile = &model->plan->load_profile;
    if (model->time.is_coarse || model->machines.is_exact || model->machines.unit_chips <= 1)
        return;
    double price = least_chip_usd(model, month) / model->unit_usd;
    double chip_hours = 0;
    for (int p = 0; price > 0 && p < profile->period_count; p++)
        chip_hours +=
            profile->period_hours[month][p] * paid_chips(model, all_least_chips(model, month, p));
    if (chip_hours == 0)
        return;
    struct rent_row *rent = &model->rent_rows[month];
    *rent = (struct rent_row){
        program_row(&model->program, ROOT_GROUP, ROW_AT_MOST, -price * chip_hours),
        price * plan_hours(model->plan, month, 1)};
    program_column(&model->program, ROOT_GROUP, VALUES_CONTINUOUS, INFINITY);
    program_put(&model->program, rent->row, -1);
    program_charge(&model->program, 1);
}

void model_count_rent(struct purchasing_model *model, int month, double usd)
{
    program_put(&model->program, model->rent_rows[month].row, -usd / model->unit_usd);
}

void model_count_fixed_rent(struct purchasing_model *model, int month, double usd)
{
    if (model->rent_rows[month].row != NO_ROW)
        model->program.rows.items[model->rent_rows[month].row].limit += usd / model->unit_usd;
}
