/* `gpuplan diff`: the change of cost between two plans, as price, quantity and mix. */
#include "app/plans/packs.h"
#include "app/plans/repricing.h"
#include "cli/commands/handlers.h"
#include "cli/io/progress.h"

struct comparing {
    const struct app *app;
    const struct arguments *arguments;
    struct approval approvals[BOTH_BOOKS];
    struct diff diff;
    struct error err;
};

/* --option is for the first plan, and --against and --set are for the second. */
static enum exit_code add_ranked(struct comparing *c, const struct app *app, const char *name)
{
    struct arguments own = *c->arguments;
    struct plan_location location;
    if (!c->diff.count)
        own.repeats[FLAG_SET].count = 0;
    struct result *result = rank_named(app, &own, name, &location, &c->err);
    if (!result)
        return print_error(&c->err);
    enum exit_code code = EXIT_OK;
    print_notes(&result->plan.warnings);
    if (result->ranking.options.count) {
        const struct option *option =
            pick_option(result, &own, c->diff.count ? FLAG_AGAINST : FLAG_OPTION, 1);
        const char *title = own.repeats[FLAG_SET].count
                                ? arena_printf(&c->diff.notes.arena, "%s as changed", name)
                                : name;
        if (option)
            diff_add_option(&c->diff, title, result, option);
        code = option ? EXIT_OK : EXIT_FAILED;
    } else {
        print_message(arena_printf(&c->diff.notes.arena, "%s has no option to compare", name));
        code = print_infeasible(&result->ranking);
    }
    result_free(result);
    return code;
}

static enum exit_code add_approved(struct comparing *c, const char *name)
{
    struct approval *approval = &c->approvals[c->diff.count];
    const char *const *flags = c->arguments->flags;
    if (c->diff.count ? flags[FLAG_AGAINST] || flags[FLAG_SET] : flags[FLAG_OPTION] != NULL)
        return print_frozen(name);
    if (!approvals_load(c->app, name, approval, &c->err))
        return print_error(&c->err);
    diff_add_approved(&c->diff, approval);
    return EXIT_OK;
}

static enum exit_code add_plan(struct comparing *c, const char *name)
{
    if (approvals_has(c->app, name))
        return add_approved(c, name);
    if (!pack_is_at(name))
        return add_ranked(c, c->app, name);
    struct app visited;
    enum exit_code code = packs_visit(c->app, name, &visited, &c->err)
                              ? add_ranked(c, &visited, name)
                              : print_error(&c->err);
    app_close(&visited);
    return code;
}

static enum exit_code compare(struct comparing *c)
{
    const struct words *names = &c->arguments->operands;
    const char *const *flags = c->arguments->flags;
    const char *first = names->items[0];
    if (names->count == 1 && !flags[FLAG_SET] && !flags[FLAG_AGAINST]) {
        if (!approvals_load(c->app, first, &c->approvals[0], &c->err)) {
            print_error(&c->err);
            print_message("with one name, diff sets an approved plan against today's prices");
            return EXIT_FAILED;
        }
        if (flags[FLAG_OPTION])
            return print_frozen(first);
        progress_begin_stage("Ranking");
        bool ok = diff_against_today(c->app, &c->approvals[0], &c->diff, &c->err);
        progress_end_stage();
        return ok ? EXIT_OK : print_error(&c->err);
    }
    enum exit_code code = add_plan(c, first);
    if (code != EXIT_OK)
        return code;
    return names->count == 1 && approvals_has(c->app, first)
               ? add_ranked(c, c->app, first)
               : add_plan(c, names->items[names->count - 1]);
}

static void print_diff(const struct diff *diff, enum output_format format)
{
    if (format == OUTPUT_JSON) {
        diff_write_json(diff, stdout);
    } else if (format == OUTPUT_CSV) {
        struct table table = diff_table(diff);
        print_notes(&diff->notes);
        print_table(&table, format);
    } else {
        struct lines lines = {0};
        diff_to_lines(diff, print_width(), &lines);
        print_lines(&lines, stdout);
    }
}

enum exit_code run_diff(struct app *app, const struct arguments *arguments)
{
    struct comparing c = {app, arguments};
    enum exit_code code = compare(&c);
    if (code == EXIT_OK)
        print_diff(&c.diff, arguments->format);
    if (code == EXIT_OK && c.diff.count == 1)
        code = EXIT_INFEASIBLE;
    diff_free(&c.diff);
    for (int side = 0; side < BOTH_BOOKS; side++)
        approval_free(&c.approvals[side]);
    return code;
}
