/* What is trained, and how it is spread over chips. */
#ifndef PLANNER_PERF_TRAINING_JOB_H
#define PLANNER_PERF_TRAINING_JOB_H

#include "planner/catalog/chip.h"
#include "planner/catalog/model.h"
#include "planner/perf/published.h"

enum framework {
    FRAMEWORK_BLANK = BLANK,
    FRAMEWORK_MEGATRON,
    FRAMEWORK_MAXTEXT,
    FRAMEWORK_TORCHTITAN,
    FRAMEWORK_TORCHTUNE,
    FRAMEWORK_FSDP,
    FRAMEWORK_DEEPSPEED,
    FRAMEWORK_NANOTRON,
    FRAMEWORK_OTHER
};
extern const char *const framework_names[];

/* How well a framework's kernels are tuned: fused by hand, compiled as a graph, or run with one
 * Python call for each operation. */
enum software_stack { STACK_TUNED, STACK_COMPILED, STACK_EAGER };

struct framework_traits {
    enum software_stack stack;
    double gradient_bytes;  /* for each parameter */
    double optimizer_bytes; /* for each parameter */
    double logit_bytes;
    int usual_zero;
    bool has_tp;
    bool has_pp;
    bool has_cp;
    bool has_ep;
};
const struct framework_traits *framework_traits(enum framework framework);

struct training_job {
    const struct model *model;
    enum framework framework;
    enum method method;
    enum format precision;
    int seq_len;
    int global_batch;  /* sequences in a step */
    bool keeps_scores; /* attention writes its scores to memory: there is no FlashAttention */
    int max_shards;    /* chips over which state is sharded, or 0 for all; trainer_new sets it */
    struct correction correction;
};

/* The degrees of tensor (tp), pipeline (pp), context (cp) and expert (ep) parallelism. Data
 * parallelism is gpus / (tp x pp x cp), and expert parallelism reuses a stage's chips. */
struct training_layout {
    int gpus;
    int tp;
    int pp;
    int cp;
    int ep;
    int vp; /* pipeline chunks on a chip */
    int micro_batch;
    int zero; /* the ZeRO stage: 1 shards the optimizer, 2 the gradients too, 3 the weights too */
    enum recompute recompute;
    double recomputed_share; /* of the layers; under selective, the share that would save enough */
    enum offload offload;
};

struct run_key training_key(const struct training_job *job, const struct chip *chip);
/* `layout` may be NULL, for any. */
struct run_conditions training_conditions(const struct training_job *job,
                                          const struct training_layout *layout);

double training_dp(const struct training_layout *layout);
double training_micro_batches(const struct training_job *job, const struct training_layout *layout);

/* One chip's part of an average layer. Widths are values for each token. */
struct layer_shard {
    double tokens; /* in a micro-batch */
    double dense_params;
    double expert_params;
    double expert_ways;    /* chips over which a layer's experts are spread */
    double gemm_in_width;  /* what the GEMMs read */
    double gemm_out_width; /* and write */
    double kept_width;     /* what the backward pass needs */
};

struct layer_shard training_shard(const struct training_job *job,
                                  const struct training_layout *layout);

#endif
