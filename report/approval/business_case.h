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
    TOPIC_RISK,  /* the gravest first */
    TOPIC_ANSWER /* a question that an approver asks, and its answer */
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

/* One line of what is signed now with one seller. Each deal has the same titles in the same order,
 * and the first names it. */
struct case_term {
    int deal; /* from 1, the largest first */
    const char *title;
    const char *text;
};

/* One of the quotes on file. */
struct case_bid {
    int rank; /* of its best use; 0 if it is left out */
    const char *vendor;
    const char *name;
    const char *price;
    int64_t total_cents; /* of that option */
    const char *outcome;
    enum answer is_chosen;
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
    LIST_OF(case_term) terms;
    LIST_OF(case_bid) bids; /* by rank, and then those left out */
    struct arena arena;
};

extern const struct record_type case_note_record, case_option_record, case_point_record,
    case_workload_record, case_assumption_record, case_price_record, case_term_record,
    case_bid_record;

/* The option is one of the ranking's. */
struct business_case business_case_build(const struct ranking *ranking,
                                         const struct option *option);
/* Frees the text. */
void business_case_note(struct business_case *business_case, enum topic topic, struct buffer *text);
void business_case_free(struct business_case *business_case);

/* A row for each term, and a column for each of the first `most` deals. */
struct table case_terms_table(const struct business_case *business_case, int most);
int case_deal_count(const struct business_case *business_case);

/* NULL if it was not compared. */
const struct case_option *case_option_ranked(const struct business_case *business_case, int rank);
/* The first `top` of the options, under the names that a ranking and a comparison give them. */
struct table case_options_table(const struct business_case *business_case, const char *name,
                                size_t top);
/* The first of an option's points, and how many it has. */
const struct case_point *case_curve(const struct business_case *business_case, int rank,
                                    int *count);

#endif
