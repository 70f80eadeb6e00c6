/* A month is cut into slices where runs end, and each slice into the periods of the week in which
 * every workload's load is level. In each of those the allotments are served in their order:
 *
 * - A gang takes its pool's free chips, and rents the rest from its offer.
 * - Other work takes whole replicas, as many as it still needs and as there is room for. A part of
 *   a service counts for its share of the replicas that the whole would need on that hardware. If
 *   its allotment has both a pool and an offer, a replica may stand on the two together.
 *
 * The chips on each offer are then added up, and only that sum is rounded to instances. Part of a
 * month is taken to have the whole month's mix of hours. A backlog takes whatever is free, down to
 * one replica, and rents for only the part of an hour that it needs. */
#include "planner/ledger/dispatch.h"

#include <math.h>
#include <stdlib.h>

#include "planner/sizing/spot.h"
#include "planner/sizing/token_services.h"

enum { NONE = -1 };

/* An offer's machines in one month. */
struct meter {
    const struct offer *offer;
    int stock; /* of the pool that it supplies, or NONE */
    bool fills_in;
    struct lot lot;
    double room_chips;
    double quota_chips;
    int quota_first;       /* the first meter with the same quota; NONE if it cannot be reached */
    double wanted_chips;   /* the most that all of its work could ask for */
    double standing_chips; /* the same of the standing work, which competes for spot */
    double chips;          /* now */
    double backlog_chips;  /* of those */
    int instances;         /* that hold them */
    double paid_instances; /* fewer than those, if a backlog needs some for only part of the time */
    double peak_chips;
    int peak_instances;
    double chip_hours;
    double instance_hours;
};

/* A pool's committed chips in one month. */
struct stock {
    int pool;
    double chips;
    double free_chips; /* now */
    double chip_hours;
};

/* What work takes from a pool, or from an offer. */
struct flow {
    double chips; /* now */
    double max_chips;
    double chip_hours;
    double share_hours;
    double load_hours;
    double instance_hours;
};

/* An allotment in one month. */
struct draw {
    const struct allotment *allotment;
    double hours;
    bool is_gang;
    bool is_run;
    bool is_backlog;
    int stock;
    int meter;
    int fill_meter;
    double top_level; /* of the month, against the workload's top load */
    double level;     /* at which `need` was last worked out */
    struct requirement need;
    struct flow pooled;
    struct flow rented;
    double fill_instance_hours;
    double unserved_hours;
    double idle_hours; /* in which the work needs nothing */
};

/* One slice's hours in one period. */
struct spell {
    double start;
    double hours;
    int period;
};

bool quota_is_shared(const struct offer *a, const struct offer *b)
{
    return a->facts.hardware->chip == b->facts.hardware->chip &&
           text_equal(a->provider, b->provider);
}

double quota_chips(const struct plan *plan, const struct offer *offer)
{
    int given = plan->scenario.assumptions.unreserved_gpus;
    if (!offer->facts.hardware || !offer_is_unreserved(offer))
        return INFINITY;
    return given == BLANK ? offer->facts.unreserved_chips : given;
}

static int find_stock(const struct dispatcher *d, int pool)
{
    for (size_t i = 0; i < d->stocks.count; i++)
        if (d->stocks.items[i].pool == pool)
            return (int)i;
    return NONE;
}

static int meter_for(struct dispatcher *d, const struct offer *offer, bool fills_in)
{
    for (size_t i = 0; i < d->meters.count; i++)
        if (d->meters.items[i].offer == offer && d->meters.items[i].fills_in == fills_in)
            return (int)i;
    struct lot lot = offer_lot(offer);
    struct meter meter = {offer,
                          NONE,
                          fills_in,
                          lot,
                          d->ignores_maximums
                              ? (double)INFINITY
                              : (double)(lot.max - lot.max % lot.step) * offer->chips_per_instance,
                          fills_in ? (double)INFINITY : quota_chips(d->plan, offer),
                          NONE};
    /* Under an order, what a minimum adds is unused. Without one, it is paid for like the rest. */
    if (offer_is_ordered(offer) || offer_is_block(offer))
        meter.lot = LOT_OF_ANY_SIZE;
    LIST_APPEND(&d->meters, meter);
    return (int)d->meters.count - 1;
}

static void open_supply(struct dispatcher *d, const struct supply *supply, int month)
{
    double chips = (double)orders_held(d->plan, supply->orders, supply->order_count, month) *
                   supply->offer->chips_per_instance;
    if (chips == 0 && supply->pool != NO_POOL)
        return;
    int place = meter_for(d, supply->offer, false);
    struct meter *meter = &d->meters.items[place];
    meter->room_chips = chips;
    if (supply->pool == NO_POOL)
        return;
    if (find_stock(d, supply->pool) == NONE)
        LIST_APPEND(&d->stocks, (struct stock){supply->pool});
    meter->stock = find_stock(d, supply->pool);
    meter->wanted_chips = chips;
    d->stocks.items[meter->stock].chips += chips;
}

static void open_draw(struct dispatcher *d, const struct allotment *a, int month)
{
    const struct plan *plan = d->plan;
    double factor = d->load_factors ? d->load_factors[a->workload] : 1;
    bool is_run = plan_is_run(plan, a->workload);
    double hours = plan_hours_in(plan, a->first_month, a->hours * (is_run ? factor : 1), month);
    if (hours <= 0)
        return;
    struct draw draw = {a,
                        hours,
                        workload_is_gang(plan, a->workload),
                        is_run,
                        kind_has_backlog(plan_workload(plan, a->workload)->kind),
                        a->pool == NO_POOL ? NONE : find_stock(d, a->pool),
                        a->offer ? meter_for(d, a->offer, false) : NONE,
                        a->fill_in ? meter_for(d, a->fill_in, true) : NONE,
                        is_run ? 1 : plan->load_profile.month_level[a->workload][month] * factor,
                        -1};
    if (a->offer) {
        struct meter *meter = &d->meters.items[draw.meter];
        meter->wanted_chips += a->size->held_chips * (is_run ? 1 : 2 * double_max(1, factor)) +
                               (double)meter->lot.min * a->offer->chips_per_instance;
        meter->standing_chips += is_run ? 0 : a->size->held_chips;
    }
    LIST_APPEND(&d->draws, draw);
}

/* Only a quota that the work could reach is followed. */
static void link_quotas(struct dispatcher *d)
{
    struct meter *meters = d->meters.items;
    for (size_t i = 0; i < d->meters.count; i++) {
        size_t first = i;
        double wanted = 0;
        for (size_t j = d->meters.count; !isinf(meters[i].quota_chips) && j-- > 0;) {
            if (!isinf(meters[j].quota_chips) &&
                (i == j || quota_is_shared(meters[i].offer, meters[j].offer))) {
                wanted += meters[j].wanted_chips;
                first = j;
            }
        }
        meters[i].quota_first = wanted > meters[i].quota_chips ? (int)first : NONE;
    }
}

static void add_chips(struct meter *meter, double chips)
{
    meter->chips += chips;
    meter->instances = lot_round_up(meter->lot, offer_instances_for(meter->offer, meter->chips));
}

static double quota_taken(const struct meter *meter)
{
    return meter->stock == NONE ? meter->instances * meter->offer->chips_per_instance
                                : meter->room_chips;
}

/* The chips of a meter's quota that the other meters leave. */
static double quota_left(const struct dispatcher *d, const struct meter *own)
{
    double left = own->quota_chips;
    for (const struct meter *m = d->meters.items + own->quota_first;
         m < d->meters.items + d->meters.count; m++)
        if (m != own && m->quota_first == own->quota_first)
            left -= quota_taken(m);
    return left;
}

static double room_on(const struct dispatcher *d, const struct portfolio *portfolio, int place)
{
    if (place == NONE)
        return 0;
    const struct meter *meter = &d->meters.items[place];
    double room = meter->room_chips;
    if (meter->quota_first != NONE && portfolio->keeps_to_quotas) {
        double step = (double)meter->lot.step * meter->offer->chips_per_instance;
        double left = floor(quota_left(d, meter) / step) * step;
        room =
            double_min(room, left < meter->lot.min * meter->offer->chips_per_instance ? 0 : left);
    }
    return room - meter->chips;
}

static void take(struct flow *flow, double chips, double share, double level, double hours)
{
    flow->chips = chips;
    flow->max_chips = double_max(flow->max_chips, chips);
    flow->chip_hours += chips * hours;
    flow->share_hours += share * hours;
    flow->load_hours += share * level * hours;
}

/* For a share of the work. Of the chips, `pooled` are the pool's and the rest are rented. */
static void take_chips(struct dispatcher *d, struct draw *draw, double chips, double pooled,
                       double share, double level, double hours)
{
    if (pooled > 0) {
        d->stocks.items[draw->stock].free_chips -= pooled;
        take(&draw->pooled, pooled, share * pooled / chips, level, hours);
    }
    if (chips - pooled <= SLIVER * double_min(1, chips))
        return;
    take(&draw->rented, chips - pooled, share * (1 - pooled / chips), level, hours);
    add_chips(&d->meters.items[draw->meter], draw->rented.chips);
    d->meters.items[draw->meter].backlog_chips += draw->is_backlog ? draw->rented.chips : 0;
    if (draw->fill_meter != NONE)
        add_chips(&d->meters.items[draw->fill_meter], draw->rented.chips);
}

static void serve_gang(struct dispatcher *d, const struct portfolio *portfolio, struct draw *draw,
                       double hours)
{
    double chips = draw->allotment->size->held_chips;
    double pooled =
        draw->stock == NONE ? 0 : double_min(chips, d->stocks.items[draw->stock].free_chips);
    if (chips - pooled > room_on(d, portfolio, draw->meter) + SLIVER) {
        draw->unserved_hours += hours;
        return;
    }
    take_chips(d, draw, chips, pooled, 1, 0, hours);
}

static double level_in(const struct dispatcher *d, const struct draw *draw, struct spell spell)
{
    return draw->top_level * d->plan->load_profile.level[draw->allotment->workload][spell.period];
}

static bool is_idle(const struct dispatcher *d, const struct draw *draw, struct spell spell)
{
    const struct workload *workload = plan_workload(d->plan, draw->allotment->workload);
    return !draw->is_gang && level_in(d, draw, spell) == 0 &&
           !(kind_has_traffic(workload->kind) && workload->min_replicas > 0);
}

/* Returns the share of the load that it carries, of the `left` that is not yet carried. */
static double serve_part(struct dispatcher *d, const struct portfolio *portfolio, struct draw *draw,
                         double left, struct spell spell)
{
    const struct allotment *a = draw->allotment;
    double level = level_in(d, draw, spell);
    if (!a->size->hardware) {
        take(&draw->rented, 0, left, level, spell.hours);
        return left;
    }
    double free_chips = draw->stock == NONE ? 0 : d->stocks.items[draw->stock].free_chips;
    double room = free_chips + room_on(d, portfolio, draw->meter);
    if (room < SLIVER)
        return 0;
    if (level != draw->level)
        draw->need = sizing_at(a->size, level, plan_workload(d->plan, a->workload));
    draw->level = level;
    if (draw->is_backlog) {
        double most = floor(room / a->size->joined_chips + SLIVER) * a->size->joined_chips;
        double own = double_min(left * draw->need.chips, most);
        if (own > 0)
            take_chips(d, draw, own, double_min(own, free_chips), own / draw->need.chips, level,
                       spell.hours);
        return own / draw->need.chips;
    }
    double units = round_up(left * draw->need.units);
    double chips = sizing_part_chips(a->size, draw->need, units);
    if (chips > room + SLIVER) {
        units = double_min(units, floor(room / draw->need.chips * draw->need.units + SLIVER));
        while (units > 0 && (chips = sizing_part_chips(a->size, draw->need, units)) > room + SLIVER)
            units--;
        if (units == 0)
            return 0;
    }
    double share = double_min(left, units / draw->need.units);
    take_chips(d, draw, chips, double_min(chips, free_chips), share, level, spell.hours);
    return share;
}

static void read_meters(struct dispatcher *d, double hours)
{
    struct meter *end = d->meters.items + d->meters.count;
    for (struct meter *meter = d->meters.items; meter < end; meter++) {
        if (meter->stock != NONE) {
            struct stock *stock = &d->stocks.items[meter->stock];
            meter->chips = 0;
            add_chips(meter, double_min(meter->room_chips, stock->chips - stock->free_chips));
            stock->free_chips += meter->chips;
            stock->chip_hours += meter->chips * hours;
        }
        if (meter->chips == 0)
            continue;
        meter->paid_instances = meter->instances =
            int_max(meter->backlog_chips > 0, meter->instances);
        if (meter->backlog_chips > 0) {
            double firm_chips = meter->chips - meter->backlog_chips;
            meter->paid_instances = double_max(
                meter->chips / meter->offer->chips_per_instance,
                firm_chips > SLIVER
                    ? lot_round_up(meter->lot, offer_instances_for(meter->offer, firm_chips))
                    : 0);
        }
        meter->peak_chips = double_max(meter->peak_chips, meter->chips);
        meter->peak_instances = int_max(meter->peak_instances, meter->instances);
        meter->chip_hours += meter->chips * hours;
        meter->instance_hours += meter->paid_instances * hours;
    }
    for (struct meter *meter = d->meters.items; meter < end; meter++)
        if (meter->quota_first != NONE && !d->is_over_quota && quota_taken(meter) > 0)
            d->is_over_quota = quota_taken(meter) > quota_left(d, meter);
}

static double instance_hours_of(const struct meter *meter, double chips, double hours)
{
    return hours * meter->paid_instances * chips / meter->chips;
}

static void serve_spell(struct dispatcher *d, const struct portfolio *portfolio, struct spell spell)
{
    struct draw *end = d->draws.items + d->draws.count;
    struct draw *last[MAX_WORKLOADS];
    double left[MAX_WORKLOADS];
    int workloads = d->plan->scenario.workload_count;
    for (int w = 0; w < workloads; w++) {
        last[w] = NULL;
        left[w] = 1;
    }
    for (size_t i = 0; i < d->stocks.count; i++)
        d->stocks.items[i].free_chips = d->stocks.items[i].chips;
    for (struct meter *m = d->meters.items; m < d->meters.items + d->meters.count; m++) {
        m->chips = m->backlog_chips = 0;
        m->instances = 0;
    }
    for (struct draw *draw = d->draws.items; draw < end; draw++) {
        int w = draw->allotment->workload;
        draw->rented.chips = 0;
        if (draw->hours > spell.start && is_idle(d, draw, spell)) {
            draw->idle_hours += spell.hours;
            continue;
        }
        if (draw->hours <= spell.start || left[w] < SLIVER)
            continue;
        if (draw->is_gang) {
            serve_gang(d, portfolio, draw, spell.hours);
        } else {
            left[w] -= serve_part(d, portfolio, draw, left[w], spell);
            last[w] = draw;
        }
    }
    for (int w = 0; w < workloads; w++)
        if (last[w] && left[w] >= SLIVER)
            last[w]->unserved_hours += left[w] * spell.hours;
    read_meters(d, spell.hours);
    for (struct draw *draw = d->draws.items; draw < end; draw++) {
        double chips = draw->rented.chips;
        if (chips > 0)
            draw->rented.instance_hours +=
                instance_hours_of(&d->meters.items[draw->meter], chips, spell.hours);
        if (chips > 0 && draw->fill_meter != NONE)
            draw->fill_instance_hours +=
                instance_hours_of(&d->meters.items[draw->fill_meter], chips, spell.hours);
    }
    d->steps += (int64_t)d->draws.count + 2;
}

static void serve_month(struct dispatcher *d, const struct portfolio *portfolio, int month)
{
    const struct load_profile *profile = &d->plan->load_profile;
    const struct draw *end = d->draws.items + d->draws.count;
    bool varies = false;
    for (const struct draw *draw = d->draws.items; draw < end; draw++)
        varies |= profile->step_count[draw->allotment->workload] > 1;
    for (double start = 0;;) {
        double stop = INFINITY;
        for (const struct draw *draw = d->draws.items; draw < end; draw++)
            stop = draw->hours > start ? double_min(stop, draw->hours) : stop;
        if (isinf(stop))
            return;
        double share = (stop - start) / plan_hours(d->plan, month, 1);
        for (int p = 0; p < (varies ? profile->period_count : 1); p++)
            serve_spell(
                d, portfolio,
                (struct spell){start,
                               varies ? share * profile->period_hours[month][p] : stop - start, p});
        start = stop;
    }
}

/* `part` is the share of the flow that is on this meter. */
static struct use use_of(const struct dispatcher *d, const struct draw *draw,
                         const struct flow *flow, const struct meter *meter, double part, int month)
{
    int workload = draw->allotment->workload;
    bool has_requests = kind_has_requests(plan_workload(d->plan, workload)->kind);
    return (struct use){.offer = meter->offer,
                        .allotment = draw->allotment,
                        .month = month,
                        .hours = draw->hours,
                        .share = part * flow->share_hours / (draw->hours - draw->idle_hours),
                        .duty = 1,
                        .chip_hours = part * flow->chip_hours,
                        .max_chips = double_min(flow->max_chips, meter->peak_chips),
                        .requests = has_requests
                                        ? part * flow->load_hours *
                                              service_top_requests_per_hour(d->plan, workload)
                                        : 0,
                        .peak_chips = meter->peak_chips,
                        .peak_instances = meter->peak_instances};
}

/* A pool's supplies share each piece of work as they share all of it. */
static void record_pooled(struct dispatcher *d, const struct draw *draw, int month)
{
    double all_hours = d->stocks.items[draw->stock].chip_hours;
    for (const struct meter *m = d->meters.items; m < d->meters.items + d->meters.count; m++) {
        if (m->stock != draw->stock || m->chip_hours < SLIVER)
            continue;
        struct use use = use_of(d, draw, &draw->pooled, m, m->chip_hours / all_hours, month);
        use.instance_hours = m->instance_hours * draw->pooled.chip_hours / all_hours;
        LIST_APPEND(&d->uses, use);
    }
}

static void record_rented(struct dispatcher *d, const struct draw *draw, int month)
{
    const struct allotment *a = draw->allotment;
    const struct meter *meter = &d->meters.items[draw->meter];
    struct spot_split split = {1, 1, 0};
    if (offer_is_spot(a->offer) && draw->is_run)
        split = (struct spot_split){1, a->duty, a->fill_duty};
    else if (offer_is_spot(a->offer))
        split = spot_split_standing(
            d->plan, a->workload,
            spot_outlook_of(d->plan, a->offer, a->workload, a->size, meter->standing_chips).odds);
    struct use use = use_of(d, draw, &draw->rented, meter, 1, month);
    use.duty = split.spot_hours;
    use.instance_hours = draw->rented.instance_hours * use.duty;
    LIST_APPEND(&d->uses, use);
    if (draw->fill_meter == NONE)
        return;
    use = use_of(d, draw, &draw->rented, &d->meters.items[draw->fill_meter], 0, month);
    use.fills_in = true;
    use.duty = split.on_demand_hours;
    use.instance_hours = draw->fill_instance_hours * use.duty;
    LIST_APPEND(&d->uses, use);
}

void dispatch_month(struct dispatcher *d, const struct portfolio *portfolio, int month)
{
    d->draws.count = d->meters.count = d->stocks.count = 0;
    for (int i = 0; i < portfolio->supply_count; i++)
        open_supply(d, &portfolio->supplies[i], month);
    for (const struct allotment *a = portfolio->allotments;
         a < portfolio->allotments + portfolio->allotment_count; a++)
        if (a->first_month == month ||
            (a->first_month < month && plan_is_run(d->plan, a->workload)))
            open_draw(d, a, month);
    link_quotas(d);
    serve_month(d, portfolio, month);
    for (const struct draw *draw = d->draws.items; draw < d->draws.items + d->draws.count; draw++) {
        if (draw->pooled.share_hours > 0)
            record_pooled(d, draw, month);
        if (draw->rented.share_hours > 0)
            record_rented(d, draw, month);
        if (draw->unserved_hours > 0)
            LIST_APPEND(&d->uses, ((struct use){NULL, draw->allotment, month, false, draw->hours,
                                                draw->unserved_hours / draw->hours}));
    }
    d->steps += 10 + 4 * (int64_t)d->draws.count;
}

void dispatch_all(struct dispatcher *d, const struct portfolio *portfolio)
{
    d->uses.count = 0;
    d->is_over_quota = false;
    for (int month = 0;
         month < d->plan->horizon_months || (d->draws.count && month < 2 * MAX_HORIZON_MONTHS);
         month++)
        dispatch_month(d, portfolio, month);
}

void dispatcher_free(struct dispatcher *d)
{
    free(d->uses.items);
    free(d->draws.items);
    free(d->meters.items);
    free(d->stocks.items);
}
