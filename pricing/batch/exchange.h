/* Amounts in other currencies, as dollars at the rates that the user gives. */
#ifndef PRICING_BATCH_EXCHANGE_H
#define PRICING_BATCH_EXCHANGE_H

#include "pricing/batch/batch.h"

bool exchange_check_rates(struct texts rates, struct error *err);
bool exchange_is_usd(struct currency currency);
/* The dollars for one unit. The error says how to give the rate, and has no place. */
bool exchange_rate(struct batch *batch, struct currency currency, double *rate, struct error *err);
/* amount x rate x times / parts, in micro-dollars. The error has no place. */
bool exchange_micros(struct decimal amount, double rate, int64_t times, int64_t parts,
                     int64_t *micros, struct error *err);

#endif
