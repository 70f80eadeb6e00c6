#include "planner/option.h"

#include <math.h>
#include <string.h>

#include "planner/demand.h"
#include "planner/eligible.h"

/* Each chip may bring a main purchase, a bridge, and a fill-in for either. */
enum { MOST_PURCHASES = 4 * MOST_WORKLOADS };

/* Who may take the work that the lead offer does not. */
enum taker { ANY_OFFER, A_RENTAL, A_RENTAL_OF_ANY_KIND };

struct remainder {
    struct remainder *next;
    struct jobs jobs;
    enum taker taker;
    struct option best; /* with no purchases if there is none */
};

struct basket {
    int count;
    struct purchase purchases[MOST_PURCHASES];
};

const struct offer *option_offer(const struct option *option)
{
    return option->purchases[0].offer;
}

static int gpus_in_month(const struct plan *plan, const struct purchase *purchase, int month)
{
    int instances = purchase->order_count
                        ? orders_held(plan, purchase->orders, purchase->order_count, month)
                        : lot_round_up(offer_lot(purchase->offer),
                                       demand_peak_instances(plan, purchase, month));
    return purchase->role == ROLE_FILL_IN ? 0 : instances * purchase->offer->chips_per_instance;
}

int option_gpus(const struct plan *plan, const struct option *option)
{
    int most = purchase_gpus(&option->purchases[0]);
    for (int m = 0; option->purchase_count > 1 && m < plan->horizon_months; m++) {
        int gpus = 0;
        for (int i = 0; i < option->purchase_count; i++)
            gpus += gpus_in_month(plan, &option->purchases[i], m);
        most = int_max(most, gpus);
    }
    return most;
}

int option_compare(const struct option *a, const struct option *b)
{
    if (!a->needs != !b->needs)
        return a->needs ? 1 : -1;
    int order = order_of(a->totals.present_value_cents, b->totals.present_value_cents);
    const struct offer *x = a->lead;
    const struct offer *y = b->lead;
    order = order ? order : order_of(y->as_of.day, x->as_of.day);
    order = order ? order : order_of(x->purchase, y->purchase);
    order = order ? order : strcmp(x->provider, y->provider);
    order = order ? order : order_of(y->chips_per_instance, x->chips_per_instance);
    return order ? order : (x > y) - (x < y);
}

static void add_draft(struct arena *arena, const struct draft *draft, struct basket *basket)
{
    for (int i = 0; i < draft->count; i++) {
        struct purchase *p = &basket->purchases[basket->count++];
        *p = draft->purchases[i];
        p->assignments =
            arena_copy(arena, p->assignments, (size_t)p->assignment_count, sizeof *p->assignments);
        p->orders = arena_copy(arena, p->orders, (size_t)p->order_count, sizeof *p->orders);
    }
}

static bool can_merge(const struct purchase *a, const struct purchase *b)
{
    return a->offer == b->offer && a->offer->purchase == PURCHASE_ON_DEMAND &&
           a->role != ROLE_FILL_IN && b->role != ROLE_FILL_IN &&
           a->assignment_count + b->assignment_count <= MOST_WORKLOADS;
}

static void merge_into(struct arena *arena, struct purchase *into, const struct purchase *other)
{
    int count = into->assignment_count + other->assignment_count;
    struct assignment *both = arena_zeroed(arena, (size_t)count, sizeof *both);
    for (int i = 0; i < count; i++)
        both[i] = i < into->assignment_count ? into->assignments[i]
                                             : other->assignments[i - into->assignment_count];
    into->assignments = both;
    into->assignment_count = count;
    into->bridges |= other->bridges;
    into->role = into->role == other->role ? into->role : ROLE_MAIN;
}

/* A bridge and another chip's purchase may pick the same offer. On demand they then share its
 * instances; on other terms they are separate contracts, which together keep to its maximum. */
static bool share_offers(struct assembler *assembler, struct basket *basket, struct refusal *why)
{
    int kept = 0;
    for (int i = 0; i < basket->count; i++) {
        struct purchase purchase = basket->purchases[i];
        struct purchase *twin = basket->purchases;
        int instances = purchase.instances;
        for (; twin < basket->purchases + kept && !can_merge(twin, &purchase); twin++)
            instances += twin->offer == purchase.offer ? twin->instances : 0;
        if (twin == basket->purchases + kept) {
            basket->purchases[kept++] = purchase;
        } else {
            merge_into(assembler->buyer.arena, twin, &purchase);
            terms_hold_peak(assembler->buyer.plan, twin, NULL);
            instances = twin->instances;
        }
        if (instances > offer_lot(purchase.offer).most)
            return refuse(why, REFUSED_BY_TERMS,
                          "the rest of the plan would need %d of %s %s, which is sold up to %d",
                          instances, purchase.offer->provider, purchase.offer->instance,
                          purchase.offer->max_instances);
    }
    basket->count = kept;
    return true;
}

/* Where the largest main purchase is. A spot purchase counts with the fill-in that follows it. */
static int largest_main(const struct basket *basket)
{
    int largest = 0;
    int64_t largest_cents = INT64_MIN;
    for (int i = 0; i < basket->count; i++) {
        const struct purchase *p = &basket->purchases[i];
        bool is_filled = i + 1 < basket->count && p[1].role == ROLE_FILL_IN;
        int64_t cents = p->total_cents + (is_filled ? p[1].total_cents : 0);
        if (p->role == ROLE_MAIN && cents > largest_cents) {
            largest = i;
            largest_cents = cents;
        }
    }
    return largest;
}

static struct option close_basket(struct assembler *assembler, const struct offer *lead,
                                  struct basket *basket)
{
    const struct plan *plan = assembler->buyer.plan;
    struct option option = {
        .lead = lead,
        .purchases =
            arena_zeroed(assembler->buyer.arena, (size_t)basket->count, sizeof(struct purchase)),
        .purchase_count = basket->count,
        .totals = ledger_sum(plan, basket->purchases, basket->count),
    };
    for (int i = 0, first = largest_main(basket); i < basket->count; i++) {
        option.purchases[i] = basket->purchases[(first + i) % basket->count];
        option.needs |= eligible_needs(plan, &option.purchases[i]);
    }
    return option;
}

static void add_job(struct jobs *jobs, struct job job)
{
    jobs->items[jobs->count++] = job;
}

/* The jobs that can run on `chip`, and the others. */
static void split_by_chip(const struct plan *plan, const struct jobs *jobs, const struct chip *chip,
                          struct jobs *on_chip, struct jobs *others)
{
    on_chip->count = others->count = 0;
    for (int i = 0; i < jobs->count; i++) {
        const struct chip *named = plan->chips[jobs->items[i].workload];
        add_job(!named || named == chip ? on_chip : others, jobs->items[i]);
    }
}

/* Of a run that repeats, none waits. */
static void split_runs(const struct plan *plan, struct job job, int ready, struct jobs *before,
                       struct jobs *after)
{
    int early =
        int_min(job.repeats + 1, divide_up(int_max(0, ready - job.first_month),
                                           plan_workload(plan, job.workload)->every_months));
    if (early)
        add_job(before, (struct job){job.workload, job.first_month, job.hours, early - 1});
    if (early <= job.repeats)
        add_job(after, (struct job){job.workload,
                                    plan_last_start(plan, job.workload, job.first_month, early),
                                    job.hours, job.repeats - early});
}

/* What is due before month `ready`, and what is not. A training run is never split: it waits, if
 * it may and has time left. Returns whether one does. */
static bool split_by_month(const struct plan *plan, const struct jobs *jobs, int ready,
                           bool may_wait, struct jobs *before, struct jobs *after)
{
    bool waits = false;
    before->count = after->count = 0;
    for (int i = 0; i < jobs->count; i++) {
        struct job job = jobs->items[i];
        if (job.repeats) {
            split_runs(plan, job, ready, before, after);
            continue;
        }
        bool is_run = plan_is_training(plan, job.workload);
        double early_hours =
            plan_hours(plan, job.first_month,
                       int_max(0, int_min(ready, plan->horizon_months) - job.first_month));
        if (early_hours >= job.hours || (early_hours > 0 && is_run && !may_wait)) {
            add_job(before, job);
            continue;
        }
        if (early_hours > 0 && !is_run)
            add_job(before, (struct job){job.workload, job.first_month, early_hours});
        waits |= early_hours > 0 && is_run;
        add_job(after, (struct job){job.workload, int_max(ready, job.first_month),
                                    job.hours - early_hours});
    }
    return waits;
}

static bool assemble(struct assembler *assembler, const struct offer *lead, const struct jobs *jobs,
                     enum taker taker, struct option *out, struct refusal *why);

static bool same_jobs(const struct jobs *a, const struct jobs *b)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++)
        same = a->items[i].workload == b->items[i].workload &&
               a->items[i].first_month == b->items[i].first_month &&
               a->items[i].hours == b->items[i].hours && a->items[i].repeats == b->items[i].repeats;
    return same;
}

/* A quick test that lets most offers be skipped without a ledger. */
static bool may_beat(struct assembler *assembler, const struct offer *offer,
                     const struct jobs *jobs, const struct option *best)
{
    const struct plan *plan = assembler->buyer.plan;
    struct jobs own;
    struct jobs others;
    split_by_chip(plan, jobs, offer->facts.hardware->chip, &own, &others);
    if (!own.count || !best->purchase_count || best->needs || terms_ready_month(plan, offer) > 0)
        return own.count > 0;
    return buyer_floor_cents(&assembler->buyer, offer, &own) <=
           (double)best->totals.present_value_cents;
}

static const struct option *best_for(struct assembler *assembler, const struct jobs *jobs,
                                     enum taker taker)
{
    const struct plan *plan = assembler->buyer.plan;
    struct remainder *r = assembler->remainders;
    while (r && (r->taker != taker || !same_jobs(&r->jobs, jobs)))
        r = r->next;
    if (r)
        return &r->best;
    r = arena_zeroed(assembler->buyer.arena, 1, sizeof *r);
    *r = (struct remainder){.next = assembler->remainders, .jobs = *jobs, .taker = taker};
    assembler->remainders = r;
    for (size_t i = 0; i < plan->catalog->offers.count; i++) {
        const struct offer *offer = &plan->catalog->offers.items[i];
        struct option option;
        if ((taker == ANY_OFFER || offer->purchase != PURCHASE_OWNED) &&
            eligible(plan, offer, taker == A_RENTAL_OF_ANY_KIND, NULL) &&
            may_beat(assembler, offer, jobs, &r->best) &&
            assemble(assembler, offer, jobs, taker, &option, NULL) &&
            (!r->best.purchase_count || option_compare(&option, &r->best) < 0))
            r->best = option;
    }
    return &r->best;
}

static bool add_best(struct assembler *assembler, const struct jobs *jobs, enum taker taker,
                     bool as_bridge, struct basket *basket)
{
    const struct option *best = best_for(assembler, jobs, taker);
    for (int i = 0; i < best->purchase_count; i++) {
        struct purchase *purchase = &basket->purchases[basket->count++];
        *purchase = best->purchases[i];
        purchase->bridges |= as_bridge;
        if (as_bridge && purchase->role == ROLE_MAIN)
            purchase->role = ROLE_BRIDGE;
    }
    return best->purchase_count > 0;
}

/* Each chip that other workloads name takes its own best purchase. */
static bool add_other_chips(struct assembler *assembler, struct jobs others, enum taker taker,
                            struct basket *basket, struct refusal *why)
{
    const struct plan *plan = assembler->buyer.plan;
    while (others.count) {
        int workload = others.items[0].workload;
        struct jobs group;
        struct jobs all = others;
        split_by_chip(plan, &all, plan->chips[workload], &group, &others);
        if (!add_best(assembler, &group, taker, false, basket))
            return refuse(why, REFUSED_BY_CHIP,
                          "%s needs %s, and no offer of that chip works; see those offers' reasons",
                          plan_workload(plan, workload)->name, plan->chips[workload]->id);
    }
    return true;
}

/* The lead offer's own work, cut at the month in which it is ready. */
struct schedule {
    int ready;
    struct jobs before;
    struct jobs after;
};

static bool fill_basket(struct assembler *assembler, const struct offer *lead,
                        const struct schedule *schedule, enum taker taker, struct basket *basket,
                        struct refusal *why)
{
    const struct plan *plan = assembler->buyer.plan;
    struct draft draft;
    if (!schedule->after.count || (schedule->before.count && taker != ANY_OFFER))
        return refuse(why, REFUSED_BY_TERMS,
                      "it is not ready until %s, and the work is due before then; start later, or "
                      "allow more time",
                      plan_month_label(plan, schedule->ready).text);
    if (!buyer_buy(&assembler->buyer, lead, &schedule->after, &draft, why))
        return false;
    basket->count = 0;
    add_draft(assembler->buyer.arena, &draft, basket);
    return !schedule->before.count ||
           add_best(assembler, &schedule->before, A_RENTAL, true, basket) ||
           add_best(assembler, &schedule->before, A_RENTAL_OF_ANY_KIND, true, basket) ||
           refuse(why, REFUSED_BY_TERMS,
                  "it is not ready until %s, and no rental can carry the work until then; widen "
                  "`only`, or start later",
                  plan_month_label(plan, schedule->ready).text);
}

static bool assemble(struct assembler *assembler, const struct offer *lead, const struct jobs *jobs,
                     enum taker taker, struct option *out, struct refusal *why)
{
    const struct plan *plan = assembler->buyer.plan;
    struct jobs own;
    struct jobs others;
    split_by_chip(plan, jobs, lead->facts.hardware->chip, &own, &others);
    if (!own.count)
        return refuse(why, REFUSED_BY_CHIP, "the plan asks for %s, not %s",
                      plan->chips[jobs->items[0].workload]->id, lead->chip);
    /* Training that is due to start before the hardware arrives may wait or be rented. Try both. */
    struct schedule schedule;
    schedule.ready = terms_ready_month(plan, lead);
    bool found = false;
    for (bool may_wait = true;; may_wait = false) {
        bool waits =
            split_by_month(plan, &own, schedule.ready, may_wait, &schedule.before, &schedule.after);
        struct basket basket;
        if (fill_basket(assembler, lead, &schedule, taker, &basket, may_wait ? why : NULL) &&
            add_other_chips(assembler, others, taker, &basket, why) &&
            share_offers(assembler, &basket, why)) {
            struct option option = close_basket(assembler, lead, &basket);
            if (!found || option_compare(&option, out) < 0)
                *out = option;
            found = true;
        }
        if (!waits)
            return found;
    }
}

bool option_assemble(struct assembler *assembler, const struct offer *lead, struct option *out,
                     struct refusal *why)
{
    const struct plan *plan = assembler->buyer.plan;
    return eligible(plan, lead, false, why) &&
           assemble(assembler, lead, &plan->jobs, ANY_OFFER, out, why);
}
