#include "planner/procure/rentals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/catalog/contract.h"
#include "planner/ledger/dispatch.h"

enum { SHORTLISTED_PLAIN = 4, MAX_SHORTLISTED = 40 };
/* Capped rentals are followed one after another until they could hold this many times the work. */
#define ENOUGH_ROOM 2.0

bool selection_has(const struct selection *s, const struct source *source)
{
    const struct offer *offer = source->offer;
    return (s->source || s->quote_id || s->billing) && !offer->facts.is_held &&
           (!s->source || s->source == source) &&
           (!s->quote_id || (offer->origin == ORIGIN_QUOTE && s->quote_id == offer->id)) &&
           (!s->billing || s->billing == purchase_billing(offer->purchase)) &&
           (!s->domain || (offer->facts.hardware && s->domain == offer->facts.hardware->domain)) &&
           (!s->provider || text_equal(s->provider, offer->provider));
}

bool scope_requires_orders(const struct scope *scope)
{
    const struct selection *s = &scope->required;
    return s->billing != BILLED_BY_TOKEN && (s->source || s->quote_id || s->billing);
}

bool scope_fixes(const struct scope *scope, const struct source *source)
{
    for (size_t i = 0; i < scope->fixed_count; i++)
        if (scope->fixed[i].source == source)
            return true;
    return false;
}

bool scope_has(const struct market *market, const struct scope *scope, const struct source *source)
{
    const struct offer *offer = source->offer;
    if (offer->facts.is_held || source == scope->required.source || scope_fixes(scope, source))
        return true;
    return (source->is_eligible || (source->only_bridges && scope->bridge_month > 0)) &&
           (!scope->providers || scope->providers[source->provider] ||
            market->providers.items[source->provider].is_free) &&
           (!scope->billings || scope->billings >> purchase_billing(offer->purchase) & 1) &&
           (!offer_is_ordered(offer) || !scope_requires_orders(scope) ||
            selection_has(&scope->required, source)) &&
           !selection_has(&scope->banned, source);
}

bool scope_has_any(const struct market *market, const struct scope *scope, struct selection wanted)
{
    for (size_t i = 0; i < market->sources.count; i++)
        if (selection_has(&wanted, market->sources.items[i]) &&
            scope_has(market, scope, market->sources.items[i]))
            return true;
    return false;
}

struct scope scope_requiring(const struct market *market, const struct scope *first,
                             struct selection required)
{
    struct scope scope = *first;
    int ready = INT32_MAX;
    for (size_t i = 0; i < market->sources.count; i++)
        if (selection_has(&required, market->sources.items[i]))
            ready = int_min(ready, market->sources.items[i]->ready_month);
    scope.required = required;
    scope.bridge_month =
        ready == INT32_MAX ? scope.bridge_month : int_max(scope.bridge_month, ready);
    return scope;
}

bool scope_keeps_to_quotas(const struct market *market, const struct scope *scope)
{
    return !((scope->accept | market->plan->scenario.accept) >> NEED_UNRESERVED & 1);
}

const struct account *rentals_account(const struct rentals *rentals, const struct source *source)
{
    return &rentals->accounts[rentals->account_of[source->number]];
}

bool rentals_allow(const struct rentals *rentals, const struct scope *scope,
                   const struct source *source, int workload)
{
    if (!(source->workloads >> workload & 1))
        return false;
    bool is_required = selection_has(&scope->required, source);
    return source->offer->facts.is_held || ((is_required || !(rentals->by_token >> workload & 1)) &&
                                            !(fit_needs(rentals->market, source, workload) &
                                              ~scope->accept & ~(is_required ? scope->waived : 0)));
}

bool rentals_are_open(const struct rentals *rentals, const struct route *route, int month)
{
    return month >= route->first_month &&
           (!route->source->only_bridges || month < rentals->scope.bridge_month);
}

static bool is_always_open(const struct rentals *rentals, const struct route *route)
{
    return !route->source->only_bridges &&
           route->first_month <= rentals->market->plan->jobs.items[route->workload].first_month;
}

static bool is_in_scope(const struct rentals *rentals, const struct source *source)
{
    return !offer_is_ordered(source->offer) && rentals->account_of[source->number] != BLANK;
}

const struct source *rentals_top_up(const struct rentals *rentals, int pool, int workload,
                                    int month)
{
    struct market *market = rentals->market;
    const struct source_list *joiners = market_joiners(market, pool);
    for (size_t i = 0; i < joiners->count; i++) {
        const struct source *source = joiners->items[i];
        if (is_in_scope(rentals, source) && source->ready_month <= month &&
            (!source->only_bridges || month < rentals->scope.bridge_month) &&
            rentals_allow(rentals, &rentals->scope, source, workload))
            return source;
    }
    return NULL;
}

static double offer_chips(const struct offer *offer)
{
    struct lot lot = offer_lot(offer);
    return lot.max == INT32_MAX
               ? (double)INFINITY
               : (double)(lot.max - lot.max % lot.step) * offer->chips_per_instance;
}

static double quota_of(const struct rentals *rentals, const struct offer *offer)
{
    return scope_keeps_to_quotas(rentals->market, &rentals->scope)
               ? quota_chips(rentals->market->plan, offer)
               : (double)INFINITY;
}

double scope_most_chips(const struct market *market, const struct scope *scope,
                        const struct offer *offer)
{
    return double_min(offer_chips(offer), scope_keeps_to_quotas(market, scope)
                                              ? quota_chips(market->plan, offer)
                                              : (double)INFINITY);
}

static int cheaper_first(const void *left, const void *right)
{
    const struct route *a = ((const struct rental *)left)->route;
    const struct route *b = ((const struct rental *)right)->route;
    if (a->total_usd != b->total_usd)
        return a->total_usd < b->total_usd ? -1 : 1;
    return a->source != b->source ? a->source->number - b->source->number : (a > b) - (a < b);
}

static void list_routes(struct rentals *rentals, int w)
{
    struct market *market = rentals->market;
    struct rental_list found = {0};
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct source *source = market->sources.items[i];
        if (source->undercut_by || !is_in_scope(rentals, source) ||
            !rentals_allow(rentals, &rentals->scope, source, w))
            continue;
        const struct fit *fit = fit_of(market, source, w);
        double room = scope_most_chips(market, &rentals->scope, source->offer);
        for (const struct route *route = fit->routes; route < fit->routes + fit->route_count;
             route++)
            if (!workload_is_gang(market->plan, w) || route->size->held_chips <= room)
                LIST_APPEND(&found, (struct rental){route});
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, cheaper_first);
    rentals->all[w] = (struct rental_list){
        arena_copy(&market->arena, found.items, found.count, sizeof *found.items), found.count};
    free(found.items);
}

/* Which rentals could run out, by their place in the market. */
enum shortage { AMPLE, SHORT_OF_QUOTA, SHORT_OF_OFFER };

static const struct route *first_ample(const struct rentals *rentals,
                                       const enum shortage *shortages, int w)
{
    for (size_t i = 0; i < rentals->all[w].count; i++) {
        const struct route *route = rentals->all[w].items[i].route;
        if (shortages[route->source->number] == AMPLE && is_always_open(rentals, route))
            return route;
    }
    return NULL;
}

/* Marks a workload's cheapest rental if all that would go there is more than it has. Returns the
 * share of that which it could hold, or 0 if it is ample. */
static double mark_shortage(const struct rentals *rentals, const struct route *const *firsts, int w,
                            enum shortage *shortages)
{
    const struct market *market = rentals->market;
    const struct offer *offer = firsts[w]->source->offer;
    double quota = quota_of(rentals, offer);
    double on_offer = 0;
    double on_quota = 0;
    for (int other = 0; other < market->plan->scenario.workload_count; other++) {
        if (!firsts[other])
            continue;
        const struct offer *theirs = firsts[other]->source->offer;
        double chips = ceil(firsts[other]->size->held_chips);
        on_offer += theirs == offer ? chips : 0;
        if (!isinf(quota) && !isinf(quota_of(rentals, theirs)) && quota_is_shared(offer, theirs))
            on_quota += chips;
    }
    for (size_t i = 0; on_quota > quota && i < market->sources.count; i++) {
        const struct offer *other = market->sources.items[i]->offer;
        if (shortages[i] == AMPLE && !isinf(quota_of(rentals, other)) &&
            quota_is_shared(offer, other))
            shortages[i] = SHORT_OF_QUOTA;
    }
    if (on_offer > offer_chips(offer) && offer_chips(offer) < quota) {
        shortages[firsts[w]->source->number] = SHORT_OF_OFFER;
        return offer_chips(offer) / on_offer;
    }
    return on_quota > quota ? quota / on_quota : 0;
}

static void find_shortages(const struct rentals *rentals, enum shortage *shortages)
{
    const struct plan *plan = rentals->market->plan;
    double room[MAX_WORKLOADS] = {0};
    for (bool has_marked = true; has_marked;) {
        const struct route *firsts[MAX_WORKLOADS] = {0};
        for (int w = 0; w < plan->scenario.workload_count; w++)
            firsts[w] = room[w] < ENOUGH_ROOM ? first_ample(rentals, shortages, w) : NULL;
        has_marked = false;
        for (int i = 0; i < plan->scenario.workload_count; i++) {
            int w = plan->workload_order[i];
            double share = firsts[w] ? mark_shortage(rentals, firsts, w, shortages) : 0;
            room[w] += share;
            has_marked |= share > 0;
        }
    }
}

/* Its `like` is NULL if the source is plain. */
static struct account account_for(const struct rentals *rentals, const struct source *source,
                                  enum shortage shortage)
{
    const struct offer *offer = source->offer;
    bool month_matters =
        source->is_promised || !isnan(rentals->market->plan->scenario.limits.monthly_cash_usd);
    struct account account = {source,
                              shortage == SHORT_OF_OFFER || offer_has_lump_sums(offer) ||
                                  (month_matters && contract_payment_months(offer)),
                              source->is_promised || offer->credits_micros > 0,
                              offer->monthly_fee_micros > 0 || offer->setup_fee_micros > 0,
                              INFINITY};
    if (account.is_one_offer)
        account.max_chips = scope_most_chips(rentals->market, &rentals->scope, offer);
    else if (shortage == SHORT_OF_QUOTA)
        account.max_chips = quota_of(rentals, offer);
    else if (!source->is_promised)
        account.like = NULL;
    return account;
}

static bool is_same_account(const struct account *a, const struct account *b)
{
    if (!a->like || !b->like)
        return a->like == b->like;
    return !a->is_one_offer && !b->is_one_offer && a->like->provider == b->like->provider &&
           isinf(a->max_chips) == isinf(b->max_chips) &&
           (isinf(a->max_chips) || quota_is_shared(a->like->offer, b->like->offer));
}

static void open_accounts(struct rentals *rentals)
{
    struct market *market = rentals->market;
    enum shortage *shortages = alloc_zeroed(market->sources.count + 1, sizeof *shortages);
    LIST_OF(account) accounts = {0};
    LIST_APPEND(&accounts, (struct account){.max_chips = INFINITY});
    find_shortages(rentals, shortages);
    for (size_t i = 0; i < market->sources.count; i++) {
        if (!is_in_scope(rentals, market->sources.items[i]))
            continue;
        struct account account = account_for(rentals, market->sources.items[i], shortages[i]);
        size_t place = 0;
        while (place < accounts.count && !is_same_account(&accounts.items[place], &account))
            place++;
        if (place == accounts.count)
            LIST_APPEND(&accounts, account);
        rentals->account_of[i] = (int)place;
    }
    rentals->accounts =
        arena_copy(&market->arena, accounts.items, accounts.count, sizeof(struct account));
    rentals->account_count = (int)accounts.count;
    free(accounts.items);
    free(shortages);
}

static double smallest_usd_per_hour(const struct plan *plan, const struct route *route)
{
    const struct offer *offer = route->source->offer;
    return route->instance_hour_usd *
           lot_round_up(offer_lot(offer), offer_instances_for(offer, route_chips(plan, route, 0)));
}

/* It has the cheapest few, and all that are cheaper still but may not be there. Then come those
 * that could win when they share instances, that come in smaller pieces, or that are subsidised. */
static void make_shortlist(struct rentals *rentals, int w)
{
    const struct plan *plan = rentals->market->plan;
    const struct rental_list *all = &rentals->all[w];
    struct rental picked[MAX_SHORTLISTED];
    bool *has_account = alloc_zeroed((size_t)rentals->account_count, sizeof *has_account);
    size_t count = 0;
    int plain = 0;
    double least_floor_usd = INFINITY;
    double smallest_usd = INFINITY;
    for (struct rental *rental = all->items; rental < all->items + all->count; rental++) {
        const struct route *route = rental->route;
        rental->account = rentals->account_of[route->source->number];
        const struct account *account = &rentals->accounts[rental->account];
        bool is_sure =
            isinf(account->max_chips) && !account->has_fees && is_always_open(rentals, route);
        double piece_usd = workload_is_gang(plan, w) || route->floor_usd > 2 * least_floor_usd
                               ? (double)INFINITY
                               : smallest_usd_per_hour(plan, route);
        bool is_picked = (plain < SHORTLISTED_PLAIN && (is_sure || count < MAX_SHORTLISTED / 2)) ||
                         route->floor_usd < least_floor_usd || piece_usd < smallest_usd ||
                         (rental->account != PLAIN_ACCOUNT && !has_account[rental->account] &&
                          (account->is_subsidised || plain < SHORTLISTED_PLAIN));
        if (!is_picked || count + (plain == 0 && !is_sure) >= MAX_SHORTLISTED)
            continue;
        picked[count++] = *rental;
        has_account[rental->account] = true;
        plain += is_sure;
        least_floor_usd = is_sure ? double_min(least_floor_usd, route->floor_usd) : least_floor_usd;
        smallest_usd = is_sure ? double_min(smallest_usd, piece_usd) : smallest_usd;
    }
    rentals->shortlists[w] = (struct rental_list){
        arena_copy(&rentals->market->arena, picked, count, sizeof *picked), count};
    free(has_account);
}

static void key_scope(const struct market *market, const struct scope *scope, struct key *key)
{
    key_add_number(key, scope->accept);
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct source *source = market->sources.items[i];
        if (offer_is_ordered(source->offer) || source->undercut_by ||
            !scope_has(market, scope, source))
            continue;
        key_add_number(key, selection_has(&scope->required, source) ? -1 - (double)i : (double)i);
        if (source->only_bridges)
            key_add_number(key, scope->bridge_month);
    }
}

struct rentals *rentals_of(struct market *market, const struct scope *scope)
{
    struct key key = {0};
    key_scope(market, scope, &key);
    struct rentals *rentals = market->rentals;
    while (rentals && (rentals->key.length != key.length ||
                       memcmp(rentals->key.bytes, key.bytes, key.length) != 0))
        rentals = rentals->next;
    if (rentals) {
        key_free(&key);
        return rentals;
    }
    rentals = arena_zeroed(&market->arena, 1, sizeof *rentals);
    *rentals = (struct rentals){
        market->rentals,
        market,
        {arena_copy(&market->arena, key.bytes, key.length, 1), key.length},
        *scope,
        .account_of = arena_zeroed(&market->arena, market->sources.count, sizeof(int))};
    key_free(&key);
    market->rentals = rentals;
    rentals->scope.providers = NULL;
    rentals->scope.fixed_count = 0;
    for (size_t i = 0; i < market->sources.count; i++) {
        const struct source *source = market->sources.items[i];
        rentals->account_of[i] = scope_has(market, scope, source) ? PLAIN_ACCOUNT : BLANK;
        if (source->offer->facts.service && selection_has(&scope->required, source))
            rentals->by_token |= source->workloads;
    }
    for (int w = 0; w < market->plan->scenario.workload_count; w++)
        list_routes(rentals, w);
    open_accounts(rentals);
    for (int w = 0; w < market->plan->scenario.workload_count; w++)
        make_shortlist(rentals, w);
    return rentals;
}
