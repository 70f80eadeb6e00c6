/* What a comparison says of each option: a table of aspects, each with the function that fills its
 * cell. comparison.c lays them out. */
#ifndef REPORT_RANKING_COMPARISON_ROWS_H
#define REPORT_RANKING_COMPARISON_ROWS_H

#include "planner/ledger/cash.h"
#include "planner/rank/breakeven.h"
#include "report/explain/parts.h"
#include "report/format/table.h"

/* The price of an option's lead at which it ties with another. */
struct level {
    const struct option *against; /* NULL if there is none */
    double factor;                /* on all of the lead's prices; NAN if none makes them tie */
    int64_t micros;               /* its hourly rate, or a system's price; or BLANK */
};

/* An option, with the figures that several aspects share. */
struct compared_option {
    const struct plan *plan;
    const struct option *option;
    const struct catalog *withdrawn;
    bool for_reading;
    int64_t cheapest_cents; /* the lowest added value of those compared */
    struct level
        rival; /* for a quote, the best option without it; else the cheapest of the others */
    struct level first; /* against option 1, if that costs less */
    struct cash cash;
    struct cost_parts parts;
    int index; /* of the category or the term, in a column that is one of many */
};

enum aspect_kind { ASPECT_SINGLE, ASPECT_CATEGORIES, ASPECT_TERMS };

/* A column, or for the last two kinds, a column for each. */
struct aspect {
    const char *title; /* for reading; NULL leaves it out */
    const char *key;   /* in the exact form; NULL leaves it out */
    enum aspect_kind kind;
    /* It has one of these: `write` for words, `add` for a figure. Adding nothing leaves a blank. */
    void (*write)(const struct compared_option *compared, struct buffer *out);
    void (*add)(const struct compared_option *compared, struct table *cells);
};
extern const struct aspect aspects[];
extern const size_t aspect_count;

#endif
