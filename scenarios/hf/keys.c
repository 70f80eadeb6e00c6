#include "scenarios/hf/keys.h"

#include <math.h>
#include <string.h>

#define MAX_SIZE 1e7

static const cJSON *member_as(const cJSON *object, const char *prefix, const char *names,
                              const char *suffix)
{
    for (size_t length; object && (length = strcspn(names, " ")) > 0;
         names += length + (names[length] == ' ')) {
        const cJSON *item =
            json_member(object, label_printf("%s%.*s%s", prefix, (int)length, names, suffix).text);
        if (item)
            return item;
    }
    return NULL;
}

const cJSON *hf_member(const cJSON *object, const char *names)
{
    return member_as(object, "", names, "");
}

/* Layers are keyed by number, with or without leading zeros. */
static const cJSON *overrides_of(const struct hf_config *c)
{
    const cJSON *all = hf_member(c->keys, "per_layer_config");
    if (cJSON_IsArray(all))
        return cJSON_GetArrayItem(all, c->layer.number);
    int n = c->layer.number;
    return hf_member(all, label_printf("%d %02d %03d", n, n, n).text);
}

static const cJSON *find_for_layer(const struct hf_config *c, const char *names)
{
    const cJSON *item = hf_member(overrides_of(c), names);
    item = item ? item : member_as(c->keys, "", names, "_per_layer");
    if (!item && c->layer.mixer == MIXER_WINDOW) {
        item = member_as(c->keys, "swa_", names, "");
        item = item ? item : hf_member(hf_member(c->keys, "attention_other_setting"), names);
    }
    return item;
}

const cJSON *hf_list(const struct hf_config *c, const char *names)
{
    const cJSON *const places[] = {c->keys, hf_member(c->keys, "attn_config"),
                                   hf_member(c->keys, "ffn_config"), c->defaults};
    const cJSON *item = c->layer.number == BLANK ? NULL : find_for_layer(c, names);
    for (size_t i = 0; !item && i < COUNT_OF(places); i++)
        item = hf_member(places[i], names);
    return item;
}

const cJSON *hf_item(struct hf_config *c, const char *names)
{
    const cJSON *item = hf_list(c, names);
    if (!cJSON_IsArray(item) || c->layer.number == BLANK)
        return item;
    if (cJSON_GetArraySize(item) < c->layer_count)
        hf_refuse(c, item, "%s should list each of its %d layers", item->string, c->layer_count);
    return cJSON_GetArrayItem(item, c->layer.number);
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

int hf_whole_of(struct hf_config *c, const cJSON *item, int if_absent)
{
    struct decimal quoted;
    struct error ignored;
    if (!item || cJSON_IsNull(item))
        return if_absent;
    double value = cJSON_IsNumber(item) ? item->valuedouble : -1;
    if (cJSON_IsString(item) && decimal_parse(item->valuestring, DECIMAL_POINT, &quoted, &ignored))
        value = decimal_value(quoted);
    if (value >= 0 && value <= MAX_SIZE && value == floor(value))
        return (int)value;
    hf_refuse(c, item, "%s should be one whole number from 0 to 10,000,000",
              item->string ? item->string : "each entry of this list");
    return 1;
}

int hf_whole(struct hf_config *c, const char *names, int if_absent)
{
    return hf_whole_of(c, hf_item(c, names), if_absent);
}

int hf_required(struct hf_config *c, const char *names)
{
    int value = hf_whole(c, names, 0);
    if (value < 1)
        hf_refuse(c, hf_list(c, names), "it has no %.*s", (int)strcspn(names, " "), names);
    return int_max(1, value);
}

bool hf_flag(struct hf_config *c, const char *names)
{
    return cJSON_IsTrue(hf_item(c, names));
}

const char *hf_text(struct hf_config *c, const char *names)
{
    const cJSON *item = hf_item(c, names);
    return cJSON_IsString(item) ? item->valuestring : "";
}

bool hf_list_holds(const cJSON *list, int number)
{
    for (const cJSON *entry = list ? list->child : NULL; entry; entry = entry->next)
        if (cJSON_IsNumber(entry) && entry->valuedouble == number)
            return true;
    return false;
}

const cJSON *hf_block(const struct hf_config *c, const char *part)
{
    return hf_member(cJSON_GetArrayItem(hf_member(c->keys, "block_configs"), c->layer.number),
                     part);
}
