#include "app/import.h"

enum { MOST_FILES_NAMED = 5 };

bool app_read_prices(const struct app *app, const struct import_options *options,
                     struct texts paths, struct batch *batch, struct error *err)
{
    bool ok = batch_open(batch, options, &app->catalog, err);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = batch_read_path(batch, paths.items[i], err);
    if (ok)
        batch_finish(batch);
    return ok;
}

bool app_fetch_prices(const struct app *app, const struct import_options *options,
                      const struct price_source *source, const struct update_request *request,
                      struct batch *batch, struct error *err)
{
    bool ok =
        batch_open(batch, options, &app->catalog, err) && source_fetch(source, request, batch, err);
    if (ok)
        batch_finish(batch);
    return ok;
}

static void count_row(struct batch *batch, struct batch_place at, bool added, size_t *total)
{
    struct batch_file *file = &batch->files.items[at.file];
    ++*(added ? &file->added : &file->repeated);
    *total += added;
}

static bool store_rows(struct store *store, struct batch *batch, size_t *total, struct error *err)
{
    bool added = false;
    for (size_t i = 0; i < batch->rows.count; i++) {
        const struct batch_row *row = &batch->rows.items[i];
        if (!store_add(store, row->part, row->record, row->at.identity, &added, err))
            return false;
        count_row(batch, row->at, added, total);
    }
    for (size_t i = 0; i < batch->offers.count; i++) {
        struct batch_offer *entry = &batch->offers.items[i];
        if (!store_add_offer(store, &entry->offer, entry->at.identity, &added, err))
            return false;
        count_row(batch, entry->at, added, total);
    }
    return history_mark_old(store, err);
}

bool app_store_batch(struct app *app, struct batch *batch, const char *action, const char *subject,
                     int *id, struct error *err)
{
    struct buffer names = {0};
    size_t added = 0;
    for (size_t i = 0; i < batch->files.count && i < MOST_FILES_NAMED; i++)
        buffer_join(&names, ", ", batch->files.items[i].name);
    if (batch->files.count > MOST_FILES_NAMED)
        buffer_printf(&names, " and %zu more", batch->files.count - MOST_FILES_NAMED);
    bool ok = store_begin(app->store, err) &&
              history_start(app->store, action, subject ? subject : buffer_text(&names), app->today,
                            err) &&
              store_rows(app->store, batch, &added, err);
    *id = added ? history_current(app->store) : 0;
    buffer_free(&names);
    return store_end(app->store, ok, added > 0, err);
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
