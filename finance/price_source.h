/* Where the price in a row of the ledger comes from, for an auditor to follow up. */
#ifndef FINANCE_PRICE_SOURCE_H
#define FINANCE_PRICE_SOURCE_H

#include "planner/ledger/ledger.h"

/* Adds the source of the row's offer, rate or assumption, and gives that source's date. */
void ledger_price_source(const struct plan *plan, const struct ledger_row *row,
                         struct buffer *source, struct date *as_of);

#endif
