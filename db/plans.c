#include "db/plans.h"

#include "db/connection.h"

bool store_read_plans(struct store *store, const char *name, struct stored_plans *out,
                      struct error *err)
{
    struct buffer sql = {0};
    sqlite3_stmt *query = NULL;
    buffer_printf(&sql, "SELECT name, scenario, saved_on, revision, files FROM plans"
                        " WHERE ?1 IS NULL OR name = ?1 ORDER BY name COLLATE NOCASE, name");
    if (!db_prepare(store, &sql, &query, err))
        return false;
    int result = sqlite3_bind_text(query, 1, name, -1, SQLITE_STATIC);
    while (db_next_row(query, &result)) {
        struct stored_plan plan = {db_text(query, 0, &out->arena),
                                   db_text(query, 1, &out->arena),
                                   {sqlite3_column_int(query, 2)},
                                   sqlite3_column_int(query, 3),
                                   db_text(query, 4, &out->arena)};
        LIST_APPEND(out, plan);
    }
    return db_finish(store, query, result, err);
}

bool store_add_plan(struct store *store, struct stored_plan *plan, struct error *err)
{
    if (!db_runf(store, err,
                 "INSERT INTO plans (revision, name, scenario, saved_on, files)"
                 " VALUES (nullif(%d, 0), %Q, %Q, %d, %Q)",
                 plan->revision, plan->name, plan->text, plan->saved_on.day,
                 plan->files ? plan->files : ""))
        return false;
    plan->revision = (int)sqlite3_last_insert_rowid(store->db);
    return true;
}

bool store_remove_plan(struct store *store, const char *name, struct error *err)
{
    return db_runf(store, err, "DELETE FROM plans WHERE name = %Q", name);
}

bool store_has_unsearched_plans(struct store *store, bool *out, struct error *err)
{
    int64_t count;
    bool ok = db_read_whole(store, "SELECT value FROM settings WHERE name = 'plans_lack_files'",
                            &count, err);
    *out = count > 0;
    return ok;
}

bool store_note_plans_searched(struct store *store, struct error *err)
{
    return db_run(store, "DELETE FROM settings WHERE name = 'plans_lack_files'", err);
}

bool store_set_plan_files(struct store *store, int revision, const char *files, struct error *err)
{
    return db_runf(store, err, "UPDATE plans SET files = %Q WHERE revision = %d", files, revision);
}
