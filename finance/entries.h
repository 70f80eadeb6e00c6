/* A book as double entries, which is what the `journal` layout lists. docs/exports.md states the
 * rules. */
#ifndef FINANCE_ENTRIES_H
#define FINANCE_ENTRIES_H

#include "finance/book.h"

enum account_kind { ACCOUNT_ASSET, ACCOUNT_LIABILITY, ACCOUNT_EXPENSE };
extern const char *const account_kind_names[];

/* What a month moves in one account, under one contract. It borrows the book's text. */
struct book_entry {
    struct date month;
    int contract;
    const char *account; /* its name among the scenario's `accounts` */
    const char *code;
    enum account_kind kind;
    const char *workload; /* these two are "" but for an expense */
    const char *cost_centre;
    int64_t debit_cents; /* in the reporting currency; a credit is negative */
};

struct book_entries {
    struct book_entry *items;
    size_t count;
    size_t capacity;
};

/* By month and contract, each of which sums to 0. The caller frees the items. */
struct book_entries book_entries_of(const struct book *book);

#endif
