/* `gpuplan compare`: options side by side. */
#include <stdlib.h>

#include "cli/commands/handlers.h"
#include "report/ranking/comparison.h"

static void print_comparison(const struct app *app, const struct ranking *ranking,
                             const struct shortlist *list, enum output_format format)
{
    struct table table = comparison_table(ranking, list, &app->withdrawn, format == OUTPUT_TABLE);
    print_table_sideways(&table, format);
}

static enum exit_code compare(const struct app *app, const struct result *result,
                              const struct option *first, const struct arguments *arguments)
{
    (void)first;
    const char *ranks = arguments->flags[FLAG_OPTIONS];
    struct shortlist list = {0};
    struct error err;
    bool ok = !ranks || comparison_read_ranks(&result->ranking, ranks, &list, &err);
    if (!ranks)
        comparison_fill(&result->ranking, &list);
    if (ok)
        print_comparison(app, &result->ranking, &list, arguments->format);
    else
        error_locate(&err, result->plan.scenario.file, 0, "--options");
    free(list.items);
    return ok ? EXIT_OK : print_error(&err);
}

enum exit_code run_compare(struct app *app, const struct arguments *arguments)
{
    return with_option(app, arguments, compare);
}
