/* Listing, changing and removing quotes. A change is recorded like an import, and can be undone. */
#ifndef APP_PRICES_QUOTES_H
#define APP_PRICES_QUOTES_H

#include "app/prices/import.h"

/* The quotes as they were stored, in order of id. `out` starts from {0} and ends with catalog_free.
 */
bool app_load_quotes(const struct app *app, struct catalog *out, struct error *err);
/* Every price that was ever stored, of which the first `retired` are withdrawn quotes. */
bool app_load_history(const struct app *app, struct catalog *out, size_t *retired,
                      struct error *err);
/* By its id, or by its name if no other has that. */
bool app_find_quote(const struct catalog *quotes, const char *wanted, const struct offer **out,
                    struct error *err);

/* Reads COLUMN=VALUE pairs into a batch of one offer, on top of `base` unless that is NULL. Call
 * batch_free whatever it returns. */
bool app_read_quote(const struct app *app, const struct import_options *options, struct texts pairs,
                    const struct offer *base, struct batch *batch, struct error *err);
/* `changed` takes the place and the id of `old`. */
bool app_replace_quote(struct app *app, const struct offer *old, struct offer *changed,
                       struct error *err);
bool app_remove_quotes(struct app *app, const struct offer *const *quotes, size_t count,
                       struct error *err);

#endif
