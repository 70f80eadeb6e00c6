#include "base/text/money.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef __int128 wide_int;

int64_t money_scale(int64_t amount, int64_t numerator, int64_t denominator)
{
    wide_int product = (wide_int)amount * numerator;
    product += product < 0 ? -(denominator / 2) : denominator / 2;
    if (product == (int64_t)product)
        return (int64_t)product / denominator; /* several times quicker than a wide division */
    return (int64_t)(product / denominator);
}

int64_t money_share(int64_t amount, double share)
{
    return share == 0 ? 0 : money_scale(amount, llround(share * 1e9), 1000000000);
}

int64_t money_charge_cents(int64_t rate_micros, int64_t quantity_thousandths)
{
    return money_scale(rate_micros, quantity_thousandths, (int64_t)MICROS_PER_CENT * 1000);
}

int64_t money_part(int64_t amount, int index, int count)
{
    int64_t each = amount / count;
    return index + 1 < count ? each : amount - each * (count - 1);
}

bool money_from_decimal(struct decimal usd, int64_t *micros)
{
    if (fabs(decimal_value(usd)) > 1e12)
        return false;
    int shift = usd.exponent + 6;
    if (usd.digits == 0 || shift < -18) {
        *micros = 0;
        return true;
    }
    int64_t scale = 1;
    for (int i = 0; i < abs(shift); i++)
        scale *= 10;
    *micros = shift >= 0 ? usd.digits * scale : money_scale(usd.digits, 1, scale);
    return true;
}

int64_t money_from_usd(double usd)
{
    return llround(usd * MICROS_PER_USD);
}

static struct label fixed_point(int64_t amount, int64_t unit, int decimals)
{
    return label_printf("%s%" PRId64 ".%0*" PRId64, amount < 0 ? "-" : "",
                        (int64_t)imaxabs(amount / unit), decimals, (int64_t)imaxabs(amount % unit));
}

struct label money_cents_plain(int64_t cents)
{
    return fixed_point(cents, 100, 2);
}

struct label money_micros_plain(int64_t micros)
{
    struct label out = fixed_point(micros, MICROS_PER_USD, 6);
    size_t length = strlen(out.text);
    for (int dropped = 0; dropped < 4 && out.text[length - 1] == '0'; dropped++)
        out.text[--length] = '\0';
    return out;
}

struct label money_cents_full(int64_t cents)
{
    int64_t dollars = imaxabs(cents / 100);
    return label_printf("%s$%s.%02d", cents < 0 ? "-" : "", number_grouped((double)dollars, 0).text,
                        abs((int)(cents % 100)));
}

struct label money_micros_full(int64_t micros)
{
    return micros % MICROS_PER_CENT ? label_printf("$%s", money_micros_plain(micros).text)
                                    : money_cents_full(micros / MICROS_PER_CENT);
}

struct label money_cents_compact(int64_t cents)
{
    double usd = fabs((double)cents / 100);
    struct label figure =
        usd < 9999.5 ? number_grouped(usd, usd < 100 ? 2 : 0) : number_compact(usd);
    return label_printf("%s$%s", cents < 0 ? "-" : "", figure.text);
}
