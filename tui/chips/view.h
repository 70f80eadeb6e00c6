/* The Chips view: what each chip has, what that costs, and what it can do for the plan. */
#ifndef TUI_CHIPS_VIEW_H
#define TUI_CHIPS_VIEW_H

#include "tui/shell/screen.h"

extern const struct view chips_view;

#endif
