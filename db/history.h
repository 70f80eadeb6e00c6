/* Every change to the store is recorded as an import, which owns its rows and can be undone. */
#ifndef DB_HISTORY_H
#define DB_HISTORY_H

#include "db/store.h"
#include "planner/catalog/import_log.h"

bool history_read(struct store *store, struct import_log *log, struct error *err);
/* The latest import that added rows to `part`, or 0. */
bool history_latest_with(struct store *store, enum catalog_part part, int *id, struct error *err);
/* The latest import of any kind, or 0. */
bool history_latest(struct store *store, int *id, struct error *err);

/* The rest go inside a transaction. */

/* Records an import. What is added or retired next belongs to it. */
bool history_start(struct store *store, const char *action, const char *subject, struct date today,
                   struct error *err);
int history_current(const struct store *store);
/* Takes a quote out of use. Once it is `forgotten`, importing its file brings it back. */
bool history_retire_quote(struct store *store, int id, bool forgotten, struct error *err);
/* Marks imported list prices that newer ones replace, so that loading can skip them. */
bool history_mark_old(struct store *store, struct error *err);
/* Refuses if a later change rests on this one. */
bool history_undo(struct store *store, int id, struct error *err);

/* Puts SQL that makes import `id` again, as it is now, before what `script` holds. */
bool history_copy(struct store *store, int id, struct buffer *script, struct error *err);
/* Runs such a script, on a store that is as history_undo left it. */
bool history_restore(struct store *store, const struct buffer *script, struct error *err);

#endif
