/* The figures behind an explanation's charts: cost, time and memory by part, and the roofline. */
#ifndef REPORT_EXPLAIN_PARTS_H
#define REPORT_EXPLAIN_PARTS_H

#include "planner/perf/intensity.h"
#include "report/describe/describe.h"

/* An option's cash, cut two ways. Each adds up to its total. */
struct cost_parts {
    int64_t by_category_cents[CATEGORY_COUNT];
    int64_t by_workload_cents[MAX_WORKLOADS];
    int64_t shared_cents; /* of no one workload */
};
struct cost_parts cost_parts_of(const struct plan *plan, const struct option *option);

struct step_parts {
    const char *name;  /* "decode" */
    struct label load; /* "30.5 sequences" */
    const char *const *part_names;
    int part_count;
    double part_s[TRAINING_PART_COUNT];
    double total_s;
    struct step_work work;
};

/* One chip, or one MIG slice, at a workload's peak. */
struct chip_parts {
    struct memory_use memory;
    double usable_bytes;
    enum format arithmetic;
    double peak_flops; /* these two are the data sheet's */
    double peak_bytes_per_s;
    int step_count;
    struct step_parts steps[2]; /* the training step, or decode and prefill */
};
/* With no steps for capacity and for a per-token service, where no model is placed on a chip. */
struct chip_parts chip_parts_of(const struct plan *plan, struct placement at);

#endif
