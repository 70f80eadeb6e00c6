/* The closed-form queue, against a step-by-step simulation of an engine with the same step times.
 */
#include "planner/perf/queueing.h"
#include "report/catalog/prediction_error.h"
#include "tests/support/support.h"

enum { REQUESTS = 4000, WARM_UP = 400 };

struct request {
    double arrival_s;
    double first_token_s;
    double prompt_left;
    long last_step;
};

/* Requests are admitted, finish their prompts and end in order, since their lengths are equal. */
struct engine_state {
    const struct replica *replica;
    bool decodes;
    struct request requests[REQUESTS];
    int prefilled;
    int ended;
    long step;
    double now_s;
    double ttft_s[REQUESTS];
    double decoding_s;
};

/* Each attention group takes a chunk of the waiting prompts. Returns the tokens taken. */
static double take_prompts(struct engine_state *e, int *finished)
{
    double chunk = e->replica->k->serve_chunk_tokens;
    double room = chunk * e->replica->layout.attention_dp;
    double taken = 0;
    *finished = e->prefilled;
    for (int i = e->prefilled; i < REQUESTS && e->requests[i].arrival_s <= e->now_s &&
                               taken < room && i - e->ended < e->replica->max_sequences;
         i++) {
        double part = double_min(e->requests[i].prompt_left, double_min(chunk, room - taken));
        e->requests[i].prompt_left -= part;
        taken += part;
        *finished += *finished == i && e->requests[i].prompt_left == 0;
    }
    return taken;
}

static void run_step(struct engine_state *e)
{
    if (e->ended == e->prefilled)
        e->now_s = double_max(e->now_s, e->requests[e->prefilled].arrival_s);
    int finished;
    double prompt_tokens = take_prompts(e, &finished);
    e->now_s += serving_step(e->replica, e->prefilled - e->ended, prompt_tokens).total_s;
    e->step++;
    for (; e->prefilled < finished; e->prefilled++) {
        struct request *request = &e->requests[e->prefilled];
        request->first_token_s = e->now_s;
        request->last_step = e->step + (e->decodes ? (long)e->replica->job.output_tokens : 0);
        e->ttft_s[e->prefilled] = e->now_s - request->arrival_s;
    }
    for (; e->ended < e->prefilled && e->requests[e->ended].last_step <= e->step; e->ended++)
        e->decoding_s += e->ended >= WARM_UP ? e->now_s - e->requests[e->ended].first_token_s : 0;
}

static struct traffic simulate(const struct station *station, double requests_per_s)
{
    static struct engine_state e;
    uint64_t seed = 42;
    e = (struct engine_state){.replica = station->replica, .decodes = station->duty == DUTY_BOTH};
    double clock_s = 0;
    for (int i = 0; i < REQUESTS; i++) {
        clock_s -= log(random_share(&seed)) / requests_per_s;
        e.requests[i] =
            (struct request){.arrival_s = clock_s, .prompt_left = e.replica->prompt_tokens};
    }
    while (e.ended < REQUESTS)
        run_step(&e);
    return (struct traffic){
        .tpot_s = e.decoding_s / (REQUESTS - WARM_UP) / e.replica->job.output_tokens,
        .ttft_s = quantile_of(e.ttft_s + WARM_UP, REQUESTS - WARM_UP, station->ttft_share)};
}

static const struct {
    const char *model;
    const char *chip;
    struct serving_layout layout;
    double input_tokens;
    double output_tokens;
    double ttft_s;
    double tpot_s;
    double percentile;
    enum duty duty;
} services[] = {
    {"llama-3.1-70b", "h100", {4, 1, 1, 1}, 2048, 512, 1, 0.033, 0.95, DUTY_BOTH},
    {"llama-3.1-70b", "h100", {4, 1, 1, 1}, 2048, 128, 0.5, 0.1, 0.95, DUTY_BOTH},
    {"llama-3.1-70b", "h100", {4, 1, 1, 1}, 2048, 128, 1, 0.1, 0.99, DUTY_BOTH},
    {"llama-3.1-70b", "h200", {2, 1, 1, 1}, 12000, 300, 5, 0.1, 0.9, DUTY_BOTH},
    {"llama-3.1-8b", "h100", {1, 1, 1, 1}, 500, 200, 0.15, 0.05, 0.95, DUTY_BOTH},
    {"llama-3.1-8b", "l40s", {1, 1, 1, 1}, 2000, 30, 1, 0.2, 0.95, DUTY_BOTH},
    {"llama-3.1-8b", "l40s", {1, 1, 1, 1}, 2000, 100, 0.25, 0.2, 0.5, DUTY_BOTH},
    {"deepseek-v3", "b200", {8, 1, 8, 1}, 2048, 256, 2, 0.08, 0.95, DUTY_BOTH},
    {"deepseek-v3", "gb200", {16, 1, 16, 16}, 1024, 256, 2, 0.12, 0.95, DUTY_BOTH},
    {"llama-3.1-70b", "h100", {2, 1, 1, 1}, 2048, 1, 1, 1, 0.95, DUTY_PREFILL},
    {"deepseek-v3", "gb200", {8, 1, 8, 8}, 2048, 1, 2, 1, 0.95, DUTY_PREFILL},
};

START_TEST(the_formulas_follow_a_simulation_and_the_targets_hold_as_sized)
{
    const struct catalog *catalog = &open_app(NULL)->catalog;
    struct hardware hardware = hardware_describe(catalog_chip(catalog, services[_i].chip), 8, BLANK,
                                                 400, FABRIC_INFINIBAND);
    struct serving_job job = {.model = catalog_model(catalog, services[_i].model),
                              .weights = FORMAT_FP8,
                              .kv_cache = FORMAT_FP8,
                              .memory_share = 0.92,
                              .input_tokens = services[_i].input_tokens,
                              .output_tokens = services[_i].output_tokens};
    struct replica replica = replica_new(&default_constants, &hardware, &job, &services[_i].layout);
    struct station station = {&replica, services[_i].duty, services[_i].percentile};
    struct traffic limit = queueing_limit(&station, services[_i].ttft_s, services[_i].tpot_s, 0);
    ck_assert_double_gt(limit.requests_per_s, 0);
    for (int part = 1; part <= 2; part++) {
        struct traffic formula = queueing_at_rate(&station, limit, limit.requests_per_s / part);
        struct traffic simulated = simulate(&station, formula.requests_per_s);
        ck_assert(simulated.ttft_s > 0.55 * formula.ttft_s &&
                  simulated.ttft_s < 1.3 * formula.ttft_s);
        ck_assert_double_ge(simulated.tpot_s, 0.65 * formula.tpot_s);
        ck_assert_double_le(simulated.tpot_s, 1.2 * formula.tpot_s);
    }
    struct traffic as_sized = simulate(&station, 0.85 * limit.requests_per_s);
    ck_assert(as_sized.ttft_s <= services[_i].ttft_s && as_sized.tpot_s <= services[_i].tpot_s);
}
END_TEST

SUITE(queueing)
{
    tcase_add_loop_test(tests, the_formulas_follow_a_simulation_and_the_targets_hold_as_sized, 0,
                        COUNT_OF(services));
}
