/* Writes indented JSON to a stream. Numbers arrive as digits, because cJSON's printing would round
 * amounts and hold a whole ranking in memory. `key` is NULL inside an array and at the top. */
#ifndef BASE_IO_JSON_WRITER_H
#define BASE_IO_JSON_WRITER_H

#include <stdio.h>

#include "base/text.h"

struct json_writer {
    FILE *stream;
    int depth;
    bool has_items; /* in the innermost open container */
};

void json_begin_object(struct json_writer *json, const char *key);
void json_end_object(struct json_writer *json);
void json_begin_array(struct json_writer *json, const char *key);
void json_end_array(struct json_writer *json);

void json_put_text(struct json_writer *json, const char *key, const char *text);
/* A number's digits, true or false. Nothing at all is written as null. */
void json_put_literal(struct json_writer *json, const char *key, const char *literal);
void json_put_whole(struct json_writer *json, const char *key, int64_t whole);
void json_put_number(struct json_writer *json, const char *key, double number, int decimals);
void json_put_lines(struct json_writer *json, const char *key, const struct lines *lines);

#endif
