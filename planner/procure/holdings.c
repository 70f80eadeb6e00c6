#include "planner/procure/holdings.h"

#include "base/text/money.h"
#include "planner/plan/places.h"

/* The provider's own machine if there is one, and the one that it quotes for before that. Then the
 * largest with a cluster network. */
static double likeness(const struct offer *offer, const char *provider)
{
    const struct hardware *hardware = offer->facts.hardware;
    bool is_own = text_same_name(offer->provider, provider);
    return 8.0 * is_own + 4.0 * (hardware->network_gbps > 0) +
           2.0 * (is_own && !offer_is_listed(offer)) + 1 - 1.0 / hardware->chips_per_instance;
}

static const struct offer *nearest_machine(const struct catalog *catalog,
                                           const struct workload *holding)
{
    const struct chip *chip = catalog_chip(catalog, holding->chip);
    const struct offer *nearest = NULL;
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *offer = &catalog->offers.items[i];
        if (offer->facts.hardware && offer->facts.hardware->chip == chip &&
            (!nearest || likeness(offer, holding->provider) > likeness(nearest, holding->provider)))
            nearest = offer;
    }
    return nearest;
}

const struct offer *holding_offer(const struct plan *plan, const struct workload *holding,
                                  struct arena *arena)
{
    const struct offer *machine = nearest_machine(plan->catalog, holding);
    bool is_own = text_same_name(machine->provider, holding->provider);
    const char *provider = holding->provider[0] ? holding->provider : UNNAMED_PROVIDER;
    struct offer offer =
        offer_made_up(is_own ? machine->provider : provider, holding->name, PURCHASE_RESERVED);
    offer.name = holding->name;
    offer.chip = machine->facts.hardware->chip->id;
    offer.source = "the scenario's holdings";
    offer.region = holding->regions.count ? holding->regions.names[0] : "";
    offer.hourly_micros = holding->usd_per_gpu_hour > 0 ? money_from_usd(holding->usd_per_gpu_hour)
                                                        : offer.hourly_micros;
    offer.facts.is_held = true;
    offer.facts.hardware = machine->facts.hardware;
    offer.facts.storage = is_own ? machine->facts.storage : NULL;
    return arena_copy(arena, &offer, 1, sizeof offer);
}

struct order holding_order(const struct plan *plan, const struct workload *holding)
{
    int first = int_max(holding->start_month - 1, plan->first_live_month);
    int months = int_max(0, plan->horizon_months - first);
    if (holding->months != BLANK)
        months = int_max(0, int_min(months, holding->start_month - 1 + holding->months - first));
    return (struct order){first, holding->gpus, plan_hours(plan, first, months)};
}

bool holding_can_reach(const struct plan *plan, const struct workload *holding, int workload)
{
    if (holding->regions.count)
        return places_allow(plan, workload, holding->regions.names[0]);
    return plan->places.count < 2 || !plan_workload(plan, workload)->regions.count;
}

bool holdings_are_at(const struct plan *plan, const char *provider)
{
    const struct entries *holdings = &plan->scenario.holdings;
    for (int i = 0; i < holdings->count; i++)
        if (text_same_name(holdings->items[i].provider, provider))
            return true;
    return text_equal(provider, UNNAMED_PROVIDER);
}

/* Warns where the scenario alone shows that a holding is of no use, or that it is unclear who can
 * add to it. */
static void warn_of_holding(struct plan *plan, const struct workload *holding)
{
    const struct chip *chip = catalog_chip(plan->catalog, holding->chip);
    struct order held = holding_order(plan, holding);
    bool has_work = false;
    for (const struct job *job = plan->jobs.items; job < plan->jobs.items + plan->jobs.count;
         job++) {
        const struct workload *workload = plan_workload(plan, job->workload);
        int last = plan_last_start(plan, job->workload, job->first_month, job->repeats);
        if (!plan_allows_chip(plan, job->workload, chip) ||
            !holding_can_reach(plan, holding, job->workload) ||
            plan_end_month(plan, last, job->hours) <= held.first_month ||
            plan_end_month(plan, held.first_month, held.hours) <= job->first_month)
            continue;
        has_work = true;
        if (workload->cluster == ANSWER_YES && workload->gpus > holding->gpus &&
            !holding->provider[0])
            lines_add_once(&plan->warnings,
                           "%s is one cluster and only part of it is held; give that holding a "
                           "provider, since only that provider can add to it",
                           workload->name);
    }
    if (plan->places.count > 1 && !holding->regions.count)
        lines_add(&plan->warnings,
                  "%s does not say where it is, so work that must be in a region cannot use it; "
                  "give it regions",
                  holding->name);
    else if (!has_work)
        lines_add(&plan->warnings, "%s (%d %s) stays idle: no work can use it", holding->name,
                  holding->gpus, chip->id);
}

bool holdings_check(struct plan *plan, struct error *err)
{
    const struct entries *holdings = &plan->scenario.holdings;
    for (const struct workload *holding = holdings->items;
         holding < holdings->items + holdings->count; holding++) {
        const struct chip *chip = catalog_chip(plan->catalog, holding->chip);
        if (nearest_machine(plan->catalog, holding)) {
            warn_of_holding(plan, holding);
            continue;
        }
        if (chip)
            error_fill(err, "", 0, "no machine with %s is on file; import an offer of one",
                       chip->id);
        else
            catalog_unknown_chip(plan->catalog, holding->chip, err);
        return scenario_blame(&plan->scenario, holding, "chip", err);
    }
    return true;
}
