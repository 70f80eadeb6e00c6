#include "planner/rank/risks.h"

#include "planner/catalog/estimates.h"
#include "planner/catalog/rounds.h"
#include "planner/catalog/rules.h"
#include "planner/ledger/forecast.h"
#include <math.h>

#include "planner/catalog/price_check.h"
#include "planner/ledger/owned.h"
#include "planner/rank/speed_error.h"
#include "planner/sizing/data_costs.h"
#include "planner/sizing/token_services.h"

/* A chance of missing a deadline that is worth a warning: more than is allowed by default. */
#define LATE_SHARE 0.105

static void check_capacity(const struct offer *offer, struct risks *risks)
{
    const struct purchase_type *type = &purchase_types[offer->purchase];
    if (offer->capacity_guaranteed == ANSWER_YES || offer_is_owned(offer))
        return;
    /* It is graver where money is owed and still no machine is. */
    if (!type->can_hold_machines)
        risks_mark(risks, type->billing == BILLED_BY_TERM ? RISK_NO_HOLD : RISK_OTHER,
                   "capacity is not guaranteed: %s", type->no_hold_reason);
    else if (offer->capacity_guaranteed == ANSWER_NO)
        risks_mark(
            risks, RISK_NO_HOLD,
            "capacity is not guaranteed by this commitment alone; get it reserved in writing");
    else
        risks_warn(risks,
                   "the offer does not say whether capacity is guaranteed; get it in writing");
}

static void check_sellers_terms(const struct plan *plan, const struct purchase *purchase,
                                struct risks *risks)
{
    const struct offer *offer = purchase->offer;
    const struct rule *rules = plan->catalog->rules.items;
    int days_ahead = offer->facts.block.days_ahead;
    for (size_t i = 0; offer_is_listed(offer) && i < plan->catalog->rules.count; i++)
        if (rules[i].caveat[0] && rule_matches(&rules[i], offer))
            risks_warn(risks, "%s", rules[i].caveat);
    for (int i = 0; days_ahead > 0 && i < purchase->order_count; i++) {
        int month = purchase->orders[i].first_month;
        struct date on_sale = {month_first_day(month_plus(plan->start, month)).day - days_ahead};
        if (on_sale.day <= plan->today.day)
            continue;
        risks_mark(
            risks, RISK_FORECAST,
            "%s sells blocks %d days ahead, so the one for %s cannot be booked until %s; its "
            "price and its chips are a forecast",
            offer->provider, days_ahead, plan_month_label(plan, month).text,
            date_label(on_sale).text);
        return;
    }
}

static void check_contract(const struct plan *plan, const struct option *option,
                           const struct purchase *purchase, struct risks *risks)
{
    const struct offer *offer = purchase->offer;
    int64_t lapsed_cents =
        purchase_credits_cents(option->purchases, option->purchase_count, purchase) -
        purchase->credit_cents;
    const struct offer *revision = round_after(plan->catalog, offer);
    if (revision)
        risks_warn(
            risks,
            "%s has revised quote %d with quote %d; if the earlier is no longer open, remove it",
            offer->provider, offer->id, revision->id);
    if (lapsed_cents > 0)
        risks_warn(risks, "%s of the %s credits is never used",
                   money_cents_compact(lapsed_cents).text, offer->provider);
    if (offer->spare_instances > 0 && offer->spares_billed == ANSWER_BLANK)
        risks_warn(risks,
                   "the quote does not say whether its spares are billed; they are costed as free");
    if (offer->original_currency[0])
        risks_warn(risks, "it is priced in %s, and costed at $%g to one; the rate may move",
                   offer->original_currency, offer->usd_rate);
    if (offer->facts.band)
        risks_warn(risks, "%s says that it takes back %s of these spot instances in a month (%s)",
                   offer->provider, offer->facts.band->band,
                   date_label(offer->facts.band->as_of).text);
}

static void check_forecasts(const struct plan *plan, const struct purchase *purchase,
                            struct risks *risks)
{
    const struct offer *offer = purchase->offer;
    const struct estimate *estimate = offer->facts.estimate;
    if (estimate)
        risks_mark(
            risks, RISK_ESTIMATE,
            "$%.2f a GPU-hour for %s is an estimate, not a quote: %d-month contracts run from "
            "$%.2f to $%.2f, on %s evidence to " MARKET_EVIDENCE_AS_OF,
            estimate->usd, offer->chip, offer->term_months, estimate->low_usd, estimate->high_usd,
            strength_names[estimate->strength]);
    if (purchase_gpus(purchase) > LARGE_COMMITMENT_CHIPS &&
        purchase->first_month > offer_ready_month(plan, offer) &&
        purchase->first_month == offer_large_ready_month(plan, offer))
        risks_warn(risks,
                   "so many chips are taken to need %d months' notice, so they start in %s; a plan "
                   "that starts then loses no time",
                   LARGE_COMMITMENT_LEAD_MONTHS,
                   plan_month_label(plan, purchase->first_month).text);
    for (int i = 0; offer_is_commitment(offer) && i < purchase->order_count; i++) {
        int month = purchase->orders[i].first_month - purchase->orders[i].months_in;
        struct forecast forecast = forecast_of_order(plan, offer, purchase->first_month, month);
        int64_t micros = ramp_at(&offer->facts.contract->hourly_micros,
                                 month - purchase->first_month, offer->hourly_micros);
        if (forecast.floor_micros <= 0 || forecast.floor_micros <= micros)
            continue;
        risks_mark(
            risks, RISK_FORECAST,
            "from %s the %s quote's price is not held, so new terms are costed at the market's "
            "low estimate, $%.2f a GPU-hour; if the seller will hold it, set renewals to quoted",
            plan_month_label(plan, month).text, offer->provider,
            offer->facts.benchmark->facts.estimate->low_usd);
        return;
    }
}

static void check_ownership(const struct plan *plan, const struct purchase *purchase,
                            struct risks *risks)
{
    const struct offer *offer = purchase->offer;
    const struct offer_facts *facts = &offer->facts;
    if (offer->origin == ORIGIN_BUILT_IN && facts->instance)
        risks_mark(risks, RISK_ESTIMATE,
                   "the price of %s is an estimate, not a quote; prices seen reach $%s",
                   offer->instance, number_compact(facts->instance->price_usd_high).text);
    if (facts->install_from)
        risks_warn(risks, "no installation cost is given; assumed %s a system, scaled from %s",
                   money_cents_compact(facts->install_micros / MICROS_PER_CENT).text,
                   facts->install_from->instance);
    if (facts->power_from)
        risks_warn(risks, "no power is given; assumed %.1f kW a system, scaled from %s",
                   facts->power_kw, facts->power_from->instance);
    if (facts->lead_time_from)
        risks_warn(risks, "no lead time is given; assumed %g weeks, as for %s",
                   facts->lead_time_weeks, facts->lead_time_from->instance);
    if (facts->instance && text_equal(facts->instance->cooling, "liquid"))
        risks_warn(risks, "it needs a liquid-cooled site with %s kW",
                   number_rounded(facts->power_kw * purchase->instances).text);
    if (plan->horizon_months - purchase->orders[0].first_month >
        plan->scenario.assumptions.life_months)
        risks_mark(risks, RISK_WORN,
                   "it runs past its life of %d months, and no replacement is costed",
                   plan->scenario.assumptions.life_months);
    int order_day = month_first_day(month_plus(plan->start, purchase->orders[0].first_month)).day -
                    (int)ceil(facts->lead_time_weeks * 7);
    if (facts->lead_time_weeks > 0)
        risks_warn(risks, "it must be ordered by %s to be in service in %s",
                   date_label((struct date){order_day}).text,
                   plan_month_label(plan, purchase->orders[0].first_month).text);
}

static void check_financing(const struct plan *plan, const struct purchase *purchase,
                            struct risks *risks)
{
    const struct assumptions *assume = &plan->scenario.assumptions;
    if (assume->financing == FINANCING_LEASE)
        risks_warn(
            risks,
            "it is costed as a lease at %g%%, in which the lessor values the hardware at %.0f%% "
            "of its price at the end; check both against a lessor's offer",
            100 * assume->loan_rate,
            100 * ownership_resale_share(plan, purchase->orders[0].first_month));
    else if (assume->financing == FINANCING_LOAN)
        risks_warn(risks,
                   "it is costed with a loan at %g%% over %s; check that against a lender's offer",
                   100 * assume->loan_rate, number_of(assume->loan_months, "month").text);
}

static void note_calibration(const struct plan *plan, const struct chip *chip, int workload,
                             struct risks *risks)
{
    struct correction correction = calibration_for(
        plan->calibration, workload_types[plan_workload(plan, workload)->kind].measured_as, chip,
        &plan->models[workload]);
    if (correction.runs)
        risks_mark(risks, RISK_CALIBRATED,
                   "%s: calibrated by %s of yours on %s, to %.0f%% of the model's speed",
                   plan_workload(plan, workload)->name, number_of(correction.runs, "run").text,
                   chip->id, 100 / (1 + correction.time_excess));
}

static void check_work(const struct plan *plan, const struct purchase *purchase,
                       const struct assignment *a, struct risks *risks)
{
    const struct offer *offer = purchase->offer;
    const struct hardware *hardware = a->size->hardware;
    const struct workload *workload = plan_workload(plan, a->workload);
    const struct instance *lender = offer->facts.network_from;
    bool is_serving = kind_has_traffic(workload->kind);
    int joined = a->size->joined_chips;
    enum format wanted = a->size->format;
    if (kind_has_model(workload->kind))
        note_calibration(plan, hardware->chip, a->workload, risks);
    if (is_serving && workload->speculative != SPECULATION_NONE)
        risks_warn(
            risks,
            "%s: this size counts on %s speculation; check that the model has a trained drafter "
            "for it",
            workload->name, speculation_names[workload->speculative]);
    double late = kind_is_run(workload->kind) ? deadline_miss_chance(plan, purchase, a) : 0;
    if (late >= LATE_SHARE)
        risks_warn(
            risks,
            "%s: at this size there is a %.0f%% chance of missing the deadline; for a margin, "
            "raise deadline_confidence",
            workload->name, 100 * late);
    if (!purchase->order_count && is_serving && load_profile_mean_level(workload) < 1 &&
        !offer->facts.is_held)
        risks_mark(
            risks, RISK_SCALES,
            "%s: this cost gives machines back in every quiet hour, and counts on getting them "
            "again for every peak",
            workload->name);
    if (a->size->doubt)
        risks_warn(risks, "%s: %s", workload->name, a->size->doubt);
    if (lender && joined > hardware->domain)
        risks_warn(risks,
                   "the %s offer gives no cluster network; assumed %g Gb/s a GPU, as on %s %s",
                   offer->provider, hardware->network_gbps, lender->provider, lender->instance);
    if (joined > hardware_max_chips(hardware))
        risks_mark(
            risks, RISK_NO_CLUSTER,
            "%s: these machines have no cluster network, so one job can use only %s; set cluster "
            "to true if it needs more",
            workload->name, number_of(hardware->domain, "chip").text);
    if (kind_has_model(workload->kind) && wanted != FORMAT_INT4 &&
        roofline_arithmetic(hardware->chip, wanted) != wanted)
        risks_warn(risks, "%s: %s has no %s arithmetic, so it computes in a wider format",
                   workload->name, offer->chip, format_names[wanted]);
}

static void check_data_rates(const struct plan *plan, const struct purchase *purchase, int workload,
                             struct risks *risks)
{
    const struct assumptions *assume = &plan->scenario.assumptions;
    const char *provider = purchase->offer->provider;
    double next_gb;
    if (isnan(assume->storage_usd_per_gb_month) &&
        data_storage_gb(plan, purchase->offer, workload) > 0 && !purchase->offer->facts.storage &&
        purchase->offer->storage_micros_per_gb_month == BLANK)
        risks_warn(risks, "no storage rate is on file for %s; assumed $%g a GB-month", provider,
                   USUAL_STORAGE_USD_PER_GB_MONTH);
    if (isnan(assume->egress_usd_per_gb) && purchase->offer->egress_micros_per_gb == BLANK &&
        plan_workload(plan, workload)->egress_gb_per_month > 0 &&
        !data_egress_rate(plan->catalog, provider, 0, &next_gb))
        risks_warn(risks, "no egress rate is on file for %s; assumed $%g a GB", provider,
                   USUAL_EGRESS_USD_PER_GB);
}

static void check_service(const struct plan *plan, const struct purchase *purchase,
                          const struct assignment *a, struct risks *risks)
{
    const struct workload *workload = plan_workload(plan, a->workload);
    risks_warn(risks,
               "%s: a per-token service has no latency guarantee, and has rate limits of its own",
               workload->name);
    if (purchase->offer->facts.service->is_substitute)
        risks_mark(risks, RISK_SUBSTITUTE,
                   "%s: %s is a substitute for %s, of the same shape but with other weights",
                   workload->name, purchase->offer->instance, workload->model);
    if (load_profile_mean_level(workload) == 1 && workload->burstiness == 1)
        risks_warn(risks, "%s: its tokens are counted at the peak rate in every hour; set traffic",
                   workload->name);
}

static bool rents_peaks(const struct option *option)
{
    for (int i = 0; i < option->purchase_count; i++)
        if (option->purchases[i].role == ROLE_PEAK &&
            offer_is_on_demand(option->purchases[i].offer))
            return true;
    return false;
}

/* One warning covers all that is rented on demand beside a commitment. */
static void check_on_demand(const struct option *option, struct risks *risks)
{
    int chips = 0;
    int64_t cents = 0;
    for (int i = 0; i < option->purchase_count; i++) {
        const struct purchase *purchase = &option->purchases[i];
        if (offer_is_on_demand(purchase->offer) && purchase->role != ROLE_HELD &&
            purchase->role != ROLE_FILL_IN) {
            chips += purchase_gpus(purchase);
            cents += purchase->total_cents;
        }
    }
    risks_warn(risks, "up to %s come on demand, for %s of the cost; they may be sold out",
               number_of(chips, "chip").text, money_cents_compact(cents).text);
}

static void check_peaks(const struct option *option, const struct purchase *peak,
                        struct risks *risks)
{
    const struct offer *offer = peak->offer;
    if (offer_is_owned(option->lead) || !text_equal(offer->provider, option->lead->provider))
        risks_warn(
            risks,
            "the peaks run at %s, apart from %s machines; routing between the two is not costed",
            offer->provider, offer_is_owned(option->lead) ? "your own" : "the committed");
}

static void check_purchase(const struct plan *plan, const struct option *option,
                           const struct purchase *purchase, struct risks *risks)
{
    const struct offer *offer = purchase->offer;
    risks_of_price(plan->catalog, offer, plan->today, risks);
    for (int i = 0; offer->facts.service && i < purchase->assignment_count; i++)
        check_service(plan, purchase, &purchase->assignments[i], risks);
    if (offer->facts.service)
        check_contract(plan, option, purchase, risks);
    if (purchase->role == ROLE_PEAK)
        check_peaks(option, purchase, risks);
    if (offer->facts.service || (purchase->role == ROLE_PEAK && offer_is_on_demand(offer)) ||
        purchase->role == ROLE_HELD)
        return;
    if (purchase->role == ROLE_FILL_IN) {
        risks_warn(risks, "on-demand fills in while spot is not there, for %s of the cost",
                   money_cents_compact(purchase->total_cents).text);
        return;
    }
    if (purchase->bridges && purchase->role == ROLE_MAIN)
        risks_mark(risks, RISK_BRIDGE,
                   "work that is due before delivery shares the %s rental at %s", offer->chip,
                   offer->provider);
    if (purchase->role == ROLE_BRIDGE)
        risks_mark(risks, RISK_BRIDGE,
                   "work that is due before delivery is rented: %d %s at %s, for %s",
                   purchase_gpus(purchase), offer->chip, offer->provider,
                   money_cents_compact(purchase->total_cents).text);
    check_forecasts(plan, purchase, risks);
    if (!offer_is_on_demand(offer) || !rents_peaks(option))
        check_capacity(offer, risks);
    check_sellers_terms(plan, purchase, risks);
    check_contract(plan, option, purchase, risks);
    if (offer_is_owned(offer)) {
        check_ownership(plan, purchase, risks);
        check_financing(plan, purchase, risks);
    }
    for (int i = 0; i < purchase->assignment_count; i++) {
        check_work(plan, purchase, &purchase->assignments[i], risks);
        check_data_rates(plan, purchase, purchase->assignments[i].workload, risks);
    }
}

void risks_of_option(const struct plan *plan, const struct option *option, struct risks *risks)
{
    const struct totals *totals = &option->totals;
    if (totals->after_horizon_cents > 0)
        risks_mark(risks, RISK_OWED, "%s is for months past the horizon",
                   money_cents_compact(totals->after_horizon_cents).text);
    if (totals->resale_cents > 0)
        risks_warn(risks, "with no resale it costs %s, which is %s more",
                   money_cents_compact(totals->total_cents + totals->resale_cents).text,
                   money_cents_compact(totals->resale_cents).text);
    for (int i = 0; i < option->purchase_count; i++)
        check_purchase(plan, option, &option->purchases[i], risks);
    if (rents_peaks(option))
        check_on_demand(option, risks);
}
