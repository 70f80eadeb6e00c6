/* Saving and quitting, with the questions and drafts that keep work from being lost. */
#ifndef TUI_SHELL_SAVE_H
#define TUI_SHELL_SAVE_H

#include "tui/shell/screen.h"

/* Call the first when the screen opens, and the second when it closes. */
void save_start(struct screen *screen);
void save_end(struct screen *screen);
/* Writes or removes the draft. Call it after every change to the plan or to screen->is_changed. */
void save_draft(struct screen *screen);

/* Says that a draft of the plan or of a quote could not be written, the first time only. */
void save_warn_of_autosave(struct screen *screen, const struct error *err);
/* Whether the plan as it stands would outlive a crash. */
bool save_has_draft(const struct screen *screen);

/* Saves where the plan is kept, or asks for a name if it is kept nowhere. */
void save_plan(struct screen *screen);
void save_plan_as(struct screen *screen);
/* Calls `then` once unsaved work has been saved or given up. `doing` is as in "before quitting". */
void save_before(struct screen *screen, const char *doing, void (*then)(struct screen *));
void save_and_quit(struct screen *screen);
/* Calls `write`, once the user agrees if there is a file at `path` already. A prompt's `accept`
 * can return its result. */
bool save_confirm_path(struct screen *screen, const char *path,
                       bool (*write)(struct screen *, const char *path));
/* The plan's file or name with another ending, for a prompt to offer. The caller frees it. */
struct buffer save_suggest_path(const struct screen *screen, const char *ending);

#endif
