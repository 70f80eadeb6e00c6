/* The number of providers is not in the model. It is searched by branch and bound around it: a
 * portfolio with fewer providers than a solution has must do without one of them. */
#include "planner/search/search.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/search/exchange.h"
#include "planner/search/model.h"
#include "planner/search/polish.h"

enum { MAX_TIGHTENINGS = 3, EXCHANGE_TRIAL_STEPS = 3000 };

/* A million steps take about 25 ms. */
enum { K = 1000, M = K * K };

struct budget {
    struct model_settings model;
    int64_t trial_steps; /* for allocating all the months once */
    int64_t polish_steps;
    int64_t provider_steps; /* for other choices of providers than those who are paid most */
    int64_t exchange_steps;
};

static const struct size_class {
    int max_workload_months;
    struct budget budgets[EFFORT_COUNT];
} size_classes[] = {
    {72,
     {[EFFORT_QUICK] = {{false, 75, 1, 10LL * M, 0}, 0, 20LL * K},
      [EFFORT_SURVEY] = {{true, 150, 1, 10LL * M, 100LL * K}, 3LL * M, 150LL * K},
      [EFFORT_GOOD] = {{false, 220, 1, 10LL * M, 200LL * K}, 3LL * M, 150LL * K},
      [EFFORT_FULL] = {{true, 220, 1, 100LL * M, M}, 20LL * M, 2LL * M, 3LL * M},
      [EFFORT_BEYOND] = {.polish_steps = 500LL * K, .exchange_steps = 2LL * M},
      [EFFORT_FINAL] = {{0}, 20LL * M, 2LL * M}}},
    {400,
     {[EFFORT_QUICK] = {{false, 40, 1, 10LL * M, 0}, 0, 20LL * K},
      [EFFORT_SURVEY] = {{true, 50, 1, 10LL * M, 0}, 0, 20LL * K},
      [EFFORT_GOOD] = {{false, 200, 1, 10LL * M, 200LL * K}, 3LL * M, 150LL * K},
      [EFFORT_FULL] = {{true, 400, 1, 100LL * M, M}, 20LL * M, M, 2LL * M},
      [EFFORT_BEYOND] = {.polish_steps = 2LL * M, .exchange_steps = 6LL * M},
      [EFFORT_FINAL] = {{0}, 20LL * M, 2LL * M}}},
    {INT_MAX,
     {[EFFORT_QUICK] = {{false, 40, 1, 5LL * M, 0}},
      [EFFORT_SURVEY] = {{false, 40, 1, 10LL * M, 0}},
      [EFFORT_GOOD] = {{false, 40, 1, 10LL * M, 0}, 0, 3LL * M},
      [EFFORT_FULL] = {{true, 400, 1, 100LL * M, 0}, 0, 40LL * M},
      [EFFORT_BEYOND] = {.polish_steps = 2LL * M, .exchange_steps = 20LL * M},
      [EFFORT_FINAL] = {{0}, 30LL * M, 0}}},
};

static const struct size_class *size_class_of(const struct plan *plan)
{
    const struct size_class *own = size_classes;
    while (plan->scenario.workload_count * plan->horizon_months > own->max_workload_months)
        own++;
    return own;
}

bool search_is_small(const struct plan *plan)
{
    return size_class_of(plan) == size_classes;
}

static const struct budget *budget_of(const struct market *market, enum effort effort)
{
    return &size_class_of(market->plan)->budgets[effort];
}

struct proposals proposals_new(struct market *market)
{
    size_t size = market->providers.count + 2;
    struct proposals proposals = {(int)size,
                                  arena_zeroed(&market->arena, size, sizeof(struct proposal *)),
                                  arena_zeroed(&market->arena, size, sizeof(double))};
    for (size_t i = 0; i < size; i++)
        proposals.bound_usd[i] = -INFINITY;
    return proposals;
}

void proposals_offer(struct proposals *proposals, const struct proposal *proposal)
{
    if (proposal && proposal_beats(proposal, proposals->best[proposal->provider_count]))
        proposals->best[proposal->provider_count] = proposal;
}

bool proposals_justify(const struct plan *plan, const struct proposals *proposals,
                       const struct proposal *proposal)
{
    for (int count = 0; count < proposal->provider_count; count++) {
        const struct proposal *simpler = proposals->best[count];
        if (simpler &&
            (double)(simpler->appraisal.added_value_cents - proposal->appraisal.added_value_cents) <
                (proposal->provider_count - count) *
                    provider_saving_cents(plan, &simpler->appraisal))
            return false;
    }
    return true;
}

static int max_providers(const struct plan *plan, const struct proposals *proposals)
{
    int max = plan->scenario.limits.max_providers;
    return max == BLANK ? proposals->size - 1 : int_min(max, proposals->size - 1);
}

const struct proposal *proposals_choose(const struct plan *plan, const struct proposals *proposals)
{
    const struct proposal *chosen = NULL;
    for (int count = 0; count <= max_providers(plan, proposals); count++)
        if (proposal_beats(proposals->best[count], chosen) &&
            (plan->scenario.accept >> NEED_MORE_PROVIDERS & 1 ||
             proposals_justify(plan, proposals, proposals->best[count])))
            chosen = proposals->best[count];
    return chosen;
}

/* Where rounding leaves work over, the model is solved again with its choices made whole. Where it
 * breaks a limit on cash, it is solved again under a lower one. */
const struct proposal *search_once(struct market *market, const struct scope *scope,
                                   enum effort effort, double *bound_usd)
{
    const struct budget *budget = budget_of(market, effort);
    struct model_settings settings = budget->model;
    struct allocator allocator = allocator_new(market, scope);
    const struct proposal *proposal = NULL;
    allocator.trial_steps = budget->trial_steps / market->plan->horizon_months;
    for (int round = 0; !proposal && round <= MAX_TIGHTENINGS && !plan_is_stopped(market->plan);
         round++) {
        struct model_result result = model_solve(market, scope, settings);
        bool is_solved = result.candidate_count > 0;
        double excess = INFINITY;
        if (round == 0)
            *bound_usd = result.bound_usd;
        if (!is_solved && result.bound_usd < 0)
            result.candidates[result.candidate_count++] = candidate_new(market);
        for (int i = 0; i < result.candidate_count; i++) {
            double own_excess;
            const struct proposal *own = polish(&allocator, &result.candidates[i], &result.others,
                                                budget->polish_steps, &own_excess);
            proposal = proposal_beats(own, proposal) ? own : proposal;
            excess = double_min(excess, own_excess);
        }
        model_result_free(&result);
        if (!is_solved || (excess >= 1 && settings.dives))
            break;
        settings.dives |= excess >= 1;
        settings.limit_share *=
            excess >= 1 ? 1 : 1 - double_min(0.1, double_max(0.005 * (1 << round), excess));
    }
    allocator_free(&allocator);
    return proposal;
}

static void take_seats(const struct market *market, struct candidate *candidate,
                       const struct proposal *start)
{
    for (size_t g = 0; start->seats && g < market->gangs.count; g++)
        candidate->seats[g] = start->seats[g];
}

static struct candidate candidate_like(const struct market *market, const struct scope *scope,
                                       const struct proposal *start)
{
    struct candidate candidate = candidate_new(market);
    for (size_t i = 0; i < start->booking_count; i++)
        if (scope_has(market, scope, start->bookings[i].source) &&
            start->bookings[i].first_month >= scope->free_month)
            candidate_order(&candidate, start->bookings[i]);
    for (size_t i = 0; i < scope->fixed_count; i++)
        candidate_order(&candidate, scope->fixed[i]);
    return candidate;
}

const struct proposal *search_around(struct market *market, const struct scope *scope,
                                     enum effort effort, const struct proposal *start)
{
    const struct budget *budget = budget_of(market, effort);
    struct allocator allocator = allocator_new(market, scope);
    struct candidate candidate = candidate_like(market, scope, start);
    double excess;
    take_seats(market, &candidate, start);
    allocator.trial_steps = budget->trial_steps / market->plan->horizon_months;
    const struct proposal *proposal =
        polish(&allocator, &candidate, &(struct source_list){0}, budget->polish_steps, &excess);
    candidate_free(&candidate);
    allocator_free(&allocator);
    return proposal;
}

const struct proposal *search_like(struct market *market, const struct scope *scope,
                                   const struct source *quote, const struct proposal *start)
{
    struct lot lot = offer_lot(quote->offer);
    struct booking *bookings = alloc_zeroed(start->booking_count + 1, sizeof *bookings);
    struct proposal like = {.bookings = bookings};
    int room = lot.max;
    for (const struct booking *b = start->bookings; b < start->bookings + start->booking_count;
         b++) {
        int instances = lot_round_up(lot, int_min(b->instances, room - room % lot.step));
        if (instances > room || b->first_month < quote->ready_month)
            continue;
        bookings[like.booking_count++] = (struct booking){quote, b->first_month, instances};
        room -= instances;
    }
    const struct proposal *proposal =
        like.booking_count ? search_around(market, scope, EFFORT_QUICK, &like) : NULL;
    free(bookings);
    return proposal;
}

/* The caller frees it. */
static bool *providers_of(const struct market *market, const struct proposal *proposal)
{
    bool *providers = alloc_zeroed(market->providers.count + 1, sizeof *providers);
    for (int i = 0; i < proposal->provider_count; i++)
        providers[proposal->providers[i]] = true;
    return providers;
}

const struct proposal *search_again(struct market *market, const struct scope *scope,
                                    enum effort effort, const struct proposal *start)
{
    bool *providers = providers_of(market, start);
    struct scope own = *scope;
    own.providers = providers;
    const struct proposal *proposal = search_around(market, &own, effort, start);
    free(providers);
    return proposal;
}

static bool has_same_orders(const struct proposal *a, const struct proposal *b)
{
    bool is_same = a->booking_count == b->booking_count;
    for (size_t i = 0; is_same && i < a->booking_count; i++)
        is_same = a->bookings[i].source == b->bookings[i].source &&
                  a->bookings[i].first_month == b->bookings[i].first_month &&
                  a->bookings[i].instances == b->bookings[i].instances;
    return is_same;
}

/* Trials are allocated plainly, which leaves time for many. If steps are left after that, they are
 * made again with some care, which packs small services better. */
static const struct proposal *exchange_from(struct market *market, const struct scope *own,
                                            const struct source_list *contenders,
                                            const struct proposal *start)
{
    const struct budget *budget = budget_of(market, EFFORT_BEYOND);
    int64_t last_step = market->steps + budget->exchange_steps;
    struct allocator allocator = allocator_new(market, own);
    struct candidate candidate = candidate_like(market, own, start);
    exchange_orders(&allocator, &candidate, contenders, budget->exchange_steps);
    if (last_step - market->steps > budget->exchange_steps / 2) {
        allocator_free(&allocator);
        allocator = allocator_new(market, own);
        allocator.trial_steps = EXCHANGE_TRIAL_STEPS;
        exchange_orders(&allocator, &candidate, contenders, last_step - market->steps);
    }
    struct source_list others = {0};
    for (size_t i = 0; i < contenders->count; i++)
        if (scope_has(market, own, contenders->items[i]))
            LIST_APPEND(&others, contenders->items[i]);
    take_seats(market, &candidate, start);
    double excess;
    const struct proposal *found =
        polish(&allocator, &candidate, &others, budget->polish_steps, &excess);
    free(others.items);
    candidate_free(&candidate);
    allocator_free(&allocator);
    return found;
}

const struct proposal *search_beyond(struct market *market, const struct scope *scope,
                                     const struct proposal *start)
{
    bool *providers = providers_of(market, start);
    struct scope own = *scope;
    own.providers = providers;
    struct source_list contenders = exchange_contenders(market, scope);
    const struct proposal *found = exchange_from(market, &own, &contenders, start);
    free(contenders.items);
    free(providers);
    if (found && !has_same_orders(found, start)) {
        const struct proposal *careful = search_again(market, scope, EFFORT_GOOD, found);
        found = proposal_beats(careful, found) ? careful : found;
    }
    return proposal_beats(found, start) ? found : start;
}

/* The best with some providers only. */
struct node {
    const bool *providers;
    const struct proposal *proposal;
    double bound_usd;
};

struct tree {
    struct market *market;
    struct scope scope;
    enum effort effort;
    struct proposals *proposals;
    LIST_OF(node) nodes;
    int max_providers;
    int64_t last_step; /* at which it may begin a branch other than the first */
};

static struct node node_of(struct tree *t, const bool *providers, const struct node *parent)
{
    size_t count = t->market->providers.count;
    for (size_t i = 0; i < t->nodes.count; i++)
        if (memcmp(t->nodes.items[i].providers, providers, count * sizeof *providers) == 0)
            return t->nodes.items[i];
    struct node node = {arena_copy(&t->market->arena, providers, count, sizeof *providers), NULL,
                        -INFINITY};
    enum effort effort = parent && t->effort == EFFORT_FULL ? EFFORT_SURVEY : t->effort;
    t->scope.providers = node.providers;
    if (parent && t->effort < EFFORT_FULL)
        node.proposal = search_around(t->market, &t->scope, effort, parent->proposal);
    if (!node.proposal && (!parent || t->effort == EFFORT_FULL || search_is_small(t->market->plan)))
        node.proposal = search_once(t->market, &t->scope, effort, &node.bound_usd);
    proposals_offer(t->proposals, node.proposal);
    LIST_APPEND(&t->nodes, node);
    return node;
}

static double best_usd(const struct tree *t)
{
    double usd = INFINITY;
    for (int count = 0; count <= t->max_providers; count++)
        if (t->proposals->best[count])
            usd = double_min(usd,
                             (double)t->proposals->best[count]->appraisal.added_value_cents / 100);
    return usd;
}

/* Returns a bound on the portfolios that use all of `kept` and keep to the node's providers. With
 * the others that it uses in order of spend, each branch keeps the first few and bans the next. The
 * branch that keeps the most goes first. */
static double branch(struct tree *t, const struct node *node, const bool *kept, int kept_count,
                     double bound_usd)
{
    const struct proposal *proposal = node->proposal;
    size_t count = t->market->providers.count;
    bound_usd = double_max(bound_usd, node->bound_usd);
    if (!proposal || proposal->provider_count <= t->max_providers)
        return bound_usd;
    double least_usd = INFINITY;
    bool *keeps = alloc_zeroed(2 * count, sizeof *keeps);
    bool *allows = keeps + count;
    for (int more = t->max_providers - kept_count; more >= 0; more--) {
        bool has_time = more == t->max_providers - kept_count || t->market->steps < t->last_step ||
                        (isinf(best_usd(t)) && t->nodes.count < 2 * count);
        if (bound_usd >= best_usd(t) || !has_time) {
            least_usd = bound_usd;
            break;
        }
        memcpy(keeps, kept, count * sizeof *keeps);
        memcpy(allows, node->providers, count * sizeof *allows);
        for (int i = 0, taken = 0; i < proposal->provider_count && taken <= more; i++) {
            int provider = proposal->providers[i];
            if (kept[provider])
                continue;
            keeps[provider] = allows[provider] = taken++ < more;
        }
        struct node child =
            node_of(t, kept_count + more == t->max_providers ? keeps : allows, node);
        least_usd = double_min(least_usd, branch(t, &child, keeps, kept_count + more, bound_usd));
    }
    free(keeps);
    return least_usd;
}

/* Keeps the provider of the required sources, if they have only one. Returns how many it keeps. */
static int keep_required(const struct market *market, const struct scope *scope, bool *kept)
{
    int provider = BLANK;
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct source *source = market->sources.items[i];
        if (!selection_has(&scope->required, source))
            continue;
        if (provider != BLANK && provider != source->provider)
            return 0;
        provider = source->provider;
    }
    return provider != BLANK && (kept[provider] = !market->providers.items[provider].is_free);
}

/* Keeps the providers of the orders that are fixed. Returns how many more it keeps. */
static int keep_fixed(const struct market *market, const struct scope *scope, bool *kept)
{
    int count = 0;
    for (size_t i = 0; i < scope->fixed_count; i++) {
        int provider = scope->fixed[i].source->provider;
        if (!kept[provider] && !market->providers.items[provider].is_free) {
            kept[provider] = true;
            count++;
        }
    }
    return count;
}

void search_providers(struct market *market, const struct scope *scope, enum effort effort,
                      int min_providers, struct proposals *proposals)
{
    size_t count = market->providers.count;
    struct tree t = {market, *scope, effort, proposals};
    bool *kept = alloc_zeroed(2 * count + 1, sizeof *kept);
    bool *all = kept + count;
    for (size_t i = 0; i < count; i++)
        all[i] = !scope->providers || scope->providers[i];
    int kept_count = keep_required(market, scope, kept);
    kept_count += keep_fixed(market, scope, kept);
    struct node root = node_of(&t, all, NULL);
    int least = int_max(min_providers, kept_count);
    int most = max_providers(market->plan, proposals);
    for (t.max_providers = most; t.max_providers >= least; t.max_providers--)
        branch(&t, &root, kept, kept_count, root.bound_usd);
    t.last_step = market->steps + budget_of(market, effort)->provider_steps;
    for (t.max_providers = 0; t.max_providers < proposals->size; t.max_providers++) {
        double *bound_usd = &proposals->bound_usd[t.max_providers];
        *bound_usd = double_max(*bound_usd, root.bound_usd);
        if (t.max_providers >= least && t.max_providers <= most)
            *bound_usd =
                double_max(*bound_usd, branch(&t, &root, kept, kept_count, root.bound_usd));
    }
    free(t.nodes.items);
    free(kept);
}

const struct proposal *search_best(struct market *market, const struct scope *scope,
                                   enum effort effort)
{
    struct proposals found = proposals_new(market);
    search_providers(market, scope, effort, 0, &found);
    return proposals_choose(market->plan, &found);
}
