/* What a set of bills says was spent on accelerators, in a book's reporting currency. */
#ifndef FINANCE_SPEND_H
#define FINANCE_SPEND_H

#include "finance/budget.h"

/* The column in which our own FOCUS export names a row's category, so that it reads back exactly.
 */
#define FOCUS_CATEGORY_COLUMN "x_GpuplanCategory"

enum { MEASURE_COUNT = MEASURE_EXPENSE + 1 };

/* Whether an amount accrues through its month, is paid once, or is a credit. Only running charges
 * say anything about the months to come. */
enum pace { PACE_RUNNING, PACE_ONCE, PACE_CREDIT, PACE_COUNT };

/* One provider's month. It exists if any row of a bill is in it, on accelerators or not. */
struct spend_month {
    struct month month;
    const char *provider; /* as the book names it, if it does */
    int billed_hours;     /* of the month, that the bills cover */
    bool has_accelerators;
    int64_t cents[MEASURE_COUNT][PACE_COUNT];
    int64_t
        monthly_cents[MEASURE_COUNT]; /* the running charges billed for the whole month at once */
};

enum verdict { VERDICT_COUNTED, VERDICT_DOUBTFUL, VERDICT_IGNORED };

/* The sum of a bill's rows that were classified alike. */
struct spend_finding {
    enum verdict verdict;
    const char *reason;
    const char *provider;
    const char *subject;
    int64_t rows;
    int64_t cents[MEASURE_COUNT];
};

/* Its text is in its arena. Start from {0}, and end with spend_free. */
struct spend {
    LIST_OF(spend_month) months;
    LIST_OF(spend_finding) findings;
    int files;
    int64_t rows;
    struct lines notes;
    struct error lacks[MEASURE_COUNT]; /* has a cause if the bills cannot give that measure */
    struct arena arena;
};

void spend_free(struct spend *spend);

/* Whether a book's category is one that a bill's accelerator rows would show. */
bool spend_covers(const char *category);
enum pace spend_pace(const char *category, enum measure measure);

#endif
