/* Recognising a store's format, and bringing it up to this program's. */
#ifndef DB_SCHEMA_H
#define DB_SCHEMA_H

#include "db/store.h"

/* The SQL of each migration, in order, and then NULL. Only tests change this, to try the upgrade on
 * a made-up next format. */
extern const char *const *schema_migrations;

/* Notes the format in `store`. It refuses another program's file, and a format that is too old or
 * too new. Call it inside a transaction. */
bool schema_read_format(struct store *store, struct error *err);
bool schema_is_current(const struct store *store);
/* Makes an empty store's tables, or backs up and migrates an older store, in one transaction. */
bool schema_upgrade(struct store *store, struct error *err);

#endif
