
#include <math.h>
#include <stdlib.h>

#include "planner/rank/risks.h"
#include "report/describe/describe.h"
#include "report/ranking/shortlist.h"

enum { MAX_QUOTES_SHOWN = 200, ESTIMATES_OF_A_CHIP = 2 };

static bool undercuts_best(const struct ranking *ranking, const struct option *option)
{
    return option->expected_added_cents < ranking->options.items[0].expected_added_cents;
}

/* Every chip has an estimate for every term, and they would crowd out the prices on file. */
static bool is_one_estimate_too_many(const struct ranking *ranking, const bool *is_picked,
                                     size_t place)
{
    const struct option *options = ranking->options.items;
    int count = 0;
    for (size_t i = 0; options[place].lead->origin == ORIGIN_ESTIMATE && i < place; i++)
        count += is_picked[i] && options[i].lead->origin == ORIGIN_ESTIMATE &&
                 text_equal(options[i].lead->chip, options[place].lead->chip);
    return count >= ESTIMATES_OF_A_CHIP;
}

struct shortlist shortlist_pick(const struct ranking *ranking, size_t plain, size_t cheaper,
                                bool has_quotes)
{
    struct shortlist list = {0};
    size_t quotes = has_quotes ? MAX_QUOTES_SHOWN : 0;
    bool *is_picked = alloc_zeroed(ranking->options.count, sizeof *is_picked);
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        size_t *places = &plain;
        if (option->needs && !ranking->options.items[0].needs)
            places = undercuts_best(ranking, option) ? &cheaper : NULL;
        if ((!places || !*places) && option->is_best_use)
            places = &quotes;
        if (places && *places && !is_one_estimate_too_many(ranking, is_picked, i)) {
            --*places;
            is_picked[i] =
                is_picked[has_quotes && option->list_rank ? (size_t)option->list_rank - 1 : i] =
                    true;
        }
    }
    for (size_t i = 0; i < ranking->options.count; i++)
        if (is_picked[i])
            LIST_APPEND(&list, &ranking->options.items[i]);
    free(is_picked);
    return list;
}

int shortlist_find(const struct shortlist *list, const struct option *option)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == option)
            return (int)i;
    return -1;
}

struct shortlist shortlist_top(const struct ranking *ranking, size_t count)
{
    struct shortlist list = {0};
    for (size_t i = 0; i < ranking->options.count && i < count; i++)
        LIST_APPEND(&list, &ranking->options.items[i]);
    return list;
}

const char *shortlist_heading(const struct ranking *ranking, const struct shortlist *list,
                              size_t index)
{
    const struct option *option = list->items[index];
    const struct option *above = index ? list->items[index - 1] : NULL;
    if (!option->needs)
        return NULL;
    bool is_cheaper = undercuts_best(ranking, option);
    if (above && above->needs && undercuts_best(ranking, above) == is_cheaper)
        return NULL;
    return is_cheaper ? "Cheaper if you accept..." : "If you accept...";
}

static void add_watch(struct table *table, const struct plan *plan, const struct option *option)
{
    struct risks risks = {0};
    struct buffer text = {0};
    risks_of_option(plan, option, &risks);
    buffer_printf(&text, "%s", describe_needs(option->needs).text);
    for (size_t i = 0; i < risks.marks.count; i++)
        buffer_join(&text, " ", label_printf("!%s", risks.marks.items[i]).text);
    table_add(table, buffer_text(&text));
    buffer_free(&text);
    risks_free(&risks);
}

static void add_chances(struct table *table, const struct chances *chances)
{
    if (chances)
        table_add_worded(table, (double)chances->low_cents / 100, "%.12s-%.12s",
                         money_cents_compact(chances->low_cents).text,
                         money_cents_compact(chances->high_cents).text + 1);
    else
        table_add(table, "");
    table_add_share(table, chances ? chances->win_share : (double)NAN, 0);
}

bool shortlist_is_shared(const struct option *option)
{
    bool is_shared = option->strategy != STRATEGY_SINGLE;
    for (int i = 1; i < option->purchase_count; i++)
        is_shared |= option->purchases[i].role == ROLE_MAIN;
    return is_shared;
}

bool shortlist_is_plain_on_demand(const struct option *option)
{
    bool is_plain = option->strategy != STRATEGY_HELD;
    for (int i = 0; i < option->purchase_count; i++)
        is_plain &= option->purchases[i].role == ROLE_HELD ||
                    offer_is_on_demand(option->purchases[i].offer);
    return is_plain;
}

static bool is_named_by_lead(const struct option *option)
{
    return option->is_best_use || option_goes_by_lead(option);
}

static void add_work_share(struct table *table, const struct plan *plan,
                           const struct option *option)
{
    double share = option_work_share(plan, option, option->lead);
    if (option->lead->origin == ORIGIN_QUOTE && is_named_by_lead(option))
        table_add_worded(table, share, "%s", describe_work_share(share).text);
    else
        table_add(table, "");
}

/* An option of several purchases goes by the one that it rests on. */
static void add_purchase(struct table *table, const struct option *option)
{
    const struct offer *offer = option->lead;
    bool is_mixed = option->strategy == STRATEGY_SPLIT || option->strategy == STRATEGY_PORTFOLIO;
    int others = 0;
    for (int i = 0; i < option->purchase_count; i++)
        others += is_mixed || (option->purchases[i].role != ROLE_LAYER &&
                               option->purchases[i].role != ROLE_PEAK);
    table_add(table, offer->origin == ORIGIN_ESTIMATE ? "estimate" : describe_seller(offer).text);
    table_add(table, offer->instance);
    table_add(table, offer->region);
    table_add(table, offer->chip);
    table_addf(table, "%s%s",
               (is_mixed ? describe_buy_as(offer) : describe_option_buy_as(option)).text,
               others > 1 ? "+" : "");
}

struct table shortlist_table(const struct ranking *ranking, const struct shortlist *list,
                             bool is_narrow)
{
    static const struct table_column columns[] = {
        {"#", .is_number = true},
        {"Provider", .min_width = 9},
        {"Instance", .min_width = 20, .drop_order = 8},
        {"Region", .min_width = 13, .drop_order = 7},
        {"Chip", .min_width = 9},
        {"Buy as", .min_width = 0},
        {"GPUs", .is_number = true},
        {"Work", .is_number = true},
        {"Total", .is_number = true},
        {"Added", .is_number = true},
        {"Present", .is_number = true, .drop_order = 2},
        {"80% range", .is_number = true, .drop_order = 6},
        {"Wins", .is_number = true, .drop_order = 3},

        {"Watch", .min_width = 5, .drop_order = 1},
    };
    struct table_column shown[COUNT_OF(columns)];
    size_t count = 0;
    bool has_quotes = false;
    for (size_t i = 0; i < list->count; i++)
        has_quotes |= list->items[i]->lead->origin == ORIGIN_QUOTE &&
                      is_named_by_lead(list->items[i]) && shortlist_is_shared(list->items[i]);
    bool has_promises = ranking->plan->scenario.promises.count > 0;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if ((has_promises || !text_equal(columns[i].name, "Added")) &&
            (has_quotes || !text_equal(columns[i].name, "Work")))
            shown[count++] = columns[i];
    for (size_t i = 0; ranking->plan->cases && i < count; i++)
        shown[i].name = text_equal(shown[i].name, "Present") ? "Mean" : shown[i].name;
    shown[1].min_width = is_narrow ? 10 : 20;
    shown[count - 1].min_width = is_narrow ? 5 : 22;
    struct table table = table_new("options", shown, count);

    for (size_t i = 0; i < list->count; i++) {
        const struct option *option = list->items[i];
        table_add_count(&table, option->rank);
        add_purchase(&table, option);
        table_add_grouped(&table, option_gpus(ranking->plan, option), 0);
        if (has_quotes)
            add_work_share(&table, ranking->plan, option);
        table_add_cents(&table, option->totals.total_cents);
        if (has_promises)
            table_add_cents(&table, option_added_cents(ranking->plan, option));
        if (option->expected_value_cents == BLANK)
            table_add(&table, "");
        else
            table_add_cents(&table, option->expected_value_cents);
        add_chances(&table, option->chances);

        add_watch(&table, ranking->plan, option);
    }
    return table;
}

struct kind {
    const char *name;
    const char *short_name;
    enum strategy strategy;
    enum purchase_kind purchase; /* PURCHASE_BLANK for any */
    int domain;                  /* 0 for any */
};

/* The kinds that are not a row of purchase_kinds.def, each with the row that it is listed after. */
static const struct {
    enum purchase_kind follows;
    struct kind kind;
} other_kinds[] = {
    {PURCHASE_CAPACITY_BLOCK, {"mix", "mix", STRATEGY_MIX, PURCHASE_BLANK}},
    {PURCHASE_CAPACITY_BLOCK, {"by workload", "split", STRATEGY_SPLIT, PURCHASE_BLANK}},
    {PURCHASE_CAPACITY_BLOCK, {"portfolio", "portfolio", STRATEGY_PORTFOLIO, PURCHASE_BLANK}},
    {PURCHASE_OWNED, {"owned NVL72", "NVL72", STRATEGY_SINGLE, PURCHASE_OWNED, 72}},
    {PURCHASE_OWNED, {"owned + peaks", "own+peak", STRATEGY_OWNED_BASE, PURCHASE_BLANK}},
};
_Static_assert(KIND_COUNT == PURCHASE_KIND_COUNT + COUNT_OF(other_kinds), "every kind is listed");

static bool is_of_kind(const struct kind *kind, enum strategy strategy, const struct offer *offer)
{
    return strategy == kind->strategy &&
           (kind->purchase == PURCHASE_BLANK || offer->purchase == kind->purchase) &&
           (!kind->domain ||
            (offer->facts.hardware && offer->facts.hardware->domain == kind->domain));
}

/* Whether an option stands for a kind of purchase, however many offers it takes: that kind carries
 * at least half of the work, and it signs for no other. On-demand has to carry all of it. Those
 * that combine purchases in a way that has a line of its own are left to that. */
static bool rests_on_kind(const struct plan *plan, const struct kind *kind,
                          const struct option *option)
{
    if (kind->strategy != STRATEGY_SINGLE)
        return option->strategy == kind->strategy;
    if (purchase_billing(kind->purchase) == BILLED_BY_USE)
        return option->lead->purchase == kind->purchase && shortlist_is_plain_on_demand(option);
    if (!is_of_kind(kind, STRATEGY_SINGLE, option->lead) || option->strategy == STRATEGY_MIX ||
        option->strategy == STRATEGY_OWNED_BASE || option->strategy == STRATEGY_HELD)
        return false;
    double share = 0;
    for (const struct purchase *p = option->purchases;
         p < option->purchases + option->purchase_count; p++) {
        bool is_own = p->role != ROLE_HELD && is_of_kind(kind, STRATEGY_SINGLE, p->offer);
        if (p->order_count && !is_own)
            return false;
        share += is_own ? option_work_share(plan, option, p->offer) : 0;
    }
    return option->strategy == STRATEGY_SINGLE || share >= 0.5;
}

/* The first option that buys anything of a kind of purchase. */
static void find_any_use(const struct ranking *ranking, const struct kind *kind,
                         struct kind_best *best)
{
    for (const struct option *option = ranking->options.items;
         !best->option && option < ranking->options.items + ranking->options.count; option++) {
        for (const struct purchase *p = option->purchases;
             !best->option && p < option->purchases + option->purchase_count; p++) {
            if (p->role != ROLE_HELD && p->role != ROLE_FILL_IN && p->role != ROLE_BRIDGE &&
                is_of_kind(kind, STRATEGY_SINGLE, p->offer)) {
                best->option = option;
                best->offer = p->offer;
            }
        }
    }
}

/* Failing an option that rests on the kind, it is the first in which one such offer carries all
 * that it can, and failing that, the first with any use for one. Tokens take no chips to weigh
 * their share by, so any use of them counts. */
static struct kind_best best_of(const struct ranking *ranking, const struct kind *kind)
{
    struct kind_best best = {.kind = kind->name, .short_name = kind->short_name};
    if (kind->strategy == STRATEGY_SINGLE && purchase_billing(kind->purchase) == BILLED_BY_TOKEN)
        find_any_use(ranking, kind, &best);
    for (size_t i = 0; !best.option && i < ranking->options.count; i++)
        if (rests_on_kind(ranking->plan, kind, &ranking->options.items[i]))
            best.option = &ranking->options.items[i];
    for (size_t i = 0; !best.option && i < ranking->options.count; i++)
        if (is_of_kind(kind, ranking->options.items[i].strategy, ranking->options.items[i].lead))
            best.option = &ranking->options.items[i];
    find_any_use(ranking, kind, &best);
    if (best.option && !best.offer)
        best.offer = best.option->lead;
    for (size_t i = 0; !best.option && !best.rejection && i < ranking->rejections.count; i++)
        if (is_of_kind(kind, STRATEGY_SINGLE, ranking->rejections.items[i].offer))
            best.rejection = &ranking->rejections.items[i];
    return best;
}

/* "By workload" and "portfolio" say nothing new of an option that has a line under another kind.
 * Nor does a portfolio that plain on-demand beats, which is one token order on top of it. */
static void drop_needless(struct kind_best best[KIND_COUNT])
{
    for (struct kind_best *own = best; own < best + KIND_COUNT; own++) {
        if (!own->option || own->option->strategy < STRATEGY_SPLIT ||
            !text_equal(own->short_name, strategy_names[own->option->strategy]))
            continue;
        for (const struct kind_best *other = best; own->option && other < best + KIND_COUNT;
             other++) {
            const struct option *rival = other == own ? NULL : other->option;
            if (rival == own->option ||
                (rival && own->option->strategy == STRATEGY_PORTFOLIO &&
                 rival->rank < own->option->rank && shortlist_is_plain_on_demand(rival)))
                own->option = NULL;
        }
    }
}

void ranking_best_by_kind(const struct ranking *ranking, struct kind_best best[KIND_COUNT])
{
    int count = 0;
    for (enum purchase_kind purchase = 0; purchase < PURCHASE_KIND_COUNT; purchase++) {
        const char *name =
            purchase_billing(purchase) == BILLED_BY_TOKEN ? "per token" : purchase_names[purchase];
        struct kind kind = {name, purchase_types[purchase].short_name, STRATEGY_SINGLE, purchase};
        best[count++] = best_of(ranking, &kind);
        for (size_t i = 0; i < COUNT_OF(other_kinds); i++)
            if (other_kinds[i].follows == purchase)
                best[count++] = best_of(ranking, &other_kinds[i].kind);
    }
    drop_needless(best);
}
