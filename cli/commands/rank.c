/* The commands that take a scenario. */
#include <stdlib.h>
#include <unistd.h>

#include "app/analysis/relaxations.h"
#include "app/plans/approvals.h"
#include "cli/commands.h"
#include "report/explain/explanation.h"
#include "report/ranking/ranking_data.h"
#include "report/ranking/ranking_text.h"
#include "tui/tui.h"

enum { PLAIN_ROWS = 10, CHEAPER_ROWS = 5, FEW_REASONS = 12 };

struct result *rank_named(const struct app *app, const struct arguments *arguments,
                          const char *name, struct plan_location *location, struct error *err)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    const struct words *sets = &arguments->repeats[FLAG_SET];
    bool ok = plans_load_changed(app, name, (struct texts){sets->items, sets->count}, scenario,
                                 location, err);
    struct result *result =
        ok ? app_rank(app, scenario, arguments->flags[FLAG_ALL] ? RANK_ALL : RANK_BEST, err) : NULL;
    if (result && name && approvals_has(app, name))
        lines_add(
            &result->plan.warnings,
            "this is the scenario of %s at today's prices, not the figures that were approved",
            name);
    free(scenario);
    return result;
}

static const char *scenario_named(const struct arguments *arguments)
{
    return arguments->operands.count ? arguments->operands.items[0] : NULL;
}

struct result *rank_scenario(const struct app *app, const struct arguments *arguments)
{
    struct plan_location location;
    struct error err;
    struct result *result = rank_named(app, arguments, scenario_named(arguments), &location, &err);
    if (!result)
        print_error(&err);
    return result;
}

enum exit_code print_infeasible(const struct ranking *ranking)
{
    struct lines lines = {0};
    lines_add(&lines, "gpuplan: no offer can carry this plan:");
    rejections_to_lines(ranking, FEW_REASONS, print_width(), &lines);
    print_lines(&lines, stderr);
    return EXIT_INFEASIBLE;
}

static void add_remedies(const struct question *q, struct lines *out)
{
    struct lines changes = {0};
    struct table table = relaxations_find(q, &changes);
    if (changes.count) {
        lines_add(out, "Any one of these makes it work:");
        table_to_lines(&table, print_width(), out);
    }
    table_free(&table);
    lines_free(&changes);
}

static void print_ranking(const struct question *q, const struct arguments *arguments)
{
    const struct ranking *ranking = &q->result->ranking;
    bool is_chosen = arguments->flags[FLAG_TOP] || arguments->flags[FLAG_ALL];
    struct shortlist list = is_chosen ? shortlist_top(ranking, arguments->top)
                                      : shortlist_pick(ranking, PLAIN_ROWS, CHEAPER_ROWS);
    struct lines lines = {0};
    ranking_to_lines(ranking, &list, print_width(), &lines);
    if (!ranking->options.count)
        add_remedies(q, &lines);
    if (arguments->flags[FLAG_WHY] || !ranking->options.count) {
        lines_add(&lines, "%s", "");
        rejections_to_lines(ranking, arguments->flags[FLAG_WHY] ? SIZE_MAX : FEW_REASONS,
                            print_width(), &lines);
    }
    print_lines(&lines, stdout);
    free(list.items);
}

enum exit_code run_rank(struct app *app, const struct arguments *arguments)
{
    struct result *result = rank_scenario(app, arguments);
    if (!result)
        return EXIT_FAILED;
    const struct ranking *ranking = &result->ranking;
    enum exit_code code = ranking->options.count ? EXIT_OK : EXIT_INFEASIBLE;
    print_notes(&result->plan.warnings);
    if (arguments->format == OUTPUT_TABLE) {
        print_ranking(&(struct question){app, result, true}, arguments);
    } else if (arguments->format == OUTPUT_JSON) {
        ranking_write_json(ranking, arguments->top, stdout);
    } else {
        struct table table = arguments->flags[FLAG_WHY] ? rejections_table(ranking)
                                                        : ranking_table(ranking, arguments->top);
        print_table(&table, OUTPUT_CSV);
        if (code == EXIT_INFEASIBLE)
            print_infeasible(ranking);
    }
    result_free(result);
    return code;
}

enum exit_code run_planner(struct app *app, const struct arguments *arguments)
{
    bool wants_text =
        arguments->flags[FLAG_FORMAT] || arguments->flags[FLAG_TOP] || arguments->flags[FLAG_WHY];
    if (wants_text || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return run_rank(app, arguments);
    struct plan_location location;
    struct error err;
    struct result *result = rank_named(app, arguments, scenario_named(arguments), &location, &err);
    if (!result)
        return print_error(&err);
    struct tui_start start = {
        result, .location = location, .list_all = arguments->flags[FLAG_ALL] != NULL,
        .uses_mouse = !arguments->flags[FLAG_NO_MOUSE], .was_named = arguments->operands.count > 0};
    return tui_run(app, &start, &err) ? EXIT_OK : print_error(&err);
}

const struct option *pick_option(const struct result *result, const struct arguments *arguments,
                                 enum flag flag, size_t usual)
{
    size_t rank = arguments->flags[flag] ? arguments->numbers[flag] : usual;
    struct error err;
    if (rank <= result->ranking.options.count)
        return &result->ranking.options.items[rank - 1];
    error_fill(&err, result->plan.scenario.file, 0, "--%s %s: the ranking has only %s",
               flag_specs[flag].name, arguments->flags[flag],
               number_of((double)result->ranking.options.count, "option").text);
    print_error(&err);
    return NULL;
}

enum exit_code with_option(const struct app *app, const struct arguments *arguments,
                           option_action *action)
{
    struct result *result = rank_scenario(app, arguments);
    if (!result)
        return EXIT_FAILED;
    enum exit_code code;
    print_notes(&result->plan.warnings);
    if (result->ranking.options.count) {
        const struct option *option = pick_option(result, arguments, FLAG_OPTION, 1);
        code = option ? action(app, result, option, arguments) : EXIT_FAILED;
    } else {
        code = print_infeasible(&result->ranking);
    }
    result_free(result);
    return code;
}

static enum exit_code explain(const struct app *app, const struct result *result,
                              const struct option *option, const struct arguments *arguments)
{
    (void)app;
    struct explanation explanation = explanation_of(&result->plan, option);
    if (arguments->format == OUTPUT_TABLE) {
        struct lines lines = {0};
        explanation_to_lines(&explanation, print_width(), &lines);
        print_lines(&lines, stdout);
    } else if (arguments->format == OUTPUT_JSON) {
        struct json_writer json = {.stream = stdout};
        json_begin_object(&json, NULL);
        option_write_json(&result->plan, option, &json);
        table_write_json(&explanation.table, &json);
        json_end_object(&json);
    } else {
        table_write_csv(&explanation.table, stdout);
    }
    table_free(&explanation.table);
    return EXIT_OK;
}

enum exit_code run_explain(struct app *app, const struct arguments *arguments)
{
    return with_option(app, arguments, explain);
}
