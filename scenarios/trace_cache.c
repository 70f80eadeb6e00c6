#include "scenarios/trace_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

/* The time of the last change of status moves with every write, and no program can set it back. */
struct file_version {
    ino_t inode;
    off_t bytes;
    struct timespec changed;
};

struct cached_trace {
    char path[PATH_BYTES];
    struct file_version version;
    struct trace_summary summary;
};

struct trace_cache {
    pthread_mutex_t lock;
    LIST_OF(cached_trace) traces; /* one for each path */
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
    for (size_t i = 0; i < cache->traces.count; i++)
        lines_free(&cache->traces.items[i].summary.notes);
    free(cache->traces.items);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

/* False unless it is a regular file, as nothing else reads the same twice. */
static bool version_of(const char *path, struct file_version *out)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *out = (struct file_version){status.st_ino, status.st_size, status.st_ctim};
    return true;
}

static bool is_same_version(const struct file_version *a, const struct file_version *b)
{
    return a->inode == b->inode && a->bytes == b->bytes && a->changed.tv_sec == b->changed.tv_sec &&
           a->changed.tv_nsec == b->changed.tv_nsec;
}

static struct trace_summary copy_of(const struct trace_summary *summary)
{
    struct trace_summary copy = *summary;
    copy.notes = (struct lines){0};
    lines_add_all(&copy.notes, &summary->notes);
    return copy;
}

/* The caller holds the lock. */
static struct cached_trace *find(struct trace_cache *cache, const char *path)
{
    for (size_t i = 0; i < cache->traces.count; i++)
        if (text_equal(cache->traces.items[i].path, path))
            return &cache->traces.items[i];
    return NULL;
}

/* A NULL version matches any. */
static bool recall(struct trace_cache *cache, const char *path, const struct file_version *version,
                   struct trace_summary *out)
{
    pthread_mutex_lock(&cache->lock);
    const struct cached_trace *found = find(cache, path);
    bool is_known = found && (!version || is_same_version(&found->version, version));
    if (is_known)
        *out = copy_of(&found->summary);
    pthread_mutex_unlock(&cache->lock);
    return is_known;
}

static void remember(struct trace_cache *cache, const char *path, struct file_version version,
                     const struct trace_summary *summary)
{
    struct cached_trace entry = {.version = version};
    if (!text_copy(entry.path, sizeof entry.path, path))
        return;
    entry.summary = copy_of(summary);
    pthread_mutex_lock(&cache->lock);
    struct cached_trace *old = find(cache, path);
    if (old) {
        lines_free(&old->summary.notes);
        *old = entry;
    } else {
        LIST_APPEND(&cache->traces, entry);
    }
    pthread_mutex_unlock(&cache->lock);
}

bool trace_cache_latest(struct trace_cache *cache, const char *path, struct trace_summary *out)
{
    return recall(cache, path, NULL, out);
}

bool trace_cache_read(struct trace_cache *cache, const char *path, trace_reader *read,
                      struct trace_summary *out, struct error *err)
{
    struct file_version version;
    if (!cache || !version_of(path, &version))
        return read(path, out, err);
    if (recall(cache, path, &version, out))
        return true;
    if (!read(path, out, err))
        return false;
    remember(cache, path, version, out);
    return true;
}
