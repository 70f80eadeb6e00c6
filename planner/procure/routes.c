#include "planner/procure/routes.h"

#include <math.h>
#include <stdlib.h>

#include "planner/catalog/contract.h"
#include "planner/procure/booking.h"
#include "planner/sizing/spot.h"
#include "planner/sizing/token_services.h"

static double month_level(const struct plan *plan, int workload, int month)
{
    return plan->load_profile.month_level[workload][month];
}

double route_chips(const struct plan *plan, const struct route *route, double load)
{
    return route->size->hardware
               ? sizing_at(route->size, load, plan_workload(plan, route->workload)).chips
               : 0;
}

static double instances_for(const struct offer *offer, double chips)
{
    return lot_round_up(offer_lot(offer), offer_instances_for(offer, chips));
}

double route_instances(const struct plan *plan, const struct route *route, double chips)
{
    const struct offer *offer = route->source->offer;
    return kind_has_backlog(plan_workload(plan, route->workload)->kind)
               ? chips / offer->chips_per_instance
               : instances_for(offer, chips);
}

/* For a per-token service, the chip-hours are hours at the top load. */
static struct load_table tabulate(struct market *market, const struct route *route)
{
    const struct plan *plan = market->plan;
    const struct load_profile *profile = &plan->load_profile;
    int w = route->workload;
    size_t months = (size_t)plan->horizon_months;
    double *cells = arena_zeroed(&market->arena, 3 * months, sizeof *cells);
    struct load_table table = {cells, cells + months, cells + 2 * months};
    double chips[HOURS_PER_WEEK] = {0};
    double instances[HOURS_PER_WEEK] = {0};
    double known_level = -1;
    for (int m = 0; m < plan->horizon_months; m++) {
        if (!(market->active[m] >> w & 1))
            continue;
        const double *hours = market_step_hours(market, w, m);
        for (int step = 0; step < profile->step_count[w]; step++) {
            if (month_level(plan, w, m) != known_level) {
                double load = profile->step_level[w][step] * month_level(plan, w, m);
                chips[step] = route->size->hardware ? route_chips(plan, route, load) : load;
                instances[step] = route_instances(plan, route, chips[step]);
            }
            table.chip_hours[m] += hours[step] * chips[step];
            table.instance_hours[m] += hours[step] * instances[step];
            table.peak_chips[m] = chips[step];
        }
        known_level = month_level(plan, w, m);
    }
    return table;
}

/* Offers of one machine share their tables, unless they are sold in lots. */
static struct load_table load_table_of(struct market *market, const struct route *route,
                                       struct frontier frontier)
{
    const struct plan *plan = market->plan;
    const struct offer *offer = route->source->offer;
    const struct hardware *hardware = offer->facts.hardware;
    if (!hardware || offer->facts.is_held || (!offer_is_ordered(offer) && offer_lot(offer).min > 1))
        return tabulate(market, route);
    struct load_table **tables = &market->load_tables[(hardware - plan->catalog->hardware.items) *
                                                          plan->scenario.workload_count +
                                                      route->workload];
    if (!*tables)
        *tables = arena_zeroed(&market->arena, (size_t)frontier.count, sizeof **tables);
    struct load_table *table = &(*tables)[route->size - frontier.sizes];
    if (!table->chip_hours && offer_lot(offer).min > 1)
        return tabulate(market, route);
    if (!table->chip_hours)
        *table = tabulate(market, route);
    return *table;
}

enum pricing route_least_pricing(const struct market *market, const struct route *route, int month)
{
    const struct plan *plan = market->plan;
    struct allotment a = route_allotment(plan, route, month);
    uint32_t others = 0;
    for (int m = a.first_month, end = plan_end_month(plan, m, a.hours);
         m < int_min(end, plan->horizon_months); m++)
        others |= market->active[m] & ~(1U << route->workload);
    return others & route->source->workloads ? PRICED_AT_FLOOR : PRICED_ALONE;
}

struct allotment route_allotment(const struct plan *plan, const struct route *route, int month)
{
    return (struct allotment){route->workload,
                              month + route->wait_months,
                              route->hours > 0 ? route->hours : plan_hours(plan, month, 1),
                              route->size,
                              NO_POOL,
                              route->source->offer,
                              route->fill_in,
                              route->duty,
                              route->fill_duty};
}

int route_paid_month(const struct route *route, int due_month, int month)
{
    const struct offer *offer = route->source->offer;
    if (offer_is_block(offer))
        return due_month + route->wait_months;
    return month + (offer_is_owned(offer) ? 0 : contract_payment_months(offer));
}

double route_price_factor(const struct plan *plan, const struct route *route, int month)
{
    const struct offer *offer = route->source->offer;
    return offer_is_ordered(offer) ? 1 : forecast_of_rental(plan, offer, month).factor;
}

static double egress_usd(const struct route *route, enum pricing pricing)
{
    return pricing == PRICED_ALONE ? route->fit->rates.egress_month_usd
                                   : route->fit->rates.least_egress_month_usd;
}

/* A block is held for the peak, and is sold by the day. */
static double instance_hours(const struct route *route, int month, double hours,
                             enum pricing pricing)
{
    const struct offer *offer = route->source->offer;
    double chips = route->hours > 0 ? route->size->held_chips : route->load.peak_chips[month];
    if (pricing == PRICED_AT_FLOOR || offer_is_ordered(offer))
        return (route->hours > 0 ? chips * hours : route->load.chip_hours[month]) /
               offer->chips_per_instance;
    if (route->hours > 0 && offer_is_block(offer))
        hours *= block_hours(offer, route->hours) / route->hours;
    return route->hours > 0 || offer_is_block(offer) ? instances_for(offer, chips) * hours
                                                     : route->load.instance_hours[month];
}

double route_month_usd(const struct plan *plan, const struct route *route, int due_month, int month,
                       enum pricing pricing)
{
    const struct usage_rates *rates = &route->fit->rates;
    if (!route->size->hardware)
        return route->load.chip_hours[month] *
               service_top_requests_per_hour(plan, route->workload) * rates->request_usd *
               route_price_factor(plan, route, month) *
               plan->discount[route_paid_month(route, month, month)];
    double month_hours = plan_hours(plan, month, 1);
    double hours = route->hours > 0
                       ? plan_hours_in(plan, due_month + route->wait_months, route->hours, month)
                       : month_hours;
    double data_usd = rates->storage_month_usd * hours / month_hours + egress_usd(route, pricing);
    return instance_hours(route, month, hours, pricing) * route->instance_hour_usd *
               route_price_factor(
                   plan, route,
                   offer_is_block(route->source->offer) ? due_month + route->wait_months : month) *
               plan->discount[route_paid_month(route, due_month, month)] +
           data_usd * plan->discount[month + contract_payment_months(route->source->offer)];
}

double route_usd(const struct plan *plan, const struct route *route, int due_month,
                 enum pricing pricing)
{
    int start = due_month + route->wait_months;
    int end = route->hours > 0 ? plan_end_month(plan, start, route->hours) : start + 1;
    double usd = 0;
    for (int m = start; m < end; m++)
        usd += route_month_usd(plan, route, due_month, m, pricing);
    return usd;
}

double route_hour_usd(const struct plan *plan, const struct route *route, int month, double load,
                      double chips)
{
    const struct usage_rates *rates = &route->fit->rates;
    const struct offer *offer = route->source->offer;
    if (!route->size->hardware)
        return load * service_top_requests_per_hour(plan, route->workload) *
               route_price_factor(plan, route, month) * rates->request_usd *
               plan->discount[route_paid_month(route, month, month)];
    return (chips / offer->chips_per_instance * route->instance_hour_usd *
                route_price_factor(plan, route, month) +
            (rates->storage_month_usd + rates->least_egress_month_usd) /
                plan_hours(plan, month, 1)) *
           plan->discount[month + contract_payment_months(offer)];
}

/* A fit while its routes are found. */
struct finder {
    struct market *market;
    const struct plan *plan;
    struct fit *fit;
    LIST_OF(route) routes;
};

static bool refuse_fit(struct finder *f, enum refusal_kind kind, const char *reason)
{
    f->fit->refused_by = kind;
    f->fit->reason = reason;
    return false;
}

/* The on-demand offer of the same machine that is there in time, and costs least at this size. */
static bool add_fill_in(struct finder *f, struct route *route)
{
    const struct offer *offers = f->plan->catalog->offers.items;
    int start = int_max(route->first_month + route->wait_months,
                        f->plan->jobs.items[route->workload].first_month);
    double least_usd = INFINITY;
    double hour_usd = 0;
    for (const struct offer *offer = route->source->offer->facts.on_demand; offer;
         offer = offer->facts.on_demand) {
        const struct source *source = &f->market->by_offer[offer - offers];
        double instances = instances_for(offer, route->size->held_chips);
        double usd = fit_rates(f->market, source, route->workload)->instance_hour_usd;
        if (source->ready_month > start || instances > offer_lot(offer).max ||
            instances * usd >= least_usd)
            continue;
        least_usd = instances * usd;
        hour_usd = usd;
        route->fill_in = offer;
    }
    route->instance_hour_usd += route->fill_duty * hour_usd;
    return route->fill_in ||
           refuse_fit(
               f, REFUSED_BY_TERMS,
               route->hours > 0
                   ? "waiting for spot would miss the deadline, and no on-demand offer of "
                     "this machine in its region can fill in; import one"
                   : "waiting for spot would leave the work without machines, and no "
                     "on-demand offer of this machine in its region can fill in; import one");
}

/* With no on-demand to fall back on, a run's margin has to cover bad luck in waiting too. */
static bool may_wait_too_long(const struct plan *plan, const struct route *route,
                              double hours_allowed)
{
    const struct offer *spot = route->source->offer;
    if (spot->facts.on_demand || route->hours == 0)
        return false;
    double sigma = spot_waiting_sigma(plan, spot, route->workload, route->size, route->hours);
    return sizing_safe_hours(plan, route->hours, hypot(route->size->hours_sigma, sigma)) >
           hours_allowed;
}

static bool apply_spot(struct finder *f, struct route *route, double hours_allowed)
{
    struct spot_outlook outlook = spot_outlook_of(f->plan, route->source->offer, route->workload,
                                                  route->size, route->size->held_chips);
    struct spot_split split =
        route->hours > 0
            ? spot_split_run(outlook.odds, outlook.goodput, route->hours, hours_allowed)
            : spot_split_standing(f->plan, route->workload, outlook.odds);
    route->hours = route->hours > 0 ? split.elapsed_hours : 0;
    route->duty = split.spot_hours / split.elapsed_hours;
    route->fill_duty = split.on_demand_hours / split.elapsed_hours;
    route->instance_hour_usd *= route->duty;
    return (route->fill_duty == 0 && !may_wait_too_long(f->plan, route, hours_allowed)) ||
           add_fill_in(f, route);
}

/* A block is never renewed under running work, so the whole workload has to fit in one. */
static bool fits_terms(struct finder *f, struct route *route, double hours_allowed)
{
    const struct offer *offer = route->source->offer;
    double hours = route->hours > 0 ? route->hours : hours_allowed;
    struct refusal why;
    if (offer_is_block(offer) && f->plan->jobs.items[route->workload].runs_each != 1)
        return refuse_fit(
            f, REFUSED_BY_TERMS,
            "a block for each run that goes by every_days is not costed; use every_months");
    if (offer_is_block(offer) &&
        !(block_holds(offer, hours, &why) && block_joins(offer, route->size->joined_chips, &why)))
        return f->fit->reason
                   ? false
                   : refuse_fit(f, why.kind, arena_printf(&f->market->arena, "%s", why.reason));
    return !offer_is_spot(offer) || apply_spot(f, route, hours_allowed);
}

static void add_up(const struct market *market, struct route *route)
{
    const struct plan *plan = market->plan;
    const struct job *job = &plan->jobs.items[route->workload];
    int count = route->hours > 0
                    ? 1
                    : plan_end_month(plan, job->first_month, job->hours) - job->first_month;
    for (int m = job->first_month; m < job->first_month + count; m++) {
        route->total_usd += route_usd(plan, route, m, PRICED_ALONE);
        route->floor_usd += route_usd(plan, route, m, PRICED_AT_FLOOR);
    }
    route->total_usd *= job->repeats + 1;
    route->floor_usd *= job->repeats + 1;
}

/* Whether a larger size of a run is worth keeping beside the smaller ones. On a rental it must cost
 * less. On committed chips it must take fewer chip-hours, end in an earlier month, or be the
 * fastest on the instances that a kept size takes. */
static bool is_worth_keeping(const struct finder *f, const struct route *route,
                             bool is_last_of_count)
{
    const struct offer *offer = route->source->offer;
    int start = f->plan->jobs.items[route->workload].first_month + route->wait_months;
    bool wins[] = {true, true, false};
    for (const struct route *r = f->routes.items; r < f->routes.items + f->routes.count; r++) {
        if (!offer_is_ordered(offer)) {
            wins[0] &= route->total_usd < r->total_usd;
            wins[1] &= route->floor_usd < r->floor_usd;
            continue;
        }
        wins[0] &= route->size->held_chips * route->hours < r->size->held_chips * r->hours;
        wins[1] &=
            plan_end_month(f->plan, start, route->hours) < plan_end_month(f->plan, start, r->hours);
        wins[2] |= is_last_of_count && instances_for(offer, r->size->held_chips) ==
                                           instances_for(offer, route->size->held_chips);
    }
    return wins[0] || wins[1] || wins[2];
}

/* A run that does not repeat may wait for the source, if that leaves it time. */
static void find_run_routes(struct finder *f, struct route first, struct frontier frontier)
{
    const struct job *job = &f->plan->jobs.items[first.workload];
    const struct size *end = frontier.sizes + frontier.count;
    if (!job->repeats) {
        first.wait_months =
            int_max(0, int_min(first.first_month, MAX_HORIZON_MONTHS) - job->first_month);
        first.first_month = 0;
    }
    double hours_allowed = job->hours - plan_hours(f->plan, job->first_month, first.wait_months);
    const struct offer *offer = first.source->offer;
    for (const struct size *size = frontier.sizes; size < end; size++) {
        struct route route = first;
        route.size = size;
        route.hours = size->hours;
        if (sizing_safe_hours(f->plan, size->hours, size->hours_sigma) > hours_allowed ||
            !fits_terms(f, &route, hours_allowed))
            continue;
        add_up(f->market, &route);
        if (is_worth_keeping(f, &route,
                             size + 1 == end || instances_for(offer, size[1].held_chips) >
                                                    instances_for(offer, size->held_chips)))
            LIST_APPEND(&f->routes, route);
    }
    if (!f->routes.count && !f->fit->reason && hours_allowed > 0)
        refuse_fit(f, REFUSED_BY_SIZE,
                   "too little of its time is left once the hardware arrives; raise deadline_days "
                   "or start later");
}

/* A run that is too large to start at once on a listed commitment may also wait for one. */
static void find_all_run_routes(struct finder *f, struct route first, struct frontier frontier)
{
    const struct job *job = &f->plan->jobs.items[first.workload];
    struct finder late = {f->market, f->plan, &(struct fit){0}};
    find_run_routes(f, first, frontier);
    for (; frontier.count && frontier.sizes->held_chips <= LARGE_COMMITMENT_CHIPS; frontier.count--)
        frontier.sizes++;
    if (!frontier.count || job->repeats ||
        first.source->large_ready_month <= int_max(first.first_month, job->first_month))
        return;
    first.first_month = first.source->large_ready_month;
    find_run_routes(&late, first, frontier);
    for (size_t i = 0; i < late.routes.count; i++)
        LIST_APPEND(&f->routes, late.routes.items[i]);
    free(late.routes.items);
}

static void find_standing_routes(struct finder *f, struct route first, struct frontier frontier)
{
    for (int i = 0; i < frontier.count; i++) {
        struct route route = first;
        route.size = &frontier.sizes[i];
        if (!fits_terms(f, &route, f->plan->jobs.items[route.workload].hours))
            continue;
        route.load = load_table_of(f->market, &route, frontier);
        if (!offer_is_ordered(route.source->offer))
            add_up(f->market, &route);
        LIST_APPEND(&f->routes, route);
    }
}

static struct fit **fit_place(struct market *market, const struct source *source, int workload)
{
    const struct offer *offers = market->plan->catalog->offers.items;
    struct source *own = source->is_eligible || source->only_bridges || source->pool != NO_POOL
                             ? market->sources.items[source->number]
                             : &market->by_offer[source->offer - offers];
    if (!own->fits)
        own->fits = arena_zeroed(&market->arena, (size_t)market->plan->scenario.workload_count,
                                 sizeof(struct fit *));
    struct fit **place = &own->fits[workload];
    if (!*place) {
        *place = arena_zeroed(&market->arena, 1, sizeof **place);
        (*place)->needs = eligible_needs(market->plan, source->offer, workload);
        (*place)->route_count = BLANK;
        (*place)->rates.request_usd = NAN;
    }
    return place;
}

unsigned fit_needs(struct market *market, const struct source *source, int workload)
{
    bool is_quoted =
        market->sizes.quoted_workloads >> workload & 1 && offer_is_estimated(source->offer);
    return (*fit_place(market, source, workload))->needs |
           ((unsigned)is_quoted << NEED_ESTIMATE & ~market->plan->scenario.accept);
}

const struct usage_rates *fit_rates(struct market *market, const struct source *source,
                                    int workload)
{
    struct fit *fit = *fit_place(market, source, workload);
    if (isnan(fit->rates.request_usd))
        fit->rates = unit_cost_of_usage(market->plan, source->offer, workload);
    return &fit->rates;
}

const struct fit *fit_of(struct market *market, const struct source *source, int workload)
{
    static const struct size no_chips = {0};
    struct fit *fit = *fit_place(market, source, workload);
    if (fit->route_count != BLANK)
        return fit;
    const struct hardware *hardware = source->offer->facts.hardware;
    struct finder f = {market, market->plan, fit};
    struct frontier frontier = {&no_chips, (int)(source->workloads >> workload & 1)};
    if (hardware && frontier.count)
        frontier = market_frontier(market, workload, hardware);
    refuse_fit(&f, REFUSED_BY_SIZE, frontier.reason);
    if (frontier.count) {
        struct route first = {
            source,    fit,
            workload,  .first_month = source->ready_month,
            .duty = 1, .instance_hour_usd = fit_rates(market, source, workload)->instance_hour_usd};
        (plan_is_run(f.plan, workload) ? find_all_run_routes : find_standing_routes)(&f, first,
                                                                                     frontier);
    }
    fit->routes = arena_copy(&market->arena, f.routes.items, f.routes.count, sizeof *fit->routes);
    fit->route_count = (int)f.routes.count;
    free(f.routes.items);
    return fit;
}
