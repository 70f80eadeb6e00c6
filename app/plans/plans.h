/* Plans that are kept, in the store or in files: finding, saving and arranging them. */
#ifndef APP_PLANS_PLANS_H
#define APP_PLANS_PLANS_H

#include "app/app.h"
#include "planner/plan/stored_plan.h"

/* Where a plan is kept. Both names are empty for an example or a new plan. */
struct plan_location {
    char path[PATH_BYTES];
    char name[NAME_BYTES]; /* in the store */
    int revision;          /* as last read or written; of a file, a hash. 0 if there was none */
};

/* Its path or its name; empty if it has neither. */
const char *plan_location_text(const struct plan_location *location);
/* A file if `text` ends in .json or holds a slash, and otherwise a name in the store. */
bool plan_location_parse(const char *text, struct plan_location *out, struct error *err);
/* The same, but a file is an error. */
bool plan_location_parse_name(const char *text, struct plan_location *out, struct error *err);

/* `name` is a file, else a saved or approved plan, else an example. A packed file must be the one
 * that the app is in. As scenario_load, it checks no further. */
bool plans_load(const struct app *app, const char *name, struct scenario *out,
                struct plan_location *location, struct error *err);
/* The same, then changed as by --set. With a NULL name it is the first example. */
bool plans_load_changed(const struct app *app, const char *name, struct texts assignments,
                        struct scenario *out, struct plan_location *location, struct error *err);
/* Adds every plan in the store; the approved ones without their documents. */
bool plans_list(const struct app *app, struct stored_plans *saved,
                struct stored_approvals *approved, struct error *err);
void plans_list_free(struct stored_plans *saved, struct stored_approvals *approved);
/* Adds the saved plan to `out`. It is an error if there is none. */
bool plans_find(const struct app *app, const char *name, struct stored_plans *out,
                struct error *err);
/* An error if a saved plan has this name. */
bool plans_check_free(const struct app *app, const char *name, struct error *err);

/* The scenario as JSON to keep at `location`, which the caller frees. A model config or a trace
 * that would not be found from there gets its full path. */
char *plans_text(const struct app *app, const struct scenario *scenario,
                 const struct plan_location *location);

/* What the store keeps beside that text, which lasts as long as the app. After an error, which
 * names a file that cannot be read, `out` has the others. */
bool plans_files(const struct app *app, const struct scenario *scenario, const char **out,
                 struct error *err);

enum saving { SAVING_FAILED, SAVING_CLASHED, SAVING_DONE };
/* Saves the scenario, unless what is at `location` has changed since `location->revision`: that
 * is a clash, and nothing is written. Unless it fails, `location` gets the revision that is
 * there now, so a second call overwrites the other version. */
enum saving plans_save(const struct app *app, const struct scenario *scenario,
                       struct plan_location *location, struct error *err);

/* Takes one plan out of the store and puts another in, both or neither. Either may be NULL, so this
 * copies, renames and deletes, and swapping the two takes it back. It is an error if `gone` has
 * been saved since it was read, or the name of `added` is taken. */
bool plans_exchange(const struct app *app, const struct stored_plan *gone,
                    struct stored_plan *added, struct error *err);

#endif
