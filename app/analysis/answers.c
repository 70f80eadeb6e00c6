#include "app/analysis/answers.h"

#include <stdlib.h>
#include <string.h>

#include "app/analysis/questions.h"
#include "app/analysis/savings.h"
#include "report/ranking/cases.h"
#include "report/ranking/owning.h"
#include "report/ranking/unit_costs.h"
#include "scenarios/cases.h"

static void answer_cases(const struct question *q, struct buffer *out)
{
    const struct option *first = what_if_winner(q->result);
    if (first->cases) {
        cases_to_sentence(&q->result->plan, first, out);
        return;
    }
    const struct scenario *own = &q->result->plan.scenario;
    struct scenario *varied = scenario_copy(own);
    struct error err;
    struct table table = {0};
    if (cases_add_low_and_high(varied, own, &err))
        table = question_of_cases(q, out);
    else
        buffer_printf(out, "No other case is costed: %s.", err.cause);
    table_free(&table);
    free(varied);
}

static void answer_tokens(const struct question *q, struct buffer *out)
{
    unit_costs_to_sentence(&q->result->plan, what_if_winner(q->result), out);
}

static void answer_rack(const struct question *q, struct buffer *out)
{
    struct buffer answer = {0};
    bool is_ranked = owning_a_rack(&q->result->ranking, &answer).owning;
    buffer_printf(out, "%s",
                  !is_ranked && strstr(answer.bytes, "only.")
                      ? "The plan's own choice of sellers, chips or ways to buy rules one out."
                      : answer.bytes);
    buffer_free(&answer);
}

static const struct {
    const char *question;
    void (*answer)(const struct question *q, struct buffer *out); /* nothing if it does not arise */
} questions[] = {
    {"What if demand is lower or higher?", answer_cases},
    {"What does the work cost?", answer_tokens},
    {"What could be cut?", savings_word_largest},
    {"Should we wait?", question_word_one_wait},
    {"Why not buy an NVL72?", answer_rack},
};

struct business_case case_with_answers(const struct app *app, const struct result *result,
                                       const struct option *option)
{
    struct business_case business_case = business_case_build(&result->ranking, option);
    for (size_t i = 0; option->rank == 1 && i < COUNT_OF(questions); i++) {
        struct buffer answer = {0};
        struct buffer text = {0};
        questions[i].answer(&(struct question){app, result, true}, &answer);
        if (answer.length) {
            buffer_printf(&text, "%s %s", questions[i].question, answer.bytes);
            business_case_note(&business_case, TOPIC_ANSWER, &text);
        }
        buffer_free(&answer);
    }
    return business_case;
}
