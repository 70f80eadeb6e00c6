/* Changing the plan. An edit is checked and shown at once, and can be undone. Its ranking follows
 * from a job, which the next edit cancels. */
#ifndef TUI_SHELL_EDIT_PLAN_H
#define TUI_SHELL_EDIT_PLAN_H

#include "tui/shell/screen.h"

/* A copy of the plan to change, which screen_commit or the caller frees. */
struct scenario *screen_copy_scenario(const struct screen *screen);
/* A workload, holding or promise of the plan, as it is in such a copy. NULL stays NULL. */
struct workload *screen_workload_in(const struct screen *screen, struct scenario *copy,
                                    const struct workload *workload);
/* Makes the changed copy the plan, and frees it. If it is not valid, says why and keeps the old
 * plan. `what` names the edit when it is undone. */
bool screen_commit(struct screen *screen, struct scenario *copy, struct label what);
/* Sets a field as typed, and commits. `workload` is NULL for a field outside workloads. */
bool screen_set(struct screen *screen, const struct field *field, const struct workload *workload,
                const char *text);

/* Opens another plan, which counts as saved unless `is_unsaved`. A request log that has never been
 * read is read here, so call app_check in a job first if the plan may name one. */
bool screen_load(struct screen *screen, const struct scenario *scenario,
                 const struct plan_location *location, bool is_unsaved);
/* For a plan that has just been saved under `name`: goes on with the store's copies of its files.
 */
void screen_use_saved_files(struct screen *screen, const char *name);
/* Notes that the plan as it stands is now kept at `location`. */
void screen_note_saved(struct screen *screen, const struct plan_location *location);

/* After a failure, each of these says why and keeps the old ranking. */
bool screen_rank_again(struct screen *screen);
/* Ranks again on an app that was opened afresh, and closes or keeps that. Only the `finish` of a
 * JOB_PRICES may call it. */
bool screen_adopt(struct screen *screen, struct app *fresh);

/* For each frame: asks for the ranking's next stage, and shows it once it is ready. */
void screen_advance_ranking(struct screen *screen);

#endif
