#include "planner/procure/mix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/ledger/owned.h"
#include "planner/procure/cover.h"
#include "planner/procure/solve.h"
#include "planner/sizing/load_curve.h"

static bool is_owned(const struct pool *pool)
{
    return offer_is_owned(pool->offers[0]);
}

int mix_ready_month(const struct plan *plan, const struct pool *pool)
{
    int ready = pool->peak && !is_owned(pool) ? 0 : MAX_LEDGER_MONTHS;
    for (int i = 0; i < pool->count; i++)
        ready = int_min(ready, schedule_ready_month(plan, pool->offers[i]));
    return ready;
}

/* What an hour of the peak offer costs, as a present value in its own month. */
static double peak_hourly_usd(const struct plan *plan, const struct offer *peak)
{
    return (double)peak->hourly_micros / MICROS_PER_USD * (1 + share_or_none(peak->support_share)) *
           plan->discount[contract_payment_months(peak)];
}

static bool takes_any_order(const struct plan *plan, const struct offer *offer)
{
    return offer_lot(offer).min == 1 && offer->max_instances < 1 && !offer->ramp[0] &&
           !offer_has_lump_sums(offer) && schedule_ready_month(plan, offer) == 0;
}

/* Level work that ends within any one term leaves nothing to share out: what is best for one of its
 * instances is best for all. */
static bool goes_to_one_offer(const struct plan *plan, const struct pool *pool,
                              const struct jobs *jobs)
{
    const struct job *job = jobs->items;
    bool is_simple = jobs->count == 1 && !job->repeats &&
                     !plan->load_profile.varies[job->workload] && !is_owned(pool) &&
                     (!pool->peak || takes_any_order(plan, pool->peak));
    for (int i = 0; is_simple && i < pool->count; i++)
        is_simple = takes_any_order(plan, pool->offers[i]) &&
                    job->hours <= plan_hours(plan, job->first_month, pool->offers[i]->term_months);
    return is_simple;
}

bool mix_may_pay(const struct plan *plan, const struct pool *pool, const struct jobs *jobs)
{
    if (goes_to_one_offer(plan, pool, jobs))
        return false;
    double hours = 0;
    for (int i = 0; i < jobs->count; i++)
        hours += jobs->items[i].hours * (jobs->items[i].repeats + 1);
    bool may_pay = !pool->peak || is_owned(pool) || pool->peak->max_instances > 0;
    for (int i = 0; !may_pay && i < pool->count; i++)
        may_pay = pool->offers[i]->credits_micros > 0 ||
                  schedule_cost_usd(plan, pool->offers[i], plan->horizon_months - 1) <
                      1.2 * hours * peak_hourly_usd(plan, pool->peak);
    return may_pay;
}

/* Turns each month's load-duration curve into what each further committed instance saves. */
struct saver {
    struct curve_sink sink;
    const struct plan *plan;
    const struct pool *pool;
    struct lot peak_lot;
    double peak_usd;  /* for an hour of one of its instances */
    double whole_usd; /* what an hour of one committed instance saves, if all of it is wanted */
    double working_usd;
    double discount;
    size_t month_start; /* where this month's savings begin */
    LIST_OF(flow_saving) savings;
};

/* Keeps a month's savings in falling order, one for each number of instances. */
static void add_saving(struct saver *saver, int up_to, double usd)
{
    size_t place = saver->savings.count;
    while (place > saver->month_start && saver->savings.items[place - 1].up_to < up_to)
        place--;
    if (place > saver->month_start && saver->savings.items[place - 1].up_to == up_to) {
        saver->savings.items[place - 1].usd += usd;
        return;
    }
    LIST_APPEND(&saver->savings, (struct flow_saving){0});
    for (size_t i = saver->savings.count - 1; i > place; i--)
        saver->savings.items[i] = saver->savings.items[i - 1];
    saver->savings.items[place] = (struct flow_saving){up_to, usd};
}

static void add_savings(struct curve_sink *sink, double hours_thousandths, double chips,
                        const double *chips_of)
{
    struct saver *saver = (struct saver *)sink;
    const struct offer *base = saver->pool->offers[0];
    const struct offer *peak = saver->pool->peak;
    (void)chips_of;
    int instances = purchase_instances_for(base, chips);
    double last_chips = chips - (instances - 1) * base->chips_per_instance;
    double whole = saver->whole_usd;
    double last =
        double_max(0, saver->peak_usd * lot_round_up(saver->peak_lot,
                                                     purchase_instances_for(peak, last_chips)) -
                          saver->working_usd);
    double hours = hours_thousandths / THOUSANDTHS * saver->discount;
    add_saving(saver, instances, hours * double_min(last, whole));
    if (last < whole && instances > 1)
        add_saving(saver, instances - 1, hours * (whole - last));
}

static struct saver saver_new(const struct plan *plan, const struct pool *pool)
{
    const struct offer *base = pool->offers[0];
    struct saver saver = {{add_savings}, plan, pool};
    if (!pool->peak)
        return saver;
    saver.peak_lot = offer_lot(pool->peak);
    saver.peak_usd = peak_hourly_usd(plan, pool->peak);
    saver.working_usd = is_owned(pool) ? ownership_working_usd_per_hour(plan, base) : 0;
    saver.whole_usd = double_max(
        0, saver.peak_usd * purchase_instances_for(pool->peak, base->chips_per_instance) -
               saver.working_usd);
    return saver;
}

/* What on-demand cannot take: all above its maximum, and at another site, any job that is one
 * cluster. */
static int floor_in(const struct plan *plan, const struct pool *pool, const struct purchase *work,
                    int month)
{
    if (pool->peak && pool->peak->max_instances == BLANK && !is_owned(pool))
        return 0;
    int all = demand_peak_instances(plan, work, month);
    if (!pool->peak)
        return all;
    double chips = 0;
    for (const struct assignment *a = work->assignments;
         is_owned(pool) && a < work->assignments + work->assignment_count; a++)
        if (demand_active_thousandths(plan, a, month) &&
            (plan_is_run(plan, a->workload) ||
             plan_workload(plan, a->workload)->cluster == ANSWER_YES))
            chips += a->size->held_chips;
    chips =
        double_max(chips, (double)all * work->offer->chips_per_instance -
                              (double)offer_lot(pool->peak).max * pool->peak->chips_per_instance);
    return int_min(all, purchase_instances_for(work->offer, chips));
}

static void describe_months(struct saver *saver, const struct purchase *work,
                            struct flow_problem *problem)
{
    size_t firsts[MAX_HORIZON_MONTHS];
    for (int m = 0; m < problem->month_count; m++) {
        struct flow_month *month = &problem->months[m];
        *month = (struct flow_month){.floor = floor_in(saver->plan, saver->pool, work, m)};
        firsts[m] = saver->month_start = saver->savings.count;
        saver->discount = saver->plan->discount[m];
        if (saver->pool->peak)
            demand_curve(saver->plan, work, m, &saver->sink);
        month->saving_count = (int)(saver->savings.count - firsts[m]);
        for (size_t i = firsts[m] + 1; i < saver->savings.count; i++)
            saver->savings.items[i].usd += saver->savings.items[i - 1].usd; /* and all above it */
    }
    for (int m = 0; m < problem->month_count; m++)
        if (problem->months[m].saving_count)
            problem->months[m].savings = saver->savings.items + firsts[m];
}

/* Owned systems come in whole replicas, and within the limits on capex and power. */
static struct lot lot_of(const struct plan *plan, const struct offer *offer,
                         const struct purchase *work)
{
    struct lot lot = offer_lot(offer);
    if (!offer_is_owned(offer))
        return lot;
    for (int i = 0; i < work->assignment_count; i++) {
        const struct serving_layout *layout = &work->assignments[i].size->serving;
        lot.step = int_max(lot.step, divide_up(layout->tp * layout->pp, offer->chips_per_instance));
    }
    lot.min = divide_up(lot.min, lot.step) * lot.step;
    lot.max = int_min(lot.max, ownership_max_systems(plan, offer));
    return lot;
}

static void describe_term(const struct plan *plan, const struct offer *offer, struct lot lot,
                          int months, struct flow_term *term)
{
    bool owns = offer_is_owned(offer);
    int ready = schedule_ready_month(plan, offer);
    term->months = owns ? plan->horizon_months : offer->term_months;
    for (int m = 0; m < months; m++) {
        term->usd[m] = double_max(0, owns ? ownership_idle_cost_usd(plan, offer, m)
                                          : schedule_cost_usd(plan, offer, m));
        term->min[m] = 0;
        term->max[m] = m < ready ? 0 : int_min(lot.max, FLOW_UNLIMITED);
    }
}

/* Terms that the flow does not see, or sees only roughly. */
static bool has_awkward_terms(const struct plan *plan, const struct pool *pool)
{
    bool any = pool->is_partial ||
               (is_owned(pool) && plan->scenario.assumptions.financing != FINANCING_CASH) ||
               (pool->peak &&
                (offer_has_lump_sums(pool->peak) ||
                 offer_lot(pool->peak).min >
                     purchase_instances_for(pool->peak, pool->offers[0]->chips_per_instance)));
    for (int i = 0; i < pool->count; i++) {
        const struct offer *offer = pool->offers[i];
        any |= offer_has_lump_sums(offer) || offer->price_ramp[0] || offer->prepay_due[0] ||
               offer->prepay_credited > CREDITED_EVENLY;
    }
    return any;
}

/* Adds a purchase above those in the draft, and returns it for its orders to be filled in. */
static struct purchase *add_layer(const struct plan *plan, struct candidate *candidate,
                                  const struct purchase *work, const struct offer *offer)
{
    int index = candidate->count++;
    int *below = memset(candidate->chips_below[index], 0, sizeof candidate->chips_below[index]);
    const struct purchase *under = &candidate->purchases[int_max(0, index - 1)];
    for (int m = 0; index && m < plan->horizon_months; m++)
        below[m] =
            under->chips_below[m] + under->offer->chips_per_instance *
                                        orders_held(plan, under->orders, under->order_count, m);
    struct purchase *layer = &candidate->purchases[index];
    *layer = *work;
    layer->offer = offer;
    layer->chips_below = below;
    layer->orders = candidate->orders[index];
    if (index)
        layer->role = offer_is_on_demand(offer) ? ROLE_PEAK : ROLE_LAYER;
    return layer;
}

/* The largest goes first. */
static void add_commitments(const struct plan *plan, const struct pool *pool,
                            const struct flow_problem *problem, const struct flow_answer *answer,
                            const struct purchase *work, struct candidate *candidate)
{
    double usd[MAX_TERMS] = {0};
    for (int t = 0; t < pool->count; t++)
        for (int m = 0; m < problem->month_count; m++)
            usd[t] += answer->starts[t][m] * (1 + problem->terms[t].usd[m]);
    for (int i = 0; i < pool->count; i++) {
        int t = 0;
        for (int other = 1; other < pool->count; other++)
            t = usd[other] > usd[t] ? other : t;
        if (usd[t] == 0)
            return;
        usd[t] = 0;
        struct order *orders = candidate->orders[candidate->count];
        struct purchase *layer = add_layer(plan, candidate, work, pool->offers[t]);
        for (int m = 0; m < problem->month_count; m++)
            if (answer->starts[t][m])
                orders[layer->order_count++] =
                    (struct order){.first_month = m, .instances = answer->starts[t][m]};
        schedule_time_orders(plan, layer->offer, orders, layer->order_count);
    }
}

static bool commit_by_flow(const struct plan *plan, const struct pool *pool,
                           const struct purchase *work, struct candidate *candidate)
{
    struct flow_problem problem;
    struct flow_answer answer;
    struct lot lots[MAX_TERMS];
    struct saver saver = saver_new(plan, pool);
    problem.month_count = demand_end_month(plan, work);
    problem.term_count = pool->count;
    describe_months(&saver, work, &problem);
    for (int t = 0; t < pool->count; t++) {
        lots[t] = lot_of(plan, pool->offers[t], work);
        describe_term(plan, pool->offers[t], lots[t], problem.month_count, &problem.terms[t]);
    }
    bool is_exact = flow_solve_in_lots(&problem, lots, &answer);
    free(saver.savings.items);
    if (isinf(answer.usd))
        return false;
    add_commitments(plan, pool, &problem, &answer, work, candidate);
    candidate->purchases[0].may_not_be_best = !is_exact || has_awkward_terms(plan, pool);
    return true;
}

/* A ramp fixes the quantities. It starts with the work, and runs once. */
static bool commit_by_ramp(const struct plan *plan, const struct offer *offer,
                           const struct purchase *work, struct candidate *candidate)
{
    const struct ramp *ramp = &offer->facts.contract->instances;
    int start = schedule_ready_month(plan, offer);
    while (start < plan->horizon_months && !demand_peak_instances(plan, work, start))
        start++;
    if (start >= plan->horizon_months)
        return false;
    struct purchase *layer = add_layer(plan, candidate, work, offer);
    layer->order_count = cover_ramp_orders(ramp, start, candidate->orders[0]);
    layer->may_not_be_best = true;
    schedule_time_orders(plan, offer, candidate->orders[0], layer->order_count);
    return true;
}

bool mix_apply(const struct plan *plan, const struct pool *pool, struct candidate *candidate,
               struct refusal *why)
{
    struct purchase work = candidate->purchases[0];
    const struct offer *first = pool->offers[0];
    candidate->count = 0;
    if (!(first->ramp[0] ? commit_by_ramp(plan, first, &work, candidate)
                         : commit_by_flow(plan, pool, &work, candidate)))
        return refuse(why, REFUSED_BY_TERMS, "no mix of its offers covers the work");
    if (pool->peak)
        add_layer(plan, candidate, &work, pool->peak);
    for (int i = 0; i < candidate->count; i++)
        if (!schedule_hold_peak(plan, &candidate->purchases[i], why))
            return false;
    candidate->count -=
        candidate->count > 1 && !candidate->purchases[candidate->count - 1].instances;
    return true;
}
