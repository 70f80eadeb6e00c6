#include "scenarios/model_source.h"

bool model_find(const struct catalog *catalog, const char *name, struct model *out,
                struct error *err)
{
    const struct model *known = catalog_model(catalog, name);
    if (known) {
        *out = *known;
        return true;
    }
    struct suggestion near = {.typed = name};
    for (size_t i = 0; i < catalog->models.count; i++)
        suggestion_offer(&near, catalog->models.items[i].name);
    return error_set(err, "unknown model '%.60s' (`gpuplan models` lists them)%s", name,
                     suggestion_hint(&near).text);
}
