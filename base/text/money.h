/* Exact US dollars. Rates are micro-dollars; amounts that finance adds up are cents.
 * money_scale is the one place where either is rounded. */
#ifndef BASE_TEXT_MONEY_H
#define BASE_TEXT_MONEY_H

#include "base/text/number.h"

#define MICROS_PER_USD 1000000
#define MICROS_PER_CENT 10000

/* amount x numerator / denominator, halves away from zero. The denominator is positive. */
int64_t money_scale(int64_t amount, int64_t numerator, int64_t denominator);
/* amount x share, with the share taken to nine decimals. */
int64_t money_share(int64_t amount, double share);
/* The cents for a quantity, in thousandths of a unit, at a rate for one unit. */
int64_t money_charge_cents(int64_t rate_micros, int64_t quantity_thousandths);
/* Part `index` of `count` equal parts. The last takes the remainder. */
int64_t money_part(int64_t amount, int index, int count);

/* False if the amount is too large to hold. */
bool money_from_decimal(struct decimal usd, int64_t *micros);
int64_t money_from_usd(double usd); /* micro-dollars */

struct label money_cents_plain(int64_t cents);   /* -1234.50, for files */
struct label money_micros_plain(int64_t micros); /* 2.49 or 0.0208, for files */
struct label money_cents_full(int64_t cents);    /* -$1,234.50 */
struct label money_micros_full(int64_t micros);  /* $1,234.50 or $0.0208 */
struct label money_cents_compact(int64_t cents); /* $2.41M */

#endif
