/* Each holding in turn goes first to standing work that names its chip, then to other standing
 * work, and then to training runs that fit whole in what is left. */
#include "planner/procure/holdings.h"

#include <math.h>

#include "planner/sizing/load_curve.h"

struct allotment {
    struct plan *plan;
    const struct workload *holding;
    const struct hardware *hardware;
    double free_chips[MAX_HORIZON_MONTHS];
    struct assignment *whole; /* the start of each job, as far as nothing is left to buy */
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

/* What a holding takes of standing work in one month. */
struct portion {
    double share; /* of the top load */
    int units;    /* replicas, or chips */
    double chips;
};

/* The most that fits, of a share of the top load and a number of replicas to keep up. */
static struct portion portion_within(const struct allotment *at, const struct size *size,
                                     double wanted, int min, double chips)
{
    struct portion best = {0};
    for (int high = int_max(min, (int)ceil(wanted * units_at_top(size) - SLIVER));
         best.units < high;) {
        int units = (best.units + high + 1) / 2;
        struct portion trial = {double_min(wanted, units / units_at_top(size)), units};
        trial.chips = sizing_chips_at(at->hardware, size, trial.share, int_min(min, units));
        if (trial.chips <= chips)
            best = trial;
        else
            high = units - 1;
    }
    return best;
}

static double share_left(const struct plan *plan, int workload, int month)
{
    return double_max(0, plan->load_profile.month_level[workload][month] -
                             plan->held.relief[workload][month]);
}

static int replicas_left(const struct plan *plan, int workload, int month)
{
    const struct workload *w = plan_workload(plan, workload);
    return kind_has_traffic(w->kind) ? w->min_replicas - plan->held.replicas[workload][month] : 0;
}

static bool is_carried(const struct plan *plan, int workload, int month)
{
    return plan->held.relief[workload][month] > 0 && share_left(plan, workload, month) < SLIVER &&
           replicas_left(plan, workload, month) <= 0;
}

static void note_use(struct allotment *at, const struct job *job, const struct size *size,
                     bool is_all)
{
    buffer_join(&at->uses, ", ", is_all ? "" : "part of ");
    buffer_printf(&at->uses, "%s", plan_workload(at->plan, job->workload)->name);
    if (!at->whole_count) /* what a holding that only helps goes by */
        at->whole[0] = (struct assignment){job->workload, 0, 0, 1, size};
}

static bool has_relief(const struct plan *plan, int workload)
{
    for (int m = 0; m < plan->horizon_months; m++)
        if (plan->held.relief[workload][m] > 0)
            return true;
    return false;
}

/* The rest of a cluster has to be the same chip in the same place. */
static void tie_cluster(const struct allotment *at, int workload)
{
    at->plan->held.cluster_chip[workload] = at->hardware->chip;
    if (at->holding->provider[0])
        at->plan->held.cluster_at[workload] = at->holding->provider;
}

/* `provider` is "" if it is not known. */
static bool can_join(const struct plan *plan, int workload, const struct chip *chip,
                     const char *provider)
{
    const struct chip *held_chip = plan->held.cluster_chip[workload];
    const char *held_at = plan->held.cluster_at[workload];
    return (!held_chip || held_chip == chip) &&
           (!held_at || !provider[0] || text_same_name(held_at, provider));
}

bool holdings_join(const struct plan *plan, int workload, const struct offer *offer)
{
    return can_join(plan, workload, offer->facts.hardware->chip,
                    offer_is_owned(offer) ? "own" : offer->provider);
}

/* Returns whether it takes any. */
static bool take_months(struct allotment *at, const struct job *job, const struct size *size)
{
    struct plan *plan = at->plan;
    int w = job->workload;
    bool helps = false;
    bool splits = false;
    for (int m = job->first_month, end = plan_end_month(plan, m, job->hours); m < end; m++) {
        struct portion portion = portion_within(at, size, share_left(plan, w, m),
                                                replicas_left(plan, w, m), at->free_chips[m]);
        if (!can_join(plan, w, at->hardware->chip, at->holding->provider) &&
            portion.share < plan->load_profile.month_level[w][m] - SLIVER)
            continue;
        plan->held.relief[w][m] += portion.share;
        plan->held.replicas[w][m] += portion.units;
        at->free_chips[m] -= portion.chips;
        helps |= portion.units > 0;
        splits |= portion.units > 0 && !is_carried(plan, w, m);
    }
    if (splits && plan_workload(plan, w)->cluster == ANSWER_YES)
        tie_cluster(at, w);
    plan->load_profile.varies[w] |= helps;
    return helps;
}

/* This and carry_runs cut from the job's start what the holdings carry whole, and return whether
 * that is all of it. */
static bool carry_standing(struct allotment *at, struct job *job, const struct size *size)
{
    const struct plan *plan = at->plan;
    bool is_alone = !has_relief(plan, job->workload);
    if (!take_months(at, job, size))
        return false;
    int first = job->first_month;
    int end = plan_end_month(plan, first, job->hours);
    while (job->first_month < end && is_carried(plan, job->workload, job->first_month))
        job->first_month++;
    double hours = plan_hours(plan, first, job->first_month - first);
    job->hours -= hours;
    if (hours > 0)
        at->whole[at->whole_count++] = (struct assignment){job->workload, first, hours, 1, size};
    note_use(at, job, size, is_alone && job->first_month == end);
    return job->first_month == end;
}

static bool run_fits(const struct allotment *at, int workload, int start, const struct size *size)
{
    for (int m = start, end = plan_end_month(at->plan, start, size->hours); m < end; m++)
        if (m >= at->plan->horizon_months || at->free_chips[m] < size->held_chips)
            return false;
    return at->plan->held.relief[workload][start] == 0;
}

static int runs_that_fit(const struct allotment *at, const struct job *job, const struct size *size)
{
    int count = 0;
    for (int run = 0; run <= job->repeats; run++)
        count += run_fits(at, job->workload,
                          plan_last_start(at->plan, job->workload, job->first_month, run), size);
    return count;
}

/* The smallest size of those that fit the most runs; NULL if none fits. */
static const struct size *size_for_runs(const struct allotment *at, const struct job *job,
                                        struct frontier frontier)
{
    const struct size *best = NULL;
    int max = 0;
    for (const struct size *size = frontier.sizes; size < frontier.sizes + frontier.count; size++) {
        int count = size->hours <= job->hours ? runs_that_fit(at, job, size) : 0;
        best = count > max ? size : best;
        max = int_max(max, count);
    }
    return best;
}

static void take_runs(struct allotment *at, const struct job *job, const struct size *size)
{
    struct plan *plan = at->plan;
    for (int run = 0; run <= job->repeats; run++) {
        int start = plan_last_start(plan, job->workload, job->first_month, run);
        if (!run_fits(at, job->workload, start, size))
            continue;
        plan->held.relief[job->workload][start] = 1;
        for (int m = start, end = plan_end_month(plan, start, size->hours); m < end; m++)
            at->free_chips[m] -= size->held_chips;
    }
}

static bool carry_runs(struct allotment *at, struct job *job, const struct size *size)
{
    const struct plan *plan = at->plan;
    struct assignment runs = {job->workload, job->first_month, size->hours, 1, size, -1};
    bool is_alone = !has_relief(plan, job->workload);
    take_runs(at, job, size);
    for (; job->repeats >= 0 && plan->held.relief[job->workload][job->first_month] > 0;
         job->repeats--, runs.repeats++)
        job->first_month += plan_workload(plan, job->workload)->every_months;
    if (runs.repeats >= 0)
        at->whole[at->whole_count++] = runs;
    note_use(at, job, size, is_alone && job->repeats < 0);
    return job->repeats < 0;
}

/* Returns whether nothing is left to buy for the job. */
static bool carry(struct allotment *at, struct job *job)
{
    struct plan *plan = at->plan;
    const struct chip *named = plan->chips[job->workload];
    if (named && named != at->hardware->chip)
        return false;
    struct frontier frontier =
        sizing_frontier(plan, job->workload, at->hardware, &plan->held.arena);
    if (!frontier.count)
        return false;
    if (!plan_is_run(plan, job->workload))
        return carry_standing(at, job, frontier.sizes);
    const struct size *size = size_for_runs(at, job, frontier);
    return size && carry_runs(at, job, size);
}

enum turn { NAMES_THE_CHIP, OTHER_STANDING, TRAINING, TURN_COUNT };

static enum turn turn_of(const struct plan *plan, int workload)
{
    if (plan_is_run(plan, workload))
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
    offer.name = holding->name;
    offer.chip = at->hardware->chip->id;
    offer.source = "the scenario's holdings";
    offer.facts.hardware = at->hardware;
    return (struct purchase){.offer = arena_copy(&at->plan->held.arena, &offer, 1, sizeof offer),
                             .role = ROLE_HELD,
                             .assignments = at->whole,
                             .assignment_count = int_max(1, at->whole_count),
                             .instances = holding->gpus};
}

static void allot(struct plan *plan, const struct workload *holding,
                  const struct hardware *hardware, struct purchase *purchases)
{
    struct allotment at = {plan, holding, hardware,
                           .whole =
                               arena_zeroed(&plan->held.arena, MAX_WORKLOADS, sizeof *at.whole)};
    for (int m = holding->start_month - 1; m < plan->horizon_months; m++)
        if (holding->months == BLANK || m < holding->start_month - 1 + holding->months)
            at.free_chips[m] = holding->gpus;
    carry_all(&at);
    if (at.uses.length)
        purchases[plan->held.purchase_count++] = purchase_of(&at);
    if (at.uses.length)
        lines_add(&plan->held.notes, "%s (%d %s) carries %s, at no cost to any option",
                  holding->name, holding->gpus, hardware->chip->id, at.uses.bytes);
    else
        lines_add(&plan->warnings, "%s (%d %s) stays idle: no work that is left can use it",
                  holding->name, holding->gpus, hardware->chip->id);
    buffer_free(&at.uses);
}

/* One that only helps is listed where there is nothing else to show for the plan. */
static void drop_helpers(struct plan *plan, struct purchase *purchases)
{
    int kept = 0;
    for (int i = 0; i < plan->held.purchase_count; i++)
        if (purchases[i].assignments->hours > 0 || !plan->to_buy.count)
            purchases[kept++] = purchases[i];
    plan->held.purchase_count = kept;
}

/* A cluster stays tied only if in some month it is part held and part bought. */
static void settle_cluster(struct plan *plan, int w)
{
    const struct workload *workload = plan_workload(plan, w);
    bool is_split = false;
    for (int m = 0; m < plan->horizon_months; m++)
        is_split |= plan->held.relief[w][m] > 0 && !is_carried(plan, w, m);
    if (!is_split) {
        plan->held.cluster_chip[w] = NULL;
        plan->held.cluster_at[w] = NULL;
    } else if (plan->held.cluster_at[w]) {
        lines_add(&plan->held.notes,
                  "%s is one cluster, so an option that is not %s at %s buys all of it",
                  workload->name, plan->held.cluster_chip[w]->id, plan->held.cluster_at[w]);
    } else {
        lines_add(&plan->warnings,
                  "%s is one cluster and only part of it is held; give that holding a provider, "
                  "since only that provider can add to it",
                  workload->name);
    }
}

bool holdings_allot(struct plan *plan, struct error *err)
{
    const struct entries *holdings = &plan->scenario.holdings;
    struct purchase *purchases = arena_zeroed(&plan->held.arena, MAX_ENTRIES, sizeof *purchases);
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
    for (int w = 0; w < plan->scenario.workload_count; w++)
        if (plan_workload(plan, w)->cluster == ANSWER_YES)
            settle_cluster(plan, w);
    drop_helpers(plan, purchases);
    return true;
}
