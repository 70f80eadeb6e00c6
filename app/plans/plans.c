#include "app/plans/plans.h"

#include <stdlib.h>
#include <string.h>

#include "app/kept_files.h"
#include "app/pack_file.h"
#include "app/plans/approvals.h"
#include "base/index.h"
#include "base/io/json.h"
#include "db/approvals.h"
#include "db/plans.h"
#include "scenarios/assign.h"
#include "scenarios/scenario_file.h"

const char *plan_location_text(const struct plan_location *location)
{
    return location->path[0] ? location->path : location->name;
}

static bool names_a_file(const char *text)
{
    return strchr(text, '/') || text_ends_with(text, ".json");
}

static bool check_name(const char *name, struct error *err)
{
    char shown[NAME_BYTES];
    if (!name[0])
        return error_set(err, "a plan needs a name");
    if (!text_copy(shown, sizeof shown, name))
        return error_set(err, "a plan's name takes at most %d bytes", NAME_BYTES - 1);
    text_make_printable(shown);
    if (!text_equal(shown, name))
        return error_set(err, "a plan's name must be UTF-8 text with no control characters");
    if (names_a_file(name))
        return error_set(err, "'%s' names a file; a saved plan's name has no / and no .json", name);
    return name[0] != '-' ||
           error_set(err,
                     "a plan's name cannot start with -, as a command would take it for a flag");
}

bool plan_location_parse_name(const char *text, struct plan_location *out, struct error *err)
{
    struct arena arena = {0};
    const char *name = text_trim(arena_printf(&arena, "%s", text));
    *out = (struct plan_location){0};
    bool ok = check_name(name, err) && text_copy(out->name, sizeof out->name, name);
    arena_free(&arena);
    return ok;
}

bool plan_location_parse(const char *text, struct plan_location *out, struct error *err)
{
    if (!names_a_file(text))
        return plan_location_parse_name(text, out, err);
    *out = (struct plan_location){0};
    return text_copy(out->path, sizeof out->path, text) ||
           error_set(err, "a path takes at most %d bytes", PATH_BYTES - 1);
}

/* A file that cannot be read as text still has one, so that it is not taken for a free place. */
static int revision_of_file(const char *path)
{
    if (!file_is_regular(path))
        return 0;
    struct buffer text = {0};
    struct error ignored;
    file_read_text(path, JSON_MAX_BYTES, &text, &ignored);
    uint64_t hash = hash_bytes(HASH_SEED, buffer_text(&text), text.length);
    buffer_free(&text);
    return 1 + (int)(hash % INT32_MAX);
}

static bool revision_in_store(const struct app *app, const char *name, int *out, struct error *err)
{
    struct stored_plans found = {0};
    bool ok = store_read_plans(app->store, name, &found, err);
    *out = found.count ? found.items[0].revision : 0;
    stored_plans_free(&found);
    return ok;
}

static bool check_not_approved(const struct app *app, const char *name, struct error *err)
{
    struct stored_approvals found = {0};
    bool ok = store_read_approvals(app->store, name, &found, err) &&
              (!found.count || error_set(err,
                                         "'%s' is an approved plan, which is never changed; only "
                                         "`gpuplan plans withdraw` frees its name",
                                         name));
    stored_approvals_free(&found);
    return ok;
}

bool plans_list(const struct app *app, struct stored_plans *saved,
                struct stored_approvals *approved, struct error *err)
{
    return store_read_plans(app->store, NULL, saved, err) &&
           store_read_approvals(app->store, NULL, approved, err);
}

static bool explain_unknown(const struct app *app, const char *name, bool is_any_kind,
                            struct error *err)
{
    struct stored_plans all = {0};
    struct suggestion near = {.typed = name};
    struct stored_approvals approved = {0};
    bool is_read = plans_list(app, &all, &approved, err);
    for (size_t i = 0; i < all.count; i++)
        suggestion_offer(&near, all.items[i].name);
    for (size_t i = 0; is_any_kind && i < approved.count; i++)
        suggestion_offer(&near, approved.items[i].name);
    for (const struct embedded_file *e = example_files; is_any_kind && e->name; e++)
        suggestion_offer(&near, e->name);
    if (is_read)
        error_fill(err, name, 0, "%s%s",
                   is_any_kind
                       ? "there is no such file or example, and no such saved plan (`gpuplan "
                         "examples` and `gpuplan plans` list them)"
                       : "there is no such saved plan (`gpuplan plans` lists them)",
                   suggestion_hint(&near).text);
    stored_plans_free(&all);
    stored_approvals_free(&approved);
    return false;
}

void plans_list_free(struct stored_plans *saved, struct stored_approvals *approved)
{
    stored_plans_free(saved);
    stored_approvals_free(approved);
}

bool plans_find(const struct app *app, const char *name, struct stored_plans *out,
                struct error *err)
{
    size_t before = out->count;
    return store_read_plans(app->store, name, out, err) &&
           (out->count > before ||
            (check_not_approved(app, name, err) && explain_unknown(app, name, false, err)));
}

static bool load_packed(const struct app *app, const char *path, struct scenario *out,
                        struct error *err)
{
    return app->pack && text_equal(app->pack->path, path)
               ? kept_files_thaw(app, &app->pack->plan, out, err)
               : error_at(err, path, 0,
                          "is a packed plan; `gpuplan plans unpack` takes it into the store");
}

static bool load_approved(const struct app *app, const char *name, struct scenario *out,
                          struct error *err)
{
    struct approval approval;
    bool ok =
        approvals_load(app, name, &approval, err) && approval_scenario(app, &approval, out, err);
    approval_free(&approval);
    return ok;
}

bool plans_load(const struct app *app, const char *name, struct scenario *out,
                struct plan_location *location, struct error *err)
{
    *location = (struct plan_location){0};
    if (pack_is_at(name))
        return load_packed(app, name, out, err);
    if (approvals_has(app, name))
        return load_approved(app, name, out, err);
    location->revision = revision_of_file(name);
    if (location->revision) {
        text_copy(location->path, sizeof location->path, name);
        return scenario_load(name, out, err);
    }
    struct stored_plans found = {0};
    bool ok = store_read_plans(app->store, name, &found, err);
    if (ok && found.count) {
        text_copy(location->name, sizeof location->name, name);
        location->revision = found.items[0].revision;
        ok = kept_files_open(app, &found.items[0], out, err);
        if (ok)
            kept_files_complete(app, &found.items[0], out);
    } else if (ok) {
        ok = text_equal(name, "-") || file_exists(name) || example_named(name)
                 ? scenario_load(name, out, err)
                 : explain_unknown(app, name, true, err);
    }
    stored_plans_free(&found);
    return ok;
}

bool plans_load_changed(const struct app *app, const char *name, struct texts assignments,
                        struct scenario *out, struct plan_location *location, struct error *err)
{
    *location = (struct plan_location){0};
    bool ok = name ? plans_load(app, name, out, location, err)
                   : scenario_parse(FIRST_EXAMPLE, example_named(FIRST_EXAMPLE)->text, out, err);
    for (size_t i = 0; ok && i < assignments.count; i++)
        ok = scenario_assign(out, assignments.items[i], err);
    return ok;
}

/* The full path of a config or a trace in the folder of the file `beside`, which the caller frees;
 * or NULL. A folder stands for the config.json in it. */
static char *resolve(const char *beside, const char *name)
{
    struct buffer path = {0};
    file_add_beside(beside, name, &path);
    char *full = realpath(path.bytes, NULL);
    bool is_found = file_is_regular(path.bytes);
    buffer_printf(&path, "/config.json");
    if (!is_found && !file_is_regular(path.bytes)) {
        free(full);
        full = NULL;
    }
    buffer_free(&path);
    return full;
}

static void make_path_findable(char path[PATH_BYTES], const char *source,
                               const struct plan_location *location)
{
    if (!path[0] || path[0] == '/')
        return;
    char *found = resolve(source, path);
    if (!found)
        found = resolve("", path);
    char *from_location = location->path[0] ? resolve(location->path, path) : NULL;
    if (found && !(from_location && text_equal(found, from_location)) && strlen(found) < PATH_BYTES)
        text_copy(path, PATH_BYTES, found);
    free(found);
    free(from_location);
}

/* The caller frees it. A kept file's name stays, as the copy is found by it. */
static struct scenario *findable_copy(const struct app *app, const struct scenario *scenario,
                                      const struct plan_location *location)
{
    struct scenario *copy = scenario_copy(scenario);
    for (int i = 0; i < copy->workload_count; i++) {
        struct workload *workload = &copy->workloads[i];
        if (!catalog_model(&app->catalog, workload->model) &&
            !kept_files_hold(app, copy, workload->model))
            make_path_findable(workload->model, copy->file, location);
        if (!kept_files_hold(app, copy, workload->trace))
            make_path_findable(workload->trace, copy->file, location);
    }
    return copy;
}

char *plans_text(const struct app *app, const struct scenario *scenario,
                 const struct plan_location *location)
{
    struct scenario *copy = findable_copy(app, scenario, location);
    char *text = scenario_text(copy);
    free(copy);
    return text;
}

bool plans_files(const struct app *app, const struct scenario *scenario, const char **out,
                 struct error *err)
{
    struct scenario *copy = findable_copy(app, scenario, &(struct plan_location){0});
    bool ok = kept_files_take(app, copy, err);
    *out = kept_files_of(app, copy)->text;
    free(copy);
    return ok;
}

static enum saving save_file(const char *text, struct plan_location *location, struct error *err)
{
    int present = revision_of_file(location->path);
    if (present && present != location->revision) {
        location->revision = present;
        return SAVING_CLASHED;
    }
    struct output output;
    if (!output_open_shared(&output, location->path, err))
        return SAVING_FAILED;
    fputs(text, output.stream);
    if (!output_commit(&output, err))
        return SAVING_FAILED;
    location->revision = revision_of_file(location->path);
    return SAVING_DONE;
}

static enum saving save_in_store(const struct app *app, const char *text, const char *files,
                                 struct plan_location *location, struct error *err)
{
    struct stored_plan plan = {location->name, text, app->today, 0, files};
    int present = 0;
    bool ok = store_begin(app->store, err) && check_not_approved(app, location->name, err) &&
              revision_in_store(app, location->name, &present, err);
    bool clashes = present && present != location->revision;
    ok = ok && (clashes || (store_remove_plan(app->store, location->name, err) &&
                            store_add_plan(app->store, &plan, err)));
    if (!store_end(app->store, ok, !clashes, err))
        return SAVING_FAILED;
    location->revision = clashes ? present : plan.revision;
    return clashes ? SAVING_CLASHED : SAVING_DONE;
}

enum saving plans_save(const struct app *app, const struct scenario *scenario,
                       struct plan_location *location, struct error *err)
{
    const char *files = NULL;
    if (!(location->path[0] ? kept_files_check_needless(app, scenario, err)
                            : plans_files(app, scenario, &files, err)))
        return SAVING_FAILED;
    char *text = plans_text(app, scenario, location);
    enum saving outcome = location->path[0] ? save_file(text, location, err)
                                            : save_in_store(app, text, files, location, err);
    free(text);
    return outcome;
}

bool plans_check_free(const struct app *app, const char *name, struct error *err)
{
    int present;
    return check_not_approved(app, name, err) && revision_in_store(app, name, &present, err) &&
           (!present || error_set(err, "there is a saved plan called '%s' already", name));
}

static bool take_out(const struct app *app, const struct stored_plan *plan, struct error *err)
{
    int present;
    if (!revision_in_store(app, plan->name, &present, err))
        return false;
    if (present != plan->revision)
        return error_set(err, "'%s' has been %s meanwhile", plan->name,
                         present ? "saved again" : "renamed or deleted");
    return store_remove_plan(app->store, plan->name, err);
}

bool plans_exchange(const struct app *app, const struct stored_plan *gone,
                    struct stored_plan *added, struct error *err)
{
    bool ok = store_begin(app->store, err) && (!gone || take_out(app, gone, err)) &&
              (!added ||
               (plans_check_free(app, added->name, err) && store_add_plan(app->store, added, err)));
    return store_end(app->store, ok, true, err);
}
