/* Lists of records in JSON, exactly: {"columns": [names], "rows": [[cells], ...]}, a row to a line.
 * Cells go by their column's name. A column that the reader lacks is skipped and one that the text
 * lacks is blank, so a record type can gain columns. */
#ifndef BASE_SHEET_RECORD_JSON_H
#define BASE_SHEET_RECORD_JSON_H

#include "base/io/json.h"
#include "base/io/json_writer.h"
#include "base/sheet/record.h"

/* As a member, under the type's name, of an object that the caller has begun. */
void records_write_json(struct json_writer *json, const struct record_type *type, const void *items,
                        size_t count);

struct records_source {
    const struct json_document *document;
    const cJSON *object;
    struct arena *arena; /* takes the text */
    bool is_foreign; /* anyone may have written it, so values must be in their columns' ranges */
};

/* Sets `items`, which the caller frees whatever the result. An absent list is an empty one. */
bool records_read_json(const struct records_source *source, const struct record_type *type,
                       void **items, size_t *count, struct error *err);
/* The same for a list that must hold exactly one. */
bool record_read_json(const struct records_source *source, const struct record_type *type,
                      void *out, struct error *err);

/* For an empty struct with members `items` and `count`. */
#define RECORDS_READ(source, type, list, err)                                                      \
    records_read_json(source, type, (void **)&(list)->items, &(list)->count, err)
#define RECORDS_WRITE(json, type, list) records_write_json(json, type, (list)->items, (list)->count)

#endif
