/* A book is one option as finance sees it: the ledger's rows with tax, contingency, accounts and
 * the reporting currency applied, and the contracts, orders and balances that follow from them.
 *
 * It is plain values, with no pointer into a plan or a catalog, so an approval can store it and get
 * the same figures later. Every budget and finance export is worked out from a book alone.
 * A month is held as its first day. docs/exports.md states the rules. */
#ifndef FINANCE_BOOK_H
#define FINANCE_BOOK_H

#include "planner/procure/option.h"

#define SHARED_WORKLOAD "(shared)"
#define AMOUNT_UNIT "amount" /* of a row that has no quantity: it is 1 at the row's amount */

enum cost_class { CLASS_OPEX, CLASS_CAPEX, CLASS_COUNT };
extern const char *const cost_class_names[];

struct book_head {
    const char *title;
    const char *option; /* what is bought, as a sentence without its full stop */
    int rank;
    struct date made_on;
    struct date start;
    int horizon_months;
    int lead_months;       /* that the book has before the start, for a deposit that is due then */
    int fiscal_year_start; /* 1 for January */
    double tax_share;
    double contingency_share;
    const char *currency; /* that `reported` amounts are in; USD unless another is set */
    double usd_rate;      /* dollars for one unit of it */
    /* As ranked: in dollars, before tax and contingency. */
    int64_t ranked_total_cents;
    int64_t present_value_cents;
};

/* Text is never NULL. */
struct book_row {
    struct date month;
    const char *workload; /* or SHARED_WORKLOAD */
    const char *cost_centre;
    const char *account;
    const char *provider;
    const char *region;
    const char *item;
    const char *chip;
    enum purchase_kind purchase;
    int contract;         /* its number */
    const char *category; /* a name from `categories` or `surcharge_names` */
    enum cost_class cost_class;
    double share; /* of a shared cost that was split by use; else 1 */
    int64_t quantity_thousandths;
    const char *unit;
    int64_t unit_price_micros;
    int64_t cash_cents;
    int64_t expense_cents;
    int64_t reported_cash_cents;
    int64_t reported_expense_cents;
    struct date price_as_of;
    const char *price_source;
};

struct book_rows {
    struct book_row *items;
    size_t count;
    size_t capacity;
};

/* One purchase: an offer, with all of its orders and renewals. */
struct book_contract {
    int number; /* from 1, in the book's order */
    const char *description;
    const char *provider;
    const char *quote; /* its name, if it has one */
    const char *region;
    const char *item;
    const char *chip;
    enum purchase_kind purchase;
    int instances; /* the most held at once */
    int gpus;
    struct date start;
    struct date last_day;
    int term_months;     /* or BLANK */
    int64_t total_cents; /* of its rows */
    enum answer lease_review;
    enum answer is_held; /* it is one of the plan's holdings */
};

/* Something to sign: a term, a step of a ramp, a block or systems. On-demand and spot need none.
 */
struct book_order {
    int contract;
    int instances;
    int gpus;
    struct date order_by;
    struct date start;
    struct date last_day;
    int64_t committed_cents; /* what signing it binds you to pay, before tax and credits */
    enum answer is_signed;   /* now, on approval; a renewal or a later order is only a forecast */
};

/* At a month's end, in dollars before tax. A contract has none for a month in which all are 0. */
struct book_balance {
    int contract;
    struct date month;
    int64_t prepaid_cents;
    int64_t owed_cents; /* under the orders signed by then, and on invoices not yet paid */
    int64_t book_value_cents;
};

/* The chips that a month needs, of all kinds together, beyond what the holdings carry. */
struct book_demand {
    struct date month;
    double peak_gpus;
    double mean_gpus;
    int committed_gpus;
    double held_peak_gpus; /* what the holdings carry at the peak */
};

/* An account that the scenario gives a code. */
struct book_account {
    const char *name;
    const char *code;
};

/* It owns its text. Start from book_build or {0}, and end with book_free. */
struct book {
    struct book_head head;
    struct book_rows rows; /* in month order */
    LIST_OF(book_contract) contracts;
    LIST_OF(book_order) orders;
    LIST_OF(book_balance) balances;
    LIST_OF(book_demand) demand; /* for each month of book_month_count */
    LIST_OF(book_account) accounts;
    struct arena arena;
};

extern const struct record_type book_head_record, book_row_record, book_contract_record,
    book_order_record, book_balance_record, book_demand_record, book_account_record;

/* How a book words its title, its option and each contract. The caller supplies these, so that a
 * book reads like the ranking that it came from. */
struct book_wording {
    const char *(*title)(const struct scenario *scenario);
    void (*option)(const struct plan *plan, const struct option *option, struct buffer *out);
    void (*purchase)(const struct plan *plan, const struct purchase *purchase, struct buffer *out);
};

struct book book_build(const struct plan *plan, const struct option *option,
                       const struct book_wording *wording);
void book_free(struct book *book);

bool book_row_is(const struct book_row *row, enum category category);
/* Money that is set aside: it is requested, but is no expense and nobody bills it. */
bool book_row_is_contingency(const struct book_row *row);

/* The account's code, or else that of `fallback`, which may be NULL, or else "". */
const char *book_account_code(const struct book *book, const char *name, const char *fallback);

/* What the orders that are signed now bind you to, in the reporting currency, before tax and
 * credits. */
int64_t book_signed_cents(const struct book *book);
/* A month's place in the book, 0 for the first, which is the plan's unless it has lead months. */
int book_month_index(const struct book *book, struct date month);
struct date book_month(const struct book *book, int index);
/* To the horizon, or to the last row if that is later. */
int book_month_count(const struct book *book);
/* Converts US cents to cents of the reporting currency. */
int64_t book_reported_cents(const struct book *book, int64_t usd_cents);
bool book_is_in_dollars(const struct book *book);
struct label book_figure(int64_t cents); /* -1,234.50 */
/* As money_cents_full, in the reporting currency: "$1,234.50" or "EUR 1,234.50". */
struct label book_amount(const struct book *book, int64_t reported_cents);

/* The part of a row's reported expense that pays for hours owed but not needed. An upfront
 * payment's is unused as far as its contract's hours are in that month. */
int64_t book_unused_cents(const struct book *book, const struct book_row *of);

/* In the reporting currency, except where the name says USD. */
struct book_totals {
    int64_t total_cents;
    int64_t requested_cents; /* the total before resale, which is only a forecast */
    int64_t surcharge_cents; /* the tax and contingency in both */
    int64_t contingency_cents;
    int64_t requested_usd_cents;
};
struct book_totals book_totals(const struct book *book);
/* Adds "$1,234.50 in all", or what is requested and what resale makes of it. */
void book_word_totals(const struct book *book, struct buffer *out);

#endif
