#include "scenarios/trace_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/index.h"

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

struct trace_cache {
    pthread_mutex_t lock;
    struct index places; /* by path and version */
    struct {
        struct trace_digest *items;
        size_t count;
        size_t capacity;
    } digests;
    struct index paths; /* to places in the next */
    struct {
        size_t *items; /* the place of a path's last digest */
        size_t count;
        size_t capacity;
    } latest;
};

struct trace_cache *trace_cache_new(void)
{
    struct trace_cache *memory = alloc_zeroed(1, sizeof *memory);
    pthread_mutex_init(&memory->lock, NULL);
    return memory;
}

void trace_cache_free(struct trace_cache *memory)
{
    if (!memory)
        return;
    for (size_t i = 0; i < memory->digests.count; i++)
        lines_free(&memory->digests.items[i].notes);
    free(memory->digests.items);
    index_free(&memory->places);
    index_free(&memory->paths);
    free(memory->latest.items);
    pthread_mutex_destroy(&memory->lock);
    free(memory);
}

/* The time of the last change of status moves with every write, and no program can set it back. */
static bool key_version(const char *path, struct key *key, int64_t *bytes)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    *bytes = facts.st_size;
    key_add_text(key, path);
    key_add_number(key, (double)facts.st_ino);
    key_add_number(key, (double)facts.st_size);
    key_add_number(key, (double)facts.st_ctim.tv_sec);
    key_add_number(key, (double)facts.st_ctim.tv_nsec);
    return true;
}

static struct trace_digest copy_of(const struct trace_digest *digest)
{
    struct trace_digest copy = *digest;
    copy.notes = (struct lines){0};
    lines_add_all(&copy.notes, &digest->notes);
    return copy;
}

static bool recall(struct trace_cache *memory, const struct key *key, struct trace_digest *out)
{
    pthread_mutex_lock(&memory->lock);
    size_t place = index_find(&memory->places, key);
    if (place != INDEX_ABSENT)
        *out = copy_of(&memory->digests.items[place]);
    pthread_mutex_unlock(&memory->lock);
    return place != INDEX_ABSENT;
}

static void remember(struct trace_cache *memory, const char *path, const struct key *key,
                     const struct trace_digest *digest)
{
    struct key name = {0};
    key_add_text(&name, path);
    pthread_mutex_lock(&memory->lock);
    if (index_intern(&memory->places, key, memory->digests.count) == memory->digests.count) {
        size_t place = index_intern(&memory->paths, &name, memory->latest.count);
        if (place == memory->latest.count)
            LIST_APPEND(&memory->latest, 0);
        memory->latest.items[place] = memory->digests.count;
        LIST_APPEND(&memory->digests, copy_of(digest));
    }
    pthread_mutex_unlock(&memory->lock);
    key_free(&name);
}

bool trace_cache_latest(struct trace_cache *memory, const char *path, struct trace_digest *out)
{
    struct key name = {0};
    key_add_text(&name, path);
    pthread_mutex_lock(&memory->lock);
    size_t place = index_find(&memory->paths, &name);
    if (place != INDEX_ABSENT)
        *out = copy_of(&memory->digests.items[memory->latest.items[place]]);
    pthread_mutex_unlock(&memory->lock);
    key_free(&name);
    return place != INDEX_ABSENT;
}

bool trace_cache_digest(struct trace_cache *memory, const char *path, trace_reader *read,
                        struct trace_digest *out, struct error *err)
{
    struct key key = {0};
    int64_t bytes;
    bool has_version = memory && key_version(path, &key, &bytes);
    bool is_known = has_version && recall(memory, &key, out);
    bool ok = is_known || read(path, out, err);
    if (ok && has_version && !is_known)
        remember(memory, path, &key, out);
    key_free(&key);
    return ok;
}

int64_t trace_cache_unread_bytes(struct trace_cache *memory, const char *path)
{
    struct key key = {0};
    struct trace_digest known = {0};
    int64_t bytes = 0;
    if (key_version(path, &key, &bytes) && memory && recall(memory, &key, &known))
        bytes = 0;
    lines_free(&known.notes);
    key_free(&key);
    return bytes;
}
