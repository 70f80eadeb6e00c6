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

/* All changes lie between store_begin and store_commit or store_rollback. */
bool store_begin(struct store *store, struct error *err);
bool store_commit(struct store *store, struct error *err);
void store_rollback(struct store *store);

/* Records an import. The rows that are added next belong to it. */
bool store_start_import(struct store *store, const char *file, struct date today,
                        struct error *err);
/* Adds a user's row, unless one with this identity is there already. */
bool store_add(struct store *store, enum catalog_part part, const void *record, uint64_t identity,
               bool *added, struct error *err);

#endif
