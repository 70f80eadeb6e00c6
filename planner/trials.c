#include "planner/trials.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "planner/exposure.h"
#include "planner/ownership.h"

enum { MOST_TRIED = 200, MOST_RIVALS = 40, TURN_STEPS = 40 };

/* An option that costs less than the first this often is level with it. */
#define TIE_SHARE (1.0 / 3)

struct trials {
    struct ranking *ranking;
    const struct plan *plan;
    struct arena arena;
    int count;
    int option_count;
    int rival_count; /* the options that need no more than the first does */
    struct exposure exposures[MOST_TRIED];
    double sigmas[DOUBT_COUNT];
    double most_resale_gain; /* used hardware fetches no more than it cost new */
    const double **streams;  /* each is a deviate for every trial, drawn when first wanted */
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

/* With no chip, the error that a workload has on all of them. */
static const double *speed_stream(struct trials *t, int workload, const struct chip *chip)
{
    size_t place = chip ? 1 + (size_t)(chip - t->plan->catalog->chips.items) : 0;
    return stream(t, DOUBT_COUNT + place * MOST_WORKLOADS + (size_t)workload);
}

/* `z` has a deviate for each doubt but speed, whose effect is in `added_cents`. */
static double priced_cents(const struct trials *t, const struct exposure *e, double added_cents,
                           const double z[DOUBT_COUNT])
{
    double drift = exp(t->sigmas[DOUBT_PRICES] * z[DOUBT_PRICES] * e->floating_years);
    double floating = e->floating_cents + added_cents;
    if (e->spot_cents > 0)
        floating += floating * e->spot_cents / e->floating_cents *
                    expm1(t->sigmas[DOUBT_SPOT] * z[DOUBT_SPOT]);
    double resale = e->resale_cents > 0
                        ? e->resale_cents * lesser(t->most_resale_gain,
                                                   expm1(t->sigmas[DOUBT_RESALE] * z[DOUBT_RESALE]))
                        : 0;
    return e->cents - e->floating_cents + floating * drift - resale;
}

static double demand_log(const struct trials *t, const struct response *r, double z)
{
    return r->has_traffic ? t->sigmas[DOUBT_DEMAND] * z : 0;
}

static void run_option(struct trials *t, const struct exposure *e, double *cents)
{
    const double *streams[DOUBT_COUNT];
    for (size_t doubt = 0; doubt < DOUBT_COUNT; doubt++)
        streams[doubt] = stream(t, doubt);
    for (const struct response *r = e->responses; r < e->responses + e->response_count; r++) {
        const double *shared = speed_stream(t, r->workload, NULL);
        const double *own = speed_stream(t, r->workload, r->chip);
        for (int i = 0; i < t->count; i++)
            cents[i] +=
                response_cents(r, r->speed.shared_sigma * shared[i] + r->speed.own_sigma * own[i] +
                                      demand_log(t, r, streams[DOUBT_DEMAND][i]));
    }
    for (int i = 0; i < t->count; i++) {
        double z[DOUBT_COUNT];
        for (int doubt = 0; doubt < DOUBT_COUNT; doubt++)
            z[doubt] = streams[doubt][i];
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
            chances[o].beats_first_share += trial[o * stride] < trial[0];
            if (trial[o * stride] >= trial[winner * stride])
                continue;
            if (o < (size_t)t->rival_count)
                winner = o;
            else
                chances[o].win_share++;
        }
        chances[winner].win_share++;
    }
}

static void fill_chances(struct trials *t)
{
    size_t stride = (size_t)t->count;
    double *cents = alloc_zeroed((size_t)t->option_count * stride, sizeof *cents);
    struct chances *chances =
        arena_zeroed(&t->ranking->arena, (size_t)t->option_count, sizeof *chances);
    for (size_t o = 0; o < (size_t)t->option_count; o++)
        run_option(t, &t->exposures[o], cents + o * stride);
    count_wins(t, cents, chances);
    for (size_t o = 0; o < (size_t)t->option_count; o++) {
        chances[o].low_cents = llround(random_quantile(cents + o * stride, t->count, 0.1));
        chances[o].high_cents = llround(random_quantile(cents + o * stride, t->count, 0.9));
        chances[o].win_share /= t->count;
        chances[o].beats_first_share /= t->count;
        t->ranking->options.items[o].chances = &chances[o];
    }
    free(cents);
}

static double swung_cents(const struct trials *t, int option, enum doubt doubt, double deviate)
{
    const struct exposure *e = &t->exposures[option];
    double z[DOUBT_COUNT] = {0};
    double added = 0;
    z[doubt] = deviate;
    for (const struct response *r = e->responses; r < e->responses + e->response_count; r++)
        added += response_cents(r, demand_log(t, r, z[DOUBT_DEMAND]) -
                                       (r->chip ? t->sigmas[DOUBT_SPEED] * z[DOUBT_SPEED] : 0));
    return priced_cents(t, e, added, z);
}

static int winner_at(const struct trials *t, enum doubt doubt, double deviate)
{
    int winner = 0;
    double least = swung_cents(t, 0, doubt, deviate) - 1;
    for (int o = 1; o < int_min(t->rival_count, MOST_RIVALS); o++) {
        double cents = swung_cents(t, o, doubt, deviate);
        winner = cents < least ? o : winner;
        least = lesser(least, cents);
    }
    return winner;
}

/* It looks twice as far as the 80% range. */
static struct swing swing_of(const struct trials *t, enum doubt doubt)
{
    struct swing swing = {exp(t->sigmas[doubt] * SIGMAS_IN_RANGE),
                          llround(swung_cents(t, 0, doubt, -SIGMAS_IN_RANGE)),
                          llround(swung_cents(t, 0, doubt, SIGMAS_IN_RANGE))};
    for (int step = 1; step <= 2 * TURN_STEPS && !swing.winner_rank; step++) {
        int steps_out = (step + 1) / 2;
        double deviate = (step % 2 ? -2 : 2) * SIGMAS_IN_RANGE * steps_out / TURN_STEPS;
        int winner = winner_at(t, doubt, deviate);
        swing.winner_rank = winner ? winner + 1 : 0;
        swing.turns_at = winner ? exp(t->sigmas[doubt] * deviate) : 0;
    }
    return swing;
}

static void set_sigmas(struct trials *t)
{
    const struct assumptions *assume = &t->plan->scenario.assumptions;
    const struct exposure *first = t->exposures;
    for (const struct response *r = first->responses; r < first->responses + first->response_count;
         r++)
        t->sigmas[DOUBT_SPEED] =
            greater(t->sigmas[DOUBT_SPEED], hypot(r->speed.shared_sigma, r->speed.own_sigma));
    t->sigmas[DOUBT_DEMAND] = doubts_sigma(assume->demand_spread);
    t->sigmas[DOUBT_PRICES] = doubts_sigma(assume->price_spread);
    t->sigmas[DOUBT_SPOT] = doubts_sigma(assume->spot_price_spread);
    t->sigmas[DOUBT_RESALE] = doubts_sigma(assume->resale_spread);
    t->most_resale_gain = 1 / greater(SLIVER, ownership_resale_share(t->plan, 0)) - 1;
}

void trials_run(struct ranking *ranking)
{
    const struct plan *plan = ranking->plan;
    const struct option *options = ranking->options.items;
    struct trials t = {ranking, plan, .count = plan->scenario.assumptions.trials,
                       .option_count = (int)lesser((double)ranking->options.count, MOST_TRIED)};
    if (!t.count)
        return;
    struct market market = market_open(plan);
    t.streams =
        arena_zeroed(&t.arena, DOUBT_COUNT + (plan->catalog->chips.count + 1) * MOST_WORKLOADS,
                     sizeof(double *));
    for (int o = 0; o < t.option_count; o++) {
        t.exposures[o] = exposure_of(&market, &options[o], &t.arena);
        t.rival_count += !options[o].needs == !options->needs;
    }
    market_close(&market);
    set_sigmas(&t);
    fill_chances(&t);
    for (enum doubt doubt = DOUBT_SPEED; doubt < DOUBT_COUNT; doubt++)
        ranking->swings[doubt] = swing_of(&t, doubt);
    arena_free(&t.arena);
}

static bool is_level(const struct option *first, const struct option *other)
{
    int64_t cents = first->totals.present_value_cents;
    return (other->totals.present_value_cents - cents) * 1000 <= cents ||
           (other->chances && other->chances->beats_first_share >= TIE_SHARE);
}

const struct option *trials_tie(const struct ranking *ranking)
{
    const struct option *first = ranking->options.items;
    for (size_t i = 1; i < ranking->options.count && !first[i].needs == !first->needs; i++)
        if (is_level(first, &first[i]))
            return &first[i];
    return NULL;
}
