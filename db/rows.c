/* Catalog records to and from their tables. */
#include <string.h>

#include "db/connection.h"

#define BUILT_IN "import_id IS NULL"

static void list_columns(const struct record_type *type, struct buffer *sql)
{
    for (size_t i = 0; i < type->column_count; i++)
        buffer_printf(sql, "%s%s", i ? ", " : "", type->columns[i].name);
}

static bool prepare_insert(struct store *store, enum catalog_part part, struct error *err)
{
    const struct record_type *type = catalog_records[part];
    struct buffer sql = {0};
    buffer_printf(&sql, "INSERT INTO %s (import_id, identity, ", type->name);
    list_columns(type, &sql);
    buffer_printf(&sql, ") VALUES (?, ?");
    for (size_t i = 0; i < type->column_count; i++)
        buffer_printf(&sql, ", ?");
    buffer_printf(&sql, ") ON CONFLICT (identity) DO NOTHING");
    return db_prepare(store, &sql, &store->inserts[part], err);
}

static void bind_value(sqlite3_stmt *insert, int place, enum column_type type, struct value value)
{
    if (value.is_blank)
        sqlite3_bind_null(insert, place);
    else if (type == COLUMN_TEXT || type == COLUMN_CHOICE)
        sqlite3_bind_text(insert, place, value.text, -1, SQLITE_STATIC);
    else if (type == COLUMN_NUMBER || type == COLUMN_SHARE)
        sqlite3_bind_double(insert, place, value.number);
    else
        sqlite3_bind_int64(insert, place, value.whole);
}

bool store_add(struct store *store, enum catalog_part part, const void *record, uint64_t identity,
               bool *added, struct error *err)
{
    const struct record_type *type = catalog_records[part];
    if (!store->inserts[part] && !prepare_insert(store, part, err))
        return false;
    sqlite3_stmt *insert = store->inserts[part];
    bool is_built_in = !store->import_id;
    bind_value(insert, 1, COLUMN_WHOLE,
               (struct value){.is_blank = is_built_in, .whole = store->import_id});
    bind_value(insert, 2, COLUMN_WHOLE,
               (struct value){.is_blank = !identity, .whole = (int64_t)(identity >> 1)});
    for (size_t i = 0; i < type->column_count; i++)
        bind_value(insert, (int)i + 3, type->columns[i].type,
                   record_get(&type->columns[i], record));
    bool ok = sqlite3_step(insert) == SQLITE_DONE || db_fail(store, err);
    *added = ok && sqlite3_changes(store->db) > 0;
    sqlite3_reset(insert);
    return ok;
}

bool store_add_offer(struct store *store, struct offer *offer, uint64_t identity, bool *added,
                     struct error *err)
{
    bool is_new_quote = offer->origin == ORIGIN_QUOTE && offer->id == BLANK;
    if (is_new_quote)
        offer->id = (int)store->last_quote_id + 1;
    bool ok = store_add(store, PART_OFFERS, offer, identity, added, err);
    if (is_new_quote && ok && *added)
        store->last_quote_id++;
    else if (is_new_quote)
        offer->id = BLANK;
    return ok;
}

/* `last` is this column's value in the row before, whose text is shared if it is the same. */
static bool read_value(sqlite3_value *cell, const struct column *column, struct arena *arena,
                       struct value *last)
{
    if (column->type == COLUMN_NUMBER || column->type == COLUMN_SHARE) {
        last->number = sqlite3_value_double(cell);
        return true;
    }
    if (column->type != COLUMN_TEXT && column->type != COLUMN_CHOICE) {
        last->whole = sqlite3_value_int64(cell);
        return last->whole >= 0 && (column->type != COLUMN_ANSWER || last->whole <= ANSWER_YES);
    }
    const char *text = (const char *)sqlite3_value_text(cell);
    if (!text || (last->text && text_equal(last->text, text)))
        return text != NULL;
    if (column->type == COLUMN_TEXT) {
        last->text = arena_text(arena, text, strlen(text));
        return true;
    }
    last->whole = text_choice(column->choices, text);
    last->text = last->whole >= 0 ? column->choices[last->whole] : NULL;
    return last->text != NULL;
}

struct loader {
    enum catalog_part part;
    struct catalog *catalog;
    void *blank;
    struct value *last;
    const struct column *damaged;
};

/* SQLite calls this as an SQL function, with a whole row at once. That is much quicker than a
 * call for each cell, and every command loads the catalog. */
static void load_row(sqlite3_context *context, int count, sqlite3_value **cells)
{
    struct loader *loader = sqlite3_user_data(context);
    const struct column *columns = catalog_records[loader->part]->columns;
    void *record = catalog_add(loader->catalog, loader->part, loader->blank);
    for (int i = 0; i < count; i++) {
        if (sqlite3_value_type(cells[i]) == SQLITE_NULL)
            continue;
        if (read_value(cells[i], &columns[i], &loader->catalog->text, &loader->last[i]))
            record_set(&columns[i], record, loader->last[i]);
        else
            loader->damaged = &columns[i];
    }
}

static bool load_part(struct store *store, enum catalog_part part, const char *condition,
                      struct catalog *catalog, struct error *err)
{
    const struct record_type *type = catalog_records[part];
    struct loader loader = {part, catalog, arena_zeroed(&catalog->text, 1, type->size),
                            arena_zeroed(&catalog->text, type->column_count, sizeof *loader.last)};
    struct buffer columns = {0};
    record_blank(type, loader.blank);
    list_columns(type, &columns);
    sqlite3_create_function(store->db, "load_row", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, &loader,
                            load_row, NULL, NULL);
    /* Either way, rows come in the order in which they were stored. */
    bool ok = db_runf(store, err, "SELECT count(load_row(%s)) FROM %s %s WHERE %s", columns.bytes,
                      type->name, text_equal(condition, BUILT_IN) ? "" : "NOT INDEXED", condition);
    sqlite3_create_function(store->db, "load_row", -1, SQLITE_UTF8, NULL, NULL, NULL, NULL);
    buffer_free(&columns);
    return ok && (!loader.damaged ||
                  error_at(err, buffer_text(&store->path), 0,
                           "the store is damaged: a row of %s has an impossible %s; " STORE_REMEDY,
                           type->name, loader.damaged->name));
}

bool store_load(struct store *store, struct catalog *catalog, struct error *err)
{
    bool ok =
        db_run(store, "SAVEPOINT loading", err); /* one view, whatever others write meanwhile */
    for (int part = 0; ok && part < PART_COUNT; part++)
        ok = load_part(store, (enum catalog_part)part, BUILT_IN, catalog, err) &&
             load_part(store, (enum catalog_part)part,
                       part == PART_OFFERS
                           ? "import_id IS NOT NULL AND retired_by IS NULL AND NOT is_old"
                           : "import_id IS NOT NULL",
                       catalog, err);
    sqlite3_exec(store->db, "RELEASE loading", NULL, NULL, NULL); /* it has only read */
    return ok;
}

bool store_load_offers(struct store *store, enum offer_scope scope, struct catalog *catalog,
                       struct error *err)
{
    static const char *const conditions[] = {
        [OFFERS_QUOTED] = "origin = 'quote' AND retired_by IS NULL",
        [OFFERS_NOT_RETIRED] = "import_id IS NOT NULL AND retired_by IS NULL",
        [OFFERS_RETIRED] = "retired_by IS NOT NULL",
    };
    return (scope != OFFERS_NOT_RETIRED || load_part(store, PART_OFFERS, BUILT_IN, catalog, err)) &&
           load_part(store, PART_OFFERS, conditions[scope], catalog, err);
}
