#include "report/ranking/recommendation.h"

#include <math.h>

#include "planner/sizing/token_services.h"
#include "report/describe/describe.h"
#include "report/ranking/cases.h"
#include "report/ranking/shortlist.h"
#include "report/ranking/unit_costs.h"

const char *uncertainty_name(enum uncertainty uncertainty)
{
    static const char *const names[UNCERTAINTY_COUNT] = {"speed", "traffic", "future prices",
                                                         "the spot price", "resale"};
    return names[uncertainty];
}

struct label uncertainty_change(enum uncertainty uncertainty, double factor)
{
    double percent = double_max(1, 100 * fabs(factor - 1));
    if (uncertainty == UNCERTAINTY_PRICES)
        return label_printf("%s %.0f%% a year", factor < 1 ? "fall" : "rise", percent);
    return label_printf("is %.0f%% %s", percent, factor < 1 ? "lower" : "higher");
}

static const struct option *first_by_token(const struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        if (option->strategy == STRATEGY_SINGLE && offer_is_per_token(option->lead))
            return option;
    }
    return NULL;
}

/* It asks for nothing that the first option does not, but for chips beyond a quota. */
static const struct option *first_on_demand(const struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        if (shortlist_is_plain_on_demand(option) &&
            !(option->needs & ~(1U << NEED_UNRESERVED) & ~ranking->options.items->needs))
            return option;
    }
    return NULL;
}

static struct label gap(const struct option *dearer, const struct option *best)
{
    return money_cents_compact(dearer->expected_added_cents - best->expected_added_cents);
}

static void add_savings(const struct ranking *ranking, struct lines *out)
{
    const struct option *best = ranking->options.items;
    const struct option *plain = first_on_demand(ranking);
    struct buffer text = {0};
    if (ranking->options.count > 1 && !best[1].needs == !best->needs &&
        best[1].expected_value_cents != BLANK)
        buffer_printf(&text, "%s over option 2 (%s%s)", gap(best + 1, best).text,
                      describe_product(best + 1).text,
                      plain == best + 1 ? ", the best plain on-demand" : "");
    if (plain && plain > best + 1 && plain->expected_value_cents != BLANK &&
        plain->expected_added_cents > best->expected_added_cents)
        buffer_join(
            &text, ", and ",
            label_printf("%s over plain on-demand (option %d)", gap(plain, best).text, plain->rank)
                .text);
    if (text.length)
        lines_add(out, "In present value%s it saves %s.",
                  best->cases ? ", as a mean over the cases," : "", text.bytes);
    buffer_free(&text);
}

static void add_chances(const struct ranking *ranking, struct lines *out)
{
    const struct option *best = ranking->options.items;
    const struct option *likeliest = best;
    for (const struct option *o = best;
         o < best + ranking->options.count && o->chances && !o->needs == !best->needs; o++)
        likeliest = o->chances->win_share > likeliest->chances->win_share ? o : likeliest;
    if (!best->chances || best->strategy == STRATEGY_HELD)
        return;
    struct label low = money_cents_compact(best->chances->low_cents);
    struct label high = money_cents_compact(best->chances->high_cents);
    bool is_level = text_equal(low.text, high.text);
    lines_add(out, "%s is the cheapest in %.0f%% of trials%s.",
              is_level
                  ? "It"
                  : label_printf("Four times in five its present value is %.9s to %.9s, and it",
                                 low.text, high.text)
                        .text,
              100 * best->chances->win_share,
              likeliest == best ? ""
                                : label_printf("; option %d is in %.0f%%", likeliest->rank,
                                               100 * likeliest->chances->win_share)
                                      .text);
}

static void add_switching_points(const struct ranking *ranking, struct lines *out)
{
    struct buffer text = {0};
    for (enum uncertainty uncertainty = UNCERTAINTY_SPEED; uncertainty < UNCERTAINTY_COUNT;
         uncertainty++) {
        const struct tornado_bar *bar = &ranking->tornado[uncertainty];
        if (bar->winner_rank)
            buffer_join(&text, "; ",
                        label_printf("option %d if %s %s", bar->winner_rank,
                                     uncertainty_name(uncertainty),
                                     uncertainty_change(uncertainty, bar->turns_at).text)
                            .text);
    }
    if (text.length)
        lines_add(out, "Once signed, it would lose to %s.", text.bytes);
    else if (ranking->options.count > 1 && ranking->options.items->chances)
        lines_add(out, "No one change in speed, traffic, prices or resale is likely to unseat it.");
    buffer_free(&text);
}

static struct label trend_words(const struct outlook *outlook)
{
    return label_printf("%s %.0f%%", outlook->trend < 0 ? "fall" : "rise",
                        100 * fabs(outlook->trend));
}

static void add_outlooks(const struct ranking *ranking, struct lines *out)
{
    const struct outlook *falling = &ranking->outlooks[0];
    const struct outlook *rising = &ranking->outlooks[1];
    if (!falling->winner_rank || ranking->options.count < 2)
        return;
    if (falling->winner_rank == 1 && rising->winner_rank == 1) {
        lines_add(out, "It still wins if prices %s or %s a year.", trend_words(falling).text,
                  trend_words(rising).text);
    } else if (falling->winner_rank == 1 || rising->winner_rank == 1) {
        const struct outlook *lost = falling->winner_rank == 1 ? rising : falling;
        lines_add(out, "It still wins if prices %s a year; if they %s, option %d does.",
                  trend_words(lost == rising ? falling : rising).text, trend_words(lost).text,
                  lost->winner_rank);
    } else {
        lines_add(out, "If prices %s a year option %d wins, and if they %s option %d does.",
                  trend_words(falling).text, falling->winner_rank, trend_words(rising).text,
                  rising->winner_rank);
    }
}

static void add_safer(const struct ranking *ranking, struct lines *out)
{
    const struct safer *safer = &ranking->safer;
    if (!safer->option)
        return;
    struct label own = money_cents_compact(safer->option->chances->high_cents);
    struct label other = money_cents_compact(safer->other->chances->high_cents);
    if (text_equal(own.text, other.text)) {
        lines_add(out, "Options %d and %d tie, and neither is safer across the trials.",
                  safer->option->rank, safer->other->rank);
        return;
    }
    bool is_prices = safer->against == UNCERTAINTY_PRICES;
    lines_add(
        out,
        "Of the options that tie, option %d is the safer: nine times in ten it stays under %s, "
        "against %s for option %d. It gains most where %s %s.",
        safer->option->rank, own.text, other.text, safer->other->rank,
        uncertainty_name(safer->against),
        is_prices        ? (safer->is_high ? "rise" : "fall")
        : safer->is_high ? "is higher"
                         : "is lower");
}

static double mean_requests_per_s(const struct option *option)
{
    const struct assignment *a = option->purchases->assignments;
    return a->requests / a->hours / SECONDS_PER_HOUR;
}

/* Whether the machines, as sized, would carry that mean traffic for no more than they cost now. */
static bool carries(const struct plan *plan, const struct option *own, double requests_per_s,
                    double planned_requests_per_s)
{
    bool is_fixed = true;
    for (int i = 0; i < own->purchase_count; i++)
        is_fixed &= own->purchases[i].order_count > 0;
    const struct workload *served = plan_workload(plan, 0);
    return requests_per_s <= planned_requests_per_s ||
           (is_fixed && requests_per_s <= served->peak_requests_per_s / served->burstiness);
}

/* For a plan that is one service. Tokens cost in proportion to the traffic; machines, as sized, do
 * not. */
static void add_service(const struct ranking *ranking, struct lines *out)
{
    const struct option *tokens = first_by_token(ranking);
    const struct option *own = ranking->options.items;
    while (own < ranking->options.items + ranking->options.count - 1 && own->lead->facts.service)
        own++;
    if (!tokens || ranking->plan->scenario.workload_count > 1 || own->lead->facts.service ||
        tokens->totals.present_value_cents <= 0)
        return;
    double mean = mean_requests_per_s(tokens);
    double level =
        mean * (double)own->totals.present_value_cents / (double)tokens->totals.present_value_cents;
    struct buffer text = {0};
    buffer_printf(&text, "By the token it costs %s at %s (option %d). ",
                  money_cents_compact(tokens->totals.total_cents).text,
                  describe_provider(tokens->lead->provider), tokens->rank);
    if (carries(ranking->plan, own, level, mean))
        buffer_printf(&text,
                      "Option %d's machines, as sized, are cheaper above a mean of %s req/s; the "
                      "plan's is %s.",
                      own->rank, number_rounded(level).text, number_rounded(mean).text);
    else
        buffer_printf(&text,
                      "That is less than option %d's machines; `breakeven --option %d` gives the "
                      "traffic at which machines win.",
                      own->rank, tokens->rank);
    lines_add(out, "%s", text.bytes);
    buffer_free(&text);
}

static void add_promises(const struct ranking *ranking, struct lines *out)
{
    if (ranking->plan->scenario.promises.count)
        lines_add(
            out,
            "Beyond the spend that you have promised it adds %s, and the options are ordered by "
            "what they add.",
            money_cents_compact(option_added_cents(ranking->plan, ranking->options.items)).text);
}

static void add_holdings(const struct ranking *ranking, struct lines *out)
{
    const struct option *best = ranking->options.items;
    for (const struct purchase *p = best->purchases; p < best->purchases + best->purchase_count;
         p++) {
        struct buffer work = {0};
        for (const struct assignment *a = p->assignments;
             p->role == ROLE_HELD && a < p->assignments + p->assignment_count;) {
            int workload = a->workload;
            double share = 0;
            for (; a < p->assignments + p->assignment_count && a->workload == workload; a++)
                share += a->work_share;
            buffer_join(&work, ", ", share < 1 - 1e-6 ? "part of " : "");
            buffer_printf(&work, "%s", plan_workload(ranking->plan, workload)->name);
        }
        if (work.length)
            lines_add(out, "Your %s (%d %s) carries %s, and %s.", p->offer->name, p->instances,
                      p->offer->chip, work.bytes,
                      p->holding ? "its price is in every option's total"
                                 : "its chips cost nothing more");
        buffer_free(&work);
    }
}

/* The bound does not cover options that ask the user to accept more, and some may be cheaper. */
static void add_proof(const struct ranking *ranking, struct lines *out)
{
    const unsigned more_providers = 1U << NEED_MORE_PROVIDERS;
    const struct option *best = ranking->options.items;
    const struct option *wider = best;
    bool is_undercut = false;
    if (best->strategy == STRATEGY_HELD)
        return;
    for (const struct option *o = best; o < best + ranking->options.count; o++) {
        unsigned further = o->needs & ~best->needs;
        is_undercut |=
            o->expected_added_cents < best->expected_added_cents && further & ~more_providers;
        wider = further == more_providers && o->expected_added_cents < wider->expected_added_cents
                    ? o
                    : wider;
    }
    lines_add(out, "It is %s%s.", describe_proof(best).text,
              is_undercut && !isnan(best->gap_share) ? ", of the options that need nothing accepted"
                                                     : "");
    if (wider != best)
        lines_add(
            out,
            "Option %d saves %s with %s, but a further provider has to save %.3g%% "
            "(provider_saving_share).",
            wider->rank,
            money_cents_compact(best->expected_added_cents - wider->expected_added_cents).text,
            number_of(wider->provider_count, "provider").text,
            100 * ranking->plan->scenario.assumptions.provider_saving_share);
}

static void add_cases_and_tokens(const struct ranking *ranking, struct lines *out)
{
    struct buffer cases = {0};
    struct buffer tokens = {0};
    if (ranking->options.items->cases) {
        cases_to_sentence(ranking->plan, ranking->options.items, &cases);
        lines_add(out, "%s", cases.bytes);
    }
    unit_costs_to_sentence(ranking->plan, ranking->options.items, &tokens);
    if (tokens.length)
        lines_add(out, "%s", tokens.bytes);
    buffer_free(&cases);
    buffer_free(&tokens);
}

void recommendation_case(const struct ranking *ranking, struct lines *out)
{
    add_proof(ranking, out);
    add_promises(ranking, out);
    add_chances(ranking, out);
    add_outlooks(ranking, out);
    add_holdings(ranking, out);
}

void recommendation_reasons(const struct ranking *ranking, struct lines *out)
{
    add_proof(ranking, out);
    add_promises(ranking, out);
    add_savings(ranking, out);
    add_cases_and_tokens(ranking, out);
    add_chances(ranking, out);
    add_safer(ranking, out);
    add_outlooks(ranking, out);
    add_switching_points(ranking, out);
    add_service(ranking, out);
    add_holdings(ranking, out);
}
