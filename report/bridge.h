/* From one book's total to another's, in three steps: price, quantity and mix.
 * Amounts are in dollars, with any tax and contingency. docs/approving.md states the method. */
#ifndef REPORT_BRIDGE_H
#define REPORT_BRIDGE_H

#include "report/book.h"

enum { BEFORE, AFTER, BOTH_BOOKS };
enum effect { EFFECT_PRICE, EFFECT_QUANTITY, EFFECT_MIX, EFFECT_COUNT };

struct bridge_figures {
    double gpu_hours[BOTH_BOOKS]; /* paid for, whether used or not */
    int64_t cents[BOTH_BOOKS];
    int64_t effect_cents[EFFECT_COUNT]; /* they sum to the change */
};

/* A product: one provider's machine in a region, bought in one way for one term. */
struct bridge_line {
    const struct book_contract *product; /* borrowed from one of the books */
    struct bridge_figures figures;
};

/* The caller frees `items`. */
struct bridge {
    struct bridge_line *items;
    size_t count;
    size_t capacity;
    struct bridge_figures total;
};

struct bridge bridge_build(const struct book *before, const struct book *after);
int64_t bridge_change_cents(const struct bridge_figures *figures);

#endif
