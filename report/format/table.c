#include "report/format/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    free(table->values.items);
    arena_free(&table->arena);
}

static void add_cell(struct table *table, struct table_value value, const char *text)
{
    const char *cell = text[0] ? arena_text(&table->arena, text, strlen(text)) : "";
    LIST_APPEND(&table->cells, cell);
    LIST_APPEND(&table->values, value);
}

static void add_words(struct table *table, struct table_value value, const char *format,
                      va_list args) PRINTF_LIKE(3, 0);
static void add_words(struct table *table, struct table_value value, const char *format,
                      va_list args)
{
    const char *cell = arena_vprintf(&table->arena, format, args);
    LIST_APPEND(&table->cells, cell);
    LIST_APPEND(&table->values, value);
}

void table_add(struct table *table, const char *text)
{
    add_cell(table, (struct table_value){TABLE_TEXT}, text);
}

void table_addf(struct table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_words(table, (struct table_value){TABLE_TEXT}, format, args);
    va_end(args);
}

void table_add_worded(struct table *table, double number, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_words(table, (struct table_value){TABLE_WORDED, .number = number}, format, args);
    va_end(args);
}

void table_add_count(struct table *table, int64_t count)
{
    add_cell(table, (struct table_value){TABLE_COUNT, .whole = count},
             label_printf("%" PRId64, count).text);
}

static void add_finite(struct table *table, double number, int decimals, struct label shown)
{
    if (isfinite(number))
        add_cell(table, (struct table_value){TABLE_NUMBER, decimals, .number = number}, shown.text);
    else
        table_add(table, "");
}

void table_add_number(struct table *table, double number, int decimals)
{
    add_finite(table, number, decimals, label_printf("%.*f", decimals, number));
}

void table_add_grouped(struct table *table, double number, int decimals)
{
    add_finite(table, number, decimals, number_grouped(number, decimals));
}

void table_add_share(struct table *table, double share, int decimals)
{
    add_finite(table, share, decimals + 2, label_printf("%.*f%%", decimals, 100 * share));
}

void table_add_change(struct table *table, double share, int decimals)
{
    add_finite(table, share, decimals + 2, label_printf("%+.*f%%", decimals, 100 * share));
}

void table_add_significant(struct table *table, double number, int digits)
{
    if (isfinite(number))
        add_cell(table, (struct table_value){TABLE_NUMBER, .digits = digits, .number = number},
                 label_printf("%.*g", digits, number).text);
    else
        table_add(table, "");
}

void table_add_number_as(struct table *table, double number, struct label (*show)(double))
{
    add_finite(table, number, BLANK, show(number));
}

void table_add_cents(struct table *table, int64_t cents)
{
    table_add_cents_as(table, cents, money_cents_compact);
}

void table_add_cents_as(struct table *table, int64_t cents, struct label (*show)(int64_t))
{
    add_cell(table, (struct table_value){TABLE_CENTS, .whole = cents}, show(cents).text);
}

void table_add_micros(struct table *table, int64_t micros)
{
    if (micros == BLANK)
        table_add(table, "");
    else
        add_cell(table, (struct table_value){TABLE_MICROS, .whole = micros},
                 money_micros_plain(micros).text);
}

void table_add_date(struct table *table, struct date date)
{
    add_cell(table, (struct table_value){date.day ? TABLE_DATE : TABLE_TEXT, .whole = date.day},
             date_label(date).text);
}

void table_add_month(struct table *table, struct month month)
{
    add_cell(table, (struct table_value){TABLE_DATE, .whole = month_first_day(month).day},
             month_label(month).text);
}

void table_add_copy(struct table *table, const struct table *from, size_t row, size_t column)
{
    add_cell(table, table_value(from, row, column), table_cell(from, row, column));
}

void table_add_joined(struct table *table, const struct lines *lines, const char *separator)
{
    struct buffer joined = {0};
    for (size_t i = 0; i < lines->count; i++)
        buffer_join(&joined, separator, lines->items[i]);
    table_add(table, buffer_text(&joined));
    buffer_free(&joined);
}

void table_add_member(struct table *table, const struct column *column, const void *record)
{
    struct value value = record_get(column, record);
    if (value.is_blank || value.text[0])
        table_add(table, value.text);
    else if (column->type == COLUMN_MONEY)
        table_add_micros(table, value.whole);
    else if (column->type == COLUMN_DATE)
        table_add_date(table, (struct date){(int)value.whole});
    else if (column->type == COLUMN_NUMBER || column->type == COLUMN_SHARE)
        table_add_number_as(table, value.number, number_exact);
    else
        table_add_count(table, value.whole);
}

void table_add_record(struct table *table, const struct record_type *type, const void *record)
{
    for (size_t i = 0; i < type->column_count; i++)
        table_add_member(table, &type->columns[i], record);
}

size_t table_rows(const struct table *table)
{
    return table->cells.count / table->column_count;
}

const char *table_cell(const struct table *table, size_t row, size_t column)
{
    return table->cells.items[row * table->column_count + column];
}

struct table_value table_value(const struct table *table, size_t row, size_t column)
{
    return table->values.items[row * table->column_count + column];
}

double table_number(const struct table *table, size_t row, size_t column)
{
    struct table_value value = table_value(table, row, column);
    switch (value.type) {
    case TABLE_WORDED:
    case TABLE_NUMBER:
        return value.number;
    case TABLE_COUNT:
    case TABLE_DATE:
        return (double)value.whole;
    case TABLE_CENTS:
        return (double)value.whole / 100;
    case TABLE_MICROS:
        return (double)value.whole / MICROS_PER_USD;
    case TABLE_TEXT:
        break;
    }
    return NAN;
}

bool table_is_figure(const struct table *table, size_t row, size_t column)
{
    enum table_value_type type = table_value(table, row, column).type;
    return table->columns[column].is_number && type != TABLE_TEXT && type != TABLE_WORDED &&
           type != TABLE_DATE;
}
