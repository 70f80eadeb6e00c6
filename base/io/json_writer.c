#include "base/io/json_writer.h"

#include <inttypes.h>
#include <math.h>

static void write_string(FILE *stream, const char *text)
{
    const char *unwritten = text;
    putc('"', stream);
    while (*text) {
        const char *start = text;
        uint32_t c = text_next(&text);
        bool is_control = c < 0x20 || (c >= 0x7F && c < 0xA0) || c == TEXT_INVALID;
        if (!is_control && c != '"' && c != '\\')
            continue;
        fwrite(unwritten, 1, (size_t)(start - unwritten), stream);
        unwritten = text;
        if (is_control)
            fprintf(stream, "\\u%04x", c == TEXT_INVALID ? 0xFFFD : c);
        else
            fprintf(stream, "\\%c", (char)c);
    }
    fputs(unwritten, stream);
    putc('"', stream);
}

static void new_line(const struct json_writer *json)
{
    static const char indent[] = "\n                                ";
    fwrite(indent, 1, (size_t)int_min(1 + json->depth * 2, (int)sizeof indent - 1), json->stream);
}

static void begin_item(struct json_writer *json, const char *key)
{
    if (json->has_items)
        putc(',', json->stream);
    if (json->depth)
        new_line(json);
    if (key) {
        write_string(json->stream, key);
        fputs(": ", json->stream);
    }
    json->has_items = true;
}

static void begin_container(struct json_writer *json, const char *key, char bracket)
{
    begin_item(json, key);
    putc(bracket, json->stream);
    json->depth++;
    json->has_items = false;
}

static void end_container(struct json_writer *json, char bracket)
{
    json->depth--;
    if (json->has_items)
        new_line(json);
    putc(bracket, json->stream);
    json->has_items = true;
    if (!json->depth)
        putc('\n', json->stream);
}

void json_begin_object(struct json_writer *json, const char *key)
{
    begin_container(json, key, '{');
}

void json_end_object(struct json_writer *json)
{
    end_container(json, '}');
}

void json_begin_array(struct json_writer *json, const char *key)
{
    begin_container(json, key, '[');
}

void json_end_array(struct json_writer *json)
{
    end_container(json, ']');
}

void json_put_text(struct json_writer *json, const char *key, const char *text)
{
    begin_item(json, key);
    write_string(json->stream, text);
}

void json_put_literal(struct json_writer *json, const char *key, const char *literal)
{
    begin_item(json, key);
    fputs(literal[0] ? literal : "null", json->stream);
}

void json_put_whole(struct json_writer *json, const char *key, int64_t whole)
{
    json_put_literal(json, key, label_printf("%" PRId64, whole).text);
}

void json_put_number(struct json_writer *json, const char *key, double number, int decimals)
{
    json_put_literal(json, key,
                     isfinite(number) ? label_printf("%.*f", decimals, number).text : "");
}

void json_put_lines(struct json_writer *json, const char *key, const struct lines *lines)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < lines->count; i++)
        json_put_text(json, NULL, lines->items[i]);
    json_end_array(json);
}
