#include "app/app.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "app/calibrate.h"
#include "app/kept_files.h"
#include "app/pack_file.h"
#include "base/io/file.h"
#include "base/thread.h"
#include "db/store.h"
#include "planner/catalog/link.h"
#include "scenarios/cases.h"
#include "scenarios/hf/config.h"
#include "scenarios/model_source.h"
#include "scenarios/trace.h"

const char *app_environment(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static bool find_today(const char *given, struct date *today, struct error *err)
{
    const char *text = given ? given : app_environment("GPUPLAN_TODAY");
    *today = date_from_unix(time(NULL));
    if (!text || date_parse(text, DATE_ORDER_UNKNOWN, today, err))
        return true;
    error_locate(err, "", 0, given ? "--today" : "GPUPLAN_TODAY");
    return false;
}

static bool find_store(const char *given, struct buffer *path, struct error *err)
{
    const char *named = given ? given : app_environment("GPUPLAN_DB");
    const char *data = app_environment("XDG_DATA_HOME");
    const char *home = app_environment("HOME");
    if (named)
        buffer_printf(path, "%s", named);
    else if (data && data[0] == '/')
        buffer_printf(path, "%s/gpuplan/gpuplan.db", data);
    else if (home)
        buffer_printf(path, "%s/.local/share/gpuplan/gpuplan.db", home);
    return path->length ||
           error_set(err, "there is nowhere to keep the store; give --db a path, or set HOME");
}

bool app_has_store(const char *store_path)
{
    struct buffer path = {0};
    struct error err;
    bool exists = find_store(store_path, &path, &err) && file_is_regular(path.bytes);
    buffer_free(&path);
    return exists;
}

bool app_locate(struct app *app, const char *store_path, const char *today, struct error *err)
{
    *app = (struct app){.traces = trace_cache_new(), .shelf = file_shelf_new()};
    struct buffer path = {0};
    bool ok = find_today(today, &app->today, err) && find_store(store_path, &path, err) &&
              (text_copy(app->store_path, sizeof app->store_path, path.bytes) ||
               error_set(err, "the store's path takes at most %d bytes", PATH_BYTES - 1));
    app->own_today = app->today;
    buffer_free(&path);
    return ok;
}

bool app_load(struct app *app, struct error *err)
{
    if (!store_load(app->store, &app->catalog, err) ||
        !store_load_offers(app->store, OFFERS_RETIRED, &app->withdrawn, err))
        return false;
    if (catalog_link(&app->catalog, app->today, err) && app_load_calibration(app, err))
        return true;
    struct error found = *err;
    return error_at(err, app->store_path, 0, "%s; " STORE_REMEDY, error_describe(&found).text);
}

bool app_find_model(const struct app *app, const char *name, struct model *out, struct lines *notes,
                    struct error *err)
{
    return model_find(&(struct model_query){&app->catalog, name, "", notes}, out, err);
}

bool app_connect(struct app *copy, struct error *err)
{
    copy->store = store_open(copy->store_path, err);
    return copy->store != NULL;
}

void app_disconnect(struct app *copy)
{
    store_close(copy->store);
    copy->store = NULL;
}

bool app_store_is_free(const struct app *app, enum store_use use, struct error *err)
{
    return use == STORE_READING ? store_can_read_now(app->store, err)
                                : store_can_write_now(app->store, err);
}

bool app_open(struct app *app, const char *store_path, const char *today, struct error *err)
{
    if (!app_locate(app, store_path, today, err) || !app_connect(app, err) || !app_load(app, err))
        return false;
    kept_files_complete_all(app);
    return true;
}

void app_close(struct app *app)
{
    store_close(app->store);
    catalog_free(&app->catalog);
    catalog_free(&app->withdrawn);
    free(app->calibration.items);
    trace_cache_free(app->traces);
    file_shelf_free(app->shelf);
    if (app->pack)
        pack_free(app->pack);
    free(app->pack);
    *app = (struct app){0};
}

static bool find_models(struct plan *plan, const struct frozen_scenario *carried, struct error *err)
{
    const struct scenario *scenario = &plan->scenario;
    for (int i = 0; i < scenario->workload_count; i++) {
        const struct workload *workload = &scenario->workloads[i];
        struct model_query query = {plan->catalog, workload->model, scenario->file,
                                    &plan->warnings};
        const struct model_config *config = frozen_config(carried, workload->model);
        if (kind_has_model(workload->kind) &&
            !(config ? hf_config_read(config->path, config->text, &plan->warnings, &plan->models[i],
                                      err)
                     : model_find(&query, &plan->models[i], err)))
            return err->file[0] ? false : scenario_blame(scenario, workload, "model", err);
    }
    return true;
}

static bool is_stopped(const atomic_bool *stop, struct error *err)
{
    return stop && atomic_load(stop) && !error_set(err, "cancelled");
}

struct log_progress {
    struct progress progress;
    const struct app *app;
};

static bool tell_of_log(struct progress *progress, const char *name, int64_t done_bytes,
                        int64_t total_bytes)
{
    const struct app *app = ((struct log_progress *)progress)->app;
    (void)name;
    if (app->watcher && total_bytes > 0)
        app->watcher->tell(app->watcher, (double)done_bytes / (double)total_bytes);
    return !app->stop || !atomic_load(app->stop);
}

/* The plan has its scenario. Sets where the warnings of its traces begin and end. */
static bool prepare_plan(const struct app *app, struct plan *plan, bool takes_stale,
                         size_t notes[2], struct error *err)
{
    const struct frozen_scenario *carried = app->pack ? &app->pack->plan : NULL;
    const struct kept_files *kept = kept_files_of(app, &plan->scenario);
    plan->catalog = &app->catalog;
    plan->calibration = &app->calibration;
    plan->today = app->today;
    if (!scenario_check(&plan->scenario, err) ||
        !find_models(plan, carried && !kept->key ? carried : &kept->models, err))
        return false;
    notes[0] = plan->warnings.count;
    for (size_t i = 0; carried && i < carried->notes.count; i++)
        lines_add(&plan->warnings, "%s", carried->notes.items[i].note);
    bool ok =
        traces_apply(&plan->scenario,
                     (struct trace_source){app->traces, takes_stale, &kept->traces,
                                           &(struct log_progress){{tell_of_log}, app}.progress},
                     &plan->warnings, err);
    notes[1] = plan->warnings.count;
    return ok && ranking_prepare(plan, err);
}

/* Each has the months of the plan, even where those were left to follow its work. */
static bool prepare_cases(const struct app *app, struct plan *plan, bool takes_stale,
                          struct error *err)
{
    int count = plan->scenario.case_count;
    plan->cases = count ? alloc_zeroed((size_t)count, sizeof *plan->cases) : NULL;
    for (int i = 0; i < count; i++) {
        struct plan *own = &plan->cases[i];
        own->scenario = plan->scenario;
        own->scenario.start = plan->start;
        own->scenario.horizon_months = plan->horizon_months;
        if (!cases_apply(&own->scenario, i, err))
            return false;
        if (!prepare_plan(app, own, takes_stale, (size_t[2]){0}, err)) {
            struct error found = *err;
            return error_at(err, plan->scenario.file, plan->scenario.cases[i].line, "cases[%d]: %s",
                            i, found.cause);
        }
    }
    return true;
}

static struct result *prepare(const struct app *app, const struct scenario *scenario,
                              bool takes_stale, struct error *err)
{
    if (is_stopped(app->stop, err))
        return NULL;
    struct result *result = alloc_zeroed(1, sizeof *result);
    struct plan *plan = &result->plan;
    size_t notes[2];
    plan->scenario = *scenario;
    plan->watcher = app->watcher;
    if (!app->pack)
        kept_files_warn(app, scenario, takes_stale, &plan->warnings);
    if (!prepare_plan(app, plan, takes_stale, notes, err) ||
        !prepare_cases(app, plan, takes_stale, err)) {
        result_free(result);
        return NULL;
    }
    result->first_trace_note = notes[0];
    result->end_trace_note = notes[1];
    result->ranking = (struct ranking){.plan = plan, .is_pending = true};
    return result;
}

struct result *app_prepare(const struct app *app, const struct scenario *scenario,
                           struct error *err)
{
    return prepare(app, scenario, false, err);
}

struct result *app_prepare_to_show(const struct app *app, const struct scenario *scenario,
                                   struct error *err)
{
    return prepare(app, scenario, true, err);
}

struct result *result_rank(struct result *result, enum ranking_depth depth, const atomic_bool *stop,
                           struct error *err)
{
    if (!result)
        return NULL;
    result->plan.stop = stop;
    ranking_build(&result->ranking, &result->plan, depth);
    result->plan.stop = NULL;
    result->plan.watcher = NULL;
    if (!is_stopped(stop, err))
        return result;
    result_free(result);
    return NULL;
}

struct result *app_rank(const struct app *app, const struct scenario *scenario,
                        enum ranking_depth depth, struct error *err)
{
    return result_rank(app_prepare(app, scenario, err), depth, app->stop, err);
}

bool app_check(const struct app *app, const struct scenario *scenario, struct error *err)
{
    struct result *result = app_prepare(app, scenario, err);
    bool ok = result != NULL;
    result_free(result);
    return ok;
}

struct result *result_hold(struct result *result)
{
    result->other_holders++;
    return result;
}

void result_free(struct result *result)
{
    if (!result || result->other_holders-- > 0)
        return;
    ranking_free(&result->ranking);
    plan_free(&result->plan);
    free(result);
}
