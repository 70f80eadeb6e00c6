/* A table of measured runs, for `predict` and `calibrate`. Each row is matched with its model
 * and chip, and checked against the performance model. A second table may give the shapes of the
 * models. */
#ifndef APP_RUNS_FILE_H
#define APP_RUNS_FILE_H

#include "base/index.h"
#include "base/sheet/sheet.h"
#include "planner/catalog/catalog.h"
#include "planner/perf/benchmark.h"

struct run_row {
    struct run run;
    struct model model;
    bool has_model;
    const struct chip *chip;
    const struct model *shape; /* the row of the shapes file that it uses, or NULL */
    int month;                 /* of its date, or 0 */
    const char *fault;         /* why it cannot be predicted, or NULL */
};

/* A row for each data row of the sheet. Start from {0}, and end with runs_file_close. */
struct runs_file {
    struct sheet sheet;
    struct sheet shapes_sheet;
    struct model *shapes;
    struct run_row *rows;
    size_t count;
    enum run_kind kind;
    bool is_from_tool; /* a load generator wrote it */
    struct lines notes;
    struct index first_rows; /* by the name of their model */
};

struct runs_request {
    const char *path;        /* a table of runs, or a load generator's result */
    const char *shapes_path; /* may be NULL; its models hide built-in ones of the same name */
    struct texts settings;   /* each COLUMN=VALUE, for the cells that are blank */
};

/* A cell that cannot be read is an error. A row that cannot be modelled has a fault. */
bool runs_file_open(struct runs_file *file, const struct catalog *catalog,
                    struct runs_request request, struct error *err);
void runs_file_close(struct runs_file *file);

/* The row as a benchmark to predict, with no calibration applied. */
struct benchmark run_row_benchmark(const struct run_row *row);
/* The first fault, as an error with its place. True if there is none. */
bool runs_file_check(const struct runs_file *file, struct error *err);

#endif
