/* A table as CSV and as JSON, where a figure is written in full and without decoration. */
#include "base/io/file.h"
#include "base/text/money.h"
#include "base/text/number.h"
#include "report/format/table.h"
#include <inttypes.h>
#include <string.h>

const char *const csv_dialect_names[] = {"plain", "excel", "excel-europe", NULL};

static const struct csv_marks {
    const char *start;
    const char *between;
    const char *line_end;
    char decimal;
} csv_marks[CSV_DIALECT_COUNT] = {[CSV_PLAIN] = {"", ",", "\n", '.'},
                                  [CSV_EXCEL] = {"\uFEFF", ",", "\r\n", '.'},
                                  [CSV_EXCEL_EUROPE] = {"\uFEFF", ";", "\r\n", ','}};

static struct label plain_figure(struct table_value value)
{
    if (value.type == TABLE_CENTS)
        return money_cents_plain(value.whole);
    if (value.type == TABLE_MICROS)
        return money_micros_plain(value.whole);
    if (value.type == TABLE_COUNT)
        return label_printf("%" PRId64, value.whole);
    if (value.digits)
        return label_printf("%.*g", value.digits, value.number);
    return value.decimals == BLANK ? number_exact(value.number)
                                   : label_printf("%.*f", value.decimals, value.number);
}

static void write_csv_text(const char *text, FILE *stream)
{
    struct buffer cell = {0};
    buffer_add(&cell, text, strlen(text));
    text_make_printable(cell.bytes);
    char first = cell.bytes[strspn(cell.bytes, " ")];
    const char *quote = strpbrk(cell.bytes, ",;\"") ? "\"" : "";
    fputs(quote, stream);
    fputs(first && strchr("=+-@", first) ? "'" : "", stream);
    for (const char *c = cell.bytes; *c; c++) {
        if (*c == '"')
            putc('"', stream);
        putc(*c, stream);
    }
    fputs(quote, stream);
    buffer_free(&cell);
}

static void write_csv_figure(struct table_value value, char decimal, FILE *stream)
{
    struct label figure = plain_figure(value);
    char *point = strchr(figure.text, '.');
    if (point)
        *point = decimal;
    fputs(figure.text, stream);
}

void table_write_csv(const struct table *table, FILE *stream)
{
    const struct csv_marks *marks = &csv_marks[table->dialect];
    fputs(marks->start, stream);
    for (size_t line = 0; line <= table_rows(table); line++) {
        for (size_t c = 0; c < table->column_count; c++) {
            if (line && table_is_figure(table, line - 1, c))
                write_csv_figure(table_value(table, line - 1, c), marks->decimal, stream);
            else
                write_csv_text(line ? table_cell(table, line - 1, c) : table->columns[c].name,
                               stream);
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
    for (size_t c = 0; c < table->column_count; c++) {
        const char *key = table->columns[c].name;
        const char *text = table_cell(table, row, c);
        if (table_is_figure(table, row, c))
            json_put_literal(json, key, plain_figure(table_value(table, row, c)).text);
        else if (table->columns[c].is_number && !text[0])
            json_put_literal(json, key, "");
        else
            json_put_text(json, key, text);
    }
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
