#include "planner/procure/portfolio.h"

#include <math.h>

#include "planner/plan/jobs.h"
#include "planner/procure/eligibility.h"
#include "planner/procure/limits.h"
#include "planner/procure/mix.h"
#include "planner/sizing/token_services.h"

void portfolio_start(struct portfolio *portfolio, const struct plan *plan, struct arena *arena)
{
    portfolio->plan = plan;
    portfolio->arena = arena;
    portfolio->count = portfolio->summed_count = 0;
}

void portfolio_add(struct portfolio *portfolio, const struct purchase *purchases, int count)
{
    for (int i = 0; i < count; i++)
        portfolio->purchases[portfolio->count++] = purchases[i];
}

void portfolio_add_candidate(struct portfolio *portfolio, const struct candidate *candidate)
{
    struct arena *arena = portfolio->arena;
    if (candidate->is_summed && !portfolio->count) {
        portfolio->summed_count = candidate->count;
        portfolio->totals = candidate->totals;
    }
    for (int i = 0; i < candidate->count; i++) {
        struct purchase *p = &portfolio->purchases[portfolio->count++];
        *p = candidate->purchases[i];
        p->assignments =
            arena_copy(arena, p->assignments, (size_t)p->assignment_count, sizeof *p->assignments);
        p->orders = arena_copy(arena, p->orders, (size_t)p->order_count, sizeof *p->orders);
        if (p->chips_below)
            p->chips_below =
                arena_copy(arena, p->chips_below, MAX_LEDGER_MONTHS, sizeof *p->chips_below);
    }
}

static bool can_merge(const struct purchase *a, const struct purchase *b)
{
    return a->offer == b->offer && offer_is_on_demand(a->offer) && !purchase_follows(a) &&
           !purchase_follows(b) && a->assignment_count + b->assignment_count <= MAX_WORKLOADS;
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
static bool share_offers(struct portfolio *portfolio, struct refusal *why)
{
    int kept = 0;
    for (int i = 0; i < portfolio->count; i++) {
        struct purchase purchase = portfolio->purchases[i];
        struct purchase *twin = portfolio->purchases;
        int instances = purchase.instances;
        for (; twin < portfolio->purchases + kept && !can_merge(twin, &purchase); twin++)
            instances += twin->offer == purchase.offer ? twin->instances : 0;
        if (twin == portfolio->purchases + kept) {
            portfolio->purchases[kept++] = purchase;
        } else {
            merge_into(portfolio->arena, twin, &purchase);
            schedule_hold_peak(portfolio->plan, twin, NULL);
            instances = twin->instances;
        }
        if (instances > offer_lot(purchase.offer).max)
            return refuse(why, REFUSED_BY_TERMS,
                          "the rest of the plan would need %d of %s %s, which is sold up to %d",
                          instances, purchase.offer->provider, purchase.offer->instance,
                          purchase.offer->max_instances);
    }
    portfolio->count = kept;
    return true;
}

/* Where the largest main purchase is. Each counts with those that follow it. */
static int largest_main(const struct portfolio *portfolio)
{
    int largest = 0;
    int64_t largest_cents = INT64_MIN;
    for (int i = 0; i < portfolio->count; i++) {
        const struct purchase *p = &portfolio->purchases[i];
        int64_t cents = p->total_cents;
        for (int next = i + 1;
             next < portfolio->count && purchase_follows(&portfolio->purchases[next]); next++)
            cents += portfolio->purchases[next].total_cents;
        if (p->role == ROLE_MAIN && cents > largest_cents) {
            largest = i;
            largest_cents = cents;
        }
    }
    return largest;
}

bool portfolio_close(struct portfolio *portfolio, struct option *out, struct refusal *why)
{
    const struct plan *plan = portfolio->plan;
    bool is_summed = portfolio->count == portfolio->summed_count;
    if (!share_offers(portfolio, why) ||
        !limits_allow(plan, portfolio->purchases, portfolio->count, why))
        return false;
    *out = (struct option){
        .lead = portfolio->purchases[0].offer,
        .purchases =
            arena_zeroed(portfolio->arena, (size_t)portfolio->count, sizeof(struct purchase)),
        .purchase_count = portfolio->count,
        .totals = is_summed ? portfolio->totals
                            : ledger_sum(plan, portfolio->purchases, portfolio->count),
    };
    for (int i = 0, first = largest_main(portfolio); i < portfolio->count; i++) {
        out->purchases[i] = portfolio->purchases[(first + i) % portfolio->count];
        out->needs |= eligible_needs(plan, &out->purchases[i]);
    }
    return true;
}

/* Who may take the work that the lead offer does not. */
enum taker { ANY_OFFER, A_RENTAL, A_RENTAL_OF_ANY_KIND };

struct remainder {
    struct remainder *next;
    struct jobs jobs;
    enum taker taker;
    struct option best; /* with no purchases if there is none */
};

static bool assemble(struct portfolio_builder *builder, struct source source,
                     const struct jobs *jobs, enum taker taker, struct option *out,
                     struct refusal *why);

/* A quick test that lets most offers be skipped without a ledger. */
static bool may_beat(struct portfolio_builder *builder, const struct offer *offer,
                     const struct jobs *jobs, const struct option *best)
{
    const struct plan *plan = builder->chooser.plan;
    struct jobs own;
    struct jobs others;
    jobs_split_by_chip(plan, jobs, offer->facts.hardware->chip, &own, &others);
    if (!own.count || !best->purchase_count || best->needs || schedule_ready_month(plan, offer) > 0)
        return own.count > 0;
    return choose_sizes_floor_cents(&builder->chooser, offer, &own) <=
           (double)best->totals.present_value_cents;
}

static void keep_better(struct option *best, const struct option *option)
{
    if (!best->purchase_count || option_compare(option, best) < 0)
        *best = *option;
}

static const struct option *best_for(struct portfolio_builder *builder, const struct jobs *jobs,
                                     enum taker taker)
{
    const struct plan *plan = builder->chooser.plan;
    struct remainder *r = builder->remainders;
    while (r && (r->taker != taker || !jobs_equal(&r->jobs, jobs)))
        r = r->next;
    if (r)
        return &r->best;
    r = arena_zeroed(builder->chooser.arena, 1, sizeof *r);
    *r = (struct remainder){.next = builder->remainders, .jobs = *jobs, .taker = taker};
    builder->remainders = r;
    for (size_t i = 0; i < plan->catalog->offers.count && !plan_is_stopped(plan); i++) {
        const struct offer *offer = &plan->catalog->offers.items[i];
        struct option option;
        if ((taker == ANY_OFFER || !offer_is_owned(offer)) &&
            eligible(plan, offer, taker == A_RENTAL_OF_ANY_KIND, NULL) &&
            may_beat(builder, offer, jobs, &r->best) &&
            assemble(builder, (struct source){offer, NULL}, jobs, taker, &option, NULL))
            keep_better(&r->best, &option);
    }
    for (size_t i = 0; taker == ANY_OFFER && i < builder->pools->count && !plan_is_stopped(plan);
         i++) {
        const struct pool *pool = &builder->pools->items[i];
        struct option option;
        if (assemble(builder, (struct source){pool->offers[0], pool}, jobs, taker, &option, NULL))
            keep_better(&r->best, &option);
    }
    return &r->best;
}

static bool add_best(struct portfolio_builder *builder, const struct jobs *jobs, enum taker taker,
                     bool as_bridge, struct portfolio *portfolio)
{
    const struct option *best = best_for(builder, jobs, taker);
    for (int i = 0; i < best->purchase_count; i++) {
        struct purchase *purchase = &portfolio->purchases[portfolio->count++];
        *purchase = best->purchases[i];
        purchase->bridges |= as_bridge;
        if (as_bridge && purchase->role == ROLE_MAIN)
            purchase->role = ROLE_BRIDGE;
    }
    return best->purchase_count > 0;
}

/* Each chip that other workloads name takes its own best purchase. */
static bool add_other_chips(struct portfolio_builder *builder, struct jobs others, enum taker taker,
                            struct portfolio *portfolio, struct refusal *why)
{
    const struct plan *plan = builder->chooser.plan;
    while (others.count) {
        int workload = others.items[0].workload;
        struct jobs group;
        struct jobs all = others;
        jobs_split_by_chip(plan, &all, plan->chips[workload], &group, &others);
        if (!add_best(builder, &group, taker, false, portfolio))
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

static bool fill_basket(struct portfolio_builder *builder, struct source source,
                        const struct schedule *schedule, enum taker taker,
                        struct portfolio *portfolio, struct refusal *why)
{
    const struct plan *plan = builder->chooser.plan;
    struct candidate candidate;
    if (!schedule->after.count || (schedule->before.count && taker != ANY_OFFER))
        return refuse(why, REFUSED_BY_TERMS,
                      "it is not ready until %s, and the work is due before then; start later, or "
                      "allow more time",
                      plan_month_label(plan, schedule->ready).text);
    if (!choose_sizes(&builder->chooser, source, &schedule->after, &candidate, why) ||
        (source.pool && candidate.count < 2))
        return false;
    portfolio_start(portfolio, plan, builder->chooser.arena);
    portfolio_add_candidate(portfolio, &candidate);
    return !schedule->before.count ||
           add_best(builder, &schedule->before, A_RENTAL, true, portfolio) ||
           add_best(builder, &schedule->before, A_RENTAL_OF_ANY_KIND, true, portfolio) ||
           refuse(why, REFUSED_BY_TERMS,
                  "it is not ready until %s, and no rental can carry the work until then; widen "
                  "`only`, or start later",
                  plan_month_label(plan, schedule->ready).text);
}

/* Whether a mix is worth working out, and its on-demand machines could run the work too. */
static bool suits(struct portfolio_builder *builder, const struct pool *pool,
                  const struct jobs *jobs)
{
    return mix_may_pay(builder->chooser.plan, pool, jobs) &&
           (!pool->peak || offer_is_owned(pool->offers[0]) ||
            !isinf(choose_sizes_floor_cents(&builder->chooser, pool->peak, jobs)));
}

static bool assemble(struct portfolio_builder *builder, struct source source,
                     const struct jobs *jobs, enum taker taker, struct option *out,
                     struct refusal *why)
{
    const struct plan *plan = builder->chooser.plan;
    struct jobs own;
    struct jobs others;
    jobs_split_by_chip(plan, jobs, source.offer->facts.hardware->chip, &own, &others);
    if (!own.count)
        return refuse(why, REFUSED_BY_CHIP, "the plan asks for %s, not %s",
                      plan->chips[jobs->items[0].workload]->id, source.offer->chip);
    if (source.pool && !suits(builder, source.pool, &own))
        return false;
    /* Training that is due to start before the hardware arrives may wait or be rented. Try both. */
    struct schedule schedule;
    schedule.ready =
        source.pool ? mix_ready_month(plan, source.pool) : schedule_ready_month(plan, source.offer);
    out->purchase_count = 0;
    for (bool may_wait = true;; may_wait = false) {
        bool waits = jobs_split_by_month(plan, &own, schedule.ready, may_wait, &schedule.before,
                                         &schedule.after);
        struct portfolio portfolio;
        struct option option;
        if (fill_basket(builder, source, &schedule, taker, &portfolio, may_wait ? why : NULL) &&
            add_other_chips(builder, others, taker, &portfolio, why) &&
            portfolio_close(&portfolio, &option, why))
            keep_better(out, &option);
        if (!waits)
            return out->purchase_count > 0;
    }
}

static bool close_with_holdings(struct portfolio *portfolio, enum strategy strategy,
                                struct option *out, struct refusal *why)
{
    portfolio_add(portfolio, portfolio->plan->held.purchases, portfolio->plan->held.purchase_count);
    bool ok = portfolio_close(portfolio, out, why);
    out->strategy = strategy;
    return ok;
}

bool portfolio_from_source(struct portfolio_builder *builder, struct source source,
                           struct option *out, struct refusal *why)
{
    const struct plan *plan = builder->chooser.plan;
    if (plan_is_stopped(plan))
        return refuse(why, REFUSED_BY_FILTER, "cancelled");
    if (!eligible(plan, source.offer, false, why) ||
        !assemble(builder, source, &plan->to_buy, ANY_OFFER, out, why))
        return false;
    const struct offer *lead = out->lead;
    if (source.pool)
        out->strategy = offer_is_owned(lead) ? STRATEGY_OWNED_BASE : STRATEGY_MIX;
    if (!plan->held.purchase_count)
        return true;
    struct portfolio portfolio;
    portfolio_start(&portfolio, plan, builder->chooser.arena);
    portfolio_add(&portfolio, out->purchases, out->purchase_count);
    bool ok = close_with_holdings(&portfolio, out->strategy, out, why);
    out->lead = lead;
    return ok;
}

static const struct option *best_alone(struct portfolio_builder *builder, struct job job)
{
    return best_for(builder, &(struct jobs){1, {job}}, ANY_OFFER);
}

/* Takes from `jobs` the first, and those whose best is the same machine at the same provider. */
static struct jobs take_neighbours(struct portfolio_builder *builder, struct jobs *jobs)
{
    const struct offer *first = best_alone(builder, jobs->items[0])->lead;
    struct jobs group = {0};
    int kept = 0;
    for (int i = 0; i < jobs->count; i++) {
        const struct offer *lead = best_alone(builder, jobs->items[i])->lead;
        if (lead->facts.hardware == first->facts.hardware &&
            text_equal(lead->provider, first->provider))
            jobs_add(&group, jobs->items[i]);
        else
            jobs->items[kept++] = jobs->items[i];
    }
    jobs->count = kept;
    return group;
}

/* Neighbours share instances, unless they do better on terms of their own. */
static void add_neighbours(struct portfolio_builder *builder, const struct jobs *group,
                           struct portfolio *portfolio)
{
    const struct option *together = best_for(builder, group, ANY_OFFER);
    struct portfolio apart;
    struct option option;
    portfolio_start(&apart, portfolio->plan, portfolio->arena);
    for (int i = 0; i < group->count; i++)
        add_best(builder, &(struct jobs){1, {group->items[i]}}, ANY_OFFER, false, &apart);
    if (together->purchase_count &&
        (!portfolio_close(&apart, &option, NULL) || option_compare(together, &option) <= 0))
        portfolio_add(portfolio, together->purchases, together->purchase_count);
    else
        portfolio_add(portfolio, apart.purchases, apart.count);
}

bool portfolio_split(struct portfolio_builder *builder, struct option *out)
{
    const struct plan *plan = builder->chooser.plan;
    struct jobs left = plan->to_buy;
    struct portfolio portfolio;
    for (int i = 0; i < left.count; i++)
        if (!best_alone(builder, left.items[i])->purchase_count)
            return false;
    portfolio_start(&portfolio, plan, builder->chooser.arena);
    while (left.count) {
        struct jobs group = take_neighbours(builder, &left);
        add_neighbours(builder, &group, &portfolio);
    }
    if (!close_with_holdings(&portfolio, STRATEGY_SPLIT, out, NULL))
        return false;
    out->lead = option_offer(out);
    return true;
}

bool portfolio_of_token_services(struct portfolio_builder *builder, const char *provider,
                                 struct option *out)
{
    static const struct size no_chips = {0};
    const struct plan *plan = builder->chooser.plan;
    struct portfolio portfolio;
    struct jobs others = {0};
    portfolio_start(&portfolio, plan, builder->chooser.arena);
    for (const struct job *job = plan->to_buy.items; job < plan->to_buy.items + plan->to_buy.count;
         job++) {
        const struct offer *offer = service_offer(plan, provider, job->workload, portfolio.arena);
        struct assignment work = {job->workload, job->first_month, job->hours, 1, &no_chips};
        if (offer && eligible(plan, offer, false, NULL))
            portfolio.purchases[portfolio.count++] =
                (struct purchase){.offer = offer,
                                  .assignments = arena_copy(portfolio.arena, &work, 1, sizeof work),
                                  .assignment_count = 1};
        else
            jobs_add(&others, *job);
    }
    return portfolio.count &&
           (!others.count || add_best(builder, &others, ANY_OFFER, false, &portfolio)) &&
           close_with_holdings(&portfolio, STRATEGY_SINGLE, out, NULL);
}

bool portfolio_of_holdings(struct portfolio_builder *builder, struct option *out,
                           struct refusal *why)
{
    struct portfolio portfolio;
    portfolio_start(&portfolio, builder->chooser.plan, builder->chooser.arena);
    return close_with_holdings(&portfolio, STRATEGY_HELD, out, why);
}
