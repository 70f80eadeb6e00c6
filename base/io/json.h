/* Strict reading of small JSON documents, with a line for every error. */
#ifndef BASE_IO_JSON_H
#define BASE_IO_JSON_H

#include <cjson/cJSON.h>

#include "base/error.h"
#include "base/text.h"

#define JSON_MAX_BYTES ((size_t)4 << 20)

struct json_document {
    const char *file; /* borrowed */
    const char *text; /* borrowed */
    cJSON *root;      /* an object */
    struct {
        struct json_place *items;
        size_t count;
        size_t capacity;
    } places;
};

/* Refuses trailing text, repeated keys, deep nesting and \u0000. Call json_close whatever it
 * returns. */
bool json_open(struct json_document *document, const char *file, const char *text,
               struct error *err);
void json_close(struct json_document *document);

/* A copy of `text` with null for each NaN and Infinity, which Python writes and JSON lacks. */
const char *json_without_python_numbers(const char *text, struct arena *arena);

/* The line on which `item` starts. */
long json_line(const struct json_document *document, const cJSON *item);
/* The member with exactly that name, or NULL if it is absent or null. */
const cJSON *json_member(const cJSON *object, const char *name);
/* Its text, or `otherwise` if it is absent or no string. */
const char *json_text_or(const cJSON *object, const char *name, const char *otherwise);

#endif
