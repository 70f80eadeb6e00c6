/* Says whether a bill's row is spend on accelerators, and why. */
#ifndef FINANCE_FOCUS_CLASSIFY_H
#define FINANCE_FOCUS_CLASSIFY_H

#include "finance/focus/bills.h"
#include "finance/focus/row.h"

struct classification {
    enum verdict verdict;
    const char *reason;
    const char *provider;
    const char *subject;
    bool is_final; /* or else it may yet count through the commitment that it belongs to */
};

/* Start from classifier_start, and end with classifier_free. */
struct classifier {
    const struct bill_request *request;
    LIST_OF(known_name) names;
    struct index name_index;
    LIST_OF(classification) classifications; /* each distinct one */
    struct index classification_index;
    struct index seen; /* from a row's cells to its judgement */
    struct key key;
    struct arena arena;
};

void classifier_start(struct classifier *classifier, const struct bill_request *request);
/* The position of the row's classification in classifier->classifications. */
size_t classify_row(struct classifier *classifier, const struct bill_row *row);
void classifier_free(struct classifier *classifier);

#endif
