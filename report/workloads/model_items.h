/* What the reports of the kinds that run a model have in common. */
#ifndef REPORT_WORKLOADS_MODEL_ITEMS_H
#define REPORT_WORKLOADS_MODEL_ITEMS_H

#include "report/workloads/workload_report.h"

/* A model's name without its path. A config.json goes by its folder. */
const char *model_short_name(const char *model);
/* Adds ", tp 4" to a layout, unless the degree is 1. */
void layout_add_degree(struct label *layout, const char *name, int degree);
/* "80% range 900 to 1,100", for an estimate that may be out by the factor `spread`. */
struct label range_label(double value, double spread);
/* Closes the `layout` object, and adds `memory_gib`. */
void json_end_layout(struct json_writer *json, const struct size *size);

/* The same after writing the object, for work on replicas. It is empty for a per-token service. */
void json_put_replicas(struct json_writer *json, const struct size *size);
/* Adds ", changing by +3% a month" or the like, if its demand changes. */
void word_growth(const struct workload *workload, struct buffer *out);
/* The chip's limits, with no memory in use and no steps yet. */
struct chip_parts idle_chip_parts(const struct plan *plan, const struct chip *chip,
                                  enum format format);

/* Adds the share of each part of the chip's first step, and then its memory by part. */
void explain_chip_parts(struct explanation *e, const struct chip_parts *parts);
/* The published run that pulls the estimate most, and how far they all move it. */
void explain_nearest_run(struct explanation *e, struct published_runs near,
                         const struct run_conditions *conditions);
/* Adds a layout that lost. `margin` says by how much. */
void explain_runner_up(struct explanation *e, struct label margin, const struct size *size);
/* Adds the command-line flags that start a layout, and frees them. */
void explain_flags(struct explanation *e, const char *title, struct buffer *flags);
/* Adds the figures of the model, the chip and its links, with their sources. */
void explain_inputs(struct explanation *e, const struct model *model,
                    const struct hardware *hardware, enum format format);

#endif
