/* The parts of a short document, such as headings, tables and graphs, and the two formats that
 * write them: HTML and Markdown. All text is given plain; each format escapes it and replaces
 * control characters. */
#ifndef REPORT_FORMAT_MARKUP_H
#define REPORT_FORMAT_MARKUP_H

#include "report/format/table.h"

enum text_role {
    TEXT_TITLE,
    TEXT_HEADING,
    TEXT_PLAIN,
    TEXT_LEAD,
    TEXT_WARNING,
    TEXT_NOTE,
    TEXT_ROLE_COUNT
};

enum { MAX_GRAPH_SERIES = 4, NO_ROW = -1 };

/* Amounts by month. Its text is ours, never a user's. */
struct graph {
    struct label title;
    bool is_lines; /* or else stacked columns */
    struct month start;
    int months; /* at least one */
    int series;
    struct label names[MAX_GRAPH_SERIES];
    const int64_t *cents[MAX_GRAPH_SERIES];
};

/* Each adds to `out`. */
struct markup {
    void (*begin)(struct buffer *out, const char *title);
    void (*text)(struct buffer *out, enum text_role role, const char *text);
    void (*list)(struct buffer *out, const struct lines *items);
    void (*table)(struct buffer *out, const struct table *table, int marked_row);
    /* A framed table whose first column names its rows. */
    void (*box)(struct buffer *out, const struct table *table);
    /* A table of one row, set large. */
    void (*figures)(struct buffer *out, const struct table *table);
    void (*graph)(struct buffer *out, const struct graph *graph);
    /* A line to sign on for each title. The list ends with NULL. */
    void (*blanks)(struct buffer *out, const char *const *titles);
    const char *ending;
};

extern const struct markup html_markup, markdown_markup;

/* A printable copy in which each of the characters in `special` is written by `escape`. */
void markup_add_text(struct buffer *out, const char *text, const char *special,
                     void (*escape)(struct buffer *out, const char *at));
/* The ends of the graph's axis. They are never equal, and 0 lies between them. */
void graph_range(const struct graph *graph, double *low_cents, double *high_cents);
/* 2.5M */
struct label graph_amount(double cents);
void graph_to_svg(const struct graph *graph, struct buffer *out);

#endif
