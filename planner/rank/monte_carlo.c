#include "planner/rank/monte_carlo.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "planner/ledger/owned.h"
#include "planner/rank/cost_response.h"

enum { ALWAYS_TRIED = 6, MAX_TRIED = 400, MAX_STEPS = 3000000, MAX_RIVALS = 40, TURN_STEPS = 40 };

/* An option that costs less than the first this often is level with it. */
#define TIE_SHARE (1.0 / 3)
/* A commitment has to pay under any one setback that has a chance of one in three. An assumption.
 */
#define SETBACK_SIGMAS 0.4307

struct trials {
    struct ranking *ranking;
    const struct plan *plan;
    struct arena arena;
    int count;
    int option_count;
    int rival_count;                   /* the options that need no more than the first does */
    struct option *options[MAX_TRIED]; /* in order */
    struct cost_response responses[MAX_TRIED];
    double sigmas[UNCERTAINTY_COUNT];
    double max_resale_gain; /* used hardware fetches no more than it cost new */
    const double **streams; /* each is a deviate for every trial, drawn when first wanted */
};

/* Each cause of error has a stream of its own, so the options that share it move together. */
static const double *stream(struct trials *t, size_t number)
{
    if (t->streams[number])
        return t->streams[number];
    double *deviates = arena_zeroed(&t->arena, (size_t)t->count, sizeof *deviates);
    uint64_t state = (uint64_t)t->plan->scenario.assumptions.seed << 32 | number;
    for (int i = 0; i < t->count; i++) /* in opposite pairs, which halves the noise */
        deviates[i] = i % 2 ? -deviates[i - 1] : random_normal(&state);
    return t->streams[number] = deviates;
}

/* With no chip, the error that a workload has on all of them. Workloads go by their place among
 * the responses, which does not depend on their order in the plan. */
static const double *speed_stream(struct trials *t, int workload, const struct chip *chip)
{
    size_t place = chip ? 1 + (size_t)(chip - t->plan->catalog->chips.items) : 0;
    return stream(t, UNCERTAINTY_COUNT + place * MAX_WORKLOADS + (size_t)workload);
}

/* `z` has a deviate for each doubt but speed, whose effect is in `added_cents`. */
static double priced_cents(const struct trials *t, const struct cost_response *e,
                           double added_cents, const double z[UNCERTAINTY_COUNT])
{
    double drift = exp(t->sigmas[UNCERTAINTY_PRICES] * z[UNCERTAINTY_PRICES] * e->floating_years);
    double floating = e->floating_cents + added_cents;
    if (e->spot_cents > 0)
        floating += floating * e->spot_cents / e->floating_cents *
                    expm1(t->sigmas[UNCERTAINTY_SPOT] * z[UNCERTAINTY_SPOT]);
    double resale =
        e->resale_cents > 0
            ? e->resale_cents * double_min(t->max_resale_gain, expm1(t->sigmas[UNCERTAINTY_RESALE] *
                                                                     z[UNCERTAINTY_RESALE]))
            : 0;
    return e->cents - e->floating_cents + floating * drift - resale;
}

static double demand_log(const struct trials *t, const struct load_response *r, double z)
{
    return r->has_traffic ? t->sigmas[UNCERTAINTY_DEMAND] * z : 0;
}

static void run_option(struct trials *t, const struct cost_response *e, double *cents)
{
    const double *streams[UNCERTAINTY_COUNT];
    for (size_t uncertainty = 0; uncertainty < UNCERTAINTY_COUNT; uncertainty++)
        streams[uncertainty] = stream(t, uncertainty);
    for (const struct load_response *r = e->responses; r < e->responses + e->response_count; r++) {
        const double *shared = speed_stream(t, (int)(r - e->responses), NULL);
        const double *own = speed_stream(t, (int)(r - e->responses), r->chip);
        for (int i = 0; i < t->count; i++)
            cents[i] += load_response_cents(
                r, r->speed.shared_sigma * shared[i] + r->speed.own_sigma * own[i] +
                       demand_log(t, r, streams[UNCERTAINTY_DEMAND][i]));
    }
    for (int i = 0; i < t->count; i++) {
        double z[UNCERTAINTY_COUNT];
        for (int uncertainty = 0; uncertainty < UNCERTAINTY_COUNT; uncertainty++)
            z[uncertainty] = streams[uncertainty][i];
        cents[i] = priced_cents(t, e, cents[i], z);
    }
}

/* `cents` goes by option, then by trial. An option with further needs is set against the winner. */
static void count_wins(const struct trials *t, const double *cents, struct chances *chances)
{
    size_t stride = (size_t)t->count;
    for (const double *trial = cents; trial < cents + stride; trial++) {
        size_t winner = 0;
        for (size_t o = 1; o < (size_t)t->option_count; o++) {
            double added = trial[o * stride] - t->responses[o].offset_cents;
            chances[o].beats_first_share += added < trial[0] - t->responses[0].offset_cents;
            if (added >= trial[winner * stride] - t->responses[winner].offset_cents)
                continue;
            if (o < (size_t)t->rival_count)
                winner = o;
            else
                chances[o].win_share++;
        }
        chances[winner].win_share++;
    }
}

/* BLANK if it had no trials. */
static int place_of(const struct trials *t, const struct option *option)
{
    for (int o = 0; o < t->option_count; o++)
        if (t->options[o] == option)
            return o;
    return BLANK;
}

static void fill_chances(struct trials *t)
{
    size_t stride = (size_t)t->count;
    double *cents = alloc_zeroed((size_t)t->option_count * stride, sizeof *cents);
    struct chances *chances =
        arena_zeroed(&t->ranking->arena, (size_t)t->option_count, sizeof *chances);
    for (size_t o = 0; o < (size_t)t->option_count; o++)
        run_option(t, &t->responses[o], cents + o * stride);
    count_wins(t, cents, chances);
    for (size_t o = 0; o < (size_t)t->option_count; o++) {
        chances[o].low_cents = llround(random_quantile(cents + o * stride, t->count, 0.1));
        chances[o].high_cents = llround(random_quantile(cents + o * stride, t->count, 0.9));
        chances[o].win_share /= t->count;
        chances[o].beats_first_share /= t->count;
        t->options[o]->chances = &chances[o];
    }
    free(cents);
}

static double moved_cents(const struct trials *t, int option, enum uncertainty uncertainty,
                          double deviate)
{
    const struct cost_response *e = &t->responses[option];
    double z[UNCERTAINTY_COUNT] = {0};
    double added = 0;
    z[uncertainty] = deviate;
    for (const struct load_response *r = e->responses; r < e->responses + e->response_count; r++)
        added += load_response_cents(
            r, demand_log(t, r, z[UNCERTAINTY_DEMAND]) -
                   (r->chip ? t->sigmas[UNCERTAINTY_SPEED] * z[UNCERTAINTY_SPEED] : 0));
    return priced_cents(t, e, added, z);
}

/* Speeds are left out, since they can be measured before signing. */
static void find_margin(const struct trials *t)
{
    struct asks *asks = &t->ranking->asks;
    int own = place_of(t, asks->option);
    int rival = place_of(t, asks->rival);
    for (enum uncertainty uncertainty = UNCERTAINTY_DEMAND;
         own != BLANK && rival != BLANK && uncertainty < UNCERTAINTY_COUNT; uncertainty++) {
        for (int side = -1; side <= 1; side += 2) {
            double deviate = side * SETBACK_SIGMAS;
            double cents =
                moved_cents(t, rival, uncertainty, deviate) - t->responses[rival].offset_cents -
                (moved_cents(t, own, uncertainty, deviate) - t->responses[own].offset_cents);
            if (cents >= asks->margin_cents)
                continue;
            asks->margin_cents = cents;
            asks->setback = uncertainty;
            asks->setback_factor = exp(t->sigmas[uncertainty] * deviate);
        }
    }
}

static int winner_at(const struct trials *t, enum uncertainty uncertainty, double deviate)
{
    int winner = 0;
    double min = moved_cents(t, 0, uncertainty, deviate) - t->responses->offset_cents - 1;
    for (int o = 1; o < int_min(t->rival_count, MAX_RIVALS); o++) {
        double cents = moved_cents(t, o, uncertainty, deviate) - t->responses[o].offset_cents;
        winner = cents < min ? o : winner;
        min = double_min(min, cents);
    }
    return winner;
}

/* It looks twice as far as the 80% range. */
static struct tornado_bar bar_of(const struct trials *t, enum uncertainty uncertainty)
{
    struct tornado_bar bar = {exp(t->sigmas[uncertainty] * SIGMAS_IN_RANGE),
                              llround(moved_cents(t, 0, uncertainty, -SIGMAS_IN_RANGE)),
                              llround(moved_cents(t, 0, uncertainty, SIGMAS_IN_RANGE))};
    for (int step = 1; step <= 2 * TURN_STEPS && !bar.winner_rank; step++) {
        int steps_out = (step + 1) / 2;
        double deviate = (step % 2 ? -2 : 2) * SIGMAS_IN_RANGE * steps_out / TURN_STEPS;
        int winner = winner_at(t, uncertainty, deviate);
        bar.winner_rank = winner ? t->options[winner]->rank : 0;
        bar.turns_at = winner ? exp(t->sigmas[uncertainty] * deviate) : 0;
    }
    return bar;
}

static void set_sigmas(struct trials *t)
{
    const struct assumptions *assume = &t->plan->scenario.assumptions;
    const struct cost_response *first = t->responses;
    for (const struct load_response *r = first->responses;
         r < first->responses + first->response_count; r++)
        t->sigmas[UNCERTAINTY_SPEED] = double_max(t->sigmas[UNCERTAINTY_SPEED],
                                                  hypot(r->speed.shared_sigma, r->speed.own_sigma));
    t->sigmas[UNCERTAINTY_DEMAND] = error_band_sigma(assume->demand_spread);
    t->sigmas[UNCERTAINTY_PRICES] = error_band_sigma(assume->price_spread);
    t->sigmas[UNCERTAINTY_SPOT] = error_band_sigma(assume->spot_price_spread);
    t->sigmas[UNCERTAINTY_RESALE] = error_band_sigma(assume->resale_spread);
    t->max_resale_gain = 1 / double_max(SLIVER, ownership_resale_share(t->plan, 0)) - 1;
}

/* As many options as a count of steps allows. On a large plan that is the first few, then the
 * quotes, then the rest. */
static void choose_options(struct trials *t, struct market *market)
{
    struct option *options = t->ranking->options.items;
    size_t count = t->ranking->options.count;
    int64_t before = market->steps;
    t->responses[0] = cost_response_of(market, options, &t->arena);
    int64_t room = MAX_STEPS / (market->steps - before + 1);
    int left = room > MAX_TRIED ? MAX_TRIED : int_max(ALWAYS_TRIED, (int)room);
    bool *is_tried = alloc_zeroed(count, sizeof *is_tried);
    for (size_t o = 0; o < count; o++)
        is_tried[o] =
            &options[o] == t->ranking->asks.option || &options[o] == t->ranking->asks.rival;
    left = int_min(left, MAX_TRIED - 2);
    for (int pass = 0; pass < 3; pass++) {
        for (size_t o = 0; o < count && left > 0; o++) {
            bool is_next =
                pass == 2 || (pass ? options[o].lead->origin == ORIGIN_QUOTE : o < ALWAYS_TRIED);
            left -= is_next && !is_tried[o];
            is_tried[o] |= is_next;
        }
    }
    for (size_t o = 0; o < count; o++)
        if (is_tried[o])
            t->options[t->option_count++] = &options[o];
    free(is_tried);
}

static bool is_level(const struct option *first, const struct option *other)
{
    int64_t cents = first->totals.present_value_cents;
    return other->expected_added_cents - first->expected_added_cents <= cents / 1000 ||
           (other->chances && other->chances->beats_first_share >= TIE_SHARE);
}

static double worst_cents(const struct trials *t, const struct option *option)
{
    return (double)option->chances->high_cents - t->responses[place_of(t, option)].offset_cents;
}

static struct safer safer_of(const struct trials *t)
{
    const struct option *first = t->options[0];
    const struct option *tied = monte_carlo_tie(t->ranking);
    struct safer safer = {first, tied};
    if (!tied || !tied->chances)
        return (struct safer){0};
    for (int o = 1; o < t->rival_count; o++)
        if (is_level(first, t->options[o]) &&
            worst_cents(t, t->options[o]) < worst_cents(t, safer.option))
            safer = (struct safer){t->options[o], first};
    double most_cents = -INFINITY;
    for (enum uncertainty uncertainty = UNCERTAINTY_SPEED; uncertainty < UNCERTAINTY_COUNT;
         uncertainty++) {
        int other = place_of(t, safer.other);
        bool is_high =
            moved_cents(t, other, uncertainty, SIGMAS_IN_RANGE) > t->responses[other].cents;
        double deviate = is_high ? SIGMAS_IN_RANGE : -SIGMAS_IN_RANGE;
        double cents = moved_cents(t, other, uncertainty, deviate) -
                       moved_cents(t, place_of(t, safer.option), uncertainty, deviate);
        if (cents > most_cents)
            safer = (struct safer){safer.option, safer.other, uncertainty, is_high};
        most_cents = double_max(most_cents, cents);
    }
    return safer;
}

void monte_carlo_run(struct ranking *ranking, struct market *market)
{
    const struct plan *plan = ranking->plan;
    struct trials t = {ranking, plan, .count = plan->scenario.assumptions.trials};
    if (!t.count)
        return;
    t.streams =
        arena_zeroed(&t.arena, UNCERTAINTY_COUNT + (plan->catalog->chips.count + 1) * MAX_WORKLOADS,
                     sizeof(double *));
    choose_options(&t, market);
    for (int o = 0; o < t.option_count; o++) {
        if (o && plan_is_stopped(plan))
            t.option_count = o;
        else if (o)
            t.responses[o] = cost_response_of(market, t.options[o], &t.arena);
        t.rival_count += o < t.option_count && !t.options[o]->needs == !t.options[0]->needs;
        plan_tell_progress(plan, 0.9 + 0.1 * o / t.option_count);
    }
    set_sigmas(&t);
    fill_chances(&t);
    find_margin(&t);
    for (enum uncertainty uncertainty = UNCERTAINTY_SPEED; uncertainty < UNCERTAINTY_COUNT;
         uncertainty++)
        ranking->tornado[uncertainty] = bar_of(&t, uncertainty);
    ranking->safer = safer_of(&t);
    arena_free(&t.arena);
}

const struct option *monte_carlo_tie(const struct ranking *ranking)
{
    const struct option *first = ranking->options.items;
    for (size_t i = 1; i < ranking->options.count && !first[i].needs == !first->needs; i++)
        if (is_level(first, &first[i]))
            return &first[i];
    return NULL;
}
