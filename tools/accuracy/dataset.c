#include "tools/accuracy/dataset.h"

#include <math.h>
#include <stdlib.h>

/* A group of more runs than this weighs only as the fourth root of their number. */
#define INDEPENDENT_RUNS 8.0

const char *cell_named(const struct sheet *sheet, size_t row, const char *name)
{
    return grid_cell(&sheet->grid.items[row], sheet_position(sheet, name));
}

static bool go_together(const struct sample *a, const struct sample *b, enum folding folding)
{
    if (folding == BY_SOURCE && a->benchmark.run->kind == RUN_RL) /* they have one publisher */
        return text_equal(a->benchmark.model->name, b->benchmark.model->name);
    if (folding == BY_SOURCE)
        return text_equal(a->publisher, b->publisher);
    return a->benchmark.chip == b->benchmark.chip &&
           text_equal(a->benchmark.model->name, b->benchmark.model->name);
}

static size_t count_with(const struct dataset *set, const struct sample *one, enum folding folding)
{
    size_t count = 0;
    for (size_t i = 0; i < set->samples.count; i++)
        count += go_together(&set->samples.items[i], one, folding);
    return count;
}

/* The largest group that is left goes to the emptiest fold. */
static void deal(struct dataset *set, enum folding folding)
{
    struct sample *samples = set->samples.items;
    size_t *sizes = alloc_zeroed(set->samples.count, sizeof *sizes);
    size_t filled[FOLDS] = {0};
    for (size_t i = 0; i < set->samples.count; i++)
        sizes[i] = count_with(set, &samples[i], folding);
    for (;;) {
        size_t largest = 0;
        int emptiest = 0;
        for (size_t i = 0; i < set->samples.count; i++)
            largest = sizes[i] > sizes[largest] ? i : largest;
        if (!sizes[largest])
            break;
        for (int fold = 0; fold < FOLDS; fold++)
            emptiest = filled[fold] < filled[emptiest] ? fold : emptiest;
        filled[emptiest] += sizes[largest];
        for (size_t i = 0; i < set->samples.count; i++) {
            if (go_together(&samples[i], &samples[largest], folding)) {
                samples[i].fold[folding] = emptiest;
                sizes[i] = 0;
            }
        }
    }
    free(sizes);
}

static void weigh(struct dataset *set)
{
    for (struct sample *a = set->samples.items; a < set->samples.items + set->samples.count; a++) {
        double alike = 0;
        for (const struct sample *b = set->samples.items;
             b < set->samples.items + set->samples.count; b++)
            alike += go_together(a, b, BY_GROUP) &&
                     a->benchmark.run->weights == b->benchmark.run->weights &&
                     text_equal(a->benchmark.run->engine, b->benchmark.run->engine);
        a->weight =
            pow(double_min(1, INDEPENDENT_RUNS / alike), 0.75) * (a->is_superseded ? 0.5 : 1);
    }
}

bool dataset_load(struct dataset *set, const struct catalog *catalog, const char *path,
                  struct error *err)
{
    if (!runs_file_open(&set->file, catalog, (struct runs_request){path}, err) ||
        !runs_file_check(&set->file, err))
        return false;
    const struct sheet *sheet = &set->file.sheet;
    for (size_t i = 0; i < set->file.count; i++) {
        struct sample sample = {run_row_benchmark(&set->file.rows[i]), cell_named(sheet, i, "id"),
                                cell_named(sheet, i, "publisher"),
                                cell_named(sheet, i, "superseded")[0] != '\0',
                                cell_named(sheet, i, "slow")[0] != '\0'};
        if (!cell_named(sheet, i, "derated")[0]) /* those are not the catalog's chips */
            LIST_APPEND(&set->samples, sample);
    }
    if (!set->samples.count)
        return error_at(err, path, 0, "has no runs");
    weigh(set);
    deal(set, BY_GROUP);
    deal(set, BY_SOURCE);
    return true;
}

void dataset_close(struct dataset *set)
{
    runs_file_close(&set->file);
    free(set->samples.items);
}

int dataset_fold_of(const struct dataset *set, const char *model, const char *chip)
{
    for (const struct sample *s = set->samples.items; s < set->samples.items + set->samples.count;
         s++)
        if (text_equal(s->benchmark.model->name, model) && text_equal(s->benchmark.chip->id, chip))
            return s->fold[BY_GROUP];
    return 0;
}
