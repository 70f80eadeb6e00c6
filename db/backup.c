#include "db/backup.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io/file.h"
#include "db/connection.h"

int db_copy(struct store *store, sqlite3 *to)
{
    sqlite3_backup *copy = sqlite3_backup_init(to, "main", store->db, "main");
    if (!copy)
        return sqlite3_errcode(to);
    int result = sqlite3_backup_step(copy, -1);
    sqlite3_backup_finish(copy);
    return result == SQLITE_DONE ? SQLITE_OK : result;
}

/* Adds what SQLite finds wrong with the pages, indexes and references. False if there is any. */
static bool check_sound(struct store *store, struct lines *faults, struct error *err)
{
    struct buffer sql = {0};
    sqlite3_stmt *query = NULL;
    size_t before = faults->count;
    buffer_printf(&sql, "SELECT replace(replace(integrity_check, '*** in database main ***' ||"
                        " char(10), ''), char(10), '; ') FROM pragma_integrity_check(10)"
                        " WHERE integrity_check != 'ok' UNION ALL SELECT DISTINCT 'rows of ' ||"
                        " \"table\" || ' belong to no import' FROM pragma_foreign_key_check");
    if (!db_prepare(store, &sql, &query, err))
        return false;
    int result = SQLITE_OK;
    while (db_next_row(query, &result))
        lines_add(faults, "%s", (const char *)sqlite3_column_text(query, 0));
    return db_finish(store, query, result, err) &&
           (faults->count == before ||
            db_explain(buffer_text(&store->path), SQLITE_CORRUPT, "", err));
}

static struct store *connect_to_existing(const char *path, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        error_fill(err, path, 0, "cannot find a store: %s; --db names another", strerror(errno));
    else if (status.st_size == 0)
        error_fill(err, path, 0, "is empty; if it held a store, " STORE_REMEDY);
    else
        return db_connect(path, err);
    return NULL;
}

struct store *store_inspect(const char *store_path, struct lines *faults, struct error *err)
{
    struct store *store = connect_to_existing(store_path, err);
    if (store && db_move_to_memory(store, err) && check_sound(store, faults, err) &&
        db_update_copy(store, err))
        return store;
    store_close(store);
    return NULL;
}

static bool is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

void backup_choose_path(const char *stem, const char *tag, struct buffer *out)
{
    buffer_printf(out, "%s.%s.backup", stem, tag);
    for (int number = 2; is_taken(out->bytes); number++) {
        out->length = 0;
        buffer_printf(out, "%s.%s-%d.backup", stem, tag, number);
    }
}

static bool cannot_write(const char *path, const char *cause, struct error *err)
{
    return error_at(err, path, 0,
                    "cannot write the backup: %s; free some space, or choose "
                    "another place",
                    cause);
}

/* The copy is the one that is checked, so that writers wait no longer than the copying takes. */
static bool fill(struct store *store, const char *aside, const char *path, struct error *err)
{
    struct store copy = {.path = store->path};
    struct lines faults = {0};
    int result = sqlite3_open_v2(aside, &copy.db, SQLITE_OPEN_READWRITE, NULL);
    if (result == SQLITE_OK)
        result = sqlite3_exec(copy.db, "PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    if (result == SQLITE_OK)
        result = db_copy(store, copy.db);
    bool ok = false;
    if (result == SQLITE_OK)
        ok = check_sound(&copy, &faults, err);
    else if (result == SQLITE_FULL || (result & 0xFF) == SQLITE_IOERR)
        cannot_write(path, sqlite3_errstr(result), err);
    else
        db_explain(buffer_text(&store->path), result, sqlite3_errstr(result), err);
    sqlite3_close(copy.db);
    lines_free(&faults);
    return ok;
}

/* link() fails if the name is taken, which rename() does not. On a file system without links, it
 * checks first and then renames. */
static bool put_in_place(const char *aside, const char *path, struct error *err)
{
    if (link(aside, path) == 0)
        return true;
    if (is_taken(path))
        return error_at(err, path, 0, "exists, and a backup replaces nothing; choose another name");
    return rename(aside, path) == 0 || cannot_write(path, strerror(errno), err);
}

static bool write_aside(struct store *store, const char *path, struct error *err)
{
    struct buffer aside = {0};
    buffer_printf(&aside, "%s.partial-XXXXXX", path);
    int descriptor = mkstemp(aside.bytes);
    bool ok = descriptor >= 0 ||
              error_at(err, path, 0, "cannot create the backup: %s; choose another place",
                       strerror(errno));
    if (ok) {
        fchmod(descriptor, PRIVATE_MODE); /* some file systems keep no modes */
        ok = fill(store, aside.bytes, path, err) &&
             (fsync(descriptor) == 0 || cannot_write(path, strerror(errno), err)) &&
             put_in_place(aside.bytes, path, err);
        close(descriptor);
        unlink(aside.bytes);
    }
    buffer_free(&aside);
    return ok;
}

bool backup_write(const char *store_path, const char *path, struct error *err)
{
    struct store *store = connect_to_existing(store_path, err);
    bool ok = store && write_aside(store, path, err);
    store_close(store);
    return ok;
}
