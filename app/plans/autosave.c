#include "app/plans/autosave.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "app/kept_files.h"
#include "base/io/file.h"
#include "base/io/json.h"
#include "base/io/json_writer.h"

#define PLAN_ENDING ".draft"
#define QUOTE_ENDING ".json"

/* A member of a draft's JSON object. */
struct member {
    const char *key;
    const char *text;
    bool is_number;
};

static void add_folder(const struct app *app, struct buffer *out)
{
    buffer_printf(out, "%s.drafts-%lu/", app->store_path, (unsigned long)getuid());
}

static bool write_json(const struct member *members, size_t count, int descriptor)
{
    char *bytes = NULL;
    size_t length = 0;
    struct json_writer json = {.stream = open_memstream(&bytes, &length)};
    struct error ignored;
    if (!json.stream)
        alloc_fail();
    json_begin_object(&json, NULL);
    for (const struct member *member = members; member < members + count; member++)
        (member->is_number ? json_put_literal : json_put_text)(&json, member->key, member->text);
    json_end_object(&json);
    bool ok = fclose(json.stream) == 0 && file_write_all(descriptor, bytes, length, &ignored);
    free(bytes);
    return ok;
}

/* Returns the file, open and locked; or -1, leaving the version before. */
static int write_locked(const char *path, const struct member *members, size_t count,
                        struct error *err)
{
    struct buffer aside = {0};
    if (!file_make_parents(path, err))
        return -1;
    buffer_printf(&aside, "%s.%ld.new", path, (long)getpid());
    int descriptor = open(aside.bytes, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) != 0 ||
        !write_json(members, count, descriptor) || rename(aside.bytes, path) != 0) {
        error_fill(err, path, 0, "cannot write: %s", strerror(errno));
        unlink(aside.bytes);
        if (descriptor >= 0)
            close(descriptor);
        descriptor = -1;
    }
    buffer_free(&aside);
    return descriptor;
}

/* NULL if the draft is absent or damaged. `bytes` gets whatever the file holds. */
static cJSON *read_json(const char *path, struct buffer *bytes)
{
    struct error ignored;
    if (file_is_regular(path))
        file_read_text(path, JSON_MAX_BYTES, bytes, &ignored);
    return cJSON_Parse(buffer_text(bytes));
}

static int write_plan(const struct draft *draft, struct error *err)
{
    struct label revision = label_printf("%d", draft->location.revision);
    const struct member members[] = {
        {"source", draft->source},      {"path", draft->location.path},
        {"name", draft->location.name}, {"revision", revision.text, true},
        {"scenario", draft->text},      {"files", draft->files}};
    return write_locked(draft->path, members, COUNT_OF(members), err);
}

static void unlock(struct draft_hold *hold)
{
    if (hold->is_held)
        close(hold->descriptor);
    hold->is_held = false;
}

static void choose_path(const struct app *app, struct buffer *out)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    add_folder(app, out);
    buffer_printf(out, "%lld-%09ld-%ld" PLAN_ENDING, (long long)now.tv_sec, now.tv_nsec,
                  (long)getpid());
}

/* The next start may be in another folder. */
static struct plan_location from_anywhere(const struct plan_location *location)
{
    struct plan_location full = *location;
    char folder[PATH_BYTES];
    struct buffer path = {0};
    if (location->path[0] && location->path[0] != '/' && getcwd(folder, sizeof folder))
        buffer_printf(&path, "%s/%s", folder, location->path);
    if (path.length && !text_copy(full.path, sizeof full.path, path.bytes))
        full = (struct plan_location){0};
    buffer_free(&path);
    return full;
}

bool autosave_plan(const struct app *app, struct draft_hold *hold, const struct scenario *scenario,
                   const struct plan_location *location, struct error *err)
{
    if (text_equal(app->store_path, ":memory:"))
        return error_set(err, "the store is in memory");
    if (!hold->path.length)
        choose_path(app, &hold->path);
    struct draft draft = {.path = hold->path.bytes, .location = from_anywhere(location)};
    char *text = plans_text(app, scenario, &draft.location);
    draft.text = text;
    draft.files = kept_files_of(app, scenario)->text;
    draft.source = plan_location_text(&draft.location)[0] ? plan_location_text(&draft.location)
                                                          : file_base_name(scenario->file);
    int descriptor = write_plan(&draft, err);
    free(text);
    if (descriptor < 0)
        return false;
    unlock(hold);
    hold->descriptor = descriptor;
    hold->is_held = true;
    return true;
}

void draft_drop(struct draft_hold *hold)
{
    if (hold->is_held)
        unlink(hold->path.bytes);
    unlock(hold);
}

void draft_release(struct draft_hold *hold)
{
    unlock(hold);
    buffer_free(&hold->path);
}

/* A lock on a version that has just been replaced proves nothing, so the name is checked again. */
static bool is_abandoned(const char *path, struct stat *facts)
{
    struct stat named;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_free = flock(descriptor, LOCK_SH | LOCK_NB) == 0 && fstat(descriptor, facts) == 0 &&
                   S_ISREG(facts->st_mode) && stat(path, &named) == 0 &&
                   named.st_ino == facts->st_ino;
    close(descriptor);
    return is_free;
}

static void add_draft(const char *path, int64_t written_s, struct drafts *out)
{
    struct buffer bytes = {0};
    cJSON *root = read_json(path, &bytes);
    const cJSON *revision = cJSON_GetObjectItemCaseSensitive(root, "revision");
    struct draft draft = {
        .path = path,
        .source = arena_printf(&out->arena, "%s", json_text_or(root, "source", "a damaged draft")),
        .text =
            arena_printf(&out->arena, "%s", json_text_or(root, "scenario", buffer_text(&bytes))),
        .files = arena_printf(&out->arena, "%s", json_text_or(root, "files", "")),
        .location.revision = revision ? revision->valueint : 0,
        .written_s = written_s};
    text_copy(draft.location.path, sizeof draft.location.path, json_text_or(root, "path", ""));
    text_copy(draft.location.name, sizeof draft.location.name, json_text_or(root, "name", ""));
    LIST_APPEND(out, draft);
    cJSON_Delete(root);
    buffer_free(&bytes);
}

static int newest_first(const void *left, const void *right)
{
    const struct draft *a = left;
    const struct draft *b = right;
    int order = order_of(b->written_s, a->written_s);
    return order ? order : strcmp(b->path, a->path);
}

static struct lines files_ending_in(const struct app *app, const char *ending)
{
    struct lines paths = {0};
    struct buffer folder = {0};
    add_folder(app, &folder);
    DIR *entries = opendir(folder.bytes);
    for (const struct dirent *entry = NULL; entries && (entry = readdir(entries));)
        if (text_ends_with(entry->d_name, ending))
            lines_add(&paths, "%s%s", folder.bytes, entry->d_name);
    if (entries)
        closedir(entries);
    buffer_free(&folder);
    return paths;
}

void drafts_find(const struct app *app, struct drafts *out)
{
    struct lines paths = files_ending_in(app, PLAN_ENDING);
    for (size_t i = 0; i < paths.count; i++) {
        struct stat facts;
        if (is_abandoned(paths.items[i], &facts))
            add_draft(arena_printf(&out->arena, "%s", paths.items[i]), facts.st_mtime, out);
    }
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, newest_first);
    lines_free(&paths);
}

void drafts_free(struct drafts *drafts)
{
    free(drafts->items);
    arena_free(&drafts->arena);
    *drafts = (struct drafts){0};
}

bool draft_discard(const struct draft *draft, struct error *err)
{
    return unlink(draft->path) == 0 || errno == ENOENT ||
           error_at(err, draft->path, 0, "cannot remove: %s", strerror(errno));
}

bool draft_put_back(const struct draft *draft, struct error *err)
{
    int descriptor = write_plan(draft, err);
    if (descriptor < 0)
        return false;
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = draft->written_s}};
    futimens(descriptor, times);
    close(descriptor);
    return true;
}

static const char *const stems[] = {
    [DRAFT_NEW] = "quote", [DRAFT_CHANGE] = "change", [DRAFT_COPY] = "copy"};

static struct label name_of(enum draft_kind kind, uint64_t source)
{
    return kind == DRAFT_NEW ? label_printf("%s" QUOTE_ENDING, stems[kind])
                             : label_printf("%s-%016" PRIx64 QUOTE_ENDING, stems[kind], source);
}

static struct buffer path_of(const struct app *app, enum draft_kind kind, uint64_t source)
{
    struct buffer path = {0};
    add_folder(app, &path);
    buffer_printf(&path, "%s", name_of(kind, source).text);
    return path;
}

static bool write_quote(const struct quote_draft *quote, const char *path, struct error *err)
{
    struct member members[DRAFT_FIELDS];
    size_t count = 0;
    for (int f = 0; f < DRAFT_FIELDS; f++)
        if (quote->typed[f][0])
            members[count++] = (struct member){draft_fields[f].heading, quote->typed[f]};
    int descriptor = write_locked(path, members, count, err);
    if (descriptor >= 0)
        close(descriptor);
    return descriptor >= 0;
}

bool autosave_quote(const struct app *app, const struct quote_draft *quote, struct error *err)
{
    struct buffer path = path_of(app, quote->kind, quote->source);
    bool ok = true;
    if (!quote_draft_is_touched(quote))
        unlink(path.bytes);
    else if (!text_equal(app->store_path, ":memory:"))
        ok = write_quote(quote, path.bytes, err);
    buffer_free(&path);
    return ok;
}

void autosave_recall_quote(const struct app *app, struct quote_draft *quote)
{
    struct buffer path = path_of(app, quote->kind, quote->source);
    struct buffer bytes = {0};
    cJSON *root = read_json(path.bytes, &bytes);
    for (int f = 0; cJSON_IsObject(root) && f < DRAFT_FIELDS; f++) {
        const char *text = json_text_or(root, draft_fields[f].heading, "");
        if (!text_equal(text, quote->typed[f]))
            quote_draft_set(quote, app, f, text);
    }
    cJSON_Delete(root);
    buffer_free(&bytes);
    buffer_free(&path);
}

bool autosave_has_new_quote(const struct app *app)
{
    struct buffer path = path_of(app, DRAFT_NEW, 0);
    bool has = file_is_regular(path.bytes);
    buffer_free(&path);
    return has;
}

static struct lines based_names(const struct app *app)
{
    struct lines paths = files_ending_in(app, QUOTE_ENDING);
    struct lines names = {0};
    for (size_t i = 0; i < paths.count; i++)
        if (!text_equal(file_base_name(paths.items[i]), name_of(DRAFT_NEW, 0).text))
            lines_add(&names, "%s", file_base_name(paths.items[i]));
    lines_free(&paths);
    return names;
}

static bool resume(const struct app *app, enum draft_kind kind, const struct offer *offer,
                   struct quote_draft *out)
{
    quote_draft_start(out, app, kind, offer);
    autosave_recall_quote(app, out);
    return quote_draft_is_touched(out);
}

static bool resume_among(const struct app *app, const struct lines *names,
                         const struct catalog *catalog, struct quote_draft *out)
{
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *offer = &catalog->offers.items[i];
        uint64_t source = record_hash(&offer_record, offer);
        for (enum draft_kind kind = DRAFT_CHANGE; kind <= DRAFT_COPY; kind++)
            if (lines_hold(names, name_of(kind, source).text) && resume(app, kind, offer, out))
                return true;
    }
    return false;
}

bool autosave_find_quote(const struct app *app, struct quote_draft *out)
{
    struct lines names = based_names(app);
    struct catalog quotes = {0};
    struct error ignored;
    bool found =
        names.count && app_load_quotes(app, &quotes, &ignored) &&
        (resume_among(app, &names, &quotes, out) || resume_among(app, &names, &app->catalog, out));
    catalog_free(&quotes);
    lines_free(&names);
    return found;
}
