/* The published runs of one kind, as samples to fit and to test on. */
#ifndef TOOLS_ACCURACY_DATASET_H
#define TOOLS_ACCURACY_DATASET_H

#include "app/runs_file.h"

/* Runs are left out in folds, each of whole model-and-chip groups or of whole publishers. */
enum { FOLDS = 6 };
enum folding { BY_GROUP, BY_SOURCE, FOLDINGS };

struct sample {
    struct benchmark benchmark;
    const char *id;
    const char *publisher;
    bool is_superseded; /* the same configuration has a later run */
    bool is_slow;       /* one of a sweep's poor layouts, which tells only of memory */
    double weight;      /* less in a large group, whose runs are not independent */
    int fold[FOLDINGS];
};

/* Start from {0}, and end with dataset_close. */
struct dataset {
    struct runs_file file;
    LIST_OF(sample) samples;
};

bool dataset_load(struct dataset *set, const struct catalog *catalog, const char *path,
                  struct error *err);
void dataset_close(struct dataset *set);
/* The fold that has the runs of a model on a chip; any if there are none. */
int dataset_fold_of(const struct dataset *set, const char *model, const char *chip);
/* A cell of a sheet's data row by its heading; empty if there is no such column. */
const char *cell_named(const struct sheet *sheet, size_t row, const char *name);

#endif
