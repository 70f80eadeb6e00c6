/* Opening the store, and its transactions. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io/file.h"
#include "db/connection.h"
#include "db/schema.h"

enum { BUSY_WAIT_MS = 15000, BRIEF_WAIT_MS = 100 };

/* Quotes are confidential, so a new store is its owner's alone, even if it starts as an empty file.
 * SQLite gives a journal the mode of its store. */
static bool create_private(const char *path, struct error *err)
{
    if (!file_exists(path)) {
        if (!file_make_parents(path, err))
            return false;
        int descriptor = open(path, O_WRONLY | O_CREAT, FILE_PRIVATE_MODE);
        if (descriptor < 0)
            return error_at(err, path, 0, "cannot create the store: %s; choose another with --db",
                            strerror(errno));
        close(descriptor);
    }
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0)
        chmod(path, FILE_PRIVATE_MODE); /* some file systems keep no modes */
    return true;
}

/* SQLite notices missing pages, but reads the missing end of a page as zeros. */
static bool check_length(struct store *store, struct error *err)
{
    int64_t page_bytes;
    struct stat status;
    const char *path = buffer_text(&store->path);
    return db_read_whole(store, "PRAGMA page_size", &page_bytes, err) &&
           (stat(sqlite3_db_filename(store->db, "main"), &status) != 0 || !page_bytes ||
            status.st_size % page_bytes == 0 ||
            error_at(err, path, 0, "the store is damaged: it is cut short; " STORE_REMEDY));
}

static bool set_up_connection(struct store *store, struct error *err)
{
    sqlite3_busy_timeout(store->db, BUSY_WAIT_MS);
    int64_t enforced = 0;
    return db_run(store, "PRAGMA foreign_keys = ON", err) &&
           db_read_whole(store, "PRAGMA foreign_keys", &enforced, err) &&
           (enforced || error_set(err, "this SQLite was built without foreign keys"));
}

struct store *db_connect(const char *path, struct error *err)
{
    enum { FIRST_WITH_STRICT_TABLES = 3037000 };
    if (sqlite3_libversion_number() < FIRST_WITH_STRICT_TABLES) {
        error_fill(err, path, 0, "gpuplan needs SQLite 3.37 or later, and has %s",
                   sqlite3_libversion());
        return NULL;
    }
    struct store *store = alloc_zeroed(1, sizeof *store);
    buffer_printf(&store->path, "%s", path);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if ((sqlite3_open_v2(path, &store->db, flags, NULL) == SQLITE_OK || db_fail(store, err)) &&
        set_up_connection(store, err) && db_run(store, "BEGIN", err) &&
        schema_read_format(store, err) && check_length(store, err) && db_run(store, "COMMIT", err))
        return store;
    store_close(store);
    return NULL;
}

bool db_move_to_memory(struct store *store, struct error *err)
{
    sqlite3 *memory = NULL;
    int result = sqlite3_open(IN_MEMORY, &memory);
    if (result == SQLITE_OK)
        result = db_copy(store, memory);
    sqlite3_close(store->db);
    store->db = memory;
    return result == SQLITE_OK
               ? set_up_connection(store, err)
               : db_explain(buffer_text(&store->path), result, sqlite3_errstr(result), err);
}

static bool bring_up_to_date(struct store *store, struct error *err)
{
    return schema_upgrade(store, err) && built_in_refresh(store, err);
}

bool db_update_copy(struct store *store, struct error *err)
{
    return bring_up_to_date(store, err) && db_run(store, "PRAGMA query_only = ON", err);
}

/* A change needs a journal beside the store. */
static bool is_read_only(const struct store *store)
{
    const char *path = sqlite3_db_filename(store->db, "main");
    struct buffer folder = {0};
    buffer_add(&folder, path, (size_t)(file_base_name(path) - path));
    bool is_barred = folder.length && access(folder.bytes, W_OK) != 0;
    buffer_free(&folder);
    return is_barred || sqlite3_db_readonly(store->db, "main") == 1;
}

static bool make_ready(struct store *store, struct error *err)
{
    bool is_current = false;
    if (schema_is_current(store) && !built_in_is_current(store, &is_current, err))
        return false;
    if (is_current)
        return true;
    return is_read_only(store) ? db_move_to_memory(store, err) && db_update_copy(store, err)
                               : bring_up_to_date(store, err);
}

struct store *store_open(const char *path, struct error *err)
{
    struct store *store =
        text_equal(path, IN_MEMORY) || create_private(path, err) ? db_connect(path, err) : NULL;
    if (store && make_ready(store, err))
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

static bool runs_without_waiting(struct store *store, const char *sql, struct error *err)
{
    sqlite3_busy_timeout(store->db, BRIEF_WAIT_MS);
    bool is_free =
        sqlite3_exec(store->db, sql, NULL, NULL, NULL) != SQLITE_BUSY || db_fail(store, err);
    sqlite3_busy_timeout(store->db, BUSY_WAIT_MS);
    return is_free;
}

bool store_can_read_now(struct store *store, struct error *err)
{
    return runs_without_waiting(store, "PRAGMA user_version", err);
}

bool store_can_write_now(struct store *store, struct error *err)
{
    return runs_without_waiting(store, "BEGIN IMMEDIATE; ROLLBACK", err);
}

bool store_begin(struct store *store, struct error *err)
{
    /* A newer program may have migrated the store since it was opened. */
    return db_run(store, "BEGIN IMMEDIATE", err) &&
           (schema_read_format(store, err) || store_end(store, false, false, err));
}

bool store_end(struct store *store, bool ok, bool is_worth_keeping, struct error *err)
{
    if (ok && is_worth_keeping && db_run(store, "COMMIT", err))
        return true;
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL); /* fails only if SQLite already has */
    return ok && !is_worth_keeping;
}
