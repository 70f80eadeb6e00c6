/* What a plan would save by giving something up. Each figure is from planning afresh. */
#ifndef APP_ANALYSIS_SAVINGS_H
#define APP_ANALYSIS_SAVINGS_H

#include "app/analysis/what_if.h"

struct cut {
    struct lines settings; /* each FIELD=VALUE */
    struct lines losses;   /* what is given up, in words */
    int64_t cents;         /* of the first option's total */
    size_t lever;
    int workload; /* BLANK for all that the lever bears on */
};

/* End with savings_free. */
struct savings {
    int64_t total_cents; /* before any; 0 if nothing can carry the plan */
    bool is_over_budget; /* so that total is without its budget */
    LIST_OF(cut) list;   /* the largest first */
    double target_share; /* NAN if there is none */
    struct cut together; /* the few that reach the target, or come nearest */
};

/* `target_share` may be NAN. A plan over its budget then aims at that. */
struct savings savings_find(const struct question *q, double target_share);
void savings_free(struct savings *savings);

/* For a memo: each lever gets a quick search, and the most promising a full one. The ranking is not
 * empty. */
void savings_word_largest(const struct question *q, struct buffer *out);

struct table savings_table(const struct savings *savings);
/* Whole sentences: how the target is reached, or else the largest saving. */
void savings_verdict(const struct savings *savings, struct buffer *out);
void savings_write_json(const struct savings *savings, FILE *stream);

#endif
