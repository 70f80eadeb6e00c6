/* One benchmark run, of training, serving or reinforcement learning: its conditions, and perhaps
 * what was measured. */
#ifndef PLANNER_CATALOG_MEASURED_RUN_H
#define PLANNER_CATALOG_MEASURED_RUN_H

#include "planner/catalog/chip.h"

enum run_kind { RUN_BLANK = BLANK, RUN_TRAINING, RUN_SERVING, RUN_RL, RUN_EMBEDDING };

enum method { METHOD_BLANK = BLANK, METHOD_FULL, METHOD_LORA, METHOD_QLORA };
extern const char *const method_names[];

enum recompute { RECOMPUTE_BLANK = BLANK, RECOMPUTE_NONE, RECOMPUTE_SELECTIVE, RECOMPUTE_FULL };
extern const char *const recompute_names[];

/* What is kept in the host's memory instead of the chip's. A set of two bits. */
enum offload {
    OFFLOAD_BLANK = BLANK,
    OFFLOAD_NONE,
    OFFLOAD_OPTIMIZER,
    OFFLOAD_ACTIVATIONS,
    OFFLOAD_BOTH
};
extern const char *const offload_names[];

enum metric {
    METRIC_TRAINING_SPEED,
    METRIC_MEMORY,
    METRIC_SERVING_SPEED,
    METRIC_TTFT,
    METRIC_TPOT,
    METRIC_COUNT
};

struct metric_traits {
    const char *column;
    const char *title;
    enum run_kind kind;
};
extern const struct metric_traits metrics[METRIC_COUNT];
bool run_kind_has_metric(enum run_kind kind, enum metric metric);
extern const char *const run_kind_names[];

struct run {
    enum run_kind kind;
    const char *model;
    const char *model_config; /* the text of its config.json, in a stored run that named one */
    const char *chip;
    int gpus;
    int scale_up_domain;
    double network_gbps_per_gpu;
    int tp;
    int pp;
    int ep;

    const char *framework;
    enum format precision;
    enum method method;
    int seq_len;
    int global_batch;
    int micro_batch;
    int cp;
    int vp;
    int zero;
    enum recompute recompute;
    enum offload offload;
    enum answer flash_attention;

    const char *engine;
    int attention_dp;
    enum format weights;
    enum format kv_cache;
    double input_tokens;
    double output_tokens;
    double concurrency; /* over the whole deployment; blank if all requests were queued at once */
    enum answer fixed_lengths;
    const char *speculative;
    int prefill_gpus;
    int prefill_tp;
    double request_rate; /* a second, if they arrived by the clock and not as others ended */
    double prefix_hit_share;

    int rollouts_per_step;
    double mean_seq_len;
    double max_seq_len;
    int generation_tp;
    const char *policy; /* "on", or how far "off" */

    double measured[METRIC_COUNT];
};

extern const struct record_type run_record;
const char *metric_title(enum metric metric, enum run_kind kind);

#endif
