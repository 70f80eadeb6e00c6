/* What is served, and how one replica is spread over chips. */
#ifndef PLANNER_PERF_SERVING_JOB_H
#define PLANNER_PERF_SERVING_JOB_H

#include "planner/catalog/hardware.h"
#include "planner/catalog/model.h"
#include "planner/perf/published.h"

enum engine {
    ENGINE_BLANK = BLANK,
    ENGINE_VLLM,
    ENGINE_SGLANG,
    ENGINE_TRTLLM,
    ENGINE_NEURON,
    ENGINE_JETSTREAM,
    ENGINE_OTHER
};
extern const char *const engine_names[];

enum speculation {
    SPECULATION_BLANK = BLANK,
    SPECULATION_NONE,
    SPECULATION_MTP,
    SPECULATION_EAGLE,
    SPECULATION_DRAFT
};
extern const char *const speculation_names[];

struct serving_job {
    const struct model *model;
    enum engine engine;
    enum format weights;
    enum format kv_cache;
    enum speculation speculation;
    double input_tokens;
    double output_tokens;
    double prefix_hit_share; /* of a prompt's tokens that are already in the cache */
    double acceptance;       /* of a drafted token */
    double memory_share;     /* of a chip's, that the engine takes */
    struct correction correction;
    /* The runs that pull its speed, and the time per token about which it will work. */
    struct published_runs near;
    double tpot_s;
    double admission_wait_s; /* the longest that requests may be left to gather; 0 for any time */
};

/* A replica has `pp` pipeline stages of `tp` chips each. Within a stage, attention runs in
 * `attention_dp` groups and is split tp / attention_dp ways in each. The experts are spread over
 * `ep` groups, and each is split tp / ep ways. */
struct serving_layout {
    int tp;
    int pp;
    int ep;
    int attention_dp;
};

/* The tokens that speculative decoding drafts in each step. 0 without it. */
int serving_drafts(const struct serving_job *job);
/* The drafter's weights and time, as a share of the model's. A drafter is one extra layer or a
 * small model. 0 without speculation. */
double serving_draft_share(const struct constants *k, const struct serving_job *job);
/* How one class of weights is held. */
struct stored_weights {
    double bytes_each;
    enum format format; /* that most of them are in */
};
struct serving_storage {
    struct stored_weights mixers;
    struct stored_weights dense;
    struct stored_weights experts;
    int block; /* the side of a block of weights with one scale, which no split may cut; or 0 */
};
/* As the checkpoint has them if it is in the job's format, and else as is usual for that format. */
struct serving_storage serving_storage(const struct serving_job *job);
/* One chip's share, over all stages. */
double serving_mixer_params(const struct serving_job *job, const struct serving_layout *layout);
double serving_dense_params(const struct serving_job *job, const struct serving_layout *layout);

struct run_key serving_key(const struct serving_job *job, const struct chip *chip);
/* `is_apart` says whether prompts have a pool of their own, and may be blank. */
struct run_conditions serving_conditions(const struct serving_job *job,
                                         const struct serving_layout *layout, enum answer is_apart);

/* Why published runs say little about the layout, or NULL. */
const char *serving_doubt_of(const struct hardware *hardware, const struct serving_layout *layout);

#endif
