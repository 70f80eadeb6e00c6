/* How an option's size, speed and cost come about: a table of section, item, value and basis. */
#ifndef REPORT_EXPLAIN_EXPLANATION_H
#define REPORT_EXPLAIN_EXPLANATION_H

#include "report/describe/describe.h"
#include "report/describe/explanation_items.h"

/* Everything is in the explanation's table, so end with table_free on that. */
struct explanation explanation_of(const struct plan *plan, const struct option *option);
/* Section titles start in the first column, and nothing else does. */
void explanation_to_lines(const struct explanation *explanation, int width, struct lines *out);

/* The same as a tree to drill down: the total, its purchases, their parts, and the inputs of each
 * with their sources. A row belongs to the last one before it that is less deep. */
enum { OUTLINE_DEPTH, OUTLINE_NAME, OUTLINE_VALUE, OUTLINE_BASIS };
struct table explanation_outline(const struct plan *plan, const struct option *option);

/* Whether it is an assumption that the scenario sets or the option uses. */
bool explain_bears_on(const struct plan *plan, const struct option *option,
                      const struct field *field);

/* The sections that size.c and cost.c write. */
void explain_size(struct explanation *e, const struct plan *plan, struct placement at);
void explain_cost(struct explanation *e, const struct plan *plan, const struct option *option);

#endif
