/* Each prompt adds e to the steps that carry it, so at x requests a second prompts take the share
 * u = x e of the time, and TPOT = decode step / (1 - u). By Little's law the batch is
 * B = x O TPOT. Given B, the two solve in closed form, so the searches here are over B. */
#include "planner/queueing.h"

#include <math.h>

enum { BISECTIONS = 12 };
#define IDLE_SEQUENCES 1e-6

struct traffic queueing_state(const struct replica *replica, double sequences)
{
    double pp = replica->layout.pp;
    double batch = greater(1, sequences / pp);
    double decode_s = serving_step(replica, batch, 0).total_s;
    double own_s = serving_prompts_s(replica, batch, 1);
    double added_s = (own_s - decode_s) / pp;
    double bubble =
        1 + replica->k->serve_pipeline_bubble * (1 - 1 / lesser(pp, greater(1, sequences)));
    double tpot_s =
        (decode_s / replica->tokens_per_step + sequences * added_s / replica->job.output_tokens) *
        bubble;
    double rate = sequences / (replica->job.output_tokens * tpot_s);
    double busy = rate * added_s;
    return (struct traffic){sequences, rate, tpot_s,
                            own_s + decode_s / 2 + own_s * busy / (2 * (1 - busy))};
}

/* The batch swings about its mean like a Poisson count, and two deviations up must still fit. */
static double roomiest_batch(const struct replica *replica)
{
    double root = sqrt(1 + replica->most_sequences) - 1;
    return root * root;
}

struct traffic queueing_limit(const struct replica *replica, double ttft_s, double tpot_s)
{
    struct traffic good = queueing_state(replica, IDLE_SEQUENCES);
    if (good.ttft_s > ttft_s || good.tpot_s > tpot_s)
        return (struct traffic){.tpot_s = good.tpot_s, .ttft_s = good.ttft_s};
    double too_many = roomiest_batch(replica);
    double sequences = too_many;
    for (int i = 0; i <= BISECTIONS && good.sequences < too_many; i++) {
        struct traffic state = queueing_state(replica, sequences);
        if (state.ttft_s <= ttft_s && state.tpot_s <= tpot_s)
            good = state;
        else
            too_many = sequences;
        sequences = sqrt(good.sequences * too_many);
    }
    return good;
}

struct traffic queueing_at_rate(const struct replica *replica, struct traffic limit,
                                double requests_per_s)
{
    double too_few = IDLE_SEQUENCES;
    for (int i = 0; i < BISECTIONS; i++) {
        struct traffic state = queueing_state(replica, sqrt(too_few * limit.sequences));
        if (state.requests_per_s >= requests_per_s)
            limit = state;
        else
            too_few = state.sequences;
    }
    return limit;
}
