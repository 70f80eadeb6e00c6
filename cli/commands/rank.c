/* `gpuplan rank`, `gpuplan explain`, and `gpuplan` alone, which opens the screen. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/analysis/relaxations.h"
#include "app/plans/approvals.h"
#include "cli/commands/handlers.h"
#include "report/explain/explanation.h"
#include "report/ranking/bids.h"
#include "report/ranking/ranking_data.h"
#include "report/ranking/ranking_text.h"
#include "tui/tui.h"

enum { PLAIN_ROWS = 10, CHEAPER_ROWS = 5 };

static void add_relaxations(const struct question *q, struct lines *out)
{
    struct lines changes = {0};
    struct table table = relaxations_find(q, &changes);
    if (changes.count) {
        lines_add(out, "Any one of these makes it work:");
        table_to_lines(&table, print_width(), out);
    }
    if (!isnan(q->result->plan.scenario.limits.budget_usd))
        lines_add(out, "To keep to the budget, `gpuplan savings` lists what could be given up.");
    table_free(&table);
    lines_free(&changes);
}

static void print_ranking(const struct question *q, const struct arguments *arguments)
{
    const struct ranking *ranking = &q->result->ranking;
    bool is_chosen = arguments->flags[FLAG_TOP] || arguments->flags[FLAG_ALL];
    struct bids bids = bids_of(ranking);
    struct shortlist list =
        is_chosen ? shortlist_top(ranking, arguments->top)
                  : shortlist_pick(ranking, PLAIN_ROWS, CHEAPER_ROWS, bids.count <= FEW_BIDS);
    free(bids.items);
    struct lines lines = {0};
    ranking_to_lines(ranking, &list, print_width(), &lines);
    if (!ranking->options.count)
        add_relaxations(q, &lines);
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
    fflush(stdout);
    print_notes(&result->plan.warnings);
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
    struct result *result = rank_for_screen(app, arguments, &location, &err);
    if (!result)
        return print_error(&err);
    app->watcher = NULL;
    struct tui_start start = {
        result, .location = location, .list_all = arguments->flags[FLAG_ALL] != NULL,
        .uses_mouse = !arguments->flags[FLAG_NO_MOUSE], .was_named = arguments->operands.count > 0};
    return tui_run(app, &start, &err) ? EXIT_OK : print_error(&err);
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
