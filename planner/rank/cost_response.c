#include "planner/rank/cost_response.h"

#include <math.h>
#include <stdlib.h>

#include "planner/procure/eligibility.h"
#include "planner/procure/schedule.h"
#include "planner/sizing/load_curve.h"

/* Between the points of a response, as a logarithm. */
#define LOG_STEP 0.3

enum { MAX_CURVE_BYTES = 16 << 20 };

struct loaded_size {
    const struct size *size;
};

struct market_price {
    const struct offer *offer;
};

static const struct key *market_key(struct market *market, const char *provider, const char *chip)
{
    key_reset(&market->key);
    key_add_text(&market->key, provider);
    key_add_text(&market->key, chip);
    return &market->key;
}

static void note_price(struct market *market, const char *provider, const struct offer *offer)
{
    size_t place = index_intern(&market->index, market_key(market, provider, offer->chip),
                                market->prices.count);
    if (place == market->prices.count)
        LIST_APPEND(&market->prices, (struct market_price){offer});
    const struct offer **best = &market->prices.items[place].offer;
    if (offer->hourly_micros / offer->chips_per_instance <
        (*best)->hourly_micros / (*best)->chips_per_instance)
        *best = offer;
}

struct market market_open(const struct plan *plan)
{
    struct market market = {plan};
    for (size_t i = 0; i < plan->catalog->offers.count; i++) {
        const struct offer *offer = &plan->catalog->offers.items[i];
        if (!offer_is_on_demand(offer) || !eligible(plan, offer, true, NULL))
            continue;
        note_price(&market, offer->provider, offer);
        if (!offer->facts.is_marketplace)
            note_price(&market, "", offer);
    }
    return market;
}

static void forget_stairs(struct market *market)
{
    index_free(&market->loads);
    market->sizes.count = 0;
    arena_free(&market->load_curves);
}

void market_close(struct market *market)
{
    index_free(&market->index);
    key_free(&market->key);
    free(market->prices.items);
    forget_stairs(market);
    free(market->sizes.items);
}

/* NULL if nobody rents the chip. */
static const struct offer *market_price(struct market *market, const struct offer *like)
{
    size_t place = index_find(&market->index, market_key(market, like->provider, like->chip));
    if (place == INDEX_ABSENT)
        place = index_find(&market->index, market_key(market, "", like->chip));
    return place == INDEX_ABSENT ? NULL : market->prices.items[place].offer;
}

/* Hours that are paid for as they are used. */
struct meter {
    struct purchase purchase;
    double hourly_cents;
};

static double hourly_cents(const struct offer *offer)
{
    return (double)offer_effective_hourly_micros(offer) / MICROS_PER_CENT *
           (1 + share_or_none(offer->support_share));
}

static const struct size *with_stairs(struct market *market, const struct hardware *hardware,
                                      const struct assignment *a)
{
    if (!a->size->load_curves || a->stands_apart)
        return a->size;
    key_reset(&market->key);
    key_add_number(&market->key, (double)(uintptr_t)a->size);
    key_add_number(&market->key, (double)(uintptr_t)hardware);
    key_add_number(&market->key, a->load_excess);
    size_t place = index_intern(&market->loads, &market->key, market->sizes.count);
    if (place == market->sizes.count)
        LIST_APPEND(&market->sizes, (struct loaded_size){load_curve_tabulate(
                                        market->plan, hardware, a, &market->load_curves)});
    return market->sizes.items[place].size;
}

static double metered_cents(struct market *market, const struct meter *meter, int workload,
                            double load)
{
    const struct plan *plan = market->plan;
    struct assignment assignments[MAX_WORKLOADS];
    struct purchase purchase = meter->purchase;
    for (int i = 0; i < purchase.assignment_count; i++) {
        struct assignment *a = &assignments[i];
        *a = purchase.assignments[i];
        if (a->workload == workload && plan_is_run(plan, workload))
            a->hours *= load;
        else if (a->workload == workload)
            a->load_excess = load - 1;
        a->size = with_stairs(market, purchase.offer->facts.hardware, a);
    }
    purchase.assignments = assignments;
    double cents = 0;
    for (int m = 0, end = demand_end_month(plan, &purchase); m < end; m++) {
        struct usage usage;
        demand_usage(plan, &purchase, m, offer_lot(purchase.offer), &usage);
        cents += (double)usage.total / THOUSANDTHS * meter->hourly_cents * plan->discount[m];
    }
    return cents;
}

/* What stands above a group's commitments goes to its own on-demand, or else the market's. With no
 * market, more of the same is taken to cost what the plan's hours do. */
static struct meter overflow_meter(struct market *market, const struct purchase *group, int count,
                                   int *chips_below)
{
    const struct plan *plan = market->plan;
    const struct offer *rental = group[count - 1].role == ROLE_PEAK
                                     ? group[count - 1].offer
                                     : market_price(market, group->offer);
    double instance_hours = 0;
    for (int m = 0; m < MAX_LEDGER_MONTHS; m++)
        chips_below[m] = 0;
    for (const struct purchase *p = group; p < group + count; p++) {
        for (const struct order *o = p->orders; o < p->orders + p->order_count; o++) {
            instance_hours += (double)o->instances * o->hours;
            for (int m = o->first_month, end = plan_end_month(plan, m, o->hours); m < end; m++)
                chips_below[m] += o->instances * p->offer->chips_per_instance;
        }
    }
    struct meter meter = {*group, rental ? hourly_cents(rental)
                                         : (double)group->total_cents / instance_hours};
    meter.purchase.offer = rental ? rental : group->offer;
    meter.purchase.order_count = 0;
    meter.purchase.chips_below = chips_below;
    return meter;
}

static double load_at(int point)
{
    return exp((point - RESPONSE_STEPS) * LOG_STEP);
}

static void add_metered(struct market *market, const struct meter *meter,
                        struct load_response *response)
{
    if (arena_bytes(&market->load_curves) > MAX_CURVE_BYTES)
        forget_stairs(market);
    double planned = metered_cents(market, meter, response->workload, 1);
    for (int point = 0; point < RESPONSE_POINTS; point++)
        if (point > RESPONSE_STEPS || (point < RESPONSE_STEPS && planned > 0))
            response->added_cents[point] +=
                metered_cents(market, meter, response->workload, load_at(point)) - planned;
}

/* Tokens go with the traffic, and a block is longer for more work and no shorter for less. */
static void add_in_proportion(const struct purchase *purchase, double present_share,
                              struct load_response *response)
{
    for (int point = purchase->order_count ? RESPONSE_STEPS : 0; point < RESPONSE_POINTS; point++)
        response->added_cents[point] = (load_at(point) - 1) * (double)purchase->total_cents *
                                       present_share / purchase->assignment_count;
}

static struct load_response respond(struct market *market, const struct purchase *group, int count,
                                    const struct assignment *a)
{
    const struct plan *plan = market->plan;
    const struct hardware *hardware = group->offer->facts.hardware;
    struct load_response response = {a->workload, hardware ? hardware->chip : NULL,
                                     kind_has_traffic(plan_workload(plan, a->workload)->kind)};
    int chips_below[MAX_LEDGER_MONTHS];
    if (hardware)
        response.speed = speed_error_of(plan, group, a);
    if (!hardware || offer_is_block(group->offer)) {
        add_in_proportion(
            group,
            plan->discount[(a->first_month + plan_end_month(plan, a->first_month, a->hours) - 1) /
                           2],
            &response);
    } else if (group->order_count) {
        struct meter meter = overflow_meter(market, group, count, chips_below);
        add_metered(market, &meter, &response);
    } else {
        for (const struct purchase *p = group; p < group + count; p++)
            add_metered(market, &(struct meter){*p, hourly_cents(p->offer)}, &response);
    }
    return response;
}

struct price_sink {
    struct ledger_sink sink;
    const struct plan *plan;
    struct cost_response *exposure;
};

static void add_floating(struct cost_response *exposure, const struct plan *plan, int month,
                         double cents)
{
    exposure->floating_cents += cents;
    exposure->floating_years +=
        cents * double_max(0, plan->start.index + month - month_of(plan->today).index) / 12;
}

static void add_price(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct price_sink *s = (struct price_sink *)sink;
    double cents = (double)row->cash_cents * s->plan->discount[row->month];
    bool is_usage = row->category == CATEGORY_COMPUTE || row->category == CATEGORY_INPUT_TOKENS ||
                    row->category == CATEGORY_OUTPUT_TOKENS;
    if (is_usage && !row->purchase->order_count)
        add_floating(s->exposure, s->plan, row->month, cents);
    if (is_usage && offer_is_spot(row->purchase->offer))
        s->exposure->spot_cents += cents;
    if (row->category == CATEGORY_RESALE &&
        s->plan->scenario.assumptions.financing != FINANCING_LEASE)
        s->exposure->resale_cents -= cents;
}

/* A commitment's first term is signed now, and its later ones when they start. */
static void add_later_terms(struct cost_response *exposure, const struct plan *plan,
                            const struct purchase *p)
{
    for (int i = 1; offer_is_commitment(p->offer) && i < p->order_count; i++)
        if (!p->orders[i].months_in)
            add_floating(exposure, plan, p->orders[i].first_month,
                         100 * p->orders[i].instances *
                             schedule_cost_usd(plan, p->offer, p->orders[i].first_month));
}

struct cost_response cost_response_of(struct market *market, const struct option *option,
                                      struct arena *arena)
{
    const struct plan *plan = market->plan;
    const struct purchase *end = option->purchases + option->purchase_count;
    struct cost_response exposure = {(double)option->totals.present_value_cents};
    struct price_sink sink = {{add_price}, plan, &exposure};
    exposure.responses =
        arena_zeroed(arena, 2 * (size_t)plan->scenario.workload_count, sizeof *exposure.responses);
    ledger_write(plan, option->purchases, option->purchase_count, &sink.sink);
    for (const struct purchase *p = option->purchases; p < end; p++) {
        int count = 1;
        while (p + count < end && purchase_follows(p + count))
            count++;
        add_later_terms(&exposure, plan, p);
        for (int a = 0; !purchase_follows(p) && p->role != ROLE_HELD && a < p->assignment_count;
             a++)
            if (kind_has_model(plan_workload(plan, p->assignments[a].workload)->kind))
                exposure.responses[exposure.response_count++] =
                    respond(market, p, count, &p->assignments[a]);
    }
    exposure.floating_years = exposure.floating_cents > 0
                                  ? exposure.floating_years / exposure.floating_cents
                                  : plan->horizon_months / 24.0;
    return exposure;
}

/* A straight line in the load between two points, and on past the last. */
double load_response_cents(const struct load_response *response, double log_load)
{
    double place = log_load / LOG_STEP + RESPONSE_STEPS;
    int point = (int)double_min(double_max(0, place), RESPONSE_POINTS - 2);
    double along = expm1((place - point) * LOG_STEP) / expm1(LOG_STEP);
    return response->added_cents[point] +
           along * (response->added_cents[point + 1] - response->added_cents[point]);
}
