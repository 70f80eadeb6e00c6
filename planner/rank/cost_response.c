#include "planner/rank/cost_response.h"

#include <math.h>
#include <stdlib.h>

#include "planner/ledger/dispatch.h"
#include "planner/procure/booking.h"
#include "planner/procure/rentals.h"

/* Between the points of a response, as a logarithm. */
#define LOG_STEP 0.35

/* An option's portfolio, ready for other loads. */
struct trial {
    struct market *market;
    const struct option *option;
    const struct rentals *rentals; /* that can take what the option has no room for */
    struct portfolio portfolio;
    struct dispatcher dispatcher;
    double factors[MAX_WORKLOADS];
    struct arena scratch;
};

/* One that has no maximum of its own, if there is any. NULL if nothing can be rented. */
static const struct route *cheapest_rental(const struct trial *t, int workload, int month)
{
    const double much = 1e15;
    const struct rental_list *list = &t->rentals->shortlists[workload];
    const struct route *best = NULL;
    double least = INFINITY;
    for (const struct rental *r = list->items; r < list->items + list->count; r++) {
        if (!rentals_are_open(t->rentals, r->route, month))
            continue;
        double usd = route_usd(t->market->plan, r->route, month, PRICED_ALONE) +
                     (r->route->source->offer->max_instances == BLANK ? 0 : much);
        best = usd < least ? r->route : best;
        least = double_min(least, usd);
    }
    return best;
}

/* A service that could run out of room gets one more allotment in that month, behind the others. */
static void add_overflow(struct trial *t, struct arena *arena)
{
    const struct plan *plan = t->market->plan;
    size_t count = (size_t)t->portfolio.allotment_count;
    struct allotment *all = arena_zeroed(
        arena, count + (size_t)plan->horizon_months * (size_t)plan->scenario.workload_count,
        sizeof *all);
    uint32_t has_room[MAX_HORIZON_MONTHS] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct allotment *a = &t->portfolio.allotments[i];
        all[i] = *a;
        if (a->offer && !offer_is_ordered(a->offer) && !offer_is_block(a->offer) &&
            a->offer->max_instances == BLANK)
            has_room[a->first_month] |= 1U << a->workload;
    }
    for (int m = 0; m < plan->horizon_months; m++) {
        for (int i = 0; i < plan->scenario.workload_count; i++) {
            int w = plan->workload_order[i];
            bool overflows = (t->market->active[m] & ~has_room[m]) >> w & 1 &&
                             kind_has_requests(plan_workload(plan, w)->kind);
            const struct route *route = overflows ? cheapest_rental(t, w, m) : NULL;
            if (route)
                all[count++] = route_allotment(plan, route, m);
        }
    }
    t->portfolio.allotments = all;
    t->portfolio.allotment_count = (int)count;
}

/* Work that finds no machines is priced as its share of renting all of it. Where nothing can be
 * rented, more of the same is taken to cost what the plan's work does. */
static double leftover_cents(const struct trial *t, const struct use *use)
{
    const struct plan *plan = t->market->plan;
    const struct allotment *a = use->allotment;
    const struct job *job = &plan->jobs.items[a->workload];
    bool is_run = plan_is_run(plan, a->workload);
    int due_month = is_run && !job->repeats ? job->first_month : a->first_month;
    const struct route *route = cheapest_rental(t, a->workload, due_month);
    double share = use->share * use->hours / a->hours * (is_run ? 1 : t->factors[a->workload]);
    if (route)
        return 100 * share * route_usd(plan, route, due_month, PRICED_ALONE);
    return share * (double)t->option->totals.present_value_cents / plan->scenario.workload_count *
           (is_run ? 1.0 / (job->repeats + 1) : a->hours / job->hours);
}

/* A block is longer for more work, and no shorter for less. */
static void rebook_blocks(struct trial *t, struct purchases purchases)
{
    const struct plan *plan = t->market->plan;
    for (struct purchase *p = purchases.items; p < purchases.items + purchases.count; p++) {
        if (!offer_is_block(p->offer))
            continue;
        struct order *orders = arena_zeroed(&t->scratch, MAX_ORDERS, sizeof *orders);
        struct offer endless = *p->offer;
        struct purchase work = *p;
        endless.max_days = MAX_LEDGER_MONTHS * 31;
        work.offer = &endless;
        int count = book_blocks(plan, &work, orders, NULL);
        if (count)
            purchase_take_orders(plan, p, &(struct supply){p->offer, NO_POOL, orders, count});
    }
}

static double cents_at(struct trial *t, int workload, double factor)
{
    const struct plan *plan = t->market->plan;
    struct portfolio portfolio = t->portfolio;
    bool is_longer = factor > 1 && plan_is_run(plan, workload);
    arena_reset(&t->scratch);
    struct supply *supplies =
        arena_zeroed(&t->scratch, (size_t)portfolio.supply_count, sizeof *supplies);
    portfolio.supplies = supplies;
    portfolio.supply_count = 0;
    for (int i = 0; i < t->portfolio.supply_count; i++)
        if (!is_longer || !offer_is_block(t->portfolio.supplies[i].offer))
            supplies[portfolio.supply_count++] = t->portfolio.supplies[i];
    t->factors[workload] = factor;
    dispatch_all(&t->dispatcher, &portfolio);
    struct purchases purchases = purchases_of(plan, &portfolio, &t->dispatcher.uses, &t->scratch);
    if (portfolio.supply_count < t->portfolio.supply_count)
        rebook_blocks(t, purchases);
    double cents = (double)ledger_sum(plan, purchases.items, purchases.count).present_value_cents;
    for (size_t i = 0; i < t->dispatcher.uses.count; i++)
        cents +=
            t->dispatcher.uses.items[i].offer ? 0 : leftover_cents(t, &t->dispatcher.uses.items[i]);
    t->factors[workload] = 1;
    return cents;
}

/* Its speed is as unsure as on the machine that does most of it. */
static struct load_response respond(struct trial *t, int workload)
{
    const struct plan *plan = t->market->plan;
    const struct assignment *a = option_placement(t->option, workload).assignment;
    const struct hardware *hardware = a->size->hardware;
    struct load_response response = {workload, hardware ? hardware->chip : NULL,
                                     kind_has_requests(plan_workload(plan, workload)->kind)};
    if (hardware)
        response.speed = speed_error_of(plan, a);
    for (int point = 0; point < RESPONSE_POINTS; point++)
        if (point != RESPONSE_STEPS)
            response.added_cents[point] =
                cents_at(t, workload, exp((point - RESPONSE_STEPS) * LOG_STEP)) -
                (double)t->option->totals.present_value_cents;
    return response;
}

struct price_sink {
    struct ledger_sink sink;
    const struct plan *plan;
    struct cost_response *response;
};

static void add_floating(struct cost_response *response, const struct plan *plan, int month,
                         double cents)
{
    response->floating_cents += cents;
    response->floating_years +=
        cents * double_max(0, plan->start.index + month - month_of(plan->today).index) / 12;
}

static void add_price(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct price_sink *s = (struct price_sink *)sink;
    double cents = (double)row->cash_cents * s->plan->discount[row->month];
    bool is_usage = row->category == CATEGORY_COMPUTE || row->category == CATEGORY_INPUT_TOKENS ||
                    row->category == CATEGORY_CACHED_TOKENS ||
                    row->category == CATEGORY_OUTPUT_TOKENS;
    if (is_usage && !row->purchase->order_count && !row->purchase->holding)
        add_floating(s->response, s->plan, row->month, cents);
    if (is_usage && offer_is_spot(row->purchase->offer))
        s->response->spot_cents += cents;
    if (row->category == CATEGORY_RESALE &&
        s->plan->scenario.assumptions.financing != FINANCING_LEASE)
        s->response->resale_cents -= cents;
}

/* Terms that are not signed now float until they start. */
static void add_later_terms(struct cost_response *response, const struct plan *plan,
                            const struct purchase *p)
{
    for (int i = 0; offer_is_commitment(p->offer) && i < p->order_count; i++) {
        const struct order *order = &p->orders[i];
        struct outlay outlay;
        bool is_awaited = order->first_month == offer_large_ready_month(plan, p->offer) &&
                          order->instances * p->offer->chips_per_instance > LARGE_COMMITMENT_CHIPS;
        if (order->months_in || is_awaited ||
            forecast_of_order(plan, p->offer, p->first_month, order->first_month).is_signed)
            continue;
        unit_cost_of_orders(plan, p->offer, p->first_month, order, 1, &outlay);
        add_floating(response, plan, order->first_month, 100 * outlay.value_usd);
    }
}

struct cost_response cost_response_of(struct market *market, const struct option *option,
                                      struct arena *arena)
{
    const struct plan *plan = market->plan;
    struct cost_response response = {
        (double)option->totals.present_value_cents,
        (double)(option->totals.present_value_cents - (option->expected_value_cents == BLANK
                                                           ? option->added_value_cents
                                                           : option->expected_added_cents))};
    struct price_sink sink = {{add_price}, plan, &response};
    ledger_write(plan, option->purchases, option->purchase_count, &sink.sink);
    for (int i = 0; i < option->purchase_count; i++)
        add_later_terms(&response, plan, &option->purchases[i]);
    response.floating_years = response.floating_cents > 0
                                  ? response.floating_years / response.floating_cents
                                  : plan->horizon_months / 24.0;

    struct scope scope = {.billings = 1U << BILLED_BY_USE,
                          .accept = 1U << NEED_UNRESERVED,
                          .bridge_month = MAX_LEDGER_MONTHS};
    struct trial t = {market,
                      option,
                      market->overflow ? market->overflow : rentals_of(market, &scope),
                      option->portfolio,
                      {plan, t.factors}};
    market->overflow = t.rentals;
    for (int w = 0; w < MAX_WORKLOADS; w++)
        t.factors[w] = 1;
    add_overflow(&t, arena);
    response.responses =
        arena_zeroed(arena, (size_t)plan->scenario.workload_count, sizeof *response.responses);
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        int w = plan->workload_order[i];
        enum workload_kind kind = plan_workload(plan, w)->kind;
        if ((kind_has_model(kind) || kind_has_requests(kind)) &&
            option_placement(option, w).assignment)
            response.responses[response.response_count++] = respond(&t, w);
    }
    market->steps += t.dispatcher.steps;
    dispatcher_free(&t.dispatcher);
    arena_free(&t.scratch);
    return response;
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
