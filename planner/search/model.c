#include "planner/search/model.h"

#include <math.h>
#include <stdlib.h>

#include "planner/catalog/contract.h"
#include "planner/mip/branch.h"
#include "planner/search/model_parts.h"

enum { UNITS_IN_A_PLAN = 1000, MAX_OTHERS = 4 };

int *model_ints(struct purchasing_model *model, int count)
{
    return arena_zeroed(&model->arena, (size_t)count, sizeof(int));
}

int model_row(struct purchasing_model *model, int *place, int group, enum row_kind kind,
              double limit)
{
    if (*place == NO_ROW)
        *place = program_row(&model->program, group, kind, limit);
    return *place;
}

void model_add_artificial(struct purchasing_model *model, int row, double coefficient, double cost)
{
    program_column(&model->program, ROOT_GROUP, VALUES_ARTIFICIAL, INFINITY);
    program_put(&model->program, row, coefficient);
    program_charge(&model->program, cost);
}

bool model_has_source(const struct purchasing_model *model, const struct source *source)
{
    return !source->undercut_by && scope_has(model->market, model->scope, source);
}

/* Where nothing can be rented for it, at the hourly price of the cheapest commitment. */
static double find_rough_usd(const struct purchasing_model *model, int workload)
{
    const double if_unknown_usd = 1e6;
    const struct rental_list *all = &model->rentals->all[workload];
    const struct job *job = &model->plan->jobs.items[workload];
    double usd = all->count ? all->items->route->total_usd : (double)INFINITY;
    for (size_t i = 0; !all->count && i < model->market->sources.count; i++) {
        const struct source *source = model->market->sources.items[i];
        if (!offer_is_commitment(source->offer) || source->price_micros <= 0 ||
            !model_has_source(model, source))
            continue;
        const struct fit *fit = fit_of(model->market, source, workload);
        if (fit->route_count)
            usd =
                double_min(usd, fit->routes->size->held_chips / source->offer->chips_per_instance *
                                    (double)source->price_micros / MICROS_PER_USD * job->hours *
                                    (job->repeats + 1));
    }
    return isinf(usd) ? if_unknown_usd : usd;
}

/* Money is scaled so that the plan costs about the same in every program. */
static double unit_usd(struct purchasing_model *model)
{
    double usd = 0;
    for (int i = 0; i < model->plan->scenario.workload_count; i++) {
        int w = model->plan->workload_order[i];
        usd += model->rough_usd[w] = find_rough_usd(model, w);
    }
    return double_max(usd, 1) / UNITS_IN_A_PLAN;
}

/* A fraction that is rounded away is carried to the source's next order. */
static void read_orders(const struct purchasing_model *model, const double *values,
                        struct candidate *out, struct source_list *others)
{
    const struct source *source = NULL;
    double carried = 0;
    for (size_t i = 0; i < model->meanings.count; i++) {
        const struct meaning *meaning = &model->meanings.items[i];
        struct booking booking = meaning->booking;
        double value = values[meaning->column];
        if (meaning->kind != MEANS_ORDER || !booking.source || value < 1e-6)
            continue;
        if (booking.source != source && others->count < MAX_OTHERS)
            LIST_APPEND(others, model->market->sources.items[booking.source->number]);
        carried = booking.source == source ? carried : 0;
        source = booking.source;
        struct lot lot = booking.terms ? LOT_OF_ANY_SIZE : offer_lot(source->offer);
        double wanted = value * booking.instances + carried;
        int instances = wanted > lot.min / 2.0
                            ? int_max(lot.min, (int)lround(wanted / lot.step) * lot.step)
                            : 0;
        carried = wanted - instances;
        booking.instances = instances + candidate_ordered(out, source, booking.first_month);
        if (instances)
            candidate_order(out, booking);
    }
}

static void read_seats(const struct purchasing_model *model, const double *values,
                       struct candidate *out)
{
    double *most = alloc_zeroed(model->market->gangs.count + 1, sizeof *most);
    for (size_t i = 0; i < model->meanings.count; i++) {
        const struct meaning *meaning = &model->meanings.items[i];
        if (meaning->kind != MEANS_SEAT || values[meaning->column] <= most[meaning->gang])
            continue;
        most[meaning->gang] = values[meaning->column];
        for (size_t g = meaning->gang; g < meaning->end_gang; g++)
            out->seats[g] = meaning->seat;
    }
    free(most);
}

/* Of one workload's shares, those on a source; or with NULL, on commitments. */
static double share_on(const struct meaning *first, const struct meaning *end, const double *values,
                       const struct source *source)
{
    double share = 0;
    for (const struct meaning *m = first; m < end; m++)
        share += m->booking.source == source ? m->weight * values[m->column] : 0;
    return share;
}

/* An account that can run out is preferred for any share, and another if it takes most of what
 * commitments leave. NULL if there is none. */
static const struct source *preferred_of(const struct purchasing_model *model,
                                         const struct meaning *first, const struct meaning *end,
                                         const double *values)
{
    const struct rentals *rentals = model->rentals;
    const struct source *preferred = NULL;
    double left = 1 - share_on(first, end, values, NULL);
    double most = 0;
    for (const struct meaning *m = first; m < end; m++) {
        const struct source *source = m->booking.source;
        if (!source || values[m->column] <= 0)
            continue;
        double share = share_on(m, end, values, source);
        bool is_capped = !isinf(rentals_account(rentals, source)->max_chips);
        if (share > double_max(most, is_capped ? 1e-6 : left / 2)) {
            most = share;
            preferred = source;
        }
    }
    return preferred;
}

/* The shares of one workload and stretch lie together. */
static void read_preferences(const struct purchasing_model *model, const double *values,
                             struct candidate *out)
{
    const struct meaning *meanings = model->meanings.items;
    for (size_t first = 0, end = 0; first < model->meanings.count; first = end) {
        const struct meaning *own = &meanings[first];
        while (end < model->meanings.count && meanings[end].kind == own->kind &&
               meanings[end].workload == own->workload && meanings[end].month == own->month)
            end++;
        const struct source *source =
            own->kind == MEANS_SHARE ? preferred_of(model, own, meanings + end, values) : NULL;
        for (int m = own->month; source && m < own->end_month; m++)
            *candidate_preferred(model->market, out, own->workload, m) = source;
    }
}

/* The chips that a pool lacks for its gangs in a month, beyond what top-ups can make up. */
static double chips_short(const struct market *market, const struct candidate *candidate, int pool,
                          int month)
{
    const struct plan *plan = market->plan;
    struct arena arena = {0};
    struct supplies supplies = candidate_supplies(market, candidate, &arena);
    double chips = 0;
    for (size_t g = 0; g < market->gangs.count; g++) {
        struct seat seat = candidate->seats[g];
        if (!seat.route || seat.pool != pool || seat.top_up)
            continue;
        struct allotment a = route_allotment(plan, seat.route, market->gangs.items[g].month);
        chips += plan_hours_in(plan, a.first_month, a.hours, month) > 0 ? a.size->held_chips : 0;
    }
    for (const struct supply *s = supplies.items; s < supplies.items + supplies.count; s++)
        if (s->pool == pool)
            chips -= (double)orders_held(plan, s->orders, s->order_count, month) *
                     s->offer->chips_per_instance;
    arena_free(&arena);
    return chips;
}

/* An order that is rounded down could leave a whole gang without its seat. */
static void round_up_for_gangs(const struct market *market, struct candidate *candidate)
{
    for (size_t i = 0; market->gangs.count && i < candidate->bookings.count; i++) {
        struct booking *b = &candidate->bookings.items[i];
        struct lot lot = offer_lot(b->source->offer);
        struct order order = source_order(market->plan, b->source, b->first_month, 1);
        int end = int_min(market->plan->horizon_months,
                          plan_end_month(market->plan, b->first_month, order.hours));
        bool is_last = i + 1 == candidate->bookings.count || b[1].source != b->source;
        end = is_last ? end : int_min(end, b[1].first_month);
        for (int m = b->first_month; m < end && !b->terms && b->instances + lot.step <= lot.max;
             m++) {
            double chips = chips_short(market, candidate, b->source->pool, m);
            if (chips > SLIVER && chips <= lot.step * b->source->offer->chips_per_instance) {
                b->instances += lot.step;
                break;
            }
        }
    }
}

static void read_candidate(const struct purchasing_model *model, const double *values,
                           struct model_result *result)
{
    if (!values)
        return;
    struct candidate *out = &result->candidates[result->candidate_count++];
    *out = candidate_new(model->market);
    read_orders(model, values, out, &result->others);
    read_seats(model, values, out);
    round_up_for_gangs(model->market, out);
    read_preferences(model, values, out);
}

void model_result_free(struct model_result *result)
{
    for (int i = 0; i < result->candidate_count; i++)
        candidate_free(&result->candidates[i]);
    free(result->others.items);
}

struct model_result model_solve(struct market *market, const struct scope *scope,
                                struct model_settings settings)
{
    struct model_result result = {.bound_usd = INFINITY};
    if (scope_requires_orders(scope) && !scope_has_any(market, scope, scope->required))
        return result;
    struct purchasing_model *model = alloc_zeroed(1, sizeof *model);
    *model =
        (struct purchasing_model){market, market->plan, scope, rentals_of(market, scope), settings};
    model->unit_usd = unit_usd(model);
    program_start(&model->program);
    model_open_limits(model);
    model_open_fleets(model);
    model_find_machines(model);
    timetable_make(model, &model->time);
    model_add_standing_work(model);
    model_add_gangs(model);
    if (!model->is_hopeless) {
        model_add_supply(model);
        double tie_usd = model_close_money(model);
        struct solution solution = program_solve(
            &model->program,
            (struct search_limits){
                settings.opening_steps, settings.branch_steps,
                (scope->worth_usd > 0 ? scope->worth_usd / model->unit_usd : (double)INFINITY),
                settings.dives, market->plan->stop});
        result.bound_usd =
            settings.proves ? solution.bound * model->unit_usd - tie_usd : -(double)INFINITY;
        market->steps += solution.steps;
        read_candidate(model, solution.branched, &result);
        read_candidate(model, solution.relaxed, &result);
        free(solution.branched);
        free(solution.relaxed);
    }
    for (size_t i = 0; i < model->fleets.count; i++)
        free(model->fleets.items[i].sources.items);
    free(model->fleets.items);
    free(model->meanings.items);
    free(model->machines.kinds.items);
    free(model->staff_rows.items);
    program_free(&model->program);
    arena_free(&model->arena);
    free(model);
    return result;
}
