/* What a user can do, written once for the command line and the screen. */
#ifndef APP_APP_H
#define APP_APP_H

#include <stdatomic.h>

#include "planner/rank/ranking.h"

struct app {
    struct store *store;
    struct catalog catalog; /* as the store was when the app was opened */
    struct calibration calibration;
    struct date today;
    /* NULL, or the packed plan that the three above came from in place of the store
     * (app/plans/packs.h)
     */
    struct pack *pack;
    struct date own_today; /* the user's, whatever a pack's is */
    char store_path[PATH_BYTES];
    struct trace_cache *traces; /* may be NULL */
    const atomic_bool *stop; /* NULL, or a flag that makes app_rank fail at once when it is set */
};

/* NULL if the variable is unset or empty. */
const char *app_environment(const char *name);

/* Either text may be NULL, for the environment's value or the usual one. Call app_close whatever
 * this returns. */
bool app_open(struct app *app, const char *store_path, const char *today, struct error *err);
/* Its first and last steps: finding the date and the store's path, and reading the open store. */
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
/* Its two steps. After the first the ranking is pending. The second takes over the first's result,
 * which may be NULL, and gives up once `stop` is set. */
struct result *app_prepare(const struct app *app, const struct scenario *scenario,
                           struct error *err);
struct result *result_rank(struct result *result, enum ranking_depth depth, const atomic_bool *stop,
                           struct error *err);
/* The first step with request logs as they were last read. Never rank its result. */
struct result *app_prepare_to_show(const struct app *app, const struct scenario *scenario,
                                   struct error *err);
/* The errors of app_rank, without the time that ranking takes. */
bool app_check(const struct app *app, const struct scenario *scenario, struct error *err);
/* Whether it has request logs yet to be read, which could take a tenth of a second. */
bool app_has_long_reading(const struct app *app, const struct scenario *scenario);
/* Adds a holder, who also calls result_free. All holders are on one thread. */
struct result *result_hold(struct result *result);
/* Accepts NULL. */
void result_free(struct result *result);

#endif
