/* Saving, exporting and quitting, with the questions and drafts that keep work from being lost. */
#ifndef TUI_SAVE_H
#define TUI_SAVE_H

#include "tui/screen.h"

/* Once the screen is up, and after it has gone. */
void files_start(struct screen *screen, bool was_named);
void files_end(struct screen *screen);
/* After every change to the plan or to screen->is_changed. */
void files_keep_draft(struct screen *screen);

/* Whether the plan as it stands would outlive a crash. */
bool files_is_safe(const struct screen *screen);

/* To the plan's home, or as files_save_as if it has none. */
void files_save(struct screen *screen);
void files_save_as(struct screen *screen);
/* Calls `then` once unsaved work has been saved or given up. `doing` is as in "before quitting". */
void files_settle(struct screen *screen, const char *doing, void (*then)(struct screen *));
void files_quit(struct screen *screen);
void files_export(struct screen *screen);
struct approval;
/* It must last until the tabs are released. NULL stands for the chosen option. */
void files_export_approved(struct screen *screen, const struct approval *approval);

/* Calls `write`, once the user agrees if there is a file at `path` already. It is for a prompt to
 * return. */
bool files_confirm(struct screen *screen, const char *path,
                   bool (*write)(struct screen *, const char *path));
/* The plan's file or name with another ending, for a prompt to offer. The caller frees it. */
struct buffer files_suggest(const struct screen *screen, const char *ending);

#endif
