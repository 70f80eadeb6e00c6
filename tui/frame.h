/* What is around every view: the tabs, the message and the key bar. */
#ifndef TUI_FRAME_H
#define TUI_FRAME_H

#include "tui/screen.h"

void frame_draw(struct screen *screen);
/* Moves in whatever has the focus. */
void frame_move(struct screen *screen, int rows);

#endif
