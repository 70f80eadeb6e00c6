#include "app/history.h"

#include "db/history.h"

bool app_read_imports(const struct app *app, struct import_log *log, struct error *err)
{
    return history_read(app->store, log, err);
}

void app_free_imports(struct import_log *log)
{
    import_log_free(log);
}

bool app_latest_import(const struct app *app, int *id, struct error *err)
{
    return history_latest(app->store, id, err);
}

int app_own_import(const struct app *app)
{
    return history_current(app->store);
}

bool app_undo(struct app *app, int id, struct buffer *undone, struct error *err)
{
    struct import_log log = {0};
    const struct import_entry *entry = NULL;
    bool ok = store_begin(app->store, err) && history_read(app->store, &log, err);
    for (size_t i = 0; i < log.count; i++)
        entry = !id || log.items[i].id == id ? &log.items[i] : entry;
    if (ok && !entry)
        ok = id ? error_set(err, "there is no import %d; `gpuplan imports` lists them", id)
                : error_set(err, "there is nothing to undo");
    if (ok && (ok = history_undo(app->store, entry->id, err)))
        buffer_printf(undone, "Undid import %d of %s: %s %s.", entry->id,
                      date_label(entry->made_on).text, entry->action, entry->subject);
    import_log_free(&log);
    return store_end(app->store, ok, true, err);
}

struct table imports_table(const struct import_log *log)
{
    static const struct table_column columns[] = {
        NUMBER_COLUMN("id"),    TEXT_COLUMN("date"),        TEXT_COLUMN("action"),
        NUMBER_COLUMN("added"), NUMBER_COLUMN("withdrawn"), {"subject", .min_width = 20}};
    struct table table = table_new("imports", columns, COUNT_OF(columns));
    for (size_t i = 0; i < log->count; i++) {
        const struct import_entry *entry = &log->items[i];
        table_add_count(&table, entry->id);
        table_add_date(&table, entry->made_on);
        table_add(&table, entry->action);
        table_add_count(&table, entry->rows_added);
        table_add_count(&table, entry->rows_retired);
        table_add(&table, entry->subject);
    }
    return table;
}

static bool take_out(struct store *store, struct import_undo *undo, struct error *err)
{
    for (int i = undo->count; i-- > 0;)
        if (!history_copy(store, undo->ids[i], &undo->script, err) ||
            !history_undo(store, undo->ids[i], err))
            return false;
    return history_latest(store, &undo->latest_left, err);
}

static bool bring_back(struct store *store, const struct import_undo *undo, struct error *err)
{
    int latest;
    return history_latest(store, &latest, err) &&
           (latest == undo->latest_left ||
            error_set(err, "the store has changed since then; enter or import it again")) &&
           history_restore(store, &undo->script, err);
}

bool app_swap_import(struct app *app, struct import_undo *undo, struct error *err)
{
    bool ok = store_begin(app->store, err) &&
              (undo->is_out ? bring_back(app->store, undo, err) : take_out(app->store, undo, err));
    ok = store_end(app->store, ok, true, err);
    undo->is_out ^= ok;
    if (!undo->is_out)
        buffer_free(&undo->script);
    return ok;
}
