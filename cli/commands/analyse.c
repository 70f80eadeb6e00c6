/* `gpuplan breakeven`, `nvl72`, `sensitivity`, `sweep`, `frontier` and `assumptions`. */
#include <math.h>

#include "app/analysis/what_if.h"
#include "cli/commands/handlers.h"
#include "cli/io/progress.h"
#include "report/ranking/breakeven.h"
#include "report/ranking/owning.h"
#include "report/reference/reference.h"

static struct question question_of(const struct app *app, const struct result *result,
                                   const struct arguments *arguments)
{
    return (struct question){app, result, arguments->format == OUTPUT_TABLE};
}

/* Only where people read the output. */
static void print_remark(const struct arguments *arguments, const char *lead, const char *text)
{
    struct lines lines = {0};
    if (arguments->format == OUTPUT_TABLE)
        lines_wrap(&lines, lead, text, print_width());
    print_lines(&lines, stdout);
}

static void print_self_hosting(const struct option *service, const struct question *q,
                               const struct arguments *arguments, struct json_writer *json)
{
    double peak = breakeven_self_hosting_peak(&q->result->plan, service,
                                              what_if_self_hosting_factor(q, service));
    struct buffer text = {0};
    if (json)
        json_put_number(json, "self_hosting_above_peak_requests_per_s",
                        isinf(peak) ? (double)NAN : peak, 4);
    breakeven_word_self_hosting(peak, &text);
    print_remark(arguments, "- ", text.bytes);
    buffer_free(&text);
}

static void print_breakeven(const struct question *q, const struct breakeven *b,
                            const struct arguments *arguments)
{
    const struct plan *plan = &q->result->plan;
    const struct option *service = b->options[b->options[1]->lead->facts.service != NULL];
    struct json_writer writer = {.stream = stdout};
    struct json_writer *json = arguments->format == OUTPUT_JSON ? &writer : NULL;
    struct lines lines = {0};
    if (json) {
        json_begin_object(json, NULL);
        breakeven_write_json(plan, b, json);
    } else {
        breakeven_to_lines(plan, b, print_width(), &lines);
        print_lines(&lines, stdout);
    }
    if (service->lead->facts.service)
        print_self_hosting(service, q, arguments, json);
    progress_begin_stage(json ? NULL : "Trying other horizons");
    struct table horizons = what_if_horizons(q, b->options[0], b->options[1]);
    progress_end_stage();
    if (json) {
        table_write_json(&horizons, json);
        json_end_object(json);
        table_free(&horizons);
    } else {
        printf("\nPresent values at other horizons, each planned afresh:\n");
        print_table(&horizons, OUTPUT_TABLE);
    }
}

static enum exit_code weigh_pair(const struct app *app, const struct result *result,
                                 const struct option *option, const struct option *against,
                                 const struct arguments *arguments)
{
    struct question q = question_of(app, result, arguments);
    struct breakeven b;
    breakeven_of(&result->plan, option, against, &b);
    if (arguments->format == OUTPUT_CSV) {
        struct table months = breakeven_table(&result->plan, &b);
        print_table(&months, OUTPUT_CSV);
    } else {
        print_breakeven(&q, &b, arguments);
    }
    return EXIT_OK;
}

static enum exit_code break_even(const struct app *app, const struct result *result,
                                 const struct option *option, const struct arguments *arguments)
{
    size_t usual = option->rank == 1 && result->ranking.options.count > 1 ? 2 : 1;
    const struct option *against = pick_option(result, arguments, FLAG_AGAINST, usual);
    return against ? weigh_pair(app, result, option, against, arguments) : EXIT_FAILED;
}

static enum exit_code weigh_rack(const struct app *app, const struct result *result,
                                 const struct option *first, const struct arguments *arguments)
{
    struct buffer answer = {0};
    struct rack_question rack = owning_a_rack(&result->ranking, &answer);
    (void)first;
    if (rack.owning && rack.other)
        print_remark(arguments, "", answer.bytes);
    else
        print_message(answer.bytes);
    buffer_free(&answer);
    return rack.owning && rack.other ? weigh_pair(app, result, rack.owning, rack.other, arguments)
                                     : EXIT_INFEASIBLE;
}

enum exit_code run_nvl72(struct app *app, const struct arguments *arguments)
{
    return with_option(app, arguments, weigh_rack);
}

enum exit_code run_breakeven(struct app *app, const struct arguments *arguments)
{
    return with_option(app, arguments, break_even);
}

static enum exit_code weigh_inputs(const struct app *app, const struct result *result,
                                   const struct option *option, const struct arguments *arguments)
{
    struct question q = question_of(app, result, arguments);
    progress_begin_stage("Varying each input");
    struct table table = what_if_sensitivity(&q);
    progress_end_stage();
    print_table(&table, arguments->format);
    print_remark(arguments, "",
                 label_printf("Costs are present values; as planned, %s.",
                              money_cents_compact(option->totals.present_value_cents).text)
                     .text);
    print_remark(arguments, "",
                 "Each input is halved and doubled, and the plan made afresh; 'once signed' keeps "
                 "option 1's commitments. 'turns' is the nearest value at which another wins.");
    return EXIT_OK;
}

enum exit_code run_sensitivity(struct app *app, const struct arguments *arguments)
{
    return with_option(app, arguments, weigh_inputs);
}

typedef bool table_maker(const struct question *q, const char *operand, struct table *out,
                         struct error *err);

/* With no rows, nothing was feasible. */
static enum exit_code print_answer(const struct app *app, const struct arguments *arguments,
                                   table_maker *make, const char *remark)
{
    struct result *result = rank_scenario(app, arguments);
    if (!result)
        return EXIT_FAILED;
    struct question q = question_of(app, result, arguments);
    struct table table;
    struct error err;
    enum exit_code code = EXIT_OK;
    print_notes(&result->plan.warnings);
    progress_begin_stage("Planning afresh");
    bool ok =
        make(&q, arguments->operands.count > 1 ? arguments->operands.items[1] : NULL, &table, &err);
    progress_end_stage();
    if (!ok)
        code = print_error(&err);
    else if (!table_rows(&table))
        code = print_infeasible(&result->ranking);
    if (code == EXIT_OK) {
        print_table(&table, arguments->format);
        print_remark(arguments, "", remark);
    } else {
        table_free(&table);
    }
    result_free(result);
    return code;
}

enum exit_code run_sweep(struct app *app, const struct arguments *arguments)
{
    return print_answer(app, arguments, what_if_sweep, "Each row is planned afresh.");
}

enum exit_code run_frontier(struct app *app, const struct arguments *arguments)
{
    return print_answer(app, arguments, what_if_frontier,
                        "The last row is the fastest plan within your limits that needs nothing "
                        "more accepted. With no budget the list ends at ten times the cheapest; "
                        "--set budget_usd=N gives the fastest within N.");
}

enum exit_code run_assumptions(struct app *app, const struct arguments *arguments)
{
    struct result *result = rank_scenario(app, arguments);
    if (!result)
        return EXIT_FAILED;
    struct table table = reference_assumptions(&result->plan.scenario);
    struct lines lines = {0};
    if (arguments->format == OUTPUT_TABLE) {
        reference_assumptions_to_lines(&table, print_width(), &lines);
        print_lines(&lines, stdout);
        table_free(&table);
    } else {
        print_table(&table, arguments->format);
    }
    result_free(result);
    return EXIT_OK;
}
