/* What the commands that take a scenario share: loading it, ranking it and picking an option. */
#include "app/plans/approvals.h"
#include "app/warnings.h"
#include "base/text/number.h"
#include "cli/commands/handlers.h"
#include "cli/io/progress.h"
#include "report/ranking/ranking_text.h"
#include <stdlib.h>

/* --map is the trace_map of every workload that has a trace. */
static bool map_traces(const struct words *maps, struct scenario *scenario, struct error *err)
{
    struct buffer joined = {0};
    bool ok = true;
    for (size_t i = 0; i < maps->count; i++)
        buffer_join(&joined, ",", maps->items[i]);
    for (int w = 0; ok && maps->count && w < scenario->workload_count; w++) {
        struct workload *own = &scenario->workloads[w];
        ok = !own->trace[0] || text_copy(own->trace_map, sizeof own->trace_map, joined.bytes) ||
             error_set(err, "--map: is too long");
    }
    buffer_free(&joined);
    return ok;
}

static struct result *rank_loaded(const struct app *app, const struct arguments *arguments,
                                  const char *name, bool can_ask, struct plan_location *location,
                                  struct error *err)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    const struct words *sets = &arguments->repeats[FLAG_SET];
    bool ok = plans_load_changed(app, name, (struct texts){sets->items, sets->count}, scenario,
                                 location, err) &&
              map_traces(&arguments->repeats[FLAG_MAP], scenario, err) &&
              (can_ask || scenario_check_unambiguous(scenario, err));
    progress_begin_stage("Ranking");
    struct result *result =
        ok ? app_rank(app, scenario, arguments->flags[FLAG_ALL] ? RANK_ALL : RANK_BEST, err) : NULL;
    progress_end_stage();
    if (result && name && approvals_has(app, name))
        lines_add(
            &result->plan.warnings,
            "this is the scenario of %s at today's prices, not the figures that were approved",
            name);
    free(scenario);
    return result;
}

struct result *rank_named(const struct app *app, const struct arguments *arguments,
                          const char *name, struct plan_location *location, struct error *err)
{
    return rank_loaded(app, arguments, name, false, location, err);
}

struct result *rank_for_screen(const struct app *app, const struct arguments *arguments,
                               struct plan_location *location, struct error *err)
{
    return rank_loaded(app, arguments, scenario_named(arguments), true, location, err);
}

const char *scenario_named(const struct arguments *arguments)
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
    if (result->ranking.options.count) {
        const struct option *option = pick_option(result, arguments, FLAG_OPTION, 1);
        code = option ? action(app, result, option, arguments) : EXIT_FAILED;
    } else {
        code = print_infeasible(&result->ranking);
    }
    fflush(stdout);
    print_notes(&result->plan.warnings);
    result_free(result);
    return code;
}

enum exit_code print_infeasible(const struct ranking *ranking)
{
    struct lines lines = {0};
    lines_add(&lines, "gpuplan: no offer can carry this plan:");
    rejections_to_lines(ranking, FEW_REASONS, print_width(), &lines);
    print_lines(&lines, stderr);
    return EXIT_INFEASIBLE;
}

void print_price_risks(const struct app *app, const struct option *option)
{
    struct lines warnings = {0};
    warnings_of_prices(app, option, &warnings);
    print_notes(&warnings);
    lines_free(&warnings);
}

enum exit_code print_frozen(const char *name)
{
    struct error err;
    error_fill(&err, name, 0,
               "an approved plan is one frozen option, so no flag can change it or pick another; "
               "`gpuplan plans save` makes a copy to work on");
    print_error(&err);
    return EXIT_USAGE;
}
