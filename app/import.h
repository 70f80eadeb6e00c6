/* Bringing prices into the store, and taking them out again. Each change is one transaction and one
 * recorded import. The app's catalog shows it once the app is opened again. */
#ifndef APP_IMPORT_H
#define APP_IMPORT_H

#include "app/app.h"
#include "db/history.h"
#include "pricing/batch.h"
#include "pricing/sources.h"

/* Reads the files and stores nothing. Call batch_free whatever it returns. */
bool app_read_prices(const struct app *app, const struct import_options *options,
                     struct texts paths, struct batch *batch, struct error *err);
/* The same for one public feed. */
bool app_fetch_prices(const struct app *app, const struct import_options *options,
                      const struct price_source *source, const struct update_request *request,
                      struct batch *batch, struct error *err);

/* Stores the batch's good rows, and counts them in its files. `id` is the import's, or 0 if the
 * store held them all already. `subject` may be NULL for the names of the files. */
bool app_store_batch(struct app *app, struct batch *batch, const char *action, const char *subject,
                     int *id, struct error *err);

/* Undoes import `id`, or with 0 the latest. `undone` gets a line about it. */
bool app_undo(struct app *app, int id, struct buffer *undone, struct error *err);

#endif
