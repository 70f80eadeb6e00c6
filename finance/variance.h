/* Plan against actual: a book against what its bills say was spent, by month and provider.
 * docs/tracking.md states the rules. */
#ifndef FINANCE_VARIANCE_H
#define FINANCE_VARIANCE_H

#include "finance/spend.h"

extern const char *const basis_names[]; /* by enum measure */

/* How much of a month the bills cover. */
enum coverage {
    COVERAGE_WHOLE,
    COVERAGE_PART,
    COVERAGE_NONE,   /* it has no actual */
    COVERAGE_OUTSIDE /* it has no plan, and is in no total */
};

struct variance_amounts {
    int64_t plan_cents;
    int64_t due_cents; /* the plan for the time that the bills cover */
    int64_t actual_cents;
};

struct variance_line {
    struct month month;
    const char *provider;
    enum coverage coverage;
    int billed_hours;
    struct variance_amounts amounts;
};

/* It borrows the book and the spend. End with variance_free. */
struct variance {
    const struct book *book;
    const struct spend *spend;
    enum measure basis;
    LIST_OF(variance_line) lines; /* by month, then provider */
    bool has_actual;              /* in any month of the plan */
    struct variance_amounts total;
    struct variance_amounts running; /* the total without one-time payments and credits */
    int64_t uncompared_cents;        /* the rest of the plan's total */
    struct lines uncompared;         /* its categories */
};

/* `is_complete` takes each month that has a bill as wholly billed. False if the bills lack that
 * basis. */
bool variance_build(const struct book *book, const struct spend *spend, enum measure basis,
                    bool is_complete, struct variance *out, struct error *err);
void variance_free(struct variance *variance);

/* The actual, and the plan for whatever has no bill. */
int64_t variance_forecast_cents(const struct variance_amounts *amounts);
/* The same, with running charges to come scaled as those so far were. False if there were none. */
bool variance_trend_cents(const struct variance *variance, int64_t *cents);

#endif
