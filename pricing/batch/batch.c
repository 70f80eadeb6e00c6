#include "pricing/batch/batch.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"

struct batch_file *batch_begin_file(struct batch *batch, const char *name, struct date changed_on)
{
    struct batch_file file = {.name = arena_printf(&batch->arena, "%s", name),
                              .format = "",
                              .source = "",
                              .changed_on = changed_on};
    LIST_APPEND(&batch->files, file);
    return batch_file(batch);
}

struct batch_file *batch_file(const struct batch *batch)
{
    return &batch->files.items[batch->files.count - 1];
}

struct date batch_date(const struct batch *batch, const struct batch_file *file)
{
    const struct import_options *options = batch->options;
    if (file->own_date.day)
        return file->own_date;
    if (options->as_of.day)
        return options->as_of;
    bool is_past = file->changed_on.day && file->changed_on.day < options->today.day;
    return is_past ? file->changed_on : options->today;
}

static size_t text_bytes(const struct batch *batch)
{
    return arena_bytes(&batch->arena) + arena_bytes(&batch->products.keys) +
           arena_bytes(&batch->seen.keys) + arena_bytes(&batch->notes.arena);
}

/* The first limit that it is past, or nothing. */
static struct label limit_passed(const struct batch *batch)
{
    const struct catalog *names = &batch->names;
    size_t machines = names->chips.count + names->instances.count - batch->known->chips.count -
                      batch->known->instances.count;
    const struct {
        const char *things;
        size_t count;
        size_t max;
    } counts[] = {
        {"files", batch->files.count, MAX_IMPORT_FILES},
        {"pages", batch->pages.count, MAX_IMPORT_FILES},
        {"prices", batch->offers.count + batch->rows.count + batch->discounted, MAX_IMPORT_PRICES},
        {"prices", batch->deferred, MAX_IMPORT_PRICES},
        {"discounts", batch->discounts, MAX_IMPORT_DISCOUNTS},
        {"chips and instances", machines, MAX_IMPORT_MACHINES},
        {"bad rows", batch->bad_rows.count, MAX_BAD_ROWS},
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i].count > counts[i].max)
            return bound_on_count(counts[i].things, counts[i].max);
    return text_bytes(batch) > MAX_IMPORT_TEXT_BYTES
               ? bound_on_size("keeps text that", MAX_IMPORT_TEXT_BYTES)
               : (struct label){""};
}

static bool is_full(const struct batch *batch)
{
    return limit_passed(batch).text[0];
}

bool batch_check_size(const struct batch *batch, struct error *err)
{
    bool shows_fault = batch->bad_rows.count > MAX_BAD_ROWS;
    return !is_full(batch) ||
           error_at(err, batch_file(batch)->name, 0, "this import %s%s%s", limit_passed(batch).text,
                    shows_fault ? "; the first is " : "",
                    shows_fault ? batch->bad_rows.items[0] : "");
}

const char *batch_text(struct batch *batch, const char *text)
{
    return text[0] && text_bytes(batch) <= MAX_IMPORT_TEXT_BYTES
               ? text_normalise(text, &batch->arena)
               : "";
}

bool batch_is_first(struct batch *batch, const char *topic, const char *text)
{
    size_t next = batch->seen.count;
    key_reset(&batch->key);
    key_add_text(&batch->key, topic);
    key_add_text(&batch->key, text);
    return index_intern(&batch->seen, &batch->key, next) == next;
}

void batch_note_once(struct batch *batch, const char *format, ...)
{
    struct arena scratch = {0};
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&scratch, format, args);
    va_end(args);
    if (batch_is_first(batch, "note", text))
        lines_add(&batch->notes, "%s", text);
    arena_free(&scratch);
}

void batch_reject(struct batch *batch, const struct error *err)
{
    struct error_text described = error_describe(err);
    if (!is_full(batch) && batch_is_first(batch, "fault", described.text))
        lines_add(&batch->bad_rows, "%s", described.text);
}

void batch_add_offer(struct batch *batch, const struct offer *offer, long row)
{
    struct batch_offer entry = {*offer, {batch->files.count - 1, row, 0}, 0, ""};
    LIST_APPEND(&batch->offers, entry);
}

void batch_add_row(struct batch *batch, enum catalog_part part, const void *record, long row)
{
    struct batch_row entry = {part,
                              arena_copy(&batch->arena, record, 1, catalog_records[part]->size),
                              {batch->files.count - 1, row, 0}};
    LIST_APPEND(&batch->rows, entry);
    if (part == PART_CHIPS || part == PART_INSTANCES)
        catalog_add(&batch->names, part, record);
}
