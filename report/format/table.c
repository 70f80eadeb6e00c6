#include "report/format/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/file.h"

const char *const csv_dialect_names[] = {"plain", "excel", "excel-europe", NULL};

static const struct csv_marks {
    const char *start;
    const char *between;
    const char *line_end;
    char decimal;
} csv_marks[CSV_DIALECT_COUNT] = {[CSV_PLAIN] = {"", ",", "\n", '.'},
                                  [CSV_EXCEL] = {"\uFEFF", ",", "\r\n", '.'},
                                  [CSV_EXCEL_EUROPE] = {"\uFEFF", ";", "\r\n", ','}};

struct table table_new(const char *name, const struct table_column *columns, size_t count)
{
    struct table table = {.name = name, .column_count = count};
    table.columns = arena_copy(&table.arena, columns, count, sizeof *columns);
    return table;
}

struct table table_for_records(const struct record_type *type, const struct table_column *extra,
                               size_t extra_count)
{
    struct table table = {.name = type->name, .column_count = type->column_count + extra_count};
    struct table_column *columns = arena_zeroed(&table.arena, table.column_count, sizeof *columns);
    for (size_t i = 0; i < type->column_count; i++) {
        columns[i] = (struct table_column){.name = type->columns[i].name,
                                           .is_number = column_is_number(&type->columns[i])};
    }
    for (size_t i = 0; i < extra_count; i++)
        columns[type->column_count + i] = extra[i];
    table.columns = columns;
    return table;
}

void table_add_column(struct table *table, struct table_column column)
{
    struct table_column *columns =
        arena_zeroed(&table->arena, table->column_count + 1, sizeof *columns);
    for (size_t i = 0; i < table->column_count; i++)
        columns[i] = table->columns[i];
    column.name = arena_text(&table->arena, column.name, strlen(column.name));
    columns[table->column_count++] = column;
    table->columns = columns;
}

void table_free(struct table *table)
{
    free(table->cells.items);
    arena_free(&table->arena);
}

void table_add(struct table *table, const char *text)
{
    const char *cell = text[0] ? arena_text(&table->arena, text, strlen(text)) : "";
    LIST_APPEND(&table->cells, cell);
}

void table_addf(struct table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *cell = arena_vprintf(&table->arena, format, args);
    va_end(args);
    LIST_APPEND(&table->cells, cell);
}

void table_add_joined(struct table *table, const struct lines *lines, const char *separator)
{
    struct buffer joined = {0};
    for (size_t i = 0; i < lines->count; i++)
        buffer_join(&joined, separator, lines->items[i]);
    table_add(table, buffer_text(&joined));
    buffer_free(&joined);
}

void table_add_record(struct table *table, const struct record_type *type, const void *record)
{
    struct label scratch;
    for (size_t i = 0; i < type->column_count; i++)
        table_add(table, record_format(&type->columns[i], record, &scratch));
}

size_t table_rows(const struct table *table)
{
    return table->cells.count / table->column_count;
}

const char *table_cell(const struct table *table, size_t row, size_t column)
{
    return table->cells.items[row * table->column_count + column];
}

static void write_csv_cell(const char *text, bool is_number, char decimal, FILE *stream)
{
    struct buffer cell = {0};
    buffer_add(&cell, text, strlen(text));
    text_make_printable(cell.bytes);
    char first = cell.bytes[strspn(cell.bytes, " ")];
    bool is_formula = !is_number && first && strchr("=+-@", first);
    bool is_quoted = strpbrk(cell.bytes, ",;\"") != NULL;
    fputs(is_quoted ? "\"" : "", stream);
    fputs(is_formula ? "'" : "", stream);
    for (const char *c = cell.bytes; *c; c++) {
        if (*c == '"')
            putc('"', stream);
        putc(is_number && *c == '.' ? decimal : *c, stream);
    }
    fputs(is_quoted ? "\"" : "", stream);
    buffer_free(&cell);
}

void table_write_csv(const struct table *table, FILE *stream)
{
    const struct csv_marks *marks = &csv_marks[table->dialect];
    fputs(marks->start, stream);
    for (size_t row = 0; row <= table_rows(table); row++) {
        for (size_t c = 0; c < table->column_count; c++) {
            const struct table_column *column = &table->columns[c];
            write_csv_cell(row ? table_cell(table, row - 1, c) : column->name,
                           row && column->is_number, marks->decimal, stream);
            fputs(c + 1 < table->column_count ? marks->between : marks->line_end, stream);
        }
    }
}

bool table_save_csv(const struct table *table, const char *path, struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    table_write_csv(table, output.stream);
    return output_commit(&output, err);
}

void table_write_json_members(const struct table *table, size_t row, struct json_writer *json)
{
    for (size_t c = 0; c < table->column_count; c++)
        (table->columns[c].is_number ? json_put_literal : json_put_text)(
            json, table->columns[c].name, table_cell(table, row, c));
}

void table_write_json(const struct table *table, struct json_writer *json)
{
    json_begin_array(json, table->name);
    for (size_t row = 0; row < table_rows(table); row++) {
        json_begin_object(json, NULL);
        table_write_json_members(table, row, json);
        json_end_object(json);
    }
    json_end_array(json);
}
