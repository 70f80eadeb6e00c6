#include "planner/catalog/contract.h"

#include <string.h>

#include "base/text/phrase.h"

static bool read_step(const char *text, bool is_money, struct ramp_step *out, struct error *err)
{
    const char *colon = strchr(text, ':');
    struct decimal month;
    struct decimal value;
    if (!colon ||
        !decimal_parse(label_printf("%.*s", (int)(colon - text), text).text, DECIMAL_POINT, &month,
                       err) ||
        !decimal_parse(colon + 1, DECIMAL_POINT, &value, err) || month.exponent != 0 ||
        month.digits < 1 || month.digits > MAX_TERM_MONTHS || value.digits < 0 ||
        decimal_value(value) > 1e5 || (!is_money && value.exponent != 0))
        return error_set(err, "'%.40s' is not a step; write MONTH:VALUE, as in 1:8; 4:16", text);
    *out = (struct ramp_step){(int)month.digits - 1, value.digits};
    return !is_money || money_from_decimal(value, &out->value);
}

static bool read_ramp(const char *text, const struct offer *offer, bool is_money, struct ramp *out,
                      struct error *err)
{
    if (*text && !offer_is_commitment(offer))
        return error_set(err, "only a commitment has one; give the row a term");
    for (size_t length; *text; text += length + (text[length] == ';')) {
        length = strcspn(text, ";");
        if (out->count == MAX_RAMP_STEPS)
            return error_set(err, "has more than %d steps", MAX_RAMP_STEPS);
        struct ramp_step *step = &out->steps[out->count++];
        if (!read_step(label_printf("%.*s", (int)length, text).text, is_money, step, err))
            return false;
        if (step->month >= offer->term_months)
            return error_set(err, "month %d is past the term", step->month + 1);
        if (out->count > 1 && step->month <= step[-1].month)
            return error_set(err, "its months must rise");
    }
    return !out->count || out->steps[out->count - 1].value > 0 || error_set(err, "it ends at 0");
}

/* "6 months" or "30 days before": a count, and then those words. */
static int count_of(const char *text, const char *words)
{
    struct phrase phrase = phrase_of(text);
    double count = phrase_number(&phrase, 0);
    if (count < 1 || count > 3660 || count != (int)count)
        return 0;
    phrase_remove(&phrase, 0, 1);
    return phrase_is(&phrase, words) ? (int)count : 0;
}

static bool read_prepay_due(const char *text, struct contract *out, struct error *err)
{
    out->prepays_at_signing = text_equal(text, "signing");
    out->prepay_days_before = count_of(text, "day before");
    out->prepay_every_months = text_starts_with(text, "every ") ? count_of(text + 6, "month") : 0;
    return !text[0] || text_equal(text, "start") || out->prepays_at_signing ||
           out->prepay_every_months || out->prepay_days_before ||
           date_parse(text, DATE_ORDER_UNKNOWN, &out->prepay_on, err) ||
           error_set(err,
                     "'%.40s' is not signing, start, 30 days before, every 3 months, or a date",
                     text);
}

static bool read_credits_expire(const char *text, struct contract *out, struct error *err)
{
    out->credit_months = count_of(text, "month");
    return !text[0] || out->credit_months ||
           date_parse(text, DATE_ORDER_UNKNOWN, &out->credits_until, err) ||
           error_set(err, "'%.40s' is not a date, or a time such as 6 months", text);
}

bool contract_read(const struct offer *offer, struct contract *out, struct error *err)
{
    *out = (struct contract){0};
    const char *column = NULL;
    if (!read_ramp(offer->ramp, offer, false, &out->instances, err))
        column = "ramp";
    else if (!read_ramp(offer->price_ramp, offer, true, &out->hourly_micros, err))
        column = "price_ramp";
    else if (offer->prepay_due[0] && !read_prepay_due(offer->prepay_due, out, err))
        column = "prepay_due";
    else if (offer->credits_expire[0] && !read_credits_expire(offer->credits_expire, out, err))
        column = "credits_expire";
    if (column)
        error_locate(err, "", 0, column);
    return !column;
}

int64_t ramp_at(const struct ramp *ramp, int month, int64_t before)
{
    for (int i = 0; i < ramp->count && ramp->steps[i].month <= month; i++)
        before = ramp->steps[i].value;
    return before;
}

int64_t ramp_peak(const struct ramp *ramp)
{
    int64_t peak = 0;
    for (int i = 0; i < ramp->count; i++)
        peak = ramp->steps[i].value > peak ? ramp->steps[i].value : peak;
    return peak;
}

void ramp_write(const struct ramp *ramp, bool is_money, struct buffer *out)
{
    for (const struct ramp_step *step = ramp->steps; step < ramp->steps + ramp->count; step++)
        buffer_printf(
            out, "%s%d:%s", step > ramp->steps ? "; " : "", step->month + 1,
            (is_money ? money_micros_plain(step->value) : number_exact((double)step->value)).text);
}

static int64_t mean_hourly_micros(const struct offer *offer, const struct contract *contract)
{
    if (!contract->hourly_micros.count)
        return offer->hourly_micros;
    int64_t sum = 0;
    int64_t weight = 0;
    for (int m = 0; m < offer->term_months; m++) {
        int64_t instances = ramp_at(&contract->instances, m, contract->instances.count ? 0 : 1);
        sum += instances * ramp_at(&contract->hourly_micros, m, offer->hourly_micros);
        weight += instances;
    }
    return weight ? money_scale(sum, 1, weight) : offer->hourly_micros;
}

int64_t contract_mean_hourly_micros(const struct offer *offer)
{
    if (offer->facts.contract)
        return mean_hourly_micros(offer, offer->facts.contract);
    struct contract contract;
    struct error ignored;
    return offer->price_ramp[0] && contract_read(offer, &contract, &ignored)
               ? mean_hourly_micros(offer, &contract)
               : offer->hourly_micros;
}

struct paper_total contract_paper_total(const struct offer *offer, int instances)
{
    struct contract contract;
    struct error ignored;
    contract_read(offer, &contract, &ignored);
    double most = contract.instances.count ? (double)ramp_peak(&contract.instances) : instances;
    int months = int_max(0, offer->term_months);
    struct paper_total total = {
        .upfront_usd = most * (double)amount_or_none(offer->upfront_micros) / MICROS_PER_USD,
        .extras_usd = ((double)amount_or_none(offer->setup_fee_micros) +
                       months * (double)amount_or_none(offer->monthly_fee_micros) +
                       most * (double)(amount_or_none(offer->install_micros) +
                                       amount_or_none(offer->support_micros))) /
                      MICROS_PER_USD};
    for (int m = 0; m < months; m++)
        total.rent_usd +=
            (double)ramp_at(&contract.instances, m, contract.instances.count ? 0 : instances) *
            (double)ramp_at(&contract.hourly_micros, m, amount_or_none(offer->hourly_micros)) *
            HOURS_PER_MEAN_MONTH / MICROS_PER_USD;
    total.extras_usd += share_or_none(offer->support_share) * (total.rent_usd + total.upfront_usd);
    return total;
}

int contract_payment_months(const struct offer *offer)
{
    return (int_max(0, offer->payment_days) + 15) / 30;
}
