/* What each kind of workload says about itself in reports.
 *
 * Each row of planner/plan/workload_kinds.def has a file here, named for it, that defines every
 * function declared below: training_summary, training_need and so on. The program does not link
 * if one is missing. No other report asks which kind a workload is. */
#ifndef REPORT_WORKLOADS_WORKLOAD_REPORT_H
#define REPORT_WORKLOADS_WORKLOAD_REPORT_H

#include "base/io/json_writer.h"
#include "planner/perf/memory.h"
#include "planner/perf/roofline.h"
#include "report/describe/explanation_items.h"
#include "report/describe/placement.h"

enum { MAX_STEP_PARTS = 16 };

/* One step of the model on one chip: where its time goes, and the work done in that time. */
struct step_parts {
    const char *name;  /* "decode" */
    struct label load; /* "30.5 sequences" */
    const char *const *part_names;
    int part_count;
    double part_s[MAX_STEP_PARTS];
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

/* How fast a placed workload is, to follow its chips. Both are empty if it has no speed. */
struct speed_words {
    struct label in_comparison; /* ", 12 days" */
    struct label in_memo;       /* ", done in 12.0 days" */
};

/* Adds what the scenario asks for, which may not have been checked yet: "train llama-3.1-8b on 1B
 * tokens". */
typedef void summary_writer(const struct workload *workload, struct buffer *out);
/* Adds the same for an approver, as the start of a sentence that goes on with the dates. */
typedef void need_writer(const struct plan *plan, int workload, struct buffer *out);
/* How a size is split across chips: "dp 8, tp 4, ZeRO-1". Empty if it has no model. */
typedef struct label layout_namer(const struct size *size);
/* Adds how the workload fits at its smallest size, to follow its model's name. Returns the chips
 * that one copy of the model takes, or 0 if it has no model. */
typedef int fit_writer(const struct size *size, struct buffer *out);
/* Adds `layout`, `memory_gib` and the kind's own results to the workload's object. */
typedef void placement_json_writer(const struct plan *plan, struct placement at,
                                   struct json_writer *json);

/* These three are called only for a placement on chips, never for a per-token service. */
typedef struct speed_words speed_namer(const struct plan *plan, struct placement at);
typedef struct chip_parts chip_parts_finder(const struct plan *plan, struct placement at);
/* Adds the items that explain its size. */
typedef void size_explainer(struct explanation *e, struct placement at);

#define WORKLOAD_KIND(id, name, ...)                                                               \
    summary_writer name##_summary;                                                                 \
    need_writer name##_need;                                                                       \
    layout_namer name##_layout_words;                                                              \
    fit_writer name##_fit_words;                                                                   \
    placement_json_writer name##_write_json;                                                       \
    speed_namer name##_speed_words;                                                                \
    chip_parts_finder name##_chip_parts;                                                           \
    size_explainer name##_explain;
#include "planner/plan/workload_kinds.def"
#undef WORKLOAD_KIND

struct workload_report {
    summary_writer *summary;
    need_writer *need;
    layout_namer *layout_words;
    fit_writer *fit_words;
    placement_json_writer *write_json;
    speed_namer *speed_words;
    chip_parts_finder *chip_parts;
    size_explainer *explain;
};
extern const struct workload_report workload_reports[WORKLOAD_KIND_COUNT];

const struct workload_report *report_of(const struct plan *plan, int workload);
struct label describe_layout(enum workload_kind kind, const struct size *size);
/* It has no steps where no model is placed on a chip, as for capacity and a per-token service. */
struct chip_parts chip_parts_of(const struct plan *plan, struct placement at);

#endif
