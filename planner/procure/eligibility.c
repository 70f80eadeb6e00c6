#include "planner/procure/eligibility.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "planner/catalog/price_check.h"
#include "planner/catalog/regions.h"

enum { SHORT_OWNERSHIP_MONTHS = 36 };

void refusal_fill(struct refusal *why, enum refusal_kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    why->kind = kind;
    why->excess = 0;
    vsnprintf(why->reason, sizeof why->reason, format, args);
    va_end(args);
}

static const struct filter {
    const char *name;
    size_t list;
    size_t offer_text;
    bool (*matches)(const char *wanted, const char *text);
} filters[] = {
    {"providers", offsetof(struct filters, providers), offsetof(struct offer, provider),
     text_same_name},
    {"chips", offsetof(struct filters, chips), offsetof(struct offer, chip), text_same_name},
    {"regions", offsetof(struct filters, regions), offsetof(struct offer, region),
     region_may_match},
};

static const struct name_list *filter_names(const struct filter *filter, const struct plan *plan)
{
    return (const void *)((const char *)&plan->scenario.only + filter->list);
}

static const char *filter_text(const struct filter *filter, const struct offer *offer)
{
    return *(const char *const *)(const void *)((const char *)offer + filter->offer_text);
}

static bool is_named(const struct name_list *list, const char *text,
                     bool (*matches)(const char *, const char *))
{
    for (int i = 0; i < list->count; i++)
        if (matches(list->names[i], text))
            return true;
    return false;
}

static bool passes_filters(const struct plan *plan, const struct offer *offer, bool any_purchase,
                           struct refusal *why)
{
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        const struct name_list *names = filter_names(&filters[i], plan);
        const char *text = filter_text(&filters[i], offer);
        /* A blank is a per-token service's chip, or a region that is not named. */
        if (names->count && text[0] && !is_named(names, text, filters[i].matches))
            return refuse(why, REFUSED_BY_FILTER, "%s is not in only.%s", text, filters[i].name);
    }
    unsigned kinds = plan->scenario.only.purchase;
    if (kinds && !any_purchase && !(kinds & 1U << offer->purchase))
        return refuse(why, REFUSED_BY_FILTER, "%s is not in only.purchase",
                      purchase_names[offer->purchase]);
    return true;
}

static bool passes_limits(const struct plan *plan, const struct offer *offer, struct refusal *why)
{
    const struct limits *limits = &plan->scenario.limits;
    int months = offer_is_owned(offer) ? plan->horizon_months : offer->term_months;
    if (offer_is_spot(offer) && limits->spot == ANSWER_NO)
        return refuse(why, REFUSED_BY_FILTER, "limits.spot is false");
    return limits->longest_term_months == BLANK || months <= limits->longest_term_months ||
           refuse(why, REFUSED_BY_FILTER, "it binds for %s, over limits.longest_term_months",
                  number_of(months, "month").text);
}

static bool has_price(const struct offer *offer, struct refusal *why)
{
    if (offer_is_priced(offer))
        return true;
    if (offer->upfront_micros > 0)
        return refuse(why, REFUSED_NOT_SOLD,
                      "unpriced: usd_per_hour is blank; write 0 if all is paid up front");
    return refuse(why, REFUSED_NOT_SOLD, "unpriced: ask for a quote and import it");
}

static bool names_region(const struct plan *plan, const char *region)
{
    return is_named(&plan->scenario.only.regions, region, text_same_name) ||
           is_named(&plan->places, region, text_same_name);
}

bool eligible(const struct plan *plan, const struct offer *offer, bool any_purchase,
              struct refusal *why)
{
    if (!passes_filters(plan, offer, any_purchase, why) || !passes_limits(plan, offer, why))
        return false;
    if (offer->facts.service)
        return true;
    if (!has_price(offer, why))
        return false;
    if (offer_is_per_token(offer))
        return true;
    if (offer_is_listed(offer) && region_is_restricted(offer->region) &&
        !names_region(plan, offer->region))
        return refuse(
            why, REFUSED_NOT_SOLD,
            "%s is a Local Zone or a restricted region; name it in only.regions to use it",
            offer->region);
    if (offer->facts.not_sold)
        return refuse(why, REFUSED_NOT_SOLD, "%s", offer->facts.not_sold);
    if (!offer->facts.hardware)
        return refuse(why, REFUSED_NOT_SOLD, "its chip, %s, is not in the catalog", offer->chip);
    return true;
}

static bool sells_tokens(const struct catalog *catalog, const char *provider)
{
    for (size_t i = 0; i < catalog->rates.count; i++)
        if (catalog->rates.items[i].kind == RATE_API_INPUT &&
            text_same_name(catalog->rates.items[i].provider, provider))
            return true;
    return false;
}

/* A price that names no region would hide a misspelt one. */
static bool is_surely_named(const struct filter *filter, const char *name,
                            const struct offer *offer)
{
    const char *text = filter_text(filter, offer);
    return filter->matches == region_may_match ? region_matches(name, text)
                                               : filter->matches(name, text);
}

static void warn_unmatched(const struct catalog *catalog, size_t f, const char *owner,
                           const struct name_list *names, struct lines *warnings)
{
    for (int n = 0; n < names->count; n++) {
        struct suggestion near = {.typed = names->names[n]};
        size_t i = 0;
        while (i < catalog->offers.count &&
               !is_surely_named(&filters[f], near.typed, &catalog->offers.items[i]))
            i++;
        if (i < catalog->offers.count || (f == 0 && sells_tokens(catalog, near.typed)))
            continue;
        for (i = 0; i < catalog->offers.count && i < 5000; i++)
            suggestion_offer(&near, filter_text(&filters[f], &catalog->offers.items[i]));
        lines_add(warnings, "%s.%s: no offer matches '%s'%s", owner, filters[f].name, near.typed,
                  suggestion_hint(&near).text);
    }
}

void eligible_warn_unmatched(const struct plan *plan, struct lines *warnings)
{
    for (size_t f = 0; f < COUNT_OF(filters); f++) {
        warn_unmatched(plan->catalog, f, "only", filter_names(&filters[f], plan), warnings);
        for (int w = 0; filters[f].matches == region_may_match && w < plan->scenario.workload_count;
             w++)
            warn_unmatched(plan->catalog, f, plan_workload(plan, w)->name,
                           &plan_workload(plan, w)->regions, warnings);
    }
}

void eligible_explain_no_work(const struct plan *plan, const struct offer *offer,
                              struct refusal *why)
{
    for (int w = 0; w < plan->scenario.workload_count; w++) {
        if (plan_allows_chip(plan, w, offer->facts.hardware->chip)) {
            refusal_fill(why, REFUSED_BY_FILTER, "no work that could use it may run in %s",
                         offer->region);
            return;
        }
    }
    if (plan->chips[0])
        refusal_fill(why, REFUSED_BY_CHIP, "the plan asks for %s, not %s", plan->chips[0]->id,
                     offer->chip);
    else
        refusal_fill(why, REFUSED_BY_CHIP, "units_per_s_per_gpu has no rate for %s", offer->chip);
}

static bool names_chip(const struct plan *plan, const struct chip *chip)
{
    for (int i = 0; i < plan->scenario.workload_count; i++)
        if (plan->chips[i] == chip || plan_chip_rate(plan, i, chip) > 0)
            return true;
    return is_named(&plan->scenario.only.chips, chip->id, text_same_name);
}

static bool is_unmeasured(const struct plan *plan, const struct chip *chip, int workload)
{
    enum run_kind kind = workload_types[plan_workload(plan, workload)->kind].measured_as;
    return !(plan_is_run(plan, workload) ? chip->measured_training : chip->measured_serving)[0] &&
           !calibration_for(plan->calibration, kind, chip, &plan->models[workload]).runs;
}

/* A list price for a continent holds at each of the seller's sites there. A quote is for one site,
 * which it has to name. */
static bool is_doubted_by(const struct name_list *regions, const struct offer *offer)
{
    return regions->count && !is_named(regions, offer->region,
                                       offer_is_listed(offer) ? region_matches : region_is_within);
}

bool eligible_doubts_region(const struct plan *plan, const struct offer *offer, int workload)
{
    offer = offer_on_file(offer);
    return !offer->facts.is_held && !offer_is_owned(offer) && offer->origin != ORIGIN_ESTIMATE &&
           (is_doubted_by(&plan->scenario.only.regions, offer) ||
            is_doubted_by(&plan_workload(plan, workload)->regions, offer));
}

unsigned eligible_needs(const struct plan *plan, const struct offer *offer, int workload)
{
    if (offer->facts.is_held)
        return 0;
    const struct chip *chip = offer->facts.service ? NULL : offer->facts.hardware->chip;
    enum workload_kind kind = plan_workload(plan, workload)->kind;
    const bool has[NEED_COUNT] = {
        [NEED_API] = !chip,
        [NEED_SPOT] = offer_is_spot(offer) && !kind_is_run(kind) && !kind_has_backlog(kind),
        [NEED_OTHER_STACK] = chip && !chip_is_nvidia(chip) && !names_chip(plan, chip),
        [NEED_UNMEASURED] = chip && kind_has_model(kind) && is_unmeasured(plan, chip, workload),
        [NEED_MARKETPLACE] = offer->facts.is_marketplace,
        [NEED_SHORT_OWNERSHIP] =
            offer_is_owned(offer) && plan->horizon_months < SHORT_OWNERSHIP_MONTHS,
        [NEED_EXPIRED] = offer_has_expired(offer, plan->today),
        [NEED_IMPLAUSIBLE] = offer->facts.is_implausible,
        [NEED_REGION] = eligible_doubts_region(plan, offer, workload),
    };
    unsigned needs = 0;
    for (int need = 0; need < NEED_COUNT; need++)
        needs |= (unsigned)has[need] << need;
    return needs & ~plan->scenario.accept;
}

unsigned needs_of(const struct plan *plan, struct purchases purchases, bool is_over_quota)
{
    unsigned needs = (unsigned)is_over_quota << NEED_UNRESERVED & ~plan->scenario.accept;
    for (const struct purchase *p = purchases.items; p < purchases.items + purchases.count; p++) {
        uint32_t seen = 0;
        for (int i = 0; i < p->use_count; i++) {
            int workload = p->uses[i].allotment->workload;
            needs |= seen >> workload & 1 ? 0 : eligible_needs(plan, p->offer, workload);
            seen |= 1U << workload;
        }
    }
    return needs;
}
