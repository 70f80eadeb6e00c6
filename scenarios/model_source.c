#include "scenarios/model_source.h"

#include <string.h>

#include "base/io/file.h"
#include "base/io/json.h"
#include "planner/catalog/model.h"
#include "scenarios/hf/config.h"
#include "scenarios/hub_id.h"

/* The file that the name stands for, or NULL. A folder stands for the config.json in it. */
static const char *find_config(const struct model_query *query)
{
    const char *const besides[] = {query->beside, ""};
    const char *const endings[] = {"", "/config.json"};
    for (size_t i = 0; i < COUNT_OF(besides) * COUNT_OF(endings); i++) {
        struct buffer built = {0};
        file_add_beside(besides[i / 2], query->name, &built);
        buffer_printf(&built, "%s", endings[i % 2]);
        const char *path = buffer_finish(&built, &query->notes->arena);
        if (file_is_regular(path))
            return path;
    }
    return text_equal(query->name, "-") ? "-" : NULL;
}

/* The side file goes at the end of the config's text, so that whatever keeps that text keeps both,
 * and the config's lines keep their numbers. */
static bool add_side_file(const char *path, struct buffer *config, struct error *err)
{
    struct buffer side_path = {0};
    struct buffer side = {0};
    const char *end = strrchr(buffer_text(config), '}');
    bool ok = true;
    file_add_beside(path, HF_SIDE_KEY ".json", &side_path);
    if (end && strchr(config->bytes, ':') && file_is_regular(path) &&
        file_is_regular(side_path.bytes)) {
        struct json_document document = {0};
        ok = file_read_text(side_path.bytes, JSON_MAX_BYTES, &side, err) &&
             json_open(&document, side_path.bytes, buffer_text(&side), err);
        json_close(&document);
        config->length = (size_t)(end - config->bytes);
        buffer_printf(config, ", \"" HF_SIDE_KEY "\": %s}\n", buffer_text(&side));
    }
    buffer_free(&side);
    buffer_free(&side_path);
    return ok;
}

static bool read_config(const char *path, struct lines *notes, struct model *out, struct error *err)
{
    struct buffer text = {0};
    bool ok = file_read_text(path, JSON_MAX_BYTES, &text, err) && add_side_file(path, &text, err);
    const char *kept = buffer_finish(&text, &notes->arena);
    return ok && hf_config_read(path, kept, notes, out, err);
}

bool model_find(const struct model_query *query, struct model *out, struct error *err)
{
    const struct catalog *catalog = query->catalog;
    const struct model *known = catalog_model(catalog, query->name);
    if (known) {
        *out = *known;
        return true;
    }
    const char *path = find_config(query);
    if (path)
        return read_config(path, query->notes, out, err);
    if (hub_id_find(catalog, query->name, out))
        return true;
    if (text_ends_with(query->name, ".json"))
        return error_set(err, "there is no file '%.200s'", query->name);
    if (model_size_is_meant(query->name))
        return model_from_size(arena_text(&query->notes->arena, query->name, strlen(query->name)),
                               query->notes, out, err);
    struct suggestion near = {.typed = file_base_name(query->name)};
    for (size_t i = 0; i < catalog->models.count; i++)
        if (catalog_offers_model(catalog, &catalog->models.items[i]))
            suggestion_offer(&near, catalog->models.items[i].name);
    return error_set(err,
                     "unknown model '%.60s'; give a name from `gpuplan models`, a config.json or a "
                     "size such as '30B dense'%s",
                     query->name, suggestion_hint(&near).text);
}
