/* Reads bills in the FinOps FOCUS format, to set them against an approved plan's book. They are
 * streamed, so memory does not grow with their rows. */
#ifndef FINANCE_FOCUS_BILLS_H
#define FINANCE_FOCUS_BILLS_H

#include "finance/spend.h"
#include "pricing/batch/batch.h"

/* All of it is borrowed. */
struct bill_request {
    const struct catalog *catalog;
    const struct book *book;
    /* Its provider, currency, rates, notation and progress, and its maps of providers' names. */
    const struct import_options *options;
    struct texts matches; /* a row that holds one of these is counted */
    struct texts paths;   /* "-" is standard input */
};

/* Call spend_free whatever it returns. */
bool bills_read(const struct bill_request *request, struct spend *out, struct error *err);

#endif
