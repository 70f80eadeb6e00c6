/* An explanation while it is written, and the calls that add to it.
 *
 * It is built in two forms at once. The table is the flat list of `gpuplan explain`: section, item,
 * value and basis. The outline is the tree that the screen unfolds, which also has each figure's
 * inputs under it. */
#ifndef REPORT_DESCRIBE_EXPLANATION_ITEMS_H
#define REPORT_DESCRIBE_EXPLANATION_ITEMS_H

#include "planner/plan/fields.h"
#include "planner/plan/plan.h"
#include "report/format/table.h"

/* A row of the outline. All of it is in the table's arena. */
struct branch {
    int depth;
    const char *name;
    const char *value;
    const char *basis;
    struct branch *next;
};

struct explanation {
    struct table table;
    /* The rest is for writing it. */
    const struct plan *plan;
    const char *section;             /* the one that items now go to */
    const struct workload *workload; /* that the section is about, or NULL */
    struct branch *first;
    struct branch *last;    /* the next goes after this */
    struct branch *heading; /* the section's */
    int section_depth;
    int item_depth; /* of the last item */
};

/* Starts a section, in both forms. */
void explain_section(struct explanation *e, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds a figure and how it is worked out, in both forms. An item whose name starts with a space is
 * a part of the item above it. */
void explain_item(struct explanation *e, const char *item, struct label value, const char *basis,
                  ...) PRINTF_LIKE(4, 5);

/* Adds a row to the outline alone. */
void explain_branch(struct explanation *e, int depth, const char *name, const char *value,
                    const char *basis);
/* Gives the section's own row of the outline a figure. */
void explain_headline(struct explanation *e, struct label value, const char *basis);
/* Lists, under the last item of the outline, each scenario field whose name occurs in `text`. */
void explain_uses(struct explanation *e, const char *text);

struct label explain_percent(double share); /* "12.5%" */
/* Adds a field's value, or "auto", and where that comes from. */
void explain_field(const struct plan *plan, const struct field *field,
                   const struct workload *workload, struct buffer *value, struct buffer *source);

#endif
