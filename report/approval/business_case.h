/* The case for approving one option: its alternatives, reasons, risks, assumptions and prices. It
 * is all that the workbook and the memo show beyond the option's book.
 *
 * Like a book it is plain values, with no pointer into a plan or a catalog, so that an approval can
 * store it. Amounts are as ranked: in dollars, before tax and contingency. Text is never NULL. */
#ifndef REPORT_APPROVAL_BUSINESS_CASE_H
#define REPORT_APPROVAL_BUSINESS_CASE_H

#include "planner/rank/ranking.h"
#include "report/format/table.h"

enum topic {
    TOPIC_RANK, /* its place in the ranking; exactly one note has this topic */
    TOPIC_REASON,
    TOPIC_BREAK_EVEN,
    TOPIC_RISK /* the gravest first */
};
extern const char *const topic_names[];

struct case_note {
    enum topic topic;
    const char *text; /* whole sentences */
};

/* How far up an alternative is shown. One that is charted is in the memo too, and one in the memo
 * is in the workbook too. */
enum prominence { SHOWN_IN_CHART, SHOWN_IN_MEMO, SHOWN_IN_WORKBOOK };
extern const char *const prominence_names[];

struct case_option {
    int rank;
    enum prominence prominence;
    const char *name;        /* "gcp b200, 12m+peak" */
    const char *description; /* a sentence without its full stop */
    int gpus;
    int64_t total_cents;
    int64_t present_value_cents;
    int64_t resale_cents; /* what the total has already taken off */
    const char *verdict;  /* why it lost, or that it did not */
};

/* The cash that a charted option has paid by a month's end. All have the same months. */
struct case_point {
    int rank;
    struct date month;
    int64_t cumulative_cents;
};

struct case_workload {
    const char *name;
    const char *need;
    const char *sizing;
};

struct case_assumption {
    const char *name; /* of the scenario's field */
    const char *title;
    const char *value;
    const char *unit;
    const char *source;
    enum answer is_key; /* the scenario sets it, or the answer is known to lean on it */
};

/* What one of the options pays for one thing. */
struct case_price {
    int rank;
    const char *provider;
    const char *item;
    const char *purchase; /* "reserved 12m" */
    const char *category;
    const char *unit;
    int64_t low_micros; /* they differ if it has tiers, or changes with time */
    int64_t high_micros;
    struct date as_of;
    const char *source;
};

/* It owns its text. Start from business_case_build or {0}, and end with business_case_free.
 */
struct business_case {
    LIST_OF(case_note) notes;
    LIST_OF(case_option) options; /* by rank, with the book's own among them */
    LIST_OF(case_point) points;   /* option by option, in month order */
    LIST_OF(case_workload) workloads;
    LIST_OF(case_assumption) assumptions;
    LIST_OF(case_price) prices; /* the book's own option first */
    struct arena arena;
};

extern const struct record_type case_note_record, case_option_record, case_point_record,
    case_workload_record, case_assumption_record, case_price_record;

/* The option is one of the ranking's. */
struct business_case business_case_build(const struct ranking *ranking,
                                         const struct option *option);
void business_case_free(struct business_case *business_case);

/* NULL if it was not compared. */
const struct case_option *case_option_ranked(const struct business_case *business_case, int rank);
/* The first `top` of the options, under the names that a ranking and a comparison give them. */
struct table case_options_table(const struct business_case *business_case, const char *name,
                                size_t top);
/* The first of an option's points, and how many it has. */
const struct case_point *case_curve(const struct business_case *business_case, int rank,
                                    int *count);

#endif
