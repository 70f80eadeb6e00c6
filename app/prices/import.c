#include "app/prices/import.h"

#include <glob.h>

#include "base/io/file.h"
#include "db/history.h"
#include "pricing/quotes/headings.h"
#include "report/catalog/request.h"
#include "report/catalog/templates.h"
#include "report/format/xlsx_write.h"

enum { MAX_FILES_NAMED = 5 };

const char *const decimal_mark_names[] = {"point", "comma", NULL};
const char *const date_order_names[] = {"day-first", "month-first", NULL};

bool app_read_notation(const char *mark, const char *order, const char *as_of,
                       struct import_options *options, struct error *err)
{
    int marked = -1;
    int ordered = -1;
    if (mark && !choice_parse(decimal_mark_names, mark, &marked, err))
        return error_set(err, "--decimal: %s", err->cause);
    if (order && !choice_parse(date_order_names, order, &ordered, err))
        return error_set(err, "--dates: %s", err->cause);
    options->notation = (struct notation){(enum decimal_mark)(DECIMAL_POINT + marked),
                                          (enum date_order)(DATE_DAY_FIRST + ordered)};
    return !as_of || date_parse(as_of, options->notation.order, &options->as_of, err) ||
           error_set(err, "--as-of: %s", err->cause);
}

bool app_read_prices(const struct app *app, const struct import_options *options,
                     struct texts paths, struct batch *batch, struct error *err)
{
    bool ok = batch_open(batch, options, &app->catalog, err);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = batch_read_path(batch, paths.items[i], err);
    return ok && batch_finish(batch, err);
}

bool app_fetch_prices(const struct app *app, const struct import_options *options,
                      const struct price_source *source, const struct update_request *request,
                      struct batch *batch, struct error *err)
{
    return batch_open(batch, options, &app->catalog, err) &&
           source_fetch(source, request, batch, err) && batch_finish(batch, err);
}

bool app_check_batch(const struct batch *batch, bool skips_bad, struct error *err)
{
    size_t good = batch->is_spoilt ? 0 : batch->offers.count + batch->rows.count;
    return !batch->bad_rows.count || (skips_bad && good) ||
           error_set(err, "%s, so nothing was stored%s",
                     number_of((double)batch->bad_rows.count, "bad row").text,
                     good ? "; --skip-bad stores the others" : "");
}

static bool goes_on(const struct batch *batch, struct error *err)
{
    struct progress *progress = batch->options->progress;
    return !progress || progress->report(progress, "storing", 0, 0) || error_set(err, "cancelled");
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
        if (!goes_on(batch, err) ||
            !store_add_offer(store, &entry->offer, entry->at.identity, &added, err))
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
    for (size_t i = 0; i < batch->files.count && i < MAX_FILES_NAMED; i++)
        buffer_join(&names, ", ", batch->files.items[i].name);
    if (batch->files.count > MAX_FILES_NAMED)
        buffer_printf(&names, " and %zu more", batch->files.count - MAX_FILES_NAMED);
    bool ok = store_begin(app->store, err) &&
              history_start(app->store, action, subject ? subject : buffer_text(&names), app->today,
                            err) &&
              store_rows(app->store, batch, &added, err);
    *id = added ? history_current(app->store) : 0;
    buffer_free(&names);
    return store_end(app->store, ok, added > 0, err);
}

struct batch_file import_totals(const struct batch *batch)
{
    struct batch_file all = {0};
    for (size_t i = 0; i < batch->files.count; i++) {
        all.added += batch->files.items[i].added;
        all.repeated += batch->files.items[i].repeated;
    }
    return all;
}

struct label import_counts(size_t added, size_t repeated, const char *noun)
{
    return label_printf("added %s%s", number_of((double)added, noun).text,
                        repeated ? label_printf("; %zu already stored", repeated).text : "");
}

/* Frees the sheet and its guide. */
static bool save_sheet(struct table tables[2], const char *path, struct error *err)
{
    bool ok = true;
    if (!path)
        table_write_csv(&tables[0], stdout);
    else if (text_ends_with(path, ".xlsx"))
        ok = xlsx_write(tables, 2, path, err);
    else if (text_ends_with(path, ".csv"))
        ok = table_save_csv(&tables[0], path, err);
    else
        ok = error_at(err, path, 0, "the extension picks the format: .xlsx or .csv");
    table_free(&tables[0]);
    table_free(&tables[1]);
    return ok;
}

bool app_write_template(int which, const char *path, struct error *err)
{
    struct table tables[2];
    template_tables(which, &tables[0], &tables[1]);
    return save_sheet(tables, path, err);
}

bool app_write_request(const struct result *result, const struct option *option, const char *path,
                       struct error *err)
{
    struct table tables[2];
    request_tables(&result->ranking, option, &tables[0], &tables[1]);
    if (table_rows(&tables[0]))
        return save_sheet(tables, path, err);
    table_free(&tables[0]);
    table_free(&tables[1]);
    return error_set(err, "option %d buys no machines, so there is nothing to ask for",
                     option->rank);
}

void app_column_meanings(struct lines *out)
{
    for (int f = FIRST_PLAIN_FIELD; f < QUOTE_FIELD_COUNT; f++)
        lines_add_once(out, "%s", quote_fields[f].name);
}

bool app_find_files(const char *pattern, struct lines *paths, struct error *err)
{
    glob_t found = {0};
    if (file_exists(pattern))
        lines_add(paths, "%s", pattern);
    else if (glob(pattern, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            lines_add(paths, "%s", found.gl_pathv[i]);
    globfree(&found);
    for (size_t i = 0; i < paths->count; i++)
        if (!file_is_regular(paths->items[i]) || text_equal(paths->items[i], "-"))
            return error_at(err, paths->items[i], 0,
                            "is not a file; for all of a folder, write FOLDER/*");
    return paths->count || error_at(err, pattern, 0, "there is no such file");
}
