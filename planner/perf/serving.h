/* The time of one step of a serving engine. docs/models.md gives the formulas. */
#ifndef PLANNER_PERF_SERVING_H
#define PLANNER_PERF_SERVING_H

#include "planner/perf/interconnect.h"
#include "planner/perf/roofline.h"
#include "planner/perf/serving_memory.h"

enum serving_part {
    SERVING_DENSE,
    SERVING_EXPERTS,
    SERVING_CACHE,
    SERVING_PROMPT_ATTENTION,
    SERVING_ACTIVATIONS,
    SERVING_COMMUNICATION,
    SERVING_DRAFTS,
    SERVING_OVERHEAD,
    SERVING_PART_COUNT
};
extern const char *const serving_part_names[SERVING_PART_COUNT];

/* A job in one layout on some hardware, with all that does not depend on load worked out once. */
struct replica {
    const struct constants *k;
    const struct hardware *hardware;
    struct serving_job job;
    struct serving_layout layout;
    struct serving_storage storage;
    struct roofline mixers;
    struct roofline dense;
    struct roofline experts;
    struct interconnect net;
    double prompt_tokens;          /* a request's input tokens that the prefix cache lacks */
    double cache_flops;            /* a second, in attention over the cache */
    double prompt_attention_flops; /* a second, in attention over a prompt */
    struct memory_use memory;      /* without the cache */
    double cache_room_bytes;       /* on a chip; negative if the weights do not fit */
    double max_sequences;          /* that the cache and the engine allow at once */
    double tokens_per_step;        /* for each sequence; above 1 with speculation */
    double admission_steps;        /* new requests are let in once in so many steps */
};

struct serving_step {
    double part_s[SERVING_PART_COUNT]; /* they add up to the total */
    double total_s;
    struct step_work work;
};

struct replica replica_new(const struct constants *k, const struct hardware *hardware,
                           const struct serving_job *job, const struct serving_layout *layout);
/* A chip's memory while the replica decodes `sequences`. */
struct memory_use replica_memory(const struct replica *replica, double sequences);
/* A step through all stages that decodes `sequences` and reads `prompt_tokens` of new prompts. */
struct serving_step serving_step(const struct replica *replica, double sequences,
                                 double prompt_tokens);
/* The time to read so many whole prompts, in chunks, beside `sequences` that decode. */
double serving_prompts_s(const struct replica *replica, double sequences, double prompts);
/* The steps of a replica that decodes `sequences` while prompts come at random, a mean of so many
 * for each step. */
struct steady_steps {
    double plain_s;
    double mixed_s;      /* the mean of those with prompts */
    double with_prompts; /* their share of the steps */
    double mean_s;
};
struct steady_steps serving_steady(const struct replica *replica, double sequences, double prompts);
/* What a request's first token takes outside the engine's steps, and in waiting to be let in. */
double serving_intake_s(const struct replica *replica, double plain_step_s);
/* Prompts a second, when the replica does nothing else and its steps are full. */
double serving_max_prompts_per_s(const struct replica *replica);
/* The same for a worker of a prefill pool, which keeps all its stages busy and has to hand each
 * prompt over. */
double serving_pool_prompts_per_s(const struct replica *replica);
/* How much uneven pipeline stages stretch the time between tokens. */
double serving_bubble(const struct replica *replica, double batch);
/* The time to pass a request and its cache from a prefill pool to this replica. */
double serving_handover_s(const struct replica *replica);
bool replica_holds_one_request(const struct replica *replica);

#endif
