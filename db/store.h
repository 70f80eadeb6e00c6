/* The SQLite store: the built-in catalog, and what the user has imported. docs/store.md describes
 * the format. */
#ifndef DB_STORE_H
#define DB_STORE_H

#include "planner/catalog.h"

struct store;

/* Creates, migrates and refreshes the store as needed. NULL after an error. */
struct store *store_open(const char *path, struct error *err);
/* Rolls back whatever is not committed. Accepts NULL. */
void store_close(struct store *store);

/* Adds every row to an unresolved catalog: the built-in ones, then the user's, oldest first. */
bool store_load(struct store *store, struct catalog *catalog, struct error *err);

/* All changes lie between these two. store_end commits if all went `ok` and something is worth
 * keeping, and otherwise rolls back. It is true if nothing has failed. */
bool store_begin(struct store *store, struct error *err);
bool store_end(struct store *store, bool ok, bool is_worth_keeping, struct error *err);

/* Records an import. The rows that are added next belong to it. */
bool store_start_import(struct store *store, const char *file, struct date today,
                        struct error *err);
/* Adds a user's row, unless one with this identity is there already. */
bool store_add(struct store *store, enum catalog_part part, const void *record, uint64_t identity,
               bool *added, struct error *err);

/* Removes the latest import that added rows to `part`, with all its rows. `file` gets its name, or
 * nothing if there is none. */
bool store_undo_import(struct store *store, enum catalog_part part, struct buffer *file,
                       struct error *err);

#endif
