/* Adds offers from files to the store: all of them, or after an error none. */
#ifndef APP_IMPORT_H
#define APP_IMPORT_H

#include "app/app.h"

struct import_request {
    const char *const *paths;
    size_t path_count;
    const char *provider; /* may be NULL */
    struct date as_of;    /* may be blank */
};

struct import_count {
    size_t added;
    size_t repeated; /* already in the store */
};

/* `counts` has room for one for each path. The app's catalog is not reloaded. */
bool app_import(struct app *app, const struct import_request *request, struct import_count *counts,
                struct lines *notes, struct error *err);

#endif
