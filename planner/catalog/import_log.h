/* The changes that made the user's catalog, as `gpuplan imports` lists them. */
#ifndef PLANNER_CATALOG_IMPORT_LOG_H
#define PLANNER_CATALOG_IMPORT_LOG_H

#include "base/text/date.h"

struct import_entry {
    int id;
    struct date made_on;
    const char *action; /* import, update, calibrate, add, change or remove */
    const char *subject;
    int rows_added;
    int rows_retired;
};

/* Start from {0}, and end with import_log_free. Oldest first. */
struct import_log {
    struct import_entry *items;
    size_t count;
    size_t capacity;
    struct arena text;
};

void import_log_free(struct import_log *log);

#endif
