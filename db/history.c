#include "db/history.h"

#include "db/connection.h"

bool history_read(struct store *store, struct import_log *log, struct error *err)
{
    struct buffer sql = {0};
    buffer_printf(&sql, "SELECT id, imported_on, action, file, 0");
    for (int part = 0; part < PART_COUNT; part++)
        buffer_printf(&sql, " + (SELECT count(*) FROM %s WHERE import_id = imports.id)",
                      catalog_records[part]->name);
    buffer_printf(&sql, ", (SELECT count(*) FROM offers WHERE retired_by = imports.id)"
                        " FROM imports ORDER BY id");
    sqlite3_stmt *query = NULL;
    int result = db_prepare(store, &sql, &query, err) ? SQLITE_ROW : SQLITE_ERROR;
    while (result == SQLITE_ROW && (result = sqlite3_step(query)) == SQLITE_ROW) {
        struct import_entry entry = {
            sqlite3_column_int(query, 0),
            {sqlite3_column_int(query, 1)},
            arena_printf(&log->text, "%s", (const char *)sqlite3_column_text(query, 2)),
            arena_printf(&log->text, "%s", (const char *)sqlite3_column_text(query, 3)),
            sqlite3_column_int(query, 4),
            sqlite3_column_int(query, 5)};
        LIST_APPEND(log, entry);
    }
    bool ok = result == SQLITE_DONE || db_fail(store, err);
    sqlite3_finalize(query);
    return ok;
}

bool history_latest_with(struct store *store, enum catalog_part part, int *id, struct error *err)
{
    int64_t latest;
    bool ok = db_read_whole(
        store, label_printf("SELECT max(import_id) FROM %s", catalog_records[part]->name).text,
        &latest, err);
    *id = (int)latest;
    return ok;
}

bool history_latest(struct store *store, int *id, struct error *err)
{
    int64_t latest;
    bool ok = db_read_whole(store, "SELECT max(id) FROM imports", &latest, err);
    *id = (int)latest;
    return ok;
}

bool history_start(struct store *store, const char *action, const char *subject, struct date today,
                   struct error *err)
{
    bool ok =
        db_runf(store, err, "INSERT INTO imports (action, file, imported_on) VALUES (%Q, %Q, %d)",
                action, subject, today.day);
    store->import_id = sqlite3_last_insert_rowid(store->db);
    return ok && db_read_whole(store, "SELECT max(id) FROM offers", &store->last_quote_id, err);
}

int history_current(const struct store *store)
{
    return (int)store->import_id;
}

bool history_retire_quote(struct store *store, int id, bool forgotten, struct error *err)
{
    return db_runf(store, err,
                   "UPDATE offers SET retired_by = %lld WHERE id = %d AND retired_by IS NULL",
                   (long long)store->import_id, id) &&
           (sqlite3_changes(store->db) > 0 || forgotten ||
            error_set(err, "quote %d has just been removed", id)) &&
           (!forgotten ||
            db_runf(store, err,
                    "UPDATE offers SET former_identity = identity, identity = NULL WHERE id = %d",
                    id));
}

/* This marks only prices that are certainly superseded. planner/catalog/supersede.h has the
 * whole rule, which is applied to the rest once they are loaded. */
bool history_mark_old(struct store *store, struct error *err)
{
    return db_run(store,
                  "UPDATE offers SET is_old = 1 WHERE rowid IN (SELECT rowid FROM (SELECT rowid,"
                  " row_number() OVER (PARTITION BY provider, instance, chip, chips_per_instance,"
                  " region, purchase, term_months, variant, secondhand"
                  " ORDER BY as_of DESC, rowid DESC) AS place FROM offers"
                  " WHERE origin = 'feed' AND NOT is_old AND usd_per_hour > 0) WHERE place > 1)",
                  err);
}

/* The first import whose rows name a chip that is no longer there, or 0. */
static bool find_orphans(struct store *store, int64_t *id, struct error *err)
{
    return db_read_whole(
        store,
        "SELECT min(import_id) FROM (SELECT import_id, chip FROM runs UNION"
        " SELECT import_id, chip FROM instances UNION SELECT import_id, chip FROM offers)"
        " WHERE chip NOT IN (SELECT chip FROM chips)",
        id, err);
}

static bool refuse_for(int64_t later, int id, const char *relation, struct error *err)
{
    return !later ||
           error_set(err, "import %d %s import %d; undo that one first", (int)later, relation, id);
}

bool history_undo(struct store *store, int id, struct error *err)
{
    int64_t later = 0;
    struct label changes =
        label_printf("SELECT max(retired_by) FROM offers WHERE import_id = %d", id);
    bool ok =
        db_read_whole(store, changes.text, &later, err) &&
        refuse_for(later, id, "changes a quote of", err) &&
        db_runf(store, err,
                "UPDATE OR IGNORE offers SET identity = former_identity, former_identity = NULL"
                " WHERE former_identity IS NOT NULL"
                " AND id IN (SELECT id FROM offers WHERE retired_by = %d);"
                "UPDATE offers SET retired_by = NULL WHERE retired_by = %d;"
                "UPDATE offers SET is_old = 0 WHERE is_old",
                id, id);
    for (int part = 0; ok && part < PART_COUNT; part++)
        ok = db_runf(store, err, "DELETE FROM %s WHERE import_id = %d", catalog_records[part]->name,
                     id);
    return ok && db_runf(store, err, "DELETE FROM imports WHERE id = %d", id) &&
           history_mark_old(store, err) && find_orphans(store, &later, err) &&
           refuse_for(later, id, "uses a chip of", err);
}
