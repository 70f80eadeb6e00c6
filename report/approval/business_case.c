#include "report/approval/business_case.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "planner/rank/monte_carlo.h"
#include "planner/rank/risks.h"
#include "report/approval/case_parts.h"
#include "report/describe/describe.h"
#include "report/ranking/breakeven.h"
#include "report/ranking/recommendation.h"

const char *const topic_names[] = {"standing", "reason", "break-even", "risk", NULL};
const char *const prominence_names[] = {"chart", "memo", "workbook", NULL};

#define NOTE(member, kind) COLUMN(case_note, member, COLUMN_##kind)
static const struct column note_columns[] = {
    {NOTE(topic, CHOICE), .required = true, .choices = topic_names},
    {NOTE(text, TEXT)},
};

#define OPTION(member, kind) COLUMN(case_option, member, COLUMN_##kind)
static const struct column option_columns[] = {
    {OPTION(rank, WHOLE), .required = true},
    {OPTION(prominence, CHOICE), .required = true, .choices = prominence_names},
    {OPTION(name, TEXT)},
    {OPTION(description, TEXT)},
    {OPTION(gpus, WHOLE)},
    {OPTION(total_cents, SIGNED)},
    {OPTION(present_value_cents, SIGNED)},
    {OPTION(resale_cents, SIGNED)},
    {OPTION(verdict, TEXT)},
};

#define POINT(member, kind) COLUMN(case_point, member, COLUMN_##kind)
static const struct column point_columns[] = {
    {POINT(rank, WHOLE), .required = true},
    {POINT(month, DATE), .required = true},
    {POINT(cumulative_cents, SIGNED)},
};

#define WORKLOAD(member, kind) COLUMN(case_workload, member, COLUMN_##kind)
static const struct column workload_columns[] = {
    {WORKLOAD(name, TEXT)},
    {WORKLOAD(need, TEXT)},
    {WORKLOAD(sizing, TEXT)},
};

#define ASSUMPTION(member, kind) COLUMN(case_assumption, member, COLUMN_##kind)
static const struct column assumption_columns[] = {
    {ASSUMPTION(name, TEXT)}, {ASSUMPTION(title, TEXT)},  {ASSUMPTION(value, TEXT)},
    {ASSUMPTION(unit, TEXT)}, {ASSUMPTION(source, TEXT)}, {ASSUMPTION(is_key, ANSWER)},
};

#define PRICE(member, kind) COLUMN(case_price, member, COLUMN_##kind)
static const struct column price_columns[] = {
    {PRICE(rank, WHOLE), .required = true},
    {PRICE(provider, TEXT)},
    {PRICE(item, TEXT)},
    {PRICE(purchase, TEXT)},
    {PRICE(category, TEXT)},
    {PRICE(unit, TEXT)},
    {PRICE(low_micros, SIGNED)},
    {PRICE(high_micros, SIGNED)},
    {PRICE(as_of, DATE)},
    {PRICE(source, TEXT)},
};

#define RECORD(part)                                                                               \
    const struct record_type case_##part##_record = {"dossier_" #part "s", part##_columns,         \
                                                     COUNT_OF(part##_columns),                     \
                                                     sizeof(struct case_##part)}
RECORD(note);
RECORD(option);
RECORD(point);
RECORD(workload);
RECORD(assumption);
RECORD(price);

void business_case_free(struct business_case *business_case)
{
    free(business_case->notes.items);
    free(business_case->options.items);
    free(business_case->points.items);
    free(business_case->workloads.items);
    free(business_case->assumptions.items);
    free(business_case->prices.items);
    arena_free(&business_case->arena);
    *business_case = (struct business_case){0};
}

const struct case_option *case_option_ranked(const struct business_case *business_case, int rank)
{
    for (size_t i = 0; i < business_case->options.count; i++)
        if (business_case->options.items[i].rank == rank)
            return &business_case->options.items[i];
    return NULL;
}

struct table case_options_table(const struct business_case *business_case, const char *name,
                                size_t top)
{
    static const struct table_column columns[] = {
        NUMBER_COLUMN("rank"),       TEXT_COLUMN("option"),      TEXT_COLUMN("purchases"),
        NUMBER_COLUMN("gpus"),       NUMBER_COLUMN("total_usd"), NUMBER_COLUMN("present_value_usd"),
        NUMBER_COLUMN("resale_usd"), TEXT_COLUMN("verdict")};
    struct table table = table_new(name, columns, COUNT_OF(columns));
    for (size_t i = 0; i < business_case->options.count && i < top; i++) {
        const struct case_option *option = &business_case->options.items[i];
        table_add_count(&table, option->rank);
        table_add(&table, option->name);
        table_add(&table, option->description);
        table_add_count(&table, option->gpus);
        table_add_cents(&table, option->total_cents);
        table_add_cents(&table, option->present_value_cents);
        table_add_cents(&table, -option->resale_cents);
        table_add(&table, option->verdict);
    }
    return table;
}

const struct case_point *case_curve(const struct business_case *business_case, int rank, int *count)
{
    const struct case_point *first = NULL;
    *count = 0;
    for (size_t i = 0; i < business_case->points.count; i++) {
        if (business_case->points.items[i].rank != rank ||
            (first && first + *count != &business_case->points.items[i]))
            continue;
        first = first ? first : &business_case->points.items[i];
        ++*count;
    }
    return first;
}

/* From a ranking to a business case, and its notes. */

/* Frees the text. */
static void add_note(struct business_case *business_case, enum topic topic, struct buffer *text)
{
    LIST_APPEND(&business_case->notes,
                ((struct case_note){topic, buffer_finish(text, &business_case->arena)}));
    *text = (struct buffer){0};
}

static void word_gap(const struct option *option, const struct option *other, struct buffer *out)
{
    int64_t gap = option->totals.present_value_cents - other->totals.present_value_cents;
    if (gap)
        buffer_printf(out, "%s %s", describe_gap(option, other).text, gap > 0 ? "more" : "less");
    else
        buffer_printf(out, "the same");
}

static void add_standing(struct business_case *business_case, const struct ranking *ranking,
                         const struct option *option)
{
    const struct option *first = ranking->options.items;
    struct buffer text = {0};
    if (ranking->options.count == 1) {
        buffer_printf(&text, "This is the only option that can carry the plan.");
    } else if (option == first) {
        buffer_printf(&text, "This is the recommended option: the first of %zu by present value%s.",
                      ranking->options.count,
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
    add_note(business_case, TOPIC_STANDING, &text);
}

/* The ranking's own reasons are all about its first option. */
static void add_reasons(struct business_case *business_case, const struct ranking *ranking,
                        const struct option *option)
{
    const struct chances *chances = option->chances;
    struct lines reasons = {0};
    if (option->rank == 1)
        recommendation_reasons(ranking, &reasons);
    else if (chances)
        lines_add(&reasons,
                  "Four times in five its present value is %s to %s, and it beats option 1 in "
                  "%.0f%% of trials.",
                  money_cents_compact(chances->low_cents).text,
                  money_cents_compact(chances->high_cents).text, 100 * chances->beats_first_share);
    for (size_t i = 0; i < reasons.count; i++) {
        struct buffer text = {0};
        buffer_printf(&text, "%s", reasons.items[i]);
        add_note(business_case, TOPIC_REASON, &text);
    }
    lines_free(&reasons);
}

static void add_break_even(struct business_case *business_case, const struct ranking *ranking,
                           const struct option *option)
{
    const struct option *rival = breakeven_rival(ranking, option);
    struct breakeven b;
    struct buffer text = {0};
    if (!rival)
        return;
    breakeven_of(ranking->plan, option, rival, &b);
    buffer_printf(&text, "Option %d is set against option %d (%s)", option->rank, rival->rank,
                  describe_product(rival).text);
    if (rival->needs & ~option->needs) {
        buffer_printf(&text, ", which would mean ");
        case_word_needs(rival->needs & ~option->needs, &text);
    }
    buffer_printf(&text, ". ");
    breakeven_word_crossing(ranking->plan, &b, &text);
    add_note(business_case, TOPIC_BREAK_EVEN, &text);
    if (b.committed) {
        breakeven_word_use(&b, &text);
        add_note(business_case, TOPIC_BREAK_EVEN, &text);
    }
    breakeven_word_price(&b, &text);
    add_note(business_case, TOPIC_BREAK_EVEN, &text);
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
        add_note(business_case, TOPIC_RISK, &text);
    }
    risks_free(&risks);
}

struct business_case business_case_build(const struct ranking *ranking, const struct option *option)
{
    struct business_case business_case = {0};
    add_standing(&business_case, ranking, option);
    add_reasons(&business_case, ranking, option);
    add_break_even(&business_case, ranking, option);
    add_risks(&business_case, ranking->plan, option);
    case_add_options(&business_case, ranking, option);
    case_add_inputs(&business_case, ranking->plan, option);
    return business_case;
}
