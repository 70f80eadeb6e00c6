/* Supply in the model: holdings, orders, and what rentals can be counted on for.
 *
 *   chips used of a fleet in each slot    <= the fleet's chips in that month
 *   a fleet's chips                       <= its holdings and orders, or its account's maximum
 *   chips of the gangs on a pool          <= that pool's holdings and orders
 *   an order                              is whole steps, and nothing or at least the minimum
 *   instances held of an offer            <= its maximum, or nothing unless its lump sums are paid
 *   listed commitments that start at once <= the most that can be had so soon
 *   rated power of all owned systems      <= power_kw */
#include <math.h>

#include "planner/catalog/contract.h"
#include "planner/ledger/dispatch.h"
#include "planner/procure/booking.h"
#include "planner/search/model_parts.h"

#define REQUIRED_PENALTY 1e6

enum { TALLY_MONTHS = 3, TALLY_PRIORITY = 4 };

static int slot_count(const struct purchasing_model *model)
{
    return MAX_SLICES * model->time.band_count;
}

static struct fleet *add_fleet(struct purchasing_model *model, int account, int parent)
{
    int months = model->plan->horizon_months;
    LIST_APPEND(&model->fleets,
                ((struct fleet){.account = account,
                                .group = program_family(&model->program, parent),
                                .lot_rows = model_ints(model, months),
                                .supply_rows = model_ints(model, months),
                                .gang_rows = model_ints(model, months),
                                .peak_chips =
                                    arena_zeroed(&model->arena, (size_t)months, sizeof(double))}));
    return &model->fleets.items[model->fleets.count - 1];
}

static bool standing_work_has_data(const struct plan *plan)
{
    bool has_data = false;
    for (int w = 0; w < plan->scenario.workload_count; w++)
        has_data |= !workload_is_gang(plan, w) && (plan_workload(plan, w)->storage_gb > 0 ||
                                                   plan_workload(plan, w)->egress_gb_per_month > 0);
    return has_data;
}

static bool needs_staff(const struct purchasing_model *model, const struct source *source)
{
    return offer_is_owned(source->offer) && !source->offer->facts.is_held &&
           model->plan->scenario.assumptions.staff_usd_per_year > 0;
}

/* Pools of one machine for the same work make one fleet, unless using them costs something of its
 * own. */
static int fleet_for(struct purchasing_model *model, const struct source *source, bool has_data)
{
    for (size_t i = 0; !has_data && !offer_is_owned(source->offer) && i < model->fleets.count;
         i++) {
        const struct offer *first = model->fleets.items[i].sources.items[0]->offer;
        if (first->facts.hardware == source->offer->facts.hardware && !offer_is_owned(first) &&
            model->fleets.items[i].sources.items[0]->workloads == source->workloads)
            return (int)i;
    }
    add_fleet(model, PLAIN_ACCOUNT, needs_staff(model, source) ? model->owning_group : ROOT_GROUP);
    return (int)model->fleets.count - 1;
}

static bool can_carry_any(const struct purchasing_model *model, const struct source *source)
{
    for (int w = 0; source->ready_month < model->plan->horizon_months &&
                    w < model->plan->scenario.workload_count;
         w++)
        if (rentals_allow(model->rentals, model->scope, source, w) &&
            fit_of(model->market, source, w)->route_count)
            return true;
    return false;
}

void model_open_fleets(struct purchasing_model *model)
{
    const struct market *market = model->market;
    bool has_data = standing_work_has_data(model->plan);
    model->owning_group = program_family(&model->program, ROOT_GROUP);
    model->pools = arena_zeroed(&model->arena, market->pools.count, sizeof *model->pools);
    model->group_of_source = model_ints(model, (int)market->sources.count);
    for (size_t i = 0; i < market->sources.count; i++) {
        struct source *source = market->sources.items[i];
        if (source->pool == NO_POOL || !model_has_source(model, source) ||
            !can_carry_any(model, source))
            continue;
        struct site_rows *pool = &model->pools[source->pool];
        if (!pool->group) {
            pool->fleet = fleet_for(model, source, has_data);
            pool->group = program_group(&model->program, model->fleets.items[pool->fleet].group);
            pool->gang_rows = model_ints(model, model->plan->horizon_months);
        }
        model->group_of_source[i] = program_group(&model->program, pool->group);
        if (source->offer->facts.is_held || scope_fixes(model->scope, source))
            program_open(&model->program, model->group_of_source[i]);
        struct fleet *fleet = &model->fleets.items[pool->fleet];
        double chips = (double)offer_lot(source->offer).min * source->offer->chips_per_instance;
        fleet->least_chips = fleet->sources.count ? double_min(fleet->least_chips, chips) : chips;
        LIST_APPEND(&fleet->sources, source);
    }
    model->fleet_of_account = model_ints(model, model->rentals->account_count);
    for (int a = 1; a < model->rentals->account_count; a++) {
        model->fleet_of_account[a] = (int)model->fleets.count;
        struct fleet *fleet = add_fleet(model, a, ROOT_GROUP);
        fleet->least_chips = model->rentals->accounts[a].max_chips;
        model->group_of_source[model->rentals->accounts[a].like->number] = fleet->group;
    }
}

static bool is_unlimited(const struct purchasing_model *model, const struct fleet *fleet)
{
    const struct account *account = &model->rentals->accounts[fleet->account];
    return !fleet->sources.count && isinf(account->max_chips) && !account->has_fees;
}

/* Of the holdings, and of the orders that the scope fixes. */
static double held_chips(const struct purchasing_model *model, const struct source_list *sources,
                         int month)
{
    const struct scope *scope = model->scope;
    double chips = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const struct source *source = sources->items[i];
        chips += orders_held(model->plan, &source->holding, 1, month);
        for (const struct booking *b = scope->fixed; b && b < scope->fixed + scope->fixed_count;
             b++) {
            struct order orders[MAX_ORDERS];
            if (b->source == source)
                chips +=
                    (double)source->offer->chips_per_instance *
                    orders_held(model->plan, orders, booking_orders(model->plan, b, orders), month);
        }
    }
    return chips;
}

/* Puts chips of the last column in one of a fleet's rows, which is made if there is none yet. */
static void use_chips(struct purchasing_model *model, const struct fleet *fleet, int *place,
                      struct program_row row, double chips)
{
    program_put(&model->program, model_row(model, place, row.group, ROW_CAPACITY, row.limit),
                chips);
    model->program.rows.items[*place].least_supply = fleet->least_chips;
}

void model_use_slot(struct purchasing_model *model, struct fleet *fleet, int month, int slot,
                    double chips)
{
    if (is_unlimited(model, fleet))
        return;
    if (!fleet->slot_rows)
        fleet->slot_rows = model_ints(model, model->plan->horizon_months * slot_count(model));
    use_chips(model, fleet, &fleet->slot_rows[month * slot_count(model) + slot],
              (struct program_row){fleet->group}, chips);
}

/* Only the slots that standing work uses need a row. */
void model_use_for_gang(struct purchasing_model *model, struct fleet *fleet, int pool, int month,
                        double hours, double chips)
{
    const struct timetable *time = &model->time;
    if (is_unlimited(model, fleet) || month >= model->plan->horizon_months)
        return;
    if (pool == NO_POOL)
        use_chips(model, fleet, &fleet->gang_rows[month], (struct program_row){fleet->group},
                  chips);
    else
        use_chips(model, fleet, &model->pools[pool].gang_rows[month],
                  (struct program_row){
                      model->pools[pool].group,
                      .limit = held_chips(model, &model->market->pools.items[pool].sources, month)},
                  chips);
    for (int slice = 0; fleet->slot_rows && slice < time->slice_count[month]; slice++) {
        double start = timetable_slice_start(time, month, slice);
        double share = double_min(1, (hours - start) / (time->slice_end[month][slice] - start));
        for (int band = 0; share > 0 && band < time->band_count; band++)
            program_put(&model->program,
                        fleet->slot_rows[time->stretch_start[month] * slot_count(model) +
                                         slice * time->band_count + band],
                        chips * share * time->stretch_share[month]);
    }
}

void model_use_lots(struct purchasing_model *model, struct fleet *fleet, int first_month,
                    int end_month, double share)
{
    for (int m = first_month; !fleet->lot_rows[first_month] && m < end_month; m++)
        if (!fleet->sources.count || held_chips(model, &fleet->sources, m) > 0)
            return;
    program_put(&model->program,
                model_row(model, &fleet->lot_rows[first_month], fleet->group, ROW_AT_MOST, 0),
                share);
}

void model_use_staff(struct purchasing_model *model, const struct fleet *fleet, int month, int *row)
{
    /* Holdings come first in a fleet. */
    if (!fleet->sources.count || !needs_staff(model, fleet->sources.items[0]))
        return;
    if (*row == NO_ROW)
        LIST_APPEND(&model->staff_rows,
                    ((struct staff_row){model_row(model, row, model->owning_group, ROW_AT_MOST, 0),
                                        month, 1, fleet->sources.items[0]}));
    program_put(&model->program, *row, 1);
}

/* One offer's rows while its columns are added. */
struct contract_rows {
    const struct source *source;
    int group;
    double max; /* instances, or for a rental chips */
    bool is_capped;
    bool has_monthly_fee;
    bool has_set_up;
    int tally_rows[MAX_HORIZON_MONTHS / TALLY_MONTHS + 2];
    int held[MAX_LEDGER_MONTHS];
    int staff[MAX_HORIZON_MONTHS];
};

static void find_lump_sums(struct contract_rows *c)
{
    const struct offer *offer = c->source->offer;
    c->has_monthly_fee = offer->monthly_fee_micros > 0 ||
                         (offer->spares_billed == ANSWER_YES && offer->spare_instances > 0);
    c->has_set_up = offer->setup_fee_micros > 0;
}

static void charge_lump(struct purchasing_model *model, const struct source *source,
                        enum lump_sum lump, int month)
{
    struct outlay outlay;
    unit_cost_of_lump(model->plan, source->offer, lump, month, &outlay);
    model_charge_outlay(model, lump == LUMP_STAFF ? NULL : source, &outlay, 1);
}

/* A switch for each month lets the contract run, and a set-up in or before it allows the switch. */
static void add_lump_sums(struct purchasing_model *model, const struct contract_rows *c)
{
    struct program *program = &model->program;
    int set_up_rows[MAX_LEDGER_MONTHS] = {0};
    for (int m = 0; (c->has_monthly_fee || c->has_set_up) && m < MAX_LEDGER_MONTHS; m++) {
        if (c->held[m] == NO_ROW)
            continue;
        program_column(program, c->group, c->has_monthly_fee ? VALUES_INTEGER : VALUES_CONTINUOUS,
                       1);
        program_put(program, c->held[m], -c->max);
        if (c->has_set_up)
            program_put(program, model_row(model, &set_up_rows[m], c->group, ROW_AT_MOST, 0), 1);
        if (c->has_monthly_fee)
            charge_lump(model, c->source, LUMP_MONTHLY, m);
    }
    for (int start = 0; start < model->plan->horizon_months; start++) {
        if (set_up_rows[start] == NO_ROW)
            continue;
        program_column(program, c->group, VALUES_INTEGER, 1);
        for (int m = start; m < MAX_LEDGER_MONTHS; m++)
            program_put(program, set_up_rows[m], -1);
        charge_lump(model, c->source, LUMP_SET_UP, start);
    }
}

static void add_fleet_chips(struct purchasing_model *model, struct fleet *fleet)
{
    const struct account *account = &model->rentals->accounts[fleet->account];
    struct contract_rows c = {account->like, fleet->group};
    if (account->has_fees)
        find_lump_sums(&c);
    for (int m = 0; m < model->plan->horizon_months; m++) {
        const int *rows =
            fleet->slot_rows
                ? &fleet->slot_rows[(ptrdiff_t)model->time.stretch_start[m] * slot_count(model)]
                : NULL;
        bool has_row = fleet->gang_rows[m] != NO_ROW;
        for (int slot = 0; rows && !has_row && slot < slot_count(model); slot++)
            has_row = rows[slot] != NO_ROW;
        if (!has_row)
            continue;
        double limit =
            fleet->sources.count ? held_chips(model, &fleet->sources, m) : account->max_chips;
        c.held[m] = fleet->supply_rows[m] =
            program_row(&model->program, fleet->group, ROW_CAPACITY, account->has_fees ? 0 : limit);
        c.max = double_max(c.max, double_min(limit, fleet->peak_chips[m]));
        program_column(&model->program, fleet->group, VALUES_CONTINUOUS, INFINITY);
        program_put(&model->program, fleet->supply_rows[m], 1);
        program_put(&model->program, fleet->gang_rows[m], -1);
        if (fleet->sources.count)
            program_put(&model->program, model->rent_rows[m].row, -model->rent_rows[m].chip_cost);
        for (int slot = 0; rows && slot < slot_count(model); slot++)
            program_put(&model->program, rows[slot], -model->time.stretch_share[m]);
    }
    add_lump_sums(model, &c);
}

static void put_orders(struct purchasing_model *model, struct contract_rows *c,
                       const struct order *orders, int count)
{
    const struct plan *plan = model->plan;
    const struct offer *offer = c->source->offer;
    struct site_rows *pool = &model->pools[c->source->pool];
    struct program *program = &model->program;
    bool is_gated = c->has_monthly_fee || c->has_set_up;
    int end = plan_end_month(plan, orders[count - 1].first_month, orders[count - 1].hours);
    for (int m = orders->first_month;
         m < (c->has_monthly_fee ? end : int_min(end, plan->horizon_months)); m++) {
        double held = count == 1 ? orders->instances : orders_held(plan, orders, count, m);
        if (is_gated || c->is_capped)
            program_put(program,
                        model_row(model, &c->held[m], c->group, ROW_AT_MOST, is_gated ? 0 : c->max),
                        held);
        if (m >= plan->horizon_months)
            continue;
        if (m == orders->first_month || model->time.stretch_start[m] == m)
            program_put(program,
                        model->fleets.items[pool->fleet].lot_rows[model->time.stretch_start[m]],
                        -double_min(1, held / offer_lot(offer).min));
        program_put(program, model->fleets.items[pool->fleet].supply_rows[m],
                    -held * offer->chips_per_instance);
        program_put(program, pool->gang_rows[m], -held * offer->chips_per_instance);
        if (needs_staff(model, c->source) && c->staff[m] == NO_ROW)
            LIST_APPEND(&model->staff_rows, ((struct staff_row){model_row(model, &c->staff[m],
                                                                          c->group, ROW_AT_MOST, 0),
                                                                m, c->max, c->source}));
        program_put(program, c->staff[m], held);
    }
    if (offer_is_owned(offer))
        program_put(program, model->power_row, orders->instances * offer->facts.power_kw);
    if (orders->first_month < c->source->large_ready_month)
        program_put(
            program,
            model_row(model, &pool->early_row, pool->group, ROW_AT_MOST, LARGE_COMMITMENT_CHIPS),
            orders->instances * offer->chips_per_instance);
    if (selection_has(&model->scope->required, c->source))
        program_put(program, model->required_row, -1);
}

static void add_meaning(struct purchasing_model *model, struct booking booking, double least_used)
{
    int column = (int)model->program.columns.count - 1;
    model->program.columns.items[column].least_used = least_used;
    LIST_APPEND(&model->meanings, ((struct meaning){MEANS_ORDER, column, booking}));
}

static double useful_instances(const struct purchasing_model *model, const struct source *source,
                               int first, int end)
{
    const struct fleet *fleet = &model->fleets.items[model->pools[source->pool].fleet];
    double chips = 0;
    for (int m = first; m < int_min(end, model->plan->horizon_months); m++)
        chips = double_max(chips, fleet->peak_chips[m]);
    return lot_round_up(offer_lot(source->offer),
                        offer_instances_for(source->offer, double_min(chips, MAX_CHIPS * 100)));
}

static double lot_cost(const struct purchasing_model *model, const struct source *source)
{
    return offer_lot(source->offer).step *
           fabs(source_order_usd(model->market, source, source->ready_month)) / model->unit_usd;
}

/* Counted in steps. `contract_month` is BLANK where the price does not depend on it. Returns the
 * most that it can be. */
static double add_order(struct purchasing_model *model, struct contract_rows *c, int month,
                        int contract_month, const int links[2])
{
    const struct source *source = c->source;
    struct program *program = &model->program;
    struct lot lot = offer_lot(source->offer);
    struct order order = source_order(model->plan, source, month, lot.step);
    double max = floor(
        double_min(c->max, useful_instances(model, source, month,
                                            plan_end_month(model->plan, month, order.hours))) /
        lot.step);
    double min = (double)lot.min / lot.step;
    if (max < min || month < model->scope->free_month)
        return 0;
    program_column(program, c->group, VALUES_INTEGER, max);
    add_meaning(model, (struct booking){source, month, lot.step}, min);
    put_orders(model, c, &order, 1);
    program_put(program, c->tally_rows[month / TALLY_MONTHS], 1);
    program_put(program, links[0], 1);
    program_put(program, links[1], -1);
    if (contract_month == BLANK && !model->follows_cash && !source->is_promised &&
        source->offer->credits_micros <= 0) {
        program_charge(program,
                       lot.step * source_order_usd(model->market, source, month) / model->unit_usd);
    } else {
        struct outlay outlay;
        unit_cost_of_orders(model->plan, source->offer,
                            contract_month == BLANK ? source->ready_month : contract_month, &order,
                            1, &outlay);
        model_charge_outlay(model, source, &outlay, 1);
    }
    if (min == 1)
        return max;
    int rows[] = {program_row(program, c->group, ROW_AT_MOST, 0),
                  program_row(program, c->group, ROW_AT_MOST, 0)};
    program_put(program, rows[0], 1);
    program_put(program, rows[1], -1);
    program_column(program, c->group, VALUES_INTEGER, 1);
    program_stake(program, min * lot_cost(model, source));
    program_put(program, rows[0], -max);
    program_put(program, rows[1], min);
    return max;
}

/* Where the price goes by the contract's first order, there is a set of orders for each
 * month in which the contract could begin, and only one set is chosen. */
static void add_contract_starts(struct purchasing_model *model, struct contract_rows *c)
{
    struct program *program = &model->program;
    int horizon = model->plan->horizon_months;
    int one_row = program_row(program, c->group, ROW_AT_MOST, 1);
    for (int first = c->source->ready_month; first < horizon; first++) {
        int links[] = {program_row(program, c->group, ROW_AT_MOST, 0),
                       program_row(program, c->group, ROW_AT_MOST, 0)};
        double max = add_order(model, c, first, first, links);
        for (int m = first + 1; max > 0 && m < horizon; m++)
            max += add_order(model, c, m, first, (int[]){links[0], NO_ROW});
        program_column(program, c->group, VALUES_INTEGER, 1);
        program_stake(program, TALLY_PRIORITY * lot_cost(model, c->source));
        program_put(program, one_row, 1);
        program_put(program, links[0], -max);
        program_put(program, links[1], 1);
    }
}

/* A contract whose quantity ramps is taken whole: from one month, for so many terms. */
static void add_quantity_ramp(struct purchasing_model *model, struct contract_rows *c)
{
    const struct source *source = c->source;
    int horizon = model->plan->horizon_months;
    int one_row = program_row(&model->program, c->group, ROW_AT_MOST, 1);
    for (int first = int_max(source->ready_month, model->scope->free_month); first < horizon;
         first++) {
        for (int terms = 1; first + (terms - 1) * source->offer->term_months < horizon; terms++) {
            struct order orders[MAX_ORDERS];
            struct outlay outlay;
            int count = book_ramp(model->plan, source, first, terms, orders);
            if (orders->first_month >= horizon)
                return;
            program_column(&model->program, c->group, VALUES_INTEGER, 1);
            add_meaning(model, (struct booking){source, first, 1, terms}, 1);
            put_orders(model, c, orders, count);
            program_put(&model->program, one_row, 1);
            unit_cost_of_orders(model->plan, source->offer, first, orders, count, &outlay);
            model_charge_outlay(model, source, &outlay, 1);
        }
    }
}

/* Counts all that has been ordered by the end of each quarter. Without that to branch on, the
 * search would only move a fraction of an order from one month to the next. */
static void add_tallies(struct purchasing_model *model, struct contract_rows *c)
{
    struct program *program = &model->program;
    int first = c->source->ready_month / TALLY_MONTHS;
    int end = divide_up(model->plan->horizon_months, TALLY_MONTHS);
    for (int i = first; i < end; i++)
        c->tally_rows[i] = program_row(program, c->group, ROW_EQUAL, 0);
    for (int i = first; i < end; i++) {
        program_column(program, c->group, VALUES_INTEGER, INFINITY);
        program_stake(program, TALLY_PRIORITY * lot_cost(model, c->source));
        program_put(program, c->tally_rows[i], -1);
        program_put(program, c->tally_rows[i + 1], 1);
    }
}

/* A price that ramps does. So does one that stays valid for longer than a term, since a renewal is
 * a forecast all the same. */
static bool price_goes_by_first_order(const struct purchasing_model *model,
                                      const struct source *source)
{
    const struct offer *offer = source->offer;
    int month = source->ready_month + offer->term_months;
    if (offer->facts.contract->hourly_micros.count)
        return true;
    return offer_is_commitment(offer) && month < model->plan->horizon_months &&
           month <= offer_lapse_month(model->plan, offer) &&
           forecast_assumption(forecast_of_order(model->plan, offer, source->ready_month, month),
                               offer->hourly_micros);
}

static void add_contract(struct purchasing_model *model, const struct source *source)
{
    const struct offer *offer = source->offer;
    const struct contract *contract = offer->facts.contract;
    struct contract_rows c = {source, model->group_of_source[source->number], offer_lot(offer).max};
    double useful = useful_instances(model, source, 0, MAX_HORIZON_MONTHS);
    if (scope_keeps_to_quotas(model->market, model->scope))
        c.max =
            double_min(c.max, floor(quota_chips(model->plan, offer) / offer->chips_per_instance));
    /* Orders that overlap can hold more than is of use, but by less than one of them. */
    c.is_capped = c.max < 2 * useful && !contract->instances.count;
    c.max = contract->instances.count
                ? (double)ramp_peak(&contract->instances)
                : double_min(c.max, (offer_lot(offer).min > 1 ? 2 : 1) * useful);
    find_lump_sums(&c);
    if (model->settings.branch_steps && !contract->instances.count)
        add_tallies(model, &c);
    if (contract->instances.count)
        add_quantity_ramp(model, &c);
    else if (price_goes_by_first_order(model, source) && model->settings.proves)
        add_contract_starts(model, &c);
    else
        for (int m = source->ready_month; m < model->plan->horizon_months; m++)
            if (model->settings.proves ||
                m == int_max(source->ready_month, model->scope->free_month) ||
                model->time.stretch_start[m] == m)
                add_order(model, &c, m, contract->hourly_micros.count ? m : BLANK,
                          (int[]){NO_ROW, NO_ROW});
    add_lump_sums(model, &c);
}

/* Staff are paid once in each month in which any system is owned, and systems are kept. */
static void add_staff(struct purchasing_model *model)
{
    const struct staff_row *rows = model->staff_rows.items;
    int kept_row = NO_ROW;
    for (int m = 0; m < model->plan->horizon_months; m++) {
        bool has_column = false;
        for (size_t i = 0; i < model->staff_rows.count; i++) {
            if (rows[i].month != m)
                continue;
            if (!has_column) {
                program_column(&model->program, ROOT_GROUP, VALUES_INTEGER, 1);
                charge_lump(model, rows[i].source, LUMP_STAFF, m);
                program_put(&model->program, kept_row, -1);
                kept_row = program_row(&model->program, model->owning_group, ROW_AT_MOST, 0);
                program_put(&model->program,
                            m + 1 < model->plan->horizon_months ? kept_row : NO_ROW, 1);
            }
            has_column = true;
            program_put(&model->program, rows[i].row, -rows[i].max_instances);
        }
    }
}

void model_add_supply(struct purchasing_model *model)
{
    if (scope_requires_orders(model->scope)) {
        model->required_row = program_row(&model->program, ROOT_GROUP, ROW_AT_MOST, -1);
        model_add_artificial(model, model->required_row, -1, REQUIRED_PENALTY);
    }
    for (size_t f = 0; f < model->fleets.count; f++)
        add_fleet_chips(model, &model->fleets.items[f]);
    for (size_t f = 0; f < model->fleets.count; f++) {
        const struct source_list *sources = &model->fleets.items[f].sources;
        for (size_t i = 0; i < sources->count; i++)
            if (!sources->items[i]->offer->facts.is_held)
                add_contract(model, sources->items[i]);
    }
    add_staff(model);
}
