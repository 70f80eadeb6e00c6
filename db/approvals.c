#include "db/approvals.h"

#include "db/connection.h"

bool store_read_approvals(struct store *store, const char *name, struct stored_approvals *out,
                          struct error *err)
{
    struct buffer sql = {0};
    sqlite3_stmt *query = NULL;
    buffer_printf(&sql, "SELECT name, approved_on, title, option, total_cents, revision,"
                        " iif(?1 IS NULL, '', document) FROM approvals"
                        " WHERE ?1 IS NULL OR name = ?1 ORDER BY name COLLATE NOCASE, name");
    if (!db_prepare(store, &sql, &query, err))
        return false;
    int result = sqlite3_bind_text(query, 1, name, -1, SQLITE_STATIC);
    while (db_next_row(query, &result)) {
        struct stored_approval row = {
            db_text(query, 0, &out->arena), {sqlite3_column_int(query, 1)},
            db_text(query, 2, &out->arena), db_text(query, 3, &out->arena),
            sqlite3_column_int64(query, 4), sqlite3_column_int(query, 5),
            db_text(query, 6, &out->arena)};
        LIST_APPEND(out, row);
    }
    return db_finish(store, query, result, err);
}

bool store_add_approval(struct store *store, const struct stored_approval *approval,
                        struct error *err)
{
    return db_runf(store, err,
                   "INSERT INTO approvals (name, approved_on, title, option, total_cents, document)"
                   " VALUES (%Q, %d, %Q, %Q, %lld, %Q)",
                   approval->name, approval->approved_on.day, approval->title, approval->option,
                   (long long)approval->total_cents, approval->document);
}

bool store_remove_approval(struct store *store, const char *name, struct error *err)
{
    return db_runf(store, err, "DELETE FROM approvals WHERE name = %Q", name);
}
