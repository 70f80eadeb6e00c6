#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/io/print.h"

enum { USUAL_WIDTH = 80, NARROWEST = 60, WIDEST = 160 };

int print_width(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return USUAL_WIDTH;
    return int_max(NARROWEST, int_min(WIDEST, size.ws_col));
}

static void print_line(const char *lead, const char *text, FILE *stream)
{
    struct buffer line = {0};
    buffer_printf(&line, "%s%s", lead, text);
    while (line.length && line.bytes[line.length - 1] == ' ')
        line.bytes[--line.length] = '\0';
    text_make_printable(line.bytes);
    fprintf(stream, "%s\n", line.bytes);
    buffer_free(&line);
}

void print_lines(struct lines *lines, FILE *stream)
{
    for (size_t i = 0; i < lines->count; i++)
        print_line("", lines->items[i], stream);
    lines_free(lines);
}

void print_table(struct table *table, enum output_format format)
{
    if (format == OUTPUT_CSV) {
        table_write_csv(table, stdout);
    } else if (format == OUTPUT_JSON) {
        struct json_writer json = {.stream = stdout};
        json_begin_object(&json, NULL);
        table_write_json(table, &json);
        json_end_object(&json);
    } else {
        struct lines lines = {0};
        table_to_lines(table, print_width(), &lines);
        print_lines(&lines, stdout);
    }
    table_free(table);
}

void print_table_sideways(struct table *table, enum output_format format)
{
    if (format != OUTPUT_TABLE) {
        print_table(table, format);
        return;
    }
    struct lines lines = {0};
    table_to_lines_sideways(table, print_width(), &lines);
    print_lines(&lines, stdout);
    table_free(table);
}

void print_notes(const struct lines *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        print_line("gpuplan: warning: ", notes->items[i], stderr);
}

void print_message(const char *text)
{
    print_line("", text, stderr);
}

enum exit_code print_error(const struct error *err)
{
    print_line("gpuplan: ", error_describe(err).text, stderr);
    return EXIT_FAILED;
}
