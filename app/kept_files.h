/* What a saved plan keeps of the files that it names: each model config whole, and the summary of
 * each request log. The store holds them as one JSON document beside the plan's scenario.
 *
 * A scenario is copied freely and owns nothing, so it carries only a key, and the document stays on
 * the app's shelf. A file that the document lacks is read from the disk. */
#ifndef APP_KEPT_FILES_H
#define APP_KEPT_FILES_H

#include "app/frozen_scenario.h"
#include "planner/plan/stored_plan.h"
#include "scenarios/trace.h"

/* It never changes once it is on the shelf, and lasts as long as the shelf. */
struct kept_files {
    uint64_t key;
    const char *text;              /* the document; empty if there are no files */
    struct frozen_scenario models; /* only its configs and its arena are used */
    struct kept_traces traces;
    struct kept_files *older;
};

/* Threads may share one. */
struct file_shelf *file_shelf_new(void);
void file_shelf_free(struct file_shelf *shelf);

/* Never NULL. */
const struct kept_files *kept_files_of(const struct app *app, const struct scenario *scenario);
/* Whether the scenario has a copy of the config or log that it calls `name`. */
bool kept_files_hold(const struct app *app, const struct scenario *scenario, const char *name);

/* The plan's scenario, with its files. */
bool kept_files_open(const struct app *app, const struct stored_plan *plan, struct scenario *out,
                     struct error *err);
/* The same for a frozen scenario. */
bool kept_files_thaw(const struct app *app, const struct frozen_scenario *frozen,
                     struct scenario *out, struct error *err);

/* Has the scenario keep just the files that it names, reading those of which it has no copy. After
 * an error, which names a file that cannot be read, it still keeps the others. */
bool kept_files_take(const struct app *app, struct scenario *scenario, struct error *err);
/* The same, but it also reads again each file that is still there. `said` gets a line for each
 * that has changed or gone. After an error the scenario is as it was. */
bool kept_files_refresh(const struct app *app, struct scenario *scenario, struct lines *said,
                        struct error *err);

/* Adds a warning for each file that is there and no longer says what was kept. With `reads_no_log`
 * it goes by what the logs said when they were last read. */
void kept_files_warn(const struct app *app, const struct scenario *scenario, bool reads_no_log,
                     struct lines *warnings);
/* An error if the scenario would mean something else without its copies. */
bool kept_files_check_needless(const struct app *app, const struct scenario *scenario,
                               struct error *err);

/* Format 4 kept no files. These take in what is still there, for one plan that is open as
 * `scenario` or for all. If the store is busy or read-only, that is left for another time. */
void kept_files_complete(const struct app *app, const struct stored_plan *plan,
                         struct scenario *scenario);
void kept_files_complete_all(const struct app *app);

#endif
