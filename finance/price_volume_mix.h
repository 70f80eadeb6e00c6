/* Price-volume-mix analysis: splits the change from one book's total to another's into the effects
 * of price, quantity and mix. Amounts are in dollars, with any tax and contingency.
 * docs/approving.md states the method. */
#ifndef FINANCE_PRICE_VOLUME_MIX_H
#define FINANCE_PRICE_VOLUME_MIX_H

#include "finance/book.h"

enum { BEFORE, AFTER, BOTH_BOOKS };
enum effect { EFFECT_PRICE, EFFECT_QUANTITY, EFFECT_MIX, EFFECT_COUNT };

struct pvm_figures {
    double gpu_hours[BOTH_BOOKS]; /* paid for, whether used or not */
    int64_t cents[BOTH_BOOKS];
    int64_t effect_cents[EFFECT_COUNT]; /* they sum to the change */
};

/* A product: one provider's machine in a region, bought in one way for one term. */
struct pvm_line {
    const struct book_contract *product; /* borrowed from one of the books */
    struct pvm_figures figures;
};

/* The caller frees `items`. */
struct price_volume_mix {
    struct pvm_line *items;
    size_t count;
    size_t capacity;
    struct pvm_figures total;
};

struct price_volume_mix pvm_build(const struct book *before, const struct book *after);
int64_t pvm_change_cents(const struct pvm_figures *figures);

#endif
