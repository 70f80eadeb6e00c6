/* Autosave: drafts of unsaved plans and quotes, in private files beside the store.
 *
 * The folder is STORE.drafts-UID, one for each user, as a store may be shared. A draft is one flat
 * JSON object. Each version is written aside, locked and then renamed, so a draft is always whole.
 * Nothing waits for the disk, as a key must not.
 *
 *   TIME-PID.draft    a plan: its "source", "path", "name" and "revision", and "scenario" as text
 *   quote.json        a new quote: what is typed, under the headings of a quote sheet
 *   change-HASH.json  the same for a change to the offer with that hash
 *   copy-HASH.json    and for a copy of it
 *
 * A running planner keeps the lock on its plan's draft, and the system drops it however the process
 * ends. So a plan's draft that nobody holds is lost work. */
#ifndef APP_PLANS_AUTOSAVE_H
#define APP_PLANS_AUTOSAVE_H

#include "app/plans/plans.h"
#include "app/prices/quote_draft.h"

struct draft {
    const char *path;   /* of the draft itself */
    const char *source; /* the scenario's `file` */
    const char *text;   /* the scenario as JSON; of a damaged draft, whatever is left */
    const char *files;  /* as in struct stored_plan */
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
bool autosave_plan(const struct app *app, struct draft_hold *hold, const struct scenario *scenario,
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

/* For a quote in which nothing is typed, it removes the file. */
bool autosave_quote(const struct app *app, const struct quote_draft *quote, struct error *err);
/* Lays what was kept, if anything, over a quote that has just been started. */
void autosave_recall_quote(const struct app *app, struct quote_draft *quote);

bool autosave_has_new_quote(const struct app *app);
/* Starts `out` as a kept change or copy, of an offer that is still as it was then. */
bool autosave_find_quote(const struct app *app, struct quote_draft *out);

#endif
