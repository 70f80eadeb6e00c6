/* `gpuplan check`: reads all that a copy of the store holds, and lists what is damaged. */
#ifndef APP_MAINTENANCE_CHECK_H
#define APP_MAINTENANCE_CHECK_H

#include "app/app.h"

/* Start from {0}, and end with checkup_free. */
struct checkup {
    size_t plans;
    size_t approvals;
    size_t quotes;
    size_t imports;
    struct lines faults;   /* damage */
    struct lines warnings; /* what is whole, but needs seeing to */
};

/* Takes an app from app_locate, and leaves it fit only to be closed. False if the store is
 * damaged or cannot be read. */
bool app_check_store(struct app *app, struct checkup *out, struct error *err);
void checkup_free(struct checkup *checkup);

#endif
