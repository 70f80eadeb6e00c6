/* Models and predictions as tables. */
#ifndef REPORT_CATALOG_PREDICTION_TABLES_H
#define REPORT_CATALOG_PREDICTION_TABLES_H

#include "base/sheet/grid.h"
#include "planner/perf/calibration.h"
#include "report/format/table.h"

/* One row, of the model's sizes and shape. */
struct table model_table(const struct model *model);
void model_to_lines(const struct model *model, struct lines *out);

/* A row of a runs file, and what is predicted for it. */
struct predicted_row {
    const struct grid_row *cells;
    const struct run *run;
    struct prediction prediction;
    const char *fault; /* why it has no figures, or NULL */
};

/* Each row as it came, then predicted_, low_ and high_ of each metric, and a warning. */
struct table predictions_table(const struct grid_row *header, const struct predicted_row *rows,
                               size_t count, enum run_kind kind);
/* For people: the run in brief, and its figures rounded. */
struct table predictions_brief(const struct predicted_row *rows, size_t count, enum run_kind kind);
/* Has no rows if nothing was measured. */
struct table predictions_errors(const struct predicted_row *rows, size_t count);

/* A row for each chip and kind of work that is calibrated. */
struct table calibration_table(const struct calibration *calibration);

#endif
