/* From what a user writes for a model to its shape. */
#ifndef SCENARIOS_MODEL_SOURCE_H
#define SCENARIOS_MODEL_SOURCE_H

#include "planner/catalog/catalog.h"

struct model_query {
    const struct catalog *catalog;
    const char
        *name; /* a built-in name, a size such as "30B dense", or the path of a config.json */
    const char
        *beside; /* the file that named it, from whose folder a relative path starts; or "" */
    struct lines *notes; /* takes what was assumed, and owns the model's text */
};

bool model_find(const struct model_query *query, struct model *out, struct error *err);

#endif
