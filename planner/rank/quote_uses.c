/* Where there are many quotes, each is first searched roughly, and the best few again with care. */
#include "planner/rank/quote_uses.h"

#include <stdlib.h>

enum { SEARCHED_WELL = 6, MANY_QUOTES = 40, STEPS_FOR_ROUGH_SEARCHES = 50000000 };

struct finder {
    struct market *market;
    const struct scope *first;
    const struct proposal
        *rented; /* where there is much to do, the best with no commitment; else NULL */
    struct quote_uses *uses;
    int64_t last_step;
};

static struct scope scope_of(const struct finder *f, const struct source *quote)
{
    struct scope scope =
        scope_requiring(f->market, f->first, (struct selection){.quote_id = quote->offer->id});
    scope.waived = ALL_NEEDS;
    return scope;
}

/* If the rest of the work is more than can be counted on, it has that need. */
static const struct proposal *best_use(const struct finder *f, const struct source *quote,
                                       enum effort effort)
{
    struct scope scope = scope_of(f, quote);
    const struct proposal *use = search_best(f->market, &scope, effort);
    if (use || !scope_keeps_to_quotas(f->market, &scope))
        return use;
    scope.accept |= 1U << NEED_UNRESERVED;
    return search_best(f->market, &scope, EFFORT_QUICK);
}

/* The last that has been searched of the same machine and term, or NULL. */
static const struct proposal *use_of_like(const struct finder *f, size_t place)
{
    const struct offer *own = f->uses->items[place].quote->offer;
    while (place-- > 0 && !own->facts.contract->instances.count) {
        const struct quote_use *use = &f->uses->items[place];
        if (use->best && use->quote->offer->facts.hardware == own->facts.hardware &&
            use->quote->offer->purchase == own->purchase &&
            use->quote->offer->term_months == own->term_months)
            return use->best;
    }
    return NULL;
}

/* Where there is much to do, the providers are those who are best to rent from. Once the steps run
 * out, a quote takes the orders of a cheaper one like it. */
static const struct proposal *rough_use(const struct finder *f, size_t place)
{
    const struct source *quote = f->uses->items[place].quote;
    if (!f->rented)
        return best_use(f, quote, EFFORT_QUICK);
    struct scope scope = scope_of(f, quote);
    bool *providers = alloc_zeroed(f->market->providers.count, sizeof *providers);
    const struct proposal *like = f->market->steps > f->last_step ? use_of_like(f, place) : NULL;
    double bound_usd;
    for (int i = 0; i < f->rented->provider_count; i++)
        providers[f->rented->providers[i]] = true;
    providers[quote->provider] = true;
    scope.providers = providers;
    const struct proposal *use = like ? search_like(f->market, &scope, quote, like) : NULL;
    use = use ? use : search_once(f->market, &scope, EFFORT_QUICK, &bound_usd);
    free(providers);
    return use ? use : best_use(f, quote, EFFORT_QUICK);
}

static void improve_best_few(const struct finder *f)
{
    struct quote_use *uses = f->uses->items;
    for (size_t done = 0; done < SEARCHED_WELL && done < f->uses->count; done++) {
        size_t best = done;
        for (size_t i = done; i < f->uses->count; i++)
            best = proposal_beats(uses[i].best, uses[best].best) ? i : best;
        struct quote_use use = uses[best];
        const struct proposal *better = best_use(f, use.quote, EFFORT_GOOD);
        uses[best] = uses[done];
        uses[done] =
            (struct quote_use){use.quote, proposal_beats(better, use.best) ? better : use.best};
    }
}

void quote_uses_find(struct market *market, const struct scope *first, bool takes_care,
                     double progress_share, struct quote_uses *out)
{
    struct finder f = {market, first, NULL, out,
                       market->steps +
                           STEPS_FOR_ROUGH_SEARCHES / (search_is_small(market->plan) ? 10 : 1)};
    struct index ids = {0};
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct offer *offer = market->sources.items[i]->offer;
        if (offer->origin == ORIGIN_QUOTE && offer_is_ordered(offer) &&
            index_add_number(&ids, (uint64_t)offer->id))
            LIST_APPEND(out, (struct quote_use){market->sources.items[i]});
    }
    index_free(&ids);
    if (out->count > (search_is_small(market->plan) ? MANY_QUOTES : SEARCHED_WELL) &&
        market->plan->scenario.limits.max_providers == BLANK) {
        struct scope scope = *first;
        scope.billings = ~(1U << BILLED_BY_TERM | 1U << BILLED_OUTRIGHT);
        f.rented = search_best(market, &scope, EFFORT_QUICK);
    }
    for (size_t i = 0; (out->count > SEARCHED_WELL || !takes_care) && i < out->count; i++) {
        out->items[i].best = rough_use(&f, i);
        plan_tell_progress(market->plan, progress_share * (double)i / (double)out->count);
    }
    if (takes_care)
        improve_best_few(&f);
}

uint32_t quote_use_workloads(struct market *market, const struct quote_use *use)
{
    uint32_t used = use->best ? use->best->committed_workloads : UINT32_MAX;
    uint32_t workloads = 0;
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct source *source = market->sources.items[i];
        if (offer_on_file(source->offer) != offer_on_file(use->quote->offer) ||
            source->ready_month >= market->plan->horizon_months)
            continue;
        for (int w = 0; w < market->plan->scenario.workload_count; w++) {
            if (!(used >> w & 1) || !fit_of(market, source, w)->route_count)
                continue;
            if (fit_of(market, source, w)->needs)
                return 0;
            workloads |= 1U << w;
        }
    }
    return workloads;
}
