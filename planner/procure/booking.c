#include "planner/procure/booking.h"

#include <math.h>
#include <string.h>

#include "planner/catalog/contract.h"

enum { USUAL_BLOCK_DAYS = 182, MAX_COVER_STEPS = 20000 };

static int longest_days(const struct offer *offer)
{
    return offer->max_days > 0 ? offer->max_days : USUAL_BLOCK_DAYS;
}

bool block_holds(const struct offer *offer, double hours, struct refusal *why)
{
    double days = round_up(hours / HOURS_PER_DAY);
    return days <= longest_days(offer) ||
           refuse(why, REFUSED_BY_TERMS,
                  "the work lasts %s days; a capacity block lasts at most %d and is not renewed",
                  number_grouped(days, 0).text, longest_days(offer));
}

bool block_joins(const struct offer *offer, int chips, struct refusal *why)
{
    int most = offer->facts.block.instances;
    return most <= 0 || offer_instances_for(offer, chips) <= most ||
           refuse(why, REFUSED_BY_TERMS,
                  "one job needs %d instances; a capacity block holds at most %d",
                  offer_instances_for(offer, chips), most);
}

int block_hours(const struct offer *offer, double hours)
{
    int days = int_max(1, (int)round_up(hours / HOURS_PER_DAY));
    int weeks_after_days = offer->facts.block.weeks_after_days;
    if (weeks_after_days > 0 && days > weeks_after_days)
        days = int_max(days, int_min(longest_days(offer), divide_up(days, 7) * 7));
    return days * HOURS_PER_DAY;
}

/* Blocks cover the work in layers: one for the instances that a whole unbroken stretch needs, then
 * shorter ones for what stands above it. A block is never renewed under running work, so a stretch
 * that is too long is cut only where no workload carries on. */
struct blocks {
    const struct plan *plan;
    const struct purchase *work;
    struct order *orders;
    int count;
};

/* Instances that are still wanted throughout the first so many hours of something. */
struct layer {
    int instances;
    double hours;
};

static int booked_until(const struct blocks *b, int month, double hours)
{
    int booked = 0;
    for (const struct order *o = b->orders; o < b->orders + b->count; o++)
        if (o->first_month <= month &&
            plan_hours(b->plan, o->first_month, month - o->first_month) + hours <=
                o->hours + SLIVER)
            booked += o->instances;
    return booked;
}

static struct layer unbooked_in(const struct blocks *b, int month)
{
    struct month_uses uses = purchase_uses_in(b->work, month);
    struct layer layer = {0};
    for (const struct use *ending = uses.first; ending != uses.end; ending++) {
        double chips = 0;
        for (const struct use *use = uses.first; use != uses.end; use++)
            chips += use->hours >= ending->hours ? use->max_chips : 0;
        int wanted = int_min(ending->peak_instances, offer_instances_for(b->work->offer, chips)) -
                     booked_until(b, month, ending->hours);
        if (wanted > 0)
            layer = (struct layer){layer.instances ? int_min(layer.instances, wanted) : wanted,
                                   double_max(layer.hours, ending->hours)};
    }
    return layer;
}

static bool work_carries_into(const struct blocks *b, int month)
{
    struct month_uses uses = purchase_uses_in(b->work, month);
    for (const struct use *use = uses.first; use != uses.end; use++) {
        int w = use->allotment->workload;
        if ((plan_is_run(b->plan, w) ? use->allotment->first_month
                                     : b->plan->jobs.items[w].first_month) < month)
            return true;
    }
    return false;
}

static struct layer stretch_from(const struct blocks *b, int first)
{
    double longest_hours = longest_days(b->work->offer) * HOURS_PER_DAY;
    struct layer whole = unbooked_in(b, first);
    struct layer last_cut = {0};
    for (int m = first + 1; whole.instances && whole.hours == plan_hours(b->plan, first, m - first);
         m++) {
        struct layer next = unbooked_in(b, m);
        bool can_cut = !work_carries_into(b, m);
        if (!next.instances || (can_cut && whole.hours > longest_hours))
            break;
        last_cut = can_cut ? whole : last_cut;
        whole = (struct layer){int_min(whole.instances, next.instances), whole.hours + next.hours};
    }
    return whole.hours > longest_hours && last_cut.instances ? last_cut : whole;
}

int book_blocks(const struct plan *plan, const struct purchase *work,
                struct order orders[MAX_ORDERS], struct refusal *why)
{
    struct blocks b = {plan, work, orders};
    for (int m = work->first_month; m < purchase_end_month(work);) {
        struct layer layer = stretch_from(&b, m);
        if (!block_holds(work->offer, layer.hours, why))
            return 0;
        if (b.count == MAX_ORDERS)
            return refuse(why, REFUSED_BY_TERMS, "the plan would take over %d blocks", MAX_ORDERS);
        if (layer.instances)
            orders[b.count++] =
                (struct order){m, lot_round_up(offer_lot(work->offer), layer.instances),
                               block_hours(work->offer, layer.hours)};
        else
            m++;
    }
    return b.count;
}

/* An order that is placed when it is first needed covers the most and is paid the latest. The one
 * choice comes when a shortfall is under the minimum order: place a whole minimum, or enlarge the
 * latest order. Both are tried, within a budget of steps; the first path always completes. */
struct cover {
    struct market *market;
    const struct source *source;
    struct lot lot;
    int term_months;
    int months;
    int need[MAX_HORIZON_MONTHS];
    int starts[MAX_HORIZON_MONTHS]; /* instances ordered in each month */
    int best[MAX_HORIZON_MONTHS];
    double best_usd;
    int steps;
};

static int held_in(const struct cover *c, int month)
{
    int held = 0;
    for (int m = int_max(0, month - c->term_months + 1); m <= month; m++)
        held += c->starts[m];
    return held;
}

static void cover_from(struct cover *c, int month, int latest, double usd);

static void order_and_go_on(struct cover *c, int month, int start, int instances, double usd)
{
    c->starts[start] += instances;
    bool is_sold = true;
    for (int m = start; c->lot.max < INT32_MAX && m <= month; m++)
        is_sold &= held_in(c, m) <= c->lot.max;
    if (is_sold)
        cover_from(c, month + 1, start,
                   usd + instances * source_order_usd(c->market, c->source, start));
    c->starts[start] -= instances;
}

static void cover_from(struct cover *c, int month, int latest, double usd)
{
    if ((usd >= c->best_usd && usd > 0) || c->steps++ > MAX_COVER_STEPS)
        return;
    int shortfall = 0;
    while (month < c->months && (shortfall = c->need[month] - held_in(c, month)) <= 0)
        month++;
    if (month == c->months) {
        memcpy(c->best, c->starts, sizeof c->best);
        c->best_usd = usd;
        return;
    }
    int stepped = divide_up(shortfall, c->lot.step) * c->lot.step;
    order_and_go_on(c, month, month, lot_round_up(c->lot, shortfall), usd);
    if (stepped < c->lot.min && latest >= 0 && month - latest < c->term_months)
        order_and_go_on(c, month, latest, stepped, usd);
}

int book_ramp(const struct plan *plan, const struct source *source, int first_month, int terms,
              struct order orders[MAX_ORDERS])
{
    const struct ramp *ramp = &source->offer->facts.contract->instances;
    int term_months = source->offer->term_months;
    int count = 0;
    int held = 0;
    for (const struct ramp_step *step = ramp->steps; step < ramp->steps + ramp->count; step++) {
        int level = (int)step->value; /* of what this step adds, the top of what has not ended */
        for (const struct ramp_step *later = step + 1; level > held; later++) {
            bool is_end = later == ramp->steps + ramp->count;
            int kept = is_end ? held : int_max(held, (int)later->value);
            int months = (is_end ? term_months : later->month) - step->month;
            if (kept < level)
                orders[count++] = (struct order){
                    first_month + step->month, level - kept,
                    plan_hours(plan, first_month + step->month, months), step->month};
            level = int_min(level, kept);
        }
        held = (int)step->value;
    }
    for (int term = 1; term < terms; term++)
        orders[count++] = source_order(plan, source, first_month + term * term_months, held);
    return count;
}

/* The first month whose need is above the ramp, or -1. */
static int month_short(const struct cover *c, const struct ramp *ramp, int start)
{
    for (int m = start; m < c->months; m++)
        if (c->need[m] > ramp_at(ramp, m - start, 0))
            return m;
    return -1;
}

/* It starts as late as still meets the need. */
static int cover_by_ramp(const struct cover *c, int start, struct order orders[MAX_ORDERS],
                         struct refusal *why)
{
    const struct plan *plan = c->market->plan;
    const struct ramp *ramp = &c->source->offer->facts.contract->instances;
    const struct ramp_step *last = &ramp->steps[ramp->count - 1];
    int earliest = int_max(c->source->ready_month, start - last->month);
    while (start > earliest && month_short(c, ramp, start) >= 0)
        start--;
    int month = month_short(c, ramp, start);
    if (month >= 0)
        return refuse(why, REFUSED_BY_TERMS, "month %d needs %s, and its ramp holds %d by then",
                      month + 1, number_of(c->need[month], "instance").text,
                      (int)ramp_at(ramp, month - start, 0));
    int count = book_ramp(plan, c->source, start, 1, orders);
    for (int m = start + c->term_months; m < c->months; m += c->need[m] ? c->term_months : 1)
        if (c->need[m])
            orders[count++] = source_order(plan, c->source, m, (int)last->value);
    return count;
}

int book_terms(struct market *market, const struct source *source, const struct purchase *work,
               struct order orders[MAX_ORDERS], struct refusal *why)
{
    const struct plan *plan = market->plan;
    const struct offer *offer = source->offer;
    struct cover c = {market,
                      source,
                      offer_lot(offer),
                      offer_is_owned(offer) ? plan->horizon_months : offer->term_months,
                      purchase_end_month(work),
                      .best_usd = INFINITY};
    for (int i = 0; i < work->use_count; i++)
        c.need[work->uses[i].month] = work->uses[i].peak_instances;
    if (offer->facts.contract->instances.count)
        return cover_by_ramp(&c, work->first_month, orders, why);
    cover_from(&c, 0, -1, 0);
    int count = 0;
    for (int m = 0; m < c.months; m++)
        if (c.best[m])
            orders[count++] = source_order(plan, source, m, c.best[m]);
    return count ? count
                 : refuse(why, REFUSED_BY_TERMS,
                          "orders of at least %d cannot follow the demand and stay within %d "
                          "instances",
                          c.lot.min, c.lot.max);
}
