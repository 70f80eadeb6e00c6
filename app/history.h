/* The store's history. Every change to the catalog is recorded as an import, be it a file of
 * prices, an edited quote or a calibration, and can be undone. */
#ifndef APP_HISTORY_H
#define APP_HISTORY_H

#include "app/app.h"
#include "planner/catalog/import_log.h"
#include "report/format/table.h"

bool app_read_imports(const struct app *app, struct import_log *log, struct error *err);
void app_free_imports(struct import_log *log);
/* The store's latest import of any kind, or 0. */
bool app_latest_import(const struct app *app, int *id, struct error *err);
/* The import that this app last made, which another process may have followed with its own. */
int app_own_import(const struct app *app);

/* Undoes import `id`, or with 0 the latest. `undone` gets a line about it. */
bool app_undo(struct app *app, int id, struct buffer *undone, struct error *err);

struct table imports_table(const struct import_log *log);

enum { MAX_IMPORTS_IN_A_STEP = 16 };

/* Some imports as one step of undo and redo. Undoing them keeps the SQL that makes them again.
 * End with buffer_free on `script`. */
struct import_undo {
    int ids[MAX_IMPORTS_IN_A_STEP]; /* oldest first */
    int count;
    bool is_out;     /* they are undone */
    int latest_left; /* the store's latest import, while they are out */
    struct buffer script;
};

/* Undoes the imports or, if they are out, brings them back as they were. */
bool app_swap_import(struct app *app, struct import_undo *undo, struct error *err);

#endif
