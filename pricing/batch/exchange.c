#include "pricing/batch/exchange.h"

#include <string.h>

/* "EUR=1.10", or a bare "1.10", which leaves the currency unstated. */
static bool read_rate(const char *text, struct currency *currency, double *rate)
{
    const char *equals = strchr(text, '=');
    struct phrase name =
        phrase_of(label_printf("%.*s", equals ? (int)(equals - text) : 0, text).text);
    bool is_confused = false;
    struct decimal decimal;
    struct error ignored;
    *currency = unit_take_currency(&name, &is_confused);
    if (name.count == 1 && strlen(name.words[0]) == 3 && !currency->code[0]) {
        for (int i = 0; i < 3; i++)
            currency->code[i] = (char)(name.words[0][i] & ~0x20);
        name.count = 0;
    }
    if (name.count || is_confused || (equals && exchange_is_usd(*currency)) ||
        !decimal_parse(equals ? equals + 1 : text, DECIMAL_LIKELY_POINT, &decimal, &ignored))
        return false;
    *rate = decimal_value(decimal);
    return *rate >= 1e-6 && *rate <= 100 && !decimal.is_percent;
}

bool exchange_check_rates(struct texts rates, struct error *err)
{
    for (size_t i = 0; i < rates.count; i++) {
        struct currency currency;
        double rate;
        if (!read_rate(rates.items[i], &currency, &rate))
            return error_set(err,
                             "--rate '%.40s': give the US dollars for one unit of another "
                             "currency, as in --rate EUR=1.10",
                             rates.items[i]);
    }
    return true;
}

bool exchange_is_usd(struct currency currency)
{
    return !currency.code[0] || text_equal(currency.code, "USD") || text_equal(currency.code, "$");
}

bool exchange_rate(struct batch *batch, struct currency currency, double *rate, struct error *err)
{
    *rate = 1;
    if (exchange_is_usd(currency))
        return true;
    if (text_equal(currency.code, "\u00A5"))
        return error_set(err, "\u00A5 could be JPY or CNY; say which with --currency");
    if (text_equal(currency.code, "kr"))
        return error_set(err, "kr could be SEK, NOK, DKK or ISK; say which with --currency");
    double bare_rate = 0;
    for (size_t i = batch->options->rates.count; i-- > 0;) {
        struct currency named;
        read_rate(batch->options->rates.items[i], &named, rate);
        if (text_equal(named.code, currency.code))
            return true;
        bare_rate = named.code[0] || bare_rate > 0 ? bare_rate : *rate;
    }
    if (bare_rate > 0 && !batch->bare_rate_for.code[0])
        batch->bare_rate_for = currency;
    *rate = bare_rate;
    return text_equal(batch->bare_rate_for.code, currency.code) ||
           error_set(err,
                     "%s needs an exchange rate; give the US dollars for one %s with --rate "
                     "%s=DOLLARS",
                     currency.code, currency.code, currency.code);
}

bool exchange_micros(struct decimal amount, double rate, int64_t times, int64_t parts,
                     int64_t *micros, struct error *err)
{
    double scaled = decimal_value(amount) * (double)times / (double)parts;
    if (amount.digits < 0)
        return error_set(err, "an amount may not be negative");
    if (scaled > 1e12 || scaled * rate > 1e10 || !money_from_decimal(amount, micros))
        return error_set(err, "the amount is too large; check its unit");
    *micros = money_share(money_scale(*micros, times, parts), rate);
    return true;
}
