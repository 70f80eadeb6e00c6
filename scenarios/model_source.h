/* From what a user writes for a model to its shape. */
#ifndef SCENARIOS_MODEL_SOURCE_H
#define SCENARIOS_MODEL_SOURCE_H

#include "planner/catalog.h"

/* The model's text is borrowed from the catalog. The error has no place. */
bool model_find(const struct catalog *catalog, const char *name, struct model *out,
                struct error *err);

#endif
