/* Saving, exporting and quitting, with the questions and drafts that keep work from being lost. */
#ifndef TUI_FILES_H
#define TUI_FILES_H

#include "tui/screen.h"

/* Once the screen is up, and after it has gone. */
void files_start(struct screen *screen, bool was_named);
void files_end(struct screen *screen);
/* After every change to the plan or to screen->is_changed. */
void files_keep_draft(struct screen *screen);

void files_save(struct screen *screen);
void files_quit(struct screen *screen);
void files_export(struct screen *screen);

/* Calls `write`, once the user agrees if there is a file at `path` already. It is for a prompt to
 * return. */
bool files_confirm(struct screen *screen, const char *path,
                   bool (*write)(struct screen *, const char *path));
/* The plan's file or name with another ending, for a prompt to offer. The caller frees it. */
struct buffer files_suggest(const struct screen *screen, const char *ending);

#endif
