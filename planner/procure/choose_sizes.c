#include "planner/procure/choose_sizes.h"

#include <math.h>

#include "planner/ledger/ledger.h"
#include "planner/procure/limits.h"
#include "planner/sizing/load_curve.h"

enum { MAX_ROUNDS = 4, SHORTEST_MONTH_HOURS = 28 * HOURS_PER_DAY };

struct size_chooser size_chooser_new(const struct plan *plan, struct arena *arena)
{
    size_t count = plan->catalog->hardware.count * (size_t)plan->scenario.workload_count;
    return (struct size_chooser){plan, arena, arena_zeroed(arena, count, sizeof(struct frontier))};
}

/* The sizes that do the job in its time. */
static struct frontier frontier_for(struct size_chooser *chooser, const struct offer *offer,
                                    const struct job *job)
{
    const struct plan *plan = chooser->plan;
    const struct hardware *hardware = offer->facts.hardware;
    struct frontier *known = &chooser->frontiers[(hardware - plan->catalog->hardware.items) *
                                                     plan->scenario.workload_count +
                                                 job->workload];
    if (!known->count && !known->reason) {
        *known = sizing_frontier(plan, job->workload, hardware, chooser->arena);
        if (known->count == 1)
            known->sizes = load_curve_tabulate(
                plan, hardware, &(struct assignment){job->workload, .size = known->sizes},
                chooser->arena);
    }
    struct frontier frontier = *known;
    while (frontier.count && frontier.sizes->hours > job->hours) {
        frontier.sizes++;
        frontier.count--;
        frontier.reason = "too little of its time is left once the hardware arrives; raise "
                          "deadline_days or start later";
    }
    return frontier;
}

/* Spot is there for only part of the time allowed, and on-demand does the rest. */
static double spot_floor_micros(const struct plan *plan, const struct offer *offer,
                                double instances, double hours, double hours_allowed)
{
    double spot = (double)offer->hourly_micros;
    double on_demand =
        offer->facts.on_demand ? (double)offer->facts.on_demand->hourly_micros : spot;
    double spot_hours =
        on_demand > spot
            ? double_min(hours, spot_up_share_in_plan(plan, spot_up_share_at_most(instances)) *
                                    hours_allowed)
            : 0;
    return spot * spot_hours + on_demand * (hours - spot_hours);
}

/* The least that one job can cost, if every hour were billed exactly and late. Alone, it pays for
 * whole instances. */
static double size_floor_cents(const struct plan *plan, const struct offer *offer,
                               const struct jobs *jobs, int index, const struct size *size)
{
    const struct job *job = &jobs->items[index];
    if (offer_is_owned(offer) || offer->price_ramp[0] || offer->ramp[0])
        return 0;
    bool is_spot = offer_is_spot(offer);
    double instances = jobs->count > 1 ? size->held_chips / offer->chips_per_instance
                                       : purchase_instances_for(offer, size->held_chips);
    double hours = plan_is_run(plan, job->workload) ? size->hours : job->hours;
    hours = double_max(0, hours - 0.001); /* the ledger rounds them to thousandths */
    if (plan->load_profile.varies[job->workload])
        return 0;
    double micros = is_spot ? spot_floor_micros(plan, offer, instances, hours, job->hours)
                            : (double)offer->hourly_micros * hours;
    micros *= plan->discount[job->first_month +
                             (int)((is_spot ? job->hours : hours) / SHORTEST_MONTH_HOURS)];
    if (offer_is_commitment(offer)) {
        double shortest_term_hours =
            (offer->term_months - 1) * HOURS_PER_MEAN_MONTH + SHORTEST_MONTH_HOURS;
        micros = double_max(micros, (double)offer->hourly_micros * shortest_term_hours *
                                        plan->discount[job->first_month + offer->term_months - 1]);
    }
    return micros / MICROS_PER_CENT * instances * plan->discount[contract_payment_months(offer)];
}

/* With those of any offer that might fill in for it. */
static double credit_cents(const struct offer *offer)
{
    double cents = 0;
    for (; offer; offer = offer->facts.on_demand)
        cents += (double)amount_or_none(offer->credits_micros) / MICROS_PER_CENT;
    return cents;
}

/* A run that is alone on its machines may as well use all that it pays for. On spot, more chips
 * fail more often. */
static bool is_outdone(const struct offer *offer, const struct jobs *jobs, struct frontier frontier,
                       int s)
{
    if (jobs->count > 1 || s + 1 == frontier.count || offer_is_spot(offer))
        return false;
    return purchase_instances_for(offer, frontier.sizes[s].held_chips) ==
           purchase_instances_for(offer, frontier.sizes[s + 1].held_chips);
}

/* The size with the lowest floor, which is most often the cheapest too. */
static const struct size *likeliest_size(const struct plan *plan, const struct offer *offer,
                                         const struct jobs *jobs, int index,
                                         struct frontier frontier)
{
    const struct size *likeliest = frontier.sizes;
    double min = INFINITY;
    for (int s = 0; frontier.count > 1 && s < frontier.count; s++) {
        if (is_outdone(offer, jobs, frontier, s))
            continue;
        double cents = size_floor_cents(plan, offer, jobs, index, &frontier.sizes[s]);
        likeliest = cents < min ? &frontier.sizes[s] : likeliest;
        min = double_min(min, cents);
    }
    return likeliest;
}

double choose_sizes_floor_cents(struct size_chooser *chooser, const struct offer *offer,
                                const struct jobs *jobs)
{
    double floor_cents = 0;
    for (int i = 0; i < jobs->count; i++) {
        struct frontier frontier = frontier_for(chooser, offer, &jobs->items[i]);
        if (!frontier.count)
            return INFINITY;
        const struct size *size = likeliest_size(chooser->plan, offer, jobs, i, frontier);
        floor_cents = double_max(
            floor_cents, size_floor_cents(chooser->plan, offer, jobs, i,
                                          size)); /* jobs may take turns on one commitment */
    }
    return floor_cents - credit_cents(offer) - 1;
}

/* The sizes being tried, one for each job. */
struct choice {
    const struct plan *plan;
    const struct offer *offer;
    const struct pool *pool;
    const struct jobs *jobs;
    struct candidate *candidate;
    struct frontier frontiers[MAX_WORKLOADS];
    const struct size *sizes[MAX_WORKLOADS];
    double cents;
    bool draft_is_best; /* it was last filled for `sizes` */
};

static double present_value_cents(const struct choice *c)
{
    if (!schedule_apply(c->plan, (struct source){c->offer, c->pool}, c->jobs, c->sizes,
                        c->candidate, NULL) ||
        !limits_allow(c->plan, c->candidate->purchases, c->candidate->count, NULL))
        return INFINITY;
    c->candidate->totals = ledger_sum(c->plan, c->candidate->purchases, c->candidate->count);
    return (double)c->candidate->totals.present_value_cents;
}

/* Gives one job its cheapest size, with the others as they are. True if that is a change. */
static bool improve(struct choice *c, int job)
{
    const struct frontier *frontier = &c->frontiers[job];
    const struct size *before = c->sizes[job];
    const struct size *best = before;
    double credit = credit_cents(c->offer);
    double max_chips = (double)offer_lot(c->offer).max * c->offer->chips_per_instance;
    for (int s = 0; s < frontier->count; s++) {
        const struct size *size = c->sizes[job] = &frontier->sizes[s];
        if (size == before ||
            (!c->pool &&
             (size->held_chips > max_chips || is_outdone(c->offer, c->jobs, *frontier, s) ||
              size_floor_cents(c->plan, c->offer, c->jobs, job, size) - credit > c->cents)))
            continue;
        double cents = present_value_cents(c);
        c->draft_is_best = cents < c->cents;
        if (cents < c->cents) {
            c->cents = cents;
            best = size;
        }
    }
    c->sizes[job] = best;
    return best != before;
}

/* Exact for one training run. Several take turns, until none can do better alone. */
static void descend(struct choice *c, int choosers, bool from_fastest)
{
    for (int i = 0; i < c->jobs->count; i++)
        c->sizes[i] = from_fastest ? &c->frontiers[i].sizes[c->frontiers[i].count - 1]
                                   : likeliest_size(c->plan, c->offer, c->jobs, i, c->frontiers[i]);
    c->cents = choosers ? present_value_cents(c) : 0;
    c->draft_is_best = choosers > 0 && !isinf(c->cents);
    bool changed = choosers > 0;
    for (int round = 0; changed && round < (choosers > 1 ? MAX_ROUNDS : 1); round++) {
        changed = false;
        for (int i = 0; i < c->jobs->count; i++)
            changed |= improve(c, i);
    }
}

bool choose_sizes(struct size_chooser *chooser, struct source source, const struct jobs *jobs,
                  struct candidate *candidate, struct refusal *why)
{
    const struct offer *offer = source.offer;
    struct choice c;
    c.pool = source.pool;
    c.plan = chooser->plan;
    c.offer = offer;
    c.jobs = jobs;
    c.candidate = candidate;
    int choosers = 0;
    for (int i = 0; i < jobs->count; i++) {
        c.frontiers[i] = frontier_for(chooser, offer, &jobs->items[i]);
        if (!c.frontiers[i].count)
            return refuse(why, REFUSED_BY_SIZE, "%s: %s",
                          plan_workload(c.plan, jobs->items[i].workload)->name,
                          c.frontiers[i].reason);
        choosers += c.frontiers[i].count > 1;
    }
    descend(&c, choosers, false);
    if (isinf(c.cents) && choosers > 1)
        descend(&c, choosers, true);
    for (int i = 0; isinf(c.cents) && i < jobs->count;
         i++) /* the smallest size gives the nearest miss */
        c.sizes[i] = c.frontiers[i].sizes;
    candidate->is_summed = c.draft_is_best;
    return c.draft_is_best || schedule_apply(c.plan, source, jobs, c.sizes, candidate, why);
}
