/* Numbers as people write and read them. Nothing here depends on the locale. */
#ifndef BASE_TEXT_NUMBER_H
#define BASE_TEXT_NUMBER_H

#include "base/error.h"
#include "base/text.h"

/* The decimal mark of the text around a number. It settles "1,234" and "1.234". */
enum decimal_mark {
    DECIMAL_UNKNOWN,     /* both are ambiguous */
    DECIMAL_POINT,       /* 1,234 is over a thousand */
    DECIMAL_COMMA,       /* 1.234 is over a thousand */
    DECIMAL_LIKELY_POINT /* 1.234 is a fraction, and 1,234 is ambiguous */
};

/* An exact decimal: digits x 10^exponent. */
struct decimal {
    int64_t digits;
    int exponent;
    bool is_percent; /* written with %, which the exponent already reflects */
};

/* Reads "1,234.5", "1.234,5", "$2.49", "2e10", "20B" (also k, M, T) or "8%". */
bool decimal_parse(const char *text, enum decimal_mark mark, struct decimal *out,
                   struct error *err);
double decimal_value(struct decimal decimal);
/* The decimal mark, if the text can be read in only one way; otherwise DECIMAL_UNKNOWN. */
enum decimal_mark decimal_mark_shown(const char *text);

struct label number_grouped(double value, int decimals); /* 1,234.50 */
struct label number_rounded(double value);               /* three figures: 0.0412, 41.2, 4,120 */
struct label number_compact(double value);               /* three figures: 2.41M, 70.6B */
struct label number_exact(double value);                 /* reads back the same: 0.08 */
struct label number_count(double value);                 /* exact, and short if it can be: 20B */
/* "1 month", "24 months". */
struct label number_of(double count, const char *noun);

#endif
