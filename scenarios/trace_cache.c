#include "scenarios/trace_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/index.h"

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

struct cached_trace {
    char path[PATH_BYTES];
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

/* The time of the last change of status moves with every write, and no program can set it back. */
uint64_t trace_stamp(const struct log_request *request)
{
    struct stat status;
    if (stat(request->path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    return hash_bytes(hash_bytes(HASH_SEED, request->maps, strlen(request->maps)),
                      (const char *)facts, sizeof facts) |
           1;
}

static struct trace_summary copy_of(const struct trace_summary *summary)
{
    struct trace_summary copy = *summary;
    copy.notes = (struct lines){0};
    lines_add_all(&copy.notes, &summary->notes);
    return copy;
}

/* The caller holds the lock. */
static struct cached_trace *find(struct trace_cache *cache, const struct log_request *request)
{
    for (size_t i = 0; i < cache->traces.count; i++)
        if (text_equal(cache->traces.items[i].path, request->path))
            return &cache->traces.items[i];
    return NULL;
}

/* A stamp of 0 matches any. */
static bool recall(struct trace_cache *cache, const struct log_request *request, uint64_t stamp,
                   struct trace_summary *out)
{
    pthread_mutex_lock(&cache->lock);
    const struct cached_trace *found = find(cache, request);
    bool is_known = found && (!stamp || found->summary.stamp == stamp);
    if (is_known)
        *out = copy_of(&found->summary);
    pthread_mutex_unlock(&cache->lock);
    return is_known;
}

static void remember(struct trace_cache *cache, const struct log_request *request,
                     const struct trace_summary *summary)
{
    struct cached_trace entry = {0};
    if (!text_copy(entry.path, sizeof entry.path, request->path))
        return;
    entry.summary = copy_of(summary);
    pthread_mutex_lock(&cache->lock);
    struct cached_trace *old = find(cache, request);
    if (old) {
        lines_free(&old->summary.notes);
        *old = entry;
    } else {
        LIST_APPEND(&cache->traces, entry);
    }
    pthread_mutex_unlock(&cache->lock);
}

bool trace_cache_latest(struct trace_cache *cache, const struct log_request *request,
                        struct trace_summary *out)
{
    return recall(cache, request, 0, out);
}

bool trace_cache_read(struct trace_cache *cache, const struct log_request *request,
                      trace_reader *read, struct trace_summary *out, struct error *err)
{
    uint64_t stamp = trace_stamp(request);
    if (!cache || !stamp)
        return read(request, out, err);
    if (recall(cache, request, stamp, out))
        return true;
    if (!read(request, out, err))
        return false;
    out->stamp = stamp;
    remember(cache, request, out);
    return true;
}
