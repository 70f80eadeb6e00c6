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

/* The copy is the one that is checked, so that writers wait no longer than the copying takes.
 * SQLite opens only a file that has a name, so the scratch file loses its name once it is open. */
static bool fill(struct store *store, const char *scratch, const char *path, struct error *err)
{
    struct store copy = {.path = store->path};
    struct lines faults = {0};
    int result = sqlite3_open_v2(scratch, &copy.db, SQLITE_OPEN_READWRITE, NULL);
    unlink(scratch);
    if (result == SQLITE_OK)
        result = sqlite3_exec(copy.db, "PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    if (result == SQLITE_OK)
        result = db_copy(store, copy.db);
    bool ok = false;
    if (result == SQLITE_OK)
        ok = check_sound(&copy, &faults, err);
    else if (result == SQLITE_FULL || (result & 0xFF) == SQLITE_IOERR)
        error_fill(err, path, 0,
                   "cannot write the backup: %s; free some space for its scratch copy, whose "
                   "folder TMPDIR picks",
                   sqlite3_errstr(result));
    else
        db_explain(buffer_text(&store->path), result, sqlite3_errstr(result), err);
    sqlite3_close(copy.db);
    lines_free(&faults);
    return ok;
}

static bool copy_out(int scratch, const char *path, struct error *err)
{
    struct output output;
    char bytes[BUFSIZ];
    ssize_t got;
    if (!output_open(&output, path, err))
        return error_at(err, path, 0, "cannot create the backup: %s; choose another place",
                        strerror(errno));
    output.replaces_nothing = true;
    while ((got = read(scratch, bytes, sizeof bytes)) > 0)
        fwrite(bytes, 1, (size_t)got, output.stream);
    if (got < 0)
        output_abandon(&output);
    return (got == 0 && output_commit(&output, err)) ||
           error_at(err, path, 0,
                    "cannot write the backup: %s; free some space, or choose another place",
                    strerror(errno));
}

static bool write_copy(struct store *store, const char *path, struct error *err)
{
    struct buffer scratch = {0};
    int descriptor;
    if (is_taken(path))
        return error_at(err, path, 0, "exists, and a backup replaces nothing; choose another name");
    bool ok = file_open_named_scratch(&scratch, &descriptor, err) &&
              fill(store, scratch.bytes, path, err) && copy_out(descriptor, path, err);
    if (descriptor >= 0)
        close(descriptor);
    buffer_free(&scratch);
    return ok;
}

bool backup_write(const char *store_path, const char *path, struct error *err)
{
    struct store *store = connect_to_existing(store_path, err);
    bool ok = store && write_copy(store, path, err);
    store_close(store);
    return ok;
}
