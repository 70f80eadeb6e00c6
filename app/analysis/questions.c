#include "app/analysis/questions.h"

#include <math.h>
#include <stdlib.h>

#include "app/analysis/savings.h"
#include "base/text/money.h"
#include "base/text/number.h"
#include "planner/rank/advice.h"
#include "report/describe/describe.h"
#include "report/ranking/cases.h"
#include "report/ranking/unit_costs.h"
#include "scenarios/cases.h"

struct table question_of_cases(const struct question *q, struct buffer *answer)
{
    const struct scenario *own = &q->result->plan.scenario;
    struct scenario *changed = scenario_copy(own);
    struct error err;
    struct result *result = own->case_count || cases_add_low_and_high(changed, own, &err)
                                ? what_if_changed(q, changed, RANK_CASES, &err)
                                : NULL;
    struct table table =
        ladder_table(result ? &result->ranking : &q->result->ranking, q->for_reading);
    if (!what_if_winner(result)) {
        buffer_printf(answer, "No cases were weighed: %s.",
                      result ? "nothing carries the plan" : err.cause);
    } else {
        if (!own->case_count)
            buffer_printf(answer,
                          "The plan has no cases, so these put demand %g times lower and higher, "
                          "each with a chance of 25%%. ",
                          own->assumptions.demand_spread);
        cases_to_sentence(&result->plan, what_if_winner(result), answer);
    }
    result_free(result);
    free(changed);
    return table;
}

struct table question_of_unit_costs(const struct question *q, struct buffer *answer)
{
    buffer_printf(answer, "Each has its share of committed and held chips that stand idle.");
    return unit_costs_table(&q->result->plan, what_if_winner(q->result), q->for_reading);
}

struct table question_of_savings(const struct question *q, struct buffer *answer)
{
    struct savings savings = savings_find(q, NAN);
    struct table table = savings_table(&savings);
    savings_verdict(&savings, answer);
    savings_free(&savings);
    return table;
}

/* The yearly fall in prices at which the two cost the same; NAN if no fall is enough. */
static double fall_that_pays(const struct result *now, const struct result *later)
{
    double enough = 0.9;
    double too_little = 0;
    for (int i = 0; i < 12; i++) {
        double fall = i ? (enough + too_little) / 2 : enough;
        bool pays = advice_cents_at_trend(&later->plan, what_if_winner(later), -fall) <=
                    advice_cents_at_trend(&now->plan, what_if_winner(now), -fall);
        if (!pays && !i)
            return NAN;
        *(pays ? &enough : &too_little) = fall;
    }
    return enough;
}

static void word_wait(int months, int64_t extra_cents, double fall, struct buffer *answer)
{
    buffer_printf(answer, "%sWaiting %d months ", answer->length ? " " : "", months);
    if (extra_cents <= 0)
        buffer_printf(answer, "costs nothing more.");
    else if (isnan(fall))
        buffer_printf(answer, "costs %s more, whatever prices do.",
                      money_cents_compact(extra_cents).text);
    else
        buffer_printf(answer, "costs %s more, and pays if prices fall over %.0f%% a year.",
                      money_cents_compact(extra_cents).text, 100 * fall);
}

/* `later` may be NULL. */
static void add_wait(const struct result *now, const struct result *later, int months,
                     struct table *table, struct buffer *answer)
{
    const struct option *option = what_if_winner(later);
    table_add_count(table, months);
    table_add(table, option ? describe_product(option).text : "nothing carries the plan");
    what_if_add_usd(table, option, false);
    if (!option || !months) {
        table_add(table, "");
        table_add(table, "");
    } else {
        int64_t extra_cents =
            option->expected_added_cents - what_if_winner(now)->expected_added_cents;
        double fall = extra_cents > 0 ? fall_that_pays(now, later) : 0;
        table_add_cents(table, extra_cents);
        table_add_share(table, fall, 0);
        if (months <= 6)
            word_wait(months, extra_cents, fall, answer);
    }
    table_add(table, option ? describe_needs(option->needs).text : "");
}

struct table question_of_waiting(const struct question *q, struct buffer *answer)
{
    static const int waits[] = {3, 6, 12};
    const struct plan *plan = &q->result->plan;
    const struct table_column columns[] = {
        NUMBER_COLUMN(q->for_reading ? "wait, months" : "wait_months"),
        {"winner", .min_width = 16},
        NUMBER_COLUMN(q->for_reading ? "total" : "total_usd"),
        NUMBER_COLUMN(q->for_reading ? "costs more" : "extra_present_value_usd"),
        NUMBER_COLUMN(q->for_reading ? "pays at a fall of" : "break_even_fall_per_year"),
        {"needs", .drop_order = 1}};
    struct table table = table_new("waits", columns, COUNT_OF(columns));
    struct error err;
    struct result *fresh = plan->first_order_month > plan->first_live_month
                               ? what_if(q, "first_order_month", "", RANK_FIRST_WELL, &err)
                               : NULL;
    const struct result *now = what_if_winner(fresh) ? fresh : q->result;
    add_wait(now, now, 0, &table, answer);
    for (size_t i = 0;
         i < COUNT_OF(waits) && plan->first_live_month + waits[i] <= plan->horizon_months; i++) {
        what_if_tell(q, i, COUNT_OF(waits));
        struct result *later = what_if(q, "first_order_month",
                                       number_exact(plan->first_live_month + waits[i] + 1).text,
                                       RANK_FIRST_WELL, &err);
        add_wait(now, later, waits[i], &table, answer);
        result_free(later);
    }
    if (!answer->length)
        buffer_printf(answer, "The plan cannot wait three months.");
    result_free(fresh);
    return table;
}

void question_word_one_wait(const struct question *q, struct buffer *answer)
{
    const struct plan *plan = &q->result->plan;
    int months = plan->horizon_months - plan->first_live_month >= 12 ? 6 : 3;
    struct error err;
    if (!option_signed_cents(plan, what_if_winner(q->result)) ||
        plan->first_live_month + months >= plan->horizon_months)
        return;
    struct result *later =
        what_if(q, "first_order_month", number_exact(plan->first_live_month + months + 1).text,
                RANK_FIRST_WELL, &err);
    const struct option *option = what_if_winner(later);
    if (option) {
        int64_t extra_cents =
            option->expected_added_cents - what_if_winner(q->result)->expected_added_cents;
        word_wait(months, extra_cents, extra_cents > 0 ? fall_that_pays(q->result, later) : 0,
                  answer);
    } else {
        buffer_printf(answer, "Nothing on file could carry the work for %d months meanwhile.",
                      months);
    }
    result_free(later);
}
