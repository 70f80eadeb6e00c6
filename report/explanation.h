/* How an option's size, speed and cost come about: a table of section, item, value and basis. */
#ifndef REPORT_EXPLANATION_H
#define REPORT_EXPLANATION_H

#include "report/table.h"
#include "report/words.h"

struct explanation {
    struct table table;
    const char *section; /* the one that items now go to */
};

/* End with table_free on its table. */
struct explanation explanation_of(const struct plan *plan, const struct option *option);
/* Section titles start in the first column, and nothing else does. */
void explanation_to_lines(const struct explanation *explanation, int width, struct lines *out);

/* For the files that write its parts. */
void explain_section(struct explanation *e, const char *format, ...) PRINTF_LIKE(2, 3);
void explain_item(struct explanation *e, const char *item, struct label value, const char *basis,
                  ...) PRINTF_LIKE(4, 5);
void explain_size(struct explanation *e, const struct plan *plan, struct placement at);
void explain_cost(struct explanation *e, const struct plan *plan, const struct option *option);

#endif
