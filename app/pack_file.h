/* A packed plan: one file with a plan and the whole catalog that ranks it. docs/store.md describes
 * the format. */
#ifndef APP_PACK_FILE_H
#define APP_PACK_FILE_H

#include "app/frozen_scenario.h"

#define PACK_EXTENSION ".gpuplan"

/* Start from {0}, and end with pack_free. */
struct pack {
    char path[PATH_BYTES];
    struct frozen_scenario plan;
    struct catalog rows; /* as stored, and not linked */
};

/* Whether the file is a packed plan, by its extension or its first bytes. */
bool pack_is_at(const char *path);
/* The file's text, which the caller frees. */
char *pack_text(const struct pack *pack);
/* Call pack_free whatever these return. */
bool pack_parse(const char *path, const char *text, struct pack *out, struct error *err);
bool pack_read(const char *path, struct pack *out, struct error *err);
void pack_free(struct pack *pack);

#endif
