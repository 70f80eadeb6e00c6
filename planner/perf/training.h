/* The time of a training step under benchmark conditions. docs/models.md gives the formulas. */
#ifndef PLANNER_PERF_TRAINING_H
#define PLANNER_PERF_TRAINING_H

#include "planner/perf/interconnect.h"
#include "planner/perf/roofline.h"
#include "planner/perf/training_job.h"

enum training_part {
    TRAINING_GEMM,
    TRAINING_ATTENTION,
    TRAINING_ELEMENTWISE,
    TRAINING_HEAD,
    TRAINING_TENSOR_PARALLEL,
    TRAINING_CONTEXT_PARALLEL,
    TRAINING_EXPERT_PARALLEL,
    TRAINING_DATA_PARALLEL,
    TRAINING_PIPELINE,
    TRAINING_OPTIMIZER,
    TRAINING_OFFLOAD,
    TRAINING_OVERHEAD,
    TRAINING_PART_COUNT
};
extern const char *const training_part_names[TRAINING_PART_COUNT];

/* A job on some hardware, with all that does not depend on the layout worked out once. */
struct trainer {
    const struct constants *k;
    const struct hardware *hardware;
    struct training_job job;
    enum software_stack stack;
    struct roofline roofline;
    struct interconnect net;
    double attention_flops; /* a second */
    double tp_exposed;      /* share of tensor-parallel time that is not hidden, inside a domain */
};

struct training_step {
    double part_s[TRAINING_PART_COUNT]; /* they add up to the total */
    double total_s;
    struct step_work work;
    double tokens_per_s_per_gpu;
};

struct trainer trainer_new(const struct constants *k, const struct hardware *hardware,
                           const struct training_job *job);
struct training_step training_step(const struct trainer *trainer,
                                   const struct training_layout *layout);

/* A lower bound that lets a search skip a layout. Given the layout on one replica with no
 * recomputation, it is the slowest stage's time for a micro-batch. No step of that layout, on
 * any number of replicas, is shorter than this times training_turns. */
double training_stage_floor_s(const struct trainer *trainer, const struct training_layout *layout);
/* A step's length in stage times: one for each micro-batch, and the idle ones of the pipeline's
 * bubble. */
double training_turns(const struct training_job *job, const struct training_layout *layout);

#endif
