/* A closed loop has a fixed number of clients, so the batch is known: it is the clients of one
 * replica, or as many as its cache holds while the rest queue. The batch gives the time per
 * token, and throughput follows by Little's law.
 *
 * run_together is for replicas that read their own prompts, which stalls their decoding.
 * run_apart is for a deployment with a separate pool of chips for prompts. */
#include "planner/perf/closed_loop.h"

#include <math.h>

enum { SECANT_STEPS = 24 };

/* Requests that end together start together, so their prompts arrive in bunches. Returns how
 * many prompts are ahead of the average one. Long prompts break a bunch up, and varied lengths
 * scatter it. */
static double prompts_ahead(const struct replica *r, struct closed_loop loop, double batch)
{
    const struct constants *k = r->k;
    double others = (batch - 1) / 2;
    double lasting =
        r->job.engine == ENGINE_SGLANG ? k->serve_bunch_share_sglang : k->serve_bunch_share;
    double tokens = loop.has_fixed_lengths ? k->serve_bunch_tokens : k->serve_bunch_tokens_varied;
    lasting = loop.has_fixed_lengths ? lasting : k->serve_bunch_share_varied;
    return others * (lasting + (1 - lasting) / (1 + others * r->prompt_tokens /
                                                        (r->layout.attention_dp * tokens)));
}

static struct loop_result run_together(const struct replica *r, struct closed_loop loop)
{
    bool is_offline = isnan(loop.concurrency);
    double waiting =
        is_offline ? (double)INFINITY : double_max(1, loop.concurrency / loop.replicas);
    double pp = r->layout.pp;
    double output = r->job.output_tokens;
    double batch = double_max(1, double_min(waiting, r->max_sequences));
    double sequences = double_max(1, batch / pp);
    double ahead = is_offline ? 0 : prompts_ahead(r, loop, batch);
    double chunk = r->k->serve_chunk_tokens * r->layout.attention_dp;
    if (!is_offline)
        chunk =
            double_min(chunk, r->prompt_tokens *
                                  double_max(1 + ahead, sequences * r->tokens_per_step / output));
    double decode_s = serving_step(r, sequences, 0).total_s;
    double mixed_s = serving_step(r, sequences, chunk).total_s;
    double steps_a_prompt = r->prompt_tokens / chunk / pp;
    double tpot_s = (decode_s / r->tokens_per_step +
                     (batch - 1 - ahead) * (mixed_s - decode_s) * steps_a_prompt / output) *
                    serving_bubble(r, batch);
    double first_s = serving_intake_s(r, decode_s) + serving_prompts_s(r, sequences, 1) +
                     ahead * mixed_s * steps_a_prompt + decode_s * double_min(1, batch - 1);
    /* Varied lengths scatter all but the first wave, and prompts then come as real traffic's do. */
    if (!is_offline && !loop.has_fixed_lengths && batch - 1 > ahead) {
        double prompts = (batch - 1 - ahead) / pp * r->tokens_per_step / output;
        tpot_s = serving_steady(r, sequences, prompts).mean_s / r->tokens_per_step *
                 serving_bubble(r, batch);
        first_s = serving_intake_s(r, decode_s) + serving_prompts_s(r, sequences, 1) +
                  ahead / pp / serving_max_prompts_per_s(r) +
                  tpot_s * r->tokens_per_step * double_min(1, batch - 1);
    }
    double life_s = first_s + output * tpot_s;
    double queue_s = is_offline ? 0 : (waiting / batch - 1) * life_s;
    return (struct loop_result){
        double_min(loop.replicas * batch, is_offline ? (double)INFINITY : loop.concurrency) *
            output / life_s,
        first_s + queue_s, tpot_s};
}

/* One worker of the prefill pool. Unless the run says, it has the fewest chips, as a power of two,
 * that hold the weights with a fifth of their memory to spare. */
static struct replica prefill_worker(const struct replica *decoder, struct closed_loop loop)
{
    for (int tp = int_max(1, int_min(loop.prefill_tp, loop.prefill_gpus));; tp *= 2) {
        int ways = model_is_moe(decoder->job.model) ? tp : 1;
        struct serving_layout layout = {.tp = tp, .pp = 1, .ep = ways, .attention_dp = ways};
        struct replica worker = replica_new(decoder->k, decoder->hardware, &decoder->job, &layout);
        if (loop.prefill_tp > 0 || tp * 2 > loop.prefill_gpus ||
            worker.memory.bytes[MEMORY_WEIGHTS] <=
                0.8 * memory_usable_bytes(decoder->k, decoder->hardware->chip))
            return worker;
    }
}

static double decode_tpot_s(const struct replica *r, double batch)
{
    return serving_step(r, double_max(1, batch / r->layout.pp), 0).total_s / r->tokens_per_step *
           serving_bubble(r, batch);
}

/* With a prefill pool, prompts never stall decoding. The secant method finds the largest batch that
 * both the pool and the clients can keep filled. */
static struct loop_result run_apart(const struct replica *r, struct closed_loop loop)
{
    struct replica worker = prefill_worker(r, loop);
    double pool_per_s = serving_pool_prompts_per_s(&worker) * loop.prefill_gpus / worker.layout.tp;
    bool is_offline = isnan(loop.concurrency);
    double clients = is_offline ? (double)INFINITY : loop.concurrency;
    double first_s = serving_intake_s(&worker, 0) + serving_prompts_s(&worker, 0, 1) +
                     serving_handover_s(r) +
                     (is_offline ? 0 : r->k->serve_bunch_share_pool * (clients - 1) / pool_per_s);
    double output = r->job.output_tokens;
    double low = 0;
    double high = double_max(1, double_min(r->max_sequences, clients / loop.replicas));
    /* How far a batch is from what the pool and the clients allow is nearly linear in the batch. */
    double low_excess = -1;
    double high_excess = 0;
    for (int i = 0; i < SECANT_STEPS; i++) {
        double batch =
            i ? (low * high_excess - high * low_excess) / (high_excess - low_excess) : high;
        double per_s = loop.replicas * batch / (output * decode_tpot_s(r, batch));
        double excess =
            double_max(per_s / pool_per_s, (loop.replicas * batch + per_s * first_s) / clients) - 1;
        if (fabs(excess) < 1e-7 || (i == 0 && excess < 0) || i == SECANT_STEPS - 1) {
            high = batch;
            break;
        }
        *(excess < 0 ? &high_excess : &low_excess) *= i ? 0.75 : 1; /* so that both ends move */
        *(excess < 0 ? &low : &high) = batch;
        *(excess < 0 ? &low_excess : &high_excess) = excess;
    }
    double tpot_s = decode_tpot_s(r, high);
    double per_s = loop.replicas * high / (output * tpot_s);
    return (struct loop_result){
        per_s * output,
        is_offline ? first_s : double_max(first_s, clients / per_s - output * tpot_s), tpot_s};
}

struct loop_result closed_loop_run(const struct replica *replica, struct closed_loop loop)
{
    struct loop_result result =
        loop.prefill_gpus ? run_apart(replica, loop) : run_together(replica, loop);
    if (!loop.has_fixed_lengths && loop.concurrency > 1)
        result.output_tokens_per_s *= replica->k->serve_loop_share;
    return result;
}
