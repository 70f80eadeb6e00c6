/* Each holding goes first to standing work that names its chip, then to other standing work, and
 * then to training runs that fit whole in what is left. */
#include "planner/holdings.h"

#include <math.h>

#include "planner/demand.h"

struct allotment {
    struct plan *plan;
    const struct workload *holding;
    const struct hardware *hardware;
    double free_chips[LONGEST_HORIZON_MONTHS];
    struct assignment *whole; /* the workloads that it finishes off */
    int whole_count;
    struct buffer uses;
};

/* The provider's own machine if there is one, and then the largest with a cluster network. */
static double likeness(const struct offer *offer, const char *provider)
{
    const struct hardware *hardware = offer->facts.hardware;
    return 4.0 * text_same_name(offer->provider, provider) + 2.0 * (hardware->network_gbps > 0) +
           1 - 1.0 / hardware->chips_per_instance;
}

static const struct offer *nearest_machine(const struct catalog *catalog, const struct chip *chip,
                                           const char *provider)
{
    const struct offer *nearest = NULL;
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *offer = &catalog->offers.items[i];
        if (offer->facts.hardware && offer->facts.hardware->chip == chip &&
            (!nearest || likeness(offer, provider) > likeness(nearest, provider)))
            nearest = offer;
    }
    return nearest;
}

static double units_at_top(const struct size *size)
{
    return size->replicas ? size->replica_load : size->gpus;
}

/* The largest share of the top load, up to `wanted`, that whole replicas or chips carry. */
static double share_within(const struct allotment *at, int workload, const struct size *size,
                           double wanted, double chips)
{
    int low = 0;
    for (int high = (int)ceil(wanted * units_at_top(size) - SLIVER); low < high;) {
        int middle = (low + high + 1) / 2;
        if (sizing_chips_at(at->plan, workload, at->hardware, size, middle / units_at_top(size)) <=
            chips)
            low = middle;
        else
            high = middle - 1;
    }
    return lesser(wanted, low / units_at_top(size));
}

static void note_use(struct allotment *at, const struct job *job, const struct size *size,
                     bool is_whole)
{
    buffer_join(&at->uses, ", ", is_whole ? "" : "part of ");
    buffer_printf(&at->uses, "%s", plan_workload(at->plan, job->workload)->name);
    double hours = plan_is_training(at->plan, job->workload) ? size->hours : job->hours;
    if (is_whole)
        at->whole[at->whole_count++] =
            (struct assignment){job->workload, job->first_month, hours, 1, size, job->repeats};
}

/* These two return whether nothing is left to buy for the job. */
static bool carry_standing(struct allotment *at, const struct job *job, const struct size *size)
{
    struct plan *plan = at->plan;
    int w = job->workload;
    bool helps = false;
    bool is_whole = true;
    bool splits = false;
    for (int m = job->first_month, end = plan_end_month(plan, m, job->hours); m < end; m++) {
        double wanted = greater(0, plan->rhythm.month_level[w][m] - plan->held.relief[w][m]);
        double share = share_within(at, w, size, wanted, at->free_chips[m]);
        plan->held.relief[w][m] += share;
        at->free_chips[m] -= share > 0 ? sizing_chips_at(plan, w, at->hardware, size, share) : 0;
        helps |= share > 0;
        is_whole &= wanted - share < SLIVER;
        splits |= share > 0 && wanted - share >= SLIVER;
    }
    if (helps)
        note_use(at, job, size, is_whole);
    if (splits && plan_workload(plan, w)->cluster == ANSWER_YES && at->holding->provider[0])
        plan->held.cluster_at[w] = at->holding->provider;
    plan->rhythm.varies[w] |= helps;
    return helps && is_whole;
}

static bool carry_run(struct allotment *at, const struct job *job, const struct size *size)
{
    const struct plan *plan = at->plan;
    struct assignment run = {job->workload, job->first_month, size->hours, 1, size, job->repeats};
    for (int m = 0; m < plan->horizon_months; m++)
        if (demand_active_thousandths(plan, &run, m) && at->free_chips[m] < size->held_chips)
            return false;
    for (int m = 0; m < plan->horizon_months; m++)
        at->free_chips[m] -= demand_active_thousandths(plan, &run, m) ? size->held_chips : 0;
    note_use(at, job, size, true);
    return true;
}

static bool carry(struct allotment *at, const struct job *job)
{
    struct plan *plan = at->plan;
    const struct chip *named = plan->chips[job->workload];
    if (named && named != at->hardware->chip)
        return false;
    struct frontier frontier =
        sizing_frontier(plan, job->workload, at->hardware, &plan->held.arena);
    for (int i = 0; i < frontier.count; i++)
        if ((plan_is_training(plan, job->workload) ? carry_run
                                                   : carry_standing)(at, job, &frontier.sizes[i]))
            return true;
    return false;
}

enum turn { NAMES_THE_CHIP, OTHER_STANDING, TRAINING, TURN_COUNT };

static enum turn turn_of(const struct plan *plan, int workload)
{
    if (plan_is_training(plan, workload))
        return TRAINING;
    return plan->chips[workload] ? NAMES_THE_CHIP : OTHER_STANDING;
}

static void carry_all(struct allotment *at)
{
    struct jobs *jobs = &at->plan->to_buy;
    for (enum turn turn = NAMES_THE_CHIP; turn < TURN_COUNT; turn++) {
        int kept = 0;
        for (int i = 0; i < jobs->count; i++)
            if (turn_of(at->plan, jobs->items[i].workload) != turn || !carry(at, &jobs->items[i]))
                jobs->items[kept++] = jobs->items[i];
        jobs->count = kept;
    }
}

static struct purchase purchase_of(const struct allotment *at)
{
    const struct workload *holding = at->holding;
    struct offer offer = offer_made_up(holding->provider[0] ? holding->provider : "held",
                                       holding->name, PURCHASE_RESERVED);
    offer.chip = at->hardware->chip->id;
    offer.source = "the scenario's holdings";
    offer.facts.hardware = at->hardware;
    return (struct purchase){.offer = arena_copy(&at->plan->held.arena, &offer, 1, sizeof offer),
                             .role = ROLE_HELD,
                             .assignments = at->whole,
                             .assignment_count = at->whole_count,
                             .instances = holding->gpus};
}

static void allot(struct plan *plan, const struct workload *holding,
                  const struct hardware *hardware, struct purchase *purchases)
{
    struct allotment at = {plan, holding, hardware,
                           .whole =
                               arena_zeroed(&plan->held.arena, MOST_WORKLOADS, sizeof *at.whole)};
    for (int m = holding->start_month - 1; m < plan->horizon_months; m++)
        if (holding->months == BLANK || m < holding->start_month - 1 + holding->months)
            at.free_chips[m] = holding->gpus;
    carry_all(&at);
    if (at.whole_count)
        purchases[plan->held.purchase_count++] = purchase_of(&at);
    if (at.uses.length)
        lines_add(&plan->held.notes, "%s (%d %s) carries %s, at no cost to any option",
                  holding->name, holding->gpus, hardware->chip->id, at.uses.bytes);
    else
        lines_add(&plan->warnings, "%s (%d %s) stays idle: no work that is left can use it",
                  holding->name, holding->gpus, hardware->chip->id);
    buffer_free(&at.uses);
}

bool holdings_allot(struct plan *plan, struct error *err)
{
    const struct entries *holdings = &plan->scenario.holdings;
    struct purchase *purchases = arena_zeroed(&plan->held.arena, MOST_ENTRIES, sizeof *purchases);
    plan->held.purchases = purchases;
    plan->to_buy = plan->jobs;
    for (const struct workload *holding = holdings->items;
         holding < holdings->items + holdings->count; holding++) {
        const struct chip *chip = catalog_chip(plan->catalog, holding->chip);
        const struct offer *machine = nearest_machine(plan->catalog, chip, holding->provider);
        if (machine) {
            allot(plan, holding, machine->facts.hardware, purchases);
            continue;
        }
        if (chip)
            error_fill(err, "", 0, "no machine with %s is on file; import an offer of one",
                       chip->id);
        else
            catalog_unknown_chip(plan->catalog, holding->chip, err);
        return scenario_blame(&plan->scenario, holding, "chip", err);
    }
    return true;
}
