/* Bringing prices into the store, and taking them out again. Each change is one transaction and one
 * recorded import. The app's catalog shows it once the app is opened again. */
#ifndef APP_PRICES_IMPORT_H
#define APP_PRICES_IMPORT_H

#include "app/app.h"
#include "app/history.h"
#include "pricing/import.h"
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

/* All the files' counts, once the batch is stored. */
struct batch_file import_totals(const struct batch *batch);
/* "added 3 offers; 1 already stored" */
struct label import_counts(size_t added, size_t repeated, const char *noun);

/* Writes one of template_names, in the format that the path's extension picks, or for NULL to
 * standard output. */
bool app_write_template(int which, const char *path, struct error *err);
/* Likewise, a request for quotes on what an option buys. */
bool app_write_request(const struct result *result, const struct option *option, const char *path,
                       struct error *err);

#endif
