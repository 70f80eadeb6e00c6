/* What the columns of a quote sheet may be, and how their headings are understood. */
#ifndef PRICING_QUOTES_HEADINGS_H
#define PRICING_QUOTES_HEADINGS_H

#include "base/sheet/tables.h"
#include "base/text/unit.h"
#include "planner/catalog/offer.h"

enum quote_field {
    QUOTE_UNKNOWN,
    QUOTE_IGNORED,
    /* These are copied into the offer column of the same name. */
    QUOTE_NAME,
    QUOTE_REGION,
    QUOTE_SOURCE,
    QUOTE_VARIANT,
    QUOTE_ORIGIN,
    QUOTE_SECONDHAND,
    QUOTE_MAX_DAYS,
    QUOTE_DOMAIN,
    QUOTE_POWER,
    QUOTE_SPARES_BILLED,
    QUOTE_SUPPORT_MONTHS,
    QUOTE_SLA,
    QUOTE_LATE_DELIVERY,
    QUOTE_EXIT_RIGHTS,
    QUOTE_UPGRADE_RIGHTS,
    QUOTE_NOTES,
    QUOTE_ORIGINAL_PRICE,
    QUOTE_ORIGINAL_CURRENCY,
    QUOTE_USD_RATE,
    /* Each of these is interpreted by one of the steps in row.h. */
    QUOTE_PROVIDER,
    QUOTE_INSTANCE,
    QUOTE_CHIP,
    QUOTE_FORM_FACTOR,
    QUOTE_MEMORY,
    QUOTE_CHIPS_PER_INSTANCE,
    QUOTE_GPUS,
    QUOTE_NETWORK,
    QUOTE_PURCHASE,
    QUOTE_TERM,
    QUOTE_PHASE, /* the months of a deal that the row is for */
    QUOTE_PRICE,
    QUOTE_UNIT,
    QUOTE_CURRENCY,
    QUOTE_DISCOUNT,
    QUOTE_DISCOUNT_ON,
    QUOTE_QUANTITY,
    QUOTE_MIN,
    QUOTE_STEP,
    QUOTE_MAX,
    QUOTE_RAMP,
    QUOTE_PRICE_RAMP,
    QUOTE_SPARES,
    QUOTE_UPFRONT,
    QUOTE_PREPAY,
    QUOTE_PREPAY_DUE,
    QUOTE_PREPAY_CREDITED,
    QUOTE_PAYMENT,
    QUOTE_CREDITS,
    QUOTE_CREDITS_EXPIRE,
    QUOTE_SUPPORT,
    QUOTE_MONTHLY_FEE,
    QUOTE_SETUP_FEE,
    QUOTE_INSTALL,
    QUOTE_SYSTEM_SUPPORT,
    QUOTE_STORAGE,
    QUOTE_EGRESS,
    QUOTE_GUARANTEED,
    QUOTE_AS_OF,
    QUOTE_START,
    QUOTE_END,
    QUOTE_LEAD_TIME,
    QUOTE_VALID_UNTIL,
    QUOTE_MODEL,
    QUOTE_INPUT_PRICE,
    QUOTE_OUTPUT_PRICE,
    QUOTE_CACHED_PRICE,
    QUOTE_BLENDED_PRICE, /* one price for input and output tokens alike */
    QUOTE_FIELD_COUNT
};
enum { FIRST_PLAIN_FIELD = QUOTE_NAME, LAST_PLAIN_FIELD = QUOTE_USD_RATE };

static inline bool field_prices_tokens(enum quote_field field)
{
    return field == QUOTE_INPUT_PRICE || field == QUOTE_OUTPUT_PRICE ||
           field == QUOTE_CACHED_PRICE || field == QUOTE_BLENDED_PRICE;
}

static inline bool field_is_price(enum quote_field field)
{
    return field == QUOTE_PRICE || field_prices_tokens(field);
}

struct field_spec {
    const char *name; /* its offer column, where it has one */
    enum heading_kind kind;
    const char *headings; /* in vendors' words, after any unit is taken out */
    const char *loosely;  /* headings that mean this only if no other column does */
    struct unit unit;     /* that `name` itself states */
};
extern const struct field_spec quote_fields[QUOTE_FIELD_COUNT];

enum price_role { PRICE_PLAIN, PRICE_NET, PRICE_LIST };

/* How something is bought, as a cell or a price's heading says it. */
struct deal {
    enum purchase_kind purchase;
    double term; /* 0 if unstated */
    enum period term_unit;
};

/* What one heading of a sheet was understood to mean. */
struct heading {
    const char *title; /* borrowed, as the file has it */
    enum quote_field field;
    bool is_own;    /* it is the name that gpuplan itself writes */
    bool is_loose;  /* it matched only `loosely` */
    bool says_rate; /* "price" or "per GB", and so not an amount of storage or traffic */
    struct unit unit;
    enum price_role role;
    struct deal deal;
    bool is_bound;     /* one end of a range of GPUs, which need not be whole nodes */
    bool is_effective; /* a rate that may have an upfront payment spread over it */
};

#define RATE_WORDS "price|rate|cost|fee|fees|per gb|per gib|per tb|per tib"

struct heading heading_read(const char *text);
/* Takes out the words for a kind of purchase, and a number with its unit of time. */
struct deal deal_take(struct phrase *phrase);

#endif
