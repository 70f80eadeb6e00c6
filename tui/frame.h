/* What is around every view: the tabs, the message and the key bar. */
#ifndef TUI_FRAME_H
#define TUI_FRAME_H

#include "tui/shell/screen.h"

/* Draws the whole window: the frame, and the view within it. */
void frame_draw(struct screen *screen);
/* Moves the cursor of whatever has the focus, or scrolls. */
void frame_move(struct screen *screen, int rows);

enum { TAB_COUNT = 8 };

/* The views that keys 1 to 8 open. */
extern const struct view *const tabs[TAB_COUNT];
extern const struct view help_view;
/* The keys that work in every view. */
extern const struct binding common_keys[];

#endif
