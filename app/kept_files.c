#include "app/kept_files.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "base/io/file.h"
#include "db/plans.h"
#include "scenarios/model_source.h"
#include "scenarios/scenario_file.h"

enum { FILES_FORMAT = 1 };

struct file_shelf {
    pthread_mutex_t lock;
    struct kept_files *newest;
};

/* A summary's figures by name, for the document. */
static const struct {
    const char *name;
    size_t offset;
} figures[] = {
    {"span_s", offsetof(struct trace_summary, span_s)},
    {"peak_requests_per_s", offsetof(struct trace_summary, peak_requests_per_s)},
    {"burstiness", offsetof(struct trace_summary, burstiness)},
    {"input_tokens", offsetof(struct trace_summary, input_tokens)},
    {"output_tokens", offsetof(struct trace_summary, output_tokens)},
};

static double figure_of(const struct trace_summary *summary, size_t index)
{
    double value;
    memcpy(&value, (const char *)summary + figures[index].offset, sizeof value);
    return value;
}

static void release(struct kept_files *files)
{
    for (size_t i = 0; i < files->traces.count; i++)
        lines_free(&files->traces.items[i].summary.notes);
    free(files->traces.items);
    frozen_free(&files->models);
}

struct file_shelf *file_shelf_new(void)
{
    struct file_shelf *shelf = alloc_zeroed(1, sizeof *shelf);
    pthread_mutex_init(&shelf->lock, NULL);
    return shelf;
}

void file_shelf_free(struct file_shelf *shelf)
{
    if (!shelf)
        return;
    while (shelf->newest) {
        struct kept_files *files = shelf->newest;
        shelf->newest = files->older;
        release(files);
        free(files);
    }
    pthread_mutex_destroy(&shelf->lock);
    free(shelf);
}

static const struct kept_files *find(struct file_shelf *shelf, uint64_t key)
{
    pthread_mutex_lock(&shelf->lock);
    const struct kept_files *files = shelf->newest;
    while (files && files->key != key)
        files = files->older;
    pthread_mutex_unlock(&shelf->lock);
    return files;
}

const struct kept_files *kept_files_of(const struct app *app, const struct scenario *scenario)
{
    static const struct kept_files none = {.text = ""};
    const struct kept_files *files =
        scenario->kept_files ? find(app->shelf, scenario->kept_files) : NULL;
    return files ? files : &none;
}

bool kept_files_hold(const struct app *app, const struct scenario *scenario, const char *name)
{
    const struct kept_files *files = kept_files_of(app, scenario);
    return frozen_config(&files->models, name) || kept_trace_named(&files->traces, name);
}

/* Seventeen digits bring back the same double. */
static void write_trace(const struct kept_trace *trace, struct json_writer *json)
{
    const struct trace_summary *summary = &trace->summary;
    json_begin_object(json, NULL);
    json_put_text(json, "trace", trace->name);
    json_put_text(json, "stamp", label_printf("%016" PRIx64, summary->stamp).text);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        json_put_literal(json, figures[i].name, label_printf("%.17g", figure_of(summary, i)).text);
    json_begin_array(json, "hourly_traffic");
    for (int i = 0; i < summary->hourly_traffic.count; i++)
        json_put_literal(json, NULL, label_printf("%.17g", summary->hourly_traffic.values[i]).text);
    json_end_array(json);
    json_put_lines(json, "notes", &summary->notes);
    json_end_object(json);
}

static bool read_figure(const cJSON *item, double *out)
{
    *out = cJSON_GetNumberValue(item);
    return isfinite(*out) && *out >= 0;
}

static bool read_trace(const cJSON *object, struct kept_files *files, struct error *err)
{
    struct kept_trace trace = {
        arena_printf(&files->models.arena, "%s", json_text_or(object, "trace", "")),
        {.stamp = strtoull(json_text_or(object, "stamp", ""), NULL, 16)}};
    struct figures *hourly = &trace.summary.hourly_traffic;
    const cJSON *hours = json_member(object, "hourly_traffic");
    const cJSON *notes = json_member(object, "notes");
    bool ok = cJSON_GetArraySize(hours) <= HOURS_PER_WEEK;
    for (size_t i = 0; ok && i < COUNT_OF(figures); i++) {
        double value;
        ok = read_figure(json_member(object, figures[i].name), &value);
        memcpy((char *)&trace.summary + figures[i].offset, &value, sizeof value);
    }
    for (const cJSON *hour = hours ? hours->child : NULL; ok && hour; hour = hour->next)
        ok = read_figure(hour, &hourly->values[hourly->count++]);
    for (const cJSON *note = notes ? notes->child : NULL; note; note = note->next)
        if (cJSON_IsString(note))
            lines_add(&trace.summary.notes, "%s", note->valuestring);
    LIST_APPEND(&files->traces, trace);
    return ok || error_set(err, "the figures of %.300s cannot be read", trace.name);
}

static bool read_document(struct kept_files *files, struct error *err)
{
    struct json_document document;
    bool ok = json_open(&document, "", files->text, err) &&
              frozen_read_configs(&document, &files->models, err);
    const cJSON *traces = ok ? json_member(document.root, "traces") : NULL;
    for (const cJSON *trace = traces ? traces->child : NULL; ok && trace; trace = trace->next)
        ok = read_trace(trace, files, err);
    json_close(&document);
    return ok;
}

/* Gives the scenario the files of a document. */
static bool attach(const struct app *app, const char *text, struct scenario *scenario,
                   struct error *err)
{
    struct file_shelf *shelf = app->shelf;
    struct error fault;
    uint64_t key = text && text[0] ? hash_bytes(HASH_SEED, text, strlen(text)) | 1 : 0;
    if (key && !find(shelf, key)) {
        struct kept_files *files = alloc_zeroed(1, sizeof *files);
        files->key = key;
        files->text = arena_printf(&files->models.arena, "%s", text);
        if (!read_document(files, &fault)) {
            release(files);
            free(files);
            return error_at(err, scenario->file, 0,
                            "its copies of its configs and traces are damaged (%.400s); restore a "
                            "backup of the store",
                            fault.cause);
        }
        pthread_mutex_lock(&shelf->lock);
        files->older = shelf->newest;
        shelf->newest = files;
        pthread_mutex_unlock(&shelf->lock);
    }
    scenario->kept_files = key;
    return true;
}

/* The same by way of the document's text, so that what is ranked is what would be stored. */
static bool attach_parts(const struct app *app, const struct frozen_scenario *models,
                         const struct kept_traces *traces, struct scenario *scenario,
                         struct error *err)
{
    char *text = NULL;
    size_t length = 0;
    struct json_writer json = frozen_begin(&text, &length, "gpuplan_files", FILES_FORMAT);
    frozen_write_configs(models, &json);
    json_begin_array(&json, "traces");
    for (size_t i = 0; i < traces->count; i++)
        write_trace(&traces->items[i], &json);
    json_end_array(&json);
    json_end_object(&json);
    if (fclose(json.stream) != 0)
        alloc_fail();
    bool ok = attach(app, models->configs.count || traces->count ? text : "", scenario, err);
    free(text);
    return ok;
}

bool kept_files_open(const struct app *app, const struct stored_plan *plan, struct scenario *out,
                     struct error *err)
{
    return scenario_parse(plan->name, plan->text, out, err) && attach(app, plan->files, out, err);
}

bool kept_files_thaw(const struct app *app, const struct frozen_scenario *frozen,
                     struct scenario *out, struct error *err)
{
    return frozen_scenario(frozen, out, err) &&
           attach_parts(app, frozen, &(struct kept_traces){0}, out, err);
}

/* How a file stands against the copy of it. */
enum source_state { SOURCE_SAME, SOURCE_CHANGED, SOURCE_GONE };

/* A relative name came with a packed or approved plan, and says nothing of the files here. */
static bool is_there(const char *name)
{
    return name[0] == '/' && file_exists(name);
}

/* `out->text` is NULL if the name is no config's. `notes` owns the text. */
static bool read_config(const struct app *app, const char *beside, const char *name,
                        struct lines *notes, struct model_config *out, struct error *err)
{
    struct model model;
    if (!model_find(&(struct model_query){&app->catalog, name, beside, notes}, &model, err))
        return false;
    *out = (struct model_config){name, model.source, model.config_text};
    return true;
}

static enum source_state config_state(const struct app *app, const struct model_config *kept)
{
    struct lines notes = {0};
    struct model_config now;
    struct error ignored;
    if (!is_there(kept->model))
        return SOURCE_GONE;
    bool is_same = read_config(app, "", kept->model, &notes, &now, &ignored) && now.text &&
                   text_equal(now.text, kept->text);
    lines_free(&notes);
    return is_same ? SOURCE_SAME : SOURCE_CHANGED;
}

static bool has_same_figures(const struct trace_summary *a, const struct trace_summary *b)
{
    bool is_same = a->hourly_traffic.count == b->hourly_traffic.count;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        is_same &= figure_of(a, i) == figure_of(b, i);
    for (int i = 0; is_same && i < a->hourly_traffic.count; i++)
        is_same = a->hourly_traffic.values[i] == b->hourly_traffic.values[i];
    return is_same;
}

/* A log is read only if it has been touched, and has changed only if its figures have. */
static enum source_state trace_state(const struct app *app, const struct scenario *scenario,
                                     const struct kept_trace *kept, bool reads_no_log)
{
    struct trace_summary now = {0};
    struct error ignored;
    const struct workload *owner = scenario->workloads;
    const struct workload *end = owner + scenario->workload_count;
    while (owner < end && !text_equal(owner->trace, kept->name))
        owner++;
    struct log_request request = {kept->name, owner < end ? owner->trace_map : ""};
    uint64_t stamp = is_there(kept->name) ? trace_stamp(&request) : 0;
    if (!stamp)
        return SOURCE_GONE;
    if (owner == end || stamp == kept->summary.stamp ||
        (reads_no_log && !trace_cache_latest(app->traces, &request, &now)))
        return SOURCE_SAME;
    bool is_read = reads_no_log ||
                   trace_find(scenario, owner, (struct trace_source){app->traces}, &now, &ignored);
    lines_free(&now.notes);
    return is_read && has_same_figures(&now, &kept->summary) ? SOURCE_SAME : SOURCE_CHANGED;
}

/* Adds the name of each kept file that the scenario uses and whose source is in that state. */
static void list_sources(const struct app *app, const struct scenario *scenario, bool reads_no_log,
                         enum source_state state, struct lines *out)
{
    const struct kept_files *files = kept_files_of(app, scenario);
    for (int i = 0; i < scenario->workload_count; i++) {
        const struct workload *workload = &scenario->workloads[i];
        const struct model_config *config = frozen_config(&files->models, workload->model);
        const struct kept_trace *trace = kept_trace_named(&files->traces, workload->trace);
        if (config && config_state(app, config) == state)
            lines_add_once(out, "%s", config->model);
        if (trace && trace_state(app, scenario, trace, reads_no_log) == state)
            lines_add_once(out, "%s", trace->name);
    }
}

void kept_files_warn(const struct app *app, const struct scenario *scenario, bool reads_no_log,
                     struct lines *warnings)
{
    struct lines changed = {0};
    list_sources(app, scenario, reads_no_log, SOURCE_CHANGED, &changed);
    for (size_t i = 0; i < changed.count; i++)
        lines_add(warnings,
                  "%s has changed, and the plan uses its saved copy; f in Plans, or `gpuplan plans "
                  "refresh NAME`, takes in %s",
                  file_base_name(changed.items[i]), changed.items[i]);
    lines_free(&changed);
}

bool kept_files_check_needless(const struct app *app, const struct scenario *scenario,
                               struct error *err)
{
    struct lines needed = {0};
    list_sources(app, scenario, true, SOURCE_CHANGED, &needed);
    list_sources(app, scenario, true, SOURCE_GONE, &needed);
    bool ok = !needed.count ||
              error_set(err,
                        "a plan file cannot hold the store's copy of %.300s, which has changed or "
                        "gone; save it under a name, or pack it",
                        file_base_name(needed.items[0]));
    lines_free(&needed);
    return ok;
}

/* Gathers the files of one scenario. */
struct taking {
    const struct app *app;
    const struct scenario *scenario;
    const struct kept_files *old;
    const struct lines *stale; /* the names whose copies are not to be used */
    struct kept_files new;
    struct lines notes; /* owns the text of the configs that are read */
};

/* Format 4 wrote an unpacked plan's configs to STORE.models/, which may have moved with the store.
 */
static const char *follow_store(struct taking *taking, const char *name)
{
    if (!strstr(name, ".models/") || file_exists(name))
        return name;
    const char *moved = arena_printf(&taking->notes.arena, "%s.models/%s", taking->app->store_path,
                                     file_base_name(name));
    return file_is_regular(moved) ? moved : name;
}

static bool take_config(struct taking *taking, const struct workload *workload, struct error *err)
{
    const char *name = workload->model;
    const struct model_config *old = frozen_config(&taking->old->models, name);
    struct model_config config;
    if (!kind_has_model(workload->kind) || frozen_config(&taking->new.models, name))
        return true;
    if (old && !lines_hold(taking->stale, name))
        config = *old;
    else if (text_equal(name, "-"))
        return error_set(err, "a saved plan's config must be a file, not standard input");
    else if (!read_config(taking->app, taking->scenario->file, follow_store(taking, name),
                          &taking->notes, &config, err))
        return err->file[0] ? false : scenario_blame(taking->scenario, workload, "model", err);
    config.model = name;
    if (config.text)
        LIST_APPEND(&taking->new.models.configs, config);
    return true;
}

static bool take_trace(struct taking *taking, const struct workload *workload, struct error *err)
{
    struct kept_trace trace = {workload->trace};
    if (!trace.name[0] || kept_trace_named(&taking->new.traces, trace.name))
        return true;
    struct trace_source source = {taking->app->traces};
    if (!lines_hold(taking->stale, trace.name))
        source.kept = &taking->old->traces;
    if (!kept_trace_named(source.kept, trace.name) &&
        (text_equal(trace.name, "-") || (file_exists(trace.name) && !file_is_regular(trace.name))))
        return error_at(err, trace.name, 0, "a saved plan's trace must be a regular file");
    if (!trace_find(taking->scenario, workload, source, &trace.summary, err))
        return false;
    LIST_APPEND(&taking->new.traces, trace);
    return true;
}

static bool take(const struct app *app, struct scenario *scenario, const struct lines *stale,
                 struct error *err)
{
    struct taking taking = {app, scenario, kept_files_of(app, scenario), stale};
    struct error later;
    bool ok = true;
    for (int i = 0; i < scenario->workload_count; i++) {
        ok &= take_config(&taking, &scenario->workloads[i], ok ? err : &later);
        ok &= take_trace(&taking, &scenario->workloads[i], ok ? err : &later);
    }
    ok &= attach_parts(app, &taking.new.models, &taking.new.traces, scenario, ok ? err : &later);
    release(&taking.new);
    lines_free(&taking.notes);
    return ok;
}

bool kept_files_take(const struct app *app, struct scenario *scenario, struct error *err)
{
    return take(app, scenario, &(struct lines){0}, err);
}

bool kept_files_refresh(const struct app *app, struct scenario *scenario, struct lines *said,
                        struct error *err)
{
    struct lines changed = {0};
    struct lines gone = {0};
    uint64_t before = scenario->kept_files;
    list_sources(app, scenario, false, SOURCE_CHANGED, &changed);
    list_sources(app, scenario, false, SOURCE_GONE, &gone);
    bool ok = take(app, scenario, &changed, err);
    for (size_t i = 0; ok && i < changed.count; i++)
        lines_add(said, "Took the new contents of %s.", changed.items[i]);
    for (size_t i = 0; ok && i < gone.count; i++)
        lines_add(said, "Kept the copy of %s, which is not there to read.", gone.items[i]);
    if (ok && !changed.count && !gone.count)
        lines_add(said, "No config or trace has changed.");
    if (!ok)
        scenario->kept_files = before;
    lines_free(&changed);
    lines_free(&gone);
    return ok;
}

static bool store_files(const struct app *app, int revision, const char *text)
{
    struct error ignored;
    return store_can_write_now(app->store, &ignored) && store_begin(app->store, &ignored) &&
           store_end(app->store, store_set_plan_files(app->store, revision, text, &ignored), true,
                     &ignored);
}

void kept_files_complete(const struct app *app, const struct stored_plan *plan,
                         struct scenario *scenario)
{
    struct error left_for_ranking;
    uint64_t before = scenario->kept_files;
    kept_files_take(app, scenario, &left_for_ranking);
    if (scenario->kept_files != before)
        store_files(app, plan->revision, kept_files_of(app, scenario)->text);
}

/* Each plan is marked first, so that no log is read for a store that cannot take its summary. */
void kept_files_complete_all(const struct app *app)
{
    struct stored_plans plans = {0};
    struct error ignored;
    bool is_due;
    if (!store_has_unsearched_plans(app->store, &is_due, &ignored) || !is_due)
        return;
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    bool ok = store_read_plans(app->store, NULL, &plans, &ignored);
    for (size_t i = 0; ok && i < plans.count; i++) {
        const struct stored_plan *plan = &plans.items[i];
        ok = plan->files[0] || store_files(app, plan->revision, "");
        if (ok && kept_files_open(app, plan, scenario, &ignored))
            kept_files_complete(app, plan, scenario);
    }
    if (ok && store_can_write_now(app->store, &ignored) && store_begin(app->store, &ignored))
        store_end(app->store, store_note_plans_searched(app->store, &ignored), true, &ignored);
    free(scenario);
    stored_plans_free(&plans);
}
