/* Unsaved work, in private files beside the store.
 *
 * A running planner holds a lock on its draft, which the system drops however the process ends. So
 * a draft that nobody holds is lost work. Each version is written aside, locked and then renamed,
 * so a draft is always whole and never unlocked while its planner lives. */
#ifndef APP_PLANS_AUTOSAVE_H
#define APP_PLANS_AUTOSAVE_H

#include "app/plans/plans.h"
#include "app/prices/quote_draft.h"

struct draft {
    const char *path;   /* of the draft itself */
    const char *source; /* the scenario's `file` */
    const char *text;   /* the scenario as JSON; of a damaged draft, whatever is left */
    struct plan_location location;
    int64_t written_s; /* since 1970 */
};

/* Start from {0}, and end with drafts_free. */
struct drafts {
    struct draft *items;
    size_t count;
    size_t capacity;
    struct arena arena;
};

/* A planner's own draft. Start from {0}, and end with draft_release. */
struct draft_hold {
    struct buffer path;
    bool is_held;
    int descriptor;
};

/* After an error, the version before is still there. */
bool draft_keep(const struct app *app, struct draft_hold *hold, const struct scenario *scenario,
                const struct plan_location *location, struct error *err);
/* Removes the file, if there is one. */
void draft_drop(struct draft_hold *hold);
/* Leaves the file for the next start. */
void draft_release(struct draft_hold *hold);

/* Those that no running planner holds, newest first. */
void drafts_find(const struct app *app, struct drafts *out);
void drafts_free(struct drafts *drafts);
/* For one that drafts_find gave. The second takes the first back. */
bool draft_discard(const struct draft *draft, struct error *err);
bool draft_put_back(const struct draft *draft, struct error *err);

/* For kept_quotes.c. There is a folder for each user, as a store may be shared. */
void drafts_add_folder(const struct app *app, struct buffer *out);
/* The paths of its files that end so. The caller frees them. */
struct lines drafts_files(const struct app *app, const char *ending);

/* Quotes that are typed and not saved, in files beside the drafts of plans: a user's one new quote,
 * and one change and one copy of each offer. */

/* For a quote in which nothing is typed, it removes the file. */
bool kept_quote_write(const struct app *app, const struct quote_draft *quote, struct error *err);
/* Lays what was kept, if anything, over a quote that has just been started. */
void kept_quote_recall(const struct app *app, struct quote_draft *quote);

bool kept_quote_has_new(const struct app *app);
/* Starts `out` as a kept change or copy, of an offer that is still as it was then. */
bool kept_quote_find_based(const struct app *app, struct quote_draft *out);

#endif
