/* Running SQL, and saying what its failures mean to a user. */
#include "db/connection.h"

static const struct {
    int code; /* the first row that has the extended or the plain code counts */
    const char *cause;
} causes[] = {
    {SQLITE_BUSY, "the store is in use by another process; try again when it has finished"},
    {SQLITE_READONLY_ROLLBACK,
     "a change to the store was interrupted, and it is read-only; open it once as a user who can "
     "write it and its folder"},
    {SQLITE_READONLY_DBMOVED, "the store has been moved or replaced; start gpuplan again"},
    {SQLITE_READONLY,
     "the store or its folder is read-only; make them writable, or choose another with --db"},
    {SQLITE_CORRUPT, "the store is damaged; " STORE_REMEDY},
    {SQLITE_FULL, "the disk is full, so nothing was stored; free some space and try again"},
    {SQLITE_IOERR, "the disk refused a read or a write, so nothing was stored; check its free "
                   "space and your quota, and try again"},
    {SQLITE_CANTOPEN, "cannot open this as a store; name a file that you can write with --db"},
    {SQLITE_NOTADB, "is not a gpuplan store, or its start is damaged; " STORE_REMEDY},
};

bool db_explain(const char *path, int code, const char *message, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].code == code || causes[i].code == (code & 0xFF))
            return error_at(err, path, 0, "%s", causes[i].cause);
    return error_at(err, path, 0, "%s; if the store is damaged, " STORE_REMEDY, message);
}

bool db_fail(const struct store *store, struct error *err)
{
    return db_explain(buffer_text(&store->path), sqlite3_extended_errcode(store->db),
                      sqlite3_errmsg(store->db), err);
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
