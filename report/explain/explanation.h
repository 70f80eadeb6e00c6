/* How an option's size, speed and cost come about: a table of section, item, value and basis. */
#ifndef REPORT_EXPLAIN_EXPLANATION_H
#define REPORT_EXPLAIN_EXPLANATION_H

#include "planner/plan/fields.h"
#include "report/describe/describe.h"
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

/* End with table_free on its table. */
struct explanation explanation_of(const struct plan *plan, const struct option *option);
/* Section titles start in the first column, and nothing else does. */
void explanation_to_lines(const struct explanation *explanation, int width, struct lines *out);

/* The same as a tree to drill down: the total, its purchases, their parts, and the inputs of each
 * with their sources. A row belongs to the last one before it that is less deep. */
enum { OUTLINE_DEPTH, OUTLINE_NAME, OUTLINE_VALUE, OUTLINE_BASIS };
struct table explanation_outline(const struct plan *plan, const struct option *option);

/* For the files that write its parts. */
void explain_section(struct explanation *e, const char *format, ...) PRINTF_LIKE(2, 3);
void explain_item(struct explanation *e, const char *item, struct label value, const char *basis,
                  ...) PRINTF_LIKE(4, 5);
/* These three add to the outline alone: a row, the section's own figure, and under the last item
 * the fields that `text` names. */
void explain_branch(struct explanation *e, int depth, const char *name, const char *value,
                    const char *basis);
void explain_headline(struct explanation *e, struct label value, const char *basis);
void explain_uses(struct explanation *e, const char *text);
/* Whether it is an assumption that the scenario sets or the option uses. */
bool explain_bears_on(const struct plan *plan, const struct option *option,
                      const struct field *field);
void explain_field(const struct plan *plan, const struct field *field,
                   const struct workload *workload, struct buffer *value, struct buffer *source);
void explain_size(struct explanation *e, const struct plan *plan, struct placement at);
void explain_cost(struct explanation *e, const struct plan *plan, const struct option *option);

#endif
