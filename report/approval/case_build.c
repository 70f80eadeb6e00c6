/* Builds a business case from a ranking, and writes its notes: the option's rank, the reasons for
 * it, its break-even and its risks. */
#include <ctype.h>
#include <math.h>

#include "planner/catalog/price_check.h"
#include "planner/ledger/signing.h"
#include "planner/rank/monte_carlo.h"
#include "planner/rank/risks.h"
#include "report/approval/case_parts.h"
#include "report/describe/describe.h"
#include "report/ranking/breakeven.h"
#include "report/ranking/recommendation.h"

static void word_gap(const struct option *subject, const struct option *base, struct buffer *out)
{
    int64_t gap = subject->totals.present_value_cents - base->totals.present_value_cents;
    if (gap)
        buffer_printf(out, "%s %s", describe_gap(subject, base).text, gap > 0 ? "more" : "less");
    else
        buffer_printf(out, "the same");
}

static void add_rank(struct business_case *business_case, const struct ranking *ranking,
                     const struct option *option)
{
    const struct option *first = ranking->options.items;
    struct buffer text = {0};
    if (ranking->options.count == 1) {
        buffer_printf(&text, "This is the only option that can carry the plan.");
    } else if (option == first) {
        buffer_printf(&text, "This is the recommended option: the first of %zu by %s%s.",
                      ranking->options.count,
                      ranking->plan->scenario.promises.count
                          ? "the present value that it adds to promised spend"
                          : "present value",
                      !first->needs && first[ranking->options.count - 1].needs
                          ? ", with those that carry a condition placed last"
                          : "");
        const struct option *tied = monte_carlo_tie(ranking);
        if (tied)
            buffer_printf(&text, " It ties with option %d within the estimate's error.",
                          tied->rank);
    } else {
        buffer_printf(&text,
                      "This is not the recommended option: it ranks %d of %zu. Against option 1 "
                      "(%s) it costs ",
                      option->rank, ranking->options.count, describe_product(first).text);
        word_gap(option, first, &text);
        buffer_printf(&text, " in present value.");
    }
    if (option->needs) {
        buffer_printf(&text, " Approving it means accepting ");
        case_word_needs(option->needs, &text);
        buffer_printf(&text, ".");
    }
    describe_omissions(ranking->plan, &text);
    business_case_note(business_case, TOPIC_RANK, &text);
}

/* The ranking's own reasons are all about its first option. */
static void add_reasons(struct business_case *business_case, const struct ranking *ranking,
                        const struct option *option)
{
    const struct chances *chances = option->chances;
    struct lines reasons = {0};
    if (option->rank == 1)
        recommendation_case(ranking, &reasons);
    else if (chances)
        lines_add(&reasons,
                  "Four times in five its present value is %s to %s, and it beats option 1 in "
                  "%.0f%% of trials.",
                  money_cents_compact(chances->low_cents).text,
                  money_cents_compact(chances->high_cents).text, 100 * chances->beats_first_share);
    for (size_t i = 0; i < reasons.count; i++) {
        struct buffer text = {0};
        buffer_printf(&text, "%s", reasons.items[i]);
        business_case_note(business_case, TOPIC_REASON, &text);
    }
    lines_free(&reasons);
}

/* The offer whose price is being agreed to. With nothing to sign it is the option's lead. */
static const struct offer *most_signed(const struct plan *plan, const struct option *option)
{
    const struct offer *offer = option->lead;
    int64_t most_cents = 0;
    for (int i = 0; i < option->purchase_count; i++) {
        int64_t cents = signing_of(plan, &option->purchases[i]).owed_cents;
        offer = cents > most_cents ? option->purchases[i].offer : offer;
        most_cents = cents > most_cents ? cents : most_cents;
    }
    return offer;
}

static void word_level_price(const struct breakeven *b, struct buffer *out)
{
    const struct offer *offer = b->options[0]->lead;
    struct label seller = offer_is_estimated(offer)
                              ? label_printf("the estimated price")
                              : label_printf("%.40s's price", describe_provider(offer->provider));
    if (isnan(b->price_factor)) {
        buffer_printf(out, "No change in %s alone would make the two cost the same.", seller.text);
        return;
    }
    buffer_printf(out, "The two would cost the same if %s%s%s were %.1f%% %s", seller.text,
                  offer->chip[0] ? " for " : "", describe_chip(offer).text,
                  100 * fabs(b->price_factor - 1), b->price_factor < 1 ? "lower" : "higher");
    if (!offer_is_owned(offer) && !offer->facts.service && offer_is_priced(offer))
        buffer_printf(out, ", at $%.2f a GPU-hour",
                      b->price_factor * price_check_usd_per_chip(offer));
    buffer_printf(out, ".");
}

static void add_break_even(struct business_case *business_case, const struct ranking *ranking,
                           const struct option *option)
{
    const struct option *rival = case_runner_up(ranking, option);
    struct breakeven b;
    struct buffer text = {0};
    if (!rival)
        return;
    struct option priced = *option;
    priced.lead = most_signed(ranking->plan, option);
    breakeven_of(ranking->plan, &priced, rival, &b);
    buffer_printf(&text, "%s option %d (%s), which costs ",
                  rival->rank == 1 ? "This is set against" : "The runner-up is", rival->rank,
                  describe_product(rival).text + (describe_product(rival).text[0] == '*'));
    word_gap(rival, option, &text);
    buffer_printf(&text, " in present value");
    if (rival->needs & ~option->needs) {
        buffer_printf(&text, " and would mean ");
        case_word_needs(rival->needs & ~option->needs, &text);
    }
    buffer_printf(&text, ". ");
    breakeven_word_crossing(ranking->plan, &b, &text);
    business_case_note(business_case, TOPIC_BREAK_EVEN, &text);
    if (b.committed) {
        breakeven_word_use(&b, &text);
        business_case_note(business_case, TOPIC_BREAK_EVEN, &text);
    }
    word_level_price(&b, &text);
    business_case_note(business_case, TOPIC_BREAK_EVEN, &text);
}

static bool starts_with_a_workload(const struct plan *plan, const char *text)
{
    for (int i = 0; i < plan->scenario.workload_count; i++)
        if (text_starts_with(text, label_printf("%s:", plan_workload(plan, i)->name).text))
            return true;
    return false;
}

static void add_risks(struct business_case *business_case, const struct plan *plan,
                      const struct option *option)
{
    struct risks risks = {0};
    for (int i = 0; i < option->purchase_count; i++)
        risks_of_price(plan->catalog, option->purchases[i].offer, plan->today, &risks);
    risks_of_option(plan, option, &risks);
    lines_add_all(&risks.warnings, &plan->warnings);
    for (size_t i = 0; i < risks.warnings.count; i++) {
        const char *warning = risks.warnings.items[i];
        struct buffer text = {0};
        buffer_printf(&text, "%s%s", warning, text_ends_with(warning, ".") ? "" : ".");
        if (!(warning[0] & 0x80) && !starts_with_a_workload(plan, warning))
            text.bytes[0] = (char)toupper(warning[0]);
        business_case_note(business_case, TOPIC_RISK, &text);
    }
    risks_free(&risks);
}

struct business_case business_case_build(const struct ranking *ranking, const struct option *option)
{
    struct business_case business_case = {0};
    add_rank(&business_case, ranking, option);
    add_reasons(&business_case, ranking, option);
    add_break_even(&business_case, ranking, option);
    add_risks(&business_case, ranking->plan, option);
    case_add_options(&business_case, ranking, option);
    case_add_terms(&business_case, ranking->plan, option);
    case_add_bids(&business_case, ranking, option);
    case_add_inputs(&business_case, ranking->plan, option);
    return business_case;
}
