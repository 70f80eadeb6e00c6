/* A book summed by period, as lines of amounts in its reporting currency. The screen and every
 * export read these, so they agree to the cent. */
#ifndef FINANCE_BUDGET_H
#define FINANCE_BUDGET_H

#include "finance/book.h"

enum interval { BY_MONTH, BY_QUARTER, BY_YEAR, INTERVAL_COUNT };
extern const char *const interval_names[];

/* Periods are numbered from 0, the one that the book starts in. */
int period_of(const struct book *book, enum interval by, struct date month);
int period_count(const struct book *book, enum interval by);
/* 2027-01, FY2027-Q1 or FY2027. A fiscal year is named for the calendar year in which it ends. */
struct label period_label(const struct book *book, enum interval by, int period);

enum measure { MEASURE_CASH, MEASURE_EXPENSE };

/* The lines of a statement. Opex to financing add up to what is requested. */
enum figure {
    FIGURE_OPEX,
    FIGURE_CAPEX,
    FIGURE_FINANCING, /* a loan's principal, and time to pay */
    FIGURE_REQUESTED,
    FIGURE_RESALE,
    FIGURE_CASH,
    FIGURE_EXPENSE,
    FIGURE_UNUSED,
    FIGURE_PREPAID, /* from here on they are balances, at the period's end */
    FIGURE_OWED,
    FIGURE_BOOK_VALUE,
    FIGURE_COUNT
};

struct figure_traits {
    const char *name; /* in files */
    const char *title;
    const char *short_title;
};
extern const struct figure_traits figure_traits[FIGURE_COUNT];

/* Opex, capex, financing or resale. */
enum figure budget_section_of(const struct book_row *row);

enum { MAX_KEYS = 8, EVERY_CONTRACT = 0 };

struct budget_line {
    const char *keys[MAX_KEYS]; /* its labels, one for each of the budget's key_names */
    enum figure figure;         /* the figure that the line is, or is part of */
    bool is_sum;                /* of the lines above */
    int contract;               /* in a budget by contract */
    int64_t *cents;             /* by period */
    int64_t total_cents;        /* 0 for a balance */
};

/* It borrows the book's text. End with budget_free. */
struct budget {
    const struct book *book;
    enum interval by;
    int periods;
    const char *key_names[MAX_KEYS];
    int key_count;
    LIST_OF(budget_line) lines;
    struct arena arena;
};

/* A line for each figure, in their order. */
struct budget budget_statement(const struct book *book, enum interval by);
/* For each contract, the figures that it has. */
struct budget budget_by_contract(const struct book *book, enum interval by);

/* What a breakdown's lines may go by. A set of them has bit 1 << key for each. */
enum budget_key {
    KEY_SECTION, /* opex, capex, financing or resale-forecast */
    KEY_COST_CENTRE,
    KEY_WORKLOAD,
    KEY_ACCOUNT,
    KEY_PROVIDER,
    KEY_ITEM,
    KEY_PURCHASE,
    KEY_CATEGORY
};
#define KEYS_OF_LINES ((1U << MAX_KEYS) - 1)
#define KEYS_OF_CENTRES (1U << KEY_COST_CENTRE | 1U << KEY_WORKLOAD)

/* The lines, what is requested, the forecast of resale and the total. Expense has only the lines
 * and the total. */
struct budget budget_breakdown(const struct book *book, enum interval by, enum measure measure,
                               unsigned keys);
void budget_free(struct budget *budget);

bool budget_line_is_balance(const struct budget_line *line);
bool budget_line_is_empty(const struct budget *budget, const struct budget_line *line);

#endif
