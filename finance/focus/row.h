/* One row of a bill, in the terms of FOCUS, as read.c hands it on. */
#ifndef FINANCE_FOCUS_ROW_H
#define FINANCE_FOCUS_ROW_H

#include "finance/spend.h"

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
    BILL_PLAN_ID, /* these are for a Cost and Usage Report */
    BILL_PLAN_COST,
    BILL_PLAN_COMMITTED,
    BILL_PLAN_USED,
    BILL_RESERVED_COST,
    BILL_UNUSED_UPFRONT,
    BILL_UNUSED_RECURRING,
    BILL_PROVIDER, /* a row is classified by those from here on */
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

#endif
