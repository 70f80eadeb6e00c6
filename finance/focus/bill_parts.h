/* Between the parts of the bill reader. bill_file.c reads rows, bill_judge.c says what each is for,
 * and bill_tally.c sums them. */
#ifndef FINANCE_FOCUS_BILL_PARTS_H
#define FINANCE_FOCUS_BILL_PARTS_H

#include "finance/focus/bills.h"

enum bill_field {
    BILL_BILLED, /* these two are in the order of enum measure */
    BILL_EFFECTIVE,
    BILL_START,
    BILL_END,
    BILL_BILLING_START,
    BILL_CURRENCY,
    BILL_CLASS,
    BILL_FREQUENCY,
    BILL_COMMITMENT_STATUS,
    BILL_RESOURCE,
    BILL_ACCOUNT,
    BILL_PROVIDER, /* a row is judged by those from here on */
    BILL_CHARGE,
    BILL_SERVICE_CATEGORY,
    BILL_OWN_CATEGORY,
    BILL_COMMITMENT,
    BILL_SERVICE,
    BILL_DESCRIPTION, /* and those from here on may name a machine */
    BILL_SKU,
    BILL_METER,
    BILL_SKU_DETAILS,
    BILL_USAGE_TYPE,
    BILL_RESOURCE_TYPE,
    BILL_FIELD_COUNT
};

struct bill_row {
    const char *cells[BILL_FIELD_COUNT]; /* "" for a null */
    long number;
    int start_hour; /* since 1970, in UTC */
    int end_hour;   /* the first after it */
    struct month months[MEASURE_COUNT];
    double micros[MEASURE_COUNT]; /* in the book's currency; NAN for a null */
    bool is_correction;
};

struct judgement {
    enum verdict verdict;
    const char *reason;
    const char *provider;
    const char *subject;
    bool is_final; /* its commitment does not change it */
};

/* Start from judge_start, and end with judge_free. */
struct judge {
    const struct bill_request *request;
    LIST_OF(known_name) names;
    struct index name_index;
    LIST_OF(judgement) judgements; /* each distinct one */
    struct index judgement_index;
    struct index seen; /* from a row's cells to its judgement */
    struct key key;
    struct arena arena;
};

void judge_start(struct judge *judge, const struct bill_request *request);
/* A position in judge->judgements. */
size_t judge_row(struct judge *judge, const struct bill_row *row);
void judge_free(struct judge *judge);

/* Start from tally_start, and end with tally_free. */
struct tally {
    const struct bill_request *request;
    struct spend *spend;
    struct judge judge;
    LIST_OF(tallied_file) files;
    LIST_OF(pile) piles;
    struct index pile_index;
    struct index samples; /* from some rows' hashes to their file */
    struct key key;
    double gross_micros;
};

void tally_start(struct tally *tally, const struct bill_request *request, struct spend *spend);
void tally_begin_file(struct tally *tally, const char *name);
/* The error has no place. */
bool tally_row(struct tally *tally, const struct bill_row *row, struct error *err);
void tally_end_file(struct tally *tally);
/* Fills the spend. */
void tally_finish(struct tally *tally);
void tally_free(struct tally *tally);

/* Between bill_tally.c and bill_finish.c. */

struct tallied_file {
    const char *name;
    int64_t rows;
    uint64_t hash; /* of its rows, in any order */
    bool is_copy;
    int samples;
    int64_t repeats; /* rows that an earlier file has too */
    size_t repeated_file;
    int64_t rounded_rows; /* counted ones whose EffectiveCost is their BilledCost rounded */
    bool has_fractions;   /* in any EffectiveCost that is counted */
};

/* Whole micro-units add up exactly, and what is finer is kept apart. */
struct fine_sum {
    int64_t micros;
    double rest;
};

/* Days of a month that have rows, and the hour of it at which the last row ends. */
struct cover {
    uint32_t days;
    int end_hour;
};

/* Rows of one file that are alike in all that the result depends on. */
struct pile {
    size_t file;
    size_t judgement;
    struct month months[MEASURE_COUNT];
    enum pace pace;            /* of its cash */
    const char *commitment;    /* or "" */
    bool is_commitment_itself; /* its purchase or its unused part, and not work that it covered */
    bool is_monthly;
    int64_t rows;
    struct fine_sum sums[MEASURE_COUNT];
    long first_null_row[MEASURE_COUNT];
    struct cover metered; /* by usage of a day or less */
    struct cover any;
};

#endif
