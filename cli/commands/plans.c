/* `gpuplan plans`: the plans that are saved or approved in the store, and packed ones. */
#include <stdlib.h>
#include <string.h>

#include "app/kept_files.h"
#include "app/plans/approvals.h"
#include "app/plans/packs.h"
#include "cli/commands/handlers.h"
#include "report/finance/plan_tables.h"
#include "scenarios/scenario_file.h"

/* One action: its operands, what it has read from the store, and what it has to tell the user. */
struct plans_request {
    const struct app *app;
    const struct arguments *arguments;
    const char *first; /* the operands after the action, or NULL */
    const char *second;
    struct stored_plans found;
    struct stored_approvals approved;
    struct lines said;
    struct error err;
};

/* With no scenario, why it cannot be read. */
static void add_work(struct table *table, const struct scenario *scenario, const struct error *err)
{
    struct buffer work = {0};
    if (scenario)
        workloads_in_words(scenario, &work);
    else
        buffer_printf(&work, "cannot be read: %s", err->cause);
    table_add(table, buffer_text(&work));
    buffer_free(&work);
}

static void list_approved(struct plans_request *request, struct table *table,
                          struct scenario *scenario)
{
    for (size_t i = 0; i < request->approved.count; i++) {
        const struct stored_approval *row = &request->approved.items[i];
        struct approval approval;
        bool is_read = approvals_load(request->app, row->name, &approval, &request->err) &&
                       frozen_scenario(&approval.plan, scenario, &request->err);
        table_add(table, row->name);
        table_add(table, row->title);
        table_add_date(table, row->approved_on);
        table_add(table, "");
        add_work(table, is_read ? scenario : NULL, &request->err);
        table_add(table, "approved");
        if (is_read)
            table_add_cents_as(table, book_totals(&approval.book).requested_usd_cents,
                               money_cents_plain);
        else
            table_add(table, "");
        approval_free(&approval);
    }
}

static bool list(struct plans_request *request)
{
    static const struct table_column columns[] = {TEXT_COLUMN("name"),
                                                  {"title", .min_width = 12, .drop_order = 1},
                                                  TEXT_COLUMN("saved_on"),
                                                  {"revision", .is_number = true, .drop_order = 2},
                                                  {"workloads", .min_width = 24},
                                                  TEXT_COLUMN("status"),
                                                  NUMBER_COLUMN("approved_usd")};
    if (!plans_list(request->app, &request->found, &request->approved, &request->err))
        return false;
    struct table table = table_new("plans", columns, COUNT_OF(columns));
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    for (size_t i = 0; i < request->found.count; i++) {
        const struct stored_plan *plan = &request->found.items[i];
        bool is_read = scenario_parse(plan->name, plan->text, scenario, &request->err);
        table_add(&table, plan->name);
        table_add(&table, scenario->name);
        table_add_date(&table, plan->saved_on);
        table_add_count(&table, plan->revision);
        add_work(&table, is_read ? scenario : NULL, &request->err);
        table_add(&table, "saved");
        table_add(&table, "");
    }
    list_approved(request, &table, scenario);
    free(scenario);
    if (!table_rows(&table))
        lines_add(&request->said,
                  "gpuplan: no plan is saved; `gpuplan plans save SCENARIO NAME` does it");
    print_table(&table, request->arguments->format);
    return true;
}

static bool show_approved(struct plans_request *request)
{
    if (request->arguments->format == OUTPUT_JSON) {
        bool ok = approvals_find(request->app, request->first, &request->approved, &request->err);
        fputs(ok ? request->approved.items[0].document : "", stdout);
        return ok;
    }
    struct approval approval;
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    bool ok = approvals_load(request->app, request->first, &approval, &request->err) &&
              frozen_scenario(&approval.plan, scenario, &request->err);
    if (ok)
        scenario_write(scenario, stdout);
    free(scenario);
    approval_free(&approval);
    return ok;
}

static bool show(struct plans_request *request)
{
    if (approvals_has(request->app, request->first))
        return show_approved(request);
    if (!plans_find(request->app, request->first, &request->found, &request->err))
        return false;
    /* It is written as a file would be today. One that cannot be read is shown so it can be mended.
     */
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    const struct stored_plan *plan = request->found.items;
    if (scenario_parse(plan->name, plan->text, scenario, &request->err))
        scenario_write(scenario, stdout);
    else
        fputs(plan->text, stdout);
    free(scenario);
    return true;
}

/* With no name given, a file's is taken, without its folder and ending. */
static bool choose_location(struct plans_request *request, const struct plan_location *source,
                            struct plan_location *out)
{
    const char *base = file_base_name(request->first);
    size_t length = strlen(base) - (text_ends_with(base, ".json") ? strlen(".json") : 0);
    if (!request->second && text_equal(request->first, "-"))
        return error_set(&request->err, "give the plan a name: gpuplan plans save - NAME");
    if (!plan_location_parse_name(request->second ? request->second
                                                  : arena_text(&request->found.arena, base, length),
                                  out, &request->err))
        return false;
    if (text_equal(out->name, source->name))
        out->revision = source->revision;
    return true;
}

static bool store_ranked(struct plans_request *request, const struct scenario *scenario,
                         struct plan_location *location)
{
    enum saving outcome = plans_save(request->app, scenario, location, &request->err);
    if (outcome == SAVING_CLASHED && request->arguments->flags[FLAG_REPLACE])
        outcome = plans_save(request->app, scenario, location, &request->err);
    if (outcome == SAVING_CLASHED)
        return error_set(&request->err,
                         "there is a saved plan called '%s' already; choose another name, or add "
                         "--replace",
                         location->name);
    if (outcome == SAVING_FAILED)
        return false;
    lines_add(&request->said, "Saved %s.", location->name);
    if (file_is_regular(location->name))
        lines_add(&request->said, "gpuplan: warning: in this folder, that name means the file %s",
                  location->name);
    return true;
}

static bool save(struct plans_request *request)
{
    struct plan_location source;
    struct plan_location location;
    struct result *result =
        rank_named(request->app, request->arguments, request->first, &source, &request->err);
    bool ok = result && choose_location(request, &source, &location) &&
              store_ranked(request, &result->plan.scenario, &location);
    result_free(result);
    return ok;
}

static bool refresh(struct plans_request *request)
{
    const struct app *app = request->app;
    struct error *err = &request->err;
    if (!plans_find(app, request->first, &request->found, err))
        return false;
    const struct stored_plan *old = &request->found.items[0];
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    bool ok = kept_files_open(app, old, scenario, err) &&
              kept_files_refresh(app, scenario, &request->said, err) &&
              app_check(app, scenario, err);
    struct stored_plan fresh = {old->name, old->text, app->today, 0,
                                kept_files_of(app, scenario)->text};
    ok = ok && (text_equal(fresh.files, old->files) || plans_exchange(app, old, &fresh, err));
    if (!ok)
        lines_free(&request->said);
    free(scenario);
    return ok;
}

static bool put_under_name(struct plans_request *request, bool keeps_first)
{
    struct plan_location location;
    if (!plan_location_parse_name(request->second, &location, &request->err) ||
        !plans_find(request->app, request->first, &request->found, &request->err))
        return false;
    const struct stored_plan *first = &request->found.items[0];
    struct stored_plan second = {location.name, first->text,
                                 keeps_first ? request->app->today : first->saved_on,
                                 keeps_first ? 0 : first->revision, first->files};
    if (!plans_exchange(request->app, keeps_first ? NULL : first, &second, &request->err))
        return false;
    lines_add(&request->said, "%s %s to %s.", keeps_first ? "Copied" : "Renamed", first->name,
              location.name);
    return true;
}

static bool copy(struct plans_request *request)
{
    return put_under_name(request, true);
}

static bool rename_plan(struct plans_request *request)
{
    return put_under_name(request, false);
}

static bool delete_plan(struct plans_request *request)
{
    if (!plans_find(request->app, request->first, &request->found, &request->err) ||
        !plans_exchange(request->app, &request->found.items[0], NULL, &request->err))
        return false;
    lines_add(&request->said, "Deleted %s.", request->first);
    return true;
}

static bool withdraw(struct plans_request *request)
{
    if (!approvals_withdraw(request->app, request->first, &request->err))
        return false;
    lines_add(&request->said, "Withdrew the approved plan %s, for good.", request->first);
    return true;
}

/* Frees the text. */
static bool say_if(bool ok, struct plans_request *request, struct buffer *text)
{
    if (ok)
        lines_add(&request->said, "%s", buffer_text(text));
    buffer_free(text);
    return ok;
}

static bool pack(struct plans_request *request)
{
    struct plan_location location;
    struct buffer said = {0};
    struct result *result =
        rank_named(request->app, request->arguments, request->first, &location, &request->err);
    if (result)
        print_notes(&result->plan.warnings);
    bool ok = result && packs_write(request->app, result, request->arguments->flags[FLAG_OUTPUT],
                                    &said, &request->err);
    result_free(result);
    return say_if(ok, request, &said);
}

static bool unpack(struct plans_request *request)
{
    struct buffer said = {0};
    bool ok = packs_take(request->app, request->first, request->second, &said, &request->err);
    return say_if(ok, request, &said);
}

const char *const plan_action_names[] = {"list",   "save",    "show",     "copy",
                                         "rename", "delete",  "withdraw", "pack",
                                         "unpack", "refresh", NULL};
static const struct action {
    bool (*run)(struct plans_request *request);
    const char *operands;
    size_t min;
    size_t max;
} actions[] = {{list, "nothing more", 0, 0},
               {save, "SCENARIO [NAME]", 1, 2},
               {show, "NAME", 1, 1},
               {copy, "NAME NEW-NAME", 2, 2},
               {rename_plan, "NAME NEW-NAME", 2, 2},
               {delete_plan, "NAME", 1, 1},
               {withdraw, "NAME", 1, 1},
               {pack, "SCENARIO -o FILE" PACK_EXTENSION, 1, 1},
               {unpack, "FILE [NAME]", 1, 2},
               {refresh, "NAME", 1, 1}};

static bool choose_action(const struct arguments *arguments, int *out, struct error *err)
{
    const struct words *operands = &arguments->operands;
    size_t count = operands->count ? operands->count - 1 : 0;
    if (operands->count && !choice_parse(plan_action_names, operands->items[0], out, err))
        return false;
    const struct action *action = &actions[*out];
    if (count < action->min || count > action->max ||
        (action->run == pack) != (arguments->flags[FLAG_OUTPUT] != NULL))
        return error_set(err, "plans %s takes %s", plan_action_names[*out], action->operands);
    return action->run == save ||
           !((arguments->flags[FLAG_SET] && action->run != pack) ||
             arguments->flags[FLAG_REPLACE]) ||
           error_set(err, "--set and --replace go only with plans save, and --set with plans pack");
}

enum exit_code run_plans(struct app *app, const struct arguments *arguments)
{
    const struct words *operands = &arguments->operands;
    struct plans_request request = {app, arguments, operands->count > 1 ? operands->items[1] : NULL,
                                    operands->count > 2 ? operands->items[2] : NULL};
    int action = 0;
    if (!choose_action(arguments, &action, &request.err)) {
        print_error(&request.err);
        return EXIT_USAGE;
    }
    bool ok = actions[action].run(&request);
    print_lines(&request.said, stderr);
    stored_plans_free(&request.found);
    stored_approvals_free(&request.approved);
    return ok ? EXIT_OK : print_error(&request.err);
}
