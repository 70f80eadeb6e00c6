/* `gpuplan backup`: chooses where a copy of the store goes, and writes it. */
#ifndef APP_MAINTENANCE_BACKUP_H
#define APP_MAINTENANCE_BACKUP_H

#include "app/app.h"

/* Takes an app from app_locate. `place` is a new file, a folder, or NULL for the folder of the
 * store. `path` gets the name of the file that was written. */
bool app_back_up(const struct app *app, const char *place, struct buffer *path, struct error *err);

#endif
