/* Bringing prices into the store, and taking them out again. Each change is one transaction and one
 * recorded import. The app's catalog shows it once the app is opened again. */
#ifndef APP_PRICES_IMPORT_H
#define APP_PRICES_IMPORT_H

#include "app/app.h"
#include "db/history.h"
#include "pricing/batch.h"
#include "pricing/sources.h"
#include "report/format/table.h"

extern const char *const decimal_mark_names[];
extern const char *const date_order_names[];
/* Sets the options' notation and date. Each text may be NULL. */
bool app_read_notation(const char *mark, const char *order, const char *as_of,
                       struct import_options *options, struct error *err);

/* Adds the names that --map can give a column, but for those of a price and a count. */
void app_column_meanings(struct lines *out);

/* Adds the file of that name, or else those that the pattern matches. It refuses anything but
 * files, since a pipe or the terminal would never end. */
bool app_find_files(const char *pattern, struct lines *paths, struct error *err);

/* Reads the files and stores nothing. Call batch_free whatever it returns. */
bool app_read_prices(const struct app *app, const struct import_options *options,
                     struct texts paths, struct batch *batch, struct error *err);
/* The same for one public feed. */
bool app_fetch_prices(const struct app *app, const struct import_options *options,
                      const struct price_source *source, const struct update_request *request,
                      struct batch *batch, struct error *err);

/* False if bad rows stop the batch from being stored. */
bool app_check_batch(const struct batch *batch, bool skips_bad, struct error *err);
/* Stores the batch's good rows, and counts them in its files. `id` is the import's, or 0 if the
 * store held them all already. `subject` may be NULL for the names of the files. */
bool app_store_batch(struct app *app, struct batch *batch, const char *action, const char *subject,
                     int *id, struct error *err);

bool app_read_imports(const struct app *app, struct import_log *log, struct error *err);
/* The store's latest import of any kind, or 0. */
bool app_latest_import(const struct app *app, int *id, struct error *err);
/* The import that this app last made, which another process may have followed with its own. */
int app_own_import(const struct app *app);

/* Undoes import `id`, or with 0 the latest. `undone` gets a line about it. */
bool app_undo(struct app *app, int id, struct buffer *undone, struct error *err);

/* All the files' counts, once the batch is stored. */
struct batch_file import_totals(const struct batch *batch);
/* "added 3 offers; 1 already stored" */
struct label import_counts(size_t added, size_t repeated, const char *noun);
struct table imports_table(const struct import_log *log);

enum { MAX_SHELVED = 16 };

/* Imports that leave the store and come back together. End with buffer_free on `script`. */
struct import_undo {
    int ids[MAX_SHELVED]; /* oldest first */
    int count;
    bool is_out;
    int latest_left; /* the store's latest import, while they are out */
    struct buffer script;
    int rows; /* as app_shelf_rows last found */
};

/* Undoes the imports or, if they are out, brings them back as they were. */
bool app_swap_import(struct app *app, struct import_undo *undo, struct error *err);
/* How many rows they add or retire. It can only find out while they are in the store. */
int app_shelf_rows(const struct app *app, struct import_undo *undo);

/* Writes one of template_names, in the format that the path's extension picks. */
bool app_write_template(int which, const char *path, struct error *err);

#endif
