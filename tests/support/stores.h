/* Looking into the test's store, and running commands on it that meet a fault. */
#ifndef TESTS_SUPPORT_STORES_H
#define TESTS_SUPPORT_STORES_H

#include <sqlite3.h>

#include "tests/support/support.h"

#define STORE "store.db"

/* Runs one statement. Its first value, or 0. */
int64_t sql(const char *text);
/* Writes many.csv, in which Vendor N asks $1.50 and N tenths of a cent for an H100-hour. */
void write_vendor_quotes(int count);
/* Imports far more quotes than a screen has rows for. */
enum { LISTED_QUOTES = 400 };
void store_long_lists(void);
/* Keeps every other writer waiting, until sqlite3_close. */
sqlite3 *lock_store(void);
sqlite3 *lock_store_from_readers(void);
/* Makes the store from an SQL dump in tests/data. */
void restore_dump(const char *name);
/* Of every row of every table. Fails the test if SQLite finds the file unsound. */
uint64_t hash_of_rows(const char *path);
uint64_t hash_of_bytes(const char *path);
int mode_of(const char *path);
/* How many names match the shell's pattern. */
size_t count_files(const char *pattern);

enum fault_kind {
    FAULT_NONE,
    FAULT_KILL,      /* SIGKILL, in place of one of SQLite's writes or deletions */
    FAULT_FULL_DISK, /* that write, and every later one, finds no space */
    FAULT_NOT_ROOT,  /* so that the modes of files hold */
};
struct fault {
    enum fault_kind kind;
    int step; /* the write or deletion that it strikes, from 1 */
};

/* Runs a command of gpuplan; the list ends with NULL. `steps`, unless NULL, gets how many writes
 * and deletions SQLite made. */
struct outcome run_with_fault(struct fault fault, const char *const *words, int *steps);
/* The same with no fault. Unlike gpuplan(), it runs this process's code, and so sees the next. */
#define run_here(...)                                                                              \
    run_with_fault((struct fault){FAULT_NONE}, (const char *const[]){__VA_ARGS__, NULL}, NULL)

/* Runs a command inside the test's own process, which saves starting the program. It suits long
 * tables of cases. */
struct outcome run_words_unforked(const char *const *words);
#define run_unforked(...) run_words_unforked((const char *const[]){__VA_ARGS__, NULL})

/* Runs a command in the same way, and sets in `is_read` the pages of the store that SQLite read for
 * it. */
enum { PAGE_BYTES = 4096, MAX_PAGES = 1024 };
struct outcome run_noting_pages(const char *const *words, bool is_read[MAX_PAGES]);

/* Makes this process a later gpuplan, whose one further format comes of running `migration`. */
#define MADE_UP_MIGRATION                                                                          \
    "ALTER TABLE offers ADD COLUMN made_up INTEGER; UPDATE offers SET made_up = 7"
void pretend_next_format(const char *migration);

#endif
