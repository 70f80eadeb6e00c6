/* The search starts from the early orders of the best options, and from those that hindsight would
 * place in each case. It then moves one order at a time while the mean falls.
 *
 * No choice can beat hindsight in every case, so the mean of the cases' own bounds is a bound. */
#include "planner/rank/cases.h"

#include <math.h>
#include <stdlib.h>

#include "planner/search/single.h"

enum { MAX_EARLY = 64, OPTIONS_IN_FULL = 3, MOVES_IF_SMALL = 40, MOVES = 8 };
enum { SMALL_WORKLOAD_MONTHS = 180 }; /* over all the cases */
/* Sorts an option that cannot carry some case after all that can. */
#define HOPELESS_CENTS (INT64_MAX / 4)

/* Orders, on the sources of the plan as written. */
struct commitment {
    int count;
    struct booking bookings[MAX_EARLY];
};

struct world {
    struct market *market;
    struct arena kept;
    const struct proposal *hindsight; /* or NULL */
    double bound_usd;
    int64_t least_cents;
};

/* Some early orders, with the best that was found around them in each case. */
struct hedge {
    struct commitment early;
    const struct proposal *outcomes[MAX_CASES + 1];
    double mean_cents; /* INFINITY if a case cannot be carried */
};

struct weighing {
    struct ranking *ranking;
    const struct rows *rows;
    const struct plan *plan;
    int count;
    int known_month;
    struct world worlds[MAX_CASES + 1];
};

int cases_count(const struct plan *plan)
{
    return plan->cases ? plan->scenario.case_count + 1 : 0;
}

const char *cases_name(const struct plan *plan, int index)
{
    return index ? plan->scenario.cases[index - 1].name : WRITTEN_CASE;
}

double cases_weight(const struct plan *plan, int index)
{
    return index ? plan->scenario.cases[index - 1].weight
                 : scenario_written_weight(&plan->scenario);
}

static bool is_small(const struct weighing *w)
{
    return w->plan->scenario.workload_count * w->plan->horizon_months * w->count <=
           SMALL_WORKLOAD_MONTHS;
}

static bool is_same_offer(const struct offer *a, const struct offer *b)
{
    return offer_on_file(a) == offer_on_file(b) && text_equal(a->region, b->region);
}

/* It is added if that market has none to order from. */
static const struct source *source_in(struct market *market, const struct offer *offer)
{
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct source *source = market->sources.items[i];
        if (source->pool != NO_POOL && is_same_offer(source->offer, offer))
            return source;
    }
    return market_add(market, offer);
}

/* The orders of a portfolio that start in some months. A ramp is one booking. */
static struct commitment orders_in(struct market *market, const struct portfolio *portfolio,
                                   int first_month, int end_month)
{
    struct commitment found = {0};
    for (const struct supply *s = portfolio->supplies;
         s < portfolio->supplies + portfolio->supply_count; s++) {
        bool ramps = s->offer->facts.contract->instances.count > 0;
        for (int i = 0; offer_is_ordered(s->offer) && !s->offer->facts.is_held &&
                        i < (ramps ? 1 : s->order_count);
             i++) {
            struct booking booking = {NULL, s->orders[i].first_month - s->orders[i].months_in,
                                      ramps ? 1 : s->orders[i].instances, ramps};
            if (booking.first_month < first_month || booking.first_month >= end_month ||
                found.count == MAX_EARLY)
                continue;
            booking.source = source_in(market, s->offer);
            found.bookings[found.count++] = booking;
        }
    }
    return found;
}

/* The best in one case, given the early orders. `like` lends its later orders, and may be NULL. A
 * need that the option does not have is taken on only where nothing works without. */
static const struct proposal *recourse(const struct weighing *w, int index,
                                       const struct commitment *early, const struct portfolio *like,
                                       unsigned needs, bool is_thorough)
{
    struct market *market = w->worlds[index].market;
    struct commitment fixed = *early;
    struct commitment later =
        like ? orders_in(market, like, w->known_month, MAX_HORIZON_MONTHS) : (struct commitment){0};
    struct scope scope = rows_first_scope(market);
    for (int i = 0; i < fixed.count; i++)
        fixed.bookings[i].source = source_in(market, fixed.bookings[i].source->offer);
    scope.accept = (needs | w->rows->scope.accept) & ~(1U << NEED_MORE_PROVIDERS);
    scope.free_month = w->known_month;
    scope.fixed = fixed.bookings;
    scope.fixed_count = (size_t)fixed.count;
    /* Providers are searched for only where they are limited, or in the plan that is signed. */
    bool counts_providers =
        w->plan->scenario.limits.max_providers != BLANK || (index == 0 && is_thorough);
    struct proposal start = {.bookings = later.bookings, .booking_count = (size_t)later.count};
    enum effort effort = is_thorough && is_small(w) ? EFFORT_GOOD : EFFORT_QUICK;
    const struct proposal *best = NULL;
    for (int tries = 0; !best && tries < 2 && !plan_is_stopped(w->plan); tries++) {
        double bound_usd;
        best = counts_providers ? search_best(market, &scope, effort)
                                : search_around(market, &scope, effort, &start);
        if (!counts_providers &&
            (!best || (is_thorough && w->known_month < w->plan->horizon_months))) {
            const struct proposal *solved = search_once(market, &scope, effort, &bound_usd);
            best = proposal_beats(solved, best) ? solved : best;
        }
        scope.accept = ALL_NEEDS & ~(1U << NEED_API);
    }
    return best;
}

static double mean_of(const struct weighing *w, const struct proposal *const *outcomes)
{
    double cents = 0;
    for (int i = 0; i < w->count; i++)
        cents += outcomes[i]
                     ? cases_weight(w->plan, i) * (double)outcomes[i]->appraisal.added_value_cents
                     : (double)INFINITY;
    return cents;
}

/* `near` is a hedge like it, whose later orders are tried; NULL searches each case afresh. */
static struct hedge hedge_of(const struct weighing *w, struct commitment early,
                             const struct hedge *near)
{
    struct hedge hedge = {early};
    for (int i = 0; i < w->count; i++) {
        const struct proposal *like = near ? near->outcomes[i] : w->worlds[i].hindsight;
        hedge.outcomes[i] = recourse(w, i, &early, like ? &like->portfolio : NULL, 0, !near);
    }
    hedge.mean_cents = mean_of(w, hedge.outcomes);
    return hedge;
}

static void take_if_better(struct hedge *best, struct hedge other)
{
    if (other.mean_cents < best->mean_cents)
        *best = other;
}

/* To the nearest quantity that is sold. An order that falls to none goes. */
static struct commitment resized(struct commitment early, int only, double factor, int steps)
{
    int kept = 0;
    for (int i = 0; i < early.count; i++) {
        struct booking booking = early.bookings[i];
        struct lot lot = offer_lot(booking.source->offer);
        if (!booking.terms && (only == BLANK || only == i)) {
            int wanted =
                (int)lround(booking.instances * factor / lot.step) * lot.step + steps * lot.step;
            booking.instances = wanted < lot.min ? (2 * wanted > lot.min && steps >= 0) * lot.min
                                                 : int_min(wanted, lot.max - lot.max % lot.step);
        }
        if (booking.instances && factor > 0)
            early.bookings[kept++] = booking;
    }
    early.count = kept;
    return early;
}

/* A move that helps is made again, at twice the size. */
static void descend(const struct weighing *w, struct hedge *best)
{
    int moves = is_small(w) ? MOVES_IF_SMALL : MOVES;
    for (double before = INFINITY; best->mean_cents < before && moves > 0;) {
        before = best->mean_cents;
        for (int turn = 0; turn < 2 * best->early.count; turn++) {
            for (int steps = turn % 2 ? 1 : -1; moves > 0 && turn / 2 < best->early.count;
                 steps *= 2) {
                struct hedge moved = hedge_of(w, resized(best->early, turn / 2, 1, steps), best);
                moves--;
                if (!(moved.mean_cents < best->mean_cents))
                    break;
                *best = moved;
            }
        }
    }
}

static struct case_cost cost_of(const struct appraisal *appraisal)
{
    return (struct case_cost){appraisal->totals.total_cents, appraisal->totals.present_value_cents,
                              appraisal->added_value_cents};
}

static struct case_cost *costs_of(struct weighing *w, const struct proposal *const *outcomes)
{
    struct case_cost *costs = arena_zeroed(&w->ranking->arena, (size_t)w->count, sizeof *costs);
    for (int i = 0; i < w->count; i++)
        costs[i] = outcomes[i] ? cost_of(&outcomes[i]->appraisal)
                               : (struct case_cost){BLANK, BLANK, BLANK, BLANK};
    return costs;
}

static void set_costs(struct weighing *w, struct option *option, const struct proposal **outcomes)
{
    struct proposal own = {.appraisal = {0, option->totals, option->added_value_cents}};
    double value_cents = 0;
    outcomes[0] = &own;
    double mean_cents = mean_of(w, outcomes);
    option->cases = costs_of(w, outcomes);
    for (int i = 0; i < w->count; i++) {
        value_cents += cases_weight(w->plan, i) * (double)option->cases[i].present_value_cents;
        if (outcomes[i] && !(option->needs & ~w->rows->scope.accept) &&
            option->cases[i].added_value_cents < w->worlds[i].least_cents)
            w->worlds[i].least_cents = option->cases[i].added_value_cents;
    }
    option->expected_added_cents = isinf(mean_cents) ? HOPELESS_CENTS : llround(mean_cents);
    option->expected_value_cents = isinf(mean_cents) ? BLANK : llround(value_cents);
    outcomes[0] = NULL;
}

/* An option that is one rental stays that rental, in each case that it can carry. */
static const struct proposal *on_its_rental(const struct weighing *w, int index,
                                            const struct option *option)
{
    struct market *market = w->worlds[index].market;
    for (size_t i = 0; option->strategy == STRATEGY_SINGLE && !offer_is_ordered(option->lead) &&
                       i < market->sources.count;
         i++) {
        const struct source *source = market->sources.items[i];
        if (!source->is_eligible || !is_same_offer(source->offer, option->lead))
            continue;
        const struct proposal *single = single_proposal(market, source, NULL, &(struct refusal){0});
        return single && !(single->needs & ~option->needs) ? single : NULL;
    }
    return NULL;
}

/* Returns it as a hedge, with no outcome for the plan as written. */
static struct hedge weigh_option(struct weighing *w, struct option *option, bool is_thorough)
{
    struct hedge hedge = {orders_in(w->worlds->market, &option->portfolio, 0, w->known_month)};
    for (int i = 1; i < w->count; i++) {
        hedge.outcomes[i] = option->rank > 1 ? on_its_rental(w, i, option) : NULL;
        if (!hedge.outcomes[i])
            hedge.outcomes[i] =
                recourse(w, i, &hedge.early, &option->portfolio, option->needs, is_thorough);
    }
    set_costs(w, option, hedge.outcomes);
    hedge.mean_cents = option->expected_value_cents == BLANK ? (double)INFINITY
                                                             : (double)option->expected_added_cents;
    return hedge;
}

static void open_world(struct weighing *w, int index, struct market *market)
{
    struct world *world = &w->worlds[index];
    struct market *own = w->rows->market;
    world->market = index ? market : own;
    if (index) {
        market_open(market, &w->plan->cases[index - 1], &world->kept, &own->sizes);
        market->sizes.quoted_workloads = own->sizes.quoted_workloads;
    }
    struct scope scope = rows_first_scope(world->market);
    scope.accept = w->rows->scope.accept;
    world->bound_usd = w->rows->firsts.bound_usd[w->rows->firsts.size - 1];
    world->hindsight = index
                           ? search_once(market, &scope, is_small(w) ? EFFORT_FULL : EFFORT_SURVEY,
                                         &world->bound_usd)
                           : w->rows->first;
    if (index && w->plan->scenario.limits.max_providers != BLANK)
        world->hindsight = search_best(market, &scope, EFFORT_GOOD);
    if (index && world->hindsight && w->rows->depth < RANK_FIRST_WELL)
        world->hindsight = search_beyond(market, &scope, world->hindsight);
    world->least_cents =
        world->hindsight ? world->hindsight->appraisal.added_value_cents : INT64_MAX;
}

/* One that leaves an order wholly idle in the plan as written is no plan to export. */
static void add_option(struct weighing *w, struct hedge hedge)
{
    const struct proposal *own = hedge.outcomes[0];
    struct option option;
    if (!own || own->needs & ~w->rows->scope.accept ||
        !option_of(w->plan, &own->portfolio, NULL, &w->ranking->arena, &option))
        return;
    for (int i = 0; i < option.purchase_count; i++)
        if (!option.purchases[i].use_count && !option.purchases[i].holding)
            return;
    option.provider_count = own->provider_count;
    option.rank = (int)w->ranking->options.count + 1;
    set_costs(w, &option, hedge.outcomes);
    LIST_APPEND(&w->ranking->options, option);
}

static void find_hedge(struct weighing *w, struct hedge best)
{
    double listed_cents = best.mean_cents;
    for (int i = 1; i <= w->count; i++) {
        const struct proposal *own = i < w->count ? w->worlds[i].hindsight : NULL;
        struct commitment early =
            own ? orders_in(w->worlds->market, &own->portfolio, 0, w->known_month)
                : (struct commitment){0};
        take_if_better(&best, hedge_of(w, early, NULL));
    }
    struct hedge moved = best;
    descend(w, &moved);
    if (moved.mean_cents < best.mean_cents)
        take_if_better(&best, hedge_of(w, moved.early, NULL));
    if (best.mean_cents < listed_cents)
        add_option(w, best);
}

static void add_regrets(const struct weighing *w, struct case_cost *costs)
{
    for (int i = 0; i < w->count; i++)
        if (costs[i].total_cents != BLANK)
            costs[i].regret_cents = costs[i].added_value_cents > w->worlds[i].least_cents
                                        ? costs[i].added_value_cents - w->worlds[i].least_cents
                                        : 0;
}

static int chips_of(const struct commitment *early)
{
    int chips = 0;
    for (int i = 0; i < early->count; i++)
        chips +=
            early->bookings[i].instances * early->bookings[i].source->offer->chips_per_instance;
    return chips;
}

/* With no early orders of its own, the first option is shown against those of the plan as written.
 */
static void add_ladder(struct weighing *w, const struct option *first)
{
    static const double factors[LADDER_RUNGS] = {0, 0.5, 0.75, 1, 1.25, 1.5};
    struct ladder *ladder = &w->ranking->ladder;
    struct commitment own = orders_in(w->worlds->market, &first->portfolio, 0, w->known_month);
    struct commitment base =
        own.count ? own
                  : orders_in(w->worlds->market, &w->rows->first->portfolio, 0, w->known_month);
    for (int i = 0; i < LADDER_RUNGS; i++) {
        struct commitment early = resized(base, BLANK, factors[i], 0);
        struct rung rung = {chips_of(&early), chips_of(&early) == chips_of(&own), first->cases};
        if (ladder->count && ladder->rungs[ladder->count - 1].chips == rung.chips)
            continue;
        if (!rung.is_chosen) {
            struct hedge hedge = hedge_of(w, early, NULL);
            struct case_cost *costs = costs_of(w, hedge.outcomes);
            add_regrets(w, costs);
            rung.cases = costs;
        }
        ladder->rungs[ladder->count++] = rung;
    }
}

static void settle(struct weighing *w, struct option *option)
{
    double bound_usd = 0;
    for (int i = 0; i < w->count; i++)
        bound_usd +=
            cases_weight(w->plan, i) > 0 ? cases_weight(w->plan, i) * w->worlds[i].bound_usd : 0;
    bool is_covered = isfinite(bound_usd) && option->expected_value_cents > 0 &&
                      !(option->needs & ~w->rows->scope.accept & ~(1U << NEED_MORE_PROVIDERS));
    option->gap_share =
        is_covered ? double_max(0, (double)option->expected_added_cents - 100 * bound_usd) /
                         (double)option->expected_value_cents
                   : (double)NAN;
    option->gap_providers = BLANK;
    struct case_cost *costs =
        arena_copy(&w->ranking->arena, option->cases, (size_t)w->count, sizeof *costs);
    add_regrets(w, costs);
    option->cases = costs;
}

void cases_weigh(struct ranking *ranking, const struct rows *rows)
{
    const struct plan *plan = ranking->plan;
    struct weighing w = {ranking, rows, plan, cases_count(plan),
                         plan->scenario.assumptions.cases_known_month - 1};
    struct market *markets = alloc_zeroed((size_t)w.count, sizeof *markets);
    struct hedge best = {.mean_cents = INFINITY};
    open_world(&w, 0, markets);
    for (int i = 1; i < w.count; i++)
        open_world(&w, i, &markets[i]);
    if (rows->depth >= RANK_FIRST_WELL && ranking->options.count > OPTIONS_IN_FULL)
        ranking->options.count = OPTIONS_IN_FULL;
    for (size_t i = 0; i < ranking->options.count; i++) {
        struct option *option = &ranking->options.items[i];
        struct hedge hedge = weigh_option(&w, option, i < OPTIONS_IN_FULL);
        if (!(option->needs & ~rows->scope.accept))
            take_if_better(&best, hedge);
    }
    find_hedge(&w, best);
    const struct option *first = ranking->options.items;
    for (size_t i = 0; i < ranking->options.count; i++) {
        settle(&w, &ranking->options.items[i]);
        first = option_compare(&ranking->options.items[i], first) < 0 ? &ranking->options.items[i]
                                                                      : first;
    }
    if (rows->depth == RANK_CASES)
        add_ladder(&w, first);
    for (int i = 1; i < w.count; i++) {
        market_close(&markets[i]);
        arena_free(&w.worlds[i].kept);
    }
    free(markets);
}
