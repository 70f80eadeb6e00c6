/* Fetching the public feeds. Each is an import of its own, so one failure stops no other. */
#ifndef APP_PRICES_UPDATE_H
#define APP_PRICES_UPDATE_H

#include "app/prices/import.h"

struct update {
    struct texts names; /* of sources or providers; with none, all */
    struct update_request request;
    struct import_options options;
    bool skips_bad;
    bool is_dry;
};

struct update_outcome {
    bool is_failure;
    const char *verdict; /* skipped, failed, read or updated */
    struct error_text detail;
    size_t added;
    int import_id; /* 0 if nothing was stored */
};

/* The default update: every source in its usual regions, with the environment's mirror and key. */
struct update update_usual(struct date today, struct progress *progress);
bool update_check(const struct update *update, struct error *err);
bool update_wants(const struct update *update, const struct price_source *source);
/* `batch` is left with the notes and bad rows, for the caller to free. */
struct update_outcome app_update_source(struct app *app, const struct update *update,
                                        const struct price_source *source, struct batch *batch);

#endif
