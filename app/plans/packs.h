/* Sending a plan to a colleague, and using one that has come. */
#ifndef APP_PLANS_PACKS_H
#define APP_PLANS_PACKS_H

#include "app/pack_file.h"

/* It is an error unless the path ends in PACK_EXTENSION. */
bool packs_check_path(const char *path, struct error *err);
/* Writes the plan of `result`, which `app` ranked. `said` gets what the sender should know. */
bool packs_write(const struct app *app, const struct result *result, const char *path,
                 struct buffer *said, struct error *err);

/* Puts the file's catalog, calibration and date in place of an open app's. After a failure the app
 * can only be closed. */
bool packs_enter(struct app *app, const char *path, struct error *err);
/* The same for a second app on the store of `own`. Call app_close whatever it returns. */
bool packs_visit(const struct app *own, const char *path, struct app *out, struct error *err);
/* Adds a sentence that says which prices and date the app's pack brings. */
void packs_describe(const struct app *app, struct buffer *out);

/* Saves the file's plan under `name`, or with NULL under the file's. Adds its quotes, and any chip,
 * machine or model that they need and the store lacks, as one import. All or nothing. */
bool packs_take(const struct app *app, const char *path, const char *name, struct buffer *said,
                struct error *err);
/* The file's name without its folder and extension. The caller frees it. */
struct buffer packs_usual_name(const char *path);

#endif
