#include "tests/support/stores.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands.h"
#include "db/schema.h"

enum { NOBODY = 65534, MAX_WORDS = 16, MAX_MIGRATIONS = 64 };

static sqlite3 *open_database(const char *path)
{
    sqlite3 *db = NULL;
    ck_assert_int_eq(sqlite3_open(path, &db), SQLITE_OK);
    return db;
}

static sqlite3_stmt *prepare(sqlite3 *db, const char *text)
{
    sqlite3_stmt *statement = NULL;
    ck_assert_msg(sqlite3_prepare_v2(db, text, -1, &statement, NULL) == SQLITE_OK, "%s",
                  sqlite3_errmsg(db));
    return statement;
}

int64_t sql(const char *text)
{
    sqlite3 *db = open_database(STORE);
    sqlite3_stmt *statement = prepare(db, text);
    int64_t value = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    ck_assert_int_eq(sqlite3_finalize(statement), SQLITE_OK);
    sqlite3_close(db);
    return value;
}

void write_vendor_quotes(int count)
{
    FILE *sheet = fopen("many.csv", "w");
    fputs("provider,chip,term,price per GPU-hour\n", sheet);
    for (int i = 0; i < count; i++)
        fprintf(sheet, "Vendor %d,h100,1 year,%.3f\n", i, 1.5 + i / 1000.0);
    fclose(sheet);
}

void store_long_lists(void)
{
    write_vendor_quotes(LISTED_QUOTES);
    ck_assert_int_eq(gpuplan("import", "many.csv").status, 0);
}

static sqlite3 *lock_with(const char *statement)
{
    sqlite3 *db = open_database(STORE);
    ck_assert_int_eq(sqlite3_exec(db, statement, NULL, NULL, NULL), SQLITE_OK);
    return db;
}

sqlite3 *lock_store(void)
{
    return lock_with("BEGIN IMMEDIATE");
}

sqlite3 *lock_store_from_readers(void)
{
    return lock_with("BEGIN EXCLUSIVE");
}

void restore_dump(const char *name)
{
    sqlite3 *db = open_database(STORE);
    const char *dump = read_file(project_path(keep("tests/data/%s", name)));
    ck_assert_msg(sqlite3_exec(db, dump, NULL, NULL, NULL) == SQLITE_OK, "%s", sqlite3_errmsg(db));
    sqlite3_close(db);
    ck_assert_int_eq(chmod(STORE, 0600), 0);
}

static uint64_t stir(uint64_t hash, int byte)
{
    return (hash ^ (uint64_t)byte) * 0x100000001B3;
}

static uint64_t hash_table(sqlite3 *db, const char *name, uint64_t hash)
{
    sqlite3_stmt *rows = prepare(db, keep("SELECT * FROM %s ORDER BY rowid", name));
    while (sqlite3_step(rows) == SQLITE_ROW)
        for (int column = 0; column < sqlite3_column_count(rows); column++) {
            for (const unsigned char *c = sqlite3_column_text(rows, column); c && *c; c++)
                hash = stir(hash, *c);
            hash = stir(hash, 1);
        }
    ck_assert_int_eq(sqlite3_finalize(rows), SQLITE_OK);
    return hash;
}

uint64_t hash_of_rows(const char *path)
{
    sqlite3 *db = open_database(path);
    sqlite3_stmt *check = prepare(db, "PRAGMA integrity_check");
    ck_assert_int_eq(sqlite3_step(check), SQLITE_ROW);
    ck_assert_str_eq((const char *)sqlite3_column_text(check, 0), "ok");
    sqlite3_finalize(check);
    uint64_t hash = 1;
    sqlite3_stmt *tables =
        prepare(db, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1");
    while (sqlite3_step(tables) == SQLITE_ROW)
        hash = hash_table(db, (const char *)sqlite3_column_text(tables, 0), hash);
    sqlite3_finalize(tables);
    sqlite3_close(db);
    return hash;
}

uint64_t hash_of_bytes(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    uint64_t hash = 1;
    for (int byte; (byte = getc(file)) != EOF;)
        hash = stir(hash, byte);
    fclose(file);
    return hash;
}

int mode_of(const char *path)
{
    struct stat status;
    ck_assert_msg(stat(path, &status) == 0, "there is no %s", path);
    return (int)(status.st_mode & 0777);
}

size_t count_files(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

/* The fault of the command that is running, and its count of steps, which the test can read. */
static struct fault planned;
static int *steps_taken;

static bool meets_fault(void)
{
    bool is_due = ++*steps_taken >= planned.step;
    if (is_due && planned.kind == FAULT_KILL)
        raise(SIGKILL);
    if (is_due && planned.kind == FAULT_FULL_DISK) {
        errno = ENOSPC;
        return true;
    }
    return false;
}

static ssize_t faulty_write(int descriptor, const void *bytes, size_t length)
{
    return meets_fault() ? -1 : write(descriptor, bytes, length);
}

static ssize_t faulty_pwrite(int descriptor, const void *bytes, size_t length, off_t offset)
{
    return meets_fault() ? -1 : pwrite(descriptor, bytes, length, offset);
}

static int faulty_unlink(const char *path)
{
    if (planned.kind != FAULT_FULL_DISK)
        meets_fault();
    return unlink(path);
}

static int call_command(const char *const *words)
{
    char *line[MAX_WORDS] = {(char *)"gpuplan"};
    int count = 1;
    for (; words[count - 1] && count < MAX_WORDS - 1; count++)
        line[count] = (char *)words[count - 1];
    return (int)run_command_line(count, line);
}

/* Points a descriptor at a new file, and returns a copy of what it was. */
static int divert(int descriptor, const char *path)
{
    int former = dup(descriptor);
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    ck_assert(former >= 0 && file >= 0 && dup2(file, descriptor) >= 0 && close(file) == 0);
    return former;
}

struct outcome run_words_unforked(const char *const *words)
{
    fflush(NULL);
    int out = divert(STDOUT_FILENO, ".out");
    int err = divert(STDERR_FILENO, ".err");
    int status = call_command(words);
    fflush(NULL);
    ck_assert(dup2(out, STDOUT_FILENO) >= 0 && dup2(err, STDERR_FILENO) >= 0 && close(out) == 0 &&
              close(err) == 0);
    return (struct outcome){status, read_file(".out"), read_file(".err")};
}

static bool *pages_read;

static ssize_t noting_pread(int descriptor, void *bytes, size_t length, off_t offset)
{
    ck_assert_int_lt(offset / PAGE_BYTES, MAX_PAGES);
    pages_read[offset / PAGE_BYTES] = true;
    return pread(descriptor, bytes, length, offset);
}

struct outcome run_noting_pages(const char *const *words, bool is_read[MAX_PAGES])
{
    sqlite3_vfs *files = sqlite3_vfs_find(NULL);
    pages_read = is_read;
    files->xSetSystemCall(files, "pread", (sqlite3_syscall_ptr)noting_pread);
    files->xSetSystemCall(files, "pread64", (sqlite3_syscall_ptr)noting_pread);
    struct outcome run = run_words_unforked(words);
    files->xSetSystemCall(files, NULL, NULL);
    return run;
}

static int run_command(const char *const *words)
{
    sqlite3_vfs *files = sqlite3_vfs_find(NULL);
    files->xSetSystemCall(files, "write", (sqlite3_syscall_ptr)faulty_write);
    files->xSetSystemCall(files, "pwrite", (sqlite3_syscall_ptr)faulty_pwrite);
    files->xSetSystemCall(files, "pwrite64", (sqlite3_syscall_ptr)faulty_pwrite);
    files->xSetSystemCall(files, "unlink", (sqlite3_syscall_ptr)faulty_unlink);
    if (planned.kind == FAULT_NOT_ROOT && getuid() == 0 && setuid(NOBODY) != 0)
        return 126;
    return call_command(words);
}

struct outcome run_with_fault(struct fault fault, const char *const *words, int *steps)
{
    planned = fault;
    steps_taken =
        mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert(steps_taken != MAP_FAILED);
    fflush(NULL); /* or the child would print what this process has yet to */
    struct outcome run = run_in_child(run_command, words);
    if (steps)
        *steps = *steps_taken;
    munmap(steps_taken, sizeof(int));
    return run;
}

void pretend_next_format(const char *migration)
{
    static const char *migrations[MAX_MIGRATIONS];
    size_t count = 0;
    for (; schema_migrations[count]; count++) {
        ck_assert_uint_lt(count + 2, MAX_MIGRATIONS);
        migrations[count] = schema_migrations[count];
    }
    migrations[count] = migration;
    schema_migrations = migrations;
}
