/* What a user can do, written once for the command line and the screen. An app is an open store
 * with its catalog loaded and today's date; a result is one scenario ranked against it. */
#ifndef APP_APP_H
#define APP_APP_H

#include <stdatomic.h>

#include "planner/rank/ranking.h"

struct app {
    struct store *store;
    struct catalog catalog;   /* as the store was when the app was opened */
    struct catalog withdrawn; /* the quotes that have been changed or removed */
    struct calibration calibration;
    struct date today;
    /* NULL, or the packed plan whose catalog, calibration and date are in use in place of the
     * user's own (app/plans/packs.h). */
    struct pack *pack;
    struct date own_today; /* the user's, whatever a pack's is */
    char store_path[PATH_BYTES];
    struct trace_cache *traces; /* may be NULL */
    struct file_shelf *shelf;   /* of app/kept_files.h */
    struct watcher *watcher;    /* NULL, or what is told how far app_rank has got */
    const atomic_bool *stop; /* NULL, or a flag that makes app_rank fail at once when it is set */
};

/* NULL if the variable is unset or empty. */
const char *app_environment(const char *name);

/* Opens the store and loads its catalog. `store_path` and `today` may be NULL, for the
 * environment's value or the default. Call app_close whatever this returns. */
bool app_open(struct app *app, const char *store_path, const char *today, struct error *err);
/* The first and last steps of app_open, for callers that open the store in their own way:
 * finding the date and the store's path, and loading the catalog from the open store. */
bool app_locate(struct app *app, const char *store_path, const char *today, struct error *err);
bool app_load(struct app *app, struct error *err);
void app_close(struct app *app);
/* Gives a copy of an app, for another thread, a connection of its own. It still borrows the rest,
 * so end with app_disconnect, whatever this returns. */
bool app_connect(struct app *copy, struct error *err);
void app_disconnect(struct app *copy);
/* For a caller that must not wait. False if another process's lock bars that use of the store. */
enum store_use { STORE_READING, STORE_WRITING };
bool app_store_is_free(const struct app *app, enum store_use use, struct error *err);
/* Whether app_open would find a store, and not make one. */
bool app_has_store(const char *store_path);

/* `name` is a built-in name, a size or the path of a config. `notes` takes what was assumed, and
 * owns the model's text. */
bool app_find_model(const struct app *app, const char *name, struct model *out, struct lines *notes,
                    struct error *err);

/* A scenario and its ranking. It borrows the app's catalog. */
struct result {
    struct plan plan;
    struct ranking ranking;
    size_t first_trace_note; /* the plan's warnings that came from traces */
    size_t end_trace_note;
    int other_holders;
};

/* NULL after an error. Having no feasible option is not an error. */
struct result *app_rank(const struct app *app, const struct scenario *scenario,
                        enum ranking_depth depth, struct error *err);
/* The two steps of app_rank. app_prepare checks the scenario and reads the files that it names,
 * and leaves the ranking pending. result_rank takes over that result, which may be NULL, and
 * gives up once `stop` is set. */
struct result *app_prepare(const struct app *app, const struct scenario *scenario,
                           struct error *err);
struct result *result_rank(struct result *result, enum ranking_depth depth, const atomic_bool *stop,
                           struct error *err);
/* As app_prepare, but a request log that has changed is not read again, so that the screen can
 * show the plan at once. Never rank its result. */
struct result *app_prepare_to_show(const struct app *app, const struct scenario *scenario,
                                   struct error *err);
/* Finds the errors that app_rank would, without the time that ranking takes. */
bool app_check(const struct app *app, const struct scenario *scenario, struct error *err);
/* Takes another reference, which also ends with result_free. All references are on one thread. */
struct result *result_hold(struct result *result);
/* Accepts NULL. */
void result_free(struct result *result);

#endif
