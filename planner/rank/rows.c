/* The solver's time goes to the first row, and then to the best few quotes. Whatever any row finds
 * also competes to be first, so the first option is never dearer than a simpler one. */
#include "planner/rank/rows.h"

#include "planner/rank/quote_uses.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/search/single.h"

enum { QUOTES_DONE_WITHOUT = 3, VENDORS_SEARCHED = 6 };

/* How far through the work each stage ends, for the progress bar. */
#define QUOTES_DONE 0.3
#define PROVIDERS_DONE 0.45
#define FIRST_ROW_DONE 0.65
#define SINGLES_DONE 0.85

/* A vendor that rents nothing seldom does best alone, unless one quote does. */
enum { STEPS_FOR_CONTRACTS_ALONE = 10000000 };

#define SURVEYS_EXCESS_SHARE 0.12
#define EXCHANGE_HOPE_SHARE 0.05
#define PROVEN_SHARE 0.002
#define TOKEN_ORDER_SHARE 0.15

static void tell_progress(const struct rows *rows, double from, double to, size_t done,
                          size_t count)
{
    plan_tell_progress(rows->market->plan, from + (to - from) * (double)done / (double)count);
}

static void compete(struct rows *rows, const struct proposal *proposal)
{
    if (proposal && !(proposal->needs & ~rows->scope.accept))
        proposals_offer(&rows->firsts, proposal);
}

static void add_row(struct rows *rows, const struct proposal *proposal)
{
    if (proposal)
        LIST_APPEND(&rows->found, proposal);
    compete(rows, proposal);
}

/* Rentals of any kind may cover each workload's wait for the first offer that `only` allows. */
struct scope rows_first_scope(const struct market *market)
{
    struct scope scope = {0};
    for (int w = 0; w < market->plan->scenario.workload_count; w++) {
        int ready = INT32_MAX;
        for (size_t i = 0; i < market->sources.count; i++) {
            const struct source *source = market->sources.items[i];
            if (source->is_eligible && !source->offer->facts.is_held && source->workloads >> w & 1)
                ready = int_min(ready, source->ready_month);
        }
        if (ready < market->plan->horizon_months)
            scope.bridge_month = int_max(scope.bridge_month, ready);
    }
    return scope;
}

static bool is_in_haste(const struct rows *rows)
{
    return rows->depth == RANK_DRAFT ||
           (rows->depth == RANK_FIRST_ONLY && !search_is_small(rows->market->plan));
}

static bool has_use_for(const struct rows *rows, int provider)
{
    struct market *market = rows->market;
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct source *source = market->sources.items[i];
        for (int w = 0; source->provider == provider && w < market->plan->scenario.workload_count;
             w++)
            if (source->workloads >> w & 1 && !(fit_needs(market, source, w) & ~rows->scope.accept))
                return true;
    }
    return false;
}

static bool sells(const struct market *market, size_t provider, bool is_ordered)
{
    for (size_t i = 0; i < market->sources.count; i++)
        if (market->sources.items[i]->provider == (int)provider &&
            offer_is_ordered(market->sources.items[i]->offer) == is_ordered)
            return true;
    return false;
}

/* Those that only rent are quick to search, and show how much the others are worth. */
static size_t *provider_order(const struct market *market)
{
    size_t *order = alloc_zeroed(market->providers.count + 1, sizeof *order);
    size_t count = 0;
    for (int takes_orders = 0; takes_orders < 2; takes_orders++)
        for (size_t p = 0; p < market->providers.count; p++)
            if (sells(market, p, true) == takes_orders)
                order[count++] = p;
    return order;
}

static double added_usd(const struct proposal *proposal)
{
    return proposal ? (double)proposal->appraisal.added_value_cents / 100 : 0;
}

/* Each provider alone, and then none but those of the holdings. Together these prove a bound on all
 * portfolios with one. */
static void search_each_provider(struct rows *rows)
{
    struct market *market = rows->market;
    size_t count = market->providers.count;
    bool *only = alloc_zeroed(count + 1, sizeof *only);
    struct scope scope = rows->scope;
    double least_usd = INFINITY;
    int64_t last_step = market->steps + STEPS_FOR_CONTRACTS_ALONE;
    size_t *order = provider_order(market);
    scope.providers = only;
    for (size_t turn = 0; turn <= count && !plan_is_stopped(market->plan); turn++) {
        size_t p = turn < count ? order[turn] : count;
        double bound_usd = -INFINITY;
        scope.worth_usd = added_usd(rows->firsts.best[1]);
        if (p < count ? market->providers.items[p].is_free || !has_use_for(rows, (int)p)
                      : !market->plan->scenario.holdings.count)
            continue;
        only[p] = true;
        if (p == count || market->steps < last_step || sells(market, p, false))
            add_row(rows,
                    search_once(market, &scope, is_in_haste(rows) ? EFFORT_QUICK : EFFORT_SURVEY,
                                &bound_usd));
        only[p] = false;
        least_usd = double_min(least_usd, bound_usd);
        rows->firsts.bound_usd[0] = p == count ? bound_usd : rows->firsts.bound_usd[0];
        tell_progress(rows, QUOTES_DONE, PROVIDERS_DONE, turn, count + 1);
    }
    rows->firsts.bound_usd[1] = least_usd;
    free(only);
    free(order);
}

/* A survey may leave a few percent to be gained, which could decide how many providers earn their
 * place. So each number of them that could be chosen is allocated again, with care. */
static void refine_firsts(struct rows *rows)
{
    const struct plan *plan = rows->market->plan;
    struct proposals *firsts = &rows->firsts;
    int64_t least_cents = INT64_MAX;
    for (int count = 0; count < firsts->size; count++)
        if (firsts->best[count] && firsts->best[count]->appraisal.added_value_cents < least_cents)
            least_cents = firsts->best[count]->appraisal.added_value_cents;
    for (int count = 0; count < firsts->size; count++) {
        const struct proposal *own = firsts->best[count];
        if (!own || own->appraisal.added_value_cents == least_cents)
            continue;
        struct proposal hoped = *own;
        hoped.appraisal.added_value_cents = least_cents;
        const struct proposal *chosen = proposals_choose(plan, firsts);
        double hoped_cents =
            (double)own->appraisal.added_value_cents -
            SURVEYS_EXCESS_SHARE * (double)own->appraisal.totals.present_value_cents;
        if (chosen && proposals_justify(plan, firsts, &hoped) &&
            hoped_cents < (double)chosen->appraisal.added_value_cents)
            add_row(rows, search_again(rows->market, &rows->scope, EFFORT_GOOD, own));
    }
}

/* They come before all other rows, which may not use estimates for the work that they cover. A plan
 * that is searched in haste takes that from the plan that it varies. */
static void add_quotes(struct rows *rows)
{
    struct market *market = rows->market;
    struct quote_uses uses = {0};
    if (is_in_haste(rows) && market->earlier && market->earlier->plan &&
        market->earlier->plan->scenario.workload_count == market->plan->scenario.workload_count)
        market->sizes.quoted_workloads = market->earlier->quoted_workloads;
    else
        quote_uses_find(market, &rows->scope, !is_in_haste(rows), QUOTES_DONE, &uses);
    for (size_t i = 0; i < uses.count; i++) {
        add_row(rows, uses.items[i].best);
        market->sizes.quoted_workloads |= quote_use_workloads(market, &uses.items[i]);
    }
    free(uses.items);
}

static void search_first(struct rows *rows)
{
    rows->firsts = proposals_new(rows->market);
    add_quotes(rows);
    if (rows->depth != RANK_DRAFT)
        search_each_provider(rows);
    const struct scenario *scenario = &rows->market->plan->scenario;
    struct scope scope = rows->scope;
    if (!(scenario->accept >> NEED_MORE_PROVIDERS & 1) && !scenario->promises.count)
        scope.worth_usd =
            added_usd(rows->firsts.best[1]) * (1 - scenario->assumptions.provider_saving_share);
    search_providers(rows->market, &scope, is_in_haste(rows) ? EFFORT_QUICK : EFFORT_FULL,
                     rows->depth == RANK_DRAFT ? 1 : 2, &rows->firsts);
    if (!search_is_small(rows->market->plan) && !is_in_haste(rows))
        refine_firsts(rows);
    rows->first = proposals_choose(rows->market->plan, &rows->firsts);
}

/* A kind that does not pay does best with its smallest order, which says nothing about the kind. */
static bool is_token_order(struct market *market, const struct proposal *proposal)
{
    double usd = 0;
    for (const struct booking *b = proposal->bookings;
         b < proposal->bookings + proposal->booking_count; b++)
        usd += b->terms ? (double)INFINITY
                        : b->instances * source_order_usd(market, b->source, b->first_month);
    return 100 * usd < TOKEN_ORDER_SHARE * (double)proposal->appraisal.totals.present_value_cents;
}

static void add_kinds(struct rows *rows)
{
    static const struct {
        struct selection kind;
        bool is_alone; /* else it is required, and rentals carry the rest */
        unsigned accept;
    } kinds[] = {{{.billing = BILLED_BY_USE}, true},
                 {{.billing = BILLED_AS_SPOT}, true, 1U << NEED_SPOT},
                 {{.billing = BILLED_BY_TERM}},
                 {{.billing = BILLED_OUTRIGHT}},
                 {{.billing = BILLED_OUTRIGHT, .domain = 72}}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct scope scope = rows->scope;
        if (kinds[i].is_alone)
            scope.billings = 1U << kinds[i].kind.billing;
        else
            scope = scope_requiring(rows->market, &scope, kinds[i].kind);
        scope.accept |= kinds[i].accept;
        scope.waived = 1U << NEED_SHORT_OWNERSHIP |
                       (kinds[i].kind.billing == BILLED_OUTRIGHT ? 1U << NEED_ESTIMATE : 0);
        const struct proposal *best = scope_has_any(rows->market, &scope, kinds[i].kind)
                                          ? search_best(rows->market, &scope, EFFORT_QUICK)
                                          : NULL;
        if (best && (kinds[i].is_alone || !is_token_order(rows->market, best)))
            add_row(rows, best);
        else
            compete(rows, best);
    }
}

/* Each seller of tokens takes all the work that it can, and the rest is bought as usual. */
static void add_services(struct rows *rows)
{
    struct lines done = {0};
    for (size_t i = 0; i < rows->market->sources.count; i++) {
        const struct offer *offer = rows->market->sources.items[i]->offer;
        struct selection own = {.billing = BILLED_BY_TOKEN,
                                .provider = offer->provider,
                                .quote_id = offer->origin == ORIGIN_QUOTE ? offer->id : 0};
        size_t before = done.count;
        if (offer->facts.service)
            lines_add_once(&done, "%d %s", own.quote_id, own.provider);
        if (done.count == before)
            continue;
        struct scope scope = scope_requiring(rows->market, &rows->scope, own);
        scope.waived = ALL_NEEDS;
        add_row(rows, search_best(rows->market, &scope,
                                  search_is_small(rows->market->plan) && !is_in_haste(rows)
                                      ? EFFORT_GOOD
                                      : EFFORT_QUICK));
    }
    lines_free(&done);
}

static int count_term_quotes(const struct market *market, const char *provider)
{
    struct index ids = {0};
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct offer *offer = market->sources.items[i]->offer;
        if (offer->origin == ORIGIN_QUOTE && offer_is_commitment(offer) &&
            !offer_is_listed(offer) && text_equal(offer->provider, provider))
            index_add_number(&ids, (uint64_t)offer->id);
    }
    int count = (int)ids.count;
    index_free(&ids);
    return count;
}

/* A vendor that has quoted several things is judged by the best that they do together. */
static void add_vendors(struct rows *rows)
{
    struct lines done = {0};
    int searched = 0;
    for (size_t i = 0, count = rows->found.count; i < count && searched < VENDORS_SEARCHED; i++) {
        const struct source *lead = rows->found.items[i]->lead;
        size_t before = done.count;
        if (lead && lead->offer->origin == ORIGIN_QUOTE)
            lines_add_once(&done, "%s", lead->offer->provider);
        if (done.count == before || count_term_quotes(rows->market, lead->offer->provider) < 2)
            continue;
        struct selection own = {.billing = BILLED_BY_TERM, .provider = lead->offer->provider};
        struct scope scope = scope_requiring(rows->market, &rows->scope, own);
        add_row(rows, search_best(rows->market, &scope, EFFORT_GOOD));
        searched++;
    }
    lines_free(&done);
}

static bool is_proven(const struct rows *rows, const struct proposal *proposal)
{
    return added_usd(proposal) - rows->firsts.bound_usd[rows->firsts.size - 1] <=
           PROVEN_SHARE * (double)proposal->appraisal.totals.present_value_cents / 100;
}

/* Exchanges the orders of the first option, and of those with one provider fewer or more if a few
 * percent would make them first. */
static void exchange_firsts(struct rows *rows)
{
    const struct plan *plan = rows->market->plan;
    const struct proposal *first = proposals_choose(plan, &rows->firsts);
    const struct proposal *starts[3] = {first};
    if (!first || is_proven(rows, first))
        return;
    for (int more = -1; more <= 1; more += 2) {
        int count = first->provider_count + more;
        const struct proposal *own =
            count >= 0 && count < rows->firsts.size ? rows->firsts.best[count] : NULL;
        if (own && (double)(own->appraisal.added_value_cents - first->appraisal.added_value_cents) +
                           more * provider_saving_cents(plan, &first->appraisal) <
                       EXCHANGE_HOPE_SHARE * (double)first->appraisal.totals.present_value_cents)
            starts[1 + (more > 0)] = own;
    }
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts[i])
            compete(rows, search_beyond(rows->market, &rows->scope, starts[i]));
}

/* The runner-up that a buyer can hold against each vendor of the first option. Each has its
 * orders exchanged. The approver is shown the margin of the first, so on a small plan that has a
 * full search. */
static void add_rivals(struct rows *rows)
{
    const struct proposal *first = proposals_choose(rows->market->plan, &rows->firsts);
    bool has_time = search_is_small(rows->market->plan) && rows->depth < RANK_FIRST_WELL;
    struct index ids = {0};
    for (size_t i = 0; first && i < first->booking_count && ids.count < QUOTES_DONE_WITHOUT; i++) {
        const struct offer *offer = first->bookings[i].source->offer;
        struct scope scope = rows->scope;
        scope.banned.quote_id = offer->id;
        if (offer->origin != ORIGIN_QUOTE || !index_add_number(&ids, (uint64_t)offer->id))
            continue;
        const struct proposal *rival = search_best(
            rows->market, &scope, ids.count == 1 && has_time ? EFFORT_FULL : EFFORT_GOOD);
        add_row(rows, rival ? search_beyond(rows->market, &scope, rival) : rival);
    }
    index_free(&ids);
}

static bool orders_estimates(const struct proposal *proposal, enum billing billing)
{
    for (size_t i = 0; proposal && i < proposal->booking_count; i++) {
        const struct offer *offer = proposal->bookings[i].source->offer;
        if (offer_is_estimated(offer) && purchase_billing(offer->purchase) == billing)
            return true;
    }
    return false;
}

/* What to fall back on if the market will not give its estimate, and what to hold quotes against.
 */
static void add_benchmarks(struct rows *rows)
{
    const struct proposal *first = proposals_choose(rows->market->plan, &rows->firsts);
    struct scope scope = rows->scope;
    if (orders_estimates(first, BILLED_OUTRIGHT))
        scope.banned = (struct selection){.billing = BILLED_OUTRIGHT};
    else if (orders_estimates(first, BILLED_BY_TERM))
        scope.banned = (struct selection){.billing = BILLED_BY_TERM, .provider = MARKET_PROVIDER};
    else if (rows->market->sizes.quoted_workloads)
        scope.accept |= 1U << NEED_ESTIMATE;
    else
        return;
    add_row(rows, search_best(rows->market, &scope, EFFORT_QUICK));
}

static void reject(struct ranking *ranking, const struct offer *offer, const struct refusal *why)
{
    struct rejection rejection = {offer, why->kind,
                                  arena_text(&ranking->arena, why->reason, strlen(why->reason)),
                                  why->excess};
    LIST_APPEND(&ranking->rejections, rejection);
}

static bool add_single(struct rows *rows, struct ranking *ranking, const struct source *source)
{
    const struct plan *plan = ranking->plan;
    struct refusal why = {REFUSED_BY_FILTER, "cancelled"};
    const struct proposal *single =
        plan_is_stopped(plan) ? NULL : single_proposal(rows->market, source, rows->first, &why);
    int max = plan->scenario.limits.max_providers;
    if (single && max != BLANK && single->provider_count > max) {
        refusal_fill(&why, REFUSED_BY_LIMIT, "it takes %d providers, over limits.max_providers",
                     single->provider_count);
        single = NULL;
    }
    add_row(rows, single);
    if (!single)
        reject(ranking, source->offer, &why);
    return single != NULL;
}

/* An undercut price can only do as the one that undercuts it does, at a higher cost. */
static void add_singles(struct rows *rows, struct ranking *ranking)
{
    const struct market *market = rows->market;
    const struct plan *plan = market->plan;
    bool *works = alloc_zeroed(market->sources.count + 1, sizeof *works);
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct source *source = market->sources.items[i];
        if (!source->is_eligible || source->offer->facts.is_held || source->offer->facts.service)
            continue;
        if (!source->undercut_by || !works[source->undercut_by->number] || rows->depth == RANK_ALL)
            works[i] = add_single(rows, ranking, source);
        tell_progress(rows, FIRST_ROW_DONE, SINGLES_DONE, i, market->sources.count);
    }
    for (size_t i = 0; i < plan->catalog->offers.count; i++) {
        const struct offer *offer = &plan->catalog->offers.items[i];
        struct refusal why;
        if (market->by_offer[i].is_eligible)
            continue;
        bool is_eligible = eligible(plan, offer, false, &why);
        if (is_eligible && offer_is_per_token(offer))
            refusal_fill(&why, REFUSED_BY_CHIP,
                         "no service of the plan can be bought as %s by the token", offer->model);
        else if (is_eligible)
            eligible_explain_no_work(plan, offer, &why);
        reject(ranking, offer, &why);
    }
    free(works);
}

/* A service promises no latency, so it is no way round targets that no machine can meet. */
static bool targets_are_out_of_reach(const struct rows *rows, const struct ranking *ranking)
{
    const struct scenario *scenario = &ranking->plan->scenario;
    enum refusal_kind nearest = REFUSED_BY_FILTER;
    for (size_t i = 0; i < ranking->rejections.count; i++)
        if (ranking->rejections.items[i].kind < nearest)
            nearest = ranking->rejections.items[i].kind;
    return !rows->found.count && nearest == REFUSED_BY_SIZE &&
           !(scenario->accept >> NEED_API & 1) && !(scenario->only.purchase >> PURCHASE_API & 1);
}

/* The first option has the most care, whichever row it came from. */
static void settle_first(struct rows *rows)
{
    struct market *market = rows->market;
    const struct proposal *first = proposals_choose(market->plan, &rows->firsts);
    if (first && !is_in_haste(rows))
        proposals_offer(&rows->firsts, search_again(market, &rows->scope, EFFORT_FINAL, first));
    rows->first = proposals_choose(market->plan, &rows->firsts);
    const struct proposal *simpler = NULL;
    for (int count = 0; count < rows->firsts.size; count++)
        if (proposal_beats(rows->firsts.best[count], simpler))
            LIST_APPEND(&rows->found, simpler = rows->firsts.best[count]);
}

struct rows rows_find(struct market *market, struct ranking *ranking, enum ranking_depth depth)
{
    struct rows rows = {market, depth, rows_first_scope(market)};
    search_first(&rows);
    if (!rows.first) {
        rows.scope.accept = ALL_NEEDS & ~(1U << NEED_API);
        search_first(&rows);
    }
    if (rows.first && rows.first->buys_nothing) {
        rows.found.count = 0;
        LIST_APPEND(&rows.found, rows.first);
        return rows;
    }
    if (depth < RANK_FIRST_WELL || depth == RANK_DRAFT || !rows.first ||
        search_is_small(market->plan)) {
        add_singles(&rows, ranking);
        if (!targets_are_out_of_reach(&rows, ranking))
            add_services(&rows);
    }
    bool has_all_rows =
        depth < RANK_FIRST_WELL || (depth == RANK_FIRST_WELL && search_is_small(market->plan));
    if (has_all_rows)
        add_kinds(&rows);
    if (depth < RANK_FIRST_WELL)
        add_vendors(&rows);
    if (!is_in_haste(&rows))
        exchange_firsts(&rows);
    if (has_all_rows) {
        add_rivals(&rows);
        add_benchmarks(&rows);
    }
    settle_first(&rows);
    return rows;
}
