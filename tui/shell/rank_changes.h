/* What the last edit moved, and by how much. */
#ifndef TUI_SHELL_RANK_CHANGES_H
#define TUI_SHELL_RANK_CHANGES_H

#include "tui/shell/screen.h"

/* Notes each option's place and cost. It borrows nothing. */
struct rank_changes *rank_changes_note(const struct ranking *ranking);
/* The first adds a holder, who also calls the second. Both accept NULL. */
struct rank_changes *rank_changes_hold(struct rank_changes *moves);
void rank_changes_free(struct rank_changes *moves);

/* "▲2 +12%" or "new"; nothing if it has not moved. In brief, the place if that changed, or else the
 * cost. `moves` may be NULL. */
struct label rank_changes_of(const struct rank_changes *moves, const struct option *option,
                             bool in_brief);
/* Adds what happened to first place to the message, unless that is a warning. */
void rank_changes_say(struct screen *screen);

#endif
