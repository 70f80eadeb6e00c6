#include "planner/terms.h"

#include <math.h>

#include "planner/cover.h"
#include "planner/demand.h"

enum { DAYS_SOLD_SINGLY = 14, USUAL_BLOCK_DAYS = 182 };

/* Keeps every sum of cents far from overflow. */
#define MOST_USD 1e14

int terms_ready_month(const struct plan *plan, const struct offer *offer)
{
    struct date ready = offer->available_from;
    if (offer->purchase == PURCHASE_OWNED)
        ready.day =
            int_max(ready.day, plan->today.day + (int)ceil(offer->facts.lead_time_weeks * 7));
    return ready.day ? plan_first_whole_month(plan, ready) : 0;
}

struct spot_outlook terms_spot_outlook(const struct plan *plan, const struct offer *offer,
                                       int workload, const struct size *size)
{
    int instances =
        lot_round_up(offer_lot(offer), divide_up(size->held_chips, offer->chips_per_instance));
    struct spot_odds odds = spot_odds(instances);
    if (!plan_is_training(plan, workload))
        return (struct spot_outlook){odds, 1};
    struct training_job job = {.model = &plan->models[workload],
                               .method = plan_workload(plan, workload)->method};
    double bytes_per_s = instances * plan->scenario.assumptions.checkpoint_gb_per_s * BYTES_PER_GB;
    double checkpoint_hours =
        memory_checkpoint_bytes(plan->constants, &job) / bytes_per_s / SECONDS_PER_HOUR;
    return (struct spot_outlook){odds, spot_goodput(plan, odds, checkpoint_hours)};
}

/* Work starts with a month, so the peak comes when some assignment starts. */
static int peak_instances(const struct plan *plan, const struct purchase *purchase)
{
    int peak = 0;
    for (int i = 0; i < purchase->assignment_count; i++)
        peak = int_max(peak,
                       demand_peak_instances(plan, purchase, purchase->assignments[i].first_month));
    return lot_round_up(offer_lot(purchase->offer), peak);
}

static bool hold_peak(const struct plan *plan, struct purchase *purchase, struct refusal *why)
{
    const struct offer *offer = purchase->offer;
    purchase->instances = peak_instances(plan, purchase);
    if (purchase->instances > offer_lot(offer).most)
        return refuse(why, REFUSED_BY_TERMS, "needs %s; it is sold up to %d",
                      number_of(purchase->instances, "instance").text, offer->max_instances);
    double each_usd =
        ((double)amount_or_none(offer->hourly_micros) * plan->month_start_hour[MOST_LEDGER_MONTHS] +
         (double)amount_or_none(offer->upfront_micros) * plan->horizon_months) /
        MICROS_PER_USD;
    return purchase->instances * each_usd < MOST_USD ||
           refuse(why, REFUSED_BY_TERMS, "its cost is too large to count; check the price's unit");
}

static struct spot_split split_job(const struct plan *plan, const struct offer *offer,
                                   const struct job *job, const struct size *size)
{
    struct spot_outlook outlook = terms_spot_outlook(plan, offer, job->workload, size);
    if (plan_is_training(plan, job->workload))
        return spot_split_run(outlook.odds, outlook.goodput, size->hours, job->hours);
    return spot_split_standing(plan, outlook.odds, job->hours);
}

static bool apply_spot(const struct plan *plan, const struct jobs *jobs, struct draft *draft,
                       struct refusal *why)
{
    const struct offer *offer = draft->purchases[0].offer;
    struct purchase *fill_in = &draft->purchases[1];
    *fill_in = (struct purchase){.offer = offer->facts.on_demand,
                                 .role = ROLE_FILL_IN,
                                 .assignments = draft->assignments[1]};
    for (int i = 0; i < jobs->count; i++) {
        struct assignment *a = &draft->assignments[0][i];
        struct spot_split split = split_job(plan, offer, &jobs->items[i], a->size);
        a->hours = split.elapsed_hours;
        a->duty = split.spot_hours / split.elapsed_hours;
        if (split.on_demand_hours <= 0)
            continue;
        if (!fill_in->offer || terms_ready_month(plan, fill_in->offer) > a->first_month)
            return refuse(why, REFUSED_BY_TERMS,
                          "%s: waiting for spot would %s, and this machine has no on-demand price "
                          "in its region to fill in; import one",
                          plan_workload(plan, a->workload)->name,
                          plan_is_training(plan, a->workload) ? "miss the deadline"
                                                              : "leave the work without machines");
        struct assignment *filled = &draft->assignments[1][fill_in->assignment_count++];
        *filled = *a;
        filled->duty = split.on_demand_hours / split.elapsed_hours;
    }
    draft->count += fill_in->assignment_count > 0;
    return hold_peak(plan, &draft->purchases[0], why) &&
           (draft->count == 1 || hold_peak(plan, fill_in, why));
}

static double term_cost_usd(const struct plan *plan, const struct offer *offer, int first_month)
{
    if (offer->purchase == PURCHASE_OWNED)
        return plan->discount[first_month] *
               (1 + plan->horizon_months - first_month); /* later is cheaper */
    double prepaid = share_or_none(offer->prepay_share);
    double hours =
        prepaid * plan_hours(plan, first_month, offer->term_months) * plan->discount[first_month] +
        (1 - prepaid) * plan_discounted_hours(plan, first_month, offer->term_months);
    return ((double)offer->hourly_micros * hours +
            (double)amount_or_none(offer->upfront_micros) * plan->discount[first_month]) /
           MICROS_PER_USD;
}

/* Commitments, and owned systems, whose term is the rest of the horizon. */
static bool apply_term(const struct plan *plan, struct draft *draft, struct refusal *why)
{
    struct purchase *purchase = &draft->purchases[0];
    const struct offer *offer = purchase->offer;
    bool is_owned = offer->purchase == PURCHASE_OWNED;
    struct cover_problem problem;
    problem.months = demand_end_month(plan, purchase);
    problem.term_months = is_owned ? plan->horizon_months : offer->term_months;
    problem.earliest_month = terms_ready_month(plan, offer);
    problem.lot = offer_lot(offer);
    for (int m = 0; m < problem.months; m++) {
        problem.need[m] = demand_peak_instances(plan, purchase, m);
        problem.cost[m] = term_cost_usd(plan, offer, m);
    }
    purchase->order_count = cover_solve(&problem, draft->orders);
    for (int i = 0; i < purchase->order_count; i++) {
        struct order *order = &draft->orders[i];
        order->hours =
            plan_hours(plan, order->first_month,
                       is_owned ? plan->horizon_months - order->first_month : offer->term_months);
        purchase->instances = int_max(purchase->instances,
                                      orders_held(plan, draft->orders, i + 1, order->first_month));
    }
    return purchase->order_count > 0 ||
           refuse(why, REFUSED_BY_TERMS,
                  "orders of at least %d cannot follow the demand and stay within %d instances",
                  problem.lot.least, problem.lot.most);
}

static bool round_block(const struct offer *offer, double hours, struct order *block,
                        struct refusal *why)
{
    int longest = offer->max_days > 0 ? offer->max_days : USUAL_BLOCK_DAYS;
    int days = (int)ceil(hours / HOURS_PER_DAY);
    if (days > longest)
        return refuse(
            why, REFUSED_BY_TERMS,
            "the work lasts %d days; a capacity block lasts at most %d and is not renewed", days,
            longest);
    block->hours =
        HOURS_PER_DAY * (days > DAYS_SOLD_SINGLY ? int_min(longest, divide_up(days, 7) * 7) : days);
    return true;
}

/* One block for each unbroken stretch of work. */
static bool apply_blocks(const struct plan *plan, struct draft *draft, struct refusal *why)
{
    struct purchase *purchase = &draft->purchases[0];
    struct order *block = NULL;
    for (int m = 0, end = demand_end_month(plan, purchase); m < end; m++) {
        struct load load;
        demand_load(plan, purchase, m, &load);
        if (!load.count)
            continue;
        if (!block || block->hours < plan_hours(plan, block->first_month, m - block->first_month)) {
            block = &draft->orders[purchase->order_count++];
            *block = (struct order){.first_month = m};
        }
        double hours = plan_hours(plan, block->first_month, m - block->first_month);
        for (int i = 0; i < load.count; i++)
            hours += (double)load.slices[i].hours_thousandths / THOUSANDTHS;
        block->instances =
            int_max(block->instances, lot_round_up(offer_lot(purchase->offer),
                                                   demand_peak_instances(plan, purchase, m)));
        if (!round_block(purchase->offer, hours, block, why))
            return false;
    }
    return true;
}

bool terms_apply(const struct plan *plan, const struct offer *offer, const struct jobs *jobs,
                 const struct size *const *sizes, struct draft *draft, struct refusal *why)
{
    for (int i = 0; i < jobs->count; i++) {
        const struct job *job = &jobs->items[i];
        double hours = plan_is_training(plan, job->workload) ? sizes[i]->hours : job->hours;
        draft->assignments[0][i] =
            (struct assignment){job->workload, job->first_month, hours, 1, sizes[i]};
    }
    draft->count = 1;
    draft->purchases[0] = (struct purchase){.offer = offer,
                                            .assignments = draft->assignments[0],
                                            .assignment_count = jobs->count,
                                            .orders = draft->orders};
    if (offer->purchase == PURCHASE_SPOT)
        return apply_spot(plan, jobs, draft, why);
    if (offer->purchase == PURCHASE_CAPACITY_BLOCK)
        return apply_blocks(plan, draft, why) && hold_peak(plan, &draft->purchases[0], why);
    return hold_peak(plan, &draft->purchases[0], why) &&
           (offer->purchase == PURCHASE_ON_DEMAND || apply_term(plan, draft, why));
}
