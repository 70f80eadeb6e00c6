#include "report/describe/describe.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/file.h"
#include "planner/catalog/estimates.h"
#include "planner/catalog/price_check.h"
#include "planner/rank/monte_carlo.h"
#include "planner/sizing/token_services.h"

struct label describe_gap(const struct option *option, const struct option *other)
{
    int64_t base = other->totals.present_value_cents;
    int64_t gap = llabs(option->totals.present_value_cents - base);
    struct label amount = money_cents_compact(gap);
    return base > 0
               ? label_printf("%.40s (%.1f%%)", amount.text, 100 * ((double)gap / (double)base))
               : amount;
}

const char *describe_title(const struct scenario *scenario)
{
    return scenario->name[0] ? scenario->name : file_base_name(scenario->file);
}

struct label describe_buy_as(const struct offer *offer)
{
    if (offer->purchase == PURCHASE_BLANK)
        return label_printf("any");
    const char *name = purchase_types[offer->purchase].short_name;
    if (!offer_is_commitment(offer))
        return label_printf("%s", name);
    return offer->term_months > 0 ? label_printf("%s %dm", name, offer->term_months)
                                  : label_printf("%s", purchase_names[offer->purchase]);
}

static struct label term_of(const struct offer *offer)
{
    return offer_is_owned(offer) ? label_printf("owned") : label_printf("%dm", offer->term_months);
}

struct label describe_option_buy_as(const struct option *option)
{
    enum { MAX_TERMS_NAMED = 2 };
    if (option->strategy == STRATEGY_SINGLE)
        return describe_buy_as(option->lead);
    if (!option_goes_by_lead(option))
        return label_printf("%s", strategy_names[option->strategy]);
    struct label out =
        offer_is_ordered(option->lead) ? term_of(option->lead) : describe_buy_as(option->lead);
    const char *rest = "";
    int named = 0;
    for (const struct purchase *p = option->purchases + 1;
         p < option->purchases + option->purchase_count; p++) {
        if (p->role == ROLE_LAYER && named++ < MAX_TERMS_NAMED)
            out = label_printf("%.40s+%.10s", out.text, term_of(p->offer).text);
        else if (p->role == ROLE_PEAK && !rest[0])
            rest = "+peak";
        else if (p->role == ROLE_MAIN && option->strategy >= STRATEGY_SPLIT)
            rest = "+rest";
    }
    return label_printf("%.60s%s", out.text, rest);
}

/* A quote whose name is too long goes by its number, since two cut names could be the same. */
static struct label brief_seller(const struct offer *offer)
{
    enum { MAX_CELLS = 18, PROVIDER_CELLS = 14 };
    struct label whole = describe_seller(offer);
    if (text_width(whole.text) <= MAX_CELLS)
        return whole;
    int length = (int)text_fit(offer->provider, PROVIDER_CELLS);
    return label_printf("%s%.*s%s%s", offer->origin == ORIGIN_QUOTE ? "*" : "", length,
                        offer->provider, offer->provider[length] ? ".." : "",
                        offer->id == BLANK ? "" : label_printf(" #%d", offer->id).text);
}

struct label describe_product(const struct option *option)
{
    if (option->strategy == STRATEGY_HELD)
        return label_printf("your holdings");
    if (!option_goes_by_lead(option))
        return label_printf("%s%s%.20s, and others", brief_seller(option->lead).text,
                            option->lead->chip[0] ? " " : "", option->lead->chip);
    return label_printf("%s%s%.20s, %.28s", brief_seller(option->lead).text,
                        option->lead->chip[0] ? " " : "", option->lead->chip,
                        describe_option_buy_as(option).text);
}

struct label describe_seller(const struct offer *offer)
{
    struct buffer whole = {0};
    struct label out;
    buffer_printf(&whole, "%s%s%s%s", offer->origin == ORIGIN_QUOTE ? "*" : "", offer->provider,
                  offer->name[0] ? " " : "", offer->name);
    if (offer->origin == ORIGIN_ESTIMATE)
        buffer_printf(&whole, " est.");
    if (!offer->name[0] && offer->id != BLANK)
        buffer_printf(&whole, " #%d", offer->id);
    text_copy(out.text, sizeof out.text, whole.bytes);
    buffer_free(&whole);
    return out;
}

struct label describe_machine(const struct offer *offer)
{
    struct label chips = label_printf("%dx %.40s", offer->chips_per_instance, offer->chip);
    if (offer->model[0])
        return label_printf("%.*s", (int)text_fit(offer->model, 44), offer->model);
    if (offer->chips_per_instance == BLANK)
        return label_printf("%.40s", offer->chip[0] ? offer->chip : "any machine");
    if (!offer->instance[0] || text_same_name(offer->instance, chips.text))
        return chips;
    return label_printf("%.*s (%s)", (int)text_fit(offer->instance, 44), offer->instance,
                        chips.text);
}

void describe_price(const struct offer *offer, struct buffer *out)
{
    int64_t hourly = offer_effective_hourly_micros(offer);
    if (offer_is_discount(offer))
        buffer_printf(out, "%.4g%% off %s%slist prices", 100 * offer->discount_share,
                      offer->discount_on == PURCHASE_BLANK ? ""
                                                           : purchase_names[offer->discount_on],
                      offer->discount_on == PURCHASE_BLANK ? "" : " ");
    else if (!offer_is_priced(offer))
        buffer_printf(out, "unpriced");
    else if (offer_is_per_token(offer))
        buffer_printf(out, "%s a million input tokens; %s a million output tokens%s",
                      money_micros_full(offer->input_micros_per_million).text,
                      money_micros_full(offer->output_micros_per_million).text,
                      offer->cached_micros_per_million == BLANK
                          ? ""
                          : label_printf("; %s a million cached input tokens",
                                         money_micros_full(offer->cached_micros_per_million).text)
                                .text);
    else if (offer_is_owned(offer))
        buffer_printf(out, "%s a system", money_micros_full(offer->upfront_micros).text);
    else
        buffer_printf(
            out, "%s an instance-hour; $%s a GPU-hour%s",
            money_micros_full(offer->hourly_micros).text,
            number_grouped((double)hourly / MICROS_PER_USD / offer->chips_per_instance, 2).text,
            hourly == offer->hourly_micros ? "" : " over the term");
}

struct label describe_token_prices(const struct offer *offer)
{
    return label_printf("%s/%s", money_micros_plain(offer->input_micros_per_million).text,
                        money_micros_plain(offer->output_micros_per_million).text);
}

struct label describe_market_gap(const struct offer *offer)
{
    double percent = round(
        100 * (price_check_usd_per_chip(offer) / offer->facts.benchmark->facts.estimate->usd - 1));
    return percent == 0 ? label_printf("level with")
                        : label_printf("%.0f%% %s", fabs(percent), percent < 0 ? "under" : "over");
}

struct label describe_against_market(const struct offer *offer)
{
    const struct estimate *estimate = offer->facts.estimate;
    if (estimate)
        return label_printf("an estimate: $%.2f to $%.2f, on %s evidence to " MARKET_EVIDENCE_AS_OF,
                            estimate->low_usd, estimate->high_usd,
                            strength_names[estimate->strength]);
    estimate = offer->facts.benchmark->facts.estimate;
    return label_printf("%.12s the market's estimated $%.2f for %d months ($%.2f to $%.2f)",
                        describe_market_gap(offer).text, estimate->usd,
                        offer->facts.benchmark->term_months, estimate->low_usd, estimate->high_usd);
}

struct label describe_needs(unsigned needs)
{
    struct label out = {""};
    for (int need = 0; need < NEED_COUNT; need++)
        if (needs & 1U << need)
            out = label_printf("%s%s%s", out.text, out.text[0] ? ", " : "", need_names[need]);
    return out;
}

const char *describe_provider(const char *provider)
{
    static const char *const titles[] = {
        "AWS",    "GCP",  "Azure",   "CoreWeave", "OCI",       "Lambda", "Nebius",   "Crusoe",
        "RunPod", "Vast", "Bedrock", "Together",  "Fireworks", "Groq",   "Cerebras", NULL};
    int known = text_choice(titles, provider);
    return known < 0 ? provider : titles[known];
}

struct label describe_chip(const struct offer *offer)
{
    struct label out = label_printf("%s", offer->chip);
    for (char *c = out.text; *c; c++)
        *c = (char)(*c & 0x80 ? *c : toupper(*c));
    return out;
}

struct label describe_chips(int count, const struct offer *offer)
{
    return label_printf("%s %s", number_grouped(count, 0).text, describe_chip(offer).text);
}

static struct label chips_of(const struct purchase *purchase)
{
    return describe_chips(purchase_gpus(purchase), purchase->offer);
}

static void word_commitment(const struct plan *plan, const struct purchase *purchase,
                            struct buffer *out)
{
    const struct offer *offer = purchase->offer;
    bool holds_machines = purchase_types[offer->purchase].can_hold_machines;
    const char *seller = offer->origin == ORIGIN_ESTIMATE ? "estimated market rates"
                                                          : describe_provider(offer->provider);
    if (purchase->orders->instances < purchase->instances) {
        buffer_printf(
            out, "%s %s at %s on %d-month terms, rising to %s",
            holds_machines ? "reserve" : "put a savings plan on",
            describe_chips(purchase->orders->instances * offer->chips_per_instance, offer).text,
            seller, offer->term_months, number_grouped(purchase_gpus(purchase), 0).text);
        return;
    }
    buffer_printf(out,
                  holds_machines ? "reserve %s at %s for %s%s"
                                 : "cover %s at %s with a savings plan of %s%s",
                  chips_of(purchase).text, seller, number_of(offer->term_months, "month").text,
                  purchase_renews(plan, purchase) ? " (to be renewed)" : "");
}

void describe_purchase(const struct plan *plan, const struct purchase *purchase, struct buffer *out)
{
    const struct offer *offer = purchase->offer;
    const char *provider = describe_provider(offer->provider);
    if (purchase->role == ROLE_HELD)
        buffer_printf(out, "use the %s that you hold", chips_of(purchase).text);
    else if (offer->facts.service)
        buffer_printf(out, "pay %s by the token for %s%s", provider, offer->instance,
                      offer->facts.service->is_substitute ? " (a substitute)" : "");
    else if (offer_is_commitment(offer))
        word_commitment(plan, purchase, out);
    else if (offer_is_owned(offer))
        buffer_printf(out, "%s %d %s (%s)%s%s",
                      plan->scenario.assumptions.financing == FINANCING_LEASE ? "lease" : "buy",
                      purchase->instances, offer->instance, chips_of(purchase).text,
                      offer->origin == ORIGIN_BUILT_IN ? "" : " from ",
                      offer->origin == ORIGIN_BUILT_IN ? "" : provider);
    else if (offer_is_block(offer) && purchase->order_count == 1)
        buffer_printf(out, "book %s at %s as a %d-day capacity block", chips_of(purchase).text,
                      provider, purchase->orders[0].hours / HOURS_PER_DAY);
    else if (offer_is_block(offer))
        buffer_printf(out, "book up to %s at %s in %d capacity blocks", chips_of(purchase).text,
                      provider, purchase->order_count);
    else
        buffer_printf(out, "rent %s at %s on %s", chips_of(purchase).text, provider,
                      offer_is_spot(offer) ? "spot" : "demand");
    if (plan->places.count > 1 && offer->region[0])
        buffer_printf(out, " in %s", offer->region);
    if (offer->name[0])
        buffer_printf(out, " (%s)", offer->name);
    else if (offer->id != BLANK)
        buffer_printf(out, " (quote %d)", offer->id);
}

/* `told` is the purchase whose clause this ends. */
static void word_peak(const struct purchase *told, const struct purchase *peak, bool is_first,
                      struct buffer *out)
{
    const struct offer *offer = peak->offer;
    bool is_elsewhere = !text_equal(offer->provider, told->offer->provider);
    buffer_printf(out, "%s up to %s on demand%s%s", is_first ? ", with" : " and",
                  is_first && text_equal(offer->chip, told->offer->chip)
                      ? label_printf("%d more", purchase_gpus(peak)).text
                      : chips_of(peak).text,
                  is_elsewhere ? " at " : "",
                  is_elsewhere ? describe_provider(offer->provider) : "");
}

/* " for chat", " for chat and embed", " for chat and 3 others". Nothing if it is for all the work.
 */
static void word_workloads(const struct plan *plan, const struct purchase *purchase,
                           struct buffer *out)
{
    const struct assignment *first = purchase->assignments;
    int count = 1;
    for (int i = 1; i < purchase->assignment_count; i++)
        count += first[i].workload != first[i - 1].workload;
    if (count == plan->scenario.workload_count || !purchase->assignment_count)
        return;
    buffer_printf(out, " for %s", plan_workload(plan, first->workload)->name);
    if (count == 2)
        buffer_printf(out, " and %s",
                      plan_workload(plan, first[purchase->assignment_count - 1].workload)->name);
    else if (count > 2)
        buffer_printf(out, " and %d others", count - 1);
}

static bool has_fill_in(const struct purchase *purchase)
{
    for (int i = 0; i < purchase->use_count; i++)
        if (purchase->uses[i].allotment->fill_in &&
            purchase->uses[i].allotment->offer == purchase->offer)
            return true;
    return false;
}

/* " from 2027-07", if its work had begun elsewhere or had to wait for it. */
static void word_late_start(const struct plan *plan, const struct purchase *purchase,
                            struct buffer *out)
{
    bool is_late = purchase->assignment_count > 0;
    for (int i = 0; i < purchase->assignment_count; i++)
        is_late &=
            purchase->first_month > plan->jobs.items[purchase->assignments[i].workload].first_month;
    if (is_late)
        buffer_printf(out, " from %s", plan_month_label(plan, purchase->first_month).text);
}

/* A rental that starts when the orders have ended takes over from them, and is no peak. */
static bool tops_up(const struct plan *plan, const struct option *option,
                    const struct purchase *rental)
{
    bool has_base = false;
    for (const struct purchase *p = option->purchases; p < rental; p++)
        for (int month = rental->first_month; month < purchase_end_month(rental); month++)
            has_base |= orders_held(plan, p->orders, p->order_count, month) > 0;
    return has_base && rental->role == ROLE_PEAK && offer_is_on_demand(rental->offer);
}

/* How many purchases, from `first` on, are on-demand at one provider's list prices. */
static int count_like_rentals(const struct option *option, const struct purchase *first)
{
    const struct purchase *p = first;
    while (p < option->purchases + option->purchase_count && p->role == ROLE_MAIN &&
           offer_is_on_demand(p->offer) && p->offer->origin != ORIGIN_QUOTE &&
           text_equal(p->offer->provider, first->offer->provider))
        p++;
    return (int)(p - first);
}

/* "rent 23 B200 for chat and 32 H100 for research at Lambda on demand" */
static void word_like_rentals(const struct plan *plan, const struct purchase *first, int count,
                              struct buffer *out)
{
    for (int i = 0; i < count; i++) {
        buffer_printf(out, "%s%s",
                      !i              ? "rent "
                      : i < count - 1 ? ", "
                                      : " and ",
                      chips_of(&first[i]).text);
        word_workloads(plan, &first[i], out);
        word_late_start(plan, &first[i], out);
    }
    buffer_printf(out, ", %s at %s on demand", count > 2 ? "all" : "both",
                  describe_provider(first->offer->provider));
}

static void word_clause(const struct plan *plan, const struct option *option,
                        const struct purchase *purchase, struct buffer *out)
{
    bool is_lead = purchase == option->purchases;
    describe_purchase(plan, purchase, out);
    if (purchase->role == ROLE_BRIDGE)
        buffer_printf(out, plan->first_order_month > plan->first_live_month ? " meanwhile"
                                                                            : " until delivery");
    else if ((!is_lead || !option_goes_by_lead(option)) && !purchase_follows(purchase))
        word_workloads(plan, purchase, out);
    if (purchase->role != ROLE_BRIDGE && purchase->role != ROLE_HELD &&
        (!is_lead || option->strategy == STRATEGY_PORTFOLIO || purchase->offer->facts.estimate))
        word_late_start(plan, purchase, out);
    if (has_fill_in(purchase))
        buffer_printf(out, " with on-demand for the gaps");
}

/* Clauses have commas of their own, so more than two are parted by semicolons. */
static void join_clauses(const struct lines *clauses, struct buffer *out)
{
    size_t start = out->length;
    for (size_t i = 0; i < clauses->count; i++)
        buffer_printf(out, "%s%s%s",
                      !i                   ? ""
                      : clauses->count > 2 ? "; "
                                           : ", ",
                      i && i + 1 == clauses->count ? "and " : "", clauses->items[i]);
    out->bytes[start] = (char)toupper(out->bytes[start]);
}

static void word_option(const struct plan *plan, const struct option *option, int max_told,
                        struct buffer *out)
{
    struct lines clauses = {0};
    struct buffer clause = {0};
    const struct purchase *told = NULL; /* that the clause began with */
    int told_count = 0;
    int untold = 0;
    bool was_peak = false;
    for (int i = 0; i < option->purchase_count; i++)
        untold += option->purchases[i].role != ROLE_FILL_IN;
    for (const struct purchase *p = option->purchases;
         untold > 0 && (told_count < max_told || untold == 1); p++) {
        if (p->role == ROLE_FILL_IN)
            continue;
        int count = int_max(1, int_min(count_like_rentals(option, p), max_told));
        bool is_peak = told && tops_up(plan, option, p);
        if (told && !is_peak) {
            lines_add(&clauses, "%s", clause.bytes);
            clause.length = 0;
        }
        if (is_peak)
            word_peak(told, p, !was_peak, &clause);
        else if (count > 1)
            word_like_rentals(plan, p, count, &clause);
        else
            word_clause(plan, option, p, &clause);
        told = is_peak ? told : p;
        was_peak = is_peak;
        told_count += count;
        untold -= count;
        p += count - 1;
    }
    lines_add(&clauses, "%s", buffer_text(&clause));
    if (untold)
        lines_add(&clauses, "use %d other sources", untold);
    join_clauses(&clauses, out);
    buffer_free(&clause);
    lines_free(&clauses);
}

void describe_option_within(const struct plan *plan, const struct option *option, int cells,
                            struct buffer *out)
{
    enum { MAX_TOLD = 4 };
    size_t start = out->length;
    for (int told = MAX_TOLD; told > 0; told--) {
        out->length = start;
        word_option(plan, option, told, out);
        if (text_width(out->bytes + start) <= cells)
            return;
    }
}

void describe_option(const struct plan *plan, const struct option *option, struct buffer *out)
{
    describe_option_within(plan, option, INT32_MAX, out);
}

struct label describe_proof(const struct option *option)
{
    struct label among = option->gap_providers == BLANK ? (struct label){""}
                         : option->gap_providers == 0   ? label_printf(" with no new provider")
                         : option->gap_providers == 1
                             ? label_printf(" with one provider")
                             : label_printf(" with up to %d providers", option->gap_providers);
    if (isnan(option->gap_share))
        return label_printf("the best that was found, and is not proven the best possible");
    if (option->gap_share < 0.00005)
        return label_printf("proven the best possible%.40s", among.text);
    return label_printf("within %.1f%% of the best possible%.40s",
                        ceil(1000 * option->gap_share - SLIVER) / 10, among.text);
}

struct label describe_work_share(double share)
{
    return share > 0 && share < 0.005
               ? label_printf("<1%%")
               : label_printf("%.0f%%", share < 1 - 1e-6 ? double_min(99, 100 * share) : 100);
}

struct book option_book(const struct plan *plan, const struct option *option)
{
    static const struct book_wording wording = {describe_title, describe_option, describe_purchase};
    return book_build(plan, option, &wording);
}

static void word_lead(const struct ranking *ranking, struct buffer *out)
{
    const struct option *best = ranking->options.items;
    const struct option *next = best + 1;
    double next_cents = (double)next->totals.present_value_cents;
    double best_cents =
        next_cents - ((double)next->expected_added_cents - (double)best->expected_added_cents);
    if (next_cents <= 0 || best_cents < 0 || !best->needs != !next->needs)
        return;
    double percent = round(100 * (1 - best_cents / next_cents));
    const struct option *tied = monte_carlo_tie(ranking);
    if (tied)
        buffer_printf(out, ", a tie with option %d within the estimate's error", tied->rank);
    else if (percent < 1)
        buffer_printf(out, ", just under the next option");
    else
        buffer_printf(out, ", %.0f%% under the next option", percent);
}

/* The cash that has to be asked for comes first, since a resale is only a guess. */
static void word_cost(const struct option *option, struct buffer *out)
{
    const struct totals *totals = &option->totals;
    bool is_estimated = false;
    for (int i = 0; i < option->purchase_count; i++)
        is_estimated |= offer_is_estimated(option->purchases[i].offer);
    buffer_printf(out, ": %s%s", is_estimated ? "budget " : "",
                  money_cents_compact(totals->total_cents + totals->resale_cents).text);
    if (totals->resale_cents > 0)
        buffer_printf(out, " (%s after a guessed resale)",
                      money_cents_compact(totals->total_cents).text);
}

/* Accepting such a need does not make it go away. */
void describe_doubtful_prices(const struct ranking *ranking, struct buffer *out)
{
    const struct option *option = ranking->options.items;
    bool is_implausible = false;
    bool has_expired = false;
    for (int i = 0; i < option->purchase_count; i++) {
        const struct offer *offer = option->purchases[i].offer;
        is_implausible |= offer->facts.is_implausible;
        has_expired |= offer->valid_until.day && offer->valid_until.day < ranking->plan->today.day;
    }
    if (is_implausible)
        buffer_printf(out, " A price in it is implausible: check the unit.");
    if (has_expired)
        buffer_printf(out, " A quote in it has expired.");
}

void describe_omissions(const struct plan *plan, struct buffer *out)
{
    const struct lines *omissions = &plan->omissions;
    for (size_t i = 0; i < omissions->count; i++)
        buffer_printf(out, "%s%s%s",
                      i ? "; " : " This is not the plan as written: ", omissions->items[i],
                      i + 1 == omissions->count ? "." : "");
}

void describe_recommendation(const struct ranking *ranking, struct buffer *out)
{
    if (!ranking->options.count) {
        buffer_printf(out, ranking->is_pending ? WORDS_PENDING : "No offer can carry this plan.");
        return;
    }
    const struct option *best = &ranking->options.items[0];
    struct buffer verdict = {0};
    word_cost(best, &verdict);
    if (ranking->options.count > 1)
        word_lead(ranking, &verdict);
    if (best->needs)
        buffer_printf(&verdict, ", if you accept %s", describe_needs(best->needs).text);
    buffer_printf(&verdict, ".");
    describe_doubtful_prices(ranking, &verdict);
    describe_omissions(ranking->plan, &verdict);
    describe_option(ranking->plan, best, out);
    buffer_printf(out, "%s", verdict.bytes);
    buffer_free(&verdict);
}
