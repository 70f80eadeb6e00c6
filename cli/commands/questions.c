/* `gpuplan cases`, `unit-costs`, `savings` and `wait`. */
#include "app/analysis/questions.h"

#include <math.h>

#include "app/analysis/savings.h"
#include "base/text/money.h"
#include "base/text/number.h"
#include "cli/commands/handlers.h"
#include "cli/io/print.h"
#include "cli/io/progress.h"

/* Only where people read the output. */
static void print_paragraph(const struct arguments *arguments, struct buffer *text)
{
    struct lines lines = {0};
    if (arguments->format == OUTPUT_TABLE)
        lines_wrap(&lines, "", buffer_text(text), print_width());
    print_lines(&lines, stdout);
    buffer_free(text);
}

static enum exit_code answer(const struct app *app, const struct arguments *arguments,
                             question_answerer *ask, const char *key)
{
    struct result *result = rank_scenario(app, arguments);
    if (!result)
        return EXIT_FAILED;
    enum exit_code code = what_if_winner(result) ? EXIT_OK : print_infeasible(&result->ranking);
    if (code == EXIT_OK) {
        struct buffer text = {0};
        progress_begin_stage("Planning afresh");
        struct table table =
            ask(&(struct question){app, result, arguments->format == OUTPUT_TABLE}, &text);
        progress_end_stage();
        print_table(&table, arguments->format);
        buffer_printf(&text, " %s", key);
        print_paragraph(arguments, &text);
    }
    print_notes(&result->plan.warnings);
    result_free(result);
    return code;
}

enum exit_code run_cases(struct app *app, const struct arguments *arguments)
{
    return answer(app, arguments, question_of_cases,
                  "Regret is the present value over the best that hindsight finds.");
}

enum exit_code run_unit_costs(struct app *app, const struct arguments *arguments)
{
    return answer(app, arguments, question_of_unit_costs, "Tokens are those in and out together.");
}

enum exit_code run_wait(struct app *app, const struct arguments *arguments)
{
    return answer(app, arguments, question_of_waiting, "Until then, all is rented.");
}

static void add_settings(const struct cut *saving, struct lines *out)
{
    struct buffer flags = {0};
    for (size_t i = 0; i < saving->settings.count; i++)
        buffer_printf(&flags, "%s--set %s", i ? " " : "", saving->settings.items[i]);
    lines_wrap(out, "               ", buffer_text(&flags), print_width());
    buffer_free(&flags);
}

static void print_savings(const struct savings *savings)
{
    struct lines lines = {0};
    struct buffer verdict = {0};
    lines_add(&lines, "Of a total of %s, each of these alone saves:",
              money_cents_compact(savings->total_cents).text);
    for (size_t i = 0; i < savings->list.count; i++) {
        const struct cut *saving = &savings->list.items[i];
        lines_wrap(&lines,
                   label_printf("%8s %4.0f%% ", money_cents_compact(saving->cents).text,
                                100 * (double)saving->cents / (double)savings->total_cents)
                       .text,
                   saving->losses.items[0], print_width());
        add_settings(saving, &lines);
    }
    savings_verdict(savings, &verdict);
    if (!isnan(savings->target_share) || !savings->list.count) {
        lines_add(&lines, "%s", "");
        lines_wrap(&lines, "", verdict.bytes, print_width());
        add_settings(&savings->together, &lines);
    }
    buffer_free(&verdict);
    print_lines(&lines, stdout);
}

static bool read_target(const char *text, double *share)
{
    struct decimal decimal;
    struct error err;
    *share = text && decimal_parse(text, DECIMAL_POINT, &decimal, &err) ? decimal_value(decimal)
                                                                        : (double)NAN;
    if (text && !(*share > 0 && *share < 1))
        print_message(
            label_printf("--target: '%.30s' is not a share; write it like 0.2 or 20%%", text).text);
    return !text || (*share > 0 && *share < 1);
}

enum exit_code run_savings(struct app *app, const struct arguments *arguments)
{
    double target_share;
    if (!read_target(arguments->flags[FLAG_TARGET], &target_share))
        return EXIT_USAGE;
    struct result *result = rank_scenario(app, arguments);
    if (!result)
        return EXIT_FAILED;
    progress_begin_stage("Trying each lever");
    struct savings savings = savings_find(&(struct question){app, result}, target_share);
    progress_end_stage();
    enum exit_code code = savings.total_cents || what_if_winner(result)
                              ? EXIT_OK
                              : print_infeasible(&result->ranking);
    if (code == EXIT_OK && arguments->format == OUTPUT_JSON) {
        savings_write_json(&savings, stdout);
    } else if (code == EXIT_OK && arguments->format == OUTPUT_CSV) {
        struct table table = savings_table(&savings);
        print_table(&table, OUTPUT_CSV);
    } else if (code == EXIT_OK) {
        print_savings(&savings);
    }
    print_notes(&result->plan.warnings);
    savings_free(&savings);
    result_free(result);
    return code;
}
