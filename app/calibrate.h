/* Storing the user's own measurements, and taking them back. The app sees a change when next
 * opened. */
#ifndef APP_CALIBRATE_H
#define APP_CALIBRATE_H

#include "app/history.h"
#include "app/runs_file.h"

struct import_count {
    size_t added;
    size_t repeated; /* already in the store */
};

/* Stores every run, with the shapes that they use, or after an error none. */
bool app_calibrate(struct app *app, const struct runs_file *runs, struct import_count *count,
                   struct error *err);
/* Removes the runs stored last. `undone` gets a line about them. */
bool app_undo_calibration(struct app *app, struct buffer *undone, struct error *err);

/* Fills `app->calibration` by predicting each stored run with the current model. app_open calls
 * it. */
bool app_load_calibration(struct app *app, struct error *err);
/* Adds a line for each run that is so far from the estimate that the user should confirm it. */
void app_doubt_runs(const struct runs_file *runs, struct lines *out);

#endif
