/* The built-in catalog: the files of db/catalog, compiled in, one for each table. */
#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "base/io/file.h"
#include "base/sheet/sheet.h"
#include "base/version.h"
#include "db/connection.h"

extern const struct embedded_file catalog_files[];

static int64_t catalog_hash(void)
{
    uint64_t hash = HASH_SEED;
    for (const struct embedded_file *file = catalog_files; file->name; file++)
        hash = hash_bytes(hash, file->text, strlen(file->text));
    return (int64_t)(hash >> 1);
}

bool built_in_is_current(struct store *store, bool *current, struct error *err)
{
    int64_t hash = 0;
    int64_t version = 0;
    bool ok = db_read_whole(store, "SELECT value FROM settings WHERE name = 'catalog_hash'", &hash,
                            err) &&
              db_read_whole(store, "SELECT value FROM settings WHERE name = 'catalog_version'",
                            &version, err);
    *current = hash == catalog_hash() || version > GPUPLAN_VERSION_NUMBER;
    return ok;
}

static bool replace_part(struct store *store, enum catalog_part part, struct error *err)
{
    const struct record_type *type = catalog_records[part];
    const struct embedded_file *file = catalog_files;
    while (file->name && !text_equal(file->name, type->name))
        file++;
    assert(file->name);
    struct sheet sheet;
    void *record = alloc_zeroed(1, type->size);
    bool ok =
        sheet_open_text(&sheet, file->name, file->text, type, err) &&
        db_run(store, label_printf("DELETE FROM %s WHERE import_id IS NULL", type->name).text, err);
    for (size_t i = 0; ok && i < sheet.grid.count; i++) {
        bool added;
        ok = sheet_read(&sheet, i, record, err);
        if (part == PART_OFFERS)
            ((struct offer *)record)->origin = ORIGIN_BUILT_IN;
        ok = ok && store_add(store, part, record, 0, &added, err);
    }
    free(record);
    sheet_close(&sheet);
    return ok;
}

static bool set_setting(struct store *store, const char *name, int64_t value, struct error *err)
{
    return db_run(
        store, label_printf("REPLACE INTO settings VALUES ('%s', %" PRId64 ")", name, value).text,
        err);
}

bool built_in_refresh(struct store *store, struct error *err)
{
    bool current = false;
    /* Look again under the lock, as another process may have got there first. */
    bool ok = store_begin(store, err) && built_in_is_current(store, &current, err);
    for (int part = 0; ok && !current && part < PART_RUNS; part++)
        ok = replace_part(store, (enum catalog_part)part, err);
    ok = ok && set_setting(store, "catalog_hash", catalog_hash(), err) &&
         set_setting(store, "catalog_version", GPUPLAN_VERSION_NUMBER, err);
    return store_end(store, ok, !current, err);
}
