/* One plan against one or two others, with each change split into price, quantity and mix. */
#ifndef REPORT_FINANCE_DIFF_H
#define REPORT_FINANCE_DIFF_H

#include "finance/price_volume_mix.h"
#include "report/format/table.h"

enum { MAX_DIFFED = 3 };

struct diff_side {
    const char *key;   /* for programs: "from", "to", "same-choice" or "best-today" */
    const char *title; /* "fy27, approved 2026-12-25" */
    const struct book *book;
    struct book own; /* what `book` points to, unless that is borrowed */
};

/* Each later side is compared with the first. Start from {0}, and end with diff_free. It points
 * into itself, so never copy it.
 */
struct diff {
    struct diff_side sides[MAX_DIFFED];
    int count;
    struct lines notes; /* its arena holds the titles too */
};

/* The first borrows the book, and the second takes it. Both copy the title. */
void diff_borrow(struct diff *diff, const char *key, const char *title, const struct book *book);
void diff_take(struct diff *diff, const char *key, const char *title, struct book book);
void diff_free(struct diff *diff);

/* Lines that start in the first column are headings. */
void diff_to_lines(const struct diff *diff, int width, struct lines *out);
/* A row for each product of each comparison, and no totals. */
struct table diff_table(const struct diff *diff);
void diff_write_json(const struct diff *diff, FILE *stream);
/* The first comparison's three effects and their sum: a name, an amount and a meaning. */
struct table diff_effects(const struct diff *diff);

#endif
