/* Copies of the store. Neither making nor inspecting one changes the store, whatever its format. */
#ifndef DB_BACKUP_H
#define DB_BACKUP_H

#include "db/store.h"

/* Adds "STEM.TAG.backup" to an empty buffer, with a number after the tag if that file exists. */
void backup_choose_path(const char *stem, const char *tag, struct buffer *out);
/* Writes a private copy, as of one moment, whole or not at all. It is an error if `path` exists or
 * the store is damaged. */
bool backup_write(const char *store_path, const char *path, struct error *err);

/* A read-only copy in memory, brought up to date. NULL after an error; if that is damage, `faults`
 * may get details. */
struct store *store_inspect(const char *store_path, struct lines *faults, struct error *err);

#endif
