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
        struct trace_summary *items;
        size_t count;
        size_t capacity;
    } summaries;
    struct index paths; /* to places in the next */
    struct {
        size_t *items; /* the place of a path's last summary */
        size_t count;
        size_t capacity;
    } latest;
};

struct trace_cache *trace_cache_new(void)
{
    struct trace_cache *cache = alloc_zeroed(1, sizeof *cache);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void trace_cache_free(struct trace_cache *cache)
{
    if (!cache)
        return;
    for (size_t i = 0; i < cache->summaries.count; i++)
        lines_free(&cache->summaries.items[i].notes);
    free(cache->summaries.items);
    index_free(&cache->places);
    index_free(&cache->paths);
    free(cache->latest.items);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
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

static struct trace_summary copy_of(const struct trace_summary *summary)
{
    struct trace_summary copy = *summary;
    copy.notes = (struct lines){0};
    lines_add_all(&copy.notes, &summary->notes);
    return copy;
}

static bool recall(struct trace_cache *cache, const struct key *key, struct trace_summary *out)
{
    pthread_mutex_lock(&cache->lock);
    size_t place = index_find(&cache->places, key);
    if (place != INDEX_ABSENT)
        *out = copy_of(&cache->summaries.items[place]);
    pthread_mutex_unlock(&cache->lock);
    return place != INDEX_ABSENT;
}

static void remember(struct trace_cache *cache, const char *path, const struct key *key,
                     const struct trace_summary *summary)
{
    struct key name = {0};
    key_add_text(&name, path);
    pthread_mutex_lock(&cache->lock);
    if (index_intern(&cache->places, key, cache->summaries.count) == cache->summaries.count) {
        size_t place = index_intern(&cache->paths, &name, cache->latest.count);
        if (place == cache->latest.count)
            LIST_APPEND(&cache->latest, 0);
        cache->latest.items[place] = cache->summaries.count;
        LIST_APPEND(&cache->summaries, copy_of(summary));
    }
    pthread_mutex_unlock(&cache->lock);
    key_free(&name);
}

bool trace_cache_latest(struct trace_cache *cache, const char *path, struct trace_summary *out)
{
    struct key name = {0};
    key_add_text(&name, path);
    pthread_mutex_lock(&cache->lock);
    size_t place = index_find(&cache->paths, &name);
    if (place != INDEX_ABSENT)
        *out = copy_of(&cache->summaries.items[cache->latest.items[place]]);
    pthread_mutex_unlock(&cache->lock);
    key_free(&name);
    return place != INDEX_ABSENT;
}

bool trace_cache_read(struct trace_cache *cache, const char *path, trace_reader *read,
                      struct trace_summary *out, struct error *err)
{
    struct key key = {0};
    int64_t bytes;
    bool has_version = cache && key_version(path, &key, &bytes);
    bool is_known = has_version && recall(cache, &key, out);
    bool ok = is_known || read(path, out, err);
    if (ok && has_version && !is_known)
        remember(cache, path, &key, out);
    key_free(&key);
    return ok;
}

int64_t trace_cache_unread_bytes(struct trace_cache *cache, const char *path)
{
    struct key key = {0};
    struct trace_summary known = {0};
    int64_t bytes = 0;
    if (key_version(path, &key, &bytes) && cache && recall(cache, &key, &known))
        bytes = 0;
    lines_free(&known.notes);
    key_free(&key);
    return bytes;
}
