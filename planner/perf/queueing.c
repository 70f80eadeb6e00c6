/* Given the mean batch, the rate and both latencies follow in closed form, so the searches here
 * are bisections over the batch.
 *
 * If a step yields A tokens for each sequence and a reply has O tokens, a step of n sequences
 * ends n A / O requests. In a steady state as many prompts arrive, as a Poisson count. That
 * gives the share of steps with prompts, the mean step, the TPOT, and by Little's law the rate.
 *
 * A new request waits for the step in progress, and is then read together with the others that
 * came meanwhile. A long step gathers more prompts, which make the next step long too. That
 * gives TTFT a tail like that of an M/D/1 queue. tests/planner/test_queueing.c compares all this
 * with an event simulation. */
#include "planner/perf/queueing.h"

#include <math.h>

enum { BISECTIONS = 12 };
#define IDLE_LOAD 1e-6
/* The most of its time that a replica, or a prefill worker, may spend on prompts. Past these the
 * tail outgrows the formulas. */
#define FULLEST_MIXED 0.7
#define FULLEST_PREFILL 0.8
#define TAIL_WEIGHT 0.8 /* set against the simulation, on the safe side */

/* The steps that an arriving request finds the replica running. */
struct steps {
    double sequences;
    double plain_s;       /* a step with no prompts */
    double mixed_s;       /* the mean step with prompts */
    double mixed_share;   /* the share of the time spent in those */
    double each_prompt_s; /* what one more prompt adds */
    double requests_per_s;
};

/* A percentile, `share`, of the wait for the step in progress to end. Within either kind of step
 * that wait is uniform. */
static double remainder_s(const struct steps *s, double share)
{
    if (1 - share < s->mixed_share * (1 - s->plain_s / s->mixed_s))
        return s->mixed_s * (1 - (1 - share) / s->mixed_share);
    return s->plain_s > 0
               ? share / ((1 - s->mixed_share) / s->plain_s + s->mixed_share / s->mixed_s)
               : 0;
}

static double busy_share(const struct steps *s)
{
    return double_min(0.999, s->requests_per_s * s->each_prompt_s);
}

/* A request tends to arrive in a burst and adds to it, so its own tokens meet more prompts than
 * the average step does. */
static double burst_stall_s(const struct steps *s)
{
    double busy = busy_share(s);
    return s->each_prompt_s * busy / ((1 - busy) * (1 - busy));
}

static double first_token_s(const struct station *station, const struct steps *s)
{
    if (station->duty == DUTY_BOTH && busy_share(s) > FULLEST_MIXED)
        return INFINITY;
    double waited_s = remainder_s(s, station->ttft_share);
    double busy = busy_share(s);
    double tail_s = TAIL_WEIGHT * s->each_prompt_s * busy / (1 - busy) *
                    log(double_max(1, busy / (1 - station->ttft_share)));
    return serving_intake_s(station->replica, s->plain_s) + waited_s +
           serving_prompts_s(station->replica, s->sequences, 1 + s->requests_per_s * waited_s) +
           tail_s;
}

static struct traffic prefill_state(const struct station *station, double load)
{
    const struct replica *r = station->replica;
    struct steps s = {.each_prompt_s = 1 / serving_pool_prompts_per_s(r)};
    s.requests_per_s = load / s.each_prompt_s;
    s.mixed_s = serving_prompts_s(r, 0, 1);
    s.mixed_s = serving_prompts_s(r, 0, double_max(1, s.requests_per_s * s.mixed_s));
    s.mixed_share = double_min(1, s.requests_per_s * s.mixed_s);
    return (struct traffic){load, s.requests_per_s, 0, first_token_s(station, &s)};
}

struct traffic queueing_state(const struct station *station, double load)
{
    if (station->duty == DUTY_PREFILL)
        return prefill_state(station, load);
    const struct replica *r = station->replica;
    struct steps s = {.sequences = double_max(1, load / r->layout.pp)};
    double prompts = load / r->layout.pp * r->tokens_per_step / r->job.output_tokens;
    double step_s;
    if (station->duty == DUTY_DECODE) {
        step_s = s.plain_s = serving_step(r, s.sequences, 0).total_s;
    } else {
        struct steady_steps steady = serving_steady(r, s.sequences, prompts);
        step_s = steady.mean_s;
        s.plain_s = steady.plain_s;
        s.mixed_s = steady.mixed_s;
        s.mixed_share = steady.with_prompts * s.mixed_s / step_s;
        s.each_prompt_s = (step_s - s.plain_s) / prompts / r->layout.pp;
        /* Attention groups read prompts side by side, so a further one may add far less. */
        if (r->layout.attention_dp > 1)
            s.each_prompt_s = double_min(s.each_prompt_s, 1 / serving_max_prompts_per_s(r));
    }
    double tpot_s = step_s / r->tokens_per_step * serving_bubble(r, load);
    s.requests_per_s = load / (r->job.output_tokens * tpot_s);
    return (struct traffic){load, s.requests_per_s,
                            tpot_s + burst_stall_s(&s) / r->job.output_tokens,
                            station->duty == DUTY_BOTH ? first_token_s(station, &s) : 0};
}

/* The highest mean batch. The batch varies like a Poisson count, and must still fit in the cache
 * at two standard deviations above its mean. */
static double highest_load(const struct station *station)
{
    double root = sqrt(1 + station->replica->max_sequences) - 1;
    return station->duty == DUTY_PREFILL ? FULLEST_PREFILL : root * root;
}

struct traffic queueing_limit(const struct station *station, double ttft_s, double tpot_s,
                              double useful_per_s)
{
    struct traffic good = queueing_state(station, IDLE_LOAD);
    if (good.ttft_s > ttft_s || good.tpot_s > tpot_s)
        return (struct traffic){.tpot_s = good.tpot_s, .ttft_s = good.ttft_s};
    double too_high = highest_load(station);
    double load = too_high;
    for (int i = 0; i <= BISECTIONS && good.load < too_high; i++) {
        struct traffic state = queueing_state(station, load);
        if (state.ttft_s <= ttft_s && state.tpot_s <= tpot_s)
            good = state;
        else if (state.requests_per_s < useful_per_s)
            break;
        else
            too_high = load;
        load = good.load > IDLE_LOAD ? sqrt(good.load * too_high) : too_high / (4 << i);
    }
    return good;
}

struct traffic queueing_at_rate(const struct station *station, struct traffic limit,
                                double requests_per_s)
{
    double too_low = IDLE_LOAD;
    struct traffic found = limit;
    for (int i = 0; i < BISECTIONS; i++) {
        struct traffic state = queueing_state(station, sqrt(too_low * found.load));
        if (state.requests_per_s >= requests_per_s)
            found = state;
        else
            too_low = state.load;
    }
    return found;
}
