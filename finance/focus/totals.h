/* Sums a stream of bill rows into a struct spend. */
#ifndef FINANCE_FOCUS_TOTALS_H
#define FINANCE_FOCUS_TOTALS_H

#include "finance/focus/classify.h"

/* Start from bill_totals_start, and end with bill_totals_free. */
struct bill_totals {
    const struct bill_request *request;
    struct spend *spend;
    struct classifier classifier;
    LIST_OF(bill_file) files;
    LIST_OF(subtotal) subtotals;
    struct index subtotal_index;
    struct index samples; /* from some rows' hashes to their file */
    struct key key;
    double gross_micros;
};

void bill_totals_start(struct bill_totals *totals, const struct bill_request *request,
                       struct spend *spend);
void bill_totals_begin_file(struct bill_totals *totals, const char *name);
/* The error has no place. */
bool bill_totals_add(struct bill_totals *totals, const struct bill_row *row, struct error *err);
void bill_totals_end_file(struct bill_totals *totals);
/* Fills the spend. */
void bill_totals_finish(struct bill_totals *totals);
void bill_totals_free(struct bill_totals *totals);

#endif
