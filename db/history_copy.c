/* An import as SQL, so that undoing it can be taken back. Rows keep their rowids, which give their
 * order, and SQLite quotes every value. */
#include "db/connection.h"
#include "db/history.h"

/* Adds the first column of each row, and frees `sql`. */
static bool gather(struct store *store, struct buffer *sql, const char *separator,
                   struct buffer *out, struct error *err)
{
    sqlite3_stmt *query = NULL;
    int result = db_prepare(store, sql, &query, err) ? SQLITE_ROW : SQLITE_ERROR;
    while (result == SQLITE_ROW && (result = sqlite3_step(query)) == SQLITE_ROW) {
        const char *text = (const char *)sqlite3_column_text(query, 0);
        if (!text)
            alloc_fail();
        buffer_join(out, separator, text);
    }
    bool ok = result == SQLITE_DONE || db_fail(store, err);
    sqlite3_finalize(query);
    return ok;
}

static bool copy_rows(struct store *store, const char *table, int id, struct buffer *script,
                      struct error *err)
{
    struct buffer sql = {0};
    struct buffer names = {0};
    struct buffer values = {0};
    buffer_printf(&sql, "SELECT name FROM pragma_table_info('%s')", table);
    bool ok = gather(store, &sql, ",", &names, err);
    buffer_printf(&sql, "SELECT 'quote(' || name || ')' FROM pragma_table_info('%s')", table);
    ok = gather(store, &sql, " || ',' || ", &values, err) && ok;
    buffer_printf(&sql, "SELECT 'INSERT INTO %s (rowid,%s) VALUES (' || rowid || ',' || %s || ');'",
                  table, buffer_text(&names), buffer_text(&values));
    buffer_printf(&sql, " FROM %s WHERE %s = %d", table,
                  text_equal(table, "imports") ? "id" : "import_id", id);
    ok = ok && gather(store, &sql, "", script, err);
    buffer_free(&sql);
    buffer_free(&names);
    buffer_free(&values);
    return ok;
}

static bool copy_retirements(struct store *store, int id, struct buffer *script, struct error *err)
{
    struct buffer sql = {0};
    buffer_printf(&sql,
                  "SELECT 'UPDATE offers SET retired_by = ' || quote(retired_by) || ', identity = '"
                  " || quote(identity) || ', former_identity = ' || quote(former_identity) ||"
                  " ' WHERE rowid = ' || rowid || ';' FROM offers"
                  " WHERE id IN (SELECT id FROM offers WHERE retired_by = %d)",
                  id);
    return gather(store, &sql, "", script, err);
}

bool history_copy(struct store *store, int id, struct buffer *script, struct error *err)
{
    struct buffer copy = {0};
    bool ok =
        copy_rows(store, "imports", id, &copy, err) && copy_retirements(store, id, &copy, err);
    for (int part = 0; ok && part < PART_COUNT; part++)
        ok = copy_rows(store, catalog_records[part]->name, id, &copy, err);
    buffer_add(&copy, buffer_text(script), script->length);
    buffer_free(script);
    *script = copy;
    return ok;
}

bool history_restore(struct store *store, const struct buffer *script, struct error *err)
{
    return db_run(store, buffer_text(script), err) && history_mark_old(store, err);
}
