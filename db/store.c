#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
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

bool store_start_import(struct store *store, const char *file, struct date today, struct error *err)
{
    char *sql =
        sqlite3_mprintf("INSERT INTO imports (file, imported_on) VALUES (%Q, %d)", file, today.day);
    bool ok = db_run(store, sql, err);
    sqlite3_free(sql);
    store->import_id = sqlite3_last_insert_rowid(store->db);
    return ok;
}

static bool read_import_file(struct store *store, int64_t id, struct buffer *file,
                             struct error *err)
{
    sqlite3_stmt *query = NULL;
    bool ok =
        (sqlite3_prepare_v2(store->db, "SELECT file FROM imports WHERE id = ?", -1, &query, NULL) ==
             SQLITE_OK &&
         sqlite3_bind_int64(query, 1, id) == SQLITE_OK && sqlite3_step(query) == SQLITE_ROW) ||
        db_fail(store, err);
    if (ok)
        buffer_printf(file, "%s", (const char *)sqlite3_column_text(query, 0));
    sqlite3_finalize(query);
    return ok;
}

bool store_undo_import(struct store *store, enum catalog_part part, struct buffer *file,
                       struct error *err)
{
    int64_t id;
    if (!db_read_whole(
            store, label_printf("SELECT max(import_id) FROM %s", catalog_records[part]->name).text,
            &id, err))
        return false;
    if (!id)
        return true;
    bool ok = read_import_file(store, id, file, err);
    for (int p = 0; ok && p < PART_COUNT; p++)
        ok = db_run(
            store,
            label_printf("DELETE FROM %s WHERE import_id = %" PRId64, catalog_records[p]->name, id)
                .text,
            err);
    return ok &&
           db_run(store, label_printf("DELETE FROM imports WHERE id = %" PRId64, id).text, err);
}
