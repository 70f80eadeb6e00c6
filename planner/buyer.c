#include "planner/buyer.h"

#include <math.h>

#include "planner/ledger.h"

enum { MOST_ROUNDS = 4 };

struct buyer buyer_new(const struct plan *plan, struct arena *arena)
{
    size_t count = plan->catalog->hardware.count * (size_t)plan->scenario.workload_count;
    return (struct buyer){plan, arena, arena_zeroed(arena, count, sizeof(struct frontier))};
}

/* The sizes that do the job in its time. */
static struct frontier frontier_for(struct buyer *buyer, const struct offer *offer,
                                    const struct job *job)
{
    const struct plan *plan = buyer->plan;
    const struct hardware *hardware = offer->facts.hardware;
    struct frontier *known = &buyer->frontiers[(hardware - plan->catalog->hardware.items) *
                                                   plan->scenario.workload_count +
                                               job->workload];
    if (!known->count && !known->reason)
        *known = sizing_frontier(plan, job->workload, hardware, buyer->arena);
    struct frontier frontier = *known;
    while (frontier.count && frontier.sizes->hours > job->hours) {
        frontier.sizes++;
        frontier.count--;
        frontier.reason = "too little of its time is left once the hardware arrives; raise "
                          "deadline_days or start later";
    }
    return frontier;
}

/* The least that one job's chips can cost, if every hour were billed exactly and late. */
static double size_floor_cents(const struct plan *plan, const struct offer *offer,
                               const struct job *job, const struct size *size)
{
    if (offer->purchase == PURCHASE_OWNED)
        return 0;
    double hours = plan_is_training(plan, job->workload) ? size->hours : job->hours;
    double micros = (double)offer->hourly_micros;
    if (offer->facts.on_demand)
        micros = lesser(micros, (double)offer->facts.on_demand->hourly_micros);
    int months = plan_months_spanned(plan, job->first_month, hours);
    if (offer_is_commitment(offer)) {
        months += offer->term_months;
        hours = greater(hours, offer->term_months * 28 * HOURS_PER_DAY);
    }
    return micros / MICROS_PER_CENT * hours * size->held_chips / offer->chips_per_instance *
           plan->discount[int_max(0, job->first_month + months - 1)];
}

/* With those of any offer that might fill in for it. */
static double credit_cents(const struct offer *offer)
{
    double cents = 0;
    for (; offer; offer = offer->facts.on_demand)
        cents += (double)amount_or_none(offer->credits_micros) / MICROS_PER_CENT;
    return cents;
}

double buyer_floor_cents(struct buyer *buyer, const struct offer *offer, const struct jobs *jobs)
{
    double floor_cents = 0;
    for (int i = 0; i < jobs->count; i++) {
        struct frontier frontier = frontier_for(buyer, offer, &jobs->items[i]);
        double least = INFINITY;
        for (int s = 0; s < frontier.count; s++)
            least = lesser(
                least, size_floor_cents(buyer->plan, offer, &jobs->items[i], &frontier.sizes[s]));
        floor_cents = greater(floor_cents, least); /* jobs may take turns on one commitment */
    }
    return floor_cents - credit_cents(offer) - 1;
}

/* The sizes being tried, one for each job. */
struct choice {
    const struct plan *plan;
    const struct offer *offer;
    const struct jobs *jobs;
    struct draft *draft;
    struct frontier frontiers[MOST_WORKLOADS];
    const struct size *sizes[MOST_WORKLOADS];
    double cents;
};

static double present_value_cents(const struct choice *c)
{
    if (!terms_apply(c->plan, c->offer, c->jobs, c->sizes, c->draft, NULL))
        return INFINITY;
    return (double)ledger_sum(c->plan, c->draft->purchases, c->draft->count).present_value_cents;
}

/* Gives one job its cheapest size, with the others as they are. True if that is a change. */
static bool improve(struct choice *c, int job)
{
    const struct frontier *frontier = &c->frontiers[job];
    const struct size *before = c->sizes[job];
    const struct size *best = before;
    for (int s = 0; s < frontier->count; s++) {
        const struct size *size = c->sizes[job] = &frontier->sizes[s];
        if (size == before || size_floor_cents(c->plan, c->offer, &c->jobs->items[job], size) -
                                      credit_cents(c->offer) >
                                  c->cents)
            continue;
        double cents = present_value_cents(c);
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
        c->sizes[i] = &c->frontiers[i].sizes[from_fastest ? c->frontiers[i].count - 1 : 0];
    c->cents = choosers ? present_value_cents(c) : 0;
    bool changed = choosers > 0;
    for (int round = 0; changed && round < (choosers > 1 ? MOST_ROUNDS : 1); round++) {
        changed = false;
        for (int i = 0; i < c->jobs->count; i++)
            changed |= improve(c, i);
    }
}

bool buyer_buy(struct buyer *buyer, const struct offer *offer, const struct jobs *jobs,
               struct draft *draft, struct refusal *why)
{
    struct choice c;
    c.plan = buyer->plan;
    c.offer = offer;
    c.jobs = jobs;
    c.draft = draft;
    int choosers = 0;
    for (int i = 0; i < jobs->count; i++) {
        c.frontiers[i] = frontier_for(buyer, offer, &jobs->items[i]);
        if (!c.frontiers[i].count)
            return refuse(why, REFUSED_BY_SIZE, "%s: %s",
                          plan_workload(c.plan, jobs->items[i].workload)->name,
                          c.frontiers[i].reason);
        choosers += c.frontiers[i].count > 1;
    }
    descend(&c, choosers, false);
    if (isinf(c.cents) && choosers > 1)
        descend(&c, choosers, true);
    return terms_apply(c.plan, offer, jobs, c.sizes, draft, why);
}
