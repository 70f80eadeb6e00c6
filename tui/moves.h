/* What the last edit moved, and by how much. */
#ifndef TUI_MOVES_H
#define TUI_MOVES_H

#include "tui/screen.h"

/* Notes each option's place and cost. It borrows nothing. */
struct moves *moves_note(const struct ranking *ranking);
/* The first adds a holder, who also calls the second. Both accept NULL. */
struct moves *moves_hold(struct moves *moves);
void moves_free(struct moves *moves);

/* "▲2 +12%" or "new"; nothing if it has not moved. In brief, the place if that changed, or else the
 * cost. `moves` may be NULL. */
struct label moves_of(const struct moves *moves, const struct option *option, bool in_brief);
/* Says what happened to first place. */
void moves_say(struct screen *screen);

#endif
