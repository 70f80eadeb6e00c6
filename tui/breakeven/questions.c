/* The pages that answer an approver's questions: cases, savings and waiting. */
#include "app/analysis/questions.h"

#include <math.h>
#include <stdlib.h>

#include "app/analysis/savings.h"
#include "scenarios/assign.h"
#include "tui/breakeven/view.h"
#include "tui/shell/edit_plan.h"

static void answer_with(question_answerer *ask, const struct query_job *job,
                        struct query_answer *out)
{
    struct buffer answer = {0};
    out->table = ask(&(struct question){job->question.app, job->question.result, true}, &answer);
    lines_add(&out->lines, "%s", buffer_text(&answer));
    buffer_free(&answer);
}

static void find_cases(const struct query_job *job, struct query_answer *out)
{
    answer_with(question_of_cases, job, out);
}

static void find_waits(const struct query_job *job, struct query_answer *out)
{
    answer_with(question_of_waiting, job, out);
}

static void draw_answer(struct screen *screen, struct query query, struct area area)
{
    if (!breakeven_ask(screen, query, area))
        return;
    const struct query_answer *answer = query_ask(screen, query);
    paint_table(&area, &answer->table);
    area_cut_top(&area, 1);
    paint_paragraph(&area, STYLE_PLAIN, "", answer->lines.items[0]);
}

void breakeven_draw_cases(struct screen *screen, struct area area)
{
    draw_answer(screen, (struct query){find_cases}, area);
}

void breakeven_draw_wait(struct screen *screen, struct area area)
{
    draw_answer(screen, (struct query){find_waits}, area);
}

/* The first line is the verdict. Each saving's settings follow, and end with an empty one. */
static void find_savings(const struct query_job *job, struct query_answer *out)
{
    struct savings savings =
        savings_find(&job->question, job->query.number ? job->query.number / 100.0 : (double)NAN);
    struct buffer verdict = {0};
    savings_verdict(&savings, &verdict);
    out->table = savings_table(&savings);
    lines_add(&out->lines, "%s", verdict.bytes);
    for (size_t i = 0; i < savings.list.count; i++) {
        lines_add_all(&out->lines, &savings.list.items[i].settings);
        lines_add(&out->lines, "%s", "");
    }
    buffer_free(&verdict);
    savings_free(&savings);
}

static struct query savings_query(struct screen *screen)
{
    return (struct query){find_savings, .number = breakeven_state(screen)->target_percent};
}

void breakeven_draw_savings(struct screen *screen, struct area area)
{
    enum { SAVES, SHARE, GIVES_UP, DETAIL_ROWS = 7 };
    struct position *position = &breakeven_state(screen)->positions[BREAKEVEN_SAVINGS];
    const struct table *table =
        screen->is_final ? breakeven_ask(screen, savings_query(screen), area) : NULL;
    if (!table)
        return;
    int count = (int)table_rows(table);
    struct area rows = area_cut_top(&area, int_min(count, area.height - DETAIL_ROWS));
    position_settle(position, count, rows.height);
    for (int row = position->top; row < count && rows.height > 0; row++) {
        struct area line = area_cut_top(&rows, 1);
        enum style style = row == position->cursor ? STYLE_SELECTED : STYLE_PLAIN;
        paint_text(area_cut_left(&line, 14), style,
                   label_printf("%7.7s %4.4s", table_cell(table, (size_t)row, SAVES),
                                table_cell(table, (size_t)row, SHARE))
                       .text);
        paint_text(line, style, table_cell(table, (size_t)row, GIVES_UP));
    }
    paint_rule(area_cut_top(&area, 1), STYLE_FAINT);
    bool tells_verdict =
        !count || breakeven_state(screen)->target_percent || !screen_option(screen);
    paint_paragraph(&area, STYLE_PLAIN, "",
                    tells_verdict ? query_ask(screen, savings_query(screen))->lines.items[0]
                                  : table_cell(table, (size_t)position->cursor, GIVES_UP));
}

void savings_apply(struct screen *screen)
{
    const struct query_answer *answer =
        screen->is_final ? query_ask(screen, savings_query(screen)) : NULL;
    int wanted = breakeven_state(screen)->positions[BREAKEVEN_SAVINGS].cursor;
    if (!answer || wanted >= (int)table_rows(&answer->table))
        return;
    struct scenario *copy = screen_copy_scenario(screen);
    struct error err;
    for (size_t i = 1; i < answer->lines.count; i++) {
        wanted -= !answer->lines.items[i][0];
        if (wanted == 0 && answer->lines.items[i][0] &&
            !scenario_assign(copy, answer->lines.items[i], &err)) {
            screen_fail(screen, &err);
            free(copy);
            return;
        }
    }
    screen_commit(screen, copy, label_printf("a saving"));
}

static bool take_target(struct screen *screen, const char *text)
{
    char *end;
    long percent = strtol(text, &end, 10);
    if (percent < 0 || percent > 99 || (*end && !text_equal(end, "%"))) {
        screen_say(screen, STYLE_ERROR,
                   "Type a whole percentage under 100, or nothing for no target.");
        return false;
    }
    breakeven_state(screen)->target_percent = (int)percent;
    breakeven_state(screen)->page = BREAKEVEN_SAVINGS;
    return true;
}

void savings_ask_target(struct screen *screen)
{
    prompt_ask(screen, label_printf("Save how much (%%)?"), "20", take_target);
}
