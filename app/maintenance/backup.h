/* Backing up and checking the store. Each takes an app from app_locate, and changes no store. */
#ifndef APP_MAINTENANCE_BACKUP_H
#define APP_MAINTENANCE_BACKUP_H

#include "app/app.h"

/* `place` is a new file, a folder, or NULL for the store's own folder. `path` gets the file's. */
bool app_back_up(const struct app *app, const char *place, struct buffer *path, struct error *err);

/* Start from {0}, and end with checkup_free. */
struct checkup {
    size_t plans;
    size_t approvals;
    size_t quotes;
    size_t imports;
    struct lines faults;   /* damage */
    struct lines warnings; /* what is whole, but needs seeing to */
};

/* False if the store is damaged or cannot be read. Leaves the app fit only to be closed. */
bool app_check_store(struct app *app, struct checkup *out, struct error *err);
void checkup_free(struct checkup *checkup);

#endif
