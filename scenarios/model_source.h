/* Finds a model's shape from what the user wrote for it: a name, a size or the path of a config. */
#ifndef SCENARIOS_MODEL_SOURCE_H
#define SCENARIOS_MODEL_SOURCE_H

#include "planner/catalog/catalog.h"

struct model_query {
    const struct catalog *catalog;
    /* A built-in name or its Hub id, a size such as "30B dense", or the path of a config.json. */
    const char *name;
    /* The file that named it, from whose folder a relative path starts; or "". */
    const char *beside;
    struct lines *notes; /* takes what was assumed, and owns the model's text */
};

bool model_find(const struct model_query *query, struct model *out, struct error *err);

#endif
