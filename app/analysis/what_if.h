/* Questions that are answered by ranking a changed scenario again. */
#ifndef APP_ANALYSIS_WHAT_IF_H
#define APP_ANALYSIS_WHAT_IF_H

#include "app/app.h"
#include "report/format/table.h"

struct question {
    const struct app *app;
    const struct result *result;
    bool for_reading; /* tables get short headings and fewer decimals, for people */
};

/* The ranking after FIELD=VALUE. NULL after an error. */
struct result *what_if(const struct question *q, const char *field, const char *value,
                       enum ranking_depth depth, struct error *err);
/* The same after any changes. It takes from the plan in question whatever sizes still hold. */
struct result *what_if_changed(const struct question *q, const struct scenario *changed,
                               enum ranking_depth depth, struct error *err);
/* Tells the app's watcher, if it has one, that so many of some steps are done. */
void what_if_tell(const struct question *q, size_t done, size_t count);
/* NULL if there is no option. `result` may be NULL. */
const struct option *what_if_winner(const struct result *result);
/* digits x 10^exponent */
double what_if_decimal(double digits, int exponent);
/* To that many significant figures, so that the values tried are ones that a person would type. */
double what_if_round(double value, int figures);
/* Adds the option's total or present value as a cell, which is blank if `option` is NULL. */
void what_if_add_usd(struct table *table, const struct option *option, bool present_value);

/* The winner at each value of FIELD=A,B,C or FIELD=FROM..TO[:STEPS]. Free the table either way. */
bool what_if_sweep(const struct question *q, const char *range, struct table *out,
                   struct error *err);
/* Two options and the winner, at the usual horizons. */
struct table what_if_horizons(const struct question *q, const struct option *a,
                              const struct option *b);
/* The factor on all traffic above which machines cost less than a per-token option: 0 if they
 * always do, and INFINITY if never, within a thousandfold of the plan. */
double what_if_self_hosting_factor(const struct question *q, const struct option *service);
/* The cheapest way to finish a training run in ever fewer days. `workload` may be NULL if the plan
 * has only one run. Free the table either way. */
bool what_if_frontier(const struct question *q, const char *workload, struct table *out,
                      struct error *err);
/* Which inputs matter, and where the winner changes. The ranking is not empty. */
struct table what_if_sensitivity(const struct question *q);

#endif
