#include "planner/ledger/forecast.h"

#include <math.h>

#include "planner/catalog/estimates.h"
#include "planner/ledger/owned.h"

enum { HOURS_PER_MONTH_OF_A_TERM = 730 };

/* The first day on which anything may be ordered. */
static struct date order_day(const struct plan *plan)
{
    struct date allowed = month_first_day(month_plus(plan->start, plan->first_order_month));
    return plan->first_order_month > plan->first_live_month ? allowed : plan->today;
}

static int ready_month_from(const struct plan *plan, const struct offer *offer, struct date ordered)
{
    struct date ready = offer->available_from;
    if (offer_is_owned(offer))
        ready.day = int_max(ready.day, ordered.day + (int)ceil(offer->facts.lead_time_weeks * 7));
    return ready.day ? plan_first_whole_month(plan, ready) : plan->first_live_month;
}

int offer_ready_month(const struct plan *plan, const struct offer *offer)
{
    bool is_signed_for =
        (offer_is_ordered(offer) || offer_is_block(offer)) && !offer->facts.is_held;
    return int_max(ready_month_from(plan, offer, order_day(plan)),
                   is_signed_for ? plan->first_order_month : 0);
}

int offer_large_ready_month(const struct plan *plan, const struct offer *offer)
{
    struct month now = month_of(order_day(plan));
    struct date day = month_first_day(month_plus(now, LARGE_COMMITMENT_LEAD_MONTHS));
    day.day += order_day(plan).day > month_first_day(now).day;
    return int_max(offer_ready_month(plan, offer),
                   offer_is_commitment(offer) && offer->origin != ORIGIN_QUOTE
                       ? plan_first_whole_month(plan, day)
                       : 0);
}

int offer_lapse_month(const struct plan *plan, const struct offer *offer)
{
    int ready = ready_month_from(plan, offer, plan->today);
    if (offer_is_listed(offer) || !offer->valid_until.day)
        return ready;
    int lead_days = offer_is_owned(offer) ? (int)ceil(offer->facts.lead_time_weeks * 7) : 0;
    return int_max(ready, month_of((struct date){offer->valid_until.day + 1 + lead_days}).index -
                              plan->start.index);
}

static bool keeps_its_rate(const struct plan *plan, const struct offer *offer)
{
    return plan->scenario.assumptions.renewals == RENEWALS_QUOTED && !offer_is_listed(offer);
}

struct forecast forecast_of_order(const struct plan *plan, const struct offer *offer,
                                  int contract_month, int month)
{
    if (!offer_is_ordered(offer))
        return forecast_of_rental(plan, offer, month);
    bool is_renewal = offer_is_commitment(offer) && month >= contract_month + offer->term_months;
    struct forecast forecast = {!is_renewal && month <= offer_lapse_month(plan, offer), 1, 0};
    if (forecast.is_signed || keeps_its_rate(plan, offer))
        return forecast;
    forecast.factor =
        plan->trend[offer_is_owned(offer) ? ownership_order_month(plan, offer, month) : month];
    if (offer->facts.benchmark && !offer_is_listed(offer))
        forecast.floor_micros =
            money_from_usd(offer->facts.benchmark->facts.estimate->low_usd *
                           offer->chips_per_instance) -
            amount_or_none(offer->upfront_micros) / offer->term_months / HOURS_PER_MONTH_OF_A_TERM;
    return forecast;
}

struct forecast forecast_of_rental(const struct plan *plan, const struct offer *offer, int month)
{
    return (struct forecast){
        false, plan->trend[month] == 1 || keeps_its_rate(plan, offer) ? 1 : plan->trend[month], 0};
}

int64_t forecast_micros(struct forecast forecast, int64_t micros)
{
    micros = forecast.floor_micros > 0 && forecast.floor_micros > micros ? forecast.floor_micros
                                                                         : micros;
    return forecast.factor == 1 ? micros : llround(forecast.factor * (double)micros);
}

const char *forecast_assumption(struct forecast forecast, int64_t micros)
{
    if (forecast.floor_micros > 0 && forecast.floor_micros > micros)
        return "renewals";
    return forecast.factor == 1 ? NULL : "price_trend";
}
