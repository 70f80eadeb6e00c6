#include "report/catalog/prediction_error.h"

#include <math.h>
#include <stdlib.h>

void error_sample_add(struct error_sample *sample, const struct run *run,
                      const struct prediction *prediction, enum metric metric)
{
    double ratio = prediction->value[metric] / run->measured[metric];
    if (!isfinite(ratio))
        return;
    LIST_APPEND(sample, fabs(ratio - 1));
    sample->in_range += fabs(log(ratio)) <= log(prediction->spread[metric]);
}

struct table errors_table(void)
{
    static const struct table_column columns[] = {
        TEXT_COLUMN("measure"), NUMBER_COLUMN("runs"), NUMBER_COLUMN("median_percent"),
        NUMBER_COLUMN("p90_percent"), NUMBER_COLUMN("in_range_percent")};
    return table_new("errors", columns, COUNT_OF(columns));
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile_of(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, ascending);
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    return below + 1 < count
               ? values[below] + (place - (double)below) * (values[below + 1] - values[below])
               : values[below];
}

void error_sample_add_row(struct error_sample *sample, const char *title, struct table *table)
{
    if (sample->count) {
        table_add(table, title);
        table_add_count(table, (int64_t)sample->count);
        table_add_number(table, 100 * quantile_of(sample->items, sample->count, 0.5), 1);
        table_add_number(table, 100 * quantile_of(sample->items, sample->count, 0.9), 1);
        table_add_number(table, 100.0 * (double)sample->in_range / (double)sample->count, 0);
    }
    free(sample->items);
    *sample = (struct error_sample){0};
}
