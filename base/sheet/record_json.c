#include "base/sheet/record_json.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"

/* With no record, the columns' names. */
static void write_row(struct json_writer *json, const struct record_type *type, const bool *is_used,
                      const void *record)
{
    cJSON *row = cJSON_CreateArray();
    for (size_t i = 0; i < type->column_count; i++) {
        struct label scratch;
        const struct column *column = &type->columns[i];
        const char *text = record ? record_format(column, record, &scratch) : column->name;
        if (is_used[i] && !cJSON_AddItemToArray(row, cJSON_CreateString(text)))
            alloc_fail();
    }
    char *line = cJSON_PrintUnformatted(row);
    if (!line)
        alloc_fail();
    json_put_literal(json, record ? NULL : "columns", line);
    cJSON_free(line);
    cJSON_Delete(row);
}

void records_write_json(struct json_writer *json, const struct record_type *type, const void *items,
                        size_t count)
{
    bool *is_used = alloc_zeroed(type->column_count, sizeof *is_used);
    for (size_t c = 0; c < type->column_count; c++)
        for (size_t i = 0; i < count && !is_used[c]; i++)
            is_used[c] =
                !record_get(&type->columns[c], (const char *)items + i * type->size).is_blank;
    json_begin_object(json, type->name);
    write_row(json, type, is_used, NULL);
    json_begin_array(json, "rows");
    for (size_t i = 0; i < count; i++)
        write_row(json, type, is_used, (const char *)items + i * type->size);
    json_end_array(json);
    json_end_object(json);
    free(is_used);
}

/* Any number that the member can hold, to the last bit. */
static bool read_number(const struct column *column, const char *text, struct value *out,
                        struct error *err)
{
    char *end;
    if (column->type == COLUMN_WHOLE)
        out->whole = strtoll(text, &end, 10);
    else
        out->number = strtod(text, &end);
    return (!*end && (column->type != COLUMN_WHOLE || out->whole == (int)out->whole)) ||
           error_set(err, "'%.60s' is not a number", text);
}

/* Plans reach further ahead than date_parse allows. */
static bool read_date(const char *text, struct value *out, struct error *err)
{
    if (strlen(text) == strlen("2027-01-31")) {
        int year = (int)strtol(text, NULL, 10);
        int month = (int)strtol(text + strlen("2027-"), NULL, 10);
        int day = (int)strtol(text + strlen("2027-01-"), NULL, 10);
        bool is_sound = year >= 1970 && year <= 9999 && month >= 1 && month <= 12 && day >= 1;
        struct date date = is_sound ? date_from_parts(year, month, day) : (struct date){0};
        out->whole = date.day;
        if (text_equal(date_label(date).text, text))
            return true;
    }
    return error_set(err, "'%.60s' is not a date like 2027-01-31", text);
}

static bool read_cell(const struct records_source *source, const struct column *column,
                      const char *text, void *record, struct error *err)
{
    const struct notation notation = {DECIMAL_POINT, DATE_ORDER_UNKNOWN};
    bool is_plain_number = column->type >= COLUMN_WHOLE && column->type <= COLUMN_SHARE;
    struct value value = {0};
    if (!text[0])
        return true;
    if ((source->is_foreign || (!is_plain_number && column->type != COLUMN_DATE)) &&
        !record_parse(column, text, notation, &value, err))
        return false;
    if ((is_plain_number && !read_number(column, text, &value, err)) ||
        (column->type == COLUMN_DATE && !read_date(text, &value, err)))
        return false;
    if (column->type == COLUMN_TEXT)
        value.text = arena_text(source->arena, text, strlen(text));
    record_set(column, record, value);
    return true;
}

static bool blame(const struct records_source *source, const cJSON *item,
                  const struct record_type *type, const char *column, struct error *err)
{
    error_locate(err, source->document->file, json_line(source->document, item),
                 label_printf("%s%s%s", type->name, column[0] ? "." : "", column).text);
    return false;
}

static bool read_row(const struct records_source *source, const struct record_type *type,
                     const struct column *const *columns, int width, const cJSON *row, void *record,
                     struct error *err)
{
    record_blank(type, record);
    if (!cJSON_IsArray(row) || cJSON_GetArraySize(row) != width) {
        error_fill(err, "", 0, "a row should be a list of %d cells", width);
        return blame(source, row, type, "", err);
    }
    for (const cJSON *cell = row->child; cell; cell = cell->next, columns++)
        if (*columns &&
            !(cJSON_IsString(cell) ? read_cell(source, *columns, cell->valuestring, record, err)
                                   : error_set(err, "a cell should be text, in quotes")))
            return blame(source, row, type, (*columns)->name, err);
    for (size_t i = 0; i < type->column_count; i++) {
        if (type->columns[i].required && record_get(&type->columns[i], record).is_blank) {
            error_fill(err, "", 0, "is blank, and every row needs one");
            return blame(source, row, type, type->columns[i].name, err);
        }
    }
    return true;
}

bool records_read_json(const struct records_source *source, const struct record_type *type,
                       void **items, size_t *count, struct error *err)
{
    const cJSON *list = json_member(source->object, type->name);
    const cJSON *names = json_member(list, "columns");
    const cJSON *rows = json_member(list, "rows");
    *items = NULL;
    *count = 0;
    if (!list)
        return true;
    if (!cJSON_IsArray(names) || !cJSON_IsArray(rows)) {
        error_fill(err, "", 0, "should hold a list of columns and a list of rows");
        return blame(source, list, type, "", err);
    }
    if (source->is_foreign && cJSON_GetArraySize(rows) > MAX_PACK_ROWS) {
        error_fill(err, "", 0, "%s", bound_on_count("rows", MAX_PACK_ROWS).text);
        return blame(source, list, type, "", err);
    }
    int width = 0;
    const struct column **columns = (const struct column **)arena_zeroed(
        source->arena, (size_t)cJSON_GetArraySize(names) + 1, sizeof(const struct column *));
    for (const cJSON *name = names->child; name; name = name->next)
        columns[width++] = cJSON_IsString(name) ? record_column(type, name->valuestring) : NULL;
    size_t capacity = 0;
    for (const cJSON *row = rows->child; row; row = row->next, ++*count) {
        *items = alloc_grow(*items, &capacity, *count + 1, type->size);
        if (!read_row(source, type, columns, width, row, (char *)*items + *count * type->size, err))
            return false;
    }
    return true;
}

bool record_read_json(const struct records_source *source, const struct record_type *type,
                      void *out, struct error *err)
{
    void *items;
    size_t count;
    bool ok = records_read_json(source, type, &items, &count, err) &&
              (count == 1 ||
               error_at(err, source->document->file, 0, "%s should have one row", type->name));
    if (ok)
        memcpy(out, items, type->size);
    free(items);
    return ok;
}
