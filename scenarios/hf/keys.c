#include "scenarios/hf/keys.h"

#include <math.h>
#include <string.h>

#define MAX_SIZE 1e7

const cJSON *hf_item(const cJSON *object, const char *names)
{
    for (size_t length; (length = strcspn(names, " ")) > 0;
         names += length + (names[length] == ' ')) {
        const cJSON *item = json_member(object, label_printf("%.*s", (int)length, names).text);
        if (item)
            return item;
    }
    return NULL;
}

void hf_refuse(struct hf_config *c, const cJSON *item, const char *format, ...)
{
    if (c->has_failed)
        return;
    va_list args;
    va_start(args, format);
    const char *cause = arena_vprintf(&c->notes->arena, format, args);
    va_end(args);
    error_fill(c->err, c->document.file, item ? json_line(&c->document, item) : 0,
               "cannot size this %.40s%smodel: %s", c->type, c->type[0] ? " " : "", cause);
    c->has_failed = true;
}

int hf_whole_in(struct hf_config *c, const cJSON *object, const char *names, int if_absent)
{
    const cJSON *item = hf_item(object, names);
    struct decimal quoted;
    struct error ignored;
    if (!item)
        return if_absent;
    double value = cJSON_IsNumber(item) ? item->valuedouble : -1;
    if (cJSON_IsString(item) && decimal_parse(item->valuestring, DECIMAL_POINT, &quoted, &ignored))
        value = decimal_value(quoted);
    if (value >= 0 && value <= MAX_SIZE && value == floor(value))
        return (int)value;
    hf_refuse(c, item, "%s should be one whole number from 0 to 10,000,000", item->string);
    return 1;
}

int hf_whole(struct hf_config *c, const char *names, int if_absent)
{
    return hf_whole_in(c, c->keys, names, if_absent);
}

int hf_required(struct hf_config *c, const char *names)
{
    int value = hf_whole(c, names, 0);
    if (value < 1)
        hf_refuse(c, hf_item(c->keys, names), "it has no %.*s", (int)strcspn(names, " "), names);
    return int_max(1, value);
}

bool hf_flag(const struct hf_config *c, const char *names)
{
    return cJSON_IsTrue(hf_item(c->keys, names));
}

const char *hf_text(const struct hf_config *c, const char *names)
{
    const cJSON *item = hf_item(c->keys, names);
    return cJSON_IsString(item) ? item->valuestring : "";
}
