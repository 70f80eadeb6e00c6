#include "planner/assembler.h"

#include <math.h>

#include "planner/basket.h"
#include "planner/eligible.h"
#include "planner/jobs.h"
#include "planner/mix.h"
#include "planner/services.h"

/* Who may take the work that the lead offer does not. */
enum taker { ANY_OFFER, A_RENTAL, A_RENTAL_OF_ANY_KIND };

struct remainder {
    struct remainder *next;
    struct jobs jobs;
    enum taker taker;
    struct option best; /* with no purchases if there is none */
};

static bool assemble(struct assembler *assembler, struct source source, const struct jobs *jobs,
                     enum taker taker, struct option *out, struct refusal *why);

/* A quick test that lets most offers be skipped without a ledger. */
static bool may_beat(struct assembler *assembler, const struct offer *offer,
                     const struct jobs *jobs, const struct option *best)
{
    const struct plan *plan = assembler->buyer.plan;
    struct jobs own;
    struct jobs others;
    jobs_split_by_chip(plan, jobs, offer->facts.hardware->chip, &own, &others);
    if (!own.count || !best->purchase_count || best->needs || terms_ready_month(plan, offer) > 0)
        return own.count > 0;
    return buyer_floor_cents(&assembler->buyer, offer, &own) <=
           (double)best->totals.present_value_cents;
}

static void keep_better(struct option *best, const struct option *option)
{
    if (!best->purchase_count || option_compare(option, best) < 0)
        *best = *option;
}

static const struct option *best_for(struct assembler *assembler, const struct jobs *jobs,
                                     enum taker taker)
{
    const struct plan *plan = assembler->buyer.plan;
    struct remainder *r = assembler->remainders;
    while (r && (r->taker != taker || !jobs_equal(&r->jobs, jobs)))
        r = r->next;
    if (r)
        return &r->best;
    r = arena_zeroed(assembler->buyer.arena, 1, sizeof *r);
    *r = (struct remainder){.next = assembler->remainders, .jobs = *jobs, .taker = taker};
    assembler->remainders = r;
    for (size_t i = 0; i < plan->catalog->offers.count && !plan_is_stopped(plan); i++) {
        const struct offer *offer = catalog_offer_in_turn(plan->catalog, i);
        struct option option;
        if ((taker == ANY_OFFER || offer->purchase != PURCHASE_OWNED) &&
            eligible(plan, offer, taker == A_RENTAL_OF_ANY_KIND, NULL) &&
            may_beat(assembler, offer, jobs, &r->best) &&
            assemble(assembler, (struct source){offer, NULL}, jobs, taker, &option, NULL))
            keep_better(&r->best, &option);
    }
    for (size_t i = 0; taker == ANY_OFFER && i < assembler->stacks->count && !plan_is_stopped(plan);
         i++) {
        const struct stack *stack = &assembler->stacks->items[i];
        struct option option;
        if (assemble(assembler, (struct source){stack->offers[0], stack}, jobs, taker, &option,
                     NULL))
            keep_better(&r->best, &option);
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
        jobs_split_by_chip(plan, &all, plan->chips[workload], &group, &others);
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

static bool fill_basket(struct assembler *assembler, struct source source,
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
    if (!buyer_buy(&assembler->buyer, source, &schedule->after, &draft, why) ||
        (source.stack && draft.count < 2))
        return false;
    basket_start(basket, plan, assembler->buyer.arena);
    basket_add_draft(basket, &draft);
    return !schedule->before.count ||
           add_best(assembler, &schedule->before, A_RENTAL, true, basket) ||
           add_best(assembler, &schedule->before, A_RENTAL_OF_ANY_KIND, true, basket) ||
           refuse(why, REFUSED_BY_TERMS,
                  "it is not ready until %s, and no rental can carry the work until then; widen "
                  "`only`, or start later",
                  plan_month_label(plan, schedule->ready).text);
}

/* Whether a mix is worth working out, and its on-demand machines could run the work too. */
static bool suits(struct assembler *assembler, const struct stack *stack, const struct jobs *jobs)
{
    return mix_may_pay(assembler->buyer.plan, stack, jobs) &&
           (!stack->peak || stack->offers[0]->purchase == PURCHASE_OWNED ||
            !isinf(buyer_floor_cents(&assembler->buyer, stack->peak, jobs)));
}

static bool assemble(struct assembler *assembler, struct source source, const struct jobs *jobs,
                     enum taker taker, struct option *out, struct refusal *why)
{
    const struct plan *plan = assembler->buyer.plan;
    struct jobs own;
    struct jobs others;
    jobs_split_by_chip(plan, jobs, source.offer->facts.hardware->chip, &own, &others);
    if (!own.count)
        return refuse(why, REFUSED_BY_CHIP, "the plan asks for %s, not %s",
                      plan->chips[jobs->items[0].workload]->id, source.offer->chip);
    if (source.stack && !suits(assembler, source.stack, &own))
        return false;
    /* Training that is due to start before the hardware arrives may wait or be rented. Try both. */
    struct schedule schedule;
    schedule.ready =
        source.stack ? mix_ready_month(plan, source.stack) : terms_ready_month(plan, source.offer);
    out->purchase_count = 0;
    for (bool may_wait = true;; may_wait = false) {
        bool waits = jobs_split_by_month(plan, &own, schedule.ready, may_wait, &schedule.before,
                                         &schedule.after);
        struct basket basket;
        struct option option;
        if (fill_basket(assembler, source, &schedule, taker, &basket, may_wait ? why : NULL) &&
            add_other_chips(assembler, others, taker, &basket, why) &&
            basket_close(&basket, &option, why))
            keep_better(out, &option);
        if (!waits)
            return out->purchase_count > 0;
    }
}

static bool close_with_holdings(struct basket *basket, enum strategy strategy, struct option *out,
                                struct refusal *why)
{
    basket_add(basket, basket->plan->held.purchases, basket->plan->held.purchase_count);
    bool ok = basket_close(basket, out, why);
    out->strategy = strategy;
    return ok;
}

bool assemble_from(struct assembler *assembler, struct source source, struct option *out,
                   struct refusal *why)
{
    const struct plan *plan = assembler->buyer.plan;
    if (plan_is_stopped(plan))
        return refuse(why, REFUSED_BY_FILTER, "cancelled");
    if (!eligible(plan, source.offer, false, why) ||
        !assemble(assembler, source, &plan->to_buy, ANY_OFFER, out, why))
        return false;
    const struct offer *lead = out->lead;
    if (source.stack)
        out->strategy = lead->purchase == PURCHASE_OWNED ? STRATEGY_OWNED_BASE : STRATEGY_MIX;
    if (!plan->held.purchase_count)
        return true;
    struct basket basket;
    basket_start(&basket, plan, assembler->buyer.arena);
    basket_add(&basket, out->purchases, out->purchase_count);
    bool ok = close_with_holdings(&basket, out->strategy, out, why);
    out->lead = lead;
    return ok;
}

static const struct option *best_alone(struct assembler *assembler, struct job job)
{
    return best_for(assembler, &(struct jobs){1, {job}}, ANY_OFFER);
}

/* Takes from `jobs` the first, and those whose best is the same machine at the same provider. */
static struct jobs take_neighbours(struct assembler *assembler, struct jobs *jobs)
{
    const struct offer *first = best_alone(assembler, jobs->items[0])->lead;
    struct jobs group = {0};
    int kept = 0;
    for (int i = 0; i < jobs->count; i++) {
        const struct offer *lead = best_alone(assembler, jobs->items[i])->lead;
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
static void add_neighbours(struct assembler *assembler, const struct jobs *group,
                           struct basket *basket)
{
    const struct option *together = best_for(assembler, group, ANY_OFFER);
    struct basket apart;
    struct option option;
    basket_start(&apart, basket->plan, basket->arena);
    for (int i = 0; i < group->count; i++)
        add_best(assembler, &(struct jobs){1, {group->items[i]}}, ANY_OFFER, false, &apart);
    if (together->purchase_count &&
        (!basket_close(&apart, &option, NULL) || option_compare(together, &option) <= 0))
        basket_add(basket, together->purchases, together->purchase_count);
    else
        basket_add(basket, apart.purchases, apart.count);
}

bool assemble_split(struct assembler *assembler, struct option *out)
{
    const struct plan *plan = assembler->buyer.plan;
    struct jobs left = plan->to_buy;
    struct basket basket;
    for (int i = 0; i < left.count; i++)
        if (!best_alone(assembler, left.items[i])->purchase_count)
            return false;
    basket_start(&basket, plan, assembler->buyer.arena);
    while (left.count) {
        struct jobs group = take_neighbours(assembler, &left);
        add_neighbours(assembler, &group, &basket);
    }
    if (!close_with_holdings(&basket, STRATEGY_SPLIT, out, NULL))
        return false;
    out->lead = option_offer(out);
    return true;
}

bool assemble_services(struct assembler *assembler, const char *provider, struct option *out)
{
    static const struct size no_chips = {0};
    const struct plan *plan = assembler->buyer.plan;
    struct basket basket;
    struct jobs others = {0};
    basket_start(&basket, plan, assembler->buyer.arena);
    for (const struct job *job = plan->to_buy.items; job < plan->to_buy.items + plan->to_buy.count;
         job++) {
        const struct offer *offer = service_offer(plan, provider, job->workload, basket.arena);
        struct assignment work = {job->workload, job->first_month, job->hours, 1, &no_chips};
        if (offer && eligible(plan, offer, false, NULL))
            basket.purchases[basket.count++] =
                (struct purchase){.offer = offer,
                                  .assignments = arena_copy(basket.arena, &work, 1, sizeof work),
                                  .assignment_count = 1};
        else
            jobs_add(&others, *job);
    }
    return basket.count &&
           (!others.count || add_best(assembler, &others, ANY_OFFER, false, &basket)) &&
           close_with_holdings(&basket, STRATEGY_SINGLE, out, NULL);
}

bool assemble_held(struct assembler *assembler, struct option *out, struct refusal *why)
{
    struct basket basket;
    basket_start(&basket, assembler->buyer.plan, assembler->buyer.arena);
    return close_with_holdings(&basket, STRATEGY_HELD, out, why);
}
