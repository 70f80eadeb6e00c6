#include "app/drafts.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/json_writer.h"

#define ENDING ".draft"

void drafts_add_folder(const struct app *app, struct buffer *out)
{
    buffer_printf(out, "%s.drafts-%lu/", app->store_path, (unsigned long)getuid());
}

static bool write_json(const struct draft *draft, int descriptor)
{
    char *bytes = NULL;
    size_t length = 0;
    struct json_writer json = {.stream = open_memstream(&bytes, &length)};
    struct error ignored;
    if (!json.stream)
        alloc_fail();
    json_begin_object(&json, NULL);
    json_put_text(&json, "source", draft->source);
    json_put_text(&json, "path", draft->home.path);
    json_put_text(&json, "name", draft->home.name);
    json_put_literal(&json, "revision", label_printf("%d", draft->home.revision).text);
    json_put_text(&json, "scenario", draft->text);
    json_end_object(&json);
    bool ok = fclose(json.stream) == 0 && file_write_all(descriptor, bytes, length, &ignored);
    free(bytes);
    return ok;
}

/* The file, open and locked; or -1. It does not wait for the disk, as an edit must not. */
static int write_locked(const struct draft *draft, struct error *err)
{
    struct buffer aside = {0};
    buffer_printf(&aside, "%s.new", draft->path);
    int descriptor = open(aside.bytes, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) != 0 ||
        !write_json(draft, descriptor) || rename(aside.bytes, draft->path) != 0) {
        error_fill(err, draft->path, 0, "cannot write: %s", strerror(errno));
        unlink(aside.bytes);
        if (descriptor >= 0)
            close(descriptor);
        descriptor = -1;
    }
    buffer_free(&aside);
    return descriptor;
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
    drafts_add_folder(app, out);
    buffer_printf(out, "%lld-%09ld-%ld" ENDING, (long long)now.tv_sec, now.tv_nsec, (long)getpid());
}

/* The next start may be in another folder. */
static struct home from_anywhere(const struct home *home)
{
    struct home full = *home;
    char folder[PATH_BYTES];
    struct buffer path = {0};
    if (home->path[0] && home->path[0] != '/' && getcwd(folder, sizeof folder))
        buffer_printf(&path, "%s/%s", folder, home->path);
    if (path.length && !text_copy(full.path, sizeof full.path, path.bytes))
        full = (struct home){0};
    buffer_free(&path);
    return full;
}

bool draft_keep(const struct app *app, struct draft_hold *hold, const struct scenario *scenario,
                const struct home *home, struct error *err)
{
    if (text_equal(app->store_path, ":memory:"))
        return error_set(err, "the store is in memory");
    if (!hold->path.length)
        choose_path(app, &hold->path);
    if (!file_make_parents(hold->path.bytes, err))
        return false;
    struct draft draft = {.path = hold->path.bytes, .home = from_anywhere(home)};
    char *text = plans_text(app, scenario, &draft.home);
    draft.text = text;
    draft.source =
        home_text(&draft.home)[0] ? home_text(&draft.home) : file_base_name(scenario->file);
    int descriptor = write_locked(&draft, err);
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
    struct error ignored;
    file_read_text(path, JSON_MOST_BYTES, &bytes, &ignored);
    cJSON *root = cJSON_Parse(buffer_text(&bytes));
    const cJSON *revision = cJSON_GetObjectItemCaseSensitive(root, "revision");
    struct draft draft = {
        .path = path,
        .source = arena_printf(&out->arena, "%s", json_text_or(root, "source", "a damaged draft")),
        .text =
            arena_printf(&out->arena, "%s", json_text_or(root, "scenario", buffer_text(&bytes))),
        .home.revision = revision ? revision->valueint : 0,
        .written_s = written_s};
    text_copy(draft.home.path, sizeof draft.home.path, json_text_or(root, "path", ""));
    text_copy(draft.home.name, sizeof draft.home.name, json_text_or(root, "name", ""));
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

struct lines drafts_files(const struct app *app, const char *ending)
{
    struct lines paths = {0};
    struct buffer folder = {0};
    drafts_add_folder(app, &folder);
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
    struct lines paths = drafts_files(app, ENDING);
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
    int descriptor = write_locked(draft, err);
    if (descriptor < 0)
        return false;
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = draft->written_s}};
    futimens(descriptor, times);
    close(descriptor);
    return true;
}
