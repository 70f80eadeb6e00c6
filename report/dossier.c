#include "report/dossier.h"

#include <stdlib.h>

const char *const topic_names[] = {"standing", "reason", "break-even", "risk", NULL};
const char *const prominence_names[] = {"chart", "memo", "workbook", NULL};

#define NOTE(member, kind) COLUMN(dossier_note, member, COLUMN_##kind)
static const struct column note_columns[] = {
    {NOTE(topic, CHOICE), .required = true, .choices = topic_names},
    {NOTE(text, TEXT)},
};

#define OPTION(member, kind) COLUMN(dossier_option, member, COLUMN_##kind)
static const struct column option_columns[] = {
    {OPTION(rank, WHOLE), .required = true},
    {OPTION(prominence, CHOICE), .required = true, .choices = prominence_names},
    {OPTION(name, TEXT)},
    {OPTION(description, TEXT)},
    {OPTION(gpus, WHOLE)},
    {OPTION(total_cents, SIGNED)},
    {OPTION(present_value_cents, SIGNED)},
    {OPTION(resale_cents, SIGNED)},
    {OPTION(verdict, TEXT)},
};

#define POINT(member, kind) COLUMN(dossier_point, member, COLUMN_##kind)
static const struct column point_columns[] = {
    {POINT(rank, WHOLE), .required = true},
    {POINT(month, DATE), .required = true},
    {POINT(cumulative_cents, SIGNED)},
};

#define WORKLOAD(member, kind) COLUMN(dossier_workload, member, COLUMN_##kind)
static const struct column workload_columns[] = {
    {WORKLOAD(name, TEXT)},
    {WORKLOAD(need, TEXT)},
    {WORKLOAD(sizing, TEXT)},
};

#define ASSUMPTION(member, kind) COLUMN(dossier_assumption, member, COLUMN_##kind)
static const struct column assumption_columns[] = {
    {ASSUMPTION(name, TEXT)}, {ASSUMPTION(title, TEXT)},  {ASSUMPTION(value, TEXT)},
    {ASSUMPTION(unit, TEXT)}, {ASSUMPTION(source, TEXT)}, {ASSUMPTION(is_key, ANSWER)},
};

#define PRICE(member, kind) COLUMN(dossier_price, member, COLUMN_##kind)
static const struct column price_columns[] = {
    {PRICE(rank, WHOLE), .required = true},
    {PRICE(provider, TEXT)},
    {PRICE(item, TEXT)},
    {PRICE(purchase, TEXT)},
    {PRICE(category, TEXT)},
    {PRICE(unit, TEXT)},
    {PRICE(low_micros, SIGNED)},
    {PRICE(high_micros, SIGNED)},
    {PRICE(as_of, DATE)},
    {PRICE(source, TEXT)},
};

#define RECORD(part)                                                                               \
    const struct record_type dossier_##part##_record = {"dossier_" #part "s", part##_columns,      \
                                                        COUNT_OF(part##_columns),                  \
                                                        sizeof(struct dossier_##part)}
RECORD(note);
RECORD(option);
RECORD(point);
RECORD(workload);
RECORD(assumption);
RECORD(price);

void dossier_free(struct dossier *dossier)
{
    free(dossier->notes.items);
    free(dossier->options.items);
    free(dossier->points.items);
    free(dossier->workloads.items);
    free(dossier->assumptions.items);
    free(dossier->prices.items);
    arena_free(&dossier->arena);
    *dossier = (struct dossier){0};
}

const struct dossier_option *dossier_option_ranked(const struct dossier *dossier, int rank)
{
    for (size_t i = 0; i < dossier->options.count; i++)
        if (dossier->options.items[i].rank == rank)
            return &dossier->options.items[i];
    return NULL;
}

struct table dossier_options_table(const struct dossier *dossier, const char *name, size_t top)
{
    static const struct table_column columns[] = {
        NUMBER_COLUMN("rank"),       TEXT_COLUMN("option"),      TEXT_COLUMN("purchases"),
        NUMBER_COLUMN("gpus"),       NUMBER_COLUMN("total_usd"), NUMBER_COLUMN("present_value_usd"),
        NUMBER_COLUMN("resale_usd"), TEXT_COLUMN("verdict")};
    struct table table = table_new(name, columns, COUNT_OF(columns));
    for (size_t i = 0; i < dossier->options.count && i < top; i++) {
        const struct dossier_option *option = &dossier->options.items[i];
        table_addf(&table, "%d", option->rank);
        table_add(&table, option->name);
        table_add(&table, option->description);
        table_addf(&table, "%d", option->gpus);
        table_add(&table, money_cents_plain(option->total_cents).text);
        table_add(&table, money_cents_plain(option->present_value_cents).text);
        table_add(&table, money_cents_plain(-option->resale_cents).text);
        table_add(&table, option->verdict);
    }
    return table;
}

const struct dossier_point *dossier_curve(const struct dossier *dossier, int rank, int *count)
{
    const struct dossier_point *first = NULL;
    *count = 0;
    for (size_t i = 0; i < dossier->points.count; i++) {
        if (dossier->points.items[i].rank != rank ||
            (first && first + *count != &dossier->points.items[i]))
            continue;
        first = first ? first : &dossier->points.items[i];
        ++*count;
    }
    return first;
}
