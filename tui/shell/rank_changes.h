/* How the last edit changed the ranking: the Moved column, and the message about first place. */
#ifndef TUI_SHELL_RANK_CHANGES_H
#define TUI_SHELL_RANK_CHANGES_H

#include "tui/shell/screen.h"

/* Notes each option's place and cost before an edit. It borrows nothing from the ranking. */
struct rank_changes *rank_changes_note(const struct ranking *ranking);
/* Counts one more owner, who also calls rank_changes_free. Both accept NULL, and are for the
 * screen's thread. */
struct rank_changes *rank_changes_hold(struct rank_changes *moves);
void rank_changes_free(struct rank_changes *moves);

/* "▲2 +12%" or "new"; nothing if it has not moved. `in_brief` leaves out the cost if the
 * place has changed. `moves` may be NULL. */
struct label rank_changes_of(const struct rank_changes *moves, const struct option *option,
                             bool in_brief);
/* Adds what happened to first place to the message, unless that is a warning. */
void rank_changes_say(struct screen *screen);

#endif
