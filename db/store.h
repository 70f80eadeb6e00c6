/* The SQLite store: the built-in catalog, and what the user has imported. docs/store.md describes
 * the format. */
#ifndef DB_STORE_H
#define DB_STORE_H

#include "planner/catalog/catalog.h"

/* Ends every message about damage. */
#define STORE_REMEDY "restore a backup (see `gpuplan backup --help`), or choose another with --db"

struct store;

/* Opens the store, after creating it, migrating it and refreshing its built-in rows as needed.
 * If that is needed and the file is read-only, it works on a read-only copy in memory. NULL
 * after an error. */
struct store *store_open(const char *path, struct error *err);
/* Rolls back whatever is not committed. Accepts NULL. */
void store_close(struct store *store);

/* Adds every row in use to a catalog that is not linked yet: the built-in ones, then those of
 * the user, oldest first. */
bool store_load(struct store *store, struct catalog *catalog, struct error *err);

/* Adds some of the offers as they were stored, oldest first. A retired offer is a quote that has
 * been changed or removed. */
enum offer_scope { OFFERS_QUOTED, OFFERS_NOT_RETIRED, OFFERS_RETIRED };
bool store_load_offers(struct store *store, enum offer_scope scope, struct catalog *catalog,
                       struct error *err);

/* For a caller that cannot wait its turn. Each is false if another connection's lock bars that use
 * for more than a moment; other faults are left for the use to find. Not inside a transaction. */
bool store_can_read_now(struct store *store, struct error *err);
bool store_can_write_now(struct store *store, struct error *err);

/* All changes lie between these two. store_end commits if all went `ok` and something is worth
 * keeping, and otherwise rolls back. It is true if nothing has failed. */
bool store_begin(struct store *store, struct error *err);
bool store_end(struct store *store, bool ok, bool is_worth_keeping, struct error *err);

/* Adds a user's row to the current import (db/history.h), unless one with this identity is there
 * already. An identity of 0 matches none. */
bool store_add(struct store *store, enum catalog_part part, const void *record, uint64_t identity,
               bool *added, struct error *err);
/* The same for an offer, which gets the next id if it is a quote without one. */
bool store_add_offer(struct store *store, struct offer *offer, uint64_t identity, bool *added,
                     struct error *err);

#endif
