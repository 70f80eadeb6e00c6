/* Finds the built-in model that a Hugging Face id such as Qwen/Qwen3-32B-FP8 stands for. */
#ifndef SCENARIOS_HUB_ID_H
#define SCENARIOS_HUB_ID_H

#include "planner/catalog/catalog.h"

/* False if there is none. A format at the end of the id becomes the checkpoint's. */
bool hub_id_find(const struct catalog *catalog, const char *id, struct model *out);

#endif
