/* Storing the user's own measurements, and taking them back. The app sees a change when next
 * opened. */
#ifndef APP_CALIBRATE_H
#define APP_CALIBRATE_H

#include "app/import.h"
#include "scenarios/runs_file.h"

/* Stores every run, with the shapes that they use, or after an error none. */
bool app_calibrate(struct app *app, const struct runs_file *runs, struct import_count *count,
                   struct error *err);
/* Removes the runs stored last. `file` gets their file's name, or nothing if there were none. */
bool app_undo_calibration(struct app *app, struct buffer *file, struct error *err);

/* Compares the stored runs with today's model. app_open calls it. */
bool app_load_calibration(struct app *app, struct error *err);

#endif
