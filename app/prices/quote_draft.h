/* A quote as it is being typed: a text for each field, read as a row of a quote sheet is. */
#ifndef APP_PRICES_QUOTE_DRAFT_H
#define APP_PRICES_QUOTE_DRAFT_H

#include "app/prices/quotes.h"

/* The places of the fields that others depend on. Those from DRAFT_COMMON on are rarely used. */
enum {
    DRAFT_PROVIDER,
    DRAFT_CHIP,
    DRAFT_TERM,
    DRAFT_PRICE,
    DRAFT_UNIT,
    DRAFT_NODE_SIZE,
    DRAFT_PURCHASE,
    DRAFT_INSTANCE,
    DRAFT_REGION,
    DRAFT_COMMON = 14,
    DRAFT_CURRENCY = DRAFT_COMMON,
    DRAFT_RATE,
    DRAFT_DISCOUNT,
    DRAFT_DISCOUNT_ON,
    DRAFT_UPFRONT,
    DRAFT_MODEL,
    DRAFT_INPUT_PRICE,
    DRAFT_OUTPUT_PRICE,
    DRAFT_CACHED_PRICE,
    DRAFT_FIELDS = 55
};

struct draft_field {
    const char *label;
    const char *heading; /* as in a sheet, or the flag of an import that it stands for */
    const char *column;  /* of an offer, if that is not the heading; "" for none */
    const char *help;    /* NULL for the column's own */
};
extern const struct draft_field draft_fields[DRAFT_FIELDS];
const char *draft_help(int field);

enum draft_kind { DRAFT_NEW, DRAFT_CHANGE, DRAFT_COPY };

/* Start from {0}, and end with quote_draft_free. */
struct quote_draft {
    enum draft_kind kind;
    struct offer base;               /* with text of its own; unused for a new quote */
    uint64_t source;                 /* the hash of the offer that it started from */
    const char *first[DRAFT_FIELDS]; /* only what differs from these is read on top of the base */
    const char *typed[DRAFT_FIELDS];
    struct arena text;

    /* How the texts were last read. */
    struct import_options options;
    struct batch batch; /* with one offer, if there is no fault */
    const char *fault;  /* NULL if it can be stored */
    int faulty_field;   /* or -1 */
    bool is_unfinished; /* the fault is only a blank */
};

/* Starts afresh, from `base` unless the kind is DRAFT_NEW. */
void quote_draft_start(struct quote_draft *draft, const struct app *app, enum draft_kind kind,
                       const struct offer *base);
void quote_draft_set(struct quote_draft *draft, const struct app *app, int field, const char *text);
/* Drops all that was typed. */
void quote_draft_revert(struct quote_draft *draft, const struct app *app);
/* The batch borrows from the app's catalog, so call this once that has been replaced. */
void quote_draft_read(struct quote_draft *draft, const struct app *app);
bool quote_draft_is_touched(const struct quote_draft *draft);
/* Gives the quote's id, and that of the import which holds it. */
bool quote_draft_store(struct quote_draft *draft, struct app *app, int *quote_id, int *import_id,
                       struct error *err);
void quote_draft_free(struct quote_draft *draft);

#endif
