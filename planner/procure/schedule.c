#include "planner/procure/schedule.h"

#include <math.h>

#include "planner/procure/capacity_blocks.h"
#include "planner/procure/cover.h"
#include "planner/procure/holdings.h"
#include "planner/procure/mix.h"
#include "planner/sizing/load_curve.h"

/* Keeps every sum of cents far from overflow. */
#define MAX_USD 1e14

int schedule_ready_month(const struct plan *plan, const struct offer *offer)
{
    struct date ready = offer->available_from;
    if (offer_is_owned(offer))
        ready.day =
            int_max(ready.day, plan->today.day + (int)ceil(offer->facts.lead_time_weeks * 7));
    return ready.day ? plan_first_whole_month(plan, ready) : 0;
}

/* A run needs only its own machines. Standing work competes with all that stands beside it. */
static double chips_wanted_together(const struct plan *plan, const struct purchase *purchase,
                                    const struct assignment *own)
{
    double max = own->size->held_chips;
    const struct assignment *end = purchase->assignments + purchase->assignment_count;
    for (const struct assignment *starter = purchase->assignments;
         !plan_is_run(plan, own->workload) && starter < end; starter++) {
        double chips = 0;
        for (const struct assignment *a = purchase->assignments; a < end; a++)
            if (!plan_is_run(plan, a->workload) &&
                demand_hours_thousandths(plan, a->first_month, a->hours, starter->first_month))
                chips += a->size->held_chips;
        if (demand_hours_thousandths(plan, own->first_month, own->hours, starter->first_month))
            max = double_max(max, chips);
    }
    return max;
}

struct spot_outlook schedule_spot_outlook(const struct plan *plan, const struct purchase *purchase,
                                          const struct assignment *assignment)
{
    const struct offer *offer = purchase->offer;
    int workload = assignment->workload;
    int instances = lot_round_up(
        offer_lot(offer),
        purchase_instances_for(offer, chips_wanted_together(plan, purchase, assignment)));
    struct spot_odds odds = {.up_share = 1};
    if (offer_is_spot(offer))
        odds = spot_odds_in_plan(plan, offer->facts.band, instances);
    if (!plan_is_run(plan, workload))
        return (struct spot_outlook){odds, 1, 0};
    struct training_job job = {.model = &plan->models[workload],
                               .method = plan_workload(plan, workload)->method};
    double bytes_per_s = instances * plan->scenario.assumptions.checkpoint_gb_per_s * BYTES_PER_GB;
    double checkpoint_hours =
        memory_checkpoint_bytes(&plan->constants, &job) / bytes_per_s / SECONDS_PER_HOUR;
    odds.losses_per_hour += spot_failures_per_hour(plan, assignment->size->gpus);
    return (struct spot_outlook){odds, spot_goodput(plan, odds, checkpoint_hours),
                                 checkpoint_hours};
}

/* Unless it varies or repeats, work peaks when some assignment starts. */
static int peak_instances(const struct plan *plan, const struct purchase *purchase)
{
    int peak = 0;
    bool varies = demand_varies(plan, purchase);
    for (int m = varies ? demand_end_month(plan, purchase) : 0; m-- > 0;)
        peak = int_max(peak, demand_peak_instances(plan, purchase, m));
    for (int i = 0; !varies && i < purchase->assignment_count; i++)
        peak = int_max(peak,
                       demand_peak_instances(plan, purchase, purchase->assignments[i].first_month));
    for (int i = 0; i < purchase->order_count; i++)
        peak = int_max(peak, orders_held(plan, purchase->orders, purchase->order_count,
                                         purchase->orders[i].first_month));
    return lot_round_up(offer_lot(purchase->offer), peak);
}

bool schedule_hold_peak(const struct plan *plan, struct purchase *purchase, struct refusal *why)
{
    const struct offer *offer = purchase->offer;
    purchase->instances = peak_instances(plan, purchase);
    if (purchase->instances > offer_lot(offer).max)
        return refuse(why, REFUSED_BY_TERMS, "needs %s; it is sold up to %d",
                      number_of(purchase->instances, "instance").text, offer->max_instances);
    double each_usd = ((double)amount_or_none(offer_effective_hourly_micros(offer)) *
                           plan->month_start_hour[MAX_LEDGER_MONTHS] +
                       (double)amount_or_none(offer->upfront_micros) * plan->horizon_months) /
                      MICROS_PER_USD;
    return purchase->instances * each_usd < MAX_USD ||
           refuse(why, REFUSED_BY_TERMS, "its cost is too large to count; check the price's unit");
}

/* Gives the fill-in the on-demand offer that is there in time and costs least at its size. */
static bool choose_fill_in(const struct plan *plan, const struct offer *spot,
                           struct purchase *fill_in)
{
    int first_month = plan->horizon_months;
    for (int i = 0; i < fill_in->assignment_count; i++)
        first_month = int_min(first_month, fill_in->assignments[i].first_month);
    struct purchase trial = *fill_in;
    double min = INFINITY;
    for (trial.offer = spot->facts.on_demand; trial.offer;
         trial.offer = trial.offer->facts.on_demand) {
        if (schedule_ready_month(plan, trial.offer) > first_month ||
            !schedule_hold_peak(plan, &trial, NULL))
            continue;
        double cost = (double)trial.offer->hourly_micros * trial.instances *
                      (1 + share_or_none(trial.offer->support_share));
        if (cost < min) {
            min = cost;
            *fill_in = trial;
        }
    }
    return fill_in->offer != NULL;
}

static bool apply_spot(const struct plan *plan, const struct jobs *jobs,
                       struct candidate *candidate, struct refusal *why)
{
    struct purchase *spot = &candidate->purchases[0];
    struct purchase *fill_in = &candidate->purchases[1];
    *fill_in = (struct purchase){.role = ROLE_FILL_IN, .assignments = candidate->assignments[1]};
    for (int i = 0; i < jobs->count; i++) {
        struct assignment *a = &candidate->assignments[0][i];
        struct spot_outlook outlook = schedule_spot_outlook(plan, spot, a);
        struct spot_split split = plan_is_run(plan, a->workload)
                                      ? spot_split_run(outlook.odds, outlook.goodput,
                                                       a->size->hours, jobs->items[i].hours)
                                      : spot_split_standing(plan, outlook.odds, a->hours);
        a->hours = split.elapsed_hours;
        a->duty = split.spot_hours / split.elapsed_hours;
        if (split.on_demand_hours > 0)
            candidate->assignments[1][fill_in->assignment_count++] =
                (struct assignment){a->workload,
                                    a->first_month,
                                    a->hours,
                                    split.on_demand_hours / a->hours,
                                    a->size,
                                    a->repeats,
                                    .stands_apart = a->stands_apart};
    }
    candidate->count += fill_in->assignment_count > 0;
    if (candidate->count == 1 || choose_fill_in(plan, spot->offer, fill_in))
        return schedule_hold_peak(plan, spot, why);
    int workload = fill_in->assignments[0].workload;
    return refuse(why, REFUSED_BY_TERMS,
                  "%s: waiting for spot would %s, and no on-demand offer of this machine in its "
                  "region can fill in; import one",
                  plan_workload(plan, workload)->name,
                  plan_is_run(plan, workload) ? "miss the deadline"
                                              : "leave the work without machines");
}

double schedule_cost_usd(const struct plan *plan, const struct offer *offer, int first_month)
{
    double prepaid = share_or_none(offer->prepay_share);
    double hours =
        prepaid * plan_hours(plan, first_month, offer->term_months) * plan->discount[first_month] +
        (1 - prepaid) * plan_discounted_hours(plan, first_month, offer->term_months) *
            plan->discount[contract_payment_months(offer)];
    int64_t hourly = contract_mean_hourly_micros(offer);
    return ((double)hourly * hours +
            (double)amount_or_none(offer->upfront_micros) * plan->discount[first_month]) *
           (1 + share_or_none(offer->support_share)) / MICROS_PER_USD;
}

void schedule_time_orders(const struct plan *plan, const struct offer *offer, struct order *orders,
                          int count)
{
    for (struct order *order = orders; order < orders + count; order++)
        order->hours = plan_hours(plan, order->first_month,
                                  offer_is_owned(offer) ? plan->horizon_months - order->first_month
                                                        : offer->term_months - order->months_in);
}

/* Commitments, and owned systems, whose term is the rest of the horizon. */
static bool apply_term(const struct plan *plan, struct candidate *candidate, struct refusal *why)
{
    struct purchase *purchase = &candidate->purchases[0];
    const struct offer *offer = purchase->offer;
    bool is_owned = offer_is_owned(offer);
    struct cover_problem problem;
    problem.months = demand_end_month(plan, purchase);
    problem.term_months = is_owned ? plan->horizon_months : offer->term_months;
    problem.earliest_month = schedule_ready_month(plan, offer);
    problem.lot = offer_lot(offer);
    for (int m = 0; m < problem.months; m++) {
        problem.need[m] = demand_peak_instances(plan, purchase, m);
        /* All that matters for a system is that later is cheaper. */
        problem.cost[m] = is_owned ? plan->discount[m] * (1 + plan->horizon_months - m)
                                   : schedule_cost_usd(plan, offer, m);
    }
    const struct ramp *ramp = &offer->facts.contract->instances;
    purchase->order_count = ramp->count ? cover_by_ramp(&problem, ramp, candidate->orders[0], why)
                                        : cover_solve(&problem, candidate->orders[0]);
    if (ramp->count && !purchase->order_count)
        return false;
    schedule_time_orders(plan, offer, candidate->orders[0], purchase->order_count);
    purchase->instances = peak_instances(plan, purchase);
    return purchase->order_count > 0 ||
           refuse(why, REFUSED_BY_TERMS,
                  "orders of at least %d cannot follow the demand and stay within %d instances",
                  problem.lot.min, problem.lot.max);
}

bool schedule_apply(const struct plan *plan, struct source source, const struct jobs *jobs,
                    const struct size *const *sizes, struct candidate *candidate,
                    struct refusal *why)
{
    const struct offer *offer = source.offer;
    for (int i = 0; i < jobs->count; i++) {
        const struct job *job = &jobs->items[i];
        double hours = plan_is_run(plan, job->workload) ? sizes[i]->hours : job->hours;
        candidate->assignments[0][i] =
            (struct assignment){job->workload,
                                job->first_month,
                                hours,
                                1,
                                sizes[i],
                                job->repeats,
                                .stands_apart = !holdings_join(plan, job->workload, offer)};
    }
    candidate->count = 1;
    candidate->purchases[0] = (struct purchase){.offer = offer,
                                                .assignments = candidate->assignments[0],
                                                .assignment_count = jobs->count,
                                                .orders = candidate->orders[0]};
    if (source.pool)
        return mix_apply(plan, source.pool, candidate, why);
    if (offer_is_spot(offer))
        return apply_spot(plan, jobs, candidate, why);
    if (offer_is_block(offer))
        return blocks_book(plan, &candidate->purchases[0], candidate->orders[0], why) &&
               schedule_hold_peak(plan, &candidate->purchases[0], why);
    return schedule_hold_peak(plan, &candidate->purchases[0], why) &&
           (offer_is_on_demand(offer) || apply_term(plan, candidate, why));
}
