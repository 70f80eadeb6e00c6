/* The inside of a store, and helpers for running SQL on it. Only the files of db/ include this. */
#ifndef DB_CONNECTION_H
#define DB_CONNECTION_H

#include <sqlite3.h>

#include "db/store.h"

#define IN_MEMORY ":memory:"

struct store {
    sqlite3 *db;
    struct buffer path;
    int64_t format;    /* as last read; 0 for an empty file */
    int64_t import_id; /* 0 while the built-in rows are written */
    int64_t last_quote_id;
    sqlite3_stmt *inserts[PART_COUNT]; /* each prepared on first use */
};

/* Opens a store that exists, as it is. NULL after an error. */
struct store *db_connect(const char *path, struct error *err);
/* Replaces the connection with one to a copy in memory. Call it only straight after db_connect. */
bool db_move_to_memory(struct store *store, struct error *err);
/* Migrates and refreshes that copy, which then refuses changes. */
bool db_update_copy(struct store *store, struct error *err);
/* Copies every page, as of one moment. Returns SQLite's code. */
int db_copy(struct store *store, sqlite3 *to);

/* Describes one of SQLite's codes, by `message` if it is a rare one. Always false. */
bool db_explain(const char *path, int code, const char *message, struct error *err);
/* The same for the store's last error. */
bool db_fail(const struct store *store, struct error *err);
bool db_run(struct store *store, const char *sql, struct error *err);
/* With SQLite's own printf, in which %Q quotes text. */
bool db_runf(struct store *store, struct error *err, const char *format, ...);
/* Frees `sql`. */
bool db_prepare(struct store *store, struct buffer *sql, sqlite3_stmt **statement,
                struct error *err);
/* The first column of the first row, or 0 if there is no row. */
bool db_read_whole(struct store *store, const char *sql, int64_t *out, struct error *err);
/* Steps to the next row, unless `result` holds an error already. */
bool db_next_row(sqlite3_stmt *query, int *result);
/* A copy; empty for NULL. */
const char *db_text(sqlite3_stmt *query, int column, struct arena *arena);
/* Ends the query. True if `result` says that it reached its last row. */
bool db_finish(struct store *store, sqlite3_stmt *query, int result, struct error *err);

bool built_in_is_current(struct store *store, bool *current, struct error *err);
/* Replaces the built-in rows if this program's differ, unless a newer program wrote them. */
bool built_in_refresh(struct store *store, struct error *err);

#endif
