#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "db/connection.h"

enum { BUSY_WAIT_MS = 15000 };

bool db_fail(const struct store *store, struct error *err)
{
    static const char *const causes[] = {
        [SQLITE_BUSY] = "the store is in use by another process; try again when it has finished",
        [SQLITE_READONLY] = "the store or its folder is read-only; choose another with --db",
        [SQLITE_CORRUPT] = "the store is damaged; restore a copy, or choose another with --db",
        [SQLITE_FULL] = "the disk is full, so nothing was stored",
        [SQLITE_CANTOPEN] = "cannot open this as a store; name a file that you can write with --db",
        [SQLITE_NOTADB] = "is not a gpuplan store; choose another file with --db",
    };
    size_t code = (size_t)sqlite3_errcode(store->db) & 0xFF;
    const char *cause = code < COUNT_OF(causes) ? causes[code] : NULL;
    return error_at(err, buffer_text(&store->path), 0, "%s",
                    cause ? cause : sqlite3_errmsg(store->db));
}

bool db_run(struct store *store, const char *sql, struct error *err)
{
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK || db_fail(store, err);
}

bool db_runf(struct store *store, struct error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *sql = sqlite3_vmprintf(format, args);
    va_end(args);
    bool ok = sql ? db_run(store, sql, err) : error_set(err, "out of memory");
    sqlite3_free(sql);
    return ok;
}

bool db_prepare(struct store *store, struct buffer *sql, sqlite3_stmt **statement,
                struct error *err)
{
    int result = sqlite3_prepare_v2(store->db, buffer_text(sql), -1, statement, NULL);
    buffer_free(sql);
    return result == SQLITE_OK || db_fail(store, err);
}

bool db_read_whole(struct store *store, const char *sql, int64_t *out, struct error *err)
{
    sqlite3_stmt *query = NULL;
    int result = sqlite3_prepare_v2(store->db, sql, -1, &query, NULL);
    if (result == SQLITE_OK)
        result = sqlite3_step(query);
    *out = result == SQLITE_ROW ? sqlite3_column_int64(query, 0) : 0;
    bool ok = result == SQLITE_ROW || result == SQLITE_DONE || db_fail(store, err);
    sqlite3_finalize(query);
    return ok;
}

bool db_next_row(sqlite3_stmt *query, int *result)
{
    if (*result == SQLITE_OK || *result == SQLITE_ROW)
        *result = sqlite3_step(query);
    return *result == SQLITE_ROW;
}

const char *db_text(sqlite3_stmt *query, int column, struct arena *arena)
{
    const char *text = (const char *)sqlite3_column_text(query, column);
    return arena_printf(arena, "%s", text ? text : "");
}

bool db_finish(struct store *store, sqlite3_stmt *query, int result, struct error *err)
{
    bool ok = result == SQLITE_DONE || db_fail(store, err);
    sqlite3_finalize(query);
    return ok;
}

/* Quotes are confidential, so a new store is readable by its owner alone. */
static bool create_private(const char *path, struct error *err)
{
    if (file_exists(path))
        return true;
    if (!file_make_parents(path, err))
        return false;
    int descriptor = open(path, O_WRONLY | O_CREAT, 0600);
    if (descriptor < 0)
        return error_at(err, path, 0, "cannot create the store: %s", strerror(errno));
    close(descriptor);
    return true;
}

static bool connect_to(struct store *store, const char *path, struct error *err)
{
    if (!text_equal(path, ":memory:") && !create_private(path, err))
        return false;
    if (sqlite3_open_v2(path, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
        SQLITE_OK)
        return db_fail(store, err);
    sqlite3_busy_timeout(store->db, BUSY_WAIT_MS);
    int64_t enforced = 0;
    return db_run(store, "PRAGMA foreign_keys = ON", err) &&
           db_read_whole(store, "PRAGMA foreign_keys", &enforced, err) &&
           (enforced || error_at(err, path, 0, "this SQLite was built without foreign keys"));
}

struct store *store_open(const char *path, struct error *err)
{
    struct store *store = alloc_zeroed(1, sizeof *store);
    buffer_printf(&store->path, "%s", path);
    if (connect_to(store, path, err) && schema_upgrade(store, err) && built_in_refresh(store, err))
        return store;
    store_close(store);
    return NULL;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    for (int part = 0; part < PART_COUNT; part++)
        sqlite3_finalize(store->inserts[part]);
    sqlite3_close(store->db);
    buffer_free(&store->path);
    free(store);
}

bool store_begin(struct store *store, struct error *err)
{
    return db_run(store, "BEGIN IMMEDIATE", err);
}

bool store_end(struct store *store, bool ok, bool is_worth_keeping, struct error *err)
{
    if (ok && is_worth_keeping && db_run(store, "COMMIT", err))
        return true;
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL); /* fails only if SQLite already has */
    return ok && !is_worth_keeping;
}
