#include "planner/rank/risks.h"

#include <math.h>

#include "planner/catalog/price_check.h"
#include "planner/ledger/owned.h"
#include "planner/rank/speed_error.h"
#include "planner/sizing/data_costs.h"
#include "planner/sizing/token_services.h"

/* A chance of missing a deadline that is worth a warning. */
#define LATE_SHARE 0.1

#define WARN(risks, ...) lines_add_once(&(risks)->warnings, __VA_ARGS__)
#define MARK(risks, mark, ...) (lines_add_once(&(risks)->marks, mark), WARN(risks, __VA_ARGS__))

static void check_unit(const struct chip *chip, const struct offer *offer, struct risks *risks)
{
    enum plausibility verdict = price_check_verdict(chip, offer);
    if (verdict == PRICE_PLAUSIBLE)
        return;
    bool is_owned = offer->purchase == PURCHASE_OWNED;
    const struct price_range *usual = is_owned ? &chip->usual_price : &chip->usual_rent;
    MARK(risks, "implausible", "$%s a %s is implausibly %s for %s%s; check the price's unit",
         number_rounded(price_check_usd_per_chip(offer)).text, is_owned ? "GPU" : "GPU-hour",
         verdict == PRICE_TOO_LOW ? "low" : "high", chip->id,
         usual->count ? label_printf(" (built-in prices run from $%s to $%s)",
                                     number_rounded(usual->low_usd).text,
                                     number_rounded(usual->high_usd).text)
                            .text
                      : "");
}

void risks_of_price(const struct catalog *catalog, const struct offer *offer, struct date today,
                    struct risks *risks)
{
    if (offer_is_priced(offer))
        check_unit(offer->facts.hardware ? offer->facts.hardware->chip
                                         : catalog_chip(catalog, offer->chip),
                   offer, risks);
    const struct offer *on_demand = offer->facts.on_demand;
    if (offer->valid_until.day && offer->valid_until.day < today.day)
        MARK(risks, "expired", "the %s quote expired on %s", offer->provider,
             date_label(offer->valid_until).text);
    if (offer->as_of.day && today.day - offer->as_of.day > STALE_PRICE_DAYS)
        MARK(risks, "old", "the price of %s is %d days old, from %s", offer->instance,
             today.day - offer->as_of.day, date_label(offer->as_of).text);
    if (offer->purchase == PURCHASE_SPOT && on_demand &&
        offer->hourly_micros >= on_demand->hourly_micros)
        MARK(risks, "dear-spot", "spot at $%s an hour is %s on-demand at $%s",
             money_micros_plain(offer->hourly_micros).text,
             offer->hourly_micros > on_demand->hourly_micros ? "above" : "no cheaper than",
             money_micros_plain(on_demand->hourly_micros).text);
}

static void check_capacity(const struct offer *offer, struct risks *risks)
{
    if (offer->capacity_guaranteed == ANSWER_YES || offer->purchase == PURCHASE_OWNED)
        return;
    if (offer->purchase == PURCHASE_SAVINGS_PLAN)
        MARK(risks, "no-hold",
             "capacity is not guaranteed: a savings plan is a discount, not a machine");
    else if (offer->purchase == PURCHASE_SPOT)
        WARN(risks,
             "capacity is not guaranteed: spot can be taken back, and its price is a snapshot");
    else if (offer->purchase == PURCHASE_ON_DEMAND)
        WARN(risks, "capacity is not guaranteed: on-demand machines may be sold out");
    else if (offer->capacity_guaranteed == ANSWER_NO)
        MARK(risks, "no-hold",
             "capacity is not guaranteed by this commitment alone; get it reserved in writing");
    else
        WARN(risks, "the offer does not say whether capacity is guaranteed; get it in writing");
}

static void check_contract(const struct purchase *purchase, struct risks *risks)
{
    const struct offer *offer = purchase->offer;
    int64_t lapsed_cents = money_scale(amount_or_none(offer->credits_micros), 1, MICROS_PER_CENT) -
                           purchase->credit_cents;
    if (lapsed_cents > 0)
        WARN(risks, "%s of the %s credits is never used", money_cents_compact(lapsed_cents).text,
             offer->provider);
    if (offer->spare_instances > 0 && offer->spares_billed == ANSWER_BLANK)
        WARN(risks,
             "the quote does not say whether its spares are billed; they are costed as free");
    if (offer->original_currency[0])
        WARN(risks, "it is priced in %s, and costed at $%g to one; the rate may move",
             offer->original_currency, offer->usd_rate);
    if (offer->facts.band)
        WARN(risks, "%s says that it takes back %s of these spot instances in a month (%s)",
             offer->provider, offer->facts.band->band, date_label(offer->facts.band->as_of).text);
}

static void check_ownership(const struct plan *plan, const struct purchase *purchase,
                            struct risks *risks)
{
    const struct offer *offer = purchase->offer;
    const struct offer_facts *facts = &offer->facts;
    if (offer->origin == ORIGIN_BUILT_IN && facts->instance)
        MARK(risks, "estimate",
             "the price of %s is an estimate, not a quote; prices seen reach $%s", offer->instance,
             number_compact(facts->instance->price_usd_high).text);
    if (facts->install_from)
        WARN(risks, "no installation cost is given; assumed %s a system, scaled from %s",
             money_cents_compact(facts->install_micros / MICROS_PER_CENT).text,
             facts->install_from->instance);
    if (facts->power_from)
        WARN(risks, "no power is given; assumed %.1f kW a system, scaled from %s", facts->power_kw,
             facts->power_from->instance);
    if (facts->lead_time_from)
        WARN(risks, "no lead time is given; assumed %g weeks, as for %s", facts->lead_time_weeks,
             facts->lead_time_from->instance);
    if (facts->instance && text_equal(facts->instance->cooling, "liquid"))
        WARN(risks, "it needs a liquid-cooled site with %s kW",
             number_rounded(facts->power_kw * purchase->instances).text);
    if (plan->horizon_months - purchase->orders[0].first_month >
        plan->scenario.assumptions.life_months)
        MARK(risks, "worn", "it runs past its life of %d months, and no replacement is costed",
             plan->scenario.assumptions.life_months);
    int order_day = month_first_day(month_plus(plan->start, purchase->orders[0].first_month)).day -
                    (int)ceil(facts->lead_time_weeks * 7);
    if (facts->lead_time_weeks > 0)
        WARN(risks, "it must be ordered by %s to be in service in %s",
             date_label((struct date){order_day}).text,
             plan_month_label(plan, purchase->orders[0].first_month).text);
}

static void check_financing(const struct plan *plan, const struct purchase *purchase,
                            struct risks *risks)
{
    const struct assumptions *assume = &plan->scenario.assumptions;
    if (assume->financing == FINANCING_LEASE)
        WARN(risks,
             "it is costed as a lease at %g%%, in which the lessor values the hardware at %.0f%% "
             "of its price at the end; check both against a lessor's offer",
             100 * assume->loan_rate,
             100 * ownership_resale_share(plan, purchase->orders[0].first_month));
    else if (assume->financing == FINANCING_LOAN)
        WARN(risks, "it is costed with a loan at %g%% over %s; check that against a lender's offer",
             100 * assume->loan_rate, number_of(assume->loan_months, "month").text);
}

static void note_calibration(const struct plan *plan, const struct chip *chip, int workload,
                             struct risks *risks)
{
    struct correction correction = calibration_for(
        plan->calibration, plan_is_training(plan, workload) ? RUN_TRAINING : RUN_SERVING, chip,
        &plan->models[workload]);
    if (correction.runs)
        MARK(risks, "calibrated",
             "%s: calibrated by %s of yours on %s, to %.0f%% of the model's speed",
             plan_workload(plan, workload)->name, number_of(correction.runs, "run").text, chip->id,
             100 / (1 + correction.time_excess));
}

static void check_work(const struct plan *plan, const struct purchase *purchase,
                       const struct assignment *a, struct risks *risks)
{
    const struct offer *offer = purchase->offer;
    const struct hardware *hardware = offer->facts.hardware;
    const struct workload *workload = plan_workload(plan, a->workload);
    const struct instance *lender = offer->facts.network_from;
    bool is_serving = workload->kind == WORKLOAD_SERVING;
    int joined = is_serving && !a->size->prefill_gpus ? a->size->serving.tp * a->size->serving.pp
                                                      : a->size->gpus;
    enum format wanted = is_serving ? workload->weights : workload->precision;
    if (workload->kind != WORKLOAD_CAPACITY)
        note_calibration(plan, hardware->chip, a->workload, risks);
    if (is_serving && workload->speculative != SPECULATION_NONE)
        WARN(risks,
             "%s: this size counts on %s speculation; check that the model has a trained drafter "
             "for it",
             workload->name, speculation_names[workload->speculative]);
    double late = workload->kind == WORKLOAD_TRAINING ? deadline_miss_chance(plan, purchase, a) : 0;
    if (late >= LATE_SHARE)
        WARN(risks,
             "%s: at this size there is a %.0f%% chance of missing the deadline; for a margin, "
             "shorten deadline_days",
             workload->name, 100 * late);
    if (!purchase->order_count && is_serving && load_profile_mean_level(workload) < 1)
        MARK(risks, "scales",
             "%s: this cost gives machines back in every quiet hour, and counts on getting them "
             "again for every peak",
             workload->name);
    if (a->size->doubt)
        WARN(risks, "%s: %s", workload->name, a->size->doubt);
    if (lender && joined > hardware->domain)
        WARN(risks, "the %s offer gives no cluster network; assumed %g Gb/s a GPU, as on %s %s",
             offer->provider, hardware->network_gbps, lender->provider, lender->instance);
    if (joined > hardware_max_chips(hardware))
        MARK(risks, "no-cluster",
             "%s: these machines have no cluster network, so one job can use only %s; set cluster "
             "to true if it needs more",
             workload->name, number_of(hardware->domain, "chip").text);
    if (workload->kind != WORKLOAD_CAPACITY && wanted != FORMAT_INT4 &&
        roofline_arithmetic(hardware->chip, wanted) != wanted)
        WARN(risks, "%s: %s has no %s arithmetic, so it computes in a wider format", workload->name,
             offer->chip, format_names[wanted]);
}

static void check_data_rates(const struct plan *plan, const struct purchase *purchase, int workload,
                             struct risks *risks)
{
    const struct assumptions *assume = &plan->scenario.assumptions;
    const char *provider = purchase->offer->provider;
    double next_gb;
    if (isnan(assume->storage_usd_per_gb_month) && data_storage_gb(plan, purchase, workload) > 0 &&
        !purchase->offer->facts.storage && purchase->offer->storage_micros_per_gb_month == BLANK)
        WARN(risks, "no storage rate is on file for %s; assumed $%g a GB-month", provider,
             USUAL_STORAGE_USD_PER_GB_MONTH);
    if (isnan(assume->egress_usd_per_gb) && purchase->offer->egress_micros_per_gb == BLANK &&
        plan_workload(plan, workload)->egress_gb_per_month > 0 &&
        !data_egress_rate(plan->catalog, provider, 0, &next_gb))
        WARN(risks, "no egress rate is on file for %s; assumed $%g a GB", provider,
             USUAL_EGRESS_USD_PER_GB);
}

static void check_service(const struct plan *plan, const struct purchase *purchase,
                          struct risks *risks)
{
    const struct workload *workload = plan_workload(plan, purchase->assignments->workload);
    WARN(risks, "%s: a per-token service has no latency guarantee, and has rate limits of its own",
         workload->name);
    if (purchase->offer->facts.service->is_substitute)
        MARK(risks, "substitute",
             "%s: %s is a substitute for %s, of the same shape but with other weights",
             workload->name, purchase->offer->instance, workload->model);
    if (load_profile_mean_level(workload) == 1 && workload->burstiness == 1)
        WARN(risks, "%s: its tokens are counted at the peak rate in every hour; set traffic",
             workload->name);
}

static void check_peaks(const struct purchase *peak, struct risks *risks)
{
    WARN(risks, "up to %s come on demand, for %s of the cost; they may be sold out",
         number_of(purchase_gpus(peak), "chip").text, money_cents_compact(peak->total_cents).text);
    if (peak[-1].offer->purchase == PURCHASE_OWNED)
        WARN(risks,
             "the peaks run at %s, apart from your own machines; routing between the two is not "
             "costed",
             peak->offer->provider);
}

static void check_purchase(const struct plan *plan, const struct purchase *purchase,
                           struct risks *risks)
{
    const struct offer *offer = purchase->offer;
    risks_of_price(plan->catalog, offer, plan->today, risks);
    if (offer->facts.service)
        check_service(plan, purchase, risks);
    if (purchase->role == ROLE_PEAK)
        check_peaks(purchase, risks);
    if (offer->facts.service || purchase->role == ROLE_PEAK || purchase->role == ROLE_HELD)
        return;
    if (purchase->may_not_be_best)
        WARN(risks, "this mix is costed exactly, but contract minimums or other terms keep it from "
                    "being proven the cheapest");
    if (purchase->role == ROLE_FILL_IN) {
        WARN(risks, "on-demand fills in while spot is not there, for %s of the cost",
             money_cents_compact(purchase->total_cents).text);
        return;
    }
    if (purchase->bridges && purchase->role == ROLE_MAIN)
        MARK(risks, "bridge", "work that is due before delivery shares the %s rental at %s",
             offer->chip, offer->provider);
    if (purchase->role == ROLE_BRIDGE)
        MARK(risks, "bridge", "work that is due before delivery is rented: %d %s at %s, for %s",
             purchase_gpus(purchase), offer->chip, offer->provider,
             money_cents_compact(purchase->total_cents).text);
    check_capacity(offer, risks);
    check_contract(purchase, risks);
    if (offer->purchase == PURCHASE_OWNED) {
        check_ownership(plan, purchase, risks);
        check_financing(plan, purchase, risks);
    } else if (!offer->region[0] && plan->scenario.only.regions.count) {
        WARN(risks, "the %s offer names no region; check that it is in one of yours",
             offer->provider);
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
        MARK(risks, "owed", "%s is still owed past the horizon",
             money_cents_compact(totals->after_horizon_cents).text);
    if (totals->resale_cents > 0)
        WARN(risks, "with no resale it costs %s, which is %s more",
             money_cents_compact(totals->total_cents + totals->resale_cents).text,
             money_cents_compact(totals->resale_cents).text);
    for (int i = 0; i < option->purchase_count; i++)
        check_purchase(plan, &option->purchases[i], risks);
}

void risks_free(struct risks *risks)
{
    lines_free(&risks->warnings);
    lines_free(&risks->marks);
}
